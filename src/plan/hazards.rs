//! Keeping routes well clear of the places where the character has fallen.
//!
//! A fall shows one point of the water, and nothing of how far it spreads. So each is given as
//! wide a berth as leaves a route that is not much longer.

use super::racks::Map;
use super::route::{NoRoute, Request, Route};
use super::segment::cells_touched;
use crate::geo::Point;
use crate::grid::{Cell, Grid};

/// The last clears a pond from any point of its bank; the rest are for where room is short.
const BERTHS_M: [f64; 6] = [0.0, 1.2, 2.5, 5.0, 9.0, WIDEST_M];
const WIDEST_M: f64 = 15.0;
/// Each hazard is worth a route this much longer, and any detour at all where there were two falls.
const WORTH_M: f64 = 100.0;
/// Falls this near to each other were into the same thing.
const SAME_HAZARD_M: f64 = 20.0;
/// An end of the route inside a berth is left or reached from within this cosine of straight away...
const WAY_OUT_COSINE: f64 = 0.6;
/// ...as seen from this much nearer to the hazard, which leaves room round the end itself.
const WAY_OUT_M: f64 = 1.5;
/// A berth may move an end by no more than this.
const MOST_SNAP_M: f64 = 1.0;
/// These bound the work on a map of many hazards, or of very small cells.
const MOST_SEARCHES: usize = 100;
const MOST_REACH_CELLS: f64 = 150.0;

/// `None` is a search that was cancelled.
type Answer = Option<Result<Route, NoRoute>>;

/// What `plan` answers once each hazard near its route has a berth.
pub(super) fn keep_clear(
    map: &Map,
    request: &Request,
    plan: impl Fn(&Request) -> Answer,
) -> Answer {
    let mut route = match plan(request)? {
        Ok(route) if !(map.hazards.is_empty() && request.hazards.is_empty()) => route,
        answer => return Some(answer),
    };
    let all = Vec::from_iter(request.hazards.iter().chain(&*map.hazards).map(|it| it.at));
    let (mut request, direct_m) = (request.clone(), route.length_m);
    for cells in spans_between(&map.grid, &all, &route)
        .into_iter()
        .take(MOST_SEARCHES)
    {
        let mut wary = request.clone();
        wary.obstacles.extend(cells);
        if let Some(other) = plan(&wary)?.ok().filter(|other| keeps_ends(other, &route)) {
            (request, route) = (wary, other);
        }
    }
    // For each hazard, the berths that it has had; `None` once the next has been refused.
    let mut given = vec![Some(0); all.len()];
    for _ in 0..MOST_SEARCHES {
        // The narrowest is widened first, so that no hazard takes the room that another needs.
        let open = (given.iter().enumerate()).filter_map(|(index, &count)| Some((count?, index)));
        let due =
            open.filter(|&(count, index)| count < BERTHS_M.len() && passes(&route, all[index]));
        let Some((count, index)) = due.min() else {
            break;
        };
        let hazard = all[index];
        let falls = all
            .iter()
            .filter(|at| at.distance(hazard) < SAME_HAZARD_M)
            .count();
        let met = 1
            + (given.iter().enumerate())
                .filter(|&(other, &count)| other != index && count != Some(0))
                .count();
        let is_worth_it = |other: &Route| {
            keeps_ends(other, &route)
                && (falls > 1
                    || other.length_m <= route.length_m.max(direct_m + WORTH_M * met as f64))
        };
        let mut wary = request.clone();
        wary.obstacles
            .extend(berth(&map.grid, hazard, BERTHS_M[count], &route));
        let other = plan(&wary)?.ok().filter(is_worth_it);
        given[index] = other.is_some().then_some(count + 1);
        if let Some(other) = other {
            (request, route) = (wary, other);
        }
    }
    Some(Ok(route))
}

fn keeps_ends(other: &Route, route: &Route) -> bool {
    other.start_snap_m <= route.start_snap_m + MOST_SNAP_M
        && other.goal_snap_m <= route.goal_snap_m + MOST_SNAP_M
}

/// The cells between each two falls by `route` that were likely into the same thing, the nearest first.
fn spans_between(grid: &Grid, hazards: &[Point], route: &Route) -> Vec<Vec<Cell>> {
    let by_route = hazards.iter().copied().filter(|&at| passes(route, at));
    let near = Vec::from_iter(by_route.take(MOST_SEARCHES));
    let pairs = (0..near.len()).flat_map(|last| (0..last).map(move |first| [first, last]));
    let pairs = pairs.map(|pair| pair.map(|index| near[index]));
    let span = |[a, b]: [Point; 2]| {
        let is_between = |cell: &Cell| ![a, b].map(|end| grid.cell_at(end)).contains(cell);
        Vec::from_iter(cells_touched(grid, a, b).filter(is_between))
    };
    let mut spans = Vec::from_iter(pairs.filter(|[a, b]| a.distance(*b) < WIDEST_M).map(span));
    spans.sort_by_key(Vec::len);
    spans
}

/// Whether `route` is walked within the widest berth of `hazard`.
fn passes(route: &Route, hazard: Point) -> bool {
    let is_ridden = |index| route.zip_chains.iter().any(|chain| chain.board_at == index);
    (route.waypoints.windows(2).enumerate()).any(|(index, ends)| {
        hazard.distance(hazard.nearest_on(ends[0], ends[1])) < WIDEST_M && !is_ridden(index)
    })
}

/// The cells in sight of `hazard` and within `radius_m`, but for a way out from each end of `route`.
fn berth(grid: &Grid, hazard: Point, radius_m: f64, route: &Route) -> Vec<Cell> {
    let ends = [
        route.waypoints[0],
        route.waypoints[route.waypoints.len() - 1],
    ];
    let is_way_out = |at: Point| {
        ends.iter().any(|&end| {
            let away = (end - hazard).unit();
            grid.cell_at(end) == grid.cell_at(at)
                || (at - (end - away * WAY_OUT_M)).unit().dot(away) > WAY_OUT_COSINE
                    && end.distance(hazard) < radius_m + WAY_OUT_M
        })
    };
    let is_open = |cell: &Cell| grid.is_passable(*cell, true);
    // A fall over a mapped brink lies in a blocked cell.
    let is_in_sight = |at| {
        cells_touched(grid, hazard, at)
            .skip_while(|it| !is_open(it))
            .all(|it| is_open(&it))
    };
    let reach = (radius_m / grid.cell_size()).ceil().min(MOST_REACH_CELLS) as i32;
    let middle = grid.cell_at(hazard);
    let square = (-reach..=reach)
        .flat_map(|rows| (-reach..=reach).map(move |cols| middle.offset(rows, cols)));
    let is_shunned = |cell: &Cell| {
        let at = grid.centre(*cell);
        (*cell == middle || at.distance(hazard) <= radius_m) && !is_way_out(at) && is_in_sight(at)
    };
    square.filter(is_open).filter(is_shunned).collect()
}
