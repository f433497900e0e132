//! What can be done about a goal that has no route.

use super::{Chart, Obstruction, Offer};
use crate::geo::Point;
use crate::grid::{Cell, Terrain};
use crate::plan::{Amendment, NoRouteReason, Planner, Request, Wanted, cells_touched};
use crate::store::maps::Loaded;

/// Works out the offer for `request`, which failed for `reason`. It may search, for as long
/// as that is `wanted`.
pub(super) fn make(
    chart: &Chart,
    request: &Request,
    reason: NoRouteReason,
    allow_unknown: bool,
    wanted: Wanted,
) -> Offer {
    let grid = &chart.loaded.map.grid;
    let nearest = chart
        .unprepared_planner(allow_unknown)
        .nearest_reachable(request, wanted);
    let nearest_y = nearest.and_then(|nearest| nearest.y);
    let nearest = nearest.map(|nearest| nearest.at);
    let through_unknown =
        (!allow_unknown).then(|| chart.unprepared_planner(true).plan_while(request, wanted));
    let through_unknown_m = through_unknown
        .flatten()
        .and_then(|it| Some(it.ok()?.length_m));

    let closure = |cell: Cell| {
        let floor = grid.ground_height(grid.centre(cell), request.goal_y.or(request.start_y))?;
        chart.loaded.map.closures.at(cell, floor)
    };
    let obstruction = |cell: Cell| match closure(cell) {
        Some(Amendment::KeptOut) => Obstruction::KeepOut,
        Some(_) => Obstruction::LearnedObstacle,
        None => obstruction(&chart.loaded, cell),
    };
    let first_barred = |from: Point| {
        cells_touched(grid, from, request.goal)
            .find(|&cell| !grid.is_passable(cell, allow_unknown) || closure(cell).is_some())
    };
    // On a terrain the nearest point may be right under the goal, and the cause far from both.
    let barred = first_barred(nearest.unwrap_or(request.start)).or_else(|| {
        let route = with_floors_open(chart.unprepared_planner(allow_unknown))?
            .plan_while(request, wanted)?
            .ok()?;
        let legs = route.waypoints.windows(2);
        let mut cells = legs.flat_map(|ends| cells_touched(grid, ends[0], ends[1]));
        cells.find(|&cell| closure(cell).is_some())
    });
    let in_the_way = match barred {
        _ if reason == NoRouteReason::UnknownForbidden => Obstruction::UnknownGround,
        Some(cell) => obstruction(cell),
        None => Obstruction::Wall,
    };
    Offer {
        goal: request.goal,
        goal_y: request.goal_y,
        reason,
        nearest,
        nearest_y,
        in_the_way,
        at: barred
            .filter(|&cell| obstruction(cell) == in_the_way)
            .map(|cell| grid.centre(cell)),
        through_unknown_m,
    }
}

/// `None` if no floor is closed.
fn with_floors_open(planner: &Planner) -> Option<Planner> {
    let mut map = planner.map().clone();
    let closures = std::mem::take(&mut map.closures);
    (!closures.is_empty()).then(|| planner.updated(map))
}

/// Why the impassable `cell` is so.
fn obstruction(map: &Loaded, cell: Cell) -> Obstruction {
    let blocked = [&map.grown, &map.learned, &map.map.grid].map(|grid| {
        grid.terrain(cell)
            .map(|terrain| terrain == Terrain::Blocked)
    });
    match blocked {
        [.., None] => Obstruction::MapEdge,
        [.., Some(false)] => Obstruction::UnknownGround,
        [_, Some(false), _] => Obstruction::KeepOut,
        [Some(false), ..] => Obstruction::LearnedObstacle,
        _ => Obstruction::Wall,
    }
}
