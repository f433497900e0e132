//! The 19 states: the order in which they are tried, and a handler for each.

mod arriving;
mod calibrating;
mod gates;
mod heights;
mod planning;
mod replanning;
mod surveying;
mod unsticking;
mod walking;
mod zipping;

pub(super) use gates::Gates;
pub(super) use planning::Planning;
pub(super) use replanning::Replan;
pub(super) use surveying::Surveying;
pub(super) use unsticking::Unsticking;
pub(super) use walking::Walking;

use super::navigator::Seen;
use super::{Navigator, State, SyncReason};
use crate::plan::RouteSource;

impl Navigator {
    /// Classifies this tick and handles it.
    pub(super) fn decide(&mut self, seen: Option<Seen>, routes: &mut dyn RouteSource) {
        let Some(seen) = seen else {
            self.state = State::WaitPose;
            return self.wait_at_gate(State::WaitPose);
        };
        self.notice_map(seen.pose);
        self.notice_rack(seen);
        self.renew_route(routes);
        self.follow(seen);
        self.state = self.classify(seen);
        self.handle(self.state, seen, routes);
        // A route that is there at once is set out on in the same tick.
        if self.state == State::Plan && !self.needs_plan() && self.ending.is_none() {
            self.follow(seen);
            let state = self.classify(seen);
            self.handle(state, seen, routes);
            if !matches!(state, State::Turn | State::Walk) {
                self.state = state;
            }
        }
        if self.map.grid.has_heights() && self.zipping.is_none() {
            self.guard_falls();
        }
    }

    fn classify(&self, seen: Seen) -> State {
        let pose = seen.pose;
        let calibrating = |reason| self.calibrator.reason() == Some(reason);
        // Boarding and riding go by the feed and the HUD, not by the locator's position.
        let on_foot = self.zipping.is_none();
        match () {
            () if on_foot && !(pose.anchor_set && pose.position().is_some()) => State::WaitAnchor,
            () if on_foot && !pose.position_trusted => State::WaitTrust,
            () if on_foot && !pose.odom_ok => State::WaitOdom,
            () if on_foot && (calibrating(SyncReason::SyncNeeded) || self.wants_sync(pose)) => {
                State::Calibrate
            }
            () if self.estimator.heading().is_none() && self.needs_heading(seen) => {
                State::WaitHeading
            }
            () if on_foot && self.is_within_stop_distance() => State::StopReached,
            () if self.needs_plan() => State::Plan,
            () if self.is_boarding(seen) => State::ZipLineApproach,
            () if on_foot && self.replan.is_some() => State::Replan,
            () if !on_foot => State::ZipLine,
            () if calibrating(SyncReason::WaypointInterval) || self.is_at_waypoint(seen) => {
                State::WaypointArrived
            }
            () if calibrating(SyncReason::BacktrackDone) || self.is_at_end() => State::Done,
            () if self.is_stuck() && !self.has_given_up() => State::Stuck,
            () if self.wants_narrow_stop() => State::NarrowCalibrate,
            () if self.has_given_up() => State::Failed,
            () if self.must_wait(seen) => State::Wait,
            () if self.is_off_course() => State::Turn,
            () => State::Walk,
        }
    }

    fn handle(&mut self, state: State, seen: Seen, routes: &mut dyn RouteSource) {
        if state as usize > State::WaitHeading as usize && seen.hud.world || self.zipping.is_some()
        {
            self.pass_gates(state);
        }
        match state {
            State::WaitPose | State::WaitAnchor | State::WaitOdom | State::WaitHeading => {
                self.wait_at_gate(state);
            }
            State::WaitTrust => self.on_wait_trust(seen.pose),
            State::Calibrate => self.on_calibrate(seen.pose),
            State::StopReached => self.on_stop_reached(),
            State::Plan => self.on_plan(routes),
            State::ZipLineApproach => self.on_zip_line_approach(seen),
            State::Replan => self.on_replan(seen.pose),
            State::ZipLine => self.on_zip_line(seen),
            State::WaypointArrived => self.on_waypoint_arrived(seen),
            State::Done => self.on_done(seen.pose),
            State::Stuck => self.on_stuck(),
            State::NarrowCalibrate => self.on_narrow_calibrate(seen.pose),
            State::Turn => self.on_turn(),
            State::Walk => self.on_walk(),
            State::Wait => self.on_wait(seen),
            State::Failed => self.on_failed(),
        }
    }
}
