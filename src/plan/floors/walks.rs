//! Turns a run of moves into a walk: straight legs, with heights, jumps and drops.

use super::graph::{Edge, EdgeKind, FloorNode, Tread};
use super::ground::FloorGround;
use super::legs::{FloorPassed, Line};
use crate::geo::{Point, Spot};
use crate::grid::Terrain;
use crate::plan::modifiers::assemble::Footpath;
use crate::plan::modifiers::corners::{Corners, Pace};
use crate::plan::route::LeapKind;
use crate::plan::search::costs::Cost;
use crate::plan::search::moves::{CellMove, CellMoves, OFFSETS};

impl FloorGround {
    /// The walk from `start`, which is by `first`, over `path` to `end`. Also gives its cost, which is
    /// the path's, less what straight legs save. `is_least` is whether none can.
    pub fn walk(
        &self,
        (first, path): (FloorNode, &[Edge]),
        [start, end]: [Spot; 2],
        is_least: bool,
        tolerance_m: f64,
    ) -> (Footpath, Cost) {
        let node = |index: usize| index.checked_sub(1).map_or(first, |it| path[it].to);
        let paces = (0..=path.len())
            .map(|index| self.pace(node(index), index.checked_sub(1).map(|it| &path[it])));
        let survey = |from, to| Some(self.survey(&Line::new(node(from), node(to)))?.tally);
        let corners = Corners::new(paces, tolerance_m / self.grid.cell_size(), survey);
        let kept = corners.of_least_cost(is_least).kept();

        let (mut walk, mut cost, last) = (Footpath::default(), 0, node(path.len()));
        add(&mut walk, start.at, start.y.unwrap_or_default(), None);
        if !self.is_direct(start, kept.get(1).map(|next| (node(next.0), first))) {
            add(&mut walk, self.point(first), self.height_m(first), None);
        }
        for pair in kept.windows(2) {
            let ([from, to], run) = (
                [pair[0].0, pair[1].0].map(node),
                &path[pair[0].0..pair[1].0],
            );
            let (line, run_cost) = (
                Line::new(from, to),
                run.iter().map(|it| it.cost).sum::<Cost>(),
            );
            let survey = (run.len() > 1 && !is_least)
                .then(|| self.survey(&line))
                .flatten();
            cost += survey
                .as_ref()
                .map_or(run_cost, |it| it.tally.cost.min(run_cost));
            match run {
                [only] => self.add_leap(&mut walk, &line, only),
                _ if survey.is_some_and(|it| !it.has_hops) => {}
                _ => drop(self.trace(&line, |passed| {
                    passed
                        .arrival
                        .inspect(|edge| self.add_leap(&mut walk, &line, edge));
                    Some(())
                })),
            }
            if to != last || pair[1].1 || !self.is_direct(end, Some((from, to))) {
                add(&mut walk, self.point(to), self.height_m(to), None);
            }
            if pair[1].1 {
                walk.narrow_entries.push(walk.waypoints.len() - 1);
            }
        }
        add(&mut walk, end.at, end.y.unwrap_or_default(), None);
        if self.rules.body.swim_speed > 0.0 {
            let is_swum =
                |&from: &usize| (0..2).all(|it| self.grid.is_pool(walk.waypoints[from + it]));
            walk.swims = (0..walk.waypoints.len() - 1).filter(is_swum).collect();
        }
        (walk, cost)
    }

    fn point(&self, node: FloorNode) -> Point {
        self.rules.point_of(&self.grid, node.cell)
    }

    fn pace(&self, node: FloorNode, arrival: Option<&Edge>) -> Pace {
        let &Tread { footing, moves, .. } = self.tread(node);
        Pace {
            cell: node.cell,
            cost: arrival.map_or(0, |edge| edge.cost),
            is_unknown: footing.is_unknown(),
            is_beside_wall: self.rules.costs.is_beside_wall(footing),
            is_narrow: moves != CellMoves::MAX && !footing.is_unknown() && self.is_narrow(node),
            is_fixed: arrival.is_some_and(|edge| !edge.is_stride() || self.is_at_shore(edge)),
        }
    }

    fn is_at_shore(&self, edge: &Edge) -> bool {
        self.rules.body.swim_speed > 0.0
            && self.floor(edge.from).is_dry() != self.floor(edge.to).is_dry()
    }

    /// Adds the two sides of `edge`, which is on `line`, if it is a jump or a drop.
    fn add_leap(&self, walk: &mut Footpath, line: &Line, edge: &Edge) {
        let (EdgeKind::Hop(kind) | EdgeKind::Leap(kind)) = edge.kind else {
            return;
        };
        let [from, to] = line.ends.map(|end| self.point(end));
        for (node, leap) in [(edge.from, None), (edge.to, Some((kind, edge.is_stride())))] {
            let [entered, left] = line.shares(node);
            let at = match line.ends.contains(&node) {
                true => self.point(node),
                false => from.lerp(to, entered.midpoint(left)),
            };
            add(walk, at, self.height_m(node), leap);
        }
    }

    /// Whether the leg between two nodes can go to `end` in place of the second, which `end` is by.
    fn is_direct(&self, end: Spot, leg: Option<(FloorNode, FloorNode)>) -> bool {
        let is_open = |it: FloorPassed| {
            let walked = || {
                self.edges(it.node)
                    .filter(|edge| edge.kind == EdgeKind::Walk)
            };
            (it.tread.moves == CellMoves::MAX || walked().count() == OFFSETS.len()).then_some(())
        };
        leg.is_none_or(|(from, to)| {
            self.rules.cell_of(&self.grid, end.at) == to.cell
                && self.trace(&Line::new(to, from), is_open).is_some()
        })
    }

    /// Whether it is hemmed in on two opposite sides.
    fn is_narrow(&self, node: FloorNode) -> bool {
        let is_shut = |way: u8| {
            let beyond = self.grid.terrain(node.after(CellMove(way)).cell);
            self.stride(node, CellMove(way)).is_none()
                && beyond.is_some_and(|it| it != Terrain::Unknown)
        };
        (0..2).any(|way| is_shut(way) && is_shut(way + 2))
    }
}

/// Adds a waypoint, unless the walk is there already.
fn add(walk: &mut Footpath, point: Point, height_m: f64, leap: Option<(LeapKind, bool)>) {
    if let Some((kind, is_in_passing)) = leap {
        (walk.leaps).push((walk.waypoints.len() - 1, kind, is_in_passing));
    } else if walk.waypoints.last().is_some_and(|last| last.at == point) {
        return;
    }
    walk.waypoints.push(Spot::new(point, Some(height_m)));
}
