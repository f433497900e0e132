//! A leg up or down a ladder: creep onto it, hold the key that climbs, and step off.

use super::link::{head_for, is_due};
use super::runner::Runner;
use crate::geo::{Point, Point3, Spot};
use crate::grid::terrain::TerrainLink;
use crate::nav::context::Context;
use crate::nav::course::Course;
use crate::nav::estimate::Gait;
use crate::nav::floor_track::ToldHeight;
use crate::nav::outputs::{Ask, Outputs};
use crate::nav::{Key, State};

/// The body is on the ladder within this of its middle.
const ON_M: f64 = 0.15;
/// It pushes for the landing from this far under it, so as to slip in as it comes level...
const PUSH_BELOW_M: f64 = 0.9;
/// ...and is on that within this of its middle.
const LANDED_M: f64 = 0.35;
/// Feet that are within this of a floor's height are on it.
const LEVEL_M: f64 = 0.2;
/// A stage may take this long beyond the climb itself.
const PATIENCE_S: f64 = 4.0;
/// With no height to go by, the way down is given this many times as long as it should take.
const BLIND_FACTOR: f64 = 1.3;
const TRIES: u32 = 2;

#[derive(Clone, Debug)]
pub(in crate::nav) struct LadderLeg {
    link: TerrainLink,
    stage: Stage,
    spent_s: f64,
    tries: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Stage {
    Mounting,
    Climbing,
    /// This is also the way back from a climb that has failed.
    Descending,
}

impl Runner for LadderLeg {
    fn state(&self, cx: &Context) -> Option<State> {
        cx.hud.world.then_some(State::Walk)
    }

    fn advance(&mut self, cx: &Context, _: Option<&Course>, out: &mut Outputs) -> Option<Ask> {
        self.spent_s += cx.clock.elapsed_s;
        let [foot, top] = self.foot_and_top();
        let climb_s = (top.y - foot.y) / cx.config.body.ladder_speed;
        match self.stage {
            Stage::Mounting if self.spent_s > PATIENCE_S => return self.give_up(),
            Stage::Mounting => self.mount(cx, out),
            Stage::Climbing if self.has_landed(cx) => return Some(Ask::LandOn(top)),
            Stage::Climbing if self.spent_s > climb_s + PATIENCE_S => self.begin(Stage::Descending),
            Stage::Climbing => self.climb(cx, out),
            Stage::Descending => return self.descend(climb_s, cx, out),
        }
        None
    }

    /// No route can begin halfway up.
    fn is_committed(&self) -> bool {
        self.stage != Stage::Mounting
    }

    fn floor(&self, _: &Context) -> Option<Spot> {
        Some(self.link.ends[0].into())
    }

    fn link(&self) -> Option<TerrainLink> {
        Some(self.link)
    }
}

impl LadderLeg {
    pub fn if_due(link: TerrainLink, cx: &Context, course: &Course) -> Option<Self> {
        is_due(cx, course).then_some(Self {
            link,
            stage: Stage::Mounting,
            spent_s: 0.0,
            tries: 1,
        })
    }

    fn is_upward(&self) -> bool {
        self.link.ends[1].y > self.link.ends[0].y
    }

    /// The ladder stands on its foot, and its top is the landing beside it.
    fn foot_and_top(&self) -> [Point3; 2] {
        match self.is_upward() {
            true => self.link.ends,
            false => self.link.reversed().ends,
        }
    }

    fn begin(&mut self, stage: Stage) {
        (self.stage, self.spent_s) = (stage, 0.0);
    }

    fn give_up(&self) -> Option<Ask> {
        Some(Ask::GiveUpLeg(self.link.ends))
    }

    /// At a run it would be past the ladder, and falling, before a pose had shown it there.
    fn mount(&mut self, cx: &Context, out: &mut Outputs) {
        let rungs = self.foot_and_top()[0].ground();
        if !self.is_on(cx) {
            out.driver.held.insert(Key::Descend);
            head_for(rungs, Gait::Walk, cx, out);
        } else if self.is_upward() {
            self.begin(Stage::Climbing);
        } else {
            self.begin(Stage::Descending);
        }
    }

    /// From above, no part of the body may be left on the landing.
    fn is_on(&self, cx: &Context) -> bool {
        let ([foot, top], rest) = (self.foot_and_top().map(Point3::ground), cx.outlook().rest);
        match self.is_upward() {
            true => rest.distance(foot) <= ON_M,
            false => (rest - foot).dot((top - foot).unit()) <= ON_M / 3.0,
        }
    }

    fn climb(&self, cx: &Context, out: &mut Outputs) {
        let [foot, top] = self.foot_and_top();
        let risen_m = cx.config.body.ladder_speed * (self.spent_s - cx.estimator.blind_s());
        let feet_m = cx.feet_m().unwrap_or(foot.y + risen_m);
        // Once it is over the landing, that key would be a jump.
        let is_over =
            self.off_landing_m(cx.outlook().position) < foot.ground().distance(top.ground()) / 2.0;
        if !is_over && cx.feet_m().is_none_or(|it| it < top.y) {
            out.driver.held.insert(Key::Jump);
        } else if !is_over && feet_m > top.y + LEVEL_M && cx.estimator.is_blocked() {
            out.driver.held.insert(Key::Descend);
        }
        if feet_m < top.y - PUSH_BELOW_M {
            let way = foot.ground().bearing_to(top.ground());
            out.driver.face(way, &cx.estimator);
        } else if !is_over || self.off_landing_m(cx.outlook().rest) > LANDED_M {
            head_for(top.ground(), Gait::Run, cx, out);
        }
    }

    fn off_landing_m(&self, at: Point) -> f64 {
        at.distance(self.foot_and_top()[1].ground())
    }

    fn has_landed(&self, cx: &Context) -> bool {
        let [foot, top] = self.foot_and_top();
        let is_nearer = |at: Point| self.off_landing_m(at) < at.distance(foot.ground());
        cx.estimator.position().is_some_and(is_nearer)
            && cx.feet_m().is_none_or(|it| it > top.y - LEVEL_M)
    }

    fn descend(&mut self, climb_s: f64, cx: &Context, out: &mut Outputs) -> Option<Ask> {
        let foot = self.foot_and_top()[0];
        let is_down = match ToldHeight::of(cx) {
            Some(told) => told.y < foot.y + LEVEL_M,
            None => self.spent_s > BLIND_FACTOR * climb_s + cx.estimator.blind_s(),
        };
        if is_down && !self.is_upward() {
            return Some(Ask::LandOn(foot));
        }
        if !is_down && self.spent_s <= climb_s + PATIENCE_S {
            out.driver.held.insert(Key::Descend);
            if !self.is_on(cx) && cx.estimator.has_settled() {
                head_for(foot.ground(), Gait::Walk, cx, out);
            }
        } else if self.tries == TRIES {
            return self.give_up();
        } else {
            self.tries += 1;
            self.begin(Stage::Mounting);
        }
        None
    }
}
