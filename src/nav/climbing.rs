//! Ups and downs on a terrain: a jump in time for each step, and no fall that would hurt.

use super::context::Context;
use super::driver::Driver;
use super::ground::{Foothold, Passage};
use super::steering::Intent;
use crate::geo::Point;

/// A jump takes about this long to lift the feet over a step, in seconds.
pub(super) const RISE_S: f64 = 0.28;
/// Some games jump only as the key goes down, so it is let up for a tick after this long.
const LONGEST_PRESS_S: f64 = 0.6;
/// Feet that are within this of a step's top are as good as on it, in metres.
const CLEARED_M: f64 = 0.3;

/// Feet that are no higher than this above the ground are on it, in metres.
const LANDED_M: f64 = 0.15;
/// The keys come up if this much further, past where the character would stop, is a long way down.
const FALL_AHEAD_M: f64 = 0.4;

/// Whether a body that goes from `seen` to `later` meets a step that it has to jump.
fn needs_jump(seen: Point, later: Point, cx: &Context) -> bool {
    let ground = &cx.ground;
    // A character that is held up is lower than it was reckoned to be.
    let reckoned = cx.reckoned_feet.filter(|_| !cx.estimator.is_blocked());
    let known_m = cx.feet_m().or(reckoned.map(|it| it.height_m));
    // With nothing under it, it is in deep water, where jumping is swimming.
    if known_m.is_some_and(|feet_m| ground.support_m(seen, feet_m).is_none()) {
        return true;
    }
    let Some(floor_m) = ground.floor_y() else {
        return false;
    };
    let front = (later - seen).unit() * ground.body.radius_m;
    [0.0, 1.0, -1.0].into_iter().any(|share| {
        let side = front.to_right() * share;
        let way = ground.footholds_along(seen + side, later + front + side);
        let (mut level_m, mut feet_m) = (floor_m, known_m.unwrap_or(floor_m));
        way.take_while(Foothold::is_on_floor).any(|foothold| {
            let top_m = foothold.y().unwrap_or(level_m);
            let is_up = top_m >= std::mem::replace(&mut level_m, top_m);
            if !is_up {
                feet_m = feet_m.min(top_m);
            }
            is_up && foothold.passage == Passage::Hopped && feet_m < top_m - CLEARED_M
        })
    })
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
        let Some(seen) = cx.map.grid.floors().and(cx.estimator.position()) else {
            return;
        };
        let run_up_m = (cx.estimator.speed(intent.gait) * RISE_S).min(intent.to_go_m);
        let later = cx.outlook().position + intent.bearing.step() * run_up_m;
        driver.is_jumping = self.press(needs_jump(seen, later, cx), cx.clock.now_s);
    }

    /// Undoes this tick's move if it would end in a fall that hurts, whichever handler asked for it.
    ///
    /// Steps of a metre add up: a jump at the top of a stair sails over half of it.
    pub fn guard_falls(&mut self, feet_m: f64, cx: &Context, driver: &mut Driver) {
        let (ground, body, estimator) = (&cx.ground, &cx.config.body, &cx.estimator);
        let seen = estimator.position().unwrap_or_default();
        let support_m = ground.support_m(seen, feet_m);
        self.watch(feet_m, support_m);
        self.peak_m = cx.reckoned_feet.map(|it| it.top_m).or(self.peak_m);
        // With nothing under it, as in deep water, it must be let find its way out.
        let Some(way) = support_m.and(driver.way(estimator)) else {
            return;
        };
        let ahead = cx.outlook().rest + way * (FALL_AHEAD_M + estimator.doubt_m());
        let from_m = self.fall_from_m(feet_m, body.jump_m, cx.clock.now_s);
        let lands_m = (ground.landing_m(ahead, feet_m)).or_else(|| ground.support_m(ahead, feet_m));
        if lands_m.is_none_or(|lands_m| from_m - lands_m > body.drop_m.max(body.step_m)) {
            driver.halt();
        }
    }

    /// Whether the key is to be down on this tick.
    pub fn press(&mut self, is_wanted: bool, now_s: f64) -> bool {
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
