//! A terrain's graph as one request sees it.

use super::graph::{Edge, FloorNode};
use super::ground::FloorGround;
use super::landmarks::FloorLandmarks;
use super::rides::Rides;
use crate::plan::search::End;
use crate::plan::search::lines::RideLimits;

#[derive(Clone, Copy)]
pub(super) struct RequestGraph<'a> {
    pub ground: &'a FloorGround,
    pub rides: &'a Rides,
    pub limits: &'a RideLimits,
    /// The racks that are neither boarded nor left.
    pub kept_out: &'a [bool],
    pub landmarks: Option<&'a FloorLandmarks>,
}

impl RequestGraph<'_> {
    pub fn node(&self, end: &End) -> FloorNode {
        end.rack.map_or(end.into(), |it| self.rides.on_top_of(it))
    }

    /// The boardings, hops and dismounts that may be made from `node`.
    pub fn ride_edges(&self, node: FloorNode) -> impl Iterator<Item = &Edge> {
        self.rides
            .from(node)
            .filter(move |edge| match [node, edge.to].map(Rides::rack_of) {
                [Some(from), Some(to)] => self.limits.can_ride(from, to),
                [None, Some(rack)] | [Some(rack), None] if self.kept_out[rack as usize] => false,
                [None, Some(rack)] => self.limits.can_board(rack),
                _ => self.ground.is_passable(edge.to),
            })
    }

    /// `false` only if there is no route.
    pub fn may_join(&self, from: FloorNode, to: FloorNode) -> bool {
        self.landmarks.is_none_or(|it| it.may_join(from, to))
    }

    pub fn rank(&self, node: FloorNode) -> u8 {
        self.landmarks.map_or(0, |it| it.rank(node))
    }
}
