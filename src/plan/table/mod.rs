//! What it costs to get from each of many places to each of the others.

mod searches;

use rayon::prelude::*;

use super::planner::Planner;
use super::request::Request;
use crate::geo::Spot;
use searches::{Rigour, Row, Searches, cheaper};

/// Up to this many places, every cost is exact. Beyond that, a search of the whole map from each
/// would take too long...
const ALL_EXACT_PLACES: usize = 150;
/// ...so about this many are hubs, which have one...
const HUBS: usize = 40;
/// ...and the others search only as far as a hub and their nearest: one place in this many...
const NEAR_ONE_IN: usize = 10;
/// ...within these bounds.
const NEAREST: [usize; 2] = [32, 64];
/// Stands for no route, in cells.
const FAR: f32 = 1e9;

/// The places of a [`CostTable`].
pub(crate) struct TablePlaces {
    pub all: Vec<Spot>,
    /// The first so many are goals as well as starts.
    pub goals: usize,
    /// A route that ends further than this from its goal is none.
    pub within_m: f64,
}

/// The costs between places, in cells, by the rules of a request with its reach and a teleport.
///
/// Where there is no route is always known. Of many places, a cost is only likely until it is
/// settled: that of a far one is of the way through a hub.
pub(crate) struct CostTable<'a> {
    searches: Searches<'a>,
    /// For each place as a start.
    rows: Vec<Row>,
    /// For each start, whether all of its row is exact.
    is_exact: Vec<bool>,
}

impl<'a> CostTable<'a> {
    /// `searched` is called once for each place.
    pub fn new(
        planner: &'a Planner,
        request: &'a Request,
        places: &TablePlaces,
        searched: &(dyn Fn() + Sync),
    ) -> Self {
        let (searches, goals) = (Searches::new(planner, request, places), places.goals);
        let all = Vec::from_iter(0..goals);
        let whole_row = |start| searches.costs(start, &all, Rigour::Exact);
        let every = match goals > ALL_EXACT_PLACES {
            true => goals / HUBS,
            false => 1,
        };
        let hubs = (0..goals).into_par_iter().step_by(every).map(whole_row);
        let hubs = Hubs::new(hubs.inspect(|_| searched()).collect(), every);
        let starts = 0..places.all.len();
        let rows = starts.clone().into_par_iter().map(|start| {
            hubs.row_of(start).cloned().unwrap_or_else(|| {
                let row = match start < goals {
                    true => hubs.row_from(start, &searches),
                    false => whole_row(start),
                };
                searched();
                row
            })
        });
        Self {
            rows: rows.collect(),
            is_exact: Vec::from_iter(starts.map(|it| it >= goals || hubs.row_of(it).is_some())),
            searches,
        }
    }

    /// `None` if there is no route.
    pub fn cost(&self, start: usize, goal: usize) -> Option<f64> {
        self.rows[start][goal]
    }

    /// Makes the costs of these starts and goals exact. Returns whether each does have a route
    /// that was thought to: a way through a hub need not, where an end is moved or has a reach.
    pub fn settle(&mut self, legs: impl Iterator<Item = [usize; 2]>) -> bool {
        let is_guess =
            |&[start, goal]: &[usize; 2]| !self.is_exact[start] && self.rows[start][goal].is_some();
        let legs = Vec::from_iter(legs.filter(is_guess));
        if !legs.is_empty() {
            self.searches.prepare_for_far_goals();
        }
        let cost =
            |&[start, goal]: &[usize; 2]| self.searches.costs(start, &[goal], Rigour::Exact)[0];
        let costs: Vec<_> = legs.par_iter().map(cost).collect();
        for (&[start, goal], &cost) in legs.iter().zip(&costs) {
            self.rows[start][goal] = cost;
        }
        costs.iter().all(Option::is_some)
    }
}

/// The goals whose costs to all the others are known.
struct Hubs {
    rows: Vec<Row>,
    every: usize,
    /// For each goal, its cost from each hub. Two goals are near only if these are alike.
    bearings: Vec<Vec<f32>>,
}

impl Hubs {
    fn new(rows: Vec<Row>, every: usize) -> Self {
        let from = |hub: &Row, goal: usize| hub[goal].map_or(FAR, |it| it as f32);
        let goals = 0..rows.first().map_or(0, Vec::len);
        let bearings = goals.map(|goal| rows.iter().map(|hub| from(hub, goal)).collect());
        Self {
            bearings: bearings.collect(),
            rows,
            every,
        }
    }

    fn row_of(&self, place: usize) -> Option<&Row> {
        (self.rows.get(place / self.every)).filter(|_| place.is_multiple_of(self.every))
    }

    fn row_from(&self, start: usize, searches: &Searches) -> Row {
        let own = &self.bearings[start];
        // Floats that are not negative are in the order of their bits, which compare quickly.
        let apart = |(goal, other): (usize, &Vec<f32>)| {
            let gaps = own.iter().zip(other).map(|(a, b)| (a - b).abs().to_bits());
            let straight = searches.straight_cost(start, goal) as f32;
            (gaps.fold(straight.to_bits(), u32::max), goal)
        };
        let mut goals = Vec::from_iter(self.bearings.iter().enumerate().map(apart));
        let count = (goals.len() / NEAR_ONE_IN).clamp(NEAREST[0], NEAREST[1]);
        let nearest = goals.select_nth_unstable(count).0.iter().map(|it| it.1);
        let hub = (0..own.len()).min_by_key(|&hub| own[hub].to_bits());
        let near = Vec::from_iter(nearest.chain(hub.map(|hub| hub * self.every)));

        let costs = searches.costs(start, &near, Rigour::Likely);
        let mut row = searches.teleported.clone();
        for (&place, &there) in near.iter().zip(&costs) {
            if let Some((hub, there)) = self.row_of(place).zip(there) {
                let onward = hub.iter().map(|it| it.map(|it| it + there));
                (row.iter_mut().zip(onward))
                    .for_each(|(cost, other)| *cost = cheaper(*cost, other));
            }
        }
        let mut rest = Vec::from_iter((0..row.len()).filter(|&goal| row[goal].is_none()));
        // To learn that there is no route can take a search of the whole map. A hub that can be
        // walked to and from has had that search.
        let is_with_hub = hub.is_some_and(|hub| {
            let ends = [start, hub * self.every];
            own[hub] < FAR && costs[count].is_some() && ends.iter().all(|&it| searches.is_plain(it))
        });
        rest.retain(|goal| !is_with_hub && !near.contains(goal));
        let others = searches.costs(start, &rest, Rigour::Likely);
        for (goal, cost) in (near.into_iter().zip(costs)).chain(rest.into_iter().zip(others)) {
            row[goal] = cost;
        }
        row
    }
}
