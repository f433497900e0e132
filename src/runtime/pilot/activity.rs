//! The one thing that the pilot is doing.

use super::round_run::{RoundPhase, RoundRun};
use super::running_trip::{RunningTrip, TripSettings};
use crate::geo::Spot;
use crate::mover::Mover;
use crate::plan::Request;
use crate::runtime::{PauseCause, SkippedStop};

/// Why an activity is held, if it is.
type Pause = Option<PauseCause>;

#[derive(Default)]
pub(super) enum Activity {
    #[default]
    Idle,
    /// The file worker is loading the round that is to be run: all of it, or these stops again.
    AwaitingRound(Vec<SkippedStop>),
    Trip(Box<RunningTrip>, Pause),
    Round(Box<RoundRun>, Pause),
    Preview(Box<Previewing>, Pause),
    ShutDown,
}

pub(super) struct Previewing {
    pub goal: Spot,
    pub settings: TripSettings,
    pub stage: PreviewStage,
    /// The time spent in this stage, without pauses.
    pub elapsed_s: f64,
}

pub(super) enum PreviewStage {
    AwaitingPosition,
    Searching(Request),
    Moving(Mover),
}

impl Activity {
    pub fn is_under_way(&self) -> bool {
        self.needs_input() || matches!(self, Self::Preview(..))
    }

    pub fn needs_input(&self) -> bool {
        matches!(self, Self::Trip(..) | Self::Round(..))
    }

    pub fn paused(&self) -> Pause {
        match self {
            Self::Trip(_, pause) | Self::Round(_, pause) | Self::Preview(_, pause) => *pause,
            _ => None,
        }
    }

    /// Gives the cause that it had before.
    pub fn set_paused(&mut self, cause: Pause) -> Pause {
        match self {
            Self::Trip(_, pause) | Self::Round(_, pause) | Self::Preview(_, pause) => {
                std::mem::replace(pause, cause)
            }
            _ => None,
        }
    }

    /// The trip under way, be it alone or to a round's stop.
    pub fn trip(&mut self) -> Option<&mut RunningTrip> {
        match self {
            Self::Trip(trip, _) => Some(trip),
            Self::Round(run, _) => match &mut run.phase {
                RoundPhase::Travelling(trip) => Some(trip),
                _ => None,
            },
            _ => None,
        }
    }

    pub fn round(&mut self) -> Option<&mut RoundRun> {
        match self {
            Self::Round(run, _) => Some(run),
            _ => None,
        }
    }

    pub fn set_out(&mut self, trip: Box<RunningTrip>) {
        match self {
            Self::Round(run, _) => run.phase = RoundPhase::Travelling(trip),
            _ => *self = Self::Trip(trip, None),
        }
    }

    /// A round stays, without its trip.
    pub fn take_trip(&mut self) -> Option<Box<RunningTrip>> {
        if let Some(run) = self.round() {
            return run.take_trip();
        }
        match std::mem::take(self) {
            Self::Trip(trip, _) => return Some(trip),
            other => *self = other,
        }
        None
    }

    /// A trip to one of its stops stays, without its round.
    pub fn take_round(&mut self) -> Option<Box<RoundRun>> {
        match std::mem::take(self) {
            Self::Round(mut run, pause) => {
                *self = run
                    .take_trip()
                    .map_or(Self::Idle, |trip| Self::Trip(trip, pause));
                return Some(run);
            }
            other => *self = other,
        }
        None
    }
}
