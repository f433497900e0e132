//! A terrain as one height to a cell, for code that does not know its floor.

use super::{Cell, Grid, Terrain};
use crate::config::BodyConfig;
use crate::geo::{Point, Point3};

impl Grid {
    pub(crate) fn has_heights(&self) -> bool {
        self.floors.is_some()
    }

    pub(crate) fn height(&self, cell: Cell) -> Option<f64> {
        Some(self.column(cell).last()?.height_m())
    }

    /// The nearest free ground that is level with feet at `at`, which may be in mid-jump.
    pub(crate) fn footing(&self, at: Point3, body: &BodyConfig) -> Option<Point> {
        let is_level = |cell: &Cell| {
            let fits = |height| (-body.step_m..=body.climb_m() + 0.2).contains(&(at.y - height));
            self.terrain(*cell) == Some(Terrain::Free) && self.height(*cell).is_some_and(fits)
        };
        let (here, own) = (at.ground(), self.cell_at(at.ground()));
        if is_level(&own) {
            return Some(here);
        }
        let around = (-2..=2).flat_map(|rows| (-2..=2).map(move |cols| own.offset(rows, cols)));
        let centres = around.filter(is_level).map(|cell| self.centre(cell));
        centres.min_by(|a, b| a.distance(here).total_cmp(&b.distance(here)))
    }
}
