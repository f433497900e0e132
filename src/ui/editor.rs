//! The target line: its text, cursor and history.

use std::collections::VecDeque;

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};
use tui_input::backend::crossterm::to_input_request;
use tui_input::{Input, InputRequest};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

const MAX_CHARACTERS: usize = 1000;
const HISTORY_LINES: usize = 200;

#[derive(Debug, Default)]
pub(super) struct Editor {
    line: Input,
    /// Newest first.
    history: VecDeque<String>,
    /// The line of history being shown.
    recalled: Option<usize>,
    /// What was being typed before the history was opened.
    draft: String,
}

impl Editor {
    pub fn text(&self) -> String {
        self.line.to_string()
    }

    pub fn is_empty(&self) -> bool {
        self.line.value().is_empty()
    }

    pub fn set(&mut self, text: &str) {
        self.line.reset();
        self.insert(text);
    }

    pub fn clear(&mut self) {
        self.line.reset();
        self.recalled = None;
    }

    /// Types or pastes `text`. Line breaks become spaces, so a paste never runs by itself.
    pub fn insert(&mut self, text: &str) {
        let room = MAX_CHARACTERS.saturating_sub(self.line.value().chars().count());
        let spaced = text
            .chars()
            .map(|c| if c.is_whitespace() { ' ' } else { c });
        for symbol in spaced.filter(|c| c.width() > Some(0)).take(room) {
            self.line.handle(InputRequest::InsertChar(symbol));
        }
    }

    pub fn edit(&mut self, key: KeyEvent) {
        let request = match (key.code, key.modifiers) {
            (KeyCode::Backspace, KeyModifiers::CONTROL) => Some(InputRequest::DeletePrevWord),
            (KeyCode::Backspace, KeyModifiers::SHIFT) => Some(InputRequest::DeletePrevChar),
            _ => to_input_request(&Event::Key(key)),
        };
        match request {
            Some(InputRequest::InsertChar(symbol)) => self.insert(&symbol.to_string()),
            // It would pass the limit on the line's length.
            Some(InputRequest::Yank) | None => {}
            Some(request) => drop(self.line.handle(request)),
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
    pub fn visible(&self, width: usize) -> (&str, usize) {
        let (text, hidden) = (self.line.value(), self.line.visual_scroll(width.max(1) - 1));
        let mut starts = text.char_indices().map(|(index, _)| index);
        let start = starts.find(|&index| text[..index].width() >= hidden);
        let shown = start.map_or("", |start| &text[start..]);
        (shown, self.line.visual_cursor() - hidden)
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
        assert_eq!(line.visible(20), ("去磨1", 4));
        assert_eq!(line.visible(4), ("磨1", 2));
        assert_eq!(line.visible(0), ("1", 0));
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
