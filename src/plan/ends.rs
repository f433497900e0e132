//! Puts both ends of a request on passable cells, or says why no route can join them.

use std::collections::HashSet;

use super::amendments::Amendment;
use super::racks::Map;
use super::regions::Nearby;
use super::route::{NoRoute, NoRouteReason, Request};
use super::scene::{CellOrRack, Scene};
use crate::config::Config;
use crate::geo::Point;
use crate::grid::{Cell, Terrain};

/// Where a route begins or ends.
#[derive(Clone, Copy, Debug)]
pub(super) struct RouteEnd<T> {
    pub at: T,
    /// As asked for, or the cell's centre if it was moved.
    pub point: Point,
    pub moved_m: f64,
}

/// Two ends that some route joins.
#[derive(Clone, Copy, Debug)]
pub(super) struct RouteEnds {
    pub start: RouteEnd<CellOrRack>,
    pub goal: RouteEnd<Cell>,
}

impl RouteEnds {
    /// Of the pairs of ends that connect, the one that is moved least.
    pub fn find(scene: &Scene, request: &Request) -> Result<Self, NoRoute> {
        let starts = starts(scene, request)?;
        let goals = choices(scene, request.goal);
        let Some(nearest_goal) = goals.first() else {
            return Err(scene_blocked(scene, NoRouteReason::GoalBlocked, request));
        };
        let pair = |start: RouteEnd<CellOrRack>, goal: &Nearby| Self {
            start,
            goal: end_at(scene, request.goal, goal, goal.cell),
        };
        if scene.connects(starts[0].at, nearest_goal.region) {
            return Ok(pair(starts[0], nearest_goal));
        }
        let pairs = starts.iter().filter_map(|&start| {
            let reach = scene.reach(start.at);
            goals
                .iter()
                .find(|goal| reach.contains(&goal.region))
                .map(|goal| pair(start, goal))
        });
        let moved_m = |ends: &Self| ends.start.moved_m + ends.goal.moved_m;
        pairs
            .min_by(|a, b| moved_m(a).total_cmp(&moved_m(b)))
            .ok_or_else(|| apart(scene, request))
    }
}

/// Where a route could begin, best first. There is at least one.
pub(super) fn starts(
    scene: &Scene,
    request: &Request,
) -> Result<Vec<RouteEnd<CellOrRack>>, NoRoute> {
    if let Some(rack) = scene.limits.start_rack {
        let point = scene.shared.map.racks[rack as usize].position.ground();
        return Ok(vec![RouteEnd {
            at: CellOrRack::Rack(rack),
            point,
            moved_m: 0.0,
        }]);
    }
    let point = request.start;
    let choices = choices(scene, point);
    if choices.is_empty() {
        return Err(scene_blocked(scene, NoRouteReason::StartBlocked, request));
    }
    Ok(choices
        .iter()
        .map(|near| end_at(scene, point, near, CellOrRack::Cell(near.cell)))
        .collect())
}

/// The cell under `point` if it is passable; else the nearest cell of each region in range.
///
/// A learned cell may be an island, so an end on one keeps the choices that it had without it.
pub(super) fn choices(scene: &Scene, point: Point) -> Vec<Nearby> {
    if !point.is_valid() {
        return Vec::new();
    }
    let (shared, regions) = (scene.shared, &scene.layout.regions);
    let cell = scene.grid().cell_at(point);
    let mut choices: Vec<_> = match regions.at(cell) {
        None => (regions.near(scene.grid(), point, shared.config.planner.snap_radius)).collect(),
        Some(region) => {
            let own = Nearby {
                cell,
                region,
                distance_m: 0.0,
            };
            let is_walked = shared.map.amendments.at(cell) == Some(Amendment::Walked);
            if shared.ground.allow_unknown || !is_walked {
                return vec![own];
            }
            unlearned_near(scene, point).chain([own]).collect()
        }
    };
    choices.sort_by(Nearby::order);
    let mut seen = HashSet::new();
    choices.retain(|near| seen.insert(near.region));
    choices
}

/// The cells in range of `point` that it could be moved to before any ground was walked.
fn unlearned_near(scene: &Scene, point: Point) -> impl Iterator<Item = Nearby> {
    let (grid, regions) = (scene.grid(), &scene.layout.regions);
    let (own, radius) = (grid.cell_at(point), scene.shared.config.planner.snap_radius);
    let amendments = &scene.shared.map.amendments;
    let unlearned = |near: Nearby| (amendments.beside_walked(near.cell)).unwrap_or([near.cell; 2]);
    let squared = |a: i32, b: i32| (i128::from(a) - i128::from(b)).pow(2);
    let cells = regions.near(grid, point, radius).flat_map(unlearned);
    cells.filter_map(move |cell| {
        let apart = squared(cell.row, own.row) + squared(cell.col, own.col);
        Some(Nearby {
            cell,
            region: (regions.at(cell)).filter(|_| apart <= i128::from(radius).pow(2))?,
            distance_m: grid.centre(cell).distance(point),
        })
    })
}

fn end_at<T>(scene: &Scene, asked: Point, near: &Nearby, at: T) -> RouteEnd<T> {
    let moved = near.distance_m > 0.0;
    let point = if moved {
        scene.grid().centre(near.cell)
    } else {
        asked
    };
    RouteEnd {
        at,
        point,
        moved_m: near.distance_m,
    }
}

fn scene_blocked(scene: &Scene, reason: NoRouteReason, request: &Request) -> NoRoute {
    blocked(&scene.shared.map, &scene.shared.config, reason, request)
}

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
    let (grid, cell) = (&map.grid, map.grid.cell_at(point));
    let radius = config.planner.snap_radius;
    let none_near = format!("with no passable cell within {radius} cells");
    let closure = || map.closures.at(cell, grid.ground_height(point, y)?);
    let amendment = closure().or(map.amendments.at(cell));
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

/// Why nothing joins the two ends.
fn apart(scene: &Scene, request: &Request) -> NoRoute {
    unjoined(
        !scene.shared.ground.allow_unknown && unknown_joins(scene, request),
        request,
    )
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

/// Whether the request would have a route with unknown cells allowed.
fn unknown_joins(scene: &Scene, request: &Request) -> bool {
    let lenient = Scene::allowing_unknown(scene.shared, request);
    let goals = choices(&lenient, request.goal);
    starts(&lenient, request)
        .unwrap_or_default()
        .iter()
        .any(|start| {
            let reach = lenient.reach(start.at);
            goals.iter().any(|goal| reach.contains(&goal.region))
        })
}
