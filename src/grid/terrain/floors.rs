//! All of a terrain's floors. Those of a file are unpacked a tile at a time, when first needed.

use std::sync::{Arc, OnceLock};

use super::blocks::{Block, Blocks};
use super::floor::{MadeFrom, PlacedFloor, Surface, TerrainFloor};
use super::tile::{FloorTile, TILE, TILE_CELLS, place_in_tile};
use crate::grid::cell::Cell;
use crate::grid::rows::Rows;

/// `None` if it has no floor.
type SharedTile = Option<Arc<FloorTile>>;

#[derive(Clone, Debug)]
pub(crate) struct FloorMap {
    /// The terrain's cells as its floors make them, before anything is learned or painted.
    pub(super) cells: Rows,
    made_from: MadeFrom,
    count: usize,
    tiles_across: usize,
    tiles: Vec<OnceLock<SharedTile>>,
    /// A block for each tile.
    packed: Option<Blocks>,
    /// What the planner worked out of these floors, and keeps in their file.
    route_tables: Option<Blocks>,
}

/// The floors of a rectangle, which hold no memory once it is dropped.
pub(crate) struct FloorWindow {
    /// Its first tile, and how many it has to a row.
    corner: Cell,
    across: i32,
    tiles: Vec<SharedTile>,
}

impl FloorWindow {
    /// Empty outside the rectangle.
    #[inline]
    pub fn column(&self, cell: Cell) -> &[TerrainFloor] {
        let row = cell.row.div_euclid(TILE) - self.corner.row;
        let col = cell.col.div_euclid(TILE) - self.corner.col;
        match self.tiles.get((row * self.across + col) as usize) {
            Some(Some(tile)) if (0..self.across).contains(&col) => tile.column(place_in_tile(cell)),
            _ => &[],
        }
    }
}

impl FloorMap {
    /// `placed` lie among `cells`, in order of cell and then of height.
    pub(super) fn new(cells: Rows, made_from: MadeFrom, placed: &[PlacedFloor]) -> Self {
        let map = Self::empty(cells, made_from, placed.len());
        let cols = map.cells.shape().1 as u32;
        let band_of = |placed: &PlacedFloor| placed.0 / (cols * TILE as u32);
        let mut drafts = vec![Vec::new(); map.tiles_across];
        for band in placed.chunk_by(|a, b| band_of(a) == band_of(b)) {
            for &(index, floor) in band {
                let cell = Cell::new((index / cols) as i32, (index % cols) as i32);
                drafts[(cell.col / TILE) as usize].push((place_in_tile(cell), floor));
            }
            let tiles = &map.tiles[band_of(&band[0]) as usize * map.tiles_across..];
            for (tile, draft) in tiles.iter().zip(&mut drafts) {
                if !draft.is_empty() {
                    tile.get_or_init(|| Some(FloorTile::new(draft.drain(..)).into()));
                }
            }
        }
        map
    }

    /// The `count` floors that [`Self::packed`] gave.
    pub(super) fn of_blocks(
        cells: Rows,
        made_from: MadeFrom,
        count: usize,
        [packed, route_tables]: [Blocks; 2],
    ) -> Self {
        Self {
            packed: Some(packed),
            route_tables: Some(route_tables),
            ..Self::empty(cells, made_from, count)
        }
    }

    fn empty(cells: Rows, made_from: MadeFrom, count: usize) -> Self {
        let (rows, cols) = cells.shape();
        let [down, tiles_across] = [rows, cols].map(|side| side.div_ceil(TILE as usize));
        Self {
            tiles: vec![OnceLock::new(); down * tiles_across],
            packed: None,
            route_tables: None,
            cells,
            made_from,
            count,
            tiles_across,
        }
    }

    /// `None` if a column has too many floors to be packed.
    pub(super) fn packed(&self) -> Option<Blocks> {
        let block = |index| match self.peek(index) {
            Some(tile) => tile.packed(),
            None => Some(Block::of::<u8>(&[])),
        };
        (0..self.tiles.len()).map(block).collect()
    }

    pub fn route_tables(&self) -> Option<&Blocks> {
        self.route_tables.as_ref()
    }

    /// These, with a floor of unknown height on top of each of `cells`.
    pub fn with_guesses(&self, mut cells: Vec<Cell>) -> Self {
        let mut map = Self {
            count: self.count + cells.len(),
            route_tables: None,
            ..self.clone()
        };
        cells.sort_unstable_by_key(|&cell| self.tile_of(cell));
        for own in cells.chunk_by(|&a, &b| self.tile_of(a) == self.tile_of(b)) {
            let index = self.tile_of(own[0]);
            let (old, mut placed) = (self.peek(index), Vec::new());
            for place in 0..TILE_CELLS {
                let column = old.as_ref().map_or(&[][..], |tile| tile.column(place));
                let height = column.last().map_or(0.0, |top| top.height);
                let guess = (own.iter().any(|&cell| place_in_tile(cell) == place))
                    .then(|| TerrainFloor::level(height, f32::INFINITY, Surface::Unknown));
                placed.extend(column.iter().copied().chain(guess).map(|it| (place, it)));
            }
            map.tiles[index] = Some(FloorTile::new(placed.into_iter()).into()).into();
        }
        map
    }

    /// What the floors at `cell` make of it.
    #[cfg(feature = "app")]
    pub fn unpainted(&self, cell: Cell) -> Option<crate::grid::Terrain> {
        self.cells.terrain(cell)
    }

    pub fn made_from(&self) -> MadeFrom {
        self.made_from
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// Every floor, in no order.
    #[cfg(feature = "app")]
    pub fn all(&self) -> impl Iterator<Item = TerrainFloor> {
        let tiles = (0..self.tiles.len()).filter_map(|index| self.peek(index));
        tiles.flat_map(|tile| (0..tile.floors().len()).map(move |index| tile.floors()[index]))
    }

    /// Every floor, in order of cell and then of height.
    pub fn placed(&self) -> impl Iterator<Item = PlacedFloor> {
        let (rows, cols) = (self.cells.shape().0 as i32, self.cells.shape().1 as i32);
        (0..rows).step_by(TILE as usize).flat_map(move |first| {
            let last = (first + TILE).min(rows) - 1;
            let window = self.window([Cell::new(first, 0), Cell::new(last, cols - 1)]);
            let mut band = Vec::new();
            for (row, col) in (first..=last).flat_map(|row| (0..cols).map(move |col| (row, col))) {
                let index = row as u32 * cols as u32 + col as u32;
                let column = window.column(Cell::new(row, col));
                band.extend(column.iter().map(|&floor| (index, floor)));
            }
            band
        })
    }

    /// From one corner to the other, which is inside the terrain.
    pub fn window(&self, [low, high]: [Cell; 2]) -> FloorWindow {
        let corner = Cell::new(low.row.max(0) / TILE, low.col.max(0) / TILE);
        let cols = corner.col as usize..self.tiles_across.min((high.col / TILE) as usize + 1);
        let rows = corner.row as usize..=(high.row / TILE) as usize;
        let tiles = rows.flat_map(|row| cols.clone().map(move |col| row * self.tiles_across + col));
        FloorWindow {
            corner,
            across: cols.len() as i32,
            tiles: tiles.map(|index| self.peek(index)).collect(),
        }
    }

    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        let (rows, cols) = self.cells.shape();
        (cell.row as usize) < rows && (cell.col as usize) < cols
    }

    /// The floors at `cell`, from the lowest.
    #[inline]
    pub fn column(&self, cell: Cell) -> &[TerrainFloor] {
        if !self.contains(cell) {
            return &[];
        }
        let index = self.tile_of(cell);
        let tile = self.tiles[index].get_or_init(|| self.unpack(index));
        (tile.as_ref()).map_or(&[], |tile| tile.column(place_in_tile(cell)))
    }

    /// A tile, which is not kept if it has to be unpacked.
    fn peek(&self, index: usize) -> SharedTile {
        (self.tiles.get(index)?.get().cloned()).unwrap_or_else(|| self.unpack(index))
    }

    fn unpack(&self, index: usize) -> SharedTile {
        FloorTile::unpacked(&self.packed.as_ref()?.get(index)?).map(Arc::new)
    }

    /// The tile of a `cell` that is inside the terrain.
    #[inline]
    fn tile_of(&self, cell: Cell) -> usize {
        let side = TILE as usize;
        cell.row as usize / side * self.tiles_across + cell.col as usize / side
    }
}

impl PartialEq for FloorMap {
    fn eq(&self, other: &Self) -> bool {
        (&self.cells, self.made_from) == (&other.cells, other.made_from)
            && (0..self.tiles.len()).all(|index| self.peek(index) == other.peek(index))
    }
}
