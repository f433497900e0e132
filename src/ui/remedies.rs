//! What to type about a stop that was skipped.

use crate::runtime::{Remedy, SkippedStop};
use crate::words::commands::{self, line};
use crate::words::{self, Lang};

/// The line that carries out the stop's remedy, if it has one.
pub(super) fn command(lang: Lang, round: &str, stop: &SkippedStop) -> Option<String> {
    Some(match stop.remedy.as_ref()? {
        Remedy::RemoveKeepOut => line(lang, commands::KEEP_OUT_LIST, &[]),
        Remedy::UnlockTeleport { name } => line(lang, commands::TELEPORT_UNLOCK, &[name]),
        Remedy::Reach { reach_m } => {
            line(lang, commands::ROUND_REACH, &[round, &reach_m.to_string()])
        }
        Remedy::AllowUnknown => line(lang, commands::UNKNOWN, &[lang.pick(commands::ON)]),
    })
}

/// The stop's name, how far it was missed by, and what would help.
pub(super) fn parts(lang: Lang, round: &str, stop: &SkippedStop) -> Vec<String> {
    let missed = (stop.missed_by_m).map(|metres| words::round::short_by(lang, metres));
    let help = command(lang, round, stop).map(|line| match stop.remedy {
        Some(Remedy::RemoveKeepOut) => words::round::kept_out(lang, &line),
        _ => words::round::try_typing(lang, &line),
    });
    [Some(stop.name.clone()), missed, help]
        .into_iter()
        .flatten()
        .collect()
}
