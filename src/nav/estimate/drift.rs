//! Cancels odometry drift on the move.
//!
//! A feed sample is late, but it says where the character truly was. Laid
//! against the track at that moment, it measures the drift. The lag and the
//! rate of drift are estimated with it, so the correction holds between samples.

use std::ops::RangeInclusive;

use super::kalman::{Kalman, PLAUSIBLE_VARIANCES, clamp_to};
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

/// Even a locator that has just anchored may be off by this much.
pub(super) const ANCHOR_DOUBT_M: f64 = 0.15;
/// Odometry may err steadily by this share of the way, in scale, rotation and bias each.
const RATE_DOUBT_SHARE: f64 = 0.01;
/// The drift that no steady rate explains.
const WANDER_M2_PER_M: f64 = 6e-4;
/// Variance added to each rate, since none stays the same over a long way.
const RATE_WANDER_PER_M: f64 = 1.5e-7;
/// The doubt is at least this much of the recent miss, which lay along one axis only.
const MISS_DOUBT_SHARE: f64 = 0.7;

/// A measurement at rest is free of lag, but not of this much noise.
const FIX_NOISE_M: f64 = 0.1;
/// One that overrules the filter has nothing to bear it out, so it is doubted a little more.
const LONE_FIX_DOUBT_M: f64 = 0.12;

/// The first guess at how late the feed is.
pub(super) const USUAL_LAG_S: f64 = 0.7;
/// Feeds differ widely, so the guess must rule out little.
pub(super) const UNTRIED_LAG_DOUBT_S: f64 = 0.9;
/// A lag from an earlier trip may have changed a little.
const LEARNED_LAG_DOUBT_S: f64 = 0.1;
/// With less doubt than this, the lag picks out one moment of the track.
pub(super) const KNOWN_LAG_S: f64 = 0.15;
/// It may be below zero, since the track is late too.
const LAG_RANGE_S: RangeInclusive<f64> = -0.2..=3.5;
/// The first guess at how much the lag varies: a frame or two.
const USUAL_JITTER_S: f64 = 0.03;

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
        let (lag_s, lag_doubt_s) = learned_lag_s
            .map_or((USUAL_LAG_S, UNTRIED_LAG_DOUBT_S), |lag_s| {
                (lag_s, LEARNED_LAG_DOUBT_S)
            });
        let (anchor, rate) = (ANCHOR_DOUBT_M, RATE_DOUBT_SHARE);
        Self {
            filter: Kalman::new(
                [
                    offset.x,
                    offset.z,
                    0.0,
                    0.0,
                    0.0,
                    0.0,
                    clamp_to(lag_s, LAG_RANGE_S),
                ],
                [anchor, anchor, rate, rate, rate, rate, lag_doubt_s],
            ),
            jitter_s2: USUAL_JITTER_S * USUAL_JITTER_S,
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
            .max(MISS_DOUBT_SHARE * self.miss_m)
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
            let noise = FIX_NOISE_M * FIX_NOISE_M;
            if surprise * surprise > PLAUSIBLE_VARIANCES * (self.filter.variance(&weights) + noise)
            {
                return self.reset(offset, LONE_FIX_DOUBT_M);
            }
            self.filter.update(&weights, surprise, noise);
        }
        (self.dissent, self.miss_m) = (None, 0.0);
    }
}

/// A sample's own error, apart from its timing.
const FEED_NOISE_M: f64 = 0.06;
/// Velocity is read over this much track: enough to span a few readings, and little of a bend.
const VELOCITY_SPAN_S: f64 = 0.2;
/// Any slower, the direction of travel is only noise.
const MOVING_M_PER_S: f64 = 0.3;
/// On a bend, this much of an error of timing shows across the track as well.
const BEND_VARIANCE_SHARE: f64 = 0.02;
/// Doubt added with each sample, so that a lag that changes can be followed.
const LAG_WANDER_S2: f64 = 1e-5;

/// Only above this speed does an error of timing stand out from the noise.
const JITTER_SHOWS_M_PER_S: f64 = 3.0;
/// How much one sample moves the jitter, so that it takes several to change it.
const JITTER_STEP_SHARE: f64 = 0.2;
/// The jitter settles where squared surprises average this: under 1, to err towards doubt.
const JITTER_AIM_VARIANCES: f64 = 0.8;
/// The jitter is learned by multiplying, so it must neither vanish nor run away.
const JITTER_RANGE_S2: RangeInclusive<f64> = 2e-4..=0.16;

/// A surprise is a miss only as far as it passes this many times the noise.
const MISS_NOISES: f64 = 2.0;
/// What is left of a miss after each sample, so that a few good ones clear it.
const MISS_KEPT_SHARE: f64 = 0.6;
/// The cap keeps one wild sample from leaving a lasting doubt.
const MOST_MISS_M: f64 = 3.0;

/// A squared surprise beyond this is no noise: the offset has slipped, or the sample is wrong.
const WILD_VARIANCES: f64 = 14.0;
/// A slip up to this is believed at once, since being wrong about it costs little.
const SMALL_SLIP_M: f64 = 1.2;
/// Two surprises this close show the same slip.
const SAME_SLIP_M: f64 = 1.0;
/// They may differ by this much of their size as well, since the slip may still be growing.
const SAME_SLIP_SHARE: f64 = 0.5;
/// A slip of this size puts the rates in as much doubt as at the start.
const FULL_SLIP_M: f64 = 2.0;
/// Part of a slip may have been taken for lag, which is doubted by this much.
const SLIP_LAG_S_PER_M: f64 = 0.03;
/// The cap keeps a large slip from undoing what is known of the lag.
const MOST_SLIP_LAG_S: f64 = 0.1;

impl Drift {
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
        let velocity = (track.at(then_t + VELOCITY_SPAN_S / 2.0).0
            - track.at(then_t - VELOCITY_SPAN_S / 2.0).0)
            * (1.0 / VELOCITY_SPAN_S);
        let since = track.latest().smooth - then;
        let since_m = track.latest().travelled_m - travelled_then_m;

        let along = if velocity.length() > MOVING_M_PER_S {
            velocity.unit()
        } else {
            Point::new(1.0, 0.0)
        };
        let timing_s2 = self.jitter_s2 + timing_s * timing_s;
        let axes = [along, along.to_right()].map(|axis| {
            let mut weights = weights(axis, since, since_m);
            let speed = velocity.dot(axis);
            weights[LAG] = -speed;
            let noise = FEED_NOISE_M.powi(2)
                + track.doubt_m().powi(2)
                + timing_s2 * (speed * speed + BEND_VARIANCE_SHARE * velocity.dot(velocity));
            (weights, (truth - then).dot(axis) - speed * lag_s, noise)
        });
        let surprises = axes.map(|(weights, measured, _)| measured - self.filter.expect(&weights));
        let sizes = [0, 1].map(|index| {
            surprises[index].powi(2) / (self.filter.variance(&axes[index].0) + axes[index].2)
        });
        if velocity.length() > JITTER_SHOWS_M_PER_S {
            self.jitter_s2 *= 1.0
                + JITTER_STEP_SHARE * (sizes[0].min(PLAUSIBLE_VARIANCES) - JITTER_AIM_VARIANCES);
            self.jitter_s2 = clamp_to(self.jitter_s2, JITTER_RANGE_S2);
        }
        let excess_m = |index: usize| surprises[index].abs() - MISS_NOISES * axes[index].2.sqrt();
        self.miss_m =
            (MISS_KEPT_SHARE * self.miss_m).max(excess_m(0).max(excess_m(1)).min(MOST_MISS_M));
        let surprise = along * surprises[0] + along.to_right() * surprises[1];
        if sizes[0].max(sizes[1]) > WILD_VARIANCES && !self.accept_dissent(surprise) {
            return;
        }
        self.dissent = None;
        self.filter.loosen(LAG, LAG_WANDER_S2);
        for (weights, measured, noise) in axes {
            self.filter
                .update(&weights, measured - self.filter.expect(&weights), noise);
        }
        self.filter.confine(LAG, LAG_RANGE_S);
    }

    /// A small surprise, or a large one twice running, means that the offset has slipped.
    fn accept_dissent(&mut self, surprise: Point) -> bool {
        let size_m = surprise.length();
        let is_repeated = self.dissent.is_some_and(|earlier| {
            earlier.distance(surprise) < SAME_SLIP_M + SAME_SLIP_SHARE * size_m
        });
        if size_m > SMALL_SLIP_M && !is_repeated {
            self.dissent = Some(surprise);
            return false;
        }
        self.filter.loosen(X, size_m * size_m);
        self.filter.loosen(Z, size_m * size_m);
        // Part of the slip may already have been taken for a rate.
        for rate in [SCALE, ROTATION, BIAS_X, BIAS_Z] {
            self.filter.loosen(
                rate,
                (RATE_DOUBT_SHARE * size_m.min(FULL_SLIP_M) / FULL_SLIP_M).powi(2),
            );
        }
        self.filter.loosen(
            LAG,
            (SLIP_LAG_S_PER_M * size_m).min(MOST_SLIP_LAG_S).powi(2),
        );
        true
    }
}

/// Lags are tried this far to each side of the one believed, which leaves out next to none.
const MATCH_DEVIATIONS: f64 = 3.5;
/// Enough that, over the whole range of lags, a step is about a frame.
const MATCH_STEPS: u32 = 120;
/// Even at the right moment, the feed and the track differ by their noise.
const MATCH_NOISE_M2: f64 = 0.05;
/// Moments that fit and lie this close together are one moment.
const SHARP_MATCH_S: f64 = 0.08;
/// If the moments that fit are this close in space, it does not matter which is right.
const STILL_M: f64 = 0.03;
/// The fits need not form one bell curve, so their spread understates the doubt.
const MATCH_DOUBT_FACTOR: f64 = 1.3;

impl Drift {
    /// Searches the track for the moment that a sample shows. If several fit,
    /// the sample only narrows down the lag, and `None` is returned.
    fn match_lag_s(&mut self, truth: Point, arrived_t: f64, track: &Track) -> Option<f64> {
        let (mean_s, doubt_s) = (self.lag_s(), self.lag_doubt_s());
        let least = (mean_s - MATCH_DEVIATIONS * doubt_s).max(*LAG_RANGE_S.start());
        let most = (mean_s + MATCH_DEVIATIONS * doubt_s).min(*LAG_RANGE_S.end());
        let scatter =
            self.filter.deviation(X).powi(2) + self.filter.deviation(Z).powi(2) + MATCH_NOISE_M2;
        let fits: Vec<(f64, Point, f64)> = (0..=MATCH_STEPS)
            .map(|step| {
                let lag_s = least + (most - least) * f64::from(step) / f64::from(MATCH_STEPS);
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
        if doubt_s < KNOWN_LAG_S || spread_s < SHARP_MATCH_S || best > WILD_VARIANCES {
            return Some(best_s);
        }
        let is_at_rest = mean(&|_, miss| miss.distance(best_miss)) < STILL_M;
        let lag_s = mean(&|lag_s, _| lag_s);
        self.filter.reset(
            LAG,
            lag_s,
            (MATCH_DOUBT_FACTOR * spread_s).min(self.filter.deviation(LAG)),
        );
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
