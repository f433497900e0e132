//! Carries a search across one sheet, whose data then stays in the processor's nearest cache.

use super::graph::{SPOTS, Sheet, Tread, each_of, moves_within, stride};
use crate::plan::search::costs::{Cost, StepCosts};
use crate::plan::search::label::NodeLabel;
use crate::plan::search::moves::{self, CellMove, CellMoves};

pub(super) type SheetLabels = [NodeLabel; SPOTS];

/// A set of a sheet's spots.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Spots([u64; SPOTS / 64]);

impl Spots {
    #[inline(always)]
    pub fn insert(&mut self, spot: u8) {
        self.0[usize::from(spot / 64)] |= 1 << (spot % 64);
    }

    #[inline(always)]
    pub fn for_each(self, mut visit: impl FnMut(u8)) {
        for (first, mut bits) in (0..=u8::MAX).step_by(64).zip(self.0) {
            while bits != 0 {
                visit(first + bits.trailing_zeros() as u8);
                bits &= bits - 1;
            }
        }
    }
}

pub(super) struct SheetSweep<'a> {
    pub sheet: &'a Sheet,
    pub labels: &'a mut SheetLabels,
    pub costs: &'a StepCosts,
    /// Whether a walk may end on the sheet, so that no floor of it can be left out.
    pub has_end: bool,
    /// Is given the moves to make off the sheet, and the spots that they are from.
    pub exits: &'a mut Vec<(u8, CellMoves)>,
}

impl SheetSweep<'_> {
    /// Expands the spots that are `due`, and all that they improve. Gives how many that came
    /// to, and those of them that may have edges or rides.
    pub fn run(mut self, mut due: Spots) -> (u64, Spots) {
        let (mut expanded, mut with_edges) = (0, Spots::default());
        while due != Spots::default() {
            std::mem::take(&mut due).for_each(|spot| {
                let (label, tread) = (self.labels[usize::from(spot)], self.sheet.tread(spot));
                if !label.is_pending() {
                    return;
                }
                self.labels[usize::from(spot)] = label.expanded();
                expanded += 1;
                if self.has_end || tread.has(Tread::HAS_EDGES) {
                    with_edges.insert(spot);
                }
                let after = |way| moves::after(way, tread.moves, tread.dearer);
                let onward = label.arrival().map_or(tread.moves, after)
                    & if self.has_end {
                        tread.moves
                    } else {
                        tread.useful
                    };
                let within = moves_within(spot);
                if onward & !within != 0 {
                    self.exits.push((spot, onward & !within));
                }
                for way in each_of(onward & within) {
                    expanded += self.scan(spot, way, label.cost(), &mut due);
                }
            });
        }
        (expanded, with_edges)
    }

    /// Steps from `spot`, and straight on for as long as there is no turn to take. Most floors are
    /// expanded here. Gives how many were.
    #[inline(always)]
    fn scan(&mut self, mut spot: u8, way: CellMove, mut cost: Cost, due: &mut Spots) -> u64 {
        let (stride, mut passed) = (stride(way), 0);
        let through = if self.has_end || way.is_diagonal() {
            0
        } else {
            1 << way.0
        };
        spot = spot.wrapping_add_signed(stride);
        cost += self
            .costs
            .step(self.sheet.tread(spot).footing, way.is_diagonal());
        loop {
            let (label, old) = (
                NodeLabel::new(cost, Some(way)),
                &mut self.labels[usize::from(spot)],
            );
            if label >= *old {
                return passed;
            }
            if !self.sheet.tread(spot).has(through) {
                *old = label;
                due.insert(spot);
                return passed;
            }
            *old = label.expanded();
            passed += 1;
            spot = spot.wrapping_add_signed(stride);
            cost += self.costs.straight(self.sheet.tread(spot).footing);
        }
    }
}
