//! Puts a [`Route`] together from its legs, and keeps its totals.

use crate::config::Config;
use crate::geo::{Point, Spot};
use crate::plan::map::{Map, Teleport};
use crate::plan::request::Request;
use crate::plan::route::{Leg, Route, Walk};

/// The time lost in starting and stopping a walk.
const START_AND_STOP_S: f64 = 0.5;
/// The time lost in slowing down for a passage one cell wide.
const NARROW_ENTRY_S: f64 = 0.2;
/// The time lost at a jump or a drop.
const LEAP_S: f64 = 0.1;
/// The time gained by rounding corners, for each radian turned.
const ROUNDING_S: f64 = 0.03;
/// However winding a walk is, rounding saves no more than this share of it.
const MAX_ROUNDING_SHARE: f64 = 0.25;
/// The time taken to get on a rack, and down again at the end.
const BOARDING_S: f64 = 2.8;
/// The time taken to aim and set off on each hop.
const HOP_S: f64 = 1.3;

/// A route with no legs yet, whose ends were moved so far.
pub(crate) fn empty_route([start_snap_m, goal_snap_m]: [f64; 2]) -> Route {
    Route {
        cost: 0.0,
        optimal: true,
        length_m: 0.0,
        eta_s: 0.0,
        waypoints: Vec::new(),
        heights: Vec::new(),
        leaps: Vec::new(),
        narrow_entries: Vec::new(),
        zip_chains: Vec::new(),
        teleport: None,
        via_at: Vec::new(),
        start_snap_m,
        goal_snap_m,
        expanded: 0,
        notes: Vec::new(),
    }
}

pub(crate) fn finish(mut route: Route) -> Route {
    if let [only] = route.waypoints[..] {
        route.waypoints.push(only);
        route.heights.extend_from_within(..);
    }
    route
}

/// Says so first among its notes, if an end of a whole route was moved.
pub(crate) fn note_moved_ends(mut route: Route) -> Route {
    for (end, moved_m) in [("goal", route.goal_snap_m), ("start", route.start_snap_m)] {
        if moved_m > 0.0 {
            let note = format!("the {end} was moved {moved_m:.1} m to a passable cell");
            route.notes.insert(0, note);
        }
    }
    route
}

/// The walk through `spots`, at the cost of open ground.
pub(crate) fn walk_through(spots: &[Spot], map: &Map, config: &Config) -> Route {
    let mut route = empty_route([0.0; 2]);
    let walk = Walk {
        waypoints: spots.iter().map(|it| it.at).collect(),
        heights: Vec::from_iter(spots.iter().filter_map(|it| map.grid.floors().and(it.y))),
        ..Walk::default()
    };
    add_walk(&mut route, config, walk);
    route.cost = route.length_m / map.grid.cell_size();
    finish(route)
}

/// Adds `next`, which begins where `route` ends, so that there is no stop between the two.
pub(crate) fn append(route: &mut Route, next: Route) {
    let stands_still = |it: &Route| it.length_m == 0.0 && it.legs().len() == 1;
    route.goal_snap_m = next.goal_snap_m;
    route.optimal &= next.optimal;
    route.expanded += next.expanded;
    if stands_still(&next) {
        return;
    }
    let gap_m = route.end().at.distance(next.waypoints[0]);
    let kept = match () {
        () if stands_still(route) => usize::from(gap_m > 0.0),
        () => route.waypoints.len() - usize::from(gap_m == 0.0),
    };
    route.waypoints.truncate(kept);
    route.heights.truncate(kept);
    if route.length_m > 0.0 {
        route.eta_s -= START_AND_STOP_S;
    }
    route.cost += next.cost;
    route.length_m += gap_m + next.length_m;
    route.eta_s += next.eta_s;
    next.legs().into_iter().for_each(|leg| route.push(leg));
    let is_news = |note: &String| !route.notes.contains(note);
    let notes = Vec::from_iter(next.notes.into_iter().filter(is_news));
    route.notes.extend(notes);
}

/// `onward`, which begins at `to`, after a teleport there from the start of `request`.
pub(crate) fn teleported(
    request: &Request,
    to: &Teleport,
    onward: Route,
    map: &Map,
    config: &Config,
) -> Route {
    let landing_y = onward.heights.first().copied();
    let start_y = (request.start_y).or(map.grid.ground_height(request.start, None));
    let mut route = Route {
        cost: onward.cost + config.teleport.cost_m / map.grid.cell_size(),
        optimal: onward.optimal,
        length_m: onward.length_m,
        eta_s: onward.eta_s + config.teleport.cost_m / config.movement.sprint_speed,
        expanded: onward.expanded,
        notes: onward.notes.clone(),
        ..empty_route([onward.start_snap_m, onward.goal_snap_m])
    };
    route.push(Leg::Walk(Walk {
        waypoints: vec![request.start],
        heights: Vec::from_iter(landing_y.map(|y| start_y.unwrap_or(y))),
        ..Walk::default()
    }));
    let y = (to.position.y)
        .or(landing_y)
        .unwrap_or(map.grid.meta().origin.y);
    route.push(Leg::Teleport(Teleport {
        name: to.name.clone(),
        position: Spot::new(to.position.at, Some(y)),
    }));
    onward.legs().into_iter().for_each(|leg| route.push(leg));
    route
}

pub(crate) fn add_walk(route: &mut Route, config: &Config, walk: Walk) {
    let walked_m: f64 = walk
        .waypoints
        .windows(2)
        .map(|it| it[0].distance(it[1]))
        .sum();
    route.length_m += walked_m;
    if walked_m > 0.0 {
        let sprint_s = walked_m / config.movement.sprint_speed;
        let entries = walk.narrow_entries.len() as f64;
        let rounding_s =
            (ROUNDING_S * radians_turned(&walk.waypoints)).min(sprint_s * MAX_ROUNDING_SHARE);
        route.eta_s += sprint_s + START_AND_STOP_S + NARROW_ENTRY_S * entries - rounding_s;
        route.eta_s += LEAP_S * walk.leaps.len() as f64;
    }
    route.push(Leg::Walk(walk));
}

fn radians_turned(points: &[Point]) -> f64 {
    let turn = |corner: &[Point]| {
        let (before, after) = (corner[1] - corner[0], corner[2] - corner[1]);
        libm::atan2(before.to_right().dot(after).abs(), before.dot(after))
    };
    points.windows(3).map(turn).sum()
}

/// Adds a ride from `start`, and gives where it lands. The next walk adds that waypoint.
pub(crate) fn add_ride(
    route: &mut Route,
    map: &Map,
    config: &Config,
    start: Spot,
    racks: &[u32],
) -> Point {
    let racks: Vec<_> = racks
        .iter()
        .map(|&rack| map.racks[rack as usize].position)
        .collect();
    let (landing, hops) = (racks[racks.len() - 1].ground(), (racks.len() - 1) as f64);
    if racks.len() == 1 {
        return landing;
    }
    let (mut first_hop_m, mut boarding_s) = (config.zip.boarding_cost_m, BOARDING_S);
    if route.waypoints.is_empty() {
        // The character is on the rack already.
        (first_hop_m, boarding_s) = (config.zip.hop_cost_m, 0.0);
        route.push(Leg::Walk(Walk {
            waypoints: vec![start.at],
            heights: Vec::from_iter(start.y),
            ..Walk::default()
        }));
    }
    let ridden_m: f64 = racks.windows(2).map(|hop| hop[0].distance(hop[1])).sum();
    let cost_m =
        config.zip.cost_factor * ridden_m + first_hop_m + config.zip.hop_cost_m * (hops - 1.0);
    route.cost += cost_m / map.grid.cell_size();
    route.length_m += ridden_m;
    route.eta_s += ridden_m / config.movement.zip_speed + boarding_s + HOP_S * hops;
    route.push(Leg::Ride { racks });
    landing
}
