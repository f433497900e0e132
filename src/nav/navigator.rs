//! The tick machine: take in one observation, classify it, run that state's handler.

use super::calibration::Calibrator;
use super::clock::Clock;
use super::course::Course;
use super::driver::Driver;
use super::estimate::{Estimator, Gait};
use super::ground::Ground;
use super::handlers::{Gates, Planning, Replan, Surveying, Unsticking, Walking};
use super::progress::Progress;
use super::zip::{ZipMemory, Zipping};
use super::{
    Command, Controls, Event, Hud, Learned, Observation, Outcome, Pose, Reason, State, Status,
    Summary, Trip,
};
use crate::config::{CalibrationPolicy, Config, PoseSource};
use crate::geo::Point;
use crate::plan::{Map, Route, RouteSource};

/// How long the game is given to take the last key press of a trip.
const LAST_PRESS_S: f64 = 0.25;

/// Drives one trip, a tick at a time.
pub struct Navigator {
    pub(super) config: Config,
    pub(super) map: Map,
    pub(super) goal: Point,
    pub(super) clock: Clock,
    pub(super) ground: Ground,
    pub(super) estimator: Estimator,
    pub(super) driver: Driver,
    pub(super) calibrator: Calibrator,
    pub(super) progress: Progress,
    pub(super) course: Option<Course>,
    pub(super) gates: Gates,
    pub(super) planning: Planning,
    pub(super) surveying: Surveying,
    pub(super) walking: Walking,
    /// The height of the feet, in a game whose pose gives it as promptly as the position.
    pub(super) feet_m: Option<f64>,
    pub(super) replan: Option<Replan>,
    pub(super) unsticking: Unsticking,
    pub(super) zipping: Option<Zipping>,
    pub(super) zip_memory: ZipMemory,
    pub(super) state: State,
    pub(super) summary: Summary,
    pub(super) events: Vec<Event>,
    /// Why the trip is over, and when that may be announced.
    pub(super) ending: Option<(Reason, f64)>,
    /// The last route, which stays on show while the next is planned.
    pub(super) shown_route: Option<std::sync::Arc<Route>>,
    outcome: Option<Outcome>,
    paused: bool,
}

/// One tick's fresh pose and cues.
#[derive(Clone, Copy)]
pub(super) struct Seen<'a> {
    pub pose: &'a Pose,
    pub hud: Hud,
}

impl Navigator {
    /// A navigator for `trip` on `map`. The first pose that it sees is the start.
    pub fn new(map: Map, config: &Config, trip: Trip) -> Self {
        Self {
            goal: trip.goal,
            clock: Clock::new(f64::from(config.nav.tick_ms) / 1000.0),
            ground: Ground::new(map.grid.clone(), config),
            estimator: Estimator::new(config, trip.learned),
            driver: Driver::new(config),
            calibrator: Calibrator::default(),
            progress: Progress::default(),
            course: None,
            gates: Gates::default(),
            planning: Planning::default(),
            surveying: Surveying::default(),
            walking: Walking::default(),
            feet_m: None,
            replan: None,
            unsticking: Unsticking::default(),
            zipping: None,
            zip_memory: ZipMemory::new(trip.banned_links, trip.learned.pitch_deg.unwrap_or(0.0)),
            state: State::WaitPose,
            summary: Summary::default(),
            events: Vec::new(),
            ending: None,
            shown_route: None,
            outcome: None,
            paused: false,
            config: config.clone(),
            map,
        }
    }

    /// Looks at one observation, and says what to press until the next.
    pub fn tick(&mut self, observation: &Observation, routes: &mut dyn RouteSource) -> Controls {
        self.events.clear();
        if self.outcome.is_none() {
            self.keep_time(observation.t);
        }
        self.driver.begin_tick();
        if self.outcome.is_none() {
            self.run(observation, routes);
            self.estimator
                .sent(self.clock.t, self.driver.mouse[0], self.driver.stride());
        }
        let is_live = self.ending.is_none() && !self.paused;
        let course = self.course.as_mut().filter(|_| is_live);
        Controls {
            t: observation.t,
            state: self.state,
            sync_reason: self.calibrator.reason().filter(|_| is_live),
            hold: self.driver.hold(),
            tap: self.driver.tap,
            mouse: self.driver.mouse,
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
            Command::Stop => self.ending = Some((Reason::Stopped, self.clock.now_s)),
            Command::Retarget(goal) => {
                self.ending = self.ending.filter(|(reason, _)| *reason == Reason::Stopped);
                self.retarget(goal);
            }
        }
    }

    pub(crate) fn status(&self) -> Status {
        let (remaining_m, remaining_s) = self.remaining();
        let ride_at = |course: &Course| {
            course
                .route
                .zip_chains
                .first()
                .map(|chain| chain.board_at + 1)
        };
        let next_waypoint = self.course.as_ref().and_then(|course| match self.zipping {
            Some(Zipping::Riding(_) | Zipping::Dismounting { .. }) => ride_at(course),
            _ => Some(course.follower.next_waypoint()),
        });
        Status {
            state: self.state,
            paused: self.paused,
            outcome: self.outcome,
            goal: self.goal,
            position: self.riding_position().or(self.estimator.position()),
            position_error_m: self.estimator.doubt_m(),
            heading: self.estimator.heading(),
            route: self.shown_route.clone(),
            next_waypoint: next_waypoint.unwrap_or(1),
            remaining_m,
            remaining_s,
            held: self.driver.hold(),
            sprinting: self
                .driver
                .stride()
                .is_some_and(|stride| stride.gait == Gait::Sprint),
            sync_reason: self.calibrator.reason().filter(|_| self.outcome.is_none()),
            zip_phase: self
                .zipping
                .as_ref()
                .map(Zipping::phase)
                .filter(|_| self.outcome.is_none()),
            obstacles: self.ground.obstacles().collect(),
            summary: self.summary.clone(),
        }
    }

    /// What happened on the last tick.
    pub(crate) fn events(&self) -> &[Event] {
        &self.events
    }

    pub(crate) fn learned(&self) -> Learned {
        Learned {
            pitch_deg: Some(self.zip_memory.pitch_deg),
            ..self.estimator.learned()
        }
    }

    /// Ends the trip. Every key is up from this tick on.
    pub(super) fn finish(&mut self, reason: Reason) {
        self.ending.get_or_insert((reason, self.clock.now_s));
    }

    /// Someone else may have moved the character and the camera.
    pub(super) fn lose_bearings(&mut self) {
        self.estimator.lose_camera();
        self.driver.doubt_gait();
        self.progress.restart_window();
        self.unsticking.interrupt();
        self.walking.may_have_jumped = true;
    }

    fn keep_time(&mut self, t: f64) {
        let is_waiting = self.driver.hold().is_empty();
        if self.clock.advance(t, self.paused, is_waiting) {
            self.lose_bearings();
        }
        let is_calibrating = self.calibrator.reason().is_some();
        self.summary.spend(
            self.clock.elapsed_s,
            self.state,
            is_calibrating,
            !is_waiting,
        );
    }

    fn run(&mut self, observation: &Observation, routes: &mut dyn RouteSource) {
        let hud = observation.hud;
        let seen = observation.pose.as_ref().filter(|pose| self.is_fresh(pose));
        if let Some(pose) = seen {
            self.feet_m = pose.y.filter(|_| self.config.game.pose == PoseSource::Feed);
            let travelled_m = self.estimator.travelled_m();
            self.estimator
                .observe(self.clock.t, pose, hud, &self.ground);
            self.summary.distance_m += self.estimator.travelled_m() - travelled_m;
            self.walking.may_have_jumped |= self.estimator.jumped();
        }
        if self.paused && self.ending.is_none() {
            self.state = State::Wait;
            self.driver.set_walking(false);
            return;
        }
        if self.ending.is_none() {
            let is_exact = self.config.calibration.policy == CalibrationPolicy::WhenNeeded
                && self.estimator.is_absolute();
            let config = &self.config.calibration;
            self.events.extend(
                self.calibrator
                    .watch(self.clock.now_s, seen, is_exact, config),
            );
            self.decide(seen.map(|pose| Seen { pose, hud }), routes);
        }
        self.wind_up();
    }

    fn is_fresh(&self, pose: &Pose) -> bool {
        let stale_s = self.config.nav.stale_pose_s.max(2.5 * self.clock.tick_s);
        pose.sample_t
            .is_none_or(|sample_t| self.clock.t - sample_t <= stale_s + 1e-9)
    }

    /// Leaves the game as it was found, then announces the outcome.
    fn wind_up(&mut self) {
        let Some((reason, due_s)) = &mut self.ending else {
            return;
        };
        self.driver.halt();
        if self.driver.set_walking(false) && *reason != Reason::Stopped {
            *due_s = self.clock.now_s + LAST_PRESS_S;
        }
        if self.clock.now_s >= *due_s || self.paused {
            self.outcome = Some((*reason).into());
        }
    }

    /// The distance and the time left.
    fn remaining(&self) -> (f64, f64) {
        let Some(course) = &self.course else {
            return (0.0, 0.0);
        };
        if self
            .outcome
            .is_some_and(|outcome| outcome.reason == Reason::GoalReached)
        {
            return (0.0, 0.0);
        }
        if let Some(ridden_m) = self.ridden_m() {
            let share = 1.0 - (ridden_m / course.beyond_m.max(1.0)).min(1.0);
            return (course.beyond_m * share, course.beyond_s * share);
        }
        let walk_s = course.follower.remaining_m() / self.estimator.speed(Gait::Sprint);
        (course.remaining_m(), walk_s + course.beyond_s)
    }
}
