//! A round that is being run.

use std::sync::Arc;

use super::running_trip::{RunningTrip, TripSettings};
use crate::nav::Reason;
use crate::plan::Claim;
use crate::runtime::bookmark::Bookmark;
use crate::runtime::{Remedy, RoundProgress, RoundStop};
use crate::store::{Round, Stop};

pub(super) struct RoundRun {
    pub name: String,
    /// The name or the path that it was asked for by.
    pub asked: String,
    pub round: Arc<Round>,
    /// On a retry, what would help with each stop.
    pub remedies: Vec<Option<Remedy>>,
    pub bookmark: Bookmark,
    pub stops: Arc<[RoundStop]>,
    pub phase: RoundPhase,
    pub lap_s: f64,
    pub unsaved_s: f64,
}

pub(super) enum RoundPhase {
    Leaving,
    Travelling(Box<RunningTrip>),
    /// The stop's key is to be pressed so many more times, the first after this long.
    Staying {
        presses: u32,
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
