//! Cancels odometry drift on the move.
//!
//! A feed sample is late, but it says where the character truly was. Laid
//! against the track at that moment, it measures the drift. The lag and the
//! rate of drift are estimated with it, so the correction holds between samples.

use super::kalman::Kalman;
use super::track::Track;
use crate::geo::Point;

const X: usize = 0;
const Z: usize = 1;
const SCALE: usize = 2;
const ROTATION: usize = 3;
/// Drift in a fixed direction, for each metre travelled.
const BIAS_X: usize = 4;
const BIAS_Z: usize = 5;
const LAG: usize = 6;
const COUNT: usize = 7;

const RATE_DEVIATION: f64 = 0.01;
const WANDER_M2_PER_M: f64 = 6e-4;
const RATE_WANDER_PER_M: f64 = 1.5e-7;
const FEED_NOISE_M: f64 = 0.06;
const LAG_RANGE_S: (f64, f64) = (-0.2, 3.5);

#[derive(Clone, Debug)]
pub(super) struct Drift {
    filter: Kalman<COUNT>,
    /// How much the lag varies from one sample to the next, squared.
    jitter_s2: f64,
    /// What the last sample said that could not be believed alone.
    dissent: Option<Point>,
    /// By how much recent samples were missed, beyond their noise. The filter can be sure and wrong.
    miss_m: f64,
}

impl Drift {
    pub fn new(offset: Point, learned_lag_s: Option<f64>) -> Self {
        let (lag_s, lag_doubt_s) = learned_lag_s.map_or((0.7, 0.9), |lag_s| (lag_s, 0.1));
        let rate = RATE_DEVIATION;
        Self {
            filter: Kalman::new(
                [
                    offset.x,
                    offset.z,
                    0.0,
                    0.0,
                    0.0,
                    0.0,
                    lag_s.clamp(LAG_RANGE_S.0, LAG_RANGE_S.1),
                ],
                [0.15, 0.15, rate, rate, rate, rate, lag_doubt_s],
            ),
            jitter_s2: 0.03 * 0.03,
            dissent: None,
            miss_m: 0.0,
        }
    }

    /// What to add to the track to get the true position.
    pub fn offset(&self) -> Point {
        Point::new(self.filter.mean[X], self.filter.mean[Z])
    }

    /// How far the offset may be wrong along the unit step `axis`.
    pub fn doubt_m(&self, axis: Point) -> f64 {
        let doubt_m = self
            .filter
            .variance(&weights(axis, Point::default(), 0.0))
            .sqrt();
        doubt_m
            .max(0.7 * self.miss_m)
            .max(self.dissent.map_or(0.0, |dissent| dissent.length() / 2.0))
    }

    pub fn lag_s(&self) -> f64 {
        self.filter.mean[LAG]
    }

    pub fn lag_doubt_s(&self) -> f64 {
        (self.filter.deviation(LAG).powi(2) + self.jitter_s2).sqrt()
    }

    pub fn advance(&mut self, step: Point, length_m: f64) {
        for (axis, along, across, bias) in
            [(X, step.x, step.z, BIAS_X), (Z, step.z, -step.x, BIAS_Z)]
        {
            self.filter.advance(axis, SCALE, along);
            self.filter.advance(axis, ROTATION, across);
            self.filter.advance(axis, bias, length_m);
            self.filter.loosen(axis, WANDER_M2_PER_M * length_m);
        }
        for rate in [SCALE, ROTATION, BIAS_X, BIAS_Z] {
            self.filter.loosen(rate, RATE_WANDER_PER_M * length_m);
        }
    }

    /// The offset is known afresh, and says nothing of the rate of drift.
    pub fn reset(&mut self, offset: Point, doubt_m: f64) {
        self.filter.reset(X, offset.x, doubt_m);
        self.filter.reset(Z, offset.z, doubt_m);
        (self.dissent, self.miss_m) = (None, 0.0);
    }

    /// The offset has been measured at rest.
    pub fn fix(&mut self, offset: Point) {
        for axis in [Point::new(1.0, 0.0), Point::new(0.0, 1.0)] {
            let weights = weights(axis, Point::default(), 0.0);
            let surprise = (offset - self.offset()).dot(axis);
            let noise = 0.1 * 0.1;
            if surprise * surprise > 9.0 * (self.filter.variance(&weights) + noise) {
                return self.reset(offset, 0.12);
            }
            self.filter.update(&weights, surprise, noise);
        }
        (self.dissent, self.miss_m) = (None, 0.0);
    }

    /// Takes in a feed sample that came at `arrived_t`, give or take `timing_s`.
    pub fn observe(&mut self, truth: Point, arrived_t: f64, timing_s: f64, track: &Track) {
        let Some(lag_s) = self.match_lag_s(truth, arrived_t, track) else {
            return;
        };
        let then_t = arrived_t - lag_s;
        if track.is_broken_at(then_t) {
            return;
        }
        let (then, travelled_then_m) = track.at(then_t);
        let velocity = (track.at(then_t + 0.1).0 - track.at(then_t - 0.1).0) * 5.0;
        let since = track.latest().smooth - then;
        let since_m = track.latest().travelled_m - travelled_then_m;

        let along = if velocity.length() > 0.3 {
            velocity.unit()
        } else {
            Point::new(1.0, 0.0)
        };
        let timing_s2 = self.jitter_s2 + timing_s * timing_s;
        let axes = [along, along.to_right()].map(|axis| {
            let mut weights = weights(axis, since, since_m);
            let speed = velocity.dot(axis);
            weights[LAG] = -speed;
            // On a bend, an error of timing shows across the track as well.
            let noise = FEED_NOISE_M.powi(2)
                + track.doubt_m().powi(2)
                + timing_s2 * (speed * speed + 0.02 * velocity.dot(velocity));
            (weights, (truth - then).dot(axis) - speed * lag_s, noise)
        });
        let surprises = axes.map(|(weights, measured, _)| measured - self.filter.expect(&weights));
        let sizes = [0, 1].map(|index| {
            surprises[index].powi(2) / (self.filter.variance(&axes[index].0) + axes[index].2)
        });
        if velocity.length() > 3.0 {
            self.jitter_s2 *= 1.0 + 0.2 * (sizes[0].min(9.0) - 0.8);
            self.jitter_s2 = self.jitter_s2.clamp(2e-4, 0.16);
        }
        let excess_m = |index: usize| surprises[index].abs() - 2.0 * axes[index].2.sqrt();
        self.miss_m = (0.6 * self.miss_m).max(excess_m(0).max(excess_m(1)).min(3.0));
        let surprise = along * surprises[0] + along.to_right() * surprises[1];
        if sizes[0].max(sizes[1]) > 14.0 && !self.accept_dissent(surprise) {
            return;
        }
        self.dissent = None;
        self.filter.loosen(LAG, 1e-5);
        for (weights, measured, noise) in axes {
            self.filter
                .update(&weights, measured - self.filter.expect(&weights), noise);
        }
        self.filter.mean[LAG] = self.lag_s().clamp(LAG_RANGE_S.0, LAG_RANGE_S.1);
    }

    /// A small surprise, or a large one twice running, means that the offset has slipped.
    fn accept_dissent(&mut self, surprise: Point) -> bool {
        let size_m = surprise.length();
        let is_repeated = self
            .dissent
            .is_some_and(|earlier| earlier.distance(surprise) < 1.0 + 0.5 * size_m);
        if size_m > 1.2 && !is_repeated {
            self.dissent = Some(surprise);
            return false;
        }
        self.filter.loosen(X, size_m * size_m);
        self.filter.loosen(Z, size_m * size_m);
        // Part of the slip may already have been taken for a rate.
        for rate in [SCALE, ROTATION, BIAS_X, BIAS_Z] {
            self.filter
                .loosen(rate, (RATE_DEVIATION * size_m.min(2.0) / 2.0).powi(2));
        }
        self.filter.loosen(LAG, (0.03 * size_m).min(0.1).powi(2));
        true
    }

    /// Searches the track for the moment that a sample shows. If several fit,
    /// the sample only narrows down the lag, and `None` is returned.
    fn match_lag_s(&mut self, truth: Point, arrived_t: f64, track: &Track) -> Option<f64> {
        let (mean_s, doubt_s) = (self.lag_s(), self.lag_doubt_s());
        let least = (mean_s - 3.5 * doubt_s).max(LAG_RANGE_S.0);
        let most = (mean_s + 3.5 * doubt_s).min(LAG_RANGE_S.1);
        let scatter = self.filter.deviation(X).powi(2) + self.filter.deviation(Z).powi(2) + 0.05;
        let fits: Vec<(f64, Point, f64)> = (0..=120)
            .map(|step| {
                let lag_s = least + (most - least) * f64::from(step) / 120.0;
                let miss = truth - (track.at(arrived_t - lag_s).0 + self.offset());
                (
                    lag_s,
                    miss,
                    miss.dot(miss) / scatter + ((lag_s - mean_s) / doubt_s).powi(2),
                )
            })
            .collect();
        let &(best_s, best_miss, best) = fits.iter().min_by(|a, b| a.2.total_cmp(&b.2))?;
        let mean = |of: &dyn Fn(f64, Point) -> f64| {
            let weight = |misfit: f64| libm::exp((best - misfit) / 2.0);
            let sum: f64 = fits
                .iter()
                .map(|&(lag_s, miss, misfit)| weight(misfit) * of(lag_s, miss))
                .sum();
            sum / fits.iter().map(|fit| weight(fit.2)).sum::<f64>()
        };
        let spread_s = mean(&|lag_s, _| (lag_s - best_s).powi(2)).sqrt();
        if doubt_s < 0.15 || spread_s < 0.08 || best > 14.0 {
            return Some(best_s);
        }
        let is_at_rest = mean(&|_, miss| miss.distance(best_miss)) < 0.03;
        let lag_s = mean(&|lag_s, _| lag_s);
        self.filter
            .reset(LAG, lag_s, (1.3 * spread_s).min(self.filter.deviation(LAG)));
        is_at_rest.then_some(best_s)
    }
}

/// Picks out the offset along `axis` as it was before the step `since`, of length `since_m`.
fn weights(axis: Point, since: Point, since_m: f64) -> [f64; COUNT] {
    let (scale, rotation) = (since.dot(axis), since.to_right().dot(axis));
    [
        axis.x,
        axis.z,
        -scale,
        -rotation,
        -since_m * axis.x,
        -since_m * axis.z,
        0.0,
    ]
}
