//! Chooses the cells of a path that stay as waypoints, on a flat grid or on floors.

use crate::geo::Point;
use crate::grid::Cell;
use crate::plan::search::costs::{self, Cost};

/// A leg may cost this many times the run that it replaces.
const DEAREST_LEG: f64 = 1.25;

/// One cell of a path.
pub(crate) struct Pace {
    pub cell: Cell,
    /// Of the move into it.
    pub cost: Cost,
    pub is_unknown: bool,
    pub is_beside_wall: bool,
    pub is_narrow: bool,
    /// Whether the move into it must be a leg of its own.
    pub is_fixed: bool,
}

/// What a leg passes over.
#[derive(Default)]
pub(crate) struct LegTally {
    /// Of stepping through the cells nearest to it.
    pub cost: Cost,
    /// Whether those steps are all legal moves.
    pub is_path: bool,
    /// For the dearer cells that it clips on the way.
    pub grazing: Cost,
    pub unknown: u32,
    pub beside_wall: u32,
}

/// A cell at which the path turns or must stop, with totals from the start of the path.
#[derive(Clone, Copy)]
struct Corner {
    /// Its place in the path.
    pace: usize,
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

pub(crate) struct Corners<S> {
    corners: Vec<Corner>,
    /// How far a leg may stray from its run, in cells.
    tolerance: f64,
    /// Whether no path between the same ends costs less.
    is_least: bool,
    /// What lies along the leg between two paces, or `None` if it cannot be walked.
    survey: S,
}

impl<S: Fn(usize, usize) -> Option<LegTally>> Corners<S> {
    pub fn new(mut paces: impl Iterator<Item = Pace>, tolerance: f64, survey: S) -> Self {
        let first = paces.next().expect("a path has a cell");
        let mut last = Corner {
            pace: 0,
            cell: first.cell,
            kind: CornerKind::Fixed,
            cost: 0,
            steps: 0,
            unknown: 0,
            beside_wall: 0,
        };
        let (mut corners, mut last_step, mut was_narrow) = (Vec::new(), None, first.is_narrow);
        for next in paces {
            let (rows, cols) = (next.cell.row - last.cell.row, next.cell.col - last.cell.col);
            let enters = next.is_narrow && !was_narrow;
            if enters || next.is_fixed && last.kind == CornerKind::Turn {
                last.kind = CornerKind::Fixed;
            }
            if last.kind != CornerKind::Turn || Some((rows, cols)) != last_step {
                corners.push(last);
            }
            last = Corner {
                pace: last.pace + 1,
                cell: next.cell,
                kind: match () {
                    () if enters => CornerKind::NarrowEntry,
                    () if next.is_fixed => CornerKind::Fixed,
                    () => CornerKind::Turn,
                },
                cost: last.cost + next.cost,
                steps: last.steps + costs::octile(rows.unsigned_abs(), cols.unsigned_abs()),
                unknown: last.unknown + u32::from(next.is_unknown),
                beside_wall: last.beside_wall + u32::from(next.is_beside_wall),
            };
            (last_step, was_narrow) = (Some((rows, cols)), next.is_narrow);
        }
        if last.kind == CornerKind::Turn {
            last.kind = CornerKind::Fixed;
        }
        corners.push(last);
        Self {
            corners,
            tolerance,
            is_least: true,
            survey,
        }
    }

    pub fn of_least_cost(self, is_least: bool) -> Self {
        Self { is_least, ..self }
    }

    /// The paces that stay as waypoints, each with whether it is a narrow entry.
    pub fn kept(&self) -> Vec<(usize, bool)> {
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
        let corners = kept.into_iter().map(|index| self.corners[index]);
        corners
            .map(|it| (it.pace, it.kind == CornerKind::NarrowEntry))
            .collect()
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
        if !near_run && (self.tolerance < 0.5 || self.is_least && b.steps - a.steps != steps) {
            return false;
        }
        let Some(leg) = (self.survey)(a.pace, b.pace) else {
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
}
