//! A list to choose from: what is typed filters it, and the map shows the row in hand.

use std::cell::LazyCell;
use std::path::PathBuf;

use crossterm::event::{KeyCode, KeyEvent};
use ratatui::layout::{Position, Rect};
use ratatui::style::Style;
use unicode_width::UnicodeWidthStr;

use super::editor::Editor;
use super::map::{Landmark, MapView};
use super::theme;
use super::typed::{Listing, Order};
use crate::geo::Point;
use crate::runtime::Snapshot;
use crate::words::{Lang, Text, lists};

impl Listing {
    pub fn title(&self, lang: Lang) -> &str {
        lang.pick(match self {
            Self::Gather => lists::GATHER,
            Self::History => lists::HISTORY,
            Self::Places => lists::PLACES,
            Self::Rounds => lists::ROUNDS,
            Self::Teleports => lists::TELEPORTS,
            Self::KeepOuts => lists::KEEP_OUTS,
            Self::Maps => lists::MAPS,
            Self::Recordings => lists::RECORDINGS,
            Self::Skipped => lists::SKIPPED,
            Self::Item(name) | Self::Stops(name) => return name,
        })
    }

    pub fn if_empty(&self) -> Text {
        match self {
            Self::Places | Self::Item(_) | Self::Maps => lists::NO_PLACES,
            Self::Gather => lists::NO_ITEMS,
            Self::History => lists::NO_HISTORY,
            Self::Rounds => lists::NO_ROUNDS,
            Self::Teleports => lists::NO_TELEPORTS,
            Self::KeepOuts => lists::NO_KEEP_OUTS,
            Self::Recordings => lists::NO_RECORDINGS,
            Self::Skipped => lists::NONE_SKIPPED,
            Self::Stops(_) => lists::NO_STOPS,
        }
    }
}

/// What the map shows of a row.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Scene {
    Places(Vec<Landmark>),
    /// Places that are visited in this order.
    Tour(Vec<Landmark>),
    /// The ground between these corners.
    Ground([Point; 2]),
    /// Another map; `None` is the built-in one.
    Grid(Option<PathBuf>),
    Recording(PathBuf),
}

/// What a key does to a row.
#[derive(Clone, Debug)]
pub(super) struct RowAction {
    pub key: KeyCode,
    pub verb: Text,
    pub effect: Effect,
}

#[derive(Clone, Debug)]
pub(super) enum Effect {
    Order(Order),
    /// A command that is put on the target line, to be finished or thought over.
    Draft(String),
    /// Adds this to what is ticked, or takes it out.
    Tick(String),
}

#[derive(Clone, Debug)]
pub(super) struct ListRow {
    pub label: String,
    pub detail: String,
    pub style: Style,
    /// What is said under the list while this row is in hand.
    pub note: String,
    pub scene: Scene,
    pub deeds: Vec<RowAction>,
}

impl ListRow {
    pub fn new(label: impl Into<String>, detail: impl Into<String>, scene: Scene) -> Self {
        Self {
            label: label.into(),
            detail: detail.into(),
            style: theme::PLAIN,
            note: String::new(),
            scene,
            deeds: Vec::new(),
        }
    }

    pub fn does(self, key: KeyCode, verb: Text, order: Order) -> Self {
        self.with(key, verb, Effect::Order(order))
    }

    pub fn drafts(self, key: KeyCode, verb: Text, line: String) -> Self {
        self.with(key, verb, Effect::Draft(line))
    }

    pub fn ticks(self, key: KeyCode, name: &str) -> Self {
        self.with(key, lists::TICK, Effect::Tick(name.to_owned()))
    }

    fn with(mut self, key: KeyCode, verb: Text, effect: Effect) -> Self {
        self.deeds.push(RowAction { key, verb, effect });
        self
    }
}

/// A row that is made only when it comes into view, as a list may have 200,000.
pub(super) struct Entry {
    /// What the filter looks in, in lower case.
    words: String,
    label_width: usize,
    /// One of a group's, listed only if the filter matches nothing else.
    is_member: bool,
    row: LazyCell<Box<ListRow>, Box<dyn FnOnce() -> Box<ListRow> + Send>>,
}

impl Entry {
    pub fn deferred(
        label: &str,
        is_member: bool,
        row: impl FnOnce() -> ListRow + Send + 'static,
    ) -> Self {
        Self {
            words: label.to_lowercase(),
            label_width: label.width(),
            is_member,
            row: LazyCell::new(Box::new(|| Box::new(row()))),
        }
    }
}

impl From<ListRow> for Entry {
    fn from(row: ListRow) -> Self {
        Self {
            words: format!("{} {}", row.label, row.detail).to_lowercase(),
            ..Self::deferred(&row.label.clone(), false, || row)
        }
    }
}

/// One list, as far as it has been filtered and scrolled.
pub(super) struct List {
    pub listing: Listing,
    pub filter: Editor,
    /// In the order in which they were ticked.
    pub ticked: Vec<String>,
    rows: Vec<Entry>,
    /// The indexes of the rows that the filter leaves.
    matches: Vec<usize>,
    /// An index into `matches`.
    pub cursor: usize,
    /// The first of `matches` in view.
    pub top: usize,
}

impl List {
    pub fn new(listing: Listing, rows: Vec<Entry>) -> Self {
        let mut list = Self {
            listing,
            filter: Editor::default(),
            ticked: Vec::new(),
            rows: Vec::new(),
            matches: Vec::new(),
            cursor: 0,
            top: 0,
        };
        list.refill(rows);
        list
    }

    pub fn refill(&mut self, rows: Vec<Entry>) {
        self.rows = rows;
        self.sift();
    }

    fn sift(&mut self) {
        let filter = self.filter.text().to_lowercase();
        let wanted = Vec::from_iter(filter.split_whitespace());
        let is_match = |row: &Entry| wanted.iter().all(|word| row.words.contains(word));
        let mut matches =
            Vec::from_iter((0..self.rows.len()).filter(|&it| is_match(&self.rows[it])));
        if matches.iter().any(|&index| !self.rows[index].is_member) {
            matches.retain(|&index| !self.rows[index].is_member);
        }
        self.matches = matches;
        self.step(0);
    }

    /// Types into the filter.
    pub fn retype(&mut self, edit: impl FnOnce(&mut Editor)) {
        let before = self.filter.text();
        edit(&mut self.filter);
        if self.filter.text() != before {
            self.cursor = 0;
            self.sift();
        }
    }

    /// The filter is cleared, ready for the next name.
    pub fn tick(&mut self, name: String) {
        match self.ticked.iter().position(|it| *it == name) {
            Some(index) => drop(self.ticked.remove(index)),
            None => self.ticked.push(name),
        }
        self.retype(Editor::clear);
    }

    pub fn step(&mut self, rows: isize) {
        let last = self.matches.len().saturating_sub(1);
        self.cursor = self.cursor.saturating_add_signed(rows).min(last);
    }

    /// How many rows the filter leaves.
    pub fn count(&self) -> usize {
        self.matches.len()
    }

    pub fn widest_label(&self) -> usize {
        let widths = self.matches.iter().map(|&it| self.rows[it].label_width);
        widths.max().unwrap_or(0)
    }

    pub fn shown(&self, number: usize) -> Option<&ListRow> {
        Some(&self.rows[*self.matches.get(number)?].row)
    }

    pub fn in_hand(&self) -> Option<&ListRow> {
        self.shown(self.cursor)
    }
}

pub(super) struct Picker {
    pub list: List,
    /// The list that this one was opened from.
    pub parent: Option<List>,
    /// The lists that Left and Right go through.
    pub tabs: Vec<Listing>,
    /// Its own, so that the operator's view is as it was afterwards.
    pub map: MapView,
    /// What `map` is set up for.
    pub scene: Option<Scene>,
    /// Drawn in place of the map in use.
    pub elsewhere: Option<Snapshot>,
    /// Where the rows were last drawn.
    pub rows_area: Rect,
}

impl Picker {
    /// The index in `tabs` of this list, or of the one that it belongs under.
    pub fn tab(&self) -> usize {
        let listing = match &self.list.listing {
            Listing::Item(_) => &Listing::Places,
            Listing::Stops(_) => &Listing::Rounds,
            other => other,
        };
        self.tabs.iter().position(|it| it == listing).unwrap_or(0)
    }

    pub fn tab_beside(&self, step: isize) -> Listing {
        let index = (self.tab() as isize + step).rem_euclid(self.tabs.len() as isize);
        self.tabs[index as usize].clone()
    }

    /// Moves through the rows if `key` is one that does, and says whether it was.
    pub fn scroll(&mut self, key: KeyEvent) -> bool {
        let page = self.rows_area.height.max(1) as isize;
        self.list.step(match key.code {
            KeyCode::Up => -1,
            KeyCode::Down => 1,
            KeyCode::PageUp => -page,
            KeyCode::PageDown => page,
            KeyCode::Home => isize::MIN,
            KeyCode::End => isize::MAX,
            _ => return false,
        });
        true
    }

    /// Takes the row at `position` in hand.
    pub fn click(&mut self, position: Position) {
        if self.rows_area.contains(position) {
            self.list.cursor = self.list.top + usize::from(position.y - self.rows_area.y);
            self.list.step(0);
        }
    }
}
