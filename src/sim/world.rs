//! The ground as it really is: the grid, and what the grid lacks.

use std::sync::Arc;

use super::random::fixed_share;
use crate::geo::Point;
use crate::grid::{Cell, Grid, Terrain};

pub(crate) const BODY_RADIUS_M: f64 = 0.3;
/// An overlap smaller than this is rounding.
const TOUCH_M: f64 = 1e-6;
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
    obstacles: Vec<Obstacle>,
}

/// The end of a move.
pub(super) struct Slide {
    pub position: Point,
    /// The way out of what was hit, if anything was.
    pub normal: Option<Point>,
}

impl World {
    pub fn new(grid: Arc<Grid>) -> Self {
        Self {
            grid,
            hidden_walls: None,
            obstacles: Vec::new(),
        }
    }

    pub fn obstacles(&self) -> &[Obstacle] {
        &self.obstacles
    }

    pub fn add(&mut self, obstacle: Obstacle) {
        if self.obstacles.len() == MAX_OBSTACLES {
            self.obstacles.remove(0);
        }
        self.obstacles.push(obstacle);
    }

    pub fn is_wall(&self, cell: Cell) -> bool {
        match self.grid.terrain(cell) {
            Some(Terrain::Free) => false,
            Some(Terrain::Unknown) => self.hidden_walls.is_some_and(|walls| {
                fixed_share(walls.seed, cell.row as u64, cell.col as u64) < walls.share
                    && self.nearest_in(cell, walls.spared).distance(walls.spared) > BODY_RADIUS_M
            }),
            Some(Terrain::Blocked) | None => true,
        }
    }

    /// Whether a body at `point` is clear of every wall and obstacle.
    pub fn has_room_at(&self, point: Point) -> bool {
        self.deepest_overlap(point, |_| true).is_none()
    }

    /// The nearest place to `point` where a body fits, if there is one close by.
    pub fn room_near(&self, point: Point) -> Option<Point> {
        const REACH_CELLS: i32 = 16;
        let cell = self.grid.cell_at(point);
        if !self.is_wall(cell)
            && let Some(slide) = self.push_out(point, |_| true)
        {
            return Some(slide.position);
        }
        let span = -REACH_CELLS..=REACH_CELLS;
        span.clone()
            .flat_map(|rows| span.clone().map(move |cols| cell.offset(rows, cols)))
            .map(|cell| self.grid.centre(cell))
            .filter(|&centre| self.has_room_at(centre))
            .min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)))
    }

    /// Moves a body by `step`, which is shorter than its radius, along whatever is in the way.
    pub(super) fn slide(&self, from: Point, step: Point, airborne: bool) -> Slide {
        // A body that has come down on top of something walks off it freely.
        let stops = |obstacle: &Obstacle| {
            !(airborne && obstacle.low) && obstacle.distance(from) > BODY_RADIUS_M - 1e-3
        };
        self.push_out(from + step, stops).unwrap_or(Slide {
            position: from,
            normal: Some(step.unit() * -1.0),
        })
    }

    /// `None` if the body is wedged.
    fn push_out(&self, mut position: Point, stops: impl Fn(&Obstacle) -> bool) -> Option<Slide> {
        let mut pushed = None;
        for _ in 0..6 {
            let Some((normal, depth)) = self.deepest_overlap(position, &stops) else {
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
        stops: impl Fn(&Obstacle) -> bool,
    ) -> Option<(Point, f64)> {
        let mut deepest = None;
        let mut consider = |nearest: Point, reach_m: f64| {
            let depth = reach_m - at.distance(nearest);
            if depth > deepest.map_or(TOUCH_M, |(_, depth)| depth) {
                deepest = Some(((at - nearest).unit(), depth));
            }
        };
        let corner = Point::new(BODY_RADIUS_M, BODY_RADIUS_M);
        let (low, high) = (
            self.grid.cell_at(at - corner),
            self.grid.cell_at(at + corner),
        );
        // One ring of cells round the grid is enough to keep a body in.
        let ring = |index: i32, count: usize| index.clamp(-1, count as i32);
        let (rows, cols) = (self.grid.rows(), self.grid.cols());
        if self.grid.terrain_at(at).is_none() {
            consider(at, BODY_RADIUS_M);
        }
        for row in ring(low.row, rows)..=ring(high.row, rows) {
            for col in ring(low.col, cols)..=ring(high.col, cols) {
                let cell = Cell::new(row, col);
                if self.is_wall(cell) {
                    consider(self.nearest_in(cell, at), BODY_RADIUS_M);
                }
            }
        }
        for obstacle in &self.obstacles {
            if obstacle.distance(at) < BODY_RADIUS_M && stops(obstacle) {
                let nearest = at.nearest_on(obstacle.from, obstacle.to);
                consider(nearest, BODY_RADIUS_M + obstacle.radius_m);
            }
        }
        deepest
    }

    fn nearest_in(&self, cell: Cell, to: Point) -> Point {
        let (centre, half) = (self.grid.centre(cell), self.grid.cell_size() / 2.0);
        Point::new(
            to.x.clamp(centre.x - half, centre.x + half),
            to.z.clamp(centre.z - half, centre.z + half),
        )
    }
}
