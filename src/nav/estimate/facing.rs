//! Tells the camera's estimate which way the character faces and goes, and whether a wall had a say.

use super::camera::{Coupling, HeadingReading};
use super::{Contact, Estimator, Headway, STRETCH_S, TELLING_NOISES};
use crate::config::Perspective;
use crate::nav::Hud;
use crate::nav::ground::Ground;

/// A character that makes less than this of the way asked for is being held back.
const SLOWED_SHARE: f64 = 0.8;
/// Where contact is likely and the camera is sure, a smaller shortfall is enough.
const SLOWED_IN_CONTACT_SHARE: f64 = 0.93;
/// The shortfall must pass this many times the noise.
const SLOWED_NOISES: f64 = 1.5;
/// With less clearance than this, the body may be touching the wall.
const BY_WALL_M: f64 = 0.36;
/// Walls are looked for only a little further off than that.
const BY_WALL_SEARCH_M: f64 = 0.5;
/// The body takes this long to swing back once it is free.
const HINDERED_S: f64 = 0.3;
/// A heading may be a frame or two older or newer than the position that comes with it.
const HEADING_TIMING_DOUBT_S: f64 = 0.03;

/// A shorter stretch has no direction to compare with the heading.
const CRAB_LEAST_M: f64 = 0.2;
/// Facing and travel that differ by more than this are not apart by noise alone.
const CRAB_DEG: f64 = 25.0;
/// They must differ for longer than the body takes to swing.
const CRAB_S: f64 = 0.45;

impl Estimator {
    pub(super) fn observe_heading(&mut self, hud: Hud, ground: &Ground) {
        let Some(heading) = self.heading.filter(|_| hud.world || hud.on_rack) else {
            return;
        };
        if self.view == Perspective::FirstPerson {
            let reading = HeadingReading::first_person(heading, self.sample_t);
            return self.camera.observe(&reading, &self.inputs);
        }
        if self.contact == Contact::Sought && self.camera.is_sure() {
            return;
        }
        let least = if self.contact != Contact::Unlikely && self.camera.is_sure() {
            SLOWED_IN_CONTACT_SHARE
        } else {
            SLOWED_SHARE
        };
        let is_by_wall = self
            .position()
            .is_some_and(|at| ground.clearance_m(at, BY_WALL_SEARCH_M) < BY_WALL_M);
        let stretch = self.last_stretch().unwrap_or_default();
        let (made_m, noise_m) = (stretch.made.length(), self.noise_m());
        let is_slowed = made_m + SLOWED_NOISES * noise_m < least * stretch.asked.length();
        // A body that slides one way and faces another is plainly following the keys.
        let is_crabbing = made_m > CRAB_LEAST_M + TELLING_NOISES * noise_m
            && stretch.made.bearing().turn_to(heading).abs() > CRAB_DEG;
        self.crabbing_t = is_crabbing.then(|| self.crabbing_t.unwrap_or(self.sample_t));
        let is_crabbing = self
            .crabbing_t
            .is_some_and(|since_t| self.sample_t - since_t > CRAB_S);
        if (is_slowed || is_by_wall) && !is_crabbing {
            self.hindered_t = self.sample_t;
        }
        let hindered = hud.world && self.sample_t - self.hindered_t < HINDERED_S;
        // With an obstacle known to be there, it is no use waiting to see whether such headings last.
        if hindered && self.contact == Contact::Likely && self.camera.is_sure() {
            return;
        }
        let reading = HeadingReading {
            heading,
            input_t: self.sample_t - self.motion.delay_s(),
            timing_doubt_s: HEADING_TIMING_DOUBT_S + self.motion.timing_doubt_s(),
            coupling: if hud.is_on_rack() {
                Coupling::Standing
            } else {
                Coupling::OnTheMove
            },
            hindered,
        };
        if self.camera().is_some() || !self.first_step.is_cut_short() {
            self.camera.observe(&reading, &self.inputs);
        }
    }

    /// What was asked for and made in the last moment, however little.
    fn last_stretch(&self) -> Option<Headway> {
        let track = &self.position.as_ref()?.track;
        let now = track.latest();
        let then = track.unbroken().find(|then| then.t <= now.t - STRETCH_S)?;
        Some(Headway {
            asked: now.expected - then.expected,
            made: now.raw - then.raw,
        })
    }
}

/// Times this close differ only by rounding.
const SAME_MOMENT_S: f64 = 1e-6;
/// A first step must be this long to have a direction.
const FIRST_STEP_LEAST_M: f64 = 0.25;
/// It must also be this many times the noise, or its bearing would be too rough.
const FIRST_STEP_NOISES: f64 = 7.0;
/// One over this many times the step asked for was not made by the keys.
const FIRST_STEP_MOST_FACTOR: f64 = 2.0;
/// It may be this much longer still, since the delay is not yet known.
const FIRST_STEP_SLACK_M: f64 = 0.3;
/// A nearer wall may have turned the step aside.
const FIRST_STEP_CLEARANCE_M: f64 = 0.6;
/// Walls are looked for only a little further off than that.
const FIRST_STEP_SEARCH_M: f64 = 1.0;
/// The doubt that noise leaves in the bearing of so short a step.
const FIRST_STEP_DOUBT_DEG: f64 = 6.0;
/// The doubt in a yaw taken from one heading, after a step that may have been cut short.
const AFTER_STEP_DOUBT_DEG: f64 = 10.0;

impl Estimator {
    /// A step may be over, or have ended in a fall, before a late pose has shown any of it.
    pub(super) fn find_camera_after_step(&mut self) {
        let shown_t = self.sample_t - self.motion.delay_s() - self.timing_doubt_s();
        let is_due = self.camera().is_none() && self.first_step.is_over_by(shown_t);
        if let Some(heading) = self.heading.filter(|_| is_due) {
            self.camera.find(heading, AFTER_STEP_DOUBT_DEG);
        }
    }

    /// A clean track shows the way that forward goes before the body has swung to it.
    pub(super) fn find_camera_by_travel(&mut self, ground: &Ground) {
        let Some(position) = self
            .position
            .as_ref()
            .filter(|_| self.camera.yaw().is_none())
        else {
            return;
        };
        let Some(began_t) = self.inputs.set_off_t() else {
            return;
        };
        let (track, now) = (&position.track, position.track.latest());
        let Some(then) = track
            .unbroken()
            .find(|then| then.t <= began_t + SAME_MOMENT_S)
        else {
            return;
        };
        let (step, asked_m) = (now.raw - then.raw, then.expected.distance(now.expected));
        let is_plain = step.length()
            > (FIRST_STEP_NOISES * track.noise_m()).max(FIRST_STEP_LEAST_M)
            && step.length() < FIRST_STEP_MOST_FACTOR * asked_m + FIRST_STEP_SLACK_M;
        if is_plain
            && !position.absolute
            && ground.clearance_m(position.at(), FIRST_STEP_SEARCH_M) > FIRST_STEP_CLEARANCE_M
        {
            self.camera.find(step.bearing(), FIRST_STEP_DOUBT_DEG);
        }
    }
}
