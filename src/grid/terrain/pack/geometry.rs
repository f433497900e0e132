//! A pack's `BGEO` section: its zones, vertices, triangles and links, and their hash.

use serde::{Deserialize, Serialize};

use super::bytes::{Bytes, FNV_START, damaged, fnv};
use crate::files::{FileFault, limits, printable};
use crate::geo::is_coordinate;
use crate::grid::fault::{GridError, MeshFault, PackDamage};
use crate::grid::npy::check_memory;
use crate::grid::terrain::Progress;
use crate::say::fail;

/// No number in a stream takes more bytes than this.
const NUMBER_BYTES: usize = 10;
const VERTEX_BYTES: usize = 12;
/// What a vertex or a triangle takes in memory, here and in the mesh that is made of it.
const RECORD_BYTES: usize = 48;
const TIER_FLAG: u16 = 1;

#[derive(Clone, Debug)]
pub(crate) struct Zone {
    pub name: String,
    /// The width and height of its picture, in which its vertices are pixels.
    pub size_px: [f32; 2],
    pub(super) id: u32,
    pub(super) triangles: std::ops::Range<usize>,
    pub(super) tier: Option<TierZone>,
}

/// A cave or a storey, which has a picture of its own and its owner's triangles.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct TierZone {
    pub name: String,
    /// Its usual height.
    pub floor_y: Option<f64>,
    pub(super) owner: u32,
    /// The scale and the shift along u, and along v.
    placing: [[f32; 2]; 2],
}

impl TierZone {
    /// Where a pixel of its picture is in its owner's.
    pub fn in_owner(&self, pixel: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|axis| {
            let [scale, shift] = self.placing[axis].map(f64::from);
            scale * pixel[axis] + shift
        })
    }
}

pub(super) struct Geometry {
    pub zones: Vec<Zone>,
    /// u and v in pixels, and y in metres.
    pub vertices: Vec<[f32; 3]>,
    pub triangles: Vec<[u32; 3]>,
    /// The triangle beyond each side of each, or `u32::MAX`.
    pub neighbours: Vec<[u32; 3]>,
    /// 64-bit FNV-1a of all that has been read.
    pub hash: u64,
}

impl Geometry {
    pub fn read(section: Bytes, zones: u32, progress: Progress) -> Result<Self, GridError> {
        let mut head = section.from(4)?;
        let version = head.u32()?;
        if version != 1 {
            fail!(FileFault::NewerVersion {
                found: version.into(),
                readable: 1
            });
        }
        let counts = [head.u32()?, head.u32()?, head.u32()?].map(|count| count as usize);
        let per_chunk = [head.u32()?, head.u32()?, head.u32()?].map(|count| count as usize);
        let (table_size, _) = (head.u32()?, head.u32()?);
        let directories = [head.u64()?, head.u64()?, head.u64()?];
        let table = section.from(head.u64()?)?.take(table_size.into())?;
        // A triangle has a link to each neighbour, and a few more.
        if counts[0].max(counts[1]).max(counts[2] / 4) > limits::MESH_RECORDS {
            fail!(MeshFault::TooManyRecords);
        }
        check_memory((counts[0] + counts[1]) * RECORD_BYTES)?;
        let mut geometry = Self {
            zones: read_zones(table, zones, counts[1])?,
            vertices: Vec::new(),
            triangles: Vec::new(),
            neighbours: Vec::new(),
            hash: FNV_START,
        };
        geometry.hash_in(table.0);
        let readers = [Self::add_vertices, Self::add_triangles, Self::add_links];
        let (mut done, all) = (0, counts.iter().sum::<usize>() as u64);
        for (kind, read) in readers.into_iter().enumerate() {
            let mut directory = section.from(directories[kind])?;
            for first in (0..counts[kind]).step_by(per_chunk[kind].max(1)) {
                let (offset, size, _) = (directory.u64()?, directory.u32()?, directory.u32()?);
                let count = per_chunk[kind].min(counts[kind] - first);
                read(
                    &mut geometry,
                    section.from(offset)?.take(size.into())?,
                    count,
                )?;
                done += count as u64;
                progress(done, all);
            }
        }
        match done == all {
            true => Ok(geometry),
            false => Err(damaged(PackDamage::EmptyChunks)),
        }
    }

    fn hash_in(&mut self, bytes: &[u8]) {
        self.hash = fnv(self.hash, bytes);
    }

    fn add_vertices(&mut self, mut chunk: Bytes, count: usize) -> Result<(), GridError> {
        let planes = chunk.stream(count * VERTEX_BYTES)?;
        if planes.len() != count * VERTEX_BYTES {
            return Err(damaged(PackDamage::MissingVertices));
        }
        for index in 0..count {
            let record: [u8; VERTEX_BYTES] =
                std::array::from_fn(|byte| planes[byte * count + index]);
            self.hash_in(&record);
            let mut record = Bytes(&record);
            self.vertices
                .push([record.f32()?, record.f32()?, record.f32()?]);
        }
        Ok(())
    }

    fn add_triangles(&mut self, mut chunk: Bytes, count: usize) -> Result<(), GridError> {
        let mut streams: [Vec<u8>; 7] = Default::default();
        for stream in &mut streams {
            *stream = chunk.stream(3 * count * NUMBER_BYTES)?;
        }
        let [
            mut firsts,
            mut seconds,
            mut thirds,
            bits,
            mut neighbours,
            mut ids,
            mut runs,
        ] = streams.each_ref().map(|stream| Bytes(stream));
        let (mut first, mut component, mut left) = (0_u32, 0_u32, 0);
        for index in 0..count {
            first = first.wrapping_add(firsts.signed()?);
            let corners =
                [0, seconds.signed()?, thirds.signed()?].map(|step| first.wrapping_add(step));
            corners
                .iter()
                .for_each(|corner| self.hash_in(&corner.to_le_bytes()));
            let mut beyond = [0; 3];
            for (bit, neighbour) in (3 * index..).zip(&mut beyond) {
                let [byte] = bits.from(bit as u64 / 8)?.array()?;
                *neighbour = match byte << (bit % 8) >= 0x80 {
                    true => (self.triangles.len() as u32).wrapping_add(neighbours.signed()?),
                    false => u32::MAX,
                };
                self.hash_in(&neighbour.to_le_bytes());
            }
            while left == 0 {
                (component, left) = (component.wrapping_add(ids.signed()?), runs.unsigned()?);
            }
            left -= 1;
            self.hash_in(&component.to_le_bytes());
            let [Some(&a), Some(&b), Some(&c)] =
                corners.map(|corner| self.vertices.get(corner as usize))
            else {
                return Err(damaged(PackDamage::MissingCorner));
            };
            for axis in [0, 1] {
                self.hash_in(&((a[axis] + b[axis] + c[axis]) / 3.0).to_le_bytes());
            }
            self.triangles.push(corners);
            self.neighbours.push(beyond);
        }
        Ok(())
    }

    /// Links are only hashed: neighbours, and triangles that touch, say as much.
    fn add_links(&mut self, mut chunk: Bytes, count: usize) -> Result<(), GridError> {
        let streams = [
            chunk.stream(count * NUMBER_BYTES)?,
            chunk.stream(count * NUMBER_BYTES)?,
        ];
        let [mut sources, mut targets] = streams.each_ref().map(|stream| Bytes(stream));
        let mut source = 0_u32;
        for _ in 0..count {
            source = source.wrapping_add(sources.unsigned()? as u32);
            self.hash_in(&source.to_le_bytes());
            self.hash_in(&source.wrapping_add(targets.signed()?).to_le_bytes());
        }
        Ok(())
    }
}

fn read_zones(mut table: Bytes, count: u32, triangles: usize) -> Result<Vec<Zone>, GridError> {
    let zone = |_| {
        let (id, flags, name_length) = (table.u16()?, table.u16()?, table.u32()?);
        let (first, count, owner) = (table.u32()? as usize, table.u32()? as usize, table.u32()?);
        let size_px = [table.f32()?, table.f32()?];
        let placing = [[table.f32()?, table.f32()?], [table.f32()?, table.f32()?]];
        let floor_y = Some(table.f32()?.into()).filter(|&y| is_coordinate(y));
        if !placing.as_flattened().iter().all(|it| it.is_finite()) {
            return Err(damaged(PackDamage::UnplacedZone));
        }
        let name = printable(&String::from_utf8_lossy(table.take(name_length.into())?.0));
        if count > 0 && first.saturating_add(count) > triangles {
            return Err(damaged(PackDamage::MissingTriangles));
        }
        Ok(Zone {
            tier: (flags & TIER_FLAG != 0).then(|| TierZone {
                name: name.clone(),
                floor_y,
                owner,
                placing,
            }),
            id: id.into(),
            name,
            size_px,
            triangles: first..first + count,
        })
    };
    (0..count).map(zone).collect()
}
