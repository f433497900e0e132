//! The tick machine: take in one observation, classify it, run that state's handler.
//!
//! Only this module sees the whole navigator. It lends each handler what that one needs.

mod courses;
#[cfg_attr(
    not(feature = "app"),
    allow(dead_code, reason = "what it reads is kept all over `nav`")
)]
mod for_runtime;
mod states;
mod watch;

use std::sync::Arc;

use super::calibration::Calibrator;
use super::clock::Clock;
use super::context::Context;
use super::course::Course;
use super::deaths::Deaths;
use super::driver::Driver;
use super::estimate::Estimator;
use super::falls::Falls;
use super::floor_track::FloorTrack;
use super::ground::Ground;
use super::handlers::{
    Arriving, Gates, MapWatch, NarrowStop, Planning, Replanning, Surveying, Unsticking, Walking,
};
use super::heading_watch::HeadingWatch;
use super::legs::ActiveLeg;
use super::legs::gather::{APPROACH_M, Gatherer};
use super::outputs::{LegMemory, Outputs};
use super::pages::Pages;
use super::pose_checks::{Freshness, JumpWatch};
use super::progress::Progress;
use super::zip::ZipMemory;
use super::{
    ClientArea, Command, Controls, Hud, Keys, Observation, Outcome, Pose, Reason, State, Summary,
    Trip,
};
use crate::config::Config;
use crate::plan::{Map, Route, RouteSource};

/// How long the game is given to take the last key press of a trip.
const LAST_PRESS_S: f64 = 0.25;

/// Drives one trip, a tick at a time.
pub struct Navigator {
    cx: Context,
    out: Outputs,
    course: Option<Course>,
    /// The last route, which stays on show while the next is planned.
    shown_route: Option<Arc<Route>>,
    leg: ActiveLeg,

    freshness: Freshness,
    falls: Falls,
    deaths: Deaths,
    pages: Pages,
    floor_track: FloorTrack,
    jumps: JumpWatch,
    heading_watch: HeadingWatch,

    gates: Gates,
    calibrator: Calibrator,
    map_watch: MapWatch,
    planning: Planning,
    surveying: Surveying,
    replanning: Replanning,
    arriving: Arriving,
    unsticking: Unsticking,
    narrow_stop: NarrowStop,
    walking: Walking,

    state: State,
    /// Why the trip is over, and when that may be announced.
    ending: Option<(Reason, f64)>,
    outcome: Option<Outcome>,
    paused: bool,
}

impl Navigator {
    /// A navigator for `trip` on `map`. The first pose that it sees is the start.
    pub fn new(map: Map, config: &Config, trip: Trip) -> Self {
        let mut own_config = config.clone();
        let gatherer = trip.gather.map(|what| {
            if !what.wanted.is_empty() {
                own_config.nav.goal_radius_m = config.nav.goal_radius_m.min(APPROACH_M);
                own_config.nav.stop_distance_m = 0.0;
            }
            Gatherer::new(what, config)
        });
        Self {
            cx: Context {
                config: own_config,
                goal: trip.goal,
                clock: Clock::new(f64::from(config.nav.tick_ms) / 1000.0),
                ground: Ground::new(&map, config),
                estimator: Estimator::new(config, trip.learned),
                pose: Pose::default(),
                reckoned_feet: None,
                hud: Hud::default(),
                prompts: None,
                prompts_t: 0.0,
                has_told_prompts: false,
                window: ClientArea::default(),
                map,
            },
            out: Outputs {
                driver: Driver::new(config),
                events: Vec::new(),
                summary: Summary::default(),
                progress: Progress::default(),
                memory: LegMemory {
                    zip: ZipMemory::new(trip.banned_links, trip.learned.pitch_scale),
                    must_teleport: trip.teleports_out,
                    gatherer,
                    ..LegMemory::default()
                },
            },
            course: None,
            shown_route: None,
            floor_track: FloorTrack::new(trip.start_y),
            planning: Planning::by_way_of(&trip.via),
            leg: ActiveLeg::WALK,
            freshness: Freshness::default(),
            falls: Falls::default(),
            deaths: Deaths::after(trip.deaths),
            pages: Pages::default(),
            jumps: JumpWatch::default(),
            heading_watch: HeadingWatch::default(),
            gates: Gates::default(),
            calibrator: Calibrator::default(),
            map_watch: MapWatch::default(),
            surveying: Surveying::default(),
            replanning: Replanning::default(),
            arriving: Arriving::default(),
            unsticking: Unsticking::default(),
            narrow_stop: NarrowStop::default(),
            walking: Walking::default(),
            state: State::WaitPose,
            ending: None,
            outcome: None,
            paused: false,
        }
    }

    /// Looks at one observation, and says what to press until the next.
    pub fn tick(&mut self, observation: &Observation, routes: &mut dyn RouteSource) -> Controls {
        self.out.events.clear();
        if self.outcome.is_none() {
            self.keep_time(observation.t);
        }
        self.out.driver.begin_tick(self.cx.clock.t);
        if self.outcome.is_none() {
            self.run(observation, routes);
            let (cx, driver) = (&mut self.cx, &self.out.driver);
            cx.estimator
                .sent(cx.clock.t, driver.mouse[0], driver.stride());
        }
        let is_live = self.ending.is_none() && !self.paused;
        let course = self.course.as_mut().filter(|_| is_live);
        Controls {
            t: observation.t,
            state: self.state,
            sync_reason: self.calibrator.reason().filter(|_| is_live),
            hold: self.out.driver.hold(),
            tap: self.out.driver.tap,
            mouse: self.out.driver.mouse,
            click_at: self.out.driver.click_at,
            teleport: self.leg.awaited_teleport().filter(|_| is_live).cloned(),
            outcome: self.outcome,
            path_ahead: course.map(Course::announce).unwrap_or_default(),
        }
    }

    /// Takes an order, which acts on the next tick.
    pub fn command(&mut self, command: Command) {
        if self.outcome.is_some() {
            return;
        }
        match command {
            Command::Pause => self.paused = true,
            Command::Resume if self.paused => {
                self.paused = false;
                self.lose_bearings();
            }
            Command::Resume => {}
            Command::Stop => self.ending = Some((Reason::Stopped, self.cx.clock.now_s)),
            Command::NoGrid => self.finish(Reason::MapChanged),
            Command::Retarget(goal) => self.retarget(goal),
        }
    }

    /// Ends the trip. Every key is up from this tick on.
    fn finish(&mut self, reason: Reason) {
        self.ending.get_or_insert((reason, self.cx.clock.now_s));
    }

    /// Someone else may have moved the character and the camera.
    fn lose_bearings(&mut self) {
        self.cx.estimator.lose_camera();
        self.out.driver.doubt_gait();
        self.out.progress.restart_window();
        self.unsticking.interrupt();
        self.leg.lose_footing();
        self.walking.may_have_jumped = true;
    }

    fn keep_time(&mut self, t: f64) {
        let is_waiting = self.out.driver.hold().is_empty();
        if self.cx.clock.advance(t, self.paused, is_waiting) {
            self.lose_bearings();
        }
        let (length_s, summary) = (self.cx.clock.elapsed_s, &mut self.out.summary);
        summary.spend(length_s, self.state, self.calibrator.is_busy(), !is_waiting);
    }

    fn run(&mut self, observation: &Observation, routes: &mut dyn RouteSource) {
        let (cx, out) = (&mut self.cx, &mut self.out);
        let is_fresh = |pose: &&Pose| self.freshness.admits(pose, cx, &mut out.events);
        let seen = observation.pose.as_ref().filter(is_fresh);
        (cx.hud, cx.window) = (observation.hud, observation.window);
        cx.prompts.clone_from(&observation.prompts);
        cx.has_told_prompts |= cx.prompts.is_some();
        let shown_t = (observation.prompts_t).or(seen.and_then(|pose| pose.sample_t));
        cx.prompts_t = shown_t.map_or(cx.clock.t, |t| t.min(cx.clock.t));
        if let Some(pose) = seen {
            cx.pose = pose.clone();
            let travelled_m = cx.estimator.travelled_m();
            cx.estimator.observe(cx.clock.t, pose, cx.hud, &cx.ground);
            out.summary.distance_m += cx.estimator.travelled_m() - travelled_m;
            self.walking.may_have_jumped |= cx.estimator.jumped();
        }
        if self.ending.is_none() {
            self.watch_pose(observation.pose.is_some(), seen.is_some());
            self.watch_floor(seen.is_some());
        }
        let (cx, out) = (&self.cx, &mut self.out);
        if self.paused && self.ending.is_none() {
            self.state = State::Wait;
            out.driver.restore_gait();
            return;
        }
        if self.ending.is_none() {
            self.pages.watch(seen.is_some(), &self.leg, cx, out);
            out.events.extend(self.calibrator.watch(seen, cx));
            match self.leg.state(cx) {
                Some(own) if self.leg.skips_gates(cx, seen.is_some()) => self.enter(own, routes),
                _ if seen.is_some() => self.decide(routes),
                _ => self.enter(State::WaitPose, routes),
            }
        }
        self.wind_up();
    }

    /// Leaves the game as it was found, then announces the outcome.
    fn wind_up(&mut self) {
        let Some((reason, due_s)) = &mut self.ending else {
            return;
        };
        self.out.driver.halt();
        self.out.driver.held = Keys::default();
        if self.out.driver.restore_gait() && *reason != Reason::Stopped {
            *due_s = self.cx.clock.now_s + LAST_PRESS_S;
        }
        if self.cx.clock.now_s >= *due_s || self.paused {
            self.outcome = Some((*reason).into());
        }
    }
}
