//! Draws a page, a loading screen or a camp for a trip.

use super::faults::{along, leaves_a_way};
use super::soak_map::free_point;
use crate::game::sim::random::{Random, Stream};
use crate::game::sim::{Fault, ScheduledFault, World};
use crate::game::trial::Trial;
use crate::plan::{Planner, Route};

const CAMP_M: f64 = 8.0;
/// The character comes back about this far from a camp, or at the start of a small map.
const RESPAWN_M: f64 = 150.0;

pub(super) fn draw(trial: &mut Trial, route: &Route, planner: &Planner) {
    let mut random = Random::new(trial.seed, Stream::Mischief);
    let world = World::new(trial.ground.grid.clone(), &trial.config);
    let kind = random.index(3);
    // On a narrow trail there may be no way round a camp, and there is then a page.
    for _ in 0..20 * usize::from(kind == 0) {
        trial.faults = Vec::from_iter(camp(trial, route, &world, &mut random).map(Into::into));
        if !trial.faults.is_empty() && leaves_a_way(trial, planner) {
            return;
        }
    }
    let fault = match kind {
        1 => Fault::Loading {
            seconds: Some(random.between(2.0, 25.0)),
        },
        _ => Fault::Page {
            pages: Some(1 + u32::from(random.chance(0.2))),
        },
    };
    let at_m = route.length_m * random.between(0.1, 0.9);
    trial.faults = vec![ScheduledFault::after(at_m, fault)];
}

fn camp(trial: &Trial, route: &Route, world: &World, random: &mut Random) -> Option<Fault> {
    let (at, ahead) = along(route, route.length_m * random.between(0.1, 0.9))?;
    let at = at + ahead.to_right() * random.between(-CAMP_M, CAMP_M) * 0.75;
    let respawn = free_point(world, at, RESPAWN_M, random).unwrap_or(trial.start);
    Some(Fault::Camp {
        at: at.into(),
        radius_m: Some(CAMP_M),
        respawn: Some(respawn),
    })
}
