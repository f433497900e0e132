//! The eight moves, and which of them can follow which on the chosen route.
//!
//! Of all least-cost routes the planner gives one: read from the goal backwards,
//! each step is the lowest-numbered [`CellMove`] that a least-cost route can have
//! there. Straight moves are numbered first, so diagonals come as early as they
//! can. As in jump-point search, that rules out most pairs of moves.

use crate::grid::Cell;

/// A step to a neighbour: east, north, west and south, then the diagonal to the left of each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct CellMove(pub u8);

/// A set of moves, a bit each.
pub(crate) type CellMoves = u8;

pub(crate) const DIAGONALS: CellMoves = 0xF0;

/// Each move's change of row and of column.
pub(crate) const OFFSETS: [(i32, i32); 8] = [
    (0, 1),
    (1, 0),
    (0, -1),
    (-1, 0),
    (1, 1),
    (1, -1),
    (-1, -1),
    (-1, 1),
];

/// In place of a cell's dearer sides: free and unknown cells meet here, so that
/// no way round the cell is sure to be as cheap.
pub(crate) const MIXED_GROUND: CellMoves = 0xFF;

impl CellMove {
    pub const fn is_diagonal(self) -> bool {
        self.0 >= 4
    }

    pub fn length(self) -> f64 {
        if self.is_diagonal() {
            std::f64::consts::SQRT_2
        } else {
            1.0
        }
    }

    pub const fn reversed(self) -> Self {
        Self(self.0 ^ 2)
    }

    /// The cell from which this move leads to `cell`.
    pub fn before(self, cell: Cell) -> Cell {
        let (rows, cols) = OFFSETS[usize::from(self.0 & 7)];
        Cell::new(cell.row - rows, cell.col - cols)
    }
}

/// The moves worth trying after `arrival`, on a cell that allows the `legal` ones
/// and whose `dearer` side neighbours cost more than it does.
#[inline]
pub(crate) fn after(arrival: CellMove, legal: CellMoves, dearer: CellMoves) -> CellMoves {
    let arrival = usize::from(arrival.0 & 7);
    legal & (ROUND_WALLS[arrival][usize::from(legal)] | ROUND_COSTS[arrival][usize::from(dearer)])
}

/// Whether every way through a cell, in and out by the `useful` moves, is beaten
/// by one through a `cheaper` side. So it is if no such move leads away from that
/// side, and no wall stands between the side and the two beside it.
#[inline(always)]
pub(crate) fn has_bypass(legal: CellMoves, useful: CellMoves, cheaper: CellMoves) -> bool {
    let through = |q: usize| {
        let away = straight(q + 2) | diagonal(q + 1) | diagonal(q + 2);
        let walled =
            |flank: CellMoves, corner: CellMoves| (useful & flank != 0) & (legal & corner == 0);
        (cheaper & straight(q) != 0)
            & (useful & away == 0)
            & !walled(straight(q + 1), diagonal(q))
            & !walled(straight(q + 3), diagonal(q + 3))
    };
    through(0) | through(1) | through(2) | through(3)
}

static ROUND_WALLS: [[CellMoves; 256]; 8] = tables().0;
static ROUND_COSTS: [[CellMoves; 256]; 8] = tables().1;

const fn straight(quarter: usize) -> CellMoves {
    1 << (quarter % 4)
}

const fn diagonal(quarter: usize) -> CellMoves {
    16 << (quarter % 4)
}

const fn when(condition: bool, moves: CellMoves) -> CellMoves {
    if condition { moves } else { 0 }
}

/// Straight on, and the turns that the cell before could not have cut.
const fn round_walls(arrival: usize, legal: CellMoves) -> CellMoves {
    let q = arrival % 4;
    if arrival >= 4 {
        return diagonal(q) | straight(q) | straight(q + 1);
    }
    straight(q)
        | when(legal & diagonal(q + 1) == 0, straight(q + 1) | diagonal(q))
        | when(
            legal & diagonal(q + 2) == 0,
            straight(q + 3) | diagonal(q + 3),
        )
}

/// The turns that the cell before could have cut, but only over dearer ground.
const fn round_costs(arrival: usize, dearer: CellMoves) -> CellMoves {
    let q = arrival % 4;
    if arrival >= 4 {
        return when(dearer & straight(q + 2) != 0, diagonal(q + 1))
            | when(dearer & straight(q + 3) != 0, diagonal(q + 3));
    }
    when(dearer & straight(q + 1) != 0, diagonal(q))
        | when(dearer & straight(q + 3) != 0, diagonal(q + 3))
        | when(dearer == MIXED_GROUND, straight(q + 1) | straight(q + 3))
}

const fn tables() -> ([[CellMoves; 256]; 8], [[CellMoves; 256]; 8]) {
    let (mut walls, mut costs) = ([[0; 256]; 8], [[0; 256]; 8]);
    let mut entry = 0;
    while entry < 8 * 256 {
        let (arrival, set) = (entry / 256, entry % 256);
        walls[arrival][set] = round_walls(arrival, set as CellMoves);
        costs[arrival][set] = round_costs(arrival, set as CellMoves);
        entry += 1;
    }
    (walls, costs)
}
