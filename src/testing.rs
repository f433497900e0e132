//! Helpers for unit tests.

use std::path::{Path, PathBuf};

use crate::geo::{Point, Point3, Spot};
use crate::grid::terrain::{LinkKind, MadeFrom, Surface, TerrainFloor, TerrainLink};
use crate::grid::{Grid, Meta};

/// The middle of the deck of [`bridge`], and the road under it.
pub(crate) const DECK: Spot = Spot::new(Point::new(20.5, 20.5), Some(4.0));
pub(crate) const ROAD: Spot = Spot::new(DECK.at, Some(0.0));

/// A terrain of 40 by 40 m. Between z = 18 and 22 a ramp rises from x = 2 to a deck, which ends
/// at x = 30. There is a pond at 0, 0, a steep patch at 39, 0, and a hill from z = 26 north.
pub(crate) fn bridge() -> Grid {
    let open = |height, surface| TerrainFloor::level(height, f32::INFINITY, surface);
    let slope = |height| TerrainFloor {
        rise_cm: 50,
        ..open(height, Surface::Ground)
    };
    let column = |row: u32, col: u32| match (row, col) {
        (18..22, 2..10) => vec![slope((col - 1) as f32 / 2.0)],
        (18..22, 10..30) => vec![
            TerrainFloor::level(0.0, 3.5, Surface::Ground),
            open(4.0, Surface::Ground),
        ],
        (0..6, 0..6) => vec![open(0.0, Surface::DeepWater)],
        (0..6, 34..) => vec![open(0.0, Surface::Steep)],
        (26.., _) => vec![slope((row - 25) as f32 / 2.0)],
        _ => vec![open(0.0, Surface::Ground)],
    };
    let floors = (0..1600).flat_map(|cell| {
        column(cell / 40, cell % 40)
            .into_iter()
            .map(move |it| (cell, it))
    });
    let meta = Meta {
        map_name: "bridge".into(),
        ..Meta::default()
    };
    Grid::of_floors(meta, [40, 40], MadeFrom::Level, &Vec::from_iter(floors)).unwrap()
}

/// A level of 40 by 6 m in half-metre cells, whose columns depend only on how far east they are.
pub(crate) fn profile(made_from: MadeFrom, column: impl Fn(f32) -> Vec<TerrainFloor>) -> Grid {
    let floors = (0..12 * 80).flat_map(|cell| {
        let own = column((cell % 80) as f32 / 2.0);
        own.into_iter().map(move |it| (cell, it))
    });
    let meta = Meta {
        cell_size: 0.5,
        ..Meta::default()
    };
    Grid::of_floors(meta, [12, 80], made_from, &Vec::from_iter(floors)).unwrap()
}

/// What joins the two halves of [`linked`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Linked {
    /// Over 10 m of deep water.
    Plank,
    /// Up a cliff of 8 m.
    Ladder,
    /// Through a wall.
    Door,
    /// Up that cliff in 4 s.
    Lift,
}

impl Linked {
    pub const ALL: [Self; 4] = [Self::Plank, Self::Ladder, Self::Door, Self::Lift];
}

/// A [`profile`] that is cut in two at x = 15, with one link from just before that, along z = 3.
pub(crate) fn linked(kind: Linked) -> Grid {
    let (end_x, y) = match kind {
        Linked::Plank => (25.0, 0.0),
        Linked::Door => (17.0, 0.0),
        Linked::Ladder | Linked::Lift => (15.5, 8.0),
    };
    let grid = profile(MadeFrom::Navmesh, |x| match x {
        ..15.0 => vec![open_ground(0.0)],
        _ if x >= end_x => vec![open_ground(y)],
        _ if kind == Linked::Plank => {
            vec![TerrainFloor::level(0.0, f32::INFINITY, Surface::DeepWater)]
        }
        _ => Vec::new(),
    });
    let link = TerrainLink {
        ends: [(14.6, 0.0), (end_x + 0.4, y)]
            .map(|(x, y)| Point3::new(f64::from(x), y.into(), 3.0)),
        is_two_way: kind != Linked::Lift,
        kind: match kind {
            Linked::Lift => LinkKind::Lift { seconds: 4.0 },
            _ => LinkKind::Passage { cost_factor: 1.0 },
        },
    };
    grid.with_links(vec![link]).unwrap()
}

/// Ground under the sky.
pub(crate) fn open_ground(height: f32) -> TerrainFloor {
    TerrainFloor::level(height, f32::INFINITY, Surface::Ground)
}

/// The file at `path` under `../shared`, which holds other people's maps and screenshots.
pub(crate) fn shared(path: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../shared")
        .join(path);
    assert!(path.exists(), "this test needs {}", path.display());
    path
}
