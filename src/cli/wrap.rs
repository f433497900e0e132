//! Text in columns, in any language.

use std::io::IsTerminal;

use textwrap::{Options, WordSplitter};
use unicode_width::UnicodeWidthStr;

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

/// `text` after `lead`, and under itself.
pub(super) fn hanging(lead: String, text: &str, columns: usize) -> String {
    let indent = lead.width();
    let lines = filled(text, columns.saturating_sub(indent + 1));
    lead + &lines.replace('\n', &format!("\n{:indent$}", ""))
}

/// `text` in lines of `room` columns. No word is cut, so that a flag can be copied.
pub(super) fn filled(text: &str, room: usize) -> String {
    let room = if room < LEAST_COLUMNS {
        usize::MAX
    } else {
        room
    };
    let options = Options::new(room).word_splitter(WordSplitter::NoHyphenation);
    textwrap::fill(text, options.break_words(false))
}
