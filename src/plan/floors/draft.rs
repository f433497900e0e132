//! Works out which floors of a patch the body can stand on, how they join, and what each costs.

use std::ops::Range;

use super::graph::{Edge, FloorNode, MOST_STOREYS, PATCH, Tread};
use super::links::FloorLinks;
use super::rules::Rules;
use crate::grid::square;
use crate::grid::terrain::{FloorMap, FloorWindow, MadeFrom, Surface, TerrainFloor};
use crate::grid::{Cell, Grid, Terrain};
use crate::plan::obstacles::Amendments;
use crate::plan::search::costs::CellFooting;
use crate::plan::search::moves::OFFSETS;

const NO_LINK: u32 = u32::MAX;

/// All that a terrain's graph depends on.
#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    pub rules: &'a Rules,
    pub floors: &'a FloorMap,
    pub grid: &'a Grid,
    pub links: &'a FloorLinks,
    pub closed: &'a Amendments,
    /// Unknown cells that may be crossed, in order.
    pub opened: &'a [Cell],
}

pub(super) fn beside(cell: Cell, way: usize, steps: i32) -> Cell {
    Cell::new(
        cell.row + OFFSETS[way].0 * steps,
        cell.col + OFFSETS[way].1 * steps,
    )
}

/// A floor that the body can stand on.
pub(super) struct DraftFloor {
    pub node: FloorNode,
    pub floor: TerrainFloor,
    /// The stand that is walked to on each side, whether or not it is closed.
    links: [u32; 4],
    pub footing: CellFooting,
}

/// An edge, and the two stands that it is between.
#[derive(Clone, Copy)]
pub(super) struct Move {
    pub from: usize,
    pub to: usize,
    pub edge: Edge,
}

/// A patch and its halo.
pub(super) struct PatchDraft<'a> {
    pub setting: Setting<'a>,
    pub floors: FloorWindow,
    corner: Cell,
    side: i32,
    /// The first stand of each column.
    starts: Vec<u32>,
    pub stands: Vec<DraftFloor>,
}

impl<'a> PatchDraft<'a> {
    pub fn new(setting: Setting<'a>, corner: Cell) -> Self {
        let Setting { rules, grid, .. } = setting;
        let seen = rules.halo() + rules.leap_cells;
        let far = PATCH - 1 + seen;
        let floors =
            (setting.floors).window([corner.offset(-seen, -seen), corner.offset(far, far)]);
        let (corner, side) = (
            corner.offset(-rules.halo(), -rules.halo()),
            PATCH + 2 * rules.halo(),
        );
        let cells = (side * side) as usize;
        let (mut starts, mut stands) = (Vec::with_capacity(cells + 1), Vec::with_capacity(cells));
        for cell in square(corner, side) {
            starts.push(stands.len() as u32);
            for (storey, &floor) in (0..MOST_STOREYS).zip(floors.column(cell)) {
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
        let mut draft = Self {
            setting,
            floors,
            corner,
            side,
            starts,
            stands,
        };
        draft.link();
        draft.spread_margins();
        draft.make_room();
        draft
    }

    /// That of the patch, without its halo.
    pub fn own_corner(&self) -> Cell {
        let halo = self.setting.rules.halo();
        self.corner.offset(halo, halo)
    }

    fn place(&self, cell: Cell) -> Option<usize> {
        let (row, col) = (cell.row - self.corner.row, cell.col - self.corner.col);
        let span = 0..self.side;
        (span.contains(&row) && span.contains(&col)).then(|| (row * self.side + col) as usize)
    }

    pub fn column(&self, cell: Cell) -> Range<usize> {
        (self.place(cell)).map_or(0..0, |at| {
            self.starts[at] as usize..self.starts[at + 1] as usize
        })
    }

    pub fn linked(&self, index: usize, way: usize) -> Option<usize> {
        let link = self.stands[index].links[way % 4];
        (link != NO_LINK).then_some(link as usize)
    }

    /// The two sides and the corner between them, if both ways round lead to that same corner.
    pub fn round(&self, index: usize, way: usize) -> Option<[usize; 3]> {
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
    pub fn floor_passed(&self, cell: Cell, feet: f32, reach_m: f64) -> Option<&TerrainFloor> {
        let column = self.floors.column(cell);
        let floor = column
            .iter()
            .rfind(|floor| floor.foot() <= feet + reach_m as f32)?;
        floor
            .has_room(feet.max(floor.height), &self.setting.rules.body)
            .then_some(floor)
    }

    /// The margin that is owed to what ends a floor on one side.
    fn margin_to(&self, stand: &DraftFloor, way: usize) -> u8 {
        let (Setting { rules, grid, .. }, floors) = (self.setting, &self.floors);
        let (body, feet) = (&rules.body, stand.floor.height);
        let reach = if rules.made_from == MadeFrom::Navmesh {
            rules.leap_cells
        } else {
            1
        };
        let mut ahead = (1..=reach).map(|steps| beside(stand.node.cell, way, steps));
        let Some(cell) = ahead.find(|&cell| !floors.column(cell).is_empty()) else {
            return match rules.made_from {
                MadeFrom::Columns if grid.terrain(beside(stand.node.cell, way, 1)).is_none() => 0,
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

    pub fn is_closed(&self, cell: Cell, floor: &TerrainFloor) -> bool {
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
                () if !floor.is_dry() => CellFooting::SWUM,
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
}
