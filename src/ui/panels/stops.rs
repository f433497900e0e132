//! The day or the round: what has been gathered, what is left, and the stops.

use ratatui::text::{Line, Span};

use super::{bar, haul};
use crate::runtime::{DayProgress, RoundProgress, Snapshot};
use crate::ui::forecast::WayToStop;
use crate::ui::view::View;
use crate::ui::{text, theme};
use crate::words;

/// From this width there is room for the time at which each stop will be reached.
const WIDE: usize = 32;

/// The day under way, unless that is one round by itself.
fn day<'a>(view: &View, snapshot: &'a Snapshot) -> Option<&'a DayProgress> {
    snapshot.day.as_ref().filter(|_| view.is_in_day)
}

pub(super) fn title(view: &View, snapshot: &Snapshot, round: &RoundProgress) -> String {
    let title = view.title_of(round);
    match day(view, snapshot) {
        Some(day) if day.rounds > 1 => format!("{}/{} {title}", day.round + 1, day.rounds),
        None if title == round.name => words::round::title(view.lang, &title),
        _ => title,
    }
}

/// How many lines it has with room for all, whatever has been gathered so far.
pub(super) fn rows(view: &View, round: &RoundProgress) -> usize {
    3 + view.items_of(&round.round).count() + round.stops.len()
}

/// The bar, what is left and the haul. `ahead` are the legs that have been planned.
fn figures(
    view: &View,
    snapshot: &Snapshot,
    round: &RoundProgress,
    ahead: &[Option<WayToStop>],
    width: usize,
) -> Vec<Line<'static>> {
    let lang = view.lang;
    let (done, count, left) = match day(view, snapshot) {
        Some(day) => {
            let (done, time) = (
                day.so_far.visited + day.so_far.skipped,
                words::rough_time(lang, day.left_s),
            );
            (
                done,
                done + day.stops_left,
                words::round::stops_left(lang, day.stops_left, &time),
            )
        }
        None if round.current + ahead.len() < round.stops.len() => {
            (round.current, round.stops.len(), "…".into())
        }
        None => {
            let all = (ahead.iter().flatten()).fold(WayToStop::default(), |all, &leg| all + leg);
            let (distance, time) = (
                words::distance(lang, all.length_m),
                words::rough_time(lang, all.time_s),
            );
            (
                round.current,
                round.stops.len(),
                words::round::left(lang, &distance, &time),
            )
        }
    };
    let (share, done) = (done as f64 / count as f64, format!(" {done}/{count}"));
    let mut progress = Line::from_iter(bar(share, width.saturating_sub(done.len()), theme::GOOD));
    progress.push_span(done);
    let mut lines = vec![progress];
    lines.extend(snapshot.round.as_ref().map(|_| left.into()));
    if let Some(day) = &snapshot.day {
        lines.extend(haul::lines(
            view,
            &day.so_far,
            view.items_of(&round.round),
            width,
        ));
    }
    lines
}

pub(super) fn lines(
    view: &View,
    snapshot: &Snapshot,
    round: &RoundProgress,
    width: usize,
    height: usize,
) -> Vec<Line<'static>> {
    let (lang, count, is_running) = (view.lang, round.stops.len(), snapshot.round.is_some());
    let ahead = match is_running {
        true => view.forecast.ahead(round, snapshot.trip.as_ref()),
        false => Vec::new(),
    };
    let mut lines = figures(view, snapshot, round, &ahead, width.saturating_sub(2));
    lines
        .iter_mut()
        .for_each(|line| line.spans.insert(0, " ".into()));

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
            Some(legs @ [.., Some(leg)]) if width >= WIDE && !view.is_in_day => {
                let in_s = legs.iter().flatten().map(|leg| leg.time_s).sum();
                let distance = words::distance(lang, leg.length_m);
                format!(" {distance} {:>5} ", text::brief_time(in_s))
            }
            Some([.., Some(leg)]) => format!(" {} ", words::distance(lang, leg.length_m)),
            Some(_) => format!(" {} ", lang.pick(words::panels::NO_ROUTE)),
            None => String::new(),
        };
        let figures = Span::styled(figures, style);
        let name = view.called(&round.stops[index].name);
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
