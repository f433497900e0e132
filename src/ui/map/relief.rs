//! What one pixel shows of a terrain's floors. It reads a few columns, however many it covers.

use std::ops::Range;

use super::storey::Storey;
use crate::grid::terrain::{self, TerrainFloor};
use crate::grid::{Cell, Grid};
use crate::plan::Amendments;

/// Up to this many cells a side, a pixel reads every column, and keeps what is thin.
const CLOSE_CELLS: usize = 4;
/// Further out it reads this many a side.
const FAR_SAMPLES: usize = 2;
/// A floor that is further than this above or below the storey is of another, in metres.
const STOREY_M: f64 = 2.5;
/// Neighbours that differ by more than this, and than a slope could make them, have a cliff between.
const CLIFF_M: f64 = 1.3;
const CLIFF_SLOPE: f64 = 1.5;
/// The height between two contours, in metres.
const CONTOUR_M: f64 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Surface {
    Outside,
    Unknown,
    Free,
    Wall,
    /// Walls and ways too close together to tell apart.
    Maze,
    Water,
    /// A slope that cannot be stood on, or the foot of a drop.
    Steep,
    /// Ground with another floor over it, or a floor well above the storey.
    Above,
    /// A floor well below the storey.
    Below,
}

/// The floors that are shown, and what has been learned of them.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Slice {
    pub storey: Storey,
    pub closed: Amendments,
    /// Whether a closed floor looks other than a wall.
    pub marks_learned: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Relief {
    /// Of the column nearest to the storey that can be walked on, with its shade.
    pub ground: Option<(Surface, Shade)>,
    /// The worst that cannot, and whether that was learned.
    pub barrier: Option<(Surface, bool)>,
    /// Whether the barrier is to be shown in place of the ground.
    pub is_barred: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Shade {
    /// 0 on the storey, and 1 or 2 further above or below it.
    pub remoteness: u8,
    /// It changes at each contour.
    pub is_odd: bool,
}

impl Slice {
    pub fn read(&self, grid: &Grid, rows: Range<usize>, cols: Range<usize>) -> Relief {
        let side = rows.len().max(cols.len());
        let is_close = side <= CLOSE_CELLS;
        let stride = if is_close {
            1
        } else {
            side.div_ceil(FAR_SAMPLES)
        };
        let lattice = |span: &Range<usize>| (span.start + stride / 2..span.end).step_by(stride);
        let cells = lattice(&rows)
            .flat_map(|row| lattice(&cols).map(move |col| Cell::new(row as i32, col as i32)));
        let (mut relief, mut nearest_m, mut barred_lead) = (Relief::default(), f64::INFINITY, 0);
        for cell in cells {
            let Some(floor) = self.storey.floor(grid, cell) else {
                continue;
            };
            let barrier = self.barrier(grid, cell, floor, stride as i32);
            barred_lead += if barrier.is_some() { 1 } else { -1 };
            let off_m = (floor.height_m() - self.storey.y).abs();
            if barrier.is_none() && off_m < nearest_m {
                (relief.ground, nearest_m) = (Some(self.ground(grid, cell, floor)), off_m);
            }
            let severity =
                |&(surface, learned): &(Surface, bool)| (learned, surface == Surface::Wall);
            relief.barrier = relief
                .barrier
                .into_iter()
                .chain(barrier)
                .max_by_key(severity);
        }
        let is_kept = |(surface, learned)| learned || is_close && surface == Surface::Wall;
        relief.is_barred = relief
            .barrier
            .is_some_and(|it| barred_lead >= 0 || is_kept(it));
        relief
    }

    fn barrier(
        &self,
        grid: &Grid,
        cell: Cell,
        floor: &TerrainFloor,
        stride: i32,
    ) -> Option<(Surface, bool)> {
        let y = floor.height_m();
        if self.closed.at(cell, Some(y)).is_some() {
            return Some((Surface::Wall, self.marks_learned));
        }
        let cliff_m = CLIFF_M.max(CLIFF_SLOPE * f64::from(stride) * grid.cell_size());
        let off_m = |y: f64| (y - self.storey.y).abs();
        // A cliff is drawn on its far side, so that the storey keeps its whole width.
        let cliff = [(0, 1), (1, 0), (0, -1), (-1, 0)]
            .into_iter()
            .find_map(|(rows, cols)| {
                let beside = self
                    .storey
                    .floor(grid, cell.offset(rows * stride, cols * stride))?
                    .height_m();
                ((y - beside).abs() > cliff_m && off_m(beside) < off_m(y)).then_some(y - beside)
            });
        let surface = match (floor.surface, cliff) {
            (terrain::Surface::DeepWater | terrain::Surface::Pool, _) => Surface::Water,
            (terrain::Surface::Forbidden, _) => Surface::Wall,
            (_, Some(rise_m)) if rise_m > 0.0 => Surface::Wall,
            (terrain::Surface::Steep, _) | (_, Some(_)) => Surface::Steep,
            _ => return None,
        };
        Some((surface, false))
    }

    fn ground(&self, grid: &Grid, cell: Cell, floor: &TerrainFloor) -> (Surface, Shade) {
        let rise_m = floor.height_m() - self.storey.y;
        let remoteness = (rise_m.abs() / STOREY_M).min(2.0) as u8;
        // A column's only floor is a hillside, however far above or below.
        let surface = match self.storey.neighbours(grid, cell) {
            [None, None] => Surface::Free,
            _ if remoteness > 0 && rise_m < 0.0 => Surface::Below,
            [_, None] if remoteness == 0 => Surface::Free,
            _ => Surface::Above,
        };
        let is_odd = (floor.height_m() / CONTOUR_M).round() as i64 % 2 != 0;
        (surface, Shade { remoteness, is_odd })
    }
}
