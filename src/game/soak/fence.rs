//! Trips past a fence that the grid lacks: the first, the second with what the
//! first taught, and one with the fence on the map.

use std::sync::Arc;

use super::soak_map::{SoakMap, walk};
use super::{Row, faults};
use crate::game::sim::Fault;
use crate::game::sim::random::{Random, Stream};
use crate::game::trial::{Trial, TrialLogs};
use crate::grid::{Grid, Terrain};
use crate::plan::{Planner, Route, cells_touched};
use crate::store::Overlay;
use crate::store::learn::Learner;

/// Fences drawn in looking for one that a route can go round.
const TRIES: u32 = 20;

/// Puts a fence across `route`, and gives `trial` the map that `row` has of it.
/// Returns the length of the way round, or `None` if no fence here has one.
pub(super) fn set_up(
    trial: &mut Trial,
    row: Row,
    route: &Route,
    soak_map: &SoakMap,
) -> Option<f64> {
    let mut random = Random::new(trial.seed, Stream::Mischief);
    let (mapped, way_round) = (0..TRIES).find_map(|_| {
        let (at, ahead) = faults::along(route, route.length_m * random.between(0.2, 0.8))?;
        let fence = faults::barrier(at, ahead, false, &mut random);
        trial.faults = vec![fence.clone().into()];
        faults::leaves_a_way(trial, &soak_map.planner).then_some(())?;
        let mut map = trial.map.clone();
        draw_in(Arc::make_mut(&mut map.grid), &fence);
        let planner = Planner::new(map.clone(), &trial.config);
        Some((map, walk(&planner, trial.start, trial.trip.goal)?))
    })?;
    match row {
        Row::FenceSecond => learn_by_going(trial, soak_map),
        Row::FenceMapped => trial.map = mapped,
        _ => {}
    }
    Some(way_round.length_m)
}

fn draw_in(grid: &mut Grid, fence: &Fault) {
    if let Fault::Obstacle {
        from, to: Some(to), ..
    } = *fence
    {
        for cell in Vec::from_iter(cells_touched(grid, from, to)) {
            grid.set(cell, Terrain::Blocked);
        }
    }
}

/// Makes the trip once, and lays the obstacles that it met over the map, as the console does.
fn learn_by_going(trial: &mut Trial, soak_map: &SoakMap) {
    let first = trial.run(&mut soak_map.routes(trial), TrialLogs::default());
    let mut learner = Learner::new(&trial.config);
    if let Ok(first) = first {
        learner.note(&trial.map.grid, &first.events);
        learner.conclude(&trial.map.grid, &first.status);
    }
    if let Some(findings) = learner.take() {
        let mut overlay = Overlay::default();
        findings.teach(&mut overlay, &trial.map.grid);
        trial.map = trial.map.amended(overlay.amendments(&trial.map.grid));
    }
}
