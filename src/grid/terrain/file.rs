//! The `.terrain.npz` format: NumPy arrays with an entry for each floor, and `meta`.

use std::io::{self, Cursor, Read, Seek, Write};
use std::path::Path;

use serde_json::{Value, json};
use zip::{ZipArchive, ZipWriter};

use super::{Blocks, FloorMap, PlacedFloor, Surface, TerrainFloor, TerrainLink, index};
use crate::files::{limits, write_atomic};
use crate::grid::fault::{ArrayFault, CellFault, FileKind, GridError, MetaFault};
use crate::grid::meta::Format;
use crate::grid::npz::{has_member, member, start_array, write_meta};
use crate::grid::{Grid, Meta};
use crate::say::fail;

const FORMAT: Format = Format {
    magic: "gridpilot-terrain",
    version: 2,
    oldest: 1,
    kind: FileKind::Terrain,
};
/// No grid has a member of this name.
const SURFACES: &str = "floor_surfaces";
/// These two may be left out.
const RISES: &str = "floor_rises";
const CELLS: &str = "cells";
/// These three are left out if there are no links.
const LINK_ENDS: &str = "link_ends";
const LINK_KINDS: &str = "link_kinds";
const LINK_COSTS: &str = "link_costs";

pub(in crate::grid) fn has_floors(archive: &ZipArchive<impl Read + Seek>) -> bool {
    has_member(archive, SURFACES)
}

/// Reads an archive that is `size` bytes long.
pub(in crate::grid) fn read(
    archive: &mut ZipArchive<impl Read + Seek>,
    size: u64,
) -> Result<Grid, GridError> {
    let mut meta = Meta::read(&member(archive, "meta", size)?.into_text()?, &FORMAT)?;
    let [rows, cols, made_from] =
        ["rows", "cols", "made_from"].map(|name| meta.other.shift_remove(name));
    let [Some(rows), Some(cols)] = [rows, cols].map(|it| it.as_ref().and_then(Value::as_u64))
    else {
        fail!(MetaFault::BadShape);
    };
    let Ok(made_from) = made_from.map_or(Ok(Default::default()), serde_json::from_value) else {
        fail!(MetaFault::BadMadeFrom);
    };
    let mut grid = match index::read(archive, size, &meta, made_from)? {
        Some(grid) => grid,
        None => Grid::of_floors(meta, [rows, cols], made_from, &read_floors(archive, size)?)?,
    };
    if has_member(archive, CELLS) {
        let (rows, cols, cells) = member(archive, CELLS, size)?.into_cells()?;
        if (rows, cols) != (grid.rows(), grid.cols()) {
            fail!(ArrayFault::NotShapeOfMeta);
        }
        let floors = grid.floors.take();
        grid = Grid::new(rows, cols, cells, grid.meta)?;
        grid.floors = floors;
    }
    grid.with_links(read_links(archive, size)?)
}

fn read_links(
    archive: &mut ZipArchive<impl Read + Seek>,
    size: u64,
) -> Result<Vec<TerrainLink>, GridError> {
    if ![LINK_ENDS, LINK_KINDS, LINK_COSTS]
        .iter()
        .any(|name| has_member(archive, name))
    {
        return Ok(Vec::new());
    }
    let most = limits::TERRAIN_LINKS;
    let ends = member(archive, LINK_ENDS, size)?.into_list("<f8", 6 * most, f64::from_le_bytes)?;
    let kinds = member(archive, LINK_KINDS, size)?.into_list("|u1", most, u8::from_le_bytes)?;
    let costs = member(archive, LINK_COSTS, size)?.into_list("<f8", most, f64::from_le_bytes)?;
    if (ends.len(), costs.len()) != (6 * kinds.len(), kinds.len()) {
        fail!(ArrayFault::UnevenLinks);
    }
    let links = ends.as_chunks().0.iter().enumerate().map(|(index, &ends)| {
        TerrainLink::from_stored(ends, kinds[index], costs[index])
            .ok_or_else(|| CellFault::UnsoundLink(index).into())
    });
    links.collect()
}

fn read_floors(
    archive: &mut ZipArchive<impl Read + Seek>,
    size: u64,
) -> Result<Vec<PlacedFloor>, GridError> {
    let byte = u8::from_le_bytes;
    let surfaces =
        member(archive, SURFACES, size)?.into_list("|u1", limits::TERRAIN_FLOORS, byte)?;
    let most = surfaces.len();
    let cells = member(archive, "floor_cells", size)?.into_list("<u4", most, u32::from_le_bytes)?;
    let [heights, ceilings] = ["floor_heights", "floor_ceilings"]
        .map(|name| member(archive, name, size)?.into_list("<f4", most, f32::from_le_bytes));
    let (heights, ceilings) = (heights?, ceilings?);
    let rises = match has_member(archive, RISES) {
        true => member(archive, RISES, size)?.into_list("|u1", most, byte)?,
        false => vec![0; most],
    };
    if [cells.len(), heights.len(), ceilings.len(), rises.len()] != [most; 4] {
        fail!(ArrayFault::UnevenFloors);
    }
    let mut floors = Vec::with_capacity(most);
    for (index, &code) in surfaces.iter().enumerate() {
        let Some(&surface) = Surface::ALL.get(usize::from(code)) else {
            fail!(CellFault::BadSurface { index, code });
        };
        let floor = TerrainFloor {
            height: heights[index],
            ceiling: ceilings[index],
            surface,
            rise_cm: rises[index],
        };
        floors.push((cells[index], floor));
    }
    Ok(floors)
}

pub(in crate::grid) fn write(grid: &Grid, floors: &FloorMap) -> io::Result<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let (out, placed) = (&mut archive, &Vec::from_iter(floors.placed()));
    write_list(out, placed, "floor_cells", "<u4", |it| it.0.to_le_bytes())?;
    write_list(out, placed, "floor_heights", "<f4", |it| {
        it.1.height.to_le_bytes()
    })?;
    write_list(out, placed, "floor_ceilings", "<f4", |it| {
        it.1.ceiling.to_le_bytes()
    })?;
    write_list(out, placed, SURFACES, "|u1", |it| [it.1.surface as u8])?;
    write_list(out, placed, RISES, "|u1", |it| [it.1.rise_cm])?;
    if grid.cells.changed(&floors.cells).next().is_some() {
        start_array(out, CELLS, "|u1", &[grid.rows() as u64, grid.cols() as u64])?;
        grid.all_rows().try_for_each(|row| out.write_all(row))?;
    }
    let links = Vec::from_iter(grid.links().iter().map(TerrainLink::stored));
    if !links.is_empty() {
        let ends = Vec::from_iter(links.iter().flat_map(|it| it.0));
        write_list(out, &ends, LINK_ENDS, "<f8", |it| it.to_le_bytes())?;
        write_list(out, &links, LINK_KINDS, "|u1", |it| [it.1])?;
        write_list(out, &links, LINK_COSTS, "<f8", |it| it.2.to_le_bytes())?;
    }
    let mut meta = grid.meta.write(&FORMAT);
    (meta["rows"], meta["cols"]) = (json!(grid.rows()), json!(grid.cols()));
    meta["made_from"] = json!(floors.made_from());
    write_meta(out, &meta)?;
    Ok(archive.finish()?.into_inner())
}

impl Grid {
    /// Writes a map, with an index if the planner has `route_tables` for it. They are made meanwhile.
    pub(crate) fn save_indexed(
        &self,
        path: &Path,
        route_tables: impl FnOnce() -> Option<Blocks> + Send,
    ) -> Result<(), GridError> {
        let (archive, tables) = rayon::join(|| self.to_npz(), route_tables);
        let bytes = match self.floors().zip(tables) {
            Some((floors, tables)) => index::add(archive, floors, tables),
            None => Ok(archive),
        };
        Ok(write_atomic(
            path,
            bytes.expect("writing to memory cannot fail"),
        )?)
    }
}

fn write_list<T, const N: usize>(
    archive: &mut ZipWriter<impl Write + Seek>,
    entries: &[T],
    name: &str,
    item: &str,
    bytes: impl Fn(&T) -> [u8; N],
) -> io::Result<()> {
    start_array(archive, name, item, &[entries.len() as u64])?;
    for batch in entries.chunks(1 << 14) {
        archive.write_all(&Vec::from_iter(batch.iter().flat_map(&bytes)))?;
    }
    Ok(())
}
