//! What is true now, worked out from late and noisy poses and the inputs sent since.

mod between_scrolls;
mod camera;
mod drift;
mod facing;
mod first_step;
mod forecast;
mod inputs;
mod intake;
mod kalman;
mod motion;
mod pace;
mod position;
mod track;

use std::collections::VecDeque;

use between_scrolls::BetweenScrolls;
use camera::CameraEstimate;
pub(super) use camera::UNSURE_DEG;
use drift::{KNOWN_LAG_S, UNTRIED_LAG_DOUBT_S, USUAL_LAG_S};
use first_step::FirstStep;
use inputs::Inputs;
pub(super) use inputs::{Gait, Stride};
use motion::Motion;
pub(super) use position::HeldSample;
use position::PositionEstimate;

use super::Learned;
use crate::config::{Config, Perspective};
use crate::geo::{Bearing, Point};

/// Motion is measured over stretches of this length: a few readings, but little of a bend.
const STRETCH_S: f64 = 0.29;
/// A step this many times the noise has a length and a direction that can be relied on.
const TELLING_NOISES: f64 = 6.0;
/// A speed or a gain with less doubt than this is worth handing on to the next trip.
const LEARNED_SHARE: f64 = 0.05;
/// With less doubt than this, the timing has been measured and is no longer a guess.
const KNOWN_TIMING_S: f64 = 0.035;
/// Readings over this long place the character about as well as any number would.
const CORROBORATED_S: f64 = 0.5;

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
    camera: CameraEstimate,
    first_step: FirstStep,
    motion: Motion,
    position: Option<PositionEstimate>,
    scroll_m: f64,
    between_scrolls: Option<BetweenScrolls>,
    inherited: Learned,
    min_heading_score: f64,
    view: Perspective,
    feed: Option<HeldSample>,
    /// Feed samples that the track has yet to catch up with: where, when, and the doubt in that.
    early_feed: VecDeque<(Point, f64, f64)>,
    heading: Option<Bearing>,
    /// Since when the body has faced one way and moved another.
    crabbing_t: Option<f64>,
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
            camera: CameraEstimate::new(config.turn.degrees_per_count, learned.degrees_per_count),
            first_step: FirstStep::default(),
            motion: Motion::new(config, &learned),
            position: None,
            scroll_m: config.game.scroll_m,
            between_scrolls: None,
            inherited: learned,
            min_heading_score: config.nav.min_heading_score,
            view: config.game.view,
            feed: None,
            early_feed: VecDeque::new(),
            heading: None,
            crabbing_t: None,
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

    /// Notes the inputs sent at time `t`.
    pub fn sent(&mut self, t: f64, counts: i32, stride: Option<Stride>) {
        self.inputs.push(t, counts, stride);
        self.camera.turn(counts);
        self.first_step.note(t, counts, stride);
        self.gait = stride.map_or(self.gait, |stride| stride.gait);
    }

    /// Someone else may have had the keys and the mouse.
    pub fn lose_camera(&mut self) {
        self.camera.lose();
        self.first_step = FirstStep::default();
    }

    /// No more headings are coming for now.
    pub fn end_camera_search(&mut self) {
        self.camera.end_search();
    }

    /// Positions on one map say nothing of those on the next.
    pub fn forget_position(&mut self) {
        self.inherited = Learned {
            drift: None,
            ..self.learned()
        };
        (self.position, self.headway, self.stretch) = (None, None, None);
        self.between_scrolls = None;
        self.early_feed.clear();
    }

    /// The character is known to stand at `truth`.
    pub fn place(&mut self, truth: Point, doubt_m: f64) {
        if let Some(position) = &mut self.position {
            position.place(truth, doubt_m);
        }
    }

    /// Where the character was when last seen.
    pub fn position(&self) -> Option<Point> {
        self.position.as_ref().map(PositionEstimate::at)
    }

    /// When that was.
    pub fn seen_t(&self) -> f64 {
        let latest = self.position.as_ref().map(|it| it.track.latest().t);
        latest.unwrap_or(f64::NEG_INFINITY)
    }

    /// How old the last pose was when it was used.
    pub fn pose_age_s(&self) -> f64 {
        self.pose_t.map_or(0.0, |pose_t| pose_t - self.sample_t)
    }

    /// How long it is from what a pose shows until a key that answers it takes effect.
    pub fn blind_s(&self) -> f64 {
        self.pose_age_s() + self.motion.delay_s()
    }

    /// For how long the character may keep its speed past the forecast, once it is told to slow down.
    pub fn stopping_s(&self) -> f64 {
        self.motion.slide_s().max(2.0 * self.inertia_s()) + self.timing_doubt_s()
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
        let reckoning_m = self.between_scrolls.as_ref().map_or(0.0, |it| it.doubt_m());
        Point::new(drift_m, noise_m).length().max(reckoning_m)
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

    /// Whether enough readings to outweigh a stray one stand behind the position.
    pub fn is_corroborated(&self) -> bool {
        self.position
            .as_ref()
            .is_some_and(|position| position.track.unbroken_s() >= CORROBORATED_S)
    }

    /// The position, unless the last reading was of somewhere else.
    pub fn undisputed_position(&self) -> Option<Point> {
        let position = self.position.as_ref()?;
        (!position.track.is_disputed()).then(|| position.at())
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

    pub fn heading(&self) -> Option<Bearing> {
        self.heading
    }

    pub fn feed(&self) -> Option<HeldSample> {
        self.feed
    }

    /// The feed's lag, and how far off that may be.
    pub fn feed_lag_s(&self) -> (f64, f64) {
        let drift = self.position.as_ref().map(|position| &position.drift);
        drift.map_or((USUAL_LAG_S, UNTRIED_LAG_DOUBT_S), |drift| {
            (drift.lag_s(), drift.lag_doubt_s())
        })
    }

    /// Where the camera points, once that has been found.
    pub fn camera(&self) -> Option<Bearing> {
        self.camera.yaw()
    }

    /// Whether the heading is going to show where the camera points, with no more walking.
    pub fn has_stepped_enough(&self, t: f64) -> bool {
        self.camera().is_none() && self.first_step.is_long_enough(t)
    }

    /// Once the first step has been a tap, whether the heading shows by now roughly where that went.
    pub fn has_shown_tap(&self, t: f64) -> Option<bool> {
        let since_s = (self.first_step.since_tap_s(t)).filter(|_| self.camera().is_none())?;
        Some(since_s > self.blind_s() + self.timing_doubt_s())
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
        let speed =
            |gait| (self.motion.speed_doubt(gait) < LEARNED_SHARE).then(|| self.speed(gait));
        let is_timed = self.timing_doubt_s() < KNOWN_TIMING_S;
        let (lag_s, lag_doubt_s) = self.feed_lag_s();
        let before = self.inherited;
        Learned {
            degrees_per_count: (self.gain_doubt() < LEARNED_SHARE)
                .then(|| self.degrees_per_count()),
            run_speed: speed(Gait::Run).or(before.run_speed),
            sprint_speed: speed(Gait::Sprint).or(before.sprint_speed),
            delay_s: is_timed.then(|| self.motion.delay_s()).or(before.delay_s),
            inertia_s: is_timed
                .then(|| self.motion.inertia_s())
                .or(before.inertia_s),
            slide_s: is_timed.then(|| self.motion.slide_s()).or(before.slide_s),
            feed_lag_s: (lag_doubt_s < KNOWN_LAG_S)
                .then_some(lag_s)
                .or(before.feed_lag_s),
            drift: self.position.as_ref().map(PositionEstimate::correction),
            pitch_scale: before.pitch_scale,
        }
    }
}
