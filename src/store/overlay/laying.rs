//! What the overlay makes of a grid.

use std::cmp::Reverse;
use std::sync::Arc;

use super::layer::{CellNote, Site};
use super::{GROWTH_CELLS, Overlay};
use crate::files::limits;
use crate::geo::Point;
use crate::grid::{Cell, Grid, Terrain};
use crate::plan::{AmendedRun, Amendment, Amendments, cells_touched};

/// A grid grows at most this many cells on each side, so that one wild position costs little.
const MAX_GROWTH_CELLS: i32 = 4096;
/// A drawn line is this wide on each side, as far as that is no more than so many cells.
const BESIDE_LINE_M: f64 = 1.0;
const MOST_BESIDE_CELLS: f64 = 3.0;

impl Overlay {
    /// Counts `lines` as walkable, walls and all, wherever nothing else has been learned.
    /// It is for a copy that is not saved.
    ///
    /// A terrain gets only those with an end that it has no floor for: the floors that they add
    /// have no true height, and beside a cliff would join its top to its foot.
    pub(crate) fn underlay(&mut self, grid: &Grid, lines: impl Iterator<Item = [Point; 2]>) {
        let width = (BESIDE_LINE_M / grid.cell_size()).min(MOST_BESIDE_CELLS) as i32;
        let is_flat = grid.floors().is_none();
        let lines = lines.filter(|&ends| is_flat || grid.count_on_a_floor(ends.into_iter()) < 2);
        let on_lines = lines.flat_map(|[from, to]| cells_touched(grid, from, to));
        let offsets =
            move || (-width..=width).flat_map(move |a| (-width..=width).map(move |b| (a, b)));
        let cells = on_lines.flat_map(|cell| offsets().map(move |it| (cell, it)));
        let frame = self.frame_for(grid);
        for (cell, (rows, cols)) in cells.take(limits::OVERLAY_CELLS) {
            let site = Site::new(frame.cell_at(grid.centre(cell.offset(rows, cols))), None);
            let note = self.cells.0.entry(site).or_insert(CellNote::Walked);
            // On a terrain, a route needs the body's whole width.
            let opens_walls = (rows, cols) == (0, 0) || !is_flat;
            if opens_walls && matches!(note, CellNote::Walked | CellNote::MetOnce) {
                *note = CellNote::PaintedFree;
            }
        }
    }

    /// `base` with all that has been learned of whole cells.
    pub(crate) fn laid_over(&self, base: &Arc<Grid>) -> Arc<Grid> {
        let grown = base
            .padded(self.margins(base, []))
            .map_or_else(|| base.clone(), Arc::new);
        self.amendments(&grown).lay_over(&grown, None)
    }

    /// The unknown cells to add on each side of `base`, for it to hold all that is free, and `points`.
    pub(crate) fn margins(
        &self,
        base: &Grid,
        points: impl IntoIterator<Item = Point>,
    ) -> [usize; 4] {
        let (rows, cols) = (base.rows() as i32, base.cols() as i32);
        let mut beyond = [0; 4];
        let free = (self.notes())
            .filter(|(_, note)| note.over(Terrain::Unknown) == Some(Amendment::Walked));
        for point in free.map(|(centre, _)| centre.at).chain(points) {
            let cell = base.cell_at(point);
            let far = cell.offset(1 - rows, 1 - cols);
            let sides = [
                cell.row.saturating_neg(),
                cell.col.saturating_neg(),
                far.row,
                far.col,
            ];
            if sides.iter().all(|&cells| cells <= MAX_GROWTH_CELLS) {
                beyond = std::array::from_fn(|side| beyond[side].max(sides[side]));
            }
        }
        beyond.map(|cells| (cells as usize).next_multiple_of(GROWTH_CELLS as usize))
    }

    /// What the overlay changes of `grid`: whole cells, and the single floors that it closes.
    pub(crate) fn amendments(&self, grid: &Grid) -> Amendments {
        let whole = (self.notes_on(grid)).filter(|(_, y, note)| y.and(note.closing()).is_none());
        let amend =
            |(cell, _, note): (Cell, _, CellNote)| Some((cell, note.over(grid.terrain(cell)?)?));
        let mut cells = Vec::from_iter(whole.filter_map(amend));
        // Where several notes share a cell, the most cautious holds.
        cells.sort_unstable_by_key(|&(cell, amendment)| (cell, Reverse(amendment)));
        cells.dedup_by_key(|(cell, _)| *cell);
        let notes = grid.floors().into_iter().flat_map(|_| self.notes_on(grid));
        let closed = notes.filter_map(|(cell, y, it)| Some((cell, Some(y?), it.closing()?)));
        let cells = cells.into_iter().map(|(cell, kind)| (cell, None, kind));
        (cells
            .chain(closed)
            .map(|(cell, y, kind)| AmendedRun::of(cell, y, kind)))
        .collect()
    }

    /// The note on each cell of `grid`, with its floor's height if it has one and `grid` has floors.
    fn notes_on(&self, grid: &Grid) -> impl Iterator<Item = (Cell, Option<f64>, CellNote)> {
        // On a finer grid, one of our cells covers several.
        let own_size = self.frame.map_or(0.0, |frame| frame.cell_size);
        let inset_m = ((own_size - grid.cell_size()) / 2.0).max(0.0);
        let inset = Point::new(inset_m, inset_m);
        let (rows, cols) = (grid.rows() as i32, grid.cols() as i32);
        self.notes().flat_map(move |(centre, note)| {
            let [first, last] = [centre.at - inset, centre.at + inset].map(|at| grid.cell_at(at));
            let y = centre.y.filter(|_| grid.floors().is_some());
            (first.row.max(0)..=last.row.min(rows - 1)).flat_map(move |row| {
                let cols = first.col.max(0)..=last.col.min(cols - 1);
                cols.map(move |col| (Cell::new(row, col), y, note))
            })
        })
    }
}
