//! Times and lengths.

use super::Lang;

/// A time for a sentence: `41 s`, `3 min 7 s`.
pub(crate) fn duration(lang: Lang, seconds: f64) -> String {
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
pub(crate) fn journey(lang: Lang, metres: f64, seconds: f64) -> String {
    let time = duration(lang, seconds);
    tr!(
        lang,
        "{metres:.0} m, about {time}",
        "{metres:.0} 米，约 {time}"
    )
}
