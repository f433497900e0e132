use super::rounds::write_round;
use super::*;
use crate::runtime::notify::Occasion;
use crate::runtime::{DayOrder, DayReport, Wish};
use crate::store::{Place, Store};

fn twice() -> PilotCommand {
    let names = ["daily", "daily"].map(String::from).into();
    PilotCommand::StartDay(DayOrder::Rounds {
        names,
        restart: true,
    })
}

fn day_end(rig: &mut Rig) -> DayReport {
    rig.until(|event| match event {
        Event::DayEnded(report) => Some(report.clone()),
        _ => None,
    })
}

/// What the player is told over so many ticks.
fn told(rig: &mut Rig, ticks: u32) -> Vec<Occasion> {
    let mut told = Vec::new();
    for _ in 0..ticks {
        rig.pilot.tick();
        told.extend(rig.pilot.jobs.iter().filter_map(|job| match job {
            Job::Notify(notice) => Some(notice.occasion),
            _ => None,
        }));
        rig.settle();
    }
    told
}

#[test]
fn a_stop_or_a_new_target_ends_the_whole_day_and_a_pause_outlasts_a_round() {
    let home = Home::on_field();
    write_round(&home, "stop = [{x = 70, z = 30}]");
    let mut rig = home.simulate();
    for order in [PilotCommand::Stop, PilotCommand::Go(START.into())] {
        rig.send(twice());
        rig.run_for(1.0);
        rig.send(order);
        assert!(!day_end(&mut rig).finished);
        assert!(told(&mut rig, 200).is_empty() && rig.pilot.snapshot().round.is_none());
    }
    rig.send(twice());
    rig.run_for(1.0);
    for order in [PilotCommand::Pause, PilotCommand::SkipStop] {
        rig.send(order);
        rig.run_for(1.0);
    }
    let view = rig.pilot.snapshot();
    assert_eq!(
        (view.day.unwrap().round, view.paused),
        (1, Some(PauseCause::Operator))
    );
}

#[test]
fn a_day_that_is_refused_or_overtaken_leaves_the_trip_alone() {
    let home = Home::on_field();
    let mut rig = home.simulate();
    rig.send(PilotCommand::Go(EAST.into()));
    rig.send(twice());
    assert_eq!(rig.warnings(), [Concern::Round]);
    write_round(&home, "stop = [{x = 70, z = 30}]");
    rig.pilot.command(twice()).unwrap();
    rig.arrive(EAST);
    assert!(rig.pilot.snapshot().day.is_none());
}

#[test]
fn gathering_ends_at_its_time_with_no_key_down() {
    let home = Home::on_field();
    let places = (1..8).map(|it| {
        Place::new(
            &format!("荞花-{it}"),
            "",
            Point::new(10.0 * f64::from(it), 30.0),
        )
    });
    Store::open(&home.config)
        .places()
        .change(|all| all.import(places.collect()))
        .unwrap();
    let mut rig = home.simulate();
    rig.send(PilotCommand::StartDay(DayOrder::Gather(Wish {
        items: vec!["荞花".into()],
        until: Some(jiff::Timestamp::now() + jiff::SignedDuration::from_secs(600)),
        ..Wish::default()
    })));
    // The real time that planning took must not bear on the test.
    rig.pilot.day.as_mut().unwrap().limit.time_s = Some(14.0);
    let promised = rig.pilot.snapshot().day.unwrap();
    let report = day_end(&mut rig);
    let gathered = report.gathered["荞花"];
    assert!(
        report.finished && gathered.abs_diff(promised.stops_left) <= 1 && gathered < 5,
        "{report:?}"
    );
    rig.run_for(1.0);
    let at = rig.position();
    rig.run_for(1.0);
    assert_eq!(rig.position(), at);
}

#[test]
fn the_player_is_called_once_when_the_game_is_lost_and_told_when_it_is_over() {
    let home = Home::on_field();
    write_round(&home, "stop = [{x = 70, z = 30}]");
    let (mut rig, window) = home.play("field");
    window.desk().is_in_front = false;
    rig.send(twice());
    assert_eq!(
        [1100, 900].map(|ticks| told(&mut rig, ticks)),
        [vec![], vec![Occasion::NeedsYou]]
    );
    window.desk().is_in_front = true;
    rig.run_for(1.0);
    window.desk().interruptions.push(Interruption::FocusLost);
    assert_eq!(told(&mut rig, 2000), [Occasion::NeedsYou]);
    window.desk().is_broken = true;
    rig.send(PilotCommand::Resume);
    assert_eq!(told(&mut rig, 100), [Occasion::GaveUp]);
    assert_eq!(day_end(&mut rig).given_up.len(), 2);
}
