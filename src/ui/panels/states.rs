//! The states, the one in force, and the time spent in each.

use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::{bar, heading, idle_names};
use crate::nav::{Key, State, Status};
use crate::runtime::Snapshot;
use crate::ui::keys::Action;
use crate::ui::view::{View, is_under_way};
use crate::ui::{text, theme};
use crate::words::{self, Lang};

const NAME_COLUMNS: usize = 17;
/// A marker, a name and a time.
pub(in crate::ui) const COLUMNS: usize = 2 + NAME_COLUMNS + 6;

/// The state in force, in plain words.
pub(super) fn phrase(view: &View, snapshot: &Snapshot) -> Line<'static> {
    let lang = view.lang;
    let (words, style) = match view.trip(snapshot) {
        _ if snapshot.paused.is_some() => (lang.pick(words::trip::PAUSED), theme::WARN),
        _ if snapshot.awaited_teleport().is_some() => {
            (lang.pick(words::trip::AWAITING_TELEPORT), theme::WARN)
        }
        Some(trip) => (words::state_phrase(lang, trip.state), tone(trip.state)),
        None if is_under_way(snapshot) => (lang.pick(words::trip::ON_THE_WAY), theme::ACCENT),

        None if view.trip_was_to_a_stop => (lang.pick(words::round::OVER), theme::PLAIN),
        None => (lang.pick(words::panels::NO_TRIP_YET), theme::PLAIN),
    };
    Line::styled(format!(" {words}"), style.patch(theme::STRONG))
}

/// All of them in at most `height` lines, scrolled so that the state in force shows.
pub(super) fn whole(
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

/// The names of `states`, where none has a row of its own.
pub(super) fn idle(
    lang: Lang,
    states: impl IntoIterator<Item = State>,
    width: usize,
) -> Vec<Line<'static>> {
    idle_names(states.into_iter().map(|it| words::state(lang, it)), width)
}

/// A row for each that this trip has been in, and then the names of the others. If they do not all
/// fit, the longest are kept, and the last row has the key for the rest.
pub(super) fn folded(
    view: &View,
    trip: Option<&Status>,
    width: usize,
    height: usize,
) -> Vec<Line<'static>> {
    let weight = |state: State| match trip {
        Some(trip) if trip.state == state => f64::INFINITY,
        Some(trip) => trip.summary.state_time_s[state as usize],
        None => 0.0,
    };
    let mut states = Vec::from_iter(State::ALL.into_iter().filter(|&it| weight(it) > 0.0));
    states.sort_by(|&a, &b| weight(b).total_cmp(&weight(a)));
    states.truncate(height.saturating_sub(1).max(1));
    states.sort_by_key(|&state| state as usize);
    let others = State::ALL.into_iter().filter(|it| !states.contains(it));
    let rows = (states.iter()).map(|&state| row(view.lang, state, trip, width));
    let mut lines = Vec::from_iter(rows.chain(idle(view.lang, others, width)));
    if lines.len() > height {
        let key = view.key_or(Action::States, words::commands::STATES);
        let hint = words::panels::unfolds(view.lang, &key, State::ALL.len());
        lines.truncate(height.saturating_sub(1).max(1));
        lines.push(Line::styled(format!("  {hint}"), theme::FAINT));
    }
    lines
}

fn tone(state: State) -> Style {
    match state {
        State::Stuck | State::Failed => theme::BAD,
        State::Done | State::StopReached => theme::GOOD,
        State::ZipLine | State::ZipLineApproach => theme::RIDE,
        State::Walk | State::Turn | State::WaypointArrived | State::Plan => theme::ACCENT,
        _ => theme::WARN,
    }
}

fn row(lang: Lang, state: State, trip: Option<&Status>, width: usize) -> Line<'static> {
    let summary = trip.map(|trip| &trip.summary);
    let seconds = summary.map_or(0.0, |summary| summary.state_time_s[state as usize]);
    let tone = tone(state);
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
pub(super) fn keys_held(lang: Lang, snapshot: &Snapshot) -> Line<'static> {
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
