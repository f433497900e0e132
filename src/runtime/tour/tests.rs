use super::*;
use crate::geo::Point;

/// Points scattered or in clumps, where going north costs extra and some ways are short cuts.
/// An `open` tour need not come back to node 0.
fn instance(nodes: usize, seed: u64, open: bool) -> Array2<f64> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut scatter = |metres: f64| Point::new(random.f64(), random.f64()) * metres;
    let clumps: Vec<_> = (0..7).map(|_| scatter(1000.0)).collect();
    let spread_m = if seed.is_multiple_of(2) { 1000.0 } else { 80.0 };
    let points: Vec<_> = (0..nodes)
        .map(|node| clumps[node % 7] + scatter(spread_m))
        .collect();
    Array2::from_shape_fn((nodes, nodes), |(a, b)| {
        let walked = points[a].distance(points[b]) + 0.2 * (points[b].z - points[a].z).max(0.0);
        match (open && b == 0, a % 9 == 1 && b % 9 == 2) {
            (true, _) => 0.0,
            (_, true) => walked.min(30.0 + 0.2 * walked),
            _ => walked,
        }
    })
}

/// What `tour` costs, with the way back to its first node.
fn cost(costs: &Array2<f64>, tour: &[usize]) -> f64 {
    let next = tour.iter().cycle().skip(1);
    tour.iter().zip(next).map(|(&a, &b)| costs[(a, b)]).sum()
}

fn checked_cost(costs: &Array2<f64>) -> f64 {
    let tour = cheapest(costs);
    let mut sorted = tour.clone();
    sorted.sort_unstable();
    assert_eq!(sorted, (0..costs.nrows()).collect::<Vec<_>>());
    assert_eq!(tour[0], 0);
    cost(costs, &tour)
}

/// Tries every order, but for those that already cost more than `best`.
fn exhaustive(costs: &Array2<f64>, last: usize, left: u32, so_far: f64, best: &mut f64) {
    let nodes = || (0..costs.nrows()).filter(move |node| left >> node & 1 == 1);
    let least_way_in = |to: usize| {
        let ways = nodes()
            .filter(|&from| from != to)
            .map(|from| costs[(from, to)]);
        ways.fold(costs[(last, to)], f64::min)
    };
    if left == 0 {
        *best = best.min(so_far + costs[(last, 0)]);
    } else if so_far + nodes().map(least_way_in).sum::<f64>() < *best {
        for next in nodes() {
            exhaustive(
                costs,
                next,
                left ^ 1 << next,
                so_far + costs[(last, next)],
                best,
            );
        }
    }
}

/// The best of several searches from other starting orders, with ten times the work in all.
fn long_search(costs: &Array2<f64>) -> f64 {
    let mut random = fastrand::Rng::with_seed(9);
    let mut labels: Vec<_> = (0..costs.nrows()).collect();
    let searches = (0..5).map(|_| {
        random.shuffle(&mut labels);
        let shuffled = Array2::from_shape_fn(costs.dim(), |(a, b)| costs[(labels[a], labels[b])]);
        cost(
            &shuffled,
            &iterated_search(&shuffled, 2 * KICKS_PER_NODE * labels.len()),
        )
    });
    searches.fold(f64::INFINITY, f64::min)
}

#[test]
fn twelve_stops_and_a_start_are_ordered_optimally() {
    for (seed, nodes) in (0..).zip(1..=13) {
        let costs = instance(nodes, seed, seed % 3 == 0);
        let found = checked_cost(&costs);
        let mut best = found + 1.0;
        exhaustive(&costs, 0, (1 << nodes) - 2, 0.0, &mut best);
        assert!(
            (found - best).abs() < 1e-6,
            "{nodes} nodes: {found} against {best}"
        );
    }
}

#[test]
fn the_search_finds_the_optimum_where_that_is_known() {
    for seed in 0..6 {
        let costs = instance(14, seed, seed < 3);
        let (found, best) = (
            cost(&costs, &iterated_search(&costs, KICKS_PER_NODE * 14)),
            checked_cost(&costs),
        );
        assert!(found <= best * 1.005, "seed {seed}: {found} against {best}");
    }
}

#[test]
fn a_hundred_stops_are_within_three_percent_of_a_long_search() {
    for seed in 1..3 {
        let costs = instance(101, seed, seed < 2);
        let (found, reference) = (checked_cost(&costs), long_search(&costs));
        println!("seed {seed}: {:.4} of the reference", found / reference);
        assert!(
            found <= reference * 1.03,
            "seed {seed}: {found} against {reference}"
        );
    }
}

#[test]
fn a_shuffled_lattice_of_a_thousand_nodes_is_toured_within_three_percent_of_the_best() {
    let mut points =
        Vec::from_iter((0..1024).map(|it| Point::new((it % 32).into(), (it / 32).into())));
    fastrand::Rng::with_seed(3).shuffle(&mut points);
    let costs = Array2::from_shape_fn((1024, 1024), |(a, b)| points[a].distance(points[b]));
    let found = cost(&costs, &iterated_search(&costs, 2000));
    assert!((1024.0..1024.0 * 1.03).contains(&found), "{found}");
}
