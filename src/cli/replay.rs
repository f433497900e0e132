//! `gridpilot replay`: a recording, shown or checked.

use std::path::PathBuf;
use std::process::ExitCode;

use serde_json::json;

use super::{Invocation, NOT_DONE};
use crate::say::{Lang, Problem, ensure};
use crate::store::record::Recording;
use crate::words::command_help as help;
use crate::words::recordings as words;

#[derive(clap::Args)]
pub(super) struct Args {
    #[arg(help = help::REPLAY_FILE)]
    file: PathBuf,
    #[arg(long, help = help::REPLAY_CHECK)]
    pub check: bool,
}

pub(super) fn run(args: Args, context: &Invocation) -> Result<ExitCode, Problem> {
    let recording = Recording::load(&args.file)?;
    if args.check {
        return check(&recording, context);
    }
    ensure!(crate::ui::has_terminal(), words::NEEDS_TERMINAL);
    crate::ui::replay(&context.config, &recording)?;
    Ok(ExitCode::SUCCESS)
}

fn check(recording: &Recording, context: &Invocation) -> Result<ExitCode, Problem> {
    let Recording {
        ticks,
        cut_off,
        written_by,
        ..
    } = recording;
    let mut value =
        json!({"ok": true, "ticks": ticks.len(), "cut_off": cut_off, "difference": null});
    let Some((index, replayed)) = recording.first_difference() else {
        let text = words::all_same(
            Lang::spoken(),
            ticks.len(),
            cut_off.then_some(words::STOPS_EARLY),
        );
        context.report(&value, text)?;
        return Ok(ExitCode::SUCCESS);
    };
    let recorded = &ticks[index].controls;
    value["ok"] = false.into();
    value["difference"] = json!({"tick": index + 1, "recorded": recorded, "replayed": replayed});
    let [was, now] = [recorded, &replayed].map(|controls| json!(controls).to_string());
    let text = words::tick_differs(Lang::spoken(), index + 1, ticks.len(), written_by, was, now);
    context.report(&value, text)?;
    Ok(NOT_DONE.into())
}
