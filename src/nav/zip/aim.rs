//! Where to point the camera to ride one line.

use crate::geo::{Bearing, Point3};
use crate::nav::context::Context;
use crate::nav::pitch::Tilt;

/// A rack this near the line of aim could take the click...
const RIVAL_YAW_DEG: f64 = 5.0;
/// ...with more allowed in pitch, which is only reckoned.
const RIVAL_PITCH_DEG: f64 = 22.0;
/// The aim leans away from such a rack by this much, which still takes in the one wanted...
const LEAN_YAW_DEG: f64 = 2.0;
/// ...and by this much in pitch.
const LEAN_PITCH_DEG: f64 = 7.0;
/// A rival nearer to the aim than this is on neither side of it...
const DEAD_ON_YAW_DEG: f64 = 0.05;
/// ...or than this in pitch.
const DEAD_ON_PITCH_DEG: f64 = 2.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Aim {
    pub yaw: Bearing,
    pub tilt: Tilt,
}

impl Aim {
    pub fn new(from: Point3, to: Point3, missed: &[f64], scale: Option<f64>, cx: &Context) -> Self {
        let yaw = from.ground().bearing_to(to.ground());
        let pitch_deg = from.pitch_to(to);
        let reach_m = cx
            .map
            .racks
            .iter()
            .map(|rack| rack.reach_m)
            .fold(0.0, f64::max);
        let rivals: Vec<(f64, f64)> = cx
            .map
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
            .filter(|(yaw, pitch)| yaw.abs() < RIVAL_YAW_DEG && pitch.abs() < RIVAL_PITCH_DEG)
            .collect();
        // With rivals on both sides, dead on is the best that can be done.
        let away = |off: fn(&(f64, f64)) -> f64, least_deg: f64| {
            let any = |sign: f64| rivals.iter().any(|rival| sign * off(rival) > least_deg);
            f64::from(any(-1.0)) - f64::from(any(1.0))
        };
        let pitch_deg = pitch_deg + LEAN_PITCH_DEG * away(|rival| rival.1, DEAD_ON_PITCH_DEG);
        Self {
            yaw: yaw.turned(LEAN_YAW_DEG * away(|rival| rival.0, DEAD_ON_YAW_DEG)),
            tilt: Tilt::new(pitch_deg, missed, scale, cx),
        }
    }
}
