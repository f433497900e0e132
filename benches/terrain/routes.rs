//! Long routes on the generated pack, beside `pathfinding`'s A* on the same graph.

use crate::common::{Times, judge};
use crate::exact::AStar;
use crate::workload::{Trip, Workload, request};

pub fn run(workload: &Workload, quick: bool) {
    println!("\n## Routes of 500 m and more\n");
    let (planner, trips) = (
        &workload.planner,
        workload.long_trips(if quick { 10 } else { 100 }),
    );
    let ([median, worst], [ours, theirs]) = AStar::new(planner).excesses(planner, &trips);
    let [ours_ms, theirs_ms] = [ours.mean(), theirs.mean()].map(|it| it * 1e3);
    println!(
        "{} routes, in {ours_ms:.2} ms against {theirs_ms:.0} ms",
        trips.len()
    );
    judge(
        "per cent over the least cost, at the median",
        100.0 * (median - 1.0),
        ..=1.0,
    );
    judge("the same at worst", 100.0 * (worst - 1.0), ..=3.0);

    let is_refused = |trip: &Trip| planner.plan(&request(trip)).is_err();
    let apart = Vec::from_iter(
        workload
            .far_pairs()
            .take(20 * trips.len())
            .filter(is_refused),
    );
    if !apart.is_empty() {
        let (_, times) = Times::of(&apart, is_refused);
        println!(
            "=> {} pairs with no route: refused in a median of {:.3} ms, and at most {:.3} ms",
            apart.len(),
            times.percentile(50) * 1e3,
            times.percentile(100) * 1e3
        );
    }
}
