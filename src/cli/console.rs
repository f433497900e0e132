//! `gridpilot` with no command: the console.

use std::process::ExitCode;

use anyhow::bail;

use crate::config::Config;
use crate::runtime::Options;
use crate::ui;

pub(super) fn run(options: &Options, config: anyhow::Result<Config>) -> anyhow::Result<ExitCode> {
    if !ui::has_terminal() {
        config?;
        bail!("the console needs a terminal; without one, use `gridpilot go --to X,Z`");
    }
    ui::console(config, options)?;
    Ok(ExitCode::SUCCESS)
}
