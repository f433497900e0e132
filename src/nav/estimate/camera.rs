//! Where the camera points, and how far a mouse count turns it.
//!
//! In third person only the body's heading can be read. It shows the camera's direction late,
//! and only after some forward motion, so each reading is weighed by how much
//! the mouse moved in the time that it might reflect.

use super::inputs::{Inputs, Sent};
use super::kalman::Kalman;
use crate::geo::Bearing;

const YAW: usize = 0;
/// The true degrees a count, as a multiple of the configured.
const GAIN: usize = 1;
/// How much later than assumed the body follows the camera, in seconds.
const LATENESS: usize = 2;
const GAIN_RANGE: (f64, f64) = (0.25, 4.0);
/// A gain below this is measured again before it is believed.
const UNLIKELY_GAIN: f64 = 0.36;
const UNTRIED_GAIN_DEVIATION: f64 = 0.4;
/// With the gain known to this share, turns need not be measured one at a time.
const KNOWN_GAIN: f64 = 0.09;
/// The doubt in a yaw read against a wall: so great that it teaches nothing of the gain.
const ROUGH_DEG: f64 = 120.0;
const HEADING_NOISE_DEG: f64 = 2.2;
/// The body has swung to the camera after this much forward motion.
const SWING_S: f64 = 0.42;
/// Beyond this doubt, further turning would only confuse the measurement.
pub(in crate::nav) const UNSURE_DEG: f64 = 11.0;

/// A heading that has said nothing of a turn for this long is not waited for.
const PATIENCE_S: f64 = 1.6;

/// In first person there is no swing, only the wait for a frame.
const FRAME_S: f64 = 0.06;

/// The mouse is quiet if it has turned less than this many degrees in this many seconds.
const QUIET: (f64, f64) = (15.0, 0.2);

/// How the heading follows the camera.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Coupling {
    /// The body swings to it while going forward.
    OnTheMove,
    /// The body swings to it while standing, as on a rack.
    Standing,
    /// The heading is the camera's own.
    Rigid,
}

impl Coupling {
    /// How long the heading takes to follow, and the time constant with which it does.
    fn swing_s(self) -> (f64, f64) {
        match self {
            Self::Rigid => (FRAME_S, FRAME_S / 3.0),
            _ => (SWING_S, 0.12),
        }
    }
}

/// One heading, and the circumstances in which it was read.
pub(super) struct Reading {
    pub heading: Bearing,
    /// The time of the last input that the reading can reflect.
    pub input_t: f64,
    pub timing_doubt_s: f64,
    pub coupling: Coupling,
    /// Against a wall the body may face along it instead.
    pub hindered: bool,
}

impl Reading {
    /// The camera answers the mouse with a delay of its own, not that of the feet, and `LATENESS` finds it.
    pub fn first_person(heading: Bearing, sample_t: f64) -> Self {
        Self {
            heading,
            input_t: sample_t - FRAME_S,
            timing_doubt_s: FRAME_S,
            coupling: Coupling::Rigid,
            hindered: false,
        }
    }
}

/// The counts that a reading reflects.
struct Reflected {
    counts: f64,
    /// How far off `counts` could be, if the timing is not as believed.
    spread: f64,
    followed_s: f64,
}

#[derive(Clone, Debug)]
pub(super) struct Camera {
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

impl Camera {
    pub fn new(configured_deg: f64, learned_deg: Option<f64>) -> Self {
        let (gain, deviation) = match learned_deg {
            Some(degrees) => (
                (degrees / configured_deg).clamp(GAIN_RANGE.0, GAIN_RANGE.1),
                0.04,
            ),
            None => (1.0, UNTRIED_GAIN_DEVIATION),
        };
        Self {
            filter: Kalman::new([0.0, gain, 0.0], [180.0, deviation, 0.08]),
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
            || self.found && (self.gain_doubt() < KNOWN_GAIN || self.is_rough || is_unmoved())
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
        self.is_rough &= self.unseen_deg.abs() < 10.0;
        self.filter.advance(YAW, GAIN, degrees);
        // No gain is exactly steady, and a wrong lesson must be able to fade.
        self.filter.loosen(YAW, 2e-3 * degrees.abs());
        self.filter.loosen(GAIN, 2e-8 * degrees.abs());
    }

    pub fn observe(&mut self, reading: &Reading, inputs: &Inputs) {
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
        } else if reflected.followed_s >= reading.coupling.swing_s().0 * 0.8 {
            self.refine(reading, &reflected, inputs);
        }
    }

    fn weights(&self, counts: f64) -> [f64; 3] {
        [1.0, (counts - self.counts) * self.configured_deg, 0.0]
    }

    /// Takes the heading for the camera's direction once it has stopped swinging.
    fn look_for(&mut self, reading: &Reading, reflected: &Reflected) {
        self.search.push((reading.input_t, reading.heading));
        let (began_t, first) = self.search[0];
        let waited_s = reading.input_t - began_t;
        let off = |other: Bearing| other.turn_to(reading.heading).abs();
        let Some(since) = self
            .search
            .iter()
            .rposition(|(t, _)| *t <= reading.input_t - 0.09)
        else {
            return;
        };
        let steady = self.search[since..]
            .iter()
            .all(|(_, heading)| off(*heading) < 6.0);
        let has_swung = off(first) > 15.0 || waited_s > 0.3 + reading.timing_doubt_s;
        if (steady && (has_swung || reading.coupling == Coupling::Standing)) || waited_s > 1.2 {
            self.find(
                reading
                    .heading
                    .turned((self.counts - reflected.counts) * self.degrees_per_count()),
                if reading.hindered { ROUGH_DEG } else { 5.0 },
            );
        }
    }

    /// How the heading would differ for each second more of lateness.
    fn lateness_slope(&self, reading: &Reading, inputs: &Inputs) -> f64 {
        let counts = |shift_s| {
            Some(reflected(reading, self.filter.mean[LATENESS] + shift_s, inputs)?.counts)
        };
        counts(0.04)
            .zip(counts(-0.04))
            .map_or(0.0, |(later, sooner)| {
                (later - sooner) / 0.08 * self.degrees_per_count()
            })
    }

    fn refine(&mut self, reading: &Reading, reflected: &Reflected, inputs: &Inputs) {
        let mut weights = self.weights(reflected.counts);
        let doubt = self.filter.variance(&weights);
        weights[LATENESS] = self.lateness_slope(reading, inputs);
        let spread_deg = reflected.spread * self.degrees_per_count();
        if spread_deg > 40.0 {
            return;
        }
        // The gain may be half or double, so a long turn errs further over than under.
        let lean = if doubt > 400.0 {
            (0.25 * self.unseen_deg).clamp(-60.0, 60.0)
        } else {
            0.0
        };
        let surprise = lean
            + self
                .yaw_at(reflected.counts)
                .turned(lean)
                .turn_to(reading.heading);
        let timing = 0.3 * spread_deg * (1.0 + 2.0 * self.gain_doubt());
        let noise = HEADING_NOISE_DEG.powi(2) + timing * timing;
        let is_expected = surprise * surprise <= 12.0 * (self.filter.variance(&weights) + noise);
        let is_sure = doubt < UNSURE_DEG.powi(2);
        let stands_alone = is_sure || reading.coupling == Coupling::Rigid;
        // Where there is no getting away from the walls, such readings must do.
        if is_expected && reading.hindered && (is_sure || self.rough_finds < 2) {
            // Readings along a wall all err alike, so they are only ever a rough guide.
            if is_sure {
                self.dissent = None;
            } else if spread_deg < 8.0 && self.is_seconded(reading.input_t, surprise, 0.25) {
                self.find(self.yaw_at(self.counts).turned(surprise), ROUGH_DEG);
            }
        } else if is_expected && (stands_alone || self.is_seconded(reading.input_t, surprise, 0.03))
        {
            // Timing errors repeat from one reading to the next, so they count for more.

            self.filter.loosen(YAW, 0.01);
            self.filter.loosen(LATENESS, 2e-6);
            self.filter
                .update(&weights, surprise, noise + 4.0 * timing * timing);
            if is_sure && spread_deg < 8.0 {
                (self.confirmed, self.rough_finds) = (true, 0);
            }
            self.unseen_deg = weights[GAIN].abs().copysign(self.unseen_deg);
            self.dissent = None;
        } else if !is_expected && self.is_overruled(reading, surprise, inputs) {
            // The turn itself may be what was misjudged.
            let gain = self.filter.mean[GAIN];
            let doubt = if self.unseen_deg.abs() > 10.0 && !reading.hindered {
                2.5 * self.gain_doubt().clamp(0.03, 0.14)
            } else {
                0.0
            };
            let yaw = self.filter.mean[YAW] + surprise;
            self.filter
                .reset(GAIN, gain, self.filter.deviation(GAIN).max(doubt * gain));
            self.filter.reset(
                YAW,
                yaw,
                if reading.hindered {
                    10.0
                } else {
                    5.0 + timing.min(4.0)
                },
            );
            self.unseen_deg = 0.0;
            self.dissent = None;
        }
        // Too low a gain overturns by whole circles, which can look like proof of it.
        if self.filter.mean[GAIN] < UNLIKELY_GAIN && self.fresh_starts < 2 {
            self.fresh_starts += 1;
            self.filter.reset(GAIN, 1.0, UNTRIED_GAIN_DEVIATION);
            self.lose();
        }
        self.filter.mean[GAIN] = self.filter.mean[GAIN].clamp(GAIN_RANGE.0, GAIN_RANGE.1);
        self.filter.mean[LATENESS] = self.filter.mean[LATENESS].clamp(-0.12, 0.3);
    }

    fn is_overruled(&mut self, reading: &Reading, surprise: f64, inputs: &Inputs) -> bool {
        // In mid-turn a surprise may be only a misjudged delay, and to chase it would swing for ever.
        let is_turning = |(sent, _): (Sent, f64)| {
            (sent.counts - self.counts).abs() * self.degrees_per_count() > QUIET.0
        };
        if reading.coupling == Coupling::Rigid
            && inputs
                .between(reading.input_t - QUIET.1, f64::INFINITY)
                .any(is_turning)
        {
            return false;
        }
        let patience_s = match (reading.hindered, self.confirmed) {
            _ if reading.coupling == Coupling::Rigid => 0.05,
            (false, true) if self.gain_doubt() < 0.06 => 0.45,
            (false, _) => 0.14,
            (true, false) => 0.4,
            (true, true) if self.gain_doubt() > 0.1 && self.unseen_deg.abs() > 20.0 => 0.8,
            (true, true) => 6.0,
        };
        self.is_seconded(reading.input_t, surprise, patience_s)
    }

    /// Whether the readings have been surprising in this same way for `patience_s`.
    fn is_seconded(&mut self, t: f64, surprise: f64, patience_s: f64) -> bool {
        match self.dissent {
            Some((since, first))
                if Bearing::new(first).turn_to(Bearing::new(surprise)).abs() < 14.0 =>
            {
                t - since >= patience_s
            }
            _ => {
                self.dissent = Some((t, surprise));
                false
            }
        }
    }
}

/// `None` if the body was not following the camera when this was read.
fn reflected(reading: &Reading, lateness_s: f64, inputs: &Inputs) -> Option<Reflected> {
    let until = reading.input_t
        - if reading.coupling == Coupling::Standing {
            0.0
        } else {
            lateness_s
        };
    let (swing_s, decay_s) = reading.coupling.swing_s();
    let swing_s = swing_s + reading.timing_doubt_s;
    let (mut followed_s, mut sum, mut weight) = (0.0, 0.0, 0.0);
    let (mut least, mut most) = (f64::INFINITY, f64::NEG_INFINITY);
    for (sent, length_s) in inputs
        .between(until - 2.0, until + reading.timing_doubt_s)
        .rev()
    {
        match sent.stride {
            _ if reading.coupling != Coupling::OnTheMove => {}
            Some(stride) if stride.offset_deg == 0.0 => {}
            None if followed_s > 0.0 || sent.t > until - 0.1 => continue,
            _ => break,
        }
        (least, most) = (least.min(sent.counts), most.max(sent.counts));
        let past_s = length_s.min(until - sent.t).max(0.0);
        let share = libm::exp(-followed_s / decay_s) - libm::exp(-(followed_s + past_s) / decay_s);
        sum += share * sent.counts;
        weight += share;
        followed_s += past_s;
        if followed_s >= swing_s {
            break;
        }
    }
    (weight > 0.0).then(|| {
        let counts = sum / weight;
        Reflected {
            counts,
            spread: (most - counts).max(counts - least),
            followed_s,
        }
    })
}
