//! `gridpilot serve`: the control API with no console.

use std::process::ExitCode;

use anyhow::Context as _;

use super::Invocation;
use super::launch::Launch;
use crate::api;

pub(super) fn run(mut launch: Launch, context: &Invocation) -> anyhow::Result<ExitCode> {
    if launch.listen.is_none() {
        launch.listen = Some(api::parse_address(api::DEFAULT_ADDRESS)?);
    }
    let (runtime, mut events, access) = launch.start(&context.config)?;
    let access = access.as_ref().context("the API did not start")?;
    context.report(access, format!("{access}. Ctrl-C ends it."))?;
    while let Some(event) = runtime.next_event(&mut events, None) {
        event.log(super::output::lang());
        super::live_trip::ring_for(&event);
    }
    Ok(ExitCode::SUCCESS)
}
