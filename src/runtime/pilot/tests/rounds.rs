use super::*;
use crate::runtime::RoundReport;
use crate::runtime::bookmark::{Bookmark, Unfinished};
use crate::store::{Store, Stored};

const THREE_STOPS: &str = "stop = [{x = 30, z = 10}, {x = 70, z = 30}, {x = 20, z = 30}]";

pub(super) fn write_round(home: &Home, text: &str) {
    crate::files::write_atomic(&Store::open(&home.config).round("daily").path, text).unwrap();
}

/// Gives the stop that it begins with.
pub(super) fn start(rig: &mut Rig, restart: bool) -> usize {
    rig.send(PilotCommand::StartRound {
        name: "daily".into(),
        restart,
    });
    rig.until(|event| match event {
        Event::RoundStarted { first_stop, .. } => Some(*first_stop),
        _ => None,
    })
}

fn visit(rig: &mut Rig) -> usize {
    rig.until(|event| match event {
        Event::StopVisited { index, .. } => Some(*index),
        _ => None,
    })
}

pub(super) fn end(rig: &mut Rig) -> RoundReport {
    rig.until(|event| match event {
        Event::RoundEnded(report) => Some(report.clone()),
        _ => None,
    })
}

#[test]
fn each_stop_has_its_own_radius_key_and_wait_and_a_failed_one_is_skipped() {
    let home = Home::on_field();
    write_round(
        &home,
        "stop = [{x = 60, z = 20, radius_m = 20}, {x = 150, z = 20}, {x = 60, z = 20, key = 'interact', wait_s = 5}]",
    );
    let (mut rig, window) = home.play("field");
    start(&mut rig, false);
    visit(&mut rig);
    assert!((39.0..48.0).contains(&window.truth().position.x));
    (0..2).for_each(|_| drop(rig.trip_end()));
    let arrived_s = rig.pilot.clock.now_s;
    rig.run_for(1.0);
    rig.send(PilotCommand::Pause);
    rig.run_for(10.0);
    rig.send(PilotCommand::Resume);

    let report = end(&mut rig);
    assert!(
        (rig.pilot.clock.now_s - arrived_s - 15.0).abs() < 0.2,
        "a pause holds the wait"
    );
    assert_eq!(
        window
            .desk()
            .taps
            .iter()
            .filter(|&&key| key == Key::Interact)
            .count(),
        1
    );
    assert!(report.finished && report.visited == 2);
    assert_eq!(
        (report.skipped[0].index, report.skipped[0].reason),
        (1, Reason::GoalBlocked)
    );
}

#[test]
fn a_killed_round_goes_on_from_where_the_character_was() {
    let home = Home::on_field();
    write_round(&home, THREE_STOPS);
    let mut rig = home.simulate();
    start(&mut rig, false);
    visit(&mut rig);
    rig.run_for(2.2);
    let left_at = rig.position();
    drop(rig);

    assert_eq!(
        start(&mut home.play("field").0, false),
        0,
        "the game has its own progress"
    );
    let mut rig = home.simulate();
    assert_eq!(start(&mut rig, false), 1);
    assert!(rig.position().distance(left_at) < 4.0 && left_at.x > 35.0);
    assert_eq!(end(&mut rig).visited, 3);
    assert_eq!(start(&mut rig, false), 0, "a finished round is forgotten");
}

#[test]
fn a_stopped_round_resumes_unless_it_is_restarted_or_changed() {
    let home = Home::on_field();
    write_round(&home, THREE_STOPS);
    let mut rig = home.simulate();
    start(&mut rig, false);
    rig.run_for(0.5);
    rig.send(PilotCommand::SkipStop);
    rig.send(PilotCommand::Go(EAST.into()));
    let report = end(&mut rig);
    assert!(!report.finished && report.skipped.len() == 1);
    assert_eq!(start(&mut rig, false), 1);
    assert_eq!(start(&mut rig, true), 0);
    rig.send(PilotCommand::SkipStop);
    write_round(&home, &THREE_STOPS.replace("70", "71"));
    assert_eq!(start(&mut rig, false), 0);
}

#[test]
fn a_loop_goes_round_again_unless_no_stop_can_be_reached() {
    let home = Home::on_field();
    write_round(
        &home,
        "loop = true\nstop = [{x = 10, z = 20}, {x = 20, z = 20}]",
    );
    let mut rig = home.simulate();
    start(&mut rig, false);
    assert_eq!([(); 5].map(|()| visit(&mut rig)), [0, 1, 0, 1, 0]);
    assert_eq!(rig.pilot.snapshot().round.as_ref().unwrap().laps, 2);

    write_round(&home, "loop = true\nstop = [{x = 150, z = 20}]");
    start(&mut rig, false);
    assert_eq!(end(&mut rig).visited, 0);
}

#[test]
fn losing_the_pose_interrupts_a_round_and_skips_nothing() {
    let home = Home::on_field();
    write_round(&home, THREE_STOPS);
    let mut rig = home.simulate();
    start(&mut rig, false);
    visit(&mut rig);
    rig.inject("drop_out:seconds=1000");
    let report = end(&mut rig);
    assert!(!report.finished && report.visited == 1 && report.skipped.is_empty());
}

#[test]
fn a_round_that_is_missing_empty_or_for_another_map_does_not_start() {
    let home = Home::on_field();
    for text in [
        None,
        Some(String::new()),
        Some(format!("map = 'map02'\n{THREE_STOPS}")),
    ] {
        text.iter().for_each(|text| write_round(&home, text));
        let mut rig = home.simulate();
        rig.send(PilotCommand::StartRound {
            name: "daily".into(),
            restart: false,
        });
        assert!(rig.warnings() == [Concern::Round] && rig.pilot.snapshot().round.is_none());
    }
}

#[test]
fn a_refused_order_leaves_the_running_round_alone() {
    let home = Home::on_field();
    write_round(&home, THREE_STOPS);
    let mut rig = home.simulate();
    start(&mut rig, false);
    rig.run_for(1.0);
    let other = Store::open(&home.config).round("other");
    let run_other = PilotCommand::StartRound {
        name: other.name.clone(),
        restart: false,
    };
    let mut refuse = |command| {
        rig.pilot.events.clear();
        rig.send(command);
        assert!(
            matches!(rig.pilot.events[..], [Event::Warning { .. }]),
            "{:?}",
            rig.pilot.events
        );
    };
    refuse(run_other.clone());
    for text in [
        "broken",
        "loop = true",
        &format!("map = 'map02'\n{THREE_STOPS}"),
    ] {
        crate::files::write_atomic(&other.path, text).unwrap();
        refuse(run_other.clone());
    }
    refuse(PilotCommand::OpenMap(Some(other.path)));
    let report = end(&mut rig);
    assert!(report.finished && report.visited == 3);
}

#[test]
fn a_stop_overtakes_a_round_that_is_still_being_read() {
    let home = Home::on_field();
    write_round(&home, THREE_STOPS);
    let mut rig = home.simulate();
    rig.send(PilotCommand::Go(EAST.into()));
    rig.pilot.obey(PilotCommand::StartRound {
        name: "daily".into(),
        restart: false,
    });
    rig.send(PilotCommand::Stop);
    assert!(rig.pilot.snapshot().round.is_none());
}

#[test]
fn ordering_goes_by_the_route_and_not_as_the_crow_flies() {
    let home = Home::on_field();
    write_round(&home, "stop = [{x = 16, z = 20}, {x = 5, z = 34}]");
    let mut rig = home.simulate();
    let wall = crate::store::Area::Rect {
        from: Point::new(10.0, 0.0),
        to: Point::new(11.0, 36.0),
    };
    rig.send(PilotCommand::Edit(Edit::AddKeepOut(wall.into())));
    let file = Store::open(&home.config).round("daily");
    let ordered = crate::runtime::order_round(
        &file,
        &rig.pilot.chart,
        &home.config,
        Some(START.into()),
        &|| {},
    )
    .unwrap();
    assert!(ordered.after_m < 0.7 * ordered.before_m);
    assert_eq!(file.load().unwrap().stops[0].at(), Point::new(5.0, 34.0));
}

#[test]
fn version_1_of_the_progress_file_still_opens() {
    let file: Stored<Unfinished> = Stored::at("tests/formats/round-progress-1.json".into());
    let round = crate::store::Round::parse(THREE_STOPS).unwrap();
    let bookmark = file
        .load()
        .unwrap()
        .take(&Bookmark::at_start_of("daily", &round).round)
        .unwrap();
    assert_eq!(
        (bookmark.next, bookmark.laps, bookmark.position),
        (2, 1, Some(EAST.into()))
    );
    assert_eq!(bookmark.skipped[0].reason, Reason::Stuck);
}

#[test]
fn version_2_of_the_progress_file_has_the_floor_and_tells_floors_apart() {
    let file: Stored<Unfinished> = Stored::at("tests/formats/round-progress-2.json".into());
    let bookmark = file.load().unwrap().take("daily").unwrap();
    assert_eq!(bookmark.position.unwrap().y, Some(4.0));
    let named = |y| {
        let round = crate::store::Round::parse(&format!("[[stop]]\nx = 1\nz = 2\ny = {y}"));
        Bookmark::at_start_of("daily", &round.unwrap()).round
    };
    assert_ne!(named(0), named(4));
}

#[test]
fn the_simulator_goes_to_each_rounds_own_map_and_first_says_what_it_lacks() {
    let home = Home::on_demo();
    field()
        .save(home.dir.path().join("field_4.grid.npz"))
        .unwrap();
    let drawn = |map: &str, x: i32| {
        format!("map = '{map}'\nstop = [{{x = {x}, z = 30, via = [[[{x}, 0], [{x}, 30]]]}}]")
    };
    let on_field = format!("map = 'field'\n{THREE_STOPS}");
    let mut rig = home.simulate();
    for text in [
        drawn("map02", 900),
        drawn("map02", -900),
        on_field,
        drawn("field", 500),
        drawn("", 5000),
    ] {
        write_round(&home, &text);
        start(&mut rig, true);
        let report = end(&mut rig);
        assert!(
            report.finished && report.skipped.is_empty(),
            "{text}: {report:?}"
        );
    }
    write_round(
        &home,
        &format!("lacks = [{{kind = 'lift'}}]\n{}", drawn("map01", 0)),
    );
    let (name, restart) = ("daily".into(), true);
    rig.send(PilotCommand::StartRound { name, restart });
    let said = rig.until(|event| match event {
        Event::Warning { about, detail } => {
            Some((*about, detail.to_string().contains("rope lift")))
        }
        _ => None,
    });
    assert_eq!((said, end(&mut rig).visited), ((Concern::Lack, true), 1));
}
