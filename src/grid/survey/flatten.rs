//! Makes a flat grid of a survey: one floor to a column, and a wall wherever two cannot be stepped between.
//!
//! A cell is half a column wide, so that the brink of a cliff can be blocked and the ledge
//! behind it kept. Whole columns would cut many a steep hillside in two.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use ndarray::Array2;

use super::{Column, Floor, FloorKind, Survey};
use crate::config::BodyConfig;
use crate::geo::Point3;
use crate::grid::{Cell, Grid, Meta, Terrain};

const CELLS_A_COLUMN: i32 = 2;
/// The grid holds the columns within this many of the character...
const REACH: i32 = 288;
/// ...and a rim of unknown ground, by which a route can leave for a goal beyond it.
const RIM: i32 = 4;
/// Water is waded up to this share of the body's height.
const WADED_SHARE: f64 = 0.6;
/// A cave or a treetop gets a column only if the open ground is this many times further.
const SECOND_CHOICE_STEPS: u32 = 30;
/// A character that stands on no floor, as in deep water, is taken to come out within this many columns.
const STRAY: i32 = 8;
const SIDES: [Column; 4] = [[1, 0], [-1, 0], [0, 1], [0, -1]];

/// The grid of the floors that a character at `from` reaches first.
pub(crate) fn flatten(survey: &Survey, from: Point3, body: &BodyConfig, name: &str) -> Grid {
    let mut land = Land::round(survey, from, body);
    land.spread(land.floor_under(from).into_iter().collect());
    // Ground that is cut off from here may yet be joined to it by ground that is still unseen.
    land.spread(land.floors_on_frontier());
    land.to_grid(name)
}

struct Land<'a> {
    body: &'a BodyConfig,
    /// The south-west column. The arrays are indexed by x and z from there.
    corner: Column,
    floors: Array2<Option<&'a [Floor]>>,
    chosen: Array2<Option<Floor>>,
}

fn column_at(point: Point3) -> Column {
    [point.x, point.z].map(|metres| metres.round() as i32)
}

fn beside([x, z]: Column, [east, north]: Column) -> Column {
    [x + east, z + north]
}

impl<'a> Land<'a> {
    fn round(survey: &'a Survey, from: Point3, body: &'a BodyConfig) -> Self {
        let middle = column_at(from);
        let is_near = |column: &&Column| {
            (0..2).all(|axis| column[axis].abs_diff(middle[axis]) <= REACH as u32)
        };
        let (mut low, mut high) = (middle, middle);
        for column in survey.keys().filter(is_near) {
            low = [0, 1].map(|axis| low[axis].min(column[axis]));
            high = [0, 1].map(|axis| high[axis].max(column[axis]));
        }
        let corner = beside(low, [-RIM, -RIM]);
        let shape = [0, 1].map(|axis| (high[axis] - low[axis] + 1 + 2 * RIM) as usize);
        let floors = Array2::from_shape_fn(shape, |(x, z)| {
            let column = beside(corner, [x as i32, z as i32]);
            survey
                .get(&column)
                .filter(|_| is_near(&&column))
                .map(Vec::as_slice)
        });
        Self {
            body,
            corner,
            chosen: Array2::from_elem(shape, None),
            floors,
        }
    }

    fn index(&self, column: Column) -> [usize; 2] {
        // Past the west or the south edge it wraps, and is out of bounds all the same.
        [0, 1].map(|axis| (column[axis] - self.corner[axis]) as usize)
    }

    fn columns(&self) -> impl Iterator<Item = (Column, &'a [Floor])> {
        let at = |x: usize, z: usize| beside(self.corner, [x as i32, z as i32]);
        let all = self.floors.indexed_iter();
        all.filter_map(move |((x, z), floors)| Some((at(x, z), (*floors)?)))
    }

    /// `None` if it has not been seen.
    fn floors(&self, column: Column) -> Option<&'a [Floor]> {
        *self.floors.get(self.index(column))?
    }

    fn chosen(&self, column: Column) -> Option<Floor> {
        *self.chosen.get(self.index(column))?
    }

    /// The floors of `column` that can be stood on, each with its index.
    fn footholds(&self, column: Column) -> impl Iterator<Item = (usize, Floor)> {
        let floors = self.floors(column).unwrap_or_default().iter().copied();
        floors.enumerate().filter(|(_, floor)| {
            floor.kind != FloorKind::Harmful
                && floor.headroom_m >= self.body.height_m
                && floor.water_m <= WADED_SHARE * self.body.height_m
        })
    }

    /// Whether the character can go either way between these floors of neighbouring columns.
    fn joins(&self, a: Floor, b: Floor) -> bool {
        let most_m = self
            .body
            .climb_m()
            .min(self.body.drop_m.max(self.body.step_m));
        (a.height_m - b.height_m).abs() <= most_m && self.has_way(a, b)
    }

    fn has_way(&self, a: Floor, b: Floor) -> bool {
        a.ceiling_m().min(b.ceiling_m()) - a.height_m.max(b.height_m) >= self.body.height_m
    }

    fn is_open_ground(&self, column: Column, index: usize) -> bool {
        let floors = self.floors(column).unwrap_or_default();
        floors
            .iter()
            .rposition(|floor| floor.kind != FloorKind::Foliage)
            == Some(index)
    }

    /// The floor that the character is on. It may be in mid-jump, or lean out over an edge.
    fn floor_under(&self, from: Point3) -> Option<(Column, usize)> {
        let around = (-STRAY..=STRAY).flat_map(|x| (-STRAY..=STRAY).map(move |z| [x, z]));
        let floors = around
            .map(|step| beside(column_at(from), step))
            .flat_map(|column| {
                self.footholds(column).map(move |(index, floor)| {
                    let middle = Point3::new(column[0].into(), floor.height_m, column[1].into());
                    let below_m = from.y - floor.height_m;
                    let misfit_m = (below_m - self.body.jump_m).max(-below_m).max(0.0);
                    (
                        middle.ground().distance(from.ground())
                            + 2.0 * misfit_m
                            + 0.1 * below_m.abs(),
                        column,
                        index,
                    )
                })
            });
        let (_, column, index) = floors.min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some((column, index))
    }

    fn floors_on_frontier(&self) -> Vec<(Column, usize)> {
        let is_edge = |column: &Column| {
            SIDES
                .iter()
                .any(|&side| self.floors(beside(*column, side)).is_none())
        };
        let edges = self.columns().map(|(column, _)| column).filter(is_edge);
        edges
            .flat_map(|column| {
                self.footholds(column)
                    .map(move |(index, _)| (column, index))
            })
            .filter(|&(column, index)| self.is_open_ground(column, index))
            .collect()
    }

    /// Gives each column that has none the floor that is reached first from `seeds`.
    fn spread(&mut self, seeds: Vec<(Column, usize)>) {
        let mut next: BinaryHeap<_> = seeds.into_iter().map(|seed| Reverse((0, seed))).collect();
        while let Some(Reverse((steps, (column, index)))) = next.pop() {
            let (None, Some(floors)) = (self.chosen(column), self.floors(column)) else {
                continue;
            };
            let at = self.index(column);
            self.chosen[at] = Some(floors[index]);
            let others = SIDES.map(|side| beside(column, side));
            for other in others
                .into_iter()
                .filter(|&other| self.chosen(other).is_none())
            {
                for (its, _) in self
                    .footholds(other)
                    .filter(|&(_, floor)| self.joins(floors[index], floor))
                {
                    let more = if self.is_open_ground(other, its) {
                        1
                    } else {
                        SECOND_CHOICE_STEPS
                    };
                    next.push(Reverse((steps + more, (other, its))));
                }
            }
        }
    }

    /// Whether the part of `floor` that is next to the column `other` must be blocked.
    fn is_brink(&self, floor: Floor, other: Column) -> bool {
        let is_apart = |its: Floor| its.height_m <= floor.height_m && !self.joins(floor, its);
        let is_fall = |its: &Floor| {
            let is_low = floor.height_m - its.height_m > self.body.climb_m();
            (is_low || its.kind == FloorKind::Harmful) && self.has_way(floor, *its)
        };
        // A column with no floor at all is rock or an abyss, and the survey does not say which.
        let drops = |floors: &[Floor]| floors.is_empty() || floors.iter().any(is_fall);
        self.chosen(other).is_some_and(is_apart) || self.floors(other).is_some_and(drops)
    }

    fn to_grid(&self, name: &str) -> Grid {
        let meta = Meta {
            map_name: name.to_owned(),
            origin: Point3::new(
                f64::from(self.corner[0]) - 0.5,
                0.0,
                f64::from(self.corner[1]) - 0.5,
            ),
            cell_size: 1.0 / f64::from(CELLS_A_COLUMN),
            ..Meta::default()
        };
        let [cols, rows] = [0, 1].map(|axis| self.floors.shape()[axis] * CELLS_A_COLUMN as usize);
        let mut grid = Grid::filled(rows, cols, Terrain::Unknown, meta);
        for (column, _) in self.columns() {
            let [x, z] = self
                .index(column)
                .map(|index| index as i32 * CELLS_A_COLUMN);
            for [east, north] in [[0, 0], [1, 0], [0, 1], [1, 1]] {
                let cell = Cell::new(z + north, x + east);
                let [east, north] = [2 * east - 1, 2 * north - 1];
                let touched =
                    [[east, 0], [0, north], [east, north]].map(|step| beside(column, step));
                let floor = self.chosen(column);
                let is_free = floor
                    .is_some_and(|floor| !touched.iter().any(|&other| self.is_brink(floor, other)));
                grid.set(
                    cell,
                    if is_free {
                        Terrain::Free
                    } else {
                        Terrain::Blocked
                    },
                );
                if let Some(floor) = floor {
                    grid.set_height(cell, floor.height_m);
                }
            }
        }
        grid
    }
}
