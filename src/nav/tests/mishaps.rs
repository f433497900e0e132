//! Pages, deaths and traps, also in games that cannot tell what hides the world.

use super::simulated::Run;
use super::{config_with, field};
use crate::geo::{Point, Spot};
use crate::nav::{Cover, Key, NavEvent, Navigator, Observation, Reason, Trip};
use crate::plan::{Map, Teleport};

const ENDS: [Point; 2] = [Point::new(100.0, 30.0), Point::new(220.0, 30.0)];
const UNTOLD: &str = "simulator.tells_covers=false";

fn across(rows: usize, settings: &[&str], fault: &str, seed: u64) -> Run {
    let map = Map::new(field(rows, 240), Vec::new());
    let mut run = Run::new(&map, ENDS, &config_with(settings), seed);
    run.sim.schedule(fault.parse().unwrap());
    run
}

/// How it ends, and when the key that closes a page was pressed, with each observation `changed`.
fn finish(run: &mut Run, mut change: impl FnMut(&mut Observation)) -> (Reason, Vec<f64>) {
    let mut presses = Vec::new();
    for _ in 0..20_000 {
        let mut seen = run.sim.observe();
        change(&mut seen);
        let controls = run.show(&seen);
        presses.extend(controls.tap.contains(Key::CloseMenu).then_some(seen.t));
        if let Some(outcome) = controls.outcome {
            return (outcome.reason, presses);
        }
    }
    panic!("the trip never ended");
}

#[test]
fn a_page_gets_a_press_for_each_layer_and_never_a_fourth() {
    for settings in [&[][..], &[UNTOLD]] {
        for (pages, reason) in [1, 2, 3]
            .map(|it| (it, Reason::GoalReached))
            .into_iter()
            .chain([(4, Reason::PoseTimeout)])
        {
            let mut run = across(60, settings, &format!("page:pages={pages},at_s=3"), 0);
            let (end, presses) = finish(&mut run, |_| ());
            assert_eq!((end, presses.len()), (reason, pages.min(3)), "{settings:?}");
        }
    }
}

#[test]
fn a_page_behind_which_the_last_pose_stays_is_closed_too() {
    for is_dated in [true, false] {
        let (mut run, mut last) = (across(60, &[UNTOLD], "page:at_s=3", 0), None);
        let (end, presses) = finish(&mut run, |seen| {
            last = seen.pose.take().or(last.take());
            seen.pose = last.clone();
            seen.pose
                .iter_mut()
                .for_each(|it| it.sample_t = it.sample_t.filter(|_| is_dated));
        });
        assert_eq!((end, presses.len()), (Reason::GoalReached, 1));
    }
}

#[test]
fn a_program_that_may_not_know_the_key_is_sent_it_only_as_a_last_resort() {
    let settings = [UNTOLD, "simulator.tells_prompts=false"];
    let mut run = across(60, &settings, "loading:seconds=20,at_s=3", 0);
    assert_eq!(finish(&mut run, |_| ()), (Reason::GoalReached, Vec::new()));
    let (end, presses) = finish(&mut across(60, &settings, "page:at_s=3", 0), |_| ());
    assert!(
        end == Reason::GoalReached && presses[0] > 23.0,
        "{presses:?}"
    );
}

#[test]
fn nothing_is_pressed_in_the_open_world_on_a_ride_or_on_what_is_not_recognised() {
    let none = |reason| (reason, Vec::new());
    let mut run = across(60, &[], "drop_out:seconds=25,at_s=3", 0);
    assert_eq!(finish(&mut run, |_| ()), none(Reason::GoalReached));

    let mut run = across(60, &["nav.closes_pages=false"], "page:at_s=3", 0);
    assert_eq!(finish(&mut run, |_| ()), none(Reason::PoseTimeout));

    let mut run = across(60, &[], "page:at_s=3", 0);
    let unsure = |seen: &mut Observation| seen.hud.cover = seen.hud.cover.map(|_| Cover::Unknown);
    assert_eq!(finish(&mut run, unsure), none(Reason::PoseTimeout));

    let riding = |seen: &mut Observation| {
        seen.hud.world = seen.t > 25.0;
        seen.pose
            .iter_mut()
            .for_each(|it| it.odom_ok = seen.hud.world);
    };
    let mut run = across(60, &[], "turn_camera", 0);
    assert_eq!(finish(&mut run, riding), none(Reason::GoalReached));
}

#[test]
fn a_death_that_shows_only_as_a_gap_is_gone_round() {
    for (seed, pose) in (0..).zip(["absolute", "drifting", "absolute", "drifting"]) {
        let settings = [UNTOLD, &format!("simulator.pose='{pose}'")];
        let mut run = across(60, &settings, "camp:at=[170,33],respawn=[20,30]", seed);
        let end = finish(&mut run, |seen| seen.hud.world = true);
        assert_eq!(end, (Reason::GoalReached, Vec::new()));
        assert_eq!(run.sim.truth().tally.deaths, 1);
    }
}

#[test]
fn deaths_of_earlier_trips_count_at_their_own_place_only() {
    let (here, elsewhere) = (Point::new(170.0, 30.0), Point::new(10.0, 3.0));
    for (earlier, count, deaths) in [(here, 1, 2), (here, 2, 1), (here, 3, 0), (elsewhere, 3, 3)] {
        let camp = "camp:at=[200,30],radius_m=35,respawn=[20,30]";
        let mut run = across(32, &[], camp, 0);
        let trip = Trip {
            deaths: vec![Spot::from(earlier); count],
            ..Trip::to(ENDS[1])
        };
        run.navigator = Navigator::new(
            Map::new(field(32, 240), Vec::new()),
            &config_with(&[]),
            trip,
        );
        assert_eq!(run.finish(), Reason::KeptDying);
        assert_eq!(run.sim.truth().tally.deaths, deaths);
    }
}

#[test]
fn a_trip_out_of_a_trap_teleports_and_walks_if_nobody_makes_that() {
    let gate = Teleport {
        name: "gate".into(),
        position: Point::new(20.0, 30.0).into(),
    };
    let map = Map {
        teleports: [gate].into(),
        ..Map::new(field(60, 240), Vec::new())
    };
    let config = config_with(&["teleport.timeout_s=20"]);
    for (teleports_out, is_made, teleports) in [(false, true, 0), (true, true, 1), (true, false, 0)]
    {
        let mut run = Run::new(&map, ENDS, &config, 0);
        let trip = Trip {
            teleports_out,
            ..Trip::to(ENDS[1])
        };
        run.navigator = Navigator::new(map.clone(), &config, trip);
        let mut made = 0;
        let outcome = (0..4000).find_map(|_| {
            let mut controls = run.navigator.tick(&run.sim.observe(), &mut run.routes);
            controls.teleport.take_if(|_| !is_made);
            run.sim.apply(&controls);
            run.sim.advance(0.05);
            let events = run.navigator.events().iter();
            made += events
                .filter(|it| matches!(it, NavEvent::Teleported(_)))
                .count();
            controls.outcome
        });
        assert_eq!(
            (outcome, made),
            (Some(Reason::GoalReached.into()), teleports)
        );
    }
}
