//! A terrain's floors in memory, where only the tiles that have any take up room.

use std::ops::Range;

use super::PlacedFloor;
use crate::config::BodyConfig;
use crate::grid::{Cell, Grid};

/// The side of a tile, in cells. A tile's floors are numbered in one run.
pub(crate) const FLOOR_TILE: i32 = 16;
const TILE_CELLS: usize = (FLOOR_TILE * FLOOR_TILE) as usize;
/// Heights that differ by less than this differ by rounding, in metres.
const ROUNDING_M: f32 = 0.002;

/// A floor's number in its [`FloorMap`].
pub(crate) type FloorId = u32;

/// What a floor is made of, the best to stand on first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
pub(crate) enum Surface {
    Ground = 0,
    /// Too steep to stand on, or the top of a thin wall.
    Steep = 1,
    DeepWater = 2,
    /// Harmful, or out of bounds.
    Forbidden = 3,
    /// Nobody has been there, so its height is a guess.
    Unknown = 4,
}

impl Surface {
    pub const ALL: [Self; 5] = [
        Self::Ground,
        Self::Steep,
        Self::DeepWater,
        Self::Forbidden,
        Self::Unknown,
    ];

    pub fn is_hazard(self) -> bool {
        matches!(self, Self::DeepWater | Self::Forbidden)
    }
}

/// What a terrain was made from, which says what a column with no floor is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum MadeFrom {
    /// It is blocked, as a flat grid's cell is: a wall, or perhaps a drop.
    #[default]
    Columns,
    /// A level's whole geometry, so it is empty space.
    Level,
    /// Surfaces that stop a body's radius short of each wall and edge, so it may be either.
    Navmesh,
}

/// A surface in one column, and the open space above it. Heights are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
// Ten bytes in place of twelve, and a terrain has millions.
#[repr(C, packed(2))]
pub(crate) struct TerrainFloor {
    /// Of its highest point.
    pub height: f32,
    /// Infinite under the sky.
    pub ceiling: f32,
    pub surface: Surface,
    /// How much of its height is gained by walking across it. It tells a slope from a step.
    pub rise_cm: u8,
}

impl TerrainFloor {
    pub const fn level(height: f32, ceiling: f32, surface: Surface) -> Self {
        Self {
            height,
            ceiling,
            surface,
            rise_cm: 0,
        }
    }

    pub fn height_m(&self) -> f64 {
        self.height.into()
    }

    /// The height at which it is stepped onto from below.
    pub fn foot(&self) -> f32 {
        self.height - f32::from(self.rise_cm) / 100.0 - ROUNDING_M
    }

    /// Whether it is ground, or may be.
    pub fn is_ground(&self) -> bool {
        matches!(self.surface, Surface::Ground | Surface::Unknown)
    }

    /// Whether `body` can stand on it.
    pub fn holds(&self, body: &BodyConfig) -> bool {
        self.is_ground() && self.has_room(self.height, body)
    }

    /// Whether its ceiling is clear of a body whose feet are at `feet`.
    pub fn has_room(&self, feet: f32, body: &BodyConfig) -> bool {
        self.ceiling + ROUNDING_M >= feet + body.height_m as f32
    }

    /// The step between it and `other`, whichever is the higher.
    pub fn step_to(&self, other: &Self) -> f32 {
        (other.foot() - self.height).max(self.foot() - other.height)
    }

    /// Whether there is room for `body` to pass between it and `other`, in the next column.
    pub fn opens_to(&self, other: &Self, body: &BodyConfig) -> bool {
        self.has_room(other.height, body) && other.has_room(self.height, body)
    }

    /// Whether `body` walks between it and `other`, in the next column.
    pub fn joins(&self, other: &Self, body: &BodyConfig) -> bool {
        self.step_to(other) <= body.step_m as f32 && self.opens_to(other, body)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FloorMap {
    /// The terrain's cells as its floors make them, before anything is learned or painted.
    plan: Grid,
    made_from: MadeFrom,
    tiles_across: usize,
    /// For each tile, where it begins in `starts`. The empty ones share the first place.
    tiles: Vec<u32>,
    /// The tiles that are not empty, in order.
    occupied: Vec<u32>,
    /// The first floor of each column. The next entry is its end.
    starts: Vec<FloorId>,
    floors: Vec<TerrainFloor>,
}

impl FloorMap {
    /// `placed` lie inside `plan`, and those of a column are together, from the lowest.
    pub(super) fn new(plan: Grid, made_from: MadeFrom, placed: &[PlacedFloor]) -> Self {
        let (side, cols) = (FLOOR_TILE as usize, plan.cols() as u32);
        let tiles_across = plan.cols().div_ceil(side);
        let mut map = Self {
            tiles: vec![0; tiles_across * plan.rows().div_ceil(side)],
            occupied: Vec::new(),
            starts: Vec::new(),
            floors: Vec::new(),
            plan,
            made_from,
            tiles_across,
        };
        let columns = || {
            let cell = |index: u32| Cell::new((index / cols) as i32, (index % cols) as i32);
            (placed.chunk_by(|a, b| a.0 == b.0)).map(move |column| (cell(column[0].0), column))
        };
        for (cell, _) in columns() {
            let tile = map.tile_of(cell);
            map.tiles[tile] = 1;
        }
        for (tile, place) in (0..).zip(&mut map.tiles).filter(|(_, place)| **place > 0) {
            map.occupied.push(tile);
            *place = (map.occupied.len() * TILE_CELLS) as u32;
        }
        map.starts = vec![0; (map.occupied.len() + 1) * TILE_CELLS + 1];
        for (cell, column) in columns() {
            let place = map.place_of(cell);
            map.starts[place + 1] = column.len() as u32;
        }
        for place in 1..map.starts.len() {
            map.starts[place] += map.starts[place - 1];
        }
        map.floors = Vec::from_iter(placed.iter().map(|placed| placed.1));
        for (cell, column) in columns() {
            for (id, placed) in (map.first_id(cell) as usize..).zip(column) {
                map.floors[id] = placed.1;
            }
        }
        map
    }

    /// These, with a floor of unknown height on top of each of `cells`, which are in order.
    pub fn with_guesses(&self, cells: &[Cell]) -> Self {
        let mut placed = Vec::from_iter(self.placed());
        for &cell in cells {
            let height = self.column(cell).last().map_or(0.0, |top| top.height);
            let index = cell.row as u32 * self.plan.cols() as u32 + cell.col as u32;
            placed.push((
                index,
                TerrainFloor::level(height, f32::INFINITY, Surface::Unknown),
            ));
        }
        placed.sort_by_key(|placed| placed.0);
        Self::new(self.plan.clone(), self.made_from, &placed)
    }

    pub fn plan(&self) -> &Grid {
        &self.plan
    }

    pub fn made_from(&self) -> MadeFrom {
        self.made_from
    }

    /// Every floor, by its number.
    pub fn all(&self) -> &[TerrainFloor] {
        &self.floors
    }

    #[inline]
    pub fn floor(&self, id: FloorId) -> &TerrainFloor {
        &self.floors[id as usize]
    }

    /// Every floor, in order of cell and then of height.
    pub fn placed(&self) -> impl Iterator<Item = PlacedFloor> {
        let cols = self.plan.cols() as i32;
        let cells = (0..self.plan.rows() as i32)
            .flat_map(move |row| (0..cols).map(move |col| Cell::new(row, col)));
        (0..)
            .zip(cells)
            .flat_map(|(index, cell)| self.column(cell).iter().map(move |&floor| (index, floor)))
    }

    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        (cell.row as usize) < self.plan.rows() && (cell.col as usize) < self.plan.cols()
    }

    /// The numbers of the floors at `cell`, from the lowest.
    #[inline]
    pub fn ids(&self, cell: Cell) -> Range<FloorId> {
        if !self.contains(cell) {
            return 0..0;
        }
        let place = self.place_of(cell);
        self.starts[place]..self.starts[place + 1]
    }

    #[inline]
    pub fn column(&self, cell: Cell) -> &[TerrainFloor] {
        let ids = self.ids(cell);
        &self.floors[ids.start as usize..ids.end as usize]
    }

    /// The number of the lowest floor of a `cell` that has one.
    #[inline]
    pub fn first_id(&self, cell: Cell) -> FloorId {
        self.starts[self.place_of(cell)]
    }

    pub fn cell_of(&self, id: FloorId) -> Cell {
        let place = self.starts.partition_point(|&start| start <= id) - 1;
        let within = (place % TILE_CELLS) as i32;
        let corner = self.tile_corner(self.occupied[place / TILE_CELLS - 1] as usize);
        corner.offset(within / FLOOR_TILE, within % FLOOR_TILE)
    }

    pub fn tile_count(&self) -> usize {
        self.tiles.len()
    }

    /// The tile of a `cell` that is inside the terrain.
    #[inline]
    pub fn tile_of(&self, cell: Cell) -> usize {
        let side = FLOOR_TILE as usize;
        cell.row as usize / side * self.tiles_across + cell.col as usize / side
    }

    /// The south-west cell of `tile`.
    pub fn tile_corner(&self, tile: usize) -> Cell {
        let [row, col] = [tile / self.tiles_across, tile % self.tiles_across];
        Cell::new(row as i32 * FLOOR_TILE, col as i32 * FLOOR_TILE)
    }

    /// The numbers of the floors in `tile`, which go row by row.
    #[inline]
    pub fn tile_ids(&self, tile: usize) -> Range<FloorId> {
        let place = self.tiles[tile] as usize;
        self.starts[place]..self.starts[place + TILE_CELLS]
    }

    #[inline]
    fn place_of(&self, cell: Cell) -> usize {
        let side = FLOOR_TILE as usize;
        let within = cell.row as usize % side * side + cell.col as usize % side;
        self.tiles[self.tile_of(cell)] as usize + within
    }
}
