//! Tables that bound the cost between any two floors, and rule out many that nothing joins.
//!
//! Drops go one way, so each table holds the cost *to* its landmark.

use super::graph::{Edge, FloorNode, Tread, edges_from};
use super::ground::FloorGround;
use super::rides::Rides;
use super::window::square;
use crate::grid::terrain::{FLOOR_TILE, FloorId};
use crate::plan::costs::Cost;
use crate::plan::frontier::Frontier;

const TABLES: usize = 16;
/// Floods count in units of this many, rounded down at each step, so that they fit in 32 bits.
const FLOOD_UNIT: Cost = 256;
/// A part of the terrain has landmarks if it has one in so many of the samples.
const LEAST_PART: usize = 50;
const UNRANKED: u8 = u8::MAX;

/// A node's cost to each landmark, rounded down and capped.
pub(super) type Bearings = [u16; TABLES];

pub(super) struct FloorLandmarks {
    bearings: Vec<Bearings>,
    unit: Cost,
    /// No edge leads to a node of a higher rank.
    ranks: Vec<u8>,
}

impl FloorLandmarks {
    /// `None` once they are not `wanted`.
    pub fn measure(ground: &FloorGround, rides: &Rides, wanted: &dyn Fn() -> bool) -> Option<Self> {
        let mut graph = WholeGraph::new(ground, rides, wanted)?;
        let (ranks, mut sites) = graph.rank();
        let samples = std::mem::take(&mut graph.samples);
        let part = |node: &FloorNode| ranks[node.id as usize];
        sites.retain(|site| {
            samples.iter().filter(|it| part(it) == part(site)).count() * LEAST_PART >= samples.len()
        });
        graph.reverse();
        let (mut bearings, mut unit) = (vec![Bearings::default(); ranks.len()], 0);
        let mut remoteness = vec![u32::MAX; samples.len()];
        for table in 0..TABLES {
            let costs = wanted().then(|| graph.flood(&sites))?;
            if table == 0 {
                let finite = costs.iter().filter(|&&cost| cost < u32::MAX);
                // Another landmark may lie somewhat further from its own remotest floor.
                unit = finite
                    .max()
                    .map_or(0, |most| most / (u32::from(u16::MAX) * 4 / 5))
                    + 1;
            }
            for (own, cost) in bearings.iter_mut().zip(&costs) {
                own[table] = (cost / unit).try_into().unwrap_or(u16::MAX);
            }
            for (least, sample) in remoteness.iter_mut().zip(&samples) {
                *least = costs[sample.id as usize].min(*least);
            }
            for site in &mut sites {
                let all = remoteness.iter().zip(&samples);
                let own = all.filter(|&(&least, it)| least < u32::MAX && part(it) == part(site));
                *site = own.max().map_or(*site, |(_, &sample)| sample);
            }
        }
        Some(Self {
            bearings,
            unit: Cost::from(unit) * FLOOD_UNIT,
            ranks,
        })
    }

    pub fn may_join(&self, from: FloorId, to: FloorId) -> bool {
        self.ranks[to as usize] <= self.ranks[from as usize]
    }

    /// What [`Self::bound`] needs for the nearest of `goals`.
    pub fn toward(&self, goals: &[FloorId]) -> Bearings {
        let most = |table| {
            goals
                .iter()
                .map(|&id| self.bearings[id as usize])
                .map(|it: Bearings| it[table])
                .max()
        };
        std::array::from_fn(|table: usize| most(table).unwrap_or(u16::MAX))
    }

    /// No way from `id` to the goal costs less.
    #[inline(always)]
    pub fn bound(&self, id: FloorId, goal: &Bearings) -> Cost {
        let own = self.bearings[id as usize].iter();
        let most = own
            .zip(goal)
            .map(|(own, goal)| own.saturating_sub(*goal))
            .fold(0, u16::max);
        Cost::from(most.saturating_sub(1)) * self.unit
    }
}

/// The whole graph at once, for floods.
struct WholeGraph<'a> {
    ground: &'a FloorGround,
    rides: &'a Rides,
    treads: Vec<Tread>,
    edges: Vec<Edge>,
    /// The roomiest floor of each tile, in no order.
    samples: Vec<FloorNode>,
}

impl<'a> WholeGraph<'a> {
    fn new(ground: &'a FloorGround, rides: &'a Rides, wanted: &dyn Fn() -> bool) -> Option<Self> {
        let floors = &ground.floors;
        let mut treads = Vec::with_capacity(rides.node_count());
        let (mut edges, mut samples) = (rides.edges.clone(), Vec::new());
        for tile in (0..floors.tile_count()).filter(|&tile| !floors.tile_ids(tile).is_empty()) {
            let corner = wanted().then(|| floors.tile_corner(tile))?;
            let (patch, ids) = (ground.patch(corner), floors.tile_ids(tile));
            treads.extend(patch.treads(corner));
            edges.extend(patch.edges.iter().filter(|edge| ids.contains(&edge.from)));
            let nodes = square(corner, FLOOR_TILE).flat_map(|cell| ground.nodes(cell));
            let footing = |node: &FloorNode| -> Tread { treads[node.id as usize] };
            let passable = nodes.filter(|node| footing(node).footing.is_passable());
            samples.extend(passable.min_by_key(|node| footing(node).footing.wall));
        }
        treads.resize(rides.node_count(), Tread::NONE);
        fastrand::Rng::with_seed(0).shuffle(&mut samples);
        let mut graph = Self {
            ground,
            rides,
            treads,
            edges,
            samples,
        };
        graph.index_edges();
        Some(graph)
    }

    fn index_edges(&mut self) {
        self.edges.sort_by_key(|edge| edge.from);
        for edge in &self.edges {
            self.treads[edge.from as usize].has_edges = true;
        }
    }

    /// Plain moves go both ways already.
    fn reverse(&mut self) {
        for edge in &mut self.edges {
            let id = std::mem::replace(&mut edge.from, edge.to.id);
            let floor = || FloorNode {
                id,
                cell: self.ground.floors.cell_of(id),
            };
            edge.to = self.rides.node(id).unwrap_or_else(floor);
        }
        self.index_edges();
    }

    #[inline(always)]
    fn edges(&self, id: FloorId) -> impl Iterator<Item = &Edge> {
        edges_from(
            if self.treads[id as usize].has_edges {
                &self.edges
            } else {
                &[]
            },
            id,
        )
    }

    /// Ranks each node by the first sample that reaches it. Also gives a far sample of each rank.
    fn rank(&self) -> (Vec<u8>, Vec<FloorNode>) {
        let (mut ranks, mut seeds) = (vec![UNRANKED; self.treads.len()], Vec::new());
        for &seed in &self.samples {
            let rank = seeds.len() as u8;
            if ranks[seed.id as usize] != UNRANKED || rank == UNRANKED {
                continue;
            }
            ranks[seed.id as usize] = rank;
            let (mut due, mut last) = (std::collections::VecDeque::from([seed]), seed);
            while let Some(node) = due.pop_front() {
                let moves = self.treads[node.id as usize].moves;
                let plain = node
                    .plain_moves(moves, &self.ground.floors)
                    .map(|(_, to)| to);
                for to in plain.chain(self.edges(node.id).map(|edge| edge.to)) {
                    if ranks[to.id as usize] == UNRANKED {
                        ranks[to.id as usize] = rank;
                        due.push_back(to);
                    }
                }
                last = node;
            }
            seeds.push(last);
        }
        (ranks, seeds)
    }

    /// Once reversed: each node's cost to the nearest of `sites`.
    fn flood(&self, sites: &[FloorNode]) -> Vec<u32> {
        let (mut costs, mut frontier) = (vec![u32::MAX; self.treads.len()], Frontier::default());
        for &site in sites {
            costs[site.id as usize] = 0;
            frontier.push(0, (site, 0));
        }
        while frontier.advance_if_empty().is_some() {
            while let Some((node, cost)) = frontier.pop() {
                if cost > costs[node.id as usize] {
                    continue;
                }
                let tread = self.treads[node.id as usize];
                let mut reach = |to: FloorNode, more: Cost| {
                    let cost =
                        (Cost::from(cost) + more / FLOOD_UNIT).min(Cost::from(u32::MAX - 1)) as u32;
                    if cost < costs[to.id as usize] {
                        costs[to.id as usize] = cost;
                        frontier.push(Cost::from(cost) * FLOOD_UNIT, (to, cost));
                    }
                };
                let steps = [false, true]
                    .map(|diagonal| self.ground.rules.costs.step(tread.footing, diagonal));
                for (way, to) in node.plain_moves(tread.moves, &self.ground.floors) {
                    reach(to, steps[usize::from(way.is_diagonal())]);
                }
                self.edges(node.id)
                    .for_each(|edge| reach(edge.to, edge.cost));
            }
        }
        costs
    }
}
