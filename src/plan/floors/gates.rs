//! Chooses a patch's gates: the few of its ways out that a long route is planned by.

use std::collections::BTreeMap;

use super::draft::{Move, PatchDraft};
use super::graph::{Edge, PATCH};
use crate::plan::search::costs::Cost;

/// Gates are at most this many cells apart, and in line with those of other patches.
const SPACING: i32 = 11;
/// A cheapest stretch that is no longer than this has one gate, and not one at each end.
const SHORT_STRETCH: usize = 4;
/// Of the leaps between the same two parts, each square of this side keeps one.
const LEAP_SQUARE: i32 = 8;

/// A move off the patch, where it is along its side, and what it costs there to pass.
struct Crossing {
    step: Move,
    place: i32,
    toll: Cost,
}

impl PatchDraft<'_> {
    /// The steps and hops off the patch that are gates.
    pub fn crossings(&self) -> Vec<Edge> {
        let runs = (0..4).flat_map(|way| self.runs(way));
        runs.flat_map(|run| gates_of(&run)).collect()
    }

    /// The moves off one side. Those of a run are side by side at both ends, so any one of them
    /// leads wherever the others do.
    fn runs(&self, way: usize) -> Vec<Vec<Crossing>> {
        let (mut runs, along) = (Vec::<Vec<Crossing>>::new(), 1 - way % 2);
        let edge = if way < 2 { PATCH - 1 } else { 0 };
        for place in 0..PATCH {
            let (rows, cols) = if along == 1 {
                (place, edge)
            } else {
                (edge, place)
            };
            let stands = self.column(self.own_corner().offset(rows, cols));
            for step in stands.filter_map(|index| self.stride(index, way)) {
                let follows = |last: &Crossing| {
                    self.linked(last.step.from, along) == Some(step.from)
                        && self.linked(last.step.to, along) == Some(step.to)
                };
                let own = self
                    .setting
                    .rules
                    .costs
                    .straight(self.stands[step.from].footing);
                let toll = own + step.edge.cost;
                let crossing = Crossing { step, place, toll };
                match runs.iter_mut().rfind(|run| run.last().is_some_and(follows)) {
                    Some(run) => run.push(crossing),
                    None => runs.push(vec![crossing]),
                }
            }
        }
        runs
    }

    /// Those of the patch's `leaps` that are gates.
    pub fn thinned(&self, leaps: &[Move]) -> Vec<Edge> {
        if leaps.is_empty() {
            return Vec::new();
        }
        let (parts, mut best) = (self.parts(), BTreeMap::new());
        for leap in leaps {
            let (cell, costs) = (leap.edge.from.cell, &self.setting.rules.costs);
            let square = [cell.row, cell.col].map(|it| it / LEAP_SQUARE);
            let off_middle =
                [cell.row, cell.col].map(|it| (it % LEAP_SQUARE - LEAP_SQUARE / 2).abs());
            let toll = leap.edge.cost + costs.straight(self.stands[leap.from].footing);
            let rank = (toll, off_middle[0] + off_middle[1]);
            let is_up = self.stands[leap.to].floor.height > self.stands[leap.from].floor.height;
            let kept = (best.entry((square, parts[leap.from], parts[leap.to], is_up)))
                .or_insert((rank, leap.edge));
            if rank < kept.0 {
                *kept = (rank, leap.edge);
            }
        }
        best.into_values().map(|it| it.1).collect()
    }

    /// For each stand, a number that it shares with those that it can be walked to from.
    fn parts(&self) -> Vec<usize> {
        let (mut parts, mut due) = (vec![usize::MAX; self.stands.len()], Vec::new());
        for first in 0..parts.len() {
            due.push(first);
            while let Some(index) = due.pop() {
                if parts[index] == usize::MAX && self.stands[index].footing.is_passable() {
                    parts[index] = first;
                    due.extend((0..4).filter_map(|way| self.linked(index, way)));
                }
            }
        }
        parts
    }
}

/// A route that is drawn tight crosses at an end of a cheapest stretch, or else could as well
/// cross at the nearest of evenly spaced gates.
fn gates_of(run: &[Crossing]) -> Vec<Edge> {
    let (mut chosen, mut first) = (Vec::<&Crossing>::new(), 0_usize);
    for stretch in run.chunk_by(|a, b| a.toll == b.toll) {
        let beside = [first.wrapping_sub(1), first + stretch.len()].map(|index| run.get(index));
        first += stretch.len();
        if beside.iter().flatten().any(|it| it.toll < stretch[0].toll) {
            continue;
        }
        if stretch.len() <= SHORT_STRETCH {
            chosen.push(&stretch[stretch.len() / 2]);
        } else {
            let ends = [&stretch[0], &stretch[stretch.len() - 1]].into_iter();
            chosen.extend(ends.filter(|end| (1..PATCH - 1).contains(&end.place)));
        }
    }
    let is_open = run.len() == PATCH as usize && run.iter().all(|it| it.toll == run[0].toll);
    // What one gate adds to a way over open land, a straight leg takes off again.
    let spacing = if is_open { PATCH } else { SPACING };
    for even in run.iter().filter(|it| it.place % spacing == spacing / 2) {
        if (chosen.iter()).all(|it| (it.place - even.place).abs() > spacing / 2) {
            chosen.push(even);
        }
    }
    chosen.into_iter().map(|it| it.step.edge).collect()
}
