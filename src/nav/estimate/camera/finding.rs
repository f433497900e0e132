//! Finds the camera while nothing is known of where it points.

use super::heading::{Coupling, HeadingReading, Reflected};
use super::{CameraEstimate, FOUND_DEG, ROUGH_DEG};
use crate::geo::Bearing;

/// A heading must hold for this long, so that one reading in mid-swing does not count.
const STEADY_S: f64 = 0.09;
/// It holds if it stays this close, which allows for noise.
const STEADY_DEG: f64 = 6.0;
/// A heading that has moved this far has begun its swing, so holding still means that it is over.
const SWUNG_DEG: f64 = 15.0;
/// One that has not moved in this time was facing the camera's way already.
const SWING_BEGUN_S: f64 = 0.3;
/// A heading that never steadies is taken as it is after this long.
const LONGEST_SEARCH_S: f64 = 1.2;
/// A search that is cut short after this long has seen most of the swing.
const LEAST_SEARCH_S: f64 = 0.15;
const CUT_SHORT_DEG: f64 = 10.0;

impl CameraEstimate {
    /// Makes do with the last heading, so that a step that ended in a fall is not taken again.
    pub fn end_search(&mut self) {
        if let [(began_t, _), .., (last_t, heading)] = self.search[..]
            && last_t - began_t >= LEAST_SEARCH_S
        {
            self.find(heading, CUT_SHORT_DEG);
        }
    }

    /// Takes the heading for the camera's direction once it has stopped swinging.
    pub(super) fn look_for(&mut self, reading: &HeadingReading, reflected: &Reflected) {
        self.search.push((reading.input_t, reading.heading));
        let (began_t, first) = self.search[0];
        let waited_s = reading.input_t - began_t;
        let off = |other: Bearing| other.turn_to(reading.heading).abs();
        let Some(since) = self
            .search
            .iter()
            .rposition(|(t, _)| *t <= reading.input_t - STEADY_S)
        else {
            return;
        };
        let steady = self.search[since..]
            .iter()
            .all(|(_, heading)| off(*heading) < STEADY_DEG);
        let has_swung = off(first) > SWUNG_DEG || waited_s > SWING_BEGUN_S + reading.timing_doubt_s;
        if (steady && (has_swung || reading.coupling == Coupling::Standing))
            || waited_s > LONGEST_SEARCH_S
        {
            self.find(
                reading
                    .heading
                    .turned((self.counts - reflected.counts) * self.degrees_per_count()),
                if reading.hindered {
                    ROUGH_DEG
                } else {
                    FOUND_DEG
                },
            );
        }
    }
}
