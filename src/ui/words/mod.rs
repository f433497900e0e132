//! What the navigator and the runtime report, in the operator's language.

mod events;
mod names;
mod outcomes;

pub(super) use events::{event_line, log_event, log_nav_event, refusal};
pub(super) use names::{calibration_end, key, state, sync_reason, zip_phase};
pub(super) use outcomes::{
    advice, obstruction, point_error, reason, result, time_spent, zip_verdict,
};

use super::lang::{Lang, tr};

/// A time for a sentence: `41 s`, `3 min 7 s`.
pub(super) fn duration(lang: Lang, seconds: f64) -> String {
    let whole = seconds.round() as u64;
    let (hours, minutes, seconds) = (whole / 3600, whole / 60 % 60, whole % 60);
    match whole {
        0..100 => tr!(lang, "{whole} s", "{whole} 秒"),
        100..3600 => tr!(
            lang,
            "{minutes} min {seconds} s",
            "{minutes} 分 {seconds} 秒"
        ),
        _ => tr!(lang, "{hours} h {minutes} min", "{hours} 小时 {minutes} 分"),
    }
}

/// A length and the time that it takes.
pub(super) fn journey(lang: Lang, metres: f64, seconds: f64) -> String {
    let time = duration(lang, seconds);
    tr!(
        lang,
        "{metres:.0} m, about {time}",
        "{metres:.0} 米，约 {time}"
    )
}
