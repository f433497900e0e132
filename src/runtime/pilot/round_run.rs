//! A round that is being run.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::running_trip::{RunningTrip, TripSettings};
use crate::geo::Spot;
use crate::nav::Reason;
use crate::plan::Claim;
use crate::runtime::bookmark::Bookmark;
use crate::runtime::day::WhichRound;
use crate::runtime::{Remedy, RoundProgress, RoundStop};
use crate::store::history::LastRun;
use crate::store::{Round, Stop};

pub(super) struct RoundRun {
    pub name: String,
    pub which: WhichRound,
    pub round: Arc<Round>,
    /// On a retry, what would help with each stop.
    pub remedies: Vec<Option<Remedy>>,
    pub bookmark: Bookmark,
    pub stops: Arc<[RoundStop]>,
    pub phase: RoundPhase,
    pub lap_s: f64,
    pub unsaved_s: f64,
    /// Since it was begun or resumed: its time without pauses, the stops at which each item was
    /// gathered, and where the character has died.
    pub time_s: f64,
    pub gathered: BTreeMap<String, usize>,
    pub deaths: Vec<Spot>,
    /// `time_s` as it was then.
    pub left_last_stop_s: f64,
}

pub(super) enum RoundPhase {
    Leaving,
    Travelling(Box<RunningTrip>),
    /// At the stop, with what was to be gathered and what came of that.
    Staying {
        item: Option<String>,
        found: Option<Reason>,
        left_s: f64,
    },
    /// The file worker is finding out what would have helped.
    Missed {
        reason: Reason,
        _examination: Claim,
    },
}

impl RoundRun {
    pub fn progress(&self) -> RoundProgress {
        RoundProgress {
            name: self.name.clone(),
            round: self.round.clone(),
            stops: self.stops.clone(),
            current: self.bookmark.next,
            skipped: self
                .bookmark
                .skipped
                .iter()
                .map(|stop| stop.index)
                .collect(),
            looping: self.round.looping,
            laps: self.bookmark.laps,
            waiting_s: match self.phase {
                RoundPhase::Staying { left_s, .. } => Some(left_s),
                _ => None,
            },
        }
    }

    /// With the name to note it under, unless it is not a stored round, or is only part of one.
    pub fn last_run(&self, finished: bool) -> Option<(String, LastRun)> {
        let (WhichRound::Stored(asked), []) = (&self.which, &self.remedies[..]) else {
            return None;
        };
        let skipped = self.bookmark.skipped.len();
        let run = LastRun {
            time: Default::default(),
            finished,
            visited: self.bookmark.next - skipped,
            skipped,
            gathered: self.gathered.values().sum(),
        };
        Some((asked.clone(), run))
    }

    pub fn take_trip(&mut self) -> Option<Box<RunningTrip>> {
        match std::mem::replace(&mut self.phase, RoundPhase::Leaving) {
            RoundPhase::Travelling(trip) => return Some(trip),
            other => self.phase = other,
        }
        None
    }

    pub fn stop(&self) -> &Stop {
        &self.round.stops[self.bookmark.next]
    }

    pub fn settings(&self, allow_unknown: bool) -> TripSettings {
        let remedy = self.remedies.get(self.bookmark.next);
        TripSettings {
            radius_m: self.stop().radius_m,
            reach_m: self.round.reach_m,
            allow_unknown: allow_unknown || remedy == Some(&Some(Remedy::AllowUnknown)),
        }
    }
}
