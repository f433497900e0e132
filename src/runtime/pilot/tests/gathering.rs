//! Rounds that leave the trail, teleport, or are recorded by playing.

use super::rounds::{end, start, write_round};
use super::*;
use crate::grid::Meta;
use crate::grid::terrain::MadeFrom;
use crate::nav::NavEvent;
use crate::runtime::{Area, KeepOut, Remedy};
use crate::store::{Place, Store};
use crate::testing::open_ground;

const BEYOND: Point = Point::new(110.5, 20.5);

fn add_gate(home: &Home, locked: bool) {
    let gate = Place::new("gate", "field", BEYOND);
    let stored = Store::open(&home.config).teleports();
    let add = |points: &mut crate::store::Teleports| {
        points.import(vec![gate.clone()]);
        points.lock(&gate, locked);
    };
    stored.change(add).unwrap();
}

#[test]
fn a_skipped_stop_says_what_would_help_and_a_retry_does_that() {
    let home = Home::on_field();
    write_round(
        &home,
        "reach_m = 2\nstop = [{x = 30, z = 20}, {x = 88, z = 20}, {x = 124, z = 20}, {x = 50, z = 5}]",
    );
    let mut rig = home.simulate();
    assert_eq!(
        rig.pilot.command(PilotCommand::RetrySkipped),
        Err(Refusal::NothingSkipped)
    );
    let area = Area::Circle {
        centre: Point::new(50.0, 5.0),
        radius_m: 8.0,
    };
    rig.send(PilotCommand::Edit(Edit::AddKeepOut(KeepOut::from(area))));
    start(&mut rig, false);
    let skipped = end(&mut rig).skipped;
    let remedies = Vec::from_iter(skipped.iter().map(|it| it.remedy.clone()));
    let expected = [
        Some(Remedy::Reach { reach_m: 10.0 }),
        None,
        Some(Remedy::RemoveKeepOut),
    ];
    assert_eq!(remedies, expected);
    assert!((skipped[0].missed_by_m.unwrap() - 8.5).abs() < 1.0);

    rig.send(PilotCommand::RetrySkipped);
    let again = end(&mut rig);
    assert_eq!((again.visited, again.skipped.len()), (1, 2));
    let learned = rig.pilot.snapshot().learned_grid;
    let off_trail = (15..25).map(|z| Point::new(83.5, f64::from(z) + 0.5));
    let is_free = |at| learned.terrain_at(at) == Some(crate::grid::Terrain::Free);
    assert!(
        off_trail.into_iter().any(is_free),
        "what was walked is learned"
    );
}

#[test]
fn a_stop_in_a_wall_has_no_remedy_and_stays_skipped() {
    let home = Home::on_field();
    write_round(&home, "stop = [{x = 132, z = 20}]");
    add_gate(&home, false);
    let mut rig = home.simulate();
    start(&mut rig, false);
    let skipped = end(&mut rig).skipped.remove(0);
    assert_eq!(
        (skipped.reason, skipped.remedy),
        (Reason::GoalSnapped, None)
    );
    rig.send(PilotCommand::RetrySkipped);
    assert_eq!(end(&mut rig).visited, 0);
}

#[test]
fn progress_that_suggests_a_wider_radius_opens_without_that() {
    let stop = |remedy: &str| {
        let text =
            format!(r#"{{"index": 0, "name": "a", "reason": "goal_snapped", "remedy": {remedy}}}"#);
        serde_json::from_str::<crate::runtime::SkippedStop>(&text)
            .unwrap()
            .remedy
    };
    assert_eq!(stop(r#"{"kind": "radius", "radius_m": 13.0}"#), None);
    let reach = stop(r#"{"kind": "reach", "reach_m": 45.0}"#);
    assert_eq!(reach, Some(Remedy::Reach { reach_m: 45.0 }));
}

#[test]
fn a_locked_point_in_a_keep_out_is_no_remedy() {
    let home = Home::on_field();
    write_round(&home, "stop = [{x = 115, z = 30}]");
    add_gate(&home, true);
    let mut rig = home.simulate();
    let area = Area::Circle {
        centre: BEYOND,
        radius_m: 2.0,
    };
    rig.send(PilotCommand::Edit(Edit::AddKeepOut(KeepOut::from(area))));
    start(&mut rig, false);
    let remedy = end(&mut rig).skipped.remove(0).remedy;
    assert!(matches!(remedy, Some(Remedy::Reach { .. })), "{remedy:?}");
}

#[test]
fn a_locked_point_is_not_used_and_is_named_as_the_way() {
    let home = Home::on_field();
    write_round(&home, "stop = [{x = 115, z = 30}]");
    add_gate(&home, true);
    let mut rig = home.simulate();
    start(&mut rig, false);
    let name = "gate".to_owned();
    assert_eq!(
        end(&mut rig).skipped[0].remedy,
        Some(Remedy::UnlockTeleport { name })
    );
    let point = rig.pilot.snapshot().teleports[0].place.clone();
    rig.send(PilotCommand::Edit(Edit::LockTeleport {
        point,
        locked: false,
    }));
    rig.send(PilotCommand::RetrySkipped);
    assert_eq!(end(&mut rig).visited, 1);
}

#[test]
fn a_look_at_another_window_does_not_hold_up_a_teleport() {
    let home = Home::on_field();
    add_gate(&home, false);
    let (mut rig, window) = home.play("field");
    rig.send(PilotCommand::Go(BEYOND.into()));
    rig.until(|event| matches!(event, Event::Nav(NavEvent::TeleportWanted(_))).then_some(()));
    window.desk().is_in_front = false;
    window.desk().interruptions.push(Interruption::FocusLost);
    rig.run_for(10.0);
    window.desk().is_in_front = true;
    assert_eq!(rig.trip_end().outcome.reason, Reason::GoalReached);
}

#[test]
fn a_stop_presses_its_key_as_often_as_it_says() {
    let home = Home::on_field();
    write_round(
        &home,
        "stop = [{x = 20, z = 20, key = 'interact', presses = 4}]",
    );
    let (mut rig, window) = home.play("field");
    start(&mut rig, false);
    assert_eq!(end(&mut rig).visited, 1);
    let taps = window.desk().taps.clone();
    assert_eq!(taps.iter().filter(|&&it| it == Key::Interact).count(), 4);
}

#[test]
fn a_round_recorded_by_hotkey_runs_whole_where_there_is_no_grid_and_nothing_is_known() {
    let home = Home::on_field();
    write_round(&home, "stop = [{x = 1, z = 1}]");
    let (mut rig, window) = home.play("field");
    let press = |rig: &mut Rig, hotkey| {
        window.desk().interruptions.push(hotkey);
        rig.run_for(1.0);
    };
    assert_eq!(
        rig.pilot.command(PilotCommand::MarkStop),
        Err(Refusal::NotRecording)
    );
    rig.send(PilotCommand::ToggleRecording(Some("daily".into())));
    let corner = Point::new(10.5, 35.5);
    for (goal, is_stop) in [
        (corner, false),
        (EAST, true),
        (Point::new(40.5, 5.5), false),
    ] {
        rig.arrive(goal);
        if is_stop {
            press(&mut rig, Interruption::MarkStop);
        }
    }
    let turned_at = window.truth().position.ground();
    assert_eq!(rig.pilot.snapshot().stops_recorded, Some(1));
    press(&mut rig, Interruption::ToggleRecording);
    let recorded = Event::RoundRecorded {
        name: "daily-2".into(),
        stops: 2,
    };
    assert!(rig.pilot.events.contains(&recorded));
    let file = Store::open(&home.config).round("daily-2").path;

    let elsewhere = Home::on_demo();
    write_round(&elsewhere, &std::fs::read_to_string(file).unwrap());
    let (mut rig, window) = elsewhere.play("field");
    let herb = "item:name='锦草',at=[70.5,20.5]".parse().unwrap();
    window.desk().game.sim.schedule(herb);
    start(&mut rig, false);
    let report = end(&mut rig);
    assert_eq!((report.visited, report.skipped.len()), (2, 0));
    assert!(window.truth().position.ground().distance(turned_at) < 3.0);
    assert!(
        rig.pilot
            .snapshot()
            .trail
            .iter()
            .any(|it| it.distance(corner) < 4.0)
    );
    assert_eq!(report.gathered, [("锦草".to_owned(), 1)].into());
}

#[test]
fn a_drawn_way_leads_over_what_a_terrain_lacks() {
    let mut home = Home::on_demo();
    let has_floor = |cell: &u32| !(60..90).contains(&(cell % 160));
    let floors = (0..80 * 160)
        .filter(has_floor)
        .map(|cell| (cell, open_ground(0.0)));
    let meta = Meta {
        cell_size: 0.5,
        ..Meta::default()
    };
    let terrain = Grid::of_floors(meta, [80, 160], MadeFrom::Level, &Vec::from_iter(floors));
    let path = home.dir.path().join("field.terrain.npz");
    terrain.unwrap().save(&path).unwrap();
    home.grid = Some(path);
    for (via, visited) in [("[]", 0), ("[[[20, 20], [38, 25], [55, 20]]]", 1)] {
        write_round(&home, &format!("stop = [{{x = 70, z = 20, via = {via}}}]"));
        let mut rig = home.play("field").0;
        start(&mut rig, true);
        assert_eq!(end(&mut rig).visited, visited);
    }
}

#[test]
fn a_stop_gathers_its_item_and_the_round_counts_them() {
    let home = Home::on_field();
    write_round(
        &home,
        "stop = [{x = 20, z = 10, item = 'Buckflower'}, {x = 30, z = 10},
            {x = 40, z = 10, name = '荞花-7', key = 'interact'}, {x = 50, z = 10, item = '燎石'},
            {x = 60, z = 10, item = 'rose'}]",
    );
    let mut rig = home.simulate();
    start(&mut rig, false);
    let mut visit = |is_missing: bool| {
        if is_missing {
            let mut conditions = Box::new(home.config.simulator.clone());
            conditions.missing_share = 1.0;
            rig.send(PilotCommand::Conditions(conditions));
        }
        rig.until(|event| match event {
            Event::StopVisited { item, found, .. } => Some(serde_json::json!([item, found])),
            _ => None,
        })
    };
    let visits = [false, false, false, false, true].map(&mut visit).to_vec();
    let expected = serde_json::json!([
        ["荞花", "gathered"],
        [null, null],
        ["荞花", "gathered"],
        ["燎石", "pressed"],
        ["rose", "nothing_there"]
    ]);
    assert_eq!(serde_json::Value::from(visits), expected);
    let report = end(&mut rig);
    assert_eq!(report.gathered, [("荞花".to_owned(), 2)].into());
    assert!(report.visited == 5 && report.time_s > 30.0, "{report:?}");
    assert_eq!(rig.truth().tally.gathered, 3);
}

#[test]
fn after_a_stop_that_failed_at_a_fence_the_next_trip_teleports_out() {
    let home = Home::on_field();
    write_round(&home, "stop = [{x = 40, z = 20}, {x = 30, z = 35}]");
    let gate = vec![Place::new("gate", "field", EAST)];
    let teleports = Store::open(&home.config).teleports();
    teleports.change(|it| it.import(gate)).unwrap();
    let mut rig = home.simulate();
    let corners = ["[35,15]", "[45,15]", "[45,25]", "[35,25]", "[35,15]"];
    for ends in corners.windows(2) {
        rig.inject(&format!("obstacle:from={},to={}", ends[0], ends[1]));
    }
    start(&mut rig, false);
    assert_eq!(rig.trip_end().outcome.reason, Reason::WalledIn);
    rig.until(|event| matches!(event, Event::Nav(NavEvent::Teleported(_))).then_some(()));
    assert_eq!(end(&mut rig).visited, 1);
}

#[test]
fn a_camp_that_bars_many_stops_kills_three_times_in_all() {
    let home = Home::on_field();
    write_round(
        &home,
        "stop = [{x = 75, z = 18}, {x = 75, z = 20}, {x = 76, z = 22}, {x = 15, z = 20}]",
    );
    let mut rig = home.simulate();
    rig.inject("camp:at=[75,20],radius_m=14,respawn=[5,2]");
    start(&mut rig, false);
    let report = end(&mut rig);
    assert!(
        report
            .skipped
            .iter()
            .all(|it| it.reason == Reason::KeptDying)
    );
    assert_eq!((report.skipped.len(), rig.truth().tally.deaths), (3, 3));
}
