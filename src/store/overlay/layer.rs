//! What is known of single cells, and how a set of them is written down.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::files::limits;
use crate::geo::is_coordinate;
use crate::grid::{Cell, Terrain};
use crate::plan::{Amendment, SAME_FLOOR_M};
use crate::say::{Problem, fail};
use crate::store::fault::StoreFault;
use crate::store::{Limited, at_most};

/// What the overlay says of one cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum CellNote {
    #[default]
    Nothing,
    Walked,
    MetOnce,
    WalkedAndMetOnce,
    Obstacle,
    /// The character fell here. Since version 2.
    Fell,
    PaintedFree,
    PaintedBlocked,
    PaintedUnknown,
}

impl CellNote {
    pub(super) fn painted(terrain: Option<Terrain>) -> Self {
        match terrain {
            None => Self::Nothing,
            Some(Terrain::Free) => Self::PaintedFree,
            Some(Terrain::Blocked) => Self::PaintedBlocked,
            Some(Terrain::Unknown) => Self::PaintedUnknown,
        }
    }

    /// An obstacle that has been walked through may be gone, but meeting it once more restores it.
    pub(super) fn after_walking(self) -> Self {
        match self {
            Self::Nothing | Self::Fell => Self::Walked,
            Self::MetOnce | Self::Obstacle => Self::WalkedAndMetOnce,
            other => other,
        }
    }

    pub(super) fn after_meeting(self) -> Self {
        match self {
            Self::Nothing => Self::MetOnce,
            Self::Walked => Self::WalkedAndMetOnce,
            Self::MetOnce | Self::WalkedAndMetOnce => Self::Obstacle,
            other => other,
        }
    }

    pub(super) fn after_falling(self) -> Self {
        match self {
            Self::PaintedFree | Self::PaintedBlocked | Self::PaintedUnknown => self,
            _ => Self::Fell,
        }
    }

    /// Why it closes the floor that it is about, if it does.
    pub(super) fn closing(self) -> Option<Amendment> {
        (self.over(Terrain::Free)).filter(|kind| kind.terrain() == Terrain::Blocked)
    }

    /// What it makes of a cell that is `base` in the grid. Only the brush can open a wall.
    pub(super) fn over(self, base: Terrain) -> Option<Amendment> {
        let amendment = match self {
            // A mistaken fall must not cut a trail that was walked.
            Self::Walked | Self::WalkedAndMetOnce | Self::Fell | Self::PaintedFree
                if base == Terrain::Unknown =>
            {
                Amendment::Walked
            }
            Self::PaintedFree => Amendment::Opened,
            Self::Obstacle => Amendment::Obstacle,
            Self::PaintedBlocked => Amendment::Closed,
            Self::PaintedUnknown => Amendment::Forgotten,
            _ => return None,
        };
        (amendment.terrain() != base).then_some(amendment)
    }
}

/// What a note is about: a whole cell, or one floor of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Site {
    pub cell: Cell,
    height_cm: Option<i32>,
}

impl Site {
    pub(super) fn new(cell: Cell, y: Option<f64>) -> Self {
        let height_cm = y.map(|y| (y * 100.0).round() as i32);
        Self { cell, height_cm }
    }

    pub(super) fn y(self) -> Option<f64> {
        self.height_cm.map(|cm| f64::from(cm) / 100.0)
    }
}

/// Notes by site. In a file they are [`NoteRuns`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "NoteRuns", into = "NoteRuns")]
pub(super) struct CellNotes(pub BTreeMap<Site, CellNote>);

impl CellNotes {
    fn sites_in(&self, cell: Cell) -> impl Iterator<Item = Site> {
        let onward = self.0.range(Site::new(cell, None)..).map(|(&site, _)| site);
        onward.take_while(move |site| site.cell == cell)
    }

    /// The site that already has a note on the floor of `site`, or else `site`.
    pub(super) fn same_floor(&self, site: Site) -> Site {
        let is_level = |other: &Site| {
            (site.y().zip(other.y())).is_some_and(|(a, b)| (a - b).abs() <= SAME_FLOOR_M)
        };
        self.sites_in(site.cell).find(is_level).unwrap_or(site)
    }

    /// That, and each noted site that shares ground with it, as a cell does with all its floors.
    pub(super) fn overlapping(&self, site: Site) -> impl Iterator<Item = Site> {
        let noted = self.sites_in(site.cell);
        let others = noted.filter(move |other| site.y().is_some() != other.y().is_some());
        others.chain([self.same_floor(site)])
    }
}

/// A row, the first column, a length, the note and, if it is about one floor, that floor's height.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct NoteRun(
    i32,
    i32,
    u16,
    CellNote,
    #[serde(default, skip_serializing_if = "Option::is_none")] Option<f64>,
);

/// Sites side by side that have the same note and height.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct NoteRuns(Vec<NoteRun>);

impl NoteRuns {
    pub(super) fn cell_count(&self) -> usize {
        self.0.iter().map(|run| usize::from(run.2)).sum()
    }

    pub(super) fn sites(&self) -> impl Iterator<Item = (Site, CellNote)> {
        self.0
            .iter()
            .flat_map(|&NoteRun(row, col, length, note, y)| {
                let cells = (0..length).map(move |step| Cell::new(row, col).offset(0, step.into()));
                cells.map(move |cell| (Site::new(cell, y), note))
            })
    }

    pub(super) fn check(&self) -> Result<(), Problem> {
        if !self.0.iter().filter_map(|run| run.4).all(is_coordinate) {
            fail!(StoreFault::OverlayHeight);
        }
        at_most(
            self.cell_count(),
            limits::OVERLAY_CELLS,
            Limited::LearnedCells,
        )
    }
}

impl From<CellNotes> for NoteRuns {
    fn from(layer: CellNotes) -> Self {
        let mut runs: Vec<NoteRun> = Vec::new();
        for (site, note) in layer.0 {
            match runs.last_mut() {
                Some(NoteRun(row, col, length, same, y))
                    if (*same, *y) == (note, site.y())
                        && *length < u16::MAX
                        && Cell::new(*row, *col).offset(0, (*length).into()) == site.cell =>
                {
                    *length += 1;
                }
                _ => runs.push(NoteRun(site.cell.row, site.cell.col, 1, note, site.y())),
            }
        }
        Self(runs)
    }
}

impl TryFrom<NoteRuns> for CellNotes {
    type Error = Problem;

    fn try_from(runs: NoteRuns) -> Result<Self, Problem> {
        runs.check()?;
        Ok(Self(runs.sites().collect()))
    }
}
