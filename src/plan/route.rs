//! What the planner answers.

use std::ops::Range;

use super::map::Teleport;
use crate::geo::{Point3, Spot};
use crate::grid::terrain::TerrainLink;

/// A way from a start to a goal. In JSON it is as `gridpilot plan` prints it.
#[derive(Clone, Debug, Default, PartialEq)]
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
    /// The corners, from the start to the goal, with heights on a terrain. There are at least two.
    pub waypoints: Vec<Spot>,
    /// In order. A walk comes first, last, and between each two legs of other kinds.
    pub(crate) legs: Vec<Leg>,
    /// For each of the request's `via`, the waypoint at which it is passed or left out.
    pub(crate) via_at: Vec<usize>,
    /// How far the start was moved to reach a passable cell, in metres.
    pub start_snap_m: f64,
    /// How far the goal was moved to reach a passable cell, in metres.
    pub goal_snap_m: f64,
    /// How many nodes the search expanded.
    pub expanded: u64,
    pub(crate) notes: Vec<RouteNote>,
}

/// A part of a route that is travelled in one way. Any but a walk goes from the last waypoint of
/// the walk before it to the first of the walk after.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Leg {
    Walk(Walk),
    Ride {
        racks: Vec<Point3>,
    },
    /// A jump or a drop that is too far to make in passing.
    Leap {
        kind: LeapKind,
        ends: [Point3; 2],
    },
    /// Its ends are in the order travelled.
    Link(TerrainLink),
    Teleport(Teleport),
}

/// A part of a route that is on foot. Its numbers are those of the route's waypoints.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Walk {
    /// There is at least one.
    pub waypoints: Range<usize>,
    /// Where a passage one cell wide begins.
    pub narrow_entries: Vec<usize>,
    /// Where a short jump or drop is from, which needs no stop and may be crossed at any angle.
    pub hops: Vec<(usize, LeapKind)>,
    /// Where each step that is swum is from. It is steered as any other.
    pub swims: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LeapKind {
    Jump,
    Drop,
}

/// The way from one waypoint to the next.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step<'a> {
    /// The number of the first.
    pub from: usize,
    pub ends: [Spot; 2],
    /// What it is, or is a part of.
    pub leg: &'a Leg,
    /// Whether it is a leg of its own or is made in passing.
    pub leap: Option<LeapKind>,
}

impl Step<'_> {
    pub fn is_swum(&self) -> bool {
        matches!(self.leg, Leg::Walk(walk) if walk.swims.contains(&self.from))
    }
}

/// Something about a route that the operator should know.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum RouteNote {
    Moved {
        end: WhichEnd,
        moved_m: f64,
    },
    /// The exact search passed this `planner.max_expand`.
    Weighted {
        cap: u64,
    },
}

/// One of the two ends of a route.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WhichEnd {
    /// Where it begins.
    Start,
    /// Where it leads.
    Goal,
}

impl Route {
    pub(crate) fn end(&self) -> Spot {
        self.waypoints[self.waypoints.len() - 1]
    }

    pub(crate) fn walks(&self) -> impl Iterator<Item = &Walk> {
        self.legs.iter().filter_map(|leg| match leg {
            Leg::Walk(walk) => Some(walk),
            _ => None,
        })
    }

    /// The racks of each ride.
    pub(crate) fn rides(&self) -> impl Iterator<Item = &[Point3]> {
        self.legs.iter().filter_map(|leg| match leg {
            Leg::Ride { racks } => Some(&racks[..]),
            _ => None,
        })
    }

    /// Where it begins by teleporting to, if it does.
    pub(crate) fn teleport(&self) -> Option<&Teleport> {
        match self.legs.get(1)? {
            Leg::Teleport(to) => Some(to),
            _ => None,
        }
    }

    pub(crate) fn steps(&self) -> impl Iterator<Item = Step<'_>> {
        let legs = self.legs.iter().flat_map(|leg| match leg {
            Leg::Walk(walk) => std::iter::repeat_n(leg, walk.waypoints.len() - 1),
            _ => std::iter::repeat_n(leg, 1),
        });
        legs.enumerate().map(|(from, leg)| Step {
            from,
            ends: [self.waypoints[from], self.waypoints[from + 1]],
            leg,
            leap: match leg {
                Leg::Walk(walk) => (walk.hops.iter()).find_map(|it| (it.0 == from).then_some(it.1)),
                Leg::Leap { kind, .. } => Some(*kind),
                Leg::Ride { .. } | Leg::Link(_) | Leg::Teleport(_) => None,
            },
        })
    }

    /// The two ends of each step that is on foot.
    pub(crate) fn walked(&self) -> impl Iterator<Item = [Spot; 2]> {
        let steps = self.steps().filter(|it| matches!(it.leg, Leg::Walk(_)));
        steps.map(|it| it.ends)
    }

    /// Adds a waypoint, which is walked to unless the last leg is of another kind.
    pub(super) fn go_to(&mut self, waypoint: Spot) -> &mut Walk {
        let index = self.waypoints.len();
        self.waypoints.push(waypoint);
        if !matches!(self.legs.last(), Some(Leg::Walk(_))) {
            let waypoints = index..index;
            (self.legs).push(Leg::Walk(Walk {
                waypoints,
                ..Walk::default()
            }));
        }
        let Some(Leg::Walk(walk)) = self.legs.last_mut() else {
            unreachable!("a walk was just added");
        };
        walk.waypoints.end = index + 1;
        walk
    }

    /// Goes on by the waypoints and the legs of `next`.
    pub(super) fn go_along(&mut self, next: &Self) {
        let first = self.waypoints.len();
        for leg in &next.legs {
            let Leg::Walk(theirs) = leg else {
                self.legs.push(leg.clone());
                continue;
            };
            for index in theirs.waypoints.clone() {
                let walk = self.go_to(next.waypoints[index]);
                let entries = theirs.narrow_entries.iter().filter(|&&it| it == index);
                walk.narrow_entries.extend(entries.map(|it| first + it));
                let hops = theirs.hops.iter().filter(|it| it.0 == index);
                walk.hops.extend(hops.map(|it| (first + it.0, it.1)));
                walk.swims
                    .extend(theirs.swims.contains(&index).then_some(first + index));
            }
        }
    }

    /// Walks through `waypoints`, but for the `others`, which leave the ones that they number.
    #[cfg(test)]
    pub(crate) fn sketch(waypoints: &[impl Copy + Into<Spot>], others: &[(usize, Leg)]) -> Self {
        let mut route = Self::default();
        for (index, &waypoint) in waypoints.iter().enumerate() {
            route.go_to(waypoint.into());
            let own = others.iter().filter(|it| it.0 == index);
            route.legs.extend(own.map(|it| it.1.clone()));
        }
        route
    }

    #[cfg(test)]
    pub(crate) fn points(&self) -> Vec<crate::geo::Point> {
        self.waypoints.iter().map(|it| it.at).collect()
    }

    #[cfg(test)]
    pub(crate) fn leaps(&self) -> Vec<LeapKind> {
        self.steps().filter_map(|it| it.leap).collect()
    }
}
