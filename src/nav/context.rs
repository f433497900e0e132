//! What a handler reads, what it writes, and what it may ask the navigator for.

use super::clock::Clock;
use super::course::Course;
use super::driver::Driver;
use super::estimate::{Estimator, Outlook};
use super::ground::Ground;
use super::progress::Progress;
use super::{Hud, NavEvent, Pose, Reason, ReplanCause, Summary, Window};
use crate::config::{Config, PoseSource};
use crate::geo::{Point, Point3, Spot, is_coordinate};
use crate::plan::Map;

/// What is known on this tick. Handlers only read it, but for the two that mark the ground.
pub(super) struct Context {
    pub config: Config,
    pub map: Map,
    pub goal: Point,
    pub goal_y: Option<f64>,
    pub clock: Clock,
    pub ground: Ground,
    pub estimator: Estimator,
    /// The last fresh pose.
    pub pose: Pose,
    pub hud: Hud,
    pub window: Window,
}

impl Context {
    pub fn outlook(&self) -> Outlook {
        self.estimator.outlook(self.clock.t)
    }

    /// The height of the feet, in a game whose pose gives it as promptly as the position.
    pub fn feet_m(&self) -> Option<f64> {
        let is_prompt = self.config.game.pose == PoseSource::Feed;
        self.pose.y.filter(|&y| is_prompt && is_coordinate(y))
    }

    pub fn goal_spot(&self) -> Spot {
        Spot::new(self.goal, self.goal_y)
    }

    /// `point`, which is near the character, with the height that it would come to there.
    pub fn spot_of(&self, point: Point) -> Spot {
        Spot::new(point, self.ground.stand_at(point).y())
    }
}

/// What any handler may write: this tick's keys and events, and the trip's accounts.
pub(super) struct Outputs {
    pub driver: Driver,
    pub events: Vec<NavEvent>,
    pub summary: Summary,
    pub progress: Progress,
}

/// A change that reaches past a handler's own state, and so is the navigator's to make.
pub(super) enum Ask {
    Finish(Reason),
    /// Time or replans have run out.
    GiveUp,
    SetOut(Box<Course>),
    /// Plan afresh, though nothing went wrong.
    DropCourse,
    PlanAgain(ReplanCause),
    /// Go back from the first point to known ground at the second.
    Backtrack(Point, Point),
    /// The character stands here, to within so many metres.
    Place(Point, f64),
    /// A leg has put the character down, and the rest is planned from where it is.
    Land,
    /// The same, after a leap to this place.
    LandOn(Point3),
    /// A teleport has put the character down at this height. A cause says that it is at the wrong place.
    Reappear(Option<f64>, Option<ReplanCause>),
    /// A leap to this place has failed, so the next route must go another way.
    Shun(Point3),
    /// The character is walking, so it no longer waits for a survey.
    EndSurveyWait,
}
