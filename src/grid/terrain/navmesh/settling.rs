//! Drops and lowers nodes, until floors join by the step rule just where the mesh links them.

use std::cmp::Reverse;

use super::web::{NodeId, Web};
use crate::config::BodyConfig;
use crate::grid::terrain::mesh::{HEIGHT_STEP_M, LEAST_HEADROOM_M, rounded};
use crate::grid::terrain::{PlacedFloor, TerrainFloor};

/// Surfaces that are nearer, one over the other, are not both ways. In metres.
const LEAST_STOREY_M: f32 = 1.25;
/// The most that ground may rise from one column to the next, in metres. More is a mesh's noise.
const MOST_RISE_M: f32 = 2.0;
/// The share of the body's step that is left as a step, where the mesh joins floors further apart.
const STEP_SHARE: f32 = 0.8;
/// Floors count as joined if the mesh joins them within this many cells.
const NEAR_CELLS: u32 = 2;
/// How far round a way may have to go, for a node on it to be dropped. The least is tried first.
const DETOURS_CELLS: [u32; 3] = [1, 3, 10];
/// A node that is further than this from its middle only clips a corner, in hundredths of a cell.
const CORNER_OFF: u8 = 35;
/// Mending one clash can make another. These bound the work.
const MOST_ROUNDS: usize = 4;
const MOST_LOWERINGS: usize = 64;

impl Web {
    /// A mesh is made for its game's own body, which the usual one stands for.
    pub fn settle(&mut self) {
        let body = &BodyConfig::default();
        self.part_clashes(body);
        self.drop_fringe();
        for _ in 0..MOST_ROUNDS {
            let is_lowered = self.lower(body);
            if !self.part_clashes(body) && !is_lowered {
                break;
            }
        }
    }

    pub fn into_floors(self) -> Vec<PlacedFloor> {
        let body = &BodyConfig::default();
        let mut floors = Vec::<PlacedFloor>::with_capacity(self.nodes.len());
        for id in self.ids().rev() {
            let Some(mut floor) = self.floor(id, body) else {
                continue;
            };
            let cell = self.node(id).cell;
            let above = floors.last().filter(|it| it.0 == cell);
            floor.ceiling = above.map_or(f32::INFINITY, |it| it.1.height);
            if floor.ceiling - floor.height >= LEAST_HEADROOM_M {
                floors.push((cell, floor));
            }
        }
        floors.reverse();
        floors
    }

    fn ceiling(&self, id: NodeId) -> f32 {
        (self.above(id)).map_or(f32::INFINITY, |above| self.node(above).height)
    }

    /// Its rise is its slope's, but no less than joins it to its neighbours, and no more.
    fn floor(&self, id: NodeId, body: &BodyConfig) -> Option<TerrainFloor> {
        let (node, mut fall_m) = (self.node(id), 0.0_f32);
        let surface = node.surface?;
        self.each_neighbour(id, |other| {
            fall_m = fall_m.max(node.height - self.node(other).height);
        });
        let [least, most] = [-STEP_SHARE * body.step_m as f32, 2.0 * HEIGHT_STEP_M]
            .map(|more_m| (100.0 * (fall_m + more_m)) as u8);
        Some(TerrainFloor {
            height: node.height,
            ceiling: self.ceiling(id),
            surface,
            rise_cm: node.slope_cm.clamp(least, most),
        })
    }

    /// Whether its neighbours are joined without it, within `reach` cells.
    fn is_spare(&self, id: NodeId, reach: u32) -> bool {
        let open = |other| other != id && self.is_ground(other);
        self.leads(&self.neighbours(id), (id, reach), open)
    }

    fn are_joined_nearby(&self, [a, b]: [NodeId; 2]) -> bool {
        self.leads(&[a, b], (a, NEAR_CELLS), |_| true)
    }

    /// Drops the nodes whose middles are off the mesh, but for those that are all there is of a way.
    fn drop_fringe(&mut self) {
        let is_fringe = |&id: &NodeId| self.node(id).off > 0 && self.is_ground(id);
        let mut fringe = Vec::from_iter(self.ids().filter(is_fringe));
        fringe.sort_by_key(|&id| Reverse(self.node(id).off));
        for id in fringe {
            let is_on_mesh = |other| self.node(other).off == 0 && self.is_ground(other);
            let mut has_stand_in = false;
            self.each_linked(id, |other| {
                has_stand_in |= is_on_mesh(other);
                if self.node(id).off > CORNER_OFF {
                    self.each_linked(other, |next| has_stand_in |= is_on_mesh(next));
                }
            });
            if has_stand_in && self.is_spare(id, 1) {
                self.node_mut(id).surface = None;
            }
        }
    }

    /// Whether `a` and `b`, in one column or side by side, say what the mesh does not.
    fn clash(&self, [a, b]: [NodeId; 2], body: &BodyConfig) -> bool {
        if !self.is_ground(a) || !self.is_ground(b) || self.are_linked(a, b) {
            return false;
        }
        let is_one_storey = (self.node(a).height - self.node(b).height).abs() < LEAST_STOREY_M;
        if self.node(a).cell == self.node(b).cell {
            // A floor is joined to only one on each side.
            return is_one_storey || self.neighbours(a).iter().any(|&it| self.are_linked(it, b));
        }
        let floors = self.floor(a, body).zip(self.floor(b, body));
        floors.is_some_and(|(a, b)| a.joins(&b, body))
            && !(is_one_storey && self.are_joined_nearby([a, b]))
    }

    /// Drops one of each two that clash, and says whether it did.
    fn part_clashes(&mut self, body: &BodyConfig) -> bool {
        let mut clashes = Vec::new();
        for id in self.ids().filter(|&id| self.is_ground(id)) {
            let [east, north] = self.columns_ahead(id);
            for others in [id + 1..self.column(self.node(id).cell).end, east, north] {
                for other in others {
                    if self.clash([id, other], body) {
                        let is_further = self.node(other).off > self.node(id).off;
                        clashes.push(if is_further { [other, id] } else { [id, other] });
                    }
                }
            }
        }
        clashes.sort_by_key(|pair| Reverse(pair.map(|id| self.node(id).off)));
        let count = clashes.len();
        for reach in DETOURS_CELLS {
            clashes.retain(|&pair| self.clash(pair, body) && !self.part(pair, reach));
        }
        clashes.len() < count
    }

    /// Drops the first of `pair` that is spare. Two forks of one way become one.
    fn part(&mut self, pair @ [a, b]: [NodeId; 2], reach: u32) -> bool {
        let mut dropped = pair.into_iter().find(|&id| self.is_spare(id, reach));
        if dropped.is_none()
            && self.node(a).cell == self.node(b).cell
            && self.are_joined_nearby(pair)
        {
            for other in self.neighbours(a) {
                self.link(b, other);
            }
            dropped = Some(a);
        }
        if let Some(id) = dropped {
            self.node_mut(id).surface = None;
        }
        dropped.is_some()
    }

    /// Lowers ground that is too near to a ceiling, or too far over a neighbour, and says whether
    /// there was any. The game's own body may be shorter than this one.
    fn lower(&mut self, body: &BodyConfig) -> bool {
        let headroom_m = rounded(body.height_m as f32) + HEIGHT_STEP_M;
        let lowered = |web: &Self, id: NodeId| {
            let mut most = web.ceiling(id) - headroom_m;
            web.each_neighbour(id, |other| {
                most = most.min(web.ceiling(other) - headroom_m);
                most = most.min(web.node(other).height + MOST_RISE_M);
            });
            (web.is_ground(id) && most < web.node(id).height).then_some(most)
        };
        let mut due = Vec::from_iter(self.ids().filter(|&id| lowered(self, id).is_some()));
        let is_any = !due.is_empty();
        for _ in 0..MOST_LOWERINGS {
            for id in std::mem::take(&mut due) {
                let Some(height) = lowered(self, id) else {
                    continue;
                };
                self.node_mut(id).height = height;
                for changed in self.below(id).into_iter().chain([id]) {
                    due.push(changed);
                    self.each_neighbour(changed, |other| due.push(other));
                }
            }
            due.sort_unstable();
            due.dedup();
        }
        is_any
    }
}
