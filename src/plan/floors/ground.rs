//! A terrain's graph, worked out where it is first needed, and the same with some floors closed.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use super::graph::{Edge, FloorNode, Tread, edges_from};
use super::rules::Rules;
use super::window::{PATCH, Patch, Setting};
use crate::grid::terrain::FloorMap;
use crate::grid::{Cell, Grid};
use crate::plan::moves::CellMove;
use crate::plan::{Closure, Closures};

pub(super) struct FloorGround {
    pub rules: Arc<Rules>,
    pub floors: Arc<FloorMap>,
    pub grid: Arc<Grid>,
    closures: Closures,
    opened: Vec<Cell>,
    patches: Patches,
}

enum Patches {
    All(Vec<OnceLock<Box<Patch>>>),
    /// Those that differ from another ground's.
    Over(Arc<FloorGround>, HashMap<usize, OnceLock<Box<Patch>>>),
}

impl FloorGround {
    pub fn new(rules: Rules, floors: Arc<FloorMap>, grid: Arc<Grid>) -> Self {
        let count = grid.rows().div_ceil(PATCH as usize) * grid.cols().div_ceil(PATCH as usize);
        Self {
            rules: rules.into(),
            floors,
            grid,
            closures: Closures::default(),
            opened: Vec::new(),
            patches: Patches::All(Vec::from_iter((0..count).map(|_| OnceLock::new()))),
        }
    }

    /// This with more floors `closed`, and the unknown cells that are `opened` passable.
    pub fn changed(self: &Arc<Self>, closed: Vec<Closure>, opened: &[Cell]) -> Arc<Self> {
        if closed.is_empty() && opened.is_empty() {
            return Arc::clone(self);
        }
        let spans = closed.iter().map(|it| (it.row, it.cols.clone()));
        let spans = spans.chain(
            opened
                .iter()
                .map(|it| (it.row, it.col..it.col.saturating_add(1))),
        );
        let (mut own, halo) = (HashMap::new(), self.rules.halo());
        let near = |first: i32, last: i32, count: usize| {
            first.saturating_sub(halo).max(0) / PATCH
                ..=last.saturating_add(halo).min(count as i32 - 1) / PATCH
        };
        for (row, cols) in spans {
            for row in near(row, row, self.grid.rows()) {
                for col in near(cols.start, cols.end - 1, self.grid.cols()) {
                    own.entry(self.patch_of(Cell::new(row * PATCH, col * PATCH)))
                        .or_default();
                }
            }
        }
        let mut opened = opened.to_vec();
        opened.sort_unstable();
        Arc::new(Self {
            rules: Arc::clone(&self.rules),
            floors: Arc::clone(&self.floors),
            grid: Arc::clone(&self.grid),
            closures: self.closures.iter().cloned().chain(closed).collect(),
            opened,
            patches: Patches::Over(Arc::clone(self), own),
        })
    }

    fn patch_of(&self, cell: Cell) -> usize {
        let side = PATCH as usize;
        cell.row as usize / side * self.grid.cols().div_ceil(side) + cell.col as usize / side
    }

    /// The one that holds `cell`, which is inside the terrain.
    pub fn patch(&self, cell: Cell) -> &Patch {
        let place = match &self.patches {
            Patches::All(all) => &all[self.patch_of(cell)],
            Patches::Over(under, own) => match own.get(&self.patch_of(cell)) {
                Some(place) => place,
                None => return under.patch(cell),
            },
        };
        let setting = Setting {
            rules: &self.rules,
            floors: &self.floors,
            grid: &self.grid,
            closures: &self.closures,
            opened: &self.opened,
        };
        let corner = Cell::new(cell.row / PATCH * PATCH, cell.col / PATCH * PATCH);
        place.get_or_init(|| Patch::new(setting, corner).into())
    }

    pub fn tread(&self, node: FloorNode) -> Tread {
        let first = self.floors.tile_ids(self.floors.tile_of(node.cell)).start;
        self.patch(node.cell).treads(node.cell)[(node.id - first) as usize]
    }

    pub fn height_m(&self, node: FloorNode) -> f64 {
        self.floors.floor(node.id).height_m()
    }

    pub fn is_closed(&self, node: FloorNode) -> bool {
        self.closures.at(node.cell, self.height_m(node)).is_some()
    }

    /// The floors of the column at `cell`, from the lowest.
    pub fn nodes(&self, cell: Cell) -> impl DoubleEndedIterator<Item = FloorNode> + use<> {
        self.floors.ids(cell).map(move |id| FloorNode { id, cell })
    }

    pub fn is_passable(&self, node: FloorNode) -> bool {
        self.tread(node).footing.is_passable()
    }

    /// Every move from `node`.
    pub fn edges(&self, node: FloorNode) -> impl Iterator<Item = Edge> {
        let plain = node.plain_moves(self.tread(node).moves, &self.floors);
        let others = edges_from(&self.patch(node.cell).edges, node.id).copied();
        plain
            .map(move |(way, to)| self.plain_edge(node, way, to))
            .chain(others)
    }

    /// The move from `node` to the next column along a row or a column.
    pub fn edge_to(&self, node: FloorNode, way: CellMove) -> Option<Edge> {
        let mut plain = node.plain_moves(self.tread(node).moves & 1 << way.0, &self.floors);
        let others = || edges_from(&self.patch(node.cell).edges, node.id).copied();
        (plain.next().map(|(way, to)| self.plain_edge(node, way, to)))
            .or_else(|| others().find(|edge| way.before(edge.to.cell) == node.cell))
    }

    fn plain_edge(&self, from: FloorNode, way: CellMove, to: FloorNode) -> Edge {
        Edge {
            from: from.id,
            to,
            cost: self
                .rules
                .costs
                .step(self.tread(to).footing, way.is_diagonal()),
            leap: None,
        }
    }
}
