//! What it costs to get from each of many places to each of many others.

use super::parallel::in_parallel;
use super::planner::Planner;
use super::reach::{Fringe, Joining};
use super::route::Request;
use super::scene::Scene;
use crate::geo::{Point, Spot};

impl Planner {
    /// For each of `starts`, the cost to each of `goals` on the terms of `request`, with its reach
    /// and a teleport; `None` where there is no route. `searched` is called once for each start.
    pub(crate) fn cost_table(
        &self,
        request: &Request,
        [starts, goals]: [&[Spot]; 2],
        searched: &(dyn Fn() + Sync),
    ) -> Vec<Vec<Option<f64>>> {
        let workers = self.config().planner.workers;
        let reach_m = self.reach_m(request).filter(|_| self.on_floors().is_none());
        let fringes = reach_m.map(|reach_m| {
            let scene = Scene::new(self.shared(), request);
            let fringe = |goal: &Spot| Fringe::of(&scene, request, goal.at, reach_m);
            (Vec::from_iter(goals.iter().map(fringe)), reach_m)
        });
        let costs_from = |start: Spot| match &fringes {
            Some((fringes, reach_m)) => {
                self.costs_reaching(&request.starting_at(start), fringes, *reach_m)
            }
            None => self.costs_to(&request.starting_at(start), goals),
        };
        let points = self.teleports(request).iter();
        let teleporting = in_parallel(points, workers, |point| costs_from(point.position));
        in_parallel(starts.iter(), workers, |&start| {
            let mut costs = costs_from(start);
            for (index, cost) in costs.iter_mut().enumerate() {
                let onward = teleporting.iter().filter_map(|costs| costs[index]);
                let others = onward.map(|onward| self.teleport_cost() + onward);
                *cost = others.chain(*cost).reduce(f64::min);
            }
            searched();
            costs
        })
    }

    fn costs_reaching(
        &self,
        request: &Request,
        goals: &[Fringe],
        reach_m: f64,
    ) -> Vec<Option<f64>> {
        let scene = Scene::new(self.shared(), request);
        let start = Fringe::of_start(&scene, request, reach_m);
        let mut costs = vec![None; goals.len()];
        // One search serves all the goals that are made for by the same gate.
        let mut by_gate: Vec<(Point, Vec<(usize, Point)>)> = Vec::new();
        for (index, goal) in goals.iter().enumerate() {
            match start.join(goal, &scene, request, reach_m) {
                None => {}
                Some(Joining::Direct(crossing, _)) => costs[index] = Some(self.cost_of(&crossing)),
                Some(Joining::Gates([from, to])) => {
                    costs[index] = Some(self.cost_of(&from.crossing) + self.cost_of(&to.crossing));
                    match by_gate.iter_mut().find(|(gate, _)| *gate == from.gate()) {
                        Some((_, goals)) => goals.push((index, to.gate())),
                        None => by_gate.push((from.gate(), vec![(index, to.gate())])),
                    }
                }
            }
        }
        for (gate, goals) in by_gate {
            let (indexes, gates): (Vec<_>, Vec<_>) = goals.into_iter().unzip();
            let between = self.costs_to(&request.starting_at(gate.into()), &gates);
            for (index, between) in indexes.into_iter().zip(between) {
                costs[index] = costs[index]
                    .zip(between)
                    .map(|(ends, between)| ends + between);
            }
        }
        costs
    }
}
