//! How high the feet are, reckoned from the ground and the jumps, where no pose tells it in time.

use super::climbing::RISE_S;
use super::context::Context;

/// A little under that of most games, in m/s².
const GRAVITY: f64 = 18.0;

/// As they will be once the keys already sent have acted.
#[derive(Clone, Copy, Debug)]
pub(super) struct ReckonedFeet {
    pub height_m: f64,
    /// The height that they fall from, and when they begin to.
    pub top_m: f64,
    top_s: f64,
}

impl ReckonedFeet {
    /// `None` where they are not needed: a game with a walk slows down short of an edge.
    pub fn after(last: Option<Self>, is_jumping: bool, cx: &Context) -> Option<Self> {
        let floor_m = cx.ground.floor_y();
        let floor_m = floor_m.filter(|_| cx.feet_m().is_none() && !cx.can_walk())?;
        let (now_s, at) = (cx.clock.now_s, cx.outlook().position);
        let falling = last.map(|last| Self {
            height_m: last.top_m - GRAVITY / 2.0 * (now_s - last.top_s).max(0.0).powi(2),
            ..last
        });
        let reach_m = last.map_or(floor_m, |it| it.height_m.max(floor_m));
        let ground_m = cx.ground.landing_m(at, reach_m).unwrap_or(floor_m);
        let is_aloft = |it: &Self| it.height_m > ground_m || it.top_s > now_s;
        Some(falling.filter(is_aloft).unwrap_or(Self {
            height_m: ground_m,
            top_m: ground_m + f64::from(is_jumping) * cx.config.body.jump_m,
            top_s: now_s + f64::from(is_jumping) * RISE_S,
        }))
    }
}
