//! Turns a run of floors into a walk: straight legs, with heights, jumps and drops.

use super::graph::{Edge, FloorNode, OWN_TILE, Tread, step_from};
use super::ground::FloorGround;
use crate::geo::{Point, Spot};
use crate::grid::{Cell, Terrain};
use crate::plan::modifiers::assemble::Footpath;
use crate::plan::modifiers::corners::{Corners, LegTally, Pace};
use crate::plan::route::LeapKind;
use crate::plan::search::costs::{CELL, CellFooting, octile};
use crate::plan::search::moves::{CellMove, CellMoves, OFFSETS};

/// A leg that is over a cell for less than this many steps is not counted as in it.
const GRAZE_STEPS: f64 = 0.01;
const OPEN_GROUND: CellFooting = CellFooting { wall: 0, ground: 0 };

/// A floor that a straight leg passes over, and the shares of the leg at which it enters and leaves.
struct FloorPassed {
    node: FloorNode,
    tread: Tread,
    leap: Option<LeapKind>,
    shares: [f64; 2],
}

fn in_cells(cell: Cell) -> Point {
    Point::new(cell.col.into(), cell.row.into())
}

impl FloorGround {
    /// The walk over `path`, from `start` to `end`. A leg may stray from it by `tolerance_m`.
    pub fn walk(&self, path: &[FloorNode], [start, end]: [Spot; 2], tolerance_m: f64) -> Footpath {
        let edge = |pair: &[FloorNode]| {
            let way = (0..8)
                .map(CellMove)
                .find(|&way| pair[0].after(way) == pair[1]);
            (way.and_then(|way| self.edge_to(pair[0], way))
                .filter(|edge| edge.to == pair[1]))
            .or_else(|| self.edges(pair[0]).find(|edge| edge.to == pair[1]))
        };
        let edges = Vec::from_iter(path.windows(2).map(edge));
        let arrivals = [None].into_iter().chain(edges.iter().copied());
        let paces = path
            .iter()
            .zip(arrivals)
            .enumerate()
            .map(|(index, (&node, arrival))| {
                let &Tread { footing, moves, .. } = self.tread(node);
                Pace {
                    cell: node.cell,
                    cost: arrival.map_or(0, |edge| edge.cost),
                    is_unknown: footing.is_unknown(),
                    is_beside_wall: self.rules.costs.is_beside_wall(footing),
                    is_narrow: moves != CellMoves::MAX
                        && !footing.is_unknown()
                        && self.is_narrow(node),
                    is_fixed: arrival.is_some_and(|edge| !self.is_stride(path[index - 1], &edge)),
                }
            });
        let survey = |from: usize, to: usize| self.survey(path[from], path[to]);
        let kept = Corners::new(paces, tolerance_m / self.grid.cell_size(), survey).kept();

        let mut walk = Footpath::default();
        let point = |node: FloorNode| self.rules.point_of(&self.grid, node.cell);
        let last = path[path.len() - 1];
        add(&mut walk, start.at, start.y.unwrap_or_default(), None);
        if !self.is_direct(start, kept.get(1).map(|next| (path[next.0], path[0]))) {
            add(&mut walk, point(path[0]), self.height_m(path[0]), None);
        }
        for pair in kept.windows(2) {
            let [from, to] = [pair[0].0, pair[1].0].map(|index| path[index]);
            let is_one_move = pair[0].0 + 1 == pair[1].0;
            let mut crossings = Vec::new();
            match edges[pair[0].0].filter(|_| is_one_move) {
                Some(edge) => crossings.extend([(from, None, 0.0), (to, edge.leap, 1.0)].map(
                    |(node, leap, share)| FloorPassed {
                        node,
                        tread: *self.tread(node),
                        leap,
                        shares: [share; 2],
                    },
                )),
                None => drop(self.trace(from, to, |crossing| {
                    // Only the floors on the two sides of a leap are wanted.
                    if crossing.leap.is_some() || crossing.tread.has(Tread::HAS_EDGES) {
                        crossings.push(crossing);
                    }
                    Some(())
                })),
            }
            let own_edge = edges[pair[0].0].filter(|_| is_one_move);
            let is_in_passing = own_edge.is_none_or(|edge| self.is_stride(from, &edge));
            for sides in crossings.windows(2).filter(|sides| sides[1].leap.is_some()) {
                for (side, leap) in sides.iter().zip([None, sides[1].leap]) {
                    let at = match side.node {
                        node if node == from || node == to => point(node),
                        _ => point(from).lerp(point(to), side.shares[0].midpoint(side.shares[1])),
                    };
                    add(
                        &mut walk,
                        at,
                        self.height_m(side.node),
                        leap.map(|kind| (kind, is_in_passing)),
                    );
                }
            }
            if to != last || pair[1].1 || !self.is_direct(end, Some((from, to))) {
                add(&mut walk, point(to), self.height_m(to), None);
            }
            if pair[1].1 {
                walk.narrow_entries.push(walk.waypoints.len() - 1);
            }
        }
        add(&mut walk, end.at, end.y.unwrap_or_default(), None);
        walk
    }

    /// Whether the leg between two nodes can go to `end` in place of the second, which `end` is by.
    fn is_direct(&self, end: Spot, leg: Option<(FloorNode, FloorNode)>) -> bool {
        let is_open = |it: FloorPassed| {
            let walked = || self.edges(it.node).filter(|edge| edge.leap.is_none());
            it.tread.moves == CellMoves::MAX || walked().count() == OFFSETS.len()
        };
        let is_clear = |(from, to)| {
            self.trace(to, from, |it| is_open(it).then_some(()))
                .is_some()
        };
        leg.is_none_or(|leg| self.rules.cell_of(&self.grid, end.at) == leg.1.cell && is_clear(leg))
    }

    /// Whether a move can be made in passing, on a leg that crosses it at any angle.
    fn is_stride(&self, from: FloorNode, edge: &Edge) -> bool {
        let is_next = from.cell.row.abs_diff(edge.to.cell.row)
            + from.cell.col.abs_diff(edge.to.cell.col)
            == 1;
        let fall_m = || self.height_m(from) - self.height_m(edge.to);
        edge.leap.is_none() || is_next && fall_m() <= self.rules.body.climb_m()
    }

    fn stride(&self, from: FloorNode, way: usize) -> Option<Edge> {
        let edge = self.edge_to(from, CellMove(way as u8 % 4));
        edge.filter(|edge| self.is_stride(from, edge))
    }

    /// Whether it is hemmed in on two opposite sides.
    fn is_narrow(&self, node: FloorNode) -> bool {
        let is_shut = |way: usize| {
            let cell = node.cell.offset(OFFSETS[way].0, OFFSETS[way].1);
            self.stride(node, way).is_none()
                && self
                    .grid
                    .terrain(cell)
                    .is_some_and(|it| it != Terrain::Unknown)
        };
        (0..2).any(|way| is_shut(way) && is_shut(way + 2))
    }

    /// Gives `visit` each floor under the straight line between two. `None` if it cannot be walked.
    fn trace(
        &self,
        from: FloorNode,
        to: FloorNode,
        mut visit: impl FnMut(FloorPassed) -> Option<()>,
    ) -> Option<()> {
        let (rows, cols) = (to.cell.row - from.cell.row, to.cell.col - from.cell.col);
        let ways = [if cols > 0 { 0 } else { 2 }, if rows > 0 { 1 } else { 3 }];
        let (counts, mut taken) = ([cols, rows].map(|it| i64::from(it.abs())), [0; 2]);
        let (mut node, mut sheet, mut leap, mut entered) = (from, self.sheet(from), None, 0.0);
        loop {
            let axis = usize::from((2 * taken[1] + 1) * counts[0] < (2 * taken[0] + 1) * counts[1]);
            let (tread, way) = (*sheet.tread(node.spot()), CellMove(ways[axis]));
            let left = (taken[axis] as f64 + 0.5) / counts[axis] as f64;
            visit(FloorPassed {
                node,
                tread,
                leap,
                shares: [entered, left.min(1.0)],
            })?;
            if node.cell == to.cell {
                return (node == to).then_some(());
            }
            let is_plain = tread.moves >> way.0 & 1 == 1;
            let stays = is_plain && step_from(node.spot(), way).0 == OWN_TILE;
            (node, leap) = match is_plain {
                true => (node.after(way), None),
                false => self
                    .stride(node, way.0.into())
                    .map(|edge| (edge.to, edge.leap))?,
            };
            if !stays {
                sheet = self.sheet(node);
            }
            entered = left;
            taken[axis] += 1;
        }
    }

    /// What lies along the leg between two floors, or `None` if it cannot be walked.
    fn survey(&self, from: FloorNode, to: FloorNode) -> Option<LegTally> {
        let (costs, line) = (&self.rules.costs, in_cells(to.cell) - in_cells(from.cell));
        let (steps, length, way) = (line.x.abs().max(line.z.abs()), line.length(), line.unit());
        let (mut dearer, mut unknown, mut beside_wall, mut last) = (0.0, 0.0, 0.0, from);
        self.trace(
            from,
            to,
            |FloorPassed {
                 node,
                 tread,
                 leap,
                 shares,
             }| {
                let (before, footing) = (std::mem::replace(&mut last, node), tread.footing);
                if tread.moves == CellMoves::MAX && footing == OPEN_GROUND && leap.is_none() {
                    return Some(());
                }
                for side in 0..4 {
                    let (rows, cols) = OFFSETS[4 + side];
                    let corner = in_cells(node.cell) + Point::new(cols.into(), rows.into()) * 0.5
                        - in_cells(from.cell);
                    let off = corner.dot(way.to_right()).abs();
                    if off < self.rules.clearance && (0.0..=length).contains(&corner.dot(way)) {
                        self.is_rounded(node, side, off == 0.0).then_some(())?;
                    }
                }
                // The first floor is not paid for, and the last is paid for in full.
                let own = match () {
                    () if node == from => 0.0,
                    () if node == to => 1.0,
                    () => steps * (shares[1] - shares[0]),
                };
                dearer += own * (costs.straight(footing) - CELL) as f64;
                unknown += own * f64::from(footing.is_unknown());
                beside_wall += own * f64::from(costs.is_beside_wall(footing));
                dearer += leap
                    .and_then(|_| self.rules.leap(self.floor(before), self.floor(node)))
                    .map_or(0.0, |(_, cost)| cost as f64);
                Some(())
            },
        )?;
        let count = |steps: f64| (steps - GRAZE_STEPS).ceil() as u32;
        Some(LegTally {
            cost: octile(line.z.abs() as u32, line.x.abs() as u32) + dearer as u64,
            is_path: true,
            grazing: 0,
            unknown: count(unknown),
            beside_wall: count(beside_wall),
        })
    }

    /// Whether a body can brush the corner of `node` that is to the left of `side`.
    /// Unknown ground is no wall, so it counts only if the leg `touches` the corner.
    fn is_rounded(&self, node: FloorNode, side: usize, touches: bool) -> bool {
        let is_unknown = |from: FloorNode, way: usize| {
            let (rows, cols) = OFFSETS[way % 4];
            !touches && self.grid.terrain(from.cell.offset(rows, cols)) == Some(Terrain::Unknown)
        };
        self.tread(node).moves & 16 << side != 0
            || [[side, side + 1], [side + 1, side]]
                .into_iter()
                .all(|[first, second]| match self.stride(node, first) {
                    Some(edge) => {
                        self.stride(edge.to, second).is_some() || is_unknown(edge.to, second)
                    }
                    None => is_unknown(node, first),
                })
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
