//! What a level's shape says of the axes and the unit that it was made in. An `.obj` names neither.

use super::faces::{length, normal, offset};
use super::mesh::Mesh;

/// A level that looks this many times as much like ground from z as from any other side is z-up.
/// Upright stairwells and tall corridors reach 3.6, and sample levels on their side 4.9 and more.
const GROUND_LIKENESS_RATIO: f64 = 4.0;
/// A level that is no taller than this is a storey, however narrow it is.
const STOREY_M: f64 = 5.0;
/// Ground at the very bottom of a level counts five times as much as ground at its very top.
const LOWEST_SHARE: f64 = 0.25;
/// In centimetres, the smallest room is this wide and this tall, and a usual face this long.
const ROOM_WIDTH_CM: f64 = 300.0;
const ROOM_HEIGHT_CM: f64 = 100.0;
const USUAL_SIDE_CM: f64 = 100.0;
/// Few levels in metres are both this wide and made of faces this long.
const VAST_M: f64 = 1000.0;
const COARSE_SIDE_M: f64 = 10.0;

/// Each array is along x, y and z.
pub(super) struct Shape {
    extent: [f64; 3],
    /// How much there is to see from that side, and the more the further back it lies.
    ground_likeness: [f64; 3],
    /// The median of the triangles' longest sides.
    usual_side: f64,
}

impl Shape {
    /// `mesh` has a triangle.
    pub fn of(mesh: &Mesh) -> Self {
        let (mut low, mut high) = ([f64::MAX; 3], [f64::MIN; 3]);
        let (mut facing, mut moment, mut sides) = ([0.0; 3], [0.0; 3], Vec::new());
        for &(triangle, _) in &mesh.triangles {
            let corners @ [a, b, c] = mesh.corners(triangle);
            for (axis, area) in normal(corners).map(f64::abs).into_iter().enumerate() {
                for along in corners.map(|at| [at.x, at.y, at.z][axis]) {
                    (low[axis], high[axis]) = (low[axis].min(along), high[axis].max(along));
                    moment[axis] += area * along / 3.0;
                }
                facing[axis] += area;
            }
            let lengths = [offset(a, b), offset(b, c), offset(c, a)].map(length);
            sides.push(lengths.into_iter().fold(0.0, f64::max) as f32);
        }
        let extent = [0, 1, 2].map(|axis| high[axis] - low[axis]);
        let ground_likeness = [0, 1, 2].map(|axis| {
            let outline = facing[axis].min(extent[(axis + 1) % 3] * extent[(axis + 2) % 3]);
            let share_up = match facing[axis] * extent[axis] > 0.0 {
                true => (moment[axis] / facing[axis] - low[axis]) / extent[axis],
                false => 0.0,
            };
            outline / (LOWEST_SHARE + share_up)
        });
        let middle = sides.len() / 2;
        Self {
            extent,
            ground_likeness,
            usual_side: (*sides.select_nth_unstable_by(middle, f32::total_cmp).1).into(),
        }
    }

    pub fn width_m(&self) -> f64 {
        self.extent[0].max(self.extent[2])
    }

    pub fn looks_z_up(&self) -> bool {
        let [x, y, z] = self.ground_likeness;
        self.extent[1] > STOREY_M && z > GROUND_LIKENESS_RATIO * x.max(y)
    }

    pub fn looks_in_centimetres(&self) -> bool {
        self.width_m() >= ROOM_WIDTH_CM
            && self.extent[1] >= ROOM_HEIGHT_CM
            && self.usual_side >= USUAL_SIDE_CM
    }

    pub fn is_vast(&self) -> bool {
        self.width_m() >= VAST_M
    }

    /// With nothing tall in it, a room in centimetres is just like a plain in metres.
    pub fn may_be_in_centimetres(&self) -> bool {
        self.is_vast() && self.usual_side >= COARSE_SIDE_M
    }
}
