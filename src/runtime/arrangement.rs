//! The order of least route cost for some visits.

use ndarray::Array2;

use super::{Chart, tour};
use crate::config::Config;
use crate::geo::Spot;
use crate::plan::{CostTable, Request, TablePlaces};
use crate::say::Problem;

/// What a leg with no route costs, in metres: more than any round of real ones.
pub(super) const NO_WAY_M: f64 = 1e8;
/// The visits are put in order up to this many times, while a leg turns out to have no route.
const MOST_TRIES: u32 = 4;

pub(super) struct Visits {
    /// Where each begins and where it ends.
    pub ends: Vec<[Spot; 2]>,
    /// With none, the character may be anywhere.
    pub start: Option<Spot>,
    pub looping: bool,
    pub reach_m: Option<f64>,
    /// A route that ends further than this from a visit does not reach it.
    pub within_m: f64,
}

/// The costs between visits, by their indices. The start's is the one after the last.
pub(super) struct VisitCosts<'a> {
    table: CostTable<'a>,
    /// The table's place that each is left from.
    exits: Vec<usize>,
    cell_size: f64,
}

impl VisitCosts<'_> {
    pub fn metres(&self, from: usize, to: usize) -> f64 {
        let cells = self.table.cost(self.exits[from], to);
        cells.map_or(NO_WAY_M, |it| it * self.cell_size)
    }

    /// As [`CostTable::settle`].
    pub fn settle(&mut self, legs: &[[usize; 2]]) -> bool {
        (self.table).settle(legs.iter().map(|&[from, to]| [self.exits[from], to]))
    }
}

impl Visits {
    /// Gives what `then` makes of the best order. `searched` is called from any thread, once for
    /// each place that is set out from.
    pub fn arrange<T: Send>(
        &self,
        chart: &Chart,
        config: &Config,
        searched: &(dyn Fn() + Sync),
        then: impl FnOnce(Arrangement, VisitCosts) -> T + Send,
    ) -> Result<T, Problem> {
        let count = self.ends.len();
        let mut all = Vec::from_iter(self.ends.iter().map(|it| it[0]));
        let exits = self.ends.iter().map(|it| it[1]).chain(self.start);
        let exits = Vec::from_iter(exits.enumerate().map(|(index, exit)| {
            if index < count && all[index] == exit {
                return index;
            }
            all.push(exit);
            all.len() - 1
        }));
        let places = TablePlaces {
            all,
            goals: count,
            within_m: self.within_m,
        };
        let planner = chart.unprepared_planner(config.planner.allow_unknown);
        let settings = Request {
            reach_m: self.reach_m,
            ..chart.request(Spot::default(), Spot::default())
        };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(config.planner.workers);
        let pool = pool.build().map_err(std::io::Error::other)?;
        Ok(pool.install(|| {
            let mut costs = VisitCosts {
                table: CostTable::new(planner, &settings, &places, searched),
                exits,
                cell_size: planner.map().grid.cell_size(),
            };
            let (mut tries, start) = (0, self.start.map(|_| count));
            loop {
                let plan = arrange(
                    count,
                    &|from, to| costs.metres(from, to),
                    start,
                    self.looping,
                );
                tries += 1;
                if costs.settle(&plan.legs[1]) || tries == MOST_TRIES {
                    return then(plan, costs);
                }
            }
        }))
    }
}

/// The cost in metres from a stop, or the start, to a stop.
type CostM<'a> = &'a dyn Fn(usize, usize) -> f64;

pub(super) struct Arrangement {
    /// Those that cannot be reached are last.
    pub order: Vec<usize>,
    /// From and to where it goes, as it was given and as it is now.
    pub legs: [Vec<[usize; 2]>; 2],
    pub unreachable: usize,
}

impl Arrangement {
    pub fn costs_m(&self, cost_m: CostM) -> [f64; 2] {
        self.legs.each_ref().map(|legs| {
            let costs = legs.iter().map(|&[from, to]| cost_m(from, to));
            costs
                .filter(|&it| it < NO_WAY_M)
                .fold(0.0, |sum, it| sum + it)
        })
    }
}

fn arrange(count: usize, cost_m: CostM, start: Option<usize>, looping: bool) -> Arrangement {
    // With no start, the stops that count are those of the best connected one.
    let reach = |from: usize| (0..count).filter(move |&to| cost_m(from, to) < NO_WAY_M);
    let within = start.or_else(|| (0..count).rev().max_by_key(|&it| reach(it).count()));
    // A stop that is far from any trail may be within reach of another stop.
    let (mut is_reached, mut pending) = (vec![false; count], Vec::from_iter(within));
    while let Some(from) = pending.pop() {
        pending.extend(reach(from).filter(|&to| !std::mem::replace(&mut is_reached[to], true)));
    }
    let (stops, cut_off): (Vec<usize>, Vec<usize>) = (0..count).partition(|&stop| is_reached[stop]);

    // A round that is run once is a tour through the start, with a free way back to it.
    let nodes = (!looping).then_some(None).into_iter();
    let nodes = Vec::from_iter(nodes.chain(stops.into_iter().map(Some)));
    let leg = |a: usize, b: usize| Some([nodes[a].or(start)?, nodes[b]?]);
    let costs = Array2::from_shape_fn((nodes.len(), nodes.len()), |(a, b)| {
        leg(a, b).map_or(0.0, |[from, to]| cost_m(from, to))
    });
    let best = tour::cheapest(&costs);
    let mut order: Vec<usize> = best.iter().filter_map(|&node| nodes[node]).collect();
    if let Some(start) = start.filter(|_| looping) {
        let way_in = |at: &usize| cost_m(start, order[*at]);
        let nearest = (0..order.len()).min_by(|a, b| way_in(a).total_cmp(&way_in(b)));
        order.rotate_left(nearest.unwrap_or(0));
    }
    let unreachable = cut_off.len();
    order.extend(cut_off);
    let legs = [Vec::from_iter(0..nodes.len()), best].map(|tour| {
        let pairs = tour.iter().zip(tour.iter().cycle().skip(1));
        pairs.filter_map(|(&a, &b)| leg(a, b)).collect()
    });
    Arrangement {
        order,
        legs,
        unreachable,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Stops on a line, where one at a negative place is on an island of its own.
    fn on_a_line(stops: &[f64], start: Option<f64>, looping: bool) -> (Arrangement, [f64; 2]) {
        let places = Vec::from_iter(stops.iter().copied().chain(start));
        let cost_m = |from: usize, to: usize| match [places[from], places[to]] {
            [a, b] if a == b || a.min(b) >= 0.0 => (a - b).abs(),
            _ => NO_WAY_M,
        };
        let plan = arrange(stops.len(), &cost_m, start.map(|_| stops.len()), looping);
        let costs_m = plan.costs_m(&cost_m);
        (plan, costs_m)
    }

    #[test]
    fn a_single_run_sets_out_from_the_start_and_does_not_come_back() {
        let (plan, costs_m) = on_a_line(&[10.0, 90.0, -1.0, 50.0], Some(100.0), false);
        assert_eq!(plan.order, [1, 3, 0, 2]);
        assert_eq!((costs_m[0], costs_m[1], plan.unreachable), (210.0, 90.0, 1));
    }

    #[test]
    fn with_no_start_an_island_does_not_decide_what_can_be_reached() {
        let (plan, costs_m) = on_a_line(&[-1.0, 50.0, 10.0, 90.0], None, false);
        assert_eq!((plan.order[1], plan.order[3], costs_m[1]), (1, 0, 80.0));
    }

    #[test]
    fn a_loop_is_closed_and_begins_at_the_nearest_stop() {
        let (plan, costs_m) = on_a_line(&[10.0, 70.0, 30.0, 90.0], Some(72.0), true);
        assert_eq!((plan.order[0], costs_m[0], costs_m[1]), (1, 240.0, 160.0));
    }

    #[test]
    fn no_stops_or_none_in_reach_is_no_error() {
        for looping in [false, true] {
            assert!(on_a_line(&[], None, looping).0.order.is_empty());
            assert_eq!(on_a_line(&[-1.0, -2.0], Some(0.0), looping).0.order, [0, 1]);
        }
    }
}
