//! When a stop to calibrate buys something, and the stop before a narrow passage.

use crate::config::CalibrationPolicy;
use crate::geo::Point;
use crate::nav::SyncReason;
use crate::nav::calibration::Calibrator;
use crate::nav::context::Context;
use crate::nav::course::Course;
use crate::nav::outputs::{Ask, Outputs};

/// A fix leaves about this much doubt, so it cannot improve on less.
pub(super) const AFTER_FIX_M: f64 = 0.3;
/// Short of a narrow passage, a stop must take off at least this much doubt to be worth its time.
const LEAST_GAIN_M: f64 = 0.2;
/// How far ahead the clearance is weighed against the doubt.
const AHEAD_M: f64 = 12.0;
/// Doubt may use up this share of the clearance; steering needs the rest.
const CLEARANCE_SHARE: f64 = 0.6;

fn always_calibrates(cx: &Context) -> bool {
    cx.config.calibration.policy == CalibrationPolicy::Always
}

fn doubt_across_m(cx: &Context, way: Point) -> f64 {
    cx.estimator.drift_doubt_m(way.to_right())
}

/// Whether to take an occasion to calibrate: the doubt is too much for the clearance ahead.
pub(in crate::nav) fn is_worth_a_stop(
    cx: &Context,
    course: &Course,
    calibrator: &Calibrator,
    out: &Outputs,
) -> bool {
    let (line, along_m) = (course.follower.line(), course.follower.along_m());
    let mut knots = line.knots(along_m..=along_m + AHEAD_M).iter().step_by(2);
    always_calibrates(cx)
        || calibrator.could_fix(cx, out)
            && knots.any(|knot| {
                let spare_m = knot.room_m - cx.ground.body.radius_m;
                let most_m = (CLEARANCE_SHARE * spare_m).max(AFTER_FIX_M + LEAST_GAIN_M);
                doubt_across_m(cx, line.way(knot.along_m)) > most_m
            })
}

pub(in crate::nav) fn wants_sync(
    cx: &Context,
    course: Option<&Course>,
    calibrator: &Calibrator,
    out: &Outputs,
) -> bool {
    if always_calibrates(cx) {
        // A locator that agrees with the feed may go on asking; it has had its answer.
        let is_answered = calibrator.is_recent(out) && !calibrator.has_timed_out();
        return cx.pose.sync_needed && !is_answered && calibrator.may_begin(cx);
    }
    cx.pose.sync_needed && course.is_some_and(|it| is_worth_a_stop(cx, it, calibrator, out))
}

#[derive(Clone, Debug, Default)]
pub(in crate::nav) struct NarrowStop {
    tries: u32,
}

impl NarrowStop {
    pub fn is_due(
        &self,
        cx: &Context,
        course: &Course,
        calibrator: &Calibrator,
        out: &Outputs,
    ) -> bool {
        let (follower, within_m) = (&course.follower, cx.config.calibration.narrow_distance_m);
        let is_worth_it = |entry_m| {
            always_calibrates(cx)
                || calibrator.could_fix(cx, out)
                    && doubt_across_m(cx, follower.line().way(entry_m)) > AFTER_FIX_M
        };
        let entry_m = follower.narrow_entry_m(course.lead_m, within_m);
        self.tries > 0 || within_m > 0.0 && entry_m.is_some_and(is_worth_it)
    }

    pub fn advance(
        &mut self,
        cx: &Context,
        course: &mut Course,
        calibrator: &mut Calibrator,
        out: &mut Outputs,
    ) -> Option<Ask> {
        if calibrator.is_busy() {
            return None;
        }
        let has_tries_left = self.tries < cx.config.calibration.narrow_attempts;
        if self.tries == 0 || calibrator.has_timed_out() && has_tries_left {
            // A passage is worth its few tries, whatever the back-off.
            if self.tries > 0 || always_calibrates(cx) {
                calibrator.skip_back_off();
            }
            if calibrator.begin(SyncReason::NarrowEntry, cx, out) {
                self.tries += 1;
                return None;
            }
        }
        self.tries = 0;
        course.follower.pass_narrow_entry();
        out.driver.face(course.intent?.bearing, &cx.estimator);
        None
    }
}
