//! A leg that is one jump or drop: line up with it, go over, and wait to come down.

use super::link::is_due;
use super::runner::Runner;
use crate::geo::{Point, Point3};
use crate::nav::brinks::{SettingOut, stopping_m};
use crate::nav::climbing::Climber;
use crate::nav::context::Context;
use crate::nav::course::Course;
use crate::nav::estimate::Gait;
use crate::nav::outputs::{Ask, Outputs};
use crate::nav::{ReplanCause, State, Status};
use crate::plan::LeapKind;

/// The aim is this far ahead on the leap's own line.
const AIM_M: f64 = 1.0;
/// It goes this far past the landing place, and the doubt, to be clear of the edge...
const CLEAR_M: f64 = 0.2;
/// ...counting no more doubt than this, as there may be little ground beyond.
const MOST_DOUBT_M: f64 = 0.6;
/// A character that is stopped this near to the landing place has met what lies behind it.
const SHORT_M: f64 = 0.3;
/// Feet that are within this of the landing's height are on it.
const LANDED_M: f64 = 0.3;
/// A run off a higher drop would carry the character far from where it is to land.
const RUN_OFF_M: f64 = 5.0;
/// Falls are timed as if this slow, in m/s², and most games' are quicker.
const GRAVITY: f64 = 12.0;
/// A leap that is not made in this much trying cannot be.
const PATIENCE_S: f64 = 6.0;
/// Nothing should hold up a drop, so time in which something does counts this many times over.
const WALL_FACTOR: f64 = 3.0;

#[derive(Clone, Debug)]
pub(in crate::nav) struct Leap {
    kind: LeapKind,
    from: Point3,
    to: Point3,
    tried_s: f64,
    /// When the character was seen to be over the edge.
    over_s: Option<f64>,
    climber: Climber,
    by_edge: SettingOut,
}

impl Runner for Leap {
    fn state(&self, cx: &Context) -> Option<State> {
        cx.hud.world.then_some(State::Walk)
    }

    fn advance(&mut self, cx: &Context, _: Option<&Course>, out: &mut Outputs) -> Option<Ask> {
        let now_s = cx.clock.now_s;
        if self.is_over(cx) {
            self.over_s.get_or_insert(now_s);
        }
        let has_fallen = self
            .over_s
            .is_some_and(|over_s| now_s - over_s >= fall_s(self.from, self.to));
        if has_fallen || self.has_landed(cx) {
            return Some(Ask::LandOn(self.to));
        }
        if self.over_s.is_some() {
            return None;
        }
        if self.is_elsewhere(cx) {
            return Some(Ask::EndLeg(Some(ReplanCause::OtherFloor)));
        }
        let is_at_wall = self.kind == LeapKind::Drop && cx.estimator.is_blocked();
        self.tried_s += cx.clock.elapsed_s * if is_at_wall { WALL_FACTOR } else { 1.0 };
        if self.tried_s > PATIENCE_S {
            return Some(Ask::GiveUpLeg([self.from, self.to]));
        }
        let is_short = |seen| self.past_m(seen) < -SHORT_M || cx.estimator.is_blocked();
        let is_below = cx.estimator.position().is_some_and(is_short);
        if self.go(cx, out) && self.kind == LeapKind::Jump && is_below {
            out.driver.is_jumping = self.climber.press(true, now_s);
        }
        None
    }

    fn is_committed(&self) -> bool {
        self.over_s.is_some()
    }

    fn survives_new_map(&self, cx: &Context) -> bool {
        cx.map.grid.is_growing() && !cx.ground.is_closed(self.to)
    }

    fn show(&self, course: Option<&Course>, status: &mut Status) {
        if let Some(first) = course.and_then(Course::next_leg_waypoint) {
            status.next_waypoint = first + 1;
        }
    }
}

impl Leap {
    pub fn if_due(
        kind: LeapKind,
        [from, to]: [Point3; 2],
        cx: &Context,
        course: &Course,
    ) -> Option<Self> {
        let leap = is_due(cx, course).then(|| Self {
            kind,
            from,
            to,
            tried_s: 0.0,
            over_s: None,
            climber: Climber::default(),
            by_edge: SettingOut::default(),
        });
        // The last of the walk may be down several steps.
        leap.filter(|it| !it.is_elsewhere(cx))
    }

    fn way(&self) -> Point {
        (self.to.ground() - self.from.ground()).unit()
    }

    /// How far `point` is beyond the landing place.
    fn past_m(&self, point: Point) -> f64 {
        (point - self.to.ground()).dot(self.way())
    }

    fn is_clear(&self, point: Point, cx: &Context) -> bool {
        let body = &cx.config.body;
        // Over the landing place, part of the body may still rest on the floor that it is leaving.
        let support_m = cx.ground.support_m(self.to.ground(), self.from.y);
        let is_held_up = support_m.is_some_and(|y| y > self.to.y + body.step_m);
        let overhang_m = if is_held_up { body.radius_m } else { 0.0 };
        self.past_m(point) >= CLEAR_M + overhang_m + cx.estimator.doubt_m().min(MOST_DOUBT_M)
    }

    fn is_over(&self, cx: &Context) -> bool {
        cx.estimator.position().is_some_and(|seen| {
            self.is_clear(seen, cx) || self.past_m(seen) >= -SHORT_M && cx.estimator.is_blocked()
        })
    }

    /// A game that tells the height at once leaves nothing to be timed.
    fn has_landed(&self, cx: &Context) -> bool {
        let is_level = |y: f64| (y - self.to.y).abs() <= LANDED_M;
        cx.feet_m().is_some_and(is_level) && cx.ground.floor_y().is_some_and(is_level)
    }

    /// Whether the character is on a floor that is neither end's.
    fn is_elsewhere(&self, cx: &Context) -> bool {
        let is_on = |here| {
            [self.from, self.to]
                .iter()
                .any(|&end| cx.ground.is_level(here, end.into()))
        };
        !cx.ground.here.is_none_or(is_on)
    }

    /// Returns whether the character is on its way over.
    fn go(&mut self, cx: &Context, out: &mut Outputs) -> bool {
        let (estimator, outlook) = (&cx.estimator, cx.outlook());
        let aim = self.to.ground() + self.way() * (self.past_m(outlook.position) + AIM_M);
        let bearing = outlook.position.bearing_to(aim);
        if self.by_edge.holds_back(bearing, cx, &mut out.driver)
            || out.driver.turn_first(bearing, estimator)
        {
            return false;
        }
        let is_falling = cx
            .feet_m()
            .is_some_and(|y| y < self.from.y - cx.config.body.climb_m());
        if is_falling || self.kind == LeapKind::Drop && self.is_clear(outlook.rest, cx) {
            return false;
        }
        let gait = match estimator.is_camera_sure() {
            true => gait_over([self.from, self.to], cx),
            false => Gait::Walk,
        };
        out.driver.head(bearing, gait, estimator);
        true
    }
}

/// The gait at which a leap is made.
pub(in crate::nav) fn gait_over([from, to]: [Point3; 2], cx: &Context) -> Gait {
    let (estimator, way) = (&cx.estimator, (to.ground() - from.ground()).unit());
    let unseen_s = cx.clock.tick_s + estimator.blind_s();
    let overrun_m = stopping_m(Gait::Run, unseen_s.max(fall_s(from, to)), estimator);
    // A run would carry it past a goal on top of a crate or a wall, and down the other side.
    let has_room = cx.ground.run_to_brink_m(to, way, overrun_m) >= overrun_m
        && (cx.goal.at.distance(to.ground()) > overrun_m
            || (cx.ground).is_plain_walk(to, to.ground() + way * overrun_m));
    match has_room && from.y - to.y <= RUN_OFF_M {
        true => Gait::Run,
        false => Gait::Walk,
    }
}

fn fall_s(from: Point3, to: Point3) -> f64 {
    (2.0 * (from.y - to.y).max(0.0) / GRAVITY).sqrt()
}
