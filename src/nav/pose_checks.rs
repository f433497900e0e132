//! What a locator can get wrong while it claims to be sure: its age, and its place.

use super::context::Context;
use super::{NavEvent, Pose};
use crate::geo::Point;

/// However slow the ticks, a pose that has missed two of them is still fresh.
const FRESH_TICKS: f64 = 2.5;
/// Poses that come older than this, and a tick, are too late to steer by.
const LATEST_S: f64 = 1.0;
/// With no new pose for this long, the locator has stopped and is not merely late.
const SILENT_S: f64 = 3.0;

/// Tells poses that have stopped coming from those that keep coming, but late.
#[derive(Clone, Debug, Default)]
pub(super) struct Freshness {
    newest_t: Option<f64>,
    /// When the newest came and how old it then was, unless it was the first.
    arrival: Option<(f64, f64)>,
    has_warned: bool,
}

impl Freshness {
    pub fn admits(&mut self, pose: &Pose, cx: &Context, events: &mut Vec<NavEvent>) -> bool {
        let Some(sample_t) = pose.sample_t else {
            return true;
        };
        let age_s = cx.clock.t - sample_t;
        if self.newest_t.is_none_or(|newest_t| sample_t > newest_t) {
            self.arrival = self.newest_t.replace(sample_t).map(|_| (cx.clock.t, age_s));
        }
        let stale_s = cx
            .config
            .nav
            .stale_pose_s
            .max(FRESH_TICKS * cx.clock.tick_s)
            + 1e-9;
        let Some((came_t, late_s)) = self.arrival.filter(|&(_, late_s)| late_s > stale_s / 2.0)
        else {
            return age_s <= stale_s;
        };
        if late_s > stale_s && !std::mem::replace(&mut self.has_warned, true) {
            events.push(NavEvent::PosesLate { age_s: late_s });
        }
        age_s <= stale_s
            || !self.is_too_late(cx) && cx.clock.t - came_t <= stale_s.max(late_s).min(LATEST_S)
    }

    pub fn is_too_late(&self, cx: &Context) -> bool {
        let limit_s = cx.config.nav.stale_pose_s.max(LATEST_S + cx.clock.tick_s);
        (self.arrival)
            .is_some_and(|(came_t, late_s)| late_s > limit_s && cx.clock.t - came_t < SILENT_S)
    }
}

/// A shove moves the character less than this between two readings.
const FAR_M: f64 = 6.0;
/// A locator that has matched the wrong place gives it up within this long...
const HOLD_S: f64 = 4.0;
/// ...but while the feed is still on the old place, it is given this long.
const DISPUTED_HOLD_S: f64 = 10.0;
/// A feed sample this near bears a position out...
const BORNE_OUT_M: f64 = 4.0;
/// ...if it was taken after the jump, which is noticed about this long after it happens.
const NOTICED_S: f64 = 0.3;

/// Holds the character still after a far jump of the position, which may be the locator's mistake.
#[derive(Clone, Debug, Default)]
pub(super) struct JumpWatch {
    /// The last position, and the locator's `sync_seq` then.
    last: Option<(Point, u64)>,
    /// Where the character was before the jump, and when that came.
    doubted: Option<(Point, f64)>,
}

impl JumpWatch {
    pub fn is_in_doubt(&self) -> bool {
        self.doubted.is_some()
    }

    /// Takes in a fresh pose on foot. Returns whether a doubt has just ended.
    pub fn watch(&mut self, cx: &Context, events: &mut Vec<NavEvent>) -> bool {
        let (estimator, now_s) = (&cx.estimator, cx.clock.now_s);
        let Some(at) = estimator.position() else {
            return false;
        };
        let (last, sync_seq) = self.last.replace((at, cx.pose.sync_seq)).unwrap_or((at, 0));
        if estimator.jumped() && last.distance(at) >= FAR_M {
            let from = self.doubted.map_or(last, |(from, _)| from);
            let is_from_feed = sync_seq != cx.pose.sync_seq && !cx.pose.absolute;
            if is_from_feed || from.distance(at) < FAR_M {
                return self.doubted.take().is_some();
            }
            self.doubted = Some((from, now_s));
            events.push(NavEvent::PositionDoubted { from, to: at });
        }
        let is_over = |&mut (from, since_s): &mut (Point, f64)| {
            let (lag_s, lag_doubt_s) = estimator.feed_lag_s();
            let news_t = cx.clock.t - (now_s - since_s) - NOTICED_S + lag_s + 2.0 * lag_doubt_s;
            let hold_s = match estimator
                .feed()
                .map(|feed| (feed.at.ground(), feed.arrived_t))
            {
                Some((feed, t)) if feed.distance(at) < BORNE_OUT_M && t > news_t => 0.0,
                Some((feed, _)) if feed.distance(from) < feed.distance(at) => DISPUTED_HOLD_S,
                _ => HOLD_S,
            };
            now_s - since_s >= hold_s
        };
        self.doubted.take_if(is_over).is_some()
    }
}
