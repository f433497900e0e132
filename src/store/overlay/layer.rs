//! What is known of single cells, and how a set of them is written down.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::files::limits;
use crate::grid::{Cell, Terrain};
use crate::plan::Amendment;
use crate::store::at_most;

/// What the overlay says of one cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Note {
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

impl Note {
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
            Self::Obstacle => Amendment::Met,
            Self::PaintedBlocked => Amendment::Closed,
            Self::PaintedUnknown => Amendment::Forgotten,
            _ => return None,
        };
        (amendment.terrain() != base).then_some(amendment)
    }
}

/// Notes by cell. In a file they are [`Runs`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Runs", into = "Runs")]
pub(super) struct Layer(pub BTreeMap<Cell, Note>);

/// Cells side by side that have the same note, each as `[row, first column, length, note]`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Runs(Vec<(i32, i32, u16, Note)>);

impl Runs {
    pub(super) fn cell_count(&self) -> usize {
        self.0.iter().map(|run| usize::from(run.2)).sum()
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = (Cell, Note)> {
        self.0.iter().flat_map(|&(row, col, length, note)| {
            (0..length).map(move |step| (Cell::new(row, col).offset(0, step.into()), note))
        })
    }
}

impl From<Layer> for Runs {
    fn from(layer: Layer) -> Self {
        let mut runs: Vec<(i32, i32, u16, Note)> = Vec::new();
        for (cell, note) in layer.0 {
            match runs.last_mut() {
                Some((row, col, length, same))
                    if *same == note
                        && *length < u16::MAX
                        && Cell::new(*row, *col).offset(0, (*length).into()) == cell =>
                {
                    *length += 1;
                }
                _ => runs.push((cell.row, cell.col, 1, note)),
            }
        }
        Self(runs)
    }
}

impl TryFrom<Runs> for Layer {
    type Error = String;

    fn try_from(runs: Runs) -> Result<Self, String> {
        at_most(runs.cell_count(), limits::OVERLAY_CELLS, "learned cells")?;
        Ok(Self(runs.cells().collect()))
    }
}
