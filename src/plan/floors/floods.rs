//! A terrain's whole graph at once, for the work of preparation.

use std::collections::VecDeque;

use super::graph::{FloorNode, SPOTS, Sheet, Tread, each_of, moves_within, step_from, stride};
use super::ground::FloorGround;
use super::rides::Rides;
use crate::grid::terrain::FLOOR_TILE;
use crate::plan::search::costs::{Cost, StepCosts};
use crate::plan::search::frontier::Frontier;
use crate::plan::search::moves::{CellMove, CellMoves};

/// Floods count in units of this many, rounded down at each step, so that they fit in 32 bits.
pub(super) const FLOOD_UNIT: Cost = 256;
pub(super) const NO_WAY: u32 = u32::MAX;
const UNRANKED: u8 = u8::MAX;

/// Numbers the nodes: the spots of each sheet in turn, and then the racks' nodes.
pub(super) struct Numbering {
    tiles_across: usize,
    /// The first sheet of each tile. The next entry is its end.
    first_sheets: Vec<u32>,
}

impl Numbering {
    /// `None` for a place that is on no sheet.
    #[inline]
    pub fn sheet(&self, node: FloorNode) -> Option<usize> {
        let [row, col] =
            [node.cell.row, node.cell.col].map(|it| it as u32 as usize / FLOOR_TILE as usize);
        let tile = (col < self.tiles_across).then(|| row * self.tiles_across + col)?;
        let sheet = *self.first_sheets.get(tile)? as usize + node.storey as usize;
        (sheet < *self.first_sheets.get(tile + 1)? as usize).then_some(sheet)
    }

    pub fn sheet_count(&self) -> usize {
        self.first_sheets[self.first_sheets.len() - 1] as usize
    }

    /// Of a rack's node, or of a floor that is passable.
    pub fn number(&self, node: FloorNode) -> usize {
        match Rides::index_of(node) {
            Some(index) => self.sheet_count() * SPOTS + index as usize,
            None => {
                self.sheet(node).expect("a passable floor has a sheet") * SPOTS
                    + usize::from(node.spot())
            }
        }
    }
}

pub(super) struct WholeGraph<'a> {
    pub numbering: Numbering,
    /// The roomiest floor of each sheet, in no order.
    pub samples: Vec<usize>,
    costs: &'a StepCosts,
    /// Each with the numbers of those in the three by three tiles round it.
    sheets: Vec<(&'a Sheet, [u32; 9])>,
    /// From, to and cost, in order.
    edges: Vec<(u32, u32, Cost)>,
    /// A bit for each node that is the start of one of those.
    has_edges: Vec<u64>,
    node_count: usize,
    /// Whether each move leads back to where it comes from.
    pub is_reversed: bool,
}

impl<'a> WholeGraph<'a> {
    /// `None` once it is not `wanted`.
    pub fn new(ground: &'a FloorGround, rides: &Rides, wanted: &dyn Fn() -> bool) -> Option<Self> {
        let (mut corners, mut first_sheets) = (Vec::new(), vec![0]);
        for tile in 0..ground.floors.tile_count() {
            let cell = wanted().then(|| ground.floors.tile_corner(tile))?;
            let storeys = if ground.floors.tile_ids(tile).is_empty() {
                0
            } else {
                ground.sheets(cell).len()
            };
            corners.extend((0..storeys as u32).map(|storey| FloorNode { cell, storey }));
            first_sheets.push(corners.len() as u32);
        }
        let tiles_across = ground.grid.cols().div_ceil(FLOOR_TILE as usize);
        let numbering = Numbering {
            tiles_across,
            first_sheets,
        };
        let sheets = Vec::from_iter(corners.iter().map(|&corner| {
            let around = |tile| numbering.sheet(corner.in_tile(tile)).unwrap_or_default() as u32;
            (ground.sheet(corner), std::array::from_fn(around))
        }));
        let edges = sheets
            .iter()
            .flat_map(|(sheet, _)| sheet.edges())
            .chain(&rides.edges);
        let edges = edges.map(|it| {
            (
                numbering.number(it.from) as u32,
                numbering.number(it.to) as u32,
                it.cost,
            )
        });
        let mut samples =
            Vec::from_iter(sheets.iter().enumerate().filter_map(|(index, (sheet, _))| {
                let passable = (index * SPOTS..)
                    .zip(&sheet.treads)
                    .filter(|(_, it)| it.footing.is_passable());
                Some(passable.min_by_key(|(_, it)| it.footing.wall)?.0)
            }));
        fastrand::Rng::with_seed(0).shuffle(&mut samples);
        let mut graph = Self {
            costs: &ground.rules.costs,
            edges: edges.collect(),
            has_edges: Vec::new(),
            node_count: sheets.len() * SPOTS + rides.nodes.len(),
            is_reversed: false,
            numbering,
            samples,
            sheets,
        };
        graph.index_edges();
        Some(graph)
    }

    fn index_edges(&mut self) {
        self.edges.sort_unstable();
        self.has_edges = vec![0; self.node_count.div_ceil(64)];
        for &(from, ..) in &self.edges {
            self.has_edges[from as usize / 64] |= 1 << (from % 64);
        }
    }

    /// Plain moves go both ways already.
    pub fn reverse(&mut self) {
        (self.edges.iter_mut()).for_each(|(from, to, _)| std::mem::swap(from, to));
        self.is_reversed = !self.is_reversed;
        self.index_edges();
    }

    /// Gives `visit` each node that one move from `node` leads to, and the cost of that.
    #[inline(always)]
    fn visit_around(&self, node: usize, mut visit: impl FnMut(usize, Cost)) {
        if let Some((sheet, around)) = self.sheets.get(node / SPOTS) {
            let &Tread { footing, moves, .. } = sheet.tread(node as u8);
            let mut take = |way: CellMove, sheet: &Sheet, first: usize, spot: u8| {
                let entered = if self.is_reversed {
                    footing
                } else {
                    sheet.tread(spot).footing
                };
                visit(
                    first + usize::from(spot),
                    self.costs.step(entered, way.is_diagonal()),
                );
            };
            // Most floors are in the open, where this loop is unrolled.
            if moves & moves_within(node as u8) == CellMoves::MAX {
                for way in (0..8).map(CellMove) {
                    take(
                        way,
                        sheet,
                        node - node % SPOTS,
                        (node as u8).wrapping_add_signed(stride(way)),
                    );
                }
            } else {
                for way in each_of(moves) {
                    let (tile, spot) = step_from(node as u8, way);
                    let next = around[tile] as usize;
                    take(way, self.sheets[next].0, next * SPOTS, spot);
                }
            }
        }
        if self.has_edges[node / 64] >> (node % 64) & 1 == 1 {
            let onward = &self.edges[self.edges.partition_point(|edge| (edge.0 as usize) < node)..];
            for &(_, to, cost) in onward.iter().take_while(|edge| edge.0 as usize == node) {
                visit(to as usize, cost);
            }
        }
    }

    /// Ranks each node by the first sample that reaches it. Also gives a far node of each rank.
    pub fn rank(&self) -> (Vec<u8>, Vec<usize>) {
        let (mut ranks, mut remotest) = (vec![UNRANKED; self.node_count], Vec::new());
        for &seed in &self.samples {
            let rank = remotest.len() as u8;
            if ranks[seed] != UNRANKED || rank == UNRANKED {
                continue;
            }
            ranks[seed] = rank;
            let (mut due, mut last) = (VecDeque::from([seed]), seed);
            while let Some(node) = due.pop_front() {
                self.visit_around(node, |to, _| {
                    if ranks[to] == UNRANKED {
                        ranks[to] = rank;
                        due.push_back(to);
                    }
                });
                last = node;
            }
            remotest.push(last);
        }
        (ranks, remotest)
    }

    /// Each node's cost from the nearest of `sites`; or once reversed, to it.
    pub fn flood(&self, sites: &[usize], costs: &mut Vec<u32>) {
        let mut frontier = Frontier::default();
        costs.clear();
        costs.resize(self.node_count, NO_WAY);
        for &site in sites {
            costs[site] = 0;
            frontier.push(0, (site as u32, 0));
        }
        while frontier.advance_if_empty().is_some() {
            while let Some((node, cost)) = frontier.pop() {
                if cost > costs[node as usize] {
                    continue;
                }
                self.visit_around(node as usize, |to, more| {
                    let cost =
                        (Cost::from(cost) + more / FLOOD_UNIT).min(Cost::from(NO_WAY - 1)) as u32;
                    if cost < costs[to] {
                        costs[to] = cost;
                        frontier.push(Cost::from(cost) * FLOOD_UNIT, (to as u32, cost));
                    }
                });
            }
        }
    }
}
