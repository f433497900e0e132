use std::fmt::Write;

use super::pack::Pack;
use super::*;
use crate::config::Config;

const RAMP: &str = include_str!("../../../fuzz/seeds/terrain/ramp.obj");
const DECK: &[u8] = include_bytes!("../../../fuzz/seeds/terrain/deck.nav");

fn half_metre() -> Meta {
    Meta {
        cell_size: 0.5,
        ..Meta::default()
    }
}

fn level(text: &str) -> Result<Grid, GridError> {
    obj::read(text, half_metre(), &Config::default().body, &|_, _| {})
}

fn unpacked(bytes: &[u8]) -> Result<Grid, GridError> {
    let pack = Pack::read(bytes, &|_, _| {})?;
    let zone = pack.zone("map01")?.clone();
    let in_world = |[u, v]: [f64; 2]| Point::new(u - 720.0, 630.0 - v) * (1.0 / 0.703125);
    pack.floors(&zone, in_world, half_metre(), &|_, _| {})
}

fn column(terrain: &Grid, x: f64, z: f64) -> Vec<(f32, f32, Surface)> {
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
        ("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3", "y is up"),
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
    assert_eq!(terrain.floors().unwrap().all().len(), 24 * 12 + 6 * 4);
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
            .contains("revision 6")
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
        terrain.floors().unwrap().plan().content_hash()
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
