//! Getting onto a zip line, along it and off it.

mod aim;
mod boarding;
mod landing;
mod riding;

pub(super) use boarding::Boarder;
pub(super) use riding::{Ride, RideEnd};

use super::estimate::Estimator;
use super::ground::Ground;
use super::{Hud, Pose, ZipPhase};
use crate::config::Config;
use crate::geo::Point3;
use crate::plan::{Link, Rack};

/// How many times a trip with no other way tries again what it had given up on.
const SECOND_CHANCES: u32 = 2;

/// What the character is doing with a zip line.
#[derive(Clone, Debug)]
pub(super) enum Zipping {
    Boarding(Boarder),
    Riding(Ride),
    /// On `rack`, waiting for a route from it.
    Standing {
        rack: Point3,
    },
    Dismounting {
        rack: Point3,
        pressed_s: Option<f64>,
    },
}

impl Zipping {
    pub fn phase(&self) -> ZipPhase {
        match self {
            Self::Boarding(boarder) => boarder.phase(),
            Self::Riding(ride) => ride.phase(),
            Self::Standing { .. } => ZipPhase::Aiming,
            Self::Dismounting { .. } => ZipPhase::Dismounting,
        }
    }
}

/// What boarding and riding need to know on one tick.
pub(super) struct View<'a> {
    /// The trip's clock, and the observation's.
    pub now_s: f64,
    pub t: f64,
    pub hud: Hud,
    pub pose: &'a Pose,
    pub estimator: &'a Estimator,
    pub ground: &'a Ground,
    pub racks: &'a [Rack],
    pub config: &'a Config,
}

/// What this trip has found out about the lines.
#[derive(Clone, Debug, Default)]
pub(super) struct ZipMemory {
    /// Lines that never start a ride.
    pub dead: Vec<Link>,
    /// Lines that keep ending on another rack.
    pub wayward: Vec<Link>,
    pub unboardable: Vec<Point3>,
    /// The camera's pitch, reckoned from the counts sent, as it cannot be read.
    pub pitch_deg: f64,
    wrong_rides: Vec<Link>,
    chances_used: u32,
    pub has_failed: bool,
}

impl ZipMemory {
    pub fn new(dead: Vec<Link>, pitch_deg: f64) -> Self {
        Self {
            dead,
            pitch_deg,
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
pub(super) fn rack_at(point: Point3, racks: &[Rack], within_m: f64) -> Option<Point3> {
    racks
        .iter()
        .map(|rack| rack.position)
        .filter(|rack| rack.ground().distance(point.ground()) <= within_m)
        .min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)))
}
