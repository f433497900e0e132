//! Recording a round while the player plays.

use super::Pilot;
use crate::nav::{Key, Observation, State};
use crate::runtime::file_worker::Job;
use crate::runtime::tape::Tape;
use crate::runtime::{Event, Refusal};

impl Pilot {
    pub(super) fn toggle_tape(&mut self, name: Option<String>) -> Result<(), Refusal> {
        if self.tape.is_some() {
            self.end_tape();
            return Ok(());
        }
        if self.sightings.spot().is_none() || !self.whereabouts.is_known() {
            return Err(Refusal::NoPosition);
        }
        let mut tape = Tape::new(name, &self.chart.loaded.name, &self.config);
        (self.sightings.spot().into_iter()).for_each(|spot| tape.follow(self.clock.now_s, spot));
        self.tape = Some(tape);
        self.events.push(Event::RoundRecordingStarted);
        Ok(())
    }

    pub(super) fn follow_tape(&mut self, seen: &Observation) {
        let Some(tape) = self.tape.as_mut().filter(|_| self.whereabouts.is_known()) else {
            return;
        };
        let trip = self.sightings.status.as_ref();
        let is_seen = (seen.pose.as_ref()).is_some_and(|it| it.trusted_position().is_some());
        if seen.hud.on_rack
            || trip.is_some_and(|it| it.state == State::ZipLine && it.outcome.is_none())
        {
            tape.ride();
        } else if let Some(spot) = self.sightings.spot().filter(|_| is_seen && seen.hud.world) {
            tape.follow(seen.t, spot);
        }
    }

    pub(super) fn mark_stop(&mut self) -> Result<(), Refusal> {
        self.add_stop(Some(Key::Interact))?;
        // It is saved at each stop, so that a crash costs only the way since.
        self.save_tape(false);
        Ok(())
    }

    pub(super) fn end_tape(&mut self) {
        if self.tape.as_ref().is_some_and(Tape::has_gone_on) {
            self.add_stop(None).ok();
        }
        self.save_tape(true);
        self.tape = None;
    }

    fn add_stop(&mut self, key: Option<Key>) -> Result<(), Refusal> {
        let tape = self.tape.as_mut().ok_or(Refusal::NotRecording)?;
        let teleports = self.chart.loaded.teleports.iter();
        let teleports = Vec::from_iter(teleports.map(|it| it.place.spot()));
        let at = tape.mark(key, &teleports).ok_or(Refusal::NoPosition)?.at();
        let index = tape.round.stops.len() - 1;
        self.events.push(Event::StopMarked { index, at });
        Ok(())
    }

    fn save_tape(&mut self, is_whole: bool) {
        if let Some(tape) = &self.tape {
            self.send(Job::SaveTape {
                name: tape.name.clone(),
                round: tape.round.clone(),
                is_whole,
            });
        }
    }
}
