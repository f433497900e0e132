//! Ground as a body meets it. On a terrain, what a cell is depends on the floor that it is come to from.

use super::Ground;
use crate::geo::{Point, Spot};
use crate::grid::Cell;
use crate::grid::terrain::{Surface, TerrainFloor};
use crate::plan::cells_touched;

/// Bounds the work for a line of absurd length.
const MAX_LINE_CELLS: usize = 4000;
/// A body that is within this of a cell may or may not touch it.
const GRAZE_M: f64 = 0.04;
/// A body's floor is looked for this far round it.
const SEAT_M: f64 = 1.5;
/// Heights that differ by a hop and this much more are on two floors.
const HOP_SPARE_M: f64 = 0.5;

/// How a body gets into a cell, or why it does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::nav) enum Passage {
    Walked,
    /// By a jump, or by a drop that a jump would undo.
    Hopped,
    Wall,
    /// A drop or a hazard, or what may be one.
    Brink,
}

/// A cell, come to from beside it.
#[derive(Clone, Copy, Debug)]
pub(in crate::nav) struct Foothold {
    pub cell: Cell,
    /// None on a flat grid. At a wall or a brink, it is the floor that led there.
    pub floor: Option<TerrainFloor>,
    pub passage: Passage,
}

impl Foothold {
    pub fn y(&self) -> Option<f64> {
        self.floor.as_ref().map(TerrainFloor::height_m)
    }

    /// Its height, unless that is only a guess.
    pub fn sure_y(&self) -> Option<f64> {
        self.y().filter(|_| !self.floor.is_some_and(is_guess))
    }

    pub fn is_on_floor(&self) -> bool {
        matches!(self.passage, Passage::Walked | Passage::Hopped)
    }

    pub fn is_pool(&self) -> bool {
        self.floor.is_some_and(|it| !it.is_dry())
    }

    fn on(cell: Cell, floor: Option<TerrainFloor>) -> Self {
        Self {
            cell,
            floor,
            passage: Passage::Walked,
        }
    }
}

fn is_guess(floor: TerrainFloor) -> bool {
    floor.surface == Surface::Unknown
}

impl Ground {
    /// What the shape of the terrain makes of a step from `from` into `cell`.
    pub fn step(&self, from: Foothold, cell: Cell) -> Foothold {
        let Some(own) = from.floor else {
            return Foothold::on(cell, None);
        };
        let (body, column) = (&self.body, self.grid.column(cell));
        let mut held = column.iter().copied().filter(|it| it.holds(body));
        if let Some(floor) = (held.clone()).rfind(|it| is_guess(own) || own.joins(it, body)) {
            return Foothold::on(cell, Some(floor));
        }
        let under = self.grid.floor_under(cell, own.height_m() + body.climb_m());
        let under = under.filter(|it| it.has_room(own.height.max(it.height), body));
        let is_hop = |it: &&TerrainFloor| {
            let fall_m = own.height_m() - it.height_m();
            it.holds(body) && own.opens_to(it, body) && fall_m <= body.climb_m().min(body.drop_m)
        };
        // Ground that was painted or learned has no floor of its own.
        let is_painted =
            self.grid.is_passable(cell, true) && !column.iter().any(TerrainFloor::is_ground);
        let painted = TerrainFloor::level(own.height, f32::INFINITY, Surface::Unknown);
        let guess = held.find(|&it| is_guess(it));
        let is_rising = |it: &TerrainFloor| !it.surface.is_hazard() && it.height >= own.height;
        let (floor, passage) = match (
            under.filter(is_hop),
            guess.or(is_painted.then_some(painted)),
        ) {
            (Some(&floor), _) if !is_guess(floor) => (floor, Passage::Hopped),
            (_, Some(floor)) => (floor, Passage::Walked),
            _ if !column.is_empty() && under.is_none_or(is_rising) => (own, Passage::Wall),
            _ => (own, Passage::Brink),
        };
        Foothold {
            passage,
            ..Foothold::on(cell, Some(floor))
        }
    }

    /// A spot with no height is on the floor that the character would come to by going straight there.
    pub fn foothold_at(&self, spot: impl Into<Spot>) -> Foothold {
        let (spot, has_floors) = (spot.into(), self.grid.floors().is_some());
        let cell = self.grid.cell_at(spot.at);
        match (spot.y.filter(|_| has_floors), self.here) {
            (Some(y), _) => {
                let floor = TerrainFloor::level(y as f32, f32::INFINITY, Surface::Ground);
                self.step(Foothold::on(cell, Some(floor)), cell)
            }
            (None, Some(here)) => {
                let way = self.footholds_from(here, self.grid.centre(here.cell), spot.at);
                let last = way.last().unwrap_or(here);
                Foothold { cell, ..last }
            }
            (None, None) => Foothold::on(cell, None),
        }
    }

    /// `point`, with the height at which a straight walk from `from` comes to it.
    pub fn spot_after(&self, from: impl Into<Spot>, point: Point) -> Spot {
        let last = self
            .grid
            .floors()
            .and_then(|_| self.footholds_along(from, point).last());
        Spot::new(point, last.and_then(|foothold| foothold.y()))
    }

    /// Whether the terrain lets a body go straight from one to the other with no jump or drop.
    pub fn is_plain_walk(&self, from: impl Into<Spot>, to: Point) -> bool {
        self.grid.floors().is_none()
            || (self.footholds_along(from, to).skip(1)).all(|it| it.passage == Passage::Walked)
    }

    /// Whether `stand` is on the floor of `spot`, as far as is known.
    pub fn is_level(&self, foothold: Foothold, spot: Spot) -> bool {
        let spot = Spot::new(
            spot.at,
            spot.y.and_then(|_| self.foothold_at(spot).sure_y()),
        );
        spot.is_level_with(foothold.sure_y(), self.body.climb_m() + HOP_SPARE_M)
    }

    pub fn footholds_along(
        &self,
        from: impl Into<Spot>,
        to: Point,
    ) -> impl Iterator<Item = Foothold> {
        let from = from.into();
        self.footholds_from(self.foothold_at(from), from.at, to)
    }

    fn footholds_from(
        &self,
        mut last: Foothold,
        from: Point,
        to: Point,
    ) -> impl Iterator<Item = Foothold> {
        let cells = cells_touched(&self.grid, from, to).take(MAX_LINE_CELLS);
        cells.map(move |cell| {
            if cell != last.cell {
                last = self.step(last, cell);
            }
            last
        })
    }

    /// The cells within `reach_m` of `spot`, each come to from the one on its inner side.
    pub fn footholds_round(&self, spot: impl Into<Spot>, reach_m: f64) -> Vec<Foothold> {
        let spot = spot.into();
        let middle = self.foothold_at(spot);
        let cells = self.cells_near(spot.at, reach_m);
        let mut footholds = Vec::from_iter(cells.map(|cell| Foothold { cell, ..middle }));
        let (Some(_), [low, .., high]) = (middle.floor, &footholds[..]) else {
            return footholds;
        };
        let (low, high, own) = (low.cell, high.cell, middle.cell);
        let outward = |own: i32, low: i32, high: i32| (own..=high).chain((low..own).rev());
        let index = |cell: Cell| {
            ((cell.row - low.row) * (high.col - low.col + 1) + cell.col - low.col) as usize
        };
        for row in outward(own.row, low.row, high.row) {
            for col in outward(own.col, low.col, high.col) {
                let (cell, rows, cols) = (Cell::new(row, col), own.row - row, own.col - col);
                let inner = match rows.abs() > cols.abs() {
                    true => cell.offset(rows.signum(), 0),
                    false => cell.offset(0, cols.signum()),
                };
                if cell != own {
                    footholds[index(cell)] = self.step(footholds[index(inner)], cell);
                }
            }
        }
        footholds
    }

    /// The floor nearest to feet at `spot`; with no height, the highest that is nearest to it.
    ///
    /// A body can stand with its middle over a brink, so its own column need not hold its floor.
    pub fn seat(&self, spot: Spot) -> Option<Foothold> {
        let footholds = self.cells_near(spot.at, SEAT_M).flat_map(|cell| {
            let held = self.grid.column(cell).iter().rev();
            let held = held.filter(|it| it.holds(&self.body));
            held.map(move |&floor| Foothold::on(cell, Some(floor)))
        });
        let gap_m = |it: &Foothold| {
            let rise_m = spot.y.zip(it.y()).map_or(0.0, |(y, floor_m)| y - floor_m);
            libm::hypot(self.gap_m(it.cell, spot.at), rise_m)
        };
        footholds.min_by(|a, b| gap_m(a).total_cmp(&gap_m(b)))
    }

    /// The character is known to have come to `spot`, by a ride or a leap.
    pub fn place(&mut self, spot: Spot) {
        self.here = self.seat(spot).or(self.here);
    }

    /// The level distance from `point` to the nearest part of `cell`.
    pub fn gap_m(&self, cell: Cell, point: Point) -> f64 {
        self.nearest_in_cell(self.grid.centre(cell), point)
            .distance(point)
    }

    /// Where a body at `at` comes down if its feet are at `feet_m`. A wall keeps it where it is.
    pub fn support_m(&self, at: Point, feet_m: f64) -> Option<f64> {
        let under = self.cells_near(at, self.body.radius_m - GRAZE_M);
        let supports =
            under.filter_map(|cell| self.floor_below_m(cell, feet_m).unwrap_or(Some(feet_m)));
        supports.reduce(f64::max)
    }

    /// The same for a body that may slide down the walls beside it.
    pub fn landing_m(&self, at: Point, feet_m: f64) -> Option<f64> {
        let under = self.cells_near(at, self.body.radius_m - GRAZE_M);
        let floors = under.filter_map(|cell| self.floor_below_m(cell, feet_m)?);
        floors.reduce(f64::max)
    }

    /// `None` for a wall, and `Some(None)` for what will not hold the body.
    fn floor_below_m(&self, cell: Cell, feet_m: f64) -> Option<Option<f64>> {
        let under = self.grid.floor_under(cell, feet_m + self.body.step_m);
        match under.filter(|it| it.has_room(it.height.max(feet_m as f32), &self.body)) {
            Some(floor) => Some(floor.holds(&self.body).then(|| floor.height_m())),
            None => self.grid.column(cell).is_empty().then_some(None),
        }
    }

    /// Whether a body at `at`, taken as a square, would touch a wall of the terrain.
    pub fn catches(&self, at: Point) -> bool {
        let round = self.footholds_round(at, self.body.radius_m + GRAZE_M);
        round.iter().any(|it| it.passage == Passage::Wall)
    }

    /// Whether a position near `at` could as well be on a floor above or below the character's.
    pub fn has_other_floor_near(&self, at: Point, reach_m: f64) -> bool {
        let own = Spot::new(at, self.floor_y());
        let mut floors = self
            .cells_near(at, reach_m)
            .flat_map(|it| self.grid.column(it));
        floors
            .any(|it| it.is_ground() && !own.is_level_with(Some(it.height_m()), self.body.height_m))
    }
}
