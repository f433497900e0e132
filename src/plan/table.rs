//! What it costs to get from each of many places to each of the others.

use rayon::prelude::*;

use super::ends::Choices;
use super::modifiers::teleport;
use super::planner::Planner;
use super::request::Request;
use super::search::End;
use crate::geo::Spot;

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

/// The costs between places, in cells, by the rules of a request with its reach and a teleport.
///
/// Where there is no route is always known. Of many places, a cost is only likely until it is
/// settled: that of a far one is of the way through a hub.
pub(crate) struct CostTable<'a> {
    searches: Searches<'a>,
    /// For each place as a start, and each goal; with no teleport.
    rows: Vec<Row>,
    /// For each start, whether all of its row is exact.
    is_exact: Vec<bool>,
    /// For each goal, the cheapest way that begins with a teleport.
    teleported: Vec<Option<f64>>,
}

/// The cost from one start to each goal.
type Row = Vec<Option<f64>>;

#[derive(Clone, Copy, PartialEq)]
enum Rigour {
    Exact,
    /// Only whether there is a route is sure.
    Likely,
}

fn cheaper(a: Option<f64>, b: Option<f64>) -> Option<f64> {
    a.into_iter().chain(b).reduce(f64::min)
}

impl<'a> CostTable<'a> {
    /// The first so many `places` are `goals` as well as starts. `searched` is called once for each place.
    pub fn new(
        planner: &'a Planner,
        request: &'a Request,
        places: &[Spot],
        goals: usize,
        searched: &(dyn Fn() + Sync),
    ) -> Self {
        let (map, config) = (planner.map(), planner.config());
        let points = teleport::usable(map, config, request);
        let starts = places.iter().copied();
        let starts = Vec::from_iter(starts.chain(points.iter().map(|it| it.position)));
        let searches = Searches::new(planner, request, &starts);
        let all = Vec::from_iter(0..goals);
        let whole_row = |start| searches.costs(start, &all, Rigour::Exact);

        let every = if goals > ALL_EXACT_PLACES {
            goals / HUBS
        } else {
            1
        };
        let hubs = (0..goals).into_par_iter().step_by(every).map(whole_row);
        let hubs = Hubs::new(hubs.inspect(|_| searched()).collect(), every);
        let rows = (0..places.len()).into_par_iter().map(|start| {
            hubs.row_of(start).cloned().unwrap_or_else(|| {
                let row = match start < goals {
                    true => hubs.row_from(start, &searches),
                    false => whole_row(start),
                };
                searched();
                row
            })
        });
        let rows = rows.collect();

        let landings = (places.len()..starts.len()).into_par_iter();
        let landings: Vec<_> = landings.map(whole_row).collect();
        let teleported = Vec::from_iter((0..goals).map(|goal| {
            let onward = landings.iter().map(|it| it[goal]).fold(None, cheaper);
            Some(onward? + teleport::cost(map, config))
        }));
        Self {
            is_exact: Vec::from_iter(
                (0..places.len()).map(|it| it >= goals || hubs.row_of(it).is_some()),
            ),
            searches,
            rows,
            teleported,
        }
    }

    /// `None` if there is no route.
    pub fn cost(&self, start: usize, goal: usize) -> Option<f64> {
        cheaper(self.rows[start][goal], self.teleported[goal])
    }

    /// Makes the costs of these starts and goals exact. Returns whether each does have a route
    /// that was thought to: a way through a hub need not, where an end is moved or has a reach.
    pub fn settle(&mut self, legs: impl Iterator<Item = [usize; 2]>) -> bool {
        let is_guess =
            |&[start, goal]: &[usize; 2]| !self.is_exact[start] && self.rows[start][goal].is_some();
        let legs = Vec::from_iter(legs.filter(is_guess));
        if !legs.is_empty() {
            self.searches.sides[0].planner.prepare();
        }
        let cost =
            |&[start, goal]: &[usize; 2]| self.searches.costs(start, &[goal], Rigour::Exact)[0];
        let costs: Vec<_> = legs.par_iter().map(cost).collect();
        for (&[start, goal], &cost) in legs.iter().zip(&costs) {
            self.rows[start][goal] = cost;
        }
        (legs.iter()).all(|&[start, goal]| self.cost(start, goal).is_some())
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
        let apart = |other: &Vec<f32>| {
            let gaps = own.iter().zip(other).map(|(a, b)| (a - b).abs().to_bits());
            gaps.fold(0, u32::max)
        };
        let mut goals = Vec::from_iter(self.bearings.iter().map(apart).zip(0..));
        let count = (goals.len() / NEAR_ONE_IN).clamp(NEAREST[0], NEAREST[1]);
        let nearest = goals.select_nth_unstable(count).0.iter().map(|it| it.1);
        let hub = (0..own.len()).min_by_key(|&hub| own[hub].to_bits());
        let near = Vec::from_iter(nearest.chain(hub.map(|hub| hub * self.every)));

        let costs = searches.costs(start, &near, Rigour::Likely);
        let mut row = vec![None; self.bearings.len()];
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
            own[hub] < FAR
                && costs[count].is_some()
                && ends.into_iter().all(|it| searches.is_plain(it))
        });
        rest.retain(|goal| !is_with_hub && !near.contains(goal));
        let others = searches.costs(start, &rest, Rigour::Likely);
        for (goal, cost) in (near.into_iter().zip(costs)).chain(rest.into_iter().zip(others)) {
            row[goal] = cost;
        }
        row
    }
}

/// Gives costs with no teleport.
struct Searches<'a> {
    request: &'a Request,
    /// The map as it is, and then without its learned obstacles if it has any.
    sides: Vec<Side<'a>>,
}

struct Side<'a> {
    planner: &'a Planner,
    /// Each place as a start and as a goal, with all that it may then be at.
    ends: Vec<[(Choices, Vec<End>); 2]>,
}

impl<'a> Searches<'a> {
    fn new(planner: &'a Planner, request: &'a Request, places: &[Spot]) -> Self {
        let side = |planner: &'a Planner| {
            let ends = places.par_iter().map(|&spot| {
                let ends = planner.ends(request);
                let goal = ends.goal(spot);
                let goals = ends.with_gates(&goal);
                let start = ends.start(spot).with_gates_of(&goal);
                let starts = ends.with_gates(&start);
                [(start, starts), (goal, goals)]
            });
            let ends = ends.collect();
            Side { planner, ends }
        };
        let planners = [planner].into_iter().chain(planner.without_learned());
        Self {
            request,
            sides: planners.map(side).collect(),
        }
    }

    /// Whether a place is one and the same floor or cell, as a start and as a goal.
    fn is_plain(&self, place: usize) -> bool {
        let mut ends = self.sides.iter().flat_map(|side| &side.ends[place]);
        ends.all(|(_, ends)| matches!(ends[..], [only] if only.is_exact()))
    }

    fn costs(&self, start: usize, goals: &[usize], rigour: Rigour) -> Vec<Option<f64>> {
        let mut costs = vec![None; goals.len()];
        for side in &self.sides {
            let open = Vec::from_iter((0..goals.len()).filter(|&it| costs[it].is_none()));
            if open.is_empty() {
                break;
            }
            let (ends, (from, starts)) = (side.planner.ends(self.request), &side.ends[start][0]);
            let goal = |index: usize| &side.ends[goals[index]][1];
            let places = Vec::from_iter(open.iter().map(|&it| goal(it).1.clone()));
            for (index, found) in open.into_iter().zip(ends.view.costs(starts, &places)) {
                costs[index] = match rigour {
                    Rigour::Exact => ends.cost([from, &goal(index).0], found),
                    Rigour::Likely => ends.likely_cost([from, &goal(index).0], found),
                };
            }
        }
        costs
    }
}
