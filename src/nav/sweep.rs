//! Feeling along an unmapped obstacle for its end, or for a gap.
//!
//! The way that was asked for and not made points at whatever is in the way. The character pushes
//! a little to one hand of that, and so slides. With nothing there it heads in, just past its last
//! touch. Those two rules follow a slant or a curve, get out of a snag and drop through a gap.

use super::Key;
use super::brinks::stopping_m;
use super::context::Context;
use super::driver::Driver;
use super::estimate::{Gait, Headway};
use super::ground::{Foothold, Ground};
use crate::geo::{Bearing, Point};

/// Making less than this share of the way asked for is touching something.
const TOUCHING_SHARE: f64 = 0.68;
/// Headway is smoothed over this long for each metre of noise in the position.
const SMOOTHING_S_PER_M: f64 = 0.35;
/// The push is this far to one hand of straight at it: enough to slide, and to drop into a gap.
const SLIDE_DEG: f64 = 38.0;
/// A touch does not turn the push while this share of the way asked for is made inward.
const INWARD_SHARE: f64 = 0.2;
/// With nothing in the way, the aim is this far on from the last touch...
const AIM_ON_M: f64 = 1.5;
/// ...and this far in.
const AIM_IN_M: f64 = 3.5;
/// This far in from the last touch, the body is past the obstacle.
const THROUGH_M: f64 = 2.2;
/// The run of the obstacle is judged over this much of it, so that one bump does not turn it.
const BASELINE_M: f64 = 3.5;
/// Once it has turned this far, a route can tell better which way to go on.
const ROUNDED_DEG: f64 = 75.0;
/// A sweep is cornered if it gains less than this, which may be noise or rocking on the spot...
const GAIN_M: f64 = 1.0;
/// ...in this long, which is enough to get out of a snag.
const CORNERED_S: f64 = 3.5;

/// Why a sweep is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SweepEnd {
    /// It is through, round a corner or cornered, and a route can tell what is next.
    Felt,
    /// The obstacle goes on.
    FarEnough,
}

/// How far to follow an obstacle from where it was first met.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reach {
    pub origin: Point,
    pub limit_m: f64,
}

impl Reach {
    pub fn covers(self, point: Point) -> bool {
        self.origin.distance(point) <= self.limit_m
    }
}

#[derive(Clone, Copy, Debug)]
struct Touch {
    /// Where the body was.
    at: Point,
    /// A point of what it touched.
    on: Point,
}

#[derive(Clone, Debug)]
pub(super) struct Sweep {
    /// The unit step into the obstacle, as it runs here and where the sweep began.
    into: Point,
    first_into: Point,
    /// 1 to go to the right of that, and -1 to the left.
    hand: f64,
    pub reach: Reach,
    /// At least one.
    touches: Vec<Touch>,
    /// The furthest that it has got, and when.
    furthest: (Point, f64),
    headway: Option<Headway>,
    has_jumped: bool,
    /// The cells that it was the first to touch.
    pub found: Vec<Foothold>,
}

impl Sweep {
    /// Begins at `at`, with a touch of what lies `into` it.
    pub fn new(at: Point, into: Point, hand: f64, reach: Reach, cx: &mut Context) -> Self {
        let (on, news) = cx.ground.touch(at, into);
        Self {
            into,
            first_into: into,
            hand,
            reach,
            touches: vec![Touch { at, on }],
            furthest: (at, cx.clock.now_s),
            headway: None,
            has_jumped: false,
            found: Vec::from_iter(news),
        }
    }

    /// The unit step by which the obstacle runs on.
    fn along(&self) -> Point {
        self.into.to_right() * self.hand
    }

    fn last(&self) -> Touch {
        self.touches[self.touches.len() - 1]
    }

    /// Takes the obstacle to lie between the touches, and to go on by `beyond` past the last.
    pub fn guess_the_rest(&self, beyond: Point, ground: &mut Ground) {
        for pair in self.touches.windows(2) {
            ground.guess(pair[0].on, pair[1].on);
        }
        ground.guess(self.last().on, self.last().on + beyond);
    }

    pub fn advance(
        &mut self,
        seen: Point,
        cx: &mut Context,
        driver: &mut Driver,
    ) -> Option<SweepEnd> {
        let aim = self.last().at + self.along() * AIM_ON_M + self.into * AIM_IN_M;
        let mut push = cx.outlook().position.bearing_to(aim);
        if let Some(Headway { asked, made }) = self.hindered_headway(cx) {
            let against = (asked - made).unit();
            if !self.touch(seen, against, &mut cx.ground) {
                return Some(SweepEnd::Felt);
            }
            if made.dot(self.into) < INWARD_SHARE * asked.length() {
                push = against.bearing().turned(self.hand * SLIDE_DEG);
            }
        }
        if let Some(end) = self.end(seen, cx) {
            return Some(end);
        }
        if !self.can_stop_short(seen, push, cx) {
            return Some(SweepEnd::Felt);
        }
        // The last recovery step may have jumped too soon, or where the obstacle was tall.
        if cx.estimator.is_blocked() && !std::mem::replace(&mut self.has_jumped, true) {
            driver.tap.insert(Key::Jump);
        }
        driver.head(push, Gait::Run, &cx.estimator);
        None
    }

    /// The smoothed headway, if it shows that something is in the way.
    fn hindered_headway(&mut self, cx: &Context) -> Option<Headway> {
        let tick_s = cx.clock.tick_s;
        let share = tick_s / (tick_s + SMOOTHING_S_PER_M * cx.estimator.noise_m());
        self.headway = cx.estimator.headway().map(|now| {
            let before = self.headway.unwrap_or(now);
            Headway {
                asked: before.asked.lerp(now.asked, share),
                made: before.made.lerp(now.made, share),
            }
        });
        (self.headway).filter(|it| it.made.dot(it.asked) < TOUCHING_SHARE * it.asked.dot(it.asked))
    }

    /// Maps what lies `against` a body at `at`. Returns false once it has come to what was known.
    fn touch(&mut self, at: Point, against: Point, ground: &mut Ground) -> bool {
        let (on, news) = ground.touch(at, against);
        self.found.extend(news);
        let is_apart = |it: &&Touch| it.at.distance(at) > BASELINE_M;
        if let Some(earlier) = self.touches.iter().rfind(is_apart) {
            self.into = (at - earlier.at).unit().to_right() * -self.hand;
        }
        self.touches.push(Touch { at, on });
        let cell = ground.grid().cell_at(on);
        self.found.iter().any(|it| it.cell == cell) || at.distance(self.touches[0].at) < GAIN_M
    }

    fn end(&mut self, seen: Point, cx: &Context) -> Option<SweepEnd> {
        let (gained, now_s) = (seen - self.furthest.0, cx.clock.now_s);
        if gained.dot(self.along()).max(gained.dot(self.into)) > GAIN_M {
            self.furthest = (seen, now_s);
        }
        let is_past = (seen - self.last().at).dot(self.into) > THROUGH_M + cx.estimator.noise_m();
        let turn_deg = self.first_into.bearing().turn_to(self.into.bearing());
        match () {
            () if is_past || turn_deg.abs() > ROUNDED_DEG => Some(SweepEnd::Felt),
            () if now_s - self.furthest.1 > CORNERED_S => Some(SweepEnd::Felt),
            () => (!self.reach.covers(seen)).then_some(SweepEnd::FarEnough),
        }
    }

    /// Whether a run can stop short of bad ground, if the obstacle holds and if it gives way.
    fn can_stop_short(&self, seen: Point, push: Bearing, cx: &Context) -> bool {
        let length_m = stopping_m(
            Gait::Run,
            cx.clock.tick_s + cx.estimator.blind_s(),
            &cx.estimator,
        );
        let slide_m = length_m * libm::sin(SLIDE_DEG.to_radians());
        cx.ground.is_safe_to_lean(seen, push.step(), length_m)
            && cx.ground.is_safe_to_lean(seen, self.along(), slide_m)
    }
}
