//! Hands each part of a pose to the estimate that it bears on, when it can be believed.

use super::camera::Coupling;
use super::motion::Measured;
use super::position::Position;
use super::track::{Expected, Verdict};
use super::{Contact, Estimator, FeedSample, Gait, Headway, camera};
use crate::config::View;
use crate::geo::Point;
use crate::nav::ground::Ground;
use crate::nav::{Hud, Pose};

/// Motion is measured over stretches of this length.
const STRETCH_S: f64 = 0.29;

impl Estimator {
    /// Takes in a fresh pose at time `t`.
    pub fn observe(&mut self, t: f64, pose: &Pose, hud: Hud, ground: &Ground) {
        self.jumped = false;
        let sample_t = pose.sample_t.map_or(t, |sample_t| sample_t.min(t));
        if self.pose_t.is_none() && sample_t == t && self.inherited.delay_s.is_none() {
            self.motion.expect_undated_poses();
        }
        let is_new = sample_t > self.sample_t;
        let raw = pose.trusted_position();
        let feed = self.note_feed(t, pose);
        self.heading = pose.heading.filter(|heading| {
            heading.degrees().is_finite() && pose.heading_score >= self.min_heading_score
        });
        if is_new {
            self.sample_t = sample_t;
            if !(hud.world && pose.anchor_set && pose.position_trusted) {
                self.cut();
            }
            if let Some(raw) = raw {
                self.observe_position(raw, pose, ground);
            }
            self.observe_heading(hud, ground);
            self.find_camera_by_travel(ground);
        }
        if let (Some(position), Some(_), true) = (&mut self.position, raw, hud.world) {
            if let Some((truth, timing_s)) = feed {
                position
                    .drift
                    .observe(truth, t - timing_s / 2.0, timing_s * 0.3, &position.track);
            }
            if pose.sync_checked && !self.was_checked {
                position.confirm(self.feed);
            }
        }
        self.was_checked = pose.sync_checked;
        self.pose_t = Some(t);
    }

    /// A sample that has just come, with the length of the time in which it may have.
    fn note_feed(&mut self, t: f64, pose: &Pose) -> Option<(Point, f64)> {
        let at = pose.ws_xyz.filter(|at| at.is_valid())?;
        if self.feed.is_some_and(|feed| feed.at == at) {
            return None;
        }
        let earlier = self.feed.replace(FeedSample { at, arrived_t: t });
        let timing_s = t - self.pose_t?;
        (earlier.is_some() && timing_s < 0.6).then_some((at.ground(), timing_s))
    }

    fn observe_position(&mut self, raw: Point, pose: &Pose, ground: &Ground) {
        let t = self.sample_t;
        let Some(last_t) = self
            .position
            .as_ref()
            .map(|position| position.track.latest().t)
        else {
            self.position = Some(Position::new(t, raw, pose, &self.inherited));
            return;
        };
        let expected = self.expected(last_t, t);
        let Some(position) = &mut self.position else {
            return;
        };
        let verdict = position.observe(t, raw, pose, &expected, self.feed);
        self.jumped = verdict == Verdict::Jumped;
        if verdict == Verdict::Doubted {
            return;
        }
        let (track, at) = (&position.track, position.at());
        let now = track.latest();
        let enough_m = (6.0 * track.noise_m()).max(1.2);
        self.headway = track
            .unbroken()
            .take_while(|then| then.t > t - 1.6)
            .find(|then| then.t <= t - STRETCH_S && then.expected.distance(now.expected) > enough_m)
            .map(|then| Headway {
                asked: now.expected - then.expected,
                made: now.raw - then.raw,
            })
            .filter(|_| !self.inputs.idle(t - 0.5, t));

        if self.jumped
            || self.contact != Contact::Unlikely
            || !self.camera.is_sure()
            || ground.clearance_m(at, 0.6) < 0.45
        {
            self.stretch = None;
        } else if let Some((from_t, from)) = self.stretch.filter(|(from_t, _)| t - from_t < 1.0) {
            if t - from_t >= STRETCH_S {
                let noise_m = track.noise_m();
                let measured = Measured {
                    from_t,
                    to_t: t,
                    step: now.raw - from,
                    noise_m,
                };
                self.motion.learn(&self.inputs, &self.camera, &measured);
                self.stretch = Some((t, now.raw));
            }
        } else {
            self.stretch = Some((t, now.raw));
        }
    }

    fn expected(&self, from_t: f64, to_t: f64) -> Expected {
        let travel = self.motion.travel(&self.inputs, &self.camera, from_t, to_t);
        let (length_m, length_s) = (travel.step.length(), to_t - from_t);
        let freedom = self.foreseeable_share();
        // An error of speed or aim persists, so it adds up faster than noise would.
        let share = 0.02
            + self.motion.speed_doubt(self.gait)
            + self.camera.doubt_deg().min(45.0).to_radians()
            + (1.0 - freedom) * (0.07 + 0.6 * freedom);
        let timing_s = 0.015 + self.motion.timing_doubt_s();
        let variance = (share * length_m).powi(2) * (0.3 / length_s).max(1.0)
            + 4.0 * timing_s * timing_s * travel.velocity.distance(travel.first_velocity)
            + 0.004 * length_s;
        Expected {
            step: travel.step,
            freedom,
            variance,
            top_speed: self.speed(Gait::Sprint),
        }
    }

    fn observe_heading(&mut self, hud: Hud, ground: &Ground) {
        let Some(heading) = self.heading.filter(|_| hud.world || hud.on_rack) else {
            return;
        };
        if self.view == View::FirstPerson {
            let reading = camera::Reading::first_person(heading, self.sample_t);
            return self.camera.observe(&reading, &self.inputs);
        }
        if self.contact == Contact::Sought && self.camera.is_sure() {
            return;
        }
        let least = if self.contact != Contact::Unlikely && self.camera.is_sure() {
            0.93
        } else {
            0.8
        };
        let is_by_wall = self
            .position()
            .is_some_and(|at| ground.clearance_m(at, 0.5) < 0.36);
        let stretch = self.last_stretch().unwrap_or_default();
        let (made_m, noise_m) = (stretch.made.length(), self.noise_m());
        let is_slowed = made_m + 1.5 * noise_m < least * stretch.asked.length();
        // A body that slides one way and faces another is plainly following the keys.
        let is_crabbing =
            made_m > 0.2 + 6.0 * noise_m && stretch.made.bearing().turn_to(heading).abs() > 25.0;
        self.crabbing_t = is_crabbing.then(|| self.crabbing_t.unwrap_or(self.sample_t));
        let is_crabbing = self
            .crabbing_t
            .is_some_and(|since_t| self.sample_t - since_t > 0.45);
        if (is_slowed || is_by_wall) && !is_crabbing {
            self.hindered_t = self.sample_t;
        }
        let reading = camera::Reading {
            heading,
            input_t: self.sample_t - self.motion.delay_s(),
            timing_doubt_s: 0.03 + self.motion.timing_doubt_s(),
            coupling: if hud.is_on_rack() {
                Coupling::Standing
            } else {
                Coupling::OnTheMove
            },
            hindered: hud.world && self.sample_t - self.hindered_t < 0.3,
        };
        self.camera.observe(&reading, &self.inputs);
    }

    /// A clean track shows the way that forward goes before the body has swung to it.
    fn find_camera_by_travel(&mut self, ground: &Ground) {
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
        let Some(then) = track.unbroken().find(|then| then.t <= began_t + 1e-6) else {
            return;
        };
        let (step, asked_m) = (now.raw - then.raw, then.expected.distance(now.expected));
        let is_plain = step.length() > (7.0 * track.noise_m()).max(0.25)
            && step.length() < 2.0 * asked_m + 0.3;
        if is_plain && !position.absolute && ground.clearance_m(position.at(), 1.0) > 0.6 {
            self.camera.find(step.bearing(), 6.0);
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

    fn cut(&mut self) {
        if let Some(position) = &mut self.position {
            position.cut();
        }
        self.stretch = None;
    }
}
