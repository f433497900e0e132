//! Where each panel goes.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::text::Text;
use ratatui::widgets::Widget;

use super::panels::trip::TripText;
use super::panels::{self, divider, heading, side, states};
use super::view::View;
use super::{log, theme};
use crate::runtime::Snapshot;
use crate::words;

/// A sheet leaves the side panel in view if it still has this many columns.
const SHEET_COLUMNS: u16 = 76;
/// The rows under the whole map, which takes those of the log.
const BRIEF_ROWS: u16 = 4;

/// The panels, and the two rows under them.
pub(super) fn split(screen: Rect) -> [Rect; 3] {
    let bar = u16::from(screen.height > 3);
    let line = screen.height.min(1);
    let body = screen.height - bar - line;
    [(0, body), (body, line), (body + line, bar)].map(|(down, height)| Rect {
        y: screen.y + down,
        height,
        ..screen
    })
}

/// The part of `body` with the map in it, and the side panel.
pub(super) fn columns(body: Rect) -> [Rect; 2] {
    let side = match body.width {
        0..64 => 0,
        64..96 => states::COLUMNS as u16 + 2,
        96..116 => 32,
        116..150 => 36,
        _ => 44,
    };
    let main = body.width - side;
    [(0, main), (main, side)].map(|(right, width)| Rect {
        x: body.x + right,
        width,
        ..body
    })
}

/// The rows of `area` from `y` down to `bottom`.
fn rows(area: Rect, y: u16, bottom: u16) -> Rect {
    Rect {
        y,
        height: bottom - y,
        ..area
    }
}

impl View {
    pub fn draw(&mut self, buffer: &mut Buffer, body: Rect, snapshot: &Snapshot) {
        let [main, side] = columns(body);
        self.map.viewport = None;
        if main.width < 12 || main.height < 7 {
            let story = TripText::new(self, snapshot, body.width.into(), true);
            Text::from_iter([story.title.into()].into_iter().chain(story.lines))
                .render(body, buffer);
        } else {
            if self.picker.is_some() {
                self.draw_picker(buffer, main, snapshot);
            } else {
                let has_room = side::Shares::new(side, self, snapshot).calibrations > 0;
                self.draw_main(buffer, main, snapshot, side.is_empty() || !has_room);
            }
            if !side.is_empty() {
                side::draw(buffer, side, self, snapshot);
            }
        }
        if let Some(mut sheet) = self.sheet.take() {
            let under = if main.width >= SHEET_COLUMNS {
                main
            } else {
                body
            };
            sheet.draw(buffer, under, self);
            self.sheet = Some(sheet);
        }
    }

    /// The frame round `area`, and in its top `height` rows the map. Gives the map's place.
    fn draw_map(
        &mut self,
        buffer: &mut Buffer,
        area: Rect,
        height: u16,
        snapshot: &Snapshot,
    ) -> Rect {
        let inner = area.inner(Margin::new(1, 1));
        let place = Rect { height, ..inner };
        let elsewhere = self.picker.as_ref().and_then(|it| it.elsewhere.as_ref());
        let title = panels::map::title(self, elsewhere.unwrap_or(snapshot));
        let (map, shown) = match &mut self.picker {
            Some(picker) => (
                &mut picker.map,
                picker.elsewhere.as_ref().unwrap_or(snapshot),
            ),
            None => (&mut self.map, snapshot),
        };
        let title_width = title.width();
        panels::frame().title(title).render(area, buffer);
        let place = panels::map::banner(buffer, place, self.lang, snapshot);
        if self.theme.color {
            self.backdrops.ask_for(&shown.map_name);
        }
        let backdrop = (self.backdrops.of(&shown.map_name)).filter(|_| self.backdrops.is_on);
        map.draw(buffer, place, shown, self.theme, backdrop);
        if let Some(viewport) = map.viewport {
            let border = rows(inner, area.y, inner.y);
            panels::map::scale(buffer, border, self.lang, viewport, title_width);
        }
        place
    }

    fn draw_picker(&mut self, buffer: &mut Buffer, area: Rect, snapshot: &Snapshot) {
        let inside = area.height - 2;
        let list_rows = (inside * 2 / 5).clamp(2, 16);
        let map = self.draw_map(buffer, area, inside - list_rows - 1, snapshot);
        if let Some(picker) = &mut self.picker {
            let under = rows(area, map.bottom(), area.bottom() - 1);
            panels::picker::draw(buffer, under, picker, self.lang);
        }
    }

    /// The map, the trip and the log in one frame. The last two share a fixed
    /// height, so that the map stays still whatever a trip has to say.
    fn draw_main(
        &mut self,
        buffer: &mut Buffer,
        area: Rect,
        snapshot: &Snapshot,
        calibrations: bool,
    ) {
        let inner = area.inner(Margin::new(1, 1));
        let text_area = inner.inner(Margin::new(1, 0));
        let TripText { title, lines, .. } =
            TripText::new(self, snapshot, text_area.width.into(), calibrations);
        let told = lines.len().clamp(3, inner.height.into()) as u16;
        let usual = match self.map.viewfinder.is_fitted() {
            true => BRIEF_ROWS,
            false => (inner.height / 4).clamp(6, 10),
        };
        let is_moving = super::view::is_under_way(snapshot);
        let text_rows = usual
            .max(if is_moving { 0 } else { told })
            .min(inner.height / 2);
        let map = self.draw_map(buffer, area, inner.height - text_rows - 1, snapshot);
        panels::map::caption(buffer, map, self, snapshot);

        let (top, title_width) = (map.bottom() + 1, title.width());
        divider(buffer, rows(area, map.bottom(), top), title);
        if let Some(at) = snapshot.spot() {
            let rule = rows(inner, map.bottom(), top);
            panels::map::position(buffer, rule, at, snapshot.heading, title_width);
        }
        let end = top + told.min(text_rows);
        Text::from(lines).render(rows(text_area, top, end), buffer);
        if end + 2 <= inner.bottom() {
            let title = heading(self.lang.pick(words::panels::LOG), theme::FAINT);
            divider(buffer, rows(area, end, end + 1), title);
            self.draw_log(buffer, rows(text_area, end + 1, inner.bottom()));
        }
    }

    fn draw_log(&self, buffer: &mut Buffer, area: Rect) {
        let Some(entries) = &self.own_log else {
            return log::widget().render(area, buffer);
        };
        let newest = |count: usize| count.saturating_sub(area.height.into());
        let mut lines = log::lines(&entries[newest(entries.len())..], area.width.into());
        Text::from(lines.split_off(newest(lines.len()))).render(area, buffer);
    }
}
