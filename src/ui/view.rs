//! What the console and the replay viewer share: the layout, and looking round the map.

use crossterm::event::{KeyCode, KeyEvent, MouseEvent, MouseEventKind};
use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Position, Rect};
use ratatui::text::Text;
use ratatui::widgets::Widget;
use tui_logger::TuiWidgetState;

use super::keys::{Action, Keymap, Scope};
use super::log;
use super::map::{self, MapView};
use super::panels::sheet::{Content, Sheet};
use super::panels::trip::Story;
use super::panels::{self, divider, heading, side, states};
use super::theme::{self, Theme};
use crate::config::Config;
use crate::geo::Spot;
use crate::plan::Route;
use crate::runtime::Snapshot;
use crate::words::{self, Lang};

/// A key pans by this share of the panel.
const PAN_SHARE: f64 = 0.2;

pub(super) struct View {
    pub lang: Lang,
    pub theme: Theme,
    pub scope: Scope,
    pub keys: Keymap,
    pub map: MapView,
    pub sheet: Option<Sheet>,
    /// The ground under the mouse pointer.
    pub pointer: Option<Spot>,
    /// A target that works, for the first screen.
    pub example: Option<String>,
    /// The keys that pause and stop while the game is in front.
    pub hotkeys: [String; 2],
    /// Where the button went down or was last dragged to, and whether it has been dragged.
    grip: Option<(Position, bool)>,
}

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

impl View {
    pub fn new(config: &Config, scope: Scope) -> anyhow::Result<Self> {
        Ok(Self {
            lang: Lang::chosen(config.console.language),
            theme: Theme::chosen(&config.console),
            scope,
            keys: Keymap::new(&config.console_keys, scope)?,
            map: MapView::new(config),
            sheet: None,
            pointer: None,
            example: None,
            hotkeys: [config.input.pause_hotkey, config.input.stop_hotkey]
                .map(|key| key.to_string().to_uppercase()),
            grip: None,
        })
    }

    pub fn draw(&mut self, buffer: &mut Buffer, body: Rect, snapshot: &Snapshot) {
        let side_width = match body.width {
            0..64 => 0,
            64..96 => states::COLUMNS as u16 + 2,
            96..130 => 32,
            _ => 40,
        };
        let main = Rect {
            width: body.width - side_width,
            ..body
        };
        if main.width < 12 || main.height < 7 {
            self.map.viewport = None;
            let story = Story::new(self, snapshot, body.width.into(), true);
            Text::from_iter([story.title.into()].into_iter().chain(story.lines))
                .render(body, buffer);
        } else {
            self.draw_main(
                buffer,
                main,
                snapshot,
                side_width == 0 || body.height < side::TALL,
            );
            if side_width > 0 {
                side::draw(
                    buffer,
                    Rect {
                        x: main.right(),
                        width: side_width,
                        ..body
                    },
                    self,
                    snapshot,
                );
            }
        }
        if let Some(mut sheet) = self.sheet.take() {
            sheet.draw(buffer, body, self);
            self.sheet = Some(sheet);
        }
    }

    /// The map, the trip and the log in one frame. The last two share a fixed
    /// height, so that the map stays still whatever there is to say.
    fn draw_main(
        &mut self,
        buffer: &mut Buffer,
        area: Rect,
        snapshot: &Snapshot,
        calibrations: bool,
    ) {
        let inner = area.inner(Margin::new(1, 1));
        let text_area = inner.inner(Margin::new(1, 0));
        let text_rows = (inner.height * 3 / 10).clamp(6, 11).min(inner.height / 2);
        let map = Rect {
            height: inner.height - text_rows - 1,
            ..inner
        };
        let title = panels::map::title(self, snapshot);
        let title_width = title.width();
        panels::frame().title(title).render(area, buffer);
        self.map.draw(buffer, map, snapshot, self.theme);
        panels::map::scale(
            buffer,
            Rect {
                y: area.y,
                height: 1,
                ..inner
            },
            self,
            title_width,
        );
        panels::map::caption(buffer, map, self, snapshot);

        let story = Story::new(self, snapshot, text_area.width.into(), calibrations);
        let row = |y| Rect {
            y,
            height: 1,
            ..area
        };
        let rows = |y, height| Rect {
            y,
            height,
            ..text_area
        };
        let title_width = story.title.width();
        divider(buffer, row(map.bottom()), story.title);
        if let Some(at) = snapshot.spot() {
            panels::map::position(
                buffer,
                Rect {
                    y: map.bottom(),
                    height: 1,
                    ..inner
                },
                at,
                snapshot.heading,
                title_width,
            );
        }
        let top = map.bottom() + 1;
        let told = story.lines.len().max(3).min(text_rows.into()) as u16;
        Text::from(story.lines).render(rows(top, told), buffer);
        if text_rows >= told + 2 {
            divider(
                buffer,
                row(top + told),
                heading(self.lang.pick(words::panels::LOG), theme::FAINT),
            );
            log::widget(self.scope).render(rows(top + told + 1, text_rows - told - 1), buffer);
        }
    }

    pub fn show_route(&mut self, route: &Route) {
        if let Some(&start) = route.waypoints.first() {
            self.map.viewfinder.show_whole(start, map::corners(route));
        }
    }

    /// Scrolls the open sheet if `key` is one that does, and says whether it was.
    pub fn scroll_sheet(&mut self, key: KeyEvent) -> bool {
        let Some(sheet) = &mut self.sheet else {
            return false;
        };
        match key.code {
            KeyCode::Up => sheet.scroll(-1),
            KeyCode::Down => sheet.scroll(1),
            KeyCode::PageUp => sheet.turn_page(-1),
            KeyCode::PageDown => sheet.turn_page(1),
            _ => return false,
        }
        true
    }

    /// Carries out an action that changes only what is shown.
    pub fn act(&mut self, action: Action, snapshot: &Snapshot) {
        let size = self.map.viewport.map(|view| view.area).unwrap_or_default();
        let [across, down] =
            [size.width, size.height].map(|length| (f64::from(length) * PAN_SHARE).ceil());
        let fixed = snapshot.position.filter(|_| self.map.viewfinder.following);
        match action {
            Action::ZoomIn => self.map.viewfinder.zoom(-1, fixed),
            Action::ZoomOut => self.map.viewfinder.zoom(1, fixed),
            Action::PanUp => self.map.pan(0.0, -down),
            Action::PanDown => self.map.pan(0.0, down),
            Action::PanLeft => self.map.pan(-across, 0.0),
            Action::PanRight => self.map.pan(across, 0.0),
            Action::FloorUp => self.map.change_floor(true, snapshot),
            Action::FloorDown => self.map.change_floor(false, snapshot),
            Action::Follow => {
                self.map.viewfinder.follow(snapshot.position);
                self.map.chosen_y = None;
            }
            Action::Overview => self.map.viewfinder.overview(&snapshot.map.grid),
            Action::Help => self.toggle(Content::Help),
            Action::Log => self.toggle(Content::Log(TuiWidgetState::new())),
            _ => {}
        }
    }

    fn toggle(&mut self, content: Content) {
        let same = |sheet: &Sheet| {
            std::mem::discriminant(&sheet.content) == std::mem::discriminant(&content)
        };
        if !self.sheet.take().as_ref().is_some_and(same) {
            self.sheet = Some(Sheet::new(content));
        }
    }

    /// Pans, zooms or scrolls. Returns where the map was clicked, if it was.
    pub fn mouse(&mut self, event: MouseEvent) -> Option<Position> {
        let at = Position::new(event.column, event.row);
        let wheel = match event.kind {
            MouseEventKind::ScrollUp => -1,
            MouseEventKind::ScrollDown => 1,
            _ => 0,
        };
        let point = self.map.point_at(at).filter(|_| self.sheet.is_none());
        self.pointer = point.map(Spot::from);
        match (event.kind, &mut self.sheet) {
            (_, Some(sheet)) if wheel != 0 => sheet.scroll(3 * wheel),
            _ if wheel != 0 && self.pointer.is_some() => self.map.viewfinder.zoom(wheel, point),
            (MouseEventKind::Down(_), _) => self.grip = self.pointer.map(|_| (at, false)),
            (MouseEventKind::Drag(_), _) => {
                let (from, _) = self.grip.filter(|&(from, _)| from != at)?;
                self.map.pan(
                    f64::from(from.x) - f64::from(at.x),
                    f64::from(from.y) - f64::from(at.y),
                );
                self.grip = Some((at, true));
            }
            (MouseEventKind::Up(button), _) => {
                return (self.grip.take() == Some((at, false)) && button.is_left()).then_some(at);
            }
            _ => {}
        }
        None
    }
}
