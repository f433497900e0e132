//! `overlay`: what has been learned about a map.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use serde_json::json;

use super::Invocation;
use super::map_args::WhichWorld;
use crate::geo::{Point, Spot};
use crate::grid::Terrain;
use crate::say::{Lang, Problem, ensure};
use crate::store::export::with_floors_closed;
use crate::store::maps::{self, Loaded, MapSource};
use crate::store::{Overlay, Realm, Store};
use crate::words::Counted;
use crate::words::command_help as help;
use crate::words::grid as words;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    #[command(about = help::OVERLAY_SHOW)]
    Show(WhichWorld),
    #[command(about = help::OVERLAY_BRUSH)]
    Brush {
        #[arg(help = help::OVERLAY_BRUSH_PAINT)]
        paint: Paint,
        #[arg(long, value_name = "X,[Y,]Z", value_parser = super::point, help = help::OVERLAY_BRUSH_AT)]
        at: Spot,
        #[arg(long, value_name = "METRES", default_value_t = 0.0, help = help::OVERLAY_BRUSH_RADIUS)]
        radius: f64,
        #[command(flatten)]
        world: WhichWorld,
    },
    #[command(about = help::OVERLAY_UNDO)]
    Undo(WhichWorld),
    #[command(about = help::OVERLAY_CLEAR)]
    Clear(WhichWorld),
    #[command(about = help::OVERLAY_EXPORT)]
    Export {
        #[arg(help = help::CONFIG_INIT_FILE)]
        file: PathBuf,
        #[command(flatten)]
        world: WhichWorld,
    },
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum Paint {
    Free,
    Blocked,
    Unknown,
    #[value(help = help::PAINT_ERASE)]
    Erase,
}

impl Paint {
    fn terrain(self) -> Option<Terrain> {
        match self {
            Self::Free => Some(Terrain::Free),
            Self::Blocked => Some(Terrain::Blocked),
            Self::Unknown => Some(Terrain::Unknown),
            Self::Erase => None,
        }
    }
}

pub(super) fn run(command: Command, context: &Invocation) -> Result<ExitCode, Problem> {
    let (Command::Show(which)
    | Command::Undo(which)
    | Command::Clear(which)
    | Command::Brush { world: which, .. }
    | Command::Export { world: which, .. }) = &command;
    let (map, world) = which.resolve(&context.config)?;
    let source = which.map.source(&context.config, &map).in_world(world);
    let stored = Store::open(&context.config).overlay(&map, world);
    let changed = match command {
        Command::Show(_) => None,
        Command::Brush {
            paint, at, radius, ..
        } => {
            let grid = load(&source, &map, at.at)?.base.grid;
            Some(stored.update(|overlay| overlay.brush(&grid, at, radius, paint.terrain()))?)
        }
        Command::Undo(_) => Some(
            stored.update(|overlay| overlay.undo().ok_or_else(|| words::nothing_to_undo(&map)))?,
        ),
        Command::Clear(_) => Some(stored.change(Overlay::clear)?),
        Command::Export { file, .. } => {
            export(
                &load(&source, &map, Point::default())?,
                &stored.load()?,
                &file,
                context,
            )?;
            return Ok(ExitCode::SUCCESS);
        }
    };
    let tally = stored.load()?.tally();
    let lang = Lang::spoken();
    let mut text = changed
        .map(|cells| words::changed(lang, Counted(cells, words::CELL)) + "\n")
        .unwrap_or_default();
    let cells = [
        tally.walked,
        tally.obstacles,
        tally.met_once,
        tally.painted,
        tally.falls,
    ];
    text += &words::tally(lang, &map, world, cells);
    let value = json!({ "map": map, "simulator": world == Realm::Simulator, "changed": changed, "cells": tally });
    context.report(&value, text)?;
    Ok(ExitCode::SUCCESS)
}

/// The map called `id`, which may have no grid.
fn load(source: &MapSource, id: &str, near: Point) -> Result<Loaded, Problem> {
    if id == maps::DEMO || source.has_grid_for(id) {
        source.load_or_demo()
    } else {
        source.load_blank(id, near)
    }
}

fn export(
    loaded: &Loaded,
    overlay: &Overlay,
    file: &Path,
    context: &Invocation,
) -> Result<(), Problem> {
    super::grid::check_output(file, loaded.path.as_deref().as_slice())?;

    ensure!(!overlay.is_empty(), words::nothing_learned(&loaded.name));
    let learned = overlay.laid_over(&loaded.base.grid);
    let grid = super::grid::write(
        with_floors_closed(&learned, &loaded.map.amendments)?,
        file,
        &context.config,
    )?;
    Ok(super::grid::describe(&grid, file, context)?)
}
