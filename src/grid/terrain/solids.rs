//! Floors of a level's whole geometry: every face is solid in each column that it passes through.

use std::ops::Range;

use super::mesh::{Cut, LEAST_HEADROOM_M, Piece, Rasteriser, cells_within, rounded, stacked};
use super::{PlacedFloor, Surface, TerrainFloor};
use crate::geo::{Point, Point3};

pub(super) struct Solids {
    /// Ground that is no further than this under the top of a solid makes that ground too.
    pub step_m: f32,
}

/// A triangle with up to four sides cut off. Rounding can add a corner or two more.
#[derive(Clone, Copy, Default)]
pub(super) struct Polygon {
    corners: [Point3; 12],
    count: usize,
}

impl Polygon {
    pub fn of(corners: [Point3; 3]) -> Self {
        let mut triangle = Self::default();
        corners.into_iter().for_each(|corner| triangle.push(corner));
        triangle
    }

    /// From `point` to the nearest of its sides, seen from above.
    pub fn distance_to_rim(&self, point: Point) -> f64 {
        let corners = &self.corners[..self.count];
        let sides = corners.iter().zip(corners.iter().cycle().skip(1));
        let each = sides.map(|(a, b)| point.distance(point.nearest_on(a.ground(), b.ground())));
        each.fold(f64::INFINITY, f64::min)
    }

    fn push(&mut self, corner: Point3) {
        if let Some(place) = self.corners.get_mut(self.count) {
            (*place, self.count) = (corner, self.count + 1);
        }
    }

    /// The part in which `depth` is not below 0.
    pub fn keep(&self, depth: impl Fn(Point3) -> f64) -> Self {
        let (mut kept, corners) = (Self::default(), &self.corners[..self.count]);
        for (&a, &b) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            let (here, next) = (depth(a), depth(b));
            if here >= 0.0 {
                kept.push(a);
            }
            if here * next < 0.0 {
                let mix = |a: f64, b: f64| a + (b - a) * here / (here - next);
                kept.push(Point3::new(mix(a.x, b.x), mix(a.y, b.y), mix(a.z, b.z)));
            }
        }
        kept
    }

    /// The part in each of the cells along `axis` that it is in, and that are `wanted`.
    fn slices(
        self,
        axis: fn(Point3) -> f64,
        wanted: Range<i64>,
    ) -> impl Iterator<Item = (i64, Self)> {
        let [low, high] = self.span(axis);
        let cells = cells_within(low, high);
        let slices = (cells.start.max(wanted.start)..cells.end.min(wanted.end)).map(move |cell| {
            let start = cell as f64;
            (
                cell,
                self.keep(|at| axis(at) - start)
                    .keep(|at| start + 1.0 - axis(at)),
            )
        });
        slices.filter(|(_, slice)| slice.count > 0)
    }

    fn span(&self, axis: fn(Point3) -> f64) -> [f64; 2] {
        let values = self.corners[..self.count].iter().map(|&at| axis(at));
        values.fold([f64::MAX, f64::MIN], |[low, high], value| {
            [low.min(value), high.max(value)]
        })
    }
}

impl Rasteriser for Solids {
    const JOIN_M: f32 = 0.05;

    fn cut(&self, corners: [Point3; 3], rows: Range<u32>, add: &mut dyn FnMut(Cut)) {
        let triangle = Polygon::of(corners);
        // The level's own heights are kept, since a ledge may be exactly as high as a jump.
        let lowest = triangle.span(|at| at.y)[0];
        let stored = |y: f64| match corners.iter().any(|at| at.y == y) {
            true => y,
            false => f64::from(rounded(y as f32)).max(lowest),
        };
        for (row, strip) in triangle.slices(|at| at.z, rows.start.into()..rows.end.into()) {
            for (col, piece) in strip.slices(|at| at.x, i64::MIN..i64::MAX) {
                let [low, high] = piece.span(|at| at.y);
                add(Cut {
                    row: row as u32,
                    col,
                    span: [stored(low).min(stored(high)), stored(high)],
                    off: 0.0,
                });
            }
        }
    }
}

impl Solids {
    /// Makes floors of the tops of `pieces`.
    pub fn stack(&self, pieces: Vec<Piece>, floors: &mut Vec<PlacedFloor>) {
        let pieces = stacked(pieces, Self::JOIN_M, |below, above| self.join(below, above));
        for (index, piece) in pieces.iter().enumerate() {
            let above = pieces.get(index + 1).filter(|next| next.cell == piece.cell);
            let ceiling = above.map_or(f32::INFINITY, |next| next.low);
            if ceiling - piece.high >= LEAST_HEADROOM_M {
                let floor = TerrainFloor {
                    height: piece.high,
                    ceiling,
                    surface: piece.surface,
                    rise_cm: piece.rise_cm,
                };
                floors.push((piece.cell, floor));
            }
        }
    }

    /// One piece for `below` and `above`, which begins no lower.
    fn join(&self, below: Piece, above: Piece) -> Piece {
        let (lower, top) = if above.high >= below.high {
            (below, above)
        } else {
            (above, below)
        };
        let is_level = top.high - lower.high <= self.step_m && lower.surface == Surface::Ground;
        Piece {
            low: below.low,
            surface: if is_level {
                Surface::Ground
            } else {
                top.surface
            },
            ..top
        }
    }
}
