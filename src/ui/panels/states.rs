//! The nineteen states, the one in force, and the time spent in each.

use ratatui::text::{Line, Span};

use super::{bar, heading};
use crate::nav::{Key, State, Status};
use crate::runtime::Snapshot;
use crate::ui::{text, theme};
use crate::words::{self, Lang};

const NAME_COLUMNS: usize = 17;
/// A marker, a name and a time.
pub(in crate::ui) const COLUMNS: usize = 2 + NAME_COLUMNS + 6;

/// The table in at most `height` lines, scrolled so that the state in force shows.
pub(in crate::ui) fn lines(
    lang: Lang,
    trip: Option<&Status>,
    width: usize,
    height: usize,
) -> Vec<Line<'static>> {
    let current = trip.map_or(0, |trip| trip.state as usize);
    let states = State::ALL
        .into_iter()
        .skip((current + 1).saturating_sub(height));
    states
        .take(height)
        .map(|state| row(lang, state, trip, width))
        .collect()
}

fn row(lang: Lang, state: State, trip: Option<&Status>, width: usize) -> Line<'static> {
    let summary = trip.map(|trip| &trip.summary);
    let seconds = summary.map_or(0.0, |summary| summary.state_time_s[state as usize]);
    let tone = match state {
        State::Stuck | State::Failed => theme::BAD,
        State::Done | State::StopReached => theme::GOOD,
        State::ZipLine | State::ZipLineApproach => theme::RIDE,
        State::Walk | State::Turn | State::WaypointArrived | State::Plan => theme::ACCENT,
        _ => theme::WARN,
    };
    let (marker, style) = match trip {
        Some(trip) if trip.state == state => ('►', theme::badge(tone)),
        _ if seconds > 0.0 => (' ', theme::PLAIN),
        _ => (' ', theme::FAINT),
    };
    let name = text::pad(words::state(lang, state), NAME_COLUMNS);
    let time = if seconds > 0.0 {
        text::brief_time(seconds)
    } else {
        String::new()
    };
    let mut line = Line::from(Span::styled(format!("{marker} {name}{time:>5} "), style));
    if let Some(summary) = summary.filter(|_| seconds > 0.0 && width >= COLUMNS + 6) {
        let [filled, _] = bar(seconds / summary.time_s, width - COLUMNS - 2, tone);
        line.extend([Span::raw(" "), filled]);
    }
    line
}

/// The keys that are down, for the panel's border.
pub(in crate::ui) fn keys_held(lang: Lang, snapshot: &Snapshot) -> Line<'static> {
    let mut keys = Default::default();
    if let Some(trip) = snapshot.trip.as_ref().filter(|trip| trip.outcome.is_none()) {
        keys = trip.held;
        if trip.sprinting && keys.contains(Key::Forward) {
            keys.insert(Key::Sprint);
        }
    }
    if keys.is_empty() {
        return heading(lang.pick(words::panels::NO_KEY_HELD), theme::FAINT).into();
    }
    let names: Vec<_> = keys.iter().map(|key| words::key(lang, key)).collect();
    let held = format!("{}{}", lang.pick(words::panels::KEYS_HELD), names.join(" "));
    heading(&held, theme::ACCENT).into()
}
