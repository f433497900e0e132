//! Puts a round's stops in the order of least route cost.

use serde::Serialize;

use super::arrangement::Visits;
use super::{Chart, RoundFault};
use crate::config::Config;
use crate::files::FileError;
use crate::geo::Spot;
use crate::say::Problem;
use crate::store::RoundFile;

/// What ordering did. Costs are in metres of walking, over the stops that can be reached.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Ordered {
    pub name: String,
    pub before_m: f64,
    pub after_m: f64,
    /// How many stops cannot be reached. They are now last.
    pub unreachable: usize,
}

/// Orders the round in `file` for a character at `start`, or anywhere, and saves it.
///
/// `searched` is called from any thread, once for each stop and for `start`.
pub(crate) fn order_round(
    file: &RoundFile,
    chart: &Chart,
    config: &Config,
    start: Option<Spot>,
    searched: &(dyn Fn() + Sync),
) -> Result<Ordered, Problem> {
    let round = file.load()?;
    chart.check_round(&file.name, &round)?;
    if round.is_drawn() {
        return Err(FileError::new(&file.path, RoundFault::OrderIsDrawn).into());
    }
    let visits = Visits {
        ends: Vec::from_iter(round.stops.iter().map(|stop| [stop.spot(); 2])),
        start,
        looping: round.looping,
        reach_m: round.reach_m,
        within_m: f64::INFINITY,
    };
    let ([before_m, after_m], plan) =
        visits.arrange(chart, config, searched, |plan, mut costs| {
            costs.settle(&plan.legs[0]);
            (plan.costs_m(&|from, to| costs.metres(from, to)), plan)
        })?;
    file.update(|now| {
        if now.stops != round.stops {
            return Err(RoundFault::ChangedWhileOrdered.into());
        }
        now.stops = plan
            .order
            .iter()
            .map(|&stop| round.stops[stop].clone())
            .collect();
        Ok(())
    })?;
    Ok(Ordered {
        name: file.name.clone(),
        before_m,
        after_m,
        unreachable: plan.unreachable,
    })
}
