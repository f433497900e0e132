//! Routes by way of given points, some of which are joined by lines that a player has walked.

use super::assemble::{append, walk_through};
use super::planner::Planner;
use super::route::{Planned, Request, Route, Via};
use super::segment::cells_touched;

/// A point that cannot be got nearer to than this is left out, in metres.
const PASSED_M: f64 = 2.0;

impl Planner {
    pub(super) fn plan_via(&self, request: &Request, wanted: &dyn Fn() -> bool) -> Planned {
        let mut whole: Option<Route> = None;
        let mut part = Request {
            via: Vec::new(),
            ..request.clone()
        };
        let mut via_at = Vec::new();
        for via in &request.via {
            (part.goal, part.goal_y) = (via.spot.at, via.spot.y);
            let route = match self.as_drawn(via, &part) {
                Some(route) => Ok(route),
                None => self.plan_teleporting(&part, wanted)?,
            };
            if let Some(route) = route.ok().filter(|it| it.goal_snap_m <= PASSED_M) {
                part = part.starting_at(route.end());
                (part.on_rack, part.may_teleport) = (None, false);
                whole = Some(joined(whole, route));
            }
            let so_far = whole.as_ref().filter(|it| it.cost > 0.0);
            via_at.push(so_far.map_or(0, |it| it.waypoints.len() - 1));
        }
        (part.goal, part.goal_y) = (request.goal, request.goal_y);
        let last = self.plan_teleporting(&part, wanted)?;
        Some(last.map(|last| Route {
            via_at,
            ..joined(whole, last)
        }))
    }

    /// The straight line to `via`, if it was drawn and nothing is known to bar it.
    /// On a terrain the way is always searched for, as a line says nothing of jumps.
    fn as_drawn(&self, via: &Via, part: &Request) -> Option<Route> {
        let grid = &self.map().grid;
        let allow_unknown = self.config().planner.allow_unknown;
        let is_open =
            |cell| grid.is_passable(cell, allow_unknown) && !part.obstacles.contains(&cell);
        let may = via.is_drawn && grid.floors().is_none() && part.on_rack.is_none();
        (may && part.start.is_valid() && cells_touched(grid, part.start, part.goal).all(is_open))
            .then(|| walk_through(&[part.start, part.goal], self.map(), self.config()))
    }
}

fn joined(first: Option<Route>, next: Route) -> Route {
    let Some(mut route) = first else { return next };
    append(&mut route, next);
    route
}
