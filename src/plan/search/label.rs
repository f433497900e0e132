//! What a search keeps of each node.

use super::costs::Cost;
use super::moves::CellMove;

/// The best way found to a cell: its cost, how it arrived, and whether it is still to be
/// expanded, packed in that order. The lesser of two labels is thus the one to keep.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct NodeLabel(u64);

impl NodeLabel {
    pub const UNREACHED: Self = Self(u64::MAX);
    const NOT_ON_FOOT: u64 = 8;

    /// `arrival` is `None` at the start, and at the end of a ride.
    #[inline]
    pub fn new(cost: Cost, arrival: Option<CellMove>) -> Self {
        Self(cost << 5 | arrival.map_or(Self::NOT_ON_FOOT, |step| step.0.into()) << 1 | 1)
    }

    pub fn cost(self) -> Cost {
        self.0 >> 5
    }

    pub fn arrival(self) -> Option<CellMove> {
        let code = self.0 >> 1 & 15;
        (code < Self::NOT_ON_FOOT).then_some(CellMove(code as u8))
    }

    pub fn is_pending(self) -> bool {
        self.0 & 1 == 1
    }

    pub fn expanded(self) -> Self {
        Self(self.0 & !1)
    }
}
