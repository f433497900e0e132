//! How a pack's triangles hang together: as its lists say, and across its hairline cracks.

use crate::geo::{Point, Point3};
use crate::grid::terrain::mesh::{Frame, Mesh, Piece};
use crate::grid::terrain::navmesh::Joints;

/// Surfaces that touch are joined if they are this near in height, as MaaEnd has it. In metres.
const STEP_M: f32 = 0.502;
/// They touch along more than this many times a crack's width, which two corners do not.
const LEAST_TOUCH_CRACKS: f64 = 2.0;

/// One zone of a pack.
pub(super) struct ZoneJoints<'a> {
    pub mesh: &'a Mesh,
    /// Those of each of its triangles, numbered in the whole pack.
    pub neighbours: &'a [[u32; 3]],
    /// The number of its first triangle there.
    pub first: u32,
}

impl Joints for ZoneJoints<'_> {
    /// A wall leaves a gap of twice a body's radius.
    const CRACK_M: f64 = 0.1;

    fn face_of(&self, triangle: u32) -> u32 {
        triangle
    }

    fn neighbours(&self, face: u32) -> impl Iterator<Item = u32> {
        (self.neighbours[face as usize].iter()).filter_map(|it| it.checked_sub(self.first))
    }

    fn meet(&self, pieces: [&Piece; 2], frame: &Frame) -> bool {
        if (pieces[0].high - pieces[1].high).abs() > STEP_M {
            return false;
        }
        let [a, b] = pieces.map(|piece| {
            let corners = self
                .mesh
                .corners(self.mesh.triangles[piece.triangle as usize].0);
            frame.in_cells(corners).map(Point3::ground)
        });
        let (row, col) = (pieces[0].cell / frame.cols, pieces[0].cell % frame.cols);
        let middle = Point::new(f64::from(col) + 0.5, f64::from(row) + 0.5);
        let crack = Self::CRACK_M / frame.meta.cell_size;
        let has_side_on = |ours: [Point; 3], theirs| {
            (0..3).any(|side| runs_along([ours[side], ours[(side + 1) % 3]], theirs, middle, crack))
        };
        has_side_on(a, b) || has_side_on(b, a) || contains(a, middle) && contains(b, middle)
    }
}

/// For each side of a triangle, a point on it and the way in from it.
fn insides(corners @ [a, b, c]: [Point; 3]) -> [(Point, Point); 3] {
    let turn = (b - a).to_right().dot(c - a).signum();
    [0, 1, 2].map(|side| {
        let along = corners[(side + 1) % 3] - corners[side];
        (corners[side], along.unit().to_right() * turn)
    })
}

fn contains(triangle: [Point; 3], point: Point) -> bool {
    (insides(triangle).iter()).all(|&(on, inward)| inward.dot(point - on) > 0.0)
}

/// Whether enough of `side` is within `crack` of `triangle`, near `middle`. All are in cells.
fn runs_along([from, to]: [Point; 2], triangle: [Point; 3], middle: Point, crack: f64) -> bool {
    let axes = [(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)].map(|(x, z)| Point::new(x, z));
    // The triangle's box blunts its corners, which its widened sides alone would draw far out.
    let boxed = axes.map(|inward| {
        let least = (triangle.iter()).fold(f64::MAX, |least, it| least.min(inward.dot(*it)));
        (inward * least.max(inward.dot(middle) - 1.0), inward)
    });
    let (mut first, mut last) = (0.0_f64, 1.0_f64);
    for (on, inward) in insides(triangle).into_iter().chain(boxed) {
        let [start, end] = [from, to].map(|at| inward.dot(at - on) + crack);
        match (start < 0.0, end < 0.0) {
            (true, true) => return false,
            (true, false) => first = first.max(start / (start - end)),
            (false, true) => last = last.min(start / (start - end)),
            (false, false) => {}
        }
    }
    let length = from.distance(to);
    (last - first) * length > (LEAST_TOUCH_CRACKS * crack).min(0.9 * length).min(0.9)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geo::Bearing;
    use crate::grid::terrain::tests::{half_metre, walks};
    use crate::grid::terrain::{Surface, navmesh};

    /// Whether one gets from a yard to another, which begins at `corner` and is listed beside none.
    fn are_joined(corner: [f64; 3], random: &mut fastrand::Rng) -> bool {
        let ahead = Bearing::new(360.0 * random.f64()).step();
        let shift = Point::new(random.f64(), random.f64());
        let placed = |[x, y, z]: [f64; 3], [east, north]: [f64; 2]| {
            let at = shift + ahead.to_right() * (x + east) + ahead * (z + north);
            [at.x, y, at.z].map(|it| it as f32)
        };
        let (yards, mut mesh) = ([[-4.0, 0.0, 0.0], corner], Mesh::default());
        for (first, yard) in [0, 4].into_iter().zip(yards) {
            let square = [[0.0, 0.0], [4.0, 0.0], [4.0, 4.0], [0.0, 4.0]];
            mesh.vertices.extend(square.map(|it| placed(yard, it)));
            let halves = [[0, 1, 2], [0, 2, 3]].map(|half| half.map(|it| first + it));
            mesh.triangles
                .extend(halves.map(|it| (it, Surface::Ground)));
        }
        let joints = ZoneJoints {
            mesh: &mesh,
            neighbours: &[[u32::MAX; 3]; 4],
            first: 0,
        };
        let terrain = navmesh::floors(&mesh, &joints, half_metre(), &|_, _| {}).unwrap();
        let [from, to] = yards.map(|yard| placed(yard, [2.0, 2.0]));
        walks(&terrain, from, to)
    }

    #[test]
    fn surfaces_join_across_a_crack_or_a_step_and_not_across_a_wall_a_ledge_or_a_corner() {
        let random = &mut fastrand::Rng::with_seed(1);
        for _ in 0..50 {
            for (corner, joins) in [
                ([0.06, 0.0, 3.5], true),
                ([0.0, 0.5, 0.0], true),
                ([-1.0, 0.2, 1.0], true),
                ([0.2, 0.0, 0.0], false),
                ([0.0, 0.6, 0.0], false),
                ([0.0, 0.0, 4.0], false),
            ] {
                assert_eq!(are_joined(corner, random), joins, "{corner:?}");
            }
        }
    }
}
