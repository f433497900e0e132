//! What a handler reads.

use super::clock::Clock;
use super::estimate::{Estimator, Outlook};
use super::feet::ReckonedFeet;
use super::ground::Ground;
use super::{ClientArea, Hud, Pose, Prompt};
use crate::config::{Config, GaitKey, PoseSource};
use crate::geo::{Point, Spot, is_coordinate};
use crate::plan::Map;

/// What is known on this tick. Handlers only read it, but for the two that mark the ground.
pub(super) struct Context {
    pub config: Config,
    pub map: Map,
    pub goal: Spot,
    pub clock: Clock,
    pub ground: Ground,
    pub estimator: Estimator,
    /// The last fresh pose.
    pub pose: Pose,
    pub reckoned_feet: Option<ReckonedFeet>,
    pub hud: Hud,
    /// `None` if the game cannot tell.
    pub prompts: Option<Vec<Prompt>>,
    /// When they were on screen.
    pub prompts_t: f64,
    pub has_told_prompts: bool,
    pub window: ClientArea,
}

impl Context {
    pub fn outlook(&self) -> Outlook {
        self.estimator.outlook(self.clock.t)
    }

    pub fn can_walk(&self) -> bool {
        self.config.game.walk != GaitKey::None
    }

    /// Whether a row that was at one of these pixels, and is at the other, has stood still.
    pub fn is_same_row(&self, a: [u32; 2], b: [u32; 2]) -> bool {
        /// The share of the window's height by which it may seem to move.
        const JITTER_SHARE: f64 = 0.006;
        let most_px = JITTER_SHARE * self.window.height_px();
        (0..2).all(|axis| f64::from(a[axis].abs_diff(b[axis])) <= most_px)
    }

    /// The height of the feet, in a game whose pose gives it as promptly as the position.
    pub fn feet_m(&self) -> Option<f64> {
        let is_prompt = self.config.game.pose == PoseSource::Feed;
        self.pose.y.filter(|&y| is_prompt && is_coordinate(y))
    }

    /// `point`, which is near the character, with the height that it would come to there.
    pub fn spot_of(&self, point: Point) -> Spot {
        Spot::new(point, self.ground.foothold_at(point).y())
    }
}
