use super::*;
use crate::game::Game;
use crate::grid::Cell;
use crate::nav::Key::{Back, Forward, Jump, Left, Sprint, WalkToggle};

fn speed(sim: &mut Sim, hold: &[Key], tap: &[Key]) -> f64 {
    sim.play(hold, tap, 1.0);
    let from = sim.at();
    sim.play(hold, &[], 1.0);
    from.distance(sim.at())
}

#[test]
fn each_gait_has_its_speed_and_a_sprint_ends_with_forward() {
    let sim = &mut sim(&[]);
    assert_near(speed(sim, &[Forward], &[]), 6.0, 1e-6);
    assert_near(speed(sim, &[Forward], &[Sprint]), 9.0, 1e-6);
    assert_near(speed(sim, &[], &[Sprint]), 0.0, 0.0);
    assert_near(speed(sim, &[Forward, Left], &[]), 6.0, 1e-6);
    assert_near(speed(sim, &[Back], &[WalkToggle]), 1.5, 1e-6);
    assert_near(speed(sim, &[Forward], &[WalkToggle]), 6.0, 1e-6);
}

#[test]
fn a_sprint_begins_with_a_dash_that_nothing_stops_and_then_cools_down() {
    let mut sim = sim(&["input_delay_s=0"]);
    sim.play(&[Forward], &[Sprint], TICK_S);
    sim.play(&[], &[], 0.2);
    assert_near(sim.at().distance(START), 3.0, 1e-6);
    sim.play(&[], &[], 0.2);
    for is_cool in [false, true] {
        sim.play(&[Forward], &[Sprint], 0.6);
        assert_eq!(sim.truth().sprinting, is_cool);
    }
}

#[test]
fn about_half_of_the_brief_presses_are_missed() {
    for (press_s, missed_share) in [(0.05, 0.5), (0.1, 0.0)] {
        let mut sim = sim(&[]);
        let is_missed = |_: &u32| {
            let from = sim.at();
            sim.play(&[Forward], &[], press_s);
            sim.play(&[], &[], 0.5);
            sim.at() == from
        };
        assert_near(
            (0..100).filter(is_missed).count() as f64 / 100.0,
            missed_share,
            0.15,
        );
    }
}

#[test]
fn input_acts_late_and_the_body_gathers_speed_and_slides() {
    let slow = ["input_delay_s=0.15", "speed_up_s=0.4", "slide_m=1"];
    for (settings, delay_s, speed_up_s, slide_m) in
        [(&[][..], 0.05, 0.2, 0.5), (&slow, 0.15, 0.4, 1.0)]
    {
        let mut sim = sim(settings);
        sim.play(&[Forward], &[], delay_s);
        assert_eq!(sim.at(), START);
        sim.play(&[Forward], &[], speed_up_s / 2.0);
        assert_near(sim.truth().speed, 3.0, 1e-6);
        sim.play(&[Forward], &[], speed_up_s / 2.0);
        assert_near(sim.truth().speed, 6.0, 1e-6);
        sim.play(&[], &[], delay_s);
        let released_at = sim.at();
        sim.play(&[], &[], 1.0);
        assert_near(released_at.distance(sim.at()), slide_m, 0.02);
    }
}

#[test]
fn the_mouse_turns_only_the_camera_and_the_body_follows_on_the_move() {
    let mut sim = sim(&["yaw_gain=1.9"]);
    sim.move_mouse([1000, -100_000]);
    sim.play(&[], &[], 1.0);
    let Truth {
        heading, camera, ..
    } = sim.truth();
    assert_eq!((heading.degrees(), camera.pitch), (90.0, 84.3));
    assert_near(camera.yaw.degrees(), 90.0 + 84.0 * 1.9, 1e-9);
    sim.play(&[Forward], &[], 0.1);
    assert!(sim.truth().heading.turn_to(camera.yaw) > 45.0);
    sim.play(&[Forward], &[], 0.25);
    assert_near(sim.truth().heading.turn_to(camera.yaw), 0.0, 3.0);
}

#[test]
fn the_camera_starts_anywhere_whichever_way_the_body_faces() {
    let map = Map::new(field(), Vec::new());
    let starts = (0..200).map(|seed| Sim::new(&map, START, &Config::default(), seed).truth());
    let looking_back = starts.filter(|truth| truth.heading.turn_to(truth.camera.yaw).abs() > 90.0);
    assert_near(looking_back.count() as f64, 100.0, 25.0);
}

#[test]
fn the_body_slides_along_a_wall_at_its_radius() {
    let mut grid = field();
    (0..400).for_each(|col| grid.set(Cell::new(52, col), Terrain::Blocked));
    let mut sim = sim_on(grid, Vec::new(), &[], 1);
    assert_near(
        speed(&mut sim, &[Forward, Left], &[]),
        6.0 / 2f64.sqrt(),
        0.1,
    );
    assert_near(sim.at().z, 52.0 - 0.3, 1e-6);
    assert_eq!(sim.truth().tally.wall_contacts, 1);
    assert_near(sim.truth().tally.wall_contact_s, 1.55, 0.1);
}

#[test]
fn nothing_gets_a_body_into_a_wall() {
    for seed in 0..10 {
        let (mut grid, mut random) = (field(), Random::new(seed, Stream::Scenery));
        for _ in 0..12_000 {
            grid.set(
                Cell::new(random.index(100) as i32, random.index(400) as i32),
                Terrain::Blocked,
            );
        }
        let mut sim = sim_on(grid, Vec::new(), &["sprint_speed=50"], seed);
        sim.fault("shove:every_s=1,distance_m=100");
        sim.fault("turn_camera:every_s=0.3");
        for _ in 0..200 {
            sim.play(&[Forward], &[Sprint, Jump], TICK_S);
            assert!(sim.world.has_room_at(sim.at()), "seed {seed}");
        }
        assert!(sim.truth().tally.wall_contacts > 0);
    }
}

#[test]
fn the_tick_does_not_change_the_physics() {
    let after = |ticks_ms: &[u32]| {
        let mut sim = sim(&[]);
        sim.set_key(Forward, true);
        ticks_ms
            .iter()
            .for_each(|&ms| sim.advance(f64::from(ms) / 1000.0));
        sim.at()
    };
    assert_eq!(after(&[200; 3]), after(&[10; 60]));
    assert_eq!(after(&[200; 3]), after(&[13, 187, 16, 199, 84, 101]));
}

#[test]
fn a_seed_gives_the_same_run_on_uneven_ticks() {
    let run = |seed| {
        let mut config = Config::default();
        (config.nav.tick_ms, config.simulator.tick_jitter) = (150, 1.0);
        let mut game = SimGame::new(&Map::new(field(), Vec::new()), START, &config, seed);
        game.sim.fault("shove:every_s=1");
        (0..100).map(|_| game.observe()).collect::<Vec<_>>()
    };
    assert!(run(1) == run(1) && run(1) != run(2));
    let ticks: Vec<f64> = run(1)
        .windows(2)
        .map(|pair| pair[1].t - pair[0].t)
        .collect();
    assert!(ticks.iter().all(|tick| (0.0099..0.2001).contains(tick)));
    assert!(ticks.iter().any(|&tick| tick < 0.03) && ticks.iter().any(|&tick| tick > 0.19));
}
