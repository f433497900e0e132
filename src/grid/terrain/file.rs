//! The `.terrain.npz` format: NumPy arrays with an entry for each floor, and `meta`.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek, Write};
use std::path::Path;

use serde_json::{Value, json};
use zip::{ZipArchive, ZipWriter};

use super::{FloorMap, Frame, Surface, TerrainFloor};
use crate::files::{self, FileError, limits};
use crate::grid::Meta;
use crate::grid::error::{GridError, refuse};
use crate::grid::meta::Format;
use crate::grid::npz::{member, open, start_array, write_meta};

const FORMAT: Format = Format {
    magic: "gridpilot-terrain",
    version: 1,
    noun: "terrain",
};
/// No grid has a member of this name.
const SURFACES: &str = "floor_surfaces";

/// Whether the file at `path` is meant as a terrain, though it may be a broken one.
pub(crate) fn is_terrain(path: &Path) -> bool {
    let archive = path
        .is_file()
        .then(|| ZipArchive::new(BufReader::new(File::open(path).ok()?)).ok());
    archive
        .flatten()
        .is_some_and(|archive| has_floors(&archive))
}

pub(in crate::grid) fn has_floors(archive: &ZipArchive<impl Read + Seek>) -> bool {
    archive.index_for_name(&format!("{SURFACES}.npy")).is_some()
}

impl FloorMap {
    pub fn load(path: &Path) -> Result<Self, GridError> {
        let opened = File::open(path).and_then(|file| Ok((file.metadata()?.len(), file)));
        let (size, file) =
            opened.map_err(|error| GridError::file(FileError::io(path, "read", &error)))?;
        Self::read(BufReader::new(file), size).map_err(|error| error.in_file(path))
    }

    /// Reads an archive that is `size` bytes long.
    pub fn read(source: impl Read + Seek, size: u64) -> Result<Self, GridError> {
        let archive = &mut open(source)?;
        let mut meta = Meta::read(&member(archive, "meta", size)?.into_text()?, &FORMAT)?;
        let [rows, cols] = ["rows", "cols"].map(|name| {
            meta.other
                .shift_remove(name)
                .as_ref()
                .and_then(Value::as_u64)
        });
        let Some((rows, cols)) = rows.zip(cols) else {
            refuse!("meta.rows and meta.cols must be whole numbers");
        };
        let frame = Frame::new(meta, rows, cols)?;
        let surfaces = member(archive, SURFACES, size)?.into_list(
            "|u1",
            limits::TERRAIN_FLOORS,
            u8::from_le_bytes,
        )?;
        let most = surfaces.len();
        let cells =
            member(archive, "floor_cells", size)?.into_list("<u4", most, u32::from_le_bytes)?;
        let heights =
            member(archive, "floor_heights", size)?.into_list("<f4", most, f32::from_le_bytes)?;
        let ceilings =
            member(archive, "floor_ceilings", size)?.into_list("<f4", most, f32::from_le_bytes)?;
        if [cells.len(), heights.len(), ceilings.len()] != [most; 3] {
            refuse!("its four arrays of floors must be of one length");
        }
        let mut floors = Vec::with_capacity(most);
        for (index, &code) in surfaces.iter().enumerate() {
            let Some(&surface) = Surface::ALL.get(usize::from(code)) else {
                refuse!("the surface of floor {index} is {code}, but it must be from 0 to 3");
            };
            floors.push(TerrainFloor {
                cell: cells[index],
                height: heights[index],
                ceiling: ceilings[index],
                surface,
            });
        }
        Self::new(frame, floors)
    }

    /// If it fails, any old file at `path` is intact.
    pub fn save(&self, path: &Path) -> Result<(), GridError> {
        files::write_atomic(path, self.to_npz()).map_err(GridError::file)
    }

    pub fn to_npz(&self) -> Vec<u8> {
        self.write().expect("writing to memory cannot fail")
    }

    fn write(&self) -> io::Result<Vec<u8>> {
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        self.write_list(&mut archive, "floor_cells", "<u4", |floor| {
            floor.cell.to_le_bytes()
        })?;
        self.write_list(&mut archive, "floor_heights", "<f4", |floor| {
            floor.height.to_le_bytes()
        })?;
        self.write_list(&mut archive, "floor_ceilings", "<f4", |floor| {
            floor.ceiling.to_le_bytes()
        })?;
        self.write_list(&mut archive, SURFACES, "|u1", |floor| [floor.surface as u8])?;
        let mut meta = self.frame.meta.write(&FORMAT);
        (meta["rows"], meta["cols"]) = (json!(self.frame.rows), json!(self.frame.cols));
        write_meta(&mut archive, &meta)?;
        Ok(archive.finish()?.into_inner())
    }

    fn write_list<const N: usize>(
        &self,
        archive: &mut ZipWriter<impl Write + Seek>,
        name: &str,
        item: &str,
        bytes: impl Fn(&TerrainFloor) -> [u8; N],
    ) -> io::Result<()> {
        start_array(archive, name, item, &[self.floors.len() as u64])?;
        for batch in self.floors.chunks(1 << 14) {
            archive.write_all(&Vec::from_iter(batch.iter().flat_map(&bytes)))?;
        }
        Ok(())
    }
}
