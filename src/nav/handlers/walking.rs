//! On foot: turning, walking and counting waypoints.

use super::calibrating::is_worth_a_stop;
use crate::config::Perspective;
use crate::geo::Point;
use crate::nav::calibration::Calibrator;
use crate::nav::climbing::Climber;
use crate::nav::context::Context;
use crate::nav::course::Course;
use crate::nav::driver::Way;
use crate::nav::estimate::Gait;
use crate::nav::gait::GaitCheck;
use crate::nav::outputs::{Ask, Outputs};
use crate::nav::steering::Intent;
use crate::nav::{SyncReason, brinks};

/// Rounding a bend is many small turns, which a tick slower than this gathers into a large one...
const USUAL_TICK_S: f64 = 0.1;
/// ...so a turn on the move may then be up to this many times as large.
const SLOW_TICK_FACTOR: f64 = 2.0;
/// An unsure camera cannot be corrected on the move, so it is allowed this share of the error.
const UNSURE_SHARE: f64 = 0.5;

#[derive(Clone, Debug, Default)]
pub(in crate::nav) struct Walking {
    pub may_have_jumped: bool,
    pub climber: Climber,
    sync_seq: u64,
    last_seen: Option<Point>,
    waypoints_passed: u32,
    gait_check: GaitCheck,
    by_edge: brinks::SettingOut,
}

impl Walking {
    /// Takes in a trusted position; returns whether the character may not have walked to it.
    pub fn watch(&mut self, at: Point, cx: &mut Context, out: &mut Outputs) -> bool {
        if std::mem::replace(&mut self.sync_seq, cx.pose.sync_seq) != cx.pose.sync_seq {
            cx.ground.last_known = None;
        }
        let from = std::mem::replace(&mut self.last_seen, cx.hud.world.then_some(at));
        if cx.hud.world {
            let from = from.filter(|_| !self.may_have_jumped);
            cx.ground.tread(from.unwrap_or(at), at);
        }
        if cx.hud.world && cx.ground.is_passable(at) {
            cx.ground.last_known = Some(at);
        }
        self.gait_check.run(at, cx, out);
        std::mem::take(&mut self.may_have_jumped)
    }

    pub fn pass_waypoint(
        &mut self,
        cx: &Context,
        course: &mut Course,
        calibrator: &mut Calibrator,
        out: &mut Outputs,
    ) -> Option<Ask> {
        if calibrator.is_busy() {
            return None;
        }
        course.follower.pass_waypoint();
        self.waypoints_passed += 1;
        let interval = cx.config.calibration.waypoint_interval;
        if interval > 0
            && self.waypoints_passed.is_multiple_of(interval)
            && is_worth_a_stop(cx, course, calibrator, out)
            && calibrator.begin(SyncReason::WaypointInterval, cx, out)
        {
            return None;
        }
        course.steer(cx, out.driver.last_gait());
        match course.intent? {
            intent if intent.is_off_course(cx) => self.turn(intent, cx, out),
            intent => self.walk(intent, cx, out),
        }
    }

    pub fn turn(&mut self, intent: Intent, cx: &Context, out: &mut Outputs) -> Option<Ask> {
        let (estimator, turn) = (&cx.estimator, &cx.config.turn);
        let Some(camera) = estimator.camera() else {
            return self.walk(intent, cx, out);
        };
        let error_deg = camera.turn_to(intent.bearing).abs();
        if !estimator.is_camera_sure() {
            // Walking on would show where the camera points, but not if that is over an edge.
            if brinks::is_astray(camera, intent.bearing, cx) {
                out.driver.face(intent.bearing, estimator);
                return None;
            }
            // In first person the heading shows what a turn came to with no step taken.
            let can_wait = cx.config.game.view == Perspective::FirstPerson;
            if can_wait
                && error_deg + estimator.camera_doubt_deg() > turn.moving_max_deg * UNSURE_SHARE
            {
                return None;
            }
            return self.walk(intent, cx, out);
        }
        let steers_ahead = cx.config.nav.steer_ahead;
        let may_keep_moving = if steers_ahead {
            let slowness = (cx.clock.tick_s / USUAL_TICK_S).clamp(1.0, SLOW_TICK_FACTOR);
            error_deg <= turn.moving_max_deg * slowness
        } else {
            error_deg <= turn.moving_max_deg && intent.to_go_m >= turn.moving_min_m
        };
        if may_keep_moving {
            return self.walk(intent, cx, out);
        }
        // Steering ahead trusts its forecast; from waypoint to waypoint, the character stops first.
        if steers_ahead || estimator.has_settled() {
            out.driver.face(intent.bearing, estimator);
        }
        out.progress
            .try_for(cx.clock.elapsed_s, estimator.is_blocked());
        None
    }

    pub fn walk(&mut self, mut intent: Intent, cx: &Context, out: &mut Outputs) -> Option<Ask> {
        let (driver, progress) = (&mut out.driver, &mut out.progress);
        if self.by_edge.holds_back(intent.bearing, cx, driver) {
            return None;
        }
        if cx.can_walk() && intent.gait > Gait::Walk && brinks::is_within_blind_run(cx) {
            intent.gait = Gait::Walk;
        }
        if cx.config.nav.steer_ahead || intent.is_off_course(cx) {
            driver.head(intent.bearing, intent.gait, &cx.estimator);
        } else {
            driver.go(Way::Forward, intent.gait);
        }
        self.climber.climb(intent, cx, driver);
        progress.try_for(cx.clock.elapsed_s, cx.estimator.is_blocked());
        Some(Ask::EndSurveyWait)
    }
}
