//! The ground as it really is: the grid, and what the grid lacks.

use std::sync::Arc;

use super::random::fixed_share;
use crate::config::{BodyConfig, Config};
use crate::geo::{Point, Point3, Spot};
use crate::grid::terrain::{MadeFrom, Surface, TerrainFloor};
use crate::grid::{Cell, Grid, Terrain};

/// An overlap smaller than this is rounding.
pub(super) const TOUCH_M: f64 = 1e-6;
/// A navmesh already stops a body's radius short of its walls, so only this much of it is left.
const NAVMESH_RADIUS_M: f64 = 0.12;
const DOORWAY_M: f32 = 2.0;
/// Obstacles beyond this many push out the oldest.
const MAX_OBSTACLES: usize = 1000;

/// Something solid that the grid lacks: all within `radius_m` of a line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Obstacle {
    pub from: Point,
    pub to: Point,
    pub radius_m: f64,
    /// Whether a jump clears it.
    pub low: bool,
}

impl Obstacle {
    /// How far `point` is from its surface; negative inside.
    pub fn distance(&self, point: Point) -> f64 {
        point.distance(point.nearest_on(self.from, self.to)) - self.radius_m
    }
}

/// Unknown cells that are really walls.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HiddenWalls {
    pub seed: u64,
    pub share: f64,
    /// Where the character stood when they went up.
    pub spared: Point,
}

#[derive(Clone, Debug)]
pub(crate) struct World {
    pub grid: Arc<Grid>,
    pub hidden_walls: Option<HiddenWalls>,
    pub shape: BodyShape,
    /// Whether blocked cells are drops, which stop nothing.
    pub has_drops: bool,
    /// Deep water, each piece between two opposite corners.
    waters: Vec<[Point; 2]>,
    /// Likewise, each with the share of its speed that a body makes there.
    slow_grounds: Vec<([Point; 2], f64)>,
    obstacles: Vec<Obstacle>,
    /// Those that will go away, and when.
    leaving: Vec<(Obstacle, f64)>,
    /// The floor of each door that is open.
    pub(super) doorways: Vec<(Cell, TerrainFloor)>,
}

/// The body, as walls and steps meet it.
#[derive(Clone, Debug)]
pub(crate) struct BodyShape {
    pub body: BodyConfig,
    /// The radius that the grid's cells meet.
    pub radius_m: f64,
    is_square: bool,
}

impl BodyShape {
    pub fn of(config: &Config, grid: &Grid) -> Self {
        let is_navmesh = (grid.floors()).is_some_and(|it| it.made_from() == MadeFrom::Navmesh);
        Self {
            body: config.body.clone(),
            radius_m: match is_navmesh {
                true => config.body.radius_m.min(NAVMESH_RADIUS_M),
                false => config.body.radius_m,
            },
            is_square: config.simulator.square_body,
        }
    }
}

/// The height of a body's feet, and the highest that they get onto from there.
#[derive(Clone, Copy, Debug)]
pub(super) struct Feet {
    pub height_m: f64,
    pub reach_m: f64,
}

/// What is in one cell, at the height of a body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Under {
    Solid,
    Floor(TerrainFloor),
    /// Ground with no height of its own, as all of a flat grid's is.
    Level,
    Abyss,
}

/// The end of a move.
pub(super) struct Slide {
    pub position: Point,
    /// The way out of what was hit, if anything was.
    pub normal: Option<Point>,
}

impl World {
    pub fn new(grid: Arc<Grid>, config: &Config) -> Self {
        Self {
            shape: BodyShape::of(config, &grid),
            grid,
            hidden_walls: None,
            has_drops: false,
            waters: Vec::new(),
            slow_grounds: Vec::new(),
            obstacles: Vec::new(),
            leaving: Vec::new(),
            doorways: Vec::new(),
        }
    }

    pub fn obstacles(&self) -> &[Obstacle] {
        &self.obstacles
    }

    /// Takes away all that the grid lacks.
    pub fn clear(&mut self) {
        (self.hidden_walls, self.has_drops) = (None, false);
        self.waters.clear();
        self.slow_grounds.clear();
        self.obstacles.clear();
    }

    pub fn add(&mut self, obstacle: Obstacle) {
        if self.obstacles.len() == MAX_OBSTACLES {
            self.obstacles.remove(0);
        }
        self.obstacles.push(obstacle);
    }

    pub(super) fn add_until(&mut self, obstacle: Obstacle, t: f64) {
        self.add(obstacle);
        self.leaving.push((obstacle, t));
    }

    /// An open door is a way through, with its `leaf` at one side.
    pub(super) fn set_doorway(&mut self, sill: Point3, leaf: Obstacle, is_open: bool) {
        let floor = TerrainFloor::level(sill.y as f32, sill.y as f32 + DOORWAY_M, Surface::Ground);
        let doorway = (self.grid.cell_at(sill.ground()), floor);
        self.doorways.retain(|it| *it != doorway);
        self.obstacles.retain(|it| *it != leaf);
        if is_open {
            self.doorways.push(doorway);
            self.add(leaf);
        }
    }

    /// Takes away the obstacles whose time is up at `t`.
    pub(super) fn let_leave(&mut self, t: f64) {
        for (gone, _) in self.leaving.extract_if(.., |(_, until_t)| *until_t <= t) {
            self.obstacles.retain(|obstacle| *obstacle != gone);
        }
    }

    /// Whether `point` is on top of something low, and a body at `from` is not.
    pub(super) fn is_above(&self, point: Point, from: Point) -> bool {
        let lifts = |it: &Obstacle| it.distance(point) < 0.0 && it.distance(from) > 0.0;
        self.obstacles.iter().filter(|it| it.low).any(lifts)
    }

    pub fn flood(&mut self, corners: [Point; 2]) {
        if !self.waters.contains(&corners) {
            self.waters.push(corners);
        }
    }

    pub fn slow_down(&mut self, corners: [Point; 2], share: f64) {
        self.slow_grounds.retain(|&(other, _)| other != corners);
        self.slow_grounds.push((corners, share));
    }

    pub(super) fn speed_share_at(&self, point: Point) -> f64 {
        let under = (self.slow_grounds.iter()).filter(|&&(corners, _)| is_between(corners, point));
        under.map(|&(_, share)| share).fold(1.0, f64::min)
    }

    /// Whether a body whose middle is at `spot` is lost.
    pub fn swallows(&self, spot: Spot) -> bool {
        let point = spot.at;
        self.is_drop(self.grid.cell_at(point))
            || self.waters.iter().any(|&water| is_between(water, point))
            || self.is_in_peril(point, self.feet_at(spot))
    }

    pub(super) fn is_drop(&self, cell: Cell) -> bool {
        let is_floored = |column: &[TerrainFloor]| {
            !column.is_empty() && !column.iter().any(TerrainFloor::is_ground)
        };
        self.has_drops
            && self.grid.terrain(cell) == Some(Terrain::Blocked)
            && !is_floored(self.grid.column(cell))
    }

    pub fn is_wall(&self, cell: Cell) -> bool {
        match self.grid.terrain(cell) {
            Some(Terrain::Free) => false,
            Some(Terrain::Unknown) => self.hidden_walls.is_some_and(|walls| {
                fixed_share(walls.seed, cell.row as u64, cell.col as u64) < walls.share
                    && self.nearest_in(cell, walls.spared).distance(walls.spared)
                        > self.shape.radius_m
            }),
            Some(Terrain::Blocked) | None => true,
        }
    }

    /// Whether a body at `spot` is clear of every wall and obstacle.
    pub fn has_room_at(&self, spot: impl Into<Spot>) -> bool {
        let spot = spot.into();
        let overlap = self.deepest_overlap(spot.at, self.feet_at(spot), |_| true);
        overlap.is_none() && !self.swallows(spot)
    }

    /// The nearest place to `spot` where a body fits, if there is one close by.
    /// On a terrain it has the height of the floor nearest to `spot`'s, or else of the highest.
    pub fn room_near(&self, spot: Spot) -> Option<Spot> {
        const REACH_CELLS: i32 = 16;
        /// A floor further than this from the height asked for is taken only if no other is near.
        const MEANT_M: f64 = 2.0;
        let cell = self.grid.cell_at(spot.at);
        let own = Spot::new(spot.at, self.grid.ground_height(spot.at, spot.y).or(spot.y));
        let pushed =
            (!self.is_wall(cell)).then(|| self.push_out(spot.at, self.feet_at(own), |_| true));
        let pushed = pushed
            .flatten()
            .map(|slide| Spot::new(slide.position, own.y));
        if pushed.is_some() && spot.is_level_with(own.y, MEANT_M) {
            return pushed;
        }
        let span = -REACH_CELLS..=REACH_CELLS;
        span.clone()
            .flat_map(|rows| span.clone().map(move |cols| cell.offset(rows, cols)))
            .flat_map(|cell| self.places_at(self.grid.centre(cell)).into_iter().rev())
            .chain(pushed)
            .min_by(|a, b| a.distance(spot).total_cmp(&b.distance(spot)))
    }

    /// A body stands on the highest floor that it is over, which on a slope is not its middle's.
    fn feet_at(&self, spot: Spot) -> Feet {
        let feet = self.standing(spot.y.unwrap_or_default());
        let floor_m = self.support(spot.at, feet).map(|it| it.floor.height_m());
        self.standing(feet.height_m.max(floor_m.unwrap_or(f64::NEG_INFINITY)))
    }

    /// Moves a body by `step`, which is shorter than its radius, along whatever is in the way.
    pub(super) fn slide(&self, from: Point, step: Point, feet: Feet, airborne: bool) -> Slide {
        // A body that has come down on top of something walks off it freely.
        let stops = |obstacle: &Obstacle| {
            !(airborne && obstacle.low) && obstacle.distance(from) > self.shape.body.radius_m - 1e-3
        };
        self.push_out(from + step, feet, stops).unwrap_or(Slide {
            position: from,
            normal: Some(step.unit() * -1.0),
        })
    }

    /// `None` if the body is wedged.
    fn push_out(
        &self,
        mut position: Point,
        feet: Feet,
        stops: impl Fn(&Obstacle) -> bool,
    ) -> Option<Slide> {
        let mut pushed = None;
        for _ in 0..6 {
            let Some((normal, depth)) = self.deepest_overlap(position, feet, &stops) else {
                let normal = pushed.map(Point::unit);
                return Some(Slide { position, normal });
            };
            position += normal * depth;
            pushed = Some(pushed.unwrap_or_default() + normal * depth);
        }
        None
    }

    /// Taking the deepest first keeps a body from catching on the seams of a flat wall.
    fn deepest_overlap(
        &self,
        at: Point,
        feet: Feet,
        stops: impl Fn(&Obstacle) -> bool,
    ) -> Option<(Point, f64)> {
        let mut deepest = None;
        let mut consider = |(normal, depth): (Point, f64)| {
            if depth > deepest.map_or(TOUCH_M, |(_, depth)| depth) {
                deepest = Some((normal, depth));
            }
        };
        let radius_m = self.shape.body.radius_m;
        let own = self.grid.cell_at(at);
        if self.grid.terrain(own).is_none() && self.under(own, feet) == Under::Solid {
            consider(disc_overlap(at, at, radius_m));
        }
        for cell in self.cells_round(at) {
            if self.under(cell, feet) == Under::Solid {
                consider(self.overlap(cell, at));
            }
        }
        for obstacle in &self.obstacles {
            if obstacle.distance(at) < radius_m && stops(obstacle) {
                let nearest = at.nearest_on(obstacle.from, obstacle.to);
                consider(disc_overlap(at, nearest, radius_m + obstacle.radius_m));
            }
        }
        deepest
    }

    /// The cells that a body at `at` may touch.
    pub(super) fn cells_round(&self, at: Point) -> impl Iterator<Item = Cell> + use<> {
        let corner = Point::new(self.shape.radius_m, self.shape.radius_m);
        let [low, high] = [at - corner, at + corner].map(|point| self.grid.cell_at(point));
        // One ring of cells round the grid is enough to keep a body in.
        let ring = |index: i32, count: usize| index.clamp(-1, count as i32);
        let (rows, cols) = (self.grid.rows(), self.grid.cols());
        let span = ring(low.col, cols)..=ring(high.col, cols);
        (ring(low.row, rows)..=ring(high.row, rows))
            .flat_map(move |row| span.clone().map(move |col| Cell::new(row, col)))
    }

    /// The way out of `cell` for a body at `at`, and how far in it is.
    pub(super) fn overlap(&self, cell: Cell, at: Point) -> (Point, f64) {
        if !self.shape.is_square {
            return disc_overlap(at, self.nearest_in(cell, at), self.shape.radius_m);
        }
        let off = at - self.grid.centre(cell);
        let apart_m = self.shape.radius_m + self.grid.cell_size() / 2.0;
        if off.x.abs() > off.z.abs() {
            (Point::new(off.x.signum(), 0.0), apart_m - off.x.abs())
        } else {
            (Point::new(0.0, off.z.signum()), apart_m - off.z.abs())
        }
    }

    fn nearest_in(&self, cell: Cell, to: Point) -> Point {
        let (centre, half) = (self.grid.centre(cell), self.grid.cell_size() / 2.0);
        Point::new(
            to.x.clamp(centre.x - half, centre.x + half),
            to.z.clamp(centre.z - half, centre.z + half),
        )
    }
}

fn is_between([a, b]: [Point; 2], point: Point) -> bool {
    (a.x.min(b.x)..=a.x.max(b.x)).contains(&point.x)
        && (a.z.min(b.z)..=a.z.max(b.z)).contains(&point.z)
}

fn disc_overlap(centre: Point, nearest: Point, radius_m: f64) -> (Point, f64) {
    (
        (centre - nearest).unit(),
        radius_m - centre.distance(nearest),
    )
}
