//! The column beside the map: the states, the calibrations, and the round or else a legend.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::text::{Line, Text};
use ratatui::widgets::Widget;

use super::{calibrations, divider, frame, heading, help, states, stops};
use crate::files::printable;
use crate::nav::{State, SyncReason};
use crate::runtime::Snapshot;
use crate::ui::view::View;
use crate::ui::{text, theme};
use crate::words;

const STATES: usize = State::ALL.len();
const REASONS: usize = SyncReason::ALL.len();
const FEWEST_REASONS: usize = 2;
/// The whole state table leaves a round at least this many rows.
const ROUND_ROWS: usize = 14;

/// The rows of each part, its rule aside. They do not change during a trip, so nothing jumps.
pub(in crate::ui) struct Shares {
    is_folded: bool,
    states: usize,
    pub calibrations: usize,
}

impl Shares {
    pub fn new(area: Rect, view: &View, snapshot: &Snapshot) -> Self {
        let has_round = view.map.round(snapshot).is_some();
        // Two borders, the phrase, and the rule over the calibrations.
        let rows = usize::from(area.height).saturating_sub(4);
        let wanted = STATES + FEWEST_REASONS + if has_round { ROUND_ROWS } else { 0 };
        let is_folded = (rows < wanted) != view.states_flipped;
        let states = match () {
            _ if !is_folded => STATES.min(rows + 1),
            _ if snapshot.trip.is_none() => 1,
            _ if has_round => (rows * 2 / 5).min(9),
            _ => rows.saturating_sub(REASONS).max(rows / 2).min(12),
        };
        let left = rows.saturating_sub(states);
        let is_tight = has_round && left < REASONS + ROUND_ROWS;
        Self {
            is_folded,
            states,
            calibrations: left.min(if is_tight { FEWEST_REASONS } else { REASONS }),
        }
    }
}

pub(in crate::ui) fn draw(buffer: &mut Buffer, area: Rect, view: &View, snapshot: &Snapshot) {
    let (lang, trip) = (view.lang, snapshot.trip.as_ref());
    let height = snapshot
        .y
        .map(|y| heading(&format!("y {y:.1}"), theme::ACCENT));
    frame()
        .title(heading(lang.pick(words::panels::STATE), theme::STRONG))
        .title(Line::from_iter(height).right_aligned())
        .title_bottom(states::keys_held(lang, snapshot))
        .render(area, buffer);
    let mut column = SideColumn {
        buffer,
        left: area.inner(Margin::new(1, 1)),
    };
    let (width, shares) = (column.left.width.into(), Shares::new(area, view, snapshot));
    column.fill(1, vec![states::phrase(lang, snapshot)]);
    let table = match shares.is_folded {
        true => states::folded(view, trip, width, shares.states),
        false => states::whole(lang, trip, width, shares.states),
    };
    column.fill(shares.states, table);
    if shares.calibrations > 0 {
        column.rule(lang.pick(words::panels::CALIBRATION));
        let reasons = calibrations::lines(lang, snapshot, width, shares.calibrations);
        column.fill(shares.calibrations, reasons);
    }
    let rows = usize::from(column.left.height).saturating_sub(1);
    match view.map.round(snapshot) {
        _ if rows < 2 => {}
        Some(round) => {
            column.rule(&words::round::title(lang, &printable(&round.name)));
            column.fill(rows, stops::lines(view, snapshot, round, width, rows));
        }
        None => {
            column.rule(lang.pick(words::panels::LEGEND));
            column.fill(rows, help::legend(view, width));
        }
    }
}

/// The inside of the frame, filled from the top.
struct SideColumn<'a> {
    buffer: &'a mut Buffer,
    left: Rect,
}

impl SideColumn<'_> {
    fn take(&mut self, rows: usize) -> Rect {
        let height = rows.min(self.left.height.into()) as u16;
        let taken = Rect {
            height,
            ..self.left
        };
        (self.left.y, self.left.height) = (taken.bottom(), self.left.height - height);
        taken
    }

    fn fill(&mut self, rows: usize, lines: Vec<Line>) {
        Text::from(lines).render(self.take(rows), self.buffer);
    }

    fn rule(&mut self, title: &str) {
        let row = self.take(1);
        let title = text::clip(title, usize::from(row.width).saturating_sub(2));
        let across = Rect::new(row.x - 1, row.y, row.width + 2, row.height);
        divider(self.buffer, across, heading(&title, theme::STRONG));
    }
}
