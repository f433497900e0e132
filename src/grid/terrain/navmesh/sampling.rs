//! Finds the columns that a navigation mesh's triangle touches, and its height in each.

use std::ops::Range;

use crate::geo::{Point, Point3};
use crate::grid::terrain::faces::height_at;
use crate::grid::terrain::mesh::{Cut, Rasteriser, cells_touched};

pub(super) struct Sampling {
    /// A triangle counts as this much wider all round, in cells. It closes hairline cracks.
    pub reach: f64,
}

impl Rasteriser for Sampling {
    /// No body stands between two surfaces that are nearer.
    const JOIN_M: f32 = 0.5;

    fn cut(&self, corners: [Point3; 3], rows: Range<u32>, add: &mut dyn FnMut(Cut)) {
        for (row, cols) in cells_touched(corners, self.reach, rows) {
            for col in cols {
                let middle = Point::new(col as f64 + 0.5, f64::from(row) + 0.5);
                let (off, height) = match height_at(corners, middle) {
                    Some(height) => (0.0, height),
                    None => nearest_on_rim(corners, middle),
                };
                add(Cut {
                    row,
                    col,
                    span: [height; 2],
                    off,
                });
            }
        }
    }
}

/// How far `point` is from the nearest side of a triangle, and the height there.
fn nearest_on_rim([a, b, c]: [Point3; 3], point: Point) -> (f64, f64) {
    let on_side = |(from, to): (Point3, Point3)| {
        let (along, aside) = (to.ground() - from.ground(), point - from.ground());
        let share = (aside.dot(along) / along.dot(along).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
        let off = aside - along * share;
        (off.dot(off), from.y + (to.y - from.y) * share)
    };
    let nearer = |a: (f64, f64), b: (f64, f64)| if b.0 < a.0 { b } else { a };
    let [ab, bc, ca] = [(a, b), (b, c), (c, a)].map(on_side);
    let (squared, height) = nearer(nearer(ab, bc), ca);
    (squared.sqrt(), height)
}
