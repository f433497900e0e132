//! What is true now, worked out from late and noisy poses and the inputs sent since.

mod camera;
mod drift;
mod inputs;
mod kalman;
mod motion;
mod position;
mod track;

use camera::Camera;
pub(super) use camera::UNSURE_DEG;
use inputs::Inputs;
pub(super) use inputs::{Gait, Stride};
use motion::{Measured, Motion};
pub(super) use position::FeedSample;
use position::Position;
use track::{Expected, Verdict};

use super::ground::Ground;
use super::{Hud, Learned, Pose};
use crate::config::Config;
use crate::geo::{Bearing, Point};

/// Motion is measured over stretches of this length.
const STRETCH_S: f64 = 0.29;

/// Where the character will be once the inputs already sent have taken effect.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Outlook {
    pub position: Point,
    pub velocity: Point,
    /// Where it would slide to, if every key were released now.
    pub rest: Point,
}

/// The last metre or so that the inputs asked for, and what came of it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Headway {
    pub asked: Point,
    pub made: Point,
}

/// Whether the character is touching something unmapped, which would mislead the measurements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Contact {
    Unlikely,
    Likely,
    /// It is leaning on it on purpose.
    Sought,
}

#[derive(Clone, Debug)]
pub(super) struct Estimator {
    inputs: Inputs,
    camera: Camera,
    motion: Motion,
    position: Option<Position>,
    inherited: Learned,
    min_heading_score: f64,
    feed: Option<FeedSample>,
    heading: Option<Bearing>,
    heading_before: Option<Bearing>,
    headway: Option<Headway>,
    gait: Gait,
    pose_t: Option<f64>,
    sample_t: f64,
    /// The start of the stretch being measured; it restarts near a wall.
    stretch: Option<(f64, Point)>,
    /// When the character was last slowed by something, or beside a wall.
    hindered_t: f64,
    pub contact: Contact,
    was_checked: bool,
    jumped: bool,
}

impl Estimator {
    pub fn new(config: &Config, learned: Learned) -> Self {
        Self {
            inputs: Inputs::default(),
            camera: Camera::new(config.turn.degrees_per_count, learned.degrees_per_count),
            motion: Motion::new(&config.movement, &learned),
            position: None,
            inherited: learned,
            min_heading_score: config.nav.min_heading_score,
            feed: None,
            heading: None,
            heading_before: None,
            headway: None,
            gait: Gait::Run,
            pose_t: None,
            sample_t: f64::NEG_INFINITY,
            stretch: None,
            hindered_t: f64::NEG_INFINITY,
            contact: Contact::Unlikely,
            was_checked: false,
            jumped: false,
        }
    }

    /// Takes in a fresh pose at time `t`.
    pub fn observe(&mut self, t: f64, pose: &Pose, hud: Hud, ground: &Ground) {
        self.jumped = false;
        let sample_t = pose.sample_t.map_or(t, |sample_t| sample_t.min(t));
        if self.pose_t.is_none() && sample_t == t && self.inherited.delay_s.is_none() {
            self.motion.expect_undated_poses();
        }
        let is_new = sample_t > self.sample_t;
        let is_usable = pose.anchor_set && pose.position_trusted && pose.odom_ok;
        let raw = pose.position().filter(|_| is_usable);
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

    /// Notes the inputs sent at time `t`.
    pub fn sent(&mut self, t: f64, counts: i32, stride: Option<Stride>) {
        self.inputs.push(t, counts, stride);
        self.camera.turn(counts);
        self.gait = stride.map_or(self.gait, |stride| stride.gait);
    }

    /// Someone else may have had the keys and the mouse.
    pub fn lose_camera(&mut self) {
        self.camera.lose();
    }

    /// Positions on one map say nothing of those on the next.
    pub fn forget_position(&mut self) {
        self.inherited = Learned {
            drift: None,
            ..self.learned()
        };
        (self.position, self.headway, self.stretch) = (None, None, None);
    }

    /// The character is known to stand at `truth`.
    pub fn place(&mut self, truth: Point, doubt_m: f64) {
        if let Some(position) = &mut self.position {
            position.place(truth, doubt_m);
        }
    }

    /// Where the character was when last seen.
    pub fn position(&self) -> Option<Point> {
        self.position.as_ref().map(Position::at)
    }

    pub fn outlook(&self, t: f64) -> Outlook {
        let Some(position) = &self.position else {
            return Outlook::default();
        };
        let share = if self.camera.yaw().is_some() {
            self.freedom()
        } else {
            0.0
        };
        let seen_t = position.track.latest().t.max(t - 1.5);
        let travel = self.motion.travel(
            &self.inputs,
            &self.camera,
            seen_t,
            t + self.motion.delay_s(),
        );
        let (position, velocity) = (position.at() + travel.step * share, travel.velocity * share);
        Outlook {
            position,
            velocity,
            rest: position + velocity * self.motion.slide_s(),
        }
    }

    /// How far the position may have drifted along the unit step `axis`.
    pub fn drift_doubt_m(&self, axis: Point) -> f64 {
        self.position
            .as_ref()
            .map_or(0.0, |position| position.drift.doubt_m(axis))
    }

    /// How far the position may be off, by drift and noise, in the worse of the world's axes.
    pub fn doubt_m(&self) -> f64 {
        let [east, north] = [Point::new(1.0, 0.0), Point::new(0.0, 1.0)];
        let drift_m = self.drift_doubt_m(east).max(self.drift_doubt_m(north));
        let noise_m = self
            .position
            .as_ref()
            .map_or(0.0, |position| position.track.doubt_m());
        Point::new(drift_m, noise_m).length()
    }

    /// How much single readings scatter.
    pub fn noise_m(&self) -> f64 {
        self.position
            .as_ref()
            .map_or(0.0, |position| position.track.noise_m())
    }

    pub fn is_absolute(&self) -> bool {
        self.position
            .as_ref()
            .is_some_and(|position| position.absolute)
    }

    /// Whether more than one reading stands behind the position.
    pub fn is_corroborated(&self) -> bool {
        self.position
            .as_ref()
            .is_some_and(|position| position.track.has_history())
    }

    /// Whether the last reading put the character somewhere that it did not walk to.
    pub fn jumped(&self) -> bool {
        self.jumped
    }

    pub fn travelled_m(&self) -> f64 {
        self.position
            .as_ref()
            .map_or(0.0, |position| position.track.latest().travelled_m)
    }

    /// `None` unless the character has lately been asked to go a measurable way.
    pub fn headway(&self) -> Option<Headway> {
        self.headway
    }

    /// Whether the character is pushing against something and hardly moving.
    pub fn is_blocked(&self) -> bool {
        self.freedom() < 0.4
    }

    /// Whether the pose shows the character after it has come to rest.
    pub fn has_settled(&self) -> bool {
        let shown_t = self.sample_t - self.motion.delay_s() - self.timing_doubt_s();
        let is_idle_since = |t: f64| self.inputs.idle(t, f64::INFINITY);
        is_idle_since(shown_t - 3.0 * self.motion.slide_s())
            && (self.seen_speed() < 1.0 || is_idle_since(shown_t - 1.0))
    }

    /// How fast the last readings show the character moving, noise aside.
    pub fn seen_speed(&self) -> f64 {
        let Some(position) = &self.position else {
            return 0.0;
        };
        let now = position.track.latest();
        position
            .track
            .unbroken()
            .find(|then| then.t <= now.t - 0.14)
            .map_or(0.0, |then| {
                (then.smooth.distance(now.smooth) - self.noise_m()).max(0.0) / (now.t - then.t)
            })
    }

    /// The gait and speed of the last second or two, if it was spent going steadily forward.
    pub fn steady_pace(&self) -> Option<(Gait, f64)> {
        let track = &self.position.as_ref()?.track;
        let now = track.latest();
        let window_s = (0.9 + 4.0 * track.noise_m()).min(2.6);
        let then = track
            .unbroken()
            .find(|sample| sample.t <= now.t - window_s)?;
        let stride = Some(Stride {
            offset_deg: 0.0,
            gait: self.gait,
        });
        let mut sent = self
            .inputs
            .between(then.t - self.motion.delay_s() - 0.3, f64::INFINITY);
        let first = sent.next()?.0;
        let is_steady = first.stride == stride
            && first.t < then.t - 0.25
            && sent.all(|(sent, _)| sent.stride == stride);
        let (made, asked) = (now.smooth - then.smooth, now.expected - then.expected);
        let is_straight = made.unit().dot(asked.unit()) > 0.95;
        let halfway = track.at((then.t + now.t) / 2.0).0;
        let is_even = halfway.distance(then.smooth.lerp(now.smooth, 0.5))
            < 0.12 * made.length() + track.doubt_m();
        (is_steady && is_straight && is_even).then(|| (self.gait, made.length() / (now.t - then.t)))
    }

    pub fn heading(&self) -> Option<Bearing> {
        self.heading
    }

    pub fn feed(&self) -> Option<FeedSample> {
        self.feed
    }

    /// The feed's lag, and how far off that may be.
    pub fn feed_lag_s(&self) -> (f64, f64) {
        let drift = self.position.as_ref().map(|position| &position.drift);
        drift.map_or((0.7, 0.9), |drift| (drift.lag_s(), drift.lag_doubt_s()))
    }

    /// Where the camera points, once that has been found.
    pub fn camera(&self) -> Option<Bearing> {
        self.camera.yaw()
    }

    /// False until the heading has shown what the last large turn came to.
    pub fn is_camera_sure(&self) -> bool {
        self.camera
            .may_turn(&self.inputs, self.pose_t.unwrap_or_default())
    }

    pub fn camera_doubt_deg(&self) -> f64 {
        self.camera.doubt_deg()
    }

    /// The share by which a turn may come out wrong.
    pub fn gain_doubt(&self) -> f64 {
        self.camera.gain_doubt()
    }

    pub fn degrees_per_count(&self) -> f64 {
        self.camera.degrees_per_count()
    }

    pub fn speed(&self, gait: Gait) -> f64 {
        self.motion.speed(gait)
    }

    pub fn inertia_s(&self) -> f64 {
        self.motion.inertia_s()
    }

    pub fn timing_doubt_s(&self) -> f64 {
        self.motion.timing_doubt_s()
    }

    pub fn learned(&self) -> Learned {
        let speed = |gait| (self.motion.speed_doubt(gait) < 0.05).then(|| self.speed(gait));
        let is_timed = self.timing_doubt_s() < 0.035;
        let (lag_s, lag_doubt_s) = self.feed_lag_s();
        let before = self.inherited;
        Learned {
            degrees_per_count: (self.gain_doubt() < 0.05).then(|| self.degrees_per_count()),
            run_speed: speed(Gait::Run).or(before.run_speed),
            sprint_speed: speed(Gait::Sprint).or(before.sprint_speed),
            delay_s: is_timed.then(|| self.motion.delay_s()).or(before.delay_s),
            inertia_s: is_timed
                .then(|| self.motion.inertia_s())
                .or(before.inertia_s),
            slide_s: is_timed.then(|| self.motion.slide_s()).or(before.slide_s),
            feed_lag_s: (lag_doubt_s < 0.15).then_some(lag_s).or(before.feed_lag_s),
            drift: self.position.as_ref().map(Position::correction),
            pitch_deg: before.pitch_deg,
        }
    }

    /// The share of the motion asked for that has lately happened.
    fn freedom(&self) -> f64 {
        let ratio =
            |headway: Headway| (headway.made.length() - self.noise_m()) / headway.asked.length();
        // Above two thirds, the shortfall is as likely to be noise or a misjudged speed.
        self.headway.map_or(1.0, |headway| {
            ((ratio(headway) - 0.08) / 0.5).clamp(0.0, 1.0)
        })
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
        let freedom = if self.camera.yaw().is_some() {
            self.freedom()
        } else {
            0.0
        };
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

    fn observe_heading(&mut self, hud: Hud, ground: &Ground) {
        let Some(heading) = self.heading.filter(|_| hud.world || hud.on_rack) else {
            return;
        };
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
        let is_crabbing = made_m > 0.2 + 6.0 * noise_m
            && stretch.made.bearing().turn_to(heading).abs() > 25.0
            && self
                .heading_before
                .is_some_and(|before| before.turn_to(heading).abs() < 6.0);
        self.heading_before = Some(heading);
        if (is_slowed || is_by_wall) && !is_crabbing {
            self.hindered_t = self.sample_t;
        }
        let reading = camera::Reading {
            heading,
            input_t: self.sample_t - self.motion.delay_s(),
            timing_doubt_s: 0.03 + self.motion.timing_doubt_s(),
            on_rack: hud.on_rack && !hud.world,
            hindered: hud.world && self.sample_t - self.hindered_t < 0.3,
        };
        self.camera.observe(&reading, &self.inputs);
    }
}
