//! `gridpilot replay`: a recording, shown or checked.

use std::path::PathBuf;
use std::process::ExitCode;

use serde_json::json;

use super::{Invocation, NOT_DONE};
use crate::store::record::Recording;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The recording
    file: PathBuf,
    /// Run the navigator on it again, and exit 1 if any output differs
    #[arg(long)]
    pub check: bool,
}

pub(super) fn run(args: Args, context: &Invocation) -> anyhow::Result<ExitCode> {
    let recording = Recording::load(&args.file)?;
    if args.check {
        return check(&recording, context);
    }
    anyhow::ensure!(
        crate::ui::has_terminal(),
        "showing a recording needs a terminal; without one, add --check"
    );
    crate::ui::replay(&context.config, &recording)?;
    Ok(ExitCode::SUCCESS)
}

fn check(recording: &Recording, context: &Invocation) -> anyhow::Result<ExitCode> {
    let Recording {
        ticks,
        cut_off,
        written_by,
        ..
    } = recording;
    let mut value =
        json!({"ok": true, "ticks": ticks.len(), "cut_off": cut_off, "difference": null});
    let Some((index, replayed)) = recording.first_difference() else {
        let end = if *cut_off {
            " The recording stops before the trip's end."
        } else {
            ""
        };
        context.report(
            &value,
            format!("All {} ticks come out the same.{end}", ticks.len()),
        )?;
        return Ok(ExitCode::SUCCESS);
    };
    let recorded = &ticks[index].controls;
    value["ok"] = false.into();
    value["difference"] = json!({"tick": index + 1, "recorded": recorded, "replayed": replayed});
    let text = format!(
        "Tick {} of {} differs.\n  recorded by {written_by}: {}\n  replayed by {}: {}",
        index + 1,
        ticks.len(),
        json!(recorded),
        env!("CARGO_PKG_VERSION"),
        json!(replayed),
    );
    context.report(&value, text)?;
    Ok(NOT_DONE.into())
}
