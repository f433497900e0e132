//! The column beside the map: the states and, as room allows, calibrations, the round and a legend.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::Widget;

use super::{divider, frame, heading, help, states};
use crate::files::printable;
use crate::nav::{CalibrationEnd, State};
use crate::runtime::{RoundProgress, RoundStop, Snapshot};
use crate::ui::view::View;
use crate::ui::{text, theme};
use crate::words::{self, Lang};

/// The height from which there is room under the states.
pub(in crate::ui) const TALL: u16 = State::ALL.len() as u16 + 6;
const SECTION_ROWS: u16 = 9;

pub(in crate::ui) fn draw(buffer: &mut Buffer, area: Rect, view: &View, snapshot: &Snapshot) {
    let lang = view.lang;
    let height = snapshot
        .y
        .map(|y| heading(&format!("y {y:.1}"), theme::ACCENT));
    frame()
        .title(heading(lang.pick(words::panels::STATE), theme::STRONG))
        .title(Line::from_iter(height).right_aligned())
        .title_bottom(states::keys_held(lang, snapshot))
        .render(area, buffer);
    let inner = area.inner(Margin::new(1, 1));
    let width = usize::from(inner.width);
    let table = states::lines(lang, snapshot.trip.as_ref(), width, inner.height.into());
    Text::from(table).render(inner, buffer);
    if area.height < TALL {
        return;
    }
    let mut sections = vec![(
        lang.pick(words::panels::CALIBRATION).to_owned(),
        calibrations(lang, snapshot, width),
    )];
    match &snapshot.round {
        Some(round) => sections.push((
            text::clip(
                &words::panels::round(lang, &printable(&round.name)),
                width.saturating_sub(2),
            ),
            stops(round),
        )),
        None => sections.push((
            lang.pick(words::panels::LEGEND).to_owned(),
            help::legend(view, width),
        )),
    }
    let mut y = inner.y + State::ALL.len() as u16;
    for (title, lines) in sections {
        if y + 3 > inner.bottom() {
            break;
        }
        divider(
            buffer,
            Rect {
                y,
                height: 1,
                ..area
            },
            heading(&title, theme::STRONG),
        );
        let height = inner.bottom() - y - 1;
        Text::from(lines).render(
            Rect {
                y: y + 1,
                height,
                ..inner
            },
            buffer,
        );
        y += SECTION_ROWS + 1;
    }
}

/// The calibration under way, then those before it, newest first.
fn calibrations(lang: Lang, snapshot: &Snapshot, width: usize) -> Vec<Line<'static>> {
    let row = |reason, end: String, style| {
        let room = width.saturating_sub(Span::raw(&end).width() + 3);
        let reason = text::pad(words::sync_reason(lang, reason), room);
        Line::from(vec![
            Span::raw(format!(" {reason} ")),
            Span::styled(end, style),
        ])
    };
    let now = snapshot.trip.as_ref().and_then(|trip| trip.sync_reason);
    let mut lines = Vec::from_iter(now.map(|reason| {
        row(
            reason,
            lang.pick(words::panels::NOW).to_owned(),
            theme::badge(theme::WARN),
        )
    }));
    lines.extend(snapshot.calibrations.iter().rev().map(|done| {
        let end = format!(
            "{} {}",
            words::calibration_end(lang, done.end),
            text::brief_time(done.took_s)
        );
        let style = if done.end == CalibrationEnd::TimedOut {
            theme::BAD
        } else {
            theme::GOOD
        };
        row(done.reason, end, style)
    }));
    if lines.is_empty() {
        lines.push(Line::styled(
            lang.pick(words::panels::NO_STOP_YET),
            theme::FAINT,
        ));
    }
    lines
}

/// The stops from just before the current one.
fn stops(round: &RoundProgress) -> Vec<Line<'static>> {
    let stops = round
        .stops
        .iter()
        .enumerate()
        .skip(round.current.saturating_sub(2));
    let row = |(index, stop): (usize, &RoundStop)| {
        let (marker, style) = match index {
            _ if round.skipped.contains(&index) => ('×', theme::BAD),
            _ if index < round.current => ('·', theme::FAINT),
            _ if index == round.current => ('►', theme::ACCENT),
            _ => (' ', theme::PLAIN),
        };
        Line::styled(
            format!("{marker} {:>3} {}", index + 1, printable(&stop.name)),
            style,
        )
    };
    stops.take(100).map(row).collect()
}
