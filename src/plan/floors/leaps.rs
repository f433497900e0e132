//! The jumps and drops that a body can be relied on to make.

use std::iter::successors;

use super::draft::{DraftFloor, Move, PatchDraft, Setting, beside};
use super::graph::{Edge, EdgeKind};
use crate::grid::Cell;
use crate::grid::square;
use crate::grid::terrain::{MadeFrom, Surface};
use crate::plan::LeapKind;
use crate::plan::obstacles::Amendment;
use crate::plan::search::costs::{CELL, Cost};

/// A navmesh keeps to the heights of its level only so well, in metres.
const HEIGHT_ERROR_M: f64 = 0.15;

impl PatchDraft<'_> {
    /// The step or the hop from a stand to the next column that way.
    pub fn stride(&self, from: usize, way: usize) -> Option<Move> {
        self.is_passable(from).then_some(())?;
        let Some(to) = self.walked(from, way) else {
            return self.leap(from, way).filter(|it| it.edge.is_stride());
        };
        Some(self.moved([from, to], EdgeKind::Walk, 0))
    }

    /// The jump or the drop from a stand, straight along a row or a column.
    pub fn leap(&self, from: usize, way: usize) -> Option<Move> {
        let (rules, (mut to, kind)) = (self.setting.rules, self.nearest_landing(from, way)?);
        if rules.made_from == MadeFrom::Navmesh {
            let back = successors(Some(from), |&it| self.walked(it, way + 2));
            let run_up = back.take(1 + rules.lane_cells as usize).last()?;
            let mut onward = successors(Some(to), |&it| self.walked(it, way))
                .take_while(|&it| self.cells_between(from, it) + rules.rim_cells <= rules.halo());
            to = onward.find(|&it| self.is_sure_landing(from, it, way, kind))?;
            self.has_lanes([run_up, to], way, kind).then_some(())?;
        }
        let (cells, fall_m) = (
            self.cells_between(from, to),
            self.height_m(from) - self.height_m(to),
        );
        let (kind, extra) = rules.price(kind, cells, fall_m);
        Some(self.moved([from, to], kind, extra + (cells - 1) as Cost * CELL))
    }

    fn nearest_landing(&self, from: usize, way: usize) -> Option<(usize, LeapKind)> {
        let (rules, stand) = (self.setting.rules, &self.stands[from]);
        let columns =
            (1..=rules.leap_cells).map(|steps| self.column(beside(stand.node.cell, way, steps)));
        columns.flat_map(Iterator::rev).find_map(|to| {
            let kind = rules.leap(&stand.floor, &self.stands[to].floor)?;
            (self.is_passable(to) && self.is_clear(stand, &self.stands[to])).then_some((to, kind))
        })
    }

    fn height_m(&self, index: usize) -> f64 {
        self.stands[index].floor.height_m()
    }

    /// Along a row or a column.
    fn cells_between(&self, a: usize, b: usize) -> i32 {
        let [a, b] = [a, b].map(|it| self.stands[it].node.cell);
        (a.row - b.row).abs() + (a.col - b.col).abs()
    }

    fn walked_on(&self, index: usize, way: usize, cells: i32) -> Option<usize> {
        (0..cells).try_fold(index, |it, _| self.walked(it, way))
    }

    pub fn is_passable(&self, index: usize) -> bool {
        self.stands[index].footing.is_passable()
    }

    /// The passable stand that is walked to on that side.
    pub fn walked(&self, index: usize, way: usize) -> Option<usize> {
        self.linked(index, way).filter(|&to| self.is_passable(to))
    }

    fn moved(&self, [from, to]: [usize; 2], kind: EdgeKind, extra: Cost) -> Move {
        let edge = Edge {
            from: self.stands[from].node,
            to: self.stands[to].node,
            cost: self.setting.rules.costs.straight(self.stands[to].footing) + extra,
            kind,
        };
        Move { from, to, edge }
    }

    /// A navmesh stops short of each edge, so a body that is over the floor below may still stand
    /// on the rim. A landing is clear of every such rim, and has floor round it to stop on.
    fn is_sure_landing(&self, from: usize, to: usize, way: usize, kind: LeapKind) -> bool {
        let (rules, reach) = (self.setting.rules, self.setting.rules.rim_cells - 1);
        let between =
            self.height_m(to) + 2.0 * rules.body.step_m..self.height_m(from) + rules.body.step_m;
        let has_rim =
            |cell| (self.floors.column(cell).iter()).any(|it| between.contains(&it.height_m()));
        let mut round = square(
            self.stands[to].node.cell.offset(-reach, -reach),
            2 * reach + 1,
        );
        // A jump that misses ends no lower than it began.
        let cells = if kind == LeapKind::Jump {
            1
        } else {
            rules.lane_cells
        };
        let has_room = |side| self.walked_on(to, way + side, cells).is_some();
        [0, 1, 3].into_iter().all(has_room)
            && self.walked(to, way + 2).is_some()
            && (kind == LeapKind::Jump || !round.any(has_rim))
    }

    /// A body is never quite where it is thought to be, so the leap from a run-up to a landing
    /// must be as good in each lane that has floor beside its own.
    fn has_lanes(&self, ends: [usize; 2], way: usize, kind: LeapKind) -> bool {
        let rules = self.setting.rules;
        let most_m = match kind {
            LeapKind::Jump => rules.body.jump_m,
            LeapKind::Drop => rules.body.drop_m - HEIGHT_ERROR_M,
        };
        let lane = |first: usize, last: usize| {
            let from = |start| successors(Some(start), |&it| self.walked(it, way));
            let edge = from(first)
                .take(self.cells_between(first, last) as usize)
                .last()?;
            let (landing, _) = self.nearest_landing(edge, way).filter(|it| it.1 == kind)?;
            let gap_m = |[a, b]: [usize; 2]| (self.height_m(a) - self.height_m(b)).abs();
            let is_within = [[first, landing], [edge, landing]]
                .into_iter()
                .all(|it| gap_m(it) <= most_m);
            (is_within && from(landing).any(|it| it == last)).then_some(())
        };
        [way + 1, way + 3].into_iter().all(|side| {
            let [firsts, lasts] =
                ends.map(|end| successors(Some(end), move |&it| self.walked(it, side)));
            let mut lanes = firsts.zip(lasts).take(1 + rules.lane_cells as usize);
            lanes.all(|(first, last)| lane(first, last).is_some())
        })
    }

    /// Whether the body can cross from `a` to `b` at the height of the higher, over nothing
    /// worse than either or beyond its jump, and be over each at its own end.
    fn is_clear(&self, a: &DraftFloor, b: &DraftFloor) -> bool {
        let Setting { rules, grid, .. } = self.setting;
        let (top, bottom) = (
            a.floor.height.max(b.floor.height),
            a.floor.height.min(b.floor.height),
        );
        let (step_m, least) = (rules.body.step_m, bottom - rules.body.step_m as f32);
        let is_open = |cell: Cell| match self.floor_passed(cell, top, step_m) {
            Some(floor) => {
                (floor.surface == Surface::Steep
                    || matches!(floor.surface, Surface::Ground | Surface::Pool)
                        && grid.is_passable(cell, false))
                    && floor.height >= least
                    && floor.foot() <= a.floor.height + rules.body.climb_m() as f32
                    && !self.is_closed(cell, floor)
            }
            None => {
                rules.made_from == MadeFrom::Navmesh
                    && self.floors.column(cell).is_empty()
                    && (self
                        .setting
                        .closed
                        .all_at(cell, Some([bottom, top].map(f64::from))))
                    .all(|it| it != Amendment::KeptOut)
            }
        };
        let span = |a: i32, b: i32| a.min(b) - (rules.width - 1) / 2..=a.max(b) + rules.width / 2;
        let (from, to) = (a.node.cell, b.node.cell);
        [a, b]
            .iter()
            .all(|end| self.floor_passed(end.node.cell, top, step_m) == Some(&end.floor))
            && span(from.row, to.row)
                .all(|row| span(from.col, to.col).all(|col| is_open(Cell::new(row, col))))
    }
}
