//! A near-best tour of many nodes, by moves that join a node to one of its nearest.

use std::collections::VecDeque;

use ndarray::Array2;

/// How many of a node's nearest neighbours a move may join it to.
const NEIGHBOURS: usize = 10;
/// The longest run of nodes that is moved elsewhere and turned round in one go.
const LONGEST_RUN: usize = 3;
/// Most kicks stay within this many places, so that they are quickly mended and seldom in vain.
const KICK_PLACES: usize = 50;
/// This share of them reorder whole clumps: each cut is of the dearest of so many legs.
const WIDE_KICK_SHARE: f64 = 0.3;
const WIDE_KICK_LEGS: usize = 16;
/// Costs are counted in whole parts, so that every sum is exact.
const PARTS: f64 = 1024.0;

/// Improves the given order until no move helps, then shakes it up and improves it again, often.
pub(super) fn iterated_search(costs: &Array2<f64>, kicks: usize) -> Vec<usize> {
    let nodes = costs.nrows();
    let ways = Ways::new(costs.mapv(|cost| (cost * PARTS) as i64));
    let mut random = fastrand::Rng::with_seed(1);
    let mut best = Tour::new(&ways);
    best.improve((0..nodes).collect());
    for _ in 0..kicks {
        let mut trial = best.clone();
        let cuts = best.places_to_cut(&mut random);
        let loose_ends = trial.swap_stretches(cuts);
        trial.improve(loose_ends.into());
        if trial.cost <= best.cost {
            best = trial;
        }
    }
    best.order.iter().map(|it| it.node).collect()
}

/// Other nodes with their costs, the cheapest first.
type Nearest = Vec<(i64, usize)>;

struct Ways {
    costs: Array2<i64>,
    /// For each node, by the way from it, and by the cheaper of the two ways.
    onward: Vec<Nearest>,
    beside: Vec<Nearest>,
}

impl Ways {
    fn new(costs: Array2<i64>) -> Self {
        let nodes = costs.nrows();
        let nearest = |cost: &dyn Fn(usize, usize) -> i64| {
            Vec::from_iter((0..nodes).map(|node| {
                let others = (0..nodes).filter(|&other| other != node);
                let mut others = Vec::from_iter(others.map(|other| (cost(node, other), other)));
                let last = NEIGHBOURS.min(others.len()) - 1;
                others.select_nth_unstable(last).0.sort_unstable();
                others[..=last].to_vec()
            }))
        };
        Self {
            onward: nearest(&|a, b| costs[(a, b)]),
            beside: nearest(&|a, b| costs[(a, b)].min(costs[(b, a)])),
            costs,
        }
    }
}

/// A node, with the cost of the leg that leaves it, as that runs and against it.
#[derive(Clone, Copy)]
struct Visit {
    node: usize,
    forward: i64,
    backward: i64,
}

/// A tour that starts at node 0, with the sums that price a move in constant time.
#[derive(Clone)]
struct Tour<'a> {
    ways: &'a Ways,
    order: Vec<Visit>,
    /// Each node's index in `order`.
    place: Vec<usize>,
    /// What running the first so many legs backwards adds.
    against: Vec<i64>,
    cost: i64,
}

impl<'a> Tour<'a> {
    fn new(ways: &'a Ways) -> Self {
        let nodes = ways.costs.nrows();
        let visit = |node| Visit {
            node,
            forward: 0,
            backward: 0,
        };
        let mut tour = Self {
            ways,
            order: (0..nodes).map(visit).collect(),
            place: vec![0; nodes],
            against: vec![0; nodes + 1],
            cost: 0,
        };
        tour.rejoin(&Vec::from_iter(0..nodes));
        tour
    }

    /// Takes in new legs from the places `cuts`, which are in order, and a new order between them.
    fn rejoin(&mut self, cuts: &[usize]) {
        for &at in cuts {
            let (forward, backward) = (self.leg(at, at + 1), self.leg(at + 1, at));
            self.cost += forward - self.leg_from(at);
            (self.order[at].forward, self.order[at].backward) = (forward, backward);
        }
        let end = cuts[cuts.len() - 1] + 1;
        let (old, mut sum) = (self.against[end], self.against[cuts[0]]);
        for at in cuts[0]..end {
            let visit = self.order[at];
            sum += visit.backward - visit.forward;
            (self.place[visit.node], self.against[at + 1]) = (at, sum);
        }
        (self.against[end + 1..].iter_mut()).for_each(|it| *it += sum - old);
    }

    fn node(&self, at: usize) -> usize {
        self.order.get(at).map_or(0, |it| it.node)
    }

    fn leg(&self, from: usize, to: usize) -> i64 {
        self.ways.costs[(self.node(from), self.node(to))]
    }

    fn leg_from(&self, at: usize) -> i64 {
        self.order[at].forward
    }

    fn before(&self, at: usize) -> usize {
        at.checked_sub(1).unwrap_or(self.order.len() - 1)
    }

    /// What running the places `first..=last` backwards adds.
    fn reversal(&self, first: usize, last: usize) -> i64 {
        self.against[last] - self.against[first]
    }

    fn places_to_cut(&self, random: &mut fastrand::Rng) -> [usize; 3] {
        let nodes = self.order.len();
        let (first, is_wide) = (random.usize(0..nodes), random.f64() < WIDE_KICK_SHARE);
        [(); 3].map(|()| {
            if !is_wide {
                return (first + random.usize(0..KICK_PLACES.min(nodes))) % nodes;
            }
            let legs = (0..WIDE_KICK_LEGS).map(|_| random.usize(0..nodes));
            legs.max_by_key(|&at| self.leg_from(at)).unwrap_or(first)
        })
    }

    /// Makes moves at the `pending` nodes, and at those that a move touches, while any helps.
    fn improve(&mut self, mut pending: VecDeque<usize>) {
        let ways = self.ways;
        while let Some(node) = pending.pop_front() {
            let a = self.place[node];
            // Some new leg of a move that helps is cheaper than an old one beside it.
            let dearest = self.leg_from(a).max(self.leg_from(self.before(a)));
            let mut nearer = ways.beside[node].iter().take_while(|it| it.0 < dearest);
            let touched = nearer.find_map(|&(_, other)| {
                let b = self.place[other];
                self.reverse_between(a.min(b), a.max(b))
                    .or_else(|| self.move_run(a, b))
            });
            pending.extend(touched.or_else(|| self.swap_after(a)).into_iter().flatten());
        }
    }

    /// Joins two places by reversing what lies between, if that helps. Gives the nodes touched.
    fn reverse_between(&mut self, low: usize, high: usize) -> Option<Vec<usize>> {
        let (first, last) = [(low + 1, high), (low, high - 1)]
            .into_iter()
            .filter(|&(first, last)| 0 < first && first < last)
            .find(|&(first, last)| {
                let cut = self.leg_from(first - 1) + self.leg_from(last);
                let joined = self.leg(first - 1, last) + self.leg(first, last + 1);
                joined + self.reversal(first, last) < cut
            })?;
        let touched = [first - 1, first, last, last + 1].map(|at| self.node(at));
        self.reverse(first, last);
        Some(touched.into())
    }

    fn reverse(&mut self, first: usize, last: usize) {
        self.cost += self.reversal(first, last);
        let left = self.order[last];
        self.order[first..=last].reverse();
        for at in first..last {
            let Visit {
                forward, backward, ..
            } = self.order[at + 1];
            (self.order[at].forward, self.order[at].backward) = (backward, forward);
        }
        self.order[last].forward = left.forward;
        self.rejoin(&[first - 1, last]);
    }

    /// Moves a short run that starts at `first` to either side of `beside`, if that helps.
    fn move_run(&mut self, first: usize, beside: usize) -> Option<Vec<usize>> {
        if first == 0 {
            return None;
        }
        for last in first..self.order.len().min(first + LONGEST_RUN) {
            let saved =
                self.leg_from(first - 1) + self.leg_from(last) - self.leg(first - 1, last + 1);
            for after in [beside, self.before(beside)] {
                if (first - 1..=last).contains(&after) {
                    continue;
                }
                let ahead = self.leg(after, first) + self.leg(last, after + 1);
                let turned =
                    self.leg(after, last) + self.leg(first, after + 1) + self.reversal(first, last);
                if ahead.min(turned) - self.leg_from(after) < saved {
                    if turned < ahead {
                        self.reverse(first, last);
                    }
                    return Some(self.swap_stretches([first - 1, last, after]));
                }
            }
        }
        None
    }

    /// Swaps the stretch after `a` with the next, both of any length, if that helps. Nothing is
    /// turned round, so it serves where the way back is dear.
    fn swap_after(&mut self, a: usize) -> Option<Vec<usize>> {
        let (ways, nodes) = (self.ways, self.order.len());
        let past_a = |at: usize| (at + nodes - a) % nodes;
        // Each way to give `at` a cheaper leg: the place whose next node it takes, and the gain then.
        let tour = &*self;
        let steps = |at: usize, gain: i64| {
            let gain = gain + self.leg_from(at);
            let nearer = ways.onward[self.node(at)].iter();
            (nearer.take_while(move |it| it.0 < gain))
                .map(move |&(cost, next)| (tour.before(tour.place[next]), gain - cost))
        };
        let cuts = steps(a, 0).find_map(|(b, gain)| {
            let (c, _) = steps(b, gain).find(|&(c, gain)| {
                past_a(b) < past_a(c) && self.leg(c, a + 1) < gain + self.leg_from(c)
            })?;
            Some([a, b, c])
        })?;
        Some(self.swap_stretches(cuts))
    }

    /// Cuts the legs from three places, and swaps the two stretches between. Gives the nodes touched.
    fn swap_stretches(&mut self, mut cuts: [usize; 3]) -> Vec<usize> {
        cuts.sort_unstable();
        let ends = cuts.iter().flat_map(|&cut| [cut, cut + 1]);
        let touched = ends.map(|at| self.node(at)).collect();
        self.order[cuts[0] + 1..cuts[2] + 1].rotate_left(cuts[1] - cuts[0]);
        self.rejoin(&[cuts[0], cuts[0] + cuts[2] - cuts[1], cuts[2]]);
        touched
    }
}
