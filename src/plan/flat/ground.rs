//! The grid as the search sees it. Each chunk is worked out when it is first needed.

use std::cell::OnceCell;
use std::sync::{Arc, OnceLock};

use super::chunk::{CHUNK, CellChange, Chunk};
use super::tile::{CellTile, TILE};
use crate::config::PlannerConfig;
use crate::grid::{Cell, Grid};
use crate::plan::search::costs::{CellFooting, StepCosts};

/// A grid and its costs, shared by every request.
pub(super) struct CostedGround {
    pub grid: Arc<Grid>,
    pub costs: StepCosts,
    pub allow_unknown: bool,
    rows: u32,
    cols: u32,
    chunks: Vec<OnceLock<Box<Chunk>>>,
}

impl CostedGround {
    pub fn new(grid: Arc<Grid>, config: &PlannerConfig) -> Self {
        let chunks = grid.rows().div_ceil(CHUNK) * grid.cols().div_ceil(CHUNK);
        Self {
            costs: StepCosts::new(config),
            allow_unknown: config.allow_unknown,
            rows: grid.rows() as u32,
            cols: grid.cols() as u32,
            chunks: (0..chunks).map(|_| OnceLock::new()).collect(),
            grid,
        }
    }

    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        (cell.row as u32) < self.rows && (cell.col as u32) < self.cols
    }

    /// The nearest cell that is inside the grid.
    pub fn clamp(&self, cell: Cell) -> Cell {
        Cell::new(
            cell.row.clamp(0, self.rows as i32 - 1),
            cell.col.clamp(0, self.cols as i32 - 1),
        )
    }

    pub fn tile_count(&self) -> usize {
        self.grid.rows().div_ceil(TILE) * self.grid.cols().div_ceil(TILE)
    }

    /// The number of the tile that holds `cell`.
    #[inline]
    pub fn tile_number(&self, cell: Cell) -> usize {
        self.square_number(cell, TILE)
    }

    #[inline]
    fn square_number(&self, cell: Cell, side: usize) -> usize {
        cell.row as usize / side * (self.cols as usize).div_ceil(side) + cell.col as usize / side
    }

    #[cold]
    fn work_out(&self, cell: Cell, changes: &[(Cell, CellChange)]) -> Box<Chunk> {
        let corner = cell.offset(-(cell.row % CHUNK as i32), -(cell.col % CHUNK as i32));
        Chunk::new(&self.grid, &self.costs, self.allow_unknown, corner, changes)
    }
}

/// A chunk that one request sees differently.
#[derive(Default)]
struct ChunkPatch {
    changes: Vec<(Cell, CellChange)>,
    chunk: OnceCell<Box<Chunk>>,
}

/// The ground with one request's changes. Only the chunks near them are worked out again.
pub(super) struct GroundView<'a> {
    pub ground: &'a CostedGround,
    /// By chunk, or empty if nothing is changed.
    patches: Vec<Option<Box<ChunkPatch>>>,
}

impl<'a> GroundView<'a> {
    /// `changes` lie inside the grid, and are applied in order.
    pub fn new(ground: &'a CostedGround, changes: &[(Cell, CellChange)]) -> Self {
        let mut patches: Vec<Option<Box<ChunkPatch>>> = Vec::new();
        if !changes.is_empty() {
            patches.resize_with(ground.chunks.len(), || None);
        }
        let halo = Chunk::halo(&ground.costs);
        let near = |index: i32, count: u32| {
            let last = (index as usize + halo).min(count as usize - 1);
            ((index as usize).saturating_sub(halo) / CHUNK..=last / CHUNK)
                .map(|n| (n * CHUNK) as i32)
        };
        for &(cell, change) in changes {
            for row in near(cell.row, ground.rows) {
                for col in near(cell.col, ground.cols) {
                    let patch = &mut patches[ground.square_number(Cell::new(row, col), CHUNK)];
                    patch.get_or_insert_default().changes.push((cell, change));
                }
            }
        }
        Self { ground, patches }
    }

    /// The tile that holds `cell`, which is inside the grid.
    #[inline]
    pub fn tile(&self, cell: Cell) -> &CellTile {
        self.chunk(cell).tile(cell)
    }

    fn chunk(&self, cell: Cell) -> &Chunk {
        let ground = self.ground;
        let number = ground.square_number(cell, CHUNK);
        match self.patches.get(number) {
            Some(Some(patch)) => patch
                .chunk
                .get_or_init(|| ground.work_out(cell, &patch.changes)),
            _ => ground.chunks[number].get_or_init(|| ground.work_out(cell, &[])),
        }
    }

    #[inline]
    pub fn footing(&self, cell: Cell) -> CellFooting {
        match self.ground.contains(cell) {
            true => self.tile(cell).footing(CellTile::spot(cell)),
            false => CellFooting::OUTSIDE,
        }
    }
}

/// Reads a view's cells, quickly if each is near the last.
pub(super) struct Cursor<'a> {
    view: &'a GroundView<'a>,
    /// A cell that was read, and its chunk.
    last: (Cell, &'a Chunk),
}

impl<'a> Cursor<'a> {
    /// `cell` is inside the grid.
    pub fn new(view: &'a GroundView, cell: Cell) -> Self {
        Self {
            view,
            last: (cell, view.chunk(cell)),
        }
    }

    #[inline(always)]
    pub fn footing(&mut self, cell: Cell) -> CellFooting {
        let last = self.last.0;
        if ((cell.row ^ last.row) | (cell.col ^ last.col)) as usize >= CHUNK {
            if !self.view.ground.contains(cell) {
                return CellFooting::OUTSIDE;
            }
            self.last = (cell, self.view.chunk(cell));
        }
        self.last.1.tile(cell).footing(CellTile::spot(cell))
    }
}
