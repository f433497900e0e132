use super::*;
use crate::grid::Cell;
use crate::nav::Key::{Click, CloseMenu, Dismount, Forward, Interact};

const EAST: Point3 = Point3::new(122.5, 0.0, 50.5);
const NORTH: Point3 = Point3::new(50.5, 0.0, 90.5);

/// The character stands `short_m` from a rack with lines east, and north into a wall.
fn by_a_rack(short_m: f64) -> Sim {
    let mut grid = field();
    grid.set(Cell::new(90, 50), Terrain::Blocked);
    let racks = [Point3::new(START.x + short_m, 0.0, START.z), EAST, NORTH];
    let racks = racks.map(|at| Rack::new(at, 80.0)).into();
    sim_on(grid, racks, &["hint_miss_share=0"], 1)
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
    assert_near(
        sim.at().distance(EAST.ground() + Point::new(2.0, 0.0)),
        0.0,
        0.01,
    );
    assert_eq!(sim.truth().tally.bad_dismounts, 0);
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

#[test]
fn pitch_runs_along_a_track_whose_length_is_by_the_windows_height() {
    for height in [720, 2160] {
        for (share, pitch) in [(0.188, 30.0), (0.434, 0.0), (0.77, -30.0), (1.3, -55.7)] {
            let mut sim = sim(&[&format!("window_height={height}")]);
            sim.move_mouse([0, -20_000]);
            let half = (share / 2.0 * f64::from(height) / 0.315).round() as i32;
            (0..2).for_each(|_| sim.move_mouse([0, half]));
            sim.advance(0.1);
            assert_near(sim.camera.pitch, pitch, 0.15);
        }
    }
}

#[test]
fn the_key_takes_the_nearer_devices_row_and_a_click_the_row_under_it() {
    let by_a_pole = || {
        let mut sim = by_a_rack(1.0);
        sim.fault("power_pole");
        sim
    };
    let mut sim = by_a_pole();
    assert_eq!(hud_after(&mut sim, Interact, 1.0), [false; 3]);
    assert_eq!(sim.observe().pose, None);
    assert_eq!(hud_after(&mut sim, CloseMenu, 1.0), [true, true, false]);

    let [x, y] = sim.observe().window.board_row.unwrap();
    for (pixel, hud) in [
        ([x, y], [false, false, true]),
        ([x, y - 62], [false; 3]),
        ([x, y + 62], [false; 3]),
        ([x - 400, y], [true, true, false]),
    ] {
        let mut sim = by_a_pole();
        sim.click_at(pixel);
        assert_eq!(hud_after(&mut sim, Key::Jump, 1.0), hud, "{pixel:?}");
    }
}

#[test]
fn the_list_of_prompts_moves_for_a_moment_after_it_appears() {
    let seen = by_a_rack(4.0).play(&[Forward], &[], 1.0);
    let rows = seen.iter().filter_map(|seen| seen.window.board_row);
    let tops: Vec<u32> = rows.map(|[_, y]| y).collect();
    assert!(tops[0] > 712 + 31 && tops[6] == 712, "{tops:?}");
}

#[test]
fn the_hint_is_missed_in_some_frames() {
    let mut sim = on_the_rack();
    sim.zip.conditions = Conditions::default();
    let seen = sim.play(&[], &[], 50.0);
    let missed = seen.iter().filter(|seen| !seen.hud.on_rack).count();
    assert_near(missed as f64 / seen.len() as f64, 0.15, 0.04);
}

#[test]
fn getting_down_carries_the_character_and_keys_do_nothing_for_400_ms() {
    let mut sim = on_the_rack();
    sim.camera.yaw = Bearing::new(0.0);
    sim.play(&[], &[], 1.0);
    sim.play(&[Key::Right], &[Dismount], 0.8);
    sim.play(&[Key::Right], &[Key::WalkToggle], 0.15);
    assert_near(sim.at().distance(START + Point::new(0.0, 2.0)), 0.0, 0.01);
    sim.play(&[Key::Right], &[], 0.3);
    assert!(sim.at().x > START.x + 0.5 && !sim.truth().walking);
}
