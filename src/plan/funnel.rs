//! The funnel modifier: replaces runs of cells with straight legs.

use super::costs::{self, CELL, CellFooting, Cost};
use super::ground::{Cursor, GroundView};
use super::moves::{CellMove, DIAGONALS};
use super::search::PathStep;
use super::segment::cells_touched;
use crate::config::Config;
use crate::geo::Point;
use crate::grid::Cell;

/// A leg may cost this many times the run that it replaces.
const DEAREST_LEG: f64 = 1.25;
/// A leg stays this much more than the body's radius from walls, in metres...
const SPARE_M: f64 = 0.05;
/// ...or this far in cells, which the cell path itself always does.
const WIDEST_BODY: f64 = 0.45;

/// A cell at which the path turns or must stop, with totals from the start of the path.
#[derive(Clone, Copy)]
struct Corner {
    cell: Cell,
    kind: CornerKind,
    cost: Cost,
    /// What the same steps would cost on open ground.
    steps: Cost,
    unknown: u32,
    /// Cells entered that lie right beside a wall, within the margin.
    beside_wall: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum CornerKind {
    Turn,
    /// An end of the path, or the cell before a narrow entry.
    Fixed,
    NarrowEntry,
}

/// A corner of the finished route.
pub(super) struct Waypoint {
    pub point: Point,
    pub is_narrow_entry: bool,
}

pub(super) struct Funnel<'a> {
    view: &'a GroundView<'a>,
    corners: Vec<Corner>,
    /// How far a leg may stray from its run, in cells.
    tolerance: f64,
    /// In cells.
    body_radius: f64,
}

impl<'a> Funnel<'a> {
    pub fn new(view: &'a GroundView, path: &[PathStep], config: &Config) -> Self {
        let cell_size = view.ground.grid.cell_size();
        let mut funnel = Self {
            view,
            corners: Vec::new(),
            tolerance: config.planner.waypoint_tolerance / cell_size,
            body_radius: ((config.body.radius_m + SPARE_M) / cell_size).min(WIDEST_BODY),
        };
        funnel.find_corners(path);
        funnel
    }

    fn find_corners(&mut self, path: &[PathStep]) {
        let cell = path[0].cell;
        let mut last = Corner {
            cell,
            kind: CornerKind::Fixed,
            cost: 0,
            steps: 0,
            unknown: 0,
            beside_wall: 0,
        };
        let (mut last_step, mut was_narrow) = (None, self.is_narrow(&path[0]));
        for next in &path[1..] {
            let (cell, step, footing, narrow) =
                (next.cell, next.arrival, next.footing, self.is_narrow(next));
            let enters = narrow && !was_narrow;
            if enters {
                last.kind = CornerKind::Fixed;
            }
            if last.kind != CornerKind::Turn || step != last_step {
                self.corners.push(last);
            }
            let diagonal = step.is_some_and(CellMove::is_diagonal);
            last = Corner {
                cell,
                kind: if enters {
                    CornerKind::NarrowEntry
                } else {
                    CornerKind::Turn
                },
                cost: last.cost + self.view.ground.costs.step(footing, diagonal),
                steps: last.steps + costs::octile(1, diagonal.into()),
                unknown: last.unknown + u32::from(footing.is_unknown()),
                beside_wall: last.beside_wall + u32::from(self.is_beside_wall(footing)),
            };
            (last_step, was_narrow) = (step, narrow);
        }
        if last.kind == CornerKind::Turn {
            last.kind = CornerKind::Fixed;
        }
        self.corners.push(last);
    }

    /// Whether the cell is free, with walls on two opposite sides.
    fn is_narrow(&self, step: &PathStep) -> bool {
        let blocked = |rows, cols| self.view.footing(step.cell.offset(rows, cols)).is_blocked();
        let walled = |rows: i32, cols: i32| blocked(rows, cols) && blocked(-rows, -cols);
        step.legal & DIAGONALS == 0 && !step.footing.is_unknown() && (walled(0, 1) || walled(1, 0))
    }

    fn is_beside_wall(&self, footing: CellFooting) -> bool {
        footing.wall > 0 && footing.wall + 1 == self.view.ground.costs.margin
    }

    /// The corners of the route from `start`, in the path's first cell, to `end`, in its last.
    pub fn waypoints(&self, start: Point, end: Point) -> Vec<Waypoint> {
        let kept = self.kept();
        let mut waypoints: Vec<_> = (kept.iter().map(|&index| self.corners[index]))
            .map(|corner| Waypoint {
                point: self.view.ground.grid.centre(corner.cell),
                is_narrow_entry: corner.kind == CornerKind::NarrowEntry,
            })
            .collect();
        if waypoints.len() == 1 {
            let points = if start == end {
                &[start][..]
            } else {
                &[start, end]
            };
            return points
                .iter()
                .map(|&point| Waypoint {
                    point,
                    is_narrow_entry: false,
                })
                .collect();
        }
        self.move_last(&mut waypoints, end);
        waypoints.reverse();
        self.move_last(&mut waypoints, start);
        waypoints.reverse();
        waypoints
    }

    /// Moves the last waypoint to `point` in the same cell, or goes on to it if that is not safe.
    fn move_last(&self, waypoints: &mut Vec<Waypoint>, point: Point) {
        let [.., before, last] = &mut waypoints[..] else {
            return;
        };
        if last.point == point {
            return;
        }
        // How many unknown cells a leg to `end` touches, if all that it touches are passable.
        let unknown = |end: Point| {
            let cells = cells_touched(&self.view.ground.grid, before.point, end);
            cells
                .map(|cell| self.view.footing(cell))
                .try_fold(0, |count, footing| {
                    footing
                        .is_passable()
                        .then_some(count + u32::from(footing.is_unknown()))
                })
        };
        match (unknown(point), unknown(last.point)) {
            (Some(moved), Some(centred)) if moved <= centred => last.point = point,
            _ => waypoints.push(Waypoint {
                point,
                is_narrow_entry: false,
            }),
        }
    }

    /// The corners that stay.
    fn kept(&self) -> Vec<usize> {
        let mut kept = vec![0];
        for fixed in (1..self.corners.len()).filter(|&i| self.corners[i].kind != CornerKind::Turn) {
            while let Some(&from) = kept.last().filter(|&&from| from < fixed) {
                let to = self.furthest(from, fixed);
                // A leg may be possible although a shorter one from the same corner was not.
                if let [.., before, _] = kept[..]
                    && self.corners[from].kind == CornerKind::Turn
                    && self.allows(before, to)
                {
                    kept.pop();
                }
                kept.push(to);
            }
        }
        kept
    }

    /// A far corner up to `limit` that a leg from `from` can reach: by doubling, then halving.
    fn furthest(&self, from: usize, limit: usize) -> usize {
        let (mut good, mut bad, mut stride) = (from + 1, limit + 1, 1);
        while good + 1 < bad {
            let next = if bad > limit {
                (good + stride).min(limit)
            } else {
                good.midpoint(bad)
            };
            if self.allows(from, next) {
                (good, stride) = (next, stride * 2);
            } else {
                bad = next;
            }
        }
        good
    }

    /// Whether a straight leg may replace the run between two corners.
    fn allows(&self, from: usize, to: usize) -> bool {
        let (a, b) = (self.corners[from], self.corners[to]);
        let (rows, cols) = (b.cell.row - a.cell.row, b.cell.col - a.cell.col);
        let run = b.cost - a.cost;
        let steps = costs::octile(rows.unsigned_abs(), cols.unsigned_abs());
        let near_run = self.stays_near(from, to);
        // Open ground has many equally cheap runs. A leg far from the one that was
        // found is still within half a cell of another, if its own cells cost no more.
        if !near_run && (self.tolerance < 0.5 || b.steps - a.steps != steps) {
            return false;
        }
        let Some(leg) = self.survey(a.cell, b.cell) else {
            return false;
        };

        let length = Point::new(cols.into(), rows.into()).length();
        let cost = length * costs::to_cells(leg.cost) / costs::to_cells(steps);
        leg.unknown <= b.unknown - a.unknown
            && leg.beside_wall <= b.beside_wall - a.beside_wall
            && cost + costs::to_cells(leg.grazing) <= DEAREST_LEG * costs::to_cells(run)
            && (near_run || (leg.cost <= run && leg.is_path))
    }

    /// Whether every corner between two is within the tolerance of the leg that joins them.
    fn stays_near(&self, from: usize, to: usize) -> bool {
        let point = |corner: &Corner| Point::new(corner.cell.col.into(), corner.cell.row.into());
        let (a, b) = (point(&self.corners[from]), point(&self.corners[to]));
        self.corners[from + 1..to].iter().map(point).all(|corner| {
            let off = corner - corner.nearest_on(a, b);
            off.dot(off) <= self.tolerance * self.tolerance + 1e-12
        })
    }

    /// What lies along the leg between two cells' centres, or `None` if it cannot be walked.
    ///
    /// It takes a step at a time along the longer axis. At each, the leg is in one
    /// cell, and may touch or come near the cell on either side of that.
    fn survey(&self, from: Cell, to: Cell) -> Option<LegTally> {
        let (rows, cols) = (to.row - from.row, to.col - from.col);
        let (by_row, by_col) = ((rows.signum(), 0), (0, cols.signum()));
        let (along, across) = if cols.abs() >= rows.abs() {
            (by_col, by_row)
        } else {
            (by_row, by_col)
        };
        let long = i64::from(rows.abs().max(cols.abs()));
        let short = i64::from(rows.abs().min(cols.abs()));
        // Offsets across the leg are in units of 1 / (2 * long) of a cell.
        let touches = long + short;
        let length = ((long * long + short * short) as f64).sqrt();
        let comes_near = touches + (2.0 * self.body_radius * length) as i64;
        let costs = &self.view.ground.costs;
        let mut leg = LegTally {
            is_path: true,
            ..LegTally::default()
        };
        let (mut cursor, mut cell, mut offset) = (Cursor::new(self.view, from), from, 0);
        for taken in 0..=long {
            let mut own = cursor.footing(cell);
            if taken > 0 {
                let ahead = cell.offset(along.0, along.1);
                let before = cell;
                offset += 2 * short;
                let diagonal = offset > long;
                (cell, offset) = match diagonal {
                    true => (ahead.offset(across.0, across.1), offset - 2 * long),
                    false => (ahead, offset),
                };
                own = Some(cursor.footing(cell)).filter(|own| own.is_passable())?;
                leg.cost += costs.step(own, diagonal);
                leg.unknown += u32::from(own.is_unknown());
                leg.beside_wall += u32::from(self.is_beside_wall(own));
                leg.is_path &= !diagonal
                    || (cursor.footing(ahead).is_passable()
                        && cursor
                            .footing(before.offset(across.0, across.1))
                            .is_passable());
            }
            for side in [1, -1] {
                let gap = 2 * long - i64::from(side) * offset;
                let beyond_end = (taken == 0 && side < 0) || (taken == long && side > 0);
                if gap > comes_near || beyond_end {
                    continue;
                }
                let beside = self
                    .view
                    .footing(cell.offset(side * across.0, side * across.1));
                if beside.is_blocked() || (gap <= touches && !beside.is_passable()) {
                    return None;
                }
                if gap < touches {
                    leg.unknown += u32::from(beside.is_unknown());
                    leg.grazing += costs
                        .straight(beside)
                        .saturating_sub(costs.straight(own).max(CELL))
                        / 2;
                }
            }
        }
        Some(leg)
    }
}

/// What a leg passes over.
#[derive(Default)]
struct LegTally {
    /// Of stepping through the cells nearest to it.
    cost: Cost,
    /// Whether those steps are all legal moves.
    is_path: bool,
    /// For the dearer cells that it clips on the way.
    grazing: Cost,
    unknown: u32,
    beside_wall: u32,
}
