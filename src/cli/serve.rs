//! `gridpilot serve`: the control API with no console.

use std::process::ExitCode;

use anyhow::Context as _;

use super::Context;
use crate::api;
use crate::runtime::{Options, Runtime};

pub(super) fn run(mut options: Options, context: &Context) -> anyhow::Result<ExitCode> {
    if options.listen.is_none() {
        options.listen = Some(api::parse_address(api::DEFAULT_ADDRESS)?);
    }
    let (runtime, mut events) = Runtime::start(&context.config, &options)?;
    let access = runtime.api.as_ref().context("the API did not start")?;
    context.report(access, format!("{access}. Ctrl-C ends it."))?;
    while let Some(event) = runtime.next_event(&mut events, None) {
        event.log();
    }
    Ok(ExitCode::SUCCESS)
}
