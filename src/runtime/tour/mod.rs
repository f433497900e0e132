//! The cheapest closed tour of a set of nodes, where a way may cost more than the way back.

mod local_search;

use local_search::iterated_search;
use ndarray::Array2;

/// Up to this many nodes the tour is the best there is: twelve stops, the start and one to spare.
const EXACT_NODES: usize = 14;
/// How often, for each node, the best tour is shaken up and improved again.
const KICKS_PER_NODE: usize = 30;
/// A kick takes longer with more nodes. Past this many of the two multiplied, a long round would
/// gain a percent for seconds of waiting.
const MOST_WORK: usize = 20_000_000;

/// Every node once, from node 0. `costs[(a, b)]` is finite, and is the way from `a` to `b`.
pub(super) fn cheapest(costs: &Array2<f64>) -> Vec<usize> {
    match costs.nrows() {
        nodes @ 0..=2 => (0..nodes).collect(),
        3..=EXACT_NODES => held_karp(costs),
        nodes => iterated_search(costs, (KICKS_PER_NODE * nodes).min(MOST_WORK / nodes)),
    }
}

fn held_karp(costs: &Array2<f64>) -> Vec<usize> {
    let nodes = costs.nrows();
    let all = (1 << nodes) - 1;
    // For a set of nodes and one of them: the cheapest path from 0 through the set
    // that ends there, and the node before.
    let mut best = Array2::from_elem((all + 1, nodes), (f64::INFINITY, 0));
    best[(1, 0)].0 = 0.0;
    for set in (1..all).step_by(2) {
        for last in (0..nodes).filter(|node| set >> node & 1 == 1) {
            let so_far = best[(set, last)].0;
            for next in (0..nodes).filter(|node| set >> node & 1 == 0) {
                let longer = &mut best[(set | 1 << next, next)];
                if so_far + costs[(last, next)] < longer.0 {
                    *longer = (so_far + costs[(last, next)], last);
                }
            }
        }
    }

    let closed = |last: usize| best[(all, last)].0 + costs[(last, 0)];
    let cheapest_end = (1..nodes).min_by(|&a, &b| closed(a).total_cmp(&closed(b)));
    let (mut set, mut last) = (all, cheapest_end.unwrap_or(0));
    let mut tour = vec![0; nodes];
    for slot in tour.iter_mut().skip(1).rev() {
        *slot = last;
        (set, last) = (set ^ 1 << last, best[(set, last)].1);
    }
    tour
}

#[cfg(test)]
mod tests;
