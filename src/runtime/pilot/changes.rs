//! Orders that take the place of what is under way, which goes on if they are refused.

use std::sync::Arc;

use super::{Activity, Pilot};
use crate::runtime::file_worker::{Job, RoundOrMap, Vetting};
use crate::runtime::{Concern, Event};
use crate::store::Round;

impl Pilot {
    pub(super) fn ask_for(&mut self, change: RoundOrMap) {
        if matches!(self.activity, Activity::Idle) && self.recorder.is_none() {
            return self.make(change);
        }
        self.send(Job::Vet(Vetting {
            overrulings: self.overrulings,
            change,
        }));
    }

    pub(super) fn vetted(&mut self, vetting: Vetting, round: Option<Arc<Round>>) {
        if vetting.overrulings != self.overrulings {
            return;
        }
        if let (RoundOrMap::Round { which, only, .. }, Some(round)) = (&vetting.change, round)
            && let Err(problem) = self.part_to_run(which.name(), round, only, false)
        {
            return self.events.push(Event::warning(Concern::Round, problem));
        }
        self.make(vetting.change);
    }

    /// The file is read afresh, since stopping saves what it is read with.
    fn make(&mut self, change: RoundOrMap) {
        self.leave_day();
        self.stop();
        match change {
            RoundOrMap::Round {
                which,
                restart,
                only,
            } => {
                self.activity = Activity::AwaitingRound(only);
                self.send(Job::LoadRound { which, restart });
            }
            RoundOrMap::Map(grid) => self.switch_map(grid),
        }
    }
}
