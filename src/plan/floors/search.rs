//! A* over floors and racks.
//!
//! It goes on until nothing open could tie with the goal, and of two equal ways into a node it
//! keeps the same whichever came first. So any true lower bound leads it to the same route.

use super::graph::{Edge, FloorNode, Tread, edges_from};
use super::ground::FloorGround;
use super::landmarks::{Bearings, FloorLandmarks};
use super::rides::Rides;
use super::window::square;
use crate::grid::Cell;
use crate::grid::terrain::{FLOOR_TILE, FloorId};
use crate::plan::costs::{CellFooting, Cost, octile};
use crate::plan::frontier::Frontier;
use crate::plan::moves::CellMoves;
use crate::plan::scene::RideLimits;
use crate::plan::search::{Halt, SLICE};

/// A label is a cost, and under it these many bits for the way in: a move, or [`BY_EDGE`].
const WAY_BITS: u32 = 4;
const BY_EDGE: u8 = 8;
const NO_NODE: FloorId = FloorId::MAX;
/// A share is counted in these.
const WHOLE_SHARE: Cost = 1 << 10;
/// Between searches, storage is kept if no more than this many tiles have been used.
const TILES_KEPT: usize = 1 << 13;

/// What is known of a node. It is a tuple because the system then gives it zeroed, and only
/// as it is used: the label, and the node before with the node's [`Tread`] and whether it is open.
type Record = (u64, FloorId, [u8; 4]);
const HAS_EDGES: u8 = 1;
const IS_OPEN: u8 = 2;

fn unreached(tread: Tread) -> Record {
    let flags = u8::from(tread.has_edges) * HAS_EDGES;
    (
        u64::MAX,
        NO_NODE,
        [tread.footing.wall, tread.footing.ground, tread.moves, flags],
    )
}

/// Node storage, kept from one search to the next.
#[derive(Default)]
pub(super) struct FloorWorkspace {
    records: Vec<Record>,
    /// For each tile, the last search that used it.
    used_by: Vec<u32>,
    searches: u32,
    tiles_used: usize,
    frontier: Frontier<FloorNode>,
}

impl FloorWorkspace {
    pub fn is_worth_keeping(&self) -> bool {
        self.tiles_used <= TILES_KEPT && self.searches < u32::MAX / 2
    }
}

/// The graph as one request sees it.
#[derive(Clone, Copy)]
pub(super) struct FloorScene<'a> {
    pub ground: &'a FloorGround,
    pub rides: &'a Rides,
    pub limits: &'a RideLimits,
    pub landmarks: Option<&'a FloorLandmarks>,
}

impl FloorScene<'_> {
    /// The boardings, hops and dismounts that may be made from a node.
    pub fn ride_edges(&self, id: FloorId) -> impl Iterator<Item = &Edge> {
        self.rides.from(id).filter(move |edge| {
            match [id, edge.to.id].map(|id| self.rides.rack_of(id)) {
                [Some(from), Some(to)] => self.limits.can_ride(from, to),
                [None, Some(rack)] => self.limits.can_board(rack),
                _ => self.ground.is_passable(edge.to),
            }
        })
    }
}

pub(super) struct FloorSearch<'a> {
    scene: FloorScene<'a>,
    space: &'a mut FloorWorkspace,
    /// Each goal's cell is within `goal_spread` of this one.
    goal_cell: Cell,
    goal_spread: Cost,
    bearings: Bearings,
    /// What a walk over open ground is worth as a bound, in [`WHOLE_SHARE`]s.
    share: Cost,
    pub expanded: u64,
}

impl<'a> FloorSearch<'a> {
    /// A search from `start` that is drawn toward `goals`, if there are any.
    pub fn new(
        scene: FloorScene<'a>,
        space: &'a mut FloorWorkspace,
        start: FloorNode,
        goals: &[FloorNode],
    ) -> Self {
        let (floors, rides) = (&scene.ground.floors, scene.rides);
        if space.records.is_empty() {
            space.records = vec![Record::default(); rides.node_count()];
            space.used_by = vec![0; floors.tile_count()];
        }
        space.searches += 1;
        space.frontier.reset(false);
        space.records[floors.all().len()..].fill(unreached(Tread {
            has_edges: true,
            ..Tread::NONE
        }));
        let goal_cell = goals.first().map_or(start.cell, |goal| goal.cell);
        let ids = Vec::from_iter(goals.iter().map(|goal| goal.id));
        let mut search = Self {
            goal_cell,
            goal_spread: goals
                .iter()
                .map(|goal| apart(goal.cell, goal_cell))
                .max()
                .unwrap_or(0),
            bearings: scene
                .landmarks
                .map_or_else(Default::default, |it| it.toward(&ids)),
            share: match () {
                () if goals.is_empty() => 0,
                () if scene.limits.may_ride() => (rides.least_share * WHOLE_SHARE as f64) as Cost,
                () => WHOLE_SHARE,
            },
            scene,
            space,
            expanded: 0,
        };
        search.follow(
            &Edge {
                from: NO_NODE,
                to: start,
                cost: 0,
                leap: None,
            },
            0,
        );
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
        let mut next_look = 0;
        while let Some(least) = self.space.frontier.advance_if_empty() {
            let is_settled =
                |goal: &FloorNode| self.cost_to(*goal).is_some_and(|cost| cost < least);
            if if all {
                goals.iter().all(is_settled)
            } else {
                goals.iter().any(is_settled)
            } {
                break;
            }
            while let Some(node) = self.space.frontier.pop() {
                self.expand(node);
                if self.expanded > next_look {
                    if self.expanded > cap {
                        return Err(Halt::Cap);
                    }
                    next_look = wanted()
                        .then_some(cap.min(next_look + SLICE))
                        .ok_or(Halt::Cancelled)?;
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn expand(&mut self, node: FloorNode) {
        let (label, _, [_, _, moves, flags]) = &mut self.space.records[node.id as usize];
        if *flags & IS_OPEN == 0 {
            return;
        }
        *flags &= !IS_OPEN;
        self.expanded += 1;
        let (cost, moves, flags): (Cost, CellMoves, u8) = (*label >> WAY_BITS, *moves, *flags);
        let scene = self.scene;
        let is_inner = |index: i32| (1..FLOOR_TILE - 1).contains(&(index % FLOOR_TILE));
        let is_inner = is_inner(node.cell.row) && is_inner(node.cell.col);
        for (way, to) in node.plain_moves(moves, &scene.ground.floors) {
            if !is_inner {
                self.enter_tile(to.cell);
            }
            let [wall, ground, ..] = self.space.records[to.id as usize].2;
            let step = scene
                .ground
                .rules
                .costs
                .step(CellFooting { wall, ground }, way.is_diagonal());
            self.reach(to, cost + step, way.0, node.id);
        }
        if flags & HAS_EDGES != 0 {
            self.expand_edges(node, cost);
        }
    }

    #[inline(never)]
    fn expand_edges(&mut self, node: FloorNode, cost: Cost) {
        let scene = self.scene;
        if scene.rides.rack_of(node.id).is_none() {
            edges_from(&scene.ground.patch(node.cell).edges, node.id)
                .for_each(|edge| self.follow(edge, cost));
        }
        scene
            .ride_edges(node.id)
            .for_each(|edge| self.follow(edge, cost));
    }

    fn follow(&mut self, edge: &Edge, cost: Cost) {
        if self.scene.rides.rack_of(edge.to.id).is_none() {
            self.enter_tile(edge.to.cell);
        }
        self.reach(
            edge.to,
            cost.saturating_add(edge.cost)
                .min(u64::MAX >> (WAY_BITS + 1)),
            BY_EDGE,
            edge.from,
        );
    }

    #[inline(always)]
    fn reach(&mut self, node: FloorNode, cost: Cost, way: u8, from: FloorId) {
        let label = cost << WAY_BITS | u64::from(way);
        let record = &mut self.space.records[node.id as usize];
        if (label, from) >= (record.0, record.1) {
            return;
        }
        let is_cheaper = cost < record.0 >> WAY_BITS;
        (record.0, record.1) = (label, from);
        if is_cheaper {
            record.2[3] |= IS_OPEN;
            let walk = apart(node.cell, self.goal_cell).saturating_sub(self.goal_spread)
                * self.share
                / WHOLE_SHARE;
            let by_landmarks =
                (self.scene.landmarks).map_or(0, |it| it.bound(node.id, &self.bearings));
            self.space
                .frontier
                .push(cost + walk.max(by_landmarks), node);
        }
    }

    #[inline(always)]
    fn enter_tile(&mut self, cell: Cell) {
        let tile = self.scene.ground.floors.tile_of(cell);
        if self.space.used_by[tile] != self.space.searches {
            self.clear_tile(tile, cell);
        }
    }

    #[inline(never)]
    fn clear_tile(&mut self, tile: usize, cell: Cell) {
        let (FloorScene { ground, rides, .. }, space) = (self.scene, &mut *self.space);
        space.tiles_used += usize::from(space.used_by[tile] == 0);
        space.used_by[tile] = space.searches;
        let ids = ground.floors.tile_ids(tile);
        let records = &mut space.records[ids.start as usize..ids.end as usize];
        for (record, &tread) in records.iter_mut().zip(ground.patch(cell).treads(cell)) {
            *record = unreached(tread);
        }
        let boardings = &rides.edges[rides.edges.partition_point(|edge| edge.from < ids.start)..];
        for edge in boardings.iter().take_while(|edge| edge.from < ids.end) {
            space.records[edge.from as usize].2[3] |= HAS_EDGES;
        }
    }

    pub fn cost_to(&self, node: FloorNode) -> Option<Cost> {
        let is_current = self.scene.rides.rack_of(node.id).is_some()
            || self.space.used_by[self.scene.ground.floors.tile_of(node.cell)]
                == self.space.searches;
        let label = is_current.then(|| self.space.records[node.id as usize].0)?;
        (label < u64::MAX).then_some(label >> WAY_BITS)
    }

    /// Every floor that has been reached.
    pub fn reached(&self) -> impl Iterator<Item = FloorNode> {
        let (ground, space) = (self.scene.ground, &*self.space);
        let tiles = (0..space.used_by.len()).filter(|&tile| space.used_by[tile] == space.searches);
        let cells = tiles.flat_map(|tile| square(ground.floors.tile_corner(tile), FLOOR_TILE));
        (cells.flat_map(|cell| ground.nodes(cell))).filter(|&node| self.cost_to(node).is_some())
    }

    /// The nodes from the start to `goal`, which has been reached.
    pub fn path_to(&self, goal: FloorNode) -> Vec<FloorNode> {
        let before = |node: &FloorNode| {
            let (label, id, _) = self.space.records[node.id as usize];
            let cell = match (label % (1 << WAY_BITS)) as u8 {
                _ if id == NO_NODE => return None,
                BY_EDGE => (self.scene.rides.node(id))
                    .map_or_else(|| self.scene.ground.floors.cell_of(id), |it| it.cell),
                way => crate::plan::moves::CellMove(way).before(node.cell),
            };
            Some(FloorNode { id, cell })
        };
        let mut path = Vec::from_iter(std::iter::successors(Some(goal), before));
        path.reverse();
        path
    }
}

#[inline(always)]
fn apart(a: Cell, b: Cell) -> Cost {
    octile(a.row.abs_diff(b.row), a.col.abs_diff(b.col))
}
