//! Puts a round's stops in the order of least route cost.

use ndarray::Array2;
use serde::Serialize;

use super::RoundFault;
use super::{Chart, tour};
use crate::config::Config;
use crate::files::FileError;
use crate::geo::Spot;
use crate::plan::{Request, cost_table};
use crate::say::Problem;
use crate::store::{RoundFile, Stop};

/// What a leg with no route costs, in metres: more than any round of real ones.
const NO_WAY_M: f64 = 1e8;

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
    let points: Vec<Spot> = round.stops.iter().map(Stop::spot).collect();
    let starts = Vec::from_iter(points.iter().copied().chain(start));
    let planner = chart.unprepared_planner(config.planner.allow_unknown);
    let settings = Request {
        reach_m: round.reach_m,
        ..chart.request(Spot::default(), Spot::default())
    };
    let cell_size = planner.map().grid.cell_size();
    let in_metres = |cost: Option<f64>| cost.map_or(NO_WAY_M, |cells| cells * cell_size);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(config.planner.workers);
    let pool = pool.build().map_err(std::io::Error::other)?;
    let table = pool.install(|| cost_table(planner, &settings, [&starts, &points], searched));
    let table = table.into_iter();
    let mut between = Vec::from_iter(table.map(|row| row.into_iter().map(in_metres).collect()));
    let from_start = start.and_then(|_| between.pop());
    let plan = arrange(&between, from_start, round.looping);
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
        before_m: plan.before_m,
        after_m: plan.after_m,
        unreachable: plan.unreachable,
    })
}

struct Arrangement {
    order: Vec<usize>,
    before_m: f64,
    after_m: f64,
    unreachable: usize,
}

/// `between[a][b]` is the cost from stop `a` to stop `b`.
fn arrange(between: &[Vec<f64>], from_start: Option<Vec<f64>>, looping: bool) -> Arrangement {
    // With no start, the stops that count are those of the best connected one.
    let reach = |costs: &&Vec<f64>| costs.iter().filter(|&&cost| cost < NO_WAY_M).count();
    let from_within = from_start
        .as_ref()
        .or(between.iter().rev().max_by_key(reach));
    // A stop that is far from any trail may be within reach of another stop.
    let (mut is_reached, mut pending) = (vec![false; between.len()], Vec::from_iter(from_within));
    while let Some(costs) = pending.pop() {
        for stop in (0..between.len()).filter(|&stop| costs[stop] < NO_WAY_M) {
            pending
                .extend((!std::mem::replace(&mut is_reached[stop], true)).then(|| &between[stop]));
        }
    }
    let (stops, cut_off): (Vec<usize>, Vec<usize>) =
        (0..between.len()).partition(|&stop| is_reached[stop]);
    let way_in = |stop: usize| from_start.as_ref().map_or(0.0, |costs| costs[stop]);

    // A round that is run once is a tour through the start, with a free way back to it.
    let start = (!looping).then_some(None);
    let nodes: Vec<Option<usize>> = start
        .into_iter()
        .chain(stops.into_iter().map(Some))
        .collect();
    let costs = Array2::from_shape_fn((nodes.len(), nodes.len()), |(a, b)| {
        match (nodes[a], nodes[b]) {
            (Some(from), Some(to)) => between[from][to],
            (None, Some(to)) => way_in(to),
            (_, None) => 0.0,
        }
    });
    let best = tour::cheapest(&costs);
    let mut order: Vec<usize> = best.iter().filter_map(|&node| nodes[node]).collect();
    if looping {
        let nearest =
            (0..order.len()).min_by(|&a, &b| way_in(order[a]).total_cmp(&way_in(order[b])));
        order.rotate_left(nearest.unwrap_or(0));
    }
    let unreachable = cut_off.len();
    order.extend(cut_off);
    let as_given: Vec<usize> = (0..nodes.len()).collect();
    Arrangement {
        order,
        before_m: tour::cost(&costs, &as_given) % NO_WAY_M,
        after_m: tour::cost(&costs, &best) % NO_WAY_M,
        unreachable,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Stops on a line, where one at a negative place is on an island of its own.
    fn on_a_line(places: &[f64], start: Option<f64>, looping: bool) -> Arrangement {
        let from = |a: f64| -> Vec<f64> {
            let cost = |&b: &f64| {
                if a == b || a.min(b) >= 0.0 {
                    (a - b).abs()
                } else {
                    NO_WAY_M
                }
            };
            places.iter().map(cost).collect()
        };
        let between: Vec<_> = places.iter().map(|&a| from(a)).collect();
        arrange(&between, start.map(from), looping)
    }

    #[test]
    fn a_single_run_sets_out_from_the_start_and_does_not_come_back() {
        let plan = on_a_line(&[10.0, 90.0, -1.0, 50.0], Some(100.0), false);
        assert_eq!(plan.order, [1, 3, 0, 2]);
        assert_eq!(
            (plan.before_m, plan.after_m, plan.unreachable),
            (210.0, 90.0, 1)
        );
    }

    #[test]
    fn with_no_start_an_island_does_not_decide_what_can_be_reached() {
        let plan = on_a_line(&[-1.0, 50.0, 10.0, 90.0], None, false);
        assert_eq!((plan.order[1], plan.order[3], plan.after_m), (1, 0, 80.0));
    }

    #[test]
    fn a_loop_is_closed_and_begins_at_the_nearest_stop() {
        let plan = on_a_line(&[10.0, 70.0, 30.0, 90.0], Some(72.0), true);
        assert_eq!(
            (plan.order[0], plan.before_m, plan.after_m),
            (1, 240.0, 160.0)
        );
    }

    #[test]
    fn no_stops_or_none_in_reach_is_no_error() {
        for looping in [false, true] {
            assert!(on_a_line(&[], None, looping).order.is_empty());
            assert_eq!(on_a_line(&[-1.0, -2.0], Some(0.0), looping).order, [0, 1]);
        }
    }
}
