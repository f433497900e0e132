//! Zip-line racks, and the map that they stand on.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::amendments::Amendments;
use crate::config::RangeRule;
use crate::geo::{Point, Point3};
use crate::grid::Grid;

/// One end of a zip line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rack {
    /// Where it stands.
    pub position: Point3,
    /// How far its lines reach, in metres.
    pub reach_m: f64,
    /// The storey or region that it is in, if known.
    pub level_id: Option<String>,
}

impl Rack {
    /// A rack on no particular level.
    pub fn new(position: Point3, reach_m: f64) -> Self {
        Self {
            position,
            reach_m,
            level_id: None,
        }
    }

    /// Whether a line runs between this rack and `other`.
    pub(crate) fn links_to(&self, other: &Self, rule: RangeRule) -> bool {
        let same_level = match (&self.level_id, &other.level_id) {
            (Some(ours), Some(theirs)) => ours == theirs,
            _ => true,
        };
        let reach_m = match rule {
            RangeRule::Larger => self.reach_m.max(other.reach_m),
            RangeRule::Both => self.reach_m.min(other.reach_m),
        };
        same_level && self.position.distance(other.position) <= reach_m
    }
}

/// A line between two racks, named by where they stand. It runs both ways.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Link([Point3; 2]);

impl Link {
    /// The line between the racks at `a` and `b`.
    pub const fn new(a: Point3, b: Point3) -> Self {
        Self([a, b])
    }

    /// Where its two racks stand.
    pub const fn ends(self) -> [Point3; 2] {
        self.0
    }
}

impl PartialEq for Link {
    fn eq(&self, other: &Self) -> bool {
        let [a, b] = other.0;
        self.0 == [a, b] || self.0 == [b, a]
    }
}

/// A grid and the racks on it. It is cheap to clone.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Map {
    /// The ground.
    pub grid: Arc<Grid>,
    /// The player's racks.
    pub racks: Arc<[Rack]>,
    /// Where `grid` differs from its file.
    pub(crate) amendments: Amendments,
    /// Where the character has fallen on earlier trips.
    pub(crate) hazards: Arc<[Point]>,
}

impl Map {
    /// A map with `racks` on `grid`.
    pub fn new(grid: impl Into<Arc<Grid>>, racks: Vec<Rack>) -> Self {
        Self {
            grid: grid.into(),
            racks: racks.into(),
            amendments: Amendments::default(),
            hazards: Arc::default(),
        }
    }

    /// This map without the obstacles that were learned, if it has any.
    pub(crate) fn doubted(&self) -> Option<Self> {
        let amendments = self.amendments.doubted()?;
        Some(Self {
            grid: amendments.lay_over(&self.grid, Some((&self.amendments, &self.grid))),
            amendments,
            ..self.clone()
        })
    }
}
