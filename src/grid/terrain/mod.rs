//! Terrains: grids whose columns hold any number of floors, and the surfaces that they are made of.

mod blocks;
#[cfg(feature = "app")]
pub(crate) mod detour;
#[cfg(feature = "app")]
mod faces;
mod file;
mod floor;
mod floors;
mod index;
mod links;
#[cfg(feature = "app")]
mod mesh;
#[cfg(feature = "app")]
mod navmesh;
#[cfg(feature = "app")]
pub(crate) mod obj;
#[cfg(feature = "app")]
pub(crate) mod pack;
#[cfg(feature = "app")]
mod shape;
#[cfg(feature = "app")]
mod solids;
#[cfg(test)]
mod tests;
mod tile;

pub(crate) use blocks::{Block, Blocks, PlainBlock};
pub(super) use file::{has_floors, read, write};
pub(crate) use floor::{MadeFrom, PlacedFloor, SPARE_M, Surface, TerrainFloor, cells_across};
pub(crate) use floors::{FloorMap, FloorWindow};
#[cfg(feature = "app")]
pub(crate) use links::count_links;
pub(crate) use links::{LinkKind, MOST_LINK_COST, TerrainLink};
#[cfg(feature = "app")]
pub(crate) use mesh::Progress;
#[cfg(feature = "app")]
pub(crate) use navmesh::MOST_STOREYS;

use std::sync::Arc;

use super::cells::cell_count;
use super::fault::{CellFault, GridError};
use super::{Cell, Grid, Meta, Terrain};
use crate::files::limits;
use crate::geo::{Point, Point3, Spot};
use crate::say::fail;

impl Grid {
    /// A terrain of `floors`, which are in order of cell and then of height.
    ///
    /// Its cells say what is best in each column: free where there is ground at any height.
    pub(crate) fn of_floors(
        meta: Meta,
        [rows, cols]: [u64; 2],
        made_from: MadeFrom,
        floors: &[PlacedFloor],
    ) -> Result<Self, GridError> {
        let count = cell_count(rows, cols)?;
        let is_sound = |(cell, floor): &PlacedFloor| (*cell as usize) < count && floor.is_sound();
        if let Some(index) = floors.iter().position(|floor| !is_sound(floor)) {
            fail!(CellFault::UnsoundFloor(index));
        }
        let is_in_order =
            |pair: &[PlacedFloor]| (pair[0].0, pair[0].1.ceiling) <= (pair[1].0, pair[1].1.height);
        if let Some(index) = floors.windows(2).position(|pair| !is_in_order(pair)) {
            fail!(CellFault::FloorOutOfOrder(index));
        }
        let mut cells = vec![Terrain::Blocked as u8; count];
        for (cell, floor) in floors {
            match floor.surface {
                Surface::Ground | Surface::Pool => cells[*cell as usize] = Terrain::Free as u8,
                Surface::Unknown => cells[*cell as usize] = Terrain::Unknown as u8,
                _ => {}
            }
        }
        let mut grid = Self::new(rows as usize, cols as usize, cells, meta)?;
        grid.floors = Some(Arc::new(FloorMap::new(
            grid.cells.clone(),
            made_from,
            floors,
        )));
        Ok(grid)
    }

    /// The same terrain with `links`, in place of any that it had.
    pub(crate) fn with_links(mut self, links: Vec<TerrainLink>) -> Result<Self, GridError> {
        if links.len() > limits::TERRAIN_LINKS {
            fail!(CellFault::TooManyLinks);
        }
        if let Some(index) = links.iter().position(|link| !link.is_sound()) {
            fail!(CellFault::UnsoundLink(index));
        }
        self.links = links.into();
        Ok(self)
    }

    /// The lift that someone at `point` would board.
    #[cfg(feature = "app")]
    pub(crate) fn lift_from(&self, point: Point) -> Option<TerrainLink> {
        const BOARDED_WITHIN_M: f64 = 5.0;
        let off_m = |lift: &TerrainLink| lift.ends[0].ground().distance(point);
        let lifts = self.links.iter().copied().filter(TerrainLink::is_lift);
        (lifts.filter(|lift| off_m(lift) <= BOARDED_WITHIN_M))
            .min_by(|a, b| off_m(a).total_cmp(&off_m(b)))
    }

    pub(crate) fn links(&self) -> &[TerrainLink] {
        &self.links
    }

    /// Its floors, if it is a terrain.
    pub(crate) fn floors(&self) -> Option<&Arc<FloorMap>> {
        self.floors.as_ref()
    }

    /// A terrain with its cells as its floors make them, before any was painted.
    pub(crate) fn unpainted(&self) -> Self {
        let mut grid = self.clone();
        if let Some(floors) = &self.floors {
            grid.cells = floors.cells.clone();
        }
        grid
    }

    /// The floors of the column at `cell`, from the lowest. A flat grid has none.
    pub(crate) fn column(&self, cell: Cell) -> &[TerrainFloor] {
        self.floors().map_or(&[], |floors| floors.column(cell))
    }

    /// The highest floor at `cell` that feet which reach up to `reach_m` can get onto or pass over.
    pub(crate) fn floor_under(&self, cell: Cell, reach_m: f64) -> Option<&TerrainFloor> {
        self.column(cell).iter().rfind(|floor| match floor.surface {
            Surface::Steep => floor.height_m() <= reach_m,
            _ => f64::from(floor.foot()) <= reach_m,
        })
    }

    /// Where a rack at `mark` stands, with its floor's height. A mark may be a little under that.
    pub(crate) fn rack_foot(&self, mark: Point3) -> Spot {
        const SUNK_M: f64 = 2.0;
        let floor = self.floor_under(self.cell_at(mark.ground()), mark.y + SUNK_M);
        let floor = floor.filter(|floor| f64::from(floor.ceiling) > mark.y);
        Spot::new(mark.ground(), floor.map(TerrainFloor::height_m))
    }

    /// How many of `points` have ground, at any height, about a stride away or less.
    #[cfg(feature = "app")]
    pub(crate) fn count_on_a_floor(&self, points: impl Iterator<Item = Point>) -> usize {
        const ON_FLOOR_M: f64 = 1.5;
        let reach_m = ON_FLOOR_M.min(16.0 * self.meta().cell_size);
        let corner = Point::new(reach_m, reach_m);
        let has_ground_near = |&point: &Point| {
            let [low, high] = [point - corner, point + corner].map(|at| self.cell_at(at));
            let mut cells = (low.row..=high.row)
                .flat_map(|row| (low.col..=high.col).map(move |col| Cell::new(row, col)));
            cells.any(|cell| self.terrain(cell) == Some(Terrain::Free))
        };
        points.filter(has_ground_near).count()
    }

    /// Whether the floor that is nearest to `spot` is water to swim in.
    pub(crate) fn is_pool(&self, spot: Spot) -> bool {
        let mut pools = self
            .column(self.cell_at(spot.at))
            .iter()
            .filter(|it| !it.is_dry());
        pools.any(|it| Some(it.height_m()) == self.ground_height(spot.at, spot.y))
    }

    /// The height of the ground at `point` that is nearest to `y`, or else of the highest there.
    pub(crate) fn ground_height(&self, point: Point, y: Option<f64>) -> Option<f64> {
        let column = self.column(self.cell_at(point)).iter();
        let heights = column.filter(|it| it.is_ground()).map(|it| it.height_m());
        let off_m = |height: f64| y.map_or(-height, |y| (height - y).abs());
        heights.min_by(|&a, &b| off_m(a).total_cmp(&off_m(b)))
    }
}

#[cfg(feature = "app")]
fn point(vertex: [f32; 3]) -> Point3 {
    Point3::new(vertex[0].into(), vertex[1].into(), vertex[2].into())
}
