//! Standard output and standard error. `println!` panics on a closed pipe; these do not.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::OnceLock;

use serde::Serialize;
use tracing::Level;

use crate::words::{self, Lang};

static SPOKEN: OnceLock<Lang> = OnceLock::new();

/// Puts every line, note and log entry from now on in `lang`.
pub(super) fn speak(lang: Lang) {
    SPOKEN.get_or_init(|| lang);
}

pub(super) fn lang() -> Lang {
    SPOKEN.get().copied().unwrap_or(Lang::En)
}

fn spoken(text: impl Display) -> String {
    words::translated(lang(), &text.to_string())
}

/// Prints one line for a person. Pass its error up: a closed pipe then ends the command quietly.
pub(crate) fn line(text: impl Display) -> io::Result<()> {
    verbatim(spoken(text))
}

/// The same for a program, so never translated.
pub(super) fn verbatim(text: impl Display) -> io::Result<()> {
    writeln!(io::stdout().lock(), "{text}")
}

/// Prints `value` as one line of JSON.
pub(crate) fn json(value: &impl Serialize) -> io::Result<()> {
    verbatim(serde_json::to_string(value)?)
}

/// Prints one line on standard error, if that is still open.
pub(crate) fn note(text: impl Display) {
    let _ = writeln!(io::stderr().lock(), "{}", spoken(text));
}

/// "1 stop" or "2 stops".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `lines` as one text, or `none` if there are none.
pub(super) fn lines_or(lines: impl Iterator<Item = String>, none: &str) -> String {
    lines
        .reduce(|text, line| text + "\n" + &line)
        .unwrap_or_else(|| none.to_owned())
}

/// Whether `error` only means that the reader of our output has gone.
pub(super) fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.chain().any(|cause| {
        let io = cause.downcast_ref().map(io::Error::kind);
        let json = cause
            .downcast_ref()
            .and_then(serde_json::Error::io_error_kind);
        io.or(json) == Some(io::ErrorKind::BrokenPipe)
    })
}

/// Sends the log to standard error, at the level in `GRIDPILOT_LOG` or else `info`.
pub(super) fn log_to_stderr() {
    use tracing_subscriber::prelude::*;

    let level = std::env::var("GRIDPILOT_LOG").ok();
    let level = level.and_then(|level| level.parse().ok());
    // Only our own events: an HTTP library's could hold credentials.
    let ours = tracing_subscriber::filter::Targets::new()
        .with_target("gridpilot", level.unwrap_or(Level::INFO));
    let lines = tracing_subscriber::fmt::layer()
        .with_writer(|| LogEntry)
        .with_ansi(false)
        .with_target(false)
        .without_time()
        .log_internal_errors(false);
    tracing_subscriber::registry().with(lines).with(ours).init();
}

/// The log writes each entry whole.
struct LogEntry;

impl Write for LogEntry {
    fn write(&mut self, entry: &[u8]) -> io::Result<usize> {
        note(String::from_utf8_lossy(entry).trim_end_matches('\n'));
        Ok(entry.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// What follows a name in a list, for a point that has a height.
pub(super) fn height(y: Option<f64>) -> String {
    y.map(|y| format!(" (y {y:.1})")).unwrap_or_default()
}
