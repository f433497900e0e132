//! Which way to go along the line, and how fast.

use super::brinks::stopping_m;
use super::context::Context;
use super::estimate::{Estimator, Gait, Outlook, UNSURE_DEG};
use super::follower::Follower;
use super::ground::{Ground, Passage};
use super::line::{Knot, Line};
use crate::config::{Config, GaitKey};
use crate::geo::Bearing;

/// A corner is looked for this far ahead, so that a small turn is enough...
const CORNER_AHEAD_M: f64 = 0.6;
/// ...and is missed by the first of these that will do.
const SWERVES_DEG: [f64; 7] = [0.0, 10.0, -10.0, 22.0, -22.0, 38.0, -38.0];
/// The aim is this far ahead...
const REACH_M: f64 = 0.2;
/// ...and this many times the room, as a longer reach cuts corners by more.
const REACH_ROOMS: f64 = 1.4;
/// That room is the least over this distance, which covers the reach.
const ROOM_AHEAD_M: f64 = 4.0;
/// Ground that routes may not use is no wall, but beside it the room counts as no more than this.
const HEMMED_ROOM_M: f64 = 1.2;
/// An aim that is passed within a tick would make the character weave...
const REACH_TICKS: f64 = 1.15;
/// ...and so would one nearer than this, as its bearing swings with the noise.
const LEAST_REACH_M: f64 = 0.7;
/// An aim that is behind a wall is drawn in to this share, again and again...
const SHORTEN_SHARE: f64 = 0.6;
/// ...until it is this near.
const LEAST_SIGHT_M: f64 = 0.6;
/// Speeding up only pays if it lasts, so it needs this much more clear line.
const SPEED_UP_M: f64 = 1.5;
/// Stopping short by this share of the slack leaves room for a slide that is longer than expected...
const SHORT_SHARE: f64 = 0.4;
/// ...and more than this is not needed.
const MAX_SHORT_M: f64 = 0.5;
/// With more line left than a tick and this, an end that is near may be round a hairpin.
const COAST_FROM_M: f64 = 3.0;
/// Just over half a tick's travel, so that some tick always comes this near the mark.
const COAST_TICKS: f64 = 0.6;
/// At a slow pace, within this share of the slack is near enough...
const COAST_SHARE: f64 = 0.1;
/// ...counting no more slack than this.
const COAST_SLACK_M: f64 = 2.0;
/// The direction of a slower motion is no sign of having passed the end.
const MOVING_M_PER_S: f64 = 0.5;
/// A stop is mistimed by half a tick, the doubt, and this much that is never learnt.
const STOP_ERROR_S: f64 = 0.03;
/// A gait too quick to stop from is left this far from the end...
const SLOW_DOWN_M: f64 = 1.0;
/// ...and a tick and this long sooner, for the change to take effect.
const SLOW_DOWN_S: f64 = 0.15;
/// A turn takes a tick and about this long to show in the heading.
const BLIND_S: f64 = 0.45;
/// Turns that come out wrong by less than this share are corrected in passing.
const SURE_GAIN_SHARE: f64 = 0.1;
/// With this much room, a sprint can afford to be unsure of the camera.
const BLIND_ROOM_M: f64 = 2.0;
/// A blind stretch is checked at these shares of its length; its start is where the body is.
const BLIND_SHARES: [f64; 3] = [0.4, 0.7, 1.0];
/// Only this share of the worst stray is allowed for, or the character would seldom run...
const STRAY_SHARE: f64 = 0.4;
/// ...and with more doubt than this, the step may go any way at all.
const LOST_DEG: f64 = 35.0;
/// A blind stretch may leave the line by this much, which is soon made good...
const BLIND_OFF_M: f64 = 3.0;
/// ...but by only this much onto ground that routes may not use.
const BLIND_ASTRAY_M: f64 = 1.0;
/// Walls further off than this are out of reach of any stray.
const WALL_SEARCH_M: f64 = 3.0;
/// A turn is mistimed by the doubt, this much that is never learnt...
const TURN_ERROR_S: f64 = 0.01;
/// ...this share of a tick, as it can be made only on one...
const TURN_ERROR_TICKS: f64 = 0.25;
/// ...and this share of the inertia, which is only an estimate.
const TURN_ERROR_INERTIAS: f64 = 0.15;
/// Walking is so slow that a brush with the wall is the lesser evil, so a run may err by more.
const RUN_TOLERANCE_FACTOR: f64 = 3.0;
/// Bends are looked for a tick and this long ahead...
const BEND_AHEAD_S: f64 = 0.1;
/// ...and this much further, to slow down in.
const BEND_AHEAD_M: f64 = 1.5;
/// The tightest place counts as having this much to spare, or no gait would do.
const LEAST_SPARE_M: f64 = 0.2;

/// A dash cannot be steered, so the line must stay this near to where it goes...
const DASH_OFF_M: f64 = 1.0;
/// ...and it may be this many times as long as the config says.
const DASH_FACTOR: f64 = 1.35;
/// With poses older than this, nothing that goes wrong is seen in time to stop a sprint.
const SPRINT_AGE_S: f64 = 0.4;
/// `BLIND_S` allows for a pose of this age.
const USUAL_AGE_S: f64 = 0.25;

/// What steering wants on this tick.
#[derive(Clone, Copy, Debug)]
pub(super) struct Intent {
    pub bearing: Bearing,
    pub gait: Gait,
    /// The distance to the next stop.
    pub to_go_m: f64,
}

impl Intent {
    pub fn is_off_course(self, cx: &Context) -> bool {
        let estimator = &cx.estimator;
        let camera = estimator.camera().filter(|_| estimator.is_camera_sure());
        // Until the camera is found, the body's heading is all that there is to go by.
        let facing = camera.or(estimator.heading());
        facing.is_none_or(|it| it.turn_to(self.bearing).abs() > cx.config.turn.tolerance_deg)
    }
}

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
    /// If the line runs straight on into a leap, the gait at which that is made.
    pub leap_gait: Option<Gait>,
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
            self.follower.straight_m().1
        };
        (end_m - self.lead_m).max(self.outlook.position.distance(self.line().at(end_m)))
    }

    pub fn bearing(&self, gait: Gait) -> Bearing {
        self.round_corners(self.aim(gait))
    }

    /// A square body is stopped dead by a corner that it overlaps by a finger's width.
    fn round_corners(&self, aim: Bearing) -> Bearing {
        let from = self.outlook.position;
        if self.ground.here.is_none() {
            return aim;
        }
        let is_clear = |way: &Bearing| {
            let to = from + way.step() * CORNER_AHEAD_M.min(self.to_go_m());
            self.ground.is_passable(to) && !self.ground.catches(to)
        };
        let mut ways = SWERVES_DEG.into_iter().map(|degrees| aim.turned(degrees));
        ways.find(is_clear).unwrap_or(aim)
    }

    fn aim(&self, gait: Gait) -> Bearing {
        let position = self.outlook.position;
        if !self.config.nav.steer_ahead {
            return position.bearing_to(self.line().at(self.follower.straight_m().1));
        }
        let speed = self.estimator.speed(gait);
        let mut reach_m = self.reach_m(speed);
        while reach_m > LEAST_SIGHT_M
            && !self
                .ground
                .in_sight(position, self.line().at(self.lead_m + reach_m))
        {
            reach_m *= SHORTEN_SHARE;
        }
        // Inertia carries the body on, so it is the point that it would coast
        // to that the keys move, and that is led by as much as the body trails.
        let inertia_s = self.estimator.inertia_s();
        let coast = position + self.outlook.velocity * inertia_s;
        let aim_m = self.lead_m + reach_m;
        let trail_m =
            (self.outlook.velocity.length() * inertia_s).min(self.line().length_m() - aim_m);
        if trail_m < 0.0 {
            let from = if coast.distance(self.line().end()) > LEAST_REACH_M {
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
        let (from_m, to_m) = self.follower.straight_m();
        let stretch_m = if self.config.nav.steer_ahead {
            self.line().length_m()
        } else {
            to_m - from_m
        };
        let game = &self.config.game;
        let may_sprint = stretch_m > self.config.nav.sprint_leg_m
            && game.sprint != GaitKey::None
            && self.estimator.pose_age_s() <= SPRINT_AGE_S
            && (present == Some(Gait::Sprint) || self.can_dash());
        let slowest = if game.walk == GaitKey::None {
            Gait::Run
        } else {
            Gait::Walk
        };
        [Gait::Sprint, Gait::Run]
            .into_iter()
            .filter(|&gait| gait != Gait::Sprint || may_sprint)
            .find(|&gait| {
                let spare_m = if present.is_some_and(|present| present < gait) {
                    SPEED_UP_M
                } else {
                    0.0
                };
                self.can_stop(gait) && self.can_aim(gait) && self.can_corner(gait, spare_m)
            })
            .unwrap_or(slowest)
    }

    /// Whether releasing the keys now ends nearer the line's end than a tick later would.
    pub fn should_coast(&self, gait: Gait) -> bool {
        let short_m = (SHORT_SHARE * self.slack_m).min(MAX_SHORT_M);
        let (rest, end) = (
            self.outlook.rest,
            self.line().at(self.line().length_m() - short_m),
        );
        let step_m = self.estimator.speed(gait) * self.tick_s;
        let left_m = self.line().length_m() - self.lead_m;
        let is_past = (end - rest).dot(self.outlook.velocity) < 0.0;
        left_m < COAST_FROM_M + step_m
            && (rest.distance(end)
                <= (COAST_TICKS * step_m).max(COAST_SHARE * self.slack_m.min(COAST_SLACK_M))
                || is_past && self.outlook.velocity.length() > MOVING_M_PER_S)
    }

    /// How far ahead to aim: further where there is room, which is smoother.
    fn reach_m(&self, speed: f64) -> f64 {
        let knots = self.line().knots(self.lead_m..=self.lead_m + ROOM_AHEAD_M);
        let room = |knot: &Knot| {
            if knot.is_hemmed {
                knot.room_m.min(HEMMED_ROOM_M)
            } else {
                knot.room_m
            }
        };
        let room_m = knots.iter().map(room).fold(f64::INFINITY, f64::min);
        let off_m = self.outlook.position.distance(self.line().at(self.lead_m));
        (REACH_M + REACH_ROOMS * room_m)
            .max(REACH_TICKS * speed * self.tick_s)
            .max(off_m)
            .max(LEAST_REACH_M)
    }

    /// Whether the dash that begins a sprint would keep to the line, and end short of any drop.
    fn can_dash(&self) -> bool {
        let game = &self.config.game;
        if game.sprint != GaitKey::Tap || game.dash_m == 0.0 {
            return true;
        }
        let camera = self
            .estimator
            .camera()
            .filter(|_| !self.estimator.is_camera_sure());
        let (from, way) = (
            self.outlook.position,
            camera.unwrap_or(self.bearing(Gait::Sprint)).step(),
        );
        let length_m = DASH_FACTOR * game.dash_m + stopping_m(Gait::Run, 0.0, self.estimator);
        let turn_deg = self
            .estimator
            .camera()
            .map_or(0.0, |camera| camera.turn_to(way.bearing()).abs());
        let doubt_deg = self.estimator.camera_doubt_deg() + self.estimator.gain_doubt() * turn_deg;
        let is_clear = |degrees| {
            let way = way.bearing().turned(degrees).step();
            self.ground.run_to_brink_m(from, way, length_m) >= length_m
        };
        // A sure aim errs by no more than the margin allows for.
        let spread_deg = if doubt_deg < UNSURE_DEG {
            0.0
        } else {
            doubt_deg
        };
        (from + way * game.dash_m).distance(self.line().at(self.lead_m + game.dash_m)) < DASH_OFF_M
            && self.to_go_m() > 2.0 * length_m
            && self.ground.is_plain_walk(from, from + way * length_m)
            && [0.0, -spread_deg, spread_deg].into_iter().all(is_clear)
    }

    fn can_stop(&self, gait: Gait) -> bool {
        let speed = self.estimator.speed(gait);
        let error_m = speed * (0.5 * self.tick_s + STOP_ERROR_S + self.estimator.timing_doubt_s());
        let left_m = self.line().length_m() - self.lead_m;
        let slow_down_m = SLOW_DOWN_M + speed * (self.tick_s + SLOW_DOWN_S);
        let overrun_m = stopping_m(gait, self.tick_s, self.estimator);
        if let Some(over) = self.leap_gait.filter(|_| gait < Gait::Sprint) {
            return gait <= over || left_m > slow_down_m;
        }
        (error_m <= self.slack_m || left_m > slow_down_m)
            && (left_m > slow_down_m + overrun_m || self.can_overrun(overrun_m))
    }

    /// Whether going this far past the line's end would keep the character on a terrain's floor.
    fn can_overrun(&self, length_m: f64) -> bool {
        let (line, end_m) = (self.line(), self.line().length_m());
        let end = line.spot(end_m);
        let beyond = end.at + line.way(end_m) * length_m;
        let mut footholds = self.ground.footholds_along(end, beyond);
        (footholds.find(|it| !it.is_on_floor())).is_none_or(|it| it.passage == Passage::Wall)
    }

    /// For a step that goes an unknown way, and so is not worth hurrying.
    fn has_room_all_round(&self, gait: Gait, length_m: f64) -> bool {
        let from = self.outlook.position;
        gait < Gait::Sprint
            && self.ground.clearance_m(from, length_m) >= length_m
            && self.ground.hazard_m(from) >= length_m
    }

    /// Whether there is room to be as far off as the camera may be, until the heading shows it.
    fn can_aim(&self, gait: Gait) -> bool {
        let late_s = (self.estimator.pose_age_s() - USUAL_AGE_S).max(0.0);
        let blind_m = self.estimator.speed(gait) * (BLIND_S + late_s + self.tick_s);
        let Some(camera) = self.estimator.camera() else {
            return self.has_room_all_round(gait, blind_m);
        };
        let gain_doubt = self.estimator.gain_doubt();
        if self.estimator.is_camera_sure() && gain_doubt < SURE_GAIN_SHARE {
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
                || self.line().room_m(self.lead_m..=self.lead_m + blind_m) > BLIND_ROOM_M;
        }
        if doubt_deg > LOST_DEG {
            return self.has_room_all_round(gait, blind_m) && self.to_go_m() > blind_m;
        }
        let way = if is_held { camera } else { aim }.step();
        BLIND_SHARES.into_iter().all(|share| {
            let stray_m = STRAY_SHARE * share * blind_m * doubt_deg.to_radians();
            let at = from + way * (share * blind_m);
            let off_m = at.distance(self.line().at(self.lead_m + share * blind_m));
            let most_m = if self.ground.is_passable(at) {
                BLIND_OFF_M
            } else {
                BLIND_ASTRAY_M
            };
            self.ground.clearance_m(at, WALL_SEARCH_M) > self.ground.body.radius_m + stray_m
                && off_m < most_m
        }) && self.to_go_m() > blind_m
    }

    /// A turn made early or late by an error of timing puts the body to one side of the line.
    fn can_corner(&self, gait: Gait, spare_m: f64) -> bool {
        if !self.config.nav.steer_ahead {
            return true;
        }
        let speed = self.estimator.speed(gait);
        let timing_s = TURN_ERROR_S
            + TURN_ERROR_TICKS * self.tick_s
            + TURN_ERROR_INERTIAS * self.estimator.inertia_s()
            + self.estimator.timing_doubt_s();
        let tolerance = if gait == Gait::Run {
            RUN_TOLERANCE_FACTOR
        } else {
            1.0
        };
        let horizon_m = speed * (self.tick_s + BEND_AHEAD_S) + BEND_AHEAD_M + spare_m;
        self.line()
            .knots(self.lead_m..=self.lead_m + horizon_m)
            .iter()
            .all(|knot| {
                speed * timing_s * knot.bend
                    <= tolerance * (knot.room_m - self.ground.body.radius_m).max(LEAST_SPARE_M)
            })
    }
}
