//! A terrain's links and lifts, as edges between the floors that are nearest to their ends.

use super::graph::{Edge, EdgeKind, FloorNode, MOST_STOREYS};
use super::rules::Rules;
use crate::geo::Point3;
use crate::grid::square;
use crate::grid::terrain::TerrainLink;
use crate::grid::{Cell, Grid};
use crate::plan::search::costs;

/// A link is left out if an end has no floor this near, in metres.
const END_REACH_M: f64 = 2.5;
/// Bounds the work on a terrain of very small cells.
const MOST_REACH_CELLS: f64 = 16.0;

/// Each way of each link that can be used, with its ends put on their floors. In order of patch.
pub(super) struct FloorLinks(Vec<(Edge, TerrainLink)>);

impl FloorLinks {
    pub fn new(grid: &Grid, rules: &Rules) -> Self {
        let mut links = Vec::from_iter(rules.ways_of_links(grid).filter_map(|link| {
            let [(from, start), (to, end)] = [
                seat(grid, rules, link.ends[0])?,
                seat(grid, rules, link.ends[1])?,
            ];
            let cost = costs::from_cells(link.cost_m(rules.sprint_speed) / grid.cell_size());
            let edge = Edge {
                from,
                to,
                // No search then takes it for a shorter way than open ground would be.
                cost: cost.max(from.octile_to(to)).max(1),
                kind: EdgeKind::Link,
            };
            let ends = [start, end];
            (from != to).then_some((edge, TerrainLink { ends, ..link }))
        }));
        links.sort_by_key(|(edge, _)| (order(edge), edge.cost));
        links.dedup_by_key(|(edge, _)| order(edge));
        Self(links)
    }

    /// The link that `edge` is, if it is one.
    pub fn of(&self, edge: &Edge) -> Option<TerrainLink> {
        (edge.kind == EdgeKind::Link).then_some(())?;
        Some(
            self.0[self
                .0
                .binary_search_by_key(&order(edge), |it| order(&it.0))
                .ok()?]
            .1,
        )
    }

    pub fn leaving(&self, corner: Cell) -> impl Iterator<Item = Edge> {
        let onward = &self.0[self.0.partition_point(|it| it.0.from.corner() < corner)..];
        (onward.iter().map(|it| it.0)).take_while(move |edge| edge.from.corner() == corner)
    }
}

fn order(edge: &Edge) -> (Cell, FloorNode, FloorNode) {
    (edge.from.corner(), edge.from, edge.to)
}

/// The floor nearest to `end`, and the place on it.
fn seat(grid: &Grid, rules: &Rules, end: Point3) -> Option<(FloorNode, Point3)> {
    let reach = (END_REACH_M / grid.cell_size())
        .ceil()
        .min(MOST_REACH_CELLS) as i32;
    let own = rules.cell_of(grid, end.ground());
    let seats = square(own.offset(-reach, -reach), 2 * reach + 1).flat_map(|cell| {
        let at = match cell == own {
            true => end.ground(),
            false => rules.point_of(grid, cell),
        };
        let held = (0..MOST_STOREYS)
            .zip(grid.column(cell))
            .filter(|it| it.1.holds(&rules.body));
        held.map(move |(storey, floor)| {
            (
                FloorNode { cell, storey },
                Point3::new(at.x, floor.height_m(), at.z),
            )
        })
    });
    let off_m = |seat: &(FloorNode, Point3)| seat.1.distance(end);
    let nearest = seats.min_by(|a, b| off_m(a).total_cmp(&off_m(b)));
    nearest.filter(|it| off_m(it) <= END_REACH_M)
}
