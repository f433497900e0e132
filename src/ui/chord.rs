//! A terminal's key event as a chord that the settings can name.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use crate::config::{Chord, ConsoleKey};

/// `None` for a key that cannot be bound.
pub(super) fn chord_of(event: KeyEvent) -> Option<Chord> {
    let named = ConsoleKey::Named;
    let key = match event.code {
        KeyCode::Char(symbol) => ConsoleKey::Char(symbol),
        KeyCode::F(number) => ConsoleKey::Function(number),
        KeyCode::Enter => named("Enter"),
        KeyCode::Esc => named("Esc"),
        KeyCode::Tab => named("Tab"),
        KeyCode::Backspace => named("Backspace"),
        KeyCode::Delete => named("Delete"),
        KeyCode::Insert => named("Insert"),
        KeyCode::Home => named("Home"),
        KeyCode::End => named("End"),
        KeyCode::Up => named("Up"),
        KeyCode::Down => named("Down"),
        KeyCode::Left => named("Left"),
        KeyCode::Right => named("Right"),
        KeyCode::PageUp => named("PgUp"),
        KeyCode::PageDown => named("PgDn"),
        _ => return None,
    };
    let bindable = [
        KeyModifiers::CONTROL,
        KeyModifiers::ALT,
        KeyModifiers::SHIFT,
    ];
    let is_plain = event.modifiers.iter().all(|held| bindable.contains(&held));
    is_plain.then(|| Chord::new(key, bindable.map(|held| event.modifiers.contains(held))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_named_key_is_the_chord_of_its_name() {
        use KeyCode::*;
        let codes = [
            Enter, Esc, Tab, Backspace, Delete, Insert, Home, End, PageUp, PageDown, Up, Down,
            Left, Right,
        ];
        for code in codes {
            let chord = chord_of(KeyEvent::new(code, KeyModifiers::ALT)).unwrap();
            assert_eq!(format!("alt+{code:?}").parse(), Ok(chord));
        }
    }

    #[test]
    fn shift_and_alt_gr_still_type() {
        let alt_gr = KeyModifiers::CONTROL | KeyModifiers::ALT;
        for (symbol, modifiers) in [('A', KeyModifiers::SHIFT), ('\\', alt_gr)] {
            let key = KeyEvent::new(KeyCode::Char(symbol), modifiers);
            assert_eq!(chord_of(key).and_then(Chord::typed), Some(symbol));
        }
    }
}
