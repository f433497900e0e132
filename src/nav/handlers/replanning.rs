//! Off the route: calibrate on known ground, going back to it first if need be.

use crate::geo::Spot;
use crate::nav::calibration::Calibrator;
use crate::nav::context::Context;
use crate::nav::outputs::{Ask, Outputs};
use crate::nav::{ReplanCause, SyncReason};

/// Known ground further back than this is not worth going back to.
const MAX_BACKTRACK_M: f64 = 60.0;
/// Two slips that are this near each other have one cause.
const SAME_SLIP_M: f64 = 2.0;

/// How far the answer to being off route has got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum ReplanPhase {
    #[default]
    Following,
    Noticed,
    Calibrating,
}

#[derive(Clone, Debug, Default)]
pub(in crate::nav) struct Replanning {
    phase: ReplanPhase,
    off_route_since_s: Option<f64>,
    /// Whether it is off route through no fault of the navigator's.
    was_carried_off: bool,
    /// Whether the character has already stood until its jump was borne out.
    pub has_waited: bool,
    has_left_floor: bool,
    /// The places on its routes at which the character has come off their floors.
    slips: Vec<Spot>,
}

impl Replanning {
    pub fn is_due(&self) -> bool {
        self.phase != ReplanPhase::Following
    }

    pub fn is_carried_off(&self) -> bool {
        self.off_route_since_s.is_some() && self.was_carried_off
    }

    pub fn interrupt(&mut self) {
        (self.phase, self.off_route_since_s) = (ReplanPhase::Following, None);
        self.has_left_floor = false;
    }

    /// There is no getting back to the line from another floor, so there is nothing to wait for.
    ///
    /// Returns whether the character has slipped off at this place, `on_line`, before.
    pub fn leave_floor(&mut self, on_line: Spot) -> bool {
        (self.has_waited, self.was_carried_off) = (true, true);
        if std::mem::replace(&mut self.has_left_floor, true) {
            return false;
        }
        let is_again = self
            .slips
            .iter()
            .any(|it| it.distance(on_line) < SAME_SLIP_M);
        self.slips.push(on_line);
        is_again
    }

    pub fn watch(&mut self, is_off_route: bool, jumped: bool, cx: &Context) {
        let now_s = cx.clock.now_s;
        self.was_carried_off = is_off_route && (self.was_carried_off || jumped);
        self.off_route_since_s = is_off_route.then(|| self.off_route_since_s.unwrap_or(now_s));
        let has_waited = std::mem::take(&mut self.has_waited);
        let is_long = |since_s| has_waited || now_s - since_s >= cx.config.nav.off_route_s;
        if !self.is_due() && self.off_route_since_s.is_some_and(is_long) {
            self.phase = ReplanPhase::Noticed;
        }
    }

    pub fn advance(
        &mut self,
        cx: &Context,
        calibrator: &mut Calibrator,
        out: &mut Outputs,
    ) -> Option<Ask> {
        if self.phase == ReplanPhase::Noticed {
            out.progress.replans += 1;
            if out.progress.has_given_up(cx) {
                return Some(Ask::GiveUp);
            }
            out.progress.keeps_best = !std::mem::take(&mut self.was_carried_off);
            if let (Some(at), Some(known)) = (cx.estimator.position(), cx.ground.last_known)
                && !cx.ground.is_passable(at)
                && at.distance(known) <= MAX_BACKTRACK_M
            {
                return Some(Ask::Backtrack(at, known));
            }
            self.phase = ReplanPhase::Calibrating;
            calibrator.begin(SyncReason::OffRoute, cx, out);
        }
        (!calibrator.is_busy()).then_some(Ask::PlanAgain(match self.has_left_floor {
            true => ReplanCause::OtherFloor,
            false => ReplanCause::OffRoute,
        }))
    }
}
