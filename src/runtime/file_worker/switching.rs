//! Putting the simulator on the grid that the operator has chosen, or on a round's own.

use std::path::PathBuf;

use super::{FileReply, FileWorker, LoadedRound};
use crate::geo::Spot;
use crate::plan::Teleport;
use crate::runtime::chart::simulator_start;
use crate::runtime::{Chart, Concern};
use crate::say::Problem;
use crate::store::Realm;
use crate::store::maps::{Loaded, MapSource};
use crate::store::teleports::nearest_open;

/// A map that has been read, and where to stand on it.
pub(super) struct Stage {
    source: MapSource,
    loaded: Loaded,
    start: Spot,
    /// The teleport that leads there, if one does.
    pub by: Option<Teleport>,
}

impl Stage {
    fn new(source: MapSource, loaded: Loaded, start: Option<Spot>) -> Result<Self, Problem> {
        let start = simulator_start(&loaded, start)?;
        Ok(Self {
            source,
            loaded,
            start,
            by: None,
        })
    }
}

impl FileWorker {
    pub(super) fn switch_map(&mut self, grid: Option<PathBuf>) {
        // The next pose stands for the chart that this leaves, whichever that is.
        self.first_id = None;
        let stage = (self.read_chosen(grid)).map_err(|error| self.warn(Concern::Loading, error));
        let start = stage.ok().map(|stage| self.move_to(stage));
        self.reply(FileReply::Switched(
            start.map(|it| (self.chart.clone(), it)),
        ));
    }

    pub(super) fn read_chosen(&self, grid: Option<PathBuf>) -> Result<Stage, Problem> {
        let source = self.source.of_grid(grid);
        let loaded = source.load_or_demo()?;
        Stage::new(source, loaded, None)
    }

    /// Where to simulate a round, unless the map in use serves: at the point of its own map that
    /// the game would teleport to, or else where `round run` would.
    pub(super) fn stage_for(&self, loaded: &LoadedRound) -> Result<Option<Stage>, Problem> {
        let (map, round) = (&self.chart.loaded, &loaded.round);
        let crosses = self.world == Realm::Simulator && !self.chart.is_of(&round.map);
        let by = nearest_open(
            &loaded.teleports,
            round.stops[loaded.bookmark.next].way_in(),
        );
        let by = by.filter(|_| crosses);
        let is_outside = |spot: Spot| map.base.grid.terrain_at(spot.at).is_none();
        let is_another_rounds = map.path.is_none() && !map.is_demo && !round.map.is_empty();
        let mut spots = round.stops.iter().flat_map(|stop| stop.spots());
        let is_elsewhere = !self.chart.is_of(&round.map)
            || round.drawn_start().is_some_and(is_outside)
            || is_another_rounds && spots.any(is_outside);
        if by.is_none() && (self.world == Realm::Game || self.is_confined || !is_elsewhere) {
            return Ok(None);
        }
        let source = self.source.of_round(round.clone());
        let loaded = source.load_for(round, by.as_ref().map(|it| it.position))?;
        let by = by.filter(|it| loaded.base.grid.terrain_at(it.position.at).is_some());
        let start = by.as_ref().map(|it| it.position).or(round.drawn_start());
        Ok(Some(Stage {
            by,
            ..Stage::new(source, loaded, start)?
        }))
    }

    /// Gives the start.
    pub(super) fn move_to(&mut self, stage: Stage) -> Spot {
        (self.named_map, self.first_id) = (Some(stage.loaded.name.clone()), None);
        (self.source, self.chart) = (stage.source, Chart::new(stage.loaded, &self.config));
        self.stamps = self.read_stamps();
        stage.start
    }
}
