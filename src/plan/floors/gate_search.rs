//! A* over gates and racks, which finds a way of nearly the least cost with few nodes.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::ops::Range;
use std::sync::Arc;

use super::across::{GATE_UNIT, NO_WAY, WaysTo};
use super::astar::{FloorAStar, FloorLabels, Slot};
use super::bounds::{GoalBounds, HOPELESS};
use super::graph::{Edge, EdgeKind, FloorNode};
use super::overview::GateId;
use super::request_graph::RequestGraph;
use super::rides::Rides;
use super::tables::Tables;
use crate::plan::search::costs::{CELL, Cost};
use crate::plan::search::frontier::Frontier;
use crate::plan::search::{Halt, SLICE, Wanted};

/// The bound counts for one part in this many more, so that of many ways that are nearly as good,
/// only one is followed. A route can cost that much more for it.
const GREED: Cost = 56;
/// Keys count in a sixteenth of a cell.
const KEY_UNIT: Cost = CELL / 16;

/// A gate's own number, or one of those that a search counts on from there.
type NodeId = u32;

#[derive(Clone, Copy)]
struct NodeLabel {
    cost: Cost,
    /// The bound from here, in units of [`GATE_UNIT`], or one of the two below.
    left: u32,
    from: NodeId,
}

const UNBOUNDED: u32 = u32::MAX;
const EXPANDED: u32 = u32::MAX - 1;
const UNREACHED: NodeLabel = NodeLabel {
    cost: Cost::MAX,
    left: UNBOUNDED,
    from: NodeId::MAX,
};

/// Node storage, kept from one search to the next.
#[derive(Default)]
pub(super) struct GateWorkspace {
    labels: Vec<NodeLabel>,
    touched: Vec<NodeId>,
    /// Each is a key and then a node, as one number, which compares quickly.
    due: BinaryHeap<Reverse<u64>>,
    pub frontier: Frontier<Slot>,
}

/// A floor that is searched for, and the best way to it so far: its cost and its last node.
struct Target {
    patch: usize,
    floor: FloorNode,
    ways: Arc<WaysTo>,
    best: Option<(Cost, NodeId)>,
}

pub(super) struct GateSearch<'a> {
    graph: &'a RequestGraph<'a>,
    tables: &'a Tables,
    space: &'a mut GateWorkspace,
    bounds: Option<GoalBounds<'a>>,
    /// In order of patch.
    targets: Vec<Target>,
    targets_unreached: usize,
    /// The nodes that are not the tables' gates, each as the edge that leads to it: the start,
    /// places on racks and their feet, and the gates of patches that have changed.
    others: Vec<Edge>,
    by_ride: BTreeMap<FloorNode, NodeId>,
    changed_exits: BTreeMap<usize, Range<NodeId>>,
    pub expanded: u64,
}

impl<'a> GateSearch<'a> {
    /// A search that is drawn toward one goal.
    pub fn toward(
        graph: &'a RequestGraph,
        tables: &'a Tables,
        space: &'a mut GateWorkspace,
        [start, goal]: [FloorNode; 2],
    ) -> Self {
        let (ground, bare) = (&*graph.ground, graph.ground.unchanged());
        let ways = ground.ways_to(goal, &mut space.frontier);
        let bare_ways =
            ground
                .is_only_dearer
                .then(|| match graph.is_changed(ground.patch_of(goal.cell)) {
                    true => bare.ways_to(goal, &mut space.frontier),
                    false => Arc::clone(&ways),
                });
        let rides = graph.limits.may_ride().then_some(graph.rides);
        let bounds = GoalBounds::new(
            goal,
            ground,
            bare_ways.as_deref().map(|it| (tables, it)),
            rides,
        );
        Self::new(
            graph,
            tables,
            space,
            start,
            vec![(goal, ways)],
            Some(bounds),
        )
    }

    /// One that spreads evenly, until it has reached all of `goals`; with none, as far as it can.
    pub fn spreading(
        graph: &'a RequestGraph,
        tables: &'a Tables,
        space: &'a mut GateWorkspace,
        start: FloorNode,
        goals: &[FloorNode],
    ) -> Self {
        let ways = |&goal| (goal, graph.kept_ways_to(goal, &mut space.frontier));
        let goals = goals.iter().map(ways).collect();
        Self::new(graph, tables, space, start, goals, None)
    }

    fn new(
        graph: &'a RequestGraph,
        tables: &'a Tables,
        space: &'a mut GateWorkspace,
        start: FloorNode,
        goals: Vec<(FloorNode, Arc<WaysTo>)>,
        bounds: Option<GoalBounds<'a>>,
    ) -> Self {
        for id in space.touched.drain(..) {
            space.labels[id as usize] = UNREACHED;
        }
        space.labels.resize(tables.overview.gates.len(), UNREACHED);
        space.due.clear();
        let mut targets = Vec::from_iter(goals.into_iter().map(|(floor, ways)| Target {
            patch: graph.ground.patch_of(floor.cell),
            floor,
            ways,
            best: None,
        }));
        targets.sort_by_key(|it| (it.patch, it.floor));
        let mut search = Self {
            graph,
            tables,
            space,
            bounds,
            targets_unreached: targets.len(),
            targets,
            others: Vec::new(),
            by_ride: BTreeMap::new(),
            changed_exits: BTreeMap::new(),
            expanded: 0,
        };
        let id = search.add(Edge {
            from: start,
            to: start,
            cost: 0,
            kind: EdgeKind::Across,
        });
        search.offer(id, 0, NodeId::MAX, 0);
        search
    }

    pub fn run(&mut self, cap: u64, wanted: Wanted) -> Result<(), Halt> {
        let mut enough = Cost::MAX;
        while let Some(Reverse(next)) = self.space.due.pop() {
            let (key, id) = ((next >> NodeId::BITS) * KEY_UNIT, next as NodeId);
            if key >= enough {
                break;
            }
            let label = self.space.labels[id as usize];
            if label.left == EXPANDED {
                continue;
            }
            self.space.labels[id as usize].left = EXPANDED;
            self.expanded += 1;
            (self.expanded <= cap).then_some(()).ok_or(Halt::Cap)?;
            if self.expanded.is_multiple_of(SLICE) && !wanted() {
                return Err(Halt::Cancelled);
            }
            if self.expand(id, label) && self.targets_unreached == 0 {
                enough = self
                    .targets
                    .iter()
                    .filter_map(|it| it.best)
                    .max()
                    .map_or(enough, |it| it.0);
            }
        }
        Ok(())
    }

    /// Returns whether it has found a better way to a target.
    fn expand(&mut self, id: NodeId, label: NodeLabel) -> bool {
        let (graph, overview, node) = (self.graph, &self.tables.overview, self.node(id));
        let left = Cost::from(label.left) * GATE_UNIT;
        if Rides::rack_of(node).is_some() {
            graph
                .ride_edges(node)
                .for_each(|edge| self.ride(edge, id, label.cost));
            return false;
        }
        let patch = graph.ground.patch_of(node.cell);
        let is_changed = graph.is_changed(patch);
        let measured;
        let costs = match id < self.gate_count() && !is_changed {
            true => overview.costs(id, patch),
            false => {
                let is_start = id == self.gate_count();
                measured = graph.costs_to_gates(node, !is_start, &mut self.space.frontier);
                &measured[..]
            }
        };
        let exits = if is_changed {
            self.changed_exits(patch)
        } else {
            overview.exits(patch)
        };
        for (place, (exit, &cost)) in exits.zip(costs).enumerate() {
            let mut cost = Cost::from(cost) * GATE_UNIT;
            if cost == Cost::from(NO_WAY) * GATE_UNIT
                || label.cost + cost >= self.space.labels[exit as usize].cost
            {
                continue;
            }
            if !graph.failed.is_empty() {
                let gate = graph.ground.gate(patch, place);
                match gate.and_then(|gate| graph.failed.surcharge(&graph.ground, &gate)) {
                    Some(surcharge) => cost += surcharge,
                    None => continue,
                }
            }
            self.offer(exit, label.cost + cost, id, left.saturating_sub(cost));
        }
        for foot in graph.feet_on(patch) {
            let ways = graph.kept_ways_to(foot, &mut self.space.frontier);
            if let Some(cost) = ways.from(&graph.ground, node) {
                graph
                    .ride_edges(foot)
                    .for_each(|edge| self.ride(edge, id, label.cost + cost));
            }
        }
        let (first, mut is_better) = (self.targets.partition_point(|it| it.patch < patch), false);
        for target in self.targets[first..]
            .iter_mut()
            .take_while(|it| it.patch == patch)
        {
            let found = (target.ways.from(&graph.ground, node)).map(|cost| (label.cost + cost, id));
            if found.is_some_and(|found| target.best.is_none_or(|best| found.0 < best.0)) {
                self.targets_unreached -= usize::from(target.best.is_none());
                (target.best, is_better) = (found, true);
            }
        }
        is_better
    }

    fn ride(&mut self, edge: &Edge, from: NodeId, cost: Cost) {
        let id = (self.by_ride.get(&edge.to).copied()).unwrap_or_else(|| self.add(*edge));
        self.by_ride.insert(edge.to, id);
        self.offer(id, cost + edge.cost, from, 0);
    }

    /// `handed_on` is a bound from the node before, for one that has no marks.
    #[inline(always)]
    fn offer(&mut self, id: NodeId, cost: Cost, from: NodeId, handed_on: Cost) {
        let old = self.space.labels[id as usize];
        // The bounds on a changed patch are weak, so its gates may be expanded too soon.
        if cost >= old.cost || old.left == EXPANDED && self.changed_exits.is_empty() {
            return;
        }
        let mut left = old.left;
        if left >= EXPANDED {
            let bound = self
                .bounds
                .as_ref()
                .map_or(0, |bounds| match id < self.gate_count() {
                    true => bounds.at_gate(id, self.node(id)),
                    false => bounds.at(self.node(id)).max(handed_on),
                });
            if bound == HOPELESS {
                return;
            }
            left = (bound / GATE_UNIT).min(Cost::from(EXPANDED - 1)) as u32;
            self.space.touched.push(id);
        }
        self.space.labels[id as usize] = NodeLabel { cost, left, from };
        let bound = Cost::from(left) * GATE_UNIT;
        let key = ((cost + bound + bound / GREED) / KEY_UNIT).min(u32::MAX.into());
        self.space
            .due
            .push(Reverse(key << NodeId::BITS | u64::from(id)));
    }

    fn add(&mut self, edge: Edge) -> NodeId {
        self.others.push(edge);
        self.space.labels.push(UNREACHED);
        self.space.labels.len() as NodeId - 1
    }

    fn changed_exits(&mut self, patch: usize) -> Range<NodeId> {
        if !self.changed_exits.contains_key(&patch) {
            let first = self.space.labels.len() as NodeId;
            let last = self
                .graph
                .ground
                .gates(patch)
                .fold(first, |_, gate| self.add(gate) + 1);
            self.changed_exits.insert(patch, first..last);
        }
        self.changed_exits[&patch].clone()
    }

    #[inline]
    fn gate_count(&self) -> GateId {
        self.tables.overview.gates.len() as GateId
    }

    #[inline]
    fn node(&self, id: NodeId) -> FloorNode {
        match self.tables.overview.gates.get(id as usize) {
            Some(gate) => gate.to,
            None => self.others[(id - self.gate_count()) as usize].to,
        }
    }

    fn best_to(&self, goal: FloorNode) -> Option<(Cost, NodeId)> {
        let key = (self.graph.ground.patch_of(goal.cell), goal);
        self.targets[self
            .targets
            .binary_search_by_key(&key, |it| (it.patch, it.floor))
            .ok()?]
        .best
    }

    /// To a floor that it has searched for.
    pub fn cost_to(&self, goal: FloorNode) -> Option<Cost> {
        Some(self.best_to(goal)?.0)
    }

    /// The costs to all of a patch's floors, once it has spread as far as it can.
    pub fn costs_on(&mut self, patch: usize) -> FloorLabels {
        let ground = &self.graph.ground;
        let others = self.gate_count()..self.space.labels.len() as NodeId;
        let ids = self
            .tables
            .overview
            .entries(patch)
            .iter()
            .copied()
            .chain(others);
        let seeds = ids.map(|id| (self.node(id), self.space.labels[id as usize].cost));
        let seeds = Vec::from_iter(seeds.filter(|&(node, cost)| {
            cost != UNREACHED.cost
                && Rides::rack_of(node).is_none()
                && ground.patch_of(node.cell) == patch
        }));
        FloorAStar::flood(ground, &seeds, None, &mut self.space.frontier)
    }

    /// The patches that it has come onto, in order.
    pub fn patches_reached(&self) -> Vec<usize> {
        let floors = self.space.touched.iter().map(|&id| self.node(id));
        let floors = floors.filter(|&node| Rides::rack_of(node).is_none());
        let mut patches = Vec::from_iter(floors.map(|it| self.graph.ground.patch_of(it.cell)));
        patches.sort_unstable();
        patches.dedup();
        patches
    }

    /// The way to a floor that it has searched for, with each patch crossed by one edge.
    pub fn path_to(&self, goal: FloorNode) -> Option<Vec<Edge>> {
        let (ground, labels) = (&self.graph.ground, &self.space.labels);
        let (cost, mut id) = self.best_to(goal)?;
        let across = |from, to, cost| Edge {
            from,
            to,
            cost,
            kind: EdgeKind::Across,
        };
        let mut path = vec![across(self.node(id), goal, cost - labels[id as usize].cost)];
        while let Some(before) = labels.get(labels[id as usize].from as usize) {
            let NodeLabel {
                cost,
                from: from_id,
                ..
            } = labels[id as usize];
            let ([from, to], cost) = ([from_id, id].map(|it| self.node(it)), cost - before.cost);
            let last = match id.checked_sub(self.gate_count()) {
                _ if Rides::rack_of(from).is_some() => Edge {
                    from,
                    to,
                    cost,
                    kind: EdgeKind::Ride,
                },
                _ if let Some(rack) = Rides::rack_of(to) => {
                    let from = self.graph.rides.feet[rack as usize].as_ref()?.into();
                    Edge {
                        from,
                        to,
                        cost: 0,
                        kind: EdgeKind::Ride,
                    }
                }
                Some(other) => self.others[other as usize],
                None => {
                    let patch = ground.patch_of(from.cell);
                    let place = id - self.tables.overview.exits(patch).start;
                    ground.gate(patch, place as usize)?
                }
            };
            if last.is_stride() {
                path.push(across(from, to, cost));
            } else {
                path.extend([
                    last,
                    across(from, last.from, cost.saturating_sub(last.cost)),
                ]);
            }
            id = from_id;
        }
        path.retain(|edge| edge.from != edge.to);
        path.reverse();
        Some(path)
    }
}
