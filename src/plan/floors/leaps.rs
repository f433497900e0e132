//! The jumps and drops that a body can be relied on to make.

use super::draft::{DraftFloor, Move, PatchDraft, Setting, beside};
use super::graph::{Edge, EdgeKind, square};
use crate::grid::Cell;
use crate::grid::terrain::{MadeFrom, Surface};
use crate::plan::LeapKind;
use crate::plan::obstacles::Amendment;
use crate::plan::search::costs::{CELL, Cost};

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
        let (rules, stand) = (self.setting.rules, &self.stands[from]);
        let (mut to, mut steps, kind) = (1..=rules.leap_cells).find_map(|steps| {
            let mut column = self.column(beside(stand.node.cell, way, steps)).rev();
            column.find_map(|to| {
                let kind = rules.leap(&stand.floor, &self.stands[to].floor)?;
                (self.is_passable(to) && self.is_clear(stand, &self.stands[to]))
                    .then_some((to, steps, kind))
            })
        })?;
        if rules.made_from == MadeFrom::Navmesh {
            self.walked(from, way + 2)?;
            while !self.is_sure_landing(stand, to, way) {
                (to, steps) = (self.walked(to, way)?, steps + 1);
                let is_near = steps + rules.rim_cells <= rules.halo();
                (is_near && self.is_clear(stand, &self.stands[to])).then_some(())?;
            }
            (rules.leap(&stand.floor, &self.stands[to].floor) == Some(kind)).then_some(())?;
        }
        let fall_m = stand.floor.height_m() - self.stands[to].floor.height_m();
        let (kind, extra) = rules.price(kind, steps, fall_m);
        Some(self.moved([from, to], kind, extra + (steps - 1) as Cost * CELL))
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
    /// on the rim. A landing is clear of every such rim, and has floor all round it to stop on.
    fn is_sure_landing(&self, from: &DraftFloor, to: usize, way: usize) -> bool {
        let (rules, landing) = (self.setting.rules, &self.stands[to]);
        let has_room = (0..4).all(|side| {
            (self.round(to, side)).is_some_and(|all| all.iter().all(|&it| self.is_passable(it)))
        });
        let has_run_out = || {
            self.walked(to, way)
                .and_then(|it| self.walked(it, way))
                .is_some()
        };
        let reach = rules.rim_cells - 1;
        let between = landing.floor.height + (2.0 * rules.body.step_m) as f32
            ..from.floor.height + rules.body.step_m as f32;
        let has_rim =
            |cell| (self.floors.column(cell).iter()).any(|it| between.contains(&{ it.height }));
        let is_jump = rules.leap(&from.floor, &landing.floor) == Some(LeapKind::Jump);
        has_room
            && has_run_out()
            && (is_jump
                || !square(landing.node.cell.offset(-reach, -reach), 2 * reach + 1).any(has_rim))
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
                    || floor.surface == Surface::Ground && grid.is_passable(cell, false))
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
