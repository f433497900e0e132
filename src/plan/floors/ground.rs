//! A terrain's graph, worked out where it is first needed, and the same with some floors closed.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use super::graph::{Edge, FloorNode, NO_FLOORS, Sheet, Tread, each_of};
use super::patch::{PATCH, Patch, Setting};
use super::rules::Rules;
use crate::grid::terrain::{FloorId, FloorMap, TerrainFloor};
use crate::grid::{Cell, Grid};
use crate::plan::obstacles::Amendments;
use crate::plan::search::moves::CellMove;

pub(super) struct FloorGround {
    pub rules: Arc<Rules>,
    pub floors: Arc<FloorMap>,
    pub grid: Arc<Grid>,
    closed: Amendments,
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
            closed: Amendments::default(),
            opened: Vec::new(),
            patches: Patches::All(Vec::from_iter((0..count).map(|_| OnceLock::new()))),
        }
    }

    /// This with more floors `closed`, and the unknown cells that are `opened` passable.
    pub fn changed(self: &Arc<Self>, closed: &Amendments, opened: &[Cell]) -> Arc<Self> {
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
            closed: self.closed.and(closed),
            opened,
            patches: Patches::Over(Arc::clone(self), own),
        })
    }

    #[inline]
    fn patch_of(&self, cell: Cell) -> usize {
        let side = PATCH as usize;
        cell.row as usize / side * self.grid.cols().div_ceil(side) + cell.col as usize / side
    }

    /// The one that holds `cell`, which is inside the terrain.
    #[inline]
    fn patch(&self, cell: Cell) -> &Patch {
        let place = match &self.patches {
            Patches::All(all) => &all[self.patch_of(cell)],
            Patches::Over(under, own) => match own.get(&self.patch_of(cell)) {
                Some(place) => place,
                None => return under.patch(cell),
            },
        };
        place.get_or_init(|| {
            let setting = Setting {
                rules: &self.rules,
                floors: &self.floors,
                grid: &self.grid,
                closed: &self.closed,
                opened: &self.opened,
            };
            let corner = Cell::new(cell.row / PATCH * PATCH, cell.col / PATCH * PATCH);
            Patch::new(setting, corner).into()
        })
    }

    /// Those of the tile that holds `cell`, up to the highest that has a passable floor.
    #[inline]
    pub fn sheets(&self, cell: Cell) -> &[Sheet] {
        self.patch(cell).sheets(cell)
    }

    #[inline]
    pub fn sheet(&self, node: FloorNode) -> &Sheet {
        self.sheets(node.cell)
            .get(node.storey as usize)
            .unwrap_or(&NO_FLOORS)
    }

    #[inline]
    pub fn tread(&self, node: FloorNode) -> &Tread {
        self.sheet(node).tread(node.spot())
    }

    pub fn id(&self, node: FloorNode) -> FloorId {
        self.floors.first_id(node.cell) + node.storey
    }

    pub fn floor(&self, node: FloorNode) -> &TerrainFloor {
        self.floors.floor(self.id(node))
    }

    pub fn height_m(&self, node: FloorNode) -> f64 {
        self.floor(node).height_m()
    }

    pub fn is_closed(&self, node: FloorNode) -> bool {
        self.closed
            .at(node.cell, Some(self.height_m(node)))
            .is_some()
    }

    /// The floors of the column at `cell`, from the lowest.
    pub fn nodes(&self, cell: Cell) -> impl DoubleEndedIterator<Item = FloorNode> + use<> {
        (0..self.floors.ids(cell).len() as u32).map(move |storey| FloorNode { cell, storey })
    }

    pub fn is_passable(&self, node: FloorNode) -> bool {
        self.tread(node).footing.is_passable()
    }

    /// Every move from `node`.
    pub fn edges(&self, node: FloorNode) -> impl Iterator<Item = Edge> {
        let plain = each_of(self.tread(node).moves).map(move |way| self.plain_edge(node, way));
        plain.chain(self.sheet(node).edges_from(node.spot()).iter().copied())
    }

    /// The move from `node` to the next column that way.
    pub fn edge_to(&self, node: FloorNode, way: CellMove) -> Option<Edge> {
        if self.tread(node).moves >> way.0 & 1 == 1 {
            return Some(self.plain_edge(node, way));
        }
        let mut others = self.sheet(node).edges_from(node.spot()).iter();
        others
            .find(|edge| edge.to.cell == node.after(way).cell)
            .copied()
    }

    fn plain_edge(&self, from: FloorNode, way: CellMove) -> Edge {
        let to = from.after(way);
        let cost = self
            .rules
            .costs
            .step(self.tread(to).footing, way.is_diagonal());
        Edge {
            from,
            to,
            cost,
            leap: None,
        }
    }
}
