//! Standard output and standard error. `println!` panics on a closed pipe; these do not.

use std::fmt::{self, Display};
use std::io::{self, Write};

use serde::Serialize;
use tracing::Level;
use tracing_subscriber::fmt::format::Writer;
use tracing_subscriber::fmt::{FmtContext, FormatEvent, FormatFields};
use tracing_subscriber::registry::LookupSpan;
use unicode_width::UnicodeWidthStr;

use super::progress::speaking;
use crate::say::{Lang, Problem};
use crate::words::command_line as words;

/// Prints one line. Pass its error up: a closed pipe then ends the command quietly.
pub(crate) fn line(text: impl Display) -> io::Result<()> {
    let _speaking = speaking();
    writeln!(io::stdout().lock(), "{text}")
}

/// Prints `value` as one line of JSON.
pub(crate) fn json(value: &impl Serialize) -> io::Result<()> {
    line(serde_json::to_string(value)?)
}

/// Prints one line on standard error, if that is still open.
pub(crate) fn note(text: impl Display) {
    let _speaking = speaking();
    let _ = writeln!(io::stderr().lock(), "{text}");
}

/// `lines` as one text, or `none` if there are none.
pub(super) fn lines_or(lines: impl Iterator<Item = String>, none: &str) -> String {
    lines
        .reduce(|text, line| text + "\n" + &line)
        .unwrap_or_else(|| none.to_owned())
}

/// `rows` in columns, under a `header` whose titles are joined by `|`. Numbers stand to the right.
pub(super) fn table(header: &str, rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let header = Vec::from_iter(header.split('|').map(str::to_owned));
    let rows = Vec::from_iter([header].into_iter().chain(rows));
    let columns = Vec::from_iter((0..rows[0].len()).map(|column| {
        let cells = || rows.iter().map(|row| &row[column]);
        let is_numbers = cells().skip(1).all(|it| it.parse::<f64>().is_ok());
        (cells().map(|it| it.width()).max().unwrap_or(0), is_numbers)
    }));
    let line = |row: &Vec<String>| {
        let cells = row
            .iter()
            .zip(&columns)
            .map(|(cell, &(width, is_numbers))| {
                let gap = " ".repeat(width - cell.width());
                if is_numbers {
                    gap + cell
                } else {
                    cell.clone() + &gap
                }
            });
        Vec::from_iter(cells).join("  ").trim_end().to_owned()
    };
    Vec::from_iter(rows.iter().map(line)).join("\n")
}

/// Whether `error` only means that the reader of our output has gone.
pub(super) fn is_closed_pipe(problem: &Problem) -> bool {
    problem.as_a().map(io::Error::kind) == Some(io::ErrorKind::BrokenPipe)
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
        .with_writer(io::stderr)
        .with_ansi(false)
        .log_internal_errors(false)
        .event_format(LogLine);
    tracing_subscriber::registry().with(lines).with(ours).init();
}

/// An entry of the log, after its level in the spoken language.
struct LogLine;

impl<S, N> FormatEvent<S, N> for LogLine
where
    S: tracing::Subscriber + for<'a> LookupSpan<'a>,
    N: for<'a> FormatFields<'a> + 'static,
{
    fn format_event(
        &self,
        context: &FmtContext<'_, S, N>,
        mut out: Writer<'_>,
        event: &tracing::Event<'_>,
    ) -> fmt::Result {
        let _speaking = speaking();
        let level = match *event.metadata().level() {
            Level::ERROR => words::LOG_ERROR,
            Level::WARN => words::LOG_WARNING,
            _ => words::LOG_INFO,
        };
        out.write_str(Lang::spoken().pick(level))?;
        context.format_fields(out.by_ref(), event)?;
        writeln!(out)
    }
}

/// A map's name as the first column of a list.
pub(super) fn map_column(name: &str) -> String {
    const COLUMNS: usize = 9;
    name.to_owned()
        + &" ".repeat(COLUMNS.saturating_sub(unicode_width::UnicodeWidthStr::width(name)))
}

/// What follows a name in a list, for a point that has a height.
pub(super) fn height(y: Option<f64>) -> String {
    y.map(|y| format!(" (y {y:.1})")).unwrap_or_default()
}
