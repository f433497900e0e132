//! Which ground the map panel shows.

use ratatui::layout::Rect;

use super::viewport::Viewport;
use crate::geo::Point;
use crate::grid::{Cell, Grid, Terrain};

/// Cells along the side of a pixel, at each zoom.
const SCALES: [f64; 24] = [
    0.125, 0.25, 0.5, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 8.0, 10.0, 12.0, 16.0, 20.0, 24.0, 32.0, 48.0,
    64.0, 96.0, 128.0, 256.0, 512.0, 1024.0, 4096.0,
];
/// Framing a route zooms in no further than this.
const CLOSEST_FRAMING: f64 = 0.5;
/// Further out than this, a character's walk is too small to watch.
const WIDEST_WATCHING: f64 = 4.0;
/// The scale that the view closes in to.
const WATCHING: f64 = 3.0;
/// What is fitted to the panel leaves this many pixels over, as the view moves by whole characters.
const SPARE_PIXELS: Point = Point::new(2.0, 3.0);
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

    /// `grid` without its margin of unknown or blocked ground.
    fn trimmed(grid: &Grid) -> Self {
        let margin = grid.row(0)[0];
        let counts = |&cell: &u8| cell != margin || cell == Terrain::Free as u8;
        let ends = (0..).zip(grid.all_rows()).flat_map(|(row, cells)| {
            let first = cells.iter().position(counts);
            let cols = first.into_iter().chain(cells.iter().rposition(counts));
            cols.map(move |col| Cell::new(row, col as i32))
        });
        let mut ends = ends.map(|cell| grid.centre(cell));
        match ends.next() {
            Some(first) => Self::around(first, ends).grown(2.0 * grid.cell_size()),
            None => Self::of(grid),
        }
    }

    fn grown(self, by_m: f64) -> Self {
        let margin = Point::new(by_m, by_m);
        Self {
            min: self.min - margin,
            max: self.max + margin,
        }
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
    /// Cells along the side of a pixel.
    scale: f64,
    /// Whether the character is kept in view.
    pub following: bool,
    framing: Framing,
    /// Ground to fit into the panel, once its size is known.
    to_frame: Option<Extent>,
    /// Ground that fills the panel, whatever its size, until the operator moves the view.
    fitted: Option<Extent>,
}

impl Default for Viewfinder {
    fn default() -> Self {
        Self {
            centre: Point::default(),
            scale: 1.0,
            following: true,
            framing: Framing::Close,
            to_frame: None,
            fitted: None,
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
            self.to_frame = Some(bounds);
        }
    }

    pub fn overview(&mut self, grid: &Grid) {
        (self.to_frame, self.fitted) = (None, Some(Extent::trimmed(grid)));
        self.framing = Framing::Operator;
    }

    /// Fills the panel with `points`, and `margin_m` of the ground round them.
    pub fn fit(&mut self, points: impl IntoIterator<Item = Point>, margin_m: f64) {
        let mut points = points.into_iter();
        let bounds = points.next().map(|first| Extent::around(first, points));
        self.fitted = bounds.map(|bounds| bounds.grown(margin_m));
        self.framing = Framing::Operator;
    }

    pub fn is_fitted(&self) -> bool {
        self.fitted.is_some()
    }

    pub fn look_at(&mut self, point: Point) {
        self.centre = point;
        self.following = false;
        (self.to_frame, self.fitted) = (None, None);
    }

    pub fn follow(&mut self, position: Option<Point>) {
        self.centre = position.unwrap_or(self.centre);
        (self.following, self.fitted) = (true, None);
        self.framing = Framing::Close;
    }

    pub fn pan(&mut self, step: Point) {
        self.look_at(self.centre + step);
    }

    /// Zooms out by `steps`, or in if negative, with `fixed` staying where it is on screen.
    pub fn zoom(&mut self, steps: isize, fixed: Option<Point>) {
        // A fitted view lies between two of the scales, and one step reaches either.
        let finer = SCALES.partition_point(|&scale| scale < self.scale);
        let is_between = SCALES.get(finer) != Some(&self.scale);
        let zoom = finer.saturating_add_signed(steps - isize::from(is_between && steps > 0));
        let scale = SCALES[zoom.min(SCALES.len() - 1)];
        if let Some(fixed) = fixed {
            self.centre = fixed.lerp(self.centre, scale / self.scale);
        }
        (self.scale, self.fitted) = (scale, None);
        self.framing = Framing::Operator;
    }

    /// Leaves a view that is too wide to watch a walk in, once the walk has begun.
    fn close_in(&mut self, character: Option<Point>) {
        let is_due = |at: Point| match self.framing {
            Framing::Operator => false,
            Framing::Whole(start) => start.distance(at) > SETTING_OUT_M,
            Framing::Close => true,
        };
        if character.is_some_and(is_due) && self.scale > WIDEST_WATCHING {
            (self.scale, self.framing) = (WATCHING, Framing::Close);
        }
    }

    /// Settles on what to show in `area` this frame.
    pub fn aim(&mut self, area: Rect, grid: &Grid, character: Option<Point>) -> Viewport {
        let pixels = Point::new(area.width.into(), 2.0 * f64::from(area.height));
        let filling = |bounds: Extent, room: Point| {
            let cells = (bounds.max - bounds.min) * (1.0 / grid.cell_size());
            let scale = (cells.x / room.x.max(1.0)).max(cells.z / room.z.max(1.0));
            scale.clamp(SCALES[0], SCALES[SCALES.len() - 1])
        };
        if let Some(bounds) = self.fitted {
            (self.centre, self.scale) = (bounds.centre(), filling(bounds, pixels - SPARE_PIXELS));
            return Viewport::new(area, grid, self.centre, self.scale);
        }
        let fitting = |bounds: Extent, share: f64| {
            let least = filling(bounds, pixels * share).max(CLOSEST_FRAMING);
            SCALES[SCALES.partition_point(|&scale| scale < least)]
        };
        let map = Extent::of(grid);
        if let Some(bounds) = self.to_frame.take() {
            self.scale = fitting(bounds, FRAMED_SHARE).min(fitting(map, 1.0));
            self.centre = bounds.centre();
        }
        let character = character.filter(|_| self.following);
        self.close_in(character);
        self.scale = self.scale.min(fitting(map, 1.0).max(1.0));
        let half = pixels * (self.scale * grid.cell_size() / 2.0);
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
        Viewport::new(area, grid, self.centre, self.scale)
    }
}

/// `point`, moved to be within `reach` of `anchor` along each axis.
fn within(point: Point, anchor: Point, reach: Point) -> Point {
    let clamp = |offset: f64, reach: f64| offset.min(reach.max(0.0)).max(-reach.max(0.0));
    let offset = point - anchor;
    anchor + Point::new(clamp(offset.x, reach.x), clamp(offset.z, reach.z))
}
