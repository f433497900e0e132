//! The nodes and edges that routes on a terrain are made of.

use crate::grid::Cell;
use crate::grid::terrain::FLOOR_TILE;
use crate::plan::LeapKind;
use crate::plan::search::costs::{CellFooting, Cost};
use crate::plan::search::moves::{CellMove, CellMoves, OFFSETS};

/// The places of a sheet, row by row. A byte numbers them.
pub(super) const SPOTS: usize = (FLOOR_TILE * FLOOR_TILE) as usize;
/// Of the three by three tiles round one, that one.
pub(super) const OWN_TILE: usize = 4;

/// A floor; or, with a storey that no column has, a place on a rack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct FloorNode {
    pub cell: Cell,
    /// How many floors of its column are under it.
    pub storey: u32,
}

impl FloorNode {
    /// Where a plain move leads: to the floor that is as many up its column as this.
    #[inline]
    pub fn after(self, way: CellMove) -> Self {
        let (rows, cols) = OFFSETS[usize::from(way.0 & 7)];
        self.moved(rows, cols)
    }

    #[inline]
    pub fn spot(self) -> u8 {
        ((self.cell.row & (FLOOR_TILE - 1)) * FLOOR_TILE + (self.cell.col & (FLOOR_TILE - 1))) as u8
    }

    /// The node at `spot` of the same sheet.
    #[inline]
    pub fn at_spot(self, spot: u8) -> Self {
        let within = |index: i32, offset: i32| (index & -FLOOR_TILE) + offset;
        let (rows, cols) = (i32::from(spot) / FLOOR_TILE, i32::from(spot) % FLOOR_TILE);
        let cell = Cell::new(within(self.cell.row, rows), within(self.cell.col, cols));
        Self { cell, ..self }
    }

    /// The same spot and storey in one of the three by three tiles round its own.
    pub fn in_tile(self, tile: usize) -> Self {
        let [rows, cols] = [tile / 3, tile % 3].map(|it| (it as i32 - 1) * FLOOR_TILE);
        self.moved(rows, cols)
    }

    #[inline]
    fn moved(self, rows: i32, cols: i32) -> Self {
        let cell = Cell::new(self.cell.row + rows, self.cell.col + cols);
        Self { cell, ..self }
    }
}

/// What [`step_from`] gives, for each spot and move.
static STEPS: [[[u8; 2]; 8]; SPOTS] = {
    let (mut steps, mut entry) = ([[[0; 2]; 8]; SPOTS], 0);
    while entry < SPOTS * 8 {
        let (spot, (rows, cols), side) = (entry / 8, OFFSETS[entry % 8], FLOOR_TILE);
        let (row, col) = (
            side + spot as i32 / side + rows,
            side + spot as i32 % side + cols,
        );
        steps[spot][entry % 8] = [
            (row / side * 3 + col / side) as u8,
            (row % side * side + col % side) as u8,
        ];
        entry += 1;
    }
    steps
};

/// Which of the three by three tiles a move from `spot` leads to, and the spot there.
#[inline(always)]
pub(super) fn step_from(spot: u8, way: CellMove) -> (usize, u8) {
    let [tile, spot] = STEPS[usize::from(spot)][usize::from(way.0 & 7)];
    (tile.into(), spot)
}

/// What a move that stays in its tile adds to a spot.
#[inline(always)]
pub(super) fn stride(way: CellMove) -> i8 {
    let (rows, cols) = OFFSETS[usize::from(way.0 & 7)];
    (rows * FLOOR_TILE + cols) as i8
}

/// The moves from `spot` that stay in its tile.
#[inline(always)]
pub(super) fn moves_within(spot: u8) -> CellMoves {
    static MOVES: [CellMoves; SPOTS] = {
        let (mut moves, mut entry) = ([0; SPOTS], 0);
        while entry < SPOTS * 8 {
            moves[entry / 8] |=
                ((STEPS[entry / 8][entry % 8][0] as usize == OWN_TILE) as u8) << (entry % 8);
            entry += 1;
        }
        moves
    };
    MOVES[usize::from(spot)]
}

#[inline(always)]
pub(super) fn each_of(mut moves: CellMoves) -> impl Iterator<Item = CellMove> {
    std::iter::from_fn(move || {
        let way = (moves != 0).then(|| CellMove(moves.trailing_zeros() as u8))?;
        moves &= moves - 1;
        Some(way)
    })
}

/// What a search needs to know of one floor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Tread {
    pub footing: CellFooting,
    /// Its plain moves, which are nearly all and go both ways. The others are [`Edge`]s.
    pub moves: CellMoves,
    /// Those of them that a least-cost walk can make, unless it ends on this sheet.
    pub useful: CellMoves,
    /// The sides that cost more than it does, as [`crate::plan::search::moves::after`] takes them.
    pub dearer: CellMoves,
    /// The constants below, and a bit for each straight move after which the only way on is
    /// the same move, to another floor of this sheet.
    pub flags: u8,
}

impl Tread {
    pub const HAS_EDGES: u8 = 1 << 4;
    /// A least-cost walk is on it only just after it begins, or just before it ends.
    pub const IS_FRINGE: u8 = 1 << 5;

    pub const NONE: Self = Self {
        footing: CellFooting {
            wall: 0,
            ground: CellFooting::BLOCKED,
        },
        moves: 0,
        useful: 0,
        dearer: 0,
        flags: 0,
    };

    #[inline(always)]
    pub fn has(&self, flag: u8) -> bool {
        self.flags & flag != 0
    }
}

/// A move that is not plain.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Edge {
    pub from: FloorNode,
    pub to: FloorNode,
    pub cost: Cost,
    pub leap: Option<LeapKind>,
}

/// One storey of one tile. Within it the graph is that of a flat grid, but for its edges.
#[derive(Clone)]
pub(super) struct Sheet {
    pub treads: [Tread; SPOTS],
    /// In order.
    edges: Vec<Edge>,
    /// Where each spot's begin, and the last one's end. Empty if there are none.
    edge_starts: Vec<u16>,
}

pub(super) static NO_FLOORS: Sheet = Sheet::EMPTY;

impl Sheet {
    pub const EMPTY: Self = Self {
        treads: [Tread::NONE; SPOTS],
        edges: Vec::new(),
        edge_starts: Vec::new(),
    };

    /// `edges` are in order.
    pub fn set_edges(&mut self, edges: &[Edge]) {
        if !edges.is_empty() {
            let start =
                |spot| edges.partition_point(|edge| usize::from(edge.from.spot()) < spot) as u16;
            (self.edges, self.edge_starts) = (edges.to_vec(), (0..=SPOTS).map(start).collect());
        }
    }

    /// Reads a byte of each cache line. The misses then overlap, where a sweep would wait for each.
    pub fn warm(&self) {
        let treads = self
            .treads
            .iter()
            .step_by(10)
            .fold(0, |all, tread| all | tread.flags);
        let starts = self
            .edge_starts
            .iter()
            .step_by(32)
            .fold(0, |all, start| all | start);
        let edges = self.edges.iter().fold(0, |all, edge| all | edge.cost);
        std::hint::black_box((treads, starts, edges));
    }

    pub fn edges(&self) -> &[Edge] {
        &self.edges
    }

    #[inline]
    pub fn edges_from(&self, spot: u8) -> &[Edge] {
        match self.edge_starts.get(usize::from(spot)..) {
            Some(&[start, end, ..]) => &self.edges[start.into()..end.into()],
            _ => &[],
        }
    }

    #[inline(always)]
    pub fn tread(&self, spot: u8) -> &Tread {
        &self.treads[usize::from(spot)]
    }
}
