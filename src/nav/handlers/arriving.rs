//! Deciding that the character is there, and being right about it.

use crate::nav::{Navigator, Pose, Reason, SyncReason};

/// Arrival needs the goal's edge to be this many times the doubt away.
const DOUBTS: f64 = 2.5;
/// The end of a line that is not the goal is reached within this distance.
const NEAR_END_M: f64 = 0.7;

impl Navigator {
    pub(super) fn is_within_stop_distance(&self) -> bool {
        let stop_m = self.config.nav.stop_distance_m;
        // Drift must not turn a near miss into an arrival.
        let margin_m = if self.estimator.feed().is_some() {
            self.estimator.doubt_m()
        } else {
            0.0
        };
        let is_within =
            |at: crate::geo::Point| at.distance(self.goal) + margin_m.min(stop_m / 2.0) <= stop_m;
        stop_m > 0.0 && self.estimator.position().is_some_and(is_within)
    }

    pub(super) fn on_stop_reached(&mut self) {
        self.finish(Reason::StopDistance);
    }

    /// How far from the end of the line the character may stop.
    pub(super) fn slack_m(&self) -> f64 {
        match &self.course {
            Some(course) if course.is_final() => {
                let snapped_m = course.follower.line().end().distance(self.goal);
                let spare_m = self.config.nav.goal_radius_m - snapped_m;
                if spare_m > 0.0 {
                    spare_m - self.arrival_margin_m().min(spare_m / 2.0)
                } else {
                    NEAR_END_M
                }
            }
            _ => self.config.nav.waypoint_radius_m,
        }
    }

    fn arrival_margin_m(&self) -> f64 {
        0.1 + DOUBTS * self.estimator.doubt_m()
    }

    /// Whether the character is inside the goal's radius, and will stay there, beyond doubt.
    fn is_surely_at_goal(&self) -> bool {
        let (Some(seen), Some(course)) = (self.estimator.position(), &self.course) else {
            return false;
        };
        let radius_m = self.config.nav.goal_radius_m;
        if !course.is_final() || course.follower.remaining_m() > radius_m + 3.0 {
            return false;
        }
        let rest = self.estimator.outlook(self.clock.t).rest;
        let places = [seen, rest, rest + self.estimator.overrun()];
        let furthest_m = places
            .map(|place| place.distance(self.goal))
            .into_iter()
            .fold(0.0, f64::max);
        furthest_m + self.arrival_margin_m() <= radius_m
    }

    /// Whether the character has stopped as near to the end of the line as it is going to.
    fn has_stopped_at_end(&self) -> bool {
        let (Some(seen), Some(course)) = (self.estimator.position(), &self.course) else {
            return false;
        };
        let patience_m = 0.1 * f64::from(self.walking.misses);
        let near_m = (0.6 * self.slack_m()).clamp(0.1, NEAR_END_M) + patience_m;
        course.chain().is_none()
            && self.estimator.has_settled()
            && course.follower.remaining_m() < 3.0
            && seen.distance(course.follower.line().end()) <= near_m
    }

    pub(super) fn is_at_end(&self) -> bool {
        let is_backtrack = self
            .course
            .as_ref()
            .is_some_and(|course| course.is_backtrack);
        self.is_surely_at_goal()
            || self.has_stopped_at_end()
            || is_backtrack && self.walking.has_calibrated_at_end
    }

    pub(super) fn on_done(&mut self, pose: &Pose) {
        let (Some(seen), Some(course)) = (self.estimator.position(), &self.course) else {
            return;
        };
        if self.calibrator.reason().is_some() {
            return;
        }
        if course.is_backtrack {
            let has_calibrated = std::mem::replace(&mut self.walking.has_calibrated_at_end, true);
            if has_calibrated || !self.calibrate(SyncReason::BacktrackDone, pose) {
                self.plan_again(crate::nav::ReplanCause::OffRoute);
            }
            return;
        }
        if self.is_surely_at_goal() {
            return self.finish(Reason::GoalReached);
        }
        let is_snapped = course.route.goal_snap_m > 0.0;
        let is_in_doubt = self.estimator.doubt_m() > 0.3 && !self.estimator.is_absolute();
        // Even a wait that times out lets the feed catch up, so the goal is worth one, back-off or not.
        if is_in_doubt
            && self.estimator.feed().is_some()
            && !std::mem::replace(&mut self.walking.has_calibrated_at_end, true)
        {
            self.calibrator.skip_back_off();
            self.walking.could_be_fixed = true;
        }
        if is_in_doubt
            && self.walking.could_be_fixed
            && self.calibrate(SyncReason::SyncNeeded, pose)
        {
            return;
        }
        self.finish(match () {
            () if seen.distance(self.goal) <= self.config.nav.goal_radius_m => Reason::GoalReached,
            () if self.ground.is_obstacle_at(self.goal) => Reason::WalledIn,
            () if is_snapped => Reason::GoalSnapped,
            () => Reason::Stuck,
        });
    }
}
