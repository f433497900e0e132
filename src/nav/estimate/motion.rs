//! How the character answers the keys: its speeds, delay, inertia and slide.

use std::ops::RangeInclusive;

use super::camera::CameraEstimate;
use super::inputs::{Gait, Inputs};
use super::kalman::{Kalman, PLAUSIBLE_VARIANCES};
use crate::config::{Config, GaitKey};
use crate::geo::Point;
use crate::nav::Learned;

// The three speeds come first, indexed by gait.
const DELAY: usize = 3;
const INERTIA: usize = 4;
const SLIDE: usize = 5;
/// What the dash that begins a sprint adds to the way, in metres.
const DASH: usize = 6;
const COUNT: usize = 7;
/// It is taken to add that within this long.
const DASH_S: f64 = 0.25;
/// Most of a dash would have been run anyway. The first guess, and its doubt, are this share of it.
const DASH_GAIN_SHARE: f64 = 0.2;
const DASH_RANGE_M: RangeInclusive<f64> = -0.5..=8.0;
/// Whatever was pressed longer ago than this no longer affects the velocity.
const MEMORY_S: f64 = 0.9;

/// A configured speed is only a first guess, and may be off by this much.
const SPEED_DOUBT_SHARE: f64 = 0.15;
/// Until it is measured, a key is taken to act a few frames late.
const USUAL_DELAY_S: f64 = 0.07;
/// Nearly the whole guess, since games and machines differ.
const DELAY_DOUBT_S: f64 = 0.06;
/// The first guess at the delay when it includes the age of a pose.
const UNDATED_DELAY_S: f64 = 0.22;
/// That age is unknown too, so the doubt is greater.
const UNDATED_DELAY_DOUBT_S: f64 = 0.12;
/// The first guess at the time constant of getting up to speed: brisk, as in most games.
const USUAL_INERTIA_S: f64 = 0.1;
/// How far off that may be.
const INERTIA_DOUBT_S: f64 = 0.04;
/// The first guess at the time constant of stopping: a little brisker.
const USUAL_SLIDE_S: f64 = 0.08;
/// How far off that may be.
const SLIDE_DOUBT_S: f64 = 0.03;
/// A figure from an earlier trip keeps this much of the doubt, since the game may have changed.
const LEARNED_DOUBT_SHARE: f64 = 0.5;

/// Beyond these multiples of the configured speed, a collision or a shove is the likelier cause.
const SPEED_FACTOR_RANGE: RangeInclusive<f64> = 0.45..=2.2;
/// No key acts before it is pressed, and a longer delay is likelier an obstacle.
const DELAY_RANGE_S: RangeInclusive<f64> = 0.0..=0.6;
/// Above zero, since it is divided by, and well within [`MEMORY_S`].
const INERTIA_RANGE_S: RangeInclusive<f64> = 0.02..=0.35;
/// Likewise.
const SLIDE_RANGE_S: RangeInclusive<f64> = 0.02..=0.3;

/// The movement that the inputs should have caused, had nothing been in the way.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Travel {
    pub step: Point,
    pub first_velocity: Point,
    pub velocity: Point,
}

/// How the character really moved between two readings.
pub(super) struct Measured {
    pub from_t: f64,
    pub to_t: f64,
    pub step: Point,
    pub noise_m: f64,
}

#[derive(Clone, Debug)]
pub(super) struct Motion {
    filter: Kalman<COUNT>,
    configured: [f64; 3],
    surprises: u32,
}

impl Motion {
    pub fn new(config: &Config, learned: &Learned) -> Self {
        let dashes = config.game.sprint == GaitKey::Tap;
        let dash_m = if dashes {
            DASH_GAIN_SHARE * config.game.dash_m
        } else {
            0.0
        };
        let config = &config.movement;
        let configured = [config.walk_speed, config.run_speed, config.sprint_speed];
        let starts = [
            (None, configured[0], SPEED_DOUBT_SHARE * configured[0]),
            (
                learned.run_speed,
                configured[1],
                SPEED_DOUBT_SHARE * configured[1],
            ),
            (
                learned.sprint_speed,
                configured[2],
                SPEED_DOUBT_SHARE * configured[2],
            ),
            (learned.delay_s, USUAL_DELAY_S, DELAY_DOUBT_S),
            (learned.inertia_s, USUAL_INERTIA_S, INERTIA_DOUBT_S),
            (learned.slide_s, USUAL_SLIDE_S, SLIDE_DOUBT_S),
            (None, dash_m, dash_m),
        ];
        let mean = starts.map(|(learned, guess, _)| learned.unwrap_or(guess));
        let deviations = starts.map(|(learned, _, doubt)| {
            if learned.is_some() {
                doubt * LEARNED_DOUBT_SHARE
            } else {
                doubt
            }
        });
        let mut motion = Self {
            filter: Kalman::new(mean, deviations),
            configured,
            surprises: 0,
        };
        motion.keep_plausible();
        motion
    }

    /// The locator does not say how old its poses are, so their age counts as delay.
    pub fn expect_undated_poses(&mut self) {
        self.filter
            .reset(DELAY, UNDATED_DELAY_S, UNDATED_DELAY_DOUBT_S);
    }

    pub fn speed(&self, gait: Gait) -> f64 {
        self.filter.mean[gait as usize]
    }

    pub fn delay_s(&self) -> f64 {
        self.filter.mean[DELAY]
    }

    pub fn inertia_s(&self) -> f64 {
        self.filter.mean[INERTIA]
    }

    pub fn slide_s(&self) -> f64 {
        self.filter.mean[SLIDE]
    }

    /// How far off the delay and inertia may be, together.
    pub fn timing_doubt_s(&self) -> f64 {
        self.filter
            .variance(&[0.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0])
            .sqrt()
    }

    /// The share by which the present speed may be off.
    pub fn speed_doubt(&self, gait: Gait) -> f64 {
        self.filter.deviation(gait as usize) / self.speed(gait)
    }

    /// The travel that poses seen at `from_t` and `to_t` should show.
    pub fn travel(
        &self,
        inputs: &Inputs,
        camera: &CameraEstimate,
        from_t: f64,
        to_t: f64,
    ) -> Travel {
        travel(&self.filter.mean, inputs, camera, from_t, to_t)
    }
}

/// Each figure is moved this much, in its own unit, to see how the travel depends on it.
const NUDGE: f64 = 0.02;
/// A shorter stretch has no direction to measure along.
const LEAST_TRAVEL_M: f64 = 0.05;
/// A game's speed need not change on the model's curve. The error is this long at the change of
/// speed.
const SHAPE_ERROR_S: f64 = 0.025;
/// Even a steady pace varies by this much from one stretch to the next.
const PACE_NOISE_SHARE: f64 = 0.02;
/// Even with the camera known, the way taken strays by this much.
const AIM_NOISE_DEG: f64 = 2.0;
/// A collision would leave less than this of the travel expected.
const FAIR_PACE_SHARE: f64 = 0.45;
/// One odd stretch may be a bump; this many running are a wrong speed.
const SURPRISES_TO_DOUBT_SPEED: u32 = 3;
/// Doubt added to a speed with each stretch, so that learning never stops.
const SPEED_WANDER_SHARE: f64 = 0.003;
/// The same for the delay.
const DELAY_WANDER_S2: f64 = 1e-6;
/// A gait that was held for less of a stretch had no real part in it.
const LEAST_GAIT_S: f64 = 0.05;

impl Motion {
    /// Refines the figures from a stretch of motion with no wall near.
    pub fn learn(&mut self, inputs: &Inputs, camera: &CameraEstimate, measured: &Measured) {
        let run = |figures: &[f64; COUNT]| {
            travel(figures, inputs, camera, measured.from_t, measured.to_t)
        };
        let expected = run(&self.filter.mean);
        let slopes: [Point; COUNT] = std::array::from_fn(|index| {
            let mut figures = self.filter.mean;
            figures[index] += NUDGE;
            (run(&figures).step - expected.step) * (1.0 / NUDGE)
        });
        let length_m = expected.step.length();
        if length_m < LEAST_TRAVEL_M {
            return;
        }
        let along = expected.step.unit();
        let surprise = measured.step - expected.step;
        let shape_m = SHAPE_ERROR_S * expected.velocity.distance(expected.first_velocity);
        let base = 2.0 * measured.noise_m.powi(2)
            + shape_m.powi(2)
            + (PACE_NOISE_SHARE * length_m).powi(2);
        let aim_m = length_m * (camera.doubt_deg() + AIM_NOISE_DEG).to_radians();
        let axes =
            [(along, base), (along.to_right(), base + aim_m * aim_m)].map(|(axis, noise)| {
                (
                    slopes.map(|slope| slope.dot(axis)),
                    surprise.dot(axis),
                    noise,
                )
            });

        let fits = axes.map(|(weights, surprise, noise)| {
            surprise * surprise <= PLAUSIBLE_VARIANCES * (self.filter.variance(&weights) + noise)
        });
        if fits != [true, true] {
            // Straight on at a fair pace is no collision: the speed is not what was thought.
            let is_free = fits[1] && measured.step.dot(along) > FAIR_PACE_SHARE * length_m;
            self.surprises = if is_free { self.surprises + 1 } else { 0 };
            if self.surprises >= SURPRISES_TO_DOUBT_SPEED {
                self.loosen_speeds(SPEED_DOUBT_SHARE, &axes[0].0);
            }
            return;
        }
        self.surprises = 0;
        self.loosen_speeds(SPEED_WANDER_SHARE, &axes[0].0);
        self.filter.loosen(DELAY, DELAY_WANDER_S2);
        let before = self.filter.clone();
        for (weights, surprise, noise) in axes {
            let explained = self.filter.expect(&weights) - before.expect(&weights);
            self.filter.update(&weights, surprise - explained, noise);
        }
        self.keep_plausible();
    }

    /// Doubts each speed that had a part in the last stretch by `share` more.
    fn loosen_speeds(&mut self, share: f64, weights: &[f64; COUNT]) {
        for (index, speed) in self.configured.into_iter().enumerate() {
            if weights[index].abs() > LEAST_GAIT_S {
                self.filter.loosen(index, (share * speed).powi(2));
            }
        }
    }

    fn keep_plausible(&mut self) {
        let (least, most) = SPEED_FACTOR_RANGE.into_inner();
        for (index, speed) in self.configured.into_iter().enumerate() {
            self.filter.confine(index, least * speed..=most * speed);
        }
        self.filter.confine(DELAY, DELAY_RANGE_S);
        self.filter.confine(INERTIA, INERTIA_RANGE_S);
        self.filter.confine(SLIDE, SLIDE_RANGE_S);
        self.filter.confine(DASH, DASH_RANGE_M);
    }
}

/// The velocity closes on the one asked for at a rate set by the inertia, or the slide.
fn travel(
    figures: &[f64; COUNT],
    inputs: &Inputs,
    camera: &CameraEstimate,
    from_t: f64,
    to_t: f64,
) -> Travel {
    let (from, to) = (from_t - figures[DELAY], to_t - figures[DELAY]);
    let run = |from: f64, to: f64, first_velocity: Point| {
        let mut travel = Travel {
            step: Point::default(),
            first_velocity,
            velocity: first_velocity,
        };
        for (sent, length_s) in inputs.between(from, to) {
            let (asked, lag_s) = match sent.stride {
                Some(stride) => {
                    let way = camera.yaw_at(sent.counts).turned(stride.offset_deg).step();
                    (way * figures[stride.gait as usize], figures[INERTIA])
                }
                None => (Point::default(), figures[SLIDE]),
            };
            let excess = travel.velocity - asked;
            let left = libm::exp(-length_s / lag_s);
            travel.step += asked * length_s + excess * (lag_s * (1.0 - left));
            travel.velocity = asked + excess * left;
            if let Some(sprint_t) = sent.sprint_t {
                let dashing_s = (sprint_t + DASH_S - sent.t).clamp(0.0, length_s);
                travel.step += asked.unit() * (figures[DASH] * dashing_s / DASH_S);
            }
        }
        travel
    };
    run(
        from,
        to,
        run(from - MEMORY_S, from, Point::default()).velocity,
    )
}
