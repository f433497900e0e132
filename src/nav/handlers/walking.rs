//! Following the line: turning, walking, waiting and counting waypoints.

use super::Replan;
use crate::config::View;
use crate::geo::{Bearing, Point};
use crate::nav::climbing::Climber;
use crate::nav::driver::Way;
use crate::nav::estimate::{Gait, Outlook};
use crate::nav::navigator::Seen;
use crate::nav::steering::Steering;
use crate::nav::{Navigator, State, SyncReason};

/// The gait is checked against the speed no more often than this.
const GAIT_CHECK_S: f64 = 2.5;

/// What steering wants on this tick.
#[derive(Clone, Copy, Debug)]
pub(in crate::nav) struct Intent {
    pub bearing: Bearing,
    pub gait: Gait,
    /// The distance to the next stop.
    pub to_go_m: f64,
}

#[derive(Clone, Debug, Default)]
pub(in crate::nav) struct Walking {
    /// Where on the line the inputs already sent will take the character.
    pub lead_m: f64,
    pub intent: Option<Intent>,
    /// The keys are up, and the character is sliding to the end of the line.
    pub is_coasting: bool,
    /// How often it has come to rest short of the end or past it.
    pub misses: u32,
    /// The last passable place visited since the world last shifted.
    pub last_known: Option<Point>,
    sync_seq: u64,
    pub may_have_jumped: bool,
    /// Whether it is off route through no fault of the navigator's.
    pub was_carried_off: bool,
    off_route_since_s: Option<f64>,
    waypoints_passed: u32,
    /// The distance travelled when the last calibration began.
    pub calibrated_at_m: Option<f64>,
    pub could_be_fixed: bool,
    pub narrow_tries: u32,
    pub has_calibrated_at_end: bool,
    gait_checked_s: f64,
    pub climber: Climber,
}

impl Walking {
    pub fn forget_course(&mut self) {
        (self.intent, self.off_route_since_s) = (None, None);
        (self.lead_m, self.narrow_tries, self.misses) = (0.0, 0, 0);
        (self.is_coasting, self.has_calibrated_at_end) = (false, false);
    }
}

impl Navigator {
    /// Brings the place on the line, the progress and the steering up to date.
    pub(super) fn follow(&mut self, seen: Seen) {
        let Some(at) = self
            .estimator
            .position()
            .filter(|_| seen.pose.position_trusted)
        else {
            return;
        };
        if std::mem::replace(&mut self.walking.sync_seq, seen.pose.sync_seq) != seen.pose.sync_seq {
            self.walking.last_known = None;
        }
        if seen.hud.world && self.ground.is_passable(at) {
            self.walking.last_known = Some(at);
        }
        self.walking.could_be_fixed = self.could_be_fixed(seen.pose);
        self.estimator.contact = self.contact();
        self.unsticking.note_position(at, self.estimator.noise_m());
        self.check_gait();

        let jumped = std::mem::take(&mut self.walking.may_have_jumped);
        let Some(course) = self.course.as_mut().filter(|_| seen.hud.world) else {
            return;
        };
        course
            .follower
            .locate(at, jumped, &self.ground, &self.config.nav);
        let outlook = self.estimator.outlook(self.clock.t);
        self.walking.lead_m = course.follower.lead_m(at, outlook.position);
        if jumped {
            self.progress.rebase();
            self.unsticking.interrupt();
            (self.walking.was_carried_off, self.walking.is_coasting) = (true, false);
        }
        if !self.estimator.is_camera_sure() {
            self.progress.excuse(course.remaining_m());
        }
        self.progress
            .observe(course.remaining_m(), &self.config.stuck);

        if course.follower.is_off_route(&self.config.nav) && !self.unsticking.is_under_way() {
            let since_s = *self
                .walking
                .off_route_since_s
                .get_or_insert(self.clock.now_s);
            if self.clock.now_s - since_s >= self.config.nav.off_route_s {
                self.replan.get_or_insert(Replan::Noticed);
            }
        } else {
            (self.walking.off_route_since_s, self.walking.was_carried_off) = (None, false);
        }
        self.steer(outlook);
    }

    fn steer(&mut self, outlook: Outlook) {
        let Some(course) = &self.course else { return };
        let steering = Steering {
            follower: &course.follower,
            estimator: &self.estimator,
            ground: &self.ground,
            config: &self.config,
            outlook,
            lead_m: self.walking.lead_m,
            tick_s: self.clock.tick_s,
            slack_m: if self.walking.misses > 1 {
                0.0
            } else {
                self.slack_m()
            },
        };
        let gait = steering.gait(self.driver.last_gait());
        let is_coasting = course.chain().is_none() && steering.should_coast(gait);
        let intent = Intent {
            bearing: steering.bearing(gait),
            gait,
            to_go_m: steering.to_go_m(),
        };
        self.walking.is_coasting |= is_coasting;
        self.walking.intent = Some(intent);
    }

    /// The player may have left the walk toggle on, and a tap can be missed.
    fn check_gait(&mut self) {
        if self.clock.now_s - self.walking.gait_checked_s < GAIT_CHECK_S
            && self.walking.gait_checked_s > 0.0
        {
            return;
        }
        let Some((believed, speed)) = self.estimator.steady_pace() else {
            return;
        };
        // Scraping along something looks like walking.
        let is_clear = |at| self.ground.clearance_m(at, 1.0) > 0.6;
        if self.summary.recoveries > 0 || !self.estimator.position().is_some_and(is_clear) {
            return;
        }
        let movement = &self.config.movement;
        if believed != Gait::Walk && speed > 0.6 * movement.run_speed {
            self.driver.verify(believed);
        }
        let seen = match believed {
            _ if speed < 0.55 * movement.walk_speed => return,
            _ if speed < 1.45 * movement.walk_speed && !self.driver.is_verified(believed) => {
                Gait::Walk
            }
            Gait::Walk if speed > 0.6 * movement.run_speed => Gait::Run,
            Gait::Sprint if speed < 1.03 * self.estimator.speed(Gait::Run) => Gait::Run,
            _ => return,
        };
        if seen != believed {
            self.driver.correct_gait(seen);
            self.walking.gait_checked_s = self.clock.now_s;
        }
    }

    pub(super) fn is_at_waypoint(&self, seen: Seen) -> bool {
        let is_there = |course: &crate::nav::course::Course| {
            course
                .follower
                .is_at_waypoint(self.walking.lead_m, &self.config.nav)
        };
        self.course.as_ref().is_some_and(is_there)
            && !self.unsticking.is_under_way()
            && self.calibrator.reason().is_none()
            && !self.must_wait(seen)
    }

    pub(super) fn on_waypoint_arrived(&mut self, seen: Seen) {
        let Some(course) = self
            .course
            .as_mut()
            .filter(|_| self.calibrator.reason().is_none())
        else {
            return;
        };
        course.follower.pass_waypoint();
        self.walking.waypoints_passed += 1;
        let interval = self.config.calibration.waypoint_interval;
        let is_due = interval > 0 && self.walking.waypoints_passed.is_multiple_of(interval);
        let is_worth_it =
            || self.always_calibrates() || self.walking.could_be_fixed && self.is_doubt_too_great();
        if is_due && is_worth_it() && self.calibrate(SyncReason::WaypointInterval, seen.pose) {
            return;
        }
        self.steer(self.estimator.outlook(self.clock.t));
        if self.is_off_course() {
            self.on_turn()
        } else {
            self.on_walk()
        }
    }

    /// In a menu, far off the route, or sliding to a stop, there is nothing to press.
    pub(super) fn must_wait(&self, seen: Seen) -> bool {
        !seen.hud.world
            || self.walking.is_coasting
            || self.walking.intent.is_none()
            || self.is_at_frontier()
            || self.walking.off_route_since_s.is_some() && self.walking.was_carried_off
    }

    pub(super) fn on_wait(&mut self, seen: Seen) {
        if !seen.hud.world {
            self.wait_at_gate(State::Wait);
        } else if self.is_at_frontier() {
            self.wait_for_survey();
        } else if self.walking.is_coasting {
            self.progress.try_for(self.clock.elapsed_s / 4.0, false);
            if self.estimator.has_settled() {
                self.walking.is_coasting = false;
                self.walking.misses += 1;
            }
        }
    }

    /// How far the camera is from where steering wants it, once that is known.
    fn course_error_deg(&self) -> Option<f64> {
        let camera = self
            .estimator
            .camera()
            .filter(|_| self.estimator.is_camera_sure())?;
        Some(camera.turn_to(self.walking.intent?.bearing).abs())
    }

    pub(super) fn is_off_course(&self) -> bool {
        // Until the camera is found, the body's heading is all that there is to go by.
        let heading_error_deg = || {
            Some(
                self.estimator
                    .heading()?
                    .turn_to(self.walking.intent?.bearing)
                    .abs(),
            )
        };
        let error_deg = self.course_error_deg().or_else(heading_error_deg);
        error_deg.is_none_or(|error_deg| error_deg > self.config.turn.tolerance_deg)
    }

    pub(super) fn on_turn(&mut self) {
        // In first person the heading shows what a turn came to with no step taken.
        let camera = self
            .estimator
            .camera()
            .filter(|_| self.config.game.view == View::FirstPerson);
        if let (Some(camera), Some(intent)) = (camera, self.walking.intent)
            && !self.estimator.is_camera_sure()
            && camera.turn_to(intent.bearing).abs() + self.estimator.camera_doubt_deg()
                > self.config.turn.moving_max_deg / 2.0
        {
            return;
        }
        let (Some(intent), Some(error_deg)) = (self.walking.intent, self.course_error_deg()) else {
            return self.on_walk();
        };
        let turn = &self.config.turn;
        let has_far_to_go = self.config.nav.steer_ahead || intent.to_go_m >= turn.moving_min_m;
        // Rounding a bend is many small turns, which a slow tick gathers into a large one.
        let most_deg = turn.moving_max_deg
            * if self.config.nav.steer_ahead {
                (self.clock.tick_s / 0.1).clamp(1.0, 2.0)
            } else {
                1.0
            };
        if error_deg <= most_deg && has_far_to_go {
            return self.on_walk();
        }
        // Steering ahead trusts its forecast; from waypoint to waypoint, the character stops first.
        if self.config.nav.steer_ahead || self.estimator.has_settled() {
            self.driver.face(intent.bearing, &self.estimator);
        }
        self.progress
            .try_for(self.clock.elapsed_s, self.estimator.is_blocked());
    }

    pub(super) fn on_walk(&mut self) {
        let Some(intent) = self.walking.intent else {
            return;
        };
        if self.config.nav.steer_ahead || self.is_off_course() {
            self.driver
                .head(intent.bearing, intent.gait, &self.estimator);
        } else {
            self.driver.go(Way::Forward, intent.gait);
        }
        self.climb(intent);
        self.end_survey_wait();
        self.progress
            .try_for(self.clock.elapsed_s, self.estimator.is_blocked());
    }
}
