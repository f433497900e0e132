//! Getting onto a zip line, along it and off it.

mod aim;
mod boarding;
mod dismounting;
mod landing;
mod riding;

pub(super) use boarding::Boarder;
pub(super) use dismounting::{Dismounter, way_down};
pub(super) use landing::rack_underfoot;
pub(super) use riding::{Ride, RideEnd};

use super::context::Context;
use crate::geo::Point3;
use crate::plan::Link;

/// How many times a trip with no other way tries again what it had given up on.
const SECOND_CHANCES: u32 = 2;

/// What this trip has found out about the lines.
#[derive(Clone, Debug, Default)]
pub(super) struct ZipMemory {
    /// Lines that never start a ride.
    pub dead: Vec<Link>,
    /// Lines that keep ending on another rack.
    pub wayward: Vec<Link>,
    pub unboardable: Vec<Point3>,
    /// The multiple of the expected counts that last pitched the camera right.
    pub pitch_scale: Option<f64>,
    wrong_rides: Vec<Link>,
    chances_used: u32,
    pub has_failed: bool,
}

impl ZipMemory {
    pub fn new(dead: Vec<Link>, pitch_scale: Option<f64>) -> Self {
        Self {
            dead,
            pitch_scale,
            ..Self::default()
        }
    }

    pub fn note_wrong_ride(&mut self, link: Link) {
        self.has_failed = true;
        if self.wrong_rides.contains(&link) {
            self.wayward.push(link);
        }
        self.wrong_rides.push(link);
    }

    /// Takes back what may have been bad luck; returns whether there was any.
    pub fn forgive(&mut self) -> bool {
        if self.chances_used >= SECOND_CHANCES
            || self.wayward.is_empty() && self.unboardable.is_empty()
        {
            return false;
        }
        self.chances_used += 1;
        self.wayward.clear();
        self.unboardable.clear();
        true
    }
}

/// The rack that someone at `point` stands on. Height tells floors apart.
fn rack_at(point: Point3, cx: &Context) -> Option<Point3> {
    let racks = cx.map.racks.iter().map(|rack| rack.position);
    racks
        .filter(|rack| rack.ground().distance(point.ground()) <= cx.config.ride.arrive_m)
        .min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)))
}

/// Whether some place counts as being at both, so that one could be taken for the other.
pub(super) fn is_beside(a: Point3, b: Point3, cx: &Context) -> bool {
    a.ground().distance(b.ground()) <= 2.0 * cx.config.ride.arrive_m
}

/// How long something has held without a break, given that it `holds` now. `since_s` keeps count.
fn lasted_s(since_s: &mut Option<f64>, holds: bool, cx: &Context) -> f64 {
    *since_s = holds.then(|| since_s.unwrap_or(cx.clock.now_s));
    since_s.map_or(0.0, |since_s| cx.clock.now_s - since_s)
}
