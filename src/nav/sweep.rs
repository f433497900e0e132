//! Feeling along an unmapped obstacle for its end, or for a gap.
//!
//! The character leans into the obstacle at an angle, so that it slides along
//! and falls through the first opening. That finds in seconds a gap that
//! probing from a distance would step over.

use super::Key;
use super::driver::Driver;
use super::estimate::Gait;
use super::ground::{Evidence, Ground};
use super::recovery::Surroundings;
use crate::geo::Point;

/// Steep enough to drop into a gap; and shallow enough to get along a ragged edge.
const LEANS_DEG: [f64; 2] = [48.0, 28.0];
const ROUNDING_DEG: f64 = 80.0;
/// A snag is stepped back from at this angle, by this far.
const STEP_OUT: (f64, f64) = (-70.0, 1.5);
/// The run of the obstacle is judged over this much of it.
const BASELINE_M: f64 = 3.5;

/// The obstacle's cells lie this far from the middle of a body that touches it.
pub(super) fn contact_m(ground: &Ground) -> f64 {
    ground.body_radius_m + 0.45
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
pub(super) struct Sweep {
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
    step_out_until_s: f64,

    /// Points of the obstacle, in the order that they were touched.
    touched: Vec<Point>,
    /// Stretches of the obstacle, and how well each is known.
    pub found: Vec<(Point, Point, Evidence)>,
}

impl Sweep {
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
                .touched_near(at, 7.0)
                .filter(|&cell| (cell - at).dot(along) > 1.0);
            let room_m = ground.passable_run_m(at - into * 0.4, along, reach.limit_m);
            room_m.min(8.0) - 2.0 * seen.count() as f64 + 0.05 * room_m + 0.5 * along.dot(onward)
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
            step_out_until_s: now_s,

            touched: vec![at + into * contact_m(ground)],
            found: Vec::new(),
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
            STEP_OUT.0
        } else if (around.seen - self.contact).dot(self.into) > 0.8 + around.estimator.noise_m() {
            // The obstacle has fallen away, so this may be the way through.
            ROUNDING_DEG
        } else {
            LEANS_DEG[usize::from(self.is_ragged)]
        };
        let push = self.push(lean_deg);
        // Unknown ground would not stop the character, so it must not be leant on.
        let ground = around.ground;
        let ahead_m = 1.2 + around.estimator.speed(Gait::Run) * around.tick_s;
        let is_unknown = |share: &f64| {
            let at = around.rest + push * (share * ahead_m);
            !ground.is_passable(at) && !ground.is_wall_at(at)
        };
        if [0.5, 1.0].iter().any(is_unknown) {
            return Some(SweepEnd::Cornered);
        }
        // The last recovery step may have jumped too soon, or where the obstacle was tall.
        if around.estimator.is_blocked() && !std::mem::replace(&mut self.has_jumped, true) {
            driver.tap.insert(Key::Jump);
        }
        driver.head(push.bearing(), Gait::Run, around.estimator);
        None
    }

    fn push(&self, lean_deg: f64) -> Point {
        let (sin, cos) = libm::sincos(lean_deg.to_radians());
        self.along * cos + self.into * sin
    }

    fn watch(&mut self, around: &Surroundings) -> Option<SweepEnd> {
        let (seen, now_s) = (around.seen, around.now_s);
        let is_held_off = around.estimator.headway().is_some_and(|headway| {
            let asked_m = headway.asked.dot(self.into);
            asked_m > 0.3 * headway.asked.length() && headway.made.dot(self.into) < 0.35 * asked_m
        });
        if is_held_off {
            self.touch(seen);
        } else if (seen - self.contact).dot(self.into) > 2.2 + around.estimator.noise_m() {
            return Some(SweepEnd::Through);
        }
        let gained = seen - self.furthest.0;
        if gained.dot(self.along) > 0.8 || gained.dot(self.into) > 0.8 {
            (self.furthest, self.snags) = ((seen, now_s), 0);
        } else if now_s - self.furthest.1.max(self.step_out_until_s + 0.3) > 0.7 + around.tick_s {
            self.snags += 1;
            let behind = seen - self.into * (STEP_OUT.1 + 0.5);
            if self.snags > 1 || !around.ground.is_passable(behind) {
                self.note(seen + self.along * self.contact_m);
                return Some(SweepEnd::Cornered);
            }
            self.is_ragged = true;
            self.step_out_until_s = now_s + STEP_OUT.1 / around.estimator.speed(Gait::Run);
            self.run_along(self.push(-15.0));
        }
        let lookout_m = 1.0 + around.estimator.speed(Gait::Run) * (0.2 + around.tick_s);
        let beside = around.seen - self.into * 0.4;
        let room_m = around.ground.passable_run_m(beside, self.along, lookout_m);
        // A mapped wall stops the character by itself, and the gap may be right beside it.
        let ends_at = beside + self.along * room_m;
        if room_m < lookout_m && (room_m < 0.8 || !around.ground.is_wall_at(ends_at)) {
            return Some(SweepEnd::Cornered);
        }
        (self.swept_m() >= self.reach.limit_m && self.touched.len() > 6)
            .then_some(SweepEnd::FarEnough)
    }

    fn touch(&mut self, at: Point) {
        if at.distance(self.contact) < 0.4 {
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
            self.run_along(self.along.lerp((point - *earlier).unit(), 0.25).unit());
        }
        self.note(point);
    }

    fn note(&mut self, point: Point) {
        let last = self.touched[self.touched.len() - 1];
        // What lies between two touches that are far apart may yet be a gap.
        let between = match last.distance(point) {
            ..=1.5 => Evidence::Touched,
            ..=2.6 => Evidence::Beside,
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
