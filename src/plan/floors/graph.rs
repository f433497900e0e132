//! The nodes and edges that routes on a terrain are made of.

use crate::grid::Cell;
use crate::grid::terrain::{FloorId, FloorMap};
use crate::plan::LeapKind;
use crate::plan::costs::{CellFooting, Cost};
use crate::plan::moves::{CellMove, CellMoves, OFFSETS};

/// A floor; or, past the floors' numbers, a place on a rack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct FloorNode {
    pub id: FloorId,
    pub cell: Cell,
}

impl FloorNode {
    /// Where each of the plain `moves` leads: to the floor that is as many up its column as this.
    #[inline(always)]
    pub fn plain_moves(
        self,
        mut moves: CellMoves,
        floors: &FloorMap,
    ) -> impl Iterator<Item = (CellMove, Self)> {
        let storey = if moves == 0 {
            0
        } else {
            self.id - floors.first_id(self.cell)
        };
        std::iter::from_fn(move || {
            let index = (moves != 0).then(|| moves.trailing_zeros())?;
            moves &= moves - 1;
            let (rows, cols) = OFFSETS[index as usize & 7];
            let cell = Cell::new(self.cell.row + rows, self.cell.col + cols);
            let id = floors.first_id(cell) + storey;
            Some((CellMove(index as u8), Self { id, cell }))
        })
    }
}

/// What a search needs to know of one floor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Tread {
    pub footing: CellFooting,
    /// Its plain moves, which are nearly all and go both ways. The others are [`Edge`]s.
    pub moves: CellMoves,
    pub has_edges: bool,
}

impl Tread {
    pub const NONE: Self = Self {
        footing: CellFooting {
            wall: 0,
            ground: CellFooting::BLOCKED,
        },
        moves: 0,
        has_edges: false,
    };
}

/// A move that is not plain.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Edge {
    pub from: FloorId,
    pub to: FloorNode,
    pub cost: Cost,
    pub leap: Option<LeapKind>,
}

/// Those of `edges`, which are in order, that leave `from`.
pub(super) fn edges_from(edges: &[Edge], from: FloorId) -> impl Iterator<Item = &Edge> {
    let onward = &edges[edges.partition_point(|edge| edge.from < from)..];
    onward.iter().take_while(move |edge| edge.from == from)
}
