//! Feeling along an unmapped obstacle for its end, or for a gap.
//!
//! The character leans into the obstacle at an angle, so that it slides along
//! and falls through the first opening. That finds in seconds a gap that
//! probing from a distance would step over.

use super::Key;
use super::brinks::stopping_m;
use super::driver::Driver;
use super::estimate::Gait;
use super::ground::{Evidence, Ground};
use super::recovery::Surroundings;
use crate::geo::Point;

/// The run of the obstacle is judged over this much of it, so that one bump does not turn the sweep...
const BASELINE_M: f64 = 3.5;
/// ...and each touch turns it this share of the way.
const TURN_SHARE: f64 = 0.25;
/// Steep enough to drop into a gap.
const LEAN_DEG: f64 = 48.0;
/// Shallow enough to get along a ragged edge.
const RAGGED_LEAN_DEG: f64 = 28.0;
/// Nearly straight in, to try what may be the way through.
const ROUNDING_DEG: f64 = 80.0;
/// A snag is left at this angle, mostly outward...
const STEP_OUT_DEG: f64 = -70.0;
/// ...by this far, to get round it...
const STEP_OUT_M: f64 = 1.5;
/// ...if there is this much more room to stop in.
const STEP_OUT_SPARE_M: f64 = 0.5;
/// A snag suggests that the obstacle slants outward, so the sweep turns by this much.
const SNAG_TURN_DEG: f64 = -15.0;
/// A touch is marked this far past the body's edge, so that it falls in the obstacle's cell.
const INSIDE_M: f64 = 0.45;
/// Room is measured from this far out, clear of the obstacle's own cells.
const STAND_OFF_M: f64 = 0.4;
/// In choosing a side, cells touched within this distance show that it has been tried...
const TRIED_M: f64 = 7.0;
/// ...if they are this far to that side, and not straight ahead.
const TRIED_ASIDE_M: f64 = 1.0;
/// Each counts as this much less room.
const TRIED_CELL_M: f64 = 2.0;
/// Room counts in full up to this distance, which is enough to get round most things...
const ENOUGH_ROOM_M: f64 = 8.0;
/// ...and all of it for this share more, to break ties.
const FAR_ROOM_SHARE: f64 = 0.05;
/// The side that the route favours counts as this much more room, to break ties too.
const ONWARD_M: f64 = 0.5;
/// This far in from the last touch is more than a dent in the obstacle...
const FALLEN_AWAY_M: f64 = 0.8;
/// ...and this far in, the body is past it.
const THROUGH_M: f64 = 2.2;
/// Unknown ground is looked for this far past the next tick, which leaves room to stop.
const LEAN_AHEAD_M: f64 = 1.2;
/// Only a move with this share of it into the obstacle can show that it is there...
const PUSHING_SHARE: f64 = 0.3;
/// ...by making less than this share of that.
const HELD_OFF_SHARE: f64 = 0.35;
/// A smaller gain may be noise, or rocking on the spot.
const GAIN_M: f64 = 0.8;
/// A tick and this long with no gain is a snag, as a run makes one far sooner...
const SNAG_S: f64 = 0.7;
/// ...but a step out is given this long to come back in.
const RETURN_S: f64 = 0.3;
/// A walk is given this long.
const WALKING_SNAG_S: f64 = 1.5;
/// However steep the lean, the body is taken to slide along at this share of its speed.
const LEAST_SLIDE_SHARE: f64 = 0.5;
/// The end of the ground is looked for this far ahead, to leave room to stop...
const LOOKOUT_M: f64 = 1.0;
/// ...and the way made in a tick and this long, as the pose is late.
const LOOKOUT_S: f64 = 0.2;
/// No gap for a body is left when a mapped wall is this near.
const AT_WALL_M: f64 = 0.8;
/// A sweep that begins past its limit must still touch more than this, to learn something.
const FEW_TOUCHES: usize = 6;
/// Touches nearer together than this add nothing.
const TOUCH_SPACING_M: f64 = 0.4;
/// Between touches this far apart, the body would have felt a gap...
const NO_GAP_M: f64 = 1.5;
/// ...and between these, it probably would.
const UNLIKELY_GAP_M: f64 = 2.6;

/// The obstacle's cells lie this far from the middle of a body that touches it.
pub(super) fn contact_m(ground: &Ground) -> f64 {
    ground.body.radius_m + INSIDE_M
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SweepEnd {
    /// Past the obstacle.
    Through,
    /// At a corner, or at the end of passable ground.
    Cornered,
    /// The obstacle goes on.
    FarEnough,
}

/// How far to follow an obstacle from where it was first met.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reach {
    pub origin: Point,
    pub limit_m: f64,
}

#[derive(Clone, Debug)]
pub(super) struct ObstacleSweep {
    /// Unit steps along the obstacle and into it.
    along: Point,
    into: Point,
    reach: Reach,
    /// The last place at which the character touched it.
    contact: Point,
    contact_m: f64,
    /// The furthest that it has got, and when.
    furthest: (Point, f64),
    /// How many times it has caught on something without getting further.
    snags: u32,
    is_ragged: bool,
    has_jumped: bool,
    /// It walks near what may be a drop.
    gait: Gait,
    step_out_until_s: f64,

    /// Points of the obstacle, in the order that they were touched.
    touched: Vec<Point>,
    /// Stretches of the obstacle, and how well each is known.
    pub found: Vec<(Point, Point, Evidence)>,
}

impl ObstacleSweep {
    /// Sweeps from `at` along an obstacle that lies `into` it, on the side that has been seen less.
    pub fn new(
        at: Point,
        into: Point,
        onward: Point,
        reach: Reach,
        now_s: f64,
        ground: &Ground,
    ) -> Self {
        let promise = |along: Point| {
            let seen = ground
                .touched_near(at, TRIED_M)
                .filter(|&cell| (cell - at).dot(along) > TRIED_ASIDE_M);
            let room_m = ground.passable_run_m(at - into * STAND_OFF_M, along, reach.limit_m);
            room_m.min(ENOUGH_ROOM_M) - TRIED_CELL_M * seen.count() as f64
                + FAR_ROOM_SHARE * room_m
                + ONWARD_M * along.dot(onward)
        };
        let right = into.to_right();
        let along = if promise(right) >= promise(right * -1.0) {
            right
        } else {
            right * -1.0
        };
        Self {
            along,
            into,
            reach,
            contact: at,
            contact_m: contact_m(ground),
            furthest: (at, now_s),
            snags: 0,
            is_ragged: false,
            has_jumped: false,
            gait: Gait::Run,
            step_out_until_s: now_s,

            touched: vec![at + into * contact_m(ground)],
            found: Vec::new(),
        }
    }

    /// Goes the other way, if this one is toward `barred`.
    pub fn turn_from(&mut self, barred: Point) {
        if self.along.dot(barred) > 0.0 {
            self.along = self.along * -1.0;
        }
    }

    /// Where the obstacle was last touched, and the way that it runs on from there.
    pub fn frontier(&self) -> (Point, Point) {
        (self.contact + self.into * self.contact_m, self.along)
    }

    /// How far the last touch was from where the obstacle was first met.
    pub fn swept_m(&self) -> f64 {
        self.reach.origin.distance(self.contact)
    }

    pub fn advance(&mut self, around: &Surroundings, driver: &mut Driver) -> Option<SweepEnd> {
        if let Some(end) = self.watch(around) {
            return Some(end);
        }
        let lean_deg = if around.now_s < self.step_out_until_s {
            STEP_OUT_DEG
        } else if (around.seen - self.contact).dot(self.into)
            > FALLEN_AWAY_M + around.estimator.noise_m()
        {
            // The obstacle has fallen away, so this may be the way through.
            ROUNDING_DEG
        } else if self.is_ragged {
            RAGGED_LEAN_DEG
        } else {
            LEAN_DEG
        };
        let push = self.push(lean_deg);
        // Unknown ground would not stop the character, so it must not be leant on.
        let ground = around.ground;
        let ahead_m = LEAN_AHEAD_M + around.estimator.speed(Gait::Run) * around.tick_s;
        let is_unknown = |share: &f64| {
            let at = around.rest + push * (share * ahead_m);
            !ground.is_passable(at) && !ground.is_wall_at(at)
        };
        if [0.5, 1.0].iter().any(is_unknown) {
            return Some(SweepEnd::Cornered);
        }
        let Some(gait) = self.safe_gait(push, around) else {
            return Some(SweepEnd::Cornered);
        };
        self.gait = gait;
        // The last recovery step may have jumped too soon, or where the obstacle was tall.
        if around.estimator.is_blocked() && !std::mem::replace(&mut self.has_jumped, true) {
            driver.tap.insert(Key::Jump);
        }
        driver.head(push.bearing(), gait, around.estimator);
        None
    }

    /// The quickest gait that can stop short of a brink, whether the obstacle holds or gives way.
    fn safe_gait(&self, push: Point, around: &Surroundings) -> Option<Gait> {
        let (estimator, ground) = (around.estimator, around.ground);
        [Gait::Run, Gait::Walk].into_iter().find(|&gait| {
            let length_m = stopping_m(gait, around.tick_s + estimator.blind_s(), estimator);
            let slide_m = length_m * push.dot(self.along).max(LEAST_SLIDE_SHARE);
            ground.run_to_brink_m(around.seen, push, length_m) >= length_m
                && ground.run_to_brink_m(around.seen, self.along, slide_m) >= slide_m
        })
    }

    fn push(&self, lean_deg: f64) -> Point {
        let (sin, cos) = libm::sincos(lean_deg.to_radians());
        self.along * cos + self.into * sin
    }

    fn watch(&mut self, around: &Surroundings) -> Option<SweepEnd> {
        let (seen, now_s) = (around.seen, around.now_s);
        let is_held_off = around.estimator.headway().is_some_and(|headway| {
            let asked_m = headway.asked.dot(self.into);
            asked_m > PUSHING_SHARE * headway.asked.length()
                && headway.made.dot(self.into) < HELD_OFF_SHARE * asked_m
        });
        if is_held_off {
            self.touch(seen);
        } else if (seen - self.contact).dot(self.into) > THROUGH_M + around.estimator.noise_m() {
            return Some(SweepEnd::Through);
        }
        let gained = seen - self.furthest.0;
        if gained.dot(self.along) > GAIN_M || gained.dot(self.into) > GAIN_M {
            (self.furthest, self.snags) = ((seen, now_s), 0);
        } else if now_s - self.furthest.1.max(self.step_out_until_s + RETURN_S)
            > around.tick_s
                + if self.gait == Gait::Walk {
                    WALKING_SNAG_S
                } else {
                    SNAG_S
                }
        {
            self.snags += 1;
            let behind = seen - self.into * (STEP_OUT_M + STEP_OUT_SPARE_M);
            if self.snags > 1 || !around.ground.is_passable(behind) {
                self.note(seen + self.along * self.contact_m);
                return Some(SweepEnd::Cornered);
            }
            self.is_ragged = true;
            self.step_out_until_s = now_s + STEP_OUT_M / around.estimator.speed(self.gait);
            self.run_along(self.push(SNAG_TURN_DEG));
        }
        let lookout_m = LOOKOUT_M + around.estimator.speed(Gait::Run) * (LOOKOUT_S + around.tick_s);
        let beside = around.seen - self.into * STAND_OFF_M;
        let room_m = around.ground.passable_run_m(beside, self.along, lookout_m);
        // A mapped wall stops the character by itself, and the gap may be right beside it.
        let ends_at = beside + self.along * room_m;
        if room_m < lookout_m && (room_m < AT_WALL_M || !around.ground.is_wall_at(ends_at)) {
            return Some(SweepEnd::Cornered);
        }
        (self.swept_m() >= self.reach.limit_m && self.touched.len() > FEW_TOUCHES)
            .then_some(SweepEnd::FarEnough)
    }

    fn touch(&mut self, at: Point) {
        if at.distance(self.contact) < TOUCH_SPACING_M {
            return;
        }
        self.contact = at;
        let point = at + self.into * self.contact_m;
        // The obstacle need not lie square to the route, nor be straight.
        if let Some(earlier) = self
            .touched
            .iter()
            .rfind(|earlier| earlier.distance(point) > BASELINE_M)
        {
            self.run_along(
                self.along
                    .lerp((point - *earlier).unit(), TURN_SHARE)
                    .unit(),
            );
        }
        self.note(point);
    }

    fn note(&mut self, point: Point) {
        let last = self.touched[self.touched.len() - 1];
        // What lies between two touches that are far apart may yet be a gap.
        let between = match last.distance(point) {
            ..=NO_GAP_M => Evidence::Touched,
            ..=UNLIKELY_GAP_M => Evidence::Beside,
            _ => Evidence::Skipped,
        };
        self.found.push((last, point, between));
        self.found.push((point, point, Evidence::Touched));
        self.touched.push(point);
    }

    fn run_along(&mut self, along: Point) {
        let side = self.along.to_right().dot(self.into).signum();
        (self.along, self.into) = (along, along.to_right() * side);
    }
}
