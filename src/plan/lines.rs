//! The zip lines between racks, what they cost, and where they meet the ground.

use super::costs::{self, Cost};
use super::racks::{Map, Rack};
use super::regions::{Nearby, Region, Regions};
use crate::config::ZipConfig;
use crate::geo::Point3;
use crate::grid::{Cell, Grid};

/// A rack can be boarded from a cell this many cells away.
pub(super) const BOARDING_RADIUS: u32 = 8;

/// How a rack can be used from the ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    /// It stands on a passable cell.
    BoardAndLeave,
    /// It stands on an impassable cell, near a passable one.
    BoardOnly,
    /// No passable cell is near it.
    RideThrough,
}

/// The cell from which a rack is boarded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct RackFoot {
    pub cell: Cell,
    pub region: Region,
    /// Whether the rack stands on this cell, so that a ride can end there.
    pub can_leave: bool,
}

impl RackFoot {
    /// The foot of each rack that has one.
    pub fn of_all(racks: &[Rack], grid: &Grid, regions: &Regions) -> Vec<Option<Self>> {
        let foot = |rack: &Rack| {
            let point = rack.position.ground();
            let cell = grid.cell_at(point);
            if let Some(region) = regions.at(cell) {
                return Some(Self {
                    cell,
                    region,
                    can_leave: true,
                });
            }
            let Nearby { cell, region, .. } = regions
                .near(grid, point, BOARDING_RADIUS)
                .min_by(Nearby::order)?;
            Some(Self {
                cell,
                region,
                can_leave: false,
            })
        };
        racks
            .iter()
            .map(|rack| foot(rack).filter(|_| rack.position.is_valid()))
            .collect()
    }
}

/// A line as seen from one of its racks.
#[derive(Clone, Copy)]
pub(super) struct RackLine {
    pub to: u32,
    /// For its length alone.
    pub cost: Cost,
}

/// Every line of a map. Racks are numbered as in [`Map::racks`].
pub(super) struct RackLines {
    by_rack: Vec<Vec<RackLine>>,
    /// What the first hop of a ride costs beyond its length.
    pub boarding: Cost,
    /// What each later hop costs beyond its length.
    pub hop: Cost,
}

impl RackLines {
    pub fn new(map: &Map, config: &ZipConfig) -> Self {
        let racks = &map.racks;
        let cost = |metres: f64| costs::from_cells(metres / map.grid.cell_size());
        let mut west_to_east: Vec<usize> = (0..racks.len())
            .filter(|&rack| racks[rack].position.is_valid())
            .collect();
        west_to_east.sort_by(|&a, &b| racks[a].position.x.total_cmp(&racks[b].position.x));
        let longest_m = racks.iter().map(Rack::axis_reach_m).fold(0.0, f64::max);
        let mut by_rack = vec![Vec::new(); racks.len()];
        for (rank, &a) in west_to_east.iter().enumerate() {
            let here = racks[a].position;
            let in_range = |&&b: &&usize| racks[b].position.x - here.x <= longest_m;
            for &b in west_to_east[rank + 1..].iter().take_while(in_range) {
                if racks[a].links_to(&racks[b], config.range_rule) {
                    // Never free, so that no ride can go round in a circle at no cost.
                    let cost = cost(config.cost_factor * here.distance(racks[b].position)).max(1);
                    by_rack[a].push(RackLine { to: b as u32, cost });
                    by_rack[b].push(RackLine { to: a as u32, cost });
                }
            }
        }
        for lines in &mut by_rack {
            lines.sort_by_key(|line| line.to);
        }
        Self {
            by_rack,
            boarding: cost(config.boarding_cost_m),
            hop: cost(config.hop_cost_m),
        }
    }

    pub fn from(&self, rack: u32) -> &[RackLine] {
        &self.by_rack[rack as usize]
    }

    pub fn is_empty(&self) -> bool {
        self.by_rack.iter().all(Vec::is_empty)
    }

    /// The least that any hop costs, as a share of walking it over open ground; at most 1.
    pub fn least_share(&self, map: &Map, feet: &[Option<RackFoot>]) -> f64 {
        let cell = |rack: u32| map.grid.cell_at(map.racks[rack as usize].position.ground());
        let mut least: f64 = 1.0;
        for (rack, foot) in (0..).zip(feet) {
            let riding_on = Some((cell(rack), self.hop));
            let boarding = foot.map(|foot| (foot.cell, self.boarding));
            for (from, extra) in riding_on.into_iter().chain(boarding) {
                for line in self.from(rack) {
                    let to = cell(line.to);
                    let walk = costs::octile(from.row.abs_diff(to.row), from.col.abs_diff(to.col));
                    least = least.min((line.cost + extra) as f64 / walk as f64);
                }
            }
        }
        least
    }
}

/// The rack nearest to `position`, by height as well.
pub(super) fn nearest_rack(racks: &[Rack], position: Point3) -> Option<u32> {
    let distances = (0..)
        .zip(racks)
        .map(|(index, rack)| (index, rack.position.distance(position)));
    let finite = distances.filter(|(_, metres)| metres.is_finite());
    finite
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .map(|(index, _)| index)
}
