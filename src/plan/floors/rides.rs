//! Zip lines as a part of a terrain's graph.
//!
//! Each rack has two nodes: one for having just got on it, and one for having ridden to it.

use super::ends::FloorEnd;
use super::graph::{Edge, FloorNode, edges_from};
use super::ground::FloorGround;
use crate::config::ZipConfig;
use crate::grid::terrain::FloorId;
use crate::plan::Map;
use crate::plan::costs::octile;
use crate::plan::lines::RackLines;

pub(super) struct Rides {
    pub feet: Vec<Option<FloorEnd>>,
    /// In order: boardings, and then hops and dismounts.
    pub edges: Vec<Edge>,
    /// The least that any hop costs, as a share of walking it over open ground; at most 1.
    pub least_share: f64,
    pub lines: RackLines,
    nodes: Vec<FloorNode>,
    first_id: FloorId,
}

impl Rides {
    pub fn new(map: &Map, ground: &FloorGround, config: &ZipConfig) -> Self {
        let (lines, first_id) = (
            RackLines::new(map, config),
            ground.floors.all().len() as FloorId,
        );
        let feet = Vec::from_iter(map.racks.iter().map(|rack| ground.rack_foot(rack.position)));
        let nodes = Vec::from_iter((0..2 * feet.len()).map(|index| {
            let own = map.grid.cell_at(map.racks[index / 2].position.ground());
            FloorNode {
                id: first_id + index as FloorId,
                cell: feet[index / 2].map_or(own, |foot| foot.node.cell),
            }
        }));
        let (mut edges, mut least_share) = (Vec::new(), 1.0_f64);
        let mut add = |from: FloorNode, to: FloorNode, cost| {
            let walk = octile(
                from.cell.row.abs_diff(to.cell.row),
                from.cell.col.abs_diff(to.cell.col),
            );
            least_share = least_share.min(cost as f64 / walk as f64);
            edges.push(Edge {
                from: from.id,
                to,
                cost,
                leap: None,
            });
        };
        for (rack, foot) in feet.iter().enumerate() {
            let (boarded, ridden) = (nodes[2 * rack], nodes[2 * rack + 1]);
            for line in lines.from(rack as u32) {
                let to = nodes[2 * line.to as usize + 1];
                add(boarded, to, line.cost + lines.boarding);
                add(ridden, to, line.cost + lines.hop);
            }
            if let Some(foot) = foot.filter(|_| config.enabled) {
                add(foot.node, boarded, 0);
            }
            if let Some(foot) = foot.filter(|foot| foot.moved_m == 0.0) {
                add(ridden, foot.node, 0);
            }
        }
        edges.sort_by_key(|edge| edge.from);
        Self {
            feet,
            edges,
            least_share,
            lines,
            nodes,
            first_id,
        }
    }

    /// How many nodes there are, the floors' included.
    pub fn node_count(&self) -> usize {
        self.first_id as usize + self.nodes.len()
    }

    /// The rack that a node is on, unless it is a floor.
    #[inline]
    pub fn rack_of(&self, id: FloorId) -> Option<u32> {
        Some(id.checked_sub(self.first_id)? / 2)
    }

    pub fn node(&self, id: FloorId) -> Option<FloorNode> {
        Some(self.nodes[id.checked_sub(self.first_id)? as usize])
    }

    pub fn on_top_of(&self, rack: u32) -> FloorNode {
        self.nodes[2 * rack as usize + 1]
    }

    pub fn from(&self, id: FloorId) -> impl Iterator<Item = &Edge> {
        edges_from(&self.edges, id)
    }
}
