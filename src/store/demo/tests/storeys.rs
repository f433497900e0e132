//! Makes the demo's terrain: its flat grid at y = 0, with a bridge, a tower and a cave.
//!
//! They stand in cells that the flat grid has blocked, and a wall is left round each, so
//! that routes on the ground are as they are on that grid.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::geo::Point;
use crate::grid::terrain::{MadeFrom, Surface, TerrainFloor};
use crate::grid::{Cell, Grid, Terrain};

/// From a floor to the ceiling of the one under it.
const THICKNESS_M: f32 = 0.5;
const CAVE_HEADROOM_M: f32 = 4.0;

pub fn terrain(flat: &Grid) -> Grid {
    let mut site = Site {
        flat,
        columns: BTreeMap::new(),
    };
    for (terrain, surface) in [
        (Terrain::Free, Surface::Ground),
        (Terrain::Unknown, Surface::Unknown),
    ] {
        let column = |cell| {
            (
                cell,
                vec![TerrainFloor {
                    surface,
                    ..level(0)
                }],
            )
        };
        site.columns.extend(flat.cells_of(terrain).map(column));
    }
    site.bridge();
    site.tower();
    site.cave();

    let mut placed = Vec::new();
    for (cell, mut floors) in site.columns {
        floors.sort_by(|a, b| f64::total_cmp(&a.height_m(), &b.height_m()));
        for above in 1..floors.len() {
            let underside = floors[above].height - THICKNESS_M;
            floors[above - 1].ceiling = floors[above - 1].ceiling.min(underside);
        }
        let index = cell.row as u32 * flat.cols() as u32 + cell.col as u32;
        placed.extend(floors.into_iter().map(|floor| (index, floor)));
    }
    let shape = [flat.rows() as u64, flat.cols() as u64];
    Grid::of_floors(flat.meta().clone(), shape, MadeFrom::Columns, &placed).unwrap()
}

fn level(height_cm: i32) -> TerrainFloor {
    TerrainFloor::level(height_cm as f32 / 100.0, f32::INFINITY, Surface::Ground)
}

/// The cell of a ramp that ends `cells` from where the ramp is at y = 0.
fn ramp(cells: i32, rise_cm: u8) -> TerrainFloor {
    TerrainFloor {
        rise_cm,
        ..level(cells * i32::from(rise_cm))
    }
}

struct Site<'a> {
    flat: &'a Grid,
    columns: BTreeMap<Cell, Vec<TerrainFloor>>,
}

impl Site<'_> {
    /// Adds a floor to each column of a rectangle. `floor` is given its south-west corner.
    fn lay(&mut self, xs: Range<i32>, zs: Range<i32>, floor: impl Fn(i32, i32) -> TerrainFloor) {
        for (x, z) in xs.flat_map(|x| zs.clone().map(move |z| (x, z))) {
            let cell = self.flat.cell_at(Point::new(x.into(), z.into()));
            self.columns.entry(cell).or_default().push(floor(x, z));
        }
    }

    /// Over the town's west street, with a ramp through the house on each side.
    fn bridge(&mut self) {
        self.lay(-177..-172, -15..-5, |_, z| ramp(z + 16, 45));
        self.lay(-177..-172, -5..5, |_, _| level(450));
        self.lay(-177..-172, 5..15, |_, z| ramp(15 - z, 45));
    }

    /// In the ridge: a door and a hall, stairs to a storey over it, and a ledge that ends above the hall.
    fn tower(&mut self) {
        self.lay(-44..-40, 75..79, |_, _| level(0));
        self.lay(-47..-33, 79..86, |_, _| level(0));
        self.lay(-37..-33, 86..91, |_, _| level(0));
        self.lay(-47..-37, 87..91, |x, _| level(40 * (-37 - x)));
        self.lay(-51..-47, 86..91, |_, _| level(400));
        self.lay(-51..-45, 79..86, |_, _| level(400));
        self.lay(-45..-39, 79..86, |_, _| level(500));
    }

    /// From a mouth in the ridge, down a ramp, to a chamber under the field.
    fn cave(&mut self) {
        let roofed = |floor: TerrainFloor| TerrainFloor {
            ceiling: floor.height + CAVE_HEADROOM_M,
            ..floor
        };
        self.lay(-63..-59, 77..88, |_, _| roofed(level(0)));
        self.lay(-78..-63, 84..88, |x, _| roofed(ramp(x + 64, 40)));
        self.lay(-82..-78, 72..88, |_, _| roofed(level(-600)));
        self.lay(-92..-72, 60..72, |_, _| roofed(level(-600)));
    }
}
