//! The 19 states: the order in which they are tried, and the handler of each.

use super::Navigator;
use crate::nav::handlers::{arriving, calibrating, gates, surveying};
use crate::nav::outputs::Ask;
use crate::nav::{Reason, State, SyncReason};
use crate::plan::RouteSource;

impl Navigator {
    /// Classifies a tick that has a fresh pose, and handles it.
    pub(super) fn decide(&mut self, routes: &mut dyn RouteSource) {
        self.notice_map();
        let ask = self.leg.notice_rack(&self.cx, &mut self.out.memory);
        self.grant(ask);
        self.renew_route(routes);
        self.follow();
        let state = self.classify();
        self.enter(state, routes);
        // A route that is there at once is set out on in the same tick.
        if self.state == State::Plan && !self.needs_plan() && self.ending.is_none() {
            self.follow();
            let state = self.classify();
            self.enter(state, routes);
            self.state = match state {
                State::Turn | State::Walk => State::Plan,
                _ => state,
            };
        }
        self.watch_move();
        if self.cx.hud.world
            && !gates::is_gate(self.state)
            && !self.map_watch.has_changed()
            && self.cx.pose.position_trusted
        {
            self.out.driver.finish_press();
        }
    }

    fn classify(&mut self) -> State {
        self.state_before_moving().unwrap_or_else(|| {
            self.begin_next_leg();
            self.state_on_route()
        })
    }

    /// Rows 2 to 8.
    fn state_before_moving(&self) -> Option<State> {
        let (cx, pose) = (&self.cx, &self.cx.pose);
        // Boarding and riding go by the feed and the HUD, not by the locator's position.
        let on_foot = self.leg.is_on_foot();
        Some(match () {
            () if on_foot && !(pose.anchor_set && pose.position().is_some()) => State::WaitAnchor,
            () if on_foot && (!pose.position_trusted || self.jumps.is_in_doubt()) => {
                State::WaitTrust
            }
            () if on_foot && !pose.odom_ok => State::WaitOdom,
            () if on_foot && self.wants_sync() => State::Calibrate,
            () if cx.estimator.heading().is_none() && self.leg.needs_heading(cx) => {
                State::WaitHeading
            }
            () if on_foot && arriving::is_within_stop_distance(cx) => State::StopReached,
            () if self.needs_plan() => State::Plan,
            () => return None,
        })
    }

    /// Rows 9 to 19. A leg with a state of its own is in that one, and no other row applies.
    fn state_on_route(&self) -> State {
        let own = self.leg.state(&self.cx);
        let is_walking = own.is_none();
        let has_given_up = is_walking && self.out.progress.has_given_up(&self.cx);
        let is_steering = is_walking && !has_given_up && !self.must_wait();
        match () {
            () if own == Some(State::ZipLineApproach) => State::ZipLineApproach,
            () if is_walking && self.replanning.is_due() => State::Replan,
            () if own == Some(State::ZipLine) => State::ZipLine,
            () if is_walking && self.is_at_waypoint() => State::WaypointArrived,
            () if is_walking && self.is_at_end() => State::Done,
            () if is_walking && self.is_stuck() && !has_given_up => State::Stuck,
            () if is_walking && self.wants_narrow_stop() => State::NarrowCalibrate,
            () if is_steering && self.is_off_course() => State::Turn,
            () if is_steering || own == Some(State::Walk) => State::Walk,
            () if !has_given_up => State::Wait,
            () => State::Failed,
        }
    }

    fn begin_next_leg(&mut self) {
        let is_free = self.leg.is_walk() && self.cx.hud.world && !self.calibrator.is_busy();
        if let Some(course) = self.course.as_ref().filter(|_| is_free) {
            let is_unsticking = self.unsticking.is_under_way();
            let gatherer = self.out.memory.gatherer.as_mut();
            let gatherer = gatherer.filter(|_| course.is_final());
            match gatherer.and_then(|it| it.if_in_sight(is_unsticking, &self.cx)) {
                Some(leg) => self.begin_gathering(leg),
                None => (self.leg).begin_if_due(&self.cx, course, is_unsticking, &mut self.out),
            }
        }
    }

    pub(super) fn enter(&mut self, state: State, routes: &mut dyn RouteSource) {
        self.state = state;
        let is_usable = !gates::is_gate(state) && (self.cx.hud.world || !self.leg.is_on_foot());
        if is_usable && self.gates.pass(&self.cx) {
            self.lose_bearings();
        }
        let ask = self.handle(state, routes);
        self.grant(ask);
    }

    fn handle(&mut self, state: State, routes: &mut dyn RouteSource) -> Option<Ask> {
        let (cx, out, course) = (&mut self.cx, &mut self.out, self.course.as_mut());
        let (walking, calibrator) = (&mut self.walking, &mut self.calibrator);
        match state {
            _ if self.leg.state(cx) == Some(state) => {
                (self.leg).advance(cx, course.as_deref(), out)
            }
            State::WaitPose if self.freshness.is_too_late(cx) => {
                let ask = self.gates.wait(state, cx, &out.progress);
                ask.map(|_| Ask::Finish(Reason::PoseLate))
            }
            State::WaitTrust if cx.pose.position_trusted => {
                self.gates.wait(state, cx, &out.progress)
            }
            State::WaitPose | State::WaitAnchor | State::WaitOdom | State::WaitHeading => {
                self.gates.wait(state, cx, &out.progress)
            }
            State::WaitTrust => self.gates.wait_for_trust(cx, calibrator, out),
            State::Calibrate => {
                calibrator.begin(SyncReason::SyncNeeded, cx, out);
                None
            }
            State::StopReached => self.arriving.stop(cx, out),
            State::Plan => self.plan(routes),
            State::ZipLineApproach | State::ZipLine => None,
            State::Replan => self.replanning.advance(cx, calibrator, out),
            State::WaypointArrived => walking.pass_waypoint(cx, course?, calibrator, out),
            State::Done => self.arriving.advance(cx, course?, calibrator, out),
            State::Stuck => self.unsticking.advance(cx, course?, out),
            State::NarrowCalibrate => self.narrow_stop.advance(cx, course?, calibrator, out),
            State::Turn => walking.turn(course?.intent?, cx, out),
            State::Walk => walking.walk(course?.intent?, cx, out),
            State::Wait if !cx.hud.world => self.gates.wait(state, cx, &out.progress),
            State::Wait if surveying::is_at_frontier(cx, course.as_ref()?) => {
                self.surveying.wait(cx)
            }
            State::Wait => arriving::coast(cx, course?, &mut out.progress),
            State::Failed => Some(Ask::GiveUp),
        }
    }

    fn wants_sync(&self) -> bool {
        self.calibrator.reason() == Some(SyncReason::SyncNeeded)
            || calibrating::wants_sync(&self.cx, self.course.as_ref(), &self.calibrator, &self.out)
    }

    fn needs_plan(&self) -> bool {
        self.map_watch.has_changed()
            || self.leg.can_plan() && self.course.is_none() && !self.planning.is_waiting(&self.cx)
    }

    fn is_at_waypoint(&self) -> bool {
        let (course, nav) = (self.course.as_ref(), &self.cx.config.nav);
        self.calibrator.reason() == Some(SyncReason::WaypointInterval)
            || course.is_some_and(|course| course.follower.is_at_waypoint(course.lead_m, nav))
                && !self.unsticking.is_under_way()
                && !self.calibrator.is_busy()
                && !self.must_wait()
    }

    fn is_at_end(&self) -> bool {
        let course = self.course.as_ref();
        self.calibrator.reason() == Some(SyncReason::BacktrackDone)
            || course.is_some_and(|course| self.arriving.is_at_end(&self.cx, course))
    }

    fn is_stuck(&self) -> bool {
        self.unsticking.is_under_way()
            || !self.calibrator.is_busy() && self.out.progress.is_stuck(&self.cx)
    }

    fn wants_narrow_stop(&self) -> bool {
        let (stop, course) = (&self.narrow_stop, self.course.as_ref());
        course.is_some_and(|course| stop.is_due(&self.cx, course, &self.calibrator, &self.out))
    }

    /// In a menu, far off the route, or sliding to a stop, there is nothing to press.
    fn must_wait(&self) -> bool {
        self.course.as_ref().is_none_or(|course| {
            !self.cx.hud.world
                || course.is_coasting
                || course.intent.is_none()
                || surveying::is_at_frontier(&self.cx, course)
                || self.replanning.is_carried_off()
        })
    }

    fn is_off_course(&self) -> bool {
        let intent = self.course.as_ref().and_then(|course| course.intent);
        intent.is_none_or(|intent| intent.is_off_course(&self.cx))
    }
}
