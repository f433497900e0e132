//! What a body finds under and over it on a terrain.

use super::world::{Feet, TOUCH_M, Under, World};
use crate::geo::{Point, Spot};
use crate::grid::terrain::{MadeFrom, Surface, TerrainFloor};
use crate::grid::{Cell, Terrain};

/// A navmesh leaves out the face of a ledge and a body's radius on each side, up to this wide.
const FACE_M: f64 = 2.0;
const SIDES: [(i32, i32); 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];

/// The floor that carries a body, and the lowest ceiling over any part of it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Support {
    pub floor: TerrainFloor,
    pub ceiling_m: f64,
    cell: Cell,
}

impl World {
    pub(super) fn standing(&self, height_m: f64) -> Feet {
        Feet {
            height_m,
            reach_m: height_m + self.shape.body.step_m,
        }
    }

    pub(super) fn under(&self, cell: Cell, feet: Feet) -> Under {
        let mut doorways = self.doorways.iter().filter(|it| it.0 == cell);
        if let Some(&(_, floor)) = doorways.find(|(_, floor)| {
            floor.height_m() <= feet.reach_m
                && floor.has_room(feet.height_m as f32, &self.shape.body)
        }) {
            return Under::Floor(floor);
        }
        let (column, is_wall) = (self.grid.column(cell), self.is_wall(cell));
        let made_from = self.grid.floors().map(|floors| floors.made_from());
        if column.is_empty() || is_wall && column.iter().any(TerrainFloor::is_ground) {
            return match made_from.filter(|_| is_wall && column.is_empty()) {
                Some(MadeFrom::Level) => Under::Abyss,
                Some(MadeFrom::Navmesh) if self.is_face(cell, feet) => Under::Level,
                _ if is_wall && !self.is_drop(cell) => Under::Solid,
                _ => Under::Level,
            };
        }
        let has_room = |floor: &&TerrainFloor| {
            floor.has_room(floor.height.max(feet.height_m as f32), &self.shape.body)
        };
        let floor = self.grid.floor_under(cell, feet.reach_m).filter(has_room);
        floor.map_or(Under::Solid, |&floor| Under::Floor(floor))
    }

    /// Whether the empty column at `cell` lies between the top and the bottom of a ledge.
    fn is_face(&self, cell: Cell, feet: Feet) -> bool {
        let body = &self.shape.body;
        let beside = |(rows, cols): (i32, i32)| {
            let steps = 1..=(FACE_M / self.grid.cell_size()).min(16.0) as i32;
            let mut cells = steps.map(|steps| cell.offset(rows * steps, cols * steps));
            let cell = cells.find(|&cell| !self.grid.column(cell).is_empty())?;
            self.grid.floor_under(cell, feet.reach_m + body.jump_m)
        };
        (0..2).any(|side| {
            let ends = beside(SIDES[side]).zip(beside(SIDES[side + 2]));
            ends.is_some_and(|(a, b)| f64::from(a.step_to(b)) > body.step_m)
        })
    }

    fn all_under(&self, at: Point, feet: Feet) -> impl Iterator<Item = (Cell, Under)> {
        let cells = self.cells_round(at);
        let touched = cells.filter(move |&cell| self.overlap(cell, at).1 > TOUCH_M);
        touched.map(move |cell| (cell, self.under(cell, feet)))
    }

    /// The highest floor that any part of a body at `at` is over.
    pub(super) fn support(&self, at: Point, feet: Feet) -> Option<Support> {
        self.grid.floors()?;
        // The rim that a navmesh leaves out carries a body until its middle is past that.
        let own = self.grid.cell_at(at);
        let is_on_rim = self.is_wall(own) && self.under(own, feet) == Under::Level;
        let is_far_down =
            |floor: TerrainFloor| floor.height_m() < feet.height_m - self.shape.body.step_m;
        let supports = self
            .all_under(at, feet)
            .filter_map(|(cell, under)| match under {
                Under::Floor(floor) if is_on_rim && is_far_down(floor) && !self.is_drop(own) => {
                    None
                }
                Under::Floor(floor) => Some(Support {
                    floor,
                    ceiling_m: floor.ceiling.into(),
                    cell,
                }),
                _ => None,
            });
        let rank = |it: &Support| (it.floor.height, it.floor.is_ground());
        supports.reduce(|a, b| Support {
            ceiling_m: a.ceiling_m.min(b.ceiling_m),
            ..if rank(&b) > rank(&a) { b } else { a }
        })
    }

    /// Whether a body at `at` is in the terrain's own water, or off the edge of its world.
    pub(super) fn is_in_peril(&self, at: Point, feet: Feet) -> bool {
        match self.support(at, feet) {
            Some(Support { floor, .. }) => {
                let sinks = !floor.is_dry() && self.shape.body.swim_speed == 0.0;
                (floor.surface.is_hazard() || sinks) && feet.height_m <= floor.height_m()
            }
            None => {
                self.grid.floors().is_some()
                    && self.all_under(at, feet).all(|it| it.1 == Under::Abyss)
            }
        }
    }

    /// The way that a body slides down from `support`, if that is too steep to stand on.
    pub(super) fn downhill(&self, support: &Support) -> Option<Point> {
        let feet = self.standing(support.floor.height_m());
        let fall = |(rows, cols): (i32, i32)| {
            let fall_m = match self.under(support.cell.offset(rows, cols), feet) {
                Under::Floor(floor) => (feet.height_m - floor.height_m()).max(0.0),
                _ => 0.0,
            };
            Point::new(cols.into(), rows.into()) * fall_m
        };
        let way = || {
            SIDES
                .map(fall)
                .into_iter()
                .fold(Point::default(), |a, b| a + b)
        };
        (support.floor.surface == Surface::Steep).then(|| way().unit())
    }

    /// Each ground floor at `point` that a body fits on. A flat grid has at most one, of no height.
    pub fn places_at(&self, point: Point) -> Vec<Spot> {
        let column = self.grid.column(self.grid.cell_at(point));
        let ground = column
            .iter()
            .filter(|it| it.is_dry() && it.holds(&self.shape.body));
        let heights = ground.map(|floor| Some(floor.height_m()));
        let heights = heights.chain(column.is_empty().then_some(None));
        let places = heights.map(|y| Spot::new(point, y));
        places.filter(|&place| self.has_room_at(place)).collect()
    }

    /// The same on free ground only.
    pub fn free_places_at(&self, point: Point) -> Vec<Spot> {
        match self.grid.terrain_at(point) {
            Some(Terrain::Free) => self.places_at(point),
            _ => Vec::new(),
        }
    }
}
