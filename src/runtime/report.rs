//! How trips and rounds came out, which both events and snapshots hold.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize, Serializer};

use crate::geo::{Point, Spot, flat};
use crate::nav::{Outcome, Reason, Summary};
use crate::plan::NoRouteReason;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum PauseCause {
    Operator,
    /// The game lost the focus in mid-trip. The operator must resume.
    FocusLost,
    /// The trip goes on by itself once the game is in front.
    WaitingForGame,
}

/// A finished trip.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct TripReport {
    #[serde(flatten, with = "flat::goal")]
    pub goal: Spot,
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

fn in_brief<S: Serializer>(summary: &Summary, serializer: S) -> Result<S::Ok, S::Error> {
    let fields = serde_json::json!({
        "time_s": summary.time_s,
        "distance_m": summary.distance_m,
        "replans": summary.replans,
        "recoveries": summary.recoveries,
        "calibrations": summary.calibrations.iter().sum::<u32>(),
    });
    fields.serialize(serializer)
}

/// What can be done about a goal that has no route.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Offer {
    #[serde(flatten, with = "flat::goal")]
    pub goal: Spot,
    pub reason: NoRouteReason,
    /// The reachable point nearest to the goal, if the character can move at all.
    #[serde(flatten, with = "flat::nearest")]
    pub nearest: Option<Spot>,
    pub in_the_way: Obstruction,
    /// Where the obstruction begins.
    pub at: Option<Point>,
    /// The length of the route that allowing unknown ground would give, if it gives one.
    pub through_unknown_m: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Obstruction {
    Wall,
    UnknownGround,
    KeepOut,
    /// Cells that were learned or painted as blocked.
    LearnedObstacle,
    MapEdge,
}

/// A round that has ended. The counts are of its last lap.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct RoundReport {
    pub name: String,
    /// False if it was stopped; it can then be resumed.
    pub finished: bool,
    pub visited: usize,
    pub skipped: Vec<SkippedStop>,
    /// Of this run and all its laps: the time without pauses, and at how many stops each item was gathered.
    pub time_s: f64,
    pub gathered: BTreeMap<String, usize>,
}

/// A day, or as much of it as has been run since it was begun or resumed.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct DayReport {
    /// Its items, or its rounds.
    pub name: String,
    /// Whether it came to its last round's end, its count or its time.
    pub finished: bool,
    pub given_up: Vec<GivenUpRound>,
    pub visited: usize,
    pub skipped: usize,
    /// The stops by what was found at them.
    pub gathered: BTreeMap<String, usize>,
    pub pressed: BTreeMap<String, usize>,
    pub nothing_there: usize,
    pub time_s: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct GivenUpRound {
    pub name: String,
    /// How its last trip ended, if that is why. Otherwise a warning has said.
    pub reason: Option<Reason>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SkippedStop {
    pub index: usize,
    pub name: String,
    pub reason: Reason,
    /// How near to it the character came, or a route can.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub missed_by_m: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[serde(deserialize_with = "current_remedy")]
    pub remedy: Option<Remedy>,
}

/// The one change that would give a skipped stop a route.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum Remedy {
    RemoveKeepOut,
    UnlockTeleport { name: String },
    Reach { reach_m: f64 },
    AllowUnknown,
}

/// Progress that an earlier release stored may suggest a wider radius, which is no remedy.
fn current_remedy<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Option<Remedy>, D::Error> {
    Ok(Remedy::deserialize(serde_json::Value::deserialize(from)?).ok())
}
