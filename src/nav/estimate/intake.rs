//! Hands each part of a pose to the estimate that it bears on, when it can be believed.

use super::between_scrolls::BetweenScrolls;
use super::inputs::AT_REST_S;
use super::motion::Measured;
use super::position::PositionEstimate;
use super::track::{Expected, TrackOutcome};
use super::{Contact, Estimator, Gait, Headway, HeldSample, STRETCH_S, TELLING_NOISES};
use crate::geo::Point;
use crate::nav::ground::Ground;
use crate::nav::{Hud, Pose};

/// A sample came at any time between two poses, which makes its deviation about this much of the
/// gap.
const ARRIVAL_DOUBT_SHARE: f64 = 0.3;
/// After a longer gap, its time is too vague to lay it against the track.
const LONGEST_ARRIVAL_S: f64 = 0.6;
/// A feed lags by more than this, so a track that is no further behind shows the sample's moment.
const TRACK_BEHIND_S: f64 = 0.3;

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
                let raw = self.within_step(raw, pose, ground);
                self.observe_position(raw, pose, ground);
            }
            self.observe_heading(hud, ground);
            self.find_camera_by_travel(ground);
            self.find_camera_after_step();
        }
        if let (Some(position), Some(_), true) = (&mut self.position, raw, hud.world) {
            self.early_feed.extend(feed.map(|(truth, timing_s)| {
                (truth, t - timing_s / 2.0, timing_s * ARRIVAL_DOUBT_SHARE)
            }));
            let is_shown =
                |(_, came_t, _): &mut (_, f64, _)| *came_t <= self.sample_t + TRACK_BEHIND_S;
            while let Some((truth, came_t, doubt_s)) = self.early_feed.pop_front_if(is_shown) {
                position
                    .drift
                    .observe(truth, came_t, doubt_s, &position.track);
            }
            if pose.sync_checked && !self.was_checked {
                position.confirm(self.feed);
            }
        }
        self.was_checked = pose.sync_checked;
        self.pose_t = Some(t);
    }

    /// `raw`, unless that is only the middle of a square.
    fn within_step(&mut self, raw: Point, pose: &Pose, ground: &Ground) -> Point {
        if self.scroll_m == 0.0 {
            return raw;
        }
        let (t, (lag_s, _)) = (self.sample_t, self.feed_lag_s());
        self.between_scrolls
            .take_if(|it| !it.follows_on(pose.sync_seq));
        let between = (self.between_scrolls)
            .get_or_insert_with(|| BetweenScrolls::new(t, raw, self.scroll_m, pose.sync_seq));
        let asked = (self.motion).travel(&self.inputs, &self.camera, between.seen_t(), t);
        between.follow(t, raw, asked.step * f64::from(self.camera.yaw().is_some()));
        self.feed.inspect(|&sample| between.heed(sample, lag_s));
        between.settle(ground)
    }

    /// A sample that has just come, with the length of the time in which it may have.
    fn note_feed(&mut self, t: f64, pose: &Pose) -> Option<(Point, f64)> {
        let at = pose.ws_xyz.filter(|at| at.is_valid())?;
        if self.feed.is_some_and(|feed| feed.at == at) {
            return None;
        }
        let earlier = self.feed.replace(HeldSample { at, arrived_t: t });
        let timing_s = t - self.pose_t?;
        (earlier.is_some() && timing_s < LONGEST_ARRIVAL_S).then_some((at.ground(), timing_s))
    }
}

/// Headway is judged over at least this much way asked for, so that a misjudged delay is no
/// obstacle.
const HEADWAY_LEAST_M: f64 = 1.2;
/// Older motion says nothing of what is in the way now.
const HEADWAY_LONGEST_S: f64 = 1.6;

/// A nearer wall may slow the character, which would teach a wrong speed.
const STRETCH_CLEARANCE_M: f64 = 0.45;
/// Walls are looked for only a little further off than that.
const STRETCH_SEARCH_M: f64 = 0.6;
/// A longer stretch has a gap in its readings, in which anything may have happened.
const STRETCH_LONGEST_S: f64 = 1.0;

impl Estimator {
    fn observe_position(&mut self, raw: Point, pose: &Pose, ground: &Ground) {
        let t = self.sample_t;
        let Some(last_t) = self
            .position
            .as_ref()
            .map(|position| position.track.latest().t)
        else {
            self.position = Some(PositionEstimate::new(t, raw, pose, &self.inherited));
            return;
        };
        let expected = self.expected(last_t, t);
        let Some(position) = &mut self.position else {
            return;
        };
        let outcome = position.observe(t, raw, pose, &expected, self.feed);
        self.jumped = outcome == TrackOutcome::Jumped;
        if outcome == TrackOutcome::Doubted {
            return;
        }
        let (track, at) = (&position.track, position.at());
        let now = track.latest();
        let enough_m = (TELLING_NOISES * track.noise_m()).max(HEADWAY_LEAST_M);
        self.headway = track
            .unbroken()
            .take_while(|then| then.t > t - HEADWAY_LONGEST_S)
            .find(|then| then.t <= t - STRETCH_S && then.expected.distance(now.expected) > enough_m)
            .map(|then| Headway {
                asked: now.expected - then.expected,
                made: now.raw - then.raw,
            })
            .filter(|_| !self.inputs.idle(t - AT_REST_S, t));

        if self.jumped
            || self.contact != Contact::Unlikely
            || !self.camera.is_sure()
            || ground.clearance_m(at, STRETCH_SEARCH_M) < STRETCH_CLEARANCE_M
        {
            self.stretch = None;
        } else if let Some((from_t, from)) = self
            .stretch
            .filter(|(from_t, _)| t - from_t < STRETCH_LONGEST_S)
        {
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
}

/// Even with the speed and the aim known, a step is off by this much.
const STEP_ERROR_SHARE: f64 = 0.02;
/// An angle stands for a share of the step only while it is small.
const MOST_AIM_DOUBT_DEG: f64 = 45.0;
/// A character that is held fast may still slip by this much of the step asked for.
const BLOCKED_ERROR_SHARE: f64 = 0.07;
/// One that is partly held is the least foreseeable; this weighs the error that peaks there.
const SLIDING_ERROR_SHARE: f64 = 0.6;
/// An error of speed or aim lasts about this long, so it adds up faster than noise would.
const ERROR_PERSISTS_S: f64 = 0.3;
/// Even with the delay known, a key acts up to a frame sooner or later.
const TIMING_NOISE_S: f64 = 0.015;
/// An error of timing costs the square of the whole change of speed, which is taken to be this, so
/// that it can be shared out over the steps.
const TIMING_SPEED_M_PER_S: f64 = 4.0;
/// The character may move with no key down, so the track must never stop listening.
const UNASKED_M2_PER_S: f64 = 0.004;

impl Estimator {
    fn expected(&self, from_t: f64, to_t: f64) -> Expected {
        let travel = self.motion.travel(&self.inputs, &self.camera, from_t, to_t);
        let (length_m, length_s) = (travel.step.length(), to_t - from_t);
        let freedom = self.foreseeable_share();
        let share = STEP_ERROR_SHARE
            + self.motion.speed_doubt(self.gait)
            + self.camera.doubt_deg().min(MOST_AIM_DOUBT_DEG).to_radians()
            + (1.0 - freedom) * (BLOCKED_ERROR_SHARE + SLIDING_ERROR_SHARE * freedom);
        let timing_s = TIMING_NOISE_S + self.motion.timing_doubt_s();
        let variance = (share * length_m).powi(2) * (ERROR_PERSISTS_S / length_s).max(1.0)
            + TIMING_SPEED_M_PER_S
                * timing_s
                * timing_s
                * travel.velocity.distance(travel.first_velocity)
            + UNASKED_M2_PER_S * length_s;
        Expected {
            step: travel.step,
            freedom,
            variance,
            top_speed: self.speed(Gait::Sprint),
        }
    }

    fn cut(&mut self) {
        if let Some(position) = &mut self.position {
            position.cut();
        }
        (self.stretch, self.between_scrolls) = (None, None);
    }
}
