//! Which floor of each column of a terrain is shown: the one nearest to one height.

use crate::geo::{Point, Spot};
use crate::grid::terrain::TerrainFloor;
use crate::grid::{Cell, Grid};
use crate::plan::SAME_FLOOR_M;
use crate::runtime::{Area, KeepOut};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::ui) struct Storey {
    pub y: f64,
    /// A floor with less room above it than this is inside something.
    pub(super) headroom_m: f64,
}

impl Storey {
    /// The floors at `cell` that have room for the character, from the lowest.
    pub(super) fn floors(self, grid: &Grid, cell: Cell) -> impl Iterator<Item = &TerrainFloor> {
        let has_room =
            move |it: &&TerrainFloor| f64::from(it.ceiling - it.height) >= self.headroom_m;
        grid.column(cell).iter().filter(has_room)
    }

    pub(super) fn floor(self, grid: &Grid, cell: Cell) -> Option<&TerrainFloor> {
        let off_m = |floor: &TerrainFloor| (floor.height_m() - self.y).abs();
        (self.floors(grid, cell)).min_by(|a, b| off_m(a).total_cmp(&off_m(b)))
    }

    /// `point`, on the floor that is shown there.
    pub fn spot(self, grid: &Grid, point: Point) -> Spot {
        let floor = self.floor(grid, grid.cell_at(point));
        Spot::new(point, Some(floor.map_or(self.y, TerrainFloor::height_m)))
    }

    /// Whether `spot` is on the floor that is shown there, or may be.
    pub(super) fn shows(self, grid: &Grid, spot: Spot) -> bool {
        let cell = grid.cell_at(spot.at);
        (spot.y).is_none_or(|y| Self { y, ..self }.floor(grid, cell) == self.floor(grid, cell))
    }

    /// The heights of the ground next below and next above what is shown at `cell`.
    pub(super) fn neighbours(self, grid: &Grid, cell: Cell) -> [Option<f64>; 2] {
        let shown = self
            .floor(grid, cell)
            .map_or(self.y, TerrainFloor::height_m);
        let ground = || {
            self.floors(grid, cell)
                .filter(|it| it.is_ground())
                .map(TerrainFloor::height_m)
        };
        [
            ground().filter(|&y| y < shown).last(),
            ground().find(|&y| y > shown),
        ]
    }

    /// What `area` means when it is drawn: the floors that are shown, and as few others as can be.
    pub fn keep_out(self, grid: &Grid, area: Area) -> KeepOut {
        let cells = area
            .cells(grid)
            .flat_map(|(row, cols)| cols.map(move |col| Cell::new(row, col)));
        let empty = [f64::INFINITY, f64::NEG_INFINITY];
        let widened = |[low, high]: [f64; 2], y: f64| [low.min(y), high.max(y)];
        // What is shown anywhere, what is shown where there is a choice, and what is not shown.
        let (mut shown, mut chosen) = (empty, empty);
        let (mut below, mut above) = (f64::NEG_INFINITY, f64::INFINITY);
        for cell in cells {
            let Some(y) = self.floor(grid, cell).map(TerrainFloor::height_m) else {
                continue;
            };
            shown = widened(shown, y);
            let [under, over] = self.neighbours(grid, cell);
            if under.or(over).is_some() {
                chosen = widened(chosen, y);
            }
            (below, above) = (
                below.max(under.unwrap_or(below)),
                above.min(over.unwrap_or(above)),
            );
        }
        let low = (shown[0] - SAME_FLOOR_M).max(below.midpoint(chosen[0]));
        let high = (shown[1] + SAME_FLOOR_M).min(above.midpoint(chosen[1]));
        let heights = [
            low.min(chosen[0] - SAME_FLOOR_M),
            high.max(chosen[1] + SAME_FLOOR_M),
        ];
        KeepOut {
            area,
            heights: (chosen != empty).then_some(heights),
        }
    }
}

/// The floors in view. A flat grid has no storey, and hides nothing.
#[derive(Clone, Copy)]
pub(super) struct Shown<'a> {
    pub grid: &'a Grid,
    pub storey: Option<Storey>,
}

impl Shown<'_> {
    pub fn has(self, spot: Spot) -> bool {
        self.storey
            .is_none_or(|storey| storey.shows(self.grid, spot))
    }
}
