//! How a trip ends.

use serde::{Deserialize, Serialize};

use crate::plan::NoRouteReason;

/// The end of a trip.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Outcome {
    /// Whether it arrived.
    pub result: TripResult,
    /// Why it ended.
    pub reason: Reason,
}

impl From<Reason> for Outcome {
    fn from(reason: Reason) -> Self {
        let result = match reason {
            Reason::GoalReached | Reason::StopDistance => TripResult::Arrived,
            _ if reason.is_find() => TripResult::Arrived,
            Reason::GoalSnapped | Reason::OtherHeight => TripResult::Nearest,
            Reason::PlanOnly | Reason::Stopped => TripResult::Cancelled,
            _ => TripResult::Failed,
        };
        Self { result, reason }
    }
}

/// Whether a trip arrived.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum TripResult {
    /// It ended at the goal.
    Arrived,
    /// It ended as near to the goal as the grid allows.
    Nearest,
    /// It gave up.
    Failed,
    /// It was called off.
    Cancelled,
}

/// Why a trip ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reason {
    /// The character is within the goal radius.
    GoalReached,
    /// The character is within the stop distance.
    StopDistance,
    /// The goal cannot be stood on, so this is the nearest place that can.
    GoalSnapped,
    /// A route was planned and, as asked, not walked.
    PlanOnly,
    /// The operator stopped the trip.
    Stopped,
    /// No usable pose came in time.
    PoseTimeout,
    /// The position stayed unanchored or untrusted.
    PositionUntrusted,
    /// The heading could not be read.
    HeadingLost,
    /// The character is on another map, which has no grid.
    MapChanged,
    /// Nothing connects the character to the goal.
    Unreachable,
    /// Only unknown ground leads to the goal.
    UnknownForbidden,
    /// The search gave up before it found a route.
    ExpansionCap,
    /// There is no passable ground near the character.
    StartBlocked,
    /// There is no passable ground near the goal.
    GoalBlocked,
    /// Something that the grid lacks blocks every way to the goal.
    WalledIn,
    /// The character does not move.
    Stuck,
    /// The character keeps leaving the route.
    ReplanLimit,
    /// A zip line could not be ridden, and there is no way on without it.
    ZipFailed,
    /// The trip took far longer than its route should.
    TimeLimit,
    /// The game's survey did not show the ground ahead in time.
    NoSurvey,
    /// The system had no more memory for the search.
    OutOfMemory,
    /// The character fell again and again, into water or over drops that the grid lacks.
    KeptFalling,
    /// Poses come, but too late to steer by.
    PoseLate,
    /// The heading does not follow turns.
    HeadingFixed,
    /// The character is at the goal on the map, but far above or below its height.
    OtherHeight,
    /// The route begins with a teleport, and none was made in time.
    NotTeleported,
    /// A jump, drop, link or lift has failed, and there is no way on without it.
    LegFailed,
    /// The item's row was taken, and went.
    Gathered,
    /// No row of the item's showed, at its mark or round it.
    NothingThere,
    /// The key was pressed, and the game cannot tell what came of it.
    Pressed,
    /// The item's row would not go, or could not be told from another thing's.
    NotTaken,
    /// The character died again and again.
    KeptDying,
}

impl Reason {
    /// Whether it says what a trip that gathers found at its goal.
    pub(crate) fn is_find(self) -> bool {
        matches!(self, Self::Gathered | Self::NothingThere | Self::Pressed)
    }
}

impl From<NoRouteReason> for Reason {
    fn from(reason: NoRouteReason) -> Self {
        match reason {
            NoRouteReason::Unreachable => Self::Unreachable,
            NoRouteReason::UnknownForbidden => Self::UnknownForbidden,
            NoRouteReason::ExpansionCap => Self::ExpansionCap,
            NoRouteReason::StartBlocked => Self::StartBlocked,
            NoRouteReason::GoalBlocked => Self::GoalBlocked,
            NoRouteReason::OutOfMemory => Self::OutOfMemory,
        }
    }
}
