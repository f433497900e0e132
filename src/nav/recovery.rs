//! The moves that free a stuck character.

use super::brinks::stopping_m;
use super::context::Context;
use super::driver::{Driver, Way};
use super::estimate::Gait;
use super::{Key, RecoveryStep};
use crate::geo::{Bearing, Point};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Move {
    /// Back up by this many metres.
    Back(f64),
    /// Step to the more open side by this many metres.
    Aside(f64),
    /// Run at the route for this many seconds, jumping at the start.
    Leap(f64),
}

/// Attempts past the end repeat the last.
const STEPS: [(RecoveryStep, &[Move]); 3] = [
    (RecoveryStep::Back, &[Move::Back(BACK_M)]),
    (
        RecoveryStep::Sidestep,
        &[Move::Back(UNHOOK_M), Move::Aside(ASIDE_M)],
    ),
    (
        RecoveryStep::Jump,
        &[Move::Leap(FIRST_LEAP_S), Move::Leap(SECOND_LEAP_S)],
    ),
];
/// Far enough back to come at a snag afresh.
const BACK_M: f64 = 1.5;
/// Far enough back that a sidestep does not scrape along the obstacle.
const UNHOOK_M: f64 = 1.0;
/// Far enough aside to clear a post or a small rock.
const ASIDE_M: f64 = 2.0;
/// A leap runs on for long enough to land, and to show whether it got over...
const FIRST_LEAP_S: f64 = 0.9;
/// ...and the second only to land.
const SECOND_LEAP_S: f64 = 0.7;
/// A blind move ends this far short of bad ground, to leave room for the body and its slide...
const MARGIN_M: f64 = 0.7;
/// ...and this many times the doubt...
const MARGIN_DOUBTS: f64 = 2.0;
/// ...and the way made in a tick and this long, as the keys may come up late.
const OVERRUN_S: f64 = 0.1;
/// The sides are compared over this many times the step, since both may have room for one.
const SIDE_SEARCH_FACTOR: f64 = 2.0;
/// A move is timed and not watched, so it is kept short.
const LONGEST_MOVE_S: f64 = 0.7;
/// A shorter move would free nothing.
const SHORTEST_MOVE_M: f64 = 0.1;

/// With more doubt than this in how far the mouse turns, turns against a wall would lose the camera...
const UNTRIED_GAIN_SHARE: f64 = 0.09;
/// ...so the sidestep is made by a turn of this much, clear of the obstacle...
const TRIAL_TURN_DEG: f64 = 110.0;
/// ...and a walk of this long, which shows what it came to.
const TRIAL_WALK_S: f64 = 1.3;

/// How far it is safe to go `way` from `seen`: to a margin short of the end of passable ground.
fn room_m(seen: Point, way: Way, gait: Gait, limit_m: f64, cx: &Context) -> f64 {
    let (estimator, rest) = (&cx.estimator, cx.outlook().rest);
    let Some(camera) = estimator.camera().filter(|_| estimator.is_camera_sure()) else {
        return 0.0;
    };
    let margin_m = MARGIN_M
        + MARGIN_DOUBTS * estimator.doubt_m()
        + estimator.speed(gait) * (cx.clock.tick_s + OVERRUN_S);
    let step = camera.turned(way.offset_deg()).step();
    // The estimate can be a little inside whatever stopped the character.
    let from = if cx.ground.is_wall_at(rest) {
        seen
    } else {
        rest
    };
    (cx.ground.passable_run_m(from, step, limit_m + margin_m) - margin_m).max(0.0)
}

/// One move under way.
#[derive(Clone, Copy, Debug)]
struct TimedMove {
    way: Way,
    /// Where the camera is to point.
    facing: Option<Bearing>,
    gait: Gait,
    until_s: f64,
}

#[derive(Clone, Debug)]
pub(super) struct Recovery {
    pub step: RecoveryStep,
    moves: &'static [Move],
    doing: Option<TimedMove>,
    toward: Bearing,
    /// Which side to take when both are as open.
    favoured: Way,
}

impl Recovery {
    /// Attempt number `attempt`, from 1, for a character trying to go `toward`.
    pub fn new(attempt: u32, toward: Bearing, favoured: Way) -> Self {
        let (step, moves) = STEPS[(attempt as usize).clamp(1, STEPS.len()) - 1];
        Self {
            step,
            moves,
            doing: None,
            toward,
            favoured,
        }
    }

    /// Returns false once it is over.
    pub fn advance(&mut self, seen: Point, cx: &Context, driver: &mut Driver) -> bool {
        loop {
            if let Some(doing) = self.doing.filter(|doing| cx.clock.now_s < doing.until_s) {
                match doing.facing {
                    Some(bearing) => driver.head(bearing, doing.gait, &cx.estimator),
                    None => driver.go(doing.way, doing.gait),
                }
                return true;
            }
            let Some((&next, rest)) = self.moves.split_first() else {
                return false;
            };
            self.moves = rest;
            self.doing = self.begin(next, seen, cx, driver);
        }
    }

    fn begin(
        &self,
        next: Move,
        seen: Point,
        cx: &Context,
        driver: &mut Driver,
    ) -> Option<TimedMove> {
        let (way, wanted_m) = match next {
            Move::Back(wanted_m) => (Way::Back, wanted_m),
            Move::Aside(wanted_m) => {
                let room = |way| room_m(seen, way, Gait::Walk, SIDE_SEARCH_FACTOR * wanted_m, cx);
                let other = if self.favoured == Way::Left {
                    Way::Right
                } else {
                    Way::Left
                };
                let way = if room(other) > room(self.favoured) {
                    other
                } else {
                    self.favoured
                };
                let has_room = |way| room(way) >= wanted_m;
                if cx.estimator.gain_doubt() > UNTRIED_GAIN_SHARE
                    && [Way::Left, Way::Back, Way::Right].into_iter().all(has_room)
                {
                    let hand = if way == Way::Right { 1.0 } else { -1.0 };
                    return Some(TimedMove {
                        way: Way::Forward,
                        facing: Some(self.toward.turned(hand * TRIAL_TURN_DEG)),
                        gait: Gait::Walk,
                        until_s: cx.clock.now_s + TRIAL_WALK_S,
                    });
                }
                (way, wanted_m)
            }
            Move::Leap(length_s) => {
                // Once it is over, or moving freely, another leap would only carry it off the route.
                let is_first = self.doing.is_none();
                if !is_first && !cx.estimator.is_blocked() {
                    return None;
                }
                driver.tap.insert(Key::Jump);
                let margin_m = stopping_m(Gait::Walk, cx.clock.tick_s, &cx.estimator);
                let speed = cx.estimator.speed(Gait::Run);
                let way = self.toward.step();
                let room_m = cx
                    .ground
                    .run_to_brink_m(seen, way, speed * length_s + margin_m);
                return Some(TimedMove {
                    way: Way::Forward,
                    facing: Some(self.toward),
                    gait: Gait::Run,
                    until_s: cx.clock.now_s + (room_m - margin_m) / speed,
                });
            }
        };
        let has_room = room_m(seen, way, Gait::Run, wanted_m, cx) >= wanted_m - 1e-6;
        let gait = if has_room { Gait::Run } else { Gait::Walk };
        let length_m = room_m(seen, way, gait, wanted_m, cx);
        let length_s = (length_m / cx.estimator.speed(gait)).min(LONGEST_MOVE_S);
        // A sprint takes a tick to end before the move can begin.
        let lead_s = if driver.last_gait() == Some(Gait::Sprint) {
            cx.clock.tick_s
        } else {
            0.0
        };
        (length_m > SHORTEST_MOVE_M).then_some(TimedMove {
            way,
            facing: None,
            gait,
            until_s: cx.clock.now_s + lead_s + length_s,
        })
    }
}
