//! What a map's heights add to moving on foot.

use super::walking::Intent;
use crate::nav::Navigator;
use crate::nav::climbing::{Approach, RISE_S};

/// The keys come up if this much further, past where the character would stop, is a long way down.
const FALL_AHEAD_M: f64 = 0.4;

impl Navigator {
    /// Jumps if a step is coming.
    pub(super) fn climb(&mut self, intent: Intent) {
        let Some(seen) = self
            .estimator
            .position()
            .filter(|_| self.map.grid.has_heights())
        else {
            return;
        };
        let soon = self.estimator.outlook(self.clock.t).position;
        let run_up_m = (self.estimator.speed(intent.gait) * RISE_S).min(intent.to_go_m);
        let approach = Approach {
            seen,
            feet_m: self.feet_m,
            soon,
            later: soon + intent.bearing.step() * run_up_m,
        };
        let is_wanted = approach.needs_jump(&self.ground, &self.config.body);
        self.driver.is_jumping = self.walking.climber.press(is_wanted, self.clock.now_s);
    }

    /// Undoes this tick's move if it would end in a fall that hurts, whichever handler asked for it.
    ///
    /// Steps of a metre add up: a jump at the top of a stair sails over half of it.
    pub(super) fn guard_falls(&mut self) {
        let (ground, body) = (&self.ground, &self.config.body);
        let seen = self.estimator.position().unwrap_or_default();
        let Some(feet_m) = self.feet_m.or(ground.height_at(seen)) else {
            return;
        };
        let support_m = ground.support_m(seen, feet_m + body.step_m);
        let climber = &mut self.walking.climber;
        climber.watch(feet_m, support_m);
        // With nothing under it, as in deep water, it must be let find its way out.
        let (Some(_), Some(stride), Some(camera)) =
            (support_m, self.driver.stride(), self.estimator.camera())
        else {
            return;
        };
        let turn_deg = f64::from(self.driver.mouse[0]) * self.estimator.degrees_per_count();
        let way = camera.turned(turn_deg + stride.offset_deg).step();
        let ahead = self.estimator.outlook(self.clock.t).rest + way * FALL_AHEAD_M;
        let from_m = climber.fall_from_m(feet_m, body.jump_m, self.clock.now_s);
        let lands_m = ground.support_m(ahead, f64::INFINITY);
        if lands_m.is_none_or(|lands_m| from_m - lands_m > body.drop_m.max(body.step_m)) {
            self.driver.halt();
        }
    }
}
