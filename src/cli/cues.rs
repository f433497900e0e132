//! `gridpilot cues`: teaching how the HUD's cues look on this player's screen.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use image::RgbaImage;
use serde_json::json;

use super::{Invocation, output};
use crate::config::dirs::data_dir;
use crate::files::FileError;
use crate::game::live;
use crate::game::live::screen::{self, Cue, Cues};
use crate::say::{Lang, Problem};
use crate::words::command_help as help;
use crate::words::locate as words;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    #[command(about = help::CUES_LEARN)]
    Learn(LearnArgs),
    #[command(about = help::CUES_MINIMAP)]
    Minimap(super::minimap::Args),
    #[command(about = help::CUES_LIST)]
    List,
    #[command(about = help::CUES_FORGET)]
    Forget {
        #[arg(value_parser = super::usage::choice(help::cue), help = help::CUES_FORGET_CUE)]
        cue: Cue,
    },
}

#[derive(clap::Args)]
pub(super) struct LearnArgs {
    #[arg(value_parser = super::usage::choice(help::cue), help = help::CUES_LEARN_CUE)]
    cue: Cue,

    #[arg(long, value_name = "FILE", requires = "without", help = help::CUES_LEARN_WITH)]
    with: Vec<PathBuf>,

    #[arg(long, value_name = "FILE", requires = "with", help = help::CUES_LEARN_WITHOUT)]
    without: Vec<PathBuf>,

    #[arg(long = "box", value_name = "LEFT,TOP,WIDTH,HEIGHT", value_parser = parse_box, help = help::CUES_LEARN_PLACE)]
    place: Option<[u32; 4]>,
}

pub(super) fn parse_box(text: &str) -> Result<[u32; 4], Problem> {
    let numbers: Option<Vec<u32>> = text
        .split(',')
        .map(|word| word.trim().parse().ok())
        .collect();
    numbers
        .and_then(|numbers| numbers.try_into().ok())
        .ok_or(words::BAD_BOX.into())
}

pub(super) fn run(command: Command, context: &Invocation) -> Result<ExitCode, Problem> {
    let path = Cues::path(data_dir(&context.config));
    match command {
        Command::Learn(args) => learn(&args, &path, context)?,
        Command::Minimap(args) => super::minimap::run(&args, context)?,
        Command::List => list(&Cues::load(&path)?, context)?,
        Command::Forget { cue } => {
            let forgotten = Cues::store(&path, cue, None)?;
            let text = match forgotten {
                true => words::forgotten(Lang::spoken(), cue),
                false => words::not_learnt(Lang::spoken(), cue),
            };
            context.report(&json!({"cue": cue, "forgotten": forgotten}), text)?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn open_all(paths: &[PathBuf]) -> Result<Vec<RgbaImage>, FileError> {
    paths
        .iter()
        .map(|path| screen::open_picture(path))
        .collect()
}

fn learn(args: &LearnArgs, path: &Path, context: &Invocation) -> Result<(), Problem> {
    let (with, without) = if args.with.is_empty() {
        super::launch::warn_of_hotkeys(&context.config);
        live::cue_shots::photograph(args.cue, &context.config, output::note)?
    } else {
        (open_all(&args.with)?, open_all(&args.without)?)
    };
    let learnt = screen::learn(
        args.cue,
        &with,
        &without,
        args.place,
        &context.config.screen,
    )?;
    Cues::store(path, args.cue, Some(learnt.template))?;
    let text = words::learnt(Lang::spoken(), args.cue, learnt.place, path);
    Ok(context.report(&json!({"cue": args.cue, "box": learnt.place}), text)?)
}

fn list(cues: &Cues, context: &Invocation) -> std::io::Result<()> {
    let rows = Cue::ALL.map(|cue| json!({"cue": cue, "learnt": cues.template(cue).is_some()}));
    let lang = Lang::spoken();
    let lines = Cue::ALL.map(|cue| match cues.template(cue).map(|it| it.size()) {
        Some([width, height]) => format!("{cue:<14}{}", words::learnt_size(lang, width, height)),
        None => format!("{cue:<14}{}", lang.pick(words::BUILT_IN)),
    });
    context.report(&rows, lines.join("\n"))
}
