//! Keeping routes well clear of the places where the character has fallen.
//!
//! A fall shows one point of the water, and nothing of how far it spreads. So each is given as
//! wide a berth as leaves a route that is not much longer. On a terrain the berth is only on
//! the floor that the fall was from.

use crate::geo::{Point, Spot};
use crate::grid::{Cell, Grid};
use crate::plan::failure::Planned;
use crate::plan::map::Map;
use crate::plan::obstacles::SAME_FLOOR_M;
use crate::plan::request::{CellOrFloor, Request};
use crate::plan::route::{Leg, Route, Step};
use crate::plan::segment::cells_touched;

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
/// A fall is noticed when it is about this far past the edge of its floor.
const PAST_EDGE_M: f64 = 2.0;

/// What `plan` answers once each hazard near its route has a berth.
pub(in crate::plan) fn keep_clear(
    map: &Map,
    request: &Request,
    plan: impl Fn(&Request) -> Planned,
) -> Planned {
    let has_hazards = !(map.hazards.is_empty() && request.hazards.is_empty());
    let mut route = match plan(request)? {
        Ok(route) if has_hazards && !request.wants_ends_only => route,
        answer => return Some(answer),
    };
    let grid = &*map.grid;
    let all = request.hazards.iter().chain(&*map.hazards);
    let all = Vec::from_iter(all.map(|&hazard| on_its_floor(grid, hazard)));
    let (mut request, direct_m) = (request.clone(), route.length_m);
    for cells in spans_between(grid, &all, &route)
        .into_iter()
        .take(MOST_SEARCHES)
    {
        let wary = avoiding(&request, cells);
        if let Some(other) = plan(&wary)?.ok().filter(|other| keeps_ends(other, &route)) {
            (request, route) = (wary, other);
        }
    }
    // For each hazard, the berths that it has had; `None` once the next has been refused.
    let mut given = vec![Some(0); all.len()];
    for _ in 0..MOST_SEARCHES {
        // The narrowest is widened first, so that no hazard takes the room that another needs.
        let open = (given.iter().enumerate()).filter_map(|(index, &count)| Some((count?, index)));
        let due = open
            .filter(|&(count, index)| count < BERTHS_M.len() && passes(grid, &route, all[index]));
        let Some((count, index)) = due.min() else {
            break;
        };
        let hazard = all[index];
        let falls = all
            .iter()
            .filter(|&&it| is_within(grid, hazard, it, SAME_HAZARD_M))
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
        let wary = avoiding(&request, berth(grid, hazard, BERTHS_M[count], &route));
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

fn avoiding(request: &Request, cells: Vec<CellOrFloor>) -> Request {
    let mut wary = request.clone();
    wary.obstacles.extend(cells);
    wary
}

/// The cells within `radius_m` of `middle` along both axes.
fn square_round(grid: &Grid, middle: Point, radius_m: f64) -> impl Iterator<Item = Cell> + use<> {
    let reach = (radius_m / grid.cell_size()).ceil().min(MOST_REACH_CELLS) as i32;
    let middle = grid.cell_at(middle);
    (-reach..=reach)
        .flat_map(move |rows| (-reach..=reach).map(move |cols| middle.offset(rows, cols)))
}

/// `hazard`, at the height of the nearest floor. With no height, it is on every floor.
fn on_its_floor(grid: &Grid, hazard: Spot) -> Spot {
    let Some(y) = hazard.y.filter(|_| grid.floors().is_some()) else {
        return hazard.at.into();
    };
    let points = square_round(grid, hazard.at, PAST_EDGE_M).map(|cell| grid.centre(cell));
    let floors =
        points.filter_map(|at| Some(Spot::new(at, Some(grid.ground_height(at, Some(y))?))));
    let nearest = floors.min_by(|a, b| a.distance(hazard).total_cmp(&b.distance(hazard)));
    Spot::new(hazard.at, nearest.and_then(|floor| floor.y))
}

/// The height at `to` of the floor that `from` is on or beside, if that goes straight there.
fn floor_at(grid: &Grid, from: Spot, to: Point) -> Option<f64> {
    let onward = |y: f64, cell: Cell| {
        let next = grid.ground_height(grid.centre(cell), Some(y))?;
        ((next - y).abs() <= SAME_FLOOR_M + grid.cell_size()).then_some(next)
    };
    let y = from.y?;
    let mut cells = cells_touched(grid, from.at, to);
    let first = cells.find_map(|cell| onward(y, cell))?;
    cells.try_fold(first, onward)
}

/// Whether `other` is within `reach_m` of `hazard`, and not above or below its floor.
fn is_within(grid: &Grid, hazard: Spot, other: Spot, reach_m: f64) -> bool {
    hazard.at.distance(other.at) < reach_m
        && other.is_level_with(floor_at(grid, hazard, other.at), SAME_FLOOR_M)
}

/// The cells between each two falls by `route` that were likely into the same thing, the nearest first.
fn spans_between(grid: &Grid, hazards: &[Spot], route: &Route) -> Vec<Vec<CellOrFloor>> {
    let by_route = hazards
        .iter()
        .copied()
        .filter(|&it| passes(grid, route, it));
    let near = Vec::from_iter(by_route.take(MOST_SEARCHES));
    let pairs = (0..near.len()).flat_map(|last| (0..last).map(move |first| [first, last]));
    let pairs = pairs.map(|pair| pair.map(|index| near[index]));
    let span = |[a, b]: [Spot; 2]| {
        let is_between = |cell: &Cell| ![a, b].map(|end| grid.cell_at(end.at)).contains(cell);
        let between = cells_touched(grid, a.at, b.at).filter(is_between);
        Vec::from_iter(between.filter_map(|cell| on_floor_of(grid, a, cell)))
    };
    let mut spans = Vec::from_iter(
        pairs
            .filter(|&[a, b]| is_within(grid, a, b, WIDEST_M))
            .map(span),
    );
    spans.sort_by_key(Vec::len);
    spans
}

/// `None` if the floor of `hazard` does not reach `cell`.
fn on_floor_of(grid: &Grid, hazard: Spot, cell: Cell) -> Option<CellOrFloor> {
    let height = floor_at(grid, hazard, grid.centre(cell));
    (height.is_some() || hazard.y.is_none()).then_some((cell, height))
}

/// Whether `route` is walked within the widest berth of `hazard`.
fn passes(grid: &Grid, route: &Route, hazard: Spot) -> bool {
    route.steps().any(
        |Step {
             ends: [from, to],
             leg,
             ..
         }| {
            let at = hazard.at.nearest_on(from.at, to.at);
            // A step follows its floor, which may be far from the line between its ends' heights.
            let nearest = || Spot::new(at, floor_at(grid, from, at));
            hazard.at.distance(at) < WIDEST_M
                && !matches!(leg, Leg::Ride { .. } | Leg::Teleport(_))
                && is_within(grid, hazard, nearest(), WIDEST_M)
        },
    )
}

/// The cells in sight of `hazard` and within `radius_m`, but for a way out from each end of `route`.
fn berth(grid: &Grid, hazard: Spot, radius_m: f64, route: &Route) -> Vec<CellOrFloor> {
    let ends = [route.waypoints[0], route.end()];
    let is_inside =
        |end: &Spot| is_within(grid, hazard, *end, radius_m + WAY_OUT_M + grid.cell_size());
    let ends = Vec::from_iter(ends.into_iter().filter(is_inside).map(|end| end.at));
    let is_way_out = |at: Point| {
        ends.iter().any(|&end| {
            let away = (end - hazard.at).unit();
            grid.cell_at(end) == grid.cell_at(at)
                || (at - (end - away * WAY_OUT_M)).unit().dot(away) > WAY_OUT_COSINE
                    && end.distance(hazard.at) < radius_m + WAY_OUT_M
        })
    };
    let is_open = |cell: &Cell| grid.is_passable(*cell, true);
    // A fall over a mapped brink lies in a blocked cell.
    let is_in_sight = |at| {
        cells_touched(grid, hazard.at, at)
            .skip_while(|it| !is_open(it))
            .all(|it| is_open(&it))
    };
    let middle = grid.cell_at(hazard.at);
    let is_avoided = |cell: &Cell| {
        let at = grid.centre(*cell);
        (*cell == middle || at.distance(hazard.at) <= radius_m)
            && !is_way_out(at)
            && is_in_sight(at)
    };
    let cells = square_round(grid, hazard.at, radius_m)
        .filter(is_open)
        .filter(is_avoided);
    cells
        .filter_map(|cell| on_floor_of(grid, hazard, cell))
        .collect()
}
