//! The shortest ways over unknown ground from one point, clear of walls.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, HashMap, HashSet};

use super::moves::OFFSETS;
use super::regions::{Nearby, Region};
use super::route::Request;
use super::scene::Scene;
use super::segment::{MOST_RADIUS_CELLS, cells_touched};
use crate::geo::Point;
use crate::grid::Cell;

/// What a step costs on known ground, on unknown ground, and more beside a wall.
const KNOWN_STEP: u32 = 5;
const UNKNOWN_STEP: u32 = 100;
const BY_WALL: u32 = 200;
/// A straight line passes a wall with this much to spare beyond the body, in metres.
const SPARE_M: f64 = 0.4;
/// A line is measured at this many places in each cell.
const SAMPLES: f64 = 4.0;

/// A walk that may be over unknown ground.
#[derive(Clone, Debug)]
pub(super) struct Crossing {
    /// There is at least one.
    pub points: Vec<Point>,
    pub unknown_m: f64,
}

impl Crossing {
    pub fn at(point: Point) -> Self {
        Self {
            points: vec![point],
            unknown_m: 0.0,
        }
    }
}

/// A search from the first of two points, over the ground that is within reach of either.
pub(super) struct Flood<'a> {
    scene: &'a Scene<'a>,
    obstacles: HashSet<Cell>,
    ends: [Point; 2],
    radius_m: f64,
    /// For each cell that is settled, the one before it.
    before: HashMap<Cell, Cell>,
    pending: BinaryHeap<Reverse<(u32, Cell, Cell)>>,
}

impl<'a> Flood<'a> {
    pub fn new(scene: &'a Scene<'a>, request: &Request, ends: [Point; 2], reach_m: f64) -> Self {
        let (first, cell_m) = (scene.grid().cell_at(ends[0]), scene.grid().cell_size());
        Self {
            scene,
            obstacles: request.obstacles.iter().copied().collect(),
            ends,
            radius_m: (reach_m + cell_m).min(MOST_RADIUS_CELLS * cell_m),
            before: HashMap::new(),
            pending: [Reverse((0, first, first))].into(),
        }
    }

    /// For each region, the way onto it over the least unknown ground, if that is within `most_m`.
    pub fn gates(mut self, most_m: f64) -> Vec<(Nearby, Crossing)> {
        // The search goes in eight directions, so the first cell that it finds may not be the nearest.
        let mut found: BTreeMap<Region, [Nearby; 2]> = BTreeMap::new();
        let grid = self.scene.grid();
        while let Some(cell) = self.settle() {
            if let Some(region) = self.scene.layout.regions.at(cell) {
                let near = Nearby {
                    cell,
                    region,
                    distance_m: grid.centre(cell).distance(self.ends[0]),
                };
                let [_, nearest] = found.entry(region).or_insert([near; 2]);
                *nearest = std::cmp::min_by(*nearest, near, Nearby::order);
            }
        }
        let shorter = |gates: [Nearby; 2]| {
            let [a, b] = gates.map(|it| (it, self.crossing_to(grid.centre(it.cell))));
            std::cmp::min_by(a, b, |a, b| a.1.unknown_m.total_cmp(&b.1.unknown_m))
        };
        let gates = found.into_values().map(shorter);
        gates.filter(|(_, it)| it.unknown_m <= most_m).collect()
    }

    /// The way to the second point, if no more than `most_m` of it is unknown.
    pub fn across(mut self, most_m: f64) -> Option<Crossing> {
        let last = self.scene.grid().cell_at(self.ends[1]);
        while self.settle()? != last {}
        Some(self.crossing_to(self.ends[1])).filter(|it| it.unknown_m <= most_m)
    }

    fn is_wall(&self, cell: Cell) -> bool {
        !self.scene.grid().is_passable(cell, true) || self.obstacles.contains(&cell)
    }

    fn is_known(&self, cell: Cell) -> bool {
        self.scene.layout.regions.at(cell).is_some()
    }

    /// The next cheapest cell.
    fn settle(&mut self) -> Option<Cell> {
        let (cost, cell, before) = loop {
            let Reverse(next) = self.pending.pop()?;
            if !self.before.contains_key(&next.1) {
                break next;
            }
        };
        self.before.insert(cell, before);
        let is_by_wall =
            (OFFSETS.iter()).any(|&(rows, cols)| self.is_wall(cell.offset(rows, cols)));
        let step = if self.is_known(cell) {
            KNOWN_STEP
        } else {
            UNKNOWN_STEP + u32::from(is_by_wall) * BY_WALL
        };
        for (rows, cols) in OFFSETS {
            let next = cell.offset(rows, cols);
            let centre = self.scene.grid().centre(next);
            let is_in_reach = |end: &Point| end.distance(centre) <= self.radius_m;
            let sides = [next, cell.offset(rows, 0), cell.offset(0, cols)];
            if self.ends.iter().any(is_in_reach)
                && !(is_by_wall && sides.into_iter().any(|it| self.is_wall(it)))
                && !self.before.contains_key(&next)
            {
                let length = if rows != 0 && cols != 0 { 14 } else { 10 };
                (self.pending).push(Reverse((cost.saturating_add(step * length), next, cell)));
            }
        }
        Some(cell)
    }

    /// The path to a point in a settled cell, pulled straight wherever that is no worse.
    fn crossing_to(&self, end: Point) -> Crossing {
        let grid = self.scene.grid();
        let earlier = |cell: &Cell| Some(self.before[cell]).filter(|before| before != cell);
        let cells = std::iter::successors(earlier(&grid.cell_at(end)), earlier);
        let mut path = Vec::from_iter([end].into_iter().chain(cells.map(|it| grid.centre(it))));
        // The first cell's centre gives way to the point itself, unless that is all the path.
        path.truncate((path.len() - 1).max(1));
        path.push(self.ends[0]);
        path.reverse();
        let mut so_far_m = vec![0.0];
        for step in path.windows(2) {
            so_far_m.push(so_far_m[so_far_m.len() - 1] + self.unknown_m(step[0], step[1]));
        }
        let (mut crossing, mut from) = (Crossing::at(path[0]), 0);
        while from + 1 < path.len() {
            let is_no_worse = |&to: &usize| {
                let most_m = so_far_m[to] - so_far_m[from] + grid.cell_size() / SAMPLES;
                self.is_clear(path[from], path[to])
                    && self.unknown_m(path[from], path[to]) <= most_m
            };
            let to = (from + 2..path.len())
                .rfind(is_no_worse)
                .unwrap_or(from + 1);
            crossing.unknown_m += self.unknown_m(path[from], path[to]);
            crossing.points.push(path[to]);
            from = to;
        }
        crossing
    }

    fn is_clear(&self, from: Point, to: Point) -> bool {
        let room_m = self.scene.shared.config.body.radius_m + SPARE_M;
        let side = (to - from).unit().to_right() * room_m;
        [-1.0, 0.0, 1.0].into_iter().all(|share| {
            let (from, to) = (from + side * share, to + side * share);
            !cells_touched(self.scene.grid(), from, to).any(|cell| self.is_wall(cell))
        })
    }

    fn unknown_m(&self, from: Point, to: Point) -> f64 {
        let (grid, length_m) = (self.scene.grid(), from.distance(to));
        let count = (SAMPLES * length_m / grid.cell_size()).ceil().max(1.0);
        let cell = |index: u32| grid.cell_at(from.lerp(to, (f64::from(index) + 0.5) / count));
        let unknown = (0..count as u32).filter(|&index| !self.is_known(cell(index)));
        length_m * unknown.count() as f64 / count
    }
}
