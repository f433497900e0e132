//! What the planner is asked, and what it answers.

use serde::{Deserialize, Serialize};

use super::{Link, Map};
use crate::geo::{Point, Point3};
use crate::grid::Cell;

/// A question for the planner.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Request {
    /// Where the character is.
    pub start: Point,
    /// Where it should go.
    pub goal: Point,
    /// The rack that it stands on. Riding on from there needs no boarding, and
    /// it can get down only if the rack is on a passable cell.
    pub(crate) on_rack: Option<Point3>,
    /// Cells that count as blocked, with a wall's margin, for this request.
    pub(crate) obstacles: Vec<Cell>,
    /// Unknown cells that are passable for this request, at `risk_cost`.
    pub(crate) opened: Vec<Cell>,
    /// Lines not to ride.
    pub(crate) banned_links: Vec<Link>,
    /// Racks not to board. They can still be ridden through and left.
    pub(crate) unboardable: Vec<Point3>,
    /// Board no rack.
    pub(crate) walk_only: bool,
}

impl Request {
    /// Asks for the cheapest route from `start` to `goal`.
    pub fn new(start: Point, goal: Point) -> Self {
        Self {
            start,
            goal,
            on_rack: None,
            obstacles: Vec::new(),
            opened: Vec::new(),
            banned_links: Vec::new(),
            unboardable: Vec::new(),
            walk_only: false,
        }
    }
}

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
    /// The waypoints at which a passage one cell wide begins.
    pub narrow_entries: Vec<usize>,
    /// The legs that are ridden, in order.
    pub zip_chains: Vec<ZipChain>,
    /// How far the start was moved to reach a passable cell, in metres.
    pub start_snap_m: f64,
    /// How far the goal was moved to reach a passable cell, in metres.
    pub goal_snap_m: f64,
    /// How many nodes the search expanded.
    pub expanded: u64,
    /// Anything else that the operator should know.
    pub notes: Vec<String>,
}

/// One ride, from boarding to dismount.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ZipChain {
    /// The leg from this waypoint to the next is the ride.
    pub board_at: usize,
    /// The racks on the way. There are at least two.
    pub racks: Vec<Point3>,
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
