//! Zip lines as a part of a terrain's graph.
//!
//! Each rack has two nodes: one for having just got on it, and one for having ridden to it.

use super::graph::{Edge, EdgeKind, FloorNode};
use super::ground::FloorGround;
use crate::config::ZipConfig;
use crate::plan::map::Map;
use crate::plan::search::End;
use crate::plan::search::lines::RackLines;

/// The storey of the first of the racks' nodes.
const FIRST_STOREY: u32 = 1 << 31;

pub(super) struct Rides {
    pub feet: Vec<Option<End>>,
    /// Boardings, hops and dismounts, in order.
    edges: Vec<Edge>,
    /// The least that any hop costs, as a share of walking it over open ground; at most 1.
    pub least_share: f64,
    pub lines: RackLines,
    nodes: Vec<FloorNode>,
    /// The floors of the feet, each with its patch, in order.
    boarded_from: Vec<(usize, FloorNode)>,
}

impl Rides {
    pub fn new(map: &Map, ground: &FloorGround, config: &ZipConfig) -> Self {
        let lines = RackLines::new(map, config);
        let feet = Vec::from_iter(map.racks.iter().map(|rack| ground.rack_foot(rack.position)));
        let nodes = Vec::from_iter((0..2 * feet.len()).map(|index| {
            let own = map.grid.cell_at(map.racks[index / 2].position.ground());
            FloorNode {
                storey: FIRST_STOREY + index as u32,
                cell: feet[index / 2].map_or(own, |foot| foot.cell),
            }
        }));
        let (mut edges, mut least_share) = (Vec::new(), 1.0_f64);
        let mut add = |from: FloorNode, to: FloorNode, cost| {
            least_share = least_share.min(cost as f64 / from.octile_to(to) as f64);
            edges.push(Edge {
                from,
                to,
                cost,
                kind: EdgeKind::Ride,
            });
        };
        for (rack, foot) in feet.iter().enumerate() {
            let (boarded, ridden) = (nodes[2 * rack], nodes[2 * rack + 1]);
            for line in lines.from(rack as u32) {
                let to = nodes[2 * line.to as usize + 1];
                // No hop is quite free, or the way back from the goal could go round in a circle.
                add(boarded, to, (line.cost + lines.boarding).max(1));
                add(ridden, to, (line.cost + lines.hop).max(1));
            }
            if let Some(foot) = foot.filter(|_| config.enabled) {
                add((&foot).into(), boarded, 0);
            }
            if let Some(foot) = foot.filter(End::is_exact) {
                add(ridden, (&foot).into(), 0);
            }
        }
        edges.sort_by_key(|edge| edge.from);
        let floors = feet
            .iter()
            .flatten()
            .map(|it| (ground.patch_of(it.cell), it.into()));
        let mut boarded_from = Vec::from_iter(floors);
        boarded_from.sort_unstable();
        boarded_from.dedup();
        Self {
            feet,
            edges,
            least_share,
            lines,
            nodes,
            boarded_from,
        }
    }

    /// The rack that `node` is on, unless it is a floor.
    pub fn rack_of(node: FloorNode) -> Option<u32> {
        Some(node.storey.checked_sub(FIRST_STOREY)? / 2)
    }

    pub fn on_top_of(&self, rack: u32) -> FloorNode {
        self.nodes[2 * rack as usize + 1]
    }

    pub fn from(&self, node: FloorNode) -> impl Iterator<Item = &Edge> {
        let onward = &self.edges[self.edges.partition_point(|edge| edge.from < node)..];
        onward.iter().take_while(move |edge| edge.from == node)
    }

    pub fn feet_on(&self, patch: usize) -> &[(usize, FloorNode)] {
        let onward = &self.boarded_from[self.boarded_from.partition_point(|it| it.0 < patch)..];
        &onward[..onward.partition_point(|it| it.0 == patch)]
    }
}
