//! What is worked out once for a map, and shared by every request on it.

use std::sync::Arc;

use super::ground::CostedGround;
use super::narrow_gaps::NarrowGaps;
use super::regions::{Nearby, Region, Regions};
use crate::config::Config;
use crate::grid::Cell;
use crate::plan::map::{Map, Rack};
use crate::plan::search::costs::octile;
use crate::plan::search::lines::{BOARDING_RADIUS, RackLines};

/// A map with its costs, regions and zip lines.
pub(super) struct SharedMap {
    /// With its narrow gaps closed.
    pub map: Map,
    pub gaps: NarrowGaps,
    pub config: Config,
    pub ground: CostedGround,
    pub layout: RegionLayout,
    pub lines: RackLines,
    /// Whether there is a line, and leave to use it.
    pub rides: bool,
    /// The least that any hop costs, as a share of walking it over open ground; at most 1.
    pub least_ride_share: f64,
}

impl SharedMap {
    pub fn new(mut map: Map, config: &Config) -> Self {
        let gaps = NarrowGaps::new(&map.grid, config);
        map.grid = gaps.close(&map.grid);
        let mut config = config.clone();
        // What a survey has not reached is seen before it is walked on.
        config.planner.allow_unknown |= map.grid.is_growing();
        let layout = RegionLayout::new(&map, Regions::new(&map.grid, config.planner.allow_unknown));
        let lines = RackLines::new(&map, &config.zip);
        Self {
            ground: CostedGround::new(Arc::clone(&map.grid), &config.planner),
            rides: config.zip.enabled && !lines.is_empty(),
            least_ride_share: least_ride_share(&lines, &map, &layout.feet),
            config,
            layout,
            lines,
            gaps,
            map,
        }
    }
}

/// The regions of a grid and the feet of its racks, under one rule for what is passable.
#[derive(Clone)]
pub(super) struct RegionLayout {
    pub regions: Regions,
    pub feet: Vec<Option<RackFoot>>,
    /// Each foot's cell and rack, sorted.
    by_cell: Vec<(Cell, u32)>,
}

impl RegionLayout {
    pub fn new(map: &Map, regions: Regions) -> Self {
        let feet = Vec::from_iter(
            map.racks
                .iter()
                .map(|rack| RackFoot::of(rack, map, &regions)),
        );
        let mut by_cell: Vec<_> = (0..)
            .zip(&feet)
            .filter_map(|(rack, foot)| Some((foot.as_ref()?.cell, rack)))
            .collect();
        by_cell.sort_unstable();
        Self {
            regions,
            feet,
            by_cell,
        }
    }

    /// The racks that are boarded from `cell`, in order.
    pub fn racks_at(&self, cell: Cell) -> impl Iterator<Item = u32> {
        let first = self.by_cell.partition_point(|&(foot, _)| foot < cell);
        let here = self.by_cell[first..]
            .iter()
            .take_while(move |&&(foot, _)| foot == cell);
        here.map(|&(_, rack)| rack)
    }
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
    fn of(rack: &Rack, map: &Map, regions: &Regions) -> Option<Self> {
        let point = Some(rack.position).filter(|it| it.is_valid())?.ground();
        let cell = map.grid.cell_at(point);
        if let Some(region) = regions.at(cell) {
            return Some(Self {
                cell,
                region,
                can_leave: true,
            });
        }
        let near = regions.near(&map.grid, point, BOARDING_RADIUS);
        let Nearby { cell, region, .. } = near.min_by(Nearby::order)?;
        // The character walks from there up to the rack.
        let is_barred = map.crosses_keep_out(map.grid.centre(cell).into(), point);
        (!is_barred).then_some(Self {
            cell,
            region,
            can_leave: false,
        })
    }
}

pub(super) fn least_ride_share(lines: &RackLines, map: &Map, feet: &[Option<RackFoot>]) -> f64 {
    let cell = |rack: u32| map.grid.cell_at(map.racks[rack as usize].position.ground());
    let mut least: f64 = 1.0;
    for (rack, foot) in (0..).zip(feet) {
        let riding_on = Some((cell(rack), lines.hop));
        let boarding = foot.map(|foot| (foot.cell, lines.boarding));
        for (from, extra) in riding_on.into_iter().chain(boarding) {
            for line in lines.from(rack) {
                let to = cell(line.to);
                let walk = octile(from.row.abs_diff(to.row), from.col.abs_diff(to.col));
                least = least.min((line.cost + extra) as f64 / walk as f64);
            }
        }
    }
    least
}
