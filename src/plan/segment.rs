//! The cells that a straight line passes over, and those of a disc.

use crate::geo::Point;
use crate::grid::{Cell, Grid};

/// A line this near to a cell touches it, in cells. It covers rounding.
const GRAZE: f64 = 1e-9;
/// Bounds the work for a disc on a grid of very small cells.
pub(super) const MOST_RADIUS_CELLS: f64 = 600.0;

/// Every cell that the segment from `a` to `b` touches, in order from `a`.
///
/// Where it goes through a corner, all four cells there are touched. Its two
/// ends belong to the cells that [`Grid::cell_at`] gives. Cells outside the grid
/// are included.
pub(crate) fn cells_touched(grid: &Grid, a: Point, b: Point) -> impl Iterator<Item = Cell> + use<> {
    let in_cells = |point: Point| (point - grid.meta().origin.ground()) * (1.0 / grid.cell_size());
    let (first, last) = (grid.cell_at(a), grid.cell_at(b));
    let (a, b) = (in_cells(a), in_cells(b));
    let (low, high) = (first.row.min(last.row), first.row.max(last.row));
    let slope = (b.z - a.z) / (b.x - a.x);
    let eastward = last.col >= first.col;
    let upward = last.row >= first.row;
    // The row in which the line crosses the west edge of `col`, leaning to `lean`.
    let row_at = move |col: i32, lean: f64| {
        ((a.z + (f64::from(col) - a.x) * slope + lean).floor() as i32).clamp(low, high)
    };
    let ahead = if upward { GRAZE } else { -GRAZE };
    between(first.col, last.col).flat_map(move |col| {
        let east = col.saturating_add(1);
        let (entry, exit) = if eastward { (col, east) } else { (east, col) };
        let from = if col == first.col {
            first.row
        } else {
            row_at(entry, -ahead)
        };
        let to = if col == last.col {
            last.row
        } else {
            row_at(exit, ahead)
        };
        between(from, to).map(move |row| Cell::new(row, col))
    })
}

/// The cells whose centres are within `radius_m` of `middle`, those outside the grid included.
pub(super) fn cells_within(
    grid: &Grid,
    middle: Point,
    radius_m: f64,
) -> impl Iterator<Item = Cell> {
    let reach = (radius_m / grid.cell_size()).ceil().min(MOST_RADIUS_CELLS) as i32;
    let own = grid.cell_at(middle);
    (-reach..=reach)
        .flat_map(move |rows| (-reach..=reach).map(move |cols| own.offset(rows, cols)))
        .filter(move |&cell| grid.centre(cell).distance(middle) <= radius_m)
}

/// From `first` to `last`, both included, upwards or downwards.
fn between(first: i32, last: i32) -> impl Iterator<Item = i32> {
    let step = if last >= first { 1 } else { -1 };
    (0..=i64::from(first.abs_diff(last))).map(move |n| (i64::from(first) + n * step) as i32)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn touched(a: [f64; 2], b: [f64; 2]) -> Vec<(i32, i32)> {
        let cells = cells_touched(&Grid::sketch(&["."]), a.into(), b.into());
        cells.map(|cell| (cell.col, cell.row)).collect()
    }

    #[test]
    fn a_corner_touches_all_four_cells() {
        assert_eq!(
            touched([0.5, 0.5], [1.5, 1.5]),
            [(0, 0), (0, 1), (1, 0), (1, 1)]
        );
        assert_eq!(
            touched([1.5, 0.5], [0.5, 1.5]),
            [(1, 0), (1, 1), (0, 0), (0, 1)]
        );
    }

    #[test]
    fn cells_come_in_order_from_the_first_end() {
        assert_eq!(
            touched([2.5, 1.4], [0.5, 0.4]),
            [(2, 1), (1, 1), (1, 0), (0, 0)]
        );
        assert_eq!(touched([0.5, 0.5], [0.5, -1.5]), [(0, 0), (0, -1), (0, -2)]);
        assert_eq!(touched([0.2, 0.2], [0.2, 0.2]), [(0, 0)]);
    }

    #[test]
    fn a_line_along_an_edge_stays_in_the_cells_of_its_ends() {
        assert_eq!(touched([0.0, 1.0], [2.0, 1.0]), [(0, 1), (1, 1), (2, 1)]);
    }
}
