//! What it costs to cross one patch: from a floor to its gates, and from anywhere on it to a floor.

use std::sync::Arc;

use super::astar::{FloorAStar, FloorLabels, Slot};
use super::graph::{Edge, EdgeKind, FloorNode, PackedEdge};
use super::ground::FloorGround;
use crate::plan::search::costs::Cost;
use crate::plan::search::frontier::Frontier;
use crate::plan::search::moves::CellMove;

/// Costs between gates count in units of this many, rounded up, so that they fit in 32 bits.
pub(super) const GATE_UNIT: Cost = 256;
pub(super) const NO_WAY: u32 = u32::MAX;

/// The costs to one floor from the rest of its patch.
pub(super) struct WaysTo {
    goal: FloorNode,
    /// Of the walks from it, which differ from those to it only in which end is paid for.
    /// `None` on a sheet that is all open.
    labels: Option<FloorLabels>,
}

impl WaysTo {
    pub fn from(&self, ground: &FloorGround, node: FloorNode) -> Option<Cost> {
        let Some(labels) = &self.labels else {
            return (node.at_spot(0) == self.goal.at_spot(0)).then(|| node.octile_to(self.goal));
        };
        let toll = |node| ground.rules.costs.straight(ground.tread(node).footing);
        Some((labels.cost_to(node)? + toll(self.goal)).saturating_sub(toll(node)))
    }
}

impl FloorGround {
    /// The cost from `node` through each gate of its patch.
    pub fn costs_to_gates(&self, node: FloorNode, frontier: &mut Frontier<Slot>) -> Vec<u32> {
        let patch = self.patch_at(node.cell);
        let is_all_open = node.storey == 0 && patch.sheet(0).is_all_open();
        let labels = (!is_all_open).then(|| FloorAStar::flood(self, &[(node, 0)], None, frontier));
        let cost_to = |to: FloorNode| match &labels {
            Some(labels) => labels.cost_to(to),
            None => (to.storey == 0 && to.corner() == node.corner()).then(|| node.octile_to(to)),
        };
        let through = |gate: Edge| {
            // A gate's far floor may as well be come to slantwise.
            let slanting = (4..8).map(CellMove).filter_map(|way| {
                let from = gate.to.after(way.reversed());
                let is_legal = gate.kind == EdgeKind::Walk
                    && from.corner() == node.corner()
                    && patch.tread(from).moves >> way.0 & 1 == 1;
                let extra = self.rules.costs.diagonal_extra(patch.tread(from).footing);
                Some(cost_to(from).filter(|_| is_legal)? + extra)
            });
            let cost = slanting.chain(cost_to(gate.from)).min()? + gate.cost;
            Some(cost.div_ceil(GATE_UNIT).min(Cost::from(NO_WAY - 1)) as u32)
        };
        Vec::from_iter(
            self.gates(self.patch_of(node.cell))
                .map(|it| through(it).unwrap_or(NO_WAY)),
        )
    }

    pub fn ways_to(&self, goal: FloorNode, frontier: &mut Frontier<Slot>) -> Arc<WaysTo> {
        let patch = self.patch_at(goal.cell);
        if patch.sheet(goal.storey).is_all_open() && patch.edges.is_empty() {
            return Arc::new(WaysTo { goal, labels: None });
        }
        let toll = |node| self.rules.costs.straight(patch.tread(node).footing);
        let own = (patch.edges.iter().map(|it| it.unpacked(goal.corner())))
            .filter(|it| it.is_stride() && it.to.corner() == goal.corner());
        let mut reversed = Vec::from_iter(own.map(|edge| {
            PackedEdge::of(&Edge {
                from: edge.to,
                to: edge.from,
                cost: (edge.cost + toll(edge.from)).saturating_sub(toll(edge.to)),
                kind: edge.kind,
            })
        }));
        reversed.sort_by_key(PackedEdge::start);
        let labels = Some(FloorAStar::flood(
            self,
            &[(goal, 0)],
            Some(&reversed),
            frontier,
        ));
        Arc::new(WaysTo { goal, labels })
    }
}
