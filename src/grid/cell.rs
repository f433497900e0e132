//! One cell: what is known of it, and where it is in its grid.

use serde::{Deserialize, Serialize};

/// What is known of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
#[non_exhaustive]
pub enum Terrain {
    /// Nobody has been there.
    Unknown = 0,
    /// It can be walked on.
    Free = 1,
    /// It cannot be walked on.
    Blocked = 2,
}

/// A cell's index. It may lie outside the grid. In JSON it is `{"row", "col"}`.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[non_exhaustive]
pub struct Cell {
    /// Rows run along +z.
    pub row: i32,
    /// Columns run along +x.
    pub col: i32,
}

impl Cell {
    /// The cell at `row` and `col`.
    pub const fn new(row: i32, col: i32) -> Self {
        Self { row, col }
    }

    pub(crate) const fn offset(self, rows: i32, cols: i32) -> Self {
        Self::new(self.row.saturating_add(rows), self.col.saturating_add(cols))
    }
}

/// The cells of a square, row by row.
pub(crate) fn square(corner: Cell, side: i32) -> impl Iterator<Item = Cell> {
    (0..side).flat_map(move |rows| (0..side).map(move |cols| corner.offset(rows, cols)))
}
