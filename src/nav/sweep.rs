//! Feeling along an unmapped obstacle for its end, or for a gap.
//!
//! The character leans into the obstacle at an angle, so that it slides along
//! and falls through the first opening. That finds in seconds a gap that
//! probing from a distance would step over.

use super::driver::Driver;
use super::estimate::Gait;
use super::ground::{BODY_RADIUS_M, Ground};
use super::recovery::Surroundings;
use crate::geo::Point;

/// Steep enough to drop into a gap; and shallow enough to get along a ragged edge.
const LEANS_DEG: [f64; 2] = [48.0, 22.0];
/// The obstacle's cells lie this far from the middle of a body that touches it.
pub(super) const CONTACT_M: f64 = BODY_RADIUS_M + 0.45;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SweepEnd {
    /// Past the obstacle.
    Through,
    /// At a corner, or at the end of passable ground.
    Cornered,
    /// The obstacle goes on.
    FarEnough,
}

#[derive(Clone, Debug)]
pub(super) struct Sweep {
    /// Unit steps along the obstacle and into it.
    along: Point,
    into: Point,
    limit_m: f64,
    start: Point,
    /// The last place at which the character is known to have touched it, and when.
    contact: (Point, f64),
    /// How many times it has caught on something without getting further.
    snags: u32,
    is_ragged: bool,
    step_out_until_s: f64,
    /// Stretches of the obstacle found so far.
    pub found: Vec<(Point, Point)>,
}

impl Sweep {
    /// Sweeps from `at` along an obstacle that lies `into` it, on the side that has been seen less.
    pub fn new(
        at: Point,
        into: Point,
        onward: Point,
        limit_m: f64,
        now_s: f64,
        ground: &Ground,
    ) -> Self {
        let promise = |along: Point| {
            let seen = ground
                .touched_near(at, 7.0)
                .filter(|&cell| (cell - at).dot(along) > 1.0);
            let room_m = ground.passable_run_m(at - into * 0.4, along, limit_m);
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
            limit_m,
            start: at,
            contact: (at, now_s),
            snags: 0,
            is_ragged: false,
            step_out_until_s: now_s,
            found: Vec::new(),
        }
    }

    /// Where the obstacle was last touched, and the way that it runs on from there.
    pub fn frontier(&self) -> (Point, Point) {
        (self.contact.0 + self.into * CONTACT_M, self.along)
    }

    pub fn swept_m(&self) -> f64 {
        self.start.distance(self.contact.0)
    }

    pub fn advance(&mut self, around: &Surroundings, driver: &mut Driver) -> Option<SweepEnd> {
        if let Some(end) = self.watch(around) {
            return Some(end);
        }
        let lean_deg = if around.now_s < self.step_out_until_s {
            -50.0
        } else {
            LEANS_DEG[usize::from(self.is_ragged)]
        };
        driver.head(self.push(lean_deg).bearing(), Gait::Run, around.estimator);
        None
    }

    fn push(&self, lean_deg: f64) -> Point {
        let (sin, cos) = libm::sincos(lean_deg.to_radians());
        self.along * cos + self.into * sin
    }

    fn watch(&mut self, around: &Surroundings) -> Option<SweepEnd> {
        let (last, last_s) = self.contact;
        let step = around.seen - last;
        let (along_m, into_m) = (step.dot(self.along), step.dot(self.into));
        let noise_m = around.estimator.noise_m();
        let lean = libm::tan(LEANS_DEG[usize::from(self.is_ragged)].to_radians());
        let is_free = around.estimator.headway().is_some_and(|headway| {
            headway.made.length() > 0.8 * headway.asked.length()
                && headway.made.unit().dot(headway.asked.unit()) > 0.95
        });
        if into_m > 1.3 + noise_m && is_free || into_m > 3.0 {
            return Some(SweepEnd::Through);
        }
        if along_m > 1.2 + 2.0 * noise_m && into_m < 0.55 * lean * along_m {
            self.slide_to(around.seen, around.now_s);
        } else if around.now_s - last_s.max(self.step_out_until_s) > 1.1 + around.tick_s {
            if into_m > 1.3 {
                return Some(SweepEnd::Through);
            }
            self.snags += 1;
            if self.snags > 1 {
                return Some(SweepEnd::Cornered);
            }
            self.is_ragged = true;
            self.step_out_until_s = around.now_s + 0.25;
        }
        let lookout_m = 1.0 + around.estimator.speed(Gait::Run) * (0.2 + around.tick_s);
        let beside = around.seen - self.into * 0.4;
        let room_m = around.ground.passable_run_m(beside, self.along, lookout_m);
        // A mapped wall stops the character by itself, and the gap may be right beside it.
        let ends_at = beside + self.along * room_m;
        if room_m < lookout_m && (room_m < 0.8 || !around.ground.is_wall_at(ends_at)) {
            return Some(SweepEnd::Cornered);
        }
        (self.swept_m() >= self.limit_m).then_some(SweepEnd::FarEnough)
    }

    fn slide_to(&mut self, at: Point, now_s: f64) {
        let last = self.contact.0;
        self.found
            .push((last + self.into * CONTACT_M, at + self.into * CONTACT_M));
        // The obstacle need not lie square to the route, nor be straight.
        let along = self.along.lerp((at - last).unit(), 0.4).unit();
        let side = self.along.to_right().dot(self.into).signum();
        (self.along, self.into) = (along, along.to_right() * side);
        self.contact = (at, now_s);
        self.snags = 0;
    }
}
