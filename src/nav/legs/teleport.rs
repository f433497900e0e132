//! A teleport, which somebody else makes: every key stays up until the character is there.

use super::runner::Runner;
use crate::geo::Point;
use crate::nav::context::Context;
use crate::nav::course::Course;
use crate::nav::outputs::{Ask, Outputs};
use crate::nav::{NavEvent, Reason, ReplanCause, State};
use crate::plan::Teleport;

/// A position that has been somewhere else for this long is no slip of the locator's.
const ELSEWHERE_S: f64 = 5.0;

/// A teleport to where the character stood already lands this near to the point.
const SAME_SPOT_M: f64 = 4.0;

#[derive(Clone, Debug)]
pub(in crate::nav) struct TeleportWait {
    to: Teleport,
    from: Point,
    began_s: f64,
    elsewhere_since_s: Option<f64>,
    /// Whether the world has been hidden since, as the map screen hides it.
    was_hidden: bool,
}

impl TeleportWait {
    pub fn new(to: &Teleport, cx: &Context, course: &Course, out: &mut Outputs) -> Self {
        out.events.push(NavEvent::TeleportWanted(to.clone()));
        Self {
            to: to.clone(),
            from: course.route.waypoints[0].at,
            began_s: cx.clock.now_s,
            elsewhere_since_s: None,
            was_hidden: false,
        }
    }
}

impl Runner for TeleportWait {
    fn state(&self, _cx: &Context) -> Option<State> {
        Some(State::Wait)
    }

    fn advance(&mut self, cx: &Context, _: Option<&Course>, out: &mut Outputs) -> Option<Ask> {
        let (settings, now_s) = (&cx.config.teleport, cx.clock.now_s);
        out.driver.restore_gait();
        out.progress.allow(cx.clock.elapsed_s);
        let is_sure = cx.hud.world && cx.pose.anchor_set && cx.pose.position_trusted;
        let at = cx.estimator.undisputed_position().filter(|_| is_sure);
        self.was_hidden |= !cx.hud.world;
        let same_spot_m = SAME_SPOT_M * f64::from(self.was_hidden);
        // The point may be just over a wall, so being near it is not enough.
        let is_there = |at: Point| {
            at.distance(self.to.position.at)
                < settings
                    .radius_m
                    .min(at.distance(self.from).max(same_spot_m))
        };
        if at.is_some_and(is_there) {
            out.memory.has_teleported = true;
            out.events.push(NavEvent::Teleported(self.to.clone()));
            return Some(Ask::Reappear(self.to.position.y, None));
        }
        let is_elsewhere = at.is_some_and(|at| at.distance(self.from) > settings.radius_m);
        self.elsewhere_since_s = is_elsewhere.then(|| self.elsewhere_since_s.unwrap_or(now_s));
        if (self.elsewhere_since_s).is_some_and(|since_s| now_s - since_s >= ELSEWHERE_S) {
            return Some(Ask::Reappear(None, Some(ReplanCause::OffRoute)));
        }
        (now_s - self.began_s >= settings.timeout_s).then_some(Ask::Finish(Reason::NotTeleported))
    }

    fn is_on_foot(&self) -> bool {
        false
    }

    fn needs_heading(&self, _cx: &Context) -> bool {
        false
    }

    fn skips_gates(&self, _cx: &Context, _has_pose: bool) -> bool {
        true
    }

    /// The player may be halfway through it, so only a point that is locked or kept out ends it.
    fn survives_new_map(&self, cx: &Context) -> bool {
        let mut points = cx.map.open_teleports();
        points.any(|it| it.position.at == self.to.position.at)
    }

    fn awaited_teleport(&self) -> Option<&Teleport> {
        Some(&self.to)
    }
}
