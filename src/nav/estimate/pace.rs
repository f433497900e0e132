//! The speed of steady running, which shows the gait that the game is really in.

use super::{Estimator, Gait, Stride};

/// A pace is measured over at least this long, to tell one gait from another.
const PACE_LEAST_S: f64 = 0.9;
/// Noisier readings need longer.
const PACE_S_PER_NOISE_M: f64 = 4.0;
/// But the inputs are not kept for much longer than this.
const PACE_LONGEST_S: f64 = 2.6;
/// The keys must have been held for this long beforehand, to get up to speed.
const RUN_UP_S: f64 = 0.3;
/// The record of inputs must reach at least this far back, or the run-up is unknown.
const LEAST_RUN_UP_S: f64 = 0.25;
/// Travel further than this from the way asked for is a slide along something.
const STRAIGHT_COSINE: f64 = 0.95;
/// If at half time it was further than this from half way, something held it up.
const UNEVEN_SHARE: f64 = 0.12;

impl Estimator {
    /// The gait and speed of the last second or two, if it was spent going steadily forward.
    pub fn steady_pace(&self) -> Option<(Gait, f64)> {
        let track = &self.position.as_ref()?.track;
        let now = track.latest();
        let window_s = (PACE_LEAST_S + PACE_S_PER_NOISE_M * track.noise_m()).min(PACE_LONGEST_S);
        let then = track
            .unbroken()
            .find(|sample| sample.t <= now.t - window_s)?;
        let stride = Some(Stride {
            offset_deg: 0.0,
            gait: self.gait,
        });
        let mut sent = self
            .inputs
            .between(then.t - self.motion.delay_s() - RUN_UP_S, f64::INFINITY);
        let first = sent.next()?.0;
        let is_steady = first.stride == stride
            && first.t < then.t - LEAST_RUN_UP_S
            && sent.all(|(sent, _)| sent.stride == stride);
        let (made, asked) = (now.smooth - then.smooth, now.expected - then.expected);
        let is_straight = made.unit().dot(asked.unit()) > STRAIGHT_COSINE;
        let halfway = track.at((then.t + now.t) / 2.0).0;
        let is_even = halfway.distance(then.smooth.lerp(now.smooth, 0.5))
            < UNEVEN_SHARE * made.length() + track.doubt_m();
        (is_steady && is_straight && is_even).then(|| (self.gait, made.length() / (now.t - then.t)))
    }
}
