//! Shows the navigator its map a little at a time, as a game's survey would.

use crate::geo::{Point, Point3};
use crate::grid::survey::RIM;
use crate::grid::terrain::{MadeFrom, Surface, TerrainFloor};
use crate::grid::{Cell, Grid, Terrain};
use crate::plan::Map;

/// How often the map is drawn again, in seconds.
const PERIOD_S: f64 = 2.0;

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

    /// The terrain for a character at `at`, if it is time for one and there is more to show.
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
        let shape = [rows, cols].map(|side| (side + 2 * RIM) as usize);
        let column = |cell: Cell| {
            let (row, col) = (cell.row - RIM, cell.col - RIM);
            let is_seen = (0..rows).contains(&row) && (0..cols).contains(&col);
            is_seen.then(|| floors_at(whole, low.offset(row, col)))
        };
        let made_from = whole
            .floors()
            .map_or(MadeFrom::Columns, |it| it.made_from());
        // The rim may take a map that is at the limits past them.
        let grid = Grid::of_seen(meta, shape, made_from, 0.0, column).ok()?;
        let is_seen = |end: &Point3| grid.terrain_at(end.ground()) == Some(Terrain::Free);
        let links = whole
            .links()
            .iter()
            .filter(|it| it.ends.iter().all(is_seen));
        let links = links.copied().collect();
        let mut grid = grid.with_links(links).ok()?;
        grid.set_growing(true);
        Some(Map::new(grid, self.whole.racks.to_vec()))
    }
}

/// A cell of a flat grid, or one that is painted over a terrain, is level at y = 0.
fn floors_at(grid: &Grid, cell: Cell) -> Vec<TerrainFloor> {
    let level = |surface| vec![TerrainFloor::level(0.0, f32::INFINITY, surface)];
    let unpainted = grid.floors().and_then(|it| it.unpainted(cell));
    match grid.terrain(cell) {
        terrain if terrain == unpainted => grid.column(cell).to_vec(),
        Some(Terrain::Free) => level(Surface::Ground),
        Some(Terrain::Unknown) => level(Surface::Unknown),
        _ => Vec::new(),
    }
}
