//! A terrain's graph as plain lists, for another search to be compared on.

use crate::geo::Point3;
use crate::plan::Planner;

/// The floors of a terrain, by number, and the moves between them.
pub struct FloorEdges {
    /// Where a route is when it is on each floor. A request for exactly this point means that floor.
    pub places: Vec<Point3>,
    starts: Vec<usize>,
    edges: Vec<(u32, u32)>,
}

impl FloorEdges {
    /// The cost of a straight step on open ground, which is 1 in a route's cost.
    pub const CELL: u32 = 1 << 16;

    /// Empty if `planner`'s grid is flat.
    pub fn of(planner: &Planner) -> Self {
        let (mut places, mut starts, mut edges) = (Vec::new(), vec![0], Vec::new());
        for (place, own) in planner.adjacency() {
            places.push(place);
            edges.extend(
                own.into_iter()
                    .map(|(to, cost)| (to, cost.try_into().unwrap_or(u32::MAX))),
            );
            starts.push(edges.len());
        }
        Self {
            places,
            starts,
            edges,
        }
    }

    /// Where each move from `floor` leads, and its cost.
    pub fn from(&self, floor: u32) -> &[(u32, u32)] {
        &self.edges[self.starts[floor as usize]..self.starts[floor as usize + 1]]
    }
}
