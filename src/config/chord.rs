//! Keys as the config file names them: `ctrl+f`, `pageup`, `?`.

use std::fmt;
use std::str::FromStr;

use super::ConfigFault;
use crate::say::Problem;
use serde::{Deserialize, Serialize};

/// A key of the terminal that can be bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ConsoleKey {
    Char(char),
    Function(u8),
    /// One of `NAMES`.
    Named(&'static str),
}

/// Which of Ctrl, Alt and Shift are down, in that order.
pub(crate) type Modifiers = [bool; 3];

const MODIFIERS: [&str; 3] = ["Ctrl", "Alt", "Shift"];
const NAMES: [&str; 14] = [
    "Enter",
    "Esc",
    "Tab",
    "Backspace",
    "Delete",
    "Insert",
    "Home",
    "End",
    "PgUp",
    "PgDn",
    "Up",
    "Down",
    "Left",
    "Right",
];

/// A key with its modifiers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Chord {
    key: ConsoleKey,
    modifiers: Modifiers,
}

impl Chord {
    pub fn new(mut key: ConsoleKey, mut modifiers: Modifiers) -> Self {
        if let ConsoleKey::Char(symbol) = &mut key {
            // Terminals disagree on whether `?` comes with Shift. Windows reports AltGr, with
            // which many layouts type symbols, as Ctrl and Alt.
            let [ctrl, alt, _] = modifiers;
            modifiers = [ctrl && !alt, alt && !ctrl, false];
            if ctrl != alt {
                symbol.make_ascii_lowercase();
            }
        }
        Self { key, modifiers }
    }

    /// The character that this key types, if it types one.
    pub fn typed(self) -> Option<char> {
        match (self.key, self.modifiers) {
            (ConsoleKey::Char(symbol), [false, false, false]) => Some(symbol),
            _ => None,
        }
    }
}

impl FromStr for Chord {
    type Err = Problem;

    fn from_str(text: &str) -> Result<Self, Problem> {
        let lower = text.to_lowercase();
        let mut rest = lower.as_str();
        let mut modifiers = Modifiers::default();
        while let Some((first, after)) = rest.split_once('+')
            && let Some(modifier) = MODIFIERS
                .iter()
                .position(|name| name.eq_ignore_ascii_case(first))
        {
            modifiers[modifier] = true;
            rest = after;
        }
        let code = key_code(rest).ok_or_else(|| ConfigFault::NotAChord(text.into()))?;
        let chord = Self::new(code, modifiers);
        match chord.typed() {
            Some(symbol) if symbol.is_alphanumeric() || "-.([".contains(symbol) => {
                Err(ConfigFault::TypeableChord(text.into()).into())
            }
            _ => Ok(chord),
        }
    }
}

fn key_code(name: &str) -> Option<ConsoleKey> {
    if let Ok(symbol) = name.parse::<char>() {
        return (!symbol.is_control()).then_some(ConsoleKey::Char(symbol));
    }
    if let Some(number @ 1..=24) = name.strip_prefix('f').and_then(|n| n.parse().ok()) {
        return Some(ConsoleKey::Function(number));
    }
    let name = match name {
        "space" => return Some(ConsoleKey::Char(' ')),
        "pageup" => "pgup",
        "pagedown" => "pgdn",
        "escape" => "esc",
        other => other,
    };
    NAMES
        .into_iter()
        .find(|known| known.eq_ignore_ascii_case(name))
        .map(ConsoleKey::Named)
}

impl fmt::Display for Chord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (is_down, name) in self.modifiers.into_iter().zip(MODIFIERS) {
            if is_down {
                write!(f, "{name}+")?;
            }
        }
        match self.key {
            ConsoleKey::Char(' ') => f.write_str("Space"),
            ConsoleKey::Char(symbol) => write!(f, "{}", symbol.to_ascii_uppercase()),
            ConsoleKey::Function(number) => write!(f, "F{number}"),
            ConsoleKey::Named(name) => f.write_str(name),
        }
    }
}

/// The keys for one action. A file gives one name, or a list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "ChordNames", into = "ChordNames")]
pub(crate) struct Chords(pub Vec<Chord>);

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a key in quotes, or a list of them")]
enum ChordNames {
    One(String),
    Many(Vec<String>),
}

impl Chords {
    pub(super) fn of(names: &[&str]) -> Self {
        let parse = |name: &&str| name.parse().expect("a default key is valid");
        Self(names.iter().map(parse).collect())
    }
}

impl TryFrom<ChordNames> for Chords {
    type Error = Problem;

    fn try_from(names: ChordNames) -> Result<Self, Problem> {
        let names = match names {
            ChordNames::One(name) => vec![name],
            ChordNames::Many(names) => names,
        };
        let chords: Result<_, _> = names.iter().map(|name| name.parse()).collect();
        chords.map(Self)
    }
}

impl From<Chords> for ChordNames {
    fn from(chords: Chords) -> Self {
        let name = |chord: &Chord| chord.to_string().to_lowercase();
        Self::Many(chords.0.iter().map(name).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_read_in_any_case_and_shown_in_one() {
        for (name, shown) in [
            ("CTRL+f", "Ctrl+F"),
            ("shift+alt+up", "Alt+Shift+Up"),
            ("PageDown", "PgDn"),
            ("+", "+"),
            ("alt++", "Alt++"),
            ("f12", "F12"),
            ("space", "Space"),
        ] {
            let chord: Chord = name.parse().unwrap();
            assert_eq!(chord.to_string(), shown);
            assert_eq!(shown.parse(), Ok(chord));
        }
    }

    #[test]
    fn keys_that_begin_a_target_cannot_be_bound() {
        for name in ["q", "-", "7", "(", "shift+a", "家"] {
            assert!(
                name.parse::<Chord>()
                    .unwrap_err()
                    .to_string()
                    .contains("typeable")
            );
        }
        for name in ["", "f99", "ctrl+", "hyper+x"] {
            assert!(
                name.parse::<Chord>()
                    .unwrap_err()
                    .to_string()
                    .contains("not a key")
            );
        }
    }
}
