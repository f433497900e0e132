//! The step forward that swings the body to the camera, while nothing is known of where that points.

use super::inputs::Stride;

/// The body has swung after a step this long...
const SWUNG_S: f64 = 0.3;
/// ...and nearly so after this long, which has to do when a fall cuts the step short.
const NEARLY_SWUNG_S: f64 = 0.2;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct FirstStep {
    /// Forward was down for this long in all...
    length_s: f64,
    /// ...and then went down or up at this time.
    since_t: f64,
    is_down: bool,
}

impl FirstStep {
    /// Takes in what was sent at `t`. Anything but a plain step forward spoils it.
    pub fn note(&mut self, t: f64, counts: i32, stride: Option<Stride>) {
        if counts != 0 || stride.is_some_and(|it| it.offset_deg != 0.0) {
            *self = Self::default();
        } else if self.is_down != stride.is_some() {
            (self.length_s, self.since_t) = (self.length_s(t), t);
            self.is_down = stride.is_some();
        }
    }

    pub fn is_long_enough(&self, t: f64) -> bool {
        self.length_s(t) >= SWUNG_S
    }

    /// Whether the heading at `t` is the one that the step has left.
    pub fn is_over_by(&self, t: f64) -> bool {
        !self.is_down && self.since_t <= t && self.length_s >= NEARLY_SWUNG_S
    }

    fn length_s(&self, t: f64) -> f64 {
        self.length_s + if self.is_down { t - self.since_t } else { 0.0 }
    }
}
