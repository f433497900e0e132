//! Ups and downs on a map with heights: a jump in time for each step, and no fall that would hurt.

use super::context::Context;
use super::driver::Driver;
use super::ground::Ground;
use super::steering::Intent;
use crate::config::BodyConfig;
use crate::geo::Point;

/// A jump takes about this long to lift the feet over a step, in seconds.
const RISE_S: f64 = 0.28;
/// Some games jump only as the key goes down, so it is let up for a tick after this long.
const LONGEST_PRESS_S: f64 = 0.6;
/// The ground ahead is looked at this often, in metres.
const PROBE_M: f64 = 0.15;
/// Feet that are within this of a step's top are as good as on it, in metres.
const CLEARED_M: f64 = 0.3;

/// Feet that are no higher than this above the ground are on it, in metres.
const LANDED_M: f64 = 0.15;
/// The keys come up if this much further, past where the character would stop, is a long way down.
const FALL_AHEAD_M: f64 = 0.4;
/// Bounds the work for a forecast of absurd length.
const MAX_PROBES: f64 = 100.0;

/// The way that the character is about to go.
struct Approach {
    /// Where it was last seen, and the height of its feet if the pose gives that promptly.
    seen: Point,
    feet_m: Option<f64>,
    /// Where it will be when a key that is pressed now takes effect.
    soon: Point,
    /// Where it will be by the top of a jump from there.
    later: Point,
}

impl Approach {
    /// Whether to jump: mostly, if a step is coming that is too high to walk up and low enough to jump.
    fn needs_jump(&self, ground: &Ground, body: &BodyConfig) -> bool {
        let height = |at| ground.height_at(at);
        // With nothing under it, it is in deep water, where jumping is swimming.
        let under_m = height(self.seen).or_else(|| ground.support_m(self.seen, f64::INFINITY));
        let Some(mut level_m) = under_m else {
            return true;
        };
        let mut feet_m = self.feet_m.unwrap_or(level_m);
        let way = (self.later - self.soon).unit();
        let (front, side) = (way * body.radius_m, way.to_right() * body.radius_m);
        let probes = |from: Point, to: Point| {
            let count = (from.distance(to) / PROBE_M).ceil().clamp(1.0, MAX_PROBES);
            (1..=count as u32).map(move |index| from.lerp(to, f64::from(index) / count))
        };
        for at in probes(self.seen, self.soon).chain(probes(self.soon, self.later)) {
            let tops = [front, front + side, front - side].map(|edge| height(at + edge));
            let in_reach = |top_m: &f64| top_m - level_m <= body.jump_m;
            let Some(top_m) = tops.into_iter().flatten().filter(in_reach).reduce(f64::max) else {
                continue;
            };
            if top_m - level_m > body.step_m && feet_m < top_m - CLEARED_M {
                return true;
            }
            if top_m < level_m {
                feet_m = feet_m.min(top_m);
            }
            level_m = top_m;
        }
        false
    }
}

/// Works the jump key, and keeps track of a flight.
#[derive(Clone, Debug, Default)]
pub(super) struct Climber {
    pressed_s: Option<f64>,
    /// When it last wanted to jump.
    wanted_s: Option<f64>,
    /// The highest that the feet have been since they were last seen on the ground.
    peak_m: Option<f64>,
}

impl Climber {
    /// Jumps if a step is coming.
    pub fn climb(&mut self, intent: Intent, cx: &Context, driver: &mut Driver) {
        let Some(seen) = cx
            .estimator
            .position()
            .filter(|_| cx.map.grid.has_heights())
        else {
            return;
        };
        let soon = cx.outlook().position;
        let run_up_m = (cx.estimator.speed(intent.gait) * RISE_S).min(intent.to_go_m);
        let approach = Approach {
            seen,
            feet_m: cx.feet_m(),
            soon,
            later: soon + intent.bearing.step() * run_up_m,
        };
        let is_wanted = approach.needs_jump(&cx.ground, &cx.config.body);
        driver.is_jumping = self.press(is_wanted, cx.clock.now_s);
    }

    /// Undoes this tick's move if it would end in a fall that hurts, whichever handler asked for it.
    ///
    /// Steps of a metre add up: a jump at the top of a stair sails over half of it.
    pub fn guard_falls(&mut self, cx: &Context, driver: &mut Driver) {
        let (ground, body, estimator) = (&cx.ground, &cx.config.body, &cx.estimator);
        let seen = estimator.position().unwrap_or_default();
        let Some(feet_m) = cx.feet_m().or(ground.height_at(seen)) else {
            return;
        };
        let support_m = ground.support_m(seen, feet_m + body.step_m);
        self.watch(feet_m, support_m);
        // With nothing under it, as in deep water, it must be let find its way out.
        let Some(way) = support_m.and(driver.way(estimator)) else {
            return;
        };
        let ahead = cx.outlook().rest + way * FALL_AHEAD_M;
        let from_m = self.fall_from_m(feet_m, body.jump_m, cx.clock.now_s);
        let lands_m = ground.support_m(ahead, f64::INFINITY);
        if lands_m.is_none_or(|lands_m| from_m - lands_m > body.drop_m.max(body.step_m)) {
            driver.halt();
        }
    }

    /// Whether the key is to be down on this tick.
    fn press(&mut self, is_wanted: bool, now_s: f64) -> bool {
        let since_s = self.pressed_s.unwrap_or(now_s);
        self.pressed_s = (is_wanted && now_s - since_s < LONGEST_PRESS_S).then_some(since_s);
        self.wanted_s = is_wanted.then_some(now_s).or(self.wanted_s);
        self.pressed_s.is_some()
    }

    /// Takes in the height of the feet, and of the ground under them.
    fn watch(&mut self, feet_m: f64, support_m: Option<f64>) {
        let is_down = support_m.is_none_or(|support_m| feet_m - support_m < LANDED_M);
        self.peak_m = Some(
            self.peak_m
                .filter(|_| !is_down)
                .map_or(feet_m, |peak_m| peak_m.max(feet_m)),
        );
    }

    /// The height that a fall would be from, with a jump that the pose may not show yet.
    fn fall_from_m(&self, feet_m: f64, jump_m: f64, now_s: f64) -> f64 {
        let is_rising = self
            .wanted_s
            .is_some_and(|wanted_s| now_s - wanted_s < RISE_S);
        let peak_m = self.peak_m.unwrap_or(feet_m);
        if is_rising {
            peak_m.max(feet_m + jump_m)
        } else {
            peak_m
        }
    }

    /// Whether a step may be slowing the character, so that its pace says nothing of its speed.
    pub fn is_at_step(&self, now_s: f64) -> bool {
        self.wanted_s
            .is_some_and(|wanted_s| now_s - wanted_s < LONGEST_PRESS_S)
    }
}
