//! Where the character is within one step of a minimap that scrolls in whole steps.
//!
//! Such a pose names only a square. So each axis is reckoned from the keys and kept in that square.
//! A scroll shows it to be at an edge, and on an axis with no scroll the feed says where it is.

use std::collections::VecDeque;

use super::HeldSample;
use crate::geo::Point;
use crate::nav::ground::{Ground, Passage};

/// A feed's sample is of a moment within this of the one that its lag points to.
const LAG_SPREAD_S: f64 = 0.3;
/// It says where an axis was only if that moved less than this, in steps, over that time.
const STEADY_SHARE: f64 = 0.3;
const KEPT_S: f64 = 4.0;
/// After standing for this long, the latest sample is of where it stands.
const RESTED_S: f64 = 2.0;
/// Until then, the reckoning is off by about this share of a step.
const DOUBT_SHARE: f64 = 0.12;
/// A scroll that no key explains puts it no more than this share of a step past the edge.
const PAST_EDGE_SHARE: f64 = 0.1;
/// It is kept this far inside its square, so that it is in that cell of a map too.
const INSIDE_M: f64 = 0.01;

#[derive(Clone, Debug)]
pub(super) struct BetweenScrolls {
    step_m: f64,
    sync_seq: u64,
    square: [f64; 2],
    /// Never empty. The latest is last.
    trail: VecDeque<(f64, [f64; 2])>,
    scrolled_t: [f64; 2],
    asked_t: f64,
    /// When the last sample that was taken in had come.
    fed_t: f64,
}

impl BetweenScrolls {
    pub fn new(t: f64, square: Point, step_m: f64, sync_seq: u64) -> Self {
        Self {
            step_m,
            sync_seq,
            square: square.into(),
            trail: VecDeque::from([(t, square.into())]),
            scrolled_t: [f64::NEG_INFINITY; 2],
            asked_t: f64::NEG_INFINITY,
            fed_t: f64::NEG_INFINITY,
        }
    }

    pub fn follows_on(&self, sync_seq: u64) -> bool {
        self.sync_seq == sync_seq
    }

    pub fn seen_t(&self) -> f64 {
        self.latest().0
    }

    fn latest(&self) -> (f64, [f64; 2]) {
        self.trail[self.trail.len() - 1]
    }

    /// Takes in the middle of the `square` that is seen at `t`, after the keys `asked` for a step.
    pub fn follow(&mut self, t: f64, square: Point, asked: Point) {
        if asked.length() > INSIDE_M {
            self.asked_t = t;
        }
        let (square, asked) = (<[f64; 2]>::from(square), <[f64; 2]>::from(asked));
        let mut at = self.latest().1;
        for axis in 0..2 {
            at[axis] += asked[axis];
            let scroll_m = square[axis] - self.square[axis];
            if scroll_m.abs() > self.step_m / 2.0 {
                let edge = square[axis] - scroll_m.signum() * self.step_m / 2.0;
                let most_m = asked[axis].abs().max(PAST_EDGE_SHARE * self.step_m);
                let reckoned_m = ((at[axis] - edge) * scroll_m.signum()).clamp(0.0, most_m);
                at[axis] = edge + scroll_m.signum() * reckoned_m.midpoint(most_m / 2.0);
                self.scrolled_t[axis] = t;
            }
        }
        self.square = square;
        self.trail.push_back((t, at));
        while self.trail.pop_front_if(|it| it.0 < t - KEPT_S).is_some() {}
    }

    /// How far off it may be, on each axis.
    pub fn doubt_m(&self) -> f64 {
        let still_t = self.asked_t.max(self.scrolled_t[0]).max(self.scrolled_t[1]);
        f64::from(self.seen_t() - still_t < RESTED_S) * DOUBT_SHARE * self.step_m
    }

    pub fn heed(&mut self, sample: HeldSample, lag_s: f64) {
        let ((now_t, at), truth) = (self.latest(), <[f64; 2]>::from(sample.at.ground()));
        let is_new = std::mem::replace(&mut self.fed_t, sample.arrived_t) != sample.arrived_t;
        let taken_t = sample.arrived_t - lag_s;
        for axis in 0..2 {
            let around = self
                .trail
                .iter()
                .filter(|it| (it.0 - taken_t).abs() <= LAG_SPREAD_S);
            let span =
                (around.map(|it| [it.1[axis]; 2])).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
            let is_telling = |&[low, high]: &[f64; 2]| {
                is_new
                    && high - low < STEADY_SHARE * self.step_m
                    && self.scrolled_t[axis] < taken_t - LAG_SPREAD_S
            };
            let then = match now_t - self.asked_t.max(self.scrolled_t[axis]) >= RESTED_S {
                true => Some(at[axis]),
                false => span
                    .filter(is_telling)
                    .map(|[low, high]| low.midpoint(high)),
            };
            if let Some(then) =
                then.filter(|_| (truth[axis] - self.square[axis]).abs() <= self.step_m / 2.0)
            {
                (self.trail.iter_mut()).for_each(|it| it.1[axis] += truth[axis] - then);
            }
        }
    }

    /// Keeps it in its square and out of the walls round that, and says where it is.
    pub fn settle(&mut self, ground: &Ground) -> Point {
        let (square, last) = (Point::from(self.square), self.trail.len() - 1);
        let own = ground.foothold_at(square);
        let room_m = |way: Point| {
            let beside = ground.grid().cell_at(square + way * self.step_m);
            let is_wall = own.is_on_floor() && ground.step(own, beside).passage == Passage::Wall;
            let body_m = if is_wall {
                ground.body.radius_m
            } else {
                INSIDE_M
            };
            (self.step_m / 2.0 - body_m).max(0.0)
        };
        let at = &mut self.trail[last].1;
        for (axis, way) in [Point::new(1.0, 0.0), Point::new(0.0, 1.0)]
            .into_iter()
            .enumerate()
        {
            let middle = self.square[axis];
            at[axis] = at[axis].clamp(middle - room_m(way * -1.0), middle + room_m(way));
        }
        Point::from(*at)
    }
}
