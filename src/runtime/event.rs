//! What the runtime tells the console and the API.

use serde::Serialize;

use super::day::DayOutline;
use super::order::Ordered;
use super::report::{DayReport, Offer, PauseCause, RoundReport, SkippedStop, TripReport};

use crate::game::teleport_order::{MapFault, MapStep};
use crate::geo::{Point, Spot};
use crate::nav;
use crate::plan::Teleport;
use crate::say::Problem;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub(crate) enum Event {
    TripStarted {
        #[serde(flatten, with = "crate::geo::flat::goal")]
        goal: Spot,
    },
    Retargeted {
        #[serde(flatten, with = "crate::geo::flat::goal")]
        goal: Spot,
    },
    Paused {
        cause: PauseCause,
    },
    Resumed,
    /// The next three waypoints of a trip or a preview.
    PathAhead {
        points: Vec<Point>,
    },
    TripEnded(TripReport),
    Offer(Offer),
    /// The pose named another map, and its grid is now in use.
    MapSwitched {
        map_id: String,
    },
    /// A keep-out, a brush stroke or an undo has been stored and is in effect.
    MapEdited,
    /// What was walked or met has been added to the overlay.
    MapLearned {
        free: usize,
        blocked: usize,
    },
    /// `first_stop` counts from 0, and is more than 0 when the round was resumed.
    RoundStarted {
        name: String,
        stops: usize,
        first_stop: usize,
        eta_s: f64,
    },
    StopVisited {
        index: usize,
        name: String,
        item: Option<String>,
        /// `gathered`, `nothing_there` or `pressed`, unless the stop is only passed.
        found: Option<nav::Reason>,
    },
    StopSkipped(SkippedStop),
    /// A looping round starts again, having finished this many laps.
    RoundLapped {
        laps: u64,
    },
    RoundEnded(RoundReport),
    DayPlanned(DayOutline),
    DayEnded(DayReport),
    /// What is being done on the game's map screen.
    TeleportStep(MapStep),
    /// The player is to make the teleport. `why` the map screen did not serve, if it was tried.
    TeleportByHand {
        #[serde(flatten)]
        to: Teleport,
        why: Option<MapFault>,
    },
    /// The map screen has shown that the point is locked, and it has been marked so.
    TeleportLocked(Teleport),
    RoundRecordingStarted,
    StopMarked {
        index: usize,
        at: Point,
    },
    /// With no stops, nothing was saved.
    RoundRecorded {
        name: String,
        stops: usize,
    },
    RoundOrdered(Ordered),
    Refused {
        why: Refusal,
    },
    /// Something failed. `detail` names the file and the cause.
    Warning {
        about: Concern,
        detail: Problem,
    },
    #[serde(untagged)]
    Nav(nav::NavEvent),
}

impl Event {
    /// Whether the player, who is looking at the game, should hear a bell.
    pub fn is_for_player(&self) -> bool {
        matches!(
            self,
            Self::TeleportByHand { .. }
                | Self::RoundRecordingStarted
                | Self::StopMarked { .. }
                | Self::RoundRecorded { .. }
        )
    }

    pub(super) fn warning(about: Concern, error: impl Into<Problem>) -> Self {
        Self::Warning {
            about,
            detail: error.into(),
        }
    }
}

impl From<Ordered> for Event {
    fn from(ordered: Ordered) -> Self {
        Self::RoundOrdered(ordered)
    }
}

/// Why a command did nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Refusal {
    NoTrip,
    NoRound,
    NoOffer,
    NoPosition,
    NothingToUndo,
    SimulatorOnly,
    /// A number is not finite, or is out of range.
    BadNumber,
    NothingSkipped,
    NotRecording,
}

/// What a warning is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Concern {
    /// Something could not be stored. The trip goes on.
    Saving,
    Recording,
    /// A grid or a stored file could not be read.
    Loading,
    /// A round could not be started or ordered.
    Round,
    /// What a round that is about to run lacks, and how to get it.
    Lack,
    /// Keys could not be sent, so the trip was stopped.
    Input,
    /// `teleport.command` failed, or the teleport to another map was not made.
    Teleport,
}
