//! Where a map differs from its grid file, and why.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::grid::{Cell, Grid, Terrain};

/// Why a cell is not as the grid file has it, the most cautious last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Amendment {
    /// Unknown ground that was walked, or painted free.
    Walked,
    /// A wall that was painted free.
    Opened,
    /// Painted unknown.
    Forgotten,
    /// An obstacle was met there, or is presumed to go on there. It may be a mistake.
    Met,
    /// Painted as a wall.
    Closed,
    KeptOut,
}

impl Amendment {
    pub fn terrain(self) -> Terrain {
        match self {
            Self::Walked | Self::Opened => Terrain::Free,
            Self::Forgotten => Terrain::Unknown,
            Self::Met | Self::Closed | Self::KeptOut => Terrain::Blocked,
        }
    }
}

/// A row, the first column, the column after the last, and what holds for those cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Run(i32, i32, i32, Amendment);

impl Run {
    fn row(self) -> usize {
        self.0 as usize
    }

    fn cols(self) -> Range<usize> {
        self.1 as usize..self.2 as usize
    }
}

/// Runs of cells inside one grid, in order and apart. It is cheap to clone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Amendments(Arc<[Run]>);

impl Amendments {
    /// Of rows and their columns, which come in order of their first cells.
    /// Only those of one kind may overlap.
    pub fn of_spans(spans: impl IntoIterator<Item = (i32, Range<i32>, Amendment)>) -> Self {
        let mut runs: Vec<Run> = Vec::new();
        for (row, cols, kind) in spans.into_iter().filter(|span| !span.1.is_empty()) {
            match runs.last_mut() {
                Some(last) if (last.0, last.3) == (row, kind) && cols.start <= last.2 => {
                    last.2 = last.2.max(cols.end);
                }
                _ => runs.push(Run(row, cols.start, cols.end, kind)),
            }
        }
        Self(runs.into())
    }

    /// Of cells that come in order.
    pub fn of_cells(cells: impl IntoIterator<Item = (Cell, Amendment)>) -> Self {
        let span = |(cell, kind): (Cell, _)| (cell.row, cell.col..cell.col + 1, kind);
        Self::of_spans(cells.into_iter().map(span))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether runs that were read from a file are in order, apart and inside `grid`.
    pub fn fit(&self, grid: &Grid) -> bool {
        let is_inside = |&Run(row, start, end, _): &Run| {
            start < end
                && [start, end - 1].map(|col| grid.terrain(Cell::new(row, col)).is_some())
                    == [true; 2]
        };
        let are_apart = |pair: &[Run]| (pair[0].0, pair[0].2) <= (pair[1].0, pair[1].1);
        self.0.iter().all(is_inside) && self.0.windows(2).all(are_apart)
    }

    /// The runs of `cell`'s row, from the one that holds it or comes after it.
    fn onward(&self, cell: Cell) -> impl Iterator<Item = &Run> {
        let place = (cell.row, cell.col);
        let next = self.0.partition_point(|run| (run.0, run.2) <= place);
        self.0[next..]
            .iter()
            .take_while(move |run| run.0 == cell.row)
    }

    fn run_at(&self, cell: Cell) -> Option<&Run> {
        self.onward(cell).next().filter(|run| run.1 <= cell.col)
    }

    pub fn at(&self, cell: Cell) -> Option<Amendment> {
        self.run_at(cell).map(|run| run.3)
    }

    /// How many cells are made `terrain`.
    pub fn count(&self, terrain: Terrain) -> usize {
        let runs = self.0.iter().filter(|run| run.3.terrain() == terrain);
        runs.map(|run| run.cols().len()).sum()
    }

    /// These, except where `top` has something else to say.
    pub fn under(&self, top: &Self) -> Self {
        let mut runs = top.0.to_vec();
        for &Run(row, mut start, end, kind) in self.0.iter() {
            for cover in top
                .onward(Cell::new(row, start))
                .take_while(|it| it.1 < end)
            {
                runs.push(Run(row, start, cover.1, kind));
                start = cover.2;
            }
            runs.push(Run(row, start, end, kind));
        }
        runs.retain(|run| run.1 < run.2);
        runs.sort_unstable();
        Self(runs.into())
    }

    pub(super) fn blocking(&self) -> impl Iterator<Item = (i32, Range<i32>, Amendment)> {
        let runs = self
            .0
            .iter()
            .filter(|run| run.3.terrain() == Terrain::Blocked);
        runs.map(|&Run(row, start, end, kind)| (row, start..end, kind))
    }

    /// These without those that block.
    pub(super) fn opening(&self) -> Self {
        Self(
            self.0
                .iter()
                .copied()
                .filter(|run| run.3.terrain() != Terrain::Blocked)
                .collect(),
        )
    }

    /// These with every obstacle that was only met taken to be gone, if there is one.
    pub(super) fn doubted(&self) -> Option<Self> {
        let doubt = |&run: &Run| match run {
            Run(row, start, end, Amendment::Met) => Run(row, start, end, Amendment::Opened),
            run => run,
        };
        let has_met = self.0.iter().any(|run| run.3 == Amendment::Met);
        has_met.then(|| Self(self.0.iter().map(doubt).collect()))
    }

    /// `base` with these laid over it. `last` is other amendments and what they made of the
    /// same `base`: only the rows in which the two differ are then copied.
    pub fn lay_over(&self, base: &Arc<Grid>, last: Option<(&Self, &Arc<Grid>)>) -> Arc<Grid> {
        let none = Self::default();
        let (old, grid) = last.unwrap_or((&none, base));
        let mut grid = Arc::clone(grid);
        for run in old.not_in(self) {
            let cells = &mut Arc::make_mut(&mut grid).row_mut(run.row())[run.cols()];
            cells.copy_from_slice(&base.row(run.row())[run.cols()]);
        }
        for run in self.not_in(old) {
            Arc::make_mut(&mut grid).row_mut(run.row())[run.cols()].fill(run.3.terrain() as u8);
        }
        grid
    }

    fn not_in<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a Run> {
        let is_new = |run: &&Run| other.0.binary_search(run).is_err();
        self.0.iter().filter(is_new)
    }
}
