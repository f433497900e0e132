//! What is written round and over the map: its name, the modes, the scale and the pointer's route.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;

use super::{clear, heading};
use crate::files::printable;
use crate::game::teleport_order::Maker;
use crate::geo::{Bearing, Spot};
use crate::runtime::Snapshot;
use crate::ui::keys::{Action, Scope};
use crate::ui::map::Viewport;
use crate::ui::view::View;
use crate::ui::{text, theme};
use crate::words::{self, Lang};

/// The columns kept for the trip panel's title, so that the position does not come and go.
const TITLE_COLUMNS: usize = 20;

pub(in crate::ui) fn title(view: &View, snapshot: &Snapshot) -> Line<'static> {
    let lang = view.lang;
    let (source, style) = match (view.scope, snapshot.live) {
        (Scope::Replay, _) => (words::panels::REPLAY, theme::RIDE),
        (_, true) => (words::panels::LIVE, theme::badge(theme::BAD)),
        (_, false) => (words::panels::SIMULATOR, theme::ACCENT),
    };
    let mut source = lang.pick(source).to_owned();
    if snapshot.speed.is_infinite() {
        source += &format!(" ×{}", lang.pick(words::panels::FASTEST));
    } else if snapshot.speed != 1.0 {
        source += &format!(" ×{}", snapshot.speed);
    }
    let name = text::clip(&printable(words::map_name(lang, &snapshot.map_name)), 16);
    let mut spans = vec![heading(&name, theme::STRONG), heading(&source, style)];
    spans.retain(|span| !span.content.trim().is_empty());
    let recording = (snapshot.stops_recorded).map(|stops| words::round::recording(lang, stops));
    spans.extend(recording.map(|words| heading(&words, theme::badge(theme::BAD))));
    for (on, mode) in [
        (snapshot.plan_only, words::panels::PLAN_ONLY),
        (snapshot.allow_unknown, words::panels::UNKNOWN_ALLOWED),
    ] {
        spans.extend(on.then(|| heading(lang.pick(mode), theme::WARN)));
    }
    let chosen = view
        .map
        .chosen_y
        .map(|y| words::panels::floor_shown(lang, y));
    spans.extend(chosen.map(|floor| heading(&floor, theme::WARN)));
    Line::from(spans)
}

/// The scale, at the right of the top border, if `title` leaves room for it.
pub(in crate::ui) fn scale(
    buffer: &mut Buffer,
    border: Rect,
    lang: Lang,
    viewport: Viewport,
    title_width: usize,
) {
    let steps = if viewport.pixel_m < 1.0 { 1000.0 } else { 10.0 };
    let metres = (viewport.pixel_m * steps).round() / steps;
    let scale = heading(&words::panels::scale(lang, metres), theme::FAINT);
    if title_width + scale.width() <= usize::from(border.width) {
        Line::from(scale).right_aligned().render(border, buffer);
    }
}

/// Over the map while a teleport is awaited, to be read at a glance. Gives what is left of `map`.
pub(in crate::ui) fn banner(
    buffer: &mut Buffer,
    map: Rect,
    lang: Lang,
    snapshot: &Snapshot,
) -> Rect {
    let Some(to) = snapshot.awaited_teleport() else {
        return map;
    };
    let height = if map.height > 8 { 3 } else { 1 };
    let [area, rest] = map.layout(&Layout::vertical([
        Constraint::Length(height),
        Constraint::Fill(1),
    ]));
    let name = printable(&to.name);
    let (words, style) = match snapshot.teleporting.as_ref().map(|it| &it.by) {
        None | Some(Maker::Hand(_)) => (words::trip::teleport_to(lang, &name), theme::WARN),
        Some(_) => (
            words::map_screen::teleporting_to(lang, &name),
            theme::ACCENT,
        ),
    };
    buffer.set_style(area, theme::badge(style));
    let words = Line::from(words);
    (words.centered()).render(area.centered_vertically(Constraint::Length(1)), buffer);
    rest
}

/// One line over the foot of the map, about the pointer or how to follow again.
pub(in crate::ui) fn caption(buffer: &mut Buffer, map: Rect, view: &View, snapshot: &Snapshot) {
    let lang = view.lang;
    let words = if let Some(point) = view.pointer {
        let route = snapshot.hover.as_ref().map(|hover| match &hover.route {
            Ok(route) => words::journey(lang, route.length_m, route.eta_s),
            Err(_) => lang.pick(words::panels::NO_ROUTE).to_owned(),
        });
        route.map_or(point.to_string(), |route| format!("{point} · {route}"))
    } else if let Some(key) = view
        .key(Action::Follow)
        .filter(|_| !view.map.is_following())
    {
        words::panels::follows(lang, &key)
    } else {
        return;
    };
    let caption = Span::styled(format!(" {words} "), theme::STRONG);
    let area = Rect::new(
        map.x,
        map.bottom().saturating_sub(1),
        caption.width() as u16,
        1,
    )
    .intersection(map);
    clear(buffer, area);
    caption.render(area, buffer);
}

/// Where the character is and which way it faces, at the right of the rule under the map.
pub(in crate::ui) fn position(
    buffer: &mut Buffer,
    rule: Rect,
    at: Spot,
    facing: Option<Bearing>,
    title_width: usize,
) {
    let facing = facing.map(|bearing| format!(" · {:03}°", bearing.degrees().round() as u32 % 360));
    let words = heading(&format!("{at}{}", facing.unwrap_or_default()), theme::FAINT);
    if words.width() + title_width.max(TITLE_COLUMNS) <= rule.width.into() {
        Line::from(words).right_aligned().render(rule, buffer);
    }
}
