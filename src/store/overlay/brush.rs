//! Correcting the overlay by hand.

use super::Overlay;
use super::layer::{CellNote, Site};
use crate::files::limits;
use crate::geo::Spot;
use crate::grid::{Cell, Grid, Terrain};
use crate::plan::SAME_FLOOR_M;
use crate::say::{Problem, fail};
use crate::store::fault::StoreFault;

impl Overlay {
    /// Paints a disc, which learning then leaves alone. `None` lets the grid show through again.
    pub(crate) fn brush(
        &mut self,
        grid: &Grid,
        centre: impl Into<Spot>,
        radius_m: f64,
        terrain: Option<Terrain>,
    ) -> Result<usize, Problem> {
        self.stroke(grid, &[centre.into()], radius_m, terrain)
    }

    /// Brushes at each of `centres`, as one change that can be undone.
    ///
    /// On a terrain, a centre with a height paints only the floor that is nearest to it.
    pub(crate) fn stroke(
        &mut self,
        grid: &Grid,
        centres: &[Spot],
        radius_m: f64,
        terrain: Option<Terrain>,
    ) -> Result<usize, Problem> {
        let frame = self.frame_for(grid);
        let widest_m = f64::from(limits::BRUSH_RADIUS_CELLS) * frame.cell_size;
        if !centres.iter().all(|centre| centre.is_valid()) || !(0.0..=widest_m).contains(&radius_m)
        {
            fail!(StoreFault::BadBrush { widest_m });
        }
        let reach = (radius_m / frame.cell_size).ceil() as i32;
        let mut sites = Vec::new();
        for centre in centres {
            // A single floor cannot be made unknown.
            let y =
                (centre.y).filter(|_| grid.floors().is_some() && terrain != Some(Terrain::Unknown));
            let floor_at = |at| y.and_then(|y| grid.ground_height(at, Some(y)));
            let own_floor = Spot::new(centre.at, floor_at(centre.at).or(y));
            let middle = frame.cell_at(centre.at);
            let site_in = |cell: Cell| {
                let at = frame.centre(cell);
                let (distance_m, floor) = (at.distance(centre.at), floor_at(at));
                // It follows a slope, but does not spill from a bridge onto the road.
                let is_reached = own_floor.is_level_with(floor, SAME_FLOOR_M + distance_m);
                (cell == middle || distance_m <= radius_m && is_reached)
                    .then(|| Site::new(cell, floor))
            };
            let square = (-reach..=reach)
                .flat_map(|rows| (-reach..=reach).map(move |cols| middle.offset(rows, cols)));
            for site in square.filter_map(site_in) {
                match terrain {
                    Some(Terrain::Blocked) => sites.push(site),
                    _ => sites.extend(self.cells.overlapping(site)),
                }
            }
        }
        Ok(self.change(sites, |_| CellNote::painted(terrain), false))
    }
}
