//! Keys as the config file names them: `ctrl+f`, `pageup`, `?`.

use std::fmt;
use std::str::FromStr;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use serde::{Deserialize, Serialize};

const MODIFIERS: [(KeyModifiers, &str); 3] = [
    (KeyModifiers::CONTROL, "Ctrl"),
    (KeyModifiers::ALT, "Alt"),
    (KeyModifiers::SHIFT, "Shift"),
];

const NAMED: [(KeyCode, &str); 15] = [
    (KeyCode::Char(' '), "Space"),
    (KeyCode::Enter, "Enter"),
    (KeyCode::Esc, "Esc"),
    (KeyCode::Tab, "Tab"),
    (KeyCode::Backspace, "Backspace"),
    (KeyCode::Delete, "Delete"),
    (KeyCode::Insert, "Insert"),
    (KeyCode::Home, "Home"),
    (KeyCode::End, "End"),
    (KeyCode::PageUp, "PgUp"),
    (KeyCode::PageDown, "PgDn"),
    (KeyCode::Up, "Up"),
    (KeyCode::Down, "Down"),
    (KeyCode::Left, "Left"),
    (KeyCode::Right, "Right"),
];

/// A key with its modifiers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Chord {
    code: KeyCode,
    modifiers: KeyModifiers,
}

impl Chord {
    fn new(mut code: KeyCode, mut modifiers: KeyModifiers) -> Self {
        if let KeyCode::Char(symbol) = &mut code {
            // Terminals disagree on whether `?` comes with Shift.
            modifiers.remove(KeyModifiers::SHIFT);
            // Windows reports AltGr, with which many layouts type symbols, as Ctrl and Alt.
            if modifiers.contains(KeyModifiers::CONTROL | KeyModifiers::ALT) {
                modifiers = KeyModifiers::NONE;
            }
            if !modifiers.is_empty() {
                symbol.make_ascii_lowercase();
            }
        }
        Self { code, modifiers }
    }

    /// The character that this key types, if it types one.
    pub fn typed(self) -> Option<char> {
        self.code.as_char().filter(|_| self.modifiers.is_empty())
    }
}

impl From<KeyEvent> for Chord {
    fn from(key: KeyEvent) -> Self {
        Self::new(key.code, key.modifiers)
    }
}

impl FromStr for Chord {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let lower = text.to_lowercase();
        let mut rest = lower.as_str();
        let mut modifiers = KeyModifiers::NONE;
        while let Some((first, after)) = rest.split_once('+')
            && let Some(modifier) = find(&MODIFIERS, first)
        {
            modifiers |= modifier;
            rest = after;
        }
        let code = key_code(rest).ok_or_else(|| {
            format!("{text:?} is not a key; write one like \"f5\", \"ctrl+g\", \"pgup\" or \"?\"")
        })?;
        let chord = Self::new(code, modifiers);
        match chord.typed() {
            Some(symbol) if symbol.is_alphanumeric() || "-.([".contains(symbol) => Err(format!(
                "{text:?} can begin a target, so it must stay typeable; add \"ctrl+\" or \"alt+\""
            )),
            _ => Ok(chord),
        }
    }
}

fn find<T: Copy>(table: &[(T, &str)], name: &str) -> Option<T> {
    let row = table.iter().find(|row| row.1.eq_ignore_ascii_case(name))?;
    Some(row.0)
}

fn key_code(name: &str) -> Option<KeyCode> {
    if let Ok(symbol) = name.parse::<char>() {
        return (!symbol.is_control()).then_some(KeyCode::Char(symbol));
    }
    if let Some(number @ 1..=24) = name.strip_prefix('f').and_then(|n| n.parse().ok()) {
        return Some(KeyCode::F(number));
    }
    let name = match name {
        "pageup" => "pgup",
        "pagedown" => "pgdn",
        "escape" => "esc",
        other => other,
    };
    find(&NAMED, name)
}

impl fmt::Display for Chord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (modifier, name) in MODIFIERS {
            if self.modifiers.contains(modifier) {
                write!(f, "{name}+")?;
            }
        }
        match (NAMED.iter().find(|row| row.0 == self.code), self.code) {
            (Some((_, name)), _) => f.write_str(name),
            (None, KeyCode::Char(symbol)) => write!(f, "{}", symbol.to_ascii_uppercase()),
            (None, code) => write!(f, "{code}"),
        }
    }
}

/// The keys for one action. A file gives one name, or a list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Names", into = "Names")]
pub(crate) struct Chords(pub Vec<Chord>);

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a key in quotes, or a list of them")]
enum Names {
    One(String),
    Many(Vec<String>),
}

impl Chords {
    pub(super) fn of(names: &[&str]) -> Self {
        let parse = |name: &&str| name.parse().expect("a default key is valid");
        Self(names.iter().map(parse).collect())
    }
}

impl TryFrom<Names> for Chords {
    type Error = String;

    fn try_from(names: Names) -> Result<Self, String> {
        let names = match names {
            Names::One(name) => vec![name],
            Names::Many(names) => names,
        };
        let chords: Result<_, _> = names.iter().map(|name| name.parse()).collect();
        chords.map(Self)
    }
}

impl From<Chords> for Names {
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
            assert!(name.parse::<Chord>().unwrap_err().contains("typeable"));
        }
        for name in ["", "f99", "ctrl+", "hyper+x"] {
            assert!(name.parse::<Chord>().unwrap_err().contains("not a key"));
        }
    }

    #[test]
    fn shift_and_alt_gr_still_type() {
        let alt_gr = KeyModifiers::CONTROL | KeyModifiers::ALT;
        for (symbol, modifiers) in [('A', KeyModifiers::SHIFT), ('\\', alt_gr)] {
            let key = KeyEvent::new(KeyCode::Char(symbol), modifiers);
            assert_eq!(Chord::from(key).typed(), Some(symbol));
        }
    }
}
