//! One trip of the navigator on the simulator, judged by the truth.
//!
//! `go`, `soak` and the scenario tests all run their trips here.

mod judge;
mod scenario;
mod surveyor;
#[cfg(test)]
mod tests;
mod trace;

use std::io::{self, Write};

use judge::Judge;
pub(crate) use judge::Violation;
pub(crate) use scenario::{Scenario, ScenarioFault};
use serde::{Deserialize, Serialize};
use surveyor::Surveyor;

use crate::config::Config;
use crate::game::Game;
use crate::game::sim::{Fault, Footing, ScheduledFault, SimGame, Truth};
use crate::geo::{Point, Spot};
use crate::nav::{Command, NavEvent, Navigator, Outcome, Reason, Status, Trip, TripResult};
use crate::plan::{InlineRoutes, Map, NoRoute, Planner, Request, Route, RouteSource};
use crate::store::record::{RecordedNavigator, Recorder, StoredMap};

/// The game runs on for this long after the end, so that the character comes to rest.
const SETTLE_S: f64 = 1.0;

/// The name that `variant` has in JSON.
pub(crate) fn json_name(variant: &impl Serialize) -> String {
    let name = serde_json::to_value(variant).unwrap_or_default();
    name.as_str().unwrap_or_default().to_owned()
}

/// Everything that decides a simulated trip.
#[derive(Clone, Debug)]
pub(crate) struct Trial {
    /// The map as the navigator has it.
    pub map: Map,
    /// The map as the simulator has it.
    pub ground: Map,
    pub start: Spot,
    pub trip: Trip,
    pub config: Config,
    pub seed: u64,
    pub faults: Vec<ScheduledFault>,
    /// What the operator does, in order.
    pub actions: Vec<Intervention>,
    /// Other map ids that the navigator has this same map for.
    pub other_maps: Vec<String>,
}

/// A command from the operator, a fault, or both at once.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Intervention {
    /// It waits this long after the action before it, or after the start.
    #[serde(default)]
    after_s: f64,
    when: Option<Moment>,
    command: Option<Command>,
    fault: Option<Fault>,
}

/// What an action waits for.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Moment {
    Sprinting,
    Walking,
    OnRack,
    Riding,
}

impl Moment {
    fn has_come(self, truth: &Truth) -> bool {
        match self {
            Self::Sprinting => truth.sprinting,
            Self::Walking => truth.walking,
            Self::OnRack => truth.hud.on_rack,
            Self::Riding => matches!(truth.footing, Footing::Riding { .. }),
        }
    }
}

/// Where a trip is written down as it goes.
#[derive(Default)]
pub(crate) struct TrialLogs<'a> {
    pub recorder: Option<&'a mut Recorder>,
    /// Gets a line for each tick and each event.
    pub trace: Option<&'a mut dyn Write>,
}

/// How a trip went.
#[derive(Clone, Debug)]
pub(crate) struct Verdict {
    pub outcome: Outcome,
    /// Simulated time, pauses included.
    pub time_s: f64,
    /// The last goal given.
    pub goal: Point,
    /// From there to where the character came to rest.
    pub final_error_m: f64,
    /// The simulator's side, once the character has come to rest.
    pub truth: Truth,
    /// The navigator's side, at the end.
    pub status: Status,
    pub events: Vec<NavEvent>,
    pub violations: Vec<Violation>,
    /// Actions whose moment never came.
    pub actions_left: usize,
}

impl Verdict {
    /// Whether it said that it arrived, and had.
    pub fn arrived(&self) -> bool {
        self.outcome.result == TripResult::Arrived
            && !self.violations.contains(&Violation::FalseArrival)
            && !self.violations.contains(&Violation::WrongFloor)
    }
}

impl Trial {
    /// A trip on a true map, with no faults and no operator.
    pub fn new(
        map: Map,
        start: impl Into<Spot>,
        goal: impl Into<Spot>,
        config: Config,
        seed: u64,
    ) -> Self {
        let start: Spot = start.into();
        Self {
            ground: map.clone(),
            map,
            start,
            trip: Trip {
                start_y: start.y,
                ..Trip::to(goal)
            },
            config,
            seed,
            faults: Vec::new(),
            actions: Vec::new(),
            other_maps: Vec::new(),
        }
    }

    /// Runs it to the end. The only error is the trace's.
    pub fn run(&self, planner: &mut dyn RouteSource, logs: TrialLogs) -> io::Result<Verdict> {
        let mut routes = TrialRoutes {
            trial: self,
            planner,
            surveyed: None,
        };
        let mut run = RunningTrial::new(self, logs.recorder);
        let mut trace = logs.trace;
        let outcome = loop {
            if let Some(outcome) = run.tick(&mut routes, &mut trace)? {
                break outcome;
            }
        };
        Ok(run.finish(outcome, &mut routes))
    }
}

struct RunningTrial<'a> {
    game: SimGame,
    navigator: RecordedNavigator<&'a mut Recorder>,
    judge: Judge<'a>,
    surveyor: Surveyor<'a>,
    actions: &'a [Intervention],
    last_action_t: f64,
    events: Vec<NavEvent>,
}

impl<'a> RunningTrial<'a> {
    fn new(trial: &'a Trial, recorder: Option<&'a mut Recorder>) -> Self {
        let mut game = SimGame::new(&trial.ground, trial.start, &trial.config, trial.seed);
        for fault in &trial.faults {
            game.sim.schedule(fault.clone());
        }
        let places_item = |it: &ScheduledFault| matches!(it.fault, Fault::Item { .. });
        if let Some(what) =
            (trial.trip.gather.as_ref()).filter(|_| !trial.faults.iter().any(places_item))
        {
            game.sim.plant(what, trial.trip.goal);
        }
        let navigator = Navigator::new(trial.map.clone(), &trial.config, trial.trip.clone());
        Self {
            game,
            navigator: RecordedNavigator::new(navigator, recorder),
            judge: Judge::new(&trial.config, &trial.ground.grid, trial.trip.goal),
            surveyor: Surveyor::new(&trial.map, trial.config.simulator.survey_m),
            actions: &trial.actions,
            last_action_t: 0.0,
            events: Vec::new(),
        }
    }

    fn tick(
        &mut self,
        routes: &mut TrialRoutes,
        trace: &mut Option<&mut dyn Write>,
    ) -> io::Result<Option<Outcome>> {
        let seen = self.game.observe();
        if let Some(map) = self
            .surveyor
            .look(seen.t, self.game.sim.truth().position.ground())
        {
            self.navigator
                .replace_map(&map, || StoredMap::new("survey", None, &map));
            routes.surveyed = Some(InlineRoutes::new(Planner::new(map, &routes.trial.config)));
        }
        while let Some(command) = self.next_command(seen.t) {
            self.judge.command(command);
            self.navigator.command(command);
        }
        let controls = self.navigator.tick(&seen, routes);
        let navigator = self.navigator.get();
        let events = navigator.events();
        if let Some(out) = trace {
            trace::tick(out, &self.game.sim.truth(), &seen, &controls, navigator)?;
        }
        self.events.extend_from_slice(events);
        self.game.sim.apply(&controls);
        self.judge.tick(&seen, &controls, events);
        let given_up = self.judge.has_given_up().then(|| Reason::TimeLimit.into());
        Ok(controls.outcome.or(given_up))
    }

    /// Takes the actions that are due, up to the first with a command.
    fn next_command(&mut self, t: f64) -> Option<Command> {
        while let [action, later @ ..] = self.actions
            && t >= self.last_action_t + action.after_s
            && action
                .when
                .is_none_or(|moment| moment.has_come(&self.game.sim.truth()))
        {
            (self.actions, self.last_action_t) = (later, t);
            if let Some(fault) = &action.fault {
                self.game.sim.inject(fault);
            }
            if action.command.is_some() {
                return action.command;
            }
        }
        None
    }

    fn finish(mut self, outcome: Outcome, routes: &mut TrialRoutes) -> Verdict {
        let (time_s, at_end) = (self.game.sim.now(), self.game.sim.truth());
        let status = self.navigator.get().status();
        // A recording ends with its outcome.
        self.navigator.take_recorder();
        while !self.judge.has_given_up() && self.game.sim.now() < time_s + SETTLE_S {
            let seen = self.game.observe();
            let controls = self.navigator.tick(&seen, routes);
            self.judge.after_end(&controls);
        }
        let truth = self.game.sim.truth();
        Verdict {
            outcome,
            time_s,
            goal: self.judge.goal.at,
            final_error_m: self.judge.error_m(&truth),
            violations: self.judge.finish(outcome, &at_end, &truth),
            truth,
            status,
            events: self.events,
            actions_left: self.actions.len(),
        }
    }
}

/// A planner, held to what the trial's navigator is meant to have.
struct TrialRoutes<'a> {
    trial: &'a Trial,
    planner: &'a mut dyn RouteSource,
    /// Takes its place once the map is only what has been surveyed.
    surveyed: Option<InlineRoutes>,
}

impl TrialRoutes<'_> {
    fn planner(&mut self) -> &mut dyn RouteSource {
        match &mut self.surveyed {
            Some(planner) => planner,
            None => self.planner,
        }
    }
}

impl RouteSource for TrialRoutes<'_> {
    fn request(&mut self, mut request: Request) {
        // So that one prepared planner serves trips with its racks and without.
        request.walk_only |= self.trial.map.racks.is_empty();
        self.planner().request(request);
    }

    fn poll(&mut self) -> Option<Result<Route, NoRoute>> {
        self.planner().poll()
    }

    fn switch_map(&mut self, map_id: &str) -> Option<Map> {
        let Trial {
            map, other_maps, ..
        } = self.trial;
        let known = map_id == map.grid.meta().map_name || other_maps.iter().any(|id| id == map_id);
        known.then(|| map.clone())
    }
}
