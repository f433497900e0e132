//! Cuts a level's faces, which may be concave or warped, into triangles.

use earcut::Earcut;
use earcut::utils3d::project3d_to_2d;

use crate::geo::{Point, Point3};

/// Triangles that cover the face with these `corners`, as indices into them. Each has some area.
pub(super) fn triangles(corners: &[Point3]) -> Vec<[usize; 3]> {
    let normal_of = |triangle: [usize; 3]| normal(triangle.map(|index| corners[index]));
    // Renderers fold a warped quad along this diagonal, so that is the shape that its maker saw.
    let halves = [[0, 1, 2], [0, 2, 3]];
    let halves_agree = || {
        let [first, second] = halves.map(normal_of);
        (0..3).map(|axis| first[axis] * second[axis]).sum::<f64>() >= 0.0
    };
    let mut triangles = match corners.len() {
        ..3 => Vec::new(),
        3 => vec![halves[0]],
        4 if halves_agree() => halves.into(),
        _ => cut_in_own_plane(corners),
    };
    triangles.retain(|&triangle| normal_of(triangle) != [0.0; 3]);
    triangles
}

fn cut_in_own_plane(corners: &[Point3]) -> Vec<[usize; 3]> {
    let first = corners[0];
    let near = Vec::from_iter(corners.iter().map(|&at| offset(first, at)));
    let (mut flat, mut indices) = (Vec::new(), Vec::<usize>::new());
    if project3d_to_2d(&near, near.len(), &mut flat) {
        Earcut::new().earcut(flat, &[], &mut indices);
    }
    indices.as_chunks().0.to_vec()
}

/// At right angles to a triangle, and as long as its area is large.
pub(super) fn normal([a, b, c]: [Point3; 3]) -> [f64; 3] {
    let [u, v] = [offset(a, b), offset(a, c)];
    [1, 2, 0].map(|i| (u[i] * v[(i + 1) % 3] - u[(i + 1) % 3] * v[i]) / 2.0)
}

/// The height of a triangle at `point`, if that is inside it as seen from above.
pub(super) fn height_at([a, b, c]: [Point3; 3], point: Point) -> Option<f64> {
    /// A point on a side is in the triangles on both sides of it, however it was rounded.
    const SLACK: f64 = 1e-9;
    let [ab, ac, to] = [b.ground(), c.ground(), point].map(|it| it - a.ground());
    let scale = (ab.x * ac.z - ab.z * ac.x).recip();
    let (of_b, of_c) = (
        (to.x * ac.z - to.z * ac.x) * scale,
        (ab.x * to.z - ab.z * to.x) * scale,
    );
    (of_b >= -SLACK && of_c >= -SLACK && of_b + of_c <= 1.0 + SLACK)
        .then_some(a.y + of_b * (b.y - a.y) + of_c * (c.y - a.y))
}

pub(super) fn offset(from: Point3, to: Point3) -> [f64; 3] {
    [to.x - from.x, to.y - from.y, to.z - from.z]
}

pub(super) fn length(vector: [f64; 3]) -> f64 {
    vector.iter().map(|part| part * part).sum::<f64>().sqrt()
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use proptest::prelude::*;

    use super::*;

    fn area(corners: &[Point3]) -> f64 {
        let of = |triangle: [usize; 3]| length(normal(triangle.map(|index| corners[index])));
        triangles(corners).into_iter().map(of).sum()
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_face_keeps_its_area_in_any_plane_from_any_corner_and_either_way_round(
            spokes in prop::collection::vec((0.0..0.9_f64, 1.0..20.0_f64), 4..120),
            (yaw, tilt) in (0.0..TAU, prop_oneof![Just(0.0), Just(TAU / 4.0), 0.0..TAU]),
            (first, is_reversed, is_doubled) in any::<(prop::sample::Index, bool, bool)>(),
            warp_m in prop_oneof![Just(0.0), Just(1e-3)],
        ) {
            let step = TAU / spokes.len() as f64;
            let star = Vec::from_iter((0..).zip(&spokes).map(|(index, &(late, radius))| {
                let angle = (f64::from(index) + late) * step;
                [radius * angle.cos(), radius * angle.sin()]
            }));
            let sides = star.iter().zip(star.iter().cycle().skip(1));
            let expected: f64 = sides.map(|(a, b)| (a[0] * b[1] - a[1] * b[0]) / 2.0).sum();

            let mut corners = Vec::from_iter(star.iter().map(|&[u, v]| {
                let off = warp_m * (u * v / 50.0).sin();
                let (y, w) = (v * tilt.sin() + off * tilt.cos(), v * tilt.cos() - off * tilt.sin());
                Point3::new(5e3 + u * yaw.cos() - w * yaw.sin(), y, u * yaw.sin() + w * yaw.cos())
            }));
            corners.rotate_left(first.index(star.len()));
            if is_reversed {
                corners.reverse();
            }
            if is_doubled {
                corners.insert(1, corners[1]);
            }
            let error = (area(&corners) / expected - 1.0).abs();
            prop_assert!(error < 1e-9 + warp_m, "{error}");
        }
    }

    #[test]
    fn a_warped_quad_folds_along_the_diagonal_from_its_first_corner() {
        let [a, b, c, d] = [(0., 0., 0.), (4., 1., 0.), (4., 0., 4.), (0., 1., 4.)]
            .map(|(x, y, z)| Point3::new(x, y, z));
        for quad in [[a, b, c, d], [a, d, c, b]] {
            assert_eq!(triangles(&quad), [[0, 1, 2], [0, 2, 3]]);
        }
    }

    #[test]
    fn a_face_with_no_area_has_no_triangles() {
        for count in 0..8 {
            for step in [0.0, 1.0] {
                let at = |index| Point3::new(f64::from(index) * step, 2.0, 3.0);
                assert!(triangles(&Vec::from_iter((0..count).map(at))).is_empty());
            }
        }
    }
}
