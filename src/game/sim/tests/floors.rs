use super::*;
use crate::grid::terrain::{MadeFrom, Surface, TerrainFloor};
use crate::testing::{DECK, ROAD, bridge, open_ground, profile};

fn facing_east(grid: Grid, start: impl Into<Spot>) -> Sim {
    let mut sim = Sim::new(&Map::new(grid, Vec::new()), start, &Config::default(), 1);
    sim.camera.yaw = Bearing::new(90.0);
    sim
}

/// Two metres short of x = 10, where the column changes from `near` to `far`.
fn before_edge(near: TerrainFloor, far: &[TerrainFloor]) -> Sim {
    let column = |x| if x < 10.0 { vec![near] } else { far.to_vec() };
    facing_east(profile(MadeFrom::Level, column), Point::new(8.0, 3.0))
}

#[test]
fn a_start_is_on_the_floor_nearest_its_height_or_else_the_highest() {
    let height = |start: Spot| facing_east(bridge(), start).truth().position.y;
    assert_eq!([ROAD, DECK, DECK.at.into()].map(height), [0.0, 4.0, 4.0]);
}

#[test]
fn a_ramp_is_walked_up_and_the_end_of_the_deck_is_fallen_off() {
    let mut sim = facing_east(bridge(), Point::new(0.8, 20.0));
    sim.play(&[Key::Forward], &[], 4.0);
    assert_eq!((sim.truth().position.y, sim.tally.wall_contacts), (4.0, 0));
    while sim.at().x < 30.4 {
        sim.play(&[Key::Forward], &[], TICK_S);
    }
    assert!(sim.truth().position.y > 3.0, "a fall takes time");
    sim.play(&[], &[], 0.7);
    let truth = sim.truth();
    assert_eq!((truth.position.y, truth.tally.deepest_fall_m), (0.0, 4.0));
}

#[test]
fn a_step_is_walked_a_ledge_is_jumped_and_a_wall_is_neither() {
    let gets_up = |height, tap: &[Key]| {
        let mut sim = before_edge(open_ground(0.0), &[open_ground(height)]);
        sim.play(&[Key::Forward], &[], 1.0);
        sim.play(&[Key::Forward], tap, 1.0);
        sim.at().x > 10.5
    };
    let heights = [0.5, 0.6, 1.2, 1.35];
    assert_eq!(
        heights.map(|it| gets_up(it, &[])),
        [true, false, false, false]
    );
    assert_eq!(
        heights.map(|it| gets_up(it, &[Key::Jump])),
        [true, true, true, false]
    );
}

#[test]
fn a_low_ceiling_bars_the_way_and_cuts_a_jump_short() {
    let under = |ceiling| TerrainFloor::level(0.0, ceiling, Surface::Ground);
    let mut sim = before_edge(under(2.0), &[under(1.7)]);
    sim.play(&[Key::Forward], &[Key::Jump], 0.15);
    let highest = |most: f64, _| {
        sim.play(&[Key::Forward], &[], TICK_S);
        most.max(sim.truth().position.y)
    };
    assert!((0.01..=0.21).contains(&(0..30).fold(0.0, highest)));
    assert!(sim.at().x < 10.0);
}

#[test]
fn water_and_the_edge_of_a_level_put_the_character_back() {
    let water = TerrainFloor::level(-3.0, f32::INFINITY, Surface::DeepWater);
    for far in [&[water][..], &[]] {
        let mut sim = before_edge(open_ground(0.0), far);
        sim.play(&[Key::Forward], &[], 2.0);
        let truth = sim.truth();
        assert_eq!((truth.tally.falls, truth.position.y), (1, 0.0));
        assert!(truth.position.x < 10.0);
    }
}

#[test]
fn a_steep_face_is_slid_down() {
    let column = |x: f32| {
        let height = (0.8 * 2.0 * (x - 9.5)).clamp(0.0, 8.0);
        let is_face = height > 0.0 && height < 8.0;
        let surface = if is_face {
            Surface::Steep
        } else {
            Surface::Ground
        };
        vec![TerrainFloor::level(height, f32::INFINITY, surface)]
    };
    let mut sim = facing_east(profile(MadeFrom::Level, column), Point::new(8.0, 3.0));
    sim.body.put(Point::new(13.0, 3.0), 8.0);
    sim.play(&[], &[], 5.0);
    assert_eq!(sim.truth().position.y, 0.0);
}

#[test]
fn a_rack_is_boarded_only_from_its_own_floor() {
    let map = Map::new(bridge(), vec![Rack::new(DECK.point3().unwrap(), 80.0)]);
    let prompt = |start| {
        Sim::new(&map, start, &Config::default(), 1)
            .truth()
            .hud
            .board_prompt
    };
    assert_eq!([DECK, ROAD].map(prompt), [true, false]);
}
