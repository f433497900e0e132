//! Long routes beside `pathfinding`'s A* on the same graph, before preparation and after.

use gridpilot::config::Config;
use gridpilot::plan::{Planner, Route};
use gridpilot::unstable::FloorEdges;
use pathfinding::directed::astar::astar;

use crate::common::{Times, judge};
use crate::workload::{Trip, Workload, request};

/// What a diagonal step on open ground costs beyond a straight one.
const DIAGONAL_EXTRA: u32 = ((std::f64::consts::SQRT_2 - 1.0) * FloorEdges::CELL as f64) as u32;

pub fn run(workload: &Workload, quick: bool) {
    println!("\n## Routes of 500 m and more\n");
    let (planner, peer) = (&workload.planner, AStar::new(workload));
    let floors = Vec::from_iter(
        workload
            .long_trips(if quick { 10 } else { 100 })
            .iter()
            .map(|trip| peer.floors_of(trip)),
    );
    let trips = Vec::from_iter(
        floors
            .iter()
            .map(|ends| ends.map(|it| peer.graph.places[it as usize])),
    );
    let (routes, ours) = Times::of(&trips, |trip| {
        planner.plan(&request(trip)).expect("a route")
    });
    let (costs, theirs) = Times::of(&floors, |&ends| peer.cost(ends));
    for ((route, cost), trip) in routes.iter().zip(costs).zip(&trips) {
        assert_eq!(route.cost, cost, "{trip:?}");
    }
    let mean = |of: fn(&Route) -> f64| routes.iter().map(of).sum::<f64>() / routes.len() as f64;
    println!(
        "{} floors; {} routes of {:.0} m and {:.0} expansions, in {:.2} ms against {:.0} ms",
        peer.cells.len(),
        routes.len(),
        mean(|it| it.length_m),
        mean(|it| it.expanded as f64),
        ours.mean() * 1e3,
        theirs.mean() * 1e3
    );
    judge(
        "times quicker than pathfinding, in total",
        theirs.total() / ours.total(),
        20.0..,
    );
    for percent in [50, 99] {
        judge(
            &format!("the same at P{percent}"),
            theirs.percentile(percent) / ours.percentile(percent),
            20.0..,
        );
    }

    let first =
        |trip: &Trip| Planner::new(workload.map.clone(), &Config::default()).plan(&request(trip));
    let (firsts, unprepared) = Times::of(&trips[..10], first);
    for (first, route) in firsts.into_iter().zip(&routes) {
        assert_eq!(first.expect("a route").waypoints, route.waypoints);
    }
    let what = format!(
        "a new planner's first route takes {:.2} s, and preparation {:.1} s; the slowest, as a share of that",
        unprepared.mean(),
        workload.prepare_s
    );
    judge(
        &what,
        unprepared.percentile(100) / workload.prepare_s,
        ..=0.5,
    );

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

/// `pathfinding`'s A*, with integer nodes and costs, ready lists of edges and the octile heuristic.
struct AStar {
    graph: FloorEdges,
    /// Each floor's row and column.
    cells: Vec<[u16; 2]>,
}

impl AStar {
    fn new(workload: &Workload) -> Self {
        let graph = FloorEdges::of(&workload.planner);
        let cells = graph
            .places
            .iter()
            .map(|at| workload.map.grid.cell_at(at.ground()));
        let cells = cells
            .map(|cell| [cell.row as u16, cell.col as u16])
            .collect();
        Self { graph, cells }
    }

    /// The floors that can be walked on and are nearest to the ends of `trip`.
    fn floors_of(&self, trip: &Trip) -> [u32; 2] {
        trip.map(|end| {
            let near = (0..).zip(&self.graph.places).filter(|(floor, at)| {
                (at.x - end.x).abs() < 10.0 && !self.graph.from(*floor).is_empty()
            });
            near.min_by(|a, b| a.1.distance(end).total_cmp(&b.1.distance(end)))
                .expect("a floor")
                .0
        })
    }

    fn cost(&self, [start, goal]: [u32; 2]) -> f64 {
        let goal_cell = self.cells[goal as usize];
        let octile = |&floor: &u32| {
            let cell = self.cells[floor as usize];
            let [rows, cols] = [0, 1].map(|axis| u32::from(cell[axis].abs_diff(goal_cell[axis])));
            rows.max(cols) * FloorEdges::CELL + rows.min(cols) * DIAGONAL_EXTRA
        };
        let onward = |&floor: &u32| self.graph.from(floor).iter().copied();
        let (_, cost) = astar(&start, onward, octile, |&floor| floor == goal).expect("a path");
        f64::from(cost) / f64::from(FloorEdges::CELL)
    }
}
