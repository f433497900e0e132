//! Why a setting cannot be used.

use toml::Value;

use crate::files::Nearest;
use crate::say::Problem;

/// A setting that cannot be used. It displays where that is, why, and the way out.
#[derive(Debug)]
pub struct ConfigError(pub(crate) Problem);

impl std::error::Error for ConfigError {}

#[derive(Debug)]
pub(crate) enum ConfigFault {
    CannotSet {
        assignment: String,
        cause: Problem,
    },
    NotAnAssignment,
    UnknownKey {
        key: String,
        nearest: Option<Nearest>,
    },
    UnknownSection {
        name: String,
        nearest: Option<Nearest>,
    },
    SectionAsKey(String),
    AboveSections {
        name: String,
        cause: Problem,
    },
    MisshapenGames,
    MisspeltGame {
        game: String,
        meant: String,
    },
    BadValue {
        key: String,
        cause: Problem,
    },
    /// `default` is of the type that the key takes.
    WrongType {
        key: String,
        value: Value,
        default: Value,
    },
    OutOfRange {
        section: &'static str,
        key: &'static str,
        value: String,
        min: String,
        max: String,
    },
    BadVersion(Value),
    UnknownButton {
        name: String,
        nearest: &'static str,
    },
    NotAChord(String),
    TypeableChord(String),
    BadArea,
    BadArrow,
}
