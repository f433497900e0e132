//! `completions`: a script that lets a shell complete our commands.

use std::process::ExitCode;

use super::{args, output};
use crate::say::Problem;
use crate::words::command_help as help;

#[derive(clap::Args)]
pub(super) struct Args {
    #[arg(help = help::COMPLETIONS_SHELL)]
    shell: clap_complete::Shell,
}

pub(super) fn run(args: Args) -> Result<ExitCode, Problem> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut args::command(), "gridpilot", &mut script);
    output::line(String::from_utf8(script)?.trim_end())?;
    Ok(ExitCode::SUCCESS)
}
