//! Where to point the camera to ride one line.

use super::View;
use crate::geo::{Bearing, Point3};

/// Pitch cannot be read, so each miss tries another, until the likely range is covered.
const PITCH_TRIES_DEG: [f64; 7] = [0.0, -22.0, 22.0, -44.0, 44.0, -11.0, 11.0];
/// A rack this near the line of aim, in yaw and in pitch, could take the click.
const RIVAL_DEG: (f64, f64) = (5.0, 22.0);
/// How far the aim leans away from such a rack.
const LEAN_DEG: (f64, f64) = (2.0, 7.0);

#[derive(Clone, Copy, Debug)]
pub(super) struct Aim {
    pub yaw: Bearing,
    /// The pitch that would be right if the reckoning of it were.
    pub pitch_deg: f64,
    /// What this try adds, in case the reckoning is wrong.
    pub pitch_offset_deg: f64,
}

impl Aim {
    pub fn new(from: Point3, to: Point3, misses: u32, view: &View) -> Self {
        let yaw = from.ground().bearing_to(to.ground());
        let pitch_deg = from.pitch_to(to);
        let reach_m = view
            .racks
            .iter()
            .map(|rack| rack.reach_m)
            .fold(0.0, f64::max);
        let rivals: Vec<(f64, f64)> = view
            .racks
            .iter()
            .map(|rack| rack.position)
            .filter(|&rack| rack != from && rack != to && from.distance(rack) <= reach_m)
            .map(|rack| {
                (
                    yaw.turn_to(from.ground().bearing_to(rack.ground())),
                    from.pitch_to(rack) - pitch_deg,
                )
            })
            .filter(|(yaw, pitch)| yaw.abs() < RIVAL_DEG.0 && pitch.abs() < RIVAL_DEG.1)
            .collect();
        // With rivals on both sides, dead on is the best that can be done.
        let away = |off: fn(&(f64, f64)) -> f64, least_deg: f64| {
            let any = |sign: f64| rivals.iter().any(|rival| sign * off(rival) > least_deg);
            f64::from(any(-1.0)) - f64::from(any(1.0))
        };
        Self {
            yaw: yaw.turned(LEAN_DEG.0 * away(|rival| rival.0, 0.05)),
            pitch_deg: pitch_deg + LEAN_DEG.1 * away(|rival| rival.1, 2.0),
            pitch_offset_deg: PITCH_TRIES_DEG[misses as usize % PITCH_TRIES_DEG.len()],
        }
    }
}
