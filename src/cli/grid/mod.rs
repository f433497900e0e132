//! `grid`: inspects grids and converts them.

mod convert;
pub(super) mod terrain;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use serde_json::json;

pub(super) use convert::{check_output, write};

use super::Invocation;
use crate::files::printable;
use crate::geo::Point;
use crate::grid::{Grid, Terrain};
use crate::say::{Lang, Problem};
use crate::words::command_help as help;
use crate::words::grid as words;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    #[command(about = help::GRID_INFO)]
    Info {
        #[arg(help = help::GRID_INFO_FILE)]
        file: PathBuf,
    },
    #[command(about = help::GRID_IMPORT)]
    Import(convert::Args),
    #[command(about = help::GRID_EXPORT)]
    Export(convert::Args),
}

pub(super) fn run(command: Command, context: &Invocation) -> Result<ExitCode, Problem> {
    match command {
        Command::Info { file } => describe(&Grid::load(&file)?, &file, context)?,
        Command::Import(args) | Command::Export(args) => convert::run(args, context)?,
    }
    Ok(ExitCode::SUCCESS)
}

/// Reports on the `grid` that is in `file`.
pub(super) fn describe(grid: &Grid, file: &Path, context: &Invocation) -> std::io::Result<()> {
    if let Some(floors) = grid.floors() {
        let (value, text) = terrain::description(grid, floors, file);
        return context.report(&value, text);
    }
    let (meta, rows, cols) = (grid.meta(), grid.rows(), grid.cols());
    let count = |terrain| grid.cells_of(terrain).count();
    let [free, blocked, unknown] = [Terrain::Free, Terrain::Blocked, Terrain::Unknown].map(count);
    let min = meta.origin.ground();
    let max = min + Point::new(cols as f64, rows as f64) * meta.cell_size;
    let hash = grid.content_hash();
    let share = |count: usize| {
        format!(
            "{count} ({:.1}%)",
            100.0 * count as f64 / (rows * cols) as f64
        )
    };
    let shares = [free, blocked, unknown].map(share);
    let known = words::grid_info(Lang::spoken(), file, grid, [min, max], shares, &hash);
    let other = meta.other.iter().map(|(name, value)| {
        let value = value
            .as_str()
            .map_or_else(|| value.to_string(), str::to_owned);
        printable(&format!("{name:8} {value}"))
    });
    let lines = Vec::from_iter([known].into_iter().chain(other));
    let value = json!({
        "file": file.to_string_lossy(), "map_name": meta.map_name, "zoom": meta.zoom, "rows": rows, "cols": cols,
        "cell_size": meta.cell_size, "origin": meta.origin, "min": min, "max": max,
        "free": free, "blocked": blocked, "unknown": unknown, "hash": hash, "meta": meta.to_json(),
    });
    context.report(&value, lines.join("\n"))
}
