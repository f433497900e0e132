//! What a route to one goal costs at the least: that of the best one if there were no walls.
//!
//! It says which teleports are not worth a search. Taking every metre as ridden would rule out none.

use crate::config::Config;
use crate::geo::Point;
use crate::plan::map::Map;
use crate::plan::search::costs::to_cells;
use crate::plan::search::lines::{BOARDING_RADIUS, RackLines};

/// Each rack that is followed outward from the goal is compared with all the others, so many times in all.
const MOST_COMPARISONS: usize = 100_000;
/// Boarding from afar, and walking between the middles of cells, can gain this many cells a ride.
const RIDE_SLACK_CELLS: f64 = BOARDING_RADIUS as f64 + 3.0;

/// Costs are in cells.
pub(in crate::plan) struct LeastCosts {
    goal: Point,
    cell_m: f64,
    /// What moving both ends can gain.
    moves: f64,
    /// No cell of the way costs less.
    share: f64,
    /// The racks from which riding beats walking, with the cost onward.
    rides: Vec<(Point, f64)>,
    /// No way that begins at any other rack costs less.
    horizon: f64,
}

impl LeastCosts {
    /// With no `lines`, it is on foot.
    pub fn to(goal: Point, map: &Map, config: &Config, lines: Option<&RackLines>) -> Self {
        let mut least = Self {
            goal,
            cell_m: map.grid.cell_size(),
            moves: 2.0 * f64::from(config.planner.snap_radius + 1),
            share: lines.map_or(1.0, |_| config.zip.cost_factor.min(1.0)),
            rides: Vec::new(),
            horizon: f64::INFINITY,
        };
        if let Some(lines) = lines {
            least.follow_racks(map, lines);
        }
        least
    }

    /// Dijkstra's search from the goal. Only a rack that is ridden from is worth walking to.
    fn follow_racks(&mut self, map: &Map, lines: &RackLines) {
        let hop = to_cells(lines.hop).min(to_cells(lines.boarding) - RIDE_SLACK_CELLS);
        if hop < 0.0 {
            return self.horizon = 0.0;
        }
        let at = |rack: u32| map.racks[rack as usize].position.ground();
        let racks = 0..map.racks.len() as u32;
        let mut open = Vec::from_iter(racks.clone().filter(|&it| !lines.from(it).is_empty()));
        // The cost of each, and whether that begins with a ride.
        let mut ways = Vec::from_iter(racks.map(|it| (self.cells(at(it), self.goal), false)));
        for settled in 0..open.len() {
            let cost_of = |index: usize| ways[open[index] as usize].0;
            let nearest = (0..open.len()).min_by(|&a, &b| cost_of(a).total_cmp(&cost_of(b)));
            let rack = open.swap_remove(nearest.unwrap_or(0));
            let (cost, is_ridden) = ways[rack as usize];
            if settled * ways.len() > MOST_COMPARISONS {
                return self.horizon = cost;
            }
            let mut offer = |to: u32, more: f64, is_ride: bool| {
                if cost + more < ways[to as usize].0 {
                    ways[to as usize] = (cost + more, is_ride);
                }
            };
            for line in lines.from(rack) {
                offer(line.to, hop + to_cells(line.cost), true);
            }
            if is_ridden {
                self.rides.push((at(rack), cost));
                (open.iter()).for_each(|&it| offer(it, self.cells(at(it), at(rack)), false));
            }
        }
    }

    fn cells(&self, from: Point, to: Point) -> f64 {
        let way = to - from;
        way.dot(way).sqrt() / self.cell_m
    }

    /// If the ends stay where they are, and every metre could be ridden.
    pub fn straight_from(&self, start: Point) -> f64 {
        self.share * self.cells(start, self.goal)
    }

    /// However the ends are moved.
    pub fn from(&self, start: Point) -> f64 {
        let straight = self.cells(start, self.goal);
        let rides = (self.rides.iter()).map(|&(rack, onward)| self.cells(start, rack) + onward);
        let least = rides.fold(straight.min(self.horizon), f64::min);
        (least - self.moves).max(self.share * (straight - self.moves).max(0.0))
    }
}
