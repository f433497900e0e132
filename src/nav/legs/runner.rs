//! What the navigator asks of every kind of leg.

use crate::geo::{Point, Point3, Spot};
use crate::grid::terrain::TerrainLink;
use crate::nav::context::Context;
use crate::nav::course::Course;
use crate::nav::outputs::{Ask, Outputs};
use crate::nav::{State, Status};
use crate::plan::Teleport;

/// Runs one [`Leg`](crate::plan::Leg). The defaults are those of a walk.
pub(in crate::nav) trait Runner {
    /// The state in which the leg runs. With none, the rows for walking apply.
    fn state(&self, _: &Context) -> Option<State> {
        None
    }

    /// Does one tick in that state.
    fn advance(&mut self, _: &Context, _: Option<&Course>, _: &mut Outputs) -> Option<Ask> {
        None
    }

    /// Whether the character goes by its own feet, and so by the locator's position.
    fn is_on_foot(&self) -> bool {
        true
    }

    fn needs_heading(&self, _: &Context) -> bool {
        true
    }

    /// Whether it takes this tick, whatever the other states would say.
    fn skips_gates(&self, _: &Context, _has_pose: bool) -> bool {
        false
    }

    /// Whether it has just taken a prompt, so that a screen with no minimap and no cue is a menu.
    fn may_have_opened_menu(&self) -> bool {
        false
    }

    /// Whether it is too late to stop, so that the leg goes on to its end with no route.
    fn is_committed(&self) -> bool {
        false
    }

    /// The route is no longer wanted; returns false if the leg needs it until its next stop.
    fn break_off(&mut self) -> bool {
        true
    }

    /// Whether the leg still stands on a map that has just changed. A survey changes it all the time.
    fn survives_new_map(&self, cx: &Context) -> bool {
        cx.map.grid.is_growing()
    }

    /// The rack from which a route could begin now.
    fn standing_on(&self) -> Option<Point3> {
        None
    }

    /// Where the character is, if the leg knows better than the locator.
    fn position(&self, _: &Context) -> Option<Point> {
        None
    }

    /// The same for its floor.
    fn floor(&self, _: &Context) -> Option<Spot> {
        None
    }

    /// The link that is being travelled, where the terrain's floors are no guide.
    fn link(&self) -> Option<TerrainLink> {
        None
    }

    fn awaited_teleport(&self) -> Option<&Teleport> {
        None
    }

    /// Puts right what `status` says of the walk.
    fn show(&self, course: Option<&Course>, status: &mut Status) {
        status.link = self.link();
        if let Some(first) = status.link.and(course).and_then(Course::next_leg_waypoint) {
            status.next_waypoint = first + 1;
        }
    }
}
