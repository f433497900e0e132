//! Times and lengths.

use super::{Lang, Text};
use crate::say::Say;

/// "1 stop" or "2 stops"; in Chinese the noun has its measure word, as in "个地点".
#[derive(Clone, Copy, Debug)]
pub(crate) struct Counted(pub usize, pub Text);

impl Say for Counted {
    fn say(&self, lang: Lang) -> String {
        let (Self(count, noun), is_plural) = (self, lang == Lang::En && self.0 != 1);
        let ending = if is_plural { "s" } else { "" };
        format!("{count} {}{ending}", lang.pick(*noun))
    }
}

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

/// A length for a list: `84 m`, `1.2 km`.
pub(crate) fn distance(lang: Lang, metres: f64) -> String {
    match metres < 999.5 {
        true => tr!(lang, "{metres:.0} m", "{metres:.0} 米"),
        false => tr!(lang, "{:.1} km", "{:.1} 公里", metres / 1000.0),
    }
}

/// A time in its largest unit alone: `41 s`, `3 min`, `2 h`.
pub(crate) fn rough_time(lang: Lang, seconds: f64) -> String {
    match seconds.round() as u64 {
        0..100 => duration(lang, seconds),
        100..6000 => tr!(lang, "{:.0} min", "{:.0} 分钟", seconds / 60.0),
        6000..172_800 => tr!(lang, "{:.0} h", "{:.0} 小时", seconds / 3600.0),
        _ => tr!(lang, "{:.0} days", "{:.0} 天", seconds / 86_400.0),
    }
}
