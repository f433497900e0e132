//! Floors of a navigation mesh, which has only the surfaces that a body's middle can be over.
//!
//! A column has a floor if its middle is over one. To count every column that a surface
//! touches would join the two sides of a thin wall.

use std::ops::Range;

use super::MadeFrom;
use super::mesh::{Piece, Rasteriser, cells_within};
use crate::geo::Point3;

pub(super) struct Sampling {
    /// A middle that is this near to a triangle is over it, in cells. It closes hairline cracks.
    pub crack: f64,
}

impl Rasteriser for Sampling {
    /// No body stands between two surfaces that are nearer.
    const JOIN_M: f32 = 0.5;
    const MADE_FROM: MadeFrom = MadeFrom::Navmesh;

    fn cut(&self, corners: [Point3; 3], rows: Range<u32>, add: &mut dyn FnMut(u32, i64, [f64; 2])) {
        let [a, b, c] = corners;
        let (ab, ac) = (b.ground() - a.ground(), c.ground() - a.ground());
        let twice_area = ab.x * ac.z - ab.z * ac.x;
        if twice_area == 0.0 {
            return;
        }
        let (low, high) = (a.y.min(b.y).min(c.y), a.y.max(b.y).max(c.y));
        let own = cells_within(
            a.z.min(b.z).min(c.z) - self.crack,
            a.z.max(b.z).max(c.z) + self.crack,
        );
        for row in own.start.max(rows.start.into())..own.end.min(rows.end.into()) {
            let z = row as f64 + 0.5;
            let Some([west, east]) = self.span_at(corners, z) else {
                continue;
            };
            for col in (west - 0.5).ceil() as i64..=(east - 0.5).floor() as i64 {
                let (dx, dz) = (col as f64 + 0.5 - a.x, z - a.z);
                let (to_b, to_c) = (dx * ac.z - dz * ac.x, ab.x * dz - ab.z * dx);
                let height = a.y + (to_b * (b.y - a.y) + to_c * (c.y - a.y)) / twice_area;
                add(row as u32, col, [height.clamp(low, high); 2]);
            }
        }
    }

    /// Water lies on top of its bed, and the doubt at a bank goes to the water.
    fn join(&self, below: Piece, above: Piece) -> Piece {
        Piece {
            low: below.low,
            surface: below.surface.max(above.surface),
            ..above
        }
    }
}

impl Sampling {
    /// The least and greatest x that are over the triangle at `z`, if any is.
    fn span_at(&self, corners: [Point3; 3], z: f64) -> Option<[f64; 2]> {
        let mut span: Option<[f64; 2]> = None;
        for side in 0..3 {
            let (from, to) = (corners[side], corners[(side + 1) % 3]);
            let (south, north) = (from.z.min(to.z), from.z.max(to.z));
            if z + self.crack < south || z - self.crack > north {
                continue;
            }
            let x_at = |z: f64| match south == north {
                true => from.x,
                false => {
                    from.x + (to.x - from.x) * (z.clamp(south, north) - from.z) / (to.z - from.z)
                }
            };
            for x in [z - self.crack, z + self.crack].map(x_at) {
                span = Some(span.map_or([x, x], |[west, east]| [west.min(x), east.max(x)]));
            }
        }
        span.map(|[west, east]| [west - self.crack, east + self.crack])
    }
}
