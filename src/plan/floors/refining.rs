//! Makes a route of a way that was found by the gates, by searching floor by floor along it.

use super::astar::FloorAStar;
use super::graph::{Edge, EdgeKind, FloorNode};
use super::legs::Line;
use super::rides::Rides;
use super::work::{FloorView, Work, cost_of};
use crate::grid::Cell;
use crate::plan::modifiers::assemble::{add_link, add_ride, add_walk, empty_route, finish};
use crate::plan::route::Route;
use crate::plan::search::costs::{CELL, Cost, to_cells};
use crate::plan::search::{End, Halt};

/// The few cells that gates add are a large share of a short way on foot. So one that costs up to
/// this much is searched for again, exactly...
pub(super) const MOST_EXACT: Cost = 256 * CELL;
/// ...and one up to this much is searched for again as a whole, within its corridor.
const MOST_WHOLE: Cost = 1000 * CELL;
/// A longer one is searched only where it is not straight, this many patches at a time.
const STRETCH_PATCHES: usize = 2;
/// A patch is crossed straight if that costs no more than this over the best way.
const STRAIGHT_SLACK: Cost = 2 * CELL;
/// The corridor of a whole way takes in each patch that is this many cells from one of its gates...
const BESIDE_WHOLE_CELLS: i32 = 12;
/// ...and that of a stretch, this many.
const BESIDE_STRETCH_CELLS: i32 = 4;

/// The way between two ends.
pub(super) struct FloorPath {
    pub ends: [End; 2],
    pub edges: Vec<Edge>,
    pub is_exact: bool,
}

impl FloorView<'_> {
    /// The moves of a way on foot that was found by the gates, and whether none costs less.
    fn refined(&self, way: &[Edge], work: &mut Work) -> Result<(Vec<Edge>, bool), Halt> {
        let (ground, mut moves) = (&self.graph.ground, Vec::new());
        let ends = way
            .first()
            .zip(way.last())
            .filter(|_| cost_of(way) <= MOST_EXACT);
        if let Some((first, last)) = ends {
            match self.exactly(first.from, &[last.to], self.scope(None), work) {
                Ok(Some((_, moves))) => return Ok((moves, true)),
                Ok(None) | Err(Halt::Cap) => {}
                Err(halt) => return Err(halt),
            }
        }
        let is_long = cost_of(way) > MOST_WHOLE;
        let (patches, beside) = match is_long {
            true => (STRETCH_PATCHES, BESIDE_STRETCH_CELLS),
            false => (usize::MAX, BESIDE_WHOLE_CELLS),
        };
        let straight = |edge: &Edge| {
            let line = (is_long && edge.kind == EdgeKind::Across)
                .then(|| Line::new(edge.from, edge.to))?;
            let cost = ground
                .survey_open(&line)
                .filter(|&cost| cost <= edge.cost + STRAIGHT_SLACK)?;
            Some(Edge {
                cost,
                kind: EdgeKind::Walk,
                ..*edge
            })
        };
        let pieces = Vec::from_iter(way.iter().map(|edge| straight(edge).unwrap_or(*edge)));
        for run in pieces.chunk_by(|a, b| a.kind != EdgeKind::Walk && b.kind != EdgeKind::Walk) {
            if run[0].kind == EdgeKind::Walk {
                moves.push(run[0]);
                continue;
            }
            for stretch in run.chunks(patches) {
                let (from, to, corridor) = (
                    stretch[0].from,
                    stretch[stretch.len() - 1].to,
                    corridor(stretch, beside),
                );
                let (scope, goals) = (self.scope(Some(&corridor)), [to]);
                let mut search = FloorAStar::new(ground, scope, &goals, &mut work.space.frontier);
                search.begin_at(from, 0);
                search.dive();
                work.expanded += search.expanded;
                moves.extend(search.path_to(to).ok_or(Halt::Memory)?);
            }
        }
        Ok((moves, way.is_empty()))
    }

    pub(super) fn assemble(&self, path: &FloorPath, work: &mut Work) -> Result<Route, Halt> {
        let (graph, [start, goal]) = (&self.graph, path.ends);
        let (mut route, mut here, mut rest) = (
            empty_route([start.moved_m, goal.moved_m]),
            start,
            &path.edges[..],
        );
        let mut cost = 0;
        // With racks, gates may hide that a ride is a little cheaper.
        route.optimal = !graph.limits.may_ride() || cost_of(rest) < graph.rides.lines.boarding;
        loop {
            let foot = |node| graph.rides.feet[Rides::rack_of(node)? as usize];
            let (way, ride);
            (way, rest) = rest.split_at(
                rest.iter()
                    .take_while(|it| it.kind != EdgeKind::Ride)
                    .count(),
            );
            (ride, rest) = rest.split_at(
                rest.iter()
                    .take_while(|it| it.kind == EdgeKind::Ride)
                    .count(),
            );
            if here.rack.is_none() {
                let end = ride
                    .first()
                    .and_then(|boarding| foot(boarding.to))
                    .unwrap_or(goal);
                let (moves, is_least) = if path.is_exact {
                    (way.to_vec(), true)
                } else {
                    self.refined(way, work)?
                };
                cost += self.add_on_foot(&mut route, [here, end], &moves, is_least);
                route.optimal &= is_least;
            }
            let Some(down) = ride.last() else {
                break;
            };
            let racks = Vec::from_iter(ride.iter().filter_map(|it| Rides::rack_of(it.from)));
            add_ride(&mut route, self.map, self.config, here.spot, &racks);
            cost += cost_of(ride);
            here = foot(down.from).unwrap_or(goal);
        }
        route.cost = to_cells(cost);
        Ok(finish(route))
    }

    /// Adds the walks and the links that `moves` are, and gives their cost.
    fn add_on_foot(
        &self,
        route: &mut Route,
        [start, end]: [End; 2],
        moves: &[Edge],
        is_least: bool,
    ) -> Cost {
        let (ground, tolerance_m) = (&self.graph.ground, self.config.planner.waypoint_tolerance);
        let link_of = |edge: &Edge| Some((*edge, ground.links.of(edge)?));
        let (mut links, mut cost) = (moves.iter().filter_map(link_of), 0);
        let (mut node, mut spot) = (FloorNode::from(&start), start.spot);
        for way in moves.split(|edge| link_of(edge).is_some()) {
            let link = links.next();
            let ends = [spot, link.map_or(end.spot, |it| it.1.ends[0].into())];
            let (walk, walked) = ground.walk((node, way), ends, is_least, tolerance_m);
            add_walk(route, self.config, walk);
            cost += walked;
            if let Some((edge, link)) = link {
                add_link(route, self.config, link);
                (node, spot, cost) = (edge.to, link.ends[1].into(), cost + edge.cost);
            }
        }
        cost
    }
}

/// The corners of the patches that `stretch` is on, or passes close by at a gate.
fn corridor(stretch: &[Edge], beside: i32) -> Vec<Cell> {
    let mut corners = vec![
        stretch[0].from.corner(),
        stretch[stretch.len() - 1].to.corner(),
    ];
    for edge in &stretch[1..] {
        for (rows, cols) in [(-1, -1), (-1, 1), (1, -1), (1, 1)] {
            let cell = edge.from.cell.offset(rows * beside, cols * beside);
            corners.push(FloorNode { cell, ..edge.from }.corner());
        }
    }
    corners.sort_unstable();
    corners.dedup();
    corners
}
