use super::simulated::Run;
use super::{config_with, field};
use crate::game::sim::Fault;
use crate::geo::{Point, Spot};
use crate::grid::{Cell, Terrain};
use crate::mover::Mover;
use crate::nav::{NavEvent, Navigator, Observation, Reason, State, Trip};
use crate::plan::{Map, Planner, Request, Teleport};

const START: Point = Point::new(20.5, 20.5);
const GATE: Point = Point::new(400.5, 20.5);
const GOAL: Point = Point::new(430.5, 30.5);

/// A field that a wall parts, with a teleport point on the far side.
fn parted() -> Map {
    let mut grid = field(40, 440);
    (0..40).for_each(|row| grid.set(Cell::new(row, 200), Terrain::Blocked));
    let gate = Teleport {
        name: "gate".into(),
        position: GATE.into(),
    };
    Map {
        teleports: [gate].into(),
        ..Map::new(grid, Vec::new())
    }
}

/// Ticks with a player who does not teleport, and says whether it was asked to throughout.
fn ignore_for(run: &mut Run, seconds: f64, has_picture: bool) -> bool {
    (0..(seconds / 0.05) as u32).fold(true, |was_asked, _| {
        let seen = run.sim.observe();
        let blind = Observation::new(seen.t, None);
        let seen = if has_picture { &seen } else { &blind };
        let controls = run.navigator.tick(seen, &mut run.routes);
        run.sim.advance(0.05);
        let is_still = controls.hold.is_empty() && controls.mouse == [0, 0];
        was_asked && is_still && controls.state == State::Wait && controls.teleport.is_some()
    })
}

#[test]
fn a_slow_player_and_a_long_loading_screen_cost_the_trip_nothing() {
    for (seed, pose) in (0..).zip(["absolute", "drifting", "absolute", "drifting"]) {
        let config = config_with(&[&format!("simulator.pose='{pose}'")]);
        let mut run = Run::new(&parted(), [START, GOAL], &config, seed);
        ignore_for(&mut run, 10.0, true);
        assert!(ignore_for(&mut run, 200.0, true) && ignore_for(&mut run, 200.0, false));
        assert_eq!(run.finish(), Reason::GoalReached);
        let summary = run.navigator.status().summary;
        assert_eq!((summary.falls, summary.replans), (0, 0));
        assert!(run.sim.truth().position.ground().distance(GOAL) < 2.5);
    }
}

#[test]
fn a_teleport_to_where_it_stood_already_ends_the_wait() {
    let (config, beside) = (
        config_with(&["teleport.cost_m=0"]),
        GATE - Point::new(3.0, 0.0),
    );
    let mut run = Run::new(&parted(), [beside, GOAL], &config, 1);
    ignore_for(&mut run, 5.0, true);
    assert!(ignore_for(&mut run, 5.0, true));
    run.sim.inject(&Fault::Loading { seconds: Some(3.0) });
    ignore_for(&mut run, 10.0, true);
    assert_eq!(run.navigator.status().teleport, None);
}

#[test]
fn with_no_teleport_it_gives_up_in_time_and_after_a_wrong_one_it_plans_afresh() {
    let config = config_with(&["teleport.timeout_s=60"]);
    let mut run = Run::new(&parted(), [START, GOAL], &config, 1);
    ignore_for(&mut run, 70.0, true);
    assert_eq!(run.finish(), Reason::NotTeleported);

    let mut run = Run::new(&parted(), [START, GOAL], &config, 1);
    ignore_for(&mut run, 5.0, true);
    run.sim.inject(&Fault::Teleport {
        to: Some(Point::new(330.0, 10.0).into()),
        distance_m: None,
    });
    ignore_for(&mut run, 15.0, true);
    assert_eq!(run.navigator.status().teleport, None);
    assert_eq!(run.finish(), Reason::GoalReached);
}

#[test]
fn a_marker_that_shows_the_route_does_not_cross_what_is_teleported_over() {
    let config = config_with(&[]);
    let route = Planner::new(parted(), &config).plan(&Request::new(START, GOAL));
    let mut marker = Mover::new(START);
    marker.start_route(0.0, &route.unwrap(), &config.movement);
    assert_eq!(marker.position(0.0), GATE);
    assert!(marker.position(0.1).distance(GATE) < 1.0);
}

#[test]
fn locking_the_awaited_point_ends_the_wait_and_other_changes_do_not() {
    let mut run = Run::new(&parted(), [START, GOAL], &config_with(&[]), 1);
    ignore_for(&mut run, 5.0, true);
    run.navigator.replace_map(parted());
    ignore_for(&mut run, 0.05, true);
    assert!(run.navigator.events().is_empty() && ignore_for(&mut run, 1.0, true));
    run.navigator
        .replace_map(Map::new(parted().grid, Vec::new()));
    assert_eq!(run.navigator.status().teleport, None);
}

#[test]
fn a_drawn_way_is_kept_to_after_a_shove_and_joined_where_the_character_stands() {
    let map = Map::new(field(100, 100), Vec::new());
    let drawn = [[10, 10], [10, 80], [80, 80], [80, 10]];
    let drawn = drawn.map(|it| Point::new(it[0].into(), it[1].into()));
    let config = config_with(&[]);
    for (seed, start) in (0..).zip([drawn[0], Point::new(40.0, 81.0)]) {
        let mut run = Run::new(&map, [start, drawn[3]], &config, seed);
        let trip = Trip {
            via: vec![drawn.map(Spot::from).into()],
            ..Trip::to(drawn[3])
        };
        run.navigator = Navigator::new(map.clone(), &config, trip);
        (run.sim).schedule("teleport:at_m=110,to=[60,60]".parse().unwrap());
        let (mut nearest_m, mut replans) = ([f64::MAX; 4], 0);
        while run.tick().outcome.is_none() {
            let at = run.sim.truth().position.ground();
            let is_replan = |it: &&NavEvent| matches!(it, NavEvent::Replanning { .. });
            replans += run.navigator.events().iter().filter(is_replan).count();
            assert!(replans == 0 || at.x > 50.0, "it went back to {at}");
            (0..4).for_each(|it| nearest_m[it] = nearest_m[it].min(at.distance(drawn[it])));
        }
        let is_passed = nearest_m.map(|it| it < 2.0);
        assert_eq!(
            is_passed,
            [seed == 0, seed == 0, true, true],
            "{nearest_m:?}"
        );
        assert!(replans > 0 || seed > 0);
    }
}
