//! What a user reads, one file a subject. Each English text stands beside its Chinese,
//! so that the compiler refuses one that lacks a translation or an argument.
//! Here is what the library says, and in `program` all the rest.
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

/// What each variant of an enum says: `says! { Fault: Short { by } => "{by} m short", "差 {by} 米"; }`.
/// The compiler refuses a variant that is left out, and warns of a field that one language leaves out.
/// A field may say what it is shown as: `Elsewhere { map as MapName }`.
macro_rules! says {
    ($kind:ty: $($(#[$gate:meta])* $variant:ident $({ $($field:ident $(as $shown:ident)?),* })? $(($($item:ident $(as $item_shown:ident)?),*))?
        => $en:literal, $zh:literal $(, $argument:expr)*;)+) => {
        impl $crate::say::Say for $kind {
            fn say(&self, lang: $crate::say::Lang) -> String {
                match self {
                    $($(#[$gate])* Self::$variant $({ $($field,)* .. })? $(($($item),*))? => tr!(
                        lang, [$($($(&$shown)?($field) => $field),*)? $($($(&$item_shown)?($item) => $item),*)?], $en, $zh $(, $argument)*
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

/// Says the errors of other crates, which have only a text, in English whatever the language.
macro_rules! as_it_stands {
    ($($kind:ty),+) => {
        $(impl $crate::say::Say for $kind {
            fn say(&self, _: $crate::say::Lang) -> String {
                $crate::files::printable_lines(&self.to_string())
            }
        })+
    };
}

mod config;
pub(crate) mod facts;
mod files;
mod grid_faults;
mod libraries;
#[cfg(feature = "app")]
mod program;
mod reasons;
mod routes;
#[cfg(test)]
mod tests;

#[cfg(feature = "app")]
pub(crate) use program::*;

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
    pub const fn pick(self, text: Text) -> &'static str {
        match self {
            Self::En => text.0,
            Self::Zh => text.1,
        }
    }
}
