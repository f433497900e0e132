//! `gridpilot` with no command: the console.

use std::path::PathBuf;
use std::process::ExitCode;

use super::launch::Launch;
use crate::config::Config;
use crate::game::trial::Scenario;
use crate::runtime::PilotCommand;
use crate::say::{self, Problem, fail};
use crate::ui;
use crate::words::command_help as help;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    launch: Launch,
    #[arg(long, value_name = "FILE", conflicts_with_all = ["live", "grid", "marks", "from"], help = help::CONSOLE_SCENARIO)]
    scenario: Option<PathBuf>,
}

pub(super) fn run(args: Args, mut config: Result<Config, Problem>) -> Result<ExitCode, Problem> {
    if !ui::has_terminal() {
        config?;
        fail!(crate::words::runtime::CONSOLE_NEEDS_A_TERMINAL);
    }
    // What one scenario teaches must not reach the next, or the user's own maps.
    let scratch = args
        .scenario
        .as_ref()
        .map(|_| tempfile::tempdir())
        .transpose()?;
    let mut trial = None;
    if let Some((file, scratch)) = args.scenario.as_ref().zip(scratch.as_ref()) {
        config = config.and_then(|config| {
            let staged = trial.insert(Scenario::load(file)?.trial(&config, args.launch.seed)?);
            staged.config.data.dir = scratch.path().display().to_string();
            Ok(staged.config.clone())
        });
    }
    let opening = trial.iter().flat_map(|trial| {
        let faults = trial.faults.iter().cloned().map(PilotCommand::Inject);
        faults.chain([PilotCommand::Go(trial.trip.goal)])
    });
    let start = |config: &Config| {
        let mut options = args.launch.options(config);
        if let Some(trial) = &trial {
            options.scenario_map = Some(trial.map.clone());
            options.from = Some(trial.start);
            options.seed = trial.seed;
        }
        let (runtime, events, access) = args.launch.start(config, &options)?;
        access.into_iter().for_each(say::inform);
        Ok((runtime, events))
    };
    ui::console(config, start, opening.collect())?;
    Ok(ExitCode::SUCCESS)
}
