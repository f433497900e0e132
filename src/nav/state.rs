//! The states of the tick machine, and the reasons to calibrate.

use serde::{Deserialize, Serialize};

/// What one tick is about. The first that applies, in this order, is taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[non_exhaustive]
pub enum State {
    /// No pose, or a stale one.
    #[default]
    WaitPose,
    /// The position is not tied to the world yet.
    WaitAnchor,
    /// The position is not trusted.
    WaitTrust,
    /// No valid odometry sample.
    WaitOdom,
    /// The locator has asked for a stop.
    Calibrate,
    /// The heading cannot be read.
    WaitHeading,
    /// Within `nav.stop_distance_m` of the goal.
    StopReached,
    /// No route yet, or the map has changed.
    Plan,
    /// Walking up to a rack and boarding it.
    ZipLineApproach,
    /// The route no longer serves.
    Replan,
    /// On a zip line or one of its racks.
    ZipLine,
    /// A waypoint has been reached.
    WaypointArrived,
    /// At the end of the route.
    Done,
    /// Trying to move, and getting nowhere.
    Stuck,
    /// About to enter a passage one cell wide.
    NarrowCalibrate,
    /// Turning toward the route.
    Turn,
    /// On course.
    Walk,
    /// Letting the character settle, or paused.
    Wait,
    /// The trip has been given up.
    Failed,
}

impl State {
    /// Every state in order; `state as usize` indexes it.
    pub(crate) const ALL: [Self; 19] = [
        Self::WaitPose,
        Self::WaitAnchor,
        Self::WaitTrust,
        Self::WaitOdom,
        Self::Calibrate,
        Self::WaitHeading,
        Self::StopReached,
        Self::Plan,
        Self::ZipLineApproach,
        Self::Replan,
        Self::ZipLine,
        Self::WaypointArrived,
        Self::Done,
        Self::Stuck,
        Self::NarrowCalibrate,
        Self::Turn,
        Self::Walk,
        Self::Wait,
        Self::Failed,
    ];

    /// The name in JSON and on screen.
    pub const fn name(self) -> &'static str {
        match self {
            Self::WaitPose => "WAIT_POSE",
            Self::WaitAnchor => "WAIT_ANCHOR",
            Self::WaitTrust => "WAIT_TRUST",
            Self::WaitOdom => "WAIT_ODOM",
            Self::Calibrate => "CALIBRATE",
            Self::WaitHeading => "WAIT_HEADING",
            Self::StopReached => "STOP_REACHED",
            Self::Plan => "PLAN",
            Self::ZipLineApproach => "ZIP_LINE_APPROACH",
            Self::Replan => "REPLAN",
            Self::ZipLine => "ZIP_LINE",
            Self::WaypointArrived => "WAYPOINT_ARRIVED",
            Self::Done => "DONE",
            Self::Stuck => "STUCK",
            Self::NarrowCalibrate => "NARROW_CALIBRATE",
            Self::Turn => "TURN",
            Self::Walk => "WALK",
            Self::Wait => "WAIT",
            Self::Failed => "FAILED",
        }
    }
}

/// Why the navigator stopped to calibrate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum SyncReason {
    /// The position is not trusted.
    Trust,
    /// The locator asked.
    SyncNeeded,
    /// Enough waypoints have gone by.
    WaypointInterval,
    /// The character is off the route, on known ground.
    OffRoute,
    /// The character is back on known ground.
    BacktrackDone,
    /// A passage one cell wide is next.
    NarrowEntry,
}

impl SyncReason {
    /// Every reason; `reason as usize` indexes it.
    pub(crate) const ALL: [Self; 6] = [
        Self::Trust,
        Self::SyncNeeded,
        Self::WaypointInterval,
        Self::OffRoute,
        Self::BacktrackDone,
        Self::NarrowEntry,
    ];

    /// The name in JSON and on screen.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Trust => "trust",
            Self::SyncNeeded => "sync_needed",
            Self::WaypointInterval => "waypoint_interval",
            Self::OffRoute => "off_route",
            Self::BacktrackDone => "backtrack_done",
            Self::NarrowEntry => "narrow_entry",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_match_json_and_lists_match_indexes() {
        for (index, state) in State::ALL.into_iter().enumerate() {
            assert_eq!(state as usize, index);
            assert_eq!(serde_json::to_value(state).unwrap(), state.name());
        }
        for (index, reason) in SyncReason::ALL.into_iter().enumerate() {
            assert_eq!(reason as usize, index);
            assert_eq!(serde_json::to_value(reason).unwrap(), reason.name());
        }
    }
}
