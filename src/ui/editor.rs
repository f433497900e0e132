//! The target line: its text, cursor and history.

use std::collections::VecDeque;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::chord::chord_of;
use super::text::columns;
use crate::config::Chord;

const MAX_CHARACTERS: usize = 1000;
const HISTORY_LINES: usize = 200;

#[derive(Debug, Default)]
pub(super) struct Editor {
    before: String,
    /// What follows the cursor.
    after: String,
    /// Newest first.
    history: VecDeque<String>,
    /// The line of history being shown.
    recalled: Option<usize>,
    /// What was being typed before the history was opened.
    draft: String,
}

impl Editor {
    pub fn text(&self) -> String {
        format!("{}{}", self.before, self.after)
    }

    pub fn is_empty(&self) -> bool {
        self.before.is_empty() && self.after.is_empty()
    }

    pub fn set(&mut self, text: &str) {
        self.before.clear();
        self.after.clear();
        self.insert(text);
    }

    pub fn clear(&mut self) {
        self.set("");
        self.recalled = None;
    }

    /// Types or pastes `text`. Line breaks become spaces, so a paste never runs by itself.
    pub fn insert(&mut self, text: &str) {
        let room = MAX_CHARACTERS.saturating_sub(self.text().chars().count());
        let spaced = text
            .chars()
            .map(|c| if c.is_whitespace() { ' ' } else { c });
        self.before
            .extend(spaced.filter(|&c| columns(c) > 0).take(room));
    }

    pub fn edit(&mut self, key: KeyEvent) {
        if let Some(symbol) = chord_of(key).and_then(Chord::typed) {
            return self.insert(symbol.encode_utf8(&mut [0; 4]));
        }
        match (key.code, key.modifiers.contains(KeyModifiers::CONTROL)) {
            (KeyCode::Char('w'), true) | (KeyCode::Backspace, true) => {
                let words = self.before.trim_end();
                self.before
                    .truncate(words.rfind(' ').map_or(0, |space| space + 1));
            }
            (KeyCode::Backspace, _) | (KeyCode::Char('h'), true) => drop(self.before.pop()),
            (KeyCode::Delete, _) if !self.after.is_empty() => drop(self.after.remove(0)),
            (KeyCode::Left, _) => {
                if let Some(symbol) = self.before.pop() {
                    self.after.insert(0, symbol);
                }
            }
            (KeyCode::Right, _) if !self.after.is_empty() => self.before.push(self.after.remove(0)),
            (KeyCode::Home, _) | (KeyCode::Char('a'), true) => {
                self.after = self.text();
                self.before.clear();
            }
            (KeyCode::End, _) | (KeyCode::Char('e'), true) => self.set(&self.text()),
            (KeyCode::Char('u'), true) => self.before.clear(),
            (KeyCode::Char('k'), true) => self.after.clear(),
            _ => {}
        }
    }

    /// Empties the line into the history.
    pub fn take(&mut self) -> String {
        let line = self.text().trim().to_owned();
        self.clear();
        if !line.is_empty() {
            self.history.retain(|earlier| *earlier != line);
            self.history.push_front(line.clone());
            self.history.truncate(HISTORY_LINES);
        }
        line
    }

    pub fn earlier(&mut self) {
        let index = self.recalled.map_or(0, |index| index + 1);
        if let Some(line) = self.history.get(index).cloned() {
            if self.recalled.replace(index).is_none() {
                self.draft = self.text();
            }
            self.set(&line);
        }
    }

    pub fn later(&mut self) {
        let Some(index) = self.recalled else { return };
        self.recalled = index.checked_sub(1);
        let line = self
            .recalled
            .map_or(&self.draft, |index| &self.history[index]);
        self.set(&line.clone());
    }

    /// The text from as far back as lets the cursor show in `width` columns, and the cursor's column.
    pub fn window(&self, width: usize) -> (String, usize) {
        let (mut start, mut cursor) = (self.before.len(), 0);
        for (index, symbol) in self.before.char_indices().rev() {
            if cursor + columns(symbol) >= width {
                break;
            }
            (start, cursor) = (index, cursor + columns(symbol));
        }
        (format!("{}{}", &self.before[start..], self.after), cursor)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn editing_goes_by_characters_and_the_cursor_by_columns() {
        let mut line = Editor::default();
        line.insert("去磨坊 1");
        for code in [
            KeyCode::Left,
            KeyCode::Left,
            KeyCode::Backspace,
            KeyCode::Delete,
        ] {
            line.edit(code.into());
        }
        assert_eq!(line.window(20), ("去磨1".to_owned(), 4));
        assert_eq!(line.window(4), ("磨1".to_owned(), 2));
        assert_eq!(line.window(0), ("1".to_owned(), 0));
    }

    #[test]
    fn a_paste_is_one_bounded_line_with_no_escapes() {
        let mut line = Editor::default();
        line.insert("1\r\n\x1b[2J\t2");
        assert_eq!(line.text(), "1  [2J 2");
        line.insert(&"9".repeat(100_000));
        assert_eq!(line.text().len(), MAX_CHARACTERS);
    }

    #[test]
    fn history_keeps_each_line_once_and_gives_the_draft_back() {
        let mut line = Editor::default();
        for text in ["a", "b", "a", " "] {
            line.set(text);
            line.take();
        }
        line.set("dra");
        let mut seen = Vec::new();
        for step in [
            Editor::earlier,
            Editor::earlier,
            Editor::earlier,
            Editor::later,
            Editor::later,
        ] {
            step(&mut line);
            seen.push(line.text());
        }
        assert_eq!(seen, ["a", "b", "b", "a", "dra"]);
    }
}
