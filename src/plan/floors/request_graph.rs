//! A terrain's graph as one request sees it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use super::across::WaysTo;
use super::astar::Slot;
use super::failed::FailedLegs;
use super::graph::{Edge, FloorNode};
use super::ground::FloorGround;
use super::rides::Rides;
use crate::plan::search::frontier::Frontier;
use crate::plan::search::lines::RideLimits;
use crate::plan::search::{End, lock};

/// A memo is emptied when it has this many entries. The ways to a floor take 8 KiB or more.
const MOST_KEPT: usize = 4096;

/// Crossings that many searches of one ground need, and the tables do not hold.
#[derive(Default)]
pub(super) struct CrossingMemo {
    ways_to: Mutex<HashMap<FloorNode, Arc<WaysTo>>>,
    costs_to_gates: Mutex<HashMap<FloorNode, Arc<[u32]>>>,
}

fn kept<T: Clone>(
    memo: &Mutex<HashMap<FloorNode, T>>,
    node: FloorNode,
    make: impl FnOnce() -> T,
) -> T {
    let known = lock(memo).get(&node).cloned();
    known.unwrap_or_else(|| {
        let (made, mut memo) = (make(), lock(memo));
        if memo.len() >= MOST_KEPT {
            memo.clear();
        }
        memo.insert(node, made.clone());
        made
    })
}

pub(super) struct RequestGraph<'a> {
    pub ground: Arc<FloorGround>,
    /// The map's own ground, without the request's obstacles, and its memo.
    pub shared: (&'a FloorGround, &'a CrossingMemo),
    pub rides: &'a Rides,
    pub limits: RideLimits,
    pub failed: FailedLegs,
    /// The racks that are neither boarded nor left.
    pub kept_out: &'a [bool],
}

impl RequestGraph<'_> {
    pub fn node(&self, end: &End) -> FloorNode {
        end.rack.map_or(end.into(), |it| self.rides.on_top_of(it))
    }

    /// Whether the tables do not hold for that patch.
    #[inline]
    pub fn is_changed(&self, patch: usize) -> bool {
        !std::ptr::eq(self.ground.owner_of(patch), self.ground.unchanged())
    }

    fn memo_for(&self, node: FloorNode) -> Option<&CrossingMemo> {
        let (patch, (shared, memo)) = (self.ground.patch_of(node.cell), self.shared);
        std::ptr::eq(self.ground.owner_of(patch), shared.owner_of(patch)).then_some(memo)
    }

    pub fn kept_ways_to(&self, goal: FloorNode, frontier: &mut Frontier<Slot>) -> Arc<WaysTo> {
        let mut make = || self.ground.ways_to(goal, frontier);
        match self.memo_for(goal) {
            Some(memo) => kept(&memo.ways_to, goal, make),
            None => make(),
        }
    }

    pub fn costs_to_gates(
        &self,
        node: FloorNode,
        is_kept: bool,
        frontier: &mut Frontier<Slot>,
    ) -> Arc<[u32]> {
        let mut make = || self.ground.costs_to_gates(node, frontier).into();
        match self.memo_for(node).filter(|_| is_kept) {
            Some(memo) => kept(&memo.costs_to_gates, node, make),
            None => make(),
        }
    }

    /// The floors of a patch from which a rack may be boarded.
    #[inline]
    pub fn feet_on(&self, patch: usize) -> impl Iterator<Item = FloorNode> {
        let feet = if self.limits.boards {
            self.rides.feet_on(patch)
        } else {
            &[]
        };
        feet.iter().map(|it| it.1)
    }

    /// The boardings, hops and dismounts that may be made from `node`.
    pub fn ride_edges(&self, node: FloorNode) -> impl Iterator<Item = &Edge> {
        self.rides
            .from(node)
            .filter(move |edge| match [node, edge.to].map(Rides::rack_of) {
                [Some(from), Some(to)] => self.limits.can_ride(from, to),
                [None, Some(rack)] | [Some(rack), None] if self.kept_out[rack as usize] => false,
                [None, Some(rack)] => self.limits.can_board(rack) && self.ground.is_passable(node),
                _ => self.ground.is_passable(edge.to),
            })
    }
}
