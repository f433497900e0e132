//! The surface: hills, cliffs, ledges, water, rocks and buildings, inside `map02`'s outline.

use gridpilot::geo::Point;
use gridpilot::grid::{Cell, Grid, Terrain};

use super::noise::{between, chance, square, swell};

/// How finely the uplands follow the outline's blocked cells, in metres.
const UPLAND_SQUARE_M: f64 = 16.0;
const ROCK_SQUARE_M: f64 = 13.0;
const BLOCK_M: f64 = 26.0;

/// A seed for each thing that varies.
#[derive(Clone, Copy)]
enum Seed {
    Hills = 1,
    Cliffs,
    Ledges,
    Ramps,
    Rivers,
    Lakes,
    Ridges,
    Towns,
    Rocks = 20,
    Buildings = 30,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Cover {
    Ground,
    DeepWater,
    /// Out of the outline, or a rock or a building.
    Nothing,
}

pub struct Land<'a> {
    outline: &'a Grid,
    /// Of the outline. What is in it keeps its size.
    scale: f64,
    pub min: Point,
    pub size: Point,
    /// The share of blocked cells around each corner of a coarse lattice.
    uplands: Vec<Vec<f64>>,
}

impl<'a> Land<'a> {
    pub fn new(outline: &'a Grid, scale: f64) -> Self {
        let cell_m = outline.meta().cell_size * scale;
        let mut land = Self {
            outline,
            scale,
            min: outline.meta().origin.ground() * scale,
            size: Point::new(outline.cols() as f64, outline.rows() as f64) * cell_m,
            uplands: Vec::new(),
        };
        let blocked_share = |col: usize, row: usize| {
            let samples = (0..64).map(|it| {
                let within = Point::new(f64::from(it % 8), f64::from(it / 8)) * 0.125;
                let at = Point::new(col as f64 - 0.5, row as f64 - 0.5) + within;
                land.outline_at(land.min + at * UPLAND_SQUARE_M)
            });
            samples.filter(|&it| it != Some(Terrain::Free)).count() as f64 / 64.0
        };
        let [cols, rows] = [land.size.x, land.size.z].map(|m| (m / UPLAND_SQUARE_M) as usize + 2);
        let row = |row| (0..cols).map(|col| blocked_share(col, row)).collect();
        land.uplands = (0..rows).map(row).collect();
        land
    }

    fn outline_at(&self, at: Point) -> Option<Terrain> {
        let cell: Cell = self.outline.cell_at(at * self.scale.recip());
        (self.outline.terrain(cell)).filter(|&terrain| terrain != Terrain::Unknown)
    }

    pub fn contains(&self, at: Point) -> bool {
        self.outline_at(at).is_some()
    }

    /// From 0 where the game is played to 1 on the heights around.
    fn upland(&self, at: Point) -> f64 {
        let (square, across) = square(at - self.min, UPLAND_SQUARE_M);
        let share = |[col, row]: [i64; 2]| {
            let row = self.uplands.get(row as usize);
            *row.and_then(|row| row.get(col as usize)).unwrap_or(&1.0)
        };
        between(share, square, across)
    }

    pub fn height(&self, at: Point) -> f64 {
        // Each step up is sheer, but for the stretches where it is a ramp.
        let ramp = (swell(Seed::Ramps as u64, at, 45.0) - 0.2).clamp(1e-9, 0.1) * 10.0;
        let step = |field: f64, width: f64| (field / (width * ramp) + 0.5).clamp(0.0, 1.0);
        let cliffs = swell(Seed::Cliffs as u64, at, 210.0);
        100.0
            + 26.0 * swell(Seed::Hills as u64, at, 230.0)
            + 4.0 * step(self.upland(at) - 0.5, 1.0)
            + 7.0 * step(cliffs - 0.3, 0.16)
            + 1.0 * step(swell(Seed::Ledges as u64, at, 90.0) - 0.35, 0.1)
    }

    pub fn cover(&self, at: Point) -> Cover {
        if !self.contains(at) {
            return Cover::Nothing;
        }
        let is_upland = self.upland(at) > 0.5;
        let is_river = swell(Seed::Rivers as u64, at, 420.0).abs() < 0.018;
        if is_river || is_upland && swell(Seed::Lakes as u64, at, 140.0) > 0.5 {
            return Cover::DeepWater;
        }
        let is_built_on = match is_upland {
            true => is_ridge(at),
            false => is_building(at),
        };
        match is_built_on || is_rock(at) {
            true => Cover::Nothing,
            false => Cover::Ground,
        }
    }
}

/// Long winding crests, with a pass here and there.
fn is_ridge(at: Point) -> bool {
    swell(Seed::Ridges as u64, at, 120.0).abs() < 0.04 - 0.12 * swell(Seed::Ramps as u64, at, 70.0)
}

/// Trees and boulders, from 1 to 8 m across.
fn is_rock(at: Point) -> bool {
    let (square, [east, north]) = square(at, ROCK_SQUARE_M);
    let [is_there, size, x, z] = [0, 1, 2, 3].map(|it| chance(Seed::Rocks as u64 + it, square));
    let radius = 0.04 + 0.27 * size * size;
    let middle = |share: f64| radius + share * (1.0 - 2.0 * radius);
    is_there < 0.55 && (east - middle(x)).hypot(north - middle(z)) < radius
}

/// Blocks of a town, with streets between them.
fn is_building(at: Point) -> bool {
    let (block, [east, north]) = square(at, BLOCK_M);
    let corner = Point::new(block[0] as f64, block[1] as f64) * BLOCK_M;
    let margin = |side: u64| 0.05 + 0.27 * chance(Seed::Buildings as u64 + side, block);
    (margin(0)..1.0 - margin(1)).contains(&east)
        && (margin(2)..1.0 - margin(3)).contains(&north)
        && swell(Seed::Towns as u64, corner, 260.0) > 0.0
}
