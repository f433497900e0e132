//! `completions`: a script that lets a shell complete our commands.

use std::process::ExitCode;

use super::{args, output};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The shell
    shell: clap_complete::Shell,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut args::command(), "gridpilot", &mut script);
    output::verbatim(String::from_utf8(script)?.trim_end())?;
    Ok(ExitCode::SUCCESS)
}
