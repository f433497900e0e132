//! A Detour mesh set, as RecastDemo saves one: tiles of convex polygons, and off-mesh connections.

#[cfg(test)]
mod tests;
mod tile;

use std::path::Path;

use super::mesh::{Frame, Mesh, Piece, Progress};
use super::navmesh::{self, Joints};
use super::{TerrainLink, point};
use crate::files::{self, limits};
use crate::geo::Point3;
use crate::grid::fault::{DetourFault, GridError};
use crate::grid::{Grid, Meta};
use crate::say::{ensure, fail};

const SET_MAGIC: &[u8] = b"TESM";
const TILE_MAGIC: &[u8] = b"VAND";
/// Detour's other files: a set in the other byte order, a tile cache, one tile, a server's tile.
const OTHER_MAGICS: [&[u8]; 4] = [b"MSET", b"TEST", TILE_MAGIC, b"PAMM"];
const SET_VERSION: u32 = 1;
const SET_HEADER_BYTES: usize = 40;
/// Where a tile's size is after its reference, and where the tile begins: with references of
/// 32 bits, and of 64 with and without padding.
const TILE_ENTRIES: [(usize, usize); 3] = [(4, 8), (8, 16), (8, 12)];
/// In a neighbour, it marks a side on the tile's edge. The low bits then say which edge.
const TILE_EDGE: u16 = 0x8000;

/// Whether a file that begins with `head` is one of Detour's.
pub(crate) fn is_detour(head: &[u8]) -> bool {
    let is_other = OTHER_MAGICS.iter().any(|it| head.starts_with(it)) && head.contains(&0);
    head.starts_with(SET_MAGIC) || is_other
}

/// `meta` gives the name and the cell size.
pub(crate) fn load(path: &Path, meta: Meta, progress: Progress) -> Result<Grid, GridError> {
    let bytes = files::read_bytes(path, limits::MESH_FILE_BYTES)?;
    read(&bytes, meta, progress).map_err(|error| error.in_file(path))
}

pub(crate) fn read(bytes: &[u8], meta: Meta, progress: Progress) -> Result<Grid, GridError> {
    let set = MeshSet::read(bytes)?;
    navmesh::floors(&set.mesh, &set, meta, progress)?.with_links(set.links)
}

/// The little-endian number at `offset`.
fn u32_at(bytes: &[u8], offset: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*bytes.get(offset..)?.first_chunk()?))
}

struct Polygon {
    /// Vertices of the mesh.
    corners: [u32; 6],
    /// For the side from each corner to the next, as in the file.
    neighbours: [u16; 6],
    count: usize,
    /// The number of its tile's first polygon.
    tile: u32,
    climb_m: f32,
}

#[derive(Default)]
struct MeshSet {
    /// The detail triangles of the polygons that are walked on.
    mesh: Mesh,
    polygons: Vec<Polygon>,
    /// The polygon of each triangle.
    owners: Vec<u32>,
    links: Vec<TerrainLink>,
}

impl MeshSet {
    fn read(bytes: &[u8]) -> Result<Self, GridError> {
        ensure!(bytes.starts_with(SET_MAGIC), DetourFault::NotASet);
        let (Some(version), Some(tiles), Some(mut rest)) = (
            u32_at(bytes, 4),
            u32_at(bytes, 8),
            bytes.get(SET_HEADER_BYTES..),
        ) else {
            fail!(DetourFault::CutShort);
        };
        check_version(version, SET_VERSION)?;
        let mut set = Self::default();
        for number in 1..=tiles {
            let begins = |start: usize| {
                rest.get(start..)
                    .is_some_and(|it| it.starts_with(TILE_MAGIC))
            };
            let Some((size_at, start)) = TILE_ENTRIES.into_iter().find(|it| begins(it.1)) else {
                fail!(DetourFault::MissingTile { number, tiles });
            };
            let size = u32_at(rest, size_at).unwrap_or_default() as usize;
            let bytes;
            (bytes, rest) = (rest[start..].split_at_checked(size)).ok_or(DetourFault::CutShort)?;
            set.add_tile(bytes, number)?;
        }
        ensure!(!set.owners.is_empty(), DetourFault::NothingWalkable);
        Ok(set)
    }

    /// The sides of a polygon that lie on an edge of its tile, each with which edge that is:
    /// 0 east, 2 north, 4 west or 6 south.
    fn sides_on_edges(&self, polygon: &Polygon) -> impl Iterator<Item = (u16, [Point3; 2])> {
        let corner = |index: usize| {
            point(self.mesh.vertices[polygon.corners[index % polygon.count] as usize])
        };
        (0..polygon.count)
            .filter(|&side| polygon.neighbours[side] & TILE_EDGE != 0)
            .map(move |side| (polygon.neighbours[side] & 7, [side, side + 1].map(corner)))
    }
}

fn check_version(found: u32, readable: u32) -> Result<(), GridError> {
    ensure!(
        found == readable,
        DetourFault::OtherVersion { found, readable }
    );
    Ok(())
}

impl Joints for MeshSet {
    const CRACK_M: f64 = 0.02;

    fn face_of(&self, triangle: u32) -> u32 {
        self.owners[triangle as usize]
    }

    fn neighbours(&self, face: u32) -> impl Iterator<Item = u32> {
        let polygon = &self.polygons[face as usize];
        (polygon.neighbours[..polygon.count].iter())
            .filter(|it| (1..TILE_EDGE).contains(it))
            .map(|&number| polygon.tile + u32::from(number) - 1)
    }

    fn meet(&self, pieces: [&Piece; 2], _: &Frame) -> bool {
        let [a, b] = pieces.map(|it| &self.polygons[self.face_of(it.triangle) as usize]);
        let climb_m = a.climb_m.max(b.climb_m).into();
        a.tile != b.tile
            && self.sides_on_edges(a).any(|(edge, ours)| {
                let mut facing = self.sides_on_edges(b).filter(|it| it.0 == edge ^ 4);
                facing.any(|(_, theirs)| sides_join([ours, theirs], edge, climb_m))
            })
    }
}

/// Detour's own rule for two sides at one `edge` of a tile: they overlap, and in height they
/// cross or come within a climb of each other's climb.
fn sides_join(sides: [[Point3; 2]; 2], edge: u16, climb_m: f64) -> bool {
    const LEAST_OVERLAP_M: f64 = 0.02;
    // With x along the edge, and z across it.
    let [ours, theirs] = sides.map(|side| {
        let [a, b] = side.map(|at| match edge & 2 {
            0 => Point3::new(at.z, at.y, at.x),
            _ => at,
        });
        if a.x <= b.x { [a, b] } else { [b, a] }
    });
    let (first, last) = (ours[0].x.max(theirs[0].x), ours[1].x.min(theirs[1].x));
    let height = |[a, b]: [Point3; 2], x: f64| a.y + (b.y - a.y) * (x - a.x) / (b.x - a.x);
    let gaps = [first, last].map(|x| height(theirs, x) - height(ours, x));
    (ours[0].z - theirs[0].z).abs() <= MeshSet::CRACK_M
        && last - first >= LEAST_OVERLAP_M
        && (gaps[0] * gaps[1] < 0.0 || gaps.iter().any(|gap| gap.abs() <= 2.0 * climb_m))
}
