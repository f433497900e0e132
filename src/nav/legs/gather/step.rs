//! One short, straight walk of a search.

use crate::geo::Point;
use crate::nav::context::Context;
use crate::nav::estimate::Gait;
use crate::nav::handlers::Walking;
use crate::nav::outputs::Outputs;
use crate::nav::steering::Intent;

/// It ends with this little left, or this far to one side of its line.
const END_M: f64 = 0.1;
const ASTRAY_M: f64 = 0.7;
/// The aim is this far past its end, so that the bearing does not swing.
const AIM_M: f64 = 0.7;
/// Something is in the way if it gains less than this in that long.
const GAIN_M: f64 = 0.3;
const PATIENCE_S: f64 = 2.5;

#[derive(Clone, Debug)]
pub(super) struct Step {
    to: Point,
    pub way: Point,
    least_left_m: f64,
    stalled_s: f64,
}

pub(super) enum StepEnd {
    Over,
    HeldUp,
}

impl Step {
    pub fn new(from: Point, to: Point) -> Self {
        Self {
            to,
            way: (to - from).unit(),
            least_left_m: from.distance(to),
            stalled_s: 0.0,
        }
    }

    pub fn advance(&mut self, seen: Point, cx: &Context, out: &mut Outputs) -> Option<StepEnd> {
        let outlook = cx.outlook();
        let left_m = |at: Point| (self.to - at).dot(self.way);
        self.stalled_s += cx.clock.elapsed_s;
        if left_m(seen) < self.least_left_m - GAIN_M {
            (self.least_left_m, self.stalled_s) = (left_m(seen), 0.0);
        }
        if self.stalled_s > PATIENCE_S {
            return Some(StepEnd::HeldUp);
        }
        let off_m = (self.to - outlook.position).dot(self.way.to_right()).abs();
        if left_m(outlook.rest) <= END_M || off_m > ASTRAY_M {
            return Some(StepEnd::Over);
        }
        let intent = Intent {
            bearing: outlook.position.bearing_to(self.to + self.way * AIM_M),
            gait: if cx.can_walk() { Gait::Walk } else { Gait::Run },
            to_go_m: left_m(outlook.position),
        };
        // On level ground, walking has nothing to remember from tick to tick.
        Walking::default().turn(intent, cx, out);
        None
    }
}
