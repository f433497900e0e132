//! What has been met that the grid lacks.
//!
//! An obstacle is never put where the character has just walked, so the way back stays open.

use super::{FloorKey, Foothold, Ground, key_of};
use crate::geo::{Point, Spot};
use crate::grid::Cell;

/// The way back is kept open for this many cells.
const TRODDEN_CELLS: usize = 200;
/// What is touched lies this far past the body's edge...
const INSIDE_M: f64 = 0.2;
/// ...or, if that cell has been trodden, up to this many cells further.
const DEEPER_CELLS: u32 = 3;

/// This share of the touched cells are forgotten at a time...
const WEAKEST_SHARE: f64 = 0.2;
/// ...and the rest keep this share of their weight, so that the next touches count for more.
const KEPT_SHARE: f64 = 0.7;
/// The weight of a cell that has not been touched.
const GUESS: f64 = 0.0;

impl Ground {
    /// Each cell that is taken for one, and on a terrain the height of its floor.
    pub fn obstacles(&self) -> impl Iterator<Item = (Cell, Option<f64>)> {
        let in_metres = |&(cell, y): &FloorKey| (cell, y.map(|y| f64::from(y) / 100.0));
        self.obstacles.keys().map(in_metres)
    }

    /// On any floor.
    pub fn is_obstacle_at(&self, point: Point) -> bool {
        let cell = self.grid.cell_at(point);
        let mut own = self.obstacles.range((cell, None)..=(cell, Some(i32::MAX)));
        own.next().is_some()
    }

    pub fn has_obstacles(&self) -> bool {
        !self.obstacles.is_empty()
    }

    /// The centres of the obstacle cells that were touched within `reach_m` of `point`.
    pub fn touched_near(&self, point: Point, reach_m: f64) -> impl Iterator<Item = Point> {
        let own = Spot::new(point, self.floor_y());
        (self.obstacles().zip(self.obstacles.values()))
            .filter(|&(_, &weight)| weight > GUESS)
            .map(|((cell, y), _)| (self.grid.centre(cell), y))
            .filter(move |&(centre, y)| {
                let apart_m = centre.distance(point);
                apart_m <= reach_m && own.is_level_with(y, self.body.height_m + apart_m / 2.0)
            })
            .map(|(centre, _)| centre)
    }

    /// A point of what a body at `at` touches, along the unit step `way`.
    fn touched_from(&self, at: Point, way: Point) -> Point {
        let nearest = at + way * (self.body.radius_m + INSIDE_M);
        let step = way * (self.grid.cell_size() / 2.0);
        (0..=2 * DEEPER_CELLS)
            .map(|steps| nearest + step * f64::from(steps))
            .find(|&point| !self.is_trodden(self.foothold_at(point)))
            .unwrap_or(nearest)
    }

    /// Something along the unit step `way` has held up a body at `at`.
    /// Returns a point of it, and its cell if that had not been touched.
    pub fn touch(&mut self, at: Point, way: Point) -> (Point, Option<Foothold>) {
        let on = self.touched_from(at, way);
        let foothold = self.foothold_at(on);
        if !self.may_hold_obstacle(foothold) {
            return (on, None);
        }
        // The further off a cell is, the likelier that it lies behind the obstacle.
        let off_m = self.grid.centre(foothold.cell).distance(at) + self.body.radius_m;
        let weight = self.obstacles.entry(key_of(foothold)).or_insert(GUESS);
        let is_news = *weight == GUESS;
        *weight += off_m.powi(-4);
        (on, is_news.then_some(foothold))
    }

    /// Takes the cells from `from` to `to` for obstacles, until there is no route.
    pub fn guess(&mut self, from: impl Into<Spot>, to: Point) {
        let mut cells = Vec::from_iter(self.footholds_along(from, to));
        cells.retain(|&it| self.may_hold_obstacle(it));
        for foothold in cells {
            self.obstacles.entry(key_of(foothold)).or_insert(GUESS);
        }
    }

    fn may_hold_obstacle(&self, foothold: Foothold) -> bool {
        foothold.is_on_floor() && !self.is_shut(foothold)
    }

    fn is_trodden(&self, foothold: Foothold) -> bool {
        self.trodden.contains(&key_of(foothold))
    }

    /// The character has walked from `from` to `to`, so nothing stands there.
    pub fn tread(&mut self, from: Point, to: Point) {
        for key in Vec::from_iter(self.footholds_along(from, to).map(key_of)) {
            self.obstacles.remove(&key);
            if !self.trodden.iter().rev().any(|&it| it == key) {
                self.trodden.push_back(key);
            }
        }
        self.trodden
            .drain(..self.trodden.len().saturating_sub(TRODDEN_CELLS));
    }

    /// Returns whether there were any.
    pub fn forget_guesses(&mut self) -> bool {
        self.forget_up_to(GUESS)
    }

    /// Forgets the cells that there is least evidence for; returns whether there were any.
    pub fn forget_weakest(&mut self) -> bool {
        (self.obstacles.values_mut()).for_each(|weight| *weight *= KEPT_SHARE);
        let mut weights = Vec::from_iter(self.obstacles.values().copied());
        weights.sort_by(f64::total_cmp);
        let most = weights.get((WEAKEST_SHARE * weights.len() as f64) as usize);
        most.is_some_and(|&most| self.forget_up_to(most))
    }

    fn forget_up_to(&mut self, most: f64) -> bool {
        let before = self.obstacles.len();
        self.obstacles.retain(|_, weight| *weight > most);
        self.obstacles.len() < before
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Config;
    use crate::geo::Bearing;
    use crate::grid::Grid;
    use crate::plan::Map;

    fn field() -> Ground {
        let row = ".".repeat(60);
        let grid = Grid::sketch(&[row.as_str(); 60]);
        Ground::new(&Map::new(grid, Vec::new()), &Config::default())
    }

    #[test]
    fn touches_along_any_slide_leave_the_way_back_open() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..100 {
            let mut ground = field();
            let start = Point::new(30.0 + random.f64(), 30.0 + random.f64());
            let along = Bearing::new(360.0 * random.f64());
            let slide = (0..50).map(|steps| start + along.step() * (0.2 * f64::from(steps)));
            let mut last = start;
            for at in slide {
                ground.tread(last, at);
                ground.touch(at, along.turned(60.0 + 60.0 * random.f64()).step());
                last = at;
            }
            assert!(ground.obstacles().count() >= 7);
            assert!(ground.is_passable(last) && ground.in_sight(last, start));
        }
    }

    #[test]
    fn guesses_are_forgotten_first_and_the_surest_touch_last() {
        let (mut ground, north) = (field(), Point::new(0.0, 1.0));
        ground.guess(Point::new(0.5, 11.5), Point::new(30.5, 11.5));
        for (x, touches) in [(5.5, 1), (6.5, 9), (7.5, 3)] {
            for _ in 0..touches {
                ground.touch(Point::new(x, 10.7), north);
            }
        }
        let columns = |ground: &Ground| Vec::from_iter(ground.obstacles().map(|it| it.0.col));
        assert!(ground.forget_guesses());
        for left in [&[5, 6, 7][..], &[6, 7], &[6]] {
            assert_eq!(columns(&ground), left);
            assert!(ground.forget_weakest());
        }
        assert!(!ground.forget_weakest());
    }
}
