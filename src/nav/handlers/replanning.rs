//! Off the route: calibrate on known ground, going back to it first if need be.

use crate::nav::{Event, Navigator, Pose, ReplanCause, SyncReason};

/// Known ground further back than this is not worth going back to.
const MAX_BACKTRACK_M: f64 = 60.0;

/// How far the answer to being off route has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::nav) enum Replan {
    Noticed,
    Calibrating,
}

impl Navigator {
    pub(super) fn on_replan(&mut self, pose: &Pose) {
        if self.replan == Some(Replan::Noticed) {
            self.progress.replans += 1;
            if self.has_given_up() {
                return self.on_failed();
            }
            self.planning.keeps_best = !std::mem::take(&mut self.walking.was_carried_off);
            if self.begin_backtrack() {
                return;
            }
            self.replan = Some(Replan::Calibrating);
            self.calibrate(SyncReason::OffRoute, pose);
        }
        if self.calibrator.reason().is_none() {
            self.plan_again(ReplanCause::OffRoute);
        }
    }

    /// Returns false if the character is on known ground, or there is none to go back to.
    fn begin_backtrack(&mut self) -> bool {
        let (Some(at), Some(known)) = (self.estimator.position(), self.walking.last_known) else {
            return false;
        };
        if self.ground.is_passable(at) || at.distance(known) > MAX_BACKTRACK_M {
            return false;
        }
        self.events.push(Event::Backtracking { to: known });
        let course = self.course.take();
        self.drop_course();
        match course.filter(|_| self.ground.in_sight(at, known)) {
            Some(course) => {
                self.course = Some(course.backtrack(at, known, &self.ground, &self.config));
                self.progress.restart_window();
            }
            None => self.planning.backtrack_to = Some(known),
        }
        true
    }
}
