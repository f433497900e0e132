//! What only the program says: its commands, its console, and the failures of their layers.

/// A [`Text`] for each row: `READY => "Ready", "就绪";`.
macro_rules! texts {
    ($($name:ident => $en:literal, $zh:literal;)+) => {
        $(pub(crate) const $name: $crate::words::Text = $crate::words::Text($en, $zh);)+
    };
}

/// A function for each row: `stops(n: usize) => "{n} stops", "{n} 站";` gives `stops(lang, n)`.
macro_rules! sentences {
    ($($name:ident($($input:ident: $kind:ty $(as $shown:ident)?),+) => $en:literal, $zh:literal $(, $argument:expr)*;)+) => {
        $(pub(crate) fn $name(lang: $crate::words::Lang, $($input: $kind),+) -> String {
            tr!(lang, [$($(&$shown)?(&$input) => $input),+], $en, $zh $(, $argument)*)
        })+
    };
}

/// The same for failures of the layers above this one, which give a `Problem` and take no language.
macro_rules! failures {
    ($($name:ident($($input:ident: $kind:ty $(as $shown:ident)?),+) => $en:literal, $zh:literal $(, $argument:expr)*;)+) => {
        $(pub(crate) fn $name($($input: $kind),+) -> $crate::say::Problem {
            $crate::words::in_both(|lang| tr!(lang, [$($(&$shown)?(&$input) => $input),+], $en, $zh $(, $argument)*))
        })+
    };
}

mod amounts;
pub(crate) mod command_help;
pub(crate) mod command_line;
pub(crate) mod commands;
pub(crate) mod day;
pub(crate) mod doctor;
mod events;
pub(crate) mod grid;
pub(crate) mod help;
mod imports;
pub(crate) mod key_bar;
pub(crate) mod keys;
pub(crate) mod legend;
pub(crate) mod library;
pub(crate) mod lists;
pub(crate) mod live;
pub(crate) mod locate;
pub(crate) mod luanti;
pub(crate) mod maaend;
mod map_names;
pub(crate) mod map_screen;
pub(crate) mod marks;
mod names;
mod nav_events;
pub(crate) mod one_trip;
pub(crate) mod orders;
pub(crate) mod outcomes;
pub(crate) mod panels;
mod profiles;
pub(crate) mod recordings;
pub(crate) mod replay;
pub(crate) mod round;
pub(crate) mod runtime;
pub(crate) mod screen;
pub(crate) mod setup;
pub(crate) mod simulator;
pub(crate) mod store;
pub(crate) mod store_commands;
mod tables;
pub(crate) mod trip;
pub(crate) mod usage;

pub(crate) use super::reasons::{advice, reason};
pub(crate) use amounts::{Counted, distance, duration, journey, rough_time};
pub(crate) use events::{event_line, remedy};
use map_names::MapName;
pub(crate) use map_names::{map_name, name_maps_as};
pub(crate) use names::{calibration_end, code, key, state, state_phrase, sync_reason};
pub(crate) use nav_events::nav_line;
pub(crate) use outcomes::{obstruction, refusal, result, zip_verdict};

use super::{Lang, Text};
use crate::config::Language;
use crate::say::{Caused, Say};

/// A failure of a layer above this one, which has no need to tell it from others.
pub(crate) fn in_both(say: impl Fn(Lang) -> String) -> crate::say::Problem {
    Worded(say(Lang::En), say(Lang::Zh)).into()
}

#[derive(Debug)]
struct Worded(String, String);

impl Say for Worded {
    fn say(&self, lang: Lang) -> String {
        match lang {
            Lang::En => self.0.clone(),
            Lang::Zh => self.1.clone(),
        }
    }
}

impl Say for Caused {
    fn say(&self, lang: Lang) -> String {
        tr!(lang, "{}: {}", "{}：{}", self.failure, self.cause)
    }
}

as_it_stands!(
    csv::Error,
    enigo::InputError,
    enigo::NewConError,
    image::ImageError,
    indicatif::style::TemplateError,
    tracing::subscriber::SetGlobalDefaultError
);
#[cfg(windows)]
as_it_stands!(windows::core::Error, xcap::XCapError);
#[cfg(target_os = "linux")]
as_it_stands!(
    x11rb::errors::ConnectError,
    x11rb::errors::ConnectionError,
    x11rb::errors::ReplyError
);

impl Lang {
    pub fn chosen(setting: Language) -> Self {
        match setting {
            Language::En => Self::En,
            Language::Zh => Self::Zh,
            Language::Auto => Self::of_locale(&sys_locale::get_locale().unwrap_or_default()),
        }
    }

    pub(super) fn of_locale(locale: &str) -> Self {
        if locale.to_ascii_lowercase().starts_with("zh") {
            Self::Zh
        } else {
            Self::En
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
