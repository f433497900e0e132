//! The floors and the moves that routes on a terrain are made of, a square patch at a time.

use std::sync::{Arc, OnceLock};

use bytemuck::{Pod, Zeroable};

use crate::grid::Cell;
use crate::plan::LeapKind;
use crate::plan::search::costs::{CellFooting, Cost, octile};
use crate::plan::search::moves::{CellMove, CellMoves, OFFSETS};

/// The side of a patch, in cells. A row of it is the bits of a `u32`.
pub(super) const PATCH: i32 = 32;
/// The places of a sheet, row by row.
pub(super) const SPOTS: usize = (PATCH * PATCH) as usize;

/// A column's floors above this many are not planned on.
pub(super) const MOST_STOREYS: u32 = 1 << u8::BITS;

/// A floor; or, with a storey that no column has, a place on a rack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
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
        let cell = Cell::new(self.cell.row + rows, self.cell.col + cols);
        Self { cell, ..self }
    }

    #[inline]
    pub fn spot(self) -> usize {
        ((self.cell.row & (PATCH - 1)) * PATCH + (self.cell.col & (PATCH - 1))) as usize
    }

    /// The node at `spot` of the same sheet.
    #[inline]
    pub fn at_spot(self, spot: usize) -> Self {
        let within = |index: i32, offset: i32| (index & -PATCH) + offset;
        let (rows, cols) = (spot as i32 / PATCH, spot as i32 % PATCH);
        let cell = Cell::new(within(self.cell.row, rows), within(self.cell.col, cols));
        Self { cell, ..self }
    }

    /// The south-west cell of its patch.
    #[inline]
    pub fn corner(self) -> Cell {
        self.at_spot(0).cell
    }

    /// What the way to `other` would cost over open ground.
    #[inline]
    pub fn octile_to(self, other: Self) -> Cost {
        let (a, b) = (self.cell, other.cell);
        octile(a.row.abs_diff(b.row), a.col.abs_diff(b.col))
    }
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
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Tread {
    pub footing: CellFooting,
    /// Its plain moves, which are nearly all and go both ways. The others are [`Edge`]s.
    pub moves: CellMoves,
    /// The sides that cost more than it does, as [`crate::plan::search::moves::after`] takes them.
    pub dearer: CellMoves,
}

impl Tread {
    pub const NONE: Self = Self {
        footing: CellFooting {
            wall: 0,
            ground: CellFooting::BLOCKED,
        },
        moves: 0,
        dearer: 0,
    };

    /// Whether it costs the least that a floor can, and has every plain move.
    pub fn is_open(&self) -> bool {
        self.moves == CellMoves::MAX && self.footing == CellFooting::zeroed()
    }
}

/// A way from one node to another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Edge {
    pub from: FloorNode,
    pub to: FloorNode,
    pub cost: Cost,
    pub kind: EdgeKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum EdgeKind {
    /// A step to the next column, or a straight walk in the open.
    Walk,
    /// A walk over one patch, by a way that is yet to be found.
    Across,
    /// Onto the next column, so that it is made in passing, at any angle.
    Hop(LeapKind),
    Leap(LeapKind),
    Link,
    /// Onto a rack, to another, or down.
    Ride,
}

impl Edge {
    /// Whether it is a part of a walk, and no leg of its own.
    pub fn is_stride(&self) -> bool {
        matches!(
            self.kind,
            EdgeKind::Walk | EdgeKind::Across | EdgeKind::Hop(_)
        )
    }
}

/// An edge as a patch and its file keep it, which is a third of the size.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct PackedEdge {
    /// Rows and columns from the patch's corner.
    to: [i32; 2],
    /// In units of [`PackedEdge::UNIT`].
    cost: u32,
    /// The spot that it is from, and above that its kind.
    spot_and_kind: u16,
    storeys: [u8; 2],
}

impl PackedEdge {
    /// Every cost of a move is even.
    const UNIT: Cost = 2;
    const KINDS: [EdgeKind; 6] = [
        EdgeKind::Walk,
        EdgeKind::Hop(LeapKind::Jump),
        EdgeKind::Hop(LeapKind::Drop),
        EdgeKind::Leap(LeapKind::Jump),
        EdgeKind::Leap(LeapKind::Drop),
        EdgeKind::Link,
    ];

    pub fn of(edge: &Edge) -> Self {
        let (corner, to) = (edge.from.corner(), edge.to.cell);
        let kind = Self::KINDS
            .iter()
            .take_while(|&&it| it != edge.kind)
            .count();
        Self {
            to: [to.row - corner.row, to.col - corner.col],
            cost: edge.cost.div_ceil(Self::UNIT).min(u32::MAX.into()) as u32,
            spot_and_kind: (kind * SPOTS + edge.from.spot()) as u16,
            storeys: [edge.from.storey as u8, edge.to.storey as u8],
        }
    }

    /// `corner` is that of its patch.
    #[inline]
    pub fn unpacked(&self, corner: Cell) -> Edge {
        let ([from, to], code) = (self.storeys.map(u32::from), usize::from(self.spot_and_kind));
        Edge {
            from: FloorNode {
                cell: corner,
                storey: from,
            }
            .at_spot(code % SPOTS),
            to: FloorNode {
                cell: corner.offset(self.to[0], self.to[1]),
                storey: to,
            },
            cost: Cost::from(self.cost.max(1)) * Self::UNIT,
            kind: Self::KINDS[code / SPOTS % Self::KINDS.len()],
        }
    }

    /// The storey and the spot that it is from.
    #[inline]
    pub fn start(&self) -> (u8, u16) {
        (self.storeys[0], self.spot_and_kind % SPOTS as u16)
    }
}

/// A set of a sheet's spots.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Spots([u32; PATCH as usize]);

impl Spots {
    pub const NONE: Self = Self([0; PATCH as usize]);
    pub const ALL: Self = Self([u32::MAX; PATCH as usize]);

    pub fn insert(&mut self, spot: usize) {
        self.0[spot / PATCH as usize] |= 1 << (spot % PATCH as usize);
    }

    /// Whether it has the whole rectangle between two rows and two columns.
    #[inline(always)]
    pub fn covers(&self, rows: [i32; 2], cols: [i32; 2]) -> bool {
        let [south, north] = [rows[0].min(rows[1]), rows[0].max(rows[1])].map(|it| it as usize);
        let wanted =
            u32::MAX >> (PATCH as u32 - 1 - cols[0].abs_diff(cols[1])) << cols[0].min(cols[1]);
        self.0[south..=north]
            .iter()
            .fold(wanted, |all, row| all & row)
            == wanted
    }

    #[inline(always)]
    pub fn contains(&self, spot: usize) -> bool {
        self.0[spot % SPOTS / PATCH as usize] >> (spot % PATCH as usize) & 1 == 1
    }
}

/// One storey of one patch. Within it the graph is that of a flat grid, but for its edges.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Sheet {
    /// A line over open ground reads only this, which is small enough to stay in the cache.
    pub open: Spots,
    pub with_edges: Spots,
    pub treads: [Tread; SPOTS],
}

pub(super) static NO_FLOORS: Sheet = Sheet {
    open: Spots::NONE,
    with_edges: Spots::NONE,
    treads: [Tread::NONE; SPOTS],
};

impl Sheet {
    pub fn is_all_open(&self) -> bool {
        (self.open, self.with_edges) == (Spots::ALL, Spots::NONE)
    }

    /// Half of a wide land's sheets are all open, and those are kept once.
    pub fn shared(&self) -> Arc<Self> {
        static ALL_OPEN: OnceLock<Arc<Sheet>> = OnceLock::new();
        let is_plain =
            self.is_all_open() && self.treads.iter().fold(0, |all, it| all | it.dearer) == 0;
        let open = Tread {
            moves: CellMoves::MAX,
            ..Tread::zeroed()
        };
        let all_open = || {
            Self {
                treads: [open; SPOTS],
                ..*self
            }
            .into()
        };
        match is_plain {
            true => Arc::clone(ALL_OPEN.get_or_init(all_open)),
            false => Arc::new(*self),
        }
    }
}

/// The graph within one square.
#[derive(Default)]
pub(super) struct Patch {
    /// Up to the highest storey that has a passable floor.
    pub sheets: Vec<Arc<Sheet>>,
    /// The moves that are not plain, in order of [`PackedEdge::start`].
    pub edges: Vec<PackedEdge>,
    /// Enough of the ways off it, and of its leaps and links, that every place that it leads to
    /// can be got to by them, at nearly the least cost.
    pub gates: Vec<PackedEdge>,
}

pub(super) static NO_PATCH: Patch = Patch {
    sheets: Vec::new(),
    edges: Vec::new(),
    gates: Vec::new(),
};

impl Patch {
    #[inline]
    pub fn sheet(&self, storey: u32) -> &Sheet {
        self.sheets.get(storey as usize).map_or(&NO_FLOORS, |it| it)
    }

    #[inline]
    pub fn tread(&self, node: FloorNode) -> &Tread {
        &self.sheet(node.storey).treads[node.spot()]
    }

    pub fn edges_from(&self, node: FloorNode) -> impl Iterator<Item = Edge> {
        let has_any = self.sheet(node.storey).with_edges.contains(node.spot());
        edges_from(if has_any { &self.edges } else { &[] }, node)
    }
}

/// Of `edges`, which are in order and begin in the patch of `node`.
#[inline]
pub(super) fn edges_from(edges: &[PackedEdge], node: FloorNode) -> impl Iterator<Item = Edge> {
    let start = (node.storey as u8, node.spot() as u16);
    let onward = edges[edges.partition_point(|edge| edge.start() < start)..].iter();
    (onward.take_while(move |it| it.start() == start)).map(move |it| it.unpacked(node.corner()))
}
