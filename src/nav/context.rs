//! What a handler reads.

use super::clock::Clock;
use super::estimate::{Estimator, Outlook};
use super::ground::Ground;
use super::{ClientArea, Hud, Pose, Prompt};
use crate::config::{Config, PoseSource};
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
    pub hud: Hud,
    /// `None` if the game cannot tell.
    pub prompts: Option<Vec<Prompt>>,
    pub window: ClientArea,
}

impl Context {
    pub fn outlook(&self) -> Outlook {
        self.estimator.outlook(self.clock.t)
    }

    /// Whether any prompt shows, if the game can tell.
    pub fn has_prompt(&self) -> Option<bool> {
        self.prompts.as_ref().map(|rows| !rows.is_empty())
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
