//! Other crates, set up to answer the same queries. None of the setting up is timed.

use std::collections::VecDeque;
use std::f64::consts::SQRT_2;

use grid_pathfinding::PathingGrid;
use grid_util::grid::ValueGrid;
use gridpilot::config::Config;
use gridpilot::geo::Point;
use gridpilot::grid::{Cell, Grid, Terrain};
use gridpilot::plan::Map;
use pathfinding::directed::astar::astar;

use crate::workloads::Trip;

/// A straight step on open ground. The dearest route here still fits a `u32`.
const UNIT: f64 = 13_860.0;

/// `pathfinding`'s A*, with integer nodes and costs, a padded array of step
/// costs, no allocation for a cell's successors, and the octile heuristic.
pub struct AStar<'a> {
    grid: &'a Grid,
    width: u32,
    /// The cost of a straight and of a diagonal step into each cell; 0 is impassable.
    steps: Vec<[u32; 2]>,
    /// By node, an index into `rides`. The racks' nodes come after the cells'.
    rides_from: Vec<u16>,
    rides: Vec<Vec<(u32, u32)>>,
    /// The cell under each rack.
    rack_cells: Vec<u32>,
    /// The heuristic's cost for a straight step, and what a diagonal adds.
    octile: [u32; 2],
}

impl<'a> AStar<'a> {
    pub fn new(map: &'a Map, config: &Config) -> Self {
        let scale = if map.racks.is_empty() {
            1.0
        } else {
            config.zip.cost_factor
        };
        let mut peer = Self {
            grid: &map.grid,
            width: map.grid.cols() as u32 + 2,
            steps: step_costs(&map.grid, config),
            rides_from: Vec::new(),
            rides: vec![Vec::new()],
            rack_cells: Vec::new(),
            octile: [1.0, SQRT_2 - 1.0].map(|length| (length * scale * UNIT) as u32),
        };
        if !map.racks.is_empty() {
            peer.add_racks(map, config);
        }
        peer
    }

    /// The workloads' racks all stand on free cells, on one level.
    fn add_racks(&mut self, map: &Map, config: &Config) {
        let (zip, first_rack) = (&config.zip, self.steps.len() as u32);
        self.rides_from = vec![0; self.steps.len() + map.racks.len()];
        for (node, rack) in (first_rack..).zip(map.racks.iter()) {
            let cell = self.node(rack.position.ground());
            self.rack_cells.push(cell);
            self.add_ride(node, cell, 0.0);
            for (to, other) in (first_rack..).zip(map.racks.iter()) {
                let length_m = rack.position.distance(other.position);
                if to != node && length_m <= rack.reach_m.max(other.reach_m) {
                    self.add_ride(cell, to, zip.cost_factor * length_m + zip.boarding_cost_m);
                    self.add_ride(node, to, zip.cost_factor * length_m + zip.hop_cost_m);
                }
            }
        }
    }

    fn add_ride(&mut self, from: u32, to: u32, cost_m: f64) {
        let index = &mut self.rides_from[from as usize];
        if *index == 0 {
            *index = self.rides.len() as u16;
            self.rides.push(Vec::new());
        }
        let cost = (cost_m / self.grid.cell_size() * UNIT).round() as u32;
        self.rides[usize::from(*index)].push((to, cost));
    }

    fn node(&self, point: Point) -> u32 {
        let cell = self.grid.cell_at(point);
        (cell.row as u32 + 1) * self.width + cell.col as u32 + 1
    }

    fn steps_from(&self, node: u32) -> impl Iterator<Item = (u32, u32)> + use<> {
        let (mut found, mut count) = ([(0, 0); 8], 0);
        let mut try_step = |to: u32, diagonal: bool| {
            let cost = self.steps[to as usize][usize::from(diagonal)];
            found[count] = (to, cost);
            count += usize::from(cost > 0);
            cost > 0
        };
        if (node as usize) < self.steps.len() {
            let (east, west) = (try_step(node + 1, false), try_step(node - 1, false));
            for row in [node + self.width, node - self.width] {
                if try_step(row, false) {
                    for (open, to) in [(east, row + 1), (west, row - 1)] {
                        if open {
                            try_step(to, true);
                        }
                    }
                }
            }
        }
        found.into_iter().take(count)
    }

    pub fn cost(&self, (from, to): Trip) -> f64 {
        let (start, goal) = (self.node(from), self.node(to));
        let (goal_row, goal_col) = (goal / self.width, goal % self.width);
        let octile = |&cell: &u32| {
            let rows = (cell / self.width).abs_diff(goal_row);
            let cols = (cell % self.width).abs_diff(goal_col);
            rows.max(cols) * self.octile[0] + rows.min(cols) * self.octile[1]
        };
        let found = if self.rack_cells.is_empty() {
            astar(
                &start,
                |&node| self.steps_from(node),
                octile,
                |&node| node == goal,
            )
        } else {
            let rides = |node: u32| &self.rides[usize::from(self.rides_from[node as usize])];
            let next = |&node: &u32| self.steps_from(node).chain(rides(node).iter().copied());
            let rack = |node: u32| (node as usize).checked_sub(self.steps.len());
            let left = |node: &u32| octile(rack(*node).map_or(node, |rack| &self.rack_cells[rack]));
            astar(&start, next, left, |&node| node == goal)
        };
        f64::from(found.expect("a route").1) / UNIT
    }
}

/// The cost model, worked out here without the planner's help.
fn step_costs(grid: &Grid, config: &Config) -> Vec<[u32; 2]> {
    let (costs, width) = (&config.planner, grid.cols() + 2);
    let cell = |at: usize| Cell::new((at / width) as i32 - 1, (at % width) as i32 - 1);
    let terrain: Vec<_> = (0..width * (grid.rows() + 2))
        .map(|at| grid.terrain(cell(at)))
        .collect();
    let shortfall = |source: Terrain, margin: u32| {
        let mut short: Vec<u32> = terrain
            .iter()
            .map(|&t| u32::from(t == Some(source)) * margin)
            .collect();
        let mut queue: VecDeque<usize> = (0..short.len()).filter(|&at| short[at] > 0).collect();
        while let Some(at) = queue.pop_front() {
            for next in [at + 1, at - 1, at + width, at - width] {
                let open = terrain[next].is_some_and(|terrain| terrain != Terrain::Blocked);
                if open && short[next] + 1 < short[at] {
                    short[next] = short[at] - 1;
                    queue.push_back(next);
                }
            }
        }
        short
    };
    let wall = shortfall(Terrain::Blocked, costs.margin);
    let frontier = shortfall(Terrain::Unknown, costs.frontier_margin);
    let step = |at: usize, length: f64| {
        let ground = match terrain[at] {
            Some(Terrain::Free) => length + costs.frontier_penalty * f64::from(frontier[at]),
            Some(Terrain::Unknown) if costs.allow_unknown => length * costs.risk_cost,
            _ => return 0,
        };
        ((ground + costs.wall_penalty * f64::from(wall[at])) * UNIT).round() as u32
    };
    (0..terrain.len())
        .map(|at| [step(at, 1.0), step(at, SQRT_2)])
        .collect()
}

/// `grid_pathfinding`'s jump-point search, with its tables built.
pub struct JumpPoints(PathingGrid);

impl JumpPoints {
    pub fn new(grid: &Grid, improved_pruning: bool) -> Self {
        let mut peer = PathingGrid::new(grid.cols(), grid.rows(), false);
        peer.improved_pruning = improved_pruning;
        for row in 0..grid.rows() as i32 {
            for col in 0..grid.cols() as i32 {
                peer.grid.set(
                    col,
                    row,
                    grid.terrain(Cell::new(row, col)) != Some(Terrain::Free),
                );
            }
        }
        peer.initialize();
        peer.generate_components();
        Self(peer)
    }

    /// The length of the path, from its jump points alone.
    pub fn length(&self, (from, to): Trip) -> f64 {
        let cell = |point: Point| grid_util::point::Point::new(point.x as i32, point.z as i32);
        let jumps = self
            .0
            .get_waypoints_single_goal(cell(from), cell(to), false)
            .expect("a route");
        let octile = |hop: &[grid_util::point::Point]| {
            let (cols, rows) = (hop[0].x.abs_diff(hop[1].x), hop[0].y.abs_diff(hop[1].y));
            f64::from(rows.max(cols)) + f64::from(rows.min(cols)) * (SQRT_2 - 1.0)
        };
        jumps.windows(2).map(octile).sum()
    }
}
