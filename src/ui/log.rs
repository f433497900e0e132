//! Sends `tracing` to tui-logger, and draws what it has kept.

use std::sync::atomic::{AtomicBool, Ordering};

use ratatui::text::{Line, Span};
use tracing::level_filters::LevelFilter;
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use tui_logger::{ExtLogRecord, LogFormatter, TuiLoggerWidget, TuiTracingSubscriberLayer};

use super::keys::Scope;
use super::{text, theme};
use crate::nav::{self, CalibrationEnd, Reason, RideResult, TripResult};
use crate::runtime::Event;
use crate::words::{self, Lang};

const KEPT_LINES: usize = 2000;
const CLOCK_COLUMNS: usize = "00:00:00 ".len();

static WRITTEN: AtomicBool = AtomicBool::new(false);

/// From now on nothing is logged to standard error, where it would spoil the screen.
pub(super) fn capture() -> anyhow::Result<()> {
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

pub(super) fn clear() {
    tui_logger::move_events();
    tui_logger::set_buffer_depth(KEPT_LINES);
}

pub(super) fn event(lang: Lang, event: &Event) {
    let troubling = match event {
        Event::Nav(event) => return nav_event(lang, event, ""),
        Event::PathAhead { .. } | Event::Refused { .. } => return,
        Event::TripEnded(report) if report.outcome.reason == Reason::PlanOnly => return,
        Event::TripEnded(report) => report.outcome.result == TripResult::Failed,
        Event::RoundEnded(report) => !report.skipped.is_empty(),
        Event::StopSkipped { .. } | Event::Warning { .. } => true,
        _ => false,
    };
    write(&words::event_line(lang, event), troubling);
    if let Event::TripEnded(report) = event
        && let Some(path) = report.recording.as_ref().filter(|_| troubling)
    {
        write(&words::trip::recorded_in(lang, path), false);
    }
}

pub(super) fn nav_event(lang: Lang, event: &nav::NavEvent, prefix: &str) {
    use nav::NavEvent::*;
    let troubling = match event {
        Calibrated { end, .. } => *end == CalibrationEnd::TimedOut,
        Boarding { result, .. } => *result != nav::Boarding::Boarded,
        Ride { result, .. } => *result != RideResult::Arrived,
        NoRoute { .. }
        | Recovering { .. }
        | ObstacleMet { .. }
        | Fell { .. }
        | PositionDoubted { .. }
        | PosesLate { .. }
        | RackGivenUp { .. }
        | LinkBanned { .. } => true,
        _ => false,
    };
    let line = words::nav_line(lang, event);
    write(&format!("{prefix}{line}"), troubling);
}

fn write(line: &str, troubling: bool) {
    if troubling {
        tracing::warn!("{line}");
    } else {
        tracing::info!("{line}");
    }
}

/// A replay's lines carry the trip's own time, and not the clock's.
pub(super) fn widget(scope: Scope) -> TuiLoggerWidget<'static> {
    let margin = if scope == Scope::Replay {
        0
    } else {
        CLOCK_COLUMNS
    };
    TuiLoggerWidget::default().formatter(Box::new(Wrapped { margin }))
}

struct NoteWriting;

impl<S: tracing::Subscriber> Layer<S> for NoteWriting {
    fn on_event(&self, _: &tracing::Event<'_>, _: Context<'_, S>) {
        WRITTEN.store(true, Ordering::Release);
    }
}

/// Wraps by columns; tui-logger's own formatter counts characters, and so cuts Chinese off.
struct Wrapped {
    margin: usize,
}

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
        let mut clock =
            (self.margin > 0).then(|| record.timestamp.strftime("%H:%M:%S ").to_string());
        // The widget needs a line for every record, even an empty one.
        let message = format!("{}\n", record.msg().trim());
        let line = |words| {
            let margin = clock.take().unwrap_or_else(|| " ".repeat(self.margin));
            Line::from(vec![
                Span::styled(margin, theme::FAINT),
                Span::styled(words, style),
            ])
        };
        let lines = text::wrap(&message, width.saturating_sub(self.margin));
        lines.into_iter().map(line).collect()
    }
}
