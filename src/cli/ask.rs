//! Questions for the person at the terminal, if there is one.

use std::fmt::Display;
use std::io::{self, BufRead, IsTerminal, Write};

use super::{output, progress};
use crate::files::printable_lines;
use crate::words::setup as words;

#[derive(Clone, Copy)]
pub(super) struct Asker {
    is_heard: bool,
}

impl Asker {
    pub fn new(may_ask: bool) -> Self {
        Self {
            is_heard: may_ask && io::stdin().is_terminal() && io::stderr().is_terminal(),
        }
    }

    pub fn is_heard(self) -> bool {
        self.is_heard
    }

    /// `None` if nobody is there, or the input has ended.
    pub fn answer(self, question: impl Display) -> Option<String> {
        if !self.is_heard {
            return None;
        }
        let _speaking = progress::speaking();
        output::note(printable_lines(&question.to_string()));
        let _ = write!(io::stderr(), "> ");
        let mut line = Vec::new();
        let count = io::stdin().lock().read_until(b'\n', &mut line).ok()?;
        (count > 0).then(|| String::from_utf8_lossy(&line).trim().to_owned())
    }

    /// Enter alone gives the `usual` answer, and nobody there says no.
    pub fn agrees(self, question: impl Display, usual: bool) -> bool {
        let choices = if usual { "[Y/n]" } else { "[y/N]" };
        match self.answer(format_args!("{question} {choices}")) {
            Some(answer) if answer.is_empty() => usual,
            answer => answer.is_some_and(|answer| words::is_yes(&answer)),
        }
    }
}

/// The row whose number, from 1, is the `answer`.
pub(super) fn chosen<'a, T>(answer: &str, rows: &'a [T]) -> Option<&'a T> {
    rows.get(answer.parse::<usize>().ok()?.checked_sub(1)?)
}

/// Each of `rows` on a line of its own, for [`chosen`].
pub(super) fn numbered(rows: impl IntoIterator<Item = impl Display>) -> String {
    let lines = (1..).zip(rows);
    String::from_iter(lines.map(|(number, row)| format!("\n  {number}  {row}")))
}
