//! The trip's time, which stands still during a pause.

/// A longer silence than this, while moving, is the caller's pause and not a slow tick.
const GAP_S: f64 = 1.0;
/// A tick counts for at least this share of the average, so that a change of pace shows soon.
const LEAST_WEIGHT: f64 = 0.1;

#[derive(Clone, Debug)]
pub(super) struct Clock {
    /// The caller's clock.
    pub t: f64,
    /// Seconds since the trip began, pauses left out.
    pub now_s: f64,
    /// The length of the last tick.
    pub elapsed_s: f64,
    /// How long the next tick is likely to be.
    pub tick_s: f64,
    ticks: u32,
}

impl Clock {
    pub fn new(tick_s: f64) -> Self {
        Self {
            t: 0.0,
            now_s: 0.0,
            elapsed_s: 0.0,
            tick_s,
            ticks: 0,
        }
    }

    /// Moves on to `t`; returns whether there was a gap. A gap counts only
    /// when `is_waiting`, since waits have time limits.
    pub fn advance(&mut self, t: f64, is_paused: bool, is_waiting: bool) -> bool {
        let t = if t.is_finite() { t } else { self.t };
        let step_s = if self.ticks == 0 {
            0.0
        } else {
            (t - self.t).max(0.0)
        };
        let is_gap = step_s > GAP_S;
        if step_s > 0.0 && !is_gap {
            let rate = (1.0 / f64::from(self.ticks)).max(LEAST_WEIGHT);
            self.tick_s += rate * (step_s - self.tick_s);
        }
        self.elapsed_s = match (is_paused, is_gap && !is_waiting) {
            (true, _) => 0.0,
            (false, true) => GAP_S,
            (false, false) => step_s,
        };
        self.t = if self.ticks == 0 { t } else { t.max(self.t) };
        self.now_s += self.elapsed_s;
        self.ticks = self.ticks.saturating_add(1);
        is_gap
    }
}
