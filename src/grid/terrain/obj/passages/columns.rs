//! A level's floors while they can still be changed, and where a body's square stands on them.

use std::collections::{HashMap, HashSet};

use super::probe::Spot;
use crate::config::BodyConfig;
use crate::grid::Cell;
use crate::grid::square;
use crate::grid::terrain::cells_across;
use crate::grid::terrain::mesh::Frame;
use crate::grid::terrain::{PlacedFloor, TerrainFloor};

/// As rows and columns: east, north, west and south.
pub(super) const SIDES: [(i32, i32); 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];

/// A square of cells: its south-west corner and its side.
pub(super) type Block = (Cell, i32);

/// A square of floors that are all joined, named by the one at its south-west corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Stand {
    pub corner: Cell,
    height_bits: u32,
}

pub(super) struct Columns<'a> {
    pub body: &'a BodyConfig,
    /// See [`cells_across`].
    pub width: i32,
    /// For each floor that was opened in something solid, by its cell and its height's bits,
    /// where the body really is. That tells which side of a wall it belongs to.
    pub opened: HashMap<(Cell, u32), Spot>,
    frame: &'a Frame,
    floors: Vec<TerrainFloor>,
    /// The first floor of each cell. The next entry is its end.
    starts: Vec<u32>,
    /// The columns that are no longer as in `floors`. The flags spare looking up all the others.
    changed: HashMap<usize, Vec<TerrainFloor>>,
    is_changed: Vec<bool>,
}

impl<'a> Columns<'a> {
    pub fn new(placed: Vec<PlacedFloor>, frame: &'a Frame, body: &'a BodyConfig) -> Self {
        let (cells, mut starts) = (frame.rows as usize * frame.cols as usize, Vec::new());
        starts.reserve_exact(cells + 1);
        for (index, &(cell, _)) in (0..).zip(&placed) {
            starts.resize(cell as usize + 1, index);
        }
        starts.resize(cells + 1, placed.len() as u32);
        Self {
            body,
            width: cells_across(body, frame.meta.cell_size),
            opened: HashMap::new(),
            frame,
            floors: Vec::from_iter(placed.iter().map(|it| it.1)),
            starts,
            changed: HashMap::new(),
            is_changed: vec![false; cells],
        }
    }

    pub fn into_floors(self) -> Vec<PlacedFloor> {
        let mut placed = Vec::with_capacity(self.floors.len() + self.changed.len());
        for index in 0..self.is_changed.len() {
            placed.extend(self.at(index).iter().map(|&floor| (index as u32, floor)));
        }
        placed
    }

    fn index(&self, cell: Cell) -> Option<usize> {
        let (row, col) = (cell.row as u32, cell.col as u32);
        (row < self.frame.rows && col < self.frame.cols)
            .then(|| (row * self.frame.cols + col) as usize)
    }

    fn at(&self, index: usize) -> &[TerrainFloor] {
        match self.is_changed[index] {
            true => &self.changed[&index],
            false => &self.floors[self.starts[index] as usize..self.starts[index + 1] as usize],
        }
    }

    pub fn column(&self, cell: Cell) -> &[TerrainFloor] {
        self.index(cell).map_or(&[], |index| self.at(index))
    }

    /// A cell outside the level stays empty.
    pub fn set(&mut self, cell: Cell, column: Vec<TerrainFloor>) {
        if let Some(index) = self.index(cell) {
            self.is_changed[index] = true;
            self.changed.insert(index, column);
        }
    }

    /// Those at `cell` that the body can stand on.
    pub fn ground(&self, cell: Cell) -> impl DoubleEndedIterator<Item = TerrainFloor> {
        self.column(cell)
            .iter()
            .copied()
            .filter(|it| it.holds(self.body))
    }

    pub fn ground_in(&self, (corner, side): Block) -> impl Iterator<Item = (Cell, TerrainFloor)> {
        let span = |first: i32, count: u32| first..(first + side).min(count as i32);
        let (rows, cols) = (
            span(corner.row, self.frame.rows),
            span(corner.col, self.frame.cols),
        );
        let cells = rows.flat_map(move |row| cols.clone().map(move |col| Cell::new(row, col)));
        cells.flat_map(|cell| self.ground(cell).map(move |it| (cell, it)))
    }

    /// The floor at `cell` that is walked to from `floor`, in the next column.
    pub fn joined(&self, floor: &TerrainFloor, cell: Cell) -> Option<TerrainFloor> {
        self.ground(cell).rfind(|it| floor.joins(it, self.body))
    }

    /// The square whose corner is `floor` at `corner`, and the height of its lowest floor.
    pub fn stand_on(&self, corner: Cell, floor: TerrainFloor) -> Option<(Stand, f32)> {
        let (mut floors, width) = (vec![floor], self.width as usize);
        for (index, cell) in square(corner, self.width).enumerate().skip(1) {
            let west = (index % width > 0).then(|| floors[index - 1]);
            let south = index.checked_sub(width).map(|it| floors[it]);
            let next = self.joined(&west.or(south)?, cell)?;
            if south.is_some_and(|it| !it.joins(&next, self.body)) {
                return None;
            }
            floors.push(next);
        }
        let height_bits = floor.height.to_bits();
        let lowest = floors.iter().fold(f32::MAX, |low, it| low.min(it.height));
        Some((
            Stand {
                corner,
                height_bits,
            },
            lowest,
        ))
    }

    /// The squares at `corner`, each with the height of its lowest floor.
    pub fn stands(&self, corner: Cell) -> impl Iterator<Item = (Stand, f64)> {
        let stands = self
            .ground(corner)
            .filter_map(move |floor| self.stand_on(corner, floor));
        stands.map(|(stand, lowest)| (stand, lowest.into()))
    }

    /// The square at `corner` that a body is on, if its feet are at `feet`.
    pub fn stand_at(&self, corner: Cell, feet: f64) -> Option<Stand> {
        let is_near = |it: &(Stand, f64)| (it.1 - feet).abs() <= self.body.step_m;
        Some(self.stands(corner).find(is_near)?.0)
    }

    /// The squares that are a cell's walk from `stand`.
    pub fn stands_beside(&self, stand: Stand) -> impl Iterator<Item = Stand> {
        let floor = (self.ground(stand.corner)).find(|it| it.height.to_bits() == stand.height_bits);
        SIDES.into_iter().filter_map(move |(rows, cols)| {
            let corner = stand.corner.offset(rows, cols);
            Some(self.stand_on(corner, self.joined(&floor?, corner)?)?.0)
        })
    }

    /// Whether each of `goals` is no more than `steps` from `start`.
    pub fn leads(&self, start: Stand, goals: &[Stand], steps: usize) -> bool {
        if matches!(goals, [goal] if self.stands_beside(start).any(|it| it == *goal)) {
            return true;
        }
        let (mut reached, mut front) = (HashSet::from([start]), vec![start]);
        let has_all = |reached: &HashSet<Stand>| goals.iter().all(|it| reached.contains(it));
        for _ in 0..steps {
            if has_all(&reached) {
                break;
            }
            let next = front.iter().flat_map(|&stand| self.stands_beside(stand));
            front = next.filter(|&stand| reached.insert(stand)).collect();
        }
        has_all(&reached)
    }
}

/// `floor` with rise enough to be stepped onto from `lower`.
pub(super) fn ramped(floor: TerrainFloor, lower: &TerrainFloor, body: &BodyConfig) -> TerrainFloor {
    let needed_m = floor.height_m() - lower.height_m() - body.step_m;
    TerrainFloor {
        rise_cm: floor.rise_cm.max((100.0 * needed_m).ceil() as u8),
        ..floor
    }
}
