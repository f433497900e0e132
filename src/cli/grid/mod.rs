//! `grid`: inspects grids and converts them.

mod convert;
mod terrain;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use serde_json::json;

pub(super) use convert::{check_output, write};

use super::Invocation;
use crate::files::printable;
use crate::geo::Point;
use crate::grid::{Grid, Terrain};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Print a grid's size, place in the world and contents
    Info {
        /// A .grid.npz, a .terrain.npz, a Moving AI .map or a JSON grid
        file: PathBuf,
    },
    /// Make a .grid.npz from a .map, JSON, an exported PNG or a picture of a map; or a .terrain.npz from
    /// a Wavefront .obj, MaaEnd's .nav.gz or the survey in a Luanti world's folder
    Import(convert::Args),
    /// Write a grid as .map, .png or .json
    Export(convert::Args),
}

pub(super) fn run(command: Command, context: &Invocation) -> anyhow::Result<ExitCode> {
    match command {
        Command::Info { file } => describe(&Grid::load(&file)?, &file, context)?,
        Command::Import(args) | Command::Export(args) => convert::run(&args, context)?,
    }
    Ok(ExitCode::SUCCESS)
}

/// Reports on the `grid` that is in `file`.
pub(super) fn describe(grid: &Grid, file: &Path, context: &Invocation) -> std::io::Result<()> {
    if let Some(floors) = grid.floors() {
        let (value, text) = terrain::description(floors, file);
        return context.report(&value, text);
    }
    let (meta, rows, cols) = (grid.meta(), grid.rows(), grid.cols());
    let count = |terrain| grid.cells_of(terrain).count();
    let [free, blocked, unknown] = [Terrain::Free, Terrain::Blocked, Terrain::Unknown].map(count);
    let min = meta.origin.ground();
    let max = min + Point::new(cols as f64, rows as f64) * meta.cell_size;
    let (file, hash) = (file.to_string_lossy(), grid.content_hash());
    let share = |count: usize| {
        format!(
            "{count} ({:.1}%)",
            100.0 * count as f64 / (rows * cols) as f64
        )
    };
    let or_none = |text: &str| {
        if text.is_empty() {
            "(none)".to_owned()
        } else {
            text.to_owned()
        }
    };
    let known = [
        ("file", file.to_string()),
        ("map", or_none(&meta.map_name)),
        ("zoom", or_none(&meta.zoom)),
        (
            "size",
            format!(
                "{rows} rows by {cols} columns, cells of {} m",
                meta.cell_size
            ),
        ),
        ("x", format!("{} to {}", min.x, max.x)),
        ("z", format!("{} to {}", min.z, max.z)),
        ("free", share(free)),
        ("blocked", share(blocked)),
        ("unknown", share(unknown)),
        ("hash", hash.clone()),
    ];
    let other = meta.other.iter().map(|(name, value)| {
        (
            name.as_str(),
            value
                .as_str()
                .map_or_else(|| value.to_string(), str::to_owned),
        )
    });
    let lines: Vec<_> = known
        .into_iter()
        .chain(other)
        .map(|(name, value)| printable(&format!("{name:8} {value}")))
        .collect();
    let value = json!({
        "file": file, "map_name": meta.map_name, "zoom": meta.zoom, "rows": rows, "cols": cols,
        "cell_size": meta.cell_size, "origin": meta.origin, "min": min, "max": max,
        "free": free, "blocked": blocked, "unknown": unknown, "hash": hash, "meta": meta.to_json(),
    });
    context.report(&value, lines.join("\n"))
}
