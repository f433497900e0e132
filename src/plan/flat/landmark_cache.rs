//! The landmark tables that the planners of one map hand on, as its cells are learned.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex};

use super::astar::Workspace;
use super::chunk::Chunk;
use super::landmarks::Landmarks;
use super::shared::SharedMap;
use super::tile::{TILE, corner_of};
use crate::grid::{Cell, Grid};

#[derive(Default)]
pub(super) struct LandmarkCache {
    /// The tables that were measured last.
    pub newest: Mutex<Option<Arc<MeasuredLandmarks>>>,
    pub is_preparing: AtomicBool,
    /// How many nodes have been expanded with tables of other cells, since those were measured.
    pub expanded_since: AtomicU64,
    pub spare_workspaces: Mutex<Vec<Workspace>>,
}

/// Landmark tables, and what they were measured on.
pub(super) struct MeasuredLandmarks {
    pub landmarks: Landmarks,
    grid: Arc<Grid>,
    feet: Vec<Option<(Cell, bool)>>,
}

impl MeasuredLandmarks {
    pub fn new(landmarks: Landmarks, shared: &SharedMap) -> Self {
        Self {
            landmarks,
            grid: Arc::clone(&shared.map.grid),
            feet: feet(shared),
        }
    }

    /// Tables that hold on `shared`, which has the same frame, racks and settings.
    pub fn mended_for(&self, shared: &SharedMap) -> Landmarks {
        let worn = self.worn_tiles(shared);
        let rides_hold = self.feet == feet(shared)
            && (self.feet.iter().flatten()).all(|&(foot, _)| !worn.contains(&corner_of(foot)));
        let Landmarks { walking, riding } = &self.landmarks;
        let [walking, riding] = [walking.as_ref(), riding.as_ref().filter(|_| rides_hold)]
            .map(|table| Some(table?.levelled(&shared.ground, &self.grid, &worn)));
        Landmarks { walking, riding }
    }

    /// The corners of the tiles that hold an end of any step whose cost may have changed.
    fn worn_tiles(&self, shared: &SharedMap) -> BTreeSet<Cell> {
        let (grid, ground) = (&shared.map.grid, &shared.ground);
        let reach = Chunk::halo(&ground.costs) as i32;
        let mut worn = BTreeSet::new();
        for row in grid.changed_rows(&self.grid) {
            let pairs = (0..).zip(grid.row(row).iter().zip(self.grid.row(row)));
            for (col, _) in pairs.filter(|(_, (now, before))| now != before) {
                let [low, high] = [-reach, reach]
                    .map(|by| corner_of(ground.clamp(Cell::new(row as i32, col).offset(by, by))));
                for row in (low.row..=high.row).step_by(TILE) {
                    let cols = (low.col..=high.col).step_by(TILE);
                    worn.extend(cols.map(|col| Cell::new(row, col)));
                }
            }
        }
        worn
    }
}

fn feet(shared: &SharedMap) -> Vec<Option<(Cell, bool)>> {
    let feet = shared.layout.feet.iter();
    feet.map(|foot| foot.map(|foot| (foot.cell, foot.can_leave)))
        .collect()
}
