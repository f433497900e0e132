//! The recent positions, smoothed, with wild readings left out.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use super::kalman::clamp_to;
use crate::geo::Point;

/// Longer than the feed's lag and period together.
const KEPT_S: f64 = 9.0;
/// Across a longer gap between readings, a straight line is no guide to the way taken.
const LONGEST_GAP_S: f64 = 0.5;

#[derive(Clone, Copy, Debug)]
pub(super) struct TrackSample {
    pub t: f64,
    pub raw: Point,
    pub smooth: Point,
    /// The length of the way here.
    pub travelled_m: f64,
    /// The sum of the steps that the inputs should have caused.
    pub expected: Point,
}

/// The step that should have happened since the last sample.
pub(super) struct Expected {
    pub step: Point,
    /// The part of `step` that obstacles have lately let through.
    pub freedom: f64,
    pub variance: f64,
    pub top_speed: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TrackOutcome {
    Followed,
    /// Too far from the last to be acted on yet.
    Doubted,
    /// The character really is somewhere else.
    Jumped,
}

#[derive(Clone, Debug)]
pub(super) struct Track {
    samples: VecDeque<TrackSample>,
    /// The first sample since the last jump.
    unbroken_t: f64,
    variance: f64,
    noise_variance: f64,
    last_surprise: Point,
    mean_surprise: Point,
    doubted: Option<(Point, u32)>,
}

impl Track {
    pub fn new(t: f64, at: Point, noise_m: f64) -> Self {
        let first = TrackSample {
            t,
            raw: at,
            smooth: at,
            travelled_m: 0.0,
            expected: Point::default(),
        };
        Self {
            samples: VecDeque::from([first]),
            unbroken_t: t,
            variance: noise_m * noise_m,
            noise_variance: noise_m * noise_m,
            last_surprise: Point::default(),
            mean_surprise: Point::default(),
            doubted: None,
        }
    }

    pub fn latest(&self) -> TrackSample {
        self.samples[self.samples.len() - 1]
    }

    /// How much single readings scatter, on each axis.
    pub fn noise_m(&self) -> f64 {
        self.noise_variance.sqrt()
    }

    /// How far the smoothed position may be off, on each axis.
    pub fn doubt_m(&self) -> f64 {
        self.variance.sqrt()
    }

    /// Whether the last reading was too far from the track to be taken in.
    pub fn is_disputed(&self) -> bool {
        self.doubted.is_some()
    }

    /// For how long readings have agreed with each other.
    pub fn unbroken_s(&self) -> f64 {
        self.latest().t - self.unbroken_t
    }

    /// Whether the track cannot say where the character was at `t`: it was unseen then, or has jumped since.
    pub fn is_broken_at(&self, t: f64) -> bool {
        let next = self.samples.partition_point(|sample| sample.t < t);
        let pair = self
            .samples
            .get(next.wrapping_sub(1))
            .zip(self.samples.get(next));
        self.unbroken_t > t.max(self.samples[0].t)
            || pair.is_some_and(|(before, after)| after.t - before.t > LONGEST_GAP_S)
    }

    /// The samples since the last jump, newest first.
    pub fn unbroken(&self) -> impl Iterator<Item = &TrackSample> {
        self.samples
            .iter()
            .rev()
            .take_while(|sample| sample.t >= self.unbroken_t)
    }

    /// The position at `t` and the way travelled by then, held still beyond the ends.
    pub fn at(&self, t: f64) -> (Point, f64) {
        let next = self.samples.partition_point(|sample| sample.t < t);
        let after = self.samples[next.min(self.samples.len() - 1)];
        let before = self.samples[next.saturating_sub(1)];
        let share = if after.t > before.t {
            (t - before.t) / (after.t - before.t)
        } else {
            0.0
        };
        let travelled_m = before.travelled_m + (after.travelled_m - before.travelled_m) * share;
        (before.smooth.lerp(after.smooth, share), travelled_m)
    }
}

/// A reading may be this far from the last even at rest, so that a nudge is no jump.
const REACH_SLACK_M: f64 = 0.8;
/// The reach grows by this many times the noise, so that noise is no jump either.
const REACH_NOISES: f64 = 5.0;
/// The reach allows for a top speed that is this many times the one believed.
const REACH_SPEED_FACTOR: f64 = 1.3;
/// The reach grows for no longer than this, or a gap in the readings would excuse any jump.
const REACH_LONGEST_S: f64 = 1.0;
/// One wild reading may be a glitch, so a jump takes this many to be believed.
const JUMP_READINGS: u32 = 2;
/// A longer jump does more harm if it is wrongly believed.
const LONG_JUMP_M: f64 = 12.0;
/// So it takes this many.
const LONG_JUMP_READINGS: u32 = 3;

/// The newest surprise's part in their running mean, which should show an obstacle in a few
/// readings.
const BIAS_NEWEST_SHARE: f64 = 0.35;
/// Noise alone seldom takes that mean beyond this many times its own size.
const BIAS_NOISES: f64 = 1.15;
/// No more than this many times the step asked for counts as travel, so jitter at rest adds none.
const MOST_WALKED_FACTOR: f64 = 1.5;

/// One reading counts for no more than this, so that a bump is not taken for noise.
const NOISE_OUTLIER_VARIANCES: f64 = 5.0;
/// The first guess at the noise weighs as this many readings, so the first few do not swing it.
const NOISE_GUESS_READINGS: f64 = 6.0;
/// Each reading has at least this part in the noise, which may change.
const NOISE_LEAST_SHARE: f64 = 0.03;
/// The floor keeps a perfect locator from making the track too sure, and the ceiling still lets a
/// jump show.
const NOISE_RANGE_M2: RangeInclusive<f64> = 4e-4..=1.0;

impl Track {
    pub fn observe(&mut self, t: f64, raw: Point, expected: &Expected) -> TrackOutcome {
        let last = self.latest();
        let reach_m = REACH_SLACK_M
            + REACH_NOISES * self.noise_m()
            + REACH_SPEED_FACTOR * expected.top_speed * (t - last.t).min(REACH_LONGEST_S);
        if raw.distance(last.smooth) > reach_m {
            return self.doubt(t, raw, reach_m);
        }
        self.doubted = None;

        let predicted = last.smooth + expected.step * expected.freedom;
        let surprise = raw - predicted;
        self.learn_noise(surprise);
        self.variance += expected.variance;
        // Surprises that all point one way are not noise: something is in the way.
        self.mean_surprise = self.mean_surprise.lerp(surprise, BIAS_NEWEST_SHARE);
        let excess_m = self.mean_surprise.length() - BIAS_NOISES * self.noise_m();
        self.variance += excess_m.max(0.0).powi(2);

        let gain = self.variance / (self.variance + self.noise_variance);
        self.variance *= 1.0 - gain;
        let smooth = predicted + surprise * gain;
        let walked_m = smooth
            .distance(last.smooth)
            .min(MOST_WALKED_FACTOR * expected.step.length());
        self.push(TrackSample {
            t,
            raw,
            smooth,
            travelled_m: last.travelled_m + walked_m,
            expected: last.expected + expected.step,
        });
        TrackOutcome::Followed
    }

    /// Takes `raw` as it is, with no link to what came before.
    pub fn restart(&mut self, t: f64, raw: Point) {
        self.push(TrackSample {
            t,
            raw,
            smooth: raw,
            ..self.latest()
        });
        self.unbroken_t = t;
        self.variance = self.noise_variance;
        self.mean_surprise = Point::default();
        self.last_surprise = Point::default();
        self.doubted = None;
    }

    fn doubt(&mut self, t: f64, raw: Point, reach_m: f64) -> TrackOutcome {
        let readings = match self.doubted {
            Some((earlier, readings)) if earlier.distance(raw) <= reach_m => readings + 1,
            _ => 1,
        };
        let needed = if raw.distance(self.latest().smooth) > LONG_JUMP_M {
            LONG_JUMP_READINGS
        } else {
            JUMP_READINGS
        };
        if readings < needed {
            self.doubted = Some((raw, readings));
            return TrackOutcome::Doubted;
        }
        self.restart(t, raw);
        TrackOutcome::Jumped
    }

    /// Noise is the part of the surprise that does not carry over from the last one.
    fn learn_noise(&mut self, surprise: Point) {
        let change = surprise - self.last_surprise;
        self.last_surprise = surprise;
        // The change holds the noise of two readings, on two axes.
        let variance =
            (change.dot(change) / 4.0).min(NOISE_OUTLIER_VARIANCES * self.noise_variance);
        let rate =
            (2.0 / (self.samples.len() as f64 + NOISE_GUESS_READINGS)).max(NOISE_LEAST_SHARE);
        self.noise_variance += rate * (variance - self.noise_variance);
        self.noise_variance = clamp_to(self.noise_variance, NOISE_RANGE_M2);
    }

    fn push(&mut self, sample: TrackSample) {
        self.samples.push_back(sample);
        while self.samples.len() > 2 && self.samples[1].t < sample.t - KEPT_S {
            self.samples.pop_front();
        }
    }
}
