//! Routes over a terrain's floors, with steps, jumps, drops, links and zip lines.
//!
//! Each file uses only those before it:
//!
//! 1. The graph of floors: `graph`, `rules`, `links`, `draft`, `leaps`, `gates`, `patch`,
//!    `ground`, `ends`, `failed`, `rides`.
//! 2. Its exact search: `astar`, `across`.
//! 3. The graph of gates and its search: `overview`, `landmarks`, `tables`, `bounds`,
//!    `request_graph`, `gate_search`.
//! 4. What is made of a path: `legs`, `walks`, `work`, `refining`, `view`.

mod across;
mod astar;
mod bounds;
mod draft;
mod ends;
mod failed;
mod gate_search;
mod gates;
mod graph;
mod ground;
mod landmarks;
mod leaps;
mod legs;
mod links;
mod overview;
mod patch;
mod refining;
mod request_graph;
mod rides;
mod rules;
mod tables;
#[cfg(test)]
mod tests;
mod view;
mod walks;
mod work;

use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use failed::FailedLegs;
use gate_search::GateWorkspace;
use ground::FloorGround;
use request_graph::{CrossingMemo, RequestGraph};
use rides::Rides;
use tables::BareTerrain;
use work::FloorView;

use super::map::Map;
use super::request::Request;
use super::search::lines::{Access, RideLimits};
use super::search::{Search, View, wait_for};
use crate::config::Config;
use crate::grid::{Grid, GridError};

/// Writes `grid`. A terrain gets the tables that let it be planned on at once with `config`.
#[cfg_attr(not(feature = "app"), allow(dead_code))]
pub(crate) fn save_prepared(grid: &Grid, path: &Path, config: &Config) -> Result<(), GridError> {
    grid.save_indexed(path, || BareTerrain::new(grid, config)?.stored())
}

pub(super) struct FloorSearch {
    map: Map,
    config: Config,
    bare: Arc<BareTerrain>,
    /// With what is painted or learned open. Racks stand on this.
    open: Arc<FloorGround>,
    rides: Arc<Rides>,
    ground: Arc<FloorGround>,
    memo: CrossingMemo,
    /// For each rack, whether a keep-out lies between it and its foot.
    kept_out: Vec<bool>,
    spare_workspaces: Arc<Mutex<Vec<GateWorkspace>>>,
}

impl FloorSearch {
    /// `None` on a flat grid. It takes over what it can from `earlier`, which has the same settings.
    pub fn new(map: &Map, config: &Config, earlier: Option<&Self>) -> Option<Self> {
        let earlier = earlier.filter(|it| it.bare.ground.grid.has_frame_of(&map.grid));
        let bare = match earlier {
            Some(earlier) => Arc::clone(&earlier.bare),
            None => BareTerrain::new(&map.grid, config)?.into(),
        };
        let opening = map.amendments.only(|it| !it.kind.blocks());
        let grid = opening.lay_over(&map.base, Some((&map.amendments, &map.grid)));
        let is_as_open = |it: &&Self| it.open.grid.changed_rows(&grid).next().is_none();
        let (open, rides) = match earlier
            .filter(is_as_open)
            .filter(|it| it.map.racks == map.racks)
        {
            Some(earlier) => (Arc::clone(&earlier.open), Arc::clone(&earlier.rides)),
            None => {
                let open = bare.ground.changed(&grid, &Default::default(), &[]);
                (
                    Arc::clone(&open),
                    Rides::new(map, &open, &config.zip).into(),
                )
            }
        };
        let closed = map.amendments.only(|it| it.kind.blocks());
        let kept_out = rides.feet.iter().zip(&*map.racks).map(|(foot, rack)| {
            foot.is_some_and(|foot| map.crosses_keep_out(foot.spot, rack.position.ground()))
        });
        Some(Self {
            ground: open.changed(&open.grid, &closed, &[]),
            memo: CrossingMemo::default(),
            kept_out: kept_out.collect(),
            map: map.clone(),
            config: config.clone(),
            spare_workspaces: earlier
                .map_or_else(Arc::default, |it| Arc::clone(&it.spare_workspaces)),
            bare,
            open,
            rides,
        })
    }

    /// Each floor's place, and the floors that it leads to on foot with their costs. Floors are
    /// numbered in order of cell and then of height.
    #[cfg(any(test, feature = "app"))]
    pub fn adjacency(self) -> impl Iterator<Item = (crate::geo::Point3, Vec<(u32, u64)>)> {
        let (ground, cols) = (self.ground, self.map.grid.cols() as u32);
        let cells: Arc<[u32]> = ground.floors.placed().map(|it| it.0).collect();
        let first_of = {
            let cells = Arc::clone(&cells);
            move |cell: u32| cells.partition_point(|&it| it < cell) as u32
        };
        (0..cells.len()).map(move |id| {
            let cell = crate::grid::Cell::new((cells[id] / cols) as i32, (cells[id] % cols) as i32);
            let node = graph::FloorNode {
                cell,
                storey: id as u32 - first_of(cells[id]),
            };
            let id_of = |to: graph::FloorNode| {
                first_of(to.cell.row as u32 * cols + to.cell.col as u32) + to.storey
            };
            let edges = ground.edges(node).map(|it| (id_of(it.to), it.cost));
            (ground.place_of(node), edges.collect())
        })
    }
}

impl Search for FloorSearch {
    fn map(&self) -> &Map {
        &self.map
    }

    fn updated(&self, map: &Map) -> Option<Arc<dyn Search>> {
        Some(Arc::new(Self::new(map, &self.config, Some(self))?))
    }

    fn prepare(&self) {
        let _always_wanted = wait_for(self.bare.measuring(), &|| true);
        let ground = &self.bare.ground;
        (0..ground.patch_count()).for_each(|index| _ = ground.patch(index));
    }

    fn preparation(self: Arc<Self>) -> Option<Box<dyn FnOnce() + Send>> {
        let is_due = !self.map.grid.is_growing() && !self.bare.is_preparing.swap(true, Relaxed);
        is_due.then(|| Box::new(self.bare.measuring()) as _)
    }

    fn rack_access(&self) -> Vec<Access> {
        let feet = self.rides.feet.iter().zip(&self.kept_out);
        Vec::from_iter(feet.map(|(foot, &is_kept_out)| {
            match foot.filter(|foot| !is_kept_out && self.ground.is_passable(foot.into())) {
                Some(foot) if foot.is_exact() => Access::BoardAndLeave,
                Some(_) => Access::BoardOnly,
                None => Access::RideThrough,
            }
        }))
    }

    fn view(&self, request: &Request) -> Box<dyn View + '_> {
        let rides = self.config.zip.enabled && !self.rides.lines.is_empty();
        let graph = RequestGraph {
            ground: (self.ground).changed(
                &self.ground.grid,
                &request.amendments(),
                &request.opened,
            ),
            shared: (&self.ground, &self.memo),
            rides: &self.rides,
            limits: RideLimits::new(&self.map, request, rides),
            failed: FailedLegs::new(&self.ground, &request.failed_legs),
            kept_out: &self.kept_out,
        };
        Box::new(FloorView {
            map: &self.map,
            config: &self.config,
            bare: &self.bare,
            graph,
            spare_workspaces: &self.spare_workspaces,
        })
    }
}
