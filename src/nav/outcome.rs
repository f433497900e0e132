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
            Reason::GoalSnapped => TripResult::Nearest,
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
}

impl Reason {
    /// What happened, as a sentence.
    pub const fn message(self) -> &'static str {
        match self {
            Self::GoalReached => "The character is within the goal radius.",
            Self::StopDistance => "The character is within the stop distance.",
            Self::GoalSnapped => {
                "The goal cannot be stood on, so this is the nearest place that can."
            }
            Self::PlanOnly => "A route was planned and, as asked, not walked.",
            Self::Stopped => "The operator stopped the trip.",
            Self::PoseTimeout => "No usable pose came in time.",
            Self::PositionUntrusted => "The position stayed unanchored or untrusted.",
            Self::HeadingLost => "The heading could not be read.",
            Self::MapChanged => "The character is on another map, which has no grid.",
            Self::Unreachable => "Nothing connects the character to the goal.",
            Self::UnknownForbidden => "Only unknown ground leads to the goal.",
            Self::ExpansionCap => "The search gave up before it found a route.",
            Self::StartBlocked => "There is no passable ground near the character.",
            Self::GoalBlocked => "There is no passable ground near the goal.",
            Self::WalledIn => "Something that the grid lacks blocks every way to the goal.",
            Self::Stuck => "The character does not move.",
            Self::ReplanLimit => "The character keeps leaving the route.",
            Self::ZipFailed => "A zip line could not be ridden, and there is no way on without it.",
            Self::TimeLimit => "The trip took far longer than its route should.",
            Self::NoSurvey => "The game's survey did not show the ground ahead in time.",
        }
    }

    /// What to try, if anything went wrong.
    pub const fn advice(self) -> Option<&'static str> {
        Some(match self {
            Self::GoalReached | Self::StopDistance | Self::Stopped => return None,
            Self::GoalSnapped => "Pick a point on free ground, or raise nav.goal_radius_m.",
            Self::PlanOnly => "Turn nav.plan_only off to walk it.",
            Self::PoseTimeout => {
                "Bring the game to the front with no menu open, and run `gridpilot doctor`."
            }
            Self::PositionUntrusted => {
                "Check that the position feed is running, or set a map picture; `gridpilot doctor` tests both."
            }
            Self::HeadingLost => "Check that nothing covers the arrow on the minimap.",
            Self::MapChanged => "Go back, or put that map's grid in grid.dir.",
            Self::Unreachable => "Pick another goal, or check the grid and the keep-outs.",
            Self::UnknownForbidden => "Set planner.allow_unknown = true to cross it.",
            Self::ExpansionCap => "Raise planner.max_expand.",
            Self::StartBlocked => "Check that this is the right grid, or walk onto known ground.",
            Self::GoalBlocked => "Check the coordinates, or raise planner.snap_radius.",
            Self::WalledIn => "Clear the way in the game, or pick another goal.",
            Self::Stuck => {
                "Free it by hand, and check that the game takes input: `gridpilot doctor`."
            }
            Self::ReplanLimit => {
                "Check that the grid fits this map, and the turn gain: `gridpilot doctor`."
            }
            Self::ZipFailed => "Check that the racks are powered and the marks are current.",
            Self::NoSurvey => {
                "Run `gridpilot doctor`, and look for the mod's errors in the game's log."
            }
            Self::TimeLimit => {
                "Replay the recording to see where the time went, or raise nav.time_limit_factor."
            }
        })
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
        }
    }
}
