//! What is worked out once for a map, and shared by every request on it.

use std::sync::{Arc, OnceLock};

use super::ground::CostedGround;
use super::lines::{RackFoot, RackLines};
use super::racks::Map;
use super::regions::Regions;
use super::slits::Slits;
use crate::config::Config;
use crate::grid::Cell;

/// A map with its costs, regions and zip lines.
pub(super) struct SharedMap {
    /// With its slits closed.
    pub map: Map,
    pub slits: Slits,
    pub config: Config,
    pub ground: CostedGround,
    pub layout: RegionLayout,
    layout_with_unknown: OnceLock<RegionLayout>,
    pub lines: RackLines,
    /// Whether there is a line, and leave to use it.
    pub rides: bool,
    /// See [`RackLines::least_share`].
    pub least_ride_share: f64,
}

impl SharedMap {
    pub fn new(mut map: Map, config: &Config) -> Self {
        let slits = Slits::new(&map.grid, config);
        map.grid = slits.close(&map.grid);
        let mut config = config.clone();
        // What a survey has not reached is seen before it is walked on.
        config.planner.allow_unknown |= map.grid.is_growing();
        let layout = RegionLayout::new(&map, Regions::new(&map.grid, config.planner.allow_unknown));
        let lines = RackLines::new(&map, &config.zip);
        Self {
            ground: CostedGround::new(Arc::clone(&map.grid), &config.planner),
            rides: config.zip.enabled && !lines.is_empty(),
            least_ride_share: lines.least_share(&map, &layout.feet),
            config,
            layout_with_unknown: OnceLock::new(),
            layout,
            lines,
            slits,
            map,
        }
    }

    /// The layout if unknown cells were passable.
    pub fn layout_with_unknown(&self) -> &RegionLayout {
        self.layout_with_unknown
            .get_or_init(|| RegionLayout::new(&self.map, Regions::new(&self.map.grid, true)))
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
        let feet = RackFoot::of_all(&map.racks, &map.grid, &regions);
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
