//! One map, with all that is needed to plan and record on it.

use std::sync::Arc;

use crate::config::Config;

use super::{RoundFault, RuntimeFault};
use crate::game::sim;
use crate::geo::Spot;
use crate::grid::Grid;
use crate::plan::{Planner, Request, Via};
use crate::store::maps::{Loaded, is_same_map};
use crate::store::record::StoredMap;
use crate::store::{Round, demo};

/// It never changes: an edit makes a new one, off the tick.
pub(crate) struct Chart {
    pub loaded: Loaded,
    /// Without unknown ground, and with it.
    planners: [Planner; 2],
    pub stored: StoredMap,
}

impl Chart {
    pub fn new(loaded: Loaded, config: &Config) -> Arc<Self> {
        let planners = [false, true].map(|allow_unknown| {
            let mut config = config.clone();
            config.planner.allow_unknown = allow_unknown;
            Planner::new(loaded.map.clone(), &config)
        });
        Arc::new(Self {
            stored: StoredMap::new(&loaded.name, loaded.path.as_deref(), &loaded.map),
            planners,
            loaded,
        })
    }

    /// The chart for a fresh reading of the same map. It does no work for cells that are the same.
    pub fn updated(&self, mut loaded: Loaded) -> Arc<Self> {
        let (old, new) = (&self.loaded.map, &loaded.map);
        let planners = if (&old.amendments, &old.hazards) == (&new.amendments, &new.hazards)
            && old.teleports == new.teleports
            && is_same_grid(&old.grid, &new.grid)
        {
            loaded.map = old.clone();
            self.planners.clone()
        } else {
            (self.planners.each_ref()).map(|planner| planner.updated(new.clone()))
        };
        Arc::new(Self {
            stored: match is_same_grid(&loaded.map.base, &self.loaded.map.base) {
                true => self.stored.amended_to(&loaded.map),
                false => StoredMap::new(&loaded.name, loaded.path.as_deref(), &loaded.map),
            },
            planners,
            loaded,
        })
    }

    /// A planner that is about to be used, and so starts on the tables that make it quick.
    pub fn planner(&self, allow_unknown: bool) -> &Planner {
        let planner = self.unprepared_planner(allow_unknown);
        planner.prepare_in_background();
        planner
    }

    pub fn unprepared_planner(&self, allow_unknown: bool) -> &Planner {
        &self.planners[usize::from(allow_unknown)]
    }

    /// A request that rides no banned link.
    pub fn request(&self, start: Spot, goal: Spot) -> Request {
        Request {
            banned_links: self.loaded.banned_links.clone(),
            ..Request::new(start, goal)
        }
    }

    /// The same for the way from `start` to the stop of `round` with this index.
    pub fn request_to_stop(&self, round: &Round, index: usize, start: Spot) -> Request {
        let stop = &round.stops[index];
        Request {
            reach_m: round.reach_m,
            via: Via::along(&stop.via),
            ..self.request(start, stop.spot())
        }
    }

    /// Whether this can be the map that a pose or a round calls `map_id`. An empty name fits any.
    pub(super) fn is_of(&self, map_id: &str) -> bool {
        is_same_map(&self.loaded.name, map_id)
    }

    /// Like [`Self::is_of`], but a grid that does not say what it shows may show any map.
    pub(super) fn may_show(&self, map_id: &str) -> bool {
        self.loaded.base.grid.meta().map_name.is_empty() || self.is_of(map_id)
    }

    /// Refuses a round that is for another map.
    pub(super) fn check_round(&self, name: &str, round: &Round) -> Result<(), RoundFault> {
        if self.is_of(&round.map) {
            return Ok(());
        }
        Err(RoundFault::OnOtherMap {
            name: name.into(),
            map: round.map.clone(),
            in_use: self.loaded.name.clone(),
        })
    }

    /// Whether it has no grid, and nothing has been learned of it either.
    pub(super) fn is_blank(&self) -> bool {
        let loaded = &self.loaded;
        let has_grid = loaded.path.is_some() || loaded.is_demo || loaded.base.grid.is_growing();
        !has_grid && loaded.learned_amendments.is_empty()
    }
}

/// Equality, without reading the floors that the two share.
fn is_same_grid(a: &Grid, b: &Grid) -> bool {
    match a.has_frame_of(b) {
        true => a.changed_rows(b).next().is_none(),
        false => a == b,
    }
}

/// Where the simulator's character starts on `map`, unless that is `given`.
pub(super) fn simulator_start(map: &Loaded, given: Option<Spot>) -> Result<Spot, RuntimeFault> {
    (given.or(map.is_demo.then_some(demo::START.into())))
        .or_else(|| sim::default_start(&map.base.grid).map(Spot::from))
        .ok_or(RuntimeFault::NoFreeStart)
}
