//! What a request makes of leaps and links, once some have failed.

use super::graph::Edge;
use super::ground::FloorGround;
use crate::geo::Point3;
use crate::grid::terrain::MadeFrom;
use crate::plan::search::costs::{self, Cost};

/// What stopped one leap is taken to go on this far along its ledge, in metres.
const SAME_LEDGE_M: f64 = 4.0;
const SAME_LINK_M: f64 = 0.5;
/// Once a navmesh has hidden a wall, any other leap on it costs this much more, in metres.
const DISTRUST_M: f64 = 2000.0;

pub(super) struct FailedLegs {
    ends: Vec<[Point3; 2]>,
    distrust: Cost,
}

impl FailedLegs {
    pub fn new(ground: &FloorGround, ends: &[[Point3; 2]]) -> Self {
        let is_doubted = ground.rules.made_from == MadeFrom::Navmesh;
        Self {
            ends: ends.to_vec(),
            distrust: Cost::from(is_doubted)
                * costs::from_cells(DISTRUST_M / ground.grid.cell_size()),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// What `edge` costs beyond its own cost, or `None` if it is not to be taken.
    #[inline]
    pub fn surcharge(&self, ground: &FloorGround, edge: &Edge) -> Option<Cost> {
        if self.is_empty() || edge.is_stride() {
            return Some(0);
        }
        let (ends, same_m, surcharge) = match ground.links.of(edge) {
            Some(link) => (link.ends, SAME_LINK_M, 0),
            None => (
                [edge.from, edge.to].map(|it| ground.place_of(it)),
                SAME_LEDGE_M,
                self.distrust,
            ),
        };
        let is_same = |failed: &[Point3; 2]| {
            (0..2).all(|end| failed[end].distance(ends[end]) <= same_m)
                && (failed[1].y > failed[0].y) == (ends[1].y > ends[0].y)
        };
        (!self.ends.iter().any(is_same)).then_some(surcharge)
    }
}
