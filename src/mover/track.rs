//! The floor underfoot along a straight walk on a terrain.

use crate::geo::{Point, Spot};
use crate::grid::{Cell, Grid};
use crate::plan::{SAME_FLOOR_M, cells_touched};

/// Each cell on the way, with the height of the floor that leads on from the one before, if any does.
pub(crate) fn floors_along(
    grid: &Grid,
    from: Spot,
    to: Point,
) -> impl Iterator<Item = (Cell, Option<f64>)> {
    // A slope rises by up to a cell's side in each cell.
    let (reach_m, mut last) = (SAME_FLOOR_M.max(1.5 * grid.cell_size()), from);
    cells_touched(grid, from.at, to).map(move |cell| {
        let nearest = last
            .y
            .and_then(|y| grid.ground_height(grid.centre(cell), Some(y)));
        let height = nearest.filter(|_| last.is_level_with(nearest, reach_m));
        last.y = height.or(last.y);
        (cell, height)
    })
}

/// The height at which a walk from `from` comes to `to`.
pub(crate) fn height_after(grid: &Grid, from: Spot, to: Point) -> Option<f64> {
    let heights = floors_along(grid, from, to).filter_map(|(_, height)| height);
    heights.last().or(from.y)
}
