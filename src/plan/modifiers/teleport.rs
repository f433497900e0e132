//! Beginning a route with a teleport, where that is cheaper or gets nearer.

use std::cell::LazyCell;

use super::assemble::teleported;
use super::least::LeastCosts;
use crate::config::Config;
use crate::geo::Spot;
use crate::plan::failure::Planned;
use crate::plan::map::{Map, Teleport};
use crate::plan::request::Request;
use crate::plan::route::Route;

/// Ending this much nearer to the goal is worth any cost, in metres.
const NEARER_M: f64 = 2.0;

/// The points that `request` may begin by.
pub(in crate::plan) fn usable<'a>(
    map: &'a Map,
    config: &Config,
    request: &Request,
) -> Vec<&'a Teleport> {
    let may = config.teleport.enabled && request.may_teleport && request.on_rack.is_none();
    map.open_teleports().filter(|_| may).collect()
}

/// In cells.
pub(in crate::plan) fn cost(map: &Map, config: &Config) -> f64 {
    config.teleport.cost_m / map.grid.cell_size()
}

/// The best of the routes that `plan_from` gives from the start of `request` and from each point.
/// None can end nearer to the goal than `least_snap_m`, which is `None` if none can end at all.
pub(in crate::plan) fn best_beginning(
    map: &Map,
    config: &Config,
    request: &Request,
    least_snap_m: Option<f64>,
    least: impl Fn() -> LeastCosts,
    plan_from: impl Fn(Spot) -> Planned,
) -> Planned {
    let mut best = plan_from(request.start)?;
    let least_snap_m = match (&best, least_snap_m) {
        (_, None) => return Some(best),
        (Ok(route), _) if route.goal_snap_m <= NEARER_M => 0.0,
        (_, Some(least_snap_m)) => least_snap_m,
    };
    let points = usable(map, config, request);
    let least = LazyCell::new(least);
    let mut points = Vec::from_iter(points.into_iter().map(|point| {
        let onward = match request.wants_ends_only {
            true => point.position.at.distance(request.goal.at),
            false => least.from(point.position.at),
        };
        (onward, point)
    }));
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    for (onward, point) in points {
        let is_unbeatable = |it: &Route| {
            it.goal_snap_m <= least_snap_m + NEARER_M
                && (request.wants_ends_only || it.cost <= cost(map, config) + onward)
        };
        if best.as_ref().is_ok_and(is_unbeatable) {
            break;
        }
        let Ok(onward) = plan_from(point.position)? else {
            continue;
        };
        let route = teleported(request.start, point, onward, map, config);
        if !best.as_ref().is_ok_and(|best| !is_better(&route, best)) {
            best = Ok(route);
        }
    }
    Some(best)
}

fn is_better(route: &Route, other: &Route) -> bool {
    route.goal_snap_m + NEARER_M < other.goal_snap_m
        || route.goal_snap_m <= other.goal_snap_m && route.cost < other.cost
}
