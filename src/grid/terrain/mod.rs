//! Terrains: maps whose columns hold any number of floors, and the surfaces that they are made of.

mod file;
mod mesh;
pub(crate) mod obj;
pub(crate) mod pack;
mod sampling;
mod solids;
#[cfg(test)]
mod tests;

pub(super) use file::has_floors;
pub(crate) use file::is_terrain;
pub(crate) use mesh::Progress;

use super::error::{GridError, refuse};
use super::{Cell, Meta};
use crate::files::limits;
use crate::geo::{MAX_COORDINATE_M, Point, Point3, is_coordinate};

/// What a floor is made of, the best to stand on first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
pub(crate) enum Surface {
    Ground = 0,
    /// Too steep to stand on, or the top of a thin wall.
    Steep = 1,
    DeepWater = 2,
    /// Harmful, or out of bounds.
    Forbidden = 3,
}

impl Surface {
    pub const ALL: [Self; 4] = [Self::Ground, Self::Steep, Self::DeepWater, Self::Forbidden];
}

/// A surface in one column, and the open space above it. Heights are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TerrainFloor {
    /// Its row times the number of columns, plus its column.
    pub cell: u32,
    pub height: f32,
    /// Infinite under the sky.
    pub ceiling: f32,
    pub surface: Surface,
}

/// Where a terrain's columns lie.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Frame {
    pub meta: Meta,
    pub rows: u32,
    pub cols: u32,
}

impl Frame {
    fn new(meta: Meta, rows: u64, cols: u64) -> Result<Self, GridError> {
        if !limits::CELL_SIZE_M.contains(&meta.cell_size) {
            refuse!("the cell size must be from 0.001 to 1000 metres");
        }
        let sides = 1..=limits::GRID_SIDE as u64;
        if !sides.contains(&rows)
            || !sides.contains(&cols)
            || rows * cols > limits::TERRAIN_COLUMNS as u64
        {
            refuse!(
                "a terrain of {rows} by {cols} cells is empty, or past the limit of {} cells, {} a side; \
                 crop it or use larger cells",
                limits::TERRAIN_COLUMNS,
                limits::GRID_SIDE
            );
        }
        let span = Point::new(cols as f64, rows as f64) * meta.cell_size;
        if !meta.origin.is_valid() || !(meta.origin.ground() + span).is_valid() {
            refuse!("a terrain must lie within {MAX_COORDINATE_M} m of 0");
        }
        Ok(Self {
            meta,
            rows: rows as u32,
            cols: cols as u32,
        })
    }

    fn cell_at(&self, point: Point) -> Cell {
        let cells = (point - self.meta.origin.ground()) * self.meta.cell_size.recip();
        Cell::new(cells.z.floor() as i32, cells.x.floor() as i32)
    }

    fn index(&self, cell: Cell) -> Option<u32> {
        let (row, col) = (cell.row as u32, cell.col as u32);
        (row < self.rows && col < self.cols).then(|| row * self.cols + col)
    }
}

/// A terrain. Only its floors take up memory.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FloorMap {
    frame: Frame,
    /// By cell, and then from the lowest.
    floors: Vec<TerrainFloor>,
}

impl FloorMap {
    fn new(frame: Frame, floors: Vec<TerrainFloor>) -> Result<Self, GridError> {
        let columns = frame.rows * frame.cols;
        let is_sound = |it: &TerrainFloor| {
            it.cell < columns && is_coordinate(it.height.into()) && it.ceiling > it.height
        };
        if let Some(index) = floors.iter().position(|floor| !is_sound(floor)) {
            refuse!("floor {index} lies outside the terrain, or has no height or no room above it");
        }
        let is_in_order = |pair: &[TerrainFloor]| {
            (pair[0].cell, pair[0].ceiling) <= (pair[1].cell, pair[1].height)
        };
        if let Some(index) = floors.windows(2).position(|pair| !is_in_order(pair)) {
            refuse!(
                "floor {index} is out of order, or reaches into the next; sort them by cell and height"
            );
        }
        Ok(Self { frame, floors })
    }

    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    pub fn floors(&self) -> &[TerrainFloor] {
        &self.floors
    }

    /// The floors of the column at `cell`, from the lowest.
    pub fn column(&self, cell: Cell) -> &[TerrainFloor] {
        let Some(index) = self.frame.index(cell) else {
            return &[];
        };
        let onward = &self.floors[self.floors.partition_point(|floor| floor.cell < index)..];
        &onward[..onward
            .iter()
            .take_while(|floor| floor.cell == index)
            .count()]
    }

    /// Whether there is ground, at any height, within `reach_m` of `point` along each axis.
    pub fn has_ground_near(&self, point: Point, reach_m: f64) -> bool {
        let corner = Point::new(reach_m, reach_m);
        let [low, high] = [point - corner, point + corner].map(|at| self.frame.cell_at(at));
        let is_near = |floor: &TerrainFloor| floor.surface == Surface::Ground;
        let mut cells = (low.row..=high.row)
            .flat_map(|row| (low.col..=high.col).map(move |col| Cell::new(row, col)));
        cells.any(|cell| self.column(cell).iter().any(is_near))
    }
}

fn point(vertex: [f32; 3]) -> Point3 {
    Point3::new(vertex[0].into(), vertex[1].into(), vertex[2].into())
}
