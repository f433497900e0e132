//! `gridpilot` with no command: the console.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::bail;

use super::launch::Launch;
use crate::config::Config;
use crate::game::trial::Scenario;
use crate::geo::Spot;
use crate::runtime::{Options, PilotCommand};
use crate::ui;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    launch: Launch,
    /// Watch a scenario file's trip, on its map and with its faults
    #[arg(long, value_name = "FILE", conflicts_with_all = ["live", "grid", "marks", "from"])]
    scenario: Option<PathBuf>,
}

pub(super) fn run(args: Args, mut config: anyhow::Result<Config>) -> anyhow::Result<ExitCode> {
    if !ui::has_terminal() {
        config?;
        bail!("the console needs a terminal; without one, use `gridpilot go --to X,Z`");
    }
    let mut launch = args.launch;
    let mut opening = Vec::new();
    // What one scenario teaches must not reach the next, or the user's own maps.
    let scratch = args
        .scenario
        .as_ref()
        .map(|_| tempfile::tempdir())
        .transpose()?;
    if let Some((file, scratch)) = args.scenario.as_ref().zip(scratch.as_ref()) {
        config = config.and_then(|mut config| {
            opening = stage(file, &mut config, &mut launch.options)?;
            config.data.dir = scratch.path().display().to_string();
            Ok(config)
        });
    }
    let start = |config: &Config| {
        let (runtime, events, access) = launch.start(config)?;
        access.inspect(|access| tracing::info!("{access}"));
        Ok((runtime, events))
    };
    ui::console(config, start, opening)?;
    Ok(ExitCode::SUCCESS)
}

/// Takes a scenario's settings, map and start, and gives the commands that set it going.
fn stage(
    file: &Path,
    config: &mut Config,
    options: &mut Options,
) -> anyhow::Result<Vec<PilotCommand>> {
    let trial = Scenario::load(file)?.trial(config, options.seed)?;
    *config = trial.config;
    options.scenario_map = Some(trial.map);
    options.from = Some(Spot::new(trial.start, trial.trip.start_y));
    options.seed = trial.seed;
    let faults = trial.faults.into_iter().map(PilotCommand::Inject);
    Ok(faults
        .chain([PilotCommand::Go(trial.trip.goal_spot())])
        .collect())
}
