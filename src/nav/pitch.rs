//! Pitching a camera that cannot be read: to its stop, and back by a known way from there.

use crate::geo::interpolate;
use crate::nav::context::Context;
use crate::nav::driver::Driver;

/// Degrees above the level, and the share of the way down from the upper stop at which they lie.
const TRACK: [[f64; 2]; 5] = [
    [-55.7, 1.0],
    [-30.0, 0.770],
    [0.0, 0.434],
    [30.0, 0.188],
    [84.3, 0.0],
];
/// A camera that pitches evenly is first taken to stop here, within a click's tolerance of most...
const EVEN_STOP_DEG: f64 = 75.0;
/// ...and then here, which leaves some of that tolerance for an error of sensitivity.
const OTHER_EVEN_STOPS_DEG: [f64; 2] = [65.0, 85.0];
/// With the sensitivity unknown, one of these multiples of the counts is within that tolerance.
const OTHER_SCALES: [f64; 4] = [0.71, 1.41, 0.5, 2.0];
/// Two tries that differ by less than this factor would miss alike.
const ALIKE_FACTOR: f64 = 1.12;
/// The way up is this many tracks long, to reach the stop at a low sensitivity too.
const OVERRUN_FACTOR: f64 = 3.0;
/// Two moves within one frame would be added up before the stop had taken its share.
const FRAME_S: f64 = 0.07;
/// In first person the camera stops about this far under the level, and that reaches it from anywhere.
const LOWER_STOP_DEG: f64 = 88.0;
const TO_STOP_DEG: f64 = 200.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Tilt {
    /// The counts down that this try takes, as a multiple of those expected.
    pub scale: f64,
    /// The counts still to send: to the stop, and then back.
    moves: [i32; 2],
    ready_s: f64,
}

impl Tilt {
    /// Tries the likeliest scale that has not `missed`. `learned` has worked before.
    pub fn new(pitch_deg: f64, missed: &[f64], learned: Option<f64>, cx: &Context) -> Self {
        let turn = &cx.config.turn;
        let track_counts = cx.window.height_px() / turn.pitch_track_px;
        let expected = (interpolate(&TRACK, pitch_deg) * track_counts).max(1.0);
        let is_told = cx.window.height.is_some();
        let even_counts = |degrees: f64| degrees.max(1.0) / turn.pitch_degrees_per_count;
        let even = |stop_deg: f64| (!is_told).then(|| even_counts(stop_deg - pitch_deg) / expected);
        // A player who has changed the yaw's sensitivity may have changed both.
        let yaw_gain = cx.estimator.degrees_per_count() / turn.degrees_per_count;
        let like_yaw = [Some(1.0)]
            .into_iter()
            .chain(OTHER_EVEN_STOPS_DEG.map(even));
        let times_missed = |scale: &f64| {
            let is_alike = |tried: &&f64| (scale / *tried).max(*tried / scale) < ALIKE_FACTOR;
            missed.iter().filter(is_alike).count()
        };
        let scale = [learned, Some(1.0), even(EVEN_STOP_DEG)]
            .into_iter()
            .flatten()
            .chain(like_yaw.flatten().map(|scale| scale / yaw_gain))
            .chain(OTHER_SCALES)
            .min_by_key(times_missed)
            .unwrap_or(1.0);
        let whole = track_counts.max(if is_told { 0.0 } else { even_counts(180.0) });
        Self {
            scale,
            moves: [-OVERRUN_FACTOR * whole, scale * expected].map(|counts| counts.round() as i32),
            ready_s: 0.0,
        }
    }

    /// For a camera that pitches evenly.
    pub fn evenly_to(pitch_deg: f64, cx: &Context) -> Self {
        Self::of_degrees([-TO_STOP_DEG, LOWER_STOP_DEG + pitch_deg], cx)
    }

    /// The same, up from where it is.
    pub fn evenly_by(degrees: f64, cx: &Context) -> Self {
        Self::of_degrees([degrees, 0.0], cx)
    }

    fn of_degrees(moves: [f64; 2], cx: &Context) -> Self {
        let turn = &cx.config.turn;
        let scale = turn.degrees_per_count / cx.estimator.degrees_per_count();
        Self {
            scale,
            moves: moves.map(|up| (-up * scale / turn.pitch_degrees_per_count).round() as i32),
            ready_s: 0.0,
        }
    }

    /// Moves the mouse as far as it may on this tick; returns whether the camera is there.
    pub fn advance(&mut self, cx: &Context, driver: &mut Driver) -> bool {
        if cx.clock.now_s < self.ready_s {
            return false;
        }
        let Some(left) = self.moves.iter_mut().find(|counts| **counts != 0) else {
            return true;
        };
        // The limit is the window's, which is about half as high as it is wide.
        let most = (cx.config.turn.limited(i32::MAX) / 2).max(1);
        driver.mouse[1] = (*left).clamp(-most, most);
        *left -= driver.mouse[1];
        if *left == 0 {
            self.ready_s = cx.clock.now_s + FRAME_S;
        }
        false
    }
}
