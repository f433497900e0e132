//! The leaps and links that have failed on this trip, which its routes go round.

use crate::geo::Point3;

/// How many times a trip with no other way tries again what has failed.
const SECOND_CHANCES: u32 = 2;

#[derive(Clone, Debug, Default)]
pub(super) struct FailedLegs {
    /// Each in the order travelled.
    pub ends: Vec<[Point3; 2]>,
    chances_used: u32,
}

impl FailedLegs {
    /// Takes back what may have been bad luck; returns whether there was any.
    pub fn forgive(&mut self) -> bool {
        let may_forgive = self.chances_used < SECOND_CHANCES && !self.ends.is_empty();
        if may_forgive {
            self.chances_used += 1;
            self.ends.clear();
        }
        may_forgive
    }
}
