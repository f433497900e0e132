//! The least cost between two floors, by another search of the same graph.

use gridpilot::plan::Planner;
use gridpilot::unstable::FloorEdges;
use pathfinding::directed::astar::astar;

use crate::common::Times;
use crate::workload::{Trip, request};

/// What a diagonal step on open ground costs beyond a straight one.
const DIAGONAL_EXTRA: u32 = ((std::f64::consts::SQRT_2 - 1.0) * FloorEdges::CELL as f64) as u32;

/// `pathfinding`'s A*, with integer nodes and costs, ready lists of edges and the octile heuristic.
pub struct AStar {
    graph: FloorEdges,
    /// Each floor's row and column.
    cells: Vec<[u16; 2]>,
}

impl AStar {
    pub fn new(planner: &Planner) -> Self {
        let graph = FloorEdges::of(planner);
        let cells = graph
            .places
            .iter()
            .map(|at| planner.map().grid.cell_at(at.ground()));
        let cells = cells
            .map(|cell| [cell.row as u16, cell.col as u16])
            .collect();
        Self { graph, cells }
    }

    /// The median and the worst of the planner's costs as multiples of the least, and the times of each.
    pub fn excesses(&self, planner: &Planner, trips: &[Trip]) -> ([f64; 2], [Times; 2]) {
        let floors = Vec::from_iter(trips.iter().map(|trip| self.floors_of(trip)));
        let (costs, ours) = Times::of(&floors, |ends| {
            let trip = ends.map(|it| self.graph.places[it as usize]);
            planner.plan(&request(&trip)).expect("a route").cost
        });
        let (least, theirs) = Times::of(&floors, |&ends| self.cost(ends));
        let mut ratios = Vec::from_iter(costs.iter().zip(least).map(|(cost, least)| cost / least));
        ratios.sort_by(f64::total_cmp);
        assert!(ratios[0] >= 1.0, "a route costs less than the least");
        (
            [ratios[ratios.len() / 2], ratios[ratios.len() - 1]],
            [ours, theirs],
        )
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
