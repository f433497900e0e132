//! Shows the navigator its map a little at a time, as a game's survey would.

use crate::geo::Point;
use crate::grid::{Cell, Grid, Terrain};
use crate::plan::Map;

/// How often the map is drawn again, in seconds.
const PERIOD_S: f64 = 2.0;
/// The unknown cells round what has been seen.
const RIM: i32 = 4;

pub(super) struct Surveyor<'a> {
    whole: &'a Map,
    reach_m: f64,
    /// The south-west and north-east cells of all that has been seen.
    seen: Option<[Cell; 2]>,
    next_t: f64,
}

impl<'a> Surveyor<'a> {
    pub fn new(whole: &'a Map, reach_m: f64) -> Self {
        Self {
            whole,
            reach_m,
            seen: None,
            next_t: 0.0,
        }
    }

    /// The map for a character at `at`, if it is time for one and there is more to show.
    pub fn look(&mut self, t: f64, at: Point) -> Option<Map> {
        if self.reach_m == 0.0 || t < self.next_t {
            return None;
        }
        self.next_t = t + PERIOD_S;
        let whole = &self.whole.grid;
        let reach = Point::new(self.reach_m, self.reach_m);
        let near = [at - reach, at + reach].map(|corner| {
            let cell = whole.cell_at(corner);
            Cell::new(
                cell.row.clamp(-1, whole.rows() as i32),
                cell.col.clamp(-1, whole.cols() as i32),
            )
        });
        let before = self.seen.unwrap_or(near);
        let seen @ [low, high] = [
            Cell::new(
                before[0].row.min(near[0].row),
                before[0].col.min(near[0].col),
            ),
            Cell::new(
                before[1].row.max(near[1].row),
                before[1].col.max(near[1].col),
            ),
        ];
        if self.seen.replace(seen) == Some(seen) {
            return None;
        }

        let mut meta = whole.meta().clone();
        meta.origin.x += f64::from(low.col - RIM) * meta.cell_size;
        meta.origin.z += f64::from(low.row - RIM) * meta.cell_size;
        let (rows, cols) = (high.row - low.row + 1, high.col - low.col + 1);
        let mut grid = Grid::filled(
            (rows + 2 * RIM) as usize,
            (cols + 2 * RIM) as usize,
            Terrain::Unknown,
            meta,
        );
        for (row, col) in (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col))) {
            let (from, to) = (low.offset(row, col), Cell::new(row + RIM, col + RIM));
            grid.set(to, whole.terrain(from).unwrap_or(Terrain::Blocked));
            if let Some(height) = whole.height(from) {
                grid.set_height(to, height);
            }
        }
        grid.set_growing(true);
        Some(Map::new(grid, self.whole.racks.to_vec()))
    }
}
