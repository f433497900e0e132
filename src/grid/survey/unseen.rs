//! A terrain of which only a part has been seen.

use std::collections::VecDeque;

use ndarray::Array2;

use crate::grid::terrain::{MadeFrom, Surface, TerrainFloor};
use crate::grid::{Cell, Grid, GridError, Meta};

pub(super) fn beside(cell: Cell) -> impl Iterator<Item = Cell> {
    let sides = [(0, 1), (1, 0), (0, -1), (-1, 0)].into_iter();
    sides.map(move |(rows, cols)| cell.offset(rows, cols))
}

impl Grid {
    /// A terrain of the floors that `seen` gives for each cell. Where it gives `None` there is
    /// unknown ground, as high as the nearest that was seen, or at `level_m` if none was.
    pub(crate) fn of_seen<Floors: IntoIterator<Item = TerrainFloor>>(
        meta: Meta,
        shape: [usize; 2],
        made_from: MadeFrom,
        level_m: f64,
        seen: impl Fn(Cell) -> Option<Floors>,
    ) -> Result<Self, GridError> {
        let unknown = TerrainFloor::level(level_m as f32, f32::INFINITY, Surface::Unknown);
        let (mut placed, mut guessed) = (Vec::with_capacity(shape[0] * shape[1]), Vec::new());
        let mut tops = Array2::from_elem(shape, None);
        for (index, ((row, col), top)) in (0..).zip(tops.indexed_iter_mut()) {
            let Some(floors) = seen(Cell::new(row as i32, col as i32)) else {
                guessed.push((placed.len(), [row, col]));
                placed.push((index, unknown));
                continue;
            };
            for floor in floors {
                *top = Some(floor.height);
                placed.push((index, floor));
            }
        }
        fill_from_nearest(&mut tops);
        for (place, cell) in guessed {
            placed[place].1.height = tops[cell].unwrap_or(unknown.height);
        }
        Self::of_floors(meta, shape.map(|side| side as u64), made_from, &placed)
    }
}

fn fill_from_nearest(heights: &mut Array2<Option<f32>>) {
    let known = (heights.indexed_iter())
        .filter_map(|((row, col), height)| Some((Cell::new(row as i32, col as i32), (*height)?)));
    let mut due = VecDeque::from_iter(known);
    while let Some((cell, height)) = due.pop_front() {
        for other in beside(cell) {
            // Past the west or the south edge it wraps, and is out of bounds all the same.
            if let Some(its @ None) = heights.get_mut([other.row as usize, other.col as usize]) {
                *its = Some(height);
                due.push_back((other, height));
            }
        }
    }
}
