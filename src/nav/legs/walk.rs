//! A leg on foot: turning, walking and counting waypoints.

use super::Runner;
use crate::config::Perspective;
use crate::geo::Point;
use crate::nav::calibration::Calibrator;
use crate::nav::climbing::Climber;
use crate::nav::context::{Ask, Context, Outputs};
use crate::nav::course::Course;
use crate::nav::driver::Way;
use crate::nav::estimate::Gait;
use crate::nav::gait::GaitCheck;
use crate::nav::handlers::calibrating::is_worth_a_stop;
use crate::nav::steering::Intent;
use crate::nav::{State, Status, SyncReason, brinks};
use crate::plan::Request;

/// Known ground this near an estimate that is inside a wall is where the character really is.
const NEAR_KNOWN_M: f64 = 2.0;
/// Rounding a bend is many small turns, which a tick slower than this gathers into a large one...
const USUAL_TICK_S: f64 = 0.1;
/// ...so a turn on the move may then be up to this many times as large.
const SLOW_TICK_FACTOR: f64 = 2.0;
/// An unsure camera cannot be corrected on the move, so it is allowed this share of the error.
const UNSURE_SHARE: f64 = 0.5;

#[derive(Clone, Debug, Default)]
pub(in crate::nav) struct Walker {
    /// The last passable place visited since the world last shifted.
    pub last_known: Option<Point>,
    pub may_have_jumped: bool,
    pub climber: Climber,
    sync_seq: u64,
    waypoints_passed: u32,
    gait_check: GaitCheck,
}

impl Runner for Walker {
    fn advance(
        &mut self,
        state: State,
        cx: &Context,
        course: Option<&Course>,
        out: &mut Outputs,
    ) -> Option<Ask> {
        let intent = course?.intent?;
        match state {
            State::Turn => self.turn(intent, cx, out),
            _ => self.walk(intent, cx, out),
        }
    }

    fn constrain(&self, cx: &Context, request: &mut Request) {
        request.obstacles.extend(cx.ground.obstacles());
        request.hazards.clone_from(&cx.ground.falls);
        request.opened = cx.ground.opened().collect();
    }

    fn show(&self, cx: &Context, course: Option<&Course>, status: &mut Status) {
        (status.position, status.floor_y) = (cx.estimator.position(), cx.ground.floor_y());
        status.next_waypoint = course.map_or(1, |course| course.follower.next_waypoint());
        if let Some(course) = course {
            let walk_s = course.follower.remaining_m() / cx.estimator.speed(Gait::Sprint);
            status.remaining_m = course.remaining_m();
            status.remaining_s = walk_s + course.beyond_s;
        }
    }
}

impl Walker {
    /// Takes in a trusted position; returns whether the character may not have walked to it.
    pub fn watch(&mut self, at: Point, cx: &Context, out: &mut Outputs) -> bool {
        if std::mem::replace(&mut self.sync_seq, cx.pose.sync_seq) != cx.pose.sync_seq {
            self.last_known = None;
        }
        if cx.hud.world && cx.ground.is_passable(at) {
            self.last_known = Some(at);
        }
        self.gait_check.run(at, cx, out);
        std::mem::take(&mut self.may_have_jumped)
    }

    /// Where a route on foot would begin.
    pub fn start(&self, cx: &Context) -> Option<Point> {
        let seen = cx.estimator.position()?;
        // Its middle may be over a brink, or a wall, that is not of its floor.
        if let Some(here) = cx
            .ground
            .here
            .filter(|it| it.cell != cx.map.grid.cell_at(seen))
        {
            return Some(cx.map.grid.centre(here.cell));
        }
        let ahead = cx.outlook().rest;
        if cx.ground.is_passable(ahead) && cx.ground.in_sight(seen, ahead) {
            return Some(ahead);
        }
        // An estimate just inside a thin wall could be snapped to the far side of it.
        let is_truer = |at: &Point| at.distance(seen) < NEAR_KNOWN_M && cx.ground.is_wall_at(seen);
        Some(self.last_known.filter(is_truer).unwrap_or(seen))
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

    fn turn(&mut self, intent: Intent, cx: &Context, out: &mut Outputs) -> Option<Ask> {
        let (estimator, turn) = (&cx.estimator, &cx.config.turn);
        let Some(camera) = estimator.camera() else {
            return self.walk(intent, cx, out);
        };
        let error_deg = camera.turn_to(intent.bearing).abs();
        if !estimator.is_camera_sure() {
            // Walking on would show where the camera points, but not if that is over an edge.
            if error_deg > turn.moving_max_deg && brinks::is_ahead(camera.step(), cx) {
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

    fn walk(&mut self, intent: Intent, cx: &Context, out: &mut Outputs) -> Option<Ask> {
        if cx.estimator.has_stepped_enough(cx.clock.t) && brinks::is_within_blind_walk(cx) {
            return None;
        }
        let (driver, progress) = (&mut out.driver, &mut out.progress);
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
