//! Notices a lack of progress, and keeps the budgets that progress refunds.

use crate::config::StuckConfig;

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
    pub replans: u32,
    pub recoveries: u32,
}

impl Progress {
    pub fn observe(&mut self, remaining_m: f64, config: &StuckConfig) {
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
                (self.replans, self.recoveries) = (0, 0);
            }
            Some(_) => {}
        }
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
    pub fn is_stuck(&self, expects_obstacle: bool, config: &StuckConfig) -> bool {
        self.trying_s >= config.window_s
            || (expects_obstacle || self.recoveries > 0)
                && self.blocked_s >= 0.3
                && self.trying_s >= 0.7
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
