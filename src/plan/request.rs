//! What the planner is asked.

use super::map::Link;
use super::obstacles::{AmendedRun, Amendment, Amendments};
use crate::geo::{Point3, Spot};
use crate::grid::Cell;

/// A question for the planner.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Request {
    /// Where the character is. On a terrain, with no height it is on the highest floor.
    pub start: Spot,
    /// Where it should go. With no height, that is the floor that is cheapest to reach.
    pub goal: Spot,
    /// The rack that it stands on. Riding on from there needs no boarding, and
    /// it can get down only if the rack is on a passable cell.
    pub(crate) on_rack: Option<Point3>,
    /// What counts as blocked, with a wall's margin, for this request.
    pub(crate) obstacles: Vec<CellOrFloor>,
    /// Unknown cells that are passable for this request, at `risk_cost`.
    pub(crate) opened: Vec<Cell>,
    /// Places to keep well clear of, besides those of the map.
    pub(crate) hazards: Vec<Spot>,
    /// Lines not to ride.
    pub(crate) banned_links: Vec<Link>,
    /// Racks not to board. They can still be ridden through and left.
    pub(crate) unboardable: Vec<Point3>,
    /// The ends of leaps and links that have failed, in the order travelled. They are not offered again.
    pub(crate) failed_legs: Vec<[Point3; 2]>,
    /// Take the obstacles that earlier trips learned to be gone.
    pub(crate) ignores_learned: bool,
    /// Board no rack.
    pub(crate) walk_only: bool,
    pub(crate) may_teleport: bool,
    /// Begin with a teleport whatever it costs, if one may be made and leads as near.
    pub(crate) must_teleport: bool,
    /// In place of `planner.end_reach_m`.
    pub(crate) reach_m: Option<f64>,
    /// Points to pass through, in order. One that cannot be got to is left out.
    pub(crate) via: Vec<Via>,
    /// Only where the route begins and ends is wanted, which on a flat grid takes no search.
    pub(crate) wants_ends_only: bool,
}

/// A cell, and on a terrain the height of the one floor there that is meant, if only one is.
pub(crate) type CellOrFloor = (Cell, Option<f64>);

/// A point that a route is to pass through.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Via {
    pub spot: Spot,
    /// Whether the straight line from the point before has been walked.
    pub is_drawn: bool,
}

impl Via {
    /// The points of drawn `stretches`.
    pub fn along(stretches: &[Vec<Spot>]) -> Vec<Self> {
        let points = stretches.iter().flat_map(|it| it.iter().enumerate());
        Vec::from_iter(points.map(|(index, &spot)| Self {
            spot,
            is_drawn: index > 0,
        }))
    }
}

impl Request {
    /// Asks for the cheapest route from `start` to `goal`.
    pub fn new(start: impl Into<Spot>, goal: impl Into<Spot>) -> Self {
        Self {
            start: start.into(),
            goal: goal.into(),
            on_rack: None,
            obstacles: Vec::new(),
            opened: Vec::new(),
            hazards: Vec::new(),
            banned_links: Vec::new(),
            unboardable: Vec::new(),
            failed_legs: Vec::new(),
            ignores_learned: false,
            walk_only: false,
            may_teleport: true,
            must_teleport: false,
            reach_m: None,
            via: Vec::new(),
            wants_ends_only: false,
        }
    }

    pub(super) fn amendments(&self) -> Amendments {
        let run = |&(cell, y): &CellOrFloor| AmendedRun::of(cell, y, Amendment::Obstacle);
        self.obstacles.iter().map(run).collect()
    }

    pub(crate) fn starting_at(&self, start: Spot) -> Self {
        Self {
            start,
            ..self.clone()
        }
    }
}
