//! The 19 states: the order in which they are tried, and the handler of each.

use super::Navigator;
use crate::nav::context::Ask;
use crate::nav::handlers::{arriving, calibrating, gates, surveying};
use crate::nav::legs::Runner;
use crate::nav::{Reason, State, SyncReason};
use crate::plan::RouteSource;

impl Navigator {
    /// Classifies a tick that has a fresh pose, and handles it.
    pub(super) fn decide(&mut self, routes: &mut dyn RouteSource) {
        self.notice_map();
        let ask = self.legs.ride.notice_rack(&self.cx);
        self.grant(ask);
        self.renew_route(routes);
        self.follow();
        self.enter(self.classify(), routes);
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

    fn classify(&self) -> State {
        let (cx, pose) = (&self.cx, &self.cx.pose);
        let calibrating = |reason| self.calibrator.reason() == Some(reason);
        let has_given_up = self.out.progress.has_given_up(cx);
        // Boarding and riding go by the feed and the HUD, not by the locator's position.
        let on_foot = self.legs.is_on_foot();
        match () {
            () if self.legs.teleport.is_under_way() => State::Wait,
            () if on_foot && !(pose.anchor_set && pose.position().is_some()) => State::WaitAnchor,
            () if on_foot && (!pose.position_trusted || self.jumps.is_in_doubt()) => {
                State::WaitTrust
            }
            () if on_foot && !pose.odom_ok => State::WaitOdom,
            () if on_foot && (calibrating(SyncReason::SyncNeeded) || self.wants_sync()) => {
                State::Calibrate
            }
            () if cx.estimator.heading().is_none() && self.legs.current().needs_heading(cx) => {
                State::WaitHeading
            }
            () if on_foot && arriving::is_within_stop_distance(cx) => State::StopReached,
            () if self.needs_plan() => State::Plan,
            () if self.is_boarding() => State::ZipLineApproach,
            () if self.legs.leap.is_under_way() && cx.hud.world => State::Walk,
            () if on_foot && self.replanning.is_due() => State::Replan,
            () if self.legs.ride.is_under_way() => State::ZipLine,
            () if calibrating(SyncReason::WaypointInterval) || self.is_at_waypoint() => {
                State::WaypointArrived
            }
            () if calibrating(SyncReason::BacktrackDone) || self.is_at_end() => State::Done,
            () if self.is_stuck() && !has_given_up => State::Stuck,
            () if self.wants_narrow_stop() => State::NarrowCalibrate,
            () if has_given_up => State::Failed,
            () if self.must_wait() => State::Wait,
            () if self.is_off_course() => State::Turn,
            () => State::Walk,
        }
    }

    pub(super) fn enter(&mut self, state: State, routes: &mut dyn RouteSource) {
        self.state = state;
        let is_usable = !gates::is_gate(state) && (self.cx.hud.world || !self.legs.is_on_foot());
        if is_usable && self.gates.pass(&self.cx) {
            self.lose_bearings();
        }
        let ask = self.handle(state, routes);
        self.grant(ask);
    }

    fn handle(&mut self, state: State, routes: &mut dyn RouteSource) -> Option<Ask> {
        let (cx, out, course) = (&mut self.cx, &mut self.out, self.course.as_mut());
        let (walk, calibrator) = (&mut self.legs.walk, &mut self.calibrator);
        match state {
            State::WaitPose if self.freshness.is_too_late(cx) => {
                let ask = self.gates.wait(state, cx, &out.progress);
                ask.map(|_| Ask::Finish(Reason::PoseLate))
            }
            State::WaitTrust if cx.pose.position_trusted => {
                self.gates.wait(state, cx, &out.progress)
            }
            State::WaitPose => {
                self.legs.ride.close_menu(cx, out);
                self.gates.wait(state, cx, &out.progress)
            }
            State::WaitAnchor | State::WaitOdom | State::WaitHeading => {
                self.gates.wait(state, cx, &out.progress)
            }
            State::WaitTrust => self.gates.wait_for_trust(cx, calibrator, out),
            State::Calibrate => {
                calibrator.begin(SyncReason::SyncNeeded, cx, out);
                None
            }
            State::StopReached => self.arriving.stop(cx, out),
            State::Plan => self.plan(routes),
            State::ZipLineApproach | State::ZipLine => {
                self.legs.ride.advance(state, cx, course.as_deref(), out)
            }
            State::Replan => self
                .replanning
                .advance(cx, walk.last_known, calibrator, out),
            State::WaypointArrived => walk.pass_waypoint(cx, course?, calibrator, out),
            State::Done => self.arriving.advance(cx, course?, calibrator, out),
            State::Stuck => self.unsticking.advance(cx, course?, out),
            State::NarrowCalibrate => self.narrow_stop.advance(cx, course?, calibrator, out),
            State::Turn | State::Walk => {
                (self.legs.current_mut()).advance(state, cx, course.as_deref(), out)
            }
            State::Wait if self.legs.teleport.is_under_way() => {
                self.legs.teleport.advance(state, cx, None, out)
            }
            State::Wait if !cx.hud.world => self.gates.wait(state, cx, &out.progress),
            State::Wait if surveying::is_at_frontier(cx, course.as_ref()?) => {
                self.surveying.wait(cx)
            }
            State::Wait => arriving::coast(cx, course?, &mut out.progress),
            State::Failed => Some(Ask::GiveUp),
        }
    }

    fn wants_sync(&self) -> bool {
        calibrating::wants_sync(&self.cx, self.course.as_ref(), &self.calibrator, &self.out)
    }

    fn needs_plan(&self) -> bool {
        self.map_watch.has_changed() || self.legs.current().can_plan() && self.course.is_none()
    }

    fn is_boarding(&self) -> bool {
        let course = self.course.as_ref().filter(|_| !self.calibrator.is_busy());
        self.legs.ride.is_boarding(&self.cx, course)
    }

    fn is_at_waypoint(&self) -> bool {
        let (course, nav) = (self.course.as_ref(), &self.cx.config.nav);
        course.is_some_and(|course| course.follower.is_at_waypoint(course.lead_m, nav))
            && !self.unsticking.is_under_way()
            && !self.calibrator.is_busy()
            && !self.must_wait()
    }

    fn is_at_end(&self) -> bool {
        let course = self.course.as_ref();
        course.is_some_and(|course| self.arriving.is_at_end(&self.cx, course))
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
