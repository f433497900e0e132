//! Recording a round while the player plays.

use super::Pilot;
use crate::nav::{Key, Observation, State};
use crate::runtime::file_worker::Job;
use crate::runtime::round_recorder::RoundRecorder;
use crate::runtime::{Event, Refusal};

impl Pilot {
    pub(super) fn toggle_round_recorder(&mut self, name: Option<String>) -> Result<(), Refusal> {
        if self.recorder.is_some() {
            self.end_recorded_round();
            return Ok(());
        }
        if self.sightings.spot().is_none() || !self.map_of_pose.is_known() {
            return Err(Refusal::NoPosition);
        }
        let mut recorder = RoundRecorder::new(name, &self.chart.loaded.name, &self.config);
        (self.sightings.spot().into_iter())
            .for_each(|spot| recorder.follow(self.clock.now_s, spot));
        self.recorder = Some(recorder);
        self.events.push(Event::RoundRecordingStarted);
        Ok(())
    }

    pub(super) fn feed_round_recorder(&mut self, seen: &Observation) {
        let Some(recorder) = self
            .recorder
            .as_mut()
            .filter(|_| self.map_of_pose.is_known())
        else {
            return;
        };
        let trip = self.sightings.status.as_ref();
        let is_seen = (seen.pose.as_ref()).is_some_and(|it| it.trusted_position().is_some());
        if seen.hud.on_rack
            || trip.is_some_and(|it| it.state == State::ZipLine && it.outcome.is_none())
        {
            recorder.ride();
        } else if let Some(spot) = self.sightings.spot().filter(|_| is_seen && seen.hud.world) {
            recorder.follow(seen.t, spot);
        }
    }

    pub(super) fn mark_stop(&mut self) -> Result<(), Refusal> {
        self.add_stop(Some(Key::Interact))?;
        // It is saved at each stop, so that a crash costs only the way since.
        self.save_recorded_round(false);
        Ok(())
    }

    pub(super) fn end_recorded_round(&mut self) {
        if self
            .recorder
            .as_ref()
            .is_some_and(RoundRecorder::has_gone_on)
        {
            self.add_stop(None).ok();
        }
        self.save_recorded_round(true);
        self.recorder = None;
    }

    fn add_stop(&mut self, key: Option<Key>) -> Result<(), Refusal> {
        let recorder = self.recorder.as_mut().ok_or(Refusal::NotRecording)?;
        let teleports = self.chart.loaded.teleports.iter();
        let teleports = Vec::from_iter(teleports.map(|it| it.place.spot()));
        let at = recorder
            .mark(key, &teleports)
            .ok_or(Refusal::NoPosition)?
            .at();
        let index = recorder.round.stops.len() - 1;
        self.events.push(Event::StopMarked { index, at });
        Ok(())
    }

    fn save_recorded_round(&mut self, is_whole: bool) {
        if let Some(recorder) = &self.recorder {
            self.send(Job::SaveRecordedRound {
                name: recorder.name.clone(),
                round: recorder.round.clone(),
                is_whole,
            });
        }
    }
}
