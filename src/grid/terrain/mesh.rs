//! Triangles, and the walk over them that both ways of making floors share.

use std::ops::Range;

use super::{MadeFrom, PlacedFloor, Surface, point};
use crate::files::limits;
use crate::geo::Point3;
use crate::grid::cells::cell_count;
use crate::grid::fault::{GridError, MeshFault};
use crate::grid::npy::check_memory;
use crate::grid::{Grid, Meta};
use crate::say::fail;

/// Floors are made this many rows at a time, so that what they are made of is never all in memory.
const BAND_ROWS: u32 = 32;
/// The most memory that a floor takes while its terrain is made and written.
const FLOOR_BYTES: usize = 48;
const CELL_BYTES: usize = 5;
/// A floor with less room above it is no use to any body, in metres.
pub(super) const LEAST_HEADROOM_M: f32 = 0.3;
/// Heights are rounded to this, so that a terrain's file compresses well. In metres.
pub(super) const HEIGHT_STEP_M: f32 = 1.0 / 128.0;

/// Is told how much of the work is done, and how much there is.
pub(crate) type Progress<'a> = &'a dyn Fn(u64, u64);

#[derive(Debug, Default)]
pub(super) struct Mesh {
    /// In metres, with y up.
    pub vertices: Vec<[f32; 3]>,
    pub triangles: Vec<([u32; 3], Surface)>,
}

/// What one triangle has in one column, from the height `low` to `high`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Piece {
    pub cell: u32,
    pub low: f32,
    pub high: f32,
    pub surface: Surface,
    /// See [`super::TerrainFloor::rise_cm`].
    pub rise_cm: u8,
    pub triangle: u32,
    /// See [`Cut::off`].
    pub off: f32,
}

/// What a rasteriser finds of a triangle in one column.
pub(super) struct Cut {
    pub row: u32,
    pub col: i64,
    /// Its least and greatest height.
    pub span: [f64; 2],
    /// How far it is from the column's middle, in cells, where that matters.
    pub off: f64,
}

/// Where a terrain's columns lie.
pub(super) struct Frame {
    pub meta: Meta,
    pub rows: u32,
    pub cols: u32,
}

impl Frame {
    pub fn terrain(self, made_from: MadeFrom, floors: &[PlacedFloor]) -> Result<Grid, GridError> {
        if !floors.iter().any(|it| it.1.surface == Surface::Ground) {
            fail!(MeshFault::NoGround);
        }
        let shape = [self.rows, self.cols].map(u64::from);
        Grid::of_floors(self.meta, shape, made_from, floors)
    }

    /// With x and z in cells.
    pub fn in_cells(&self, corners: [Point3; 3]) -> [Point3; 3] {
        let (origin, scale) = (self.meta.origin, self.meta.cell_size.recip());
        corners.map(|at| Point3::new((at.x - origin.x) * scale, at.y, (at.z - origin.z) * scale))
    }
}

/// Some rows of a terrain, and the triangles that may reach them.
struct Band {
    rows: Range<u32>,
    triangles: Vec<u32>,
}

/// A way to cut triangles into pieces.
pub(super) trait Rasteriser {
    /// Pieces with no more than this between them make one floor, in metres.
    const JOIN_M: f32;

    /// Gives `add` what a triangle has in `rows`. The `corners` have x and z in cells.
    fn cut(&self, corners: [Point3; 3], rows: Range<u32>, add: &mut dyn FnMut(Cut));
}

impl Mesh {
    /// Gives `take` the pieces of some rows at a time. It says how many floors it has made so far.
    pub fn cut(
        &self,
        frame: &Frame,
        how: &impl Rasteriser,
        progress: Progress,
        mut take: impl FnMut(Vec<Piece>) -> Result<usize, MeshFault>,
    ) -> Result<(), GridError> {
        let bands = self.bands(frame)?;
        let expected = self.expected_floors(frame, &bands, how)?;
        check_memory(
            expected * FLOOR_BYTES + frame.rows as usize * frame.cols as usize * CELL_BYTES,
        )?;
        let mut made = 0;
        for (done, Band { rows, triangles }) in (1..).zip(&bands) {
            let room = limits::TERRAIN_FLOORS - made;
            made = take(self.pieces(frame, triangles, rows.clone(), how, room)?)?;
            progress(done, bands.len() as u64);
        }
        Ok(())
    }

    /// The vertex that a face names, if it is there and a map can have it.
    pub fn vertex(&self, index: u32) -> Result<Point3, GridError> {
        let (number, count) = (u64::from(index) + 1, self.vertices.len());
        let Some(at) = self.vertices.get(index as usize).map(|&it| point(it)) else {
            fail!(MeshFault::MissingVertex { number, count });
        };
        if !at.is_valid() {
            fail!(MeshFault::BadVertex(number));
        }
        Ok(at)
    }

    pub fn corners(&self, triangle: [u32; 3]) -> [Point3; 3] {
        triangle.map(|index| point(self.vertices[index as usize]))
    }

    /// Goes by one row of each band, so that too many are refused before they are made.
    fn expected_floors<R: Rasteriser>(
        &self,
        frame: &Frame,
        bands: &[Band],
        how: &R,
    ) -> Result<usize, GridError> {
        let (mut expected, mut most_pieces) = (0, 0);
        for (index, Band { rows, triangles }) in bands.iter().enumerate() {
            // Not the same row of each, or a level's own grid could fall in step with it.
            let row = rows.start + (index % rows.len()) as u32;
            let room = (limits::TERRAIN_FLOORS - expected) / rows.len();
            let pieces = self.pieces(frame, triangles, row..row + 1, how, room)?;
            most_pieces = most_pieces.max(pieces.len() * rows.len());
            let spanning = |below: Piece, above: Piece| Piece {
                high: below.high.max(above.high),
                ..below
            };
            expected += stacked(pieces, R::JOIN_M, spanning).len() * rows.len();
        }
        // Their list may have doubled, and sorting it takes half as much again.
        check_memory(3 * most_pieces * size_of::<Piece>())?;
        Ok(expected)
    }

    /// What `triangles` have in `rows`, if that is no more than there is `room` for.
    fn pieces(
        &self,
        frame: &Frame,
        triangles: &[u32],
        rows: Range<u32>,
        how: &impl Rasteriser,
        room: usize,
    ) -> Result<Vec<Piece>, MeshFault> {
        let mut pieces = Vec::new();
        for &index in triangles {
            let (triangle, surface) = self.triangles[index as usize];
            let corners = frame.in_cells(self.corners(triangle));
            let rise_cm = if surface == Surface::Ground {
                rise_cm(corners)
            } else {
                0
            };
            how.cut(corners, rows.clone(), &mut |cut| {
                pieces.push(Piece {
                    cell: cut.row * frame.cols + cut.col.clamp(0, i64::from(frame.cols) - 1) as u32,
                    low: cut.span[0] as f32,
                    high: cut.span[1] as f32,
                    surface,
                    rise_cm,
                    triangle: index,
                    off: cut.off as f32,
                });
            });
            if pieces.len() > room {
                return Err(MeshFault::TooManyFloors);
            }
        }
        Ok(pieces)
    }

    /// Cells lie at whole multiples of their size, so that two imports of one level agree.
    /// `meta` gives the name and the cell size.
    pub fn frame(&self, mut meta: Meta) -> Result<Frame, GridError> {
        if self.triangles.is_empty() {
            fail!(MeshFault::NoFaces);
        }
        if !limits::CELL_SIZE_M.contains(&meta.cell_size) {
            fail!(MeshFault::BadCellSize);
        }
        let (mut low, mut high) = ([f64::MAX; 2], [f64::MIN; 2]);
        for &index in self.triangles.iter().flat_map(|(corners, _)| corners) {
            let at = self.vertex(index)?;
            low = [low[0].min(at.x), low[1].min(at.z)];
            high = [high[0].max(at.x), high[1].max(at.z)];
        }
        let [low, high] =
            [low, high].map(|ends| ends.map(|metres| (metres / meta.cell_size).floor()));
        meta.origin = Point3::new(low[0] * meta.cell_size, 0.0, low[1] * meta.cell_size);
        let [cols, rows] = [0, 1].map(|axis| (high[axis] - low[axis] + 1.0) as u64);
        cell_count(rows, cols)?;
        Ok(Frame {
            meta,
            rows: rows as u32,
            cols: cols as u32,
        })
    }

    fn bands(&self, frame: &Frame) -> Result<Vec<Band>, GridError> {
        let empty = |first: u32| Band {
            rows: first..frame.rows.min(first + BAND_ROWS),
            triangles: Vec::new(),
        };
        let mut bands = Vec::from_iter((0..frame.rows).step_by(BAND_ROWS as usize).map(empty));
        let mut work = 0.0;
        for (index, &(triangle, _)) in (0..).zip(&self.triangles) {
            let [a, b, c] = frame.in_cells(self.corners(triangle)).map(Point3::ground);
            work += (b - a).to_right().dot(c - a).abs() / 2.0
                + a.distance(b)
                + b.distance(c)
                + c.distance(a);
            if work > limits::TERRAIN_PIECES as f64 {
                fail!(MeshFault::TooManyPieces);
            }
            let band = |row: f64| (row as u32).min(frame.rows - 1) as usize / BAND_ROWS as usize;
            let (first, last) = (
                band(a.z.min(b.z).min(c.z) - 1.0),
                band(a.z.max(b.z).max(c.z) + 1.0),
            );
            bands[first..=last]
                .iter_mut()
                .for_each(|band| band.triangles.push(index));
        }
        Ok(bands)
    }
}

/// The most that a triangle rises across a cell, along a row or a column. `corners` have x and z in cells.
fn rise_cm([a, b, c]: [Point3; 3]) -> u8 {
    let (ab, ac) = (b.ground() - a.ground(), c.ground() - a.ground());
    let steepest = (ac * (b.y - a.y) - ab * (c.y - a.y)) * (ab.x * ac.z - ab.z * ac.x).recip();
    let span_m = a.y.max(b.y).max(c.y) - a.y.min(b.y).min(c.y);
    (100.0 * steepest.x.abs().max(steepest.z.abs()).min(span_m)).round() as u8
}

/// Down, so that a floor keeps all its headroom. One that is a hair under a multiple goes up to it.
pub(super) fn rounded(height: f32) -> f32 {
    const HAIR: f32 = 0.05;
    (height / HEIGHT_STEP_M + HAIR).floor() * HEIGHT_STEP_M
}

/// `pieces` in order of cell and then of height, with those that are within `join_m` made one.
pub(super) fn stacked(
    mut pieces: Vec<Piece>,
    join_m: f32,
    join: impl Fn(Piece, Piece) -> Piece,
) -> Vec<Piece> {
    pieces.sort_by(|a, b| a.cell.cmp(&b.cell).then(a.low.total_cmp(&b.low)));
    pieces.dedup_by(|above, below| {
        let is_one = above.cell == below.cell && above.low <= below.high + join_m;
        if is_one {
            *below = join(*below, *above);
        }
        is_one
    });
    pieces
}

/// The columns in each of `rows` that a triangle comes within `reach` of. Its x and z are in cells.
pub(super) fn cells_touched(
    corners @ [a, b, c]: [Point3; 3],
    reach: f64,
    rows: Range<u32>,
) -> impl Iterator<Item = (u32, Range<i64>)> {
    let own = cells_within(a.z.min(b.z).min(c.z) - reach, a.z.max(b.z).max(c.z) + reach);
    (own.start.max(rows.start.into())..own.end.min(rows.end.into())).filter_map(move |row| {
        let (south, north) = (row as f64 - reach, row as f64 + 1.0 + reach);
        let (mut west, mut east) = (f64::MAX, f64::MIN);
        for side in 0..3 {
            let (from, to) = (corners[side], corners[(side + 1) % 3]);
            if from.z.max(to.z) < south || from.z.min(to.z) > north {
                continue;
            }
            for end in [from, to] {
                let x = match end.z.clamp(south, north) {
                    z if z == end.z => end.x,
                    z => from.x + (to.x - from.x) * (z - from.z) / (to.z - from.z),
                };
                (west, east) = (west.min(x), east.max(x));
            }
        }
        (west <= east).then(|| (row as u32, cells_within(west - reach, east + reach)))
    })
}

/// The cells along one axis that something from `low` to `high` is in. Touching one is not enough.
pub(super) fn cells_within(low: f64, high: f64) -> Range<i64> {
    let first = low.floor() as i64;
    first..(high.ceil() as i64).max(first + 1)
}
