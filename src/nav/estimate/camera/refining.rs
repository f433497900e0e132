//! Corrects the yaw, the gain and the lateness from each heading, once the camera is found.

use std::ops::RangeInclusive;

use super::heading::{Coupling, HeadingReading, Reflected, reflected};
use super::{
    CameraEstimate, FOUND_DEG, GAIN, GAIN_RANGE, HEADING_NOISE_DEG, LATENESS, REAL_TURN_DEG,
    ROUGH_DEG, UNSURE_DEG, UNTRIED_GAIN_DEVIATION, YAW,
};
use crate::geo::Bearing;
use crate::nav::estimate::inputs::{Inputs, Sent};
use crate::nav::estimate::kalman::clamp_to;

/// The lateness is moved this much each way, about a tick, to see how the heading depends on it.
const LATENESS_NUDGE_S: f64 = 0.04;
/// The body may follow a little sooner than assumed, or a good deal later.
const LATENESS_RANGE_S: RangeInclusive<f64> = -0.12..=0.3;
/// Doubt added with each reading, so that learning never stops.
const LATENESS_WANDER_S2: f64 = 2e-6;
/// The same for the yaw.
const YAW_WANDER_DEG2: f64 = 0.01;

/// A reading that could reflect any part of so wide a turn says nothing.
const MOST_SPREAD_DEG: f64 = 40.0;
/// With less turning than this in its time, a reading hardly depends on the timing.
const CLEAN_SPREAD_DEG: f64 = 8.0;
/// The spread is the worst case; the likely error is this much of it.
const TIMING_ERROR_SHARE: f64 = 0.3;
/// The spread is reckoned with the gain, so it is widened by this many times the gain's doubt.
const TIMING_GAIN_DOUBT_FACTOR: f64 = 2.0;
/// Timing errors repeat from one reading to the next, so their variance counts for more.
const TIMING_REPEAT_FACTOR: f64 = 4.0;
/// A squared surprise beyond this is not averaged in: the reading or the filter is wrong.
const EXPECTED_VARIANCES: f64 = 12.0;

/// With more variance in the yaw than this, it matters which way round a surprise is read.
const LEAN_ABOVE_DEG2: f64 = 400.0;
/// The gain may be half or double, so a long turn errs further over than under, by this much of it.
const LEAN_SHARE: f64 = 0.25;
/// The cap leaves room for a turn that fell short.
const MOST_LEAN_DEG: f64 = 60.0;

/// While the yaw is unsure, a surprise must last into another reading to be learned from.
const SECONDED_S: f64 = 0.03;
/// Against a wall it must last longer, since the body may be swinging along it.
const SECONDED_BY_WALL_S: f64 = 0.25;
/// After this many there is no getting away from the walls, and readings beside them must do.
const MOST_ROUGH_FINDS: u32 = 2;
/// With more doubt than this, the gain has not been learned at all.
const ROUGH_GAIN_SHARE: f64 = 0.2;
/// A gain below this is measured again before it is believed.
const UNLIKELY_GAIN: f64 = 0.36;
/// One that has been thrown out this often, and comes back, is real.
const MOST_FRESH_STARTS: u32 = 2;

impl CameraEstimate {
    /// How the heading would differ for each second more of lateness.
    fn lateness_slope(&self, reading: &HeadingReading, inputs: &Inputs) -> f64 {
        let counts = |shift_s| {
            Some(reflected(reading, self.filter.mean[LATENESS] + shift_s, inputs)?.counts)
        };
        counts(LATENESS_NUDGE_S)
            .zip(counts(-LATENESS_NUDGE_S))
            .map_or(0.0, |(later, sooner)| {
                (later - sooner) / (2.0 * LATENESS_NUDGE_S) * self.degrees_per_count()
            })
    }

    pub(super) fn refine(
        &mut self,
        reading: &HeadingReading,
        reflected: &Reflected,
        inputs: &Inputs,
    ) {
        let mut weights = self.weights(reflected.counts);
        let doubt = self.filter.variance(&weights);
        weights[LATENESS] = self.lateness_slope(reading, inputs);
        let spread_deg = reflected.spread * self.degrees_per_count();
        if spread_deg > MOST_SPREAD_DEG {
            return;
        }
        let lean = if doubt > LEAN_ABOVE_DEG2 {
            (LEAN_SHARE * self.unseen_deg).clamp(-MOST_LEAN_DEG, MOST_LEAN_DEG)
        } else {
            0.0
        };
        let surprise = lean
            + self
                .yaw_at(reflected.counts)
                .turned(lean)
                .turn_to(reading.heading);
        let timing =
            TIMING_ERROR_SHARE * spread_deg * (1.0 + TIMING_GAIN_DOUBT_FACTOR * self.gain_doubt());
        let noise = HEADING_NOISE_DEG.powi(2) + timing * timing;
        let is_expected =
            surprise * surprise <= EXPECTED_VARIANCES * (self.filter.variance(&weights) + noise);
        let is_sure = doubt < UNSURE_DEG.powi(2);
        let stands_alone = is_sure || reading.coupling == Coupling::Rigid;
        if is_expected && reading.hindered && (is_sure || self.rough_finds < MOST_ROUGH_FINDS) {
            // Readings along a wall all err alike, so they are only ever a rough guide.
            if is_sure {
                self.dissent = None;
            } else if spread_deg < CLEAN_SPREAD_DEG
                && self.is_seconded(reading.input_t, surprise, SECONDED_BY_WALL_S)
            {
                self.find(self.yaw_at(self.counts).turned(surprise), ROUGH_DEG);
            }
        } else if is_expected
            && (stands_alone || self.is_seconded(reading.input_t, surprise, SECONDED_S))
        {
            self.filter.loosen(YAW, YAW_WANDER_DEG2);
            self.filter.loosen(LATENESS, LATENESS_WANDER_S2);
            self.filter.update(
                &weights,
                surprise,
                noise + TIMING_REPEAT_FACTOR * timing * timing,
            );
            if is_sure && spread_deg < CLEAN_SPREAD_DEG {
                self.confirmed = true;
                // While every turn ends by a wall, the count must go on, or the gain is never learned.
                if self.gain_doubt() < ROUGH_GAIN_SHARE {
                    self.rough_finds = 0;
                }
            }
            self.unseen_deg = weights[GAIN].abs().copysign(self.unseen_deg);
            self.dissent = None;
        } else if !is_expected && self.is_overruled(reading, surprise, inputs) {
            self.overrule(reading, surprise, timing);
        }
        // Too low a gain overturns by whole circles, which can look like proof of it.
        if self.filter.mean[GAIN] < UNLIKELY_GAIN && self.fresh_starts < MOST_FRESH_STARTS {
            self.fresh_starts += 1;
            self.filter.reset(GAIN, 1.0, UNTRIED_GAIN_DEVIATION);
            self.lose();
        }
        self.filter.confine(GAIN, GAIN_RANGE);
        self.filter.confine(LATENESS, LATENESS_RANGE_S);
    }
}

/// A turn that came out wrong multiplies the gain's doubt by this, so that it can be learned again.
const REOPENED_GAIN_FACTOR: f64 = 2.5;
/// The doubt that is multiplied: enough to matter, and not so much that all is forgotten.
const REOPENED_GAIN_RANGE_SHARE: RangeInclusive<f64> = 0.03..=0.14;
/// The doubt in a yaw that a hindered reading has forced: only just sure.
const OVERRULED_BY_WALL_DEG: f64 = 10.0;
/// The cap on what timing adds to the doubt otherwise, which keeps that yaw sure too.
const MOST_TIMING_DOUBT_DEG: f64 = 4.0;

/// The mouse is quiet if it has lately turned less than this.
const QUIET_DEG: f64 = 15.0;
/// Lately is this long, which covers a misjudged delay.
const QUIET_S: f64 = 0.2;
/// Two surprises this close are alike, given the noise of both.
const SAME_SURPRISE_DEG: f64 = 14.0;

/// How long surprises must last to overrule a first-person yaw, which no wall can mislead.
const OVERRULE_RIGID_S: f64 = 0.05;
/// The same in free motion: long enough to pass over a stray reading.
const OVERRULE_FREE_S: f64 = 0.14;
/// A confirmed yaw with a trusted gain is seldom wrong, so it holds out for a whole swing.
const OVERRULE_TRUSTED_S: f64 = 0.45;
/// A gain with less doubt than this is trusted.
const TRUSTED_GAIN_SHARE: f64 = 0.06;
/// A wall can turn the body, so even an unconfirmed yaw holds out for this long.
const OVERRULE_BY_WALL_S: f64 = 0.4;
/// With a confirmed yaw the wall is far the likelier cause, but not for ever.
const OVERRULE_CONFIRMED_BY_WALL_S: f64 = 6.0;
/// It gives way sooner after a turn that may well have come out wrong.
const OVERRULE_SHAKY_TURN_S: f64 = 0.8;
/// Such a turn is made with more doubt in the gain than this...
const SHAKY_GAIN_SHARE: f64 = 0.1;
/// ...and is larger than this.
const SHAKY_TURN_DEG: f64 = 20.0;

impl CameraEstimate {
    /// Takes the yaw from the heading, against what the filter believed.
    fn overrule(&mut self, reading: &HeadingReading, surprise: f64, timing: f64) {
        // The turn itself may be what was misjudged.
        let gain = self.filter.mean[GAIN];
        let doubt = if self.unseen_deg.abs() > REAL_TURN_DEG && !reading.hindered {
            REOPENED_GAIN_FACTOR * clamp_to(self.gain_doubt(), REOPENED_GAIN_RANGE_SHARE)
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
                OVERRULED_BY_WALL_DEG
            } else {
                FOUND_DEG + timing.min(MOST_TIMING_DOUBT_DEG)
            },
        );
        self.unseen_deg = 0.0;
        self.dissent = None;
    }

    fn is_overruled(&mut self, reading: &HeadingReading, surprise: f64, inputs: &Inputs) -> bool {
        // In mid-turn a surprise may be only a misjudged delay, and to chase it would swing for ever.
        let is_turning = |(sent, _): (Sent, f64)| {
            (sent.counts - self.counts).abs() * self.degrees_per_count() > QUIET_DEG
        };
        if reading.coupling == Coupling::Rigid
            && inputs
                .between(reading.input_t - QUIET_S, f64::INFINITY)
                .any(is_turning)
        {
            return false;
        }
        let patience_s = match (reading.hindered, self.confirmed) {
            _ if reading.coupling == Coupling::Rigid => OVERRULE_RIGID_S,
            (false, true) if self.gain_doubt() < TRUSTED_GAIN_SHARE => OVERRULE_TRUSTED_S,
            (false, _) => OVERRULE_FREE_S,
            (true, false) => OVERRULE_BY_WALL_S,
            (true, true)
                if self.gain_doubt() > SHAKY_GAIN_SHARE
                    && self.unseen_deg.abs() > SHAKY_TURN_DEG =>
            {
                OVERRULE_SHAKY_TURN_S
            }
            (true, true) => OVERRULE_CONFIRMED_BY_WALL_S,
        };
        self.is_seconded(reading.input_t, surprise, patience_s)
    }

    /// Whether the readings have been surprising in this same way for `patience_s`.
    fn is_seconded(&mut self, t: f64, surprise: f64, patience_s: f64) -> bool {
        match self.dissent {
            Some((since, first))
                if Bearing::new(first).turn_to(Bearing::new(surprise)).abs()
                    < SAME_SURPRISE_DEG =>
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
