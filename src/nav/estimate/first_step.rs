//! The step forward that swings the body to the camera, while nothing is known of where that points.

use super::inputs::Stride;

/// The body has swung after a step this long...
const SWUNG_S: f64 = 0.3;
/// ...and nearly so after this long, which has to do when a fall cuts the step short.
const NEARLY_SWUNG_S: f64 = 0.2;
/// A tap this long turns the body most of the way, and hardly moves it.
const TAP_S: f64 = 0.1;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct FirstStep {
    /// Forward was down for this long in all...
    length_s: f64,
    /// ...and then went down or up at this time.
    since_t: f64,
    is_down: bool,
    has_resumed: bool,
}

impl FirstStep {
    /// Takes in what was sent at `t`. Anything but a plain step forward spoils it.
    pub fn note(&mut self, t: f64, counts: i32, stride: Option<Stride>) {
        if counts != 0 || stride.is_some_and(|it| it.offset_deg != 0.0) {
            *self = Self::default();
        } else if self.is_down != stride.is_some() {
            (self.length_s, self.since_t) = (self.length_s(t), t);
            self.is_down = stride.is_some();
            self.has_resumed |= self.is_down && self.length_s > 0.0;
        }
    }

    pub fn is_long_enough(&self, t: f64) -> bool {
        self.length_s(t) >= SWUNG_S
    }

    /// If it has been one tap so far, for how long the key has been up.
    pub fn since_tap_s(&self, t: f64) -> Option<f64> {
        let is_tap = !self.has_resumed && self.length_s(t) >= TAP_S - 1e-9;
        is_tap.then_some(if self.is_down { 0.0 } else { t - self.since_t })
    }

    /// Whether the key came up with the body in mid-swing, where it then holds still.
    pub fn is_cut_short(&self) -> bool {
        !self.is_down && self.length_s > 0.0 && self.length_s < NEARLY_SWUNG_S
    }

    /// Whether the heading at `t` is the one that the step has left.
    pub fn is_over_by(&self, t: f64) -> bool {
        !self.is_down && self.since_t <= t && self.length_s >= NEARLY_SWUNG_S
    }

    fn length_s(&self, t: f64) -> f64 {
        self.length_s + if self.is_down { t - self.since_t } else { 0.0 }
    }
}
