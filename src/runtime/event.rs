//! What the runtime tells the console and the API.

use std::path::PathBuf;

use serde::Serialize;

use super::{Offer, Ordered, RoundReport, SkippedStop};

use crate::geo::Point;
use crate::nav::{self, Outcome, Summary};
use crate::say::Problem;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub(crate) enum Event {
    TripStarted {
        goal: Point,
        #[serde(skip_serializing_if = "Option::is_none")]
        goal_y: Option<f64>,
    },
    Retargeted {
        goal: Point,
        #[serde(skip_serializing_if = "Option::is_none")]
        goal_y: Option<f64>,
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
    },
    StopVisited {
        index: usize,
        name: String,
    },
    StopSkipped(SkippedStop),
    /// A looping round starts again, having finished this many laps.
    RoundLapped {
        laps: u64,
    },
    RoundEnded(RoundReport),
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
    /// Costs are in metres of walking, over the stops that can be reached.
    RoundOrdered {
        name: String,
        before_m: f64,
        after_m: f64,
        unreachable: usize,
    },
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
    pub(super) fn warning(about: Concern, error: impl Into<Problem>) -> Self {
        Self::Warning {
            about,
            detail: error.into(),
        }
    }
}

impl From<Ordered> for Event {
    fn from(
        Ordered {
            name,
            before_m,
            after_m,
            unreachable,
        }: Ordered,
    ) -> Self {
        Self::RoundOrdered {
            name,
            before_m,
            after_m,
            unreachable,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum PauseCause {
    Operator,
    /// The game lost the focus in mid-trip. The operator must resume.
    FocusLost,
    /// The trip goes on by itself once the game is in front.
    WaitingForGame,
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
    /// `teleport.command` failed. The wait goes on.
    Teleport,
}

/// A finished trip.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct TripReport {
    pub goal: Point,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub goal_y: Option<f64>,
    #[serde(flatten)]
    pub outcome: Outcome,
    /// Where it ended.
    pub position: Option<Point>,
    /// The height of that floor, on a terrain.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub y: Option<f64>,
    #[serde(flatten, serialize_with = "in_brief")]
    pub summary: Box<Summary>,
    pub recording: Option<PathBuf>,
}

fn in_brief<S: serde::Serializer>(summary: &Summary, serializer: S) -> Result<S::Ok, S::Error> {
    let fields = serde_json::json!({
        "time_s": summary.time_s,
        "distance_m": summary.distance_m,
        "replans": summary.replans,
        "recoveries": summary.recoveries,
        "calibrations": summary.calibrations.iter().sum::<u32>(),
    });
    fields.serialize(serializer)
}
