//! How the character answers the keys: its speeds, delay, inertia and slide.

use super::camera::Camera;
use super::inputs::{Gait, Inputs};
use super::kalman::Kalman;
use crate::config::MovementConfig;
use crate::geo::Point;
use crate::nav::Learned;

// The three speeds come first, indexed by gait.
const DELAY: usize = 3;
const INERTIA: usize = 4;
const SLIDE: usize = 5;
const COUNT: usize = 6;
/// Whatever was pressed longer ago than this no longer affects the velocity.
const MEMORY_S: f64 = 0.9;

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
    pub fn new(config: &MovementConfig, learned: &Learned) -> Self {
        let configured = [config.walk_speed, config.run_speed, config.sprint_speed];
        let starts = [
            (None, configured[0], 0.15 * configured[0]),
            (learned.run_speed, configured[1], 0.15 * configured[1]),
            (learned.sprint_speed, configured[2], 0.15 * configured[2]),
            (learned.delay_s, 0.07, 0.06),
            (learned.inertia_s, 0.1, 0.04),
            (learned.slide_s, 0.08, 0.03),
        ];
        let mean = starts.map(|(learned, guess, _)| learned.unwrap_or(guess));
        let deviations = starts.map(|(learned, _, doubt)| {
            if learned.is_some() {
                doubt / 2.0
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
        self.filter.reset(DELAY, 0.22, 0.12);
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
        self.filter.variance(&[0.0, 0.0, 0.0, 1.0, 1.0, 0.0]).sqrt()
    }

    /// The share by which the present speed may be off.
    pub fn speed_doubt(&self, gait: Gait) -> f64 {
        self.filter.deviation(gait as usize) / self.speed(gait)
    }

    /// The travel that poses seen at `from_t` and `to_t` should show.
    pub fn travel(&self, inputs: &Inputs, camera: &Camera, from_t: f64, to_t: f64) -> Travel {
        travel(&self.filter.mean, inputs, camera, from_t, to_t)
    }

    /// Refines the figures from a stretch of motion with no wall near.
    pub fn learn(&mut self, inputs: &Inputs, camera: &Camera, measured: &Measured) {
        let run = |figures: &[f64; COUNT]| {
            travel(figures, inputs, camera, measured.from_t, measured.to_t)
        };
        let expected = run(&self.filter.mean);
        let slopes: [Point; COUNT] = std::array::from_fn(|index| {
            let mut figures = self.filter.mean;
            figures[index] += 0.02;
            (run(&figures).step - expected.step) * 50.0
        });
        let length_m = expected.step.length();
        if length_m < 0.05 {
            return;
        }
        let along = expected.step.unit();
        let surprise = measured.step - expected.step;
        let shape_m = 0.025 * expected.velocity.distance(expected.first_velocity);
        let base = 2.0 * measured.noise_m.powi(2) + shape_m.powi(2) + (0.02 * length_m).powi(2);
        let aim_m = length_m * (camera.doubt_deg() + 2.0).to_radians();
        let axes =
            [(along, base), (along.to_right(), base + aim_m * aim_m)].map(|(axis, noise)| {
                (
                    slopes.map(|slope| slope.dot(axis)),
                    surprise.dot(axis),
                    noise,
                )
            });

        let fits = axes.map(|(weights, surprise, noise)| {
            surprise * surprise <= 9.0 * (self.filter.variance(&weights) + noise)
        });
        if fits != [true, true] {
            // Straight on at a fair pace is no collision: the speed is not what was thought.
            let is_free = fits[1] && measured.step.dot(along) > 0.45 * length_m;
            self.surprises = if is_free { self.surprises + 1 } else { 0 };
            if self.surprises >= 3 {
                self.loosen_speeds(0.15, &axes[0].0);
            }
            return;
        }
        self.surprises = 0;
        self.loosen_speeds(0.003, &axes[0].0);
        self.filter.loosen(DELAY, 1e-6);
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
            if weights[index].abs() > 0.05 {
                self.filter.loosen(index, (share * speed).powi(2));
            }
        }
    }

    fn keep_plausible(&mut self) {
        let [walk, run, sprint] = self.configured.map(|speed| (0.45 * speed, 2.2 * speed));
        let ranges = [walk, run, sprint, (0.0, 0.6), (0.02, 0.35), (0.02, 0.3)];
        for (figure, (least, most)) in self.filter.mean.iter_mut().zip(ranges) {
            *figure = figure.clamp(least, most);
        }
    }
}

/// The velocity closes on the one asked for at a rate set by the inertia, or the slide.
fn travel(
    figures: &[f64; COUNT],
    inputs: &Inputs,
    camera: &Camera,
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
        }
        travel
    };
    run(
        from,
        to,
        run(from - MEMORY_S, from, Point::default()).velocity,
    )
}
