//! Trips on terrains, judged by the simulator's truth.

use super::simulated::Run;
use super::{config_with, field};
use crate::config::Config;
use crate::game::sim::{Fault, ScheduledFault, Sim};
use crate::game::trial::{Trial, TrialLogs, Verdict};
use crate::geo::{Bearing, Point, Point3, Spot};
use crate::grid::terrain::{MadeFrom, Surface, TerrainFloor};
use crate::grid::{Cell, Grid, Meta, Terrain};
use crate::nav::{
    Command, NavEvent, Navigator, Observation, Pose, Reason, ReplanCause, Status, Trip,
};
use crate::plan::{InlineRoutes, Map, Planner};
use crate::testing::{DECK, ROAD, bridge, open_ground, profile};

pub(super) const WEST: Spot = Spot::new(Point::new(3.0, 3.0), None);
pub(super) const EAST: Spot = Spot::new(Point::new(37.0, 3.0), None);

pub(super) fn trial(grid: Grid, [start, goal]: [Spot; 2], config: &Config, seed: u64) -> Trial {
    Trial::new(
        Map::new(grid, Vec::new()),
        start,
        goal,
        config.clone(),
        seed,
    )
}

pub(super) fn run(trial: &Trial) -> Verdict {
    let mut routes = InlineRoutes::new(Planner::new(trial.map.clone(), &trial.config));
    let mut trace = Vec::new();
    let logs = TrialLogs {
        recorder: None,
        trace: Some(&mut trace),
    };
    let verdict = trial.run(&mut routes, logs).unwrap();
    // Shown only if the test fails.
    println!("{}", String::from_utf8_lossy(&trace));
    assert_eq!(verdict.violations, [], "seed {}", trial.seed);
    verdict
}

/// Odd seeds have conditions from the whole range.
pub(super) fn config_for(seed: u64) -> Config {
    let mut config = Config::default();
    if seed % 2 == 1 {
        config.simulator = config.simulator.drawn(seed);
    }
    config
}

fn has_changed_floor(verdict: &Verdict) -> bool {
    let cause = ReplanCause::OtherFloor;
    verdict.events.contains(&NavEvent::Replanning { cause })
}

#[test]
fn the_deck_and_the_road_under_it_are_two_places() {
    for (seed, ends) in (0..12).zip(
        [[ROAD, DECK], [ROAD, DECK], [DECK, ROAD]]
            .into_iter()
            .cycle(),
    ) {
        let verdict = run(&trial(bridge(), ends, &config_for(seed), seed));
        assert!(verdict.arrived(), "seed {seed}: {:?}", verdict.outcome);
        let heights = [Some(verdict.truth.position.y), verdict.status.floor_y];
        assert_eq!(heights, [ends[1].y; 2], "seed {seed}");
    }
}

#[test]
fn a_stop_distance_does_not_end_a_trip_under_its_goal() {
    let config = config_with(&["nav.stop_distance_m=6"]);
    let verdict = run(&trial(bridge(), [ROAD, DECK], &config, 0));
    assert_eq!(verdict.outcome.reason, Reason::StopDistance);
    assert_eq!(verdict.truth.position.y, 4.0);
}

#[test]
fn ledges_are_jumped_and_drops_are_taken_with_no_recovery() {
    let steep = |height| vec![TerrainFloor::level(height, f32::INFINITY, Surface::Steep)];
    let column = |made_from, x: f32| match x {
        10.0 | 25.0 if made_from == MadeFrom::Level => steep(if x < 20.0 { 0.7 } else { -4.0 }),
        10.0 | 25.0 if made_from == MadeFrom::Navmesh => Vec::new(),
        ..10.0 => vec![open_ground(0.0)],
        ..25.0 => vec![open_ground(1.1)],
        _ => vec![open_ground(-11.0)],
    };
    for made_from in [MadeFrom::Columns, MadeFrom::Level, MadeFrom::Navmesh] {
        for seed in 0..8 {
            let grid = profile(made_from, |x| column(made_from, x));
            let verdict = run(&trial(grid, [WEST, EAST], &config_for(seed), seed));
            let (tally, summary) = (verdict.truth.tally, &verdict.status.summary);
            assert!(
                verdict.arrived(),
                "{made_from:?} {seed}: {:?}",
                verdict.outcome
            );
            assert_eq!(tally.falls, 0, "{made_from:?} {seed}");
            // Over the whole range, finding the camera may take a recovery on any ground.
            assert!(
                seed % 2 == 1 || summary.recoveries == 0,
                "{made_from:?} {seed}"
            );
        }
    }
}

#[test]
fn a_drop_that_meets_a_wall_is_given_up_for_the_way_on_foot() {
    // A terrace, with a ramp down at its north end. The map has a gap where the wall is.
    let terrace = |has_wall: bool| {
        let floors = (0..80 * 80).filter_map(|index| {
            let (row, col) = (index / 80, index % 80);
            let height = match col {
                ..40 => 3.0,
                40..60 if row >= 70 => 3.0 - 0.15 * (col - 39) as f32,
                40 | 41 => has_wall.then_some(9.0)?,
                _ => 0.0,
            };
            Some((index, open_ground(height)))
        });
        let meta = Meta {
            cell_size: 0.5,
            ..Meta::default()
        };
        let made_from = if has_wall {
            MadeFrom::Level
        } else {
            MadeFrom::Navmesh
        };
        Grid::of_floors(meta, [80, 80], made_from, &Vec::from_iter(floors)).unwrap()
    };
    for seed in 0..6 {
        let mut config = config_for(seed);
        config.planner.unseen_leap_cost_m = 0.0;
        let mut trial = trial(terrace(false), [WEST, EAST], &config, seed);
        trial.ground = Map::new(terrace(true), Vec::new());
        let verdict = run(&trial);
        let given_up = verdict
            .events
            .iter()
            .filter(|it| matches!(it, NavEvent::LegGivenUp { .. }));
        assert!(
            verdict.arrived() && given_up.count() == 1,
            "seed {seed}: {:?}",
            verdict.outcome
        );
    }
}

#[test]
fn a_shove_off_the_deck_is_followed_by_a_route_from_below() {
    for seed in 0..6 {
        let start = Spot::new(Point::new(11.0, 20.0), DECK.y);
        let goal = Spot::new(Point::new(27.0, 20.0), DECK.y);
        let mut trial = trial(bridge(), [start, goal], &config_for(seed), seed);
        let shove = Fault::Shove {
            distance_m: Some(4.5),
            bearing: Some(Bearing::new(180.0)),
        };
        trial.faults.push(ScheduledFault::after(5.0, shove));
        let verdict = run(&trial);
        assert!(
            verdict.arrived() && has_changed_floor(&verdict),
            "seed {seed}"
        );
        assert_eq!(verdict.status.obstacles, [], "seed {seed}");
    }
}

#[test]
fn a_change_of_floor_that_the_position_cannot_show_is_told_by_the_late_height() {
    for seed in 0..6 {
        let start = Spot::new(Point::new(12.0, 20.5), DECK.y);
        let mut trial = trial(bridge(), [start, DECK], &config_for(seed), seed);
        let through_the_deck = Fault::Teleport {
            to: Some(Spot::new(Point::new(15.0, 20.5), ROAD.y)),
            distance_m: None,
        };
        trial
            .faults
            .push(ScheduledFault::after(3.0, through_the_deck));
        let verdict = run(&trial);
        assert!(verdict.arrived(), "seed {seed}: {:?}", verdict.outcome);
        assert_eq!(verdict.truth.position.y, 4.0);
    }
}

#[test]
fn an_obstacle_met_on_the_road_does_not_bar_the_deck() {
    let ends = [12.0, 28.0].map(|x| Spot::new(Point::new(x, 20.0), ROAD.y));
    let mut trial = trial(bridge(), ends, &Config::default(), 0);
    let fence = Fault::Obstacle {
        from: Point::new(20.0, 16.0),
        to: Some(Point::new(20.0, 24.0)),
        radius_m: None,
        low: false,
    };
    trial.faults.push(fence.into());
    let verdict = run(&trial);
    let obstacles = &verdict.status.obstacles;
    assert!(verdict.arrived() && !obstacles.is_empty());
    assert!(obstacles.iter().all(|&(_, y)| y == ROAD.y));
}

#[test]
fn a_goal_far_above_the_ground_is_not_arrived_at() {
    let start = Point::new(5.5, 10.5).into();
    for grid in [field(40, 40), bridge()] {
        let reasons = [3.0, 50.0].map(|y| {
            let goal = Point3::new(30.5, y, 10.5).into();
            run(&trial(grid.clone(), [start, goal], &Config::default(), 0))
                .outcome
                .reason
        });
        assert_eq!(reasons, [Reason::GoalReached, Reason::OtherHeight]);
    }
}

#[test]
fn with_no_height_the_floor_is_the_trips_own_or_the_pictures_or_the_highest() {
    let (map, config) = (Map::new(bridge(), Vec::new()), Config::default());
    let floor_y = |start_y, floor_y| {
        let trip = Trip {
            start_y,
            ..Trip::to(Point::new(35.0, 10.0))
        };
        let mut navigator = Navigator::new(map.clone(), &config, trip);
        let mut routes = InlineRoutes::new(Planner::new(map.clone(), &config));
        let pose = Pose {
            floor_y,
            ..Pose::new(DECK.at, Bearing::new(0.0))
        };
        navigator.tick(&Observation::new(0.0, Some(pose)), &mut routes);
        navigator.status().floor_y
    };
    assert_eq!(floor_y(None, None), DECK.y);
    assert_eq!(floor_y(ROAD.y, None), ROAD.y);
    assert_eq!(floor_y(None, Some(-1.0)), ROAD.y);
}

#[test]
fn continuity_alone_keeps_the_floor() {
    let (map, config) = (Map::new(bridge(), Vec::new()), Config::default());
    let start = Point::new(35.0, 10.0);
    for goal in [DECK, ROAD] {
        let mut sim = Sim::new(&map, start, &config, 0);
        let mut navigator = Navigator::new(map.clone(), &config, Trip::to(goal));
        let mut routes = InlineRoutes::new(Planner::new(map.clone(), &config));
        let outcome = (0..2000).find_map(|_| {
            let mut seen = sim.observe();
            seen.pose
                .iter_mut()
                .for_each(|it| (it.y, it.ws_xyz) = (None, None));
            let controls = navigator.tick(&seen, &mut routes);
            sim.apply(&controls);
            sim.advance(0.05);
            controls.outcome
        });
        assert_eq!(outcome, Some(Reason::GoalReached.into()));
        assert_eq!(Some(sim.truth().position.y), goal.y);
    }
}

#[test]
fn a_goal_at_the_edge_of_the_world_is_not_overrun() {
    let column = |x| Vec::from_iter((x < 38.0).then(|| open_ground(0.0)));
    for seed in 0..40 {
        let mut config = Config::default();
        config.simulator = config.simulator.drawn(seed);
        let grid = profile(MadeFrom::Level, column);
        let ends = [Point::new(5.0, 3.0), Point::new(37.7, 3.0)].map(Spot::from);
        let verdict = run(&trial(grid, ends, &config, seed));
        assert!(verdict.arrived(), "seed {seed}: {:?}", verdict.outcome);
        let is_at_end = |it: &NavEvent| matches!(it, NavEvent::Fell { at, .. } if at.x > 30.0);
        assert!(!verdict.events.iter().any(is_at_end), "seed {seed}");
    }
}

#[test]
fn a_cave_whose_mouth_is_not_yet_surveyed_is_not_unreachable() {
    let cave = TerrainFloor::level(-4.0, -1.0, Surface::Ground);
    let goal = Spot::new(Point::new(18.0, 3.0), Some(-4.0));
    for (roof_ends_x, reason) in [(32.0, Reason::GoalReached), (40.0, Reason::Unreachable)] {
        let grid = profile(MadeFrom::Columns, |x| match x {
            ..16.0 => vec![open_ground(0.0)],
            _ if x < roof_ends_x => vec![cave, open_ground(0.0)],
            _ => vec![open_ground(-4.0)],
        });
        let config = config_with(&["simulator.survey_m=20"]);
        let verdict = run(&trial(grid, [WEST, goal], &config, 0));
        assert_eq!(verdict.outcome.reason, reason);
    }
}

#[test]
fn a_goal_on_top_of_a_crate_is_not_run_past() {
    let face = vec![TerrainFloor::level(0.7, f32::INFINITY, Surface::Steep)];
    let column = |x| match x {
        20.0 | 23.0 => face.clone(),
        20.0..23.0 => vec![open_ground(1.0)],
        _ => vec![open_ground(0.0)],
    };
    let settings = [
        "simulator.run_speed=7",
        "simulator.input_delay_s=0.15",
        "simulator.pose_delay_s=0.2",
        "simulator.pose_stamped=false",
    ];
    for seed in 0..12 {
        let ends = [WEST, Point3::new(21.0, 1.0, 3.0).into()];
        let grid = profile(MadeFrom::Level, column);
        let verdict = run(&trial(grid, ends, &config_with(&settings), seed));
        assert!(verdict.arrived(), "seed {seed}: {:?}", verdict.outcome);
        assert!(verdict.truth.tally.distance_m < 30.0, "seed {seed}");
    }
}

#[test]
fn a_drop_that_only_a_new_height_can_show_is_waited_for() {
    let (map, config) = (Map::new(bridge(), Vec::new()), Config::default());
    let mut sim = Sim::new(&map, Spot::new(Point::new(12.0, 20.5), DECK.y), &config, 0);
    let trip = Trip {
        start_y: DECK.y,
        ..Trip::to(DECK)
    };
    let mut navigator = Navigator::new(map.clone(), &config, trip);
    let mut routes = InlineRoutes::new(Planner::new(map.clone(), &config));
    // The feed's last word is of the deck, on the way in. Two seconds later it tells of the road.
    let mut passed_t = None;
    while !(navigator.events().iter()).any(|it| matches!(it, NavEvent::Replanning { .. })) {
        let (mut seen, at) = (sim.observe(), sim.truth().position);
        if at.x > DECK.at.x - 2.0 {
            let y = match seen.t - *passed_t.get_or_insert(seen.t) {
                ..2.0 => 4.0,
                _ => 0.0,
            };
            let pose = seen.pose.as_mut().unwrap();
            (pose.y, pose.ws_xyz) = (Some(y), Some(Point3::new(20.0, y, 20.5)));
        }
        let controls = navigator.tick(&seen, &mut routes);
        assert_eq!(controls.outcome, None);
        sim.apply(&controls);
        sim.advance(0.05);
    }
    assert_eq!(navigator.status().floor_y, ROAD.y);
}

#[test]
fn the_first_step_does_not_go_over_the_edge_however_late_the_poses() {
    let column = |x| Vec::from_iter((x >= 2.0).then(|| open_ground(0.0)));
    for seed in 0..24 {
        let late = format!("simulator.pose_delay_s={}", 0.3 + 0.2 * (seed % 4) as f64);
        let ends = [Point::new(2.4, 3.0), Point::new(12.0, 3.0)].map(Spot::from);
        let grid = profile(MadeFrom::Level, column);
        let verdict = run(&trial(grid, ends, &config_with(&[&late]), seed));
        assert!(verdict.arrived(), "seed {seed}: {:?}", verdict.outcome);
        assert_eq!(verdict.truth.tally.falls, 0, "seed {seed}");
    }
}

#[test]
fn a_start_right_by_a_sheer_edge_of_a_navmesh_stays_on_it() {
    let under_deck = TerrainFloor::level(-4.0, 0.0, Surface::Ground);
    let column = |x| match x < 2.0 {
        true => vec![open_ground(-4.0)],
        false => vec![under_deck, open_ground(0.0)],
    };
    for seed in 0..24 {
        let ends = [2.2, 12.0].map(|x| Point3::new(x, 0.0, 3.0).into());
        let grid = profile(MadeFrom::Navmesh, column);
        let verdict = run(&trial(grid, ends, &Config::default(), seed));
        assert!(verdict.arrived(), "seed {seed}: {:?}", verdict.outcome);
    }
}

#[test]
fn a_start_on_a_wall_leaves_it_by_its_safe_side_whatever_the_mouses_gain() {
    let column = |x| match x {
        ..2.0 => vec![open_ground(-40.0)],
        ..2.5 => vec![
            TerrainFloor::level(-40.0, -1.0, Surface::Ground),
            open_ground(0.0),
        ],
        _ => vec![open_ground(-4.0)],
    };
    for (seed, gain) in (0..48).zip([0.6, 1.0, 1.55, 2.0].into_iter().cycle()) {
        let ends = [(2.25, 0.0), (12.0, -4.0)].map(|(x, y)| Point3::new(x, y, 3.0).into());
        let config = config_with(&[&format!("simulator.yaw_gain={gain}")]);
        let verdict = run(&trial(
            profile(MadeFrom::Navmesh, column),
            ends,
            &config,
            seed,
        ));
        assert!(verdict.arrived(), "seed {seed}: {:?}", verdict.outcome);
    }
}

#[test]
fn a_goal_at_the_foot_of_a_drop_is_not_judged_by_a_height_from_its_top() {
    let cliff = |x| vec![open_ground(if x < 25.0 { 0.0 } else { -4.5 })];
    for seed in 0..12 {
        let ends = [WEST, Point3::new(26.5, -4.5, 3.0).into()];
        let config = config_with(&["simulator.feed_lag_s=1.0"]);
        let verdict = run(&trial(
            profile(MadeFrom::Columns, cliff),
            ends,
            &config,
            seed,
        ));
        assert!(verdict.arrived(), "seed {seed}: {:?}", verdict.outcome);
    }
}

#[test]
fn a_learned_obstacle_that_the_route_goes_through_is_no_wall_to_the_navigator() {
    use crate::plan::{AmendedRun, Amendment};
    let grid = profile(MadeFrom::Level, |_| vec![open_ground(0.0)]);
    let mut trial = trial(grid, [WEST, EAST], &Config::default(), 0);
    let unhindered_s = run(&trial).time_s;
    let across = (0..12).map(|row| crate::grid::Cell::new(row, 40));
    let fence = across.map(|cell| AmendedRun::of(cell, Some(0.0), Amendment::Obstacle));
    trial.map = trial.map.amended(fence.collect());
    let verdict = run(&trial);
    assert_eq!(verdict.outcome.reason, Reason::GoalReached);
    assert_eq!(verdict.time_s, unhindered_s);
}

#[test]
fn a_new_goal_or_a_keep_out_stops_a_character_that_is_lining_up_for_a_drop() {
    let cliff = |x| vec![open_ground(if x < 25.0 { 0.0 } else { -30.0 })];
    let map = Map::new(profile(MadeFrom::Columns, cliff), Vec::new());
    let mut kept_out = Grid::clone(&map.grid);
    for (row, col) in (0..12).flat_map(|row| (50..56).map(move |col| (row, col))) {
        kept_out.set(Cell::new(row, col), Terrain::Blocked);
    }
    let (kept_out, config) = (
        Map::new(kept_out, Vec::new()),
        config_with(&["body.drop_m=31"]),
    );
    let is_leaping = |status: Status| {
        (status.route).is_some_and(|it| it.waypoints[status.next_waypoint].y < Some(-1.0))
    };
    for seed in 0..12 {
        let mut run = Run::new(&map, [WEST.at, EAST.at], &config, seed);
        while !is_leaping(run.navigator.status()) {
            assert_eq!(run.tick().outcome, None);
        }
        if seed % 2 == 0 {
            run.navigator.command(Command::Retarget(WEST));
        } else {
            run.navigator.replace_map(kept_out.clone());
            run.routes = InlineRoutes::new(Planner::new(kept_out.clone(), &config));
        }
        assert_eq!(run.finish() == Reason::GoalReached, seed % 2 == 0);
        run.sim.advance(1.0);
        assert_eq!(run.sim.truth().position.y, 0.0, "seed {seed}");
    }
}
