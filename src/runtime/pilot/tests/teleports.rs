//! Who makes a teleport in the game, what is learned of it, and the way to another map.

use super::rounds::{end, start, write_round};
use super::*;
use crate::game::teleport_order::{Maker, MapFault, MapStep};
use crate::nav::NavEvent;
use crate::store::{Place, Store};

/// Beyond the field's unknown ground.
const GATES: [Point; 2] = [Point::new(105.5, 10.5), Point::new(115.5, 35.5)];

fn add_gates(home: &Home, map: &str) {
    let gates = GATES.map(|at| Place::new("协议传送点", map, at));
    let stored = Store::open(&home.config).teleports();
    stored.change(|it| it.import(gates.into())).unwrap();
}

fn add_grid(home: &Home, map: &str) {
    field()
        .save(home.dir.path().join(format!("{map}_4.grid.npz")))
        .unwrap();
}

/// A game that makes no teleport but those that the test makes for it.
fn play_with_map_screen(home: &Home, map: &str) -> (Rig, GameWindow) {
    let (rig, window) = home.play(map);
    window.desk().has_map_screen = true;
    (rig, window)
}

fn order(rig: &mut Rig, window: &GameWindow) -> TeleportOrder {
    rig.run_for(2.0);
    window.desk().order.clone().unwrap()
}

fn land(window: &GameWindow, map: &str, at: Point) {
    let fault = format!("map_change:map_id='{map}',to=[{},{}]", at.x, at.z);
    window.desk().game.sim.schedule(fault.parse().unwrap());
}

fn has_rung(rig: &Rig) -> bool {
    rig.pilot.events.iter().any(Event::is_for_player)
}

fn maker(rig: &Rig) -> Option<Maker> {
    rig.pilot.snapshot().teleporting.map(|it| it.by)
}

#[test]
fn the_command_comes_first_then_the_map_screen_and_the_bell_last() {
    let mut home = Home::on_field();
    home.config.teleport.command = vec!["no such program".into()];
    add_gates(&home, "field");
    let (mut rig, window) = play_with_map_screen(&home, "field");
    rig.send(PilotCommand::Go(GATES[0].into()));
    rig.until(|event| matches!(event, Event::Nav(NavEvent::TeleportWanted(_))).then_some(()));
    assert_eq!(
        (maker(&rig), window.desk().order.is_some()),
        (Some(Maker::Command), false)
    );
    while rig.warnings() != [Concern::Teleport] {
        rig.settle();
    }
    assert_eq!(order(&mut rig, &window).icon, GATES[0]);
    window
        .desk()
        .news
        .push(TeleportNews::Step(MapStep::Panning));
    rig.run_for(0.1);
    assert_eq!(
        (maker(&rig), has_rung(&rig)),
        (Some(Maker::MapScreen(MapStep::Panning)), false)
    );

    window.desk().interruptions.push(Interruption::FocusLost);
    rig.run_for(0.1);
    assert_eq!(rig.pilot.snapshot().paused, Some(PauseCause::FocusLost));
    rig.send(PilotCommand::Resume);
    window
        .desk()
        .news
        .push(TeleportNews::GaveUp(MapFault::NoIcon));
    rig.run_for(0.1);
    assert_eq!(
        (maker(&rig), has_rung(&rig)),
        (Some(Maker::Hand(Some(MapFault::NoIcon))), true)
    );
    land(&window, "field", GATES[0]);
    assert_eq!(rig.trip_end().outcome.reason, Reason::GoalReached);
    assert_eq!((maker(&rig), window.desk().order.is_some()), (None, false));
}

#[test]
fn a_point_that_proves_locked_is_stored_so_and_the_trip_takes_another() {
    let home = Home::on_field();
    add_gates(&home, "field");
    let (mut rig, window) = play_with_map_screen(&home, "field");
    rig.send(PilotCommand::Go(GATES[0].into()));
    assert_eq!(order(&mut rig, &window).icon, GATES[0]);
    let seen = TeleportNews::Seen {
        area: "枢纽区".into(),
        points: GATES.into(),
    };
    window.desk().news.extend([seen, TeleportNews::Locked]);
    let next = order(&mut rig, &window);
    assert_eq!(
        (next.icon, &next.points[1]),
        (GATES[1], &(GATES[1], Some("枢纽区".into())))
    );
    land(&window, "field", GATES[1]);
    rig.run_for(8.0);
    assert!(!has_rung(&rig));
    assert_eq!(rig.trip_end().outcome.reason, Reason::GoalReached);
    let stored = Store::open(&home.config)
        .teleports()
        .load()
        .unwrap()
        .on("field");
    assert_eq!(
        (&*stored[0].place.name, stored[0].locked, stored[1].locked),
        ("枢纽区 (106, 11)", true, false)
    );
}

#[test]
fn a_round_on_another_map_begins_with_a_teleport_there_however_long_that_takes() {
    let home = Home::on_demo();
    add_grid(&home, "map02");
    add_gates(&home, "map02");
    write_round(&home, "map = 'map02'\nstop = [{x = 112, z = 5}]");
    let (mut rig, window) = play_with_map_screen(&home, "base01");
    start(&mut rig, false);
    let first = order(&mut rig, &window);
    assert_eq!((&*first.map, first.icon), ("map02", GATES[0]));
    window.desk().news.push(TeleportNews::Locked);
    assert_eq!(order(&mut rig, &window).icon, GATES[1]);
    rig.run_for(100.0);
    assert_eq!(window.truth().position.ground(), START);
    land(&window, "map02", GATES[1]);
    let report = end(&mut rig);
    assert!(report.finished && report.visited == 1);
    assert!(
        window
            .truth()
            .position
            .ground()
            .distance(Point::new(112.0, 5.0))
            < 2.0
    );
}

#[test]
fn a_trip_on_a_named_map_of_the_game_crosses_to_it_or_fails_where_it_stands() {
    let mut home = Home::on_demo();
    add_grid(&home, "map02");
    add_gates(&home, "map02");
    (home.config.grid.map_id, home.config.teleport.timeout_s) = ("map02".into(), 60.0);
    let (mut rig, window) = play_with_map_screen(&home, "map01");
    let goal = PilotCommand::Go(Point::new(112.0, 5.0).into());
    rig.send(goal.clone());
    assert_eq!(rig.trip_end().outcome.reason, Reason::MapChanged);
    assert_eq!(window.truth().position.ground(), START);
    rig.send(goal);
    rig.run_for(50.0);
    land(&window, "map02", GATES[0]);
    assert_eq!(rig.trip_end().outcome.reason, Reason::GoalReached);
}

#[test]
fn the_simulator_teleports_to_a_rounds_map_as_the_game_would() {
    let home = Home::on_field();
    add_grid(&home, "map02");
    add_gates(&home, "map02");
    write_round(&home, "map = 'map02'\nstop = [{x = 112, z = 30}]");
    let mut rig = home.simulate();
    rig.send(PilotCommand::StartRound {
        name: "daily".into(),
        restart: false,
    });
    assert_eq!(rig.position(), GATES[1]);
    rig.until(|event| matches!(event, Event::Nav(NavEvent::Teleported(_))).then_some(()));
    assert_eq!(end(&mut rig).visited, 1);
}
