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

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Learn a cue from the game's window, step by step, or from screenshots
    Learn(LearnArgs),
    /// Show which cues have been learnt
    List,
    /// Go back to a cue's built-in lettering
    Forget {
        /// The cue to forget
        cue: Cue,
    },
}

#[derive(clap::Args)]
pub(super) struct LearnArgs {
    /// The cue to learn
    cue: Cue,

    /// A screenshot that shows the cue; repeat it to check against more
    #[arg(long, value_name = "FILE", requires = "without")]
    with: Vec<PathBuf>,

    /// A screenshot that does not show it; repeat it to check against more
    #[arg(long, value_name = "FILE", requires = "with")]
    without: Vec<PathBuf>,

    /// Where the cue is in the first screenshot, in pixels, if it is not found by itself
    #[arg(long = "box", value_name = "LEFT,TOP,WIDTH,HEIGHT", value_parser = parse_box)]
    place: Option<[u32; 4]>,
}

fn parse_box(text: &str) -> Result<[u32; 4], &'static str> {
    let numbers: Option<Vec<u32>> = text
        .split(',')
        .map(|word| word.trim().parse().ok())
        .collect();
    numbers
        .and_then(|numbers| numbers.try_into().ok())
        .ok_or("give four whole numbers, such as 1310,698,126,28")
}

pub(super) fn run(command: Command, context: &Invocation) -> anyhow::Result<ExitCode> {
    let path = Cues::path(data_dir(&context.config));
    match command {
        Command::Learn(args) => learn(&args, &path, context)?,
        Command::List => list(&Cues::load(&path)?, context)?,
        Command::Forget { cue } => {
            let forgotten = Cues::store(&path, cue, None)?;
            let text = if forgotten {
                "is forgotten"
            } else {
                "had not been learnt"
            };
            context.report(
                &json!({"cue": cue, "forgotten": forgotten}),
                format!("{cue} {text}"),
            )?;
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

fn learn(args: &LearnArgs, path: &Path, context: &Invocation) -> anyhow::Result<()> {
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
    let [left, top, width, height] = learnt.place;
    let text = format!(
        "Learnt {} from the box {left},{top},{width},{height}, and saved it in {}",
        args.cue,
        path.display()
    );
    Ok(context.report(&json!({"cue": args.cue, "box": learnt.place}), text)?)
}

fn list(cues: &Cues, context: &Invocation) -> std::io::Result<()> {
    let rows = Cue::ALL.map(|cue| json!({"cue": cue, "learnt": cues.template(cue).is_some()}));
    let lines = Cue::ALL.map(
        |cue| match cues.template(cue).map(|template| template.size()) {
            Some([width, height]) => format!("{cue:<14}learnt, {width} by {height} pixels"),
            None => format!("{cue:<14}built-in lettering"),
        },
    );
    context.report(&rows, lines.join("\n"))
}
