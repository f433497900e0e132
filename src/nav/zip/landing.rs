//! Telling which rack a ride ended on, from a feed that is seconds late.

use super::{View, rack_at};
use crate::geo::Point3;

/// By this long after a landing, even the slowest feed shows it.
const FEED_CAUGHT_UP_S: f64 = 8.0;
/// A sample this near a rack was taken on it, not passing by.
const ON_RACK_M: f64 = 0.6;

/// Where the character stands, having come onto a rack at `landed_t` on a ride
/// from `from` to `to`. `None` while that cannot be told.
pub(super) fn landing(view: &View, from: Point3, to: Point3, landed_t: f64) -> Option<Point3> {
    let arrive_m = view.config.ride.arrive_m;
    let waited_s = view.t - landed_t;
    let is_alone = |rack: Point3| {
        let is_beside = |other: Point3| other.ground().distance(rack.ground()) <= 2.0 * arrive_m;
        view.racks
            .iter()
            .all(|other| other.position == rack || !is_beside(other.position))
    };
    // The locator is quicker than the feed, but has no height, and may have missed the ride.
    let located = view.pose.trusted_position();
    if located.is_some_and(|at| at.distance(to.ground()) <= arrive_m) && is_alone(to) {
        return Some(to);
    }
    let Some(feed) = view.estimator.feed() else {
        let at = located.filter(|_| waited_s >= 2.0)?;
        let at = Point3::new(at.x, view.pose.y.unwrap_or(to.y), at.z);
        return Some(rack_at(at, view.racks, arrive_m).unwrap_or(at));
    };
    let rack = rack_at(feed.at, view.racks, arrive_m);
    let (lag_s, lag_doubt_s) = view.estimator.feed_lag_s();
    let after_landing_s = feed.arrived_t - lag_s - landed_t;
    let slop_s = 0.45 + 2.0 * lag_doubt_s;
    let is_on = |rack: Point3| rack != from && rack.distance(feed.at) <= ON_RACK_M;
    let is_certain = waited_s >= FEED_CAUGHT_UP_S
        || after_landing_s > slop_s
        || after_landing_s > -slop_s && rack.is_some_and(is_on)
        || after_landing_s > -0.4 && rack == Some(to) && is_alone(to);
    is_certain.then(|| rack.unwrap_or(feed.at))
}
