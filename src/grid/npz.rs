//! The `.grid.npz` format: a zip archive of two NumPy arrays, `cells` and `meta`.

use std::io::{self, Cursor, Read, Seek, Write};

use npyz::{DType, WriteOptions, WriterBuilder};
use serde_json::Value;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::fault::{ArrayFault, FormatFault, GridError};
use super::npy::Array;
use super::{Grid, Meta};

/// Deflate cannot shrink data by more than this factor.
const MAX_DEFLATE_RATIO: u64 = 1032;

/// Reads an archive that is `size` bytes long.
pub(super) fn read(source: impl Read + Seek, size: u64) -> Result<Grid, GridError> {
    let mut archive = ZipArchive::new(source).map_err(FormatFault::DamagedArchive)?;
    if super::terrain::has_floors(&archive) {
        return super::terrain::read(&mut archive, size);
    }
    let meta = Meta::from_json(&member(&mut archive, "meta", size)?.into_text()?)?;
    let (rows, cols, cells) = member(&mut archive, "cells", size)?.into_cells()?;
    Grid::new(rows, cols, cells, meta)
}

pub(super) fn has_member(archive: &ZipArchive<impl Read + Seek>, name: &str) -> bool {
    archive.index_for_name(&format!("{name}.npy")).is_some()
}

pub(super) fn member(
    archive: &mut ZipArchive<impl Read + Seek>,
    name: &'static str,
    archive_size: u64,
) -> Result<Array<impl Read>, GridError> {
    let index = archive.index_for_name(&format!("{name}.npy"));
    let index = index.or_else(|| archive.index_for_name(name));
    let member = archive.by_index(index.ok_or(ArrayFault::Missing(name))?);
    let member = member.map_err(|error| ArrayFault::CannotOpen { name, error })?;
    let room = member
        .size()
        .min(archive_size.saturating_mul(MAX_DEFLATE_RATIO));
    Array::open(name, member, room)
}

impl Grid {
    /// The bytes of a `.grid.npz`, or of a `.terrain.npz`. The same grid always gives the same bytes.
    pub fn to_npz(&self) -> Vec<u8> {
        match self.floors() {
            Some(floors) => super::terrain::write(self, floors),
            None => write(self),
        }
        .expect("writing to memory cannot fail")
    }
}

fn write(grid: &Grid) -> io::Result<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let shape = [grid.rows() as u64, grid.cols() as u64];
    start_array(&mut archive, "cells", "|u1", &shape)?;
    grid.all_rows().try_for_each(|row| archive.write_all(row))?;
    write_meta(&mut archive, &grid.meta.to_json())?;
    Ok(archive.finish()?.into_inner())
}

pub(super) fn write_meta(
    archive: &mut ZipWriter<impl Write + Seek>,
    meta: &Value,
) -> io::Result<()> {
    let utf32 = Vec::from_iter(
        meta.to_string()
            .chars()
            .flat_map(|c| u32::from(c).to_le_bytes()),
    );
    start_array(archive, "meta", &format!("<U{}", utf32.len() / 4), &[])?;
    archive.write_all(&utf32)
}

/// Begins a member, whose items are to be written next.
pub(super) fn start_array(
    archive: &mut ZipWriter<impl Write + Seek>,
    name: &str,
    item: &str,
    shape: &[u64],
) -> io::Result<()> {
    start_member(archive, name, item, shape, CompressionMethod::Deflated)
}

pub(super) fn start_member(
    archive: &mut ZipWriter<impl Write + Seek>,
    name: &str,
    item: &str,
    shape: &[u64],
    method: CompressionMethod,
) -> io::Result<()> {
    let options = SimpleFileOptions::DEFAULT.compression_method(method);
    archive.start_file(format!("{name}.npy"), options)?;
    let item = DType::Plain(item.parse().map_err(io::Error::other)?);
    let options = WriteOptions::new_header_only().dtype(item).shape(shape);
    options.writer(archive).write_header_only().map(drop)
}
