//! What a grid made from a survey has beside its cells: heights, and more to come.
//!
//! Routes take no notice of heights. They tell the navigator when to jump, and the
//! simulator what to stand on.

use std::sync::Arc;

use ndarray::Array2;
use serde_json::Value;

use super::{Cell, Grid, Terrain};
use crate::config::BodyConfig;
use crate::geo::{Point, Point3, is_coordinate};

/// Not NaN, so that equal grids compare equal.
pub(super) const NO_HEIGHT: f32 = f32::NEG_INFINITY;
/// A character's floor is looked for this far round it, in metres.
const FOOTING_M: f64 = 1.5;
/// Fields of the meta.
const HAS_HEIGHTS: &str = "has_heights";
const GROWING: &str = "growing";

impl Grid {
    pub(crate) fn has_heights(&self) -> bool {
        self.heights.is_some()
    }

    /// The height of the ground at `cell`, in metres, if it is known.
    pub(crate) fn height(&self, cell: Cell) -> Option<f64> {
        let index = (cell.row.try_into().ok()?, cell.col.try_into().ok()?);
        let height: f32 = *self.heights.as_ref()?.get::<(usize, usize)>(index)?;
        (height != NO_HEIGHT).then_some(height.into())
    }

    /// The nearest free ground that is level with feet at `at`, which may be in mid-jump.
    ///
    /// At a brink the nearest free cell may be the one at the bottom, so the height must decide.
    pub(crate) fn footing(&self, at: Point3, body: &BodyConfig) -> Option<Point> {
        let is_level = |cell: &Cell| {
            let fits = |height| (-body.step_m..=body.climb_m() + 0.2).contains(&(at.y - height));
            self.terrain(*cell) == Some(Terrain::Free) && self.height(*cell).is_some_and(fits)
        };
        let (here, own) = (at.ground(), self.cell_at(at.ground()));
        if is_level(&own) {
            return Some(here);
        }
        let reach = (FOOTING_M / self.cell_size()).ceil().min(16.0) as i32;
        let around = (-reach..=reach)
            .flat_map(|rows| (-reach..=reach).map(move |cols| own.offset(rows, cols)));
        let centres = around.filter(is_level).map(|cell| self.centre(cell));
        centres.min_by(|a, b| a.distance(here).total_cmp(&b.distance(here)))
    }

    /// A cell outside the grid is left alone.
    pub(crate) fn set_height(&mut self, cell: Cell, metres: f64) {
        if self.terrain(cell).is_some() {
            let shape = (self.rows(), self.cols());
            let blank = || Array2::from_elem(shape, NO_HEIGHT).into();
            let heights = Arc::make_mut(self.heights.get_or_insert_with(blank));
            heights[(cell.row as usize, cell.col as usize)] = metres as f32;
        }
    }

    /// Whether a survey is still adding to it, so that what is unknown or outside will be seen.
    pub(crate) fn is_growing(&self) -> bool {
        self.meta.other.get(GROWING) == Some(&Value::Bool(true))
    }

    pub(crate) fn set_growing(&mut self, growing: bool) {
        match growing {
            true => self.meta.other.insert(GROWING.into(), true.into()),
            false => self.meta.other.shift_remove(GROWING),
        };
    }

    pub(super) fn claims_heights(&self) -> bool {
        self.meta.other.get(HAS_HEIGHTS) == Some(&Value::Bool(true))
    }

    /// Takes a file's heights, one a cell. What cannot be a height is none.
    pub(super) fn set_heights(&mut self, heights: Vec<f32>) {
        let tidy = |height: f32| {
            if is_coordinate(height.into()) {
                height
            } else {
                NO_HEIGHT
            }
        };
        let heights = Array2::from_shape_vec((self.rows(), self.cols()), heights).ok();
        self.heights = heights.map(|heights| heights.mapv_into(tidy).into());
        self.meta.other.shift_remove(HAS_HEIGHTS);
    }

    pub(super) fn height_bytes(&self) -> Option<Vec<u8>> {
        let heights = self.heights.as_ref()?.iter();
        Some(heights.flat_map(|height| height.to_le_bytes()).collect())
    }

    pub(super) fn npz_meta(&self) -> Value {
        let mut meta = self.meta.to_json();
        if self.has_heights() || self.claims_heights() {
            meta[HAS_HEIGHTS] = self.has_heights().into();
        }
        meta
    }
}
