//! Notices a lack of progress, and keeps the budgets that progress refunds.

use super::context::Context;
use crate::config::StuckConfig;

/// Each obstacle, or failure of a zip line, earns the trip this much more time...
const SETBACK_S: f64 = 25.0;
/// ...up to this many of them.
const MAX_SETBACKS: u32 = 16;
/// An obstacle met this near to one that is known is taken for more of the same.
pub(super) const SAME_OBSTACLE_M: f64 = 8.0;
/// Where an obstacle is expected, pushing for this long is more than a brush with it...
const BLOCKED_S: f64 = 0.3;
/// ...once the character has had this long to get going.
const SHORT_WINDOW_S: f64 = 0.7;

#[derive(Clone, Debug, Default)]
pub(super) struct Progress {
    /// The distance left when the stuck window opened.
    window_m: Option<f64>,
    /// Time spent trying since then.
    trying_s: f64,
    /// How long the character has been pushing against something.
    blocked_s: f64,
    /// The least distance left so far. Only beating it is new progress, so
    /// going back and forth earns nothing.
    best_m: Option<f64>,
    /// The same, by any route to this goal.
    least_m: Option<f64>,
    pub replans: u32,
    pub recoveries: u32,
    pub setbacks: u32,
    /// A flip between two plans must not look like progress, so the next is held to the last.
    pub keeps_best: bool,
    /// When the present goal was set, and the longest that a route to it should take.
    began_s: f64,
    longest_s: f64,
}

impl Progress {
    pub fn observe(&mut self, remaining_m: f64, config: &StuckConfig) {
        self.least_m = Some(self.least_m().min(remaining_m));
        if self
            .window_m
            .is_none_or(|window_m| remaining_m <= window_m - config.distance_m)
        {
            self.window_m = Some(remaining_m);
            self.trying_s = 0.0;
        }
        match self.best_m {
            None => self.best_m = Some(remaining_m),
            Some(best_m) if remaining_m <= best_m - config.refund_m => {
                self.best_m = Some(remaining_m);
                self.refund();
            }
            Some(_) => {}
        }
    }

    pub fn least_m(&self) -> f64 {
        self.least_m.unwrap_or(f64::MAX)
    }

    pub fn try_for(&mut self, length_s: f64, is_blocked: bool) {
        self.trying_s += length_s;
        self.blocked_s = if is_blocked {
            self.blocked_s + length_s
        } else {
            0.0
        };
    }

    /// Ground lost while the camera was being found is not held against the character.
    pub fn excuse(&mut self, remaining_m: f64) {
        self.window_m = self.window_m.map(|window_m| window_m.max(remaining_m));
    }

    /// Where something is already known to be in the way, there is no need to wait out the window.
    pub fn is_stuck(&self, cx: &Context) -> bool {
        self.trying_s >= cx.config.stuck.window_s
            || self.blocked_s >= BLOCKED_S
                && self.trying_s >= SHORT_WINDOW_S
                && self.expects_obstacle(cx)
    }

    pub fn expects_obstacle(&self, cx: &Context) -> bool {
        self.recoveries > 0 || is_by_known_obstacle(cx)
    }

    pub fn is_out_of_time(&self, cx: &Context) -> bool {
        let limit_s = cx.config.nav.time_limit_base_s
            + cx.config.nav.time_limit_factor * self.longest_s
            + SETBACK_S * f64::from(self.setbacks.min(MAX_SETBACKS));
        cx.clock.now_s - self.began_s > limit_s
    }

    pub fn has_given_up(&self, cx: &Context) -> bool {
        self.is_out_of_time(cx) || self.replans > cx.config.nav.max_replans
    }

    /// Time that is not the navigator's to save does not count toward the limit.
    pub fn allow(&mut self, length_s: f64) {
        self.began_s += length_s;
    }

    pub fn refund(&mut self) {
        (self.replans, self.recoveries) = (0, 0);
    }

    /// A new goal has new budgets.
    pub fn begin_again(&mut self, now_s: f64) {
        (self.began_s, self.longest_s) = (now_s, 0.0);
        (self.setbacks, self.keeps_best, self.least_m) = (0, false, None);
        self.refund();
    }

    /// A new route has been taken, which should need no longer than `length_s`.
    pub fn set_out(&mut self, length_s: f64) {
        self.longest_s = self.longest_s.max(length_s);
        match std::mem::take(&mut self.keeps_best) {
            true => self.restart_window(),
            false => self.rebase(),
        }
    }

    pub fn restart_window(&mut self) {
        (self.window_m, self.trying_s, self.blocked_s) = (None, 0.0, 0.0);
    }

    /// The distance left has changed for a reason other than walking.
    pub fn rebase(&mut self) {
        self.restart_window();
        self.best_m = None;
    }
}

pub(super) fn is_by_known_obstacle(cx: &Context) -> bool {
    let is_near = |at| cx.ground.touched_near(at, SAME_OBSTACLE_M).next().is_some();
    cx.estimator.position().is_some_and(is_near)
}
