//! Ground as a game surveys it, with any number of floors to a column, and the flat grid made of it.

mod flatten;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

pub(crate) use flatten::flatten;

use crate::geo::Point3;

/// A surface with open space above it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Floor {
    pub height_m: f64,
    pub headroom_m: f64,
    /// The depth of the water on it.
    pub water_m: f64,
    pub kind: FloorKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FloorKind {
    Ground,
    /// Part of a tree.
    Foliage,
    /// Under lava or fire.
    Harmful,
}

impl Floor {
    fn ceiling_m(self) -> f64 {
        self.height_m + self.headroom_m
    }
}

/// A column a metre square, by the x and z of its middle.
pub(crate) type Column = [i32; 2];

/// The floors of each column that has been seen, lowest first.
pub(crate) type Survey = HashMap<Column, Vec<Floor>>;

/// A place on top of the ground near the middle of `survey`, for when nobody stands in it.
pub(crate) fn middle(survey: &Survey) -> Point3 {
    let count = survey.len().max(1) as i64;
    let mean = [0, 1].map(|axis| survey.keys().map(|at| i64::from(at[axis])).sum::<i64>() / count);
    let tops = survey.iter().filter_map(|(&column, floors)| {
        let top = floors
            .iter()
            .rfind(|floor| floor.kind == FloorKind::Ground)?;
        (top.water_m == 0.0).then_some((column, top.height_m))
    });
    let far = |[x, z]: Column| (i64::from(x) - mean[0]).abs() + (i64::from(z) - mean[1]).abs();
    let nearest = tops.min_by_key(|&(column, _)| (far(column), column));
    nearest.map_or(Point3::default(), |([x, z], y)| {
        Point3::new(x.into(), y, z.into())
    })
}
