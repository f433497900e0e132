//! What the planner answers.

use serde::{Deserialize, Serialize};

use super::map::{Map, Teleport};
use super::request::Request;
use crate::geo::{Point, Point3, Spot};

/// A way from a start to a goal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Route {
    /// The cell path's cost, in cells.
    pub cost: f64,
    /// Whether no route costs less.
    pub optimal: bool,
    /// Metres walked and ridden.
    pub length_m: f64,
    /// The expected time, in seconds.
    pub eta_s: f64,
    /// The corners, from the start to the goal. There are at least two.
    pub waypoints: Vec<Point>,
    /// On a terrain, the height of each waypoint.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub heights: Vec<f64>,
    /// The jumps and drops, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) leaps: Vec<Leap>,
    /// The waypoints at which a passage one cell wide begins.
    pub narrow_entries: Vec<usize>,
    /// The legs that are ridden, in order.
    pub zip_chains: Vec<ZipChain>,
    /// Where the leg from the first waypoint to the second is teleported to, if it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) teleport: Option<Teleport>,
    /// For each of the request's `via`, the waypoint at which it is passed or left out.
    #[serde(skip)]
    pub(crate) via_at: Vec<usize>,
    /// How far the start was moved to reach a passable cell, in metres.
    pub start_snap_m: f64,
    /// How far the goal was moved to reach a passable cell, in metres.
    pub goal_snap_m: f64,
    /// How many nodes the search expanded.
    pub expanded: u64,
    /// Anything else that the operator should know.
    pub notes: Vec<String>,
}

/// A part of a route that is on foot, with the jumps and drops that are made in passing.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Walk {
    /// There is at least one. The other fields go by these.
    pub waypoints: Vec<Point>,
    /// Empty on a flat grid.
    pub heights: Vec<f64>,
    pub narrow_entries: Vec<usize>,
    pub leaps: Vec<Leap>,
}

/// A part of a route that is travelled in one way.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Leg {
    Walk(Walk),
    /// From the last waypoint of the walk before to the first of the walk after.
    Ride {
        racks: Vec<Point3>,
    },
    /// The same, for a jump or a drop that is too far to make in passing.
    Leap {
        kind: LeapKind,
        ends: [Point3; 2],
    },
    /// The same, after a first walk of one point.
    Teleport(Teleport),
}

// The public fields are the legs laid flat. Callers can edit and deserialize those,
// so no second copy is kept that could disagree with them.
impl Route {
    /// Adds `leg` at the end. The first must be a walk, if only of one point.
    pub(super) fn push(&mut self, leg: Leg) {
        let first = self.waypoints.len();
        match leg {
            Leg::Walk(walk) => {
                self.waypoints.extend(walk.waypoints);
                self.heights.extend(walk.heights);
                let entries = walk.narrow_entries.iter().map(|entry| first + entry);
                self.narrow_entries.extend(entries);
                let leaps = walk.leaps.iter().map(|&leap| Leap {
                    from: first + leap.from,
                    ..leap
                });
                self.leaps.extend(leaps);
            }
            Leg::Ride { racks } => self.zip_chains.push(ZipChain {
                board_at: first - 1,
                racks,
            }),
            Leg::Leap { kind, .. } => self.leaps.push(Leap {
                from: first - 1,
                kind,
                is_in_passing: false,
            }),
            Leg::Teleport(to) => self.teleport = Some(to),
        }
    }

    /// The legs in order. A walk comes before each leg of another kind.
    pub(crate) fn legs(&self) -> Vec<Leg> {
        let (mut legs, mut first) = (Vec::new(), 0);
        for last in 0..self.waypoints.len() {
            let next = self.leg_from(last);
            if next.is_some() || last + 1 == self.waypoints.len() {
                let entries = self.narrow_entries.iter();
                let own = entries.filter(|entry| (first..=last).contains(entry));
                let leaps = self
                    .leaps
                    .iter()
                    .filter(|leap| (first..last).contains(&leap.from));
                legs.push(Leg::Walk(Walk {
                    waypoints: self.waypoints[first..=last].to_vec(),
                    heights: self.heights.get(first..=last).unwrap_or_default().to_vec(),
                    narrow_entries: own.map(|entry| entry - first).collect(),
                    leaps: leaps
                        .map(|&leap| Leap {
                            from: leap.from - first,
                            ..leap
                        })
                        .collect(),
                }));
                legs.extend(next);
                first = last + 1;
            }
        }
        legs
    }

    /// The waypoint with this index, and on a terrain its height.
    pub(crate) fn spot(&self, index: usize) -> Option<Spot> {
        let height = self.heights.get(index).copied();
        Some(Spot::new(*self.waypoints.get(index)?, height))
    }

    pub(crate) fn end(&self) -> Spot {
        let last = self.waypoints.len() - 1;
        Spot::new(self.waypoints[last], self.heights.get(last).copied())
    }

    /// The leg that leaves `waypoint`, unless the way on is walked.
    pub(super) fn leg_from(&self, waypoint: usize) -> Option<Leg> {
        if let (0, Some(to)) = (waypoint, &self.teleport) {
            return Some(Leg::Teleport(to.clone()));
        }
        let is_own = |leap: &&Leap| leap.from == waypoint && !leap.is_in_passing;
        if let Some(&Leap { kind, .. }) = self.leaps.iter().find(is_own) {
            let end = |index| self.spot(index)?.point3();
            let ends = [end(waypoint)?, end(waypoint + 1)?];
            return Some(Leg::Leap { kind, ends });
        }
        let chain = self.zip_chains.iter().find(|it| it.board_at == waypoint)?;
        let racks = chain.racks.clone();
        Some(Leg::Ride { racks })
    }
}

/// A jump or a drop, from the waypoint `from` to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Leap {
    pub from: usize,
    pub kind: LeapKind,
    /// Whether it is a short hop that needs no stop, and may be crossed at any angle.
    #[serde(default)]
    pub is_in_passing: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum LeapKind {
    Jump,
    Drop,
}

/// One ride, from boarding to dismount.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ZipChain {
    /// The ride goes from this waypoint to the next.
    pub board_at: usize,
    /// The racks on the way. There are at least two.
    pub racks: Vec<Point3>,
}

/// What a search came to; `None` if it was cancelled.
pub(super) type Planned = Option<Result<Route, Failure>>;

/// Why one of the many searches that a request may take gave no route. Finding out more can
/// take another search, so only the failure that is answered with is made a [`NoRoute`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Failure {
    StartBlocked(Spot),
    GoalBlocked,
    /// Nothing leads from this start to the goal.
    Apart(Spot),
    Cap,
    Memory {
        expanded: u64,
    },
}

/// Why there is no route.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct NoRoute {
    /// The kind of failure.
    pub reason: NoRouteReason,
    /// The cause and the way out, for people.
    pub message: String,
}

/// The kinds of failure to plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum NoRouteReason {
    /// Nothing connects the two ends.
    Unreachable,
    /// Only unknown cells connect them.
    UnknownForbidden,
    /// The search gave up at `planner.max_expand`.
    ExpansionCap,
    /// The start has no passable cell near it.
    StartBlocked,
    /// The goal has no passable cell near it.
    GoalBlocked,
    /// The system had no more memory for the search.
    OutOfMemory,
}

/// Where a navigator gets its routes: searched on the spot, or on other threads.
pub trait RouteSource {
    /// Starts a search, and drops any earlier one.
    fn request(&mut self, request: Request);

    /// The answer to the latest request, once, as soon as it is there. Never waits.
    fn poll(&mut self) -> Option<Result<Route, NoRoute>>;

    /// Plans on the map with this id from now on, if there is one.
    fn switch_map(&mut self, _map_id: &str) -> Option<Map> {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn legs_are_read_back_as_they_were_added() {
        let walk = |metres: &[f64], narrow_entries: &[usize]| {
            Leg::Walk(Walk {
                waypoints: metres.iter().map(|&x| Point::new(x, 0.0)).collect(),
                narrow_entries: narrow_entries.to_vec(),
                ..Walk::default()
            })
        };
        let ride = |metres: [f64; 2]| Leg::Ride {
            racks: metres.map(|x| Point3::new(x, 0.0, 0.0)).to_vec(),
        };
        let legs = [
            walk(&[0.0], &[]),
            ride([0.0, 40.0]),
            walk(&[40.0, 42.0, 45.0], &[1]),
            ride([45.0, 90.0]),
            walk(&[90.0, 95.0], &[0]),
        ];
        let mut route: Route = serde_json::from_value(serde_json::json!({
            "cost": 0, "optimal": true, "length_m": 0, "eta_s": 0, "narrow_entries": [],
            "start_snap_m": 0, "goal_snap_m": 0, "expanded": 0, "notes": [],
            "waypoints": [], "zip_chains": [],
        }))
        .unwrap();
        for leg in legs.clone() {
            route.push(leg);
        }
        assert_eq!(route.legs(), legs);
        assert_eq!(route.narrow_entries, [2, 4]);
        assert_eq!(route.zip_chains[1].board_at, 3);
    }
}
