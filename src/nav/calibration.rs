//! The one deliberate stop: waiting for the locator to re-anchor.

use super::{CalibrationEnd, Event, Pose, SyncReason};
use crate::config::CalibrationConfig;

/// A `sync_checked` seen sooner than this after stopping is about the time before.
const SETTLE_S: f64 = 0.15;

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
}

impl Calibrator {
    /// Why the navigator is waiting, while it is.
    pub fn reason(&self) -> Option<SyncReason> {
        self.wait.map(|wait| wait.reason)
    }

    pub fn last_end(&self) -> Option<CalibrationEnd> {
        self.last_end
    }

    pub fn may_begin(&self, now_s: f64) -> bool {
        self.wait.is_none() && now_s >= self.retry_at_s
    }

    pub fn skip_back_off(&mut self) {
        self.retry_at_s = 0.0;
    }

    pub fn begin(&mut self, reason: SyncReason, now_s: f64, sync_seq: u64) {
        self.wait = Some(Wait {
            reason,
            began_s: now_s,
            sync_seq,
        });
    }

    /// Ends the wait if it is over. `is_exact` means that the position needs no fix.
    pub fn watch(
        &mut self,
        now_s: f64,
        pose: Option<&Pose>,
        is_exact: bool,
        config: &CalibrationConfig,
    ) -> Option<Event> {
        let wait = self.wait?;
        let took_s = now_s - wait.began_s;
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
        Some(Event::Calibrated {
            reason: wait.reason,
            end,
            took_s,
        })
    }
}
