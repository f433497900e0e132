//! The exact search, floor by floor: over one patch, or as far as it has to go.

use std::collections::BTreeMap;

use super::failed::FailedLegs;
use super::graph::{
    Edge, EdgeKind, FloorNode, PATCH, PackedEdge, Patch, SPOTS, Sheet, each_of, edges_from,
};
use super::ground::FloorGround;
use crate::grid::Cell;
use crate::plan::search::costs::{Cost, StepCosts};
use crate::plan::search::frontier::Frontier;
use crate::plan::search::label::NodeLabel;
use crate::plan::search::moves::{self, CellMove, CellMoves, OFFSETS};
use crate::plan::search::{Halt, SLICE, Wanted};

/// A label has room for more, so that steps can still be added to this.
const MOST_COST: Cost = 1 << 58;

/// A page's number times [`SPOTS`], plus a spot.
pub(super) type Slot = u32;

/// Where a search may go.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    /// The corners of the patches that it keeps to, unless it may go anywhere.
    pub patches: Option<&'a [Cell]>,
    /// What it makes of leaps and links. With none, it only steps and hops.
    pub failed: Option<&'a FailedLegs>,
}

/// The labels that a search has given: a page for each sheet that it has touched.
#[derive(Default)]
pub(super) struct FloorLabels {
    /// By the corner of the sheet.
    pages: BTreeMap<FloorNode, Slot>,
    labels: Vec<NodeLabel>,
}

impl FloorLabels {
    fn slot(&self, node: FloorNode) -> Option<Slot> {
        Some(self.pages.get(&node.at_spot(0))? + node.spot() as Slot)
    }

    pub fn cost_to(&self, node: FloorNode) -> Option<Cost> {
        let label = self.labels[self.slot(node)? as usize];
        (label != NodeLabel::UNREACHED).then(|| label.cost())
    }

    pub fn reached(&self) -> impl Iterator<Item = FloorNode> {
        let corners = self.pages.keys();
        let nodes = corners.flat_map(|corner| (0..SPOTS).map(|spot| corner.at_spot(spot)));
        nodes.filter(|&node| self.cost_to(node).is_some())
    }
}

#[derive(Clone, Copy)]
struct Page<'a> {
    corner: FloorNode,
    sheet: &'a Sheet,
    edges: &'a [PackedEdge],
}

pub(super) struct FloorAStar<'a> {
    ground: &'a FloorGround,
    costs: &'a StepCosts,
    scope: Scope<'a>,
    /// What stands in for the patch's own edges, in a search that goes backward.
    reversed: Option<&'a [PackedEdge]>,
    goals: &'a [FloorNode],
    pages: Vec<Page<'a>>,
    pub labels: FloorLabels,
    frontier: &'a mut Frontier<Slot>,
    /// The edge by which each floor was best come to, where that was no plain move.
    came_by: BTreeMap<Slot, Edge>,
    pub expanded: u64,
}

#[inline(always)]
fn is_inner(spot: usize) -> bool {
    let inner = 1..PATCH as usize - 1;
    inner.contains(&(spot / PATCH as usize)) && inner.contains(&(spot % PATCH as usize))
}

impl<'a> FloorAStar<'a> {
    /// A search that is drawn toward `goals`, if there are any.
    pub fn new(
        ground: &'a FloorGround,
        scope: Scope<'a>,
        goals: &'a [FloorNode],
        frontier: &'a mut Frontier<Slot>,
    ) -> Self {
        frontier.reset(false);
        Self {
            ground,
            costs: &ground.rules.costs,
            scope,
            reversed: None,
            goals,
            pages: Vec::new(),
            labels: FloorLabels::default(),
            frontier,
            came_by: BTreeMap::new(),
            expanded: 0,
        }
    }

    /// The costs from the nearest of `seeds`, which are on one patch, to the rest of it.
    pub fn flood(
        ground: &FloorGround,
        seeds: &[(FloorNode, Cost)],
        reversed: Option<&[PackedEdge]>,
        frontier: &mut Frontier<Slot>,
    ) -> FloorLabels {
        let corner = [seeds.first().map_or(Cell::default(), |it| it.0.corner())];
        let scope = Scope {
            patches: Some(&corner),
            failed: None,
        };
        let mut search = FloorAStar::new(ground, scope, &[], frontier);
        search.reversed = reversed;
        seeds
            .iter()
            .for_each(|&(node, cost)| search.begin_at(node, cost));
        let _never_halts = search.run(Cost::MAX, u64::MAX, &|| true);
        search.labels
    }

    pub fn begin_at(&mut self, node: FloorNode, cost: Cost) {
        let slot = self.load(node);
        self.offer(slot, node, NodeLabel::new(cost, None));
    }

    /// Goes on until the cheapest goal is settled, or all that costs up to `most` is.
    pub fn run(&mut self, most: Cost, cap: u64, wanted: Wanted) -> Result<(), Halt> {
        let goals = Vec::from_iter(self.goals.iter().map(|&goal| self.load(goal) as usize));
        let mut next_look = cap.min(SLICE);
        while let Some(least) = self.frontier.advance_if_empty() {
            let costs = goals.iter().map(|&goal| self.labels.labels[goal].cost());
            if costs.fold(most, Cost::min) < least {
                break;
            }
            while let Some(slot) = self.frontier.pop() {
                self.expand(slot);
            }
            if self.expanded > next_look {
                (self.expanded <= cap).then_some(()).ok_or(Halt::Cap)?;
                wanted().then_some(()).ok_or(Halt::Cancelled)?;
                next_look = cap.min(self.expanded + SLICE);
            }
        }
        Ok(())
    }

    /// Goes on until a goal is reached, at less than a quarter of a cell over its least cost.
    /// Of the many ways that tie, it follows only one.
    pub fn dive(&mut self) {
        let goals = Vec::from_iter(self.goals.iter().map(|&goal| self.load(goal)));
        while self.frontier.advance_if_empty().is_some() {
            while let Some(slot) = self.frontier.pop_newest() {
                if goals.contains(&slot) {
                    return;
                }
                self.expand(slot);
            }
        }
    }

    #[inline(always)]
    fn expand(&mut self, slot: Slot) {
        let stored = &mut self.labels.labels[slot as usize];
        let label = std::mem::replace(stored, stored.expanded());
        if !label.is_pending() {
            return;
        }
        self.expanded += 1;
        let (page, spot) = (self.pages[slot as usize / SPOTS], slot as usize % SPOTS);
        let (node, tread) = (page.corner.at_spot(spot), page.sheet.treads[spot]);
        if is_inner(spot) {
            let after = |way| moves::after(way, tread.moves, tread.dearer);
            for way in each_of(label.arrival().map_or(tread.moves, after)) {
                self.scan(page, slot, way, label.cost());
            }
        } else {
            // A turn that is ruled out for a way round may have that way off the patch.
            each_of(tread.moves).for_each(|way| self.step_at_rim(slot, node, way, label.cost()));
        }
        // An edge that is reversed begins where some plain move is lacking.
        let is_reversed = self.reversed.is_some() && tread.moves != CellMoves::MAX;
        if is_reversed || page.sheet.with_edges.contains(spot) {
            edges_from(page.edges, node).for_each(|edge| self.take(&edge, label.cost()));
        }
    }

    /// Steps from `slot`. A flood goes straight on for as long as there is no turn to take.
    #[inline(always)]
    fn scan(&mut self, page: Page, mut slot: Slot, way: CellMove, mut cost: Cost) {
        let (rows, cols) = OFFSETS[usize::from(way.0 & 7)];
        let may_pass = self.goals.is_empty() && !way.is_diagonal();
        loop {
            slot = slot.wrapping_add_signed(rows * PATCH + cols);
            let spot = slot as usize % SPOTS;
            let tread = page.sheet.treads[spot];
            cost += self.costs.step(tread.footing, way.is_diagonal());
            let (label, old) = (
                NodeLabel::new(cost, Some(way)),
                &mut self.labels.labels[slot as usize],
            );
            if label >= *old {
                return;
            }
            if !may_pass || (tread.moves, tread.dearer) != (CellMoves::MAX, 0) || !is_inner(spot) {
                self.offer(slot, page.corner.at_spot(spot), label);
                return;
            }
            *old = label.expanded();
        }
    }

    #[inline(always)]
    fn step_at_rim(&mut self, from: Slot, node: FloorNode, way: CellMove, cost: Cost) {
        let to = node.after(way);
        let slot = match to.corner() == node.corner() {
            true => from - node.spot() as Slot + to.spot() as Slot,
            false if self.may_enter(to) => self.load(to),
            false => return,
        };
        let footing = self.pages[slot as usize / SPOTS].sheet.treads[to.spot()].footing;
        let cost = cost + self.costs.step(footing, way.is_diagonal());
        self.offer(slot, to, NodeLabel::new(cost, Some(way)));
    }

    #[inline]
    fn may_enter(&self, node: FloorNode) -> bool {
        (self.scope.patches).is_none_or(|corners| corners.contains(&node.corner()))
    }

    fn take(&mut self, edge: &Edge, cost: Cost) {
        let surcharge = match self.scope.failed {
            _ if !self.may_enter(edge.to) => None,
            Some(failed) => failed.surcharge(self.ground, edge),
            None => edge.is_stride().then_some(0),
        };
        if let Some(surcharge) = surcharge {
            let label = NodeLabel::new((cost + edge.cost + surcharge).min(MOST_COST), None);
            let slot = self.load(edge.to);
            if self.offer(slot, edge.to, label) && !self.goals.is_empty() {
                self.came_by.insert(slot, *edge);
            }
        }
    }

    /// Returns whether that is the best way to `node` so far.
    #[inline(always)]
    fn offer(&mut self, slot: Slot, node: FloorNode, label: NodeLabel) -> bool {
        let old = &mut self.labels.labels[slot as usize];
        let is_better = label < *old;
        if is_better {
            *old = label;
            let left = self.goals.iter().map(|&goal| node.octile_to(goal)).min();
            self.frontier.push(label.cost() + left.unwrap_or(0), slot);
        }
        is_better
    }

    fn load(&mut self, node: FloorNode) -> Slot {
        let (corner, FloorLabels { pages, labels }) = (node.at_spot(0), &mut self.labels);
        let first = pages.entry(corner).or_insert_with(|| {
            let patch: &Patch = self.ground.patch_at(node.cell);
            let sheet = patch.sheet(node.storey);
            self.pages.push(Page {
                corner,
                sheet,
                edges: self.reversed.unwrap_or(&patch.edges),
            });
            labels.resize(labels.len() + SPOTS, NodeLabel::UNREACHED);
            (labels.len() - SPOTS) as Slot
        });
        *first + node.spot() as Slot
    }

    /// The moves from the start to `goal`, if that has been reached.
    pub fn path_to(&self, goal: FloorNode) -> Option<Vec<Edge>> {
        self.labels.cost_to(goal)?;
        let (mut path, mut node) = (Vec::new(), goal);
        let (mut slot_corner, mut first) = (goal.at_spot(0), self.labels.slot(goal.at_spot(0))?);
        loop {
            if slot_corner != node.at_spot(0) {
                (slot_corner, first) = (node.at_spot(0), self.labels.slot(node.at_spot(0))?);
            }
            let slot = first + node.spot() as Slot;
            let edge = match self.labels.labels[slot as usize].arrival() {
                Some(way) => {
                    let footing =
                        self.pages[slot as usize / SPOTS].sheet.treads[node.spot()].footing;
                    Edge {
                        from: node.after(way.reversed()),
                        to: node,
                        cost: self.costs.step(footing, way.is_diagonal()),
                        kind: EdgeKind::Walk,
                    }
                }
                None if let Some(&edge) = self.came_by.get(&slot) => edge,
                None => break,
            };
            path.push(edge);
            node = edge.from;
        }
        path.reverse();
        Some(path)
    }
}
