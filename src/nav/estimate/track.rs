//! The recent positions, smoothed, with wild readings left out.

use std::collections::VecDeque;

use crate::geo::Point;

/// Longer than the feed's lag and period together.
const KEPT_S: f64 = 9.0;
/// A jump longer than this must be read three times to be believed, not two.
const LONG_JUMP_M: f64 = 12.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Sample {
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
pub(super) enum Verdict {
    Followed,
    /// Too far from the last to be acted on yet.
    Doubted,
    /// The character really is somewhere else.
    Jumped,
}

#[derive(Clone, Debug)]
pub(super) struct Track {
    samples: VecDeque<Sample>,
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
        let first = Sample {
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

    pub fn latest(&self) -> Sample {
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

    pub fn has_history(&self) -> bool {
        self.samples.len() > 1
    }

    /// Whether the track cannot say where the character was at `t`: it was unseen then, or has jumped since.
    pub fn is_broken_at(&self, t: f64) -> bool {
        let next = self.samples.partition_point(|sample| sample.t < t);
        let pair = self
            .samples
            .get(next.wrapping_sub(1))
            .zip(self.samples.get(next));
        self.unbroken_t > t.max(self.samples[0].t)
            || pair.is_some_and(|(before, after)| after.t - before.t > 0.5)
    }

    /// The samples since the last jump, newest first.
    pub fn unbroken(&self) -> impl Iterator<Item = &Sample> {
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

    pub fn observe(&mut self, t: f64, raw: Point, expected: &Expected) -> Verdict {
        let last = self.latest();
        let reach_m = 0.8 + 5.0 * self.noise_m() + 1.3 * expected.top_speed * (t - last.t).min(1.0);
        if raw.distance(last.smooth) > reach_m {
            return self.doubt(t, raw, reach_m);
        }
        self.doubted = None;

        let predicted = last.smooth + expected.step * expected.freedom;
        let surprise = raw - predicted;
        self.learn_noise(surprise);
        self.variance += expected.variance;
        // Surprises that all point one way are not noise: something is in the way.
        self.mean_surprise = self.mean_surprise.lerp(surprise, 0.35);
        let excess_m = self.mean_surprise.length() - 1.15 * self.noise_m();
        self.variance += excess_m.max(0.0).powi(2);

        let gain = self.variance / (self.variance + self.noise_variance);
        self.variance *= 1.0 - gain;
        let smooth = predicted + surprise * gain;
        let walked_m = smooth
            .distance(last.smooth)
            .min(1.5 * expected.step.length());
        self.push(Sample {
            t,
            raw,
            smooth,
            travelled_m: last.travelled_m + walked_m,
            expected: last.expected + expected.step,
        });
        Verdict::Followed
    }

    /// Takes `raw` as it is, with no link to what came before.
    pub fn restart(&mut self, t: f64, raw: Point) {
        self.push(Sample {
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

    fn doubt(&mut self, t: f64, raw: Point, reach_m: f64) -> Verdict {
        let readings = match self.doubted {
            Some((earlier, readings)) if earlier.distance(raw) <= reach_m => readings + 1,
            _ => 1,
        };
        let needed = if raw.distance(self.latest().smooth) > LONG_JUMP_M {
            3
        } else {
            2
        };
        if readings < needed {
            self.doubted = Some((raw, readings));
            return Verdict::Doubted;
        }
        self.restart(t, raw);
        Verdict::Jumped
    }

    /// Noise is the part of the surprise that does not carry over from the last one.
    fn learn_noise(&mut self, surprise: Point) {
        let change = surprise - self.last_surprise;
        self.last_surprise = surprise;
        let variance = (change.dot(change) / 4.0).min(5.0 * self.noise_variance);
        let rate = (2.0 / (self.samples.len() as f64 + 6.0)).max(0.03);
        self.noise_variance += rate * (variance - self.noise_variance);
        self.noise_variance = self.noise_variance.clamp(4e-4, 1.0);
    }

    fn push(&mut self, sample: Sample) {
        self.samples.push_back(sample);
        while self.samples.len() > 2 && self.samples[1].t < sample.t - KEPT_S {
            self.samples.pop_front();
        }
    }
}
