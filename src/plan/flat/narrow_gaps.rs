//! Gaps that a route of small cells could thread, but a body cannot.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::config::Config;
use crate::grid::{Cell, Grid, Terrain};
use crate::plan::segment::cells_touched;

/// A gap has to be this much wider than the body, in metres.
const SPARE_M: f64 = 0.05;
/// Bounds the work on a grid of very small cells.
const MAX_REACH_CELLS: f64 = 16.0;

/// The steps from one wall cell to another that leave too little room between them.
pub(super) struct NarrowGaps(Vec<(i32, i32)>);

impl NarrowGaps {
    /// A grid of a metre or more says itself what can be passed.
    pub fn new(grid: &Grid, config: &Config) -> Self {
        let needed = match grid.cell_size() < 1.0 {
            true => (2.0 * config.body.radius_m + SPARE_M) / grid.cell_size(),
            false => 0.0,
        };
        let reach = needed.ceil().min(MAX_REACH_CELLS) as i32;
        let between = |cells: i32| f64::from((cells.abs() - 1).max(0)).powi(2);
        let is_narrow = |&(rows, cols): &(i32, i32)| {
            let gap = (between(rows) + between(cols)).sqrt();
            0.0 < gap && gap < needed
        };
        let square =
            (-reach..=reach).flat_map(|rows| (-reach..=reach).map(move |cols| (rows, cols)));
        Self(square.filter(is_narrow).collect())
    }

    /// `grid` with its narrow gaps walled up.
    pub fn close(&self, grid: &Arc<Grid>) -> Arc<Grid> {
        let mut closed = Arc::clone(grid);
        if self.0.is_empty() {
            return closed;
        }
        let is_wall = |cell| !grid.is_passable(cell, true);
        for wall in grid.cells_of(Terrain::Blocked) {
            for cell in self.beside(grid, wall, &is_wall) {
                Arc::make_mut(&mut closed).set(cell, Terrain::Blocked);
            }
        }
        closed
    }

    /// The cells of the narrow gaps that `obstacles` leave between themselves and the walls.
    pub fn left_by(&self, grid: &Grid, obstacles: &[Cell]) -> Vec<Cell> {
        if self.0.is_empty() {
            return Vec::new();
        }
        let met: BTreeSet<Cell> = obstacles.iter().copied().collect();
        let is_wall = |cell| !grid.is_passable(cell, true) || met.contains(&cell);
        let gaps = met
            .iter()
            .flat_map(|&wall| self.beside(grid, wall, &is_wall));
        gaps.collect()
    }

    /// The cells between `wall` and each other wall that it faces across a narrow gap.
    fn beside(&self, grid: &Grid, wall: Cell, is_wall: &impl Fn(Cell) -> bool) -> Vec<Cell> {
        let mut found = Vec::new();
        let sides = [(0, 1), (1, 0), (0, -1), (-1, 0)];
        if sides
            .iter()
            .all(|&(rows, cols)| is_wall(wall.offset(rows, cols)))
        {
            return found;
        }
        let others = self.0.iter().map(|&(rows, cols)| wall.offset(rows, cols));
        for other in others.filter(|&other| is_wall(other)) {
            let between = || {
                let line = cells_touched(grid, grid.centre(wall), grid.centre(other));
                line.filter(|&cell| cell != wall && cell != other)
            };
            if !between().any(is_wall) {
                found.extend(between());
            }
        }
        found
    }
}
