//! What the runtime reads of a trip and does to it, beyond what a user of the library can.

use super::Navigator;
use crate::nav::estimate::Gait;
use crate::nav::outputs::Ask;
use crate::nav::{Learned, NavEvent, Reason, State, Status, TripResult};
use crate::plan::Map;

impl Navigator {
    pub(crate) fn status(&self) -> Status {
        let (cx, driver) = (&self.cx, &self.out.driver);
        let mut status = Status {
            state: self.state,
            paused: self.paused,
            outcome: self.outcome,
            goal: cx.goal,
            position: (self.leg.position(cx).or(self.out.memory.carried_to))
                .or(cx.estimator.position()),
            floor_y: cx.ground.floor_y(),
            position_error_m: match self.jumps.is_in_doubt() {
                true => f64::from(f32::MAX),
                false => cx.estimator.doubt_m(),
            },
            heading: cx.estimator.heading(),
            route: self.shown_route.clone(),
            next_waypoint: 1,
            held: driver.hold(),
            sprinting: driver.stride().is_some_and(|it| it.gait == Gait::Sprint),
            cover: cx.hud.cover,
            sync_reason: self.calibrator.reason(),
            teleport: self.leg.awaited_teleport().cloned(),
            obstacles: cx.ground.obstacles().collect(),
            falls: cx.ground.falls.clone(),
            summary: self.out.summary.clone(),
            ..Status::default()
        };
        if let Some(course) = &self.course {
            let walk_s = course.follower.remaining_m() / cx.estimator.speed(Gait::Sprint);
            status.next_waypoint = course.follower.next_waypoint();
            status.remaining_m = course.remaining_m();
            status.remaining_s = walk_s + course.beyond_s;
        }
        self.leg.show(self.course.as_ref(), &mut status);
        if let Some(outcome) = self.outcome {
            (status.sync_reason, status.zip_phase, status.teleport) = (None, None, None);
            (status.link, status.gather_phase) = (None, None);
            if outcome.result == TripResult::Failed {
                status.state = State::Failed;
            }
            if outcome.reason == Reason::GoalReached || outcome.reason.is_find() {
                (status.remaining_m, status.remaining_s) = (0.0, 0.0);
            }
        }
        status
    }

    /// What happened on the last tick.
    pub(crate) fn events(&self) -> &[NavEvent] {
        &self.out.events
    }

    pub(crate) fn learned(&self) -> Learned {
        Learned {
            pitch_scale: self.out.memory.zip.pitch_scale,
            ..self.cx.estimator.learned()
        }
    }

    /// The same world with other cells, as after a keep-out is drawn.
    pub(crate) fn replace_map(&mut self, map: Map) {
        self.cx.ground.replace_map(&map);
        self.cx.map = map;
        let ask = match &self.course {
            _ if !self.leg.survives_new_map(&self.cx) => return self.break_off(),
            Some(course) if self.leg.is_on_foot() => self.surveying.review(&self.cx, course),
            _ => self.leg.can_plan().then_some(Ask::DropCourse),
        };
        self.grant(ask);
    }
}
