//! Telling which rack a ride ended on, from a feed that is seconds late.

use super::{is_beside, rack_at};
use crate::geo::{Point, Point3};
use crate::nav::context::Context;

/// By this long after a landing, even the slowest feed shows it.
const FEED_CAUGHT_UP_S: f64 = 8.0;
/// A sample this near a rack was taken on it, not passing by.
const ON_RACK_M: f64 = 0.6;
/// With no feed, the locator is given this long to find the character again.
const LOCATOR_CAUGHT_UP_S: f64 = 2.0;
/// When a sample was taken is unsure by this much, as the feed is uneven...
const SLOP_S: f64 = 0.45;
/// ...and by this many times the doubt about its lag.
const SLOP_DOUBTS: f64 = 2.0;
/// A sample from this soon before the landing, at the rack wanted, was not passing by.
const LAST_MOMENT_S: f64 = 0.4;

/// Where the character stands, having come onto a rack at `landed_t` on a ride
/// from `from` to `to`. `None` while that cannot be told.
pub(super) fn landing(cx: &Context, from: Point3, to: Point3, landed_t: f64) -> Option<Point3> {
    let arrive_m = cx.config.ride.arrive_m;
    let waited_s = cx.clock.t - landed_t;
    let is_alone = |rack: Point3| {
        let mut racks = cx.map.racks.iter().map(|other| other.position);
        racks.all(|other| other == rack || !is_beside(other, rack, cx))
    };
    // The locator is quicker than the feed, but has no height, and may have missed the ride.
    let located = cx.pose.trusted_position();
    if located.is_some_and(|at| at.distance(to.ground()) <= arrive_m) && is_alone(to) {
        return Some(to);
    }
    let Some(feed) = cx.estimator.feed() else {
        let at = located.filter(|_| waited_s >= LOCATOR_CAUGHT_UP_S)?;
        let at = Point3::new(at.x, cx.pose.y.unwrap_or(to.y), at.z);
        return Some(rack_at(at, cx).unwrap_or(at));
    };
    let rack = rack_at(feed.at, cx);
    let (lag_s, lag_doubt_s) = cx.estimator.feed_lag_s();
    let after_landing_s = feed.arrived_t - lag_s - landed_t;
    let slop_s = SLOP_S + SLOP_DOUBTS * lag_doubt_s;
    let is_on = |rack: Point3| rack != from && rack.distance(feed.at) <= ON_RACK_M;
    let is_certain = waited_s >= FEED_CAUGHT_UP_S
        || after_landing_s > slop_s
        || after_landing_s > -slop_s && rack.is_some_and(is_on)
        || after_landing_s > -LAST_MOMENT_S && rack == Some(to) && is_alone(to);
    is_certain.then(|| rack.unwrap_or(feed.at))
}

/// Where the character stands, `waited_s` after it was found on a rack that it was not seen to
/// reach. The feed and an untrusted position may both still show where the ride began.
pub(in crate::nav) fn rack_underfoot(cx: &Context, waited_s: f64) -> Option<Point3> {
    let raised = |at: Point| Point3::new(at.x, cx.pose.y.unwrap_or(0.0), at.z);
    let located = cx.pose.trusted_position().map(raised);
    let at = cx.estimator.feed().map(|feed| feed.at).or(located)?;
    let is_overdue = waited_s >= FEED_CAUGHT_UP_S;
    let is_borne_out = located.is_some_and(|located| is_beside(located, at, cx));
    let rack = rack_at(at, cx).filter(|_| is_borne_out || is_overdue);
    rack.or(is_overdue.then_some(at))
}
