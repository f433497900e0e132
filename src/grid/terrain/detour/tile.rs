//! Reads one tile of a Detour mesh set, trusting no count or index.

use super::{MeshSet, Polygon, TILE_EDGE, check_version, u32_at};
use crate::files::limits;
use crate::geo::Point3;
use crate::grid::fault::{DetourFault, GridError, MeshFault, TileDamage};
use crate::grid::terrain::faces::normal;
use crate::grid::terrain::{LinkKind, Surface, TerrainLink, point};
use crate::say::ensure;

const VERSION: u32 = 7;
const HEADER_BYTES: usize = 100;
/// Where the header has the counts of the tile's parts, and the body's climb.
const COUNTS_AT: usize = 24;
const CLIMB_AT: usize = 68;
/// With references of 32 bits, and of 64.
const LINK_BYTES: [usize; 2] = [12, 16];
const OFF_MESH_TYPE: u8 = 1;
const BOTH_WAYS_FLAG: u8 = 1;
/// Recast gives a detail vertex the height of another storey at times, or of none. One is junk if
/// it is further above or below its polygon than the polygon is wide, and this much more.
const DETAIL_SLACK_M: f64 = 2.0;
/// Detail triangles that cover more or less of their polygon than this share off are not used.
const COVER_SLACK: f64 = 0.001;

/// The vertices of its own and the triangles that a polygon's detail has.
type Detail<'a> = (&'a [[u8; 12]], &'a [[u8; 4]]);

/// A tile's records, but for its links and its tree, which only repeat what these say.
struct Tile<'a> {
    vertices: &'a [[u8; 12]],
    polygons: &'a [[u8; 32]],
    details: &'a [[u8; 12]],
    detail_vertices: &'a [[u8; 12]],
    detail_triangles: &'a [[u8; 4]],
    connections: &'a [[u8; 36]],
    climb_m: f32,
}

impl<'a> Tile<'a> {
    /// `None` if its parts do not add up to its size.
    fn split(bytes: &'a [u8]) -> Option<Self> {
        let (header, mut rest) = bytes.split_at_checked(HEADER_BYTES)?;
        let counts: [u64; 8] =
            std::array::from_fn(|part| u32_at(header, COUNTS_AT + 4 * part).map_or(0, u64::from));
        let sizes = |link: usize| {
            // The header counts polygons before vertices, and the tile has them after.
            [
                (1, 12),
                (0, 32),
                (2, link),
                (3, 12),
                (4, 12),
                (5, 4),
                (6, 16),
                (7, 36),
            ]
            .map(|(part, record)| counts[part] * record as u64)
        };
        let fits = |sizes: &[u64; 8]| sizes.iter().sum::<u64>() == rest.len() as u64;
        let parts = LINK_BYTES.map(sizes).into_iter().find(fits)?.map(|size| {
            let part;
            (part, rest) = rest.split_at(size as usize);
            part
        });
        Some(Self {
            vertices: parts[0].as_chunks().0,
            polygons: parts[1].as_chunks().0,
            details: parts[3].as_chunks().0,
            detail_vertices: parts[4].as_chunks().0,
            detail_triangles: parts[5].as_chunks().0,
            connections: parts[7].as_chunks().0,
            climb_m: f32::from_bits(u32_at(header, CLIMB_AT)?),
        })
    }

    /// `None` if it names records that are not there.
    fn detail(&self, polygon: usize) -> Option<Detail<'a>> {
        let Some(record) = self.details.get(polygon) else {
            return Some((&[], &[]));
        };
        let vertices = self.detail_vertices.get(u32_at(record, 0)? as usize..)?;
        let triangles = self.detail_triangles.get(u32_at(record, 4)? as usize..)?;
        (vertices.get(..record[8].into())).zip(triangles.get(..record[9].into()))
    }
}

fn u16_at(record: &[u8], offset: usize) -> u16 {
    u16::from_le_bytes([record[offset], record[offset + 1]])
}

fn vertex(record: &[u8]) -> [f32; 3] {
    [0, 1, 2].map(|axis| f32::from_le_bytes(record.as_chunks().0[axis]))
}

fn has_flags(polygon: &[u8; 32]) -> bool {
    u16_at(polygon, 28) != 0
}

impl MeshSet {
    pub(super) fn add_tile(&mut self, bytes: &[u8], number: u32) -> Result<(), GridError> {
        let damaged = |cause| DetourFault::DamagedTile { number, cause };
        check_version(u32_at(bytes, 4).unwrap_or(VERSION), VERSION)?;
        let tile = Tile::split(bytes).ok_or(damaged(TileDamage::WrongSize))?;
        let firsts = [self.mesh.vertices.len(), self.polygons.len()].map(|it| it as u32);
        (self.mesh.vertices).extend(tile.vertices.iter().map(|it| vertex(it)));
        for index in 0..tile.polygons.len() {
            self.add_polygon(&tile, index, firsts).map_err(damaged)?;
            let records = self.mesh.vertices.len().max(self.mesh.triangles.len());
            ensure!(records <= limits::MESH_RECORDS, MeshFault::TooManyRecords);
        }
        for record in tile.connections {
            let polygon = tile.polygons.get(usize::from(u16_at(record, 28)));
            let ends = [&record[..12], &record[12..]].map(|it| point(vertex(it)));
            if !ends.iter().all(|it| it.is_valid()) {
                return Err(damaged(TileDamage::BadVertex).into());
            }
            if has_flags(polygon.ok_or(damaged(TileDamage::BadIndex))?) {
                self.links.push(TerrainLink {
                    ends,
                    is_two_way: record[30] & BOTH_WAYS_FLAG != 0,
                    kind: LinkKind::Passage { cost_factor: 1.0 },
                });
            }
        }
        Ok(())
    }

    fn add_polygon(
        &mut self,
        tile: &Tile,
        index: usize,
        [first_vertex, first_polygon]: [u32; 2],
    ) -> Result<(), TileDamage> {
        let record = &tile.polygons[index];
        let six = |start: usize| [0, 1, 2, 3, 4, 5].map(|side| u16_at(record, start + 2 * side));
        let (corners, neighbours, count) = (six(4), six(16), usize::from(record[30]));
        let polygon = Polygon {
            corners: corners.map(|corner| first_vertex + u32::from(corner)),
            neighbours,
            count,
            tile: first_polygon,
            climb_m: tile.climb_m,
        };
        if has_flags(record) && record[31] >> 6 != OFF_MESH_TYPE {
            let is_sound = |side: usize| {
                usize::from(corners[side]) < tile.vertices.len()
                    && (neighbours[side] & TILE_EDGE != 0
                        || usize::from(neighbours[side]) <= tile.polygons.len())
            };
            if !(3..=6).contains(&count) || !(0..count).all(is_sound) {
                return Err(TileDamage::BadIndex);
            }
            let (vertices, triangles) = tile.detail(index).ok_or(TileDamage::BadIndex)?;
            self.add_triangles(&polygon.corners[..count], vertices, triangles)?;
        }
        self.polygons.push(polygon);
        Ok(())
    }

    /// Those of the next polygon, which has `corners` and this detail.
    fn add_triangles(
        &mut self,
        corners: &[u32],
        vertices: &[[u8; 12]],
        triangles: &[[u8; 4]],
    ) -> Result<(), TileDamage> {
        let mesh = &mut self.mesh;
        let outline = corners.iter().map(|&corner| mesh.vertex(corner));
        let outline = Result::<Vec<_>, _>::from_iter(outline).map_err(|_| TileDamage::BadVertex)?;
        let mut known = corners.to_vec();
        for record in vertices {
            known.push(mesh.vertices.len() as u32);
            let mended = without_junk(vertex(record), &outline);
            mesh.vertices.push(mended.ok_or(TileDamage::BadVertex)?);
        }
        let corners_of = |record: &[u8; 4]| {
            let [a, b, c, _] = record.map(|index| known.get(usize::from(index)).copied());
            Some([a?, b?, c?])
        };
        let detail = Option::<Vec<_>>::from_iter(triangles.iter().map(corners_of));
        let detail = detail.ok_or(TileDamage::BadIndex)?;
        let fan = Vec::from_iter(corners[1..].windows(2).map(|it| [corners[0], it[0], it[1]]));
        let area = |triangles: &[[u32; 3]]| -> f64 {
            let each = triangles
                .iter()
                .map(|&it| normal(mesh.corners(it))[1].abs());
            each.sum()
        };
        let covers =
            !detail.is_empty() && (area(&detail) - area(&fan)).abs() <= COVER_SLACK * area(&fan);
        for triangle in if covers { detail } else { fan } {
            mesh.triangles.push((triangle, Surface::Ground));
            self.owners.push(self.polygons.len() as u32);
        }
        Ok(())
    }
}

/// A detail vertex, at the mean height of its polygon's `outline` if its own is junk.
fn without_junk([x, y, z]: [f32; 3], outline: &[Point3]) -> Option<[f32; 3]> {
    let at = point([x, y, z]);
    let mean_y = outline.iter().map(|it| it.y).sum::<f64>() / outline.len() as f64;
    let width_m =
        (outline.iter()).fold(0.0, |most, it| it.ground().distance(at.ground()).max(most));
    let is_sound = (outline.iter()).any(|it| (it.y - at.y).abs() <= width_m + DETAIL_SLACK_M);
    (at.ground().is_valid()).then_some([x, if is_sound { y } else { mean_y as f32 }, z])
}
