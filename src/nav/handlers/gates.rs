//! States 1 to 6, bar calibration: standing still until the pose can be used.

use crate::nav::{Navigator, Pose, Reason, State, SyncReason};

/// After this long unseen, the camera may have been turned by someone else.
const UNWATCHED_S: f64 = 3.0;

#[derive(Clone, Debug, Default)]
pub(in crate::nav) struct Gates {
    /// When the pose last became unusable, and whether it has been missing altogether since.
    closed: Option<(f64, bool)>,
    /// Since when the character has stood on a rack that is not yet identified.
    pub on_rack_since_s: Option<f64>,
}

impl Navigator {
    pub(super) fn wait_at_gate(&mut self, state: State) {
        let now_s = self.clock.now_s;
        let (since_s, was_blind) = self.gates.closed.get_or_insert((now_s, false));
        *was_blind |= matches!(state, State::WaitPose | State::Wait);
        let waited_s = now_s - *since_s;
        let timeout_s = self.config.nav.pose_timeout_s;
        let calibration = &self.config.calibration;
        let (limit_s, reason) = match state {
            // Long enough for a second try at calibrating.
            State::WaitAnchor | State::WaitTrust => (
                timeout_s.max(calibration.retry_s + 2.0 * calibration.timeout_s + 1.0),
                Reason::PositionUntrusted,
            ),
            State::WaitHeading => (timeout_s, Reason::HeadingLost),
            _ => (timeout_s, Reason::PoseTimeout),
        };
        if waited_s >= limit_s {
            self.finish(reason);
        } else if self.is_out_of_time() {
            self.finish(Reason::TimeLimit);
        }
    }

    pub(super) fn pass_gates(&mut self, state: State) {
        if state == State::WaitHeading {
            return;
        }
        if let Some((since_s, was_blind)) = self.gates.closed.take()
            && was_blind
            && self.clock.now_s - since_s >= UNWATCHED_S
        {
            self.lose_bearings();
        }
    }

    pub(super) fn on_wait_trust(&mut self, pose: &Pose) {
        if pose.rest || self.estimator.has_settled() {
            self.calibrate(SyncReason::Trust, pose);
        }
        self.wait_at_gate(State::WaitTrust);
    }
}
