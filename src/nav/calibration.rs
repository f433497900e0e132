//! The one deliberate stop: waiting for the locator to re-anchor.

use super::context::Context;
use super::outputs::Outputs;
use super::{CalibrationEnd, NavEvent, Pose, SyncReason};
use crate::config::CalibrationPolicy;

/// A `sync_checked` seen sooner than this after stopping is about the time before.
const SETTLE_S: f64 = 0.15;
/// Too little drift gathers within this distance of one stop for another to find any.
const RECENT_M: f64 = 3.0;

#[derive(Clone, Copy, Debug)]
struct Wait {
    reason: SyncReason,
    began_s: f64,
    sync_seq: u64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Calibrator {
    wait: Option<Wait>,
    retry_at_s: f64,
    last_end: Option<CalibrationEnd>,
    /// The distance travelled when the last calibration began.
    began_at_m: Option<f64>,
}

impl Calibrator {
    /// Why the navigator is waiting, while it is.
    pub fn reason(&self) -> Option<SyncReason> {
        self.wait.map(|wait| wait.reason)
    }

    pub fn is_busy(&self) -> bool {
        self.wait.is_some()
    }

    pub fn has_timed_out(&self) -> bool {
        self.last_end == Some(CalibrationEnd::TimedOut)
    }

    pub fn is_recent(&self, out: &Outputs) -> bool {
        let is_near = |at_m| out.summary.distance_m - at_m < RECENT_M;
        self.began_at_m.is_some_and(is_near)
    }

    pub fn may_begin(&self, cx: &Context) -> bool {
        !self.is_busy() && cx.clock.now_s >= self.retry_at_s
    }

    /// Whether a stop could bring a fix: not with no feed, and not straight after the last.
    pub fn could_fix(&self, cx: &Context, out: &Outputs) -> bool {
        !cx.estimator.is_absolute()
            && (cx.estimator.feed().is_some() || cx.pose.sync_needed || cx.pose.sync_seq > 0)
            && !self.is_recent(out)
            && self.may_begin(cx)
    }

    pub fn skip_back_off(&mut self) {
        self.retry_at_s = 0.0;
    }

    /// The one way into a calibration. Returns false while backing off after a time-out.
    pub fn begin(&mut self, reason: SyncReason, cx: &Context, out: &mut Outputs) -> bool {
        if !self.may_begin(cx) {
            return false;
        }
        self.wait = Some(Wait {
            reason,
            began_s: cx.clock.now_s,
            sync_seq: cx.pose.sync_seq,
        });
        self.began_at_m = Some(out.summary.distance_m);
        out.summary.calibrations[reason as usize] += 1;
        out.events.push(NavEvent::Calibrating { reason });
        out.progress.restart_window();
        true
    }

    /// Ends the wait if it is over. `pose` is this tick's, if it has a fresh one.
    pub fn watch(&mut self, pose: Option<&Pose>, cx: &Context) -> Option<NavEvent> {
        let (wait, now_s, config) = (self.wait?, cx.clock.now_s, &cx.config.calibration);
        let took_s = now_s - wait.began_s;
        let is_exact = config.policy == CalibrationPolicy::WhenNeeded && cx.estimator.is_absolute();
        let is_aligned = |pose: &Pose| {
            pose.position_trusted
                && (is_exact
                    || wait.reason == SyncReason::Trust
                    || pose.sync_checked && (pose.rest || took_s >= SETTLE_S))
        };
        let end = match pose {
            Some(pose) if pose.sync_seq > wait.sync_seq => CalibrationEnd::Synced,
            Some(pose) if is_aligned(pose) => CalibrationEnd::AlreadyAligned,
            _ if took_s >= config.timeout_s => CalibrationEnd::TimedOut,
            _ => return None,
        };
        if end == CalibrationEnd::TimedOut {
            self.retry_at_s = now_s + config.retry_s;
        }
        (self.wait, self.last_end) = (None, Some(end));
        Some(NavEvent::Calibrated {
            reason: wait.reason,
            end,
            took_s,
        })
    }
}
