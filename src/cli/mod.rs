//! The command line, one file a command.

mod args;
mod ask;
mod bridge;
mod completions;
mod config;
mod console;
mod cues;
mod doctor;
mod gather;
mod go;
mod grid;
mod history;
mod keep_out;
mod launch;
mod live_trip;
mod locate;
mod map_args;
mod marks;
pub(crate) mod minimap;
mod output;
mod overlay;
mod place;
mod plan;
mod plan_picture;
mod progress;
mod replay;
mod report;
mod round;
mod round_import;
mod round_run;
mod round_text;
mod serve;
mod setup;
mod soak;
mod teleport;
mod trip;
mod usage;
mod window;
mod wrap;

use std::fmt::Display;
use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use serde::Serialize;

use crate::config::{Config, ConfigFiles, FeedSource, Notice};
use crate::files::point::parse_point;
use crate::files::printable_lines;
use crate::game::live::input::serve_as_keeper;
use crate::geo::Spot;
use crate::say::{Lang, Problem, Say, ensure};
use crate::store::maps::id_of;
use crate::words::command_help as help;
use crate::words::command_line as words;
use crate::words::name_maps_as;
use crate::words::usage::COMMON_OPTIONS;
use ask::Asker;
use map_args::MapArgs;

/// The exit code for "no route" and "did not arrive".
const NOT_DONE: u8 = 1;
/// The exit code for bad input or usage.
const BAD_INPUT: u8 = 2;

#[derive(Parser)]
#[command(name = "gridpilot", version, about = help::ABOUT, after_long_help = help::ABOUT_MORE)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,

    #[command(flatten)]
    console: console::Args,

    #[arg(long, global = true, value_name = "FILE", help_heading = usage::heading(COMMON_OPTIONS), help = help::CONFIG)]
    config: Option<PathBuf>,

    // For a restart as administrator, which may be as another user.
    #[arg(long, global = true, hide = true)]
    user_config: Option<PathBuf>,

    #[arg(long, global = true, value_name = "NAME|FILE", help_heading = usage::heading(COMMON_OPTIONS), help = help::GAME)]
    game: Option<String>,

    #[arg(long, global = true, value_name = "WORLD", help_heading = usage::heading(COMMON_OPTIONS), help = help::WORLD)]
    world: Option<String>,

    #[arg(long, global = true, help_heading = usage::heading(COMMON_OPTIONS), help = help::JSON)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    #[command(about = help::GATHER_COMMAND)]
    Gather(Box<gather::Args>),
    #[command(about = help::HISTORY_COMMAND)]
    History(history::Args),
    #[command(about = help::PLAN_COMMAND)]
    Plan(plan::Args),
    #[command(about = help::GO_COMMAND)]
    Go(go::Args),
    #[command(about = help::BRIDGE_COMMAND)]
    Bridge(bridge::Args),
    #[command(about = help::REPLAY_COMMAND)]
    Replay(replay::Args),
    #[command(about = help::SERVE_COMMAND)]
    Serve(launch::Launch),
    #[command(about = help::SOAK_COMMAND)]
    Soak(soak::Args),
    #[command(about = help::LOCATE_COMMAND)]
    Locate(locate::Args),
    #[command(subcommand, about = help::CUES_COMMAND)]
    Cues(cues::Command),
    #[command(about = help::SETUP_COMMAND)]
    Setup(setup::Args),
    #[command(about = help::DOCTOR_COMMAND)]
    Doctor(doctor::Args),
    #[command(about = help::REPORT_COMMAND)]
    Report(report::Args),
    #[command(subcommand, about = help::PLACE_COMMAND)]
    Place(place::Command),
    #[command(subcommand, about = help::ROUND_COMMAND)]
    Round(round::Command),
    #[command(subcommand, about = help::TELEPORT_COMMAND)]
    Teleport(teleport::Command),
    #[command(subcommand, about = help::KEEP_OUT_COMMAND)]
    KeepOut(keep_out::Command),
    #[command(subcommand, about = help::OVERLAY_COMMAND)]
    Overlay(overlay::Command),
    #[command(subcommand, about = help::GRID_COMMAND)]
    Grid(grid::Command),
    #[command(subcommand, about = help::MARKS_COMMAND)]
    Marks(marks::Command),
    #[command(subcommand, about = help::CONFIG_COMMAND)]
    Config(config::Command),
    #[command(about = help::COMPLETIONS_COMMAND)]
    Completions(completions::Args),
}

/// What every command is given.
pub(crate) struct Invocation {
    /// The settings, with every `--set` applied.
    pub config: Config,
    /// The files that they came from.
    pub config_files: ConfigFiles,
    /// Whether `--json` was given.
    pub json: bool,
}

impl Invocation {
    /// Prints a command's result: `value` with `--json`, and `text` without.
    pub(crate) fn report(&self, value: &impl Serialize, text: impl Display) -> io::Result<()> {
        if self.json {
            output::json(value)
        } else {
            output::line(printable_lines(&text.to_string()))
        }
    }
}

/// Runs the command on this process's command line.
pub fn main() -> ExitCode {
    let given = Vec::from_iter(std::env::args_os().skip(1));
    if serve_as_keeper(&given) {
        return ExitCode::SUCCESS;
    }
    let early = args::early_settings(&given);
    if !given.iter().any(|arg| arg == "--json") {
        Lang::chosen(early.console.language).speak();
    }
    if let Some(args) = window::own(&given) {
        return window::attend(args, &early);
    }
    let result = args::parse().and_then(run);
    let _speaking = progress::speaking();
    match result {
        Ok(code) => code,
        Err(error) if output::is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            output::note(words::error(Lang::spoken(), &error));
            ExitCode::from(BAD_INPUT)
        }
    }
}

fn point(text: &str) -> Result<Spot, Problem> {
    Ok(parse_point(text)?)
}

fn load_config(parsed: &args::Parsed, files: &ConfigFiles) -> Result<Config, Problem> {
    let args::Parsed { cli, overrides, .. } = parsed;
    let layered = Config::for_game(cli.game.as_deref(), files)?;
    // Sections for a profile of one's own are no news to a command that plays no game.
    let minds_games = parsed.is_live
        || cli.game.is_some()
        || matches!(cli.command, Some(Command::Config(_) | Command::Doctor(_)));
    for notice in &layered.notices {
        if minds_games || !matches!(notice, Notice::OtherGame { .. }) {
            output::note(notice.say(Lang::spoken()));
        }
    }
    let mut config = layered.config;
    for assignment in overrides {
        config.set(assignment)?;
    }
    if let Some(world) = &cli.world {
        ensure!(
            config.feed.source == FeedSource::Luanti,
            words::WORLD_NEEDS_LUANTI
        );
        config.feed.world.clone_from(world);
    }
    config.grid.map_id = id_of(&config, &config.grid.map_id);
    name_maps_as(&config.game);
    Ok(config)
}

fn run(parsed: args::Parsed) -> Result<ExitCode, Problem> {
    let cli = &parsed.cli;
    // What takes over the terminal has a log of its own.
    let is_shown = |it: &Command| matches!(it, Command::Replay(args) if !args.check);
    if !cli.command.as_ref().is_none_or(is_shown) {
        output::log_to_stderr();
    }
    let config_files = match &cli.command {
        // This is how a broken config file is replaced, so it must not need one.
        Some(Command::Config(config::Command::Init { .. })) => ConfigFiles::default(),
        _ => args::config_files(cli.config.clone(), cli.user_config.clone()),
    };
    let config = load_config(&parsed, &config_files);
    let cli = parsed.cli;
    let context = config.map(|config| Invocation {
        config,
        config_files,
        json: cli.json,
    });
    if let Ok(context) = &context
        && (parsed.is_live || matches!(cli.command, Some(Command::Doctor(_))))
        && window::offer_rights(
            context,
            Asker::new(!context.json),
            std::env::args_os().skip(1),
        )?
    {
        return Ok(ExitCode::SUCCESS);
    }
    let Some(command) = cli.command else {
        return console::run(cli.console, context.map(|context| context.config));
    };
    let context = context?;
    // These wait for the game, a person or another program, which is not work.
    let waits = parsed.is_live
        || is_shown(&command)
        || matches!(
            command,
            Command::Bridge(_) | Command::Serve(_) | Command::Cues(_)
        );
    if !waits {
        progress::fill_silences(Lang::spoken().pick(crate::words::orders::WORKING));
    }
    match command {
        Command::Gather(args) => gather::run(*args, &context),
        Command::History(args) => history::run(args, &context),
        Command::Plan(args) => plan::run(args, &context),
        Command::Locate(args) => locate::run(args, &context),
        Command::Cues(command) => cues::run(command, &context),
        Command::Setup(args) => setup::run(args, &context),
        Command::Doctor(args) => doctor::run(args, &context),
        Command::Report(args) => report::run(args, &context),
        Command::Place(command) => place::run(command, &context),
        Command::Round(command) => round::run(command, &context),
        Command::Teleport(command) => teleport::run(command, &context),
        Command::KeepOut(command) => keep_out::run(command, &context),
        Command::Overlay(command) => overlay::run(command, &context),
        Command::Grid(command) => grid::run(command, &context),
        Command::Marks(command) => marks::run(command, &context),
        Command::Config(command) => config::run(command, &context),
        Command::Go(args) => go::run(args, &context),
        Command::Bridge(args) => bridge::run(args, &context),
        Command::Replay(args) => replay::run(args, &context),
        Command::Serve(launch) => serve::run(launch, &context),
        Command::Soak(args) => soak::run(args, &context),
        Command::Completions(args) => completions::run(args),
    }
}
