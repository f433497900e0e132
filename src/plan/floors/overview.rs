//! A whole terrain as a graph of its patches' gates, which has about a hundredth as many nodes.

use std::ops::Range;

use rayon::prelude::*;

use super::across::NO_WAY;
use super::graph::FloorNode;
use super::ground::FloorGround;
use crate::grid::Cell;
use crate::grid::terrain::{Block, Blocks};
use crate::plan::search::frontier::Frontier;

/// The number of a gate, which stands for having just come through it.
pub(super) type GateId = u32;

#[derive(Clone, Copy)]
pub(super) struct Gate {
    /// The floor that it leads onto.
    pub to: FloorNode,
    /// Where its costs begin.
    first_cost: u32,
}

pub(super) struct Overview {
    /// The first gate of each patch. The next entry is its end.
    firsts: Vec<GateId>,
    pub gates: Vec<Gate>,
    /// For each gate, those through each gate of the patch that it leads onto.
    costs: Vec<u32>,
    /// The gates in order of the patch that they lead onto, and where each patch's begin.
    entries: Vec<GateId>,
    first_entries: Vec<u32>,
}

impl Overview {
    pub const BLOCKS: usize = 3;

    /// `None` once it is not `wanted`, or if it is too large to number.
    pub fn measure(ground: &FloorGround, wanted: &(dyn Fn() -> bool + Sync)) -> Option<Self> {
        let patches = (0..ground.patch_count()).into_par_iter();
        patches.try_for_each(|index| wanted().then(|| _ = ground.patch(index)))?;
        let (mut firsts, mut floors) = (vec![0], Vec::new());
        for patch in 0..ground.patch_count() {
            floors.extend(ground.gates(patch).map(|gate| gate.to));
            firsts.push(floors.len() as GateId);
        }
        let costs_from =
            |frontier: &mut _, &floor| wanted().then(|| ground.costs_to_gates(floor, frontier));
        let costs: Option<Vec<_>> = floors
            .par_iter()
            .map_init(Frontier::default, costs_from)
            .collect();
        Self::new(ground, firsts, &floors, costs?.concat())
    }

    /// `None` unless the parts fit together.
    fn new(
        ground: &FloorGround,
        firsts: Vec<GateId>,
        floors: &[FloorNode],
        costs: Vec<u32>,
    ) -> Option<Self> {
        let is_sound = firsts.len() == ground.patch_count() + 1
            && firsts.is_sorted()
            && firsts.last() == Some(&(floors.len() as GateId));
        is_sound.then_some(())?;
        let (mut gates, mut count) = (Vec::with_capacity(floors.len()), 0_u32);
        let mut first_entries = vec![0; firsts.len()];
        for &to in floors {
            let patch = ground.patch_of(to.cell);
            gates.push(Gate {
                to,
                first_cost: count,
            });
            count = count.checked_add(firsts[patch + 1] - firsts[patch])?;
            first_entries[patch] += 1;
        }
        for patch in 1..first_entries.len() {
            first_entries[patch] += first_entries[patch - 1];
        }
        let mut entries = vec![0; floors.len()];
        for (id, to) in floors.iter().enumerate().rev() {
            let first = &mut first_entries[ground.patch_of(to.cell)];
            *first -= 1;
            entries[*first as usize] = id as GateId;
        }
        (count as usize == costs.len()).then_some(Self {
            firsts,
            gates,
            costs,
            entries,
            first_entries,
        })
    }

    pub fn stored(&self) -> [Block; Self::BLOCKS] {
        let floors = Vec::from_iter(
            self.gates
                .iter()
                .map(|gate| [gate.to.cell.row, gate.to.cell.col, gate.to.storey as i32]),
        );
        [
            Block::of(&self.firsts),
            Block::of(&floors),
            Block::of(&self.costs),
        ]
    }

    /// The one whose blocks begin at `first`.
    pub fn of_stored(blocks: &Blocks, first: usize, ground: &FloorGround) -> Option<Self> {
        let floor = |[row, col, storey]: [i32; 3]| {
            let (cell, storey) = (Cell::new(row, col), u8::try_from(storey).ok()?.into());
            ground
                .floors
                .contains(cell)
                .then_some(FloorNode { cell, storey })
        };
        let floors: Option<Vec<_>> = blocks.get(first + 1)?.into_iter().map(floor).collect();
        Self::new(ground, blocks.get(first)?, &floors?, blocks.get(first + 2)?)
    }

    /// The gates by which a patch is left.
    #[inline]
    pub fn exits(&self, patch: usize) -> Range<GateId> {
        self.firsts[patch]..self.firsts[patch + 1]
    }

    /// The gates that lead onto it.
    pub fn entries(&self, patch: usize) -> &[GateId] {
        &self.entries[self.first_entries[patch] as usize..self.first_entries[patch + 1] as usize]
    }

    /// From `gate`, which leads onto `patch`, through each exit of that.
    #[inline]
    pub fn costs(&self, gate: GateId, patch: usize) -> &[u32] {
        &self.costs[self.gates[gate as usize].first_cost as usize..][..self.exits(patch).len()]
    }

    /// The gates that can come right after `gate`, with their costs.
    pub fn after(&self, ground: &FloorGround, gate: GateId) -> impl Iterator<Item = (GateId, u32)> {
        let patch = ground.patch_of(self.gates[gate as usize].to.cell);
        let costs = self.costs(gate, patch).iter().copied();
        self.exits(patch).zip(costs).filter(|it| it.1 != NO_WAY)
    }

    /// The same for those that can come right before it.
    pub fn before(&self, gate: GateId) -> impl Iterator<Item = (GateId, u32)> {
        let patch = self
            .firsts
            .partition_point(|&first| first <= gate)
            .saturating_sub(1);
        let place = (gate - self.firsts[patch]) as usize;
        let entries = self.entries(patch).iter();
        (entries.map(move |&entry| (entry, self.costs(entry, patch)[place])))
            .filter(|it| it.1 != NO_WAY)
    }
}
