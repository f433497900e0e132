//! Ground as a game surveys it, a tile at a time, and the terrain made of it.

mod links;
mod stairs;
#[cfg(test)]
mod tests;
mod unseen;

use ndarray::Array2;

use super::terrain::{MadeFrom, Surface, TerrainFloor};
use super::{Cell, Grid, GridError, Meta};
use crate::config::BodyConfig;
use crate::geo::Point3;
pub(crate) use links::{Door, Ladder};

/// The terrain holds the columns within this many of the character...
const REACH: u32 = 288;
/// ...and a rim of unknown ground, by which a route can leave for a goal beyond it.
pub(crate) const RIM: i32 = 4;
/// Water is waded up to this share of the body's height.
const WADED_SHARE: f64 = 0.6;
/// A swimmer's feet are this share of the body's height under the surface. So a jump takes it
/// onto a bank that is level with the water, and no higher.
const AFLOAT_SHARE: f64 = 0.4;
/// A survey looks only so far up, so a top floor with this much headroom is under the sky.
const SKY_M: f64 = 32.0;

/// A surface with open space above it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Floor {
    pub height_m: f64,
    pub headroom_m: f64,
    /// The depth of the water on it.
    pub water_m: f64,
    /// If it is a stair, the way that leads up it, in quarter turns clockwise from north.
    pub stair_way: Option<u8>,
    pub kind: FloorKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FloorKind {
    Ground,
    /// Part of a tree.
    Foliage,
    /// Under lava or fire.
    Harmful,
    /// Under still water, whose whole depth is known.
    PoolBed,
}

impl Floor {
    /// Dry and level ground under the sky.
    pub const fn open(height_m: f64) -> Self {
        Self {
            height_m,
            headroom_m: SKY_M,
            water_m: 0.0,
            stair_way: None,
            kind: FloorKind::Ground,
        }
    }

    fn levelled(&self, above: Option<&Self>, body: &BodyConfig) -> TerrainFloor {
        let ceiling_m = match above {
            // The two are rounded apart, so they may overlap.
            Some(above) => above.height_m.min(self.height_m + self.headroom_m),
            None if self.headroom_m >= SKY_M => f64::INFINITY,
            None => self.height_m + self.headroom_m,
        };
        let afloat_m = self.height_m + self.water_m - AFLOAT_SHARE * body.height_m;
        let can_swim = body.swim_speed > 0.0 && afloat_m + body.height_m <= ceiling_m;
        let surface = match self.kind {
            FloorKind::Harmful => Surface::Forbidden,
            FloorKind::PoolBed if can_swim && self.water_m > WADED_SHARE * body.height_m => {
                return TerrainFloor::level(afloat_m as f32, ceiling_m as f32, Surface::Pool);
            }
            _ if self.water_m > WADED_SHARE * body.height_m => Surface::DeepWater,
            _ => Surface::Ground,
        };
        TerrainFloor::level(self.height_m as f32, ceiling_m as f32, surface)
    }
}

/// A column a metre square, by the x and z of its middle.
pub(crate) type Column = [i32; 2];

/// A rectangle of columns.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct SurveyTile {
    /// The south-west one.
    pub corner: Column,
    pub width: usize,
    /// Row by row from the corner, each with its floors from the lowest.
    pub columns: Vec<Vec<Floor>>,
    pub doors: Vec<Door>,
    pub ladders: Vec<Ladder>,
}

impl SurveyTile {
    fn placed(&self) -> impl Iterator<Item = (Column, &[Floor])> {
        let [west, south] = self.corner;
        let rows = (south..).zip(self.columns.chunks(self.width.max(1)));
        rows.flat_map(move |(z, row)| (west..).zip(row).map(move |(x, it)| ([x, z], &it[..])))
    }
}

/// The terrain round a character at `from`, or with none, round the middle of `tiles`.
pub(crate) fn terrain(
    tiles: &[&SurveyTile],
    from: Option<Point3>,
    body: &BodyConfig,
    name: &str,
) -> Result<Grid, GridError> {
    let middle = from.map_or_else(
        || middle_of(tiles),
        |from| [from.x, from.z].map(|metres| metres.round() as i32),
    );
    let near = || {
        let columns = tiles.iter().flat_map(|tile| tile.placed());
        columns.filter(|(at, _)| (0..2).all(|axis| at[axis].abs_diff(middle[axis]) <= REACH))
    };
    let (mut low, mut high) = (middle, middle);
    for (column, _) in near() {
        low = [0, 1].map(|axis| low[axis].min(column[axis]));
        high = [0, 1].map(|axis| high[axis].max(column[axis]));
    }
    let [west, south] = low.map(|edge| edge - RIM);
    let shape = [1, 0].map(|axis| (high[axis] - low[axis] + 1 + 2 * RIM) as usize);
    let mut seen = Array2::from_elem(shape, None);
    for ([x, z], floors) in near() {
        seen[[(z - south) as usize, (x - west) as usize]] = Some(floors);
    }

    let meta = Meta {
        map_name: name.to_owned(),
        origin: Point3::new(f64::from(west) - 0.5, 0.0, f64::from(south) - 0.5),
        ..Meta::default()
    };
    let floors_at = |cell: Cell| seen[[cell.row as usize, cell.col as usize]];
    let column = |cell: Cell| {
        let floors: &[Floor] = floors_at(cell)?;
        // Unknown ground is joined to the highest floor beside it, which must not be a treetop.
        let is_edge = unseen::beside(cell).any(|other| floors_at(other).is_none());
        let kept = (1..).zip(floors);
        let kept = kept.filter(move |(_, floor)| !is_edge || floor.kind != FloorKind::Foliage);
        Some(kept.map(move |(next, floor)| {
            let level = floor.levelled(floors.get(next), body);
            let is_stair = floor.stair_way.is_some() && level.is_dry();
            let is_front = level.is_dry() && stairs::is_at_front(floor, cell, floors_at);
            stairs::sloped(level, is_stair, is_front, body)
        }))
    };
    let level_m = from.map_or(0.0, |from| from.y);
    let grid = Grid::of_seen(meta, shape, MadeFrom::Columns, level_m, column)?;
    let links = links::of(tiles, &grid, body);
    grid.with_links(links)
}

/// A tile's corner, so that some of the survey is near it however the tiles are strewn.
fn middle_of(tiles: &[&SurveyTile]) -> Column {
    let mut corners = Vec::from_iter(tiles.iter().map(|tile| tile.corner));
    corners.sort_unstable();
    corners.get(corners.len() / 2).copied().unwrap_or_default()
}
