//! `gridpilot serve`: the control API with no console.

use std::process::ExitCode;

use super::Invocation;
use super::launch::Launch;
use crate::api;
use crate::say::{Lang, Problem, Say};
use crate::words::runtime as words;

pub(super) fn run(mut launch: Launch, context: &Invocation) -> Result<ExitCode, Problem> {
    if launch.listen.is_none() {
        launch.listen = Some(api::parse_address(api::DEFAULT_ADDRESS)?);
    }
    let (runtime, mut events, access) =
        launch.start(&context.config, &launch.options(&context.config))?;
    let access = access.as_ref().ok_or(words::API_NOT_STARTED)?;
    let lang = Lang::spoken();
    context.report(access, words::until_ctrl_c(lang, &access.say(lang)))?;
    while let Some(event) = runtime.next_event(&mut events, None) {
        event.log(lang);
        super::live_trip::ring_for(&event);
    }
    Ok(ExitCode::SUCCESS)
}
