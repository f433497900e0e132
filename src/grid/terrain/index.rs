//! The members of a `.terrain.npz` that let it open at once: its floors again, by tiles, and the
//! planner's tables. They count only while the other members are those that they were made from.

use std::io::{self, Cursor, Read, Seek, Write};

use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::blocks::Blocks;
use super::floor::MadeFrom;
use super::floors::FloorMap;
use crate::files::limits;
use crate::grid::fault::GridError;
use crate::grid::npz::{has_member, member, start_array, start_member};
use crate::grid::{Grid, Meta};

const PREFIX: &str = "index_";
/// The number of floors, and the checksum of each member that is not one of these.
const STAMP: &str = "index_stamp";
const CELLS: &str = "index_cells";
const BLOCKS: [&str; 2] = ["index_floors", "index_routes"];

fn checksums(archive: &mut ZipArchive<impl Read + Seek>) -> Vec<u32> {
    let checksum = |index| {
        let member = archive.by_index_raw(index).ok()?;
        (!member.name_raw().starts_with(PREFIX.as_bytes())).then(|| member.crc32())
    };
    (0..limits::TERRAIN_MEMBERS).filter_map(checksum).collect()
}

/// The terrain as its floors make it, or `None` if the archive has no index that holds.
pub(super) fn read(
    archive: &mut ZipArchive<impl Read + Seek>,
    size: u64,
    meta: &Meta,
    made_from: MadeFrom,
) -> Result<Option<Grid>, GridError> {
    let mut names = [STAMP, CELLS].into_iter().chain(BLOCKS);
    if !names.all(|name| has_member(archive, name)) {
        return Ok(None);
    }
    let most = 1 + limits::TERRAIN_MEMBERS;
    let stamp = member(archive, STAMP, size)?.into_list("<u4", most, u32::from_le_bytes)?;
    let Some((&count, _)) = stamp.split_first().filter(|it| it.1 == checksums(archive)) else {
        return Ok(None);
    };
    let (rows, cols, cells) = member(archive, CELLS, size)?.into_cells()?;
    let mut grid = Grid::new(rows, cols, cells, meta.clone())?;
    let [floors, routes] =
        BLOCKS.map(|name| member(archive, name, size)?.into_bytes("|u1", 1, u32::MAX as usize));
    let blocks = [floors?, routes?].map(|bytes| Blocks(bytes.into()));
    let floors = FloorMap::of_blocks(grid.cells.clone(), made_from, count as usize, blocks);
    grid.floors = Some(floors.into());
    Ok(Some(grid))
}

/// `archive`, which holds `floors`, with their index. Floors that cannot be packed have none.
pub(super) fn add(archive: Vec<u8>, floors: &FloorMap, routes: Blocks) -> io::Result<Vec<u8>> {
    let Some(packed) = floors.packed() else {
        return Ok(archive);
    };
    let mut stamp = vec![floors.count() as u32];
    stamp.extend(checksums(&mut ZipArchive::new(Cursor::new(&archive))?));
    let mut out = ZipWriter::new_append(Cursor::new(archive))?;
    start_array(&mut out, STAMP, "<u4", &[stamp.len() as u64])?;
    out.write_all(&Vec::from_iter(
        stamp.into_iter().flat_map(u32::to_le_bytes),
    ))?;
    let (rows, cols) = floors.cells.shape();
    start_array(&mut out, CELLS, "|u1", &[rows as u64, cols as u64])?;
    (0..rows).try_for_each(|row| out.write_all(floors.cells.row(row)))?;
    for (name, Blocks(bytes)) in BLOCKS.into_iter().zip([packed, routes]) {
        let shape = [bytes.len() as u64];
        start_member(&mut out, name, "|u1", &shape, CompressionMethod::Stored)?;
        out.write_all(&bytes)?;
    }
    Ok(out.finish()?.into_inner())
}
