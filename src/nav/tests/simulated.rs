use std::collections::HashSet;

use super::{config_with, field};
use crate::config::Config;
use crate::game::sim::{Fault, Sim};
use crate::geo::Point;
use crate::nav::{Command, Controls, Key, Navigator, Observation, Reason, State, Trip};
use crate::plan::{InlineRoutes, Map, Planner};
use crate::store::demo;

pub(super) struct Run {
    pub sim: Sim,
    pub navigator: Navigator,
    pub routes: InlineRoutes,
}

impl Run {
    pub fn new(map: &Map, [start, goal]: [Point; 2], config: &Config, seed: u64) -> Self {
        Self {
            sim: Sim::new(map, start, config, seed),
            navigator: Navigator::new(map.clone(), config, Trip::to(goal)),
            routes: InlineRoutes::new(Planner::new(map.clone(), config)),
        }
    }

    /// 400 m in a straight line.
    fn across_a_field(config: &Config, seed: u64) -> Self {
        let ends = [Point::new(20.5, 20.5), Point::new(420.5, 20.5)];
        Self::new(&Map::new(field(40, 440), Vec::new()), ends, config, seed)
    }

    pub fn tick(&mut self) -> Controls {
        let seen = self.sim.observe();
        self.show(&seen)
    }

    pub fn show(&mut self, seen: &Observation) -> Controls {
        let controls = self.navigator.tick(seen, &mut self.routes);
        self.sim.apply(&controls);
        self.sim.advance(0.05);
        controls
    }

    pub fn finish(&mut self) -> Reason {
        (0..20_000)
            .find_map(|_| self.tick().outcome)
            .expect("the trip never ended")
            .reason
    }
}

#[test]
fn speed_and_turn_gain_are_measured() {
    let settings = [
        "simulator.yaw_gain=1.9",
        "simulator.sprint_speed=7",
        "simulator.feed_lag_s=1.5",
    ];
    for seed in 0..5 {
        let ends = [demo::START, demo::SIGHTS[0].at];
        let map = Map::new(demo::map().grid, Vec::new());
        let mut run = Run::new(&map, ends, &config_with(&settings), seed);
        assert_eq!(run.finish(), Reason::GoalReached);
        let learned = run.navigator.learned();
        assert!(
            (learned.degrees_per_count.unwrap() / 0.084 - 1.9).abs() < 0.1,
            "{learned:?}"
        );
        assert!(
            (learned.sprint_speed.unwrap() - 7.0).abs() < 0.3,
            "{learned:?}"
        );
        assert!(
            (learned.feed_lag_s.unwrap() - 1.5).abs() < 0.15,
            "{learned:?}"
        );
    }
}

#[test]
fn drift_is_cancelled_without_stopping() {
    for seed in 0..10 {
        let mut run = Run::across_a_field(&config_with(&["simulator.drift=0.02"]), seed);
        assert_eq!(run.finish(), Reason::GoalReached);
        assert_eq!(
            run.navigator.status().summary.calibrations,
            [0; 6],
            "seed {seed}"
        );
        run.sim.advance(1.0);
        // Left alone, the drift would have come to some 7 m.
        let error_m = run
            .sim
            .truth()
            .position
            .ground()
            .distance(run.navigator.status().goal.at);
        assert!(error_m < 1.5, "seed {seed} ended {error_m:.1} m off");
    }
}

#[test]
fn a_gait_left_on_walk_is_put_right() {
    for seed in 0..5 {
        let mut run = Run::across_a_field(&config_with(&["nav.sprint_leg_m=1000"]), seed);
        run.sim.apply(&Controls {
            tap: [Key::WalkToggle].into_iter().collect(),
            ..Controls::default()
        });
        assert_eq!(run.finish(), Reason::GoalReached);
        assert!(
            run.sim.now() < 75.0 && !run.sim.truth().walking,
            "seed {seed}"
        );
    }
}

#[test]
fn slow_ground_leaves_the_walk_toggle_off_whenever_the_trip_is_stopped_or_paused() {
    let config = config_with(&["nav.sprint_leg_m=1000"]);
    let mut has_walked = false;
    for (ticks, command) in (20..200)
        .step_by(7)
        .zip([Command::Stop, Command::Pause].iter().cycle())
    {
        let mut run = Run::across_a_field(&config, ticks);
        run.sim
            .schedule("slow_ground:from=[0,0],to=[99,40]".parse().unwrap());
        (0..ticks).for_each(|_| drop(run.tick()));
        has_walked |= run.sim.truth().walking;
        run.navigator.command(*command);
        (0..5).for_each(|_| drop(run.tick()));
        assert!(!run.sim.truth().walking, "{command:?} at tick {ticks}");
    }
    assert!(has_walked);
}

#[test]
fn stop_and_pause_release_everything_at_once_in_every_state() {
    let island = demo::SIGHTS
        .iter()
        .find(|sight| sight.name == "island")
        .unwrap()
        .at;
    let config = config_with(&["calibration.policy=always"]);
    let begin = || {
        let mut run = Run::new(&demo::map(), [demo::START, island], &config, 1);
        run.sim.schedule("obstacle_ahead:at_m=8".parse().unwrap());
        run
    };
    let (mut whole, mut states, mut firsts) = (begin(), HashSet::new(), Vec::new());
    for tick in 1.. {
        let controls = whole.tick();
        if controls.outcome.is_some() {
            break;
        }
        if states.insert((
            controls.state,
            whole.navigator.status().zip_phase.map(|phase| phase as u8),
        )) {
            firsts.push(tick);
        }
    }
    for state in [
        State::Turn,
        State::Walk,
        State::Stuck,
        State::ZipLineApproach,
        State::ZipLine,
    ] {
        assert!(
            states.iter().any(|seen| seen.0 == state),
            "the trip never came to {state:?}"
        );
    }
    for (ticks, command) in firsts
        .into_iter()
        .flat_map(|n| [(n, Command::Stop), (n, Command::Pause)])
    {
        let mut run = begin();
        (0..ticks).for_each(|_| drop(run.tick()));
        run.navigator.command(command);
        let controls = run.tick();
        assert!(controls.hold.is_empty() && controls.mouse == [0, 0]);
        assert_eq!(
            controls.outcome,
            (command == Command::Stop).then(|| Reason::Stopped.into())
        );
        (0..200).for_each(|_| assert!(run.tick().hold.is_empty()));
        assert!(
            !run.sim.truth().walking,
            "the gait was left on walk at tick {ticks}"
        );
        if command == Command::Pause {
            run.navigator.command(Command::Resume);
            assert_eq!(
                run.finish(),
                Reason::GoalReached,
                "after a pause at tick {ticks}"
            );
        }
    }
}

#[test]
fn the_path_ahead_is_announced_three_waypoints_at_a_time() {
    let map = Map::new(demo::map().grid, Vec::new());
    let mut run = Run::new(
        &map,
        [demo::START, demo::SIGHTS[0].at],
        &Config::default(),
        0,
    );
    let mut announced = Vec::new();
    while run.navigator.status().outcome.is_none() {
        announced.extend(run.tick().path_ahead);
    }
    let waypoints = run.navigator.status().route.unwrap().points();
    assert!(waypoints.len() > 4);
    assert_eq!(announced, waypoints[1..]);
}

#[test]
fn no_press_is_brief_and_no_dash_comes_too_soon_or_runs_at_a_blocked_cell() {
    const MOVES: [Key; 4] = [Key::Forward, Key::Back, Key::Left, Key::Right];
    let (map, mut dashes) = (Map::new(demo::map().grid, Vec::new()), 0);
    for seed in 0..16 {
        let goal = demo::SIGHTS[seed as usize % demo::SIGHTS.len()].at;
        let mut run = Run::new(&map, [demo::START, goal], &Config::default(), seed);
        run.sim.schedule("obstacle_ahead:at_m=25".parse().unwrap());
        let (mut pressed_t, mut dashed_t) = ([None; 4], f64::MIN);
        loop {
            let controls = run.tick();
            for (key, since) in MOVES.into_iter().zip(&mut pressed_t) {
                if controls.hold.contains(key) {
                    since.get_or_insert(controls.t);
                } else if let Some(since_t) = since.take() {
                    assert!(controls.t - since_t >= 0.08, "seed {seed}: {controls:?}");
                }
            }
            if controls.tap.contains(Key::Sprint) {
                assert!(controls.t - dashed_t > 1.499, "seed {seed}: {controls:?}");
                let mut later = run.sim.clone();
                later.advance(0.01);
                let (from, way) = (
                    later.truth().position.ground(),
                    later.truth().camera.yaw.step(),
                );
                let mut cells = crate::plan::cells_touched(&map.grid, from, from + way * 3.0);
                assert!(
                    cells.all(|cell| map.grid.is_passable(cell, true)),
                    "seed {seed}: {controls:?}"
                );
                (dashed_t, dashes) = (controls.t, dashes + 1);
            }
            if controls.outcome.is_some() {
                break;
            }
        }
    }
    assert!(dashes > 30, "{dashes}");
}

#[test]
fn a_reading_of_somewhere_else_is_no_ground_for_arriving() {
    let goal = Point::new(50.5, 20.5);
    let map = Map::new(field(40, 60), Vec::new());
    let mut run = Run::new(&map, [goal; 2], &Config::default(), 0);
    run.navigator.command(Command::Pause);
    (0..20).for_each(|_| drop(run.tick()));
    run.navigator.command(Command::Resume);
    let mut seen = run.sim.observe();
    seen.pose.as_mut().unwrap().x = Some(30.5);
    assert_eq!(run.show(&seen).outcome, None);
    assert_eq!(run.finish(), Reason::GoalReached);
}

#[test]
fn a_move_that_odometry_lost_in_a_drop_out_is_no_ground_for_arriving() {
    for seed in 0..8 {
        let config = config_with(&["simulator.pose=drifting", "simulator.feed_period_s=6"]);
        let ends = [Point::new(10.5, 20.5), Point::new(50.5, 20.5)];
        let mut run = Run::new(&Map::new(field(40, 70), Vec::new()), ends, &config, seed);
        while run.sim.truth().position.x < 35.0 {
            run.tick();
        }
        run.sim.inject(&Fault::DropOut { seconds: Some(5.5) });
        assert_eq!(run.finish(), Reason::GoalReached);
        let error_m = run.sim.truth().position.ground().distance(ends[1]);
        assert!(error_m <= config.nav.goal_radius_m, "{seed}: {error_m}");
    }
}
