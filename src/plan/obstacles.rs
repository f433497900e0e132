//! Where a map differs from its grid file, and why: in whole cells, or on some floors of a terrain.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::grid::{Cell, Grid, Terrain};

/// What is said of one height holds for the floors that are within this of it, in metres.
pub(crate) const SAME_FLOOR_M: f64 = 1.0;

/// Why ground is not as the grid file has it. Where there are several, the last of these holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Amendment {
    /// Unknown ground that was walked, or painted free.
    Walked,
    /// A wall that was painted free.
    Opened,
    /// Painted unknown.
    Forgotten,
    /// One was met there, or is presumed to go on there. It may be a mistake.
    #[serde(rename = "met")]
    Obstacle,
    /// Painted as a wall.
    Closed,
    KeptOut,
}

impl Amendment {
    pub fn terrain(self) -> Terrain {
        match self {
            Self::Walked | Self::Opened => Terrain::Free,
            Self::Forgotten => Terrain::Unknown,
            Self::Obstacle | Self::Closed | Self::KeptOut => Terrain::Blocked,
        }
    }

    pub fn blocks(self) -> bool {
        self.terrain() == Terrain::Blocked
    }
}

/// Cells side by side in a row, and what holds for them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct AmendedRun {
    pub row: i32,
    pub cols: Range<i32>,
    /// The lowest and the highest floor that it is about, unless that is whole cells.
    pub heights: Option<[f64; 2]>,
    pub kind: Amendment,
}

impl AmendedRun {
    /// Of `cell`, or of its floor at about `height`.
    pub fn of(cell: Cell, height: Option<f64>, kind: Amendment) -> Self {
        Self {
            row: cell.row,
            cols: cell.col..cell.col.saturating_add(1),
            heights: height.map(|y| [y - SAME_FLOOR_M, y + SAME_FLOOR_M]),
            kind,
        }
    }
}

/// Runs in order of row, and then of kind. They may overlap. It is cheap to clone.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Amendments(Arc<[AmendedRun]>);

impl FromIterator<AmendedRun> for Amendments {
    fn from_iter<T: IntoIterator<Item = AmendedRun>>(runs: T) -> Self {
        let mut runs = Vec::from_iter(runs.into_iter().filter(|it| !it.cols.is_empty()));
        runs.sort_by_key(|it| (it.row, it.kind, it.heights.is_some(), it.cols.start));
        runs.dedup_by(|next, last| {
            let is_alike =
                (next.row, next.kind, next.heights) == (last.row, last.kind, last.heights);
            let is_joined = is_alike && next.cols.start <= last.cols.end;
            if is_joined {
                last.cols.end = last.cols.end.max(next.cols.end);
            }
            is_joined
        });
        Self(runs.into())
    }
}

impl Amendments {
    pub fn iter(&self) -> impl Iterator<Item = &AmendedRun> + Clone {
        self.0.iter()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn only(&self, keep: impl Fn(&AmendedRun) -> bool) -> Self {
        Self(self.iter().filter(|it| keep(it)).cloned().collect())
    }

    pub fn and(&self, others: &Self) -> Self {
        self.iter().chain(others.iter()).cloned().collect()
    }

    /// The floors that were learned or painted as closed, where others in their columns were not.
    #[cfg(feature = "app")]
    pub fn of_single_floors(&self) -> Self {
        self.only(|it| it.heights.is_some() && it.kind != Amendment::KeptOut)
    }

    /// All that holds for `cell` as a whole, or for any of it between two `heights`.
    pub(super) fn all_at(
        &self,
        cell: Cell,
        heights: Option<[f64; 2]>,
    ) -> impl Iterator<Item = Amendment> {
        let meets =
            move |own: [f64; 2]| heights.is_some_and(|it| own[0] <= it[1] && it[0] <= own[1]);
        let onward = self.0[self.0.partition_point(|it| it.row < cell.row)..].iter();
        let runs = onward.take_while(move |it| it.row == cell.row);
        let own =
            runs.filter(move |it| it.cols.contains(&cell.col) && it.heights.is_none_or(meets));
        own.map(|it| it.kind)
    }

    /// What holds for `cell`, or on a terrain for its floor at `height`.
    pub fn at(&self, cell: Cell, height: Option<f64>) -> Option<Amendment> {
        self.all_at(cell, height.map(|y| [y; 2])).last()
    }

    /// How many cells and single floors are made `terrain`.
    #[cfg(feature = "app")]
    pub fn count(&self, terrain: Terrain) -> usize {
        let runs = self.iter().filter(|it| it.kind.terrain() == terrain);
        runs.map(|it| it.cols.len()).sum()
    }

    /// These with every obstacle that was only met taken to be gone, if there is one.
    pub(super) fn without_obstacles(&self) -> Option<Self> {
        let cleared = self.iter().filter_map(|it| match (it.kind, it.heights) {
            (Amendment::Obstacle, Some(_)) => None,
            (Amendment::Obstacle, None) => Some(AmendedRun {
                kind: Amendment::Opened,
                ..it.clone()
            }),
            _ => Some(it.clone()),
        });
        (self.iter().any(|it| it.kind == Amendment::Obstacle)).then(|| cleared.collect())
    }

    /// `base` with the whole cells of these, which lie inside it. `last` is other amendments and
    /// what they made of the same `base`: only the rows in which the two differ are then copied.
    pub fn lay_over(&self, base: &Arc<Grid>, last: Option<(&Self, &Arc<Grid>)>) -> Arc<Grid> {
        let none = Self::default();
        let (old, grid) = last.unwrap_or((&none, base));
        let (mut grid, mut rests) = (Arc::clone(grid), [&old.0[..], &self.0[..]]);
        while let Some(row) = rests.iter().filter_map(|it| Some(it.first()?.row)).min() {
            let [before, now] = rests.each_mut().map(|rest| {
                let own;
                (own, *rest) = rest.split_at(rest.partition_point(|it| it.row == row));
                own.iter().filter(|it| it.heights.is_none())
            });
            if before.ne(now.clone()) {
                let cells = Arc::make_mut(&mut grid).row_mut(row as usize);
                cells.copy_from_slice(base.row(row as usize));
                for AmendedRun { cols, kind, .. } in now {
                    cells[cols.start as usize..cols.end as usize].fill(kind.terrain() as u8);
                }
            }
        }
        grid
    }
}
