use super::*;
use crate::grid::Cell;
use crate::nav::Key::{Click, Dismount, Forward, Interact};

const EAST: Point3 = Point3::new(122.5, 0.0, 50.5);
const NORTH: Point3 = Point3::new(50.5, 0.0, 90.5);

/// The character stands `short_m` from a rack with lines east, and north into a wall.
fn by_a_rack(short_m: f64) -> Sim {
    let mut grid = field();
    grid.set(Cell::new(90, 50), Terrain::Blocked);
    let racks = [Point3::new(START.x + short_m, 0.0, START.z), EAST, NORTH];
    sim_on(grid, racks.map(|at| Rack::new(at, 80.0)).into(), &[], 1)
}

fn hud_after(sim: &mut Sim, tap: Key, seconds: f64) -> [bool; 3] {
    let hud = sim.play(&[], &[tap], seconds).pop().unwrap().hud;
    [hud.world, hud.board_prompt, hud.on_rack]
}

fn on_the_rack() -> Sim {
    let mut sim = by_a_rack(0.0);
    assert_eq!(hud_after(&mut sim, Interact, 1.0), [false, false, true]);
    sim
}

#[test]
fn boarding_needs_the_prompt() {
    assert!(by_a_rack(2.4).observe().hud.board_prompt);
    assert_eq!(
        hud_after(&mut by_a_rack(2.6), Interact, 1.0),
        [true, false, false]
    );
    let mut sim = by_a_rack(1.0);
    sim.fault("unpowered_rack:at=[51,0,50]");
    assert_eq!(hud_after(&mut sim, Interact, 1.0), [true, false, false]);
}

#[test]
fn on_a_rack_the_body_follows_the_camera_and_does_not_walk() {
    let mut sim = on_the_rack();
    sim.move_mouse([1000, 0]);
    sim.play(&[Forward], &[], 1.0);
    assert_eq!(sim.at(), START);
    assert_near(sim.truth().heading.degrees(), 174.0, 0.1);
}

#[test]
fn a_click_rides_only_when_aimed() {
    for (yaw, pitch, rides) in [
        (3.9, 0.0, 1),
        (-4.1, 0.0, 0),
        (0.0, -14.9, 1),
        (0.0, 15.1, 0),
    ] {
        let mut sim = on_the_rack();
        sim.camera = Camera {
            yaw: Bearing::new(90.0 + yaw),
            pitch,
        };
        sim.play(&[], &[Click], 0.5);
        assert_eq!(sim.truth().tally.rides, rides, "{yaw}, {pitch}");
    }
}

#[test]
fn a_ride_hides_the_cues_and_ends_on_the_far_rack() {
    let mut sim = on_the_rack();
    assert_eq!(hud_after(&mut sim, Click, 2.05), [false; 3]);
    assert_near(sim.at().x - START.x, 2.0 * 18.0, 0.1);
    let pose = sim.observe().pose.unwrap();
    assert!(!pose.odom_ok && pose.heading.is_none() && pose.ws_xyz.unwrap().x > START.x);
    assert_eq!(hud_after(&mut sim, Dismount, 2.6), [false, false, true]);
    assert!(!sim.observe().pose.unwrap().position_trusted);
    assert_eq!(hud_after(&mut sim, Dismount, 1.0), [true, true, false]);
    assert_eq!(
        (sim.truth().position, sim.truth().tally.bad_dismounts),
        (EAST, 0)
    );
}

#[test]
fn a_boarding_is_missed_once_and_a_dead_link_stays_dead() {
    let mut sim = by_a_rack(0.0);
    sim.fault("missed_boarding");
    sim.fault("dead_link");
    assert_eq!(hud_after(&mut sim, Interact, 2.0), [true, true, false]);
    assert_eq!(hud_after(&mut sim, Interact, 1.0), [false, false, true]);
    for _ in 0..3 {
        assert_eq!(hud_after(&mut sim, Click, 1.0), [false, false, true]);
    }
}

#[test]
fn a_ride_can_end_on_a_wrong_rack_and_a_dismount_in_a_wall_is_counted() {
    let mut sim = on_the_rack();
    sim.fault("wrong_rack");
    sim.play(&[], &[Click], 4.0);
    assert_eq!(sim.truth().position, NORTH);
    sim.play(&[], &[Dismount], 1.0);
    assert_eq!(sim.truth().tally.bad_dismounts, 1);
}
