//! `overlay`: what has been learned about a map.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::ensure;
use serde_json::json;

use super::map_args::WhichWorld;
use super::{Invocation, output};
use crate::geo::{Point, Spot};
use crate::grid::Terrain;
use crate::store::export::with_floors_closed;
use crate::store::maps::{self, Loaded, MapError, MapSource};
use crate::store::{Overlay, Realm, Store};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Count what has been learned and painted
    Show(WhichWorld),
    /// Paint a disc of cells
    Brush {
        /// What the cells become
        paint: Paint,
        /// The disc's centre; on a terrain, Y picks one floor
        #[arg(long, value_name = "X,[Y,]Z", value_parser = super::point)]
        at: Spot,
        /// Its radius; 0 is one cell
        #[arg(long, value_name = "METRES", default_value_t = 0.0)]
        radius: f64,
        #[command(flatten)]
        world: WhichWorld,
    },
    /// Take back the last change
    Undo(WhichWorld),
    /// Forget all that was learned and painted; this can be undone
    Clear(WhichWorld),
    /// Write the grid and its overlay as a new .grid.npz or .terrain.npz
    Export {
        /// Where to write it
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
    /// Let the grid show through again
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

pub(super) fn run(command: Command, context: &Invocation) -> anyhow::Result<ExitCode> {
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
        Command::Undo(_) => Some(stored.update(|overlay| {
            overlay
                .undo()
                .ok_or(format!("there is nothing to undo on {map}"))
        })?),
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
    let place = if world == Realm::Game {
        "in the game"
    } else {
        "on the simulator"
    };
    let mut text = changed
        .map(|cells| format!("Changed {}\n", output::counted(cells, "cell")))
        .unwrap_or_default();
    text += &format!(
        "Cells of {map} {place}: {} walked, {} blocked by obstacles, {} met once, {} painted, {} fallen at",
        tally.walked, tally.obstacles, tally.met_once, tally.painted, tally.falls
    );
    let value = json!({ "map": map, "simulator": world == Realm::Simulator, "changed": changed, "cells": tally });
    context.report(&value, text)?;
    Ok(ExitCode::SUCCESS)
}

/// The map called `id`, which may have no grid.
fn load(source: &MapSource, id: &str, near: Point) -> Result<Loaded, MapError> {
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
) -> anyhow::Result<()> {
    super::grid::check_output(file, loaded.path.as_deref().as_slice())?;
    ensure!(
        !overlay.is_empty(),
        "nothing has been learned on {}; see --map and --simulator",
        loaded.name
    );
    let learned = overlay.laid_over(&loaded.base.grid);
    let grid = super::grid::write(with_floors_closed(&learned, &loaded.map.closures)?, file)?;
    Ok(super::grid::describe(&grid, file, context)?)
}
