//! The cells of a map and their frame in the world.

use std::sync::Arc;

use sha2::{Digest, Sha256};

use super::cell::{Cell, Terrain};
use super::fault::{CellFault, GridError};
use super::rows::Rows;
use super::terrain::{FloorMap, TerrainLink};
use crate::files::limits;
use crate::geo::{Point, Point3};
use crate::say::fail;

/// What a grid says about itself.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Meta {
    /// The map's id, such as `map01`.
    pub map_name: String,
    /// The zoom level that the grid was made at.
    pub zoom: String,
    /// The minimum corner of cell (0, 0).
    pub origin: Point3,
    /// The side of a cell, in metres.
    pub cell_size: f64,
    /// Every other field of the file, kept for when it is written again.
    pub(crate) other: serde_json::Map<String, serde_json::Value>,
}

impl Default for Meta {
    fn default() -> Self {
        Self {
            map_name: String::new(),
            zoom: String::new(),
            origin: Point3::default(),
            cell_size: 1.0,
            other: serde_json::Map::new(),
        }
    }
}

/// A map of free, blocked and unknown cells. Everything outside it is impassable.
///
/// A terrain is a grid that also has floors, any number to a cell.
/// A clone shares the rows that neither copy has changed.
#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    /// Every value is a [`Terrain`].
    pub(super) cells: Rows,
    pub(super) floors: Option<Arc<FloorMap>>,
    pub(super) links: Arc<[TerrainLink]>,
    pub(super) meta: Meta,
}

/// The number of cells in a grid of this shape, if there may be such a grid.
pub(super) fn cell_count(rows: u64, cols: u64) -> Result<usize, GridError> {
    if rows == 0 || cols == 0 {
        fail!(CellFault::NoCells { rows, cols });
    }
    if rows.max(cols) > limits::GRID_SIDE as u64 || rows * cols > limits::GRID_CELLS as u64 {
        fail!(CellFault::TooMany { rows, cols });
    }
    Ok((rows * cols) as usize)
}

impl Grid {
    /// A grid of `cells`, given row by row, each a [`Terrain`] as a byte.
    ///
    /// ```
    /// use gridpilot::grid::{Cell, Grid, Meta, Terrain};
    ///
    /// let grid = Grid::new(2, 3, vec![1, 1, 2, 0, 1, 1], Meta::default())?;
    /// assert_eq!(grid.terrain(Cell::new(0, 2)), Some(Terrain::Blocked));
    /// # Ok::<(), gridpilot::grid::GridError>(())
    /// ```
    pub fn new(rows: usize, cols: usize, cells: Vec<u8>, meta: Meta) -> Result<Self, GridError> {
        let (count, given) = (cell_count(rows as u64, cols as u64)?, cells.len());
        if given != count {
            fail!(CellFault::WrongCount { rows, cols, given });
        }
        let grid = Self {
            cells: Rows::new(cols, cells),
            floors: None,
            links: Arc::default(),
            meta,
        };
        grid.check_frame()?;
        grid.check_cells()?;
        Ok(grid)
    }

    /// The same cells under another `meta`.
    #[cfg(feature = "app")]
    pub(crate) fn with_meta(mut self, meta: Meta) -> Result<Self, GridError> {
        self.meta = meta;
        self.check_frame()?;
        Ok(self)
    }

    fn check_frame(&self) -> Result<(), GridError> {
        let size = self.cell_size();
        if !limits::CELL_SIZE_M.contains(&size) {
            fail!(CellFault::BadSize(size));
        }
        let span = Point::new(self.cols() as f64, self.rows() as f64) * size;
        if !self.meta.origin.is_valid() || !(self.meta.origin.ground() + span).is_valid() {
            fail!(CellFault::OutOfRange);
        }
        Ok(())
    }

    fn check_cells(&self) -> Result<(), GridError> {
        for (row, cells) in self.all_rows().enumerate() {
            // A maximum vectorises, which a search that can stop early does not.
            let highest = cells.iter().fold(0, |highest, &cell| cell.max(highest));
            if highest > Terrain::Blocked as u8 {
                let col = cells.iter().take_while(|&&cell| cell != highest).count();
                fail!(CellFault::BadValue { row, col });
            }
        }
        Ok(())
    }

    /// A SHA-256, in hex, of all that a route depends on: the cells, their floors and links, and where they lie.
    pub fn content_hash(&self) -> String {
        let mut hash = Sha256::new();
        let Meta {
            origin, cell_size, ..
        } = self.meta;
        for number in [
            self.rows() as f64,
            self.cols() as f64,
            origin.x,
            origin.z,
            cell_size,
        ] {
            // Adding zero turns -0 into 0.
            hash.update((number + 0.0).to_le_bytes());
        }
        self.all_rows().for_each(|row| hash.update(row));
        if let Some(floors) = &self.floors {
            hash.update([floors.made_from() as u8]);
            for (cell, floor) in floors.placed() {
                let kind = u32::from_le_bytes([floor.surface as u8, floor.rise_cm, 0, 0]);
                let words = [cell, floor.height.to_bits(), floor.ceiling.to_bits(), kind];
                hash.update(words.map(u32::to_le_bytes).as_flattened());
            }
        }
        for (ends, code, cost) in self.links.iter().map(TerrainLink::stored) {
            hash.update(ends.map(f64::to_le_bytes).as_flattened());
            hash.update([code]);
            hash.update(cost.to_le_bytes());
        }
        hex::encode(hash.finalize())
    }

    /// A grid of one terrain throughout.
    #[cfg(feature = "app")]
    pub(crate) fn filled(rows: usize, cols: usize, terrain: Terrain, meta: Meta) -> Self {
        Self {
            cells: Rows::new(cols, vec![terrain as u8; rows * cols]),
            floors: None,
            links: Arc::default(),
            meta,
        }
    }

    /// The same, for a shape that may be past the limits.
    #[cfg(feature = "app")]
    pub(crate) fn try_filled(
        [rows, cols]: [u64; 2],
        terrain: Terrain,
        meta: Meta,
    ) -> Result<Self, GridError> {
        cell_count(rows, cols)?;
        Self::filled(rows as usize, cols as usize, terrain, Meta::default()).with_meta(meta)
    }

    /// A copy with unknown cells added to its south, west, north and east, if there are any,
    /// that is within the limits, and it is flat.
    #[cfg(feature = "app")]
    pub(crate) fn padded(&self, [south, west, north, east]: [usize; 4]) -> Option<Self> {
        let (rows, cols) = (south + self.rows() + north, west + self.cols() + east);
        let count = cell_count(rows as u64, cols as u64).ok()?;
        if count == self.cell_count() || self.floors.is_some() {
            return None;
        }
        let mut meta = self.meta.clone();
        meta.origin.x -= west as f64 * meta.cell_size;
        meta.origin.z -= south as f64 * meta.cell_size;
        let mut padded = Self::filled(rows, cols, Terrain::Unknown, meta);
        padded.check_frame().ok()?;
        for (row, cells) in (south..).zip(self.all_rows()) {
            padded.row_mut(row)[west..cols - east].copy_from_slice(cells);
        }
        Some(padded)
    }

    /// A grid drawn as text, row 0 first: `.` is free, `?` unknown and all else blocked.
    #[cfg(test)]
    pub(crate) fn sketch(rows: &[&str]) -> Self {
        let mut grid = Self::filled(rows.len(), rows[0].len(), Terrain::Blocked, Meta::default());
        for (row, text) in (0..).zip(rows) {
            for (col, symbol) in (0..).zip(text.chars()) {
                match symbol {
                    '.' => grid.set(Cell::new(row, col), Terrain::Free),
                    '?' => grid.set(Cell::new(row, col), Terrain::Unknown),
                    _ => {}
                }
            }
        }
        grid
    }

    /// What the grid says about itself.
    pub fn meta(&self) -> &Meta {
        &self.meta
    }

    /// How many cells there are along z.
    pub fn rows(&self) -> usize {
        self.cells.shape().0
    }

    /// How many cells there are along x.
    pub fn cols(&self) -> usize {
        self.cells.shape().1
    }

    /// The side of a cell, in metres.
    pub fn cell_size(&self) -> f64 {
        self.meta.cell_size
    }

    /// What is at `cell`, or `None` outside the grid.
    #[inline]
    pub fn terrain(&self, cell: Cell) -> Option<Terrain> {
        self.cells.terrain(cell)
    }

    /// Changes one cell. A cell outside the grid is left alone.
    pub fn set(&mut self, cell: Cell, terrain: Terrain) {
        if self.terrain(cell).is_some_and(|old| old != terrain) {
            self.row_mut(cell.row as usize)[cell.col as usize] = terrain as u8;
        }
    }

    /// The cell that holds `point`.
    #[inline]
    pub fn cell_at(&self, point: Point) -> Cell {
        let index = |metres: f64| (metres / self.meta.cell_size).floor() as i32;
        Cell::new(
            index(point.z - self.meta.origin.z),
            index(point.x - self.meta.origin.x),
        )
    }

    /// The middle of `cell`.
    #[inline]
    pub fn centre(&self, cell: Cell) -> Point {
        let cells = Point::new(f64::from(cell.col) + 0.5, f64::from(cell.row) + 0.5);
        self.meta.origin.ground() + cells * self.meta.cell_size
    }

    /// What is under `point`, or `None` outside the grid.
    #[inline]
    pub(crate) fn terrain_at(&self, point: Point) -> Option<Terrain> {
        self.terrain(self.cell_at(point))
    }

    /// Whether a route may enter `cell`.
    #[inline]
    pub(crate) fn is_passable(&self, cell: Cell, allow_unknown: bool) -> bool {
        match self.terrain(cell) {
            Some(Terrain::Free) => true,
            Some(Terrain::Unknown) => allow_unknown,
            Some(Terrain::Blocked) | None => false,
        }
    }

    pub(crate) fn cell_count(&self) -> usize {
        self.rows() * self.cols()
    }

    /// The [`Terrain`] of each cell of a row, as a byte.
    #[inline]
    pub(crate) fn row(&self, row: usize) -> &[u8] {
        self.cells.row(row)
    }

    /// Every byte must stay a [`Terrain`].
    pub(crate) fn row_mut(&mut self, row: usize) -> &mut [u8] {
        self.cells.row_mut(row)
    }

    pub(crate) fn all_rows(&self) -> impl DoubleEndedIterator<Item = &[u8]> {
        (0..self.rows()).map(|row| self.row(row))
    }

    pub(crate) fn cells_of(&self, terrain: Terrain) -> impl Iterator<Item = Cell> {
        (0..).zip(self.all_rows()).flat_map(move |(row, cells)| {
            let matches = (0..)
                .zip(cells)
                .filter(move |(_, cell)| **cell == terrain as u8);
            matches.map(move |(col, _)| Cell::new(row, col))
        })
    }

    /// Whether `other` differs in nothing but the terrain of its cells.
    pub(crate) fn has_frame_of(&self, other: &Self) -> bool {
        self.floors.as_ref().map(Arc::as_ptr) == other.floors.as_ref().map(Arc::as_ptr)
            && (Arc::ptr_eq(&self.links, &other.links) || self.links == other.links)
            && self.cells.shape() == other.cells.shape()
            && self.meta == other.meta
    }

    /// The rows that differ in `other`, which has this frame. Those that are shared are not read.
    pub(crate) fn changed_rows<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = usize> {
        self.cells.changed(&other.cells)
    }

    #[cfg(test)]
    pub(crate) fn bytes(&self) -> Vec<u8> {
        self.all_rows().flatten().copied().collect()
    }
}
