use std::fmt::Write;

use super::obj::{Axes, Up};
use super::pack::Pack;
use super::*;
use crate::config::Config;

const RAMP: &str = include_str!("../../../fuzz/seeds/terrain/ramp.obj");
const DECK: &[u8] = include_bytes!("../../../fuzz/seeds/terrain/deck.nav");

pub(super) fn half_metre() -> Meta {
    Meta {
        cell_size: 0.5,
        ..Meta::default()
    }
}

fn level(text: &str) -> Result<Grid, GridError> {
    level_in(text, None, None)
}

fn level_in(text: &str, up: Option<Up>, metres_per_unit: Option<f64>) -> Result<Grid, GridError> {
    let axes = Axes {
        up,
        metres_per_unit,
    };
    obj::read(
        text,
        axes,
        half_metre(),
        &Config::default().body,
        &|_, _| {},
    )
}

fn face(corners: &[[f64; 3]]) -> String {
    let vertices = corners.iter().map(|[x, y, z]| format!("v {x} {y} {z}\n"));
    let indices = (1..=corners.len()).rev().map(|back| format!(" -{back}"));
    format!(
        "{}f{}\n",
        String::from_iter(vertices),
        String::from_iter(indices)
    )
}

/// Four walls with no roof, and a floor at each of `storeys`. Each corner is written as `written`.
fn building([x, top, z]: [f64; 3], storeys: &[f64], written: fn([f64; 3]) -> [f64; 3]) -> String {
    let plan = [[0.0, 0.0], [x, 0.0], [x, z], [0.0, z]];
    let floors = storeys.iter().map(|&y| plan.map(|[x, z]| [x, y, z]));
    let walls = (0..4).map(|side| {
        let [a, b] = [plan[side], plan[(side + 1) % 4]];
        [(a, 0.0), (b, 0.0), (b, top), (a, top)].map(|([x, z], y)| [x, y, z])
    });
    floors
        .chain(walls)
        .map(|it| face(&it.map(written)))
        .collect()
}

#[test]
fn a_concave_face_gains_no_floor_and_loses_no_door() {
    let notched = [
        [0, 0],
        [3, 0],
        [3, 3],
        [5, 3],
        [5, 0],
        [8, 0],
        [8, 4],
        [0, 4],
    ];
    let mut notched = notched.map(|corner| corner.map(f64::from));
    let yard = face(&[[0., 0., 0.], [8., 0., 0.], [8., 0., 8.], [0., 0., 8.]]);
    for turn in 0..16 {
        notched.rotate_left(1);
        if turn == 8 {
            notched.reverse();
        }
        let deck = level(&face(&notched.map(|[x, z]| [x, 0.0, z]))).unwrap();
        assert_eq!(deck.floors().unwrap().count(), 4 * (32 - 6), "{turn}");
        let wall = level(&(yard.clone() + &face(&notched.map(|[x, y]| [x, y, 4.2])))).unwrap();
        assert_eq!(column(&wall, 4.2, 4.2)[0], (0.0, 3.0, Surface::Ground));
        assert_eq!(column(&wall, 2.2, 4.2)[0].0, 4.0);
    }
}

#[test]
fn points_lines_and_faces_with_no_area_change_nothing() {
    let loose = "v 0 1 0\nv 2 1 2\nv 40 1 40\np -1\nl -1 -2\nf\nf -1\nf -1 -2\nf -1 -1 -2\nf -1 -2 -3 -2 -1";
    assert_eq!(
        level(&format!("{RAMP}\n{loose}")).unwrap(),
        level(RAMP).unwrap()
    );
}

#[test]
fn a_level_on_its_side_or_in_centimetres_is_refused_with_the_flag_that_mends_it() {
    type Written = fn([f64; 3]) -> [f64; 3];
    let ways: [(Written, _, _); 3] = [
        (|[x, y, z]| [x, -z, y], Some(Up::Z), None),
        (|at| at.map(|it| 100.0 * it), None, Some(0.01)),
        (
            |[x, y, z]| [x, -z, y].map(|it| 100.0 * it),
            Some(Up::Z),
            Some(0.01),
        ),
    ];
    for (size, storeys) in [
        ([12.0, 3.0, 9.0], &[0.0][..]),
        ([30.0, 4.0, 24.0], &[0.0, 4.0]),
    ] {
        let upright = level(&building(size, storeys, |at| at)).unwrap();
        for (written, up, scale) in ways {
            let text = building(size, storeys, written);
            let problem = level(&text).unwrap_err().to_string();
            let named = ["--up z", "--scale 0.01"].map(|flag| problem.contains(flag));
            assert_eq!(named, [up.is_some(), scale.is_some()], "{problem}");
            assert_eq!(level_in(&text, up, scale).unwrap(), upright);
        }
    }
}

#[test]
fn a_tall_or_narrow_level_is_not_doubted_and_the_users_word_settles_any_other() {
    for (size, storeys) in [
        ([10.0, 40.0, 10.0], &[0.0, 20.0, 40.0][..]),
        ([100.0, 20.0, 4.0], &[0.0]),
        ([10.0, 12.0, 3.0], &[0.0, 3.0, 6.0, 9.0]),
        ([30.0, 4.0, 0.9], &[0.0, 4.0]),
        ([400.0, 30.0, 8.0], &[0.0]),
    ] {
        level(&building(size, storeys, |at| at)).unwrap();
    }
    let slot = building([400.0, 120.0, 2.0], &[0.0], |at| at);
    assert!(level_in(&slot, Some(Up::Y), None).is_err());
    assert!(level_in(&slot, None, Some(1.0)).is_err());
    level_in(&slot, Some(Up::Y), Some(1.0)).unwrap();
}

#[test]
fn too_many_floors_are_refused_before_any_is_made() {
    let plain = |side: f64, y| face(&[[0., y, 0.], [side, y, 0.], [side, y, side], [0., y, side]]);
    let storeys = (0..30).map(|storey| plain(900.0, f64::from(storey)));
    let made = &|_, _| panic!("floors are being made");
    for (text, words) in [
        (plain(5000.0, 0.0), "--scale 0.01"),
        (storeys.collect(), "floors; crop it"),
    ] {
        let body = Config::default().body;
        let problem = obj::read(&text, Axes::default(), half_metre(), &body, made).unwrap_err();
        assert!(problem.to_string().contains(words), "{problem}");
    }
    let pack = Pack::read(DECK, &|_, _| {}).unwrap();
    let vast = |[u, v]: [f64; 2]| Point::new(u * 600.0, v * 1200.0);
    let problem = pack.floors(pack.zone("map01").unwrap(), vast, half_metre(), made);
    assert!(problem.unwrap_err().to_string().contains("floors; crop it"));
}

fn unpacked(bytes: &[u8]) -> Result<Grid, GridError> {
    let pack = Pack::read(bytes, &|_, _| {})?;
    let zone = pack.zone("map01")?.clone();
    let in_world = |[u, v]: [f64; 2]| Point::new(u - 720.0, 630.0 - v) * (1.0 / 0.703125);
    pack.floors(&zone, in_world, half_metre(), &|_, _| {})
}

/// Whether the usual body, one cell wide, walks between the floors that are nearest to two points.
pub(super) fn walks(terrain: &Grid, from: [f32; 3], to: [f32; 3]) -> bool {
    let body = Config::default().body;
    let beside = |cell: Cell, steps: &[(i32, i32)]| {
        let cells = steps.iter().map(|&(rows, cols)| cell.offset(rows, cols));
        let floors = cells.flat_map(|cell| terrain.column(cell).iter().map(move |&it| (cell, it)));
        Vec::from_iter(floors.filter(|(_, floor)| floor.holds(&body)))
    };
    let [start, goal] = [from, to].map(point).map(|at| {
        let off = |(cell, floor): &(Cell, TerrainFloor)| {
            terrain.centre(*cell).distance(at.ground()) + (floor.height_m() - at.y).abs()
        };
        let round = Vec::from_iter((0..9).map(|index| (index / 3 - 1, index % 3 - 1)));
        let near = beside(terrain.cell_at(at.ground()), &round).into_iter();
        near.min_by(|a, b| off(a).total_cmp(&off(b))).unwrap()
    });
    let (mut reached, mut next) = (vec![start], 0);
    while let Some(&(cell, floor)) = reached.get(next) {
        for other in beside(cell, &[(0, 1), (1, 0), (0, -1), (-1, 0)]) {
            if floor.joins(&other.1, &body) && !reached.contains(&other) {
                reached.push(other);
            }
        }
        next += 1;
    }
    reached.contains(&goal)
}

pub(super) fn column(terrain: &Grid, x: f64, z: f64) -> Vec<(f32, f32, Surface)> {
    let floors = terrain.column(terrain.cell_at(Point::new(x, z)));
    Vec::from_iter(floors.iter().map(|it| (it.height, it.ceiling, it.surface)))
}

#[test]
fn a_deck_and_the_yard_under_it_are_two_floors_of_one_column() {
    use Surface::Ground;
    let (terrain, sky) = (level(RAMP).unwrap(), f32::INFINITY);
    assert_eq!(
        column(&terrain, 6.2, 2.2),
        [(0.0, 3.0, Ground), (3.0, sky, Ground)]
    );
    assert_eq!(
        column(&terrain, 3.2, 2.2),
        [(0.0, 1.5, Ground), (1.875, sky, Ground)]
    );
    // A face that ends on the edge of a cell is not in the next.
    assert_eq!(column(&terrain, 7.2, 2.2), [(0.0, sky, Ground)]);
    assert_eq!(column(&terrain, 8.2, 2.2), []);
    assert_eq!(
        level(&RAMP.replace("f 1 2 3 4", "f 4 3 \\\r\n2 1 # turned over")).unwrap(),
        terrain
    );
}

#[test]
fn a_wall_of_no_thickness_leaves_no_gap_at_any_slant() {
    for seed in 0..100 {
        let mut random = fastrand::Rng::with_seed(seed);
        // Some run along the edges of cells, or through their corners.
        let [south, north] = [(); 2].map(|()| match seed % 2 {
            0 => f64::from(random.u8(2..6)),
            _ => 2.0 + 4.0 * random.f64(),
        });
        let mut text = "v 0 0 0\nv 8 0 0\nv 8 0 6\nv 0 0 6\nf 1 2 3 4\n".to_owned();
        writeln!(
            text,
            "v {south} 0 0\nv {north} 0 6\nv {north} 2 6\nv {south} 2 0\nf 5 6 7 8"
        )
        .unwrap();
        let terrain = level(&text).unwrap();
        let is_open = |cell: &Cell| {
            terrain
                .column(*cell)
                .first()
                .is_some_and(|it| it.height == 0.0)
        };
        let (mut reached, mut next) = (vec![Cell::new(0, 0)], 0);
        while let Some(&cell) = reached.get(next) {
            for side in
                [(0, 1), (1, 0), (0, -1), (-1, 0)].map(|(rows, cols)| cell.offset(rows, cols))
            {
                if is_open(&side) && !reached.contains(&side) {
                    reached.push(side);
                }
            }
            next += 1;
        }
        assert!(
            reached.len() >= 36 && !reached.contains(&Cell::new(0, 15)),
            "seed {seed}"
        );
    }
}

#[test]
fn any_jumble_of_faces_makes_sound_floors_for_any_body_and_cell() {
    for seed in 0..60 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let mut text = face(&[[0., 0., 0.], [9., 0., 0.], [9., 0., 9.], [0., 0., 9.]]);
        for _ in 0..40 {
            let middle = [9.0, 3.0, 9.0].map(|most| most * random.f64());
            let sizes = [3.0, 3.0 * random.f64().powi(3), 3.0];
            let corner = |_| [0, 1, 2].map(|it| middle[it] + sizes[it] * (random.f64() - 0.5));
            text += &face(&[0; 3].map(corner));
        }
        let mut body = Config::default().body;
        (body.radius_m, body.step_m) = (0.15 + 0.4 * random.f64(), random.f64());
        body.height_m = 0.1 + 2.0 * random.f64();
        let meta = Meta {
            cell_size: 0.2 + random.f64(),
            ..Meta::default()
        };
        let made = obj::read(&text, Axes::default(), meta, &body, &|_, _| {});
        assert!(made.is_ok(), "seed {seed}: {made:?}");
    }
}

#[test]
fn a_slope_past_the_limit_is_steep() {
    for (rise, surface) in [
        (3.9, Surface::Ground),
        (4.0, Surface::Ground),
        (4.1, Surface::Steep),
    ] {
        let text =
            format!("v 0 0 0\nv 4 {rise} 0\nv 4 {rise} 4\nv 0 0 4\nf 1 2 3 4\nv -2 0 0\nf 5 1 4");
        assert_eq!(
            column(&level(&text).unwrap(), 2.2, 2.2)[0].2,
            surface,
            "{rise}"
        );
    }
}

#[test]
fn a_bad_level_is_refused_by_name() {
    for (text, words) in [
        ("", "no faces"),
        ("v 1 2\n", "line 1: a vertex needs three"),
        ("v 0 0 0\nv 1 x 0", "line 2: \"x\" is not a number"),
        ("v 0 0 0\nf 1 1 0", "names no vertex"),
        ("v 0 0 0\nf 1 1 9", "vertex 9, and there are only 1"),
        ("v 0 0 nan\nf 1 1 1", "not a point"),
        ("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3", "--up z"),
        (&format!("v 0 0 0\nf{}", " 1".repeat(20_000)), "up to 20000"),
        ("v 0 0 0\nv 9e5 0 0\nv 0 0 9e5\nf 1 2 3", "past the limit"),
        (
            &format!("v 0 0 0\nv 5e3 0 0\nv 0 0 5e3\n{}", "f 1 2 3\n".repeat(20)),
            "cover more than",
        ),
    ] {
        let problem = level(text).unwrap_err().to_string();
        assert!(problem.contains(words), "{text}: {problem}");
    }
}

#[test]
fn a_pack_has_its_deck_and_water_and_no_crack() {
    use Surface::{DeepWater, Ground};
    let (terrain, sky) = (unpacked(DECK).unwrap(), f32::INFINITY);
    assert_eq!(
        column(&terrain, 3.2, 3.2),
        [(10.0, 14.0, Ground), (14.0, sky, Ground)]
    );
    assert_eq!(column(&terrain, 10.0, 3.2), [(10.0, sky, DeepWater)]);
    assert_eq!(terrain.floors().unwrap().count(), 24 * 12 + 6 * 4);
}

#[test]
fn a_pack_that_is_changed_or_cut_anywhere_is_refused_or_gives_the_same_shape() {
    let whole = unpacked(DECK).unwrap();
    let shape = |terrain: &Grid| {
        Vec::from_iter(
            terrain
                .floors()
                .unwrap()
                .placed()
                .map(|it| (it.0, it.1.height)),
        )
    };
    for index in 0..DECK.len() {
        assert!(unpacked(&DECK[..index]).is_err(), "cut at {index}");
        let mut changed = DECK.to_vec();
        changed[index] ^= 0x10;
        assert!(
            unpacked(&changed)
                .ok()
                .is_none_or(|it| shape(&it) == shape(&whole)),
            "byte {index}"
        );
    }
    let mut newer = DECK.to_vec();
    newer[4] = 6;
    assert!(
        unpacked(&newer)
            .unwrap_err()
            .to_string()
            .contains("version 6, and this gridpilot reads up to version 5")
    );
}

#[test]
fn a_terrain_is_read_as_it_was_written_and_version_1_still_opens() {
    let terrain = level(RAMP).unwrap();
    assert_eq!(Grid::from_bytes(&terrain.to_npz()).unwrap(), terrain);
    let mut painted = terrain.clone();
    painted.set(Cell::new(1, 1), Terrain::Blocked);
    assert_eq!(Grid::from_bytes(&painted.to_npz()).unwrap(), painted);
    assert_ne!(
        terrain.content_hash(),
        Grid::new(
            terrain.rows(),
            terrain.cols(),
            terrain.bytes(),
            half_metre()
        )
        .unwrap()
        .content_hash()
    );

    let sample = Grid::load("tests/formats/terrain-1.terrain.npz").unwrap();
    let sky = f32::INFINITY;
    assert_eq!(
        column(&sample, -9.9, 20.1),
        [(1.0, 3.5, Surface::Ground), (4.0, sky, Surface::Steep)]
    );
    assert_eq!(
        column(&sample, -8.9, 20.6),
        [(-2.0, sky, Surface::DeepWater)]
    );
}

#[test]
fn floors_that_overlap_or_lie_outside_are_refused() {
    let terrain = level(RAMP).unwrap();
    let shape = [terrain.rows() as u64, terrain.cols() as u64];
    let spoilers: [fn(&mut Vec<PlacedFloor>); 4] = [
        |floors| floors.swap(0, 1),
        |floors| floors[1].0 = 0,
        |floors| floors[3].1.height = f32::NAN,
        |floors| floors.last_mut().unwrap().0 = u32::MAX,
    ];
    for spoil in spoilers {
        let mut floors = Vec::from_iter(terrain.floors().unwrap().placed());
        spoil(&mut floors);
        assert!(Grid::of_floors(half_metre(), shape, MadeFrom::Level, &floors).is_err());
    }
}
