//! A* over sheets and racks. A sheet waits under the least key of its floors, and is swept whole.
//!
//! It goes on until nothing open could tie with the goal, and of two equal ways into a node it
//! keeps the same whichever came first. So any true lower bound leads it to the same route.

use super::graph::{FloorNode, Tread, each_of};
use super::landmarks::GoalBounds;
use super::pages::{FloorPages, PageStore, Slot};
use super::request_graph::RequestGraph;
use super::sweep::SheetSweep;
use crate::plan::search::costs::{Cost, StepCosts};
use crate::plan::search::frontier::Frontier;
use crate::plan::search::label::NodeLabel;
use crate::plan::search::moves::CellMoves;
use crate::plan::search::{Halt, SLICE};

/// A label has room for more, so that steps can still be added to this.
const MOST_COST: Cost = 1 << 58;
/// Keys are divided by this, since a sweep is coarse too.
const KEY_UNIT: Cost = 8;

/// Node storage, kept from one search to the next.
#[derive(Default)]
pub(super) struct FloorWorkspace {
    pub pages: PageStore,
    frontier: Frontier<Slot>,
}

pub(super) struct FloorAStar<'a> {
    graph: RequestGraph<'a>,
    costs: &'a StepCosts,
    pages: FloorPages<'a>,
    frontier: &'a mut Frontier<Slot>,
    /// Each edge that was as good a way to its end as any before it: the end, its cost, the start.
    edges_taken: Vec<(Slot, Cost, Option<FloorNode>)>,
    exits: Vec<(u8, CellMoves)>,
    /// From a lower rank there is no way back up to any end.
    least_rank: u8,
    pub expanded: u64,
}

impl<'a> FloorAStar<'a> {
    /// A search from `start` that is drawn toward `goals`, if there are any.
    /// Only `ends` can be asked about afterwards; with `None`, any floor can.
    pub fn new(
        graph: RequestGraph<'a>,
        space: &'a mut FloorWorkspace,
        start: FloorNode,
        goals: &[FloorNode],
        ends: Option<&[FloorNode]>,
    ) -> Self {
        space.frontier.reset(false);
        let share = if graph.limits.may_ride() {
            graph.rides.least_share
        } else {
            1.0
        };
        let bounds = GoalBounds::new(graph.landmarks, goals, share);
        let mut search = Self {
            graph,
            costs: &graph.ground.rules.costs,
            pages: FloorPages::new(graph, bounds, ends, &mut space.pages),
            frontier: &mut space.frontier,
            edges_taken: Vec::new(),
            exits: Vec::new(),
            least_rank: (ends.and_then(|ends| ends.iter().map(|&end| graph.rank(end)).min()))
                .unwrap_or(0),
            expanded: 0,
        };
        let slot = search.pages.load(start);
        search.land(slot, 0, None);
        search
    }

    /// Goes on until the cheapest of `goals` is settled, or `all` are, or nothing is left.
    pub fn run(
        &mut self,
        goals: &[FloorNode],
        all: bool,
        cap: u64,
        wanted: &dyn Fn() -> bool,
    ) -> Result<(), Halt> {
        let goals = Vec::from_iter(goals.iter().map(|&goal| self.pages.load(goal)));
        let mut next_look = 0;
        while let Some(least) = self.frontier.advance_if_empty() {
            let is_settled = |&goal: &Slot| self.label(goal).cost() / KEY_UNIT < least;
            if if all {
                goals.iter().all(is_settled)
            } else {
                goals.iter().any(is_settled)
            } {
                break;
            }
            while let Some(slot) = self.frontier.pop() {
                self.expand(slot);
                if self.expanded > next_look {
                    if self.expanded > cap {
                        return Err(Halt::Cap);
                    }
                    next_look = wanted()
                        .then_some(cap.min(self.expanded + SLICE))
                        .ok_or(Halt::Cancelled)?;
                }
            }
        }
        Ok(())
    }

    fn expand(&mut self, slot: Slot) {
        if self.pages.is_rack(slot) {
            let label = self.pages.label_mut(slot);
            if std::mem::replace(label, label.expanded()).is_pending() {
                self.expanded += 1;
                self.ride_from(slot);
            }
            return;
        }
        let page = &mut self.pages.pages[slot.page()];
        if std::mem::replace(&mut page.key, Cost::MAX) == Cost::MAX {
            return;
        }
        let (sheet, has_end, mut exits) =
            (page.sheet, page.has_end, std::mem::take(&mut self.exits));
        let labels = &mut self.pages.labels[slot.page()];
        let sweep = SheetSweep {
            sheet,
            labels,
            costs: self.costs,
            has_end,
            exits: &mut exits,
        };
        let (expanded, with_edges) = sweep.run(std::mem::take(&mut page.due));
        self.expanded += expanded;
        for (spot, ways) in exits.drain(..) {
            self.leave(slot.at_spot(spot), ways);
        }
        self.exits = exits;
        with_edges.for_each(|spot| {
            let slot = slot.at_spot(spot);
            for edge in sheet.edges_from(spot) {
                if self.least_rank > 0 && self.graph.rank(edge.to) < self.least_rank {
                    continue;
                }
                let to = self.pages.load(edge.to);
                self.land(to, self.label(slot).cost() + edge.cost, Some(edge.from));
            }
            if has_end {
                self.ride_from(slot);
            }
        });
    }

    /// Makes plain moves from `from` onto other sheets.
    #[inline(always)]
    fn leave(&mut self, from: Slot, ways: CellMoves) {
        let cost = self.label(from).cost();
        for way in each_of(ways) {
            let slot = self.pages.neighbour(from, way);
            let page = &self.pages.pages[slot.page()];
            let tread = page.sheet.tread(slot.spot());
            if page.has_end || !tread.has(Tread::IS_FRINGE) {
                let cost = cost + self.costs.step(tread.footing, way.is_diagonal());
                self.offer_floor(slot, NodeLabel::new(cost, Some(way)));
            }
        }
    }

    fn ride_from(&mut self, slot: Slot) {
        let (graph, cost) = (self.graph, self.label(slot).cost());
        for edge in graph.ride_edges(self.pages.node(slot)) {
            let to = self.pages.load(edge.to);
            self.land(to, cost + edge.cost, Some(edge.from));
        }
    }

    /// Comes to `slot` by an edge, or begins there.
    #[inline]
    fn land(&mut self, slot: Slot, cost: Cost, from: Option<FloorNode>) {
        let (label, old) = (NodeLabel::new(cost.min(MOST_COST), None), self.label(slot));
        if label.expanded() > old {
            return;
        }
        self.edges_taken.push((slot, label.cost(), from));
        if !self.pages.is_rack(slot) {
            self.offer_floor(slot, label);
        } else if label < old {
            *self.pages.label_mut(slot) = label;
            let left = self.pages.goal().on_rack(self.pages.node(slot));
            self.frontier.push((label.cost() + left) / KEY_UNIT, slot);
        }
    }

    #[inline(always)]
    fn offer_floor(&mut self, slot: Slot, label: NodeLabel) {
        if label >= self.label(slot) {
            return;
        }
        *self.pages.label_mut(slot) = label;
        let page = &self.pages.pages[slot.page()];
        let left = self
            .pages
            .goal()
            .at_spot(page.corner, &page.bounds, slot.spot());
        let (page, key) = (
            &mut self.pages.pages[slot.page()],
            (label.cost() + left) / KEY_UNIT,
        );
        page.due.insert(slot.spot());
        if key < page.key {
            page.key = key;
            self.frontier.push(key, slot);
        }
    }

    #[inline(always)]
    fn label(&self, slot: Slot) -> NodeLabel {
        self.pages.labels[slot.page()][usize::from(slot.spot())]
    }

    pub fn cost_to(&self, node: FloorNode) -> Option<Cost> {
        let label = self.label(self.pages.find(node)?);
        (label != NodeLabel::UNREACHED).then(|| label.cost())
    }

    pub fn reached(&self) -> impl Iterator<Item = FloorNode> {
        self.pages.reached()
    }

    /// Where the best edge into `slot` is from, once those taken are in order.
    fn edge_into(&self, slot: Slot) -> Option<FloorNode> {
        self.edges_taken[self.edges_taken.partition_point(|taken| taken.0 < slot)].2
    }

    /// The nodes from the start to `goal`, which has been reached.
    pub fn path_to(&mut self, goal: FloorNode) -> Vec<FloorNode> {
        let mut taken = std::mem::take(&mut self.edges_taken);
        taken.retain(|&(slot, cost, _)| {
            self.label(slot).expanded() == NodeLabel::new(cost, None).expanded()
        });
        taken.sort_unstable();
        self.edges_taken = taken;
        let (mut path, mut next) = (Vec::new(), self.pages.find(goal));
        while let Some(slot) = next {
            path.push(self.pages.node(slot));
            next = match self.label(slot).arrival() {
                Some(way) => Some(self.pages.neighbour(slot, way.reversed())),
                None => self.edge_into(slot).and_then(|node| self.pages.find(node)),
            };
        }
        path.reverse();
        path
    }
}
