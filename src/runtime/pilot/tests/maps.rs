use super::*;
use crate::grid::Terrain;
use crate::runtime::{Obstruction, Offer};
use crate::store::demo::SIGHTS;
use crate::store::learn::Learner;
use crate::store::{Area, Realm, Store};

const BEYOND_UNKNOWN: Point = Point::new(118.5, 20.5);

fn band(west: f64, east: f64, north: f64) -> Area {
    Area::Rect {
        from: Point::new(west, -1.0),
        to: Point::new(east, north),
    }
}

fn offer_for(rig: &mut Rig, goal: Point) -> Offer {
    rig.send(PilotCommand::Go(goal.into()));
    rig.until(|event| match event {
        Event::Offer(offer) => Some(offer.clone()),
        _ => None,
    })
}

fn terrain(rig: &Rig, at: Point) -> Option<Terrain> {
    rig.pilot.snapshot().map.grid.terrain_at(at)
}

#[test]
fn a_keep_out_added_in_mid_trip_is_never_entered() {
    let home = Home::on_field();
    let mut rig = home.simulate();
    let area = band(45.0, 50.0, 30.0);
    rig.send(PilotCommand::Go(EAST.into()));
    rig.run_for(2.0);
    rig.send(PilotCommand::Edit(Edit::AddKeepOut(area.into())));
    while rig.pilot.activity.trip().is_some() {
        rig.run_for(0.05);
        assert!(!area.contains(rig.position()));
    }
    assert!(rig.position().distance(EAST) < 2.5);
    rig.send(PilotCommand::Edit(Edit::RemoveKeepOut(area.into())));
    assert_eq!(terrain(&rig, Point::new(47.0, 20.0)), Some(Terrain::Free));
}

#[test]
fn what_another_process_changes_is_taken_in() {
    let home = Home::on_field();
    let mut rig = home.simulate();
    let file = Store::open(&home.config).keep_outs("field");
    file.change(|keep_outs| keep_outs.add(band(45.0, 50.0, 30.0)))
        .unwrap();
    rig.worker.look_for_changes();
    rig.settle();
    assert_eq!(
        terrain(&rig, Point::new(47.0, 20.0)),
        Some(Terrain::Blocked)
    );
}

#[test]
fn an_offer_names_what_is_in_the_way() {
    let mut home = Home::on_field();
    home.config.planner.snap_radius = 2;
    let mut rig = home.simulate();
    assert_eq!(
        offer_for(&mut rig, Point::new(40.0, 90.0)).in_the_way,
        Obstruction::MapEdge
    );

    let centre = Point::new(60.0, 20.0);
    rig.send(PilotCommand::Edit(Edit::Brush {
        centres: vec![centre.into()],
        radius_m: 8.0,
        terrain: Some(Terrain::Blocked),
    }));
    assert_eq!(
        offer_for(&mut rig, centre).in_the_way,
        Obstruction::LearnedObstacle
    );
    rig.send(PilotCommand::Edit(Edit::Undo));
    assert_eq!(terrain(&rig, centre), Some(Terrain::Free));

    rig.send(PilotCommand::Edit(Edit::AddKeepOut(
        band(30.0, 35.0, 41.0).into(),
    )));
    let offer = offer_for(&mut rig, EAST);
    assert_eq!(
        (offer.in_the_way, offer.nearest.map(|it| it.at)),
        (Obstruction::KeepOut, Some(Point::new(29.5, 20.5)))
    );
    assert_eq!(
        rig.pilot
            .command(PilotCommand::Accept(Choice::AllowUnknown)),
        Err(Refusal::NoOffer)
    );
    rig.send(PilotCommand::Accept(Choice::Nearest));
    assert_eq!(rig.trip_end().outcome.reason, Reason::GoalReached);
    assert!(rig.pilot.snapshot().offer.is_none() && rig.position().x > 26.0);
}

#[test]
fn unknown_ground_once_crossed_is_free_in_the_simulator_alone() {
    let home = Home::on_field();
    let mut rig = home.simulate();
    let offer = offer_for(&mut rig, BEYOND_UNKNOWN);
    assert_eq!(offer.in_the_way, Obstruction::UnknownGround);
    rig.send(PilotCommand::Accept(Choice::AllowUnknown));
    assert_eq!(rig.trip_end().outcome.reason, Reason::GoalReached);
    assert!(!rig.pilot.snapshot().allow_unknown);

    let connects = |rig: Rig| {
        rig.pilot
            .chart
            .planner(false)
            .connects(&rig.pilot.request(START.into(), BEYOND_UNKNOWN.into()))
    };
    assert!(connects(home.simulate()));
    assert!(!connects(home.play("field").0));
    assert_eq!(
        Grid::load(home.grid.as_ref().unwrap()).unwrap().bytes(),
        field().bytes()
    );
}

#[test]
fn a_player_with_no_grid_starts_one_by_walking() {
    let home = Home::on_demo();
    let (mut rig, window) = home.play("map09");
    assert_eq!(
        (rig.warnings(), &*rig.pilot.snapshot().map_name),
        (vec![Concern::Loading], "map09")
    );
    {
        let sim = &mut window.desk().game.sim;
        let turn = sim.truth().camera.yaw.turn_to(90.0.into());
        sim.move_mouse([(turn / home.config.turn.degrees_per_count) as i32, 0]);
        sim.set_key(Key::Forward, true);
    }
    rig.run_for(8.0);
    window
        .desk()
        .game
        .sim
        .schedule("position_jump:distance_m=30".parse().unwrap());
    rig.run_for(7.0);
    window.desk().game.sim.set_key(Key::Forward, false);
    rig.run_for(3.0);

    let grid = rig.pilot.snapshot().map.grid.clone();
    let free = grid
        .bytes()
        .iter()
        .filter(|&&cell| cell == Terrain::Free as u8)
        .count();
    assert!(
        (85..150).contains(&free),
        "{free} cells for 90 m, with no line to the wild reading"
    );
    rig.arrive(START);
    assert!(window.truth().position.ground().distance(START) < 2.5);
}

#[test]
fn nothing_is_learned_from_an_untrusted_pose() {
    let home = Home::on_field();
    let rig = home.simulate();
    let crossing = |spoil: fn(&mut Observation)| {
        let mut learner = Learner::new(&home.config);
        for step in 0..20 {
            let at = Point::new(85.0 + 0.3 * f64::from(step), 20.5);
            let mut seen = Observation::new(
                0.05 * f64::from(step),
                Some(crate::nav::Pose::new(at, 90.0.into())),
            );
            spoil(&mut seen);
            learner.watch(&rig.pilot.chart.loaded, &seen, None, None);
        }
        learner.take().is_some()
    };
    assert!(crossing(|_| {}));
    assert!(!crossing(|seen| seen.hud.world = false));
    assert!(!crossing(|seen| seen
        .pose
        .as_mut()
        .unwrap()
        .position_trusted = false));
    assert!(!crossing(
        |seen| seen.pose.as_mut().unwrap().sync_needed = true
    ));
    assert!(!crossing(
        |seen| seen.pose.as_mut().unwrap().sample_t = Some(-9.0)
    ));
}

#[test]
fn one_bump_blocks_nothing_and_a_second_does() {
    let (grid, mut overlay) = (field(), crate::store::Overlay::default());
    let mut bump = |places: &[i32]| {
        let mut learner = Learner::new(&Config::default());
        for &row in places {
            let cells = vec![crate::grid::Cell::new(row, 40)];
            learner.note(
                &grid,
                &[crate::nav::NavEvent::ObstacleMet {
                    at: START,
                    cells,
                    heights: Vec::new(),
                }],
            );
        }
        learner.take().unwrap().teach(&mut overlay, &grid);
        let learned = overlay.laid_over(&grid.clone().into());
        let is_blocked =
            |&row: &i32| learned.terrain(crate::grid::Cell::new(row, 40)) == Some(Terrain::Blocked);
        (0..40).filter(is_blocked).collect::<Vec<_>>()
    };
    assert!(bump(&[5, 30]).is_empty());
    assert_eq!(bump(&[5]), [5]);
    assert_eq!(bump(&[15, 17]), [5, 15, 16, 17]);
}

#[test]
fn the_second_trip_past_a_fence_does_not_touch_it() {
    let home = Home::on_field();
    let trip = || {
        let mut rig = home.simulate();
        rig.inject("obstacle:from=[40,0],to=[40,30]");
        (
            rig.arrive(EAST).summary.time_s,
            rig.truth().tally.wall_contacts,
        )
    };
    let (first, second) = (trip(), trip());
    assert!(
        first.1 > 0 && second.1 == 0 && second.0 < first.0,
        "{first:?}, then {second:?}"
    );
}

#[test]
fn the_grid_follows_the_map_id_in_mid_trip() {
    let mut home = Home::on_field();
    home.grid = None;
    field()
        .save(home.dir.path().join("meadow_4.grid.npz"))
        .unwrap();
    let (mut rig, window) = home.play("field");
    let move_to = |map_id: &str| {
        window
            .desk()
            .game
            .sim
            .schedule(format!("map_change:map_id='{map_id}'").parse().unwrap())
    };
    rig.send(PilotCommand::Go(EAST.into()));
    rig.run_for(2.0);
    move_to("meadow");
    assert_eq!(rig.trip_end().outcome.reason, Reason::GoalReached);
    assert_eq!(rig.pilot.snapshot().map_name, "meadow");

    rig.send(PilotCommand::Go(START.into()));
    rig.run_for(2.0);
    move_to("nowhere");
    assert_eq!(rig.trip_end().outcome.reason, Reason::MapChanged);
}

#[test]
fn a_dead_link_stays_banned_after_a_restart_until_it_is_cleared() {
    let home = Home::on_demo();
    let mut rig = home.simulate();
    rig.inject("dead_link");
    rig.send(PilotCommand::Go(SIGHTS[1].at.into()));
    let link = rig.until(|event| match event {
        Event::Nav(crate::nav::NavEvent::LinkBanned { link }) => Some(*link),
        _ => None,
    });
    let mut rig = home.simulate();
    assert_eq!(*rig.pilot.snapshot().banned_links, [link]);
    assert!(
        Store::open(&home.config)
            .bans("demo", Realm::Game)
            .load()
            .unwrap()
            .all()
            .is_empty()
    );
    rig.send(PilotCommand::Edit(Edit::ClearBannedLinks));
    assert!(rig.pilot.snapshot().banned_links.is_empty());
}

#[test]
fn no_trip_is_walked_by_the_walls_of_another_map_when_its_own_does_not_open() {
    let home = Home::on_demo();
    let overlay = Store::open(&home.config).overlay("map09", Realm::Game);
    std::fs::create_dir_all(overlay.path().parent().unwrap()).unwrap();
    std::fs::write(overlay.path(), "damaged").unwrap();
    field()
        .save(home.dir.path().join("map09_4.grid.npz"))
        .unwrap();
    let (mut rig, window) = home.play("map09");
    assert_eq!(rig.pilot.snapshot().position, None);
    rig.send(PilotCommand::Go(EAST.into()));
    assert_eq!(rig.trip_end().outcome.reason, Reason::MapChanged);
    assert_eq!(window.truth().position.ground(), START);

    std::fs::remove_file(overlay.path()).unwrap();
    rig.arrive(EAST);
}

#[test]
fn a_learned_fence_that_closes_the_only_way_is_tried_and_unlearned() {
    let home = Home::on_field();
    let fence = || (0..40).map(|row| Point::new(40.5, f64::from(row) + 0.5));
    let overlay = Store::open(&home.config).overlay("field", Realm::Simulator);
    for _ in 0..2 {
        (overlay.change(|overlay| overlay.meet_obstacle(&field(), fence()))).unwrap();
    }
    let mut rig = home.simulate();
    assert!(fence().all(|at| terrain(&rig, at) == Some(Terrain::Blocked)));
    assert_eq!(rig.arrive(EAST).summary.recoveries, 0);
    assert!(fence().any(|at| terrain(&rig, at) == Some(Terrain::Free)));
}

#[test]
fn learning_copies_only_the_rows_that_it_changes() {
    let home = Home::on_field();
    let mut rig = home.simulate();
    let mut paint = |z: f64| {
        rig.send(PilotCommand::Edit(Edit::Brush {
            centres: vec![Point::new(90.5, z).into()],
            radius_m: 0.0,
            terrain: Some(Terrain::Free),
        }));
        rig.pilot.snapshot().map.grid
    };
    let (before, after) = (paint(3.5), paint(7.5));
    let copied = (0..40).filter(|&row| !std::ptr::eq(before.row(row), after.row(row)));
    assert_eq!(Vec::from_iter(copied), [7]);
}
