//! The column beside the map: the states, the calibrations, and the round or else a legend.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::text::{Line, Text};
use ratatui::widgets::Widget;

use super::{calibrations, divider, frame, heading, help, states, stops};

use crate::nav::{State, SyncReason};
use crate::runtime::Snapshot;
use crate::ui::view::View;
use crate::ui::{text, theme};
use crate::words;

const STATES: usize = State::ALL.len();
const REASONS: usize = SyncReason::ALL.len();

/// An ordinary trip is in about this many states, and calibrates for this many reasons.
const USUAL_STATES: usize = 6;
const USUAL_REASONS: usize = 1;

/// The rows of each part, its rule aside. They do not change during a trip, so nothing jumps.
pub(in crate::ui) struct Shares {
    states: usize,
    pub calibrations: usize,
}

impl Shares {
    /// A round has what it needs of half the column before any idle name has a row.
    pub fn new(area: Rect, view: &View, snapshot: &Snapshot) -> Self {
        // Two borders, the phrase, and the rule over the calibrations.
        let rows = usize::from(area.height).saturating_sub(4);
        if view.is_unfolded {
            let states = STATES.min(rows + 1);
            let calibrations = rows.saturating_sub(states).min(REASONS);
            return Self {
                states,
                calibrations,
            };
        }
        let (lang, width) = (view.lang, usize::from(area.width).saturating_sub(2));
        let round = view.map.round(snapshot);
        let work = round.map_or(0, |round| (1 + stops::rows(view, round)).min(rows / 2));
        let has_begun = usize::from(snapshot.trip.is_some() || round.is_some());
        let states = has_begun * USUAL_STATES + states::idle(lang, State::ALL, width).len();
        let reasons =
            has_begun * USUAL_REASONS + calibrations::idle(lang, SyncReason::ALL, width).len();
        let left = rows - work;
        let calibrations = reasons.min(left / 3);
        Self {
            states: states.min(left - calibrations).min(rows / 2),
            calibrations,
        }
    }
}

pub(in crate::ui) fn draw(buffer: &mut Buffer, area: Rect, view: &View, snapshot: &Snapshot) {
    let (lang, trip) = (view.lang, view.trip(snapshot));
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
    column.fill(1, vec![states::phrase(view, snapshot)]);
    let table = match view.is_unfolded {
        true => states::whole(lang, trip, width, shares.states),
        false => states::folded(view, trip, width, shares.states),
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
            column.rule(&stops::title(view, snapshot, round));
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
