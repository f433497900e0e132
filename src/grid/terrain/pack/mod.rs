//! MaaEnd's pack of walkable surfaces, `base.nav` or `base.nav.gz`.

mod bytes;
mod fields;
mod geometry;
mod joints;

use std::borrow::Cow;
use std::io::Read;
use std::path::Path;

use bytes::{Bytes, FNV_START, damaged, fnv};
pub(crate) use fields::Fields;
use flate2::bufread::MultiGzDecoder;
use geometry::Geometry;
pub(crate) use geometry::{TierZone, Zone};
use joints::ZoneJoints;

use super::Surface;
use super::mesh::{Mesh, Progress};
use super::navmesh;
use crate::files::{self, FileFault, limits};
use crate::geo::Point;
use crate::grid::fault::{GridError, PackDamage, PackFault};
use crate::grid::{Grid, Meta};
use crate::say::fail;

/// The side of a column, unless the user gives another. In metres.
pub(crate) const CELL_SIZE_M: f64 = 0.5;
/// Below this share of known places on a floor, a pack was likely misread or misplaced.
pub(crate) const LEAST_SHARE_ON_A_FLOOR: f64 = 0.5;

const MAGIC: &[u8] = b"BNAV";
const GZIP_MAGIC: &[u8] = &[0x1F, 0x8B];
const REVISION: u16 = 5;
/// A triangle can be walked on if its flags have any of these.
const WALKABLE_FLAGS: u32 = 0x20CDD;
const DEEP_WATER_AREA: u8 = 12;

/// Whether a file that begins with `head` may be a pack. No other map is in gzip.
pub(crate) fn is_pack(head: &[u8]) -> bool {
    head.starts_with(MAGIC) || head.starts_with(GZIP_MAGIC)
}

/// What tells one pack from another: the hash of its geometry, and that of all its bytes.
pub(crate) type PackHashes = [u64; 2];

/// A pack that has been read, and found to match its hash.
pub(crate) struct Pack {
    pub hashes: PackHashes,
    geometry: Geometry,
    surfaces: Vec<Surface>,
}

impl Pack {
    pub fn load(path: &Path, progress: Progress) -> Result<Self, GridError> {
        let bytes = files::read_bytes(path, limits::MESH_FILE_BYTES)?;
        Self::read(&bytes, progress).map_err(|error| error.in_file(path))
    }

    pub fn read(bytes: &[u8], progress: Progress) -> Result<Self, GridError> {
        Self::read_plain(Bytes(&inflated(bytes, MAGIC)?), progress)
    }

    fn read_plain(file: Bytes, progress: Progress) -> Result<Self, GridError> {
        if file.0.starts_with(b"version https://git-lfs") {
            fail!(PackFault::LfsPointer);
        }
        if !file.0.starts_with(MAGIC) {
            fail!(PackFault::NotAPack);
        }
        let mut head = file.from(4)?;
        let revision = head.u16()?;
        if revision > REVISION {
            let (found, readable) = (revision.into(), REVISION.into());
            fail!(FileFault::NewerVersion { found, readable });
        }
        if revision < REVISION {
            let (found, readable) = (revision, REVISION);
            fail!(PackFault::OldRevision { found, readable });
        }
        let (_, zones, _counts_and_unused) = (head.u16()?, head.u32()?, head.take(44)?);
        let (hash, directory, sections) = (head.u64()?, head.u64()?, head.u32()?);
        let [geometry, surfaces] = file.sections(directory, sections, [b"BGEO", b"BSRF"])?;
        let geometry = Geometry::read(
            geometry.ok_or_else(|| damaged(PackDamage::NoGeometry))?,
            zones,
            progress,
        )?;
        if geometry.hash != hash {
            return Err(damaged(PackDamage::WrongHash));
        }
        let count = geometry.triangles.len();
        Ok(Self {
            surfaces: surfaces.map_or_else(
                || Ok(vec![Surface::Ground; count]),
                |it| read_surfaces(it, count),
            )?,
            hashes: [hash, fnv(FNV_START, file.0)],
            geometry,
        })
    }

    /// The zone that has the surfaces of the map `map_id`.
    pub fn zone(&self, map_id: &str) -> Result<&Zone, GridError> {
        let owners = || (self.geometry.zones.iter()).filter(|zone| !zone.triangles.is_empty());
        let id_of = |zone: &Zone| {
            zone.name
                .strip_suffix("base")
                .unwrap_or(&zone.name)
                .to_owned()
        };
        if let Some(zone) = owners().find(|zone| zone.name == map_id || id_of(zone) == map_id) {
            return Ok(zone);
        }
        let ids = Vec::from_iter(owners().take(20).map(id_of));
        match map_id {
            "" => fail!(PackFault::NoMapGiven { ids }),
            _ => fail!(PackFault::NoSuchMap {
                map_id: map_id.into(),
                ids
            }),
        }
    }

    pub fn tiers(&self, owner: &Zone) -> Vec<TierZone> {
        let tiers = self
            .geometry
            .zones
            .iter()
            .filter_map(|zone| zone.tier.clone());
        tiers.filter(|tier| tier.owner == owner.id).collect()
    }

    /// The floors of `zone`, whose pixels `in_world` places. `meta` gives the name and the cell size.
    pub fn floors(
        &self,
        zone: &Zone,
        in_world: impl Fn([f64; 2]) -> Point,
        meta: Meta,
        progress: Progress,
    ) -> Result<Grid, GridError> {
        let placed = |&[u, v, y]: &[f32; 3]| {
            let at = in_world([u.into(), v.into()]);
            [at.x as f32, y, at.z as f32]
        };
        let with_surface = |index: usize| (self.geometry.triangles[index], self.surfaces[index]);
        let mesh = Mesh {
            vertices: self.geometry.vertices.iter().map(placed).collect(),
            triangles: zone.triangles.clone().map(with_surface).collect(),
        };
        let joints = ZoneJoints {
            mesh: &mesh,
            neighbours: &self.geometry.neighbours[zone.triangles.clone()],
            first: zone.triangles.start as u32,
        };
        navmesh::floors(&mesh, &joints, meta, progress)
    }
}

/// A file that may be in gzip. Unless it begins with `magic`, the rest is not worth inflating.
fn inflated<'a>(bytes: &'a [u8], magic: &[u8]) -> Result<Cow<'a, [u8]>, GridError> {
    if !bytes.starts_with(GZIP_MAGIC) {
        return Ok(bytes.into());
    }
    let (mut inflating, mut plain) = (MultiGzDecoder::new(bytes), Vec::new());
    for most in [magic.len(), limits::MESH_FILE_BYTES] {
        let read = inflating.by_ref().take(most as u64).read_to_end(&mut plain);
        read.map_err(damaged)?;
        if !plain.starts_with(magic) {
            break;
        }
    }
    if plain.len() > limits::MESH_FILE_BYTES {
        fail!(PackFault::InflatesTooFar);
    }
    Ok(plain.into())
}

fn read_surfaces(section: Bytes, count: usize) -> Result<Vec<Surface>, GridError> {
    let mut records = section.from(4)?;
    let (version, size, listed, _) = (
        records.u16()?,
        records.u16()?,
        records.u32()?,
        records.u32()?,
    );
    if (version, size, listed as usize) != (1, 8, count) {
        return Err(damaged(PackDamage::WrongSurfaces));
    }
    let surface = |_| {
        let ([area, ..], flags) = (records.array::<4>()?, records.u32()?);
        Ok(match area {
            _ if flags & WALKABLE_FLAGS != 0 => Surface::Ground,
            DEEP_WATER_AREA => Surface::DeepWater,
            _ => Surface::Forbidden,
        })
    };
    (0..count).map(surface).collect()
}
