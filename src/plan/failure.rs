//! Says why there is no route.

use super::amendments::Amendment;
use super::map::Map;
use super::request::Request;
use super::route::{NoRoute, NoRouteReason};
use crate::config::Config;
use crate::geo::{Point, Spot};
use crate::grid::Terrain;

/// Why the end that `reason` names has no passable cell.
pub(super) fn blocked(
    map: &Map,
    config: &Config,
    reason: NoRouteReason,
    request: &Request,
) -> NoRoute {
    let (end, point, y) = match reason {
        NoRouteReason::StartBlocked => ("start", request.start, request.start_y),
        _ => ("goal", request.goal, request.goal_y),
    };
    let grid = &map.grid;
    let radius = config.planner.snap_radius;
    let none_near = format!("with no passable cell within {radius} cells");
    let amendment = map.amendment_under(Spot::new(point, y));
    let message = match grid.terrain_at(point) {
        _ if !point.is_valid() => format!("the {end} is not a point that a map can have"),
        None => {
            let low = grid.meta().origin.ground();
            let high = low + Point::new(grid.cols() as f64, grid.rows() as f64) * grid.cell_size();
            format!(
                "the {end} ({point}) is outside the map, {none_near}; \
                 the map spans x {:.0} to {:.0} and z {:.0} to {:.0}",
                low.x, high.x, low.z, high.z
            )
        }
        Some(Terrain::Unknown) if !config.planner.allow_unknown => format!(
            "the {end} ({point}) is on unknown ground, {none_near}; \
             raise planner.end_reach_m to reach it, or set planner.allow_unknown = true"
        ),
        Some(_) if amendment == Some(Amendment::KeptOut) => format!(
            "the {end} ({point}) is in a keep-out, {none_near}; \
             choose a point outside it, or remove it: `gridpilot keep-out list` shows them"
        ),
        Some(_) if amendment == Some(Amendment::Closed) => format!(
            "the {end} ({point}) is on ground that was painted as a wall, {none_near}; \
             choose another point, or paint it free"
        ),
        Some(_) => format!(
            "the {end} ({point}) is on blocked ground, {none_near}; \
             choose another point or raise planner.snap_radius"
        ),
    };
    NoRoute { reason, message }
}

pub(super) fn unjoined(by_unknown_only: bool, request: &Request) -> NoRoute {
    if by_unknown_only {
        return NoRoute {
            reason: NoRouteReason::UnknownForbidden,
            message: "only unknown ground connects the start and the goal; \
                      set planner.allow_unknown = true to cross it"
                .into(),
        };
    }
    let message = match request.on_rack {
        Some(_) => "no line from this rack leads to ground that connects with the goal",
        None => {
            "nothing connects the start and the goal; choose a goal on this side of what is in the way"
        }
    };
    NoRoute {
        reason: NoRouteReason::Unreachable,
        message: message.into(),
    }
}

pub(super) fn capped(cap: u64) -> NoRoute {
    NoRoute {
        reason: NoRouteReason::ExpansionCap,
        message: format!(
            "a route exists, but the search gave up after {cap} expansions; \
             raise planner.max_expand"
        ),
    }
}

pub(super) fn out_of_memory(expanded: u64) -> NoRoute {
    NoRoute {
        reason: NoRouteReason::OutOfMemory,
        message: format!(
            "a route exists, but memory ran out after {expanded} expansions; \
             close other programs, lower planner.max_expand, or use a smaller grid"
        ),
    }
}
