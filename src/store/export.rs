//! Makes a terrain fit for a file of its own.

use crate::grid::terrain::Surface;
use crate::grid::{Cell, Grid, GridError};
use crate::plan::Amendments;

/// A flat grid in which a cell is free if it has ground at any height.
pub(crate) fn from_above(terrain: &Grid) -> Result<Grid, GridError> {
    let cells = (0..terrain.rows())
        .flat_map(|row| terrain.row(row))
        .copied();
    Grid::new(
        terrain.rows(),
        terrain.cols(),
        cells.collect(),
        terrain.meta().clone(),
    )
}

/// `grid`, with the floors that were learned or painted as closed made forbidden.
pub(crate) fn with_floors_closed(grid: &Grid, amendments: &Amendments) -> Result<Grid, GridError> {
    let learned = amendments.of_single_floors();
    let Some(floors) = grid.floors().filter(|_| !learned.is_empty()) else {
        return Ok(grid.clone());
    };
    let (rows, cols) = (grid.rows() as u32, grid.cols() as u32);
    let cell_of = |index: u32| Cell::new((index / cols) as i32, (index % cols) as i32);
    let mut placed = Vec::from_iter(floors.placed());
    for (index, floor) in &mut placed {
        if learned
            .at(cell_of(*index), Some(floor.height_m()))
            .is_some()
        {
            floor.surface = Surface::Forbidden;
        }
    }
    let shape = [rows, cols].map(u64::from);
    let mut closed = Grid::of_floors(grid.meta().clone(), shape, floors.made_from(), &placed)?;
    for row in grid.changed_rows(&grid.unpainted()) {
        for cell in (0..cols).map(|col| Cell::new(row as i32, col as i32)) {
            let amended = grid
                .terrain(cell)
                .filter(|&now| Some(now) != floors.unpainted(cell));
            amended.inspect(|&terrain| closed.set(cell, terrain));
        }
    }
    closed.with_links(grid.links().into())
}
