//! Lower bounds on the cost between two gates, from their costs to and from a few far ones.
//!
//! A part is a set of gates that all lead to one another. Each has landmarks of its own.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rayon::prelude::*;

use super::across::GATE_UNIT;
use super::ground::FloorGround;
use super::overview::{GateId, Overview};
use crate::grid::terrain::{Block, Blocks, PlainBlock};
use crate::plan::search::costs::Cost;

const LANDMARKS: usize = 32;
/// The largest mark, which leaves room to add the way over a patch.
const MOST_MARK: Cost = 30_000;
const UNREACHED: Cost = Cost::MAX;

/// A gate's cost from each landmark, and then, negated, to each. So no way between two gates costs
/// less than any mark rises by.
pub(super) type Marks = [i16; 2 * LANDMARKS];

pub(super) struct Landmarks {
    /// Each gate's part. No gate leads to one with a lower number.
    pub parts: Vec<u32>,
    marks: PlainBlock,
    /// The cost that a mark counts in.
    pub unit: Cost,
}

/// The most that any mark rises from `from` to `to`.
#[inline]
pub(super) fn greatest_rise(from: &Marks, to: &Marks) -> Cost {
    let rises = to
        .iter()
        .zip(from)
        .map(|(to, from)| to.saturating_sub(*from));
    rises.fold(0, i16::max) as Cost
}

impl Landmarks {
    pub const BLOCKS: usize = 3;

    /// `None` once it is not `wanted`.
    pub fn measure(
        ground: &FloorGround,
        graph: &Overview,
        wanted: &(dyn Fn() -> bool + Sync),
    ) -> Option<Self> {
        let parts = parts(ground, graph);
        let after = |gate| graph.after(ground, gate);
        let mut nearest = flood(&parts, &furthest(&parts, &vec![0; parts.len()]), after);
        let (mut sites, mut tables) = (Vec::new(), Vec::new());
        for index in 0..LANDMARKS {
            sites.push(wanted().then(|| furthest(&parts, &nearest))?);
            tables.push(flood(&parts, &sites[index], after));
            for (nearest, &cost) in nearest.iter_mut().zip(&tables[index]) {
                *nearest = if index == 0 { cost } else { cost.min(*nearest) };
            }
        }
        tables.par_extend(
            sites
                .par_iter()
                .map(|it| flood(&parts, it, |gate| graph.before(gate))),
        );
        let unit = tables
            .iter()
            .flatten()
            .max()
            .map_or(0, |most| most / MOST_MARK)
            + 1;
        let mark = |gate: usize, table: usize| match (tables[table][gate] / unit) as i16 {
            cost if table < LANDMARKS => cost,
            cost => -cost,
        };
        let marks = (0..parts.len()).map(|gate| std::array::from_fn(|table| mark(gate, table)));
        Some(Self {
            marks: PlainBlock::of(&Vec::<Marks>::from_iter(marks)),
            parts,
            unit: unit * GATE_UNIT,
        })
    }

    #[inline]
    pub fn marks(&self, gate: GateId) -> Marks {
        let all = self.marks.bytes().as_chunks::<{ size_of::<Marks>() }>().0;
        bytemuck::cast(all[gate as usize])
    }

    pub fn stored(&self) -> [Block; Self::BLOCKS] {
        [
            Block::of(&self.parts),
            self.marks.stored(),
            Block::of(&[self.unit]),
        ]
    }

    /// Those whose blocks begin at `first`.
    pub fn of_stored(blocks: &Blocks, first: usize, graph: &Overview) -> Option<Self> {
        let (parts, marks) = (blocks.get(first)?, blocks.plain(first + 1)?);
        let unit = blocks.get::<Cost>(first + 2)?.pop()?.clamp(1, 1 << 40);
        ([parts.len(), marks.bytes().len() / size_of::<Marks>()] == [graph.gates.len(); 2])
            .then_some(Self { parts, marks, unit })
    }
}

/// The gate of each part that has the greatest of `costs`.
fn furthest(parts: &[u32], costs: &[Cost]) -> Vec<GateId> {
    let mut best = vec![None; parts.iter().max().map_or(0, |&last| last as usize + 1)];
    for (gate, (&part, &cost)) in (0..).zip(parts.iter().zip(costs)) {
        best[part as usize] = best[part as usize].max(Some((cost, gate)));
    }
    best.into_iter().flatten().map(|it| it.1).collect()
}

/// Each gate's cost from the one of `sites` that is in its part.
fn flood<Next: Iterator<Item = (GateId, u32)>>(
    parts: &[u32],
    sites: &[GateId],
    next: impl Fn(GateId) -> Next,
) -> Vec<Cost> {
    let mut costs = vec![UNREACHED; parts.len()];
    for &site in sites {
        costs[site as usize] = 0;
        let mut due = BinaryHeap::from([Reverse((0, site))]);
        while let Some(Reverse((cost, gate))) = due.pop() {
            if cost > costs[gate as usize] {
                continue;
            }
            for (to, more) in next(gate) {
                let cost = cost + Cost::from(more);
                if cost < costs[to as usize] && parts[to as usize] == parts[site as usize] {
                    costs[to as usize] = cost;
                    due.push(Reverse((cost, to)));
                }
            }
        }
    }
    costs
}

/// By Kosaraju's method, twice. The second time begins in the largest part, so that every part that
/// it does not lead to comes before it, and is known to be out of its reach.
fn parts(ground: &FloorGround, graph: &Overview) -> Vec<u32> {
    let parts = parts_from(ground, graph, None);
    let mut sizes = vec![0; parts.len()];
    parts.iter().for_each(|&part| sizes[part as usize] += 1);
    let first = (0..parts.len()).max_by_key(|&gate| sizes[parts[gate] as usize]);
    parts_from(ground, graph, first.map(|it| it as GateId))
}

fn parts_from(ground: &FloorGround, graph: &Overview, first: Option<GateId>) -> Vec<u32> {
    let count = graph.gates.len();
    let (mut is_seen, mut finished, mut path) = (vec![false; count], Vec::new(), Vec::new());
    for root in first.into_iter().chain(0..count as GateId) {
        let mut next = Some(root).filter(|&it| !is_seen[it as usize]);
        loop {
            if let Some(gate) = next {
                is_seen[gate as usize] = true;
                path.push((gate, graph.after(ground, gate)));
            }
            let Some((gate, onward)) = path.last_mut() else {
                break;
            };
            next = onward.map(|it| it.0).find(|&it| !is_seen[it as usize]);
            if next.is_none() {
                finished.push(*gate);
                path.pop();
            }
        }
    }
    let (mut parts, mut part) = (vec![u32::MAX; count], 0);
    for root in finished.into_iter().rev() {
        let mut due = Vec::from_iter(Some(root).filter(|&it| parts[it as usize] == u32::MAX));
        part += u32::from(!due.is_empty());
        while let Some(gate) = due.pop() {
            if parts[gate as usize] == u32::MAX {
                parts[gate as usize] = part - 1;
                due.extend(graph.before(gate).map(|it| it.0));
            }
        }
    }
    parts
}
