//! What a search knows of a small square of cells.

use crate::grid::Cell;
use crate::plan::search::costs::CellFooting;
use crate::plan::search::moves::{CellMove, CellMoves, MIXED_GROUND};

/// The side of a tile, the square that a search loads at a time.
pub(super) const TILE: usize = 8;
pub(super) const TILE_CELLS: usize = TILE * TILE;
/// Along a wall lies a fringe of dear cells, at most this deep, that a
/// least-cost walk enters only within this many steps of one of its ends.
pub(super) const FRINGE_DEPTH: usize = 2;

/// A byte for each cell of a tile, row by row.
pub(super) type TileBytes = [u8; TILE_CELLS];

#[derive(Clone)]
pub(super) struct CellTile {
    wall: TileBytes,
    ground: TileBytes,
    /// The moves that may be made from each cell.
    pub legal: TileBytes,
    /// Those of them that do not lead into the fringe.
    pub useful: TileBytes,
    /// The side neighbours that cost more than each cell, or [`MIXED_GROUND`].
    pub dearer: TileBytes,
    /// For each straight move, a bit for each cell at which the only way on is
    /// the same move, to another cell of this tile.
    pub through: [u64; 4],
    /// A bit for each cell that has no dearer side.
    level: u64,
}

impl CellTile {
    pub const EMPTY: Self = Self {
        wall: [0; TILE_CELLS],
        ground: [0; TILE_CELLS],
        legal: [0; TILE_CELLS],
        useful: [0; TILE_CELLS],
        dearer: [0; TILE_CELLS],
        through: [0; 4],
        level: 0,
    };

    /// `slope` marks the cells that have a cheaper side. A scan stops there, as
    /// it would most likely be overtaken by one on the cheaper ground.
    pub fn new([wall, ground, legal, useful, dearer, slope]: [TileBytes; 6]) -> Self {
        const WEST_EDGE: u64 = u64::from_le_bytes([1; 8]);
        let has =
            |layer: &TileBytes, step: usize| bits(layer, |moves: CellMoves| moves >> step & 1 == 1);
        let (straight, diagonal) = (
            |q: usize| has(&legal, q % 4),
            |q: usize| has(&legal, 4 + q % 4),
        );
        let leaves_tile = [WEST_EDGE << 7, 0xFF << 56, WEST_EDGE, 0xFF];
        let plain = bits(&slope, |slope| slope == 0) & bits(&dearer, |sides| sides != MIXED_GROUND);
        let through = std::array::from_fn(|q| {
            let round_walls =
                straight(q + 1) & !diagonal(q + 1) | straight(q + 3) & !diagonal(q + 2);
            let round_costs = has(&dearer, (q + 1) % 4) & has(&useful, 4 + q)
                | has(&dearer, (q + 3) % 4) & has(&useful, 4 + (q + 3) % 4);
            plain & has(&useful, q) & !(round_walls | round_costs | leaves_tile[q])
        });
        Self {
            level: bits(&dearer, |sides| sides == 0),
            wall,
            ground,
            legal,
            useful,
            dearer,
            through,
        }
    }

    /// Lets the search enter the fringe from this tile, because a walk may end near it.
    pub fn admit_fringe(&mut self) {
        self.useful = self.legal;
        self.through = self.through.map(|cells| cells & self.level);
    }

    /// Where `cell` is in its tile.
    #[inline]
    pub fn spot(cell: Cell) -> usize {
        cell.row as usize % TILE * TILE + cell.col as usize % TILE
    }

    /// What the straight move `step` adds to a spot, modulo [`TILE_CELLS`].
    #[inline]
    pub fn stride(step: CellMove) -> usize {
        [1, TILE, TILE_CELLS - 1, TILE_CELLS - TILE][usize::from(step.0 & 3)]
    }

    #[inline]
    pub fn footing(&self, spot: usize) -> CellFooting {
        CellFooting {
            wall: self.wall[spot],
            ground: self.ground[spot],
        }
    }
}

/// The first cell of the tile that holds `cell`.
#[inline]
pub(super) fn corner_of(cell: Cell) -> Cell {
    let floor = |index: i32| index & !(TILE as i32 - 1);
    Cell::new(floor(cell.row), floor(cell.col))
}

/// A bit for each cell whose byte passes `test`.
#[inline(always)]
fn bits(layer: &TileBytes, test: impl Fn(u8) -> bool) -> u64 {
    // The multiplication gathers the low bit of each byte into the top byte.
    let gather =
        |row: [u8; TILE]| u64::from_le_bytes(row).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    let mut flags = *layer;
    flags.iter_mut().for_each(|byte| *byte = test(*byte).into());
    let (rows, _) = flags.as_chunks::<TILE>();
    rows.iter()
        .rev()
        .fold(0, |bits, &row| bits << TILE | gather(row))
}
