//! Where to put the character when nobody has said.

use std::collections::VecDeque;

use crate::geo::Point;
use crate::grid::{Cell, Grid, Terrain};

/// A start for a given goal is about this far from it.
const TRIP_M: f64 = 100.0;
/// More room than this is no better.
const ROOM_CELLS: i32 = 3;
/// This many cells are compared for their room.
const CANDIDATES: usize = 2000;

/// A roomy cell near the middle of the largest stretch of free ground.
pub(crate) fn default_start(grid: &Grid) -> Option<Point> {
    let mut seen = vec![false; grid.cell_count()];
    let mut largest = Vec::new();
    for cell in grid.cells_of(Terrain::Free) {
        let region = flood(grid, cell, u32::MAX, &mut seen);
        if region.len() > largest.len() {
            largest = region;
        }
    }
    let sum = largest
        .iter()
        .fold(Point::default(), |sum, &cell| sum + grid.centre(cell));
    let middle = sum * (1.0 / largest.len() as f64);
    let distance = |cell: &Cell| grid.centre(*cell).distance(middle);
    let nearest = *largest
        .iter()
        .min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
    seen.fill(false);
    roomiest(grid, flood(grid, nearest, 100, &mut seen))
}

/// A roomy cell a fair walk from `goal`, on the free ground nearest to it.
pub(crate) fn start_for(grid: &Grid, goal: Point) -> Option<Point> {
    let distance = |cell: &Cell| grid.centre(*cell).distance(goal);
    let end = Some(grid.cell_at(goal))
        .filter(|&cell| grid.is_passable(cell, false))
        .or_else(|| {
            grid.cells_of(Terrain::Free)
                .min_by(|a, b| distance(a).total_cmp(&distance(b)))
        })?;
    let steps = (TRIP_M / grid.cell_size()) as u32;
    let region = flood(grid, end, steps, &mut vec![false; grid.cell_count()]);
    let outer_half = region.len().div_ceil(2);
    roomiest(grid, region.into_iter().rev().take(outer_half))
}

/// The unseen free cells within `max_steps` of `from`, nearest first.
fn flood(grid: &Grid, from: Cell, max_steps: u32, seen: &mut [bool]) -> Vec<Cell> {
    let mut enter = |cell: Cell| {
        grid.is_passable(cell, false)
            && !std::mem::replace(
                &mut seen[cell.row as usize * grid.cols() + cell.col as usize],
                true,
            )
    };
    let mut region = Vec::new();
    let mut edge = VecDeque::from_iter(enter(from).then_some((from, 0)));
    while let Some((cell, steps)) = edge.pop_front() {
        region.push(cell);
        for (rows, cols) in [(0, 1), (1, 0), (0, -1), (-1, 0)] {
            if steps < max_steps && enter(cell.offset(rows, cols)) {
                edge.push_back((cell.offset(rows, cols), steps + 1));
            }
        }
    }
    region
}

/// The first of the cells with the most free ground round them.
fn roomiest(grid: &Grid, cells: impl IntoIterator<Item = Cell>) -> Option<Point> {
    let span = || -ROOM_CELLS..=ROOM_CELLS;
    let crowding = |cell: &Cell| {
        let around = span().flat_map(|rows| span().map(move |cols| cell.offset(rows, cols)));
        around
            .filter(|&near| !grid.is_passable(near, false))
            .count()
    };
    let best = cells.into_iter().take(CANDIDATES).min_by_key(crowding)?;
    Some(grid.centre(best))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_start_is_on_the_goals_own_ground_or_else_the_largest() {
        let grid = Grid::sketch(&["...#......", "...#......", "???#......"]);
        assert!(default_start(&grid).unwrap().x > 4.0);
        for goal in [Point::new(0.5, 0.5), Point::new(-9.0, 2.5)] {
            let start = start_for(&grid, goal).unwrap();
            assert!(start.x < 3.0 && start.z < 2.0 && start != goal, "{start}");
        }
        let nowhere = Grid::sketch(&["#?"]);
        assert_eq!(default_start(&nowhere), None);
        assert_eq!(start_for(&nowhere, Point::default()), None);
    }
}
