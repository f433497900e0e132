//! Between the ground and the screen.
//!
//! A character on screen is two square pixels, one above the other. Pixels are
//! fixed to the grid, so that the picture slides but never shimmers.

use ratatui::layout::{Position, Rect};

use crate::geo::Point;
use crate::grid::Grid;

/// The ground shown in one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::ui) struct Viewport {
    pub area: Rect,
    /// Cells along the side of a pixel.
    pub(super) scale: f64,
    /// The pixel at the top left, counted east and north from the grid's origin.
    pub(super) corner: [i64; 2],
    pub pixel_m: f64,
    origin: Point,
}

impl Viewport {
    pub(super) fn new(area: Rect, grid: &Grid, centre: Point, scale: f64) -> Self {
        let origin = grid.meta().origin.ground();
        let pixel_m = scale * grid.cell_size();
        let middle = (centre - origin) * (1.0 / pixel_m);
        let left = (middle.x - f64::from(area.width) / 2.0).round();
        // An odd top keeps the same two pixels in one character as the map slides.
        let top = ((middle.z + f64::from(area.height)) / 2.0).round() * 2.0 - 1.0;
        Self {
            area,
            scale,
            corner: [left, top].map(|pixel| i64::from(pixel as i32)),
            pixel_m,
            origin,
        }
    }

    /// Where `point` is, in characters right and down from the panel's corner.
    pub(super) fn project(&self, point: Point) -> [f64; 2] {
        let pixel = (point - self.origin) * (1.0 / self.pixel_m);
        let [left, top] = self.corner.map(|pixel| pixel as f64);
        [pixel.x - left, (top + 1.0 - pixel.z) / 2.0]
    }

    /// The character that shows `point`, if it is in view.
    pub fn position_of(&self, point: Point) -> Option<Position> {
        let [x, y] = self.project(point);
        let inside = (0.0..self.area.width.into()).contains(&x)
            && (0.0..self.area.height.into()).contains(&y);
        inside.then(|| Position::new(self.area.x + x as u16, self.area.y + y as u16))
    }

    /// The ground in the middle of the character at `position`, if that is in the panel.
    pub fn point_at(&self, position: Position) -> Option<Point> {
        self.area.contains(position).then(|| {
            let [left, top] = self.corner.map(|pixel| pixel as f64);
            let x = left + f64::from(position.x - self.area.x) + 0.5;
            let z = top - 2.0 * f64::from(position.y - self.area.y);
            self.origin + Point::new(x, z) * self.pixel_m
        })
    }

    /// The ground in the middle of the pixel `right` and `down` from the corner.
    pub(super) fn pixel_centre(&self, right: i64, down: i64) -> Point {
        let [x, z] = [self.corner[0] + right, self.corner[1] - down].map(|it| it as f64 + 0.5);
        self.origin + Point::new(x, z) * self.pixel_m
    }

    pub(super) fn middle(&self) -> Point {
        let [left, top] = self.corner.map(|pixel| pixel as f64);
        let (across, down) = (
            f64::from(self.area.width) / 2.0,
            f64::from(self.area.height),
        );
        self.origin + Point::new(left + across, top + 1.0 - down) * self.pixel_m
    }

    /// The step over the ground that matches one across the screen.
    pub fn step(&self, right: f64, down: f64) -> Point {
        Point::new(right, -2.0 * down) * self.pixel_m
    }
}
