//! The funnel modifier: replaces runs of cells with straight legs.

use super::astar::PathStep;
use super::ground::{Cursor, GroundView};
use crate::config::Config;
use crate::geo::Point;
use crate::grid::Cell;
use crate::plan::modifiers::corners::{Corners, LegTally, Pace};
use crate::plan::search::costs::CELL;
use crate::plan::search::moves::DIAGONALS;
use crate::plan::segment::cells_touched;

/// A leg stays this much more than the body's radius from walls, in metres...
const SPARE_M: f64 = 0.05;
/// ...or this far in cells, which the cell path itself always does.
const WIDEST_BODY: f64 = 0.45;

/// A corner of the finished route.
pub(super) struct Waypoint {
    pub point: Point,
    pub is_narrow_entry: bool,
}

pub(super) struct Funnel<'a> {
    view: &'a GroundView<'a>,
    path: &'a [PathStep],
    /// How far a leg may stray from its run, in cells.
    tolerance: f64,
    /// In cells.
    body_radius: f64,
}

impl<'a> Funnel<'a> {
    pub fn new(view: &'a GroundView, path: &'a [PathStep], config: &Config) -> Self {
        let cell_size = view.ground.grid.cell_size();
        Self {
            view,
            path,
            tolerance: config.planner.waypoint_tolerance / cell_size,
            body_radius: ((config.body.radius_m + SPARE_M) / cell_size).min(WIDEST_BODY),
        }
    }

    fn pace(&self, step: &PathStep) -> Pace {
        let costs = &self.view.ground.costs;
        Pace {
            cell: step.cell,
            cost: (step.arrival).map_or(0, |way| costs.step(step.footing, way.is_diagonal())),
            is_unknown: step.footing.is_unknown(),
            is_beside_wall: costs.is_beside_wall(step.footing),
            is_narrow: self.is_narrow(step),
            is_fixed: false,
        }
    }

    /// Whether the cell is free, with walls on two opposite sides.
    fn is_narrow(&self, step: &PathStep) -> bool {
        let blocked = |rows, cols| self.view.footing(step.cell.offset(rows, cols)).is_blocked();
        let walled = |rows: i32, cols: i32| blocked(rows, cols) && blocked(-rows, -cols);
        step.legal & DIAGONALS == 0 && !step.footing.is_unknown() && (walled(0, 1) || walled(1, 0))
    }

    /// The corners of the route from `start`, in the path's first cell, to `end`, in its last.
    pub fn waypoints(&self, start: Point, end: Point) -> Vec<Waypoint> {
        let paces = self.path.iter().map(|step| self.pace(step));
        let survey = |from: usize, to: usize| self.survey(self.path[from].cell, self.path[to].cell);
        let mut waypoints: Vec<_> = (Corners::new(paces, self.tolerance, survey)
            .kept()
            .into_iter())
        .map(|(pace, is_narrow_entry)| Waypoint {
            point: self.view.ground.grid.centre(self.path[pace].cell),
            is_narrow_entry,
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
                leg.beside_wall += u32::from(costs.is_beside_wall(own));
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
