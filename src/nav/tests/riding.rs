//! Boarding, aiming and getting down, on the simulator.

use super::config_with;
use super::simulated::Run;
use crate::geo::{Point, Point3};
use crate::grid::Grid;
use crate::nav::{Controls, Key, NavEvent, Reason, RideResult, State};
use crate::plan::{InlineRoutes, Map, Planner, Rack};

/// Two banks, and a line between them that rises by `rise_m` in 50 m.
fn over_a_river(rise_m: f64, settings: &[&str], seed: u64) -> Run {
    let row = [".".repeat(50), "#".repeat(38), ".".repeat(32)].concat();
    let racks = [(40.5, 0.0), (90.5, rise_m)];
    let racks = racks.map(|(x, y)| Rack::new(Point3::new(x, y, 20.5), 80.0));
    let map = Map::new(Grid::sketch(&[row.as_str(); 40]), Vec::from(racks));
    let ends = [Point::new(20.5, 20.5), Point::new(92.5, 38.5)];
    Run::new(&map, ends, &config_with(settings), seed)
}

/// All that was sent and said on a trip, which must arrive.
#[track_caller]
fn arrive(run: &mut Run) -> (Vec<Controls>, Vec<NavEvent>) {
    let (mut sent, mut events) = (Vec::<Controls>::new(), Vec::new());
    while sent.last().is_none_or(|last| last.outcome.is_none()) {
        sent.push(run.tick());
        events.extend_from_slice(run.navigator.events());
    }
    assert_eq!(run.finish(), Reason::GoalReached, "{events:?}");
    (sent, events)
}

fn taps(sent: &[Controls], key: Key) -> usize {
    sent.iter().filter(|it| it.tap.contains(key)).count()
}

fn clicks_on_prompts(sent: &[Controls]) -> usize {
    sent.iter().filter_map(|it| it.click_at).count()
}

#[test]
fn a_trip_that_begins_as_a_ride_ends_is_not_misled_by_a_late_feed() {
    let settings = ["simulator.feed_period_s=5", "simulator.feed_lag_s=2"];
    for seed in 0..12 {
        let mut run = over_a_river(0.0, &settings, seed);
        while !(run.sim.truth().tally.rides == 1 && run.sim.truth().hud.on_rack) {
            assert_eq!(run.tick().outcome, None);
        }
        run.navigator = over_a_river(0.0, &settings, seed).navigator;
        while run.tick().outcome.is_none() {
            let shown = run.navigator.status().position;
            assert!(shown.is_none_or(|at| at.x > 80.0), "seed {seed}: {shown:?}");
        }
        assert_eq!(run.finish(), Reason::GoalReached);
    }
}

#[test]
fn the_first_click_rides_at_any_slope_in_any_window_from_any_pitch() {
    for seed in 0..40 {
        let mut random = fastrand::Rng::with_seed(seed);
        let window = format!("simulator.window_height={}", random.u32(600..=2400));
        let most = format!("turn.max_counts={}", 1500 * random.u32(0..2));
        let mut run = over_a_river(random.f64() * 120.0 - 60.0, &[&window, &most], seed);
        let (sent, _) = arrive(&mut run);
        assert_eq!(taps(&sent, Key::Click), 1, "seed {seed}");
    }
}

#[test]
fn another_pitch_sensitivity_is_found_before_the_line_is_banned() {
    for gain in [0.5, 0.6, 0.8, 1.2, 1.7, 2.0] {
        for rise_m in [-35.0, 0.0, 40.0] {
            let gain = format!("simulator.pitch_gain={gain}");
            arrive(&mut over_a_river(rise_m, &[&gain], 1));
        }
    }
}

#[test]
fn a_game_that_tells_nothing_of_its_window_gets_only_the_keys_that_it_knows() {
    for (seed, limit_deg) in (0..).zip([60, 75, 89]) {
        for (rise_m, gain) in [
            (-40.0, 1.0),
            (0.0, 0.5),
            (0.0, 1.0),
            (0.0, 2.0),
            (42.0, 1.0),
        ] {
            let settings = [
                "simulator.window_height=0",
                &format!("simulator.pitch_limit_deg={limit_deg}"),
                &format!("simulator.pitch_gain={gain}"),
                &format!("simulator.yaw_gain={gain}"),
            ];
            let (sent, _) = arrive(&mut over_a_river(rise_m, &settings, seed));
            assert_eq!(
                (taps(&sent, Key::Interact), clicks_on_prompts(&sent)),
                (1, 0)
            );
        }
    }
    let mut run = over_a_river(
        0.0,
        &[
            "simulator.window_height=0",
            "simulator.tells_prompts=false",
            "simulator.tells_covers=false",
        ],
        0,
    );
    run.sim.schedule("stray_menu".parse().unwrap());
    assert!((0..1000).all(|_| !run.tick().tap.contains(Key::CloseMenu)));
    assert_eq!(run.finish(), Reason::PoseTimeout);
}

#[test]
fn the_racks_own_row_is_clicked_once_and_no_menu_opens() {
    for seed in 0..12 {
        let delay = format!("simulator.pose_delay_s={}", 0.02 * seed as f64);
        let mut run = over_a_river(0.0, &[&delay], seed);
        run.sim.schedule("power_pole".parse().unwrap());
        let (sent, _) = arrive(&mut run);
        let keys = taps(&sent, Key::Interact) + taps(&sent, Key::CloseMenu);
        assert_eq!((clicks_on_prompts(&sent), keys), (1, 0), "seed {seed}");
    }
}

#[test]
fn a_menu_that_opens_is_closed_with_one_press_and_boarding_is_tried_again() {
    for seed in 0..6 {
        let mut run = over_a_river(0.0, &[], seed);
        run.sim.schedule("stray_menu".parse().unwrap());
        let (sent, events) = arrive(&mut run);
        assert_eq!(
            (taps(&sent, Key::CloseMenu), clicks_on_prompts(&sent)),
            (1, 2)
        );
        assert!(events.contains(&NavEvent::ClosingMenu));
    }
}

#[test]
fn with_the_click_turned_off_the_key_is_pressed_and_its_menu_is_still_closed() {
    let mut run = over_a_river(0.0, &["ride.click_prompt=false"], 0);
    run.sim.schedule("stray_menu".parse().unwrap());
    let (sent, _) = arrive(&mut run);
    let keys = [Key::Interact, Key::CloseMenu].map(|key| taps(&sent, key));
    assert_eq!((keys, clicks_on_prompts(&sent)), ([2, 1], 0));
}

#[test]
fn a_hint_that_flickers_is_taken_for_no_ride_and_no_miss() {
    for seed in 0..12 {
        let settings = ["simulator.hint_miss_share=0.4", "simulator.pitch_gain=2"];
        let mut run = over_a_river(0.0, &settings, seed);
        let (mut sent, mut misses) = (Vec::new(), 0);
        while run.sim.truth().tally.rides == 0 {
            sent.push(run.tick());
            assert_eq!(run.navigator.status().outcome, None);
            let is_miss = |event: &&NavEvent| matches!(event, NavEvent::Ride { result, .. } if *result == RideResult::NotTriggered);
            misses += run.navigator.events().iter().filter(is_miss).count();
            assert!(
                run.navigator.status().position.unwrap().x < 42.0,
                "seed {seed}"
            );
        }
        assert!(misses >= 2, "the first two pitches are far too low");
        assert_eq!(misses + 1, taps(&sent, Key::Click), "seed {seed}");
        arrive(&mut run);
    }
}

#[test]
fn it_gets_down_facing_its_walk_and_presses_nothing_until_keys_count() {
    for seed in 0..8 {
        let pose = ["simulator.pose=absolute", "simulator.pose=drifting"][seed as usize % 2];
        let mut run = over_a_river(0.0, &[pose], seed);
        while !(run.sim.truth().tally.rides == 1 && run.sim.truth().hud.world) {
            assert_eq!(run.tick().outcome, None);
        }
        // The line runs east, and the walk north.
        assert!(run.sim.truth().heading.turn_to(6.0.into()).abs() < 30.0);
        for _ in 0..8 {
            let controls = run.tick();
            assert!(controls.hold.is_empty() && controls.tap.is_empty());
        }
        arrive(&mut run);
        assert_eq!(run.sim.truth().tally.wall_contacts, 0, "seed {seed}");
    }
}

#[test]
fn a_ride_with_no_pose_is_still_a_ride_but_not_for_ever() {
    for comes_back in [true, false] {
        let mut run = over_a_river(0.0, &["simulator.hint_miss_share=0"], 2);
        let (mut states, mut is_dark) = (Vec::new(), false);
        while run.navigator.status().outcome.is_none() {
            let mut seen = run.sim.observe();
            is_dark = is_dark && !comes_back || !seen.hud.world && !seen.hud.on_rack;
            if is_dark {
                (seen.pose, seen.hud.on_rack) = (None, false);
            }
            states.push(run.show(&seen).state);
            let shown = run.navigator.status().position.unwrap();
            assert!(shown.distance(run.sim.truth().position.ground()) < 15.0);
        }
        let expected = [Reason::PoseTimeout, Reason::GoalReached][usize::from(comes_back)];
        assert_eq!(run.finish(), expected);
        assert_eq!(states.contains(&State::WaitPose), !comes_back);
    }
}

#[test]
fn a_keep_out_over_the_far_rack_calls_off_a_ride_that_has_not_left() {
    let row = [".".repeat(50), "#".repeat(70)].concat();
    let kept_out = Map::new(Grid::sketch(&[row.as_str(); 40]), Vec::new());
    for state in [State::ZipLineApproach, State::ZipLine] {
        let mut run = over_a_river(0.0, &[], 0);
        while run.tick().state != state {}
        run.navigator.replace_map(kept_out.clone());
        run.routes = InlineRoutes::new(Planner::new(kept_out.clone(), &config_with(&[])));
        assert_ne!(run.finish(), Reason::GoalReached);
        assert_eq!(run.sim.truth().tally.rides, 0, "{state:?}");
    }
}
