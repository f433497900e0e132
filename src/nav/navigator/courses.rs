//! The life of a course, in which several handlers have a part: planned, followed and dropped.

use super::Navigator;
use crate::geo::{Point, Spot};
use crate::nav::estimate::Contact;
use crate::nav::floor_track::FloorTrack;
use crate::nav::ground::Ground;
use crate::nav::handlers::{Arriving, NarrowStop, Planning, start_of_route, surveying};
use crate::nav::legs::ActiveLeg;
use crate::nav::legs::gather::GatherLeg;
use crate::nav::outputs::Ask;
use crate::nav::progress::is_by_known_obstacle;
use crate::nav::{NavEvent, Reason, ReplanCause, State, brinks};
use crate::plan::{Leg, RouteSource};

impl Navigator {
    pub(super) fn grant(&mut self, ask: Option<Ask>) {
        let Some(ask) = ask else { return };
        match ask {
            // It may not be trapped after all.
            Ask::Finish(Reason::NotTeleported) if self.out.memory.must_teleport => {
                self.out.memory.must_teleport = false;
                self.grant(Some(Ask::EndLeg(None)));
            }
            Ask::Finish(reason) => {
                let gatherer = self.out.memory.gatherer.as_mut();
                let gatherer = gatherer.filter(|_| self.leg.is_walk());
                match gatherer.and_then(|it| it.after(reason, &self.cx)) {
                    Some(leg) => self.begin_gathering(leg),
                    None => self.finish(reason),
                }
            }
            Ask::GiveUp => {
                self.state = State::Failed;
                self.finish(match self.out.progress.is_out_of_time(&self.cx) {
                    true => Reason::TimeLimit,
                    false => Reason::ReplanLimit,
                });
            }
            Ask::SetOut(course) => {
                self.shown_route = Some(course.route.clone());
                self.out.memory.must_teleport &=
                    matches!(course.next_leg(), Some(Leg::Teleport(_)));
                if self.cx.config.nav.plan_only {
                    self.finish(Reason::PlanOnly);
                } else if self.deaths.forbid(&course.route) {
                    self.finish(Reason::KeptDying);
                } else {
                    // A leg with no walk before it begins at once, even from a rack.
                    (self.leg).begin_if_due(&self.cx, &course, false, &mut self.out);
                }
                self.course = Some(*course);
            }
            Ask::DropCourse => self.drop_course(),
            Ask::PlanAgain(cause) => self.plan_again(cause),
            Ask::Backtrack(from, to) => self.backtrack(from, to),
            Ask::Place(at, doubt_m) => self.cx.estimator.place(at, doubt_m),
            Ask::EndLeg(cause) => {
                self.leg = ActiveLeg::WALK;
                self.grant(Some(cause.map_or(Ask::DropCourse, Ask::PlanAgain)));
            }
            Ask::Land => {
                self.cx.ground.last_known = None;
                self.grant(Some(Ask::EndLeg(None)));
            }
            Ask::LandOn(at) => {
                self.cx.ground.place(at.into());
                self.grant(Some(Ask::Land));
            }
            Ask::Reappear(y, astray) => {
                (self.leg, self.out.memory.must_teleport) = (ActiveLeg::WALK, false);
                (self.cx.ground.here, self.floor_track) = (None, FloorTrack::new(y));
                self.watch_floor(true);
                self.lose_bearings();
                self.cx.ground.last_known = None;
                self.grant(Some(Ask::EndLeg(astray)));
            }
            Ask::GiveUpLeg([from, to]) => {
                self.out.memory.failed_legs.ends.push([from, to]);
                self.out.progress.setbacks += 1;
                self.out.events.push(NavEvent::LegGivenUp { from, to });
                self.grant(Some(Ask::EndLeg(Some(ReplanCause::LegFailed))));
            }
            Ask::EndSurveyWait => self.surveying.end_wait(),
        }
    }

    pub(super) fn begin_gathering(&mut self, leg: GatherLeg) {
        self.leg = ActiveLeg::Gather(leg);
        self.unsticking.interrupt();
    }

    pub(super) fn plan(&mut self, routes: &mut dyn RouteSource) -> Option<Ask> {
        if self.out.progress.is_out_of_time(&self.cx) {
            return Some(Ask::Finish(Reason::TimeLimit));
        }
        if self.map_watch.has_changed() {
            let Some(map) = self.map_watch.find_map(&self.cx, routes) else {
                return self.map_watch.wait(&self.cx);
            };
            self.cx.ground = Ground::new(&map, &self.cx.config);
            self.cx.map = map;
            self.floor_track = FloorTrack::default();
            self.cx.estimator.forget_position();
            (self.leg, self.out.memory.carried_to) = (ActiveLeg::WALK, None);
            self.lose_bearings();
            self.plan_again(ReplanCause::MapChanged);
        }
        if self.surveying.is_behind(&self.cx) {
            return self.surveying.wait(&self.cx);
        }
        let (cx, out) = (&mut self.cx, &mut self.out);
        self.planning.advance(cx, &self.leg, out, routes)
    }

    /// Brings the place on the line, the progress and the steering up to date.
    pub(super) fn follow(&mut self) {
        if let Some(course) = &self.course {
            self.planning.way_left.follow(course, !self.leg.is_walk());
        }
        let (cx, out, walking) = (&mut self.cx, &mut self.out, &mut self.walking);
        let is_trusted = cx.pose.position_trusted
            && !self.jumps.is_in_doubt()
            && !self.leg.skips_gates(cx, true);
        let Some(at) = cx.estimator.position().filter(|_| is_trusted) else {
            return;
        };
        if !is_by_known_obstacle(cx) && !self.unsticking.is_under_way() {
            brinks::feel(at, &cx.estimator, &mut cx.ground);
        }
        cx.estimator.contact = match self.leg.link() {
            Some(_) => Contact::Likely,
            None => self.unsticking.contact(cx, &out.progress, &walking.climber),
        };
        self.unsticking.note_position(at, cx.estimator.noise_m());
        let jumped = walking.watch(at, cx, out);
        let Some(course) = self.course.as_mut().filter(|_| cx.hud.world) else {
            return;
        };
        course.locate(at, jumped, cx);
        if jumped {
            self.leg.lose_footing();
        }
        let has_left_floor = course.follower.is_off_floor() && self.leg.is_walk();
        if jumped || has_left_floor {
            out.progress.rebase();
            self.unsticking.interrupt();
        }
        if has_left_floor {
            cx.ground.last_known = None;
            let on_line = course.follower.line().spot(course.follower.along_m());
            if self.replanning.leave_floor(on_line) {
                cx.ground.guess(on_line, on_line.at);
            }
        }
        if !cx.estimator.is_camera_sure() {
            out.progress.excuse(course.remaining_m());
        }
        out.progress.observe(course.remaining_m(), &cx.config.stuck);
        let is_off =
            course.follower.is_off_route(&cx.config.nav) && !self.unsticking.is_under_way();
        if is_off {
            self.planning.review_learned(at, cx);
        }
        self.replanning.watch(is_off, jumped, cx);
        course.steer(cx, out.driver.last_gait());
    }

    pub(super) fn retarget(&mut self, goal: Spot) {
        self.ending = self.ending.filter(|(reason, _)| *reason == Reason::Stopped);
        self.cx.goal = goal;
        self.planning = Planning::default();
        self.falls.places.clear();
        self.deaths.begin_again();
        self.out.memory.gatherer = None;
        self.map_watch.seek_again();
        self.out.progress.begin_again(self.cx.clock.now_s);
        self.out.memory.has_teleported = false;
        self.break_off();
    }

    /// The route is no longer wanted, and goes as soon as its leg can do without it.
    pub(super) fn break_off(&mut self) {
        if self.leg.break_off() {
            self.drop_course();
        }
    }

    pub(super) fn notice_map(&mut self) {
        let has_come_back = self.map_watch.notice(&self.cx);
        if has_come_back && self.leg.is_on_foot() {
            self.lose_bearings();
            self.plan_again(ReplanCause::MapChanged);
        }
    }

    /// Changes to a route on the new map as soon as there is one, with no stop.
    pub(super) fn renew_route(&mut self, routes: &mut dyn RouteSource) {
        let is_due =
            self.surveying.wants_route() && !self.unsticking.is_under_way() && self.leg.can_plan();
        let Some(start) = is_due
            .then(|| start_of_route(&self.cx, &self.leg))
            .flatten()
        else {
            return;
        };
        let request = || {
            self.planning
                .request(start, &self.cx, &self.leg, &self.out.memory)
        };
        let Some(answer) = self.surveying.poll(request, routes) else {
            return;
        };
        let old_m = self.course.as_ref().map_or(0.0, |it| it.remaining_m());
        self.drop_course();
        let Ok(route) = answer else { return };
        let (cx, out) = (&mut self.cx, &mut self.out);
        let Some(course) = self.planning.accept(route, start, cx, &self.leg, out) else {
            return;
        };
        if surveying::is_news(&course.route, old_m) {
            out.events.push(NavEvent::planned(&course.route));
        }
        self.grant(Some(Ask::SetOut(course)));
    }

    /// Straight back if `to` is in plain sight, and otherwise by a route.
    fn backtrack(&mut self, from: Point, to: Point) {
        self.out.events.push(NavEvent::Backtracking { to });
        let course = self.course.take();
        self.drop_course();
        match course.filter(|_| self.cx.ground.in_sight(from, to)) {
            Some(course) => {
                self.course = Some(course.backtrack(from, to, &self.cx));
                self.out.progress.restart_window();
            }
            None => self.planning.backtrack_to = Some(to),
        }
    }

    pub(super) fn plan_again(&mut self, cause: ReplanCause) {
        self.out.summary.replans += 1;
        self.out.events.push(NavEvent::Replanning { cause });
        self.drop_course();
    }

    fn drop_course(&mut self) {
        self.course = None;
        if !self.leg.is_committed() {
            self.leg = ActiveLeg::WALK;
        }
        (self.arriving, self.narrow_stop) = (Arriving::default(), NarrowStop::default());
        self.planning.interrupt();
        self.surveying.interrupt();
        self.replanning.interrupt();
        self.unsticking.interrupt();
    }
}
