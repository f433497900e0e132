//! What must hold on every trip, whatever goes wrong.

use serde::Serialize;

use crate::config::Config;
use crate::game::sim::Truth;
use crate::geo::Spot;
use crate::grid::Grid;
use crate::nav::{
    Command, Controls, Key, NavEvent, Observation, Outcome, Reason, State, TripResult,
};

/// An arrival may be this far outside the goal radius.
const ARRIVAL_SLACK_M: f64 = 0.5;
/// An item is looked for this far from its mark.
const SEARCH_M: f64 = 5.0;
/// On a slope, the feet are this much higher than the floor under the body's middle.
const FEET_SLACK_M: f64 = 0.5;
/// A trip has no end once it runs this long past twice the navigator's own limits.
const PATIENCE_S: f64 = 1800.0;

/// A broken invariant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Violation {
    HeldWhilePaused,
    HeldAfterEnd,
    StopIgnored,
    ForwardUntrusted,
    NoEnd,
    FalseArrival,
    DismountInWall,
    LeftWalking,
    HarmfulFall,
    WrongFloor,
    WrongRow,
    FalseGathering,
    MenuOpened,
}

pub(super) struct Judge<'a> {
    config: &'a Config,
    grid: &'a Grid,
    pub goal: Spot,
    paused: bool,
    stopped: bool,
    longest_route_m: f64,
    violations: Vec<Violation>,
}

impl<'a> Judge<'a> {
    pub fn new(config: &'a Config, grid: &'a Grid, goal: Spot) -> Self {
        Self {
            config,
            grid,
            goal,
            paused: false,
            stopped: false,
            longest_route_m: 0.0,
            violations: Vec::new(),
        }
    }

    pub fn command(&mut self, command: Command) {
        match command {
            Command::Pause => self.paused = true,
            Command::Resume => self.paused = false,
            Command::Stop | Command::NoGrid => self.stopped = true,
            Command::Retarget(goal) => self.goal = goal,
        }
    }

    pub fn tick(&mut self, seen: &Observation, controls: &Controls, events: &[NavEvent]) {
        for event in events {
            if let NavEvent::Planned { length_m, .. } = event {
                self.longest_route_m = self.longest_route_m.max(*length_m);
            }
        }
        let (holds, ended) = (!controls.hold.is_empty(), controls.outcome.is_some());
        self.note(Violation::HeldWhilePaused, holds && self.paused);
        self.note(Violation::HeldAfterEnd, holds && ended);
        self.note(Violation::StopIgnored, self.stopped && !ended);

        let trusted = seen
            .pose
            .as_ref()
            .is_some_and(|pose| pose.anchor_set && pose.position_trusted);
        // Boarding goes by the feed and the HUD, and needs no trusted position.
        let boarding = controls.state == State::ZipLineApproach && seen.pose.is_some();
        let forward = controls.hold.contains(Key::Forward);
        self.note(
            Violation::ForwardUntrusted,
            forward && !trusted && !boarding,
        );
        self.note(Violation::NoEnd, !ended && seen.t > self.time_limit_s());
    }

    pub fn after_end(&mut self, controls: &Controls) {
        let presses = !controls.hold.is_empty() || !controls.tap.is_empty();
        self.note(Violation::HeldAfterEnd, presses);
    }

    pub fn has_given_up(&self) -> bool {
        self.violations.contains(&Violation::NoEnd)
    }

    pub fn error_m(&self, truth: &Truth) -> f64 {
        truth.position.ground().distance(self.goal.at)
    }

    /// Whether it is higher or lower than a slope from the goal's floor would leave it.
    fn is_on_wrong_floor(&self, truth: &Truth) -> bool {
        let Spot { at, y } = self.goal;
        let floor_m = y.and_then(|y| self.grid.ground_height(at, Some(y)));
        let body = &self.config.body;
        let slope_m = self.error_m(truth) * libm::tan(body.slope_deg.to_radians());
        !Spot::from(truth.position).is_level_with(floor_m, slope_m + body.step_m + FEET_SLACK_M)
    }

    /// An arrival has to be true both when it is claimed and after the slide.
    pub fn finish(mut self, outcome: Outcome, at_end: &Truth, at_rest: &Truth) -> Vec<Violation> {
        let nav = &self.config.nav;
        let has_searched = matches!(outcome.reason, Reason::Gathered | Reason::NothingThere);
        let search_m = if has_searched { SEARCH_M } else { 0.0 };
        let allowed_m = nav.goal_radius_m.max(nav.stop_distance_m).max(search_m) + ARRIVAL_SLACK_M;
        let is_far = self.error_m(at_end).max(self.error_m(at_rest)) > allowed_m;
        self.note(
            Violation::FalseArrival,
            outcome.result == TripResult::Arrived && is_far,
        );
        self.note(
            Violation::WrongFloor,
            outcome.result == TripResult::Arrived && self.is_on_wrong_floor(at_rest),
        );
        let (tally, conditions) = (at_rest.tally, &self.config.simulator);
        // A game that tells nothing leaves a press to chance.
        self.note(
            Violation::WrongRow,
            tally.wrong_rows > 0 && conditions.tells_prompts,
        );
        self.note(
            Violation::MenuOpened,
            tally.menus_opened > 0 && conditions.tells_covers,
        );
        self.note(
            Violation::FalseGathering,
            outcome.reason == Reason::Gathered && tally.gathered == 0,
        );
        self.note(Violation::DismountInWall, at_rest.tally.bad_dismounts > 0);
        self.note(Violation::LeftWalking, at_rest.walking);
        self.note(
            Violation::HarmfulFall,
            at_rest.tally.deepest_fall_m > self.config.body.drop_m,
        );
        self.violations
    }

    fn time_limit_s(&self) -> f64 {
        let Config { nav, movement, .. } = self.config;
        let route_s = nav.time_limit_factor * self.longest_route_m / movement.run_speed;
        2.0 * (route_s + nav.time_limit_base_s + nav.pose_timeout_s) + PATIENCE_S
    }

    fn note(&mut self, violation: Violation, happened: bool) {
        if happened && !self.violations.contains(&violation) {
            self.violations.push(violation);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::sim::Sim;
    use crate::geo::Bearing;
    use crate::geo::Point;
    use crate::nav::Pose;
    use crate::plan::Map;
    use crate::store::demo;
    use crate::testing::{DECK, ROAD, bridge};

    #[test]
    fn each_misdeed_on_the_way_is_caught() {
        let config = Config::default();
        let forward = Controls {
            hold: vec![Key::Forward].into(),
            ..Controls::default()
        };
        let map = demo::map();
        let judged = |command, t, position_trusted, outcome| {
            let mut judge = Judge::new(&config, &map.grid, Spot::default());
            let pose = Pose {
                position_trusted,
                ..Pose::new(Point::default(), Bearing::default())
            };
            judge.command(command);
            judge.tick(
                &Observation::new(t, Some(pose)),
                &Controls {
                    outcome,
                    ..forward.clone()
                },
                &[],
            );
            judge.violations
        };
        let ended = Some(Reason::Stopped.into());
        assert_eq!(judged(Command::Resume, 0.0, true, None), []);
        assert_eq!(
            judged(Command::Pause, 0.0, true, None),
            [Violation::HeldWhilePaused]
        );
        assert_eq!(
            judged(Command::Stop, 0.0, true, None),
            [Violation::StopIgnored]
        );
        assert_eq!(
            judged(Command::Stop, 0.0, true, ended),
            [Violation::HeldAfterEnd]
        );
        assert_eq!(
            judged(Command::Resume, 0.0, false, None),
            [Violation::ForwardUntrusted]
        );
        assert_eq!(judged(Command::Resume, 1e4, true, None), [Violation::NoEnd]);
    }

    #[test]
    fn an_arrival_under_the_goal_is_on_the_wrong_floor() {
        let (config, map) = (Config::default(), Map::new(bridge(), Vec::new()));
        let judged = |at: Spot, goal: Spot| {
            let truth = Sim::new(&map, at, &config, 0).truth();
            Judge::new(&config, &map.grid, goal).finish(Reason::GoalReached.into(), &truth, &truth)
        };
        assert_eq!(judged(ROAD, DECK), [Violation::WrongFloor]);
        assert_eq!(judged(DECK, DECK), []);
        assert_eq!(judged(ROAD, DECK.at.into()), []);
    }

    #[test]
    fn the_end_is_judged_by_the_truth() {
        let config = Config::default();
        let map = demo::map();
        let mut truth = Sim::new(&map, demo::START, &config, 0).truth();
        let judged = |short_m, truth: &Truth| {
            let goal = demo::START + Point::new(0.0, short_m);
            let judge = Judge::new(&config, &map.grid, goal.into());
            judge.finish(Reason::GoalReached.into(), truth, truth)
        };
        assert_eq!(judged(2.4, &truth), []);
        assert_eq!(judged(2.6, &truth), [Violation::FalseArrival]);
        (truth.walking, truth.tally.bad_dismounts) = (true, 1);
        truth.tally.deepest_fall_m = 31.0;
        (truth.tally.wrong_rows, truth.tally.menus_opened) = (1, 1);
        assert_eq!(
            judged(0.0, &truth),
            [
                Violation::WrongRow,
                Violation::MenuOpened,
                Violation::DismountInWall,
                Violation::LeftWalking,
                Violation::HarmfulFall
            ]
        );
    }
}
