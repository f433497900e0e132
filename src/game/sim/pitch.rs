//! How the mouse pitches the camera.

use crate::config::Config;
use crate::geo::interpolate;

/// Shares of the way down from the upper stop, and the degrees above the level there.
const TRACK: [[f64; 2]; 5] = [
    [0.0, 84.3],
    [0.188, 30.0],
    [0.434, 0.0],
    [0.770, -30.0],
    [1.0, -55.7],
];

#[derive(Clone, Copy, Debug)]
pub(super) struct PitchDrive {
    /// A count's share of the track, times the window's height.
    track_px: f64,
    /// A count's angle in a game with no window.
    even_deg: f64,
    limit_deg: f64,
}

impl PitchDrive {
    pub fn of(config: &Config) -> Self {
        let gain = config.simulator.pitch_gain;
        Self {
            track_px: config.turn.pitch_track_px * gain,
            even_deg: config.turn.pitch_degrees_per_count * gain,
            limit_deg: config.simulator.pitch_limit_deg,
        }
    }

    /// Where `down` counts take the camera from `pitch_deg`, in a window so high.
    pub fn moved(self, pitch_deg: f64, down: i32, window_height: u32) -> f64 {
        let moved_deg = if window_height == 0 {
            pitch_deg - f64::from(down) * self.even_deg
        } else {
            let share = interpolate(&TRACK.map(|[share, deg]| [-deg, share]), -pitch_deg);
            let step = f64::from(down) * self.track_px / f64::from(window_height);
            interpolate(&TRACK, share + step)
        };
        moved_deg.clamp(-self.limit_deg, self.limit_deg)
    }
}
