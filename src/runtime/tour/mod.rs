//! The cheapest closed tour of a set of nodes, where a way may cost more than the way back.

use std::collections::VecDeque;

use ndarray::Array2;

/// Up to this many nodes the tour is the best there is: twelve stops, the start and one to spare.
const EXACT_NODES: usize = 14;
/// How many of a node's nearest neighbours a move may join it to.
const NEIGHBOURS: usize = 10;
/// How often, for each node, the best tour is shaken up and improved again.
const KICKS_PER_NODE: usize = 30;
/// The longest run of nodes that is moved elsewhere in one go.
const LONGEST_RUN: usize = 3;
const LEAST_GAIN: f64 = 1e-6;

/// Every node once, from node 0. `costs[(a, b)]` is finite, and is the way from `a` to `b`.
pub(super) fn cheapest(costs: &Array2<f64>) -> Vec<usize> {
    match costs.nrows() {
        nodes @ 0..=2 => (0..nodes).collect(),
        3..=EXACT_NODES => held_karp(costs),
        nodes => iterated_search(costs, KICKS_PER_NODE * nodes),
    }
}

/// What `tour` costs, with the way back to its first node.
pub(super) fn cost(costs: &Array2<f64>, tour: &[usize]) -> f64 {
    let next = tour.iter().cycle().skip(1);
    tour.iter().zip(next).map(|(&a, &b)| costs[(a, b)]).sum()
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

/// Improves the given order until no move helps, then shakes it up and improves it again, often.
fn iterated_search(costs: &Array2<f64>, kicks: usize) -> Vec<usize> {
    let nodes = costs.nrows();
    let neighbours: Vec<_> = (0..nodes).map(|node| nearest(costs, node)).collect();
    let mut random = fastrand::Rng::with_seed(1);
    let mut best = Tour::new(costs, (0..nodes).collect());
    best.improve(&neighbours, (0..nodes).collect());
    for _ in 0..kicks {
        let mut trial = best.clone();
        let loose_ends = trial.swap_random_stretches(&mut random);
        trial.improve(&neighbours, loose_ends);
        if trial.forward[nodes] <= best.forward[nodes] {
            best = trial;
        }
    }
    best.order
}

fn nearest(costs: &Array2<f64>, node: usize) -> Vec<usize> {
    let apart = |other: usize| costs[(node, other)].min(costs[(other, node)]);
    let mut others: Vec<_> = (0..costs.nrows()).filter(|&other| other != node).collect();
    others.sort_by(|&a, &b| apart(a).total_cmp(&apart(b)));
    others.truncate(NEIGHBOURS);
    others
}

/// A tour that starts at node 0, with the sums that price a move in constant time.
#[derive(Clone)]
struct Tour<'a> {
    costs: &'a Array2<f64>,
    order: Vec<usize>,
    /// Each node's index in `order`.
    place: Vec<usize>,
    /// The cost of the first so many legs, as they run and against it.
    forward: Vec<f64>,
    backward: Vec<f64>,
}

impl<'a> Tour<'a> {
    fn new(costs: &'a Array2<f64>, order: Vec<usize>) -> Self {
        let mut tour = Self {
            costs,
            place: vec![0; order.len()],
            forward: vec![0.0; order.len() + 1],
            backward: vec![0.0; order.len() + 1],
            order,
        };
        tour.reindex();
        tour
    }

    fn reindex(&mut self) {
        for at in 0..self.order.len() {
            self.place[self.order[at]] = at;
            self.forward[at + 1] = self.forward[at] + self.leg(at, at + 1);
            self.backward[at + 1] = self.backward[at] + self.leg(at + 1, at);
        }
    }

    fn node(&self, at: usize) -> usize {
        self.order.get(at).copied().unwrap_or(0)
    }

    fn leg(&self, from: usize, to: usize) -> f64 {
        self.costs[(self.node(from), self.node(to))]
    }

    /// What running the places `first..=last` backwards adds.
    fn reversal(&self, first: usize, last: usize) -> f64 {
        (self.backward[last] - self.backward[first]) - (self.forward[last] - self.forward[first])
    }

    /// Makes moves at the `pending` nodes, and at those that a move touches, while any helps.
    fn improve(&mut self, neighbours: &[Vec<usize>], mut pending: VecDeque<usize>) {
        while let Some(node) = pending.pop_front() {
            let touched = neighbours[node].iter().find_map(|&other| {
                let (a, b) = (self.place[node], self.place[other]);
                self.reverse_between(a.min(b), a.max(b))
                    .or_else(|| self.move_run(a, b))
            });
            if let Some(touched) = touched {
                self.reindex();
                pending.extend(touched);
            }
        }
    }

    /// Joins two places by reversing what lies between, if that helps. Gives the nodes touched.
    fn reverse_between(&mut self, low: usize, high: usize) -> Option<Vec<usize>> {
        let (first, last) = [(low + 1, high), (low, high - 1)]
            .into_iter()
            .filter(|&(first, last)| 0 < first && first < last)
            .find(|&(first, last)| {
                let cut = self.leg(first - 1, first) + self.leg(last, last + 1);
                let joined = self.leg(first - 1, last) + self.leg(first, last + 1);
                joined + self.reversal(first, last) < cut - LEAST_GAIN
            })?;
        let touched = [first - 1, first, last, last + 1].map(|at| self.node(at));
        self.order[first..=last].reverse();
        Some(touched.into())
    }

    /// Moves a short run that starts at `first` to either side of `beside`, if that helps.
    fn move_run(&mut self, first: usize, beside: usize) -> Option<Vec<usize>> {
        let nodes = self.order.len();
        if first == 0 {
            return None;
        }
        for last in first..nodes.min(first + LONGEST_RUN) {
            let saved = self.leg(first - 1, first) + self.leg(last, last + 1)
                - self.leg(first - 1, last + 1);
            for after in [beside, (beside + nodes - 1) % nodes] {
                if (first - 1..=last).contains(&after) {
                    continue;
                }
                let ahead = self.leg(after, first) + self.leg(last, after + 1);
                let turned =
                    self.leg(after, last) + self.leg(first, after + 1) + self.reversal(first, last);
                if ahead.min(turned) - self.leg(after, after + 1) >= saved - LEAST_GAIN {
                    continue;
                }
                let touched = [first - 1, first, last, last + 1, after, after + 1];
                let touched = touched.map(|at| self.node(at));
                if turned < ahead {
                    self.order[first..=last].reverse();
                }
                if after < first {
                    self.order[after + 1..=last].rotate_right(last - first + 1);
                } else {
                    self.order[first..=after].rotate_left(last - first + 1);
                }
                return Some(touched.into());
            }
        }
        None
    }

    /// Swaps two stretches that follow each other, which no single move undoes.
    fn swap_random_stretches(&mut self, random: &mut fastrand::Rng) -> VecDeque<usize> {
        let mut cuts = [(); 3].map(|()| random.usize(1..=self.order.len()));
        cuts.sort_unstable();
        let ends = cuts.iter().flat_map(|&cut| [cut - 1, cut]);
        let touched = ends.map(|at| self.node(at)).collect();
        self.order[cuts[0]..cuts[2]].rotate_left(cuts[1] - cuts[0]);
        self.reindex();
        touched
    }
}

#[cfg(test)]
mod tests;
