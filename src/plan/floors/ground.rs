//! A terrain's graph, made or unpacked where it is first needed, and the same with some changes.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::draft::Setting;
use super::graph::{Edge, EdgeKind, FloorNode, NO_PATCH, PATCH, Patch, Sheet, Tread, each_of};
use super::links::FloorLinks;
use super::rules::Rules;
use crate::geo::Point3;
use crate::grid::terrain::{Blocks, FloorMap, Surface, TerrainFloor};
use crate::grid::{Cell, Grid};
use crate::plan::obstacles::Amendments;
use crate::plan::search::moves::CellMove;

/// Stands in for a floor that damaged tables speak of.
const NO_FLOOR: TerrainFloor = TerrainFloor::level(0.0, f32::INFINITY, Surface::Forbidden);

pub(super) struct FloorGround {
    pub rules: Arc<Rules>,
    pub floors: Arc<FloorMap>,
    pub grid: Arc<Grid>,
    pub links: Arc<FloorLinks>,
    /// Whether nothing is cheaper than on the terrain as it was made, so that its landmarks hold.
    pub is_only_dearer: bool,
    closed: Amendments,
    opened: Vec<Cell>,
    patches_across: usize,
    patches: Patches,
}

enum Patches {
    /// With the blocks that they are stored in, and the first of those that is a patch's.
    All(Vec<OnceLock<Patch>>, Option<(Blocks, usize)>),
    /// Those that differ from another ground's.
    Over(Arc<FloorGround>, BTreeMap<usize, OnceLock<Patch>>),
}

impl FloorGround {
    /// `grid` is unpainted.
    pub fn new(
        rules: Rules,
        floors: Arc<FloorMap>,
        grid: Grid,
        stored: Option<(Blocks, usize)>,
    ) -> Self {
        let [down, across] = [grid.rows(), grid.cols()].map(|it| it.div_ceil(PATCH as usize));
        let patches = Vec::from_iter((0..down * across).map(|_| OnceLock::new()));
        Self {
            links: FloorLinks::new(&grid, &rules).into(),
            rules: rules.into(),
            floors,
            grid: grid.into(),
            is_only_dearer: true,
            closed: Amendments::default(),
            opened: Vec::new(),
            patches_across: across,
            patches: Patches::All(patches, stored),
        }
    }

    /// This with the cells of `grid`, more floors `closed`, and the unknown cells that are `opened` passable.
    pub fn changed(
        self: &Arc<Self>,
        grid: &Arc<Grid>,
        closed: &Amendments,
        opened: &[Cell],
    ) -> Arc<Self> {
        let mut painted = Vec::new();
        for row in (!Arc::ptr_eq(grid, &self.grid))
            .then(|| grid.changed_rows(&self.grid))
            .into_iter()
            .flatten()
        {
            let cells = (0..).zip(grid.row(row).iter().zip(self.grid.row(row)));
            let changed = cells.filter(|(_, (now, before))| now != before);
            painted.extend(changed.map(|(col, _)| Cell::new(row as i32, col)));
        }
        if closed.is_empty() && opened.is_empty() && painted.is_empty() {
            return Arc::clone(self);
        }
        let mut own = BTreeMap::new();
        let cells =
            (opened.iter().chain(&painted)).map(|it| (it.row, it.col..it.col.saturating_add(1)));
        for (row, cols) in closed
            .iter()
            .map(|it| (it.row, it.cols.clone()))
            .chain(cells)
        {
            own.extend(
                self.patches_near(row, cols)
                    .map(|index| (index, OnceLock::new())),
            );
        }
        let is_only_dearer = self.is_only_dearer
            && painted.is_empty()
            && (opened.is_empty() || self.rules.allow_unknown);
        painted.retain(|&cell| grid.is_passable(cell, true) && !self.grid.is_passable(cell, true));
        let mut opened = opened.to_vec();
        opened.sort_unstable();
        Arc::new(Self {
            rules: Arc::clone(&self.rules),
            floors: match painted.is_empty() {
                true => Arc::clone(&self.floors),
                false => self.floors.with_guesses(painted).into(),
            },
            grid: Arc::clone(grid),
            links: Arc::clone(&self.links),
            is_only_dearer,
            closed: self.closed.and(closed),
            opened,
            patches_across: self.patches_across,
            patches: Patches::Over(Arc::clone(self), own),
        })
    }

    /// The patches that a change to these cells can bear on.
    fn patches_near(&self, row: i32, cols: Range<i32>) -> impl Iterator<Item = usize> {
        let halo = self.rules.halo();
        let near = |first: i32, last: i32, count: usize| {
            first.saturating_sub(halo).max(0) / PATCH
                ..=last.saturating_add(halo).min(count as i32 - 1) / PATCH
        };
        let cols = near(cols.start, cols.end - 1, self.grid.cols());
        near(row, row, self.grid.rows()).flat_map(move |row| {
            (cols.clone()).map(move |col| self.patch_of(Cell::new(row * PATCH, col * PATCH)))
        })
    }

    /// The terrain as it was made.
    pub fn unchanged(&self) -> &Self {
        match &self.patches {
            Patches::All(..) => self,
            Patches::Over(under, _) => under.unchanged(),
        }
    }

    /// The ground whose own patch that is: this one, or one that it was made from.
    #[inline]
    pub fn owner_of(&self, index: usize) -> &Self {
        match &self.patches {
            Patches::Over(under, own) if !own.contains_key(&index) => under.owner_of(index),
            _ => self,
        }
    }

    pub fn patch_count(&self) -> usize {
        self.patches_across * self.grid.rows().div_ceil(PATCH as usize)
    }

    /// The number of the patch that holds `cell`, which is inside the terrain.
    #[inline]
    pub fn patch_of(&self, cell: Cell) -> usize {
        let side = PATCH as usize;
        cell.row as usize / side * self.patches_across + cell.col as usize / side
    }

    pub fn corner_of(&self, index: usize) -> Cell {
        let [row, col] = [index / self.patches_across, index % self.patches_across];
        Cell::new(row as i32 * PATCH, col as i32 * PATCH)
    }

    #[inline]
    pub fn patch(&self, index: usize) -> &Patch {
        let (place, stored) = match &self.patches {
            Patches::All(all, stored) => (&all[index], stored.as_ref()),
            Patches::Over(under, own) => match own.get(&index) {
                Some(place) => (place, None),
                None => return under.patch(index),
            },
        };
        place.get_or_init(|| self.make_patch(index, stored))
    }

    #[cold]
    fn make_patch(&self, index: usize, stored: Option<&(Blocks, usize)>) -> Patch {
        let unpacked = stored.and_then(|(blocks, first)| {
            Patch::of_stored(
                blocks,
                first + index * Patch::BLOCKS,
                self.corner_of(index),
                &self.floors,
            )
        });
        let setting = Setting {
            rules: &self.rules,
            floors: &self.floors,
            grid: &self.grid,
            links: &self.links,
            closed: &self.closed,
            opened: &self.opened,
        };
        unpacked.unwrap_or_else(|| Patch::new(setting, self.corner_of(index)))
    }

    /// The one that is `place` from the first of a patch.
    pub fn gate(&self, patch: usize, place: usize) -> Option<Edge> {
        Some(
            self.patch(patch)
                .gates
                .get(place)?
                .unpacked(self.corner_of(patch)),
        )
    }

    /// Those of a patch.
    pub fn gates(&self, patch: usize) -> impl Iterator<Item = Edge> {
        (0..).map_while(move |place| self.gate(patch, place))
    }

    #[inline]
    pub fn patch_at(&self, cell: Cell) -> &Patch {
        match self.floors.contains(cell) {
            true => self.patch(self.patch_of(cell)),
            false => &NO_PATCH,
        }
    }

    #[inline]
    pub fn sheet(&self, node: FloorNode) -> &Sheet {
        self.patch_at(node.cell).sheet(node.storey)
    }

    #[inline]
    pub fn tread(&self, node: FloorNode) -> &Tread {
        self.patch_at(node.cell).tread(node)
    }

    pub fn floor(&self, node: FloorNode) -> &TerrainFloor {
        let column = self.floors.column(node.cell);
        column.get(node.storey as usize).unwrap_or(&NO_FLOOR)
    }

    pub fn height_m(&self, node: FloorNode) -> f64 {
        self.floor(node).height_m()
    }

    /// Where the body's feet are when a route is at `node`.
    pub fn place_of(&self, node: FloorNode) -> Point3 {
        let at = self.rules.point_of(&self.grid, node.cell);
        Point3::new(at.x, self.height_m(node), at.z)
    }

    pub fn is_closed(&self, node: FloorNode) -> bool {
        self.closed
            .at(node.cell, Some(self.height_m(node)))
            .is_some()
    }

    /// The floors of the column at `cell`, from the lowest.
    pub fn nodes(&self, cell: Cell) -> impl DoubleEndedIterator<Item = FloorNode> + use<> {
        (0..self.floors.column(cell).len() as u32).map(move |storey| FloorNode { cell, storey })
    }

    pub fn is_passable(&self, node: FloorNode) -> bool {
        self.tread(node).footing.is_passable()
    }

    /// Every move from `node`.
    pub fn edges(&self, node: FloorNode) -> impl Iterator<Item = Edge> {
        let patch = self.patch_at(node.cell);
        let plain = each_of(patch.tread(node).moves).map(move |way| self.plain_edge(node, way));
        plain.chain(patch.edges_from(node))
    }

    /// The step or the hop from `node` to the next column that way.
    pub fn stride(&self, node: FloorNode, way: CellMove) -> Option<Edge> {
        let patch = self.patch_at(node.cell);
        if patch.tread(node).moves >> way.0 & 1 == 1 {
            return Some(self.plain_edge(node, way));
        }
        let mut others = patch.edges_from(node);
        others.find(|edge| edge.to.cell == node.after(way).cell && edge.is_stride())
    }

    fn plain_edge(&self, from: FloorNode, way: CellMove) -> Edge {
        let to = from.after(way);
        Edge {
            from,
            to,
            cost: (self.rules.costs).step(self.tread(to).footing, way.is_diagonal()),
            kind: EdgeKind::Walk,
        }
    }
}
