//! MaaEnd's file of links and rope lifts, which lies beside its pack.

use std::path::{Path, PathBuf};

use super::bytes::{Bytes, damaged};
use super::{PackHashes, Zone, inflated};
use crate::files::{self, limits};
use crate::geo::{Point, Point3};
use crate::grid::fault::{CellFault, GridError, PackDamage, PackFault};
use crate::grid::terrain::{LinkKind, MOST_LINK_COST, TerrainLink};
use crate::say::fail;

const MAGIC: &[u8] = b"BNVF";
/// The version of the file, that of the rules that made it, and that of each table.
const VERSIONS: (u16, u32, u16) = (2, 2, 1);
const LINK_BYTES: u64 = 80;
const LIFT_BYTES: u64 = 64;
/// A link counts if both of its ends were found on a surface.
const BOTH_ENDS_VALID: u8 = 3;
/// An end is given as a square of this many to a pixel's side.
const SQUARES_A_PIXEL: f64 = 4.0;

/// Reads one record. A link's ends are pixels, with u for x and v for z.
type RecordReader = fn(Bytes) -> Result<Option<TerrainLink>, GridError>;

#[derive(Debug)]
pub(crate) struct Fields {
    made_for: PackHashes,
    /// Each with the id of its zone.
    links: Vec<(u32, TerrainLink)>,
}

impl Fields {
    /// The file that goes with `pack`, if there is one: `base.fields.nav.gz` for `base.nav.gz`.
    pub fn beside(pack: &Path) -> Option<PathBuf> {
        let name = pack.file_name()?.to_str()?;
        let stem = &name[..name.to_ascii_lowercase().rfind(".nav")?];
        let files = [".gz", ""].map(|end| pack.with_file_name(format!("{stem}.fields.nav{end}")));
        files.into_iter().find(|it| it.is_file())
    }

    /// Refuses one that was made for another pack.
    pub fn load(path: &Path, pack: PackHashes) -> Result<Self, GridError> {
        let bytes = files::read_bytes(path, limits::MESH_FILE_BYTES)?;
        let fields = Self::read(&bytes).and_then(|fields| match fields.made_for == pack {
            true => Ok(fields),
            false => fail!(PackFault::FieldsOfOtherPack),
        });
        fields.map_err(|error| error.in_file(path))
    }

    pub fn read(bytes: &[u8]) -> Result<Self, GridError> {
        let bytes = inflated(bytes, MAGIC)?;
        if !bytes.starts_with(MAGIC) {
            fail!(PackFault::NotFields);
        }
        let file = Bytes(&bytes);
        let mut head = file.from(4)?;
        let (version, _) = (head.u16()?, head.u16()?);
        let (made_for, rules) = ([head.u64()?, head.u64()?], head.u32()?);
        if (version, rules) != (VERSIONS.0, VERSIONS.1) {
            fail!(PackFault::FieldsOfOtherVersion);
        }
        let (sections, directory) = (head.u32()?, head.u64()?);
        let mut fields = Self {
            made_for,
            links: Vec::new(),
        };
        let [links, lifts] = file.sections(directory, sections, [b"FLNK", b"FROP"])?;
        if let Some(table) = links {
            fields.add_table(table, LINK_BYTES, read_link)?;
        }
        if let Some(table) = lifts {
            fields.add_table(table, LIFT_BYTES, read_lift)?;
        }
        Ok(fields)
    }

    fn add_table(
        &mut self,
        mut table: Bytes,
        size: u64,
        read: RecordReader,
    ) -> Result<(), GridError> {
        let (count, version, _) = (u64::from(table.u32()?), table.u16()?, table.u16()?);
        if version != VERSIONS.2 {
            fail!(PackFault::FieldsOfOtherVersion);
        }
        let (zones, _) = (table.u32()?, table.u32()?);
        let mut index = table.take(12 * u64::from(zones))?;
        let (records, mut unclaimed) = (table.take(count * size)?, count);
        for _ in 0..zones {
            let (zone, _) = (index.u16()?, index.u16()?);
            let (first, own) = (u64::from(index.u32()?), u64::from(index.u32()?));
            // Zones that shared their records would multiply the work.
            unclaimed =
                (unclaimed.checked_sub(own)).ok_or_else(|| damaged(PackDamage::PastTheEnd))?;
            for number in first..first + own {
                let link = read(records.from(number * size)?.take(size)?)?;
                let link = link.filter(TerrainLink::is_sound);
                self.links.extend(link.map(|link| (zone.into(), link)));
                if self.links.len() > limits::TERRAIN_LINKS {
                    fail!(CellFault::TooManyLinks);
                }
            }
        }
        Ok(())
    }

    /// Those of every zone, in pixels.
    pub fn all(&self) -> impl Iterator<Item = TerrainLink> {
        self.links.iter().map(|it| it.1)
    }

    /// The links of `zone`, whose pixels `in_world` places.
    pub fn links(&self, zone: &Zone, in_world: impl Fn([f64; 2]) -> Point) -> Vec<TerrainLink> {
        let placed = |end: Point3| {
            let at = in_world([end.x, end.z]);
            Point3::new(at.x, end.y, at.z)
        };
        let own = self.links.iter().filter(|it| it.0 == zone.id);
        let links = own.map(|&(_, link)| TerrainLink {
            ends: link.ends.map(placed),
            ..link
        });
        links.filter(TerrainLink::is_sound).collect()
    }
}

fn read_link(record: Bytes) -> Result<Option<TerrainLink>, GridError> {
    let [valid] = record.from(7)?.array()?;
    let cost_factor = f64::from(record.from(28)?.f32()?.max(1.0)).min(MOST_LINK_COST);
    let link = TerrainLink {
        ends: [read_end(record.from(32)?)?, read_end(record.from(56)?)?],
        is_two_way: record.from(12)?.u32()? != 0,
        kind: LinkKind::Passage { cost_factor },
    };
    Ok((valid == BOTH_ENDS_VALID).then_some(link))
}

fn read_lift(record: Bytes) -> Result<Option<TerrainLink>, GridError> {
    let seconds = record.from(60)?.f32()?.into();
    Ok(Some(TerrainLink {
        ends: [read_end(record.from(8)?)?, read_end(record.from(32)?)?],
        is_two_way: false,
        kind: LinkKind::Lift { seconds },
    }))
}

fn read_end(mut end: Bytes) -> Result<Point3, GridError> {
    let squares = [end.array()?, end.array()?].map(i32::from_le_bytes);
    let [u, v] = squares.map(|it| (f64::from(it) + 0.5) / SQUARES_A_PIXEL);
    Ok(Point3::new(u, end.f32()?.into(), v))
}
