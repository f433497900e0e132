//! Which way to go along the line, and how fast.

use super::estimate::{Estimator, Gait, Outlook, UNSURE_DEG};
use super::follower::Follower;
use super::ground::Ground;
use super::line::{Knot, Line};
use crate::config::{Config, GaitKey};
use crate::geo::Bearing;

/// A corner is looked for this far ahead, and missed by the first of these turns that will do.
const CORNER_AHEAD_M: f64 = 0.6;
const SWERVES_DEG: [f64; 7] = [0.0, 10.0, -10.0, 22.0, -22.0, 38.0, -38.0];

/// What steering needs to know on one tick.
pub(super) struct Steering<'a> {
    pub follower: &'a Follower,
    pub estimator: &'a Estimator,
    pub ground: &'a Ground,
    pub config: &'a Config,
    pub outlook: Outlook,
    /// Where on the line the outlook's position is.
    pub lead_m: f64,
    pub tick_s: f64,
    /// How far from the line's end the character may come to rest.
    pub slack_m: f64,
}

impl Steering<'_> {
    fn line(&self) -> &Line {
        self.follower.line()
    }

    /// The distance to the place where the character next means to stop or turn on the spot.
    pub fn to_go_m(&self) -> f64 {
        let end_m = if self.config.nav.steer_ahead {
            self.line().length_m()
        } else {
            self.follower.leg_m().1
        };
        (end_m - self.lead_m).max(self.outlook.position.distance(self.line().at(end_m)))
    }

    pub fn bearing(&self, gait: Gait) -> Bearing {
        self.round_corners(self.aim(gait))
    }

    /// A square body is stopped dead by a corner that it overlaps by a finger's width.
    fn round_corners(&self, aim: Bearing) -> Bearing {
        let from = self.outlook.position;
        let Some(level_m) = self.ground.height_at(from) else {
            return aim;
        };
        let reach_m = level_m + self.config.body.step_m;
        let is_clear = |way: &Bearing| {
            let to = from + way.step() * CORNER_AHEAD_M.min(self.to_go_m());
            let its_m = self
                .ground
                .height_at(to)
                .filter(|_| self.ground.is_passable(to));
            its_m.is_some_and(|its_m| {
                !self
                    .ground
                    .catches(to, reach_m.max(its_m + self.config.body.step_m))
            })
        };
        let mut ways = SWERVES_DEG.into_iter().map(|degrees| aim.turned(degrees));
        ways.find(is_clear).unwrap_or(aim)
    }

    fn aim(&self, gait: Gait) -> Bearing {
        let position = self.outlook.position;
        if !self.config.nav.steer_ahead {
            return position.bearing_to(self.line().at(self.follower.leg_m().1));
        }
        let speed = self.estimator.speed(gait);
        let mut reach_m = self.reach_m(speed);
        while reach_m > 0.6
            && !self
                .ground
                .in_sight(position, self.line().at(self.lead_m + reach_m))
        {
            reach_m *= 0.6;
        }
        // Inertia carries the body on, so it is the point that it would coast
        // to that the keys move, and that is led by as much as the body trails.
        let inertia_s = self.estimator.inertia_s();
        let coast = position + self.outlook.velocity * inertia_s;
        let aim_m = self.lead_m + reach_m;
        let trail_m =
            (self.outlook.velocity.length() * inertia_s).min(self.line().length_m() - aim_m);
        if trail_m < 0.0 {
            let from = if coast.distance(self.line().end()) > 0.7 {
                coast
            } else {
                position
            };
            return from.bearing_to(self.line().end());
        }
        coast.bearing_to(self.line().at(aim_m) + self.line().way(aim_m) * trail_m)
    }

    /// The quickest gait at which the character stays off the walls and can stop in time.
    pub fn gait(&self, present: Option<Gait>) -> Gait {
        let (leg_from_m, leg_to_m) = self.follower.leg_m();
        let stretch_m = if self.config.nav.steer_ahead {
            self.line().length_m()
        } else {
            leg_to_m - leg_from_m
        };
        let game = &self.config.game;
        let may_sprint = stretch_m > self.config.nav.sprint_leg_m && game.sprint != GaitKey::None;
        let slowest = if game.walk == GaitKey::None {
            Gait::Run
        } else {
            Gait::Walk
        };
        [Gait::Sprint, Gait::Run]
            .into_iter()
            .filter(|&gait| gait != Gait::Sprint || may_sprint)
            .find(|&gait| {
                // Speeding up only pays if it lasts.
                let spare_m = if present.is_some_and(|present| present < gait) {
                    1.5
                } else {
                    0.0
                };
                self.can_stop(gait) && self.can_aim(gait) && self.can_corner(gait, spare_m)
            })
            .unwrap_or(slowest)
    }

    /// Whether releasing the keys now ends nearer the line's end than a tick later would.
    pub fn should_coast(&self, gait: Gait) -> bool {
        // Stopping short leaves room for a slide that is longer than expected.
        let short_m = (0.4 * self.slack_m).min(0.5);
        let (rest, end) = (
            self.outlook.rest,
            self.line().at(self.line().length_m() - short_m),
        );
        let step_m = self.estimator.speed(gait) * self.tick_s;
        let left_m = self.line().length_m() - self.lead_m;
        let is_past = (end - rest).dot(self.outlook.velocity) < 0.0;
        left_m < 3.0 + step_m
            && (rest.distance(end) <= (0.6 * step_m).max(0.1 * self.slack_m.min(2.0))
                || is_past && self.outlook.velocity.length() > 0.5)
    }

    /// How far ahead to aim: further where there is room, which is smoother.
    fn reach_m(&self, speed: f64) -> f64 {
        let knots = self.line().knots(self.lead_m..=self.lead_m + 4.0);
        let room = |knot: &Knot| {
            if knot.is_hemmed {
                knot.room_m.min(1.2)
            } else {
                knot.room_m
            }
        };
        let room_m = knots.iter().map(room).fold(f64::INFINITY, f64::min);
        let off_m = self.outlook.position.distance(self.line().at(self.lead_m));
        (0.2 + 1.4 * room_m)
            .max(1.15 * speed * self.tick_s)
            .max(off_m)
            .max(0.7)
    }

    fn can_stop(&self, gait: Gait) -> bool {
        let speed = self.estimator.speed(gait);
        let error_m = speed * (0.5 * self.tick_s + 0.03 + self.estimator.timing_doubt_s());
        let left_m = self.line().length_m() - self.lead_m;
        error_m <= self.slack_m || left_m > 1.0 + speed * (self.tick_s + 0.15)
    }

    /// Whether there is room to be as far off as the camera may be, until the heading shows it.
    fn can_aim(&self, gait: Gait) -> bool {
        let blind_m = self.estimator.speed(gait) * (0.45 + self.tick_s);
        let Some(camera) = self.estimator.camera() else {
            // This step goes an unknown way, so it is not worth hurrying.
            return gait < Gait::Sprint
                && self.ground.clearance_m(self.outlook.position, blind_m) >= blind_m;
        };
        let gain_doubt = self.estimator.gain_doubt();
        if self.estimator.is_camera_sure() && gain_doubt < 0.1 {
            return true;
        }
        let (from, aim) = (self.outlook.position, self.bearing(gait));
        let is_held = !self.estimator.is_camera_sure();
        let doubt_deg = self.estimator.camera_doubt_deg() + gain_doubt * camera.turn_to(aim).abs();
        if !is_held && doubt_deg < UNSURE_DEG {
            // A sharp bend would leave it unsure while there.
            let later = self.line().way(self.lead_m + blind_m).bearing();
            return gait < Gait::Sprint
                || gain_doubt * aim.turn_to(later).abs() < UNSURE_DEG
                || self.line().room_m(self.lead_m..=self.lead_m + blind_m) > 2.0;
        }
        let way = if is_held { camera } else { aim }.step();
        [0.4, 0.7, 1.0].into_iter().all(|share| {
            let stray_m = 0.4 * share * blind_m * doubt_deg.min(60.0).to_radians();
            let at = from + way * (share * blind_m);
            let off_m = at.distance(self.line().at(self.lead_m + share * blind_m));
            let most_m = if self.ground.is_passable(at) {
                3.0
            } else {
                1.0
            };
            self.ground.clearance_m(at, 3.0) > self.ground.body_radius_m + stray_m && off_m < most_m
        }) && self.to_go_m() > blind_m
    }

    /// A turn made early or late by an error of timing puts the body to one side of the line.
    fn can_corner(&self, gait: Gait, spare_m: f64) -> bool {
        if !self.config.nav.steer_ahead {
            return true;
        }
        let speed = self.estimator.speed(gait);
        let timing_s = 0.01
            + 0.25 * self.tick_s
            + 0.15 * self.estimator.inertia_s()
            + self.estimator.timing_doubt_s();
        // Walking is so slow that a brush with the wall is the lesser evil.
        let tolerance = if gait == Gait::Run { 3.0 } else { 1.0 };
        let horizon_m = speed * (self.tick_s + 0.1) + 1.5 + spare_m;
        self.line()
            .knots(self.lead_m..=self.lead_m + horizon_m)
            .iter()
            .all(|knot| {
                speed * timing_s * knot.bend
                    <= tolerance * (knot.room_m - self.ground.body_radius_m).max(0.2)
            })
    }
}
