//! Declares a config key once: its type, default, allowed range, trust and comment.

use super::Button;
use super::chord::Chords;

/// What a key's value can do or give away. A key that holds text must declare it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trust {
    /// Nothing. Only these go into a recording or a report.
    Harmless,
    /// It says who the user is.
    Private,
    /// A file or a folder to read.
    Path,
    /// It says which program is sent the keys, or who may steer the character.
    Control,
    /// A program to run, or a place to send or read secrets.
    Secret,
}

/// A type that cannot hold free text, so that its keys need not declare their [`Trust`].
pub(crate) trait Plain {
    const TRUST: Trust = Trust::Harmless;
}

macro_rules! plain {
    ($($type:ty),+) => { $(impl Plain for $type {})+ };
}

plain!(bool, f64, f32, u16, u32, u64, usize);
plain!(Button, Vec<Button>, Chords, super::screen::ScreenArea);
plain!(super::CalibrationPolicy, super::RangeRule, super::PoseMode);
plain!(super::GaitKey, super::Perspective, super::PoseSource);
plain!(
    super::CaptureMethod,
    super::FeedSource,
    super::screen::HudFit
);
plain!(
    [u8; 3],
    super::screen::ArrowShape,
    super::screen::MinimapShape
);
plain!(super::Language, super::Symbols);

/// One key, as the commented config file shows it.
#[cfg_attr(
    not(feature = "app"),
    allow(dead_code, reason = "the macros below fill it in for the program")
)]
pub(crate) struct KeyDoc {
    pub name: &'static str,
    pub comment: &'static str,
    pub trust: Trust,
}

/// One `[section]`, as the commented config file shows it.
#[cfg_attr(
    not(feature = "app"),
    allow(dead_code, reason = "the macros below fill it in for the program")
)]
pub(crate) struct SectionDoc {
    pub name: &'static str,
    pub comment: &'static str,
    pub keys: &'static [KeyDoc],
}

impl super::Config {
    /// Every key, with the name of its section.
    pub(super) fn keys() -> impl Iterator<Item = (&'static str, &'static KeyDoc)> {
        let sections = Self::DOC.iter();
        sections.flat_map(|section| section.keys.iter().map(|key| (section.name, key)))
    }
}

/// Declares a section. Each key reads `name: Type = default;`, or
/// `name: Type = default, min => max;` for a number, or `name: Type as Trust = default;`
/// for text, which does not compile without it. Its doc comment is the comment in `config.toml`.
macro_rules! section {
    (
        $(#[doc = $comment:literal])+
        [$section:literal] $vis:vis struct $name:ident {
            $(
                $(#[doc = $key_comment:literal])+
                $key:ident: $type:ty $(as $trust:ident)? = $default:expr $(, $min:expr => $max:expr)?;
            )+
        }
    ) => {
        $(#[doc = $comment])+
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default, deny_unknown_fields)]
        #[non_exhaustive]
        $vis struct $name {
            $($(#[doc = $key_comment])+ pub $key: $type,)+
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($key: $default,)+ }
            }
        }

        impl $name {
            pub(crate) const DOC: $crate::config::schema::SectionDoc =
                $crate::config::schema::SectionDoc {
                    name: $section,
                    comment: concat!($($comment, "\n"),+),
                    keys: &[$($crate::config::schema::KeyDoc {
                        name: stringify!($key),
                        comment: concat!($($key_comment, "\n"),+),
                        trust: $crate::config::schema::trust!($type $(, $trust)?),
                    }),+],
                };

            pub(crate) fn check_ranges(&self) -> Result<(), $crate::config::ConfigFault> {
                $($(
                    let (min, max): ($type, $type) = ($min, $max);
                    if !(min..=max).contains(&self.$key) {
                        return Err($crate::config::ConfigFault::OutOfRange {
                            section: $section,
                            key: stringify!($key),
                            value: self.$key.to_string(),
                            min: min.to_string(),
                            max: max.to_string(),
                        });
                    }
                )?)+
                Ok(())
            }
        }
    };
}

macro_rules! trust {
    ($type:ty) => {
        <$type as $crate::config::schema::Plain>::TRUST
    };
    ($type:ty, $trust:ident) => {
        $crate::config::Trust::$trust
    };
}

/// Declares `Config` from its sections.
macro_rules! sections {
    ($($(#[$attribute:meta])* $vis:vis $field:ident: $type:ty,)+) => {
        /// Every setting, one field a section of `config.toml`.
        #[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default, deny_unknown_fields)]
        #[non_exhaustive]
        pub struct Config {
            $($(#[$attribute])* $vis $field: $type,)+
        }

        impl Config {
            pub(crate) const DOC: &[$crate::config::schema::SectionDoc] = &[$(<$type>::DOC),+];

            pub(crate) fn check_ranges(&self) -> Result<(), $crate::config::ConfigFault> {
                $(self.$field.check_ranges()?;)+
                Ok(())
            }
        }
    };
}

pub(crate) use {section, sections, trust};
