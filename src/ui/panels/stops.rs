//! A round's stops: which are done, how far each is, and what is left.

use ratatui::text::{Line, Span};

use super::bar;
use crate::files::printable;
use crate::runtime::{RoundProgress, Snapshot};
use crate::ui::forecast::WayToStop;
use crate::ui::view::View;
use crate::ui::{text, theme};
use crate::words;

/// From this width there is room for the time at which each stop will be reached.
const WIDE: usize = 32;

/// How many lines it has with room for all.
pub(super) fn rows(round: &RoundProgress) -> usize {
    2 + round.stops.len()
}

pub(super) fn lines(
    view: &View,
    snapshot: &Snapshot,
    round: &RoundProgress,
    width: usize,
    height: usize,
) -> Vec<Line<'static>> {
    let (lang, count) = (view.lang, round.stops.len());
    let done = format!(" {}/{count} ", round.current);
    let share = round.current as f64 / count as f64;
    let mut progress = Line::from(" ");
    progress.extend(bar(
        share,
        width.saturating_sub(done.len() + 1),
        theme::GOOD,
    ));
    progress.push_span(done);
    let mut lines = vec![progress];

    let is_running = snapshot.round.is_some();
    let ahead = match is_running {
        true => view.forecast.ahead(round, snapshot.trip.as_ref()),
        false => Vec::new(),
    };
    if is_running {
        let all = ahead
            .iter()
            .flatten()
            .fold(WayToStop::default(), |all, &leg| all + leg);
        let distance = words::distance(lang, all.length_m);
        let left = words::round::left(lang, &distance, &words::rough_time(lang, all.time_s));
        let is_known = round.current + ahead.len() == count;
        lines.push(format!(" {}", if is_known { &left } else { "…" }).into());
    }

    let room = height.saturating_sub(lines.len());
    let mut order = Vec::from_iter(0..count);
    if is_running {
        order.drain(
            ..round
                .current
                .saturating_sub(room / 3)
                .min(count.saturating_sub(room)),
        );
    } else {
        order.sort_by_key(|index| !round.skipped.contains(index));
    }
    let digits = count.to_string().len();
    let row = |index: usize| {
        let (mark, mark_style, style) = match index {
            _ if round.skipped.contains(&index) => ("✗", theme::BAD, theme::BAD),
            _ if index < round.current => ("✓", theme::GOOD, theme::FAINT),
            _ if index == round.current && is_running => {
                let style = theme::badge(theme::ACCENT);
                ("►", style, style)
            }
            _ => (" ", theme::PLAIN, theme::PLAIN),
        };
        let up_to = (index.checked_sub(round.current)).and_then(|last| ahead.get(..=last));
        let figures = match up_to {
            Some(legs @ [.., Some(leg)]) if width >= WIDE => {
                let in_s = legs.iter().flatten().map(|leg| leg.time_s).sum();
                let distance = words::distance(lang, leg.length_m);
                format!(" {distance} {:>5} ", text::brief_time(in_s))
            }
            Some([.., Some(leg)]) => format!(" {} ", words::distance(lang, leg.length_m)),
            Some(_) => format!(" {} ", lang.pick(words::panels::NO_ROUTE)),
            None => String::new(),
        };
        let figures = Span::styled(figures, style);
        let name = printable(&round.stops[index].name);
        let name = format!(" {:>digits$} {name}", index + 1);
        let name = text::pad(&name, width.saturating_sub(figures.width() + 1));
        Line::from(vec![
            Span::styled(mark, mark_style),
            Span::styled(name, style),
            figures,
        ])
    };
    lines.extend(order.into_iter().take(room).map(row));
    lines
}
