//! What a user reads, one file a subject. Each English text stands beside its Chinese,
//! so that the compiler refuses one that lacks a translation or an argument.
//!
//! The macros and the fields of [`Text`] are private, so no sentence can be written elsewhere.

/// `format!`, where each of the names and each further argument may be any [`facts::Fact`].
macro_rules! filled {
    ($lang:expr, [$($name:expr => $bound:ident),*], $text:literal $(, $argument:expr)*) => {{
        $(let $bound = $crate::words::facts::InLang($name, $lang);)*
        format!($text $(, $crate::words::facts::InLang(&$argument, $lang))*)
    }};
}

/// `format!` in the language in use: `tr!(lang, "{n} stops", "{n} 站")`.
macro_rules! tr {
    ($lang:expr, $([$($name:expr => $bound:ident),*],)? $en:literal, $zh:literal $(, $argument:expr)* $(,)?) => {
        match $lang {
            $crate::say::Lang::En => filled!($lang, [$($($name => $bound),*)?], $en $(, $argument)*),
            $crate::say::Lang::Zh => filled!($lang, [$($($name => $bound),*)?], $zh $(, $argument)*),
        }
    };
}

/// A [`Text`] for each row: `READY => "Ready", "就绪";`.
#[cfg(feature = "app")]
macro_rules! texts {
    ($($name:ident => $en:literal, $zh:literal;)+) => {
        $(pub(crate) const $name: $crate::words::Text = $crate::words::Text($en, $zh);)+
    };
}

/// A function for each row: `stops(n: usize) => "{n} stops", "{n} 站";` gives `stops(lang, n)`.
#[cfg(feature = "app")]
macro_rules! sentences {
    ($($name:ident($($input:ident: $kind:ty),+) => $en:literal, $zh:literal $(, $argument:expr)*;)+) => {
        $(pub(crate) fn $name(lang: $crate::words::Lang, $($input: $kind),+) -> String {
            tr!(lang, [$(&$input => $input),+], $en, $zh $(, $argument)*)
        })+
    };
}

/// The same for failures of the layers above this one, which give a `Problem` and take no language.
#[cfg(feature = "app")]
macro_rules! failures {
    ($($name:ident($($input:ident: $kind:ty),+) => $en:literal, $zh:literal $(, $argument:expr)*;)+) => {
        $(pub(crate) fn $name($($input: $kind),+) -> $crate::say::Problem {
            $crate::words::in_both(|lang| tr!(lang, [$(&$input => $input),+], $en, $zh $(, $argument)*))
        })+
    };
}

/// What each variant of an enum says: `says! { Fault: Short { by } => "{by} m short", "差 {by} 米"; }`.
/// The compiler refuses a variant that is left out, and warns of a field that one language leaves out.
macro_rules! says {
    ($kind:ty: $($variant:ident $({ $($field:ident),* })? $(($($item:ident),*))?
        => $en:literal, $zh:literal $(, $argument:expr)*;)+) => {
        impl $crate::say::Say for $kind {
            fn say(&self, lang: $crate::say::Lang) -> String {
                match self {
                    $(Self::$variant $({ $($field,)* .. })? $(($($item),*))? => tr!(
                        lang, [$($($field => $field),*)? $($($item => $item),*)?], $en, $zh $(, $argument)*
                    ),)+
                }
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

#[cfg(feature = "app")]
pub(crate) mod command_help;
#[cfg(feature = "app")]
pub(crate) mod command_line;
#[cfg(feature = "app")]
pub(crate) mod commands;
mod config;
#[cfg(feature = "app")]
pub(crate) mod doctor;
#[cfg(feature = "app")]
mod events;
pub(crate) mod facts;
mod files;
#[cfg(feature = "app")]
pub(crate) mod grid;
pub(crate) mod grid_faults;
#[cfg(feature = "app")]
pub(crate) mod help;
#[cfg(feature = "app")]
pub(crate) mod key_bar;
#[cfg(feature = "app")]
pub(crate) mod keys;
#[cfg(feature = "app")]
pub(crate) mod legend;
mod libraries;
#[cfg(feature = "app")]
pub(crate) mod library;
#[cfg(feature = "app")]
pub(crate) mod lists;
#[cfg(feature = "app")]
pub(crate) mod live;
#[cfg(feature = "app")]
pub(crate) mod locate;
#[cfg(feature = "app")]
pub(crate) mod luanti;
#[cfg(feature = "app")]
pub(crate) mod maaend;
#[cfg(feature = "app")]
pub(crate) mod marks;
mod names;
mod nav_events;
#[cfg(feature = "app")]
pub(crate) mod one_trip;
#[cfg(feature = "app")]
pub(crate) mod orders;
#[cfg(feature = "app")]
pub(crate) mod outcomes;
#[cfg(feature = "app")]
pub(crate) mod panels;
mod reasons;
#[cfg(feature = "app")]
pub(crate) mod recordings;
#[cfg(feature = "app")]
pub(crate) mod replay;
#[cfg(feature = "app")]
pub(crate) mod round;
mod routes;
#[cfg(feature = "app")]
pub(crate) mod runtime;
#[cfg(feature = "app")]
pub(crate) mod screen;
#[cfg(feature = "app")]
pub(crate) mod setup;
#[cfg(feature = "app")]
pub(crate) mod simulator;
#[cfg(feature = "app")]
pub(crate) mod store;
#[cfg(feature = "app")]
pub(crate) mod store_commands;
#[cfg(test)]
mod tests;
#[cfg(feature = "app")]
pub(crate) mod trip;
#[cfg(feature = "app")]
pub(crate) mod usage;

pub(crate) use amounts::{distance, duration, journey, rough_time};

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

/// A failure of a layer above this one, which has no need to tell it from others.
#[cfg(feature = "app")]
pub(crate) fn in_both(say: impl Fn(Lang) -> String) -> crate::say::Problem {
    Worded(say(Lang::En), say(Lang::Zh)).into()
}

#[cfg(feature = "app")]
#[derive(Debug)]
struct Worded(String, String);

#[cfg(feature = "app")]
impl Say for Worded {
    fn say(&self, lang: Lang) -> String {
        match lang {
            Lang::En => self.0.clone(),
            Lang::Zh => self.1.clone(),
        }
    }
}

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
