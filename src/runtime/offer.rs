//! What can be done about a goal that has no route.

use super::{Chart, Obstruction, Offer};
use crate::geo::Point;
use crate::grid::{Cell, Terrain};
use crate::plan::{Amendment, NoRouteReason, Planner, Request, Wanted, cells_touched};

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
    let through_unknown =
        (!allow_unknown).then(|| chart.unprepared_planner(true).plan_while(request, wanted));
    let through_unknown_m = through_unknown
        .flatten()
        .and_then(|it| Some(it.ok()?.length_m));

    let map = &chart.loaded.map;
    let barrier = |cell: Cell| {
        let floor = grid.ground_height(grid.centre(cell), request.goal.y.or(request.start.y));
        map.amendments.at(cell, floor).filter(|it| it.blocks())
    };
    let obstruction = |cell: Cell| match (map.base.terrain(cell), barrier(cell)) {
        (None, _) => Obstruction::MapEdge,
        (Some(Terrain::Blocked), _) if !chart.loaded.learned.is_passable(cell, true) => {
            Obstruction::Wall
        }
        (_, Some(Amendment::KeptOut)) => Obstruction::KeepOut,
        (_, Some(_)) => Obstruction::LearnedObstacle,
        (_, None) => Obstruction::UnknownGround,
    };
    let first_barred = |from: Point| {
        cells_touched(grid, from, request.goal.at)
            .find(|&cell| !grid.is_passable(cell, allow_unknown) || barrier(cell).is_some())
    };
    // On a terrain the nearest point may be right under the goal, and the cause far from both.
    let barred = first_barred(nearest.unwrap_or(request.start).at).or_else(|| {
        let route = with_floors_open(chart.unprepared_planner(allow_unknown))?
            .plan_while(request, wanted)?
            .ok()?;
        let legs = route.waypoints.windows(2);
        let mut cells = legs.flat_map(|ends| cells_touched(grid, ends[0].at, ends[1].at));
        cells.find(|&cell| barrier(cell).is_some())
    });
    let in_the_way = match barred {
        _ if reason == NoRouteReason::UnknownForbidden => Obstruction::UnknownGround,
        Some(cell) => obstruction(cell),
        None => Obstruction::Wall,
    };
    Offer {
        goal: request.goal,
        reason,
        nearest,
        in_the_way,
        at: barred
            .filter(|&cell| obstruction(cell) == in_the_way)
            .map(|cell| grid.centre(cell)),
        through_unknown_m,
    }
}

/// `None` if no floor is closed.
fn with_floors_open(planner: &Planner) -> Option<Planner> {
    let map = planner.map();
    let whole = map.amendments.only(|it| it.heights.is_none());
    (whole != map.amendments).then(|| planner.updated(map.amended(whole)))
}
