//! Noticing a fall: the picture goes, and the character comes back on ground that it had just left.
//!
//! After a mere drop-out it is further on, and a teleport or a shove leaves the picture alone.
//! After a freeze it is where it was, and then gets on.

use std::collections::VecDeque;

use super::context::Context;
use crate::geo::{Bearing, Point};

/// The trip fails at this many falls, or at this many within `SAME_PLACE_M`.
const MOST_FALLS: usize = 8;
const MOST_AT_ONE_PLACE: usize = 3;
const SAME_PLACE_M: f64 = 1.5;
/// A game puts the character back no further than it walked in this long.
const TRAIL_S: f64 = 6.0;
const TRAIL_STEP_M: f64 = 0.3;
/// The way that it was going is taken over this much of the trail.
const WAY_M: f64 = 1.0;
/// A shorter loss of the picture is a missed frame.
const LEAST_BLANK_S: f64 = 0.3;
/// The picture goes within this long of the last position, a frozen frame included.
const LAST_SEEN_S: f64 = 0.7;
/// It is back on its trail within this distance and twice the doubt.
const ON_TRAIL_M: f64 = 1.5;
/// It has been put back if it is this far behind where it was last seen, and three times the noise.
const PUT_BACK_M: f64 = 0.6;
/// Coming back no further on, or this far short of where it should have slid to, is a bump or
/// a freeze, unless it comes back so this many times running...
const SHORT_M: f64 = 0.8;
const SHORT_RETURNS: u32 = 3;
/// ...and gains less than this in all.
const GAINED_M: f64 = 0.3;
/// The water begins this share of the way from where it was last seen to where it should have
/// stopped, and at least this far on.
const BEYOND_SHARE: f64 = 0.5;
const BEYOND_M: f64 = 0.3;

#[derive(Clone, Debug, Default)]
pub(super) struct Falls {
    /// Where it has fallen since the goal was set.
    pub places: Vec<Point>,
    trail: VecDeque<(f64, Point)>,
    blank: Option<Blank>,
    /// Where the character has come back no further on, and how many times running.
    suspect: Option<(Point, u32)>,
}

/// A time with no picture of the world.
#[derive(Clone, Copy, Debug)]
struct Blank {
    began_t: f64,
    last_t: f64,
    seen: Point,
    /// Where the keys that had been pressed should have left it.
    rest: Point,
    /// The way that it faced, if it was on the move with nothing holding it up.
    pressed: Option<Point>,
    /// Whether the picture went altogether, and did not merely stand still.
    has_gone: bool,
}

/// What a tick shows of the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PoseView {
    Fresh,
    Frozen,
    Gone,
}

impl Falls {
    /// Takes in a tick on foot. Returns the place of a fall, on the tick that shows it.
    pub fn watch(&mut self, picture: PoseView, was_moving: bool, cx: &Context) -> Option<Point> {
        let (at, t) = (cx.estimator.position()?, cx.clock.t);
        if picture != PoseView::Fresh {
            // What moved the character may have come before, as when a teleport cost the locator its trust.
            if self.blank.is_none()
                && cx.estimator.seen_t() < t - cx.estimator.pose_age_s() - LAST_SEEN_S
            {
                return None;
            }
            let blank = self.blank.get_or_insert_with(|| Blank {
                began_t: t,
                last_t: t,
                seen: at,
                rest: cx.outlook().rest,
                pressed: (cx.estimator.heading().map(Bearing::step))
                    .filter(|_| was_moving && !cx.estimator.is_blocked()),
                has_gone: false,
            });
            blank.last_t = t;
            blank.has_gone |= picture == PoseView::Gone;
            return None;
        }
        if self
            .blank
            .is_some_and(|blank| cx.estimator.seen_t() <= blank.began_t)
        {
            return None;
        }
        let fall = self
            .blank
            .take()
            .and_then(|blank| self.judge(blank, at, cx));
        if fall.is_some() || cx.estimator.jumped() {
            self.trail.clear();
        }
        if self
            .trail
            .back()
            .is_none_or(|(_, last)| last.distance(at) >= TRAIL_STEP_M)
        {
            self.trail.push_back((t, at));
            while self
                .trail
                .get(1)
                .is_some_and(|&(then, _)| then < t - TRAIL_S)
            {
                self.trail.pop_front();
            }
        }
        self.places.extend(fall);
        fall
    }

    /// What happens next is not the navigator's doing, or not on foot.
    pub fn look_away(&mut self) {
        self.trail.clear();
        self.blank = None;
    }

    pub fn are_too_many(&self) -> bool {
        let near_last = |last: &Point| {
            self.places
                .iter()
                .filter(|at| at.distance(*last) < SAME_PLACE_M)
                .count()
        };
        self.places.len() >= MOST_FALLS
            || self.places.last().map_or(0, near_last) >= MOST_AT_ONE_PLACE
    }

    fn judge(&mut self, blank: Blank, at: Point, cx: &Context) -> Option<Point> {
        let Blank { seen, rest, .. } = blank;
        let trail = || self.trail.iter().rev().map(|&(_, point)| point);
        let off_trail_m = trail().map(|point| point.distance(at)).reduce(f64::min)?;
        if blank.last_t - blank.began_t < LEAST_BLANK_S
            || off_trail_m > ON_TRAIL_M + 2.0 * cx.estimator.doubt_m()
        {
            return None;
        }
        let from = trail().find(|point| point.distance(seen) >= WAY_M);
        let way = from.map(|from| (seen - from).unit()).or(blank.pressed)?;
        let put_back_m = at.distance(at.nearest_on(seen, rest)) - off_trail_m;
        let is_short = blank.has_gone
            && blank.pressed.is_some()
            && (at - seen).dot(way) < ((rest - seen).dot(way) - SHORT_M).max(0.0);
        let is_fall = put_back_m > PUT_BACK_M + 3.0 * cx.estimator.noise_m()
            || is_short && self.keeps_returning(at, way);
        is_fall.then(|| seen + way * (BEYOND_SHARE * seen.distance(rest)).max(BEYOND_M))
    }

    /// Takes in a return to `at`, going `way`, that was not behind where the picture went.
    fn keeps_returning(&mut self, at: Point, way: Point) -> bool {
        let is_here = |&(first, _): &(Point, u32)| {
            first.distance(at) < SAME_PLACE_M && (at - first).dot(way) < GAINED_M
        };
        let (first, returns) = self.suspect.filter(is_here).unwrap_or((at, 0));
        self.suspect = Some((first, returns + 1));
        returns + 1 >= SHORT_RETURNS
    }
}
