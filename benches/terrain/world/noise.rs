//! Randomness that depends only on a seed and a place.

use gridpilot::geo::Point;

/// A number from 0 to 1 for one square of a lattice.
pub fn chance(seed: u64, [col, row]: [i64; 2]) -> f64 {
    let square = ((col as u64) << 32) ^ u64::from(row as u32);
    let mut rng = fastrand::Rng::with_seed(seed);
    fastrand::Rng::with_seed(rng.u64(..) ^ square.wrapping_mul(0x9E37_79B9_7F4A_7C15)).f64()
}

/// The square of side `side_m` that `at` is in, and how far across it, from 0 to 1.
pub fn square(at: Point, side_m: f64) -> ([i64; 2], [f64; 2]) {
    let along = [at.x / side_m, at.z / side_m];
    (
        along.map(|it| it.floor() as i64),
        along.map(|it| it - it.floor()),
    )
}

/// What lies between the values at four corners of a lattice.
pub fn between(corner: impl Fn([i64; 2]) -> f64, [col, row]: [i64; 2], across: [f64; 2]) -> f64 {
    let along_row = |row| lerp(corner([col, row]), corner([col + 1, row]), across[0]);
    lerp(along_row(row), along_row(row + 1), across[1])
}

pub fn lerp(from: f64, to: f64, share: f64) -> f64 {
    from + (to - from) * share
}

/// From about -1 to 1, in swells `size_m` apart with finer ones on them.
pub fn swell(seed: u64, at: Point, size_m: f64) -> f64 {
    // Turned, so that nothing follows the grid's rows.
    let octave = |seed, size_m, (sin, cos): (f64, f64)| {
        let turned = Point::new(cos * at.x - sin * at.z, sin * at.x + cos * at.z);
        let (square, across) = square(turned, size_m);
        let eased = across.map(|it| it * it * (3.0 - 2.0 * it));
        2.0 * between(|corner| chance(seed, corner), square, eased) - 1.0
    };
    0.8 * octave(seed, size_m, (0.6, 0.8)) + 0.2 * octave(!seed, size_m / 3.1, (-0.28, 0.96))
}
