//! When a stop to calibrate buys something, and the states that make one.

use crate::config::CalibrationPolicy;
use crate::geo::Point;
use crate::nav::{CalibrationEnd, Event, Navigator, Pose, SyncReason};

/// A fix leaves about this much doubt, so it cannot improve on less.
const AFTER_FIX_M: f64 = 0.3;
/// How far ahead the clearance is weighed against the doubt.
const AHEAD_M: f64 = 12.0;

impl Navigator {
    /// The one way into a calibration. Returns false while backing off after a time-out.
    pub(super) fn calibrate(&mut self, reason: SyncReason, pose: &Pose) -> bool {
        if !self.calibrator.may_begin(self.clock.now_s) {
            return false;
        }
        self.calibrator
            .begin(reason, self.clock.now_s, pose.sync_seq);
        self.summary.calibrations[reason as usize] += 1;
        self.walking.calibrated_at_m = Some(self.summary.distance_m);
        self.events.push(Event::Calibrating { reason });
        self.progress.restart_window();
        true
    }

    pub(super) fn always_calibrates(&self) -> bool {
        self.config.calibration.policy == CalibrationPolicy::Always
    }

    /// Whether a stop could bring a fix: not with no feed, and not straight after the last.
    pub(super) fn could_be_fixed(&self, pose: &Pose) -> bool {
        let is_spent = |at_m: f64| self.summary.distance_m - at_m < 3.0;
        !self.estimator.is_absolute()
            && (self.estimator.feed().is_some() || pose.sync_needed || pose.sync_seq > 0)
            && !self.walking.calibrated_at_m.is_some_and(is_spent)
            && self.calibrator.may_begin(self.clock.now_s)
    }

    /// Whether the doubt about the position is too much for the clearance ahead.
    pub(super) fn is_doubt_too_great(&self) -> bool {
        let Some(course) = &self.course else {
            return false;
        };
        let (line, along_m) = (course.follower.line(), course.follower.along_m());
        line.knots(along_m..=along_m + AHEAD_M)
            .iter()
            .step_by(2)
            .any(|knot| {
                let spare_m = knot.room_m - self.ground.body_radius_m;
                self.doubt_across_m(line.way(knot.along_m)) > (0.6 * spare_m).max(AFTER_FIX_M + 0.2)
            })
    }

    fn doubt_across_m(&self, way: Point) -> f64 {
        self.estimator.drift_doubt_m(way.to_right())
    }

    pub(super) fn wants_sync(&self, pose: &Pose) -> bool {
        if self.always_calibrates() {
            // A locator that agrees with the feed may go on asking; it has had its answer.
            let is_answered = self.walking.calibrated_at_m.is_some_and(|at_m| {
                self.summary.distance_m - at_m < 3.0
                    && self.calibrator.last_end() != Some(CalibrationEnd::TimedOut)
            });
            return pose.sync_needed && !is_answered && self.calibrator.may_begin(self.clock.now_s);
        }
        pose.sync_needed && self.could_be_fixed(pose) && self.is_doubt_too_great()
    }

    pub(super) fn on_calibrate(&mut self, pose: &Pose) {
        self.calibrate(SyncReason::SyncNeeded, pose);
    }

    /// The distance along the line of a narrow entry that is near enough to stop for.
    pub(super) fn narrow_entry_m(&self) -> Option<f64> {
        let within_m = self.config.calibration.narrow_distance_m;
        let follower = &self.course.as_ref().filter(|_| within_m > 0.0)?.follower;
        follower.narrow_entry_m(self.walking.lead_m, within_m)
    }

    pub(super) fn wants_narrow_stop(&self) -> bool {
        if self.walking.narrow_tries > 0 {
            return true;
        }
        let (Some(entry_m), Some(course)) = (self.narrow_entry_m(), &self.course) else {
            return false;
        };
        self.always_calibrates()
            || self.walking.could_be_fixed
                && self.doubt_across_m(course.follower.line().way(entry_m)) > AFTER_FIX_M
    }

    pub(super) fn on_narrow_calibrate(&mut self, pose: &Pose) {
        if self.calibrator.reason().is_some() {
            return;
        }
        let tries = self.walking.narrow_tries;
        let has_failed = self.calibrator.last_end() == Some(CalibrationEnd::TimedOut);
        if tries == 0 || has_failed && tries < self.config.calibration.narrow_attempts {
            // A passage is worth its few tries, whatever the back-off.
            if tries > 0 || self.always_calibrates() {
                self.calibrator.skip_back_off();
            }
            if self.calibrate(SyncReason::NarrowEntry, pose) {
                self.walking.narrow_tries += 1;
                return;
            }
        }
        self.walking.narrow_tries = 0;
        if let Some(course) = &mut self.course {
            course.follower.pass_narrow_entry();
        }
        if let Some(intent) = self.walking.intent {
            self.driver.face(intent.bearing, &self.estimator);
        }
    }
}
