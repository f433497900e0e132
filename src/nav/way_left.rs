//! The points that a trip is still to pass through.

use super::course::Course;
use crate::geo::{Point, Spot};
use crate::plan::Via;

/// A character this near to a drawn line is on it.
const ON_LINE_M: f64 = 3.0;

#[derive(Clone, Debug, Default)]
pub(super) struct WayLeft {
    points: Vec<Via>,
    has_begun: bool,
}

impl WayLeft {
    pub fn new(stretches: &[Vec<Spot>]) -> Self {
        Self {
            points: Via::along(stretches),
            has_begun: false,
        }
    }

    /// What a route from `start` is to pass. One that sets out on a line, as when a round is
    /// resumed, does not go back to where that began.
    pub fn from(&self, start: Point) -> Vec<Via> {
        let is_on = |line: &[Via]| {
            let foot = start.nearest_on(line[0].spot.at, line[1].spot.at);
            !self.has_begun && line[1].is_drawn && foot.distance(start) <= ON_LINE_M
        };
        let behind = self.points.windows(2).position(is_on);
        self.points[behind.map_or(0, |index| index + 1)..].to_vec()
    }

    /// Drops what `course` has passed, which is all of its walk once `is_on_next_leg`.
    pub fn follow(&mut self, course: &Course, is_on_next_leg: bool) {
        let past_walk = course.next_leg_waypoint().filter(|_| is_on_next_leg);
        let next = past_walk.map_or(course.follower.next_waypoint(), |last| last + 1);
        if !course.is_backtrack {
            let left = course.route.via_at.iter().filter(|&&at| at >= next).count();
            let passed = self.points.len().saturating_sub(left);
            self.has_begun |= self.points.drain(..passed).len() > 0;
        }
    }
}
