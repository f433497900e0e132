//! The floors of a square of columns, in memory and as a block of a file.

use super::blocks::Block;
use super::floor::{Surface, TerrainFloor};
use crate::grid::cell::Cell;

/// The side of a tile, in cells.
pub(super) const TILE: i32 = 16;
pub(super) const TILE_CELLS: usize = (TILE * TILE) as usize;
/// A floor's height, ceiling, surface and rise.
const FLOOR_BYTES: usize = 10;

#[derive(Debug, PartialEq)]
pub(super) struct FloorTile {
    /// The first floor of each column, row by row. The next entry is its end.
    starts: [u32; TILE_CELLS + 1],
    floors: Vec<TerrainFloor>,
}

/// The number of `cell` among those of its tile.
#[inline]
pub(super) fn place_in_tile(cell: Cell) -> usize {
    ((cell.row & (TILE - 1)) * TILE + (cell.col & (TILE - 1))) as usize
}

impl FloorTile {
    /// `placed` are in order of their places, and then of height.
    pub fn new(placed: impl Iterator<Item = (usize, TerrainFloor)>) -> Self {
        let mut counts = [0; TILE_CELLS];
        let floors = placed.inspect(|it| counts[it.0] += 1).map(|it| it.1);
        let floors = floors.collect();
        Self::of_counts(counts, floors)
    }

    fn of_counts(counts: [u32; TILE_CELLS], floors: Vec<TerrainFloor>) -> Self {
        let mut starts = [0; TILE_CELLS + 1];
        for (place, count) in counts.into_iter().enumerate() {
            starts[place + 1] = starts[place] + count;
        }
        Self { starts, floors }
    }

    #[inline]
    pub fn column(&self, place: usize) -> &[TerrainFloor] {
        &self.floors[self.starts[place] as usize..self.starts[place + 1] as usize]
    }

    #[cfg(feature = "app")]
    pub fn floors(&self) -> &[TerrainFloor] {
        &self.floors
    }

    /// How many floors each column has, then the first byte of every floor, then the second, and
    /// so on, which compresses well. `None` if a column has more than a byte counts.
    pub fn packed(&self) -> Option<Block> {
        let counts = (0..TILE_CELLS).map(|place| u8::try_from(self.column(place).len()).ok());
        let mut bytes: Vec<u8> = counts.collect::<Option<_>>()?;
        let records = Vec::from_iter(self.floors.iter().map(|&floor| {
            let ([a, b, c, d], [e, f, g, h]) =
                (floor.height.to_le_bytes(), floor.ceiling.to_le_bytes());
            [a, b, c, d, e, f, g, h, floor.surface as u8, floor.rise_cm]
        }));
        for byte in 0..FLOOR_BYTES {
            bytes.extend(records.iter().map(|record| record[byte]));
        }
        Some(Block::of(&bytes))
    }

    /// `None` unless `bytes` are those of a tile that [`Self::packed`] could have given.
    pub fn unpacked(bytes: &[u8]) -> Option<Self> {
        let (counts, planes) = bytes.split_first_chunk::<TILE_CELLS>()?;
        let counts = counts.map(u32::from);
        let count = counts.iter().sum::<u32>() as usize;
        if planes.len() != count * FLOOR_BYTES {
            return None;
        }
        let planes: [_; FLOOR_BYTES] = std::array::from_fn(|byte| &planes[byte * count..][..count]);
        let mut floors = Vec::with_capacity(count);
        for index in 0..count {
            let [a, b, c, d, e, f, g, h, surface, rise_cm] = planes.map(|plane| plane[index]);
            let floor = TerrainFloor {
                height: f32::from_le_bytes([a, b, c, d]),
                ceiling: f32::from_le_bytes([e, f, g, h]),
                surface: *Surface::ALL.get(usize::from(surface))?,
                rise_cm,
            };
            floors.push(Some(floor).filter(TerrainFloor::is_sound)?);
        }
        Some(Self::of_counts(counts, floors))
    }
}
