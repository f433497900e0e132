//! What has been learned about a map, kept beside its grid and never in it.

mod layer;

use std::cmp::Reverse;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Document, at_most};
use crate::files::limits;
use crate::geo::{Point, Point3};
use crate::grid::{Cell, Grid, Meta, Terrain};
use crate::plan::{Amendment, Amendments};
use layer::{Layer, Note, Runs};

/// How many changes can be undone.
const UNDO_STEPS: usize = 50;
/// Walking is saved every few moments, but undone in stretches of about this many cells.
const WALK_STEP_CELLS: usize = 200;
/// A grid grows by whole blocks of this many cells, so that it seldom has to.
const GROWTH_CELLS: i32 = 64;
/// A grid grows at most this many cells on each side, so that one wild position costs little.
const MAX_GROWTH_CELLS: i32 = 4096;

/// Learned and painted cells. They are placed in the world, so they outlive any one grid.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Overlay {
    /// That of the grid that was in use at the first change.
    frame: Option<CellFrame>,
    cells: Layer,
    /// Oldest first.
    undo: Vec<UndoStep>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct CellFrame {
    origin: Point,
    cell_size: f64,
}

/// What one change replaced.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct UndoStep {
    walking: bool,
    before: Runs,
}

/// How many cells of each kind an overlay has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct CellCounts {
    pub walked: usize,
    pub obstacles: usize,
    pub met_once: usize,
    pub painted: usize,
    pub falls: usize,
}

impl CellFrame {
    fn cell_at(self, point: Point) -> Cell {
        let index = |metres: f64| (metres / self.cell_size).floor() as i32;
        Cell::new(
            index(point.z - self.origin.z),
            index(point.x - self.origin.x),
        )
    }

    fn centre(self, cell: Cell) -> Point {
        self.origin
            + Point::new(f64::from(cell.col) + 0.5, f64::from(cell.row) + 0.5) * self.cell_size
    }
}

impl Overlay {
    pub(crate) fn is_empty(&self) -> bool {
        self.cells.0.is_empty()
    }

    pub(crate) fn tally(&self) -> CellCounts {
        let count = |kinds: &[Note]| {
            self.cells
                .0
                .values()
                .filter(|note| kinds.contains(note))
                .count()
        };
        CellCounts {
            walked: count(&[Note::Walked, Note::WalkedAndMetOnce]),
            obstacles: count(&[Note::Obstacle]),
            met_once: count(&[Note::MetOnce, Note::WalkedAndMetOnce]),
            falls: count(&[Note::Fell]),
            painted: count(&[
                Note::PaintedFree,
                Note::PaintedBlocked,
                Note::PaintedUnknown,
            ]),
        }
    }

    /// Notes that the character stood on each of `points`. Says how many cells that changed.
    ///
    /// Here and below, `grid` only gives a new overlay the size and alignment of its cells.
    pub(crate) fn walk(&mut self, grid: &Grid, points: impl IntoIterator<Item = Point>) -> usize {
        let cells = self.cells_at(grid, points);
        self.change(cells, Note::after_walking, true)
    }

    /// Notes one occasion of meeting an obstacle at `points`. The second blocks them.
    pub(crate) fn meet_obstacle(
        &mut self,
        grid: &Grid,
        points: impl IntoIterator<Item = Point>,
    ) -> usize {
        let cells = self.cells_at(grid, points);
        self.change(cells, Note::after_meeting, false)
    }

    /// Notes that the character fell at each of `points`.
    pub(crate) fn fall(&mut self, grid: &Grid, points: impl IntoIterator<Item = Point>) -> usize {
        let cells = self.cells_at(grid, points);
        self.change(cells, Note::after_falling, false)
    }

    pub(crate) fn falls(&self) -> Vec<crate::geo::Spot> {
        let falls = self.notes().filter(|&(_, note)| note == Note::Fell);
        falls.map(|(at, _)| at.into()).collect()
    }

    /// Paints a disc, which learning then leaves alone. `None` lets the grid show through again.
    pub(crate) fn brush(
        &mut self,
        grid: &Grid,
        centre: Point,
        radius_m: f64,
        terrain: Option<Terrain>,
    ) -> Result<usize, String> {
        self.stroke(grid, &[centre], radius_m, terrain)
    }

    /// Brushes at each of `centres`, as one change that can be undone.
    pub(crate) fn stroke(
        &mut self,
        grid: &Grid,
        centres: &[Point],
        radius_m: f64,
        terrain: Option<Terrain>,
    ) -> Result<usize, String> {
        let frame = self.frame_for(grid);
        let widest_m = f64::from(limits::BRUSH_RADIUS_CELLS) * frame.cell_size;
        if !centres.iter().all(|centre| centre.is_valid()) || !(0.0..=widest_m).contains(&radius_m)
        {
            return Err(format!(
                "a brush needs a point on the map, and a radius from 0 to {widest_m} m"
            ));
        }
        let reach = (radius_m / frame.cell_size).ceil() as i32;
        let disc = |&centre: &Point| {
            let middle = frame.cell_at(centre);
            let square = (-reach..=reach)
                .flat_map(move |rows| (-reach..=reach).map(move |cols| middle.offset(rows, cols)));
            square.filter(move |&cell| {
                cell == middle || frame.centre(cell).distance(centre) <= radius_m
            })
        };
        Ok(self.change(
            centres.iter().flat_map(disc).collect(),
            |_| Note::painted(terrain),
            false,
        ))
    }

    /// Forgets everything, as one change that can be undone.
    pub(crate) fn clear(&mut self) -> usize {
        self.change(
            self.cells.0.keys().copied().collect(),
            |_| Note::Nothing,
            false,
        )
    }

    /// Takes back the last change. Says how many cells that restored, or `None` if there is none.
    pub(crate) fn undo(&mut self) -> Option<usize> {
        let step = self.undo.pop()?;
        for (cell, note) in step.before.cells() {
            self.put(cell, note);
        }
        Some(step.before.cell_count())
    }

    /// A grid of unknown ground to learn on, for a map that has none: where the overlay is, or else `near`.
    pub(crate) fn blank_grid(&self, map_name: &str, near: Point) -> Grid {
        let middle = self.cells.0.keys().nth(self.cells.0.len() / 2);
        let frame = self.frame.unwrap_or(CellFrame {
            origin: Point::default(),
            cell_size: 1.0,
        });
        let middle = middle.copied().unwrap_or_else(|| frame.cell_at(near));
        let corner = middle.offset(-GROWTH_CELLS, -GROWTH_CELLS);
        let origin =
            frame.origin + Point::new(corner.col.into(), corner.row.into()) * frame.cell_size;
        let meta = Meta {
            map_name: map_name.to_owned(),
            zoom: "4".to_owned(),
            origin: Point3::new(origin.x, 0.0, origin.z),
            cell_size: frame.cell_size,
            ..Meta::default()
        };
        let side = 2 * GROWTH_CELLS as usize;
        Grid::filled(side, side, Terrain::Unknown, meta)
    }

    /// `base` with all that has been learned.
    pub(crate) fn laid_over(&self, base: &Arc<Grid>) -> Arc<Grid> {
        let grown = base
            .padded(self.margins(base))
            .map_or_else(|| base.clone(), Arc::new);
        self.amendments(&grown).lay_over(&grown, None)
    }

    /// The unknown cells to add on each side of `base`, for it to hold all that is free.
    pub(crate) fn margins(&self, base: &Grid) -> [usize; 4] {
        let (rows, cols) = (base.rows() as i32, base.cols() as i32);
        let mut beyond = [0; 4];
        for (centre, _) in self
            .notes()
            .filter(|(_, note)| note.over(Terrain::Unknown) == Some(Amendment::Walked))
        {
            let cell = base.cell_at(centre);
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

    /// What the overlay changes of `grid`. What lies outside it is left out.
    pub(crate) fn amendments(&self, grid: &Grid) -> Amendments {
        // On a finer grid, one of our cells covers several.
        let own_size = self.frame.map_or(0.0, |frame| frame.cell_size);
        let inset_m = ((own_size - grid.cell_size()) / 2.0).max(0.0);
        let (rows, cols) = (grid.rows() as i32, grid.cols() as i32);
        let mut cells = Vec::new();
        for (centre, note) in self.notes() {
            let inset = Point::new(inset_m, inset_m);
            let (first, last) = (grid.cell_at(centre - inset), grid.cell_at(centre + inset));
            for row in first.row.max(0)..=last.row.min(rows - 1) {
                for col in first.col.max(0)..=last.col.min(cols - 1) {
                    let cell = Cell::new(row, col);
                    let amendment = grid.terrain(cell).and_then(|base| note.over(base));
                    cells.extend(amendment.map(|amendment| (cell, amendment)));
                }
            }
        }
        // On a coarser one, several of ours share a cell, and the most cautious holds.
        cells.sort_unstable_by_key(|&(cell, amendment)| (cell, Reverse(amendment)));
        cells.dedup_by_key(|(cell, _)| *cell);
        Amendments::of_cells(cells)
    }

    fn notes(&self) -> impl Iterator<Item = (Point, Note)> {
        let placed = |frame: CellFrame| {
            self.cells
                .0
                .iter()
                .map(move |(&cell, &note)| (frame.centre(cell), note))
        };
        self.frame.into_iter().flat_map(placed)
    }

    fn frame_for(&mut self, grid: &Grid) -> CellFrame {
        *self.frame.get_or_insert(CellFrame {
            origin: grid.meta().origin.ground(),
            cell_size: grid.cell_size(),
        })
    }

    fn cells_at(&mut self, grid: &Grid, points: impl IntoIterator<Item = Point>) -> Vec<Cell> {
        let frame = self.frame_for(grid);
        points
            .into_iter()
            .filter(|point| point.is_valid())
            .map(|point| frame.cell_at(point))
            .collect()
    }

    fn put(&mut self, cell: Cell, note: Note) {
        match note {
            Note::Nothing => self.cells.0.remove(&cell),
            _ => self.cells.0.insert(cell, note),
        };
    }

    /// Changes each of `cells` once, however often it is listed, and keeps the way back.
    fn change(&mut self, cells: Vec<Cell>, next: impl Fn(Note) -> Note, walking: bool) -> usize {
        let mut before = Layer::default();
        for cell in cells {
            let old = self.cells.0.get(&cell).copied().unwrap_or_default();
            if next(old) != old && !before.0.contains_key(&cell) {
                before.0.insert(cell, old);
                self.put(cell, next(old));
            }
        }
        let changed = before.0.len();
        if changed > 0 {
            let continues = |last: &mut UndoStep| {
                walking && last.walking && last.before.cell_count() < WALK_STEP_CELLS
            };
            if let Some(last) = self.undo.pop_if(continues) {
                before.0.extend(last.before.cells());
            }
            self.undo.push(UndoStep {
                walking,
                before: before.into(),
            });
            self.undo
                .drain(..self.undo.len().saturating_sub(UNDO_STEPS));
        }
        changed
    }
}

impl Document for Overlay {
    const VERSION: u64 = 2;

    fn validate(&mut self) -> Result<(), String> {
        let is_sound = |frame: CellFrame| {
            frame.origin.is_valid() && limits::CELL_SIZE_M.contains(&frame.cell_size)
        };
        if !self.frame.map_or(self.is_empty(), is_sound) {
            return Err("its frame is missing or out of range".into());
        }
        let sizes = self.undo.iter().map(|step| step.before.cell_count());
        at_most(
            sizes.fold(self.cells.0.len(), usize::max),
            limits::OVERLAY_CELLS,
            "learned cells",
        )
    }
}
