use super::*;
use crate::runtime::ZipVerdict;
use crate::store::Area;
use crate::store::demo::SIGHTS;
use crate::store::record::Recording;

#[test]
fn a_trip_is_paused_retargeted_and_recorded_exactly() {
    let home = Home::on_field();
    let mut rig = home.simulate();
    rig.send(PilotCommand::Go(EAST.into()));
    rig.run_for(3.0);
    assert!(!rig.truth().held.is_empty());
    rig.send(PilotCommand::TogglePause);
    assert!(rig.truth().held.is_empty(), "released before the next tick");
    rig.run_for(1.0);
    let paused_at = rig.position();
    rig.run_for(3.0);
    assert!(rig.position().distance(paused_at) < 0.05 && !rig.pilot.needs_ticks());

    let goal = Point::new(70.5, 35.5);
    rig.send(PilotCommand::Go(goal.into()));
    rig.run_for(1.0);
    rig.send(PilotCommand::Edit(Edit::AddKeepOut(
        Area::Circle {
            centre: Point::new(55.0, 30.0),
            radius_m: 4.0,
        }
        .into(),
    )));
    let report = rig.trip_end();
    assert_eq!(
        (report.goal.at, report.outcome.reason),
        (goal, Reason::GoalReached)
    );
    assert!(rig.position().distance(goal) < 2.5);
    assert!(rig.pilot.carried_over.learned.sprint_speed.is_some());

    let recording = Recording::load(&report.recording.unwrap()).unwrap();
    assert!(recording.ticks.last().unwrap().controls.outcome.is_some());
    assert!(
        recording
            .replay()
            .zip(&recording.ticks)
            .all(|(frame, tick)| frame.controls == tick.controls)
    );
}

#[test]
fn stop_acts_at_once_though_neither_the_keeper_nor_a_search_answers() {
    let home = Home::on_field();
    let mut rig = home.simulate();
    rig.send(PilotCommand::Go(EAST.into()));
    rig.run_for(1.0);
    (0..60).for_each(|_| rig.pilot.tick());
    assert!(rig.position().x > START.x + 5.0 && !rig.pilot.jobs.is_empty());
    rig.pilot.command(PilotCommand::Go(START.into())).unwrap();
    rig.pilot.tick();
    rig.pilot.command(PilotCommand::Stop).unwrap();
    assert!(rig.truth().held.is_empty());
    assert_eq!(
        rig.pilot.snapshot().reports[0].outcome.reason,
        Reason::Stopped
    );
}

#[test]
fn at_rest_nothing_changes_and_no_ticks_are_needed() {
    let home = Home::on_field();
    let mut rig = home.simulate();
    rig.run_for(SETTLE_S);
    assert!(!rig.pilot.needs_ticks());
    assert_eq!(rig.pilot.command(PilotCommand::Pause), Err(Refusal::NoTrip));
    assert_eq!(
        rig.pilot
            .command(PilotCommand::Go(Point::new(f64::NAN, 0.0).into())),
        Err(Refusal::BadNumber)
    );
    rig.inject("shove:distance_m=4,bearing=90");
    assert!(rig.pilot.needs_ticks());
    rig.run_for(SETTLE_S);
    assert!(rig.pilot.snapshot().position.unwrap().x > START.x + 3.0);
}

#[test]
fn the_first_turn_takes_twice_the_counts_in_a_window_twice_as_wide() {
    let [usual, wide] = [1920, 3840].map(|width| {
        let mut home = Home::on_field();
        home.config.game.view = crate::config::Perspective::FirstPerson;
        let (mut rig, window) = home.play("field");
        window.desk().width = Some(width);
        rig.arrive(EAST);
        let first = window.desk().turns.iter().copied().find(|&it| it != 0);
        first.unwrap()
    });
    assert!(
        usual.abs() > 50 && (wide - 2 * usual).abs() <= 1,
        "{usual}, {wide}"
    );
}

#[test]
fn a_live_trip_waits_for_the_game_and_obeys_its_interruptions() {
    let home = Home::on_field();
    let (mut rig, window) = home.play("field");
    assert_eq!(
        rig.pilot.command(PilotCommand::Speed(2.0)),
        Err(Refusal::SimulatorOnly)
    );
    window.desk().is_in_front = false;
    rig.send(PilotCommand::Go(EAST.into()));
    rig.run_for(60.0);
    assert_eq!(
        rig.pilot.snapshot().paused,
        Some(PauseCause::WaitingForGame)
    );
    window.desk().is_in_front = true;
    rig.run_for(2.0);
    assert!(!window.truth().held.is_empty());

    window.desk().interruptions.push(Interruption::FocusLost);
    rig.run_for(2.0);
    assert!(
        window.truth().held.is_empty(),
        "having the focus back does not resume"
    );
    window.desk().interruptions.push(Interruption::TogglePause);
    rig.run_for(2.0);
    assert!(!window.truth().held.is_empty());
    window.desk().interruptions.push(Interruption::Stop);
    rig.pilot.tick();
    assert!(window.truth().held.is_empty() && rig.pilot.activity.trip().is_none());
}

#[test]
fn a_toggle_while_waiting_for_the_game_is_the_operators_pause() {
    let toggles: [fn(&mut Rig, &GameWindow); 2] = [
        |rig, _| rig.send(PilotCommand::TogglePause),
        |_, window| window.desk().interruptions.push(Interruption::TogglePause),
    ];
    for toggle in toggles {
        let home = Home::on_field();
        let (mut rig, window) = home.play("field");
        window.desk().is_in_front = false;
        rig.send(PilotCommand::Go(EAST.into()));
        assert_eq!(
            rig.pilot.snapshot().paused,
            Some(PauseCause::WaitingForGame)
        );
        toggle(&mut rig, &window);
        window.desk().is_in_front = true;
        rig.run_for(2.0);
        assert_eq!(rig.pilot.snapshot().paused, Some(PauseCause::Operator));
        assert!(window.truth().held.is_empty());
        toggle(&mut rig, &window);
        rig.run_for(2.0);
        assert!(!window.truth().held.is_empty());
    }
}

#[test]
fn failed_input_and_the_end_of_the_pilot_release_the_keys() {
    let home = Home::on_field();
    let (mut rig, window) = home.play("field");
    rig.send(PilotCommand::Go(EAST.into()));
    rig.run_for(2.0);
    window.desk().is_broken = true;
    rig.run_for(1.0);
    assert!(window.truth().held.is_empty() && rig.pilot.activity.trip().is_none());
    assert_eq!(rig.warnings(), [Concern::Input]);

    window.desk().is_broken = false;
    rig.send(PilotCommand::Go(EAST.into()));
    rig.run_for(2.0);
    assert!(!window.truth().held.is_empty());
    drop(rig);
    assert!(window.truth().held.is_empty());
}

#[test]
fn plan_only_moves_a_marker_and_not_the_character() {
    let home = Home::on_field();
    let mut rig = home.simulate();
    rig.send(PilotCommand::PlanOnly(true));
    rig.send(PilotCommand::Go(EAST.into()));
    rig.run_for(0.05);
    rig.answer(|view| view.preview.clone());
    rig.run_for(2.0);
    rig.send(PilotCommand::Pause);
    rig.run_for(2.0);
    let marker = rig.pilot.snapshot().preview.clone().unwrap();
    assert!((marker.position.distance(marker.route.waypoints[0].at) - 18.0).abs() < 0.1);
    assert_eq!(marker.path_ahead.last(), Some(&EAST));
    rig.send(PilotCommand::Resume);
    rig.run_for(6.0);
    assert!(rig.pilot.snapshot().preview.as_ref().unwrap().finished);
    assert_eq!(rig.trip_end().outcome.reason, Reason::PlanOnly);
    assert_eq!(rig.position(), START);
}

#[test]
fn the_newest_hover_wins() {
    let home = Home::on_field();
    let mut rig = home.simulate();
    (10..=70).for_each(|x| rig.send(PilotCommand::Hover(Some(Point::new(x.into(), 9.0).into()))));
    let hover = rig.answer(|view| view.hover.clone());
    assert_eq!(
        hover.route.unwrap().points().last(),
        Some(&Point::new(70.0, 9.0))
    );
    rig.send(PilotCommand::Hover(None));
    assert!(rig.pilot.snapshot().hover.is_none());
}

#[test]
fn it_says_why_it_rides_or_does_not() {
    let verdict = |home: &Home, goal| {
        let mut rig = home.simulate();
        rig.send(PilotCommand::Go(goal));
        rig.run_for(1.0);
        rig.answer(|view| view.zip_verdict)
    };
    let mut home = Home::on_demo();
    let near = crate::store::demo::START + Point::new(8.0, 0.0);
    assert_eq!(verdict(&home, near.into()), ZipVerdict::WalkingIsQuicker);
    assert_eq!(verdict(&home, SIGHTS[1].at.into()), ZipVerdict::OnlyWay);
    home.config.movement.zip_speed = 200.0;
    home.config.zip.cost_factor = 0.0;
    let quick = verdict(&home, SIGHTS[0].at.into());
    assert!(
        matches!(quick, ZipVerdict::Saves { seconds } if seconds > 1.0),
        "{quick:?}"
    );
    home.config.zip.enabled = false;
    assert_eq!(verdict(&home, near.into()), ZipVerdict::Disabled);
}

#[test]
fn only_the_last_few_trips_are_kept_but_every_copy_is() {
    let mut home = Home::on_field();
    home.config.recordings.keep = 2;
    let mut rig = home.simulate();
    rig.pilot.record_to = Some(home.dir.path().join("run.jsonl"));
    (0..4).for_each(|_| drop(rig.arrive(START)));
    assert_eq!(
        home.dir
            .path()
            .join("data/recordings")
            .read_dir()
            .unwrap()
            .count(),
        2
    );
    for name in ["run.jsonl", "run-4.jsonl"] {
        assert!(
            !Recording::load(&home.dir.path().join(name))
                .unwrap()
                .ticks
                .is_empty()
        );
    }
}

#[test]
fn a_data_folder_that_cannot_be_written_gives_one_warning_and_no_stop() {
    let home = Home::on_field();
    std::fs::write(&home.config.data.dir, "a file in the folder's place").unwrap();
    let mut rig = home.simulate();
    for goal in [Point::new(20.0, 20.0), START] {
        rig.send(PilotCommand::Go(goal.into()));
        rig.run_for(8.0);
        assert!(rig.position().distance(goal) < 2.5);
    }
    assert_eq!(rig.warnings(), [Concern::Recording]);
}

/// A locator that was blind on a ride goes on naming the rack boarded, and the feed is late.
#[test]
fn the_position_shown_never_leaps_away_from_the_character_after_a_ride() {
    use PilotCommand::{Go, Stop};
    let (forest, vault) = (SIGHTS[0].at, SIGHTS[6].at);
    let mut home = Home::on_demo();
    home.config.simulator.pose = PoseMode::Drifting;
    for feed_period_s in [1.0, 5.0] {
        home.config.simulator.feed_period_s = feed_period_s;
        for after_s in [1.0, 6.5, 8.0] {
            for orders in [
                vec![Go(vault.into())],
                vec![Stop],
                vec![Stop, Go(forest.into())],
            ] {
                let mut rig = home.simulate();
                rig.send(Go(forest.into()));
                while rig.truth().tally.rides == 0 {
                    assert!(rig.pilot.activity.is_under_way(), "the trip did not ride");
                    rig.run_for(0.05);
                }
                rig.run_for(after_s);
                let case = format!("{orders:?} {after_s} s into a ride");
                let error_m = |rig: &mut Rig| {
                    let shown = rig.pilot.snapshot().position.unwrap();
                    shown.distance(rig.position())
                };
                let mut last_m = error_m(&mut rig);
                orders.into_iter().for_each(|order| rig.send(order));
                for _ in 0..500 {
                    rig.run_for(0.05);
                    let leap_m = error_m(&mut rig) - last_m;
                    last_m += leap_m;
                    assert!(leap_m < 5.0, "a leap of {leap_m:.0} m after {case}");
                }
                assert!(last_m < 10.0, "left {last_m:.0} m off after {case}");
            }
        }
    }
}
