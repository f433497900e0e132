//! All that is worked out of a terrain beforehand, and kept in its file.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use super::graph::Patch;
use super::ground::FloorGround;
use super::landmarks::Landmarks;
use super::overview::Overview;
use super::rules::Rules;
use crate::config::Config;
use crate::grid::Grid;
use crate::grid::terrain::{Block, Blocks};

/// The first block says what the rest were made for. The patches come last.
const OVERVIEW_AT: usize = 1;
const LANDMARKS_AT: usize = OVERVIEW_AT + Overview::BLOCKS;
const PATCHES_AT: usize = LANDMARKS_AT + Landmarks::BLOCKS;

pub(super) struct Tables {
    pub overview: Overview,
    pub landmarks: Landmarks,
}

/// A terrain as it was made, with one set of rules. Whatever is changed on it shares this.
pub(super) struct BareTerrain {
    pub ground: Arc<FloorGround>,
    /// `None` if they could not be made.
    pub tables: OnceLock<Option<Tables>>,
    pub is_preparing: AtomicBool,
}

impl BareTerrain {
    /// `None` of a flat grid. The tables in its file are used if they are for these settings.
    pub fn new(grid: &Grid, config: &Config) -> Option<Self> {
        let (floors, grid) = (grid.floors()?, grid.unpainted());
        let rules = Rules::new(&grid, floors.made_from(), config);
        let stored = (floors.route_tables()).filter(|it| it.get(0) == Some(rules.key(&grid)));
        let patches = stored.map(|blocks| (blocks.clone(), PATCHES_AT));
        let ground = FloorGround::new(rules, Arc::clone(floors), grid, patches);
        let tables = stored.and_then(|blocks| {
            let overview = Overview::of_stored(blocks, OVERVIEW_AT, &ground)?;
            let landmarks = Landmarks::of_stored(blocks, LANDMARKS_AT, &overview)?;
            Some(Tables {
                overview,
                landmarks,
            })
        });
        Some(Self {
            tables: tables.map_or_else(OnceLock::new, |it| Some(it).into()),
            ground: ground.into(),
            is_preparing: AtomicBool::new(false),
        })
    }

    /// Makes the tables, unless that is done. It must not be called from a pool's thread.
    fn measure(&self, wanted: &(dyn Fn() -> bool + Sync)) {
        let measure = || {
            let overview = Overview::measure(&self.ground, wanted)?;
            let landmarks = Landmarks::measure(&self.ground, &overview, wanted)?;
            Some(Tables {
                overview,
                landmarks,
            })
        };
        // The shared pool's threads may all be waiting for this.
        let pool = || rayon::ThreadPoolBuilder::new().build().ok();
        self.tables.get_or_init(|| pool()?.install(measure));
    }

    /// The same work, for a thread of its own. It stops once nobody else holds the terrain.
    pub fn measuring(self: &Arc<Self>) -> impl FnOnce() + Send + use<> {
        let terrain = Arc::clone(self);
        move || terrain.measure(&|| Arc::strong_count(&terrain) > 1)
    }

    pub fn stored(&self) -> Option<Blocks> {
        self.measure(&|| true);
        let (
            Tables {
                overview,
                landmarks,
            },
            ground,
        ) = (self.tables.get()?.as_ref()?, &self.ground);
        let patches =
            (0..ground.patch_count()).flat_map(|index| Patch::stored(ground.patch(index)));
        let blocks = [Block::of(&ground.rules.key(&ground.grid))].into_iter();
        Some(
            blocks
                .chain(overview.stored())
                .chain(landmarks.stored())
                .chain(patches)
                .collect(),
        )
    }
}
