//! Putting the simulator on another map.

use std::path::PathBuf;
use std::sync::Arc;

use super::maps::MapOfPose;
use super::sightings::Sightings;
use super::{Pilot, Player};
use crate::game::sim::SimGame;
use crate::geo::Spot;
use crate::runtime::Chart;
use crate::runtime::file_worker::Job;

impl Pilot {
    pub(super) fn switch_map(&mut self, grid: Option<PathBuf>) {
        self.end_recorded_round();
        self.save_findings();
        self.map_of_pose = MapOfPose::opening();
        self.send(Job::SwitchMap(grid));
    }

    pub(super) fn map_switched(&mut self, switched: Option<(Arc<Chart>, Spot)>) {
        let Some((chart, start)) = switched else {
            return self.map_opened(Some(self.chart.clone()));
        };
        // A trip that was begun meanwhile goes by the old game's clock.
        if self.activity.trip().is_some() {
            self.stop();
        }
        if let Player::Simulated {
            game,
            seed,
            is_placed,
        } = &mut self.player
        {
            **game = SimGame::new(&chart.loaded.base, start, &self.config, *seed);
            *is_placed = false;
        }
        (self.clock, self.last_round) = (Default::default(), None);
        // A round may have brought this about, and what was seen meanwhile is of the old map.
        self.map_of_pose = MapOfPose::opening();
        self.carried_over.learner.take();
        self.map_opened(Some(chart));
        self.sightings = Sightings::default();
        (self.sightings).put_at(&self.chart.loaded.map.grid, start);
    }
}
