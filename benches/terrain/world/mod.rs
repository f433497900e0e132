//! A made-up world with `map02`'s outline, as the triangles of a navigation mesh.

mod land;
mod noise;
mod passages;

use std::collections::HashSet;

use gridpilot::geo::{Point, Point3};
use gridpilot::grid::Grid;

use crate::common::data;
use land::{Cover, Land};
use noise::{chance, square};
use passages::{HEADROOM_M, Passage};

/// As many as MaaEnd's pack has.
const TRIANGLES: f64 = 5.5e6;
/// The side of the squares that are each cut in two, in metres, which gives about that many.
const PITCH_M: f64 = 0.8;
/// A square whose corners differ by more than this share of its side is a cliff, and left out.
const STEEPEST: f64 = 0.95;
/// Triangles are listed tile by tile, as Recast makes them. A tile's side, in squares.
const TILE: usize = 64;

#[derive(Default)]
pub struct World {
    pub vertices: Vec<Point3>,
    /// Anticlockwise, seen from above.
    pub triangles: Vec<[u32; 3]>,
    pub is_deep_water: Vec<bool>,
}

impl World {
    /// With `share` of the area and of the triangles.
    pub fn new(share: f64) -> Self {
        let outline = Grid::load(data("endfield/grids/map02_4.grid.npz")).expect("a grid");
        let land = Land::new(&outline, share.sqrt());
        let passages = passages::scatter(&land, share);
        let first_count = Self::of(&land, &passages, PITCH_M).triangles.len() as f64;
        let pitch_m = PITCH_M * (first_count / (TRIANGLES * share)).sqrt();
        Self::of(&land, &passages, pitch_m)
    }

    fn of(land: &Land, passages: &[Passage], pitch_m: f64) -> Self {
        let mut world = Self::default();
        let mouths = mouths(land, passages, pitch_m);
        let place = |col: f64, row: f64| land.min + Point::new(col, row) * pitch_m;
        let corner = |col: usize, row: usize| {
            let nudge = |seed| 0.5 * (chance(seed, [col as i64, row as i64]) - 0.5);
            let at = place(col as f64 + nudge(40), row as f64 + nudge(41));
            Point3::new(at.x, land.height(at), at.z)
        };
        let cover = |col: usize, row: usize| match mouths.contains(&[col as i64, row as i64]) {
            true => Cover::Nothing,
            false => land.cover(place(col as f64 + 0.5, row as f64 + 0.5)),
        };
        let squares = [land.size.x, land.size.z].map(|metres| (metres / pitch_m) as usize);
        world.add_sheet(squares, STEEPEST * pitch_m, corner, cover);
        for passage in passages {
            let squares = [passage.widest_m(), passage.length_m].map(|m| (m / pitch_m) as usize);
            let [cols, rows] = squares.map(|count| count as f64);
            let corner = |col, row| passage.at(row as f64 / rows, 2.0 * col as f64 / cols - 1.0);
            world.add_sheet(squares, f64::INFINITY, corner, |_, _| Cover::Ground);
        }
        world
    }

    /// Adds two triangles for each square of a lattice that has a cover and is not too steep.
    fn add_sheet(
        &mut self,
        [cols, rows]: [usize; 2],
        most_rise_m: f64,
        corner: impl Fn(usize, usize) -> Point3,
        cover: impl Fn(usize, usize) -> Cover,
    ) {
        let mut indices = vec![None; (cols + 1) * (rows + 1)];
        let mut squares = Vec::from_iter((0..cols * rows).map(|it| (it % cols, it / cols)));
        squares.sort_by_key(|(col, row)| (row / TILE, col / TILE));
        for (col, row) in squares {
            let cover = cover(col, row);
            if cover == Cover::Nothing {
                continue;
            }
            let around = [
                (col, row),
                (col + 1, row),
                (col + 1, row + 1),
                (col, row + 1),
            ];
            let [a, b, c, d] = around.map(|(col, row)| {
                *indices[row * (cols + 1) + col].get_or_insert_with(|| {
                    self.vertices.push(corner(col, row));
                    self.vertices.len() as u32 - 1
                })
            });
            let heights = [a, b, c, d].map(|index| self.vertices[index as usize].y);
            if heights
                .iter()
                .any(|high| heights.iter().any(|low| high - low > most_rise_m))
            {
                continue;
            }
            self.triangles
                .extend(match chance(42, [col as i64, row as i64]) < 0.5 {
                    true => [[a, b, c], [a, c, d]],
                    false => [[a, b, d], [b, c, d]],
                });
            self.is_deep_water.extend([cover == Cover::DeepWater; 2]);
        }
    }
}

/// The squares of the ground that a passage is too near to for a body to fit between them.
fn mouths(land: &Land, passages: &[Passage], pitch_m: f64) -> HashSet<[i64; 2]> {
    let mut squares = HashSet::new();
    for passage in passages {
        let steps = (4.0 * passage.length_m) as i32;
        // The rim is left, so that no crack opens between the two.
        for (step, across) in (6..steps - 6).flat_map(|step| (-7..=7).map(move |it| (step, it))) {
            let at = passage.at(f64::from(step) / f64::from(steps), f64::from(across) / 8.0);
            if (at.y - land.height(at.ground())).abs() < HEADROOM_M {
                squares.insert(square(at.ground() - land.min, pitch_m).0);
            }
        }
    }
    squares
}
