//! A teleport, which somebody else makes: every key stays up until the character is there.

use super::Runner;
use crate::geo::Point;
use crate::nav::context::{Ask, Context, Outputs};
use crate::nav::course::Course;
use crate::nav::{NavEvent, Reason, ReplanCause, State, Status};
use crate::plan::{Request, Teleport};

/// A position that has been somewhere else for this long is no slip of the locator's.
const ELSEWHERE_S: f64 = 5.0;

#[derive(Clone, Debug, Default)]
pub(in crate::nav) struct Teleporter {
    wait: Option<Wait>,
    /// A trip has one, or a landing that is no help would be asked for again and again.
    is_spent: bool,
}

#[derive(Clone, Debug)]
struct Wait {
    to: Teleport,
    from: Point,
    began_s: f64,
    elsewhere_since_s: Option<f64>,
}

impl Teleporter {
    pub fn awaited(&self) -> Option<&Teleport> {
        Some(&self.wait.as_ref()?.to)
    }

    pub fn is_under_way(&self) -> bool {
        self.wait.is_some()
    }

    pub fn begin(&mut self, to: &Teleport, from: Point, cx: &Context, out: &mut Outputs) {
        out.events.push(NavEvent::TeleportWanted(to.clone()));
        self.wait = Some(Wait {
            to: to.clone(),
            from,
            began_s: cx.clock.now_s,
            elsewhere_since_s: None,
        });
    }

    /// Calls the wait off if its point has left the map, as when it is locked or kept out;
    /// says whether it has.
    pub fn review(&mut self, cx: &Context) -> bool {
        let is_gone = |wait: &mut Wait| {
            let mut points = cx.map.open_teleports();
            !points.any(|it| it.position.at == wait.to.position.at)
        };
        self.wait.take_if(is_gone).is_some()
    }
}

impl Runner for Teleporter {
    fn advance(
        &mut self,
        _: State,
        cx: &Context,
        _: Option<&Course>,
        out: &mut Outputs,
    ) -> Option<Ask> {
        let (wait, settings, now_s) = (self.wait.as_mut()?, &cx.config.teleport, cx.clock.now_s);
        out.driver.set_walking(false);
        out.progress.allow(cx.clock.elapsed_s);
        let is_sure = cx.hud.world && cx.pose.anchor_set && cx.pose.position_trusted;
        let at = cx.estimator.undisputed_position().filter(|_| is_sure);
        // The point may be just over a wall, so being near it is not enough.
        let is_there = |at: Point| {
            at.distance(wait.to.position.at) < settings.radius_m.min(at.distance(wait.from))
        };
        if at.is_some_and(is_there) {
            let to = self.wait.take()?.to;
            self.is_spent = true;
            let y = to.position.y;
            out.events.push(NavEvent::Teleported(to));
            return Some(Ask::Reappear(y, None));
        }
        let is_elsewhere = at.is_some_and(|at| at.distance(wait.from) > settings.radius_m);
        wait.elsewhere_since_s = is_elsewhere.then(|| wait.elsewhere_since_s.unwrap_or(now_s));
        if (wait.elsewhere_since_s).is_some_and(|since_s| now_s - since_s >= ELSEWHERE_S) {
            self.wait = None;
            return Some(Ask::Reappear(None, Some(ReplanCause::OffRoute)));
        }
        (now_s - wait.began_s >= settings.timeout_s).then_some(Ask::Finish(Reason::NotTeleported))
    }

    fn constrain(&self, _: &Context, request: &mut Request) {
        request.may_teleport &= !self.is_spent;
    }

    fn show(&self, _: &Context, _: Option<&Course>, status: &mut Status) {
        status.teleport = self.awaited().cloned();
    }

    fn can_plan(&self) -> bool {
        false
    }

    fn break_off(&mut self) -> bool {
        *self = Self::default();
        true
    }
}
