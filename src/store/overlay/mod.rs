//! What has been learned about a map, kept beside its grid and never in it.

mod brush;
mod layer;
mod laying;

use serde::{Deserialize, Serialize};

use super::{Document, Limited, at_most};
use crate::files::limits;
use crate::geo::{Point, Point3, Spot};
use crate::grid::{Cell, Grid, Meta, Terrain};
use crate::say::{Problem, fail};
use crate::store::fault::StoreFault;
use layer::{CellNote, CellNotes, NoteRuns, Site};

/// How many changes can be undone.
const UNDO_STEPS: usize = 50;
/// Walking is saved every few moments, but undone in stretches of about this many cells.
const WALK_STEP_CELLS: usize = 200;
/// A grid grows by whole blocks of this many cells, so that it seldom has to.
const GROWTH_CELLS: i32 = 64;

/// Learned and painted cells. They are placed in the world, so they outlive any one grid.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Overlay {
    /// That of the grid that was in use at the first change.
    frame: Option<CellFrame>,
    cells: CellNotes,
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
    before: NoteRuns,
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
        let count = |kinds: &[CellNote]| {
            self.cells
                .0
                .values()
                .filter(|note| kinds.contains(note))
                .count()
        };
        CellCounts {
            walked: count(&[CellNote::Walked, CellNote::WalkedAndMetOnce]),
            obstacles: count(&[CellNote::Obstacle]),
            met_once: count(&[CellNote::MetOnce, CellNote::WalkedAndMetOnce]),
            falls: count(&[CellNote::Fell]),
            painted: count(&[
                CellNote::PaintedFree,
                CellNote::PaintedBlocked,
                CellNote::PaintedUnknown,
            ]),
        }
    }

    /// Notes that the character stood on each of `spots`. Says how many cells that changed.
    ///
    /// Here and below, `grid` gives a new overlay the size and alignment of its cells, and a spot
    /// with no height stands for every floor.
    pub(crate) fn walk(
        &mut self,
        grid: &Grid,
        spots: impl IntoIterator<Item: Into<Spot>>,
    ) -> usize {
        let sites = self.sites_at(grid, spots).into_iter();
        let sites = sites.flat_map(|site| self.cells.overlapping(site));
        self.change(sites.collect(), CellNote::after_walking, true)
    }

    /// Notes one occasion of meeting an obstacle at `spots`. The second blocks them.
    pub(crate) fn meet_obstacle(
        &mut self,
        grid: &Grid,
        spots: impl IntoIterator<Item: Into<Spot>>,
    ) -> usize {
        let sites = self.sites_at(grid, spots);
        self.change(sites, CellNote::after_meeting, false)
    }

    /// Notes that the character fell at each of `spots`.
    pub(crate) fn fall(
        &mut self,
        grid: &Grid,
        spots: impl IntoIterator<Item: Into<Spot>>,
    ) -> usize {
        let sites = self.sites_at(grid, spots);
        self.change(sites, CellNote::after_falling, false)
    }

    pub(crate) fn falls(&self) -> Vec<Spot> {
        let falls = self.notes().filter(|&(_, note)| note == CellNote::Fell);
        falls.map(|(spot, _)| spot).collect()
    }

    /// Forgets everything, as one change that can be undone.
    pub(crate) fn clear(&mut self) -> usize {
        self.change(
            self.cells.0.keys().copied().collect(),
            |_| CellNote::Nothing,
            false,
        )
    }

    /// Takes back the last change. Says how many cells that restored, or `None` if there is none.
    pub(crate) fn undo(&mut self) -> Option<usize> {
        let step = self.undo.pop()?;
        for (site, note) in step.before.sites() {
            self.put(site, note);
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
        let middle = middle.map_or_else(|| frame.cell_at(near), |site| site.cell);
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

    fn notes(&self) -> impl Iterator<Item = (Spot, CellNote)> {
        let placed = |frame: CellFrame| {
            self.cells
                .0
                .iter()
                .map(move |(site, &note)| (Spot::new(frame.centre(site.cell), site.y()), note))
        };
        self.frame.into_iter().flat_map(placed)
    }

    fn frame_for(&mut self, grid: &Grid) -> CellFrame {
        *self.frame.get_or_insert(CellFrame {
            origin: grid.meta().origin.ground(),
            cell_size: grid.cell_size(),
        })
    }

    fn sites_at(&mut self, grid: &Grid, spots: impl IntoIterator<Item: Into<Spot>>) -> Vec<Site> {
        let frame = self.frame_for(grid);
        let spots = spots.into_iter().map(Into::into);
        let valid = spots.filter(|spot| spot.is_valid());
        valid
            .map(|spot| Site::new(frame.cell_at(spot.at), spot.y))
            .collect()
    }

    fn put(&mut self, site: Site, note: CellNote) {
        match note {
            CellNote::Nothing => self.cells.0.remove(&site),
            _ => self.cells.0.insert(site, note),
        };
    }

    /// Changes each of `sites` once, however often it is listed, and keeps the way back.
    fn change(
        &mut self,
        sites: Vec<Site>,
        next: impl Fn(CellNote) -> CellNote,
        walking: bool,
    ) -> usize {
        let mut before = CellNotes::default();
        for site in sites {
            let site = self.cells.same_floor(site);
            let old = self.cells.0.get(&site).copied().unwrap_or_default();
            if next(old) != old && !before.0.contains_key(&site) {
                before.0.insert(site, old);
                self.put(site, next(old));
            }
        }
        let changed = before.0.len();
        if changed > 0 {
            let continues = |last: &mut UndoStep| {
                walking && last.walking && last.before.cell_count() < WALK_STEP_CELLS
            };
            if let Some(last) = self.undo.pop_if(continues) {
                before.0.extend(last.before.sites());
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

    fn validate(&mut self) -> Result<(), Problem> {
        let is_sound = |frame: CellFrame| {
            frame.origin.is_valid() && limits::CELL_SIZE_M.contains(&frame.cell_size)
        };
        if !self.frame.map_or(self.is_empty(), is_sound) {
            fail!(StoreFault::OverlayFrame);
        }
        self.undo.iter().try_for_each(|step| step.before.check())?;
        at_most(
            self.cells.0.len(),
            limits::OVERLAY_CELLS,
            Limited::LearnedCells,
        )
    }
}
