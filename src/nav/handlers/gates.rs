//! Standing still until the pose can be used.

use crate::nav::calibration::Calibrator;
use crate::nav::context::Context;
use crate::nav::outputs::{Ask, Outputs};
use crate::nav::progress::Progress;
use crate::nav::{Cover, Reason, State, SyncReason};

/// After this long unseen, the camera may have been turned by someone else.
const UNWATCHED_S: f64 = 3.0;
/// Lets a second try at calibrating run out before the wait for it does.
const SECOND_TRY_SPARE_S: f64 = 1.0;
/// A loading screen, or a black one, is waited out for this long before the usual limit runs.
const LOADING_S: f64 = 120.0;

/// Whether `state` is one in which the pose cannot be used.
pub(in crate::nav) fn is_gate(state: State) -> bool {
    use State::{Calibrate, WaitAnchor, WaitHeading, WaitOdom, WaitPose, WaitTrust};
    matches!(
        state,
        WaitPose | WaitAnchor | WaitTrust | WaitOdom | Calibrate | WaitHeading
    )
}

#[derive(Clone, Debug, Default)]
pub(in crate::nav) struct Gates {
    /// When the pose last became unusable, and whether it has been missing altogether since.
    closed: Option<(f64, bool)>,
    loading_s: f64,
}

impl Gates {
    pub fn wait(&mut self, state: State, cx: &Context, progress: &Progress) -> Option<Ask> {
        let (since_s, was_blind) = self.closed.get_or_insert((cx.clock.now_s, false));
        *was_blind |= matches!(state, State::WaitPose | State::Wait);
        if matches!(cx.hud.cover, Some(Cover::Loading | Cover::Black)) {
            self.loading_s = (self.loading_s + cx.clock.elapsed_s).min(LOADING_S);
        }
        let (timeout_s, calibration) = (cx.config.nav.pose_timeout_s, &cx.config.calibration);
        let two_tries_s = calibration.retry_s + 2.0 * calibration.timeout_s + SECOND_TRY_SPARE_S;
        let (limit_s, reason) = match state {
            State::WaitAnchor | State::WaitTrust => {
                (timeout_s.max(two_tries_s), Reason::PositionUntrusted)
            }
            State::WaitHeading => (timeout_s, Reason::HeadingLost),
            _ => (timeout_s, Reason::PoseTimeout),
        };
        match () {
            () if cx.clock.now_s - *since_s - self.loading_s >= limit_s => {
                Some(Ask::Finish(reason))
            }
            () if progress.is_out_of_time(cx) => Some(Ask::Finish(Reason::TimeLimit)),
            () => None,
        }
    }

    pub fn wait_for_trust(
        &mut self,
        cx: &Context,
        calibrator: &mut Calibrator,
        out: &mut Outputs,
    ) -> Option<Ask> {
        if cx.pose.rest || cx.estimator.has_settled() {
            calibrator.begin(SyncReason::Trust, cx, out);
        }
        self.wait(State::WaitTrust, cx, &out.progress)
    }

    /// Ends any wait; returns whether the character went unwatched for long.
    pub fn pass(&mut self, cx: &Context) -> bool {
        let is_long = |since_s| cx.clock.now_s - since_s >= UNWATCHED_S;
        let closed = std::mem::take(self).closed;
        closed.is_some_and(|(since_s, was_blind)| was_blind && is_long(since_s))
    }
}
