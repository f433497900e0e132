//! Sends `tracing` to tui-logger, and draws what it has kept.

use std::sync::atomic::{AtomicBool, Ordering};

use ratatui::text::{Line, Span};
use tracing::level_filters::LevelFilter;
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use tui_logger::{ExtLogRecord, LogFormatter, TuiLoggerWidget, TuiTracingSubscriberLayer};

use super::news::Entry;
use super::{text, theme};

use crate::say::Problem;

const KEPT_LINES: usize = 2000;
const CLOCK_COLUMNS: usize = "00:00:00 ".len();

static WRITTEN: AtomicBool = AtomicBool::new(false);

/// From now on nothing is logged to standard error, where it would spoil the screen.
pub(super) fn capture() -> Result<(), Problem> {
    // Not `init_logger`: its thread wakes a hundred times a second, and `refresh` does its work.
    tui_logger::set_buffer_depth(KEPT_LINES);
    let subscriber = tracing_subscriber::registry()
        .with(LevelFilter::INFO)
        .with(TuiTracingSubscriberLayer)
        .with(NoteWriting);
    Ok(tracing::subscriber::set_global_default(subscriber)?)
}

/// Takes in new lines, and says whether there were any.
pub(super) fn refresh() -> bool {
    let written = WRITTEN.swap(false, Ordering::AcqRel);
    if written {
        tui_logger::move_events();
    }
    written
}

pub(super) fn write(Entry { words, is_trouble }: &Entry) {
    if *is_trouble {
        tracing::warn!("{words}");
    } else {
        tracing::info!("{words}");
    }
}

pub(super) fn widget() -> TuiLoggerWidget<'static> {
    TuiLoggerWidget::default().formatter(Box::new(Wrapped))
}

/// A replay's log, which is kept apart from the console's.
pub(super) fn lines(entries: &[Entry], width: usize) -> Vec<Line<'static>> {
    let wrap = |entry: &Entry| {
        let style = if entry.is_trouble {
            theme::WARN
        } else {
            theme::PLAIN
        };
        text::wrap_styled(&entry.words, width, style)
    };
    entries.iter().flat_map(wrap).collect()
}

struct NoteWriting;

impl<S: tracing::Subscriber> Layer<S> for NoteWriting {
    fn on_event(&self, _: &tracing::Event<'_>, _: Context<'_, S>) {
        WRITTEN.store(true, Ordering::Release);
    }
}

/// Wraps by columns; tui-logger's own formatter counts characters, and so cuts Chinese off.
struct Wrapped;

impl LogFormatter for Wrapped {
    fn min_width(&self) -> u16 {
        CLOCK_COLUMNS as u16 + 2
    }

    fn format(&self, width: usize, record: &ExtLogRecord) -> Vec<Line<'_>> {
        let style = match record.level.to_level_filter() {
            tui_logger::LevelFilter::Error => theme::BAD,
            tui_logger::LevelFilter::Warn => theme::WARN,
            _ => theme::PLAIN,
        };
        let mut clock = Some(record.timestamp.strftime("%H:%M:%S ").to_string());
        // The widget needs a line for every record, even an empty one.
        let message = format!("{}\n", record.msg().trim());
        let line = |words| {
            let margin = clock.take().unwrap_or_else(|| " ".repeat(CLOCK_COLUMNS));
            Line::from(vec![
                Span::styled(margin, theme::FAINT),
                Span::styled(words, style),
            ])
        };
        let lines = text::wrap(&message, width.saturating_sub(CLOCK_COLUMNS));
        lines.into_iter().map(line).collect()
    }
}
