//! Which ground the map panel shows.
//!
//! A character on screen is two square pixels, one above the other. Pixels are
//! fixed to the grid, so that the picture slides but never shimmers.

use ratatui::layout::{Position, Rect};

use crate::geo::Point;
use crate::grid::Grid;

/// Cells along the side of a pixel, at each zoom.
const SCALES: [f64; 24] = [
    0.125, 0.25, 0.5, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 8.0, 10.0, 12.0, 16.0, 20.0, 24.0, 32.0, 48.0,
    64.0, 96.0, 128.0, 256.0, 512.0, 1024.0, 4096.0,
];
const ONE_TO_ONE: usize = 3;
/// Framing a route zooms in no further than this.
const CLOSEST_FRAMING: usize = 2;
/// Further out than this, a character's walk is too small to watch.
const WIDEST_WATCHING: usize = 6;
/// The zoom that the view closes in to.
const WATCHING: usize = 5;
/// A route is shown whole until the character has gone this far along it.
const SETTING_OUT_M: f64 = 20.0;
/// The share of the panel that a framed route fills.
const FRAMED_SHARE: f64 = 0.86;
/// The character moves freely in this share of the panel before the map slides.
const ROAMING_SHARE: f64 = 0.3;

/// The least and the greatest corner of `grid`.
pub(in crate::ui) fn extent(grid: &Grid) -> (Point, Point) {
    let min = grid.meta().origin.ground();
    (
        min,
        min + Point::new(grid.cols() as f64, grid.rows() as f64) * grid.cell_size(),
    )
}

/// A rectangle of ground.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Extent {
    min: Point,
    max: Point,
}

impl Extent {
    fn around(first: Point, others: impl IntoIterator<Item = Point>) -> Self {
        let (min, max) = others.into_iter().fold((first, first), |(min, max), p| {
            (
                Point::new(min.x.min(p.x), min.z.min(p.z)),
                Point::new(max.x.max(p.x), max.z.max(p.z)),
            )
        });
        Self { min, max }
    }

    fn of(grid: &Grid) -> Self {
        let (min, max) = extent(grid);
        Self { min, max }
    }

    fn centre(self) -> Point {
        self.min.lerp(self.max, 0.5)
    }
}

/// Who chose the zoom, and for what.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Framing {
    /// New routes leave it alone.
    Operator,
    /// A whole route, which starts at this point.
    Whole(Point),
    /// The ground round the character.
    Close,
}

#[derive(Clone, Debug)]
pub(in crate::ui) struct Viewfinder {
    centre: Point,
    zoom: usize,
    /// Whether the character is kept in view.
    pub following: bool,
    framing: Framing,
    /// Ground to fit into the panel, once its size is known.
    to_frame: Option<(Extent, f64)>,
}

impl Default for Viewfinder {
    fn default() -> Self {
        Self {
            centre: Point::default(),
            zoom: ONE_TO_ONE,
            following: true,
            framing: Framing::Close,
            to_frame: None,
        }
    }
}

impl Viewfinder {
    /// Brings a way from `start` into view, unless the operator has taken over.
    pub fn show_whole(&mut self, start: Point, way: impl IntoIterator<Item = Point>) {
        self.suggest(Framing::Whole(start), Extent::around(start, way));
    }

    /// Shows as much of the ground between `points` as a close view can.
    pub fn show_close(&mut self, first: Point, points: impl IntoIterator<Item = Point>) {
        self.suggest(Framing::Close, Extent::around(first, points));
    }

    fn suggest(&mut self, framing: Framing, bounds: Extent) {
        if self.following && self.framing != Framing::Operator {
            self.framing = framing;
            self.to_frame = Some((bounds, FRAMED_SHARE));
        }
    }

    pub fn overview(&mut self, grid: &Grid) {
        self.to_frame = Some((Extent::of(grid), 1.0));
        self.framing = Framing::Operator;
    }

    pub fn look_at(&mut self, point: Point) {
        self.centre = point;
        self.following = false;
        self.to_frame = None;
    }

    pub fn follow(&mut self, position: Option<Point>) {
        self.centre = position.unwrap_or(self.centre);
        self.following = true;
        self.framing = Framing::Close;
    }

    pub fn pan(&mut self, step: Point) {
        self.look_at(self.centre + step);
    }

    /// Zooms out by `steps`, or in if negative, with `fixed` staying where it is on screen.
    pub fn zoom(&mut self, steps: isize, fixed: Option<Point>) {
        let zoom = self.zoom.saturating_add_signed(steps).min(SCALES.len() - 1);
        if let Some(fixed) = fixed {
            self.centre = fixed.lerp(self.centre, SCALES[zoom] / SCALES[self.zoom]);
        }
        self.zoom = zoom;
        self.framing = Framing::Operator;
    }

    /// Leaves a view that is too wide to watch a walk in, once the walk has begun.
    fn close_in(&mut self, character: Option<Point>) {
        let is_due = |at: Point| match self.framing {
            Framing::Operator => false,
            Framing::Whole(start) => start.distance(at) > SETTING_OUT_M,
            Framing::Close => true,
        };
        if character.is_some_and(is_due) && self.zoom > WIDEST_WATCHING {
            (self.zoom, self.framing) = (WATCHING, Framing::Close);
        }
    }

    /// Settles on what to show in `area` this frame.
    pub fn aim(&mut self, area: Rect, grid: &Grid, character: Option<Point>) -> Viewport {
        let pixels = Point::new(area.width.into(), 2.0 * f64::from(area.height));
        let span = |zoom: usize| pixels * (SCALES[zoom] * grid.cell_size());
        let fitting = |bounds: Extent, share: f64| {
            let size = bounds.max - bounds.min;
            let fits =
                |&zoom: &usize| size.x <= span(zoom).x * share && size.z <= span(zoom).z * share;
            (CLOSEST_FRAMING..SCALES.len())
                .find(fits)
                .unwrap_or(SCALES.len() - 1)
        };
        if let Some((bounds, share)) = self.to_frame.take() {
            self.zoom = fitting(bounds, share).min(fitting(Extent::of(grid), 1.0));
            self.centre = bounds.centre();
        }
        let character = character.filter(|_| self.following);
        self.close_in(character);
        let map = Extent::of(grid);
        self.zoom = self.zoom.min(fitting(map, 1.0).max(ONE_TO_ONE));
        let half = span(self.zoom) * 0.5;
        if let Some(at) = character {
            let share = if let Framing::Whole(_) = self.framing {
                FRAMED_SHARE
            } else {
                ROAMING_SHARE
            };
            self.centre = within(self.centre, at, half * share);
        }
        // Waste no room beyond the map's edge, unless the character is out there.
        let shown = Extent::around(map.min, [map.max].into_iter().chain(character));
        let slack = (shown.max - shown.min) * 0.5 - half;
        self.centre = within(self.centre, shown.centre(), slack);
        Viewport::new(area, grid, self.centre, SCALES[self.zoom])
    }
}

/// `point`, moved to be within `reach` of `anchor` along each axis.
fn within(point: Point, anchor: Point, reach: Point) -> Point {
    let clamp = |offset: f64, reach: f64| offset.min(reach.max(0.0)).max(-reach.max(0.0));
    let offset = point - anchor;
    anchor + Point::new(clamp(offset.x, reach.x), clamp(offset.z, reach.z))
}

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
