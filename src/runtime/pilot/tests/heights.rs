use super::*;
use crate::geo::Spot;
use crate::runtime::{Area, KeepOut, Obstruction};
use crate::store::record::Recording;
use crate::store::{Place, Round, Store};
use crate::testing::{DECK, ROAD, bridge};

fn on_bridge(start: Spot) -> (Home, Rig) {
    let mut home = Home::on_demo();
    let path = home.dir.path().join("bridge.terrain.npz");
    bridge().save(&path).unwrap();
    home.grid = Some(path);
    let rig = home.start(&home.options(), |map| Player::Simulated {
        game: Box::new(SimGame::new(&map.base, start, &home.config, 1)),
        seed: 1,
        is_placed: true,
    });
    (home, rig)
}

fn save_round(home: &Home, stops: &[Spot]) {
    let mut round = Round::default();
    let places = Vec::from_iter(stops.iter().map(|&spot| Place::new("", "", spot)));
    round.add_places(&places).unwrap();
    Store::open(&home.config)
        .round("daily")
        .create(round, false)
        .unwrap();
}

fn start_round(rig: &mut Rig) {
    let (name, restart) = ("daily".into(), false);
    rig.send(PilotCommand::StartRound { name, restart });
}

#[test]
fn a_round_goes_from_floor_to_floor_and_each_trip_starts_on_the_last_ones() {
    let (home, mut rig) = on_bridge(ROAD);
    save_round(&home, &[DECK, ROAD]);
    start_round(&mut rig);
    for (from, to) in [(ROAD, DECK), (DECK, ROAD)] {
        let report = rig.trip_end();
        assert_eq!(
            (report.outcome.reason, report.y),
            (Reason::GoalReached, to.y)
        );
        let recording = Recording::load(&report.recording.unwrap()).unwrap();
        assert_eq!(
            (recording.trip.start_y, recording.trip.goal.y),
            (from.y, to.y)
        );
        assert_eq!(recording.first_difference(), None);
    }
}

#[test]
fn on_a_simulated_flat_grid_only_a_typed_height_is_passed_on() {
    let home = Home::on_field();
    let (mut rig, high) = (home.simulate(), Spot::new(EAST, Some(50.0)));
    save_round(&home, &[high]);
    start_round(&mut rig);
    assert_eq!(rig.trip_end().goal.y, None);
    rig.send(PilotCommand::Go(high));
    assert_eq!(rig.trip_end().goal.y, high.y);
    assert_eq!(rig.pilot.snapshot().y, None);
}

#[test]
fn a_preview_starts_on_the_characters_floor_and_is_planned_again_when_a_floor_is_closed() {
    let (_home, mut rig) = on_bridge(ROAD);
    rig.send(PilotCommand::PlanOnly(true));
    rig.send(PilotCommand::Go(DECK));
    rig.run_for(0.1);
    let heights = rig.answer(|it| {
        Some(Vec::from_iter(
            it.preview
                .as_ref()?
                .route
                .waypoints
                .iter()
                .filter_map(|it| it.y),
        ))
    });
    assert_eq!(
        [heights.first().copied(), heights.last().copied()],
        [ROAD.y, DECK.y]
    );

    let (from, to) = (Point::new(12.0, 10.0), Point::new(14.0, 25.0));
    let kept = KeepOut::at_heights(Area::Rect { from, to }, DECK.y);
    rig.send(PilotCommand::Edit(Edit::AddKeepOut(kept)));
    rig.run_for(0.1);
    let offer = rig.answer(|it| it.offer.clone());
    assert_eq!(
        (offer.goal.y, offer.in_the_way),
        (DECK.y, Obstruction::KeepOut)
    );
    assert!(offer.nearest.unwrap().y.is_some());
}

#[test]
fn ordering_counts_the_climb() {
    let (home, mut rig) = on_bridge(ROAD);
    let beside = Spot::new(Point::new(20.5, 14.5), ROAD.y);
    save_round(&home, &[DECK, beside]);
    let file = Store::open(&home.config).round("daily");
    let start = rig.pilot.snapshot().spot();
    crate::runtime::order_round(&file, &rig.pilot.chart, &home.config, start, &|| {}).unwrap();
    rig.settle();
    assert_eq!(file.load().unwrap().stops[0].spot(), beside);
}
