//! Routes by way of given points, some of which are joined by lines that a player has walked.

use super::assemble::{append, walk_through};
use crate::config::Config;
use crate::plan::failure::Planned;
use crate::plan::map::Map;
use crate::plan::request::Request;
use crate::plan::route::Route;
use crate::plan::segment::cells_touched;

/// A point that cannot be got nearer to than this is left out, in metres.
const PASSED_M: f64 = 2.0;

/// The route through the `via` of `request`, of parts that are drawn or that `plan` gives.
pub(in crate::plan) fn pass_through(
    map: &Map,
    config: &Config,
    request: &Request,
    plan: impl Fn(&Request) -> Planned,
) -> Planned {
    let mut whole: Option<Route> = None;
    let mut part = Request {
        via: Vec::new(),
        ..request.clone()
    };
    let mut via_at = Vec::new();
    for via in &request.via {
        part.goal = via.spot;
        let route = match via.is_drawn && is_straight(map, config, &part) {
            true => Ok(walk_through(&[part.start, part.goal], map, config)),
            false => plan(&part)?,
        };
        if let Some(route) = route.ok().filter(|it| it.goal_snap_m <= PASSED_M) {
            part = part.starting_at(route.end());
            (part.on_rack, part.may_teleport) = (None, false);
            whole = Some(joined(whole, route));
        }
        let so_far = whole.as_ref().filter(|it| it.cost > 0.0);
        via_at.push(so_far.map_or(0, |it| it.waypoints.len() - 1));
    }
    part.goal = request.goal;
    Some(plan(&part)?.map(|last| Route {
        via_at,
        ..joined(whole, last)
    }))
}

/// Whether nothing is known to bar the line between the ends of `part`.
/// On a terrain the way is always searched for, as a line says nothing of jumps.
fn is_straight(map: &Map, config: &Config, part: &Request) -> bool {
    let (grid, allow_unknown) = (&map.grid, config.planner.allow_unknown);
    let is_open =
        |cell| grid.is_passable(cell, allow_unknown) && !part.obstacles.contains(&(cell, None));
    grid.floors().is_none()
        && part.on_rack.is_none()
        && part.start.at.is_valid()
        && cells_touched(grid, part.start.at, part.goal.at).all(is_open)
}

fn joined(first: Option<Route>, next: Route) -> Route {
    let Some(mut route) = first else { return next };
    append(&mut route, next);
    route
}
