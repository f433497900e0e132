//! Text in columns, in any language.

use std::io::IsTerminal;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// With less room than this beside what leads it, a text is left for the terminal to wrap.
const LEAST_COLUMNS: usize = 20;

/// The width of standard output, if that is a terminal.
pub(super) fn columns() -> Option<usize> {
    let size = std::io::stdout()
        .is_terminal()
        .then(crossterm::terminal::size)?;
    Some(size.ok()?.0.into())
}

/// One finding of `doctor` or `setup`. For a program that reads it, it stays on one line.
pub(super) fn finding(mark: &str, name: &str, message: &str) -> String {
    let gap = |text: &str, width: usize| " ".repeat(width.saturating_sub(text.width()));
    let lead = format!("{mark}{} {name}{} ", gap(mark, 8), gap(name, 12));
    hanging(lead, message, columns().unwrap_or(usize::MAX))
}

/// `text` after `lead`, and under itself. It breaks at a space, or before a Chinese character.
pub(super) fn hanging(mut lead: String, mut text: &str, columns: usize) -> String {
    let indent = lead.width();
    let room = columns.saturating_sub(indent + 1);
    while room >= LEAST_COLUMNS && text.width() > room {
        let breaks = text
            .char_indices()
            .skip(1)
            .filter(|&(_, it)| it == ' ' || (it.is_alphabetic() && it.width() == Some(2)));
        let Some((at, _)) = breaks
            .take_while(|&(at, _)| text[..at].width() <= room)
            .last()
        else {
            break;
        };
        lead += &format!("{}\n{:indent$}", text[..at].trim_end(), "");
        text = text[at..].trim_start();
    }
    lead + text
}
