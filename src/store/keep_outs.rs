//! Ground that routes never enter.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Document, Limited, StoreFault, at_most};
use crate::files::limits;
use crate::geo::{Point, is_coordinate};
use crate::grid::Grid;
use crate::plan::{AmendedRun, Amendment, Amendments, SAME_FLOOR_M};
use crate::say::{Problem, ensure};

/// A piece of ground.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "shape", rename_all = "snake_case")]
pub(crate) enum Area {
    /// Between two opposite corners.
    Rect {
        from: Point,
        to: Point,
    },
    Circle {
        centre: Point,
        radius_m: f64,
    },
}

impl Area {
    pub(crate) fn contains(self, point: Point) -> bool {
        match self {
            Self::Rect { .. } => {
                let (min, max) = self.bounds();
                (min.x..=max.x).contains(&point.x) && (min.z..=max.z).contains(&point.z)
            }
            Self::Circle { centre, radius_m } => centre.distance(point) <= radius_m,
        }
    }

    /// The least and the greatest corner of the box around it.
    fn bounds(self) -> (Point, Point) {
        match self {
            Self::Rect { from, to } => (
                Point::new(from.x.min(to.x), from.z.min(to.z)),
                Point::new(from.x.max(to.x), from.z.max(to.z)),
            ),
            Self::Circle { centre, radius_m } => {
                let reach = Point::new(radius_m, radius_m);
                (centre - reach, centre + reach)
            }
        }
    }

    /// Its least and greatest x between two values of z.
    fn span(self, south: f64, north: f64) -> (f64, f64) {
        match self {
            Self::Rect { from, to } => (from.x.min(to.x), from.x.max(to.x)),
            Self::Circle { centre, radius_m } => {
                let dz = centre.z.clamp(south, north) - centre.z;
                let half = (radius_m * radius_m - dz * dz).max(0.0).sqrt();
                (centre.x - half, centre.x + half)
            }
        }
    }

    /// The columns that it overlaps in each row, however little.
    pub(crate) fn cells(self, grid: &Grid) -> impl Iterator<Item = (i32, Range<i32>)> {
        let (min, max) = self.bounds();
        let (origin, size) = (grid.meta().origin, grid.cell_size());
        let overlapped = move |low: f64, high: f64, count: usize| {
            let first = (low / size).floor();
            let end = (high / size).ceil().max(first + 1.0);
            first.max(0.0) as i32..end.min(count as f64) as i32
        };
        overlapped(min.z - origin.z, max.z - origin.z, grid.rows()).map(move |row| {
            let south = origin.z + f64::from(row) * size;
            let (west, east) = self.span(south, south + size);
            (
                row,
                overlapped(west - origin.x, east - origin.x, grid.cols()),
            )
        })
    }

    fn is_valid(self) -> bool {
        match self {
            Self::Rect { from, to } => from.is_valid() && to.is_valid(),
            Self::Circle { centre, radius_m } => {
                centre.is_valid() && radius_m > 0.0 && is_coordinate(radius_m)
            }
        }
    }
}

/// An area, on every floor or on some.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct KeepOut {
    #[serde(flatten)]
    pub area: Area,
    /// The lowest and the highest floor that it covers on a terrain. Since version 2.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub heights: Option<[f64; 2]>,
}

impl KeepOut {
    /// On the floors at `heights` and between them; with none, on every floor.
    pub(crate) fn at_heights(area: Area, heights: impl IntoIterator<Item = f64>) -> Self {
        let spans = (heights.into_iter()).map(|y| [y - SAME_FLOOR_M, y + SAME_FLOOR_M]);
        let heights = spans.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
        Self { area, heights }
    }

    /// Its heights, unless it covers whole cells of `grid`.
    pub(crate) fn heights_on(self, grid: &Grid) -> Option<[f64; 2]> {
        self.heights.filter(|_| grid.floors().is_some())
    }
}

impl From<Area> for KeepOut {
    fn from(area: Area) -> Self {
        Self::at_heights(area, None)
    }
}

/// The keep-outs of one map, oldest first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct KeepOuts {
    pub areas: Vec<KeepOut>,
}

impl KeepOuts {
    pub(crate) fn add(&mut self, area: impl Into<KeepOut>) {
        let area = area.into();
        if !self.areas.contains(&area) {
            self.areas.push(area);
        }
    }

    /// By value, since another console may have changed the numbering.
    pub(crate) fn remove(&mut self, area: KeepOut) {
        self.areas.retain(|kept| *kept != area);
    }

    /// Every cell of `grid` that a keep-out overlaps, on the floors that it covers.
    pub(crate) fn amendments(&self, grid: &Grid) -> Amendments {
        let runs = self.areas.iter().flat_map(|kept| {
            let (heights, kind) = (kept.heights_on(grid), Amendment::KeptOut);
            (kept.area.cells(grid)).map(move |(row, cols)| AmendedRun {
                row,
                cols,
                heights,
                kind,
            })
        });
        runs.collect()
    }
}

impl Document for KeepOuts {
    const VERSION: u64 = 2;

    fn validate(&mut self) -> Result<(), Problem> {
        ensure!(
            self.areas.iter().all(|it| it.area.is_valid()),
            StoreFault::BadKeepOutArea
        );
        let is_range =
            |[low, high]: [f64; 2]| is_coordinate(low) && is_coordinate(high) && low < high;
        ensure!(
            self.areas.iter().filter_map(|it| it.heights).all(is_range),
            StoreFault::BadKeepOutHeights
        );
        at_most(self.areas.len(), limits::KEEP_OUTS, Limited::KeepOuts)
    }
}
