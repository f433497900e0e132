//! Which passable cells can be walked between, so that "no route" needs no search.
//!
//! A diagonal step needs both side cells, so a region is joined by sides alone.

use super::chunk::CellChange;
use crate::geo::Point;
use crate::grid::{Cell, Grid, Terrain};

/// Names a set of cells that can all be walked between.
pub(super) type Region = u32;

/// Passable cells side by side in one row, from `start` up to but not including `end`.
#[derive(Clone, Copy)]
pub(super) struct CellRun {
    pub start: i32,
    pub end: i32,
    pub region: Region,
}

/// A passable cell near a point.
#[derive(Clone, Copy, Debug)]
pub(super) struct Nearby {
    pub cell: Cell,
    pub region: Region,
    /// From the point to the cell's centre.
    pub distance_m: f64,
}

impl Nearby {
    /// Nearest first, and the same order every time.
    pub fn order(&self, other: &Self) -> std::cmp::Ordering {
        self.distance_m
            .total_cmp(&other.distance_m)
            .then(self.cell.cmp(&other.cell))
    }
}

/// The passable cells of a grid as runs, each labelled with its region.
#[derive(Clone)]
pub(super) struct Regions {
    runs: Vec<CellRun>,
    /// Where each row's runs begin, and where the last row's end.
    row_starts: Vec<usize>,
    allow_unknown: bool,
}

impl Regions {
    pub fn new(grid: &Grid, allow_unknown: bool) -> Self {
        Self::from_rows(grid, allow_unknown, |_, bytes, runs| {
            scan(bytes, allow_unknown, runs)
        })
    }

    /// The regions after `changes`, which are sorted. Only their rows are read again.
    pub fn changed(&self, grid: &Grid, mut changes: &[(Cell, CellChange)]) -> Self {
        Self::from_rows(grid, self.allow_unknown, |row, bytes, runs| {
            let here = changes
                .iter()
                .take_while(|(cell, _)| cell.row == row)
                .count();
            if here == 0 {
                return runs.extend_from_slice(self.row(row));
            }
            let mut bytes = bytes.to_vec();
            for &(cell, change) in &changes[..here] {
                let byte = &mut bytes[cell.col as usize];
                match change {
                    CellChange::Open if *byte == Terrain::Unknown as u8 => {
                        *byte = Terrain::Free as u8
                    }
                    CellChange::Open => {}
                    CellChange::Block => *byte = Terrain::Blocked as u8,
                }
            }
            changes = &changes[here..];
            scan(&bytes, self.allow_unknown, runs);
        })
    }

    fn from_rows(
        grid: &Grid,
        allow_unknown: bool,
        mut add_row: impl FnMut(i32, &[u8], &mut Vec<CellRun>),
    ) -> Self {
        let (mut runs, mut row_starts) = (Vec::new(), vec![0]);
        for (row, bytes) in (0..).zip(grid.all_rows()) {
            add_row(row, bytes, &mut runs);
            row_starts.push(runs.len());
        }
        label(&mut runs, &row_starts);
        Self {
            runs,
            row_starts,
            allow_unknown,
        }
    }

    /// The runs of one row, west to east. A row outside the grid has none.
    pub fn row(&self, row: i32) -> &[CellRun] {
        let bounds = usize::try_from(row)
            .ok()
            .and_then(|row| self.row_starts.get(row..row + 2));
        bounds.map_or(&[], |bounds| &self.runs[bounds[0]..bounds[1]])
    }

    /// The region of `cell`, if it is passable.
    pub fn at(&self, cell: Cell) -> Option<Region> {
        let runs = self.row(cell.row);
        let run = runs.get(runs.partition_point(|run| run.end <= cell.col))?;
        (run.start <= cell.col).then_some(run.region)
    }

    /// Of each run within `radius` cells of the cell under `point`, the cell nearest to it.
    pub fn near(&self, grid: &Grid, point: Point, radius: u32) -> impl Iterator<Item = Nearby> {
        let centre = grid.cell_at(point);
        let (mid_row, mid_col) = (i64::from(centre.row), i64::from(centre.col));
        let radius = i64::from(radius.min(i32::MAX as u32));
        let rows = (mid_row - radius).max(0)..(mid_row + radius + 1).min(grid.rows() as i64);
        rows.flat_map(move |row| {
            let half_width = (radius.pow(2) - (row - mid_row).pow(2)).isqrt();
            let runs = self.row(row as i32);
            let first = runs.partition_point(|run| i64::from(run.end) <= mid_col - half_width);
            let inside = move |run: &&CellRun| i64::from(run.start) <= mid_col + half_width;
            runs[first..].iter().take_while(inside).map(move |run| {
                let cell = Cell::new(row as i32, centre.col.clamp(run.start, run.end - 1));
                Nearby {
                    cell,
                    region: run.region,
                    distance_m: grid.centre(cell).distance(point),
                }
            })
        })
    }
}

/// Appends the runs of one row. It looks at eight cells at once, since most rows have few runs.
fn scan(bytes: &[u8], allow_unknown: bool, runs: &mut Vec<CellRun>) {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    let (words, rest) = bytes.as_chunks::<8>();
    let mut last = [Terrain::Blocked as u8; 8];
    last[..rest.len()].copy_from_slice(rest);
    let (mut start, mut before) = (None, 0);
    for (index, word) in words.iter().chain([&last]).enumerate() {
        // Bit 0 of a cell is set if it is free, and bit 1 if it is blocked.
        let word = u64::from_le_bytes(*word);
        let passable = ONES & if allow_unknown { !word >> 1 } else { word };
        let mut edges = passable ^ (passable << 8 | before);
        before = passable >> 56;
        while edges != 0 {
            let col = index as i32 * 8 + edges.trailing_zeros() as i32 / 8;
            match start.take() {
                Some(start) => runs.push(CellRun {
                    start,
                    end: col,
                    region: 0,
                }),
                None => start = Some(col),
            }
            edges &= edges - 1;
        }
    }
}

/// Gives runs that touch the same region: the index of the first of them.
fn label(runs: &mut [CellRun], row_starts: &[usize]) {
    let mut sets = Sets::new(runs.len());
    for rows in row_starts.windows(3) {
        let (mut below, mut above) = (rows[0], rows[1]);
        while below < rows[1] && above < rows[2] {
            let (a, b) = (runs[below], runs[above]);
            if a.start < b.end && b.start < a.end {
                sets.join(below as u32, above as u32);
            }
            if a.end < b.end {
                below += 1
            } else {
                above += 1
            }
        }
    }
    for (index, run) in (0..).zip(runs) {
        run.region = sets.find(index);
    }
}

/// Disjoint sets of numbers, each named by its least member.
pub(super) struct Sets(Vec<u32>);

impl Sets {
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    pub fn find(&mut self, mut member: u32) -> u32 {
        while self.0[member as usize] != member {
            let grandparent = self.0[self.0[member as usize] as usize];
            self.0[member as usize] = grandparent;
            member = grandparent;
        }
        member
    }

    pub fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a.max(b) as usize] = a.min(b);
    }
}
