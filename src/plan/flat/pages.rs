//! A search's node storage: a page for each tile that it has touched.
//!
//! Pages lie in the order in which they were needed, so a search's memory is
//! compact, and nothing but those pages has to be cleared for the next one.

use super::bounds::{CostBounds, TileBounds};
use super::request_map::RequestMap;
use super::tile::{CellTile, FRINGE_DEPTH, TILE, TILE_CELLS, corner_of};
use crate::files::limits;
use crate::grid::Cell;
use crate::plan::search::costs::Cost;
use crate::plan::search::label::NodeLabel;
use crate::plan::search::moves::{CellMove, OFFSETS};

/// A cell of a page, or a rack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Node(u32);

impl Node {
    const RACK: u32 = 1 << 31;

    fn of_cell(page: u32, spot: usize) -> Self {
        Self(page * TILE_CELLS as u32 + spot as u32)
    }

    pub fn of_rack(rack: u32) -> Self {
        Self(Self::RACK | rack)
    }

    pub fn rack(self) -> Option<u32> {
        self.0.checked_sub(Self::RACK)
    }

    pub fn with_spot(self, spot: usize) -> Self {
        Self::of_cell(self.page() as u32, spot)
    }

    fn page(self) -> usize {
        self.0 as usize / TILE_CELLS
    }

    /// Where the cell is in its page.
    pub fn spot(self) -> usize {
        self.0 as usize % TILE_CELLS
    }
}

const NO_PAGE: u32 = u32::MAX;

pub(super) struct NodePage {
    pub labels: [NodeLabel; TILE_CELLS],
    pub tile: CellTile,
    pub bounds: TileBounds,
    /// A bit for each cell from which a rack may be boarded.
    pub boarding: u64,
    corner: Cell,
    /// The pages of the three by three tiles round this one, as far as they have been asked for.
    around: [u32; 9],
}

impl NodePage {
    const EMPTY: Self = Self {
        labels: [NodeLabel::UNREACHED; TILE_CELLS],
        tile: CellTile::EMPTY,
        bounds: TileBounds::EMPTY,
        boarding: 0,
        corner: Cell::new(0, 0),
        around: [NO_PAGE; 9],
    };

    /// The least that the rest of the way can cost from `spot`.
    #[inline(always)]
    pub fn bound(&self, bounds: &CostBounds, spot: usize) -> Cost {
        bounds.at_spot(&self.tile, &self.bounds, self.cell(spot), spot)
    }

    #[inline]
    pub fn cell(&self, spot: usize) -> Cell {
        Cell::new(
            self.corner.row + (spot / TILE) as i32,
            self.corner.col + (spot % TILE) as i32,
        )
    }
}

/// For each spot and move: which of [`NodePage::around`] it leads to, and the spot there.
static STEPS: [[(u8, u8); 8]; TILE_CELLS] = {
    let mut steps = [[(0, 0); 8]; TILE_CELLS];
    let mut entry = 0;
    while entry < TILE_CELLS * 8 {
        let (spot, (rows, cols)) = (entry / 8, OFFSETS[entry % 8]);
        let row = ((TILE + spot / TILE) as i32 + rows) as usize;
        let col = ((TILE + spot % TILE) as i32 + cols) as usize;
        let (page, there) = (row / TILE * 3 + col / TILE, row % TILE * TILE + col % TILE);
        steps[spot][entry % 8] = (page as u8, there as u8);
        entry += 1;
    }
    steps
};

#[derive(Default)]
pub(super) struct NodePages {
    /// Those past the first `used` are left from earlier searches.
    pages: Vec<NodePage>,
    used: usize,
    /// By tile number. An entry counts only if that page is there and is of that tile.
    page_of: Vec<u32>,
    /// The cells from which a rack may be boarded, as tile number and spot, sorted.
    boarding: Vec<(usize, usize)>,
    /// The tiles near which a walk may begin or end, sorted; `None` is all of them.
    near_ends: Option<Vec<usize>>,
}

impl NodePages {
    /// Forgets the last search. The next is for routes between `ends`, or else anywhere.
    pub fn reset(&mut self, asked: &RequestMap, ends: Option<&[Cell]>) {
        let ground = asked.view.ground;
        self.near_ends = ends.map(|ends| {
            let feet = asked
                .layout
                .feet
                .iter()
                .flatten()
                .filter(|_| asked.limits.may_ride());
            let ends = ends.iter().copied().chain(feet.map(|foot| foot.cell));
            let reach = FRINGE_DEPTH as i32;
            let corners = |end: Cell| {
                OFFSETS[4..]
                    .iter()
                    .map(move |(rows, cols)| end.offset(rows * reach, cols * reach))
            };
            let mut tiles: Vec<_> = ends
                .flat_map(corners)
                .map(|cell| ground.tile_number(ground.clamp(cell)))
                .collect();
            tiles.sort_unstable();
            tiles.dedup();
            tiles
        });
        self.used = 0;
        self.page_of.resize(ground.tile_count(), NO_PAGE);
        self.boarding.clear();
        if asked.limits.boards {
            let feet = asked.layout.feet.iter().flatten();
            self.boarding
                .extend(feet.map(|f| (ground.tile_number(f.cell), CellTile::spot(f.cell))));
            self.boarding.sort_unstable();
        }
    }

    /// Makes room for `pages` more. Says whether there is, with enough to spare for the chunks
    /// and the frontier, which grow in step with the pages.
    pub fn make_room(&mut self, pages: usize) -> bool {
        self.used + pages <= self.pages.capacity()
            || self.pages.try_reserve(pages).is_ok()
                && limits::has_memory_for(self.pages.capacity() * size_of::<NodePage>() / 2)
    }

    /// Gives back the memory of all but `cells` cells.
    pub fn trim(&mut self, cells: usize) {
        self.used = 0;
        self.pages.truncate(cells / TILE_CELLS);
        self.pages.shrink_to(cells / TILE_CELLS);
    }

    #[inline]
    pub fn page(&self, node: Node) -> &NodePage {
        &self.pages[node.page()]
    }

    #[inline]
    pub fn page_mut(&mut self, node: Node) -> &mut NodePage {
        &mut self.pages[node.page()]
    }

    pub fn label(&self, node: Node) -> NodeLabel {
        self.page(node).labels[node.spot()]
    }

    /// The node of `cell`, if the search has touched its tile.
    #[inline]
    pub fn find(&self, asked: &RequestMap, cell: Cell) -> Option<Node> {
        let index = self.page_of[asked.view.ground.tile_number(cell)];
        let page = self.pages[..self.used].get(index as usize)?;
        (page.corner == corner_of(cell)).then(|| Node::of_cell(index, CellTile::spot(cell)))
    }

    /// The node of `cell`, which is inside the grid.
    pub fn load(&mut self, asked: &RequestMap, bounds: &CostBounds, cell: Cell) -> Node {
        if let Some(node) = self.find(asked, cell) {
            return node;
        }
        let (number, index) = (asked.view.ground.tile_number(cell), self.used as u32);
        let first = self.boarding.partition_point(|&(tile, _)| tile < number);
        let feet = self.boarding[first..]
            .iter()
            .take_while(|&&(tile, _)| tile == number);
        if self.used == self.pages.len() {
            self.pages.push(NodePage::EMPTY);
        }
        let page = &mut self.pages[self.used];
        page.tile.clone_from(asked.view.tile(cell));
        if self
            .near_ends
            .as_ref()
            .is_none_or(|tiles| tiles.binary_search(&number).is_ok())
        {
            page.tile.admit_fringe();
        }
        bounds.fill(number, &mut page.bounds);
        page.labels.fill(NodeLabel::UNREACHED);
        page.boarding = feet.fold(0, |bits, &(_, spot)| bits | 1 << spot);
        page.corner = corner_of(cell);
        page.around = [NO_PAGE; 9];
        page.around[4] = index;
        self.page_of[number] = index;
        self.used += 1;
        Node::of_cell(index, CellTile::spot(cell))
    }

    /// Where the legal move `step` leads from `node`.
    #[inline]
    pub fn neighbour(
        &mut self,
        asked: &RequestMap,
        bounds: &CostBounds,
        node: Node,
        step: CellMove,
    ) -> Node {
        let (side, spot) = STEPS[node.spot()][usize::from(step.0 & 7)];
        match self.page(node).around[usize::from(side)] {
            NO_PAGE => self.link(asked, bounds, node, step),
            page => Node::of_cell(page, spot.into()),
        }
    }

    #[inline(never)]
    fn link(
        &mut self,
        asked: &RequestMap,
        bounds: &CostBounds,
        node: Node,
        step: CellMove,
    ) -> Node {
        let (rows, cols) = OFFSETS[usize::from(step.0)];
        let next = self.load(
            asked,
            bounds,
            self.page(node).cell(node.spot()).offset(rows, cols),
        );
        let side = usize::from(STEPS[node.spot()][usize::from(step.0)].0);
        self.page_mut(node).around[side] = next.page() as u32;
        self.page_mut(next).around[8 - side] = node.page() as u32;
        next
    }
}
