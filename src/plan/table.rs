//! What it costs to get from each of many places to each of many others.

use std::sync::LazyLock;

use rayon::prelude::*;

use super::modifiers::teleport;
use super::planner::Planner;
use super::request::Request;
use crate::geo::Spot;

/// For each of `starts`, the cost to each of `goals` by the rules of `request`, with its reach
/// and a teleport; `None` where there is no route. `searched` is called once for each start.
pub(crate) fn cost_table(
    planner: &Planner,
    request: &Request,
    [starts, goals]: [&[Spot]; 2],
    searched: &(dyn Fn() + Sync),
) -> Vec<Vec<Option<f64>>> {
    let (map, config) = (planner.map(), planner.config());
    let first = costs_to(planner, request, goals);
    let second = LazyLock::new(|| Some(costs_to(planner.without_learned()?, request, goals)));
    let costs_from = |start: Spot| {
        let mut costs = first(start);
        if costs.contains(&None)
            && let Some(second) = &*second
        {
            (costs.iter_mut().zip(second(start))).for_each(|(cost, other)| *cost = cost.or(other));
        }
        costs
    };
    let points = teleport::usable(map, config, request).into_par_iter();
    let teleporting: Vec<_> = points.map(|point| costs_from(point.position)).collect();
    let rows = starts.par_iter().map(|&start| {
        let mut costs = costs_from(start);
        for (index, cost) in costs.iter_mut().enumerate() {
            let onward = teleporting.iter().filter_map(|costs| costs[index]);
            let teleported = onward.map(|cost| cost + teleport::cost(map, config));
            *cost = teleported.chain(*cost).reduce(f64::min);
        }
        searched();
        costs
    });
    rows.collect()
}

/// What gives the costs from any start to all of `goals`, by one search.
fn costs_to<'a>(
    planner: &'a Planner,
    request: &'a Request,
    goals: &[Spot],
) -> impl Fn(Spot) -> Vec<Option<f64>> + Send + Sync + use<'a> {
    let ends = planner.ends(request);
    let goals = Vec::from_iter(goals.iter().map(|&goal| ends.goal(goal)));
    let places = Vec::from_iter(goals.iter().map(|goal| ends.with_gates(goal)));
    move |start| {
        let ends = planner.ends(request);
        let start = ends.start(start);
        let found = ends.view.costs(&ends.with_gates(&start), &places);
        Vec::from_iter((goals.iter().zip(found)).map(|(goal, it)| ends.cost([&start, goal], it)))
    }
}
