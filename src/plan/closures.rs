//! What is closed on some floors of a terrain, and not in whole columns.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::amendments::{Amendment, Amendments};
use crate::geo::is_coordinate;
use crate::grid::{Cell, Grid};

/// What is said of one height holds for the floors that are within this of it, in metres.
pub(crate) const SAME_FLOOR_M: f64 = 1.0;

/// The floors of some cells of a row that lie between two heights.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Closure {
    pub row: i32,
    pub cols: Range<i32>,
    pub heights: [f64; 2],
    /// One that makes a cell blocked.
    pub kind: Amendment,
}

impl Closure {
    /// Of the floor at about `height`.
    pub fn of_floor(cell: Cell, height: f64, kind: Amendment) -> Self {
        Self {
            row: cell.row,
            cols: cell.col..cell.col.saturating_add(1),
            heights: [height - SAME_FLOOR_M, height + SAME_FLOOR_M],
            kind,
        }
    }

    pub(super) fn of_column(cell: Cell, kind: Amendment) -> Self {
        Self {
            heights: [f64::NEG_INFINITY, f64::INFINITY],
            ..Self::of_floor(cell, 0.0, kind)
        }
    }

    pub fn holds(&self, height: f64) -> bool {
        (self.heights[0]..=self.heights[1]).contains(&height)
    }
}

/// Closures in order of row. They may overlap. It is cheap to clone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Closures(Arc<[Closure]>);

impl FromIterator<Closure> for Closures {
    fn from_iter<T: IntoIterator<Item = Closure>>(closures: T) -> Self {
        let mut closures = Vec::from_iter(closures);
        closures.sort_by_key(|closure| closure.row);
        Self(closures.into())
    }
}

impl Closures {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Closure> {
        self.0.iter()
    }

    /// Whether closures that were read from a file are in order, and inside `grid`.
    pub fn fit(&self, grid: &Grid) -> bool {
        let fits = |it: &Closure| {
            let is_inside = |col| grid.terrain(Cell::new(it.row, col)).is_some();
            !it.cols.is_empty()
                && [it.cols.start, it.cols.end - 1].into_iter().all(is_inside)
                && it.heights.into_iter().all(is_coordinate)
        };
        self.0.iter().all(fits) && self.0.is_sorted_by_key(|closure| closure.row)
    }

    pub fn in_row(&self, row: i32) -> &[Closure] {
        let onward = &self.0[self.0.partition_point(|it| it.row < row)..];
        &onward[..onward.partition_point(|it| it.row == row)]
    }

    /// Why the floor at `height` is closed, if it is.
    pub fn at(&self, cell: Cell, height: f64) -> Option<Amendment> {
        let own = self.in_row(cell.row).iter();
        let over = own.filter(|it| it.cols.contains(&cell.col) && it.holds(height));
        over.map(|it| it.kind).max()
    }

    /// Whether a keep-out covers `cell` at any height from `low` to `high`.
    pub(super) fn keeps_out(&self, cell: Cell, [low, high]: [f64; 2]) -> bool {
        let meets = |it: &Closure| it.heights[0] <= high && low <= it.heights[1];
        let mut own = self.in_row(cell.row).iter();
        own.any(|it| it.kind == Amendment::KeptOut && it.cols.contains(&cell.col) && meets(it))
    }

    /// These with every obstacle that was only met taken to be gone, if there is one.
    pub(super) fn doubted(&self) -> Option<Self> {
        let sure = Self::from_iter(self.iter().filter(|it| it.kind != Amendment::Met).cloned());
        (sure.0.len() < self.0.len()).then_some(sure)
    }
}
impl Amendments {
    /// Those that block, each as the closure of whole columns.
    pub(super) fn closures(&self) -> impl Iterator<Item = Closure> {
        let closure = |(row, cols, kind)| Closure {
            cols,
            ..Closure::of_column(Cell::new(row, 0), kind)
        };
        self.blocking().map(closure)
    }
}
