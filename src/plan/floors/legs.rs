//! Straight lines over a terrain's floors: whether a body can walk one, and what that costs.

use super::graph::{Edge, EdgeKind, FloorNode, PATCH, Tread};
use super::ground::FloorGround;
use crate::geo::Point;
use crate::grid::Terrain;
use crate::plan::modifiers::corners::LegTally;
use crate::plan::search::costs::{CELL, Cost, DIAGONAL_EXTRA};
use crate::plan::search::moves::{CellMove, CellMoves, OFFSETS};

/// A leg that is over a cell for less than this many steps is not counted as in it.
const GRAZE_STEPS: f64 = 0.01;

/// A straight line between the middles of two floors.
#[derive(Clone, Copy)]
pub(super) struct Line {
    pub ends: [FloorNode; 2],
    /// How many columns and rows it crosses, and the moves that do so.
    counts: [i64; 2],
    ways: [CellMove; 2],
}

/// A floor under a line.
pub(super) struct FloorPassed {
    pub node: FloorNode,
    pub tread: Tread,
    /// How it was come onto, if not by a plain move.
    pub arrival: Option<Edge>,
}

impl Line {
    pub fn new(from: FloorNode, to: FloorNode) -> Self {
        let (rows, cols) = (to.cell.row - from.cell.row, to.cell.col - from.cell.col);
        Self {
            ends: [from, to],
            counts: [cols, rows].map(|it| it.abs().into()),
            ways: [if cols > 0 { 0 } else { 2 }, if rows > 0 { 1 } else { 3 }].map(CellMove),
        }
    }

    fn taken(&self, node: FloorNode) -> [i64; 2] {
        let (from, cell) = (self.ends[0].cell, node.cell);
        [cell.col - from.col, cell.row - from.row].map(|it| it.abs().into())
    }

    /// The shares of it at which it enters and leaves the column of `node`.
    pub fn shares(&self, node: FloorNode) -> [f64; 2] {
        let taken = self.taken(node);
        let at = |axis: usize, side: f64| (taken[axis] as f64 + side) / self.counts[axis] as f64;
        [
            at(0, -0.5).max(at(1, -0.5)).max(0.0),
            at(0, 0.5).min(at(1, 0.5)).min(1.0),
        ]
    }

    /// Whether `node` is one of the cells nearest to it, and whether the next of those is a diagonal step.
    fn nearness(&self, node: FloorNode) -> (bool, bool) {
        let (taken, major) = (
            self.taken(node),
            usize::from(self.counts[1] > self.counts[0]),
        );
        let (long, short) = (self.counts[major], self.counts[1 - major]);
        let off = 2 * (taken[major] * short - taken[1 - major] * long);
        (-long < off && off <= long, off + 2 * short > long)
    }

    /// How many columns and rows it crosses, from where it has this `lean`, before it has crossed
    /// more than the `most` of either.
    #[inline]
    fn run_within(&self, lean: i64, [across, up]: [i64; 2]) -> [i64; 2] {
        let [cols, rows] = self.counts;
        // The least number of steps of `size` that come to `gap`.
        let steps = |gap: i64, size: i64| (gap.max(0) as u64).div_ceil(size.max(1) as u64) as i64;
        match lean + 2 * (rows * across - cols * up) > 0 {
            true => [steps(1 + 2 * cols * up - lean, 2 * rows), up],
            false => [across, steps(lean + 2 * rows * across, 2 * cols)],
        }
    }

    fn diagonal(&self) -> CellMove {
        CellMove(match self.ways.map(|way| way.0) {
            [0, 1] => 4,
            [2, 1] => 5,
            [2, _] => 6,
            _ => 7,
        })
    }
}

/// What a line passes over.
pub(super) struct LineSurvey {
    pub tally: LegTally,
    pub has_hops: bool,
}

impl FloorGround {
    /// Gives `visit` each floor under `line` that is not open. `None` if it cannot be walked.
    #[inline]
    pub fn trace(
        &self,
        line: &Line,
        mut visit: impl FnMut(FloorPassed) -> Option<()>,
    ) -> Option<()> {
        let ([mut node, to], [cols, rows]) = (line.ends, line.counts);
        let (col_step, row_step) = (
            OFFSETS[usize::from(line.ways[0].0)].1,
            OFFSETS[usize::from(line.ways[1].0)].0,
        );
        // Above 0, the line leaves its cell for the next row before it does for the next column.
        let (mut lean, mut left, mut arrival) = (rows - cols, rows + cols, None);
        loop {
            let (corner, sheet) = (node.corner(), self.sheet(node));
            let (mut row, mut col) = (node.cell.row - corner.row, node.cell.col - corner.col);
            let here = |row, col| FloorNode {
                cell: corner.offset(row, col),
                ..node
            };
            if arrival.is_none() {
                // Most of a long line is far from anything, and is passed a sheet at a time.
                let room =
                    |at: i32, step: i32| i64::from(if step > 0 { PATCH - 1 - at } else { at });
                let rest = line.taken(node);
                let most = [
                    room(col, col_step).min(cols - rest[0]),
                    room(row, row_step).min(rows - rest[1]),
                ];
                let [across, up] = line.run_within(lean, most);
                let (last_row, last_col) =
                    (row + up as i32 * row_step, col + across as i32 * col_step);
                if sheet.open.covers([row, last_row], [col, last_col]) {
                    (row, col, left) = (last_row, last_col, left - across - up);
                    lean += 2 * (rows * across - cols * up);
                }
            }
            node = loop {
                let (spot, is_upward) = ((row * PATCH + col) as usize, lean > 0);
                if !sheet.open.contains(spot) {
                    let (node, tread) = (here(row, col), sheet.treads[spot]);
                    visit(FloorPassed {
                        node,
                        tread,
                        arrival: arrival.take(),
                    })?;
                    let way = line.ways[usize::from(is_upward)];
                    if left > 0 && tread.moves >> way.0 & 1 == 0 {
                        arrival = Some(self.stride(node, way)?);
                    }
                }
                if left == 0 {
                    return (node.storey == to.storey).then_some(());
                }
                left -= 1;
                lean += if is_upward { -2 * cols } else { 2 * rows };
                row += if is_upward { row_step } else { 0 };
                col += if is_upward { 0 } else { col_step };
                if let Some(Edge { to, .. }) = arrival {
                    break to;
                } else if (row | col) as u32 >= PATCH as u32 {
                    break here(row, col);
                }
            };
        }
    }

    /// The cost of `line`, if it is over known ground with room on every side.
    pub fn survey_open(&self, line: &Line) -> Option<Cost> {
        let (costs, [from, to]) = (&self.rules.costs, line.ends);
        let mut cost = from.octile_to(to);
        self.trace(
            line,
            |FloorPassed {
                 node,
                 tread: Tread { footing, moves, .. },
                 ..
             }| {
                let is_paid = node != from && line.nearness(node).0;
                cost += Cost::from(is_paid) * costs.straight(footing).saturating_sub(CELL);
                (moves == CellMoves::MAX && !footing.is_unknown() && !costs.is_beside_wall(footing))
                    .then_some(())
            },
        )?;
        Some(cost)
    }

    /// `None` if it cannot be walked.
    pub fn survey(&self, line: &Line) -> Option<LineSurvey> {
        let (costs, [from, to]) = (&self.rules.costs, line.ends);
        let steps = line.counts[0].max(line.counts[1]) as f64;
        let (mut cost, mut unknown, mut beside_wall) = (from.octile_to(to), 0.0, 0.0);
        let (mut has_hops, mut is_going_round, mut hemmed) = (false, false, Vec::new());
        self.trace(
            line,
            |FloorPassed {
                 node,
                 tread,
                 arrival,
             }| {
                let (footing, (is_nearest, turns)) = (tread.footing, line.nearness(node));
                // The first floor is not paid for.
                if std::mem::take(&mut is_going_round) || is_nearest && node != from {
                    cost += costs.straight(footing).saturating_sub(CELL);
                    cost += u64::from(turns && is_nearest)
                        * (costs.diagonal_extra(footing).saturating_sub(DIAGONAL_EXTRA));
                }
                if let Some(Edge {
                    cost: own,
                    kind: EdgeKind::Hop(_),
                    ..
                }) = arrival
                {
                    (cost, has_hops) = (cost + own.saturating_sub(costs.straight(footing)), true);
                }
                if tread.moves != CellMoves::MAX {
                    hemmed.push(node);
                    if is_nearest
                        && turns
                        && node != to
                        && self.stride(node, line.diagonal()).is_none()
                    {
                        (cost, is_going_round) = (cost + CELL - DIAGONAL_EXTRA, true);
                    }
                }
                if node != from && (footing.is_unknown() || costs.is_beside_wall(footing)) {
                    let [entered, left] = line.shares(node);
                    let own = if node == to {
                        1.0
                    } else {
                        steps * (left - entered)
                    };
                    unknown += own * f64::from(footing.is_unknown());
                    beside_wall += own * f64::from(costs.is_beside_wall(footing));
                }
                Some(())
            },
        )?;
        hemmed
            .iter()
            .all(|&node| self.keeps_clear(line, node))
            .then_some(())?;
        let count = |steps: f64| (steps - GRAZE_STEPS).ceil() as u32;
        let tally = LegTally {
            cost,
            is_path: true,
            grazing: 0,
            unknown: count(unknown),
            beside_wall: count(beside_wall),
        };
        Some(LineSurvey { tally, has_hops })
    }

    /// Whether `line` passes no corner of `node` too near that a body could not walk round.
    fn keeps_clear(&self, line: &Line, node: FloorNode) -> bool {
        let in_cells = |node: FloorNode| Point::new(node.cell.col.into(), node.cell.row.into());
        let [from, to] = line.ends.map(in_cells);
        let (length, way) = (from.distance(to), (to - from).unit());
        let moves = self.tread(node).moves;
        (0..4).filter(|side| moves & 16 << side == 0).all(|side| {
            let (rows, cols) = OFFSETS[4 + side];
            let corner = in_cells(node) + Point::new(cols.into(), rows.into()) * 0.5 - from;
            let off = corner.dot(way.to_right()).abs();
            let is_near = off < self.rules.clearance && (0.0..=length).contains(&corner.dot(way));
            !is_near || self.is_rounded(node, side, off == 0.0)
        })
    }

    /// Whether a body can brush the corner of `node` that is to the left of `side`.
    /// Unknown ground is no wall, so it counts only if the leg `touches` the corner.
    fn is_rounded(&self, node: FloorNode, side: usize, touches: bool) -> bool {
        let is_unknown = |from: FloorNode, way: CellMove| {
            !touches && self.grid.terrain(from.after(way).cell) == Some(Terrain::Unknown)
        };
        let [left, right] = [side + 1, side].map(|way| CellMove(way as u8 % 4));
        [[left, right], [right, left]]
            .into_iter()
            .all(|[first, second]| match self.stride(node, first) {
                Some(edge) => self.stride(edge.to, second).is_some() || is_unknown(edge.to, second),
                None => is_unknown(node, first),
            })
    }
}
