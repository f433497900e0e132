//! The part of a route that is being carried out: one walk, and the leg that ends it.
//!
//! What lies past that leg is planned afresh from wherever it really ends.

use std::sync::Arc;

use super::context::Context;
use super::estimate::Gait;
use super::follower::Follower;
use super::legs::leap;
use super::steering::{Intent, Steering};
use crate::geo::{Point, Point3};
use crate::mover::path_ahead;
use crate::plan::{Leg, Route};

/// The end of a line that is not the goal is reached within this distance.
pub(super) const NEAR_END_M: f64 = 0.7;
/// Arrival needs the goal's edge to be this many times the doubt away...
const ARRIVAL_DOUBTS: f64 = 2.5;
/// ...and this much further, for the errors that the doubt leaves out.
const ARRIVAL_SPARE_M: f64 = 0.1;
/// A margin takes no more than this share of a radius, so that there is somewhere left to stop.
pub(super) const MAX_MARGIN_SHARE: f64 = 0.5;
/// A leap begins within this distance of its place.
const TAKE_OFF_M: f64 = 0.4;
/// A walk that ends within this of a leap's own line need not slow down to turn onto it...
const IN_LINE_DEG: f64 = 40.0;
/// ...which matters only within this distance.
const LEAP_AHEAD_M: f64 = 12.0;
/// After more misses than this, the very end is aimed for, at the slowest gait.
const MISSES_WITH_SLACK: u32 = 1;

pub(super) fn arrival_margin_m(cx: &Context) -> f64 {
    ARRIVAL_SPARE_M + ARRIVAL_DOUBTS * cx.estimator.doubt_m()
}

#[derive(Clone, Debug)]
pub(super) struct Course {
    pub route: Arc<Route>,
    pub follower: Follower,
    /// Whether the walk goes back to known ground, before the route is planned again.
    pub is_backtrack: bool,
    /// The route's length and expected time past the end of the walk.
    pub beyond_m: f64,
    pub beyond_s: f64,
    /// Where on the line the inputs already sent will take the character.
    pub lead_m: f64,
    pub intent: Option<Intent>,
    /// The keys are up, and the character is sliding to the end of the line.
    pub is_coasting: bool,
    /// How often it has come to rest short of the end or past it.
    pub misses: u32,
    /// The route's index of the walk's last waypoint.
    last: usize,
    next_leg: Option<Leg>,
    /// The last waypoint for which the path ahead was announced.
    announced: usize,
}

impl Course {
    pub fn new(route: Route, start: Point, cx: &Context) -> Self {
        let mut legs = route.legs.clone().into_iter();
        let (Some(Leg::Walk(first)), next_leg) = (legs.next(), legs.next()) else {
            unreachable!("a route begins with a walk");
        };
        let end = route.waypoints.len() - 1;
        // On a growing map, the last waypoint may lie past the edge.
        let leaves_map = cx.ground.grid().terrain_at(route.end().at).is_none();
        let last = first.waypoints.len() - 1 - usize::from(leaves_map && next_leg.is_none());
        let walk = route.waypoints[..=last].to_vec();
        let walk_m: f64 = walk
            .windows(2)
            .map(|ends| ends[0].at.distance(ends[1].at))
            .sum();
        let walk_s = walk_m / cx.config.movement.sprint_speed;
        let (beyond_m, beyond_s) = match last == end {
            true => (0.0, 0.0),
            false => (route.length_m - walk_m, route.eta_s - walk_s),
        };
        Self {
            route: Arc::new(route),
            follower: Follower::new(
                cx.spot_of(start),
                &walk,
                &first.narrow_entries,
                &cx.ground,
                &cx.config.nav,
            ),
            is_backtrack: false,
            beyond_m,
            beyond_s,
            lead_m: 0.0,
            intent: None,
            is_coasting: false,
            misses: 0,
            last,
            next_leg,
            announced: 0,
        }
    }

    /// A straight walk back to `known`, with `route` still on show.
    pub fn backtrack(self, start: Point, known: Point, cx: &Context) -> Self {
        let beyond_m = self.remaining_m();
        let [start, known] = [start, known].map(|point| cx.spot_of(point));
        Self {
            follower: Follower::new(start, &[start, known], &[], &cx.ground, &cx.config.nav),
            is_backtrack: true,
            beyond_m,
            beyond_s: beyond_m / cx.config.movement.sprint_speed,
            lead_m: 0.0,
            intent: None,
            is_coasting: false,
            misses: 0,
            announced: usize::MAX,
            ..self
        }
    }

    /// The leg that the walk leads to.
    pub fn next_leg(&self) -> Option<&Leg> {
        self.next_leg.as_ref().filter(|_| !self.is_backtrack)
    }

    /// The route's index of the waypoint at which its second leg begins.
    pub fn next_leg_waypoint(&self) -> Option<usize> {
        self.next_leg.as_ref().map(|_| self.last)
    }

    /// Whether the walk ends at the trip's goal.
    pub fn is_final(&self) -> bool {
        !self.is_backtrack && self.last + 1 == self.route.waypoints.len()
    }

    pub fn remaining_m(&self) -> f64 {
        self.follower.remaining_m() + self.beyond_m
    }

    /// How far from the end of the line the character may stop.
    pub fn slack_m(&self, cx: &Context) -> f64 {
        let spare_m = cx.config.nav.goal_radius_m - self.follower.line().end().distance(cx.goal.at);
        match () {
            () if matches!(self.next_leg(), Some(Leg::Leap { .. } | Leg::Link(_))) => TAKE_OFF_M,
            () if !self.is_final() => cx.config.nav.waypoint_radius_m,
            () if spare_m > 0.0 => spare_m - arrival_margin_m(cx).min(spare_m * MAX_MARGIN_SHARE),
            () => NEAR_END_M,
        }
    }

    pub fn locate(&mut self, at: Point, jumped: bool, cx: &Context) {
        self.follower.locate(at, jumped, &cx.ground, &cx.config.nav);
        self.lead_m = self.follower.lead_m(at, cx.outlook().position);
        self.is_coasting &= !jumped;
    }

    pub fn steer(&mut self, cx: &Context, present: Option<Gait>) {
        let steering = Steering {
            follower: &self.follower,
            estimator: &cx.estimator,
            ground: &cx.ground,
            config: &cx.config,
            outlook: cx.outlook(),
            lead_m: self.lead_m,
            tick_s: cx.clock.tick_s,
            slack_m: if self.misses > MISSES_WITH_SLACK {
                0.0
            } else {
                self.slack_m(cx)
            },
            leap_gait: self.leap_ahead().map(|ends| leap::gait_over(ends, cx)),
        };
        let gait = steering.gait(present);
        // No slide carries a swimmer up a bank.
        self.is_coasting |=
            self.next_leg().is_none() && !cx.ground.is_afloat() && steering.should_coast(gait);
        self.intent = Some(Intent {
            bearing: steering.bearing(gait),
            gait,
            to_go_m: steering.to_go_m(),
        });
    }

    /// The ends of a leap that is near, and that the line leads straight into.
    fn leap_ahead(&self) -> Option<[Point3; 2]> {
        let (line, &Leg::Leap { ends, .. }) = (self.follower.line(), self.next_leg()?) else {
            return None;
        };
        let (way, over) = (
            line.way(line.length_m()),
            ends[1].ground() - ends[0].ground(),
        );
        let is_in_line = way.bearing().turn_to(over.bearing()).abs() <= IN_LINE_DEG;
        (is_in_line && line.length_m() - self.lead_m < LEAP_AHEAD_M).then_some(ends)
    }

    /// The next three waypoints, once each on setting out for waypoints 1, 4, 7 and so on.
    pub fn announce(&mut self) -> Vec<Point> {
        let next = self.follower.next_waypoint();
        let ahead = path_ahead(&self.route.waypoints, next).filter(|_| next > self.announced);
        let Some(ahead) = ahead else {
            return Vec::new();
        };
        self.announced = next;
        ahead.iter().map(|it| it.at).collect()
    }
}
