//! The kinds of leg that a route has, each run through one interface.

mod leap;
mod ride;
mod teleport;
mod walk;

use leap::Leaper;
use ride::Rider;
use teleport::Teleporter;
use walk::Walker;

use super::context::{Ask, Context, Outputs};
use super::course::Course;
use super::{State, Status, Trip};
use crate::geo::Point;
use crate::plan::Request;

/// Runs one kind of [`Leg`](crate::plan::Leg), and remembers what the trip has learnt of that kind.
///
/// The defaults suit a leg that can be left at any moment.
pub(super) trait Runner {
    /// Does one tick of the leg, in `state`, which is one of this kind's own.
    fn advance(
        &mut self,
        state: State,
        cx: &Context,
        course: Option<&Course>,
        out: &mut Outputs,
    ) -> Option<Ask>;

    /// Tells the planner what to avoid.
    fn constrain(&self, cx: &Context, request: &mut Request);

    /// Fills in where the character is and what is left, over what earlier kinds have said.
    fn show(&self, cx: &Context, course: Option<&Course>, status: &mut Status);

    fn needs_heading(&self, _cx: &Context) -> bool {
        true
    }

    /// Whether a new route could begin now.
    fn can_plan(&self) -> bool {
        true
    }

    /// The goal has changed; returns false if the leg must first get to a place to stop.
    fn break_off(&mut self) -> bool {
        true
    }
}

/// A runner for each kind. The character is walking unless another kind is under way.
pub(super) struct Legs {
    pub walk: Walker,
    pub leap: Leaper,
    pub ride: Rider,
    pub teleport: Teleporter,
}

impl Legs {
    pub fn new(trip: Trip) -> Self {
        Self {
            walk: Walker::default(),
            leap: Leaper::default(),
            ride: Rider::new(trip),
            teleport: Teleporter::default(),
        }
    }

    pub fn all(&self) -> [&dyn Runner; 4] {
        [&self.walk, &self.leap, &self.ride, &self.teleport]
    }

    pub fn is_on_foot(&self) -> bool {
        !self.ride.is_under_way() && !self.teleport.is_under_way()
    }

    pub fn current(&self) -> &dyn Runner {
        match () {
            () if self.teleport.is_under_way() => &self.teleport,
            () if self.ride.is_under_way() => &self.ride,
            () if self.leap.is_under_way() => &self.leap,
            () => &self.walk,
        }
    }

    pub fn current_mut(&mut self) -> &mut dyn Runner {
        match () {
            () if self.teleport.is_under_way() => &mut self.teleport,
            () if self.ride.is_under_way() => &mut self.ride,
            () if self.leap.is_under_way() => &mut self.leap,
            () => &mut self.walk,
        }
    }

    /// Where a new route would begin.
    pub fn start(&self, cx: &Context) -> Option<Point> {
        let rack = self.ride.standing_on();
        rack.map(|it| it.ground()).or_else(|| self.walk.start(cx))
    }

    /// Places on one map say nothing of the next.
    pub fn leave_map(&mut self) {
        self.walk.last_known = None;
        self.leap.abandon();
        self.ride.abandon();
    }
}
