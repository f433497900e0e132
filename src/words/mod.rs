//! What a user reads, one file a subject. Each English text stands beside its Chinese,
//! so that the compiler refuses one that lacks a translation or an argument.
//!
//! The macros and the fields of [`Text`] are private, so no sentence can be written elsewhere.

/// `format!` in the language in use: `tr!(lang, "{n} stops", "{n} 站")`.
macro_rules! tr {
    ($lang:expr, $en:literal, $zh:literal $(, $argument:expr)* $(,)?) => {
        match $lang {
            $crate::words::Lang::En => format!($en $(, $argument)*),
            $crate::words::Lang::Zh => format!($zh $(, $argument)*),
        }
    };
}

/// A [`Text`] for each row: `READY => "Ready", "就绪";`.
macro_rules! texts {
    ($($name:ident => $en:literal, $zh:literal;)+) => {
        $(pub(crate) const $name: $crate::words::Text = $crate::words::Text($en, $zh);)+
    };
}

/// A function for each row: `stops(n: usize) => "{n} stops", "{n} 站";` gives `stops(lang, n)`.
macro_rules! sentences {
    ($($name:ident($($input:ident: $kind:ty),+) => $en:literal, $zh:literal $(, $argument:expr)*;)+) => {
        $(pub(crate) fn $name(lang: $crate::words::Lang, $($input: $kind),+) -> String {
            tr!(lang, $en, $zh $(, $argument)*)
        })+
    };
}

/// `format!`, where each of the names and each further argument may be any [`facts::Fact`].
macro_rules! filled {
    ($lang:expr, [$($name:ident)*], $text:literal $(, $argument:expr)*) => {{
        $(let $name = $crate::words::facts::InLang($name, $lang);)*
        format!($text $(, $crate::words::facts::InLang(&$argument, $lang))*)
    }};
}

/// What each variant of an enum says: `says! { Fault: Short { by } => "{by} m short", "差 {by} 米"; }`.
/// A variant that is left out is an error, and a field that one language leaves out is a warning.
macro_rules! says {
    ($kind:ty: $($variant:ident $({ $($field:ident),* })? $(($($item:ident),*))?
        => $en:literal, $zh:literal $(, $argument:expr)*;)+) => {
        impl $crate::say::Say for $kind {
            #[allow(clippy::useless_format)]
            fn say(&self, lang: $crate::say::Lang) -> String {
                match (self, lang) {$(
                    (Self::$variant $({ $($field,)* .. })? $(($($item),*))?, $crate::say::Lang::En) => {
                        filled!(lang, [$($($field)*)? $($($item)*)?], $en $(, $argument)*)
                    }
                    (Self::$variant $({ $($field,)* .. })? $(($($item),*))?, $crate::say::Lang::Zh) => {
                        filled!(lang, [$($($field)*)? $($($item)*)?], $zh $(, $argument)*)
                    }
                )+}
            }
        }
    };
}

/// Gives types that can be said a `Display`, in English, for programs.
macro_rules! display_in_english {
    ($($kind:ty),+) => {
        $(impl std::fmt::Display for $kind {
            fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                out.write_str(&$crate::say::Say::say(self, $crate::say::Lang::En))
            }
        })+
    };
}

mod amounts;
mod catalogue;
pub(crate) mod commands;
pub(crate) mod doctor;
#[cfg(feature = "app")]
mod events;
mod facts;
#[cfg(feature = "app")]
pub(crate) mod grid;
pub(crate) mod help;
pub(crate) mod key_bar;
pub(crate) mod keys;
pub(crate) mod legend;
#[cfg(feature = "app")]
pub(crate) mod library;
pub(crate) mod lists;
mod names;
mod nav_events;
pub(crate) mod orders;
#[cfg(feature = "app")]
pub(crate) mod outcomes;
pub(crate) mod panels;
mod reasons;
pub(crate) mod replay;
pub(crate) mod round;
#[cfg(feature = "app")]
pub(crate) mod setup;
#[cfg(test)]
mod tests;
pub(crate) mod trip;

pub(crate) use amounts::{distance, duration, journey, rough_time};
pub(crate) use catalogue::translated;
#[cfg(feature = "app")]
pub(crate) use catalogue::usage;
#[cfg(feature = "app")]
pub(crate) use events::{event_line, remedy};
pub(crate) use names::{calibration_end, code, key, state, state_phrase, sync_reason};
pub(crate) use nav_events::nav_line;
#[cfg(feature = "app")]
pub(crate) use outcomes::{obstruction, refusal, result, zip_verdict};
pub(crate) use reasons::{advice, reason};

use crate::config::Language;
pub(crate) use crate::say::Lang;
use crate::say::Say;

/// A fixed text, in English and in Chinese.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Text(&'static str, &'static str);

impl Say for Text {
    fn say(&self, lang: Lang) -> String {
        lang.pick(*self).into()
    }
}

impl Lang {
    #[cfg(feature = "app")]
    pub fn chosen(setting: Language) -> Self {
        match setting {
            Language::En => Self::En,
            Language::Zh => Self::Zh,
            Language::Auto => Self::of_locale(&sys_locale::get_locale().unwrap_or_default()),
        }
    }

    fn of_locale(locale: &str) -> Self {
        if locale.to_ascii_lowercase().starts_with("zh") {
            Self::Zh
        } else {
            Self::En
        }
    }

    pub const fn pick(self, text: Text) -> &'static str {
        match self {
            Self::En => text.0,
            Self::Zh => text.1,
        }
    }
}

/// `phrase`, fit to begin a sentence.
fn capitalised(phrase: &str) -> String {
    let mut phrase = phrase.to_owned();
    if let Some(first) = phrase.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    phrase
}
