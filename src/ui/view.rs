//! What the console and the replay viewer share: what is open, and looking round the map.

use std::collections::BTreeSet;

use crossterm::event::{KeyCode, KeyEvent, MouseEvent, MouseEventKind};
use ratatui::layout::Position;
use tui_logger::TuiWidgetState;

use super::forecast::Forecast;
use super::keys::{Action, Keymap, Scope};
use super::map::{self, Backdrops, MapView};
use super::news::Entry;
use super::picker::Picker;
use super::sheet::{Content, Sheet};
use super::theme::Theme;
use crate::config::Config;
use crate::files::printable;
use crate::geo::Spot;
use crate::nav::{Item, Items, Outcome, Status, TripResult};
use crate::plan::Route;
use crate::runtime::{DayReport, RoundProgress, RoundReport, Snapshot};
use crate::say::Problem;
use crate::store::Round;
use crate::store::places::item_of;
use crate::words::commands::Wording;
use crate::words::{self, Lang};

/// A key pans by this share of the panel.
const PAN_SHARE: f64 = 0.2;

/// What has just ended.
pub(super) enum Ending {
    Round(RoundReport),
    Day(DayReport),
}

pub(super) struct View {
    pub lang: Lang,
    pub theme: Theme,
    pub scope: Scope,
    pub keys: Keymap,
    pub map: MapView,
    pub backdrops: Backdrops,
    pub sheet: Option<Sheet>,
    pub picker: Option<Picker>,
    /// Until it is closed, or something else begins.
    pub summary: Option<Ending>,
    /// Whether the round under way is one of a day that was planned, and not one by itself.
    pub is_in_day: bool,
    pub items: Items,
    /// Whether any place on the map is of one of `items`.
    pub can_gather: bool,
    pub forecast: Forecast,
    /// Whether each state and each reason to calibrate has a row, even if it has not come up.
    pub is_unfolded: bool,
    /// Whether the last trip was to a stop of a round that went on, or finished.
    pub trip_was_to_a_stop: bool,
    /// A replay's lines, shown in place of the program's log.
    pub own_log: Option<Vec<Entry>>,
    /// The ground under the mouse pointer.
    pub pointer: Option<Spot>,
    /// A target that works, for the first screen.
    pub example: Option<String>,
    pub hotkeys: Hotkeys,
    /// Where the button went down or was last dragged to, and whether it has been dragged.
    grip: Option<(Position, bool)>,
}

/// The names of the keys that work while the game is in front.
pub(super) struct Hotkeys {
    pub pause: String,
    pub stop: String,
    pub record: String,
    pub mark: String,
}

pub(super) fn is_under_way(snapshot: &Snapshot) -> bool {
    let trip = snapshot.trip.as_ref();
    snapshot.round.is_some()
        || snapshot.day.is_some()
        || trip.is_some_and(|trip| trip.outcome.is_none())
}

impl View {
    pub fn new(config: &Config, scope: Scope) -> Result<Self, Problem> {
        let (lang, input) = (Lang::chosen(config.console.language), &config.input);
        let [pause, stop, record, mark] = [
            input.pause_hotkey,
            input.stop_hotkey,
            input.record_hotkey,
            input.mark_hotkey,
        ]
        .map(|key| key.label());
        Ok(Self {
            lang,
            theme: Theme::chosen(&config.console),
            scope,
            keys: Keymap::new(&config.console_keys, scope)?,
            map: MapView::new(config),
            backdrops: Backdrops::new(config),
            sheet: None,
            picker: None,
            summary: None,
            is_in_day: false,
            items: Items::default(),
            can_gather: false,
            forecast: Forecast::default(),
            is_unfolded: false,
            trip_was_to_a_stop: false,
            own_log: (scope == Scope::Replay).then(Vec::new),
            pointer: None,
            example: None,
            hotkeys: Hotkeys {
                pause,
                stop,
                record,
                mark,
            },
            grip: None,
        })
    }

    pub fn ended_round(&self) -> Option<&RoundReport> {
        match &self.summary {
            Some(Ending::Round(report)) => Some(report),
            _ => None,
        }
    }

    /// The name of an item, of one of its places, or of a day's items, in the language in use.
    pub fn called(&self, name: &str) -> String {
        let in_english = |name: &str| {
            let item = item_of(name);
            let known = self.items.find(item).filter(|_| self.lang == Lang::En);
            known.map_or(item, Item::in_english).to_owned() + &name[item.len()..]
        };
        printable(&Vec::from_iter(name.split('+').map(in_english)).join("+"))
    }

    pub fn title_of(&self, round: &RoundProgress) -> String {
        (round.round.title)
            .or(self.lang, &self.called(&round.name))
            .to_owned()
    }

    /// The known items that it gathers.
    pub fn items_of<'a>(&'a self, round: &'a Round) -> impl Iterator<Item = &'a String> {
        let named = BTreeSet::from_iter(round.stops.iter().filter_map(|stop| stop.item.as_ref()));
        named
            .into_iter()
            .filter_map(|name| Some(&self.items.find(name)?.name))
    }

    /// The trip that the panels tell of. A stop that is skipped is no failure of its round.
    pub fn trip<'a>(&self, snapshot: &'a Snapshot) -> Option<&'a Status> {
        let is_news =
            |outcome: Outcome| snapshot.round.is_some() && outcome.result != TripResult::Failed;
        (snapshot.trip.as_ref())
            .filter(|trip| !self.trip_was_to_a_stop || trip.outcome.is_none_or(is_news))
    }

    /// The first key for `action`, as it is shown.
    pub fn key(&self, action: Action) -> Option<String> {
        let chord = self.keys.first_key(action)?;
        Some(words::keys::called(self.lang, &chord.to_string()))
    }

    /// The same, or the `command` to type if it has no key.
    pub fn key_or(&self, action: Action, command: Wording) -> String {
        let name = self.lang.pick(command.name);
        (self.key(action)).unwrap_or_else(|| words::panels::quoted_command(self.lang, name))
    }

    pub fn show_route(&mut self, route: &Route) {
        if let Some(&start) = route.waypoints.first() {
            self.map
                .viewfinder
                .show_whole(start.at, map::corners(route));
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
        let (map, snapshot) = match &mut self.picker {
            Some(picker) => (
                &mut picker.map,
                picker.elsewhere.as_ref().unwrap_or(snapshot),
            ),
            None => (&mut self.map, snapshot),
        };
        let size = map.viewport.map(|view| view.area).unwrap_or_default();
        let [across, down] =
            [size.width, size.height].map(|length| (f64::from(length) * PAN_SHARE).ceil());
        let fixed = snapshot.position.filter(|_| map.viewfinder.following);
        match action {
            Action::ZoomIn => map.viewfinder.zoom(-1, fixed),
            Action::ZoomOut => map.viewfinder.zoom(1, fixed),
            Action::PanUp => map.pan(0.0, -down),
            Action::PanDown => map.pan(0.0, down),
            Action::PanLeft => map.pan(-across, 0.0),
            Action::PanRight => map.pan(across, 0.0),
            Action::FloorUp => map.change_floor(true, snapshot),
            Action::FloorDown => map.change_floor(false, snapshot),
            Action::Follow => {
                map.viewfinder.follow(snapshot.position);
                map.chosen_y = None;
            }
            Action::Overview => map.viewfinder.overview(&snapshot.map.grid),
            Action::Picture => self.backdrops.is_on ^= true,
            Action::States => self.is_unfolded ^= true,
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
