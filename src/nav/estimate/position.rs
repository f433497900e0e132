//! The character's true position: the track, corrected for drift and re-anchoring.

use super::drift::{ANCHOR_DOUBT_M, Drift};
use super::track::{Expected, Track, TrackOutcome};
use crate::geo::{Point, Point3};
use crate::nav::{Learned, Pose};

/// The first guess at the scatter of absolute readings, each of which is found afresh.
const ABSOLUTE_NOISE_M: f64 = 0.22;
/// The same for odometry, which drifts but is smooth.
const ODOMETRY_NOISE_M: f64 = 0.06;
/// An absolute pose leaves next to no doubt about drift.
const ABSOLUTE_DRIFT_M: f64 = 0.02;
/// A greater correction counts as a jump, since what was being steered for no longer holds.
const JUMP_M: f64 = 2.0;

/// Odometry that shows nothing of a move this long, after a gap this long, has lost that move.
const LOST_MOVE_M: f64 = 1.0;
const GAP_S: f64 = 1.0;

/// Points closer than this cannot be told apart through the noise of the feed and the track.
const SAME_SPOT_M: f64 = 0.3;
/// A sample that repeats cannot be told from an old one, so this much rest clears it.
const OLDEST_FEED_S: f64 = 7.5;

/// The feed's latest sample.
#[derive(Clone, Copy, Debug)]
pub(in crate::nav) struct HeldSample {
    pub at: Point3,
    /// When it was first seen.
    pub arrived_t: f64,
}

#[derive(Clone, Debug)]
pub(super) struct PositionEstimate {
    /// Kept in a frame of its own, which does not jump when the locator re-anchors.
    pub track: Track,
    pub drift: Drift,
    /// The locator's position minus the track's.
    shift: Point,
    sync_seq: u64,
    pub absolute: bool,
    /// Readings were missed while the character may have been carried anywhere.
    adrift: bool,
}

impl PositionEstimate {
    pub fn new(t: f64, at: Point, pose: &Pose, learned: &Learned) -> Self {
        let offset = match learned.drift {
            Some((sync_seq, offset)) if sync_seq == pose.sync_seq && !pose.absolute => offset,
            _ => Point::default(),
        };
        Self {
            track: Track::new(
                t,
                at,
                if pose.absolute {
                    ABSOLUTE_NOISE_M
                } else {
                    ODOMETRY_NOISE_M
                },
            ),
            drift: Drift::new(offset, learned.feed_lag_s),
            shift: Point::default(),
            sync_seq: pose.sync_seq,
            absolute: pose.absolute,
            adrift: false,
        }
    }

    pub fn at(&self) -> Point {
        self.track.latest().smooth + self.drift.offset()
    }

    /// What to add to the locator's position, for as long as its `sync_seq` stays as it is.
    pub fn correction(&self) -> (u64, Point) {
        (self.sync_seq, self.drift.offset() - self.shift)
    }

    /// Whatever is read next is not a step on from the last reading.
    pub fn cut(&mut self) {
        self.adrift = true;
    }

    /// The character is known to stand at `truth`.
    pub fn place(&mut self, truth: Point, doubt_m: f64) {
        if !self.absolute {
            self.drift
                .reset(truth - self.track.latest().smooth, doubt_m);
        }
    }

    /// Takes in a trusted reading of `raw`, seen at `t`.
    pub fn observe(
        &mut self,
        t: f64,
        raw: Point,
        pose: &Pose,
        expected: &Expected,
        feed: Option<HeldSample>,
    ) -> TrackOutcome {
        let before = self.at();
        let last = self.track.latest();
        let anchored = pose.sync_seq != self.sync_seq && !(pose.absolute && self.absolute);
        let became_absolute = pose.absolute && !self.absolute;
        (self.sync_seq, self.absolute) = (pose.sync_seq, pose.absolute);

        let asked_m = expected.step.length();
        if t - last.t > GAP_S
            && asked_m > LOST_MOVE_M
            && last.raw.distance(raw - self.shift) < SAME_SPOT_M
        {
            self.drift.reset(self.drift.offset(), asked_m);
        }
        if std::mem::take(&mut self.adrift) {
            self.track.restart(t, raw - self.shift);
            if anchored || pose.absolute {
                self.drift.reset(self.shift, ANCHOR_DOUBT_M);
            }
            return if before.distance(self.at()) > JUMP_M {
                TrackOutcome::Jumped
            } else {
                TrackOutcome::Followed
            };
        }
        if anchored || became_absolute {
            self.shift = raw - (last.smooth + expected.step * expected.freedom);
        }
        let outcome = self.track.observe(t, raw - self.shift, expected);
        let now = self.track.latest();
        if pose.absolute {
            self.drift.reset(self.shift, ABSOLUTE_DRIFT_M);
        } else if anchored {
            self.drift.fix(self.shift + self.moved_since(feed, raw));
        } else if outcome == TrackOutcome::Followed {
            self.drift
                .advance(now.smooth - last.smooth, now.travelled_m - last.travelled_m);
        }
        let was_moved = (anchored || became_absolute) && before.distance(self.at()) > JUMP_M;
        if was_moved {
            TrackOutcome::Jumped
        } else {
            outcome
        }
    }

    /// The locator agrees with the feed while at rest.
    pub fn confirm(&mut self, feed: Option<HeldSample>) {
        if !self.absolute {
            let raw = self.track.latest().raw + self.shift;
            self.drift.fix(self.shift + self.moved_since(feed, raw));
        }
    }

    /// A locator that anchors just after a short move can take a feed sample from before it.
    fn moved_since(&self, feed: Option<HeldSample>, anchor: Point) -> Point {
        let Some(feed) = feed.filter(|feed| feed.at.ground().distance(anchor) < SAME_SPOT_M) else {
            return Point::default();
        };
        let now = self.track.latest();
        let sampled_t = (feed.arrived_t - self.drift.lag_s()).max(now.t - OLDEST_FEED_S);
        let moved = now.smooth - self.track.at(sampled_t).0;
        let is_borne_out = (anchor + moved).distance(self.at()) < anchor.distance(self.at());
        if moved.length() > SAME_SPOT_M && is_borne_out {
            moved
        } else {
            Point::default()
        }
    }
}
