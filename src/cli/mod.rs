//! The command line, one file a command.

mod args;
mod ask;
mod bridge;
mod completions;
mod config;
mod console;
mod cues;
mod doctor;
mod go;
mod grid;
mod keep_out;
mod launch;
mod live_trip;
mod locate;
mod map_args;
mod marks;
pub(crate) mod output;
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
use crate::files::point::parse_point as point;
use crate::files::printable_lines;
use crate::words::Lang;
use ask::Asker;
use map_args::MapArgs;

/// The exit code for "no route" and "did not arrive".
const NOT_DONE: u8 = 1;
/// The exit code for bad input or usage.
const BAD_INPUT: u8 = 2;

/// Walks a game character to the coordinates you type.
///
/// With no command it opens the console, on the simulator.
#[derive(Parser)]
#[command(name = "gridpilot", version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,

    #[command(flatten)]
    console: console::Args,

    /// Read settings from this file, not from config.toml
    #[arg(long, global = true, value_name = "FILE", help_heading = args::COMMON)]
    config: Option<PathBuf>,

    // For a restart as administrator, which may be as another user.
    #[arg(long, global = true, hide = true)]
    user_config: Option<PathBuf>,

    /// The game: endfield, luanti, or a profile's file [default: endfield]
    #[arg(long, global = true, value_name = "NAME|FILE", help_heading = args::COMMON)]
    game: Option<String>,

    /// With --game luanti: the world's folder, or its name
    #[arg(long, global = true, value_name = "WORLD", help_heading = args::COMMON)]
    world: Option<String>,

    /// Put JSON on standard output, and nothing else
    #[arg(long, global = true, help_heading = args::COMMON)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Plan a route, or a file of them
    Plan(plan::Args),
    /// Make one trip, with no console
    Go(go::Args),
    /// Run the navigator on standard input and output, as JSON Lines
    Bridge(bridge::Args),
    /// Watch a recorded trip, or check that it comes out the same
    Replay(replay::Args),
    /// Serve the control API, with no console
    Serve(launch::Launch),
    /// Make thousands of simulated trips, and report how they went
    Soak(soak::Args),
    /// Read the heading, the HUD's cues and the position from a screenshot
    Locate(locate::Args),
    /// Teach how the HUD's cues look on your screen
    #[command(subcommand)]
    Cues(cues::Command),
    /// Get ready for the game: take in MaaEnd's and ok-end-field's maps, items and routes
    Setup(setup::Args),
    /// Check the set-up for --live, and measure turning and speeds
    Doctor(doctor::Args),
    /// Write a zip for a bug report: failed trips, doctor's results, the settings and a few frames
    Report(report::Args),
    /// Name points, and import them
    #[command(subcommand)]
    Place(place::Command),
    /// Make and run lists of stops
    #[command(subcommand)]
    Round(round::Command),
    /// List, add and lock the points that routes may teleport to
    #[command(subcommand)]
    Teleport(teleport::Command),
    /// Mark ground that routes never enter
    #[command(subcommand)]
    KeepOut(keep_out::Command),
    /// See, correct and export what has been learned about a map
    #[command(subcommand)]
    Overlay(overlay::Command),
    /// Inspect and convert grids
    #[command(subcommand)]
    Grid(grid::Command),
    /// Get and list zip-line racks
    #[command(subcommand)]
    Marks(marks::Command),
    /// Write or show the settings
    #[command(subcommand)]
    Config(config::Command),
    /// Print a completion script for a shell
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
    let early = args::early_settings(&given);
    if !given.iter().any(|arg| arg == "--json") {
        output::speak(Lang::chosen(early.console.language));
    }
    if let Some(args) = window::own(&given) {
        return window::attend(args, &early);
    }
    match run(args::parse()) {
        Ok(code) => code,
        Err(error) if output::is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            output::note(printable_lines(&format!("error: {error:#}")));
            ExitCode::from(BAD_INPUT)
        }
    }
}

fn load_config(parsed: &args::Parsed, files: &ConfigFiles) -> anyhow::Result<Config> {
    let args::Parsed { cli, overrides, .. } = parsed;
    let layered = Config::for_game(cli.game.as_deref(), files)?;
    // Sections for a profile of one's own are no news to a command that plays no game.
    let minds_games = parsed.is_live
        || cli.game.is_some()
        || matches!(cli.command, Some(Command::Config(_) | Command::Doctor(_)));
    for notice in &layered.notices {
        if minds_games || !matches!(notice, Notice::OtherGame { .. }) {
            output::note(printable_lines(&notice.to_string()));
        }
    }
    let mut config = layered.config;
    for assignment in overrides {
        config.set(assignment)?;
    }
    if let Some(world) = &cli.world {
        anyhow::ensure!(
            config.feed.source == FeedSource::Luanti,
            "--world names a Luanti world; add --game luanti"
        );
        config.feed.world.clone_from(world);
    }
    Ok(config)
}

fn run(parsed: args::Parsed) -> anyhow::Result<ExitCode> {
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
    match command {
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
