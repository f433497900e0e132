//! Puts a [`Route`] together from its legs, and keeps its totals.

use crate::config::Config;
use crate::geo::{Point, Spot};
use crate::grid::terrain::TerrainLink;
use crate::plan::map::{Map, Teleport};
use crate::plan::route::{LeapKind, Leg, Route, RouteNote, WhichEnd};

/// The time lost in starting and stopping a walk.
const START_AND_STOP_S: f64 = 0.5;
/// What is lost besides at the two ends of a route on a terrain, where an edge may be a drop.
const WARY_ENDS_S: f64 = 1.1;
/// The time lost in slowing down for a passage one cell wide, on a flat grid and on a terrain.
const NARROW_ENTRY_S: [f64; 2] = [0.2, 0.6];
/// The time lost at a jump or a drop that is made in passing...
const HOP_IN_PASSING_S: f64 = 0.1;
/// ...and at one that is lined up with, besides this much for the square root of each metre fallen.
const LEAP_S: f64 = 1.0;
const FALL_S: f64 = 0.9;
/// The time gained by rounding corners, for each radian turned.
const ROUNDING_S: f64 = 0.03;
/// However winding a walk is, rounding saves no more than this share of it.
const MAX_ROUNDING_SHARE: f64 = 0.25;
/// The time taken to get on a rack, and down again at the end.
const BOARDING_S: f64 = 2.8;
/// The time taken to aim and set off on each hop.
const HOP_S: f64 = 1.3;

/// A way on foot, as a search finds it.
#[derive(Default)]
pub(crate) struct Footpath {
    /// There is at least one. The other fields go by these.
    pub waypoints: Vec<Spot>,
    pub narrow_entries: Vec<usize>,
    /// Where each jump or drop is from, and whether it is short enough to make in passing.
    pub leaps: Vec<(usize, LeapKind, bool)>,
    /// Where each step that is swum is from.
    pub swims: Vec<usize>,
}

/// A route with no legs yet, whose ends were moved so far.
pub(crate) fn empty_route([start_snap_m, goal_snap_m]: [f64; 2]) -> Route {
    Route {
        optimal: true,
        start_snap_m,
        goal_snap_m,
        ..Route::default()
    }
}

pub(crate) fn finish(mut route: Route) -> Route {
    if let [only] = route.waypoints[..] {
        route.go_to(only);
    }
    route
}

/// Says so first among its notes, if an end of a whole route was moved.
pub(crate) fn note_moved_ends(mut route: Route) -> Route {
    let ends = [
        (WhichEnd::Start, route.start_snap_m),
        (WhichEnd::Goal, route.goal_snap_m),
    ];
    let moved = ends.into_iter().filter(|it| it.1 > 0.0);
    (route.notes).splice(
        ..0,
        moved.map(|(end, moved_m)| RouteNote::Moved { end, moved_m }),
    );
    route
}

/// The walk through `spots`, at the cost of open ground.
pub(crate) fn walk_through(spots: &[Spot], map: &Map, config: &Config) -> Route {
    let (mut route, mut path) = (empty_route([0.0; 2]), Footpath::default());
    let on_map = |it: &Spot| Spot::new(it.at, map.grid.floors().and(it.y));
    path.waypoints.extend(spots.iter().map(on_map));
    add_walk(&mut route, config, path);
    route.cost = route.length_m / map.grid.cell_size();
    finish(route)
}

/// Adds `next`, which begins where `route` ends, so that there is no stop between the two.
pub(crate) fn append(route: &mut Route, next: Route) {
    let stands_still = |it: &Route| it.length_m == 0.0 && it.legs.len() == 1;
    route.goal_snap_m = next.goal_snap_m;
    route.optimal &= next.optimal;
    route.expanded += next.expanded;
    if stands_still(&next) {
        return;
    }
    let gap_m = route.end().at.distance(next.waypoints[0].at);
    let kept = match () {
        () if stands_still(route) => usize::from(gap_m > 0.0),
        () => route.waypoints.len() - usize::from(gap_m == 0.0),
    };
    route.waypoints.truncate(kept);
    if route.length_m > 0.0 {
        route.eta_s -= START_AND_STOP_S + next.waypoints[0].y.map_or(0.0, |_| WARY_ENDS_S);
    }
    route.cost += next.cost;
    route.length_m += gap_m + next.length_m;
    route.eta_s += next.eta_s;
    route.go_along(&next);
    let news = Vec::from_iter(
        next.notes
            .into_iter()
            .filter(|it| !route.notes.contains(it)),
    );
    route.notes.extend(news);
}

/// `onward`, which begins at `to`, after a teleport there from `start`.
pub(crate) fn teleported(
    start: Spot,
    to: &Teleport,
    onward: Route,
    map: &Map,
    config: &Config,
) -> Route {
    let landing_y = onward.waypoints[0].y;
    let start_y = start.y.or(map.grid.ground_height(start.at, None));
    let mut route = Route {
        cost: onward.cost + config.teleport.cost_m / map.grid.cell_size(),
        eta_s: onward.eta_s + config.teleport.cost_m / config.movement.sprint_speed,
        waypoints: Vec::new(),
        legs: Vec::new(),
        ..onward.clone()
    };
    route.go_to(Spot::new(start.at, landing_y.map(|y| start_y.unwrap_or(y))));
    let y = (to.position.y.or(landing_y)).unwrap_or(map.grid.meta().origin.y);
    route.legs.push(Leg::Teleport(Teleport {
        name: to.name.clone(),
        position: Spot::new(to.position.at, Some(y)),
    }));
    route.go_along(&onward);
    route
}

pub(crate) fn add_walk(route: &mut Route, config: &Config, path: Footpath) {
    let (spots, first) = (&path.waypoints, route.waypoints.len());
    let walked_m: f64 = spots.windows(2).map(|it| it[0].at.distance(it[1].at)).sum();
    route.length_m += walked_m;
    if walked_m > 0.0 {
        let sprint_s = walked_m / config.movement.sprint_speed;
        let entries = path.narrow_entries.len() as f64;
        let rounding_s = (ROUNDING_S * radians_turned(spots)).min(sprint_s * MAX_ROUNDING_SHARE);
        let is_terrain = spots[0].y.is_some();
        let entries_s = NARROW_ENTRY_S[usize::from(is_terrain)] * entries;
        route.eta_s += sprint_s + START_AND_STOP_S + entries_s - rounding_s;
        route.eta_s += f64::from(is_terrain && first == 0) * WARY_ENDS_S;
    }
    for (index, &spot) in spots.iter().enumerate() {
        let walk = route.go_to(spot);
        let entries = path.narrow_entries.iter().filter(|&&it| it == index);
        walk.narrow_entries.extend(entries.map(|it| first + it));
        let swum_m = path.swims.contains(&index).then(|| {
            walk.swims.push(first + index);
            spot.at.distance(spots[index + 1].at)
        });
        match path.leaps.iter().find(|it| it.0 == index) {
            Some(&(_, kind, true)) => {
                walk.hops.push((first + index, kind));
                route.eta_s += HOP_IN_PASSING_S;
            }
            Some(&(_, kind, false)) => {
                let ends = [spot, spots[index + 1]].map(|it| it.point3().unwrap_or_default());
                route.eta_s += LEAP_S + FALL_S * (ends[0].y - ends[1].y).max(0.0).sqrt();
                route.legs.push(Leg::Leap { kind, ends });
            }
            None => {}
        }
        if let Some(swum_m) = swum_m {
            route.eta_s += swum_m / config.body.swim_speed - swum_m / config.movement.sprint_speed;
        }
    }
}

fn radians_turned(spots: &[Spot]) -> f64 {
    let turn = |corner: &[Spot]| {
        let (before, after) = (corner[1].at - corner[0].at, corner[2].at - corner[1].at);
        libm::atan2(before.to_right().dot(after).abs(), before.dot(after))
    };
    spots.windows(3).map(turn).sum()
}

/// Adds `link`, between a walk that ends at its first end and one that begins at its second.
/// As with a walk, its cost is for the search to add.
pub(crate) fn add_link(route: &mut Route, config: &Config, link: TerrainLink) {
    route.length_m += link.level_length_m();
    route.eta_s += link.time_s(config.movement.sprint_speed);
    route.legs.push(Leg::Link(link));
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
        route.go_to(start);
    }
    let ridden_m: f64 = racks.windows(2).map(|hop| hop[0].distance(hop[1])).sum();
    let cost_m =
        config.zip.cost_factor * ridden_m + first_hop_m + config.zip.hop_cost_m * (hops - 1.0);
    route.cost += cost_m / map.grid.cell_size();
    route.length_m += ridden_m;
    route.eta_s += ridden_m / config.movement.zip_speed + boarding_s + HOP_S * hops;
    route.legs.push(Leg::Ride { racks });
    landing
}
