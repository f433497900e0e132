//! Zip-line racks, teleport points, and the map that they stand on.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::obstacles::{Amendment, Amendments};
use super::segment::cells_touched;
use crate::config::RangeRule;
use crate::geo::{Point, Point3, Spot};
use crate::grid::{Grid, Terrain};

/// A mark in whole metres is a corner of its rack's 3 by 3 m base, and which corner is not said.
/// So two racks may be this much nearer on each level axis than their marks, in metres.
const CORNER_SLACK_M: f64 = 2.0;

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
        same_level && self.least_span_m(other) <= reach_m
    }

    /// No rack that this one reaches is further off than this on any one axis.
    pub(crate) fn axis_reach_m(&self) -> f64 {
        self.reach_m + CORNER_SLACK_M
    }

    fn least_span_m(&self, other: &Self) -> f64 {
        let (a, b) = (self.position, other.position);
        if [a.x, a.z, b.x, b.z].iter().any(|it| it.fract() != 0.0) {
            return a.distance(b);
        }
        let [x, z] = [a.x - b.x, a.z - b.z].map(|gap| (gap.abs() - CORNER_SLACK_M).max(0.0));
        Point3::new(x, a.y - b.y, z).distance(Point3::default())
    }
}

/// A line between two racks, named by where they stand. It runs both ways.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Link([Point3; 2]);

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

/// A point that the player can teleport to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Teleport {
    pub name: String,
    /// In a route it always has a height.
    pub position: Spot,
}

/// A grid and the racks on it. It is cheap to clone.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Map {
    /// The ground.
    pub grid: Arc<Grid>,
    /// The player's racks.
    pub racks: Arc<[Rack]>,
    /// `grid` as it is without the amendments.
    pub(crate) base: Arc<Grid>,
    /// Where `grid` differs from its file.
    pub(crate) amendments: Amendments,
    /// Where the character has fallen on earlier trips.
    pub(crate) hazards: Arc<[Spot]>,
    /// Those that are not locked.
    pub(crate) teleports: Arc<[Teleport]>,
}

impl Map {
    /// A map with `racks` on `grid`.
    pub fn new(grid: impl Into<Arc<Grid>>, racks: Vec<Rack>) -> Self {
        let grid = grid.into();
        Self {
            base: Arc::clone(&grid),
            grid,
            racks: racks.into(),
            amendments: Amendments::default(),
            hazards: Arc::default(),
            teleports: Arc::default(),
        }
    }

    /// What it makes of the ground that an end at `spot` would be on.
    pub(crate) fn amendment_under(&self, spot: Spot) -> Option<Amendment> {
        let height = self.grid.ground_height(spot.at, spot.y).or(spot.y);
        self.amendments.at(self.grid.cell_at(spot.at), height)
    }

    pub(crate) fn has_unknown(&self) -> bool {
        (self.grid.all_rows()).any(|row| row.contains(&(Terrain::Unknown as u8)))
    }

    /// The points that are not in a keep-out.
    pub(crate) fn open_teleports(&self) -> impl Iterator<Item = &Teleport> {
        let is_open =
            |it: &&Teleport| self.amendment_under(it.position) != Some(Amendment::KeptOut);
        self.teleports.iter().filter(is_open)
    }

    /// Whether a keep-out lies on the level line from `from` to `to`.
    pub(super) fn crosses_keep_out(&self, from: Spot, to: Point) -> bool {
        cells_touched(&self.grid, from.at, to)
            .any(|cell| self.amendments.at(cell, from.y) == Some(Amendment::KeptOut))
    }

    /// This map with other `amendments`, which lie inside it.
    pub(crate) fn amended(&self, amendments: Amendments) -> Self {
        Self {
            grid: amendments.lay_over(&self.base, Some((&self.amendments, &self.grid))),
            amendments,
            ..self.clone()
        }
    }

    /// This map without the obstacles that were learned, if it has any.
    pub(crate) fn without_learned(&self) -> Option<Self> {
        Some(self.amended(self.amendments.without_obstacles()?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Config;
    use crate::grid::{Meta, Terrain};
    use crate::plan::Planner;

    fn rack([x, y, z]: [f64; 3]) -> Rack {
        Rack::new(Point3::new(x, y, z), 80.0)
    }

    #[test]
    fn only_marks_in_whole_metres_are_taken_for_corners() {
        for (from, to, links) in [
            ([0.0, 0.0, 0.0], [82.0, 0.0, 2.0], true),
            ([0.0, 0.0, 0.0], [83.0, 0.0, 0.0], false),
            ([0.0, 0.0, 0.0], [-50.0, 0.0, 66.0], true),
            ([0.0, 0.0, 0.0], [-51.0, 0.0, 66.0], false),
            ([0.0, 0.0, 0.0], [0.0, 81.0, 0.0], false),
            ([0.5, 0.0, 0.0], [81.5, 0.0, 0.0], false),
            ([0.5, 0.0, 0.0], [80.5, 0.0, 0.0], true),
        ] {
            for (a, b) in [(from, to), (to, from)] {
                let found = rack(a).links_to(&rack(b), RangeRule::Larger);
                assert_eq!(found, links, "{a:?} to {b:?}");
            }
        }
    }

    #[test]
    fn the_planner_has_every_link_between_corner_marks() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut metres = |most| f64::from(random.u8(..most));
        let racks: Vec<Rack> = (0..150)
            .map(|_| rack([metres(250), metres(10), metres(30)]))
            .collect();
        let grid = Grid::filled(30, 250, Terrain::Free, Meta::default());
        let planner = Planner::new(Map::new(grid, racks.clone()), &Config::default());
        for (a, usage) in planner.rack_uses().iter().enumerate() {
            let is_linked = |&b: &usize| a != b && racks[a].links_to(&racks[b], RangeRule::Larger);
            let expected: Vec<_> = (0..racks.len()).filter(is_linked).collect();
            assert_eq!(usage.links, expected);
        }
    }
}
