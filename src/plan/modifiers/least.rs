//! What a route to one goal costs at the least: that of the best one if there were no walls.
//!
//! It says which teleports are not worth a search. Taking every metre as ridden would rule out none.

use crate::config::Config;
use crate::geo::Point;
use crate::plan::map::Map;
use crate::plan::search::costs::to_cells;
use crate::plan::search::lines::{BOARDING_RADIUS, RackLines};

/// Each rack that is followed outward from the goal is compared with all the others, so many times in all.
const MOST_COMPARISONS: usize = 1_000_000;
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

/// The best way that is known from one rack.
struct Way {
    at: Point,
    cost: f64,
    /// Whether it begins with a ride.
    is_ridden: bool,
    is_open: bool,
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
        let racks = (0..).zip(map.racks.iter());
        let mut ways = Vec::from_iter(racks.map(|(number, rack)| {
            let at = rack.position.ground();
            Way {
                at,
                cost: self.cells(at, self.goal),
                is_ridden: false,
                is_open: !lines.from(number).is_empty(),
            }
        }));
        let cells_a_metre = self.cell_m.recip();
        let mut last_ride: Option<(Point, f64)> = None;
        for settled in 0.. {
            let (mut nearest, mut cost) = (0, f64::INFINITY);
            for (rack, way) in ways.iter_mut().enumerate().filter(|it| it.1.is_open) {
                if let Some((ride, onward)) = last_ride {
                    let gap = (way.at - ride) * cells_a_metre;
                    // Most are too far to gain, which takes no square root to see.
                    if gap.dot(gap) < (way.cost - onward).powi(2) {
                        (way.cost, way.is_ridden) = (onward + gap.dot(gap).sqrt(), false);
                    }
                }
                if way.cost < cost {
                    (nearest, cost) = (rack, way.cost);
                }
            }
            if cost.is_infinite() || settled * ways.len() > MOST_COMPARISONS {
                return self.horizon = cost;
            }
            let way = &mut ways[nearest];
            way.is_open = false;
            last_ride = way.is_ridden.then_some((way.at, cost));
            self.rides.extend(last_ride);
            for line in lines.from(nearest as u32) {
                let (way, ridden) = (
                    &mut ways[line.to as usize],
                    cost + hop + to_cells(line.cost),
                );
                if ridden < way.cost {
                    (way.cost, way.is_ridden) = (ridden, true);
                }
            }
        }
    }

    fn cells(&self, from: Point, to: Point) -> f64 {
        let way = to - from;
        way.dot(way).sqrt() / self.cell_m
    }

    /// If the ends stay where they are, and every metre could be ridden.
    #[cfg(feature = "app")]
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
