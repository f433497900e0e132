//! A search's node storage: a page for each sheet that it has touched, in the order of need.

use super::graph::{FloorNode, NO_FLOORS, OWN_TILE, SPOTS, Sheet, step_from};
use super::landmarks::{GoalBounds, SheetBounds};
use super::request_graph::RequestGraph;
use super::rides::Rides;
use super::sweep::{SheetLabels, Spots};
use crate::plan::search::costs::Cost;
use crate::plan::search::label::NodeLabel;
use crate::plan::search::moves::CellMove;

const NO_PAGE: u32 = u32::MAX;
/// Between searches, storage is kept for this many.
const PAGES_KEPT: usize = 1 << 12;

/// A spot of a page. The racks' nodes have the first slots.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Slot(u32);

impl Slot {
    fn new(page: u32, spot: u8) -> Self {
        Self(page * SPOTS as u32 + u32::from(spot))
    }

    #[inline(always)]
    pub fn page(self) -> usize {
        self.0 as usize / SPOTS
    }

    #[inline(always)]
    pub fn spot(self) -> u8 {
        self.0 as u8
    }

    #[inline(always)]
    pub fn at_spot(self, spot: u8) -> Self {
        Self::new(self.page() as u32, spot)
    }
}

/// What a search's pages are made of, kept from one search to the next.
#[derive(Default)]
pub(super) struct PageStore {
    pub labels: Vec<SheetLabels>,
    /// For each tile, its newest page. What an earlier search has left here is told by its tile.
    newest: Vec<u32>,
}

impl PageStore {
    pub fn trim(&mut self) {
        self.labels.clear();
        self.labels.shrink_to(PAGES_KEPT);
    }
}

pub(super) struct FloorPage<'a> {
    pub sheet: &'a Sheet,
    pub bounds: SheetBounds<'a>,
    /// Whether a walk may end on it. If so its fringe is searched, and it may have rides.
    pub has_end: bool,
    pub corner: FloorNode,
    /// The spots that have been given a better label since the last sweep.
    pub due: Spots,
    /// The least key under which it waits for a sweep.
    pub key: Cost,
    /// The pages of the three by three tiles round it, as far as they have been asked for.
    around: [u32; 9],
    /// The page of another storey of its tile, if there was one before it.
    older: u32,
}

pub(super) struct FloorPages<'a> {
    graph: RequestGraph<'a>,
    goal: GoalBounds<'a>,
    /// The corners of the sheets on which a walk may end, in order; `None` for all of them.
    ends: Option<Vec<FloorNode>>,
    pub pages: Vec<FloorPage<'a>>,
    pub labels: &'a mut Vec<SheetLabels>,
    newest: &'a mut [u32],
}

impl<'a> FloorPages<'a> {
    pub fn new(
        graph: RequestGraph<'a>,
        goal: GoalBounds<'a>,
        ends: Option<&[FloorNode]>,
        PageStore { labels, newest }: &'a mut PageStore,
    ) -> Self {
        let mut ends = ends.map(|ends| Vec::from_iter(ends.iter().map(|end| end.at_spot(0))));
        ends.iter_mut().for_each(|ends| ends.sort_unstable());
        labels.clear();
        newest.resize(graph.ground.floors.tile_count(), NO_PAGE);
        let mut pages = Self {
            graph,
            goal,
            ends,
            pages: Vec::new(),
            labels,
            newest,
        };
        for &node in graph.rides.nodes.iter().step_by(SPOTS) {
            pages.add(node, &NO_FLOORS, SheetBounds::NONE, true, NO_PAGE);
        }
        pages
    }

    pub fn goal(&self) -> &GoalBounds<'a> {
        &self.goal
    }

    #[inline(always)]
    pub fn label_mut(&mut self, slot: Slot) -> &mut NodeLabel {
        &mut self.labels[slot.page()][usize::from(slot.spot())]
    }

    #[inline(always)]
    pub fn is_rack(&self, slot: Slot) -> bool {
        (slot.0 as usize) < self.graph.rides.nodes.len()
    }

    pub fn node(&self, slot: Slot) -> FloorNode {
        let rack = self.graph.rides.nodes.get(slot.0 as usize).copied();
        rack.unwrap_or_else(|| self.pages[slot.page()].corner.at_spot(slot.spot()))
    }

    fn newest_of(&self, corner: FloorNode) -> u32 {
        let page = self.newest[self.graph.ground.floors.tile_of(corner.cell)];
        let is_own =
            |it: &FloorPage| it.corner.cell == corner.cell && Rides::index_of(it.corner).is_none();
        if self.pages.get(page as usize).is_some_and(is_own) {
            page
        } else {
            NO_PAGE
        }
    }

    /// `None` if it has no page yet.
    #[inline]
    pub fn find(&self, node: FloorNode) -> Option<Slot> {
        match Rides::index_of(node) {
            Some(index) => Some(Slot(index)),
            None => {
                let mut page = self.newest_of(node.at_spot(0));
                while self.pages.get(page as usize)?.corner.storey != node.storey {
                    page = self.pages[page as usize].older;
                }
                Some(Slot::new(page, node.spot()))
            }
        }
    }

    #[inline]
    pub fn load(&mut self, node: FloorNode) -> Slot {
        self.find(node).unwrap_or_else(|| self.load_anew(node))
    }

    #[inline(never)]
    fn load_anew(&mut self, node: FloorNode) -> Slot {
        let (corner, graph) = (node.at_spot(0), self.graph);
        let has_end = self
            .ends
            .as_ref()
            .is_none_or(|ends| ends.binary_search(&corner).is_ok())
            || graph.limits.may_ride() && graph.rides.is_boarded_from(corner);
        let sheet = graph.ground.sheet(corner);
        sheet.warm();
        let page = self.add(
            corner,
            sheet,
            self.goal.on_sheet(corner),
            has_end,
            self.newest_of(corner),
        );
        self.newest[graph.ground.floors.tile_of(corner.cell)] = page;
        Slot::new(page, node.spot())
    }

    fn add(
        &mut self,
        corner: FloorNode,
        sheet: &'a Sheet,
        bounds: SheetBounds<'a>,
        has_end: bool,
        older: u32,
    ) -> u32 {
        let (page, mut around) = (self.pages.len() as u32, [NO_PAGE; 9]);
        around[OWN_TILE] = page;
        self.pages.push(FloorPage {
            sheet,
            bounds,
            has_end,
            corner,
            due: Spots::default(),
            key: Cost::MAX,
            around,
            older,
        });
        self.labels.push([NodeLabel::UNREACHED; SPOTS]);
        page
    }

    /// Where a plain move from `slot` leads.
    #[inline(always)]
    pub fn neighbour(&mut self, slot: Slot, way: CellMove) -> Slot {
        let (tile, spot) = step_from(slot.spot(), way);
        let mut page = self.pages[slot.page()].around[tile];
        if page == NO_PAGE {
            page = self
                .load(self.pages[slot.page()].corner.in_tile(tile))
                .page() as u32;
            self.pages[slot.page()].around[tile] = page;
            self.pages[page as usize].around[8 - tile] = slot.page() as u32;
        }
        Slot::new(page, spot)
    }

    /// Every floor that has a label.
    pub fn reached(&self) -> impl Iterator<Item = FloorNode> {
        let pages = self.pages.iter().zip(self.labels.iter());
        let of_floors = pages.filter(|(page, _)| Rides::index_of(page.corner).is_none());
        of_floors.flat_map(|(page, labels)| {
            let spots = (0..=u8::MAX)
                .zip(labels)
                .filter(|(_, label)| **label != NodeLabel::UNREACHED);
            spots.map(|(spot, _)| page.corner.at_spot(spot))
        })
    }
}
