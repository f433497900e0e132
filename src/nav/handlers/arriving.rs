//! Deciding that the character is there, and being right about it.

use super::calibrating::AFTER_FIX_M;
use crate::geo::Point;
use crate::nav::calibration::Calibrator;
use crate::nav::context::{Ask, Context, Outputs};
use crate::nav::course::{Course, MAX_MARGIN_SHARE, NEAR_END_M, arrival_margin_m};
use crate::nav::progress::Progress;
use crate::nav::{Reason, ReplanCause, SyncReason};

/// With more of the line left than this, a goal that is near may be behind a wall.
const LAST_STRETCH_M: f64 = 3.0;
/// A stop counts within this share of the slack, which leaves the rest for error...
const STOP_SHARE: f64 = 0.6;
/// ...but no stop can be placed more finely than this.
const FINEST_STOP_M: f64 = 0.1;
/// Each stop that misses widens the mark by this much, so that the tries end.
const PATIENCE_M: f64 = 0.1;
/// Sliding is slow by design, so only this share of its time counts toward being stuck.
const COASTING_SHARE: f64 = 0.25;

#[derive(Clone, Debug, Default)]
pub(in crate::nav) struct Arriving {
    has_calibrated: bool,
}

impl Arriving {
    pub fn is_at_end(&self, cx: &Context, course: &Course) -> bool {
        let is_there = |at| is_surely_at_goal(at, cx, course) || has_stopped_at_end(at, cx, course);
        cx.estimator.position().is_some_and(is_there) || course.is_backtrack && self.has_calibrated
    }

    pub fn advance(
        &mut self,
        cx: &Context,
        course: &Course,
        calibrator: &mut Calibrator,
        out: &mut Outputs,
    ) -> Option<Ask> {
        let seen = cx.estimator.position().filter(|_| !calibrator.is_busy())?;
        if course.is_backtrack {
            let is_over = std::mem::replace(&mut self.has_calibrated, true)
                || !calibrator.begin(SyncReason::BacktrackDone, cx, out);
            return is_over.then_some(Ask::PlanAgain(ReplanCause::OffRoute));
        }
        if is_surely_at_goal(seen, cx, course) {
            return Some(Ask::Finish(Reason::GoalReached));
        }
        if cx.estimator.doubt_m() > AFTER_FIX_M && !cx.estimator.is_absolute() {
            // Even a wait that times out lets the feed catch up, so the goal is worth one, back-off or not.
            let is_owed =
                cx.estimator.feed().is_some() && !std::mem::replace(&mut self.has_calibrated, true);
            if is_owed {
                calibrator.skip_back_off();
            }
            if (is_owed || calibrator.could_fix(cx, out))
                && calibrator.begin(SyncReason::SyncNeeded, cx, out)
            {
                return None;
            }
        }
        Some(Ask::Finish(match () {
            () if seen.distance(cx.goal) <= cx.config.nav.goal_radius_m => Reason::GoalReached,
            () if cx.ground.is_obstacle_at(cx.goal) => Reason::WalledIn,
            () if course.route.goal_snap_m > 0.0 => Reason::GoalSnapped,
            () => Reason::Stuck,
        }))
    }
}

/// Lets a slide run out. One that ends here, and not in arrival, has missed.
pub(in crate::nav) fn coast(
    cx: &Context,
    course: &mut Course,
    progress: &mut Progress,
) -> Option<Ask> {
    if course.is_coasting {
        progress.try_for(cx.clock.elapsed_s * COASTING_SHARE, false);
        if cx.estimator.has_settled() {
            course.is_coasting = false;
            course.misses += 1;
        }
    }
    None
}

pub(in crate::nav) fn is_within_stop_distance(cx: &Context) -> bool {
    let stop_m = cx.config.nav.stop_distance_m;
    // Drift must not turn a near miss into an arrival.
    let margin_m = cx.estimator.feed().map_or(0.0, |_| cx.estimator.doubt_m());
    let is_within =
        |at: Point| at.distance(cx.goal) + margin_m.min(stop_m * MAX_MARGIN_SHARE) <= stop_m;
    stop_m > 0.0 && cx.estimator.position().is_some_and(is_within)
}

/// Whether the character is inside the goal's radius, and will stay there, beyond doubt.
fn is_surely_at_goal(seen: Point, cx: &Context, course: &Course) -> bool {
    let radius_m = cx.config.nav.goal_radius_m;
    if !course.is_final() || course.follower.remaining_m() > radius_m + LAST_STRETCH_M {
        return false;
    }
    let rest = cx.outlook().rest;
    let distances_m = [seen, rest, rest + cx.estimator.overrun()].map(|at| at.distance(cx.goal));
    distances_m.into_iter().fold(0.0, f64::max) + arrival_margin_m(cx) <= radius_m
}

/// Whether the character has stopped as near to the end of the line as it is going to.
fn has_stopped_at_end(seen: Point, cx: &Context, course: &Course) -> bool {
    let patience_m = PATIENCE_M * f64::from(course.misses);
    let near_m = (STOP_SHARE * course.slack_m(cx)).clamp(FINEST_STOP_M, NEAR_END_M) + patience_m;
    course.next_leg().is_none()
        && cx.estimator.has_settled()
        && course.follower.remaining_m() < LAST_STRETCH_M
        && seen.distance(course.follower.line().end()) <= near_m
}
