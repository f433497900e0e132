//! Where the character is going, whether it is getting there, and when it has stopped.

use super::{Estimator, Headway, KNOWN_TIMING_S, Outlook};
use crate::geo::Point;

/// Inputs from longer ago are not played forward, since their errors would only add up.
const LONGEST_FORECAST_S: f64 = 1.5;
/// Making no more than this of the way asked for is standing still.
const CREEP_SHARE: f64 = 0.08;
/// This much more is free motion: the rest of the shortfall is as likely to be noise or a misjudged
/// speed.
const FREEDOM_SPAN_SHARE: f64 = 0.5;
/// With less freedom than this, the character is stopped by something and not just brushing it.
const BLOCKED_SHARE: f64 = 0.4;

/// The pose is taken to be later by this many times the doubt in the timing, to be safe.
const SETTLE_DEVIATIONS: f64 = 2.0;
/// After this many of the slide's time constants, a twentieth of the speed is left.
const SETTLE_SLIDES: f64 = 3.0;
/// The slide may be longer than believed, so the wait is never shorter than this.
const SETTLE_LEAST_S: f64 = 0.35;
/// Readings that show more speed than this overrule the forecast of rest.
const SETTLED_M_PER_S: f64 = 1.0;
/// They do so for only this long, since what moves it then is no slide.
const SETTLE_LONGEST_S: f64 = 1.0;
/// Speed is read over this long: more than one reading, and less than a stop takes.
const SEEN_SPEED_S: f64 = 0.14;

/// A first trip has never seen a stop, so its slide is a guess that may be this much short.
const OVERRUN_S: f64 = 0.1;
/// The doubt in the timing is allowed for this many times, so that an overrun is rare.
const OVERRUN_DEVIATIONS: f64 = 2.5;

impl Estimator {
    pub fn outlook(&self, t: f64) -> Outlook {
        let Some(position) = &self.position else {
            return Outlook::default();
        };
        let share = self.foreseeable_share();
        let seen_t = position.track.latest().t.max(t - LONGEST_FORECAST_S);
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

    /// Whether the character is pushing against something and hardly moving.
    pub fn is_blocked(&self) -> bool {
        self.freedom() < BLOCKED_SHARE
    }

    /// Whether the pose shows the character after it has come to rest.
    pub fn has_settled(&self) -> bool {
        self.is_shown_idle_for((SETTLE_SLIDES * self.motion.slide_s()).max(SETTLE_LEAST_S))
            && (self.seen_speed() < SETTLED_M_PER_S || self.is_shown_idle_for(SETTLE_LONGEST_S))
    }

    /// Whether the poses themselves show it standing, since the keys came up.
    pub fn is_seen_at_rest(&self) -> bool {
        self.is_shown_idle_for(0.0) && self.seen_speed() < SETTLED_M_PER_S
    }

    /// Whether the newest pose is from at least `seconds` after the last movement key acted.
    fn is_shown_idle_for(&self, seconds: f64) -> bool {
        let shown_t =
            self.sample_t - self.motion.delay_s() - SETTLE_DEVIATIONS * self.timing_doubt_s();
        self.inputs.idle(shown_t - seconds, f64::INFINITY)
    }

    /// How far past its forecast resting place the character may yet slide.
    pub fn overrun(&self) -> Point {
        let late_s = OVERRUN_S + OVERRUN_DEVIATIONS * self.timing_doubt_s().max(KNOWN_TIMING_S);
        match self
            .camera
            .yaw()
            .filter(|_| !(self.is_seen_at_rest() || self.has_settled()))
        {
            Some(yaw) => yaw.step() * (self.speed(self.gait) * late_s),
            None => Point::default(),
        }
    }

    /// How fast the last readings show the character moving, noise aside.
    fn seen_speed(&self) -> f64 {
        let Some(position) = &self.position else {
            return 0.0;
        };
        let now = position.track.latest();
        position
            .track
            .unbroken()
            .find(|then| then.t <= now.t - SEEN_SPEED_S)
            .map_or(0.0, |then| {
                (then.smooth.distance(now.smooth) - self.noise_m()).max(0.0) / (now.t - then.t)
            })
    }

    /// The share of the motion asked for that can be counted on: none while its direction is unknown.
    pub(super) fn foreseeable_share(&self) -> f64 {
        self.camera.yaw().map_or(0.0, |_| self.freedom())
    }

    /// The share of the motion asked for that has lately happened.
    fn freedom(&self) -> f64 {
        let ratio =
            |headway: Headway| (headway.made.length() - self.noise_m()) / headway.asked.length();
        self.headway.map_or(1.0, |headway| {
            ((ratio(headway) - CREEP_SHARE) / FREEDOM_SPAN_SHARE).clamp(0.0, 1.0)
        })
    }
}
