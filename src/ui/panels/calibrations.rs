//! Why the navigator stops to fix its position, and how the last stop for each reason ended.

use ratatui::text::{Line, Span};

use super::idle_names;
use crate::nav::{CalibrationEnd, SyncReason};
use crate::runtime::Snapshot;
use crate::ui::{text, theme};
use crate::words::{self, Lang};

/// From this width there is room to say in words how a stop ended.
const WIDE: usize = 38;

/// The names of `reasons`, where none has a row of its own.
pub(super) fn idle(
    lang: Lang,
    reasons: impl IntoIterator<Item = SyncReason>,
    width: usize,
) -> Vec<Line<'static>> {
    idle_names(
        reasons.into_iter().map(|it| words::sync_reason(lang, it)),
        width,
    )
}

/// A row for every reason if `height` allows. Else one for each that has come up, newest first, and
/// then the names of the others.
pub(super) fn lines(
    lang: Lang,
    snapshot: &Snapshot,
    width: usize,
    height: usize,
) -> Vec<Line<'static>> {
    let now = snapshot.trip.as_ref().and_then(|trip| trip.sync_reason);
    let newest_first = || snapshot.calibrations.iter().rev();
    let mut reasons = Vec::from(SyncReason::ALL);
    if height < reasons.len() {
        let recent = Vec::from_iter(now.into_iter().chain(newest_first().map(|it| it.reason)));
        reasons.retain(|reason| recent.contains(reason));
        reasons.sort_by_key(|reason| recent.iter().position(|it| it == reason));
    }

    let row = |reason: SyncReason| {
        let name = words::sync_reason(lang, reason);
        if now == Some(reason) {
            let row = text::pad(&format!("► {name}"), width);
            return Line::styled(row, theme::badge(theme::WARN));
        }
        let Some(last) = newest_first().find(|done| done.reason == reason) else {
            return Line::styled(format!("  {name}"), theme::FAINT);
        };
        let (mark, style) = match last.end {
            CalibrationEnd::TimedOut => ("✗", theme::BAD),
            _ => ("✓", theme::GOOD),
        };
        let took = text::brief_time(last.took_s);
        let end = match width >= WIDE {
            true => format!("{} {took} ", words::calibration_end(lang, last.end)),
            false => format!("{took} "),
        };
        let end = Span::styled(end, style);
        let name = text::pad(name, width.saturating_sub(end.width() + 2));
        Line::from(vec![
            Span::styled(mark, style),
            format!(" {name}").into(),
            end,
        ])
    };
    let others = SyncReason::ALL
        .into_iter()
        .filter(|it| !reasons.contains(it));
    let rows = reasons.iter().copied().map(row);
    rows.chain(idle(lang, others, width)).collect()
}
