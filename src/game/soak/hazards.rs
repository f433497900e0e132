//! Draws water, drops and a locator's faults for a trip, and keeps only those that leave a way.

use super::faults::{along, leaves_a_way};
use crate::game::sim::random::{Random, Stream};
use crate::game::sim::{Fault, ScheduledFault};
use crate::game::trial::Trial;
use crate::geo::Point;
use crate::plan::{Planner, Route};

pub(super) fn draw(trial: &mut Trial, route: &Route, planner: &Planner) {
    let mut random = Random::new(trial.seed, Stream::Mischief);
    let kind = random.index(4);
    if kind == 0 {
        trial.config.simulator.pose_delay_s = random.between(0.3, 1.0);
        return;
    }
    // On a narrow trail there may be no room for anything, and the drops are then all.
    for _ in 0..20 {
        trial.faults = Vec::from_iter((kind != 1).then(|| Fault::Drops {}.into()));
        trial.faults.extend(one(kind, route, &mut random));
        if leaves_a_way(trial, planner) {
            return;
        }
    }
    trial.faults = vec![Fault::Drops {}.into()];
}

fn one(kind: usize, route: &Route, random: &mut Random) -> Option<ScheduledFault> {
    let at_m = route.length_m * random.between(0.1, 0.9);
    let (at, ahead) = along(route, at_m)?;
    Some(match kind {
        1 => {
            let size = Point::new(random.between(4.0, 13.0), random.between(4.0, 13.0));
            let from = at
                - Point::new(
                    size.x * random.between(0.0, 1.0),
                    size.z * random.between(0.0, 1.0),
                );
            Fault::Water {
                from,
                to: from + size,
            }
            .into()
        }
        2 => {
            let radius_m = random.between(0.5, 2.5);
            let boulder = Fault::Obstacle {
                from: at + ahead.to_right() * random.between(-radius_m, radius_m),
                to: None,
                radius_m: Some(radius_m),
                low: false,
            };
            boulder.into()
        }
        _ => {
            let fault = Fault::FalseFix {
                distance_m: Some(random.between(10.0, 40.0)),
                seconds: Some(random.between(0.5, 3.0)),
            };
            ScheduledFault::after(at_m, fault)
        }
    })
}
