//! The tick machine.

use super::{Command, Controls, Event, Learned, Observation, Reason, Status, Trip};
use crate::config::Config;
use crate::plan::{Map, RouteSource};

/// Drives one trip, a tick at a time.
pub struct Navigator {
    status: Status,
    learned: Learned,
}

impl Navigator {
    /// A navigator for `trip` on `map`. The first pose that it sees is the start.
    pub fn new(_map: Map, _config: &Config, trip: Trip) -> Self {
        Self {
            status: Status {
                goal: trip.goal,
                ..Status::default()
            },
            learned: trip.learned,
        }
    }

    /// Looks at one observation, and says what to press until the next.
    pub fn tick(&mut self, seen: &Observation, _routes: &mut dyn RouteSource) -> Controls {
        self.status.outcome = Some(Reason::Stopped.into());
        Controls {
            t: seen.t,
            outcome: self.status.outcome,
            ..Controls::default()
        }
    }

    /// Takes an order, which acts on the next tick.
    pub fn command(&mut self, command: Command) {
        self.status.paused = command == Command::Pause;
    }

    pub(crate) fn status(&self) -> Status {
        self.status.clone()
    }

    /// What happened on the last tick.
    pub(crate) fn events(&self) -> &[Event] {
        &[]
    }

    pub(crate) fn learned(&self) -> Learned {
        self.learned
    }
}
