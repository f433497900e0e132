//! The shortest ways from one end over unknown ground, or out of a keep-out, clear of walls.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::underfoot::{Foothold, Footing, GroundKind, Underfoot};
use crate::geo::{Point, Spot};
use crate::grid::Cell;
use crate::plan::search::moves::OFFSETS;
use crate::plan::search::{End, View};
use crate::plan::segment::{MOST_RADIUS_CELLS, cells_touched};

/// What a step costs on known ground, on any other, and more beside a wall.
const KNOWN_STEP: u32 = 5;
const UNKNOWN_STEP: u32 = 100;
const BY_WALL: u32 = 200;
/// A straight line passes a wall with this much to spare beyond the body, in metres.
const SPARE_M: f64 = 0.4;
/// A line is measured at this many places in each cell.
const SAMPLES: f64 = 4.0;

/// A walk that may be over ground that routes may not use.
#[derive(Clone, Debug)]
pub(super) struct Crossing {
    pub spots: Vec<Spot>,
    pub unknown_m: f64,
}

/// A cell that a flood has come to. On a terrain, it has one floor of each.
#[derive(Clone, Copy)]
struct Reached {
    on: Foothold,
    cost: u32,
    before: usize,
    /// Whether this and the one before are in one patch of known ground.
    is_joined: bool,
    is_settled: bool,
}

/// A search from the first of two ends, over the ground that is within reach of either.
pub(super) struct Flood<'a> {
    ground: &'a Underfoot<'a>,
    ends: [Footing; 2],
    radius_m: f64,
    /// The lowest and the highest cell that it may come to.
    bounds: [Cell; 2],
    /// For each cell within those, one more than its index in `reached`, or 0.
    slots: Vec<u32>,
    reached: Vec<Reached>,
    pending: BinaryHeap<Reverse<(u32, Cell)>>,
}

impl<'a> Flood<'a> {
    pub fn new(ground: &'a Underfoot<'a>, ends: [Footing; 2], reach_m: f64) -> Self {
        let (grid, [a, b]) = (ground.grid(), ends.map(|it| it.on.cell));
        let radius_m = (reach_m + grid.cell_size()).min(MOST_RADIUS_CELLS * grid.cell_size());
        let cells = match ends[0].on.kind {
            GroundKind::KeptOut => MOST_RADIUS_CELLS as i32,
            _ => (radius_m / grid.cell_size()) as i32 + 1,
        };
        let span = |a: i32, b: i32, count: usize| {
            [
                (a.min(b) - cells).max(0),
                (a.max(b) + cells).min(count as i32 - 1),
            ]
        };
        let (rows, cols) = (
            span(a.row, b.row, grid.rows()),
            span(a.col, b.col, grid.cols()),
        );
        let mut flood = Self {
            ground,
            ends,
            radius_m,
            bounds: [0, 1].map(|side| Cell::new(rows[side], cols[side])),
            slots: vec![0; (rows[1] - rows[0] + 1) as usize * (cols[1] - cols[0] + 1) as usize],
            reached: Vec::new(),
            pending: BinaryHeap::new(),
        };
        flood.offer(ends[0].on, 0, 0, false);
        flood
    }

    /// For each patch of known ground, the way onto it over the least unknown ground, if that is
    /// within `most_m`. The shortest is first.
    pub fn gates(mut self, view: &dyn View, most_m: f64) -> Vec<(End, Crossing)> {
        let (grid, from) = (self.ground.grid(), self.ends[0].at);
        let end_at = |on: Foothold| view.ends_at(on.spot(grid.centre(on.cell))).pop();
        // The search goes in eight directions, so the first cell that it finds may not be the nearest.
        let (mut found, mut patches) = (BTreeMap::new(), Vec::new());
        while let Some(index) = self.settle() {
            let Reached {
                on,
                before,
                is_joined,
                ..
            } = self.reached[index];
            if on.kind != GroundKind::Known {
                continue;
            }
            patches.resize(self.reached.len(), None);
            let own = || Some(end_at(on)?.region.unwrap_or(index as u32));
            patches[index] = patches[before].filter(|_| is_joined).or_else(own);
            if let Some(patch) = patches[index] {
                let near = (grid.centre(on.cell).distance(from), on.cell, index);
                let [_, nearest] = found.entry(patch).or_insert([near; 2]);
                *nearest = if near < *nearest { near } else { *nearest };
            }
        }
        let gate = |(_, cell, index): (f64, Cell, usize)| {
            let end = end_at(self.reached[index].on)?;
            Some((end, self.crossing_to(index, grid.centre(cell))))
        };
        let shorter =
            |a: &(End, Crossing), b: &(End, Crossing)| a.1.unknown_m.total_cmp(&b.1.unknown_m);
        let gates = found.into_values();
        let gates = gates.filter_map(|both| both.into_iter().filter_map(gate).min_by(shorter));
        let mut gates = Vec::from_iter(gates.filter(|(_, it)| it.unknown_m <= most_m));
        gates.sort_by(shorter);
        gates
    }

    /// The way to the second end, if no more than `most_m` of it is unknown.
    pub fn across(mut self, most_m: f64) -> Option<Crossing> {
        let Footing { on, at, .. } = self.ends[1];
        let last = loop {
            let index = self.settle()?;
            if self.reached[index].on.cell == on.cell {
                break index;
            }
        };
        let is_there = self.ground.is_level(self.reached[last].on, on.spot(at));
        Some(self.crossing_to(last, at)).filter(|it| is_there && it.unknown_m <= most_m)
    }

    fn slot(&self, cell: Cell) -> Option<usize> {
        let [low, high] = self.bounds;
        let is_within =
            (low.row..=high.row).contains(&cell.row) && (low.col..=high.col).contains(&cell.col);
        let width = (high.col - low.col + 1) as usize;
        is_within.then(|| (cell.row - low.row) as usize * width + (cell.col - low.col) as usize)
    }

    fn offer(&mut self, on: Foothold, cost: u32, before: usize, is_joined: bool) {
        let Some(slot) = self.slot(on.cell) else {
            return;
        };
        let new = Reached {
            on,
            cost,
            before,
            is_joined,
            is_settled: false,
        };
        let order = |it: &Reached| (it.cost, self.reached[it.before].on.cell);
        match (self.slots[slot] as usize).checked_sub(1) {
            Some(old)
                if self.reached[old].is_settled || order(&self.reached[old]) <= order(&new) =>
            {
                return;
            }
            Some(old) => self.reached[old] = new,
            None => {
                self.reached.push(new);
                self.slots[slot] = self.reached.len() as u32;
            }
        }
        self.pending.push(Reverse((cost, on.cell)));
    }

    /// The index of the next cheapest cell.
    fn settle(&mut self) -> Option<usize> {
        let index = loop {
            let Reverse((_, cell)) = self.pending.pop()?;
            let index = self.slots[self.slot(cell)?] as usize - 1;
            if !std::mem::replace(&mut self.reached[index].is_settled, true) {
                break index;
            }
        };
        let Reached { on, cost, .. } = self.reached[index];
        let round = OFFSETS.map(|(rows, cols)| self.ground.step(on, on.cell.offset(rows, cols)));
        let step = match on.kind {
            GroundKind::Known => KNOWN_STEP,
            _ => UNKNOWN_STEP + u32::from(round.iter().any(Option::is_none)) * BY_WALL,
        };
        let is_known = |it: Option<Foothold>| it.is_some_and(|it| it.kind == GroundKind::Known);
        for (way, next) in round.into_iter().enumerate() {
            let (sides, length) = match way {
                0..4 => ([next; 2], 10),
                _ => ([round[way % 4], round[(way + 1) % 4]], 14),
            };
            let Some(next) = next.filter(|_| sides.iter().all(Option::is_some)) else {
                continue;
            };
            let centre = self.ground.grid().centre(next.cell);
            let is_in_reach = |end: &Footing| {
                let apart = centre - end.at;
                apart.dot(apart) <= self.radius_m * self.radius_m
            };
            if on.kind == GroundKind::KeptOut || self.ends.iter().any(is_in_reach) {
                let is_joined = is_known(Some(on)) && sides.into_iter().any(is_known);
                self.offer(next, cost.saturating_add(step * length), index, is_joined);
            }
        }
        Some(index)
    }

    /// The path to `end`, in the settled cell `last`, pulled straight wherever that is no worse.
    fn crossing_to(&self, last: usize, end: Point) -> Crossing {
        let grid = self.ground.grid();
        let earlier = |&index: &usize| Some(self.reached[index].before).filter(|&it| it != 0);
        let between = std::iter::successors(earlier(&last), earlier).map(|it| self.reached[it].on);
        let mut path = vec![(end, self.reached[last].on)];
        path.extend(between.map(|on| (grid.centre(on.cell), on)));
        path.push((self.ends[0].at, self.ends[0].on));
        path.reverse();
        let unknown_m = |from: usize, to: usize| self.unknown_m(path[from].0, path[to].0);
        let mut so_far_m = vec![0.0];
        for from in 0..path.len() - 1 {
            so_far_m.push(so_far_m[from] + unknown_m(from, from + 1));
        }
        let spot = |index: usize| path[index].1.spot(path[index].0);
        let (mut spots, mut whole_m, mut from) = (vec![spot(0)], 0.0, 0);
        while from + 1 < path.len() {
            let is_no_worse = |&to: &usize| {
                let most_m = so_far_m[to] - so_far_m[from] + grid.cell_size() / SAMPLES;
                self.is_clear(path[from], spot(to)) && unknown_m(from, to) <= most_m
            };
            let to = (from + 2..path.len())
                .rfind(is_no_worse)
                .unwrap_or(from + 1);
            whole_m += unknown_m(from, to);
            spots.push(spot(to));
            from = to;
        }
        Crossing {
            spots,
            unknown_m: whole_m,
        }
    }

    fn is_clear(&self, (from, on): (Point, Foothold), to: Spot) -> bool {
        let ground = self.ground;
        let side = (to.at - from).unit().to_right() * (ground.body.radius_m + SPARE_M);
        [-1.0, 0.0, 1.0].into_iter().all(|share| {
            let mut cells = cells_touched(ground.grid(), from + side * share, to.at + side * share);
            let last = cells.try_fold(on, |on, cell| ground.step(on, cell));
            last.is_some_and(|last| ground.is_level(last, to))
        })
    }

    fn unknown_m(&self, from: Point, to: Point) -> f64 {
        let (grid, length_m) = (self.ground.grid(), from.distance(to));
        let count = (SAMPLES * length_m / grid.cell_size()).ceil().max(1.0);
        let cell = |index: u32| grid.cell_at(from.lerp(to, (f64::from(index) + 0.5) / count));
        let unknown = (0..count as u32).filter(|&index| self.ground.is_unknown(cell(index)));
        length_m * unknown.count() as f64 / count
    }
}
