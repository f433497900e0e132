//! Where the camera points, and how far a mouse count turns it.
//!
//! In third person only the body's heading can be read. It shows the camera's direction late,
//! and only after some forward motion, so each reading is weighed by how much
//! the mouse moved in the time that it might reflect.

mod finding;
mod heading;
mod refining;

use std::ops::RangeInclusive;

use heading::reflected;
pub(super) use heading::{Coupling, HeadingReading};

use super::inputs::Inputs;
use super::kalman::{Kalman, clamp_to};
use crate::geo::Bearing;

const YAW: usize = 0;
/// The true degrees a count, as a multiple of the configured.
const GAIN: usize = 1;
/// How much later than assumed the body follows the camera, in seconds.
const LATENESS: usize = 2;

/// The configured degrees a count are taken to be right within a factor of four.
const GAIN_RANGE: RangeInclusive<f64> = 0.25..=4.0;
/// The config may have been written for another mouse sensitivity.
const UNTRIED_GAIN_DEVIATION: f64 = 0.4;
/// A gain from an earlier trip needs only touching up.
const LEARNED_GAIN_DEVIATION: f64 = 0.04;
/// With the gain known to this share, turns need not be measured one at a time.
const KNOWN_GAIN_SHARE: f64 = 0.09;
/// No gain is exactly steady, and a wrong measurement must be able to fade.
const GAIN_WANDER_PER_DEG: f64 = 2e-8;

/// At first the camera may point anywhere.
const UNKNOWN_YAW_DEG: f64 = 180.0;
/// The doubt in a yaw read against a wall: so great that it teaches nothing of the gain.
const ROUGH_DEG: f64 = 120.0;
/// Beyond this doubt, further turning would only confuse the measurement.
pub(in crate::nav) const UNSURE_DEG: f64 = 11.0;
/// The doubt in a yaw taken from one heading, which may not quite have finished swinging.
const FOUND_DEG: f64 = 5.0;
/// How much single headings scatter.
const HEADING_NOISE_DEG: f64 = 2.2;
/// Even with the gain known, a turn does not come out exactly.
const YAW_WANDER_DEG2_PER_DEG: f64 = 2e-3;
/// A smaller turn is lost in the noise, and says nothing of the gain.
const REAL_TURN_DEG: f64 = 10.0;

/// The camera's delay may differ from that of the feet by a few frames.
const LATENESS_DOUBT_S: f64 = 0.08;
/// A heading that has said nothing of a turn for this long is not waited for.
const PATIENCE_S: f64 = 1.6;
/// After this much of the swing's time, too little of it is left to mislead.
const SWUNG_SHARE: f64 = 0.8;

#[derive(Clone, Debug)]
pub(super) struct CameraEstimate {
    filter: Kalman<3>,
    configured_deg: f64,
    counts: f64,
    found: bool,
    /// Whether free motion has borne out the yaw since it was found.
    confirmed: bool,
    /// Whether it was found against a wall and not turned since, so that waiting tells no more.
    is_rough: bool,
    /// How often that has happened since the yaw was last confirmed.
    rough_finds: u32,
    /// How often an unlikely gain has been thrown out.
    fresh_starts: u32,
    /// The readings since the search for the camera began.
    search: Vec<(f64, Bearing)>,
    /// The time and size of the first in a run of like surprises.
    dissent: Option<(f64, f64)>,
    /// Configured degrees turned since the last telling reading.
    unseen_deg: f64,
}

impl CameraEstimate {
    pub fn new(configured_deg: f64, learned_deg: Option<f64>) -> Self {
        let (gain, deviation) = match learned_deg {
            Some(degrees) => (
                clamp_to(degrees / configured_deg, GAIN_RANGE),
                LEARNED_GAIN_DEVIATION,
            ),
            None => (1.0, UNTRIED_GAIN_DEVIATION),
        };
        Self {
            filter: Kalman::new(
                [0.0, gain, 0.0],
                [UNKNOWN_YAW_DEG, deviation, LATENESS_DOUBT_S],
            ),
            configured_deg,
            counts: 0.0,
            found: false,
            confirmed: false,
            is_rough: false,
            rough_finds: 0,
            fresh_starts: 0,
            search: Vec::new(),
            dissent: None,
            unseen_deg: 0.0,
        }
    }

    pub fn yaw(&self) -> Option<Bearing> {
        self.found.then(|| self.yaw_at(self.counts))
    }

    /// Where the camera pointed when `counts` had been sent in all.
    pub fn yaw_at(&self, counts: f64) -> Bearing {
        Bearing::new(self.filter.expect(&self.weights(counts)))
    }

    pub fn doubt_deg(&self) -> f64 {
        self.filter.deviation(YAW)
    }

    pub fn is_sure(&self) -> bool {
        self.found && self.doubt_deg() < UNSURE_DEG
    }

    /// Whether to turn, or to wait until the heading shows what the last turn came to.
    pub fn may_turn(&self, inputs: &Inputs, t: f64) -> bool {
        let is_unmoved = || {
            inputs
                .between(t - PATIENCE_S, t)
                .all(|(sent, _)| sent.counts == self.counts)
        };
        self.is_sure()
            || self.found && (self.gain_doubt() < KNOWN_GAIN_SHARE || self.is_rough || is_unmoved())
    }

    pub fn degrees_per_count(&self) -> f64 {
        self.filter.mean[GAIN] * self.configured_deg
    }

    /// The share by which a turn may come out wrong.
    pub fn gain_doubt(&self) -> f64 {
        self.filter.deviation(GAIN) / self.filter.mean[GAIN]
    }

    /// Someone else may have moved the mouse.
    pub fn lose(&mut self) {
        self.found = false;
        self.confirmed = false;
        self.search.clear();
        self.dissent = None;
    }

    /// The camera has been seen to point along `yaw`.
    pub fn find(&mut self, yaw: Bearing, doubt_deg: f64) {
        self.filter.reset(YAW, yaw.degrees(), doubt_deg);
        self.found = true;
        self.is_rough = doubt_deg >= ROUGH_DEG;
        self.rough_finds += u32::from(self.is_rough);
        self.dissent = None;
        self.unseen_deg = 0.0;
        self.search.clear();
    }

    pub fn turn(&mut self, counts: i32) {
        let degrees = f64::from(counts) * self.configured_deg;
        self.counts += f64::from(counts);
        self.unseen_deg += degrees;
        self.is_rough &= self.unseen_deg.abs() < REAL_TURN_DEG;
        self.filter.advance(YAW, GAIN, degrees);
        self.filter
            .loosen(YAW, YAW_WANDER_DEG2_PER_DEG * degrees.abs());
        self.filter
            .loosen(GAIN, GAIN_WANDER_PER_DEG * degrees.abs());
    }

    pub fn observe(&mut self, reading: &HeadingReading, inputs: &Inputs) {
        let lateness_s = self.filter.mean[LATENESS];
        if reading.coupling == Coupling::Rigid && !self.found {
            let shown = reflected(reading, lateness_s, inputs).map_or(self.counts, |it| it.counts);
            let unshown_deg = (self.counts - shown) * self.degrees_per_count();
            return self.find(reading.heading.turned(unshown_deg), HEADING_NOISE_DEG);
        }
        let Some(reflected) = reflected(reading, lateness_s, inputs) else {
            self.search.clear();
            return;
        };
        if !self.found {
            self.look_for(reading, &reflected);
        } else if reflected.followed_s >= reading.coupling.swing_s() * SWUNG_SHARE {
            self.refine(reading, &reflected, inputs);
        }
    }

    fn weights(&self, counts: f64) -> [f64; 3] {
        [1.0, (counts - self.counts) * self.configured_deg, 0.0]
    }
}
