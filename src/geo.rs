//! World points and bearings: x east, z north, y up, in metres.
//!
//! Trigonometry goes through `libm`, so that a recording made on one system
//! replays bit for bit on another.

pub(crate) mod flat;

use std::fmt;
use std::ops::{Add, AddAssign, Mul, Sub};

use serde::{Deserialize, Serialize};

/// The largest coordinate accepted from a file, a socket or an operator, in metres.
pub(crate) const MAX_COORDINATE_M: f64 = 1e7;

/// Whether `metres` is finite and of a size that a world can have.
pub(crate) fn is_coordinate(metres: f64) -> bool {
    metres.abs() <= MAX_COORDINATE_M
}

/// `metres`, but never one that would be shown as "-0.0".
fn tenths(metres: f64) -> f64 {
    if metres.abs() < 0.05 { 0.0 } else { metres }
}

/// A place on the ground, or the step between two. In JSON it is `[x, z]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "[f64; 2]", into = "[f64; 2]")]
#[non_exhaustive]
pub struct Point {
    /// Metres east.
    pub x: f64,
    /// Metres north.
    pub z: f64,
}

impl Point {
    /// The point `x` metres east and `z` metres north of the origin.
    pub const fn new(x: f64, z: f64) -> Self {
        Self { x, z }
    }

    /// The straight-line distance to `other`, in metres.
    pub fn distance(self, other: Self) -> f64 {
        (other - self).length()
    }

    /// The direction in which `other` lies.
    pub fn bearing_to(self, other: Self) -> Bearing {
        (other - self).bearing()
    }

    pub(crate) fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    pub(crate) fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.z * other.z
    }

    pub(crate) fn bearing(self) -> Bearing {
        Bearing::new(libm::atan2(self.x, self.z).to_degrees())
    }

    /// The point that is `share` of the way to `other`.
    pub(crate) fn lerp(self, other: Self, share: f64) -> Self {
        self + (other - self) * share
    }

    /// This step turned a quarter circle clockwise.
    pub(crate) fn to_right(self) -> Self {
        Self::new(self.z, -self.x)
    }

    /// This step at length 1, or zero if it has no length.
    pub(crate) fn unit(self) -> Self {
        let length = self.length();
        if length > 1e-12 {
            self * (1.0 / length)
        } else {
            Self::default()
        }
    }

    /// The nearest point to this one on the segment from `a` to `b`.
    pub(crate) fn nearest_on(self, a: Self, b: Self) -> Self {
        let step = b - a;
        let squared = step.dot(step);
        if squared == 0.0 {
            return a;
        }
        a.lerp(b, ((self - a).dot(step) / squared).clamp(0.0, 1.0))
    }

    pub(crate) fn is_valid(self) -> bool {
        is_coordinate(self.x) && is_coordinate(self.z)
    }
}

impl Add for Point {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.z + other.z)
    }
}

impl AddAssign for Point {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Point {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.z - other.z)
    }
}

impl Mul<f64> for Point {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.z * factor)
    }
}

impl From<[f64; 2]> for Point {
    fn from([x, z]: [f64; 2]) -> Self {
        Self::new(x, z)
    }
}

impl From<Point> for [f64; 2] {
    fn from(point: Point) -> Self {
        [point.x, point.z]
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.1}, {:.1}", tenths(self.x), tenths(self.z))
    }
}

/// A place with a height. In JSON it is `[x, y, z]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "[f64; 3]", into = "[f64; 3]")]
#[non_exhaustive]
pub struct Point3 {
    /// Metres east.
    pub x: f64,
    /// Metres up.
    pub y: f64,
    /// Metres north.
    pub z: f64,
}

impl Point3 {
    /// The point `x` metres east, `y` up and `z` north of the origin.
    pub const fn new(x: f64, y: f64, z: f64) -> Self {
        Self { x, y, z }
    }

    /// The place on the ground beneath this point.
    pub const fn ground(self) -> Point {
        Point::new(self.x, self.z)
    }

    /// The straight-line distance to `other`, in metres.
    pub fn distance(self, other: Self) -> f64 {
        let (dx, dy, dz) = (other.x - self.x, other.y - self.y, other.z - self.z);
        (dx * dx + dy * dy + dz * dz).sqrt()
    }

    /// How far above the level `other` is seen from here, in degrees.
    pub(crate) fn pitch_to(self, other: Self) -> f64 {
        libm::atan2(other.y - self.y, self.ground().distance(other.ground())).to_degrees()
    }

    pub(crate) fn is_valid(self) -> bool {
        self.ground().is_valid() && is_coordinate(self.y)
    }
}

impl From<[f64; 3]> for Point3 {
    fn from([x, y, z]: [f64; 3]) -> Self {
        Self::new(x, y, z)
    }
}

impl From<Point3> for [f64; 3] {
    fn from(point: Point3) -> Self {
        [point.x, point.y, point.z]
    }
}

impl fmt::Display for Point3 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y, z] = [self.x, self.y, self.z].map(tenths);
        write!(f, "{x:.1}, {y:.1}, {z:.1}")
    }
}

/// A place on the ground, with its height if that is known. In JSON it is `[x, z]` or `[x, y, z]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<f64>", into = "Vec<f64>")]
pub struct Spot {
    /// Where it is, as seen from above.
    pub at: Point,
    /// On a terrain, it picks the floor.
    pub y: Option<f64>,
}

impl Spot {
    /// The place at `at`, at height `y`.
    pub const fn new(at: Point, y: Option<f64>) -> Self {
        Self { at, y }
    }

    pub(crate) fn point3(self) -> Option<Point3> {
        Some(Point3::new(self.at.x, self.y?, self.at.z))
    }

    /// In a straight line, which is level unless both heights are known.
    pub fn distance(self, other: Self) -> f64 {
        let rise_m = self.y.zip(other.y).map_or(0.0, |(from, to)| to - from);
        libm::hypot(self.at.distance(other.at), rise_m)
    }

    /// Whether the two heights are within `reach_m`, or either is not known.
    pub(crate) fn is_level_with(self, y: Option<f64>, reach_m: f64) -> bool {
        self.y.zip(y).is_none_or(|(a, b)| (a - b).abs() <= reach_m)
    }

    pub(crate) fn is_valid(self) -> bool {
        self.at.is_valid() && self.y.is_none_or(is_coordinate)
    }
}

impl From<Point> for Spot {
    fn from(at: Point) -> Self {
        Self::new(at, None)
    }
}

impl From<Point3> for Spot {
    fn from(point: Point3) -> Self {
        Self::new(point.ground(), Some(point.y))
    }
}

impl TryFrom<Vec<f64>> for Spot {
    type Error = &'static str;

    fn try_from(numbers: Vec<f64>) -> Result<Self, Self::Error> {
        match numbers[..] {
            [x, z] => Ok(Point::new(x, z).into()),
            [x, y, z] => Ok(Point3::new(x, y, z).into()),
            _ => Err("a point is [x, z] or [x, y, z]"),
        }
    }
}

impl From<Spot> for Vec<f64> {
    fn from(spot: Spot) -> Self {
        let numbers = [Some(spot.at.x), spot.y, Some(spot.at.z)];
        numbers.into_iter().flatten().collect()
    }
}

impl fmt::Display for Spot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.point3() {
            Some(point) => point.fmt(f),
            None => self.at.fmt(f),
        }
    }
}

/// A compass direction: 0 is north and degrees run clockwise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "f64", into = "f64")]
pub struct Bearing(f64);

impl Bearing {
    /// The direction `degrees` clockwise from north. Any number of whole turns is dropped.
    pub fn new(degrees: f64) -> Self {
        let wrapped = degrees.rem_euclid(360.0);
        // A tiny negative angle rounds up to a whole turn.
        Self(if wrapped >= 360.0 { 0.0 } else { wrapped })
    }

    /// Degrees clockwise from north, from 0 up to but not including 360.
    pub const fn degrees(self) -> f64 {
        self.0
    }

    /// The shorter turn to `other`, in degrees from -180 to 180; positive is clockwise.
    pub fn turn_to(self, other: Self) -> f64 {
        Self::new(other.0 - self.0 + 180.0).0 - 180.0
    }

    pub(crate) fn turned(self, degrees: f64) -> Self {
        Self::new(self.0 + degrees)
    }

    /// A step of one metre this way.
    pub(crate) fn step(self) -> Point {
        let (sin, cos) = libm::sincos(self.0.to_radians());
        Point::new(sin, cos)
    }
}

impl From<f64> for Bearing {
    fn from(degrees: f64) -> Self {
        Self::new(degrees)
    }
}

impl From<Bearing> for f64 {
    fn from(bearing: Bearing) -> Self {
        bearing.0
    }
}

/// The height at `x` of the line through `knots`, whose x rises. It is level beyond their ends.
pub(crate) fn interpolate(knots: &[[f64; 2]], x: f64) -> f64 {
    let rise = |pair: &[[f64; 2]]| {
        let ([from_x, from_y], [to_x, to_y]) = (pair[0], pair[1]);
        (to_y - from_y) * ((x - from_x) / (to_x - from_x)).clamp(0.0, 1.0)
    };
    knots.first().map_or(0.0, |first| first[1]) + knots.windows(2).map(rise).sum::<f64>()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bearings_run_clockwise_from_north() {
        let here = Point::new(3.0, 4.0);
        for (dx, dz, degrees) in [(0, 1, 0.0), (1, 0, 90.0), (0, -1, 180.0), (-1, 0, 270.0)] {
            let step = Point::new(dx.into(), dz.into());
            assert_eq!(here.bearing_to(here + step).degrees(), degrees);
            assert!(Bearing::new(degrees).step().distance(step) < 1e-12);
        }
    }

    #[test]
    fn a_turn_takes_the_short_way_round() {
        assert_eq!(Bearing::new(350.0).turn_to(Bearing::new(10.0)), 20.0);
        assert_eq!(Bearing::new(10.0).turn_to(Bearing::new(-370.0)), -20.0);
        assert_eq!(Bearing::new(-1e-20).degrees(), 0.0);
    }

    #[test]
    fn coordinates_are_finite_and_bounded() {
        assert!(Point::new(-1e6, 0.0).is_valid());
        for bad in [f64::NAN, f64::INFINITY, -1e300] {
            assert!(!Point3::new(0.0, bad, 0.0).is_valid());
        }
    }
}
