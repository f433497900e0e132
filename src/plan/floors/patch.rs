//! Works out the costs and the moves of a terrain's floors, a square of the map at a time.

use std::ops::Range;

use super::graph::{Edge, FloorNode, SPOTS, Sheet, Tread};
use super::pruning::prune;
use super::rules::Rules;
use crate::grid::terrain::{FLOOR_TILE, FloorMap, MadeFrom, Surface, TerrainFloor};
use crate::grid::{Cell, Grid, Terrain};
use crate::plan::obstacles::{Amendment, Amendments};
use crate::plan::search::costs::{CELL, CellFooting, Cost};
use crate::plan::search::moves::{CellMoves, MIXED_GROUND, OFFSETS};

/// The side of the square that is worked out at a time, in cells.
pub(super) const PATCH: i32 = 2 * FLOOR_TILE;
const NO_LINK: u32 = u32::MAX;

/// All that a terrain's graph depends on.
#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    pub rules: &'a Rules,
    pub floors: &'a FloorMap,
    pub grid: &'a Grid,
    pub closed: &'a Amendments,
    /// Unknown cells that may be crossed, in order.
    pub opened: &'a [Cell],
}

/// The graph within one square: the sheets of each of its tiles.
pub(super) struct Patch([Vec<Sheet>; 4]);

impl Patch {
    pub fn new(setting: Setting, corner: Cell) -> Self {
        let mut draft = PatchDraft::new(setting, corner);
        draft.link();
        draft.spread_margins();
        draft.make_room();
        Self(
            [0, 1, 2, 3].map(|tile| {
                draft.sheets(corner.offset(tile / 2 * FLOOR_TILE, tile % 2 * FLOOR_TILE))
            }),
        )
    }

    /// Those of the tile that holds `cell`.
    #[inline]
    pub fn sheets(&self, cell: Cell) -> &[Sheet] {
        let half = |index: i32| usize::from(index & FLOOR_TILE != 0);
        &self.0[half(cell.row) * 2 + half(cell.col)]
    }
}

/// The cells of a square, row by row.
pub(super) fn square(corner: Cell, side: i32) -> impl Iterator<Item = Cell> {
    (0..side).flat_map(move |rows| (0..side).map(move |cols| corner.offset(rows, cols)))
}

fn beside(cell: Cell, way: usize, steps: i32) -> Cell {
    Cell::new(
        cell.row + OFFSETS[way].0 * steps,
        cell.col + OFFSETS[way].1 * steps,
    )
}

/// A floor that the body can stand on.
struct DraftFloor {
    node: FloorNode,
    floor: TerrainFloor,
    /// The stand that is walked to on each side, whether or not it is closed.
    links: [u32; 4],
    footing: CellFooting,
}

/// A square and its halo.
struct PatchDraft<'a> {
    setting: Setting<'a>,
    corner: Cell,
    side: i32,
    /// The first stand of each column.
    starts: Vec<u32>,
    stands: Vec<DraftFloor>,
}

impl<'a> PatchDraft<'a> {
    fn new(setting: Setting<'a>, corner: Cell) -> Self {
        let Setting {
            rules,
            floors,
            grid,
            ..
        } = setting;
        let (corner, side) = (
            corner.offset(-rules.halo(), -rules.halo()),
            PATCH + 2 * rules.halo(),
        );
        let cells = (side * side) as usize;
        let (mut starts, mut stands) = (Vec::with_capacity(cells + 1), Vec::with_capacity(cells));
        for cell in square(corner, side) {
            starts.push(stands.len() as u32);
            for (storey, &floor) in (0..).zip(floors.column(cell)) {
                let terrain = grid.terrain(cell);
                if floor.holds(&rules.body) && terrain != Some(Terrain::Blocked) {
                    let is_unknown = terrain == Some(Terrain::Unknown);
                    stands.push(DraftFloor {
                        node: FloorNode { cell, storey },
                        floor,
                        links: [NO_LINK; 4],
                        footing: CellFooting {
                            wall: 0,
                            ground: if is_unknown { CellFooting::UNKNOWN } else { 0 },
                        },
                    });
                }
            }
        }
        starts.push(stands.len() as u32);
        Self {
            setting,
            corner,
            side,
            starts,
            stands,
        }
    }

    fn place(&self, cell: Cell) -> Option<usize> {
        let (row, col) = (cell.row - self.corner.row, cell.col - self.corner.col);
        let span = 0..self.side;
        (span.contains(&row) && span.contains(&col)).then(|| (row * self.side + col) as usize)
    }

    fn column(&self, cell: Cell) -> Range<usize> {
        (self.place(cell)).map_or(0..0, |at| {
            self.starts[at] as usize..self.starts[at + 1] as usize
        })
    }

    fn linked(&self, index: usize, way: usize) -> Option<usize> {
        let link = self.stands[index].links[way % 4];
        (link != NO_LINK).then_some(link as usize)
    }

    /// The two sides and the corner between them, if both ways round lead to that same corner.
    fn round(&self, index: usize, way: usize) -> Option<[usize; 3]> {
        let (first, second) = (self.linked(index, way)?, self.linked(index, way + 1)?);
        let corner = self.linked(first, way + 1)?;
        (self.linked(second, way) == Some(corner)).then_some([first, second, corner])
    }

    /// Floors are matched from the top, so one of unknown height joins the highest beside it.
    fn link(&mut self) {
        let body = &self.setting.rules.body;
        for index in (0..self.stands.len()).rev() {
            for way in 0..2 {
                let (cell, floor) = (self.stands[index].node.cell, self.stands[index].floor);
                let joins = |&other: &usize| {
                    let DraftFloor {
                        floor: its, links, ..
                    } = &self.stands[other];
                    let is_guess =
                        floor.surface == Surface::Unknown || its.surface == Surface::Unknown;
                    links[way + 2] == NO_LINK && (is_guess || floor.joins(its, body))
                };
                if let Some(other) = self.column(beside(cell, way, 1)).rfind(joins) {
                    self.stands[index].links[way] = other as u32;
                    self.stands[other].links[way + 2] = index as u32;
                }
            }
        }
    }

    /// The floor at `cell` that a body passes over with its feet at `feet`, or up to `reach_m` higher.
    fn floor_passed(&self, cell: Cell, feet: f32, reach_m: f64) -> Option<&'a TerrainFloor> {
        let column = self.setting.floors.column(cell);
        let floor = column
            .iter()
            .rfind(|floor| floor.foot() <= feet + reach_m as f32)?;
        floor
            .has_room(feet.max(floor.height), &self.setting.rules.body)
            .then_some(floor)
    }

    /// The margin that is owed to what ends a floor on one side.
    fn margin_to(&self, stand: &DraftFloor, way: usize) -> u8 {
        let Setting {
            rules,
            floors,
            grid,
            ..
        } = self.setting;
        let (body, feet) = (&rules.body, stand.floor.height);
        let reach = if rules.made_from == MadeFrom::Navmesh {
            rules.leap_cells
        } else {
            1
        };
        let mut ahead = (1..=reach).map(|steps| beside(stand.node.cell, way, steps));
        let Some(cell) = ahead.find(|&cell| !floors.ids(cell).is_empty()) else {
            return match rules.made_from {
                MadeFrom::Columns if !floors.contains(beside(stand.node.cell, way, 1)) => 0,
                MadeFrom::Level => rules.drop_margin,
                _ => rules.costs.margin,
            };
        };
        let Some(floor) = self.floor_passed(cell, feet, body.climb_m()) else {
            let is_overhang = rules.made_from == MadeFrom::Level
                && floors.column(cell)[0].height > feet + body.height_m as f32
                && floors.column(cell)[0].is_ground();
            return if is_overhang {
                rules.drop_margin
            } else {
                rules.costs.margin
            };
        };
        let is_next = cell == beside(stand.node.cell, way, 1) && grid.is_passable(cell, true);
        let way_back_m = if floor.is_ground() {
            body.climb_m()
        } else {
            body.step_m
        };
        match () {
            () if floor.surface.is_hazard() || f64::from(feet - floor.height) > way_back_m => {
                rules.drop_margin
            }
            // A step that is jumped is a way on, and no wall.
            () if floor.is_ground() && is_next => 0,
            () => rules.costs.margin,
        }
    }

    fn is_closed(&self, cell: Cell, floor: &TerrainFloor) -> bool {
        let closed = self.setting.closed;
        !closed.is_empty() && closed.at(cell, Some(floor.height_m())).is_some()
    }

    /// What is closed leaves the other margins where they were, so that it never lowers a cost.
    fn spread_margins(&mut self) {
        let rules = self.setting.rules;
        let frontier =
            self.spread(|stand| u8::from(stand.footing.is_unknown()) * rules.costs.frontier_margin);
        let walls = self.spread(|stand| {
            let is_end = |&way: &usize| {
                stand.links[way] == NO_LINK && self.place(beside(stand.node.cell, way, 1)).is_some()
            };
            let ends = (0..4)
                .filter(is_end)
                .map(|way| self.margin_to(stand, way).saturating_sub(1));
            let own = u8::from(self.is_closed(stand.node.cell, &stand.floor)) * rules.costs.margin;
            ends.fold(own, u8::max)
        });
        for index in 0..self.stands.len() {
            let DraftFloor {
                node,
                floor,
                footing,
                ..
            } = &self.stands[index];
            let may_cross =
                || rules.allow_unknown || self.setting.opened.binary_search(&node.cell).is_ok();
            let ground = match () {
                () if self.is_closed(node.cell, floor) => CellFooting::BLOCKED,
                () if !footing.is_unknown() => frontier[index],
                () if may_cross() => CellFooting::UNKNOWN,
                () => CellFooting::CLOSED,
            };
            self.stands[index].footing = CellFooting {
                wall: walls[index],
                ground,
            };
        }
    }

    /// For each stand, the most that any has of `own`, less the steps from that one.
    fn spread(&self, own: impl Fn(&DraftFloor) -> u8) -> Vec<u8> {
        let mut values = Vec::from_iter(self.stands.iter().map(own));
        let mut due = Vec::from_iter((0..values.len()).filter(|&index| values[index] > 1));
        let mut next = 0;
        while let Some(&index) = due.get(next) {
            for other in (0..4).filter_map(|way| self.linked(index, way)) {
                if values[other] + 1 < values[index] {
                    values[other] = values[index] - 1;
                    due.push(other);
                }
            }
            next += 1;
        }
        values
    }

    /// Blocks the stands round which the body's square does not fit. Each pass widens it by a cell.
    fn make_room(&mut self) {
        for pass in 0..self.setting.rules.width as usize - 1 {
            let widened = |index: usize| {
                let others = self
                    .round(index, pass % 2 * 2)?
                    .map(|other| self.stands[other].footing);
                let own = self.stands[index].footing;
                let wall = others.iter().map(|it| it.wall).fold(own.wall, u8::max);
                (!others.iter().any(|it| it.is_blocked())).then_some(CellFooting { wall, ..own })
            };
            let footings = Vec::from_iter((0..self.stands.len()).map(widened));
            for (stand, footing) in self.stands.iter_mut().zip(footings) {
                stand.footing = footing.unwrap_or(Tread::NONE.footing);
            }
        }
    }

    fn sheets(&self, corner: Cell) -> Vec<Sheet> {
        let (mut sheets, mut drafts) = (Vec::new(), Vec::new());
        for index in square(corner, FLOOR_TILE).flat_map(|cell| self.column(cell)) {
            let DraftFloor { node, footing, .. } = &self.stands[index];
            if footing.is_passable() {
                let (storey, spot) = (node.storey as usize, usize::from(node.spot()));
                if storey >= sheets.len() {
                    sheets.reserve_exact(storey + 1 - sheets.len());
                    sheets.resize(storey + 1, Sheet::EMPTY);
                    drafts.resize(storey + 1, ([0; SPOTS], Vec::new()));
                }
                let (cheaper, edges) = &mut drafts[storey];
                (sheets[storey].treads[spot], cheaper[spot]) = self.tread(index, edges);
            }
        }
        for (sheet, (cheaper, edges)) in sheets.iter_mut().zip(&drafts) {
            sheet.set_edges(edges);
            prune(sheet, cheaper);
        }
        sheets
    }

    /// That of a passable stand, and its sides that are worth stepping aside to.
    fn tread(&self, index: usize, edges: &mut Vec<Edge>) -> (Tread, CellMoves) {
        let (stand, known, costs) = (&self.stands[index], edges.len(), &self.setting.rules.costs);
        let (own, (for_wall, for_frontier)) = (stand.footing, costs.worth_avoiding());
        let is_open = |&other: &usize| self.stands[other].footing.is_passable();
        let (mut moves, mut dearer, mut cheaper) = (0, 0, 0);
        for way in 0..8 {
            let to = match way {
                0..4 => self.linked(index, way).filter(is_open),
                _ => {
                    (self.round(index, way).filter(|all| all.iter().all(is_open))).map(|all| all[2])
                }
            };
            let Some(to) = to.map(|to| &self.stands[to]) else {
                edges.extend((way < 4).then(|| self.leap(stand, way)).flatten());
                continue;
            };
            let its = to.footing;
            if to.node.storey == stand.node.storey {
                moves |= 1 << way;
            } else {
                let cost = costs.step(its, way >= 4);
                edges.push(Edge {
                    from: stand.node,
                    to: to.node,
                    cost,
                    leap: None,
                });
            }
            // An edge loses the ties that a plain move would win, so no turn is ruled out by one.
            if to.node.storey != stand.node.storey || its.is_unknown() != own.is_unknown() {
                dearer = MIXED_GROUND;
            } else if way < 4 && (its.wall > own.wall || its.ground > own.ground) {
                dearer |= 1 << way;
            } else if way < 4
                && (for_wall && its.wall < own.wall || for_frontier && its.ground < own.ground)
            {
                cheaper |= u8::from(!own.is_unknown()) << way;
            }
        }
        let flags = if edges.len() > known {
            Tread::HAS_EDGES
        } else {
            0
        };
        (
            Tread {
                footing: own,
                moves,
                useful: moves,
                dearer,
                flags,
            },
            cheaper,
        )
    }

    /// The nearest jump or drop from `stand`, straight along a row or a column.
    fn leap(&self, stand: &DraftFloor, way: usize) -> Option<Edge> {
        let rules = self.setting.rules;
        (1..=rules.leap_cells).find_map(|steps| {
            let column = &self.stands[self.column(beside(stand.node.cell, way, steps))];
            column.iter().rev().find_map(|to| {
                let (kind, extra) = rules.leap(&stand.floor, &to.floor)?;
                (to.footing.is_passable() && self.is_clear(stand, to)).then(|| Edge {
                    from: stand.node,
                    to: to.node,
                    cost: rules.costs.straight(to.footing) + (steps - 1) as Cost * CELL + extra,
                    leap: Some(kind),
                })
            })
        })
    }

    /// Whether the body can cross from `a` to `b` at the height of the higher, over nothing
    /// worse than either or beyond its jump, and be over each at its own end.
    fn is_clear(&self, a: &DraftFloor, b: &DraftFloor) -> bool {
        let Setting {
            rules,
            floors,
            grid,
            ..
        } = self.setting;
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
                    && floors.ids(cell).is_empty()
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
