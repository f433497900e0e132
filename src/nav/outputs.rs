//! What a handler writes, and what it may ask the navigator for.

use super::course::Course;
use super::driver::Driver;
use super::failed_legs::FailedLegs;
use super::legs::gather::Gatherer;
use super::progress::Progress;
use super::zip::ZipMemory;
use super::{NavEvent, Reason, ReplanCause, Summary};
use crate::geo::{Point, Point3};

/// What any handler may write: this tick's keys and events, and the trip's accounts.
pub(super) struct Outputs {
    pub driver: Driver,
    pub events: Vec<NavEvent>,
    pub summary: Summary,
    pub progress: Progress,
    pub memory: LegMemory,
}

/// What outlasts a leg and its route.
#[derive(Clone, Debug, Default)]
pub(super) struct LegMemory {
    pub zip: ZipMemory,
    pub failed_legs: FailedLegs,
    /// Since when the character has stood on a rack that is not yet identified.
    pub on_rack_since_s: Option<f64>,
    /// Where a leg left the character, until the locator has found it again.
    pub carried_to: Option<Point>,
    /// A goal has one teleport, or a landing that is no help would be asked for again and again.
    pub has_teleported: bool,
    /// The character may be trapped, so the route is to begin with a teleport if one leads on.
    pub must_teleport: bool,
    pub gatherer: Option<Gatherer>,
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
    /// A leg has come to nothing, and the character is on foot. A cause counts it as a replan.
    EndLeg(Option<ReplanCause>),
    /// A leg has put the character down, and the rest is planned from where it is.
    Land,
    /// The same, after a leap to this place.
    LandOn(Point3),
    /// A teleport has put the character down at this height. A cause says that it is at the wrong place.
    Reappear(Option<f64>, Option<ReplanCause>),
    /// A leap or a link between these places has failed, so the next route must go another way.
    GiveUpLeg([Point3; 2]),
    /// The character is walking, so it no longer waits for a survey.
    EndSurveyWait,
}
