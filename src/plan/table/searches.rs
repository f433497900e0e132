//! The searches that fill a table of costs. None goes further than a teleport would make worthwhile.

use rayon::prelude::*;

use super::TablePlaces;
use crate::geo::Spot;
use crate::plan::ends::Choices;
use crate::plan::modifiers::least::LeastCosts;
use crate::plan::modifiers::teleport;
use crate::plan::planner::Planner;
use crate::plan::request::Request;
use crate::plan::search::End;

/// The cost from one start to each goal.
pub(super) type Row = Vec<Option<f64>>;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rigour {
    Exact,
    /// Only whether there is a route is sure.
    Likely,
}

pub(super) fn cheaper(a: Option<f64>, b: Option<f64>) -> Option<f64> {
    a.into_iter().chain(b).reduce(f64::min)
}

pub(super) struct Searches<'a> {
    request: &'a Request,
    /// The places, and then the teleport points.
    starts: Vec<Spot>,
    /// For each goal.
    least: Vec<LeastCosts>,
    /// The map as it is, and then without its learned obstacles if it has any.
    sides: Vec<Side<'a>>,
    /// For each goal, the cheapest way that begins with a teleport.
    pub teleported: Row,
}

struct Side<'a> {
    planner: &'a Planner,
    /// Each place as a start and as a goal, with all that it may then be at.
    ends: Vec<[(Choices, Vec<End>); 2]>,
}

impl<'a> Searches<'a> {
    pub fn new(planner: &'a Planner, request: &'a Request, places: &TablePlaces) -> Self {
        let points = teleport::usable(planner.map(), planner.config(), request);
        let landings = points.iter().map(|it| it.position);
        let starts = Vec::from_iter(places.all.iter().copied().chain(landings));
        let side = |planner: &'a Planner| {
            let ends = starts.par_iter().map(|&spot| {
                let ends = planner.ends(request);
                let goal = ends.goal(spot);
                let mut goals = ends.with_gates(&goal);
                goals.retain(|it| it.moved_m <= places.within_m);
                let start = ends.start(spot).with_gates_of(&goal);
                let starts = ends.with_gates(&start);
                [(start, starts), (goal, goals)]
            });
            let ends = ends.collect();
            Side { planner, ends }
        };
        let planners = [planner].into_iter().chain(planner.without_learned());
        let least = |goal: &Spot| planner.least_costs(goal.at, request);
        let mut searches = Self {
            least: starts[..places.goals].par_iter().map(least).collect(),
            request,
            sides: planners.map(side).collect(),
            starts,
            teleported: vec![None; places.goals],
        };
        searches.land(places.all.len());
        searches
    }

    /// Fills `teleported`, from the starts after `first`. Each goal's nearest point is tried
    /// first, since that rules out most of the others.
    fn land(&mut self, first: usize) {
        let (points, goals) = (first..self.starts.len(), 0..self.teleported.len());
        let nearest = Vec::from_iter(goals.clone().map(|goal| {
            let costs = points.clone().map(|it| (self.least_cost(it, goal), it));
            Some(costs.min_by(|a, b| a.0.total_cmp(&b.0))?.1)
        }));
        let jump = teleport::cost(self.planner().map(), self.planner().config());
        for is_nearest in [true, false] {
            let from = |point: usize| {
                let is_its_turn = |goal: &usize| (nearest[*goal] == Some(point)) == is_nearest;
                let goals = Vec::from_iter(goals.clone().filter(is_its_turn));
                let costs = self.costs_after(jump, point, &goals, Rigour::Exact);
                Vec::from_iter(goals.into_iter().zip(costs))
            };
            let found: Vec<_> = points.clone().into_par_iter().flat_map(from).collect();
            for (goal, cost) in found {
                self.teleported[goal] = cheaper(self.teleported[goal], cost);
            }
        }
    }

    fn planner(&self) -> &Planner {
        self.sides[0].planner
    }

    /// A terrain has its tables already. With teleports every search is short, and would not repay them.
    pub fn prepare_for_far_goals(&self) {
        if self.planner().map().grid.floors().is_none()
            && self.teleported.iter().all(Option::is_none)
        {
            self.planner().prepare();
        }
    }

    /// Whether a place is one and the same floor or cell, as a start and as a goal.
    pub fn is_plain(&self, place: usize) -> bool {
        let mut ends = self.sides.iter().flat_map(|side| &side.ends[place]);
        ends.all(|(_, ends)| matches!(ends[..], [only] if only.is_exact()))
    }

    pub fn straight_cost(&self, start: usize, goal: usize) -> f64 {
        self.least[goal].straight_from(self.starts[start].at)
    }

    fn least_cost(&self, start: usize, goal: usize) -> f64 {
        self.least[goal].from(self.starts[start].at)
    }

    pub fn costs(&self, start: usize, goals: &[usize], rigour: Rigour) -> Row {
        self.costs_after(0.0, start, goals, rigour)
    }

    /// The same for a way that has cost so much by its start.
    fn costs_after(&self, before: f64, start: usize, goals: &[usize], rigour: Rigour) -> Row {
        let may_beat_teleport = |goal: usize| {
            self.teleported[goal].is_none_or(|cost| before + self.least_cost(start, goal) < cost)
        };
        let mut costs = vec![None; goals.len()];
        for side in &self.sides {
            let is_open = |&it: &usize| costs[it].is_none() && may_beat_teleport(goals[it]);
            let open = Vec::from_iter((0..goals.len()).filter(is_open));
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
        let whole = |(cost, &goal): (Option<f64>, &usize)| {
            cheaper(cost.map(|it| before + it), self.teleported[goal])
        };
        costs.into_iter().zip(goals).map(whole).collect()
    }
}
