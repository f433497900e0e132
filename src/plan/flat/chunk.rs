//! Works out the footing and the moves of each cell, a square of the map at a time.
//!
//! Every pass here runs over plain byte slices, which the compiler vectorises.

use super::tile::{CellTile, FRINGE_DEPTH, TILE, TILE_CELLS, TileBytes};
use crate::grid::{Cell, Grid, Terrain};
use crate::plan::search::costs::{CellFooting, StepCosts};
use crate::plan::search::moves::{self, CellMoves, MIXED_GROUND, OFFSETS};

/// The side of a chunk, the square that is worked out at a time.
pub(super) const CHUNK: usize = 32;
const TILES_ACROSS: usize = CHUNK / TILE;

/// A difference between the grid and what one request assumes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum CellChange {
    /// An unknown cell may be crossed.
    Open,
    /// The cell is a wall.
    Block,
}

/// A square of tiles.
pub(super) struct Chunk([CellTile; TILES_ACROSS * TILES_ACROSS]);

impl Chunk {
    /// How far beyond a chunk a cell can bear on it.
    pub fn halo(costs: &StepCosts) -> usize {
        usize::from(costs.margin.max(costs.frontier_margin).max(1)) + FRINGE_DEPTH
    }

    /// The chunk whose first cell is `corner`. Every change lies within its halo.
    pub fn new(
        grid: &Grid,
        costs: &StepCosts,
        allow_unknown: bool,
        corner: Cell,
        changes: &[(Cell, CellChange)],
    ) -> Box<Self> {
        let halo = Self::halo(costs);
        let window = HaloedChunk {
            corner: corner.offset(-(halo as i32), -(halo as i32)),
            side: CHUNK + 2 * halo,
        };
        let terrain = window.terrain(grid);
        // Changes leave the frontier where it was, so that an obstacle never lowers a cost.
        let mut ground = window.ground(&terrain, costs.frontier_margin, allow_unknown);
        for &(cell, change) in changes {
            let index = window.index(cell);
            match change {
                CellChange::Open if terrain[index] == UNKNOWN => {
                    ground[index] = CellFooting::UNKNOWN
                }
                CellChange::Open => {}
                CellChange::Block => ground[index] = CellFooting::BLOCKED,
            }
        }
        let walls = ground
            .iter()
            .map(|&g| u8::from(g == CellFooting::BLOCKED) * costs.margin);
        let wall = window.spread(walls.collect(), costs.margin, &vec![0xFF; ground.len()]);
        let legal = window.legal(&ground);
        let dearer = window.dearer(&ground, &wall);
        let cheaper = window.cheaper(&ground, &wall, costs.worth_avoiding());
        let useful = window.useful(&legal, &dearer, &cheaper);
        Box::new(Self(std::array::from_fn(|tile| {
            let (row, col) = (tile / TILES_ACROSS * TILE, tile % TILES_ACROSS * TILE);
            let first = (halo + row) * window.side + halo + col;
            let layers = [&wall, &ground, &legal, &useful, &dearer, &cheaper];
            CellTile::new(layers.map(|layer| window.cut(&layer[first..])))
        })))
    }

    /// The tile that holds `cell`.
    #[inline]
    pub fn tile(&self, cell: Cell) -> &CellTile {
        let across = |index: i32| index as usize % CHUNK / TILE;
        &self.0[across(cell.row) * TILES_ACROSS + across(cell.col)]
    }
}

const UNKNOWN: u8 = Terrain::Unknown as u8;
const FREE: u8 = Terrain::Free as u8;
const BLOCKED: u8 = Terrain::Blocked as u8;
const OUTSIDE: u8 = u8::MAX;

/// A chunk and its halo, as one run of bytes.
///
/// The passes take the end of a row for a neighbour of the start of the next.
/// That spoils only the halo, which is thrown away.
struct HaloedChunk {
    corner: Cell,
    side: usize,
}

impl HaloedChunk {
    fn index(&self, cell: Cell) -> usize {
        (cell.row - self.corner.row) as usize * self.side + (cell.col - self.corner.col) as usize
    }

    fn terrain(&self, grid: &Grid) -> Vec<u8> {
        let clip = |first: i32, count: usize| {
            first.max(0) as usize..((first + self.side as i32) as usize).min(count)
        };
        let cols = clip(self.corner.col, grid.cols());
        let mut terrain = vec![OUTSIDE; self.side * self.side];
        for row in clip(self.corner.row, grid.rows()) {
            let first = self.index(Cell::new(row as i32, cols.start as i32));
            terrain[first..][..cols.len()].copy_from_slice(&grid.row(row)[cols.clone()]);
        }
        terrain
    }

    /// Each cell's [`CellFooting::ground`].
    fn ground(&self, terrain: &[u8], margin: u8, allow_unknown: bool) -> Vec<u8> {
        let unknown = terrain.iter().map(|&t| u8::from(t == UNKNOWN) * margin);
        let open: Vec<u8> = terrain
            .iter()
            .map(|&t| u8::from(t < BLOCKED) * 0xFF)
            .collect();
        let mut ground = self.spread(unknown.collect(), margin, &open);
        let if_unknown = if allow_unknown {
            CellFooting::UNKNOWN
        } else {
            CellFooting::CLOSED
        };
        for (ground, &terrain) in ground.iter_mut().zip(terrain) {
            let other = if terrain == BLOCKED {
                CellFooting::BLOCKED
            } else {
                CellFooting::CLOSED
            };
            let other = if terrain == UNKNOWN {
                if_unknown
            } else {
                other
            };
            *ground = if terrain == FREE { *ground } else { other };
        }
        ground
    }

    /// Spreads `levels` of `top` to side neighbours, one less at each step, where `mask` is set.
    fn spread(&self, mut levels: Vec<u8>, top: u8, mask: &[u8]) -> Vec<u8> {
        let mut next = levels.clone();
        for _ in 1..top {
            let [east, north, west, south, ..] = self.neighbours(&levels);
            let (own, mask) = (self.inner(&levels), self.inner(mask));
            let out = &mut next[self.side + 1..][..own.len()];
            for i in 0..own.len() {
                let nearby = east[i].max(north[i]).max(west[i]).max(south[i]);
                out[i] = own[i].max(nearby.saturating_sub(1)) & mask[i];
            }
            if next == levels {
                break;
            }
            std::mem::swap(&mut levels, &mut next);
        }
        levels
    }

    fn legal(&self, ground: &[u8]) -> Vec<CellMoves> {
        let open: Vec<u8> = ground
            .iter()
            .map(|&g| u8::from(g < CellFooting::CLOSED) * 0xFF)
            .collect();
        let [e, n, w, s, ne, nw, sw, se] = self.neighbours(&open);
        let own = self.inner(&open);
        let mut legal = vec![0; open.len()];
        let out = &mut legal[self.side + 1..][..own.len()];
        for i in 0..own.len() {
            let straight = e[i] & 1 | n[i] & 2 | w[i] & 4 | s[i] & 8;
            let northward = n[i] & (e[i] & ne[i] & 16 | w[i] & nw[i] & 32);
            let southward = s[i] & (w[i] & sw[i] & 64 | e[i] & se[i] & 128);
            out[i] = own[i] & (straight | northward | southward);
        }
        legal
    }

    fn dearer(&self, ground: &[u8], wall: &[u8]) -> Vec<CellMoves> {
        let (own_ground, own_wall) = (self.inner(ground), self.inner(wall));
        let mut dearer = vec![0; ground.len()];
        let out = &mut dearer[self.side + 1..][..own_ground.len()];
        let (grounds, walls) = (self.neighbours(ground), self.neighbours(wall));
        for (side, (ground, wall)) in grounds.into_iter().zip(walls).take(4).enumerate() {
            for i in 0..out.len() {
                let more = (ground[i] < CellFooting::CLOSED)
                    & ((ground[i] > own_ground[i]) | (wall[i] > own_wall[i]));
                out[i] |= if more { 1 << side } else { 0 };
            }
        }
        if ground.contains(&CellFooting::UNKNOWN) {
            for ground in grounds {
                for ((out, &own), &other) in out.iter_mut().zip(own_ground).zip(ground) {
                    let differs = (own == CellFooting::UNKNOWN) != (other == CellFooting::UNKNOWN);
                    *out |= u8::from(differs & (other < CellFooting::CLOSED)) * MIXED_GROUND;
                }
            }
        }
        dearer
    }

    /// The side neighbours of each free cell that are worth stepping aside to.
    fn cheaper(
        &self,
        ground: &[u8],
        wall: &[u8],
        (for_wall, for_frontier): (bool, bool),
    ) -> Vec<CellMoves> {
        let (own_ground, own_wall) = (self.inner(ground), self.inner(wall));
        let mut cheaper = vec![0; ground.len()];
        let out = &mut cheaper[self.side + 1..][..own_ground.len()];
        let (grounds, walls) = (self.neighbours(ground), self.neighbours(wall));
        for (side, (ground, wall)) in grounds.into_iter().zip(walls).take(4).enumerate() {
            for i in 0..out.len() {
                let no_more = (ground[i] <= own_ground[i]) & (wall[i] <= own_wall[i]);
                let less =
                    for_wall & (wall[i] < own_wall[i]) | for_frontier & (ground[i] < own_ground[i]);
                out[i] |= if no_more & less & (own_ground[i] < CellFooting::UNKNOWN) {
                    1 << side
                } else {
                    0
                };
            }
        }
        cheaper
    }

    /// The legal moves that do not lead into the fringe, which is peeled off a layer at a time.
    fn useful(
        &self,
        legal: &[CellMoves],
        dearer: &[CellMoves],
        cheaper: &[CellMoves],
    ) -> Vec<CellMoves> {
        let (mut useful, mut kept) = (legal.to_vec(), vec![0xFF; legal.len()]);
        if cheaper.iter().fold(0, |any, sides| any | sides) == 0 {
            return useful;
        }
        let (legal, dearer, cheaper) = (self.inner(legal), self.inner(dearer), self.inner(cheaper));
        let useful_inner = &mut useful[self.side + 1..][..legal.len()];
        for _ in 0..FRINGE_DEPTH {
            let out = &mut kept[self.side + 1..][..legal.len()];
            for i in 0..legal.len() {
                let fringe = moves::has_bypass(legal[i], useful_inner[i], cheaper[i])
                    & (dearer[i] != MIXED_GROUND);
                out[i] = if fringe { 0 } else { 0xFF };
            }
            let [e, n, w, s, ne, nw, sw, se] = self.neighbours(&kept);
            for i in 0..legal.len() {
                let straight = e[i] & 1 | n[i] & 2 | w[i] & 4 | s[i] & 8;
                useful_inner[i] &= straight | ne[i] & 16 | nw[i] & 32 | sw[i] & 64 | se[i] & 128;
            }
        }
        useful
    }

    /// The part of `layer` in which every cell has eight neighbours.
    #[inline(always)]
    fn inner<'a>(&self, layer: &'a [u8]) -> &'a [u8] {
        self.shifted(layer, (0, 0))
    }

    /// For each move, where it leads from each cell of [`Self::inner`].
    #[inline(always)]
    fn neighbours<'a>(&self, layer: &'a [u8]) -> [&'a [u8]; 8] {
        let to = |step: usize| self.shifted(layer, OFFSETS[step]);
        [to(0), to(1), to(2), to(3), to(4), to(5), to(6), to(7)]
    }

    #[inline(always)]
    fn shifted<'a>(&self, layer: &'a [u8], (rows, cols): (i32, i32)) -> &'a [u8] {
        let first = (rows + 1) as usize * self.side + (cols + 1) as usize;
        &layer[first..][..self.side * self.side - 2 * (self.side + 1)]
    }

    /// The tile that starts at the first byte of `layer`.
    fn cut(&self, layer: &[u8]) -> TileBytes {
        let mut tile = [0; TILE_CELLS];
        for (row, out) in tile.chunks_exact_mut(TILE).enumerate() {
            out.copy_from_slice(&layer[row * self.side..][..TILE]);
        }
        tile
    }
}
