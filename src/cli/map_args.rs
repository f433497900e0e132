//! The options that choose a map.

use std::path::PathBuf;

use crate::config::Config;
use crate::files::printable;
use crate::grid::{Grid, GridError};
use crate::say::Problem;
use crate::store::Realm;
use crate::store::maps::{self, MapSource};
use crate::words::command_help as help;

#[derive(Clone, Debug, clap::Args)]
pub(crate) struct MapArgs {
    #[arg(long, value_name = "FILE", help = help::GRID)]
    pub grid: Option<PathBuf>,
    #[arg(long = "map", value_name = "MAP", conflicts_with = "grid", help = help::MAP_ID)]
    pub map_id: Option<String>,
    #[arg(long, value_name = "FILE", help = help::MARKS)]
    pub marks: Option<PathBuf>,
    #[arg(long, value_name = "FILE", help = help::TELEPORTS)]
    pub teleports: Option<PathBuf>,
}

impl MapArgs {
    pub(crate) fn source(&self, config: &Config) -> MapSource {
        MapSource::new(config, self.grid.clone(), self.marks.clone())
            .of_map(self.map_id.as_deref())
            .with_teleports(self.teleports.clone())
    }
}

/// Which map some stored data belongs to.
#[derive(Clone, Debug, clap::Args)]
pub(super) struct WhichMap {
    #[arg(long, value_name = "MAP", help = help::MAP)]
    map: Option<String>,
    #[arg(long, value_name = "FILE", help = help::GRID_OF_MAP)]
    grid: Option<PathBuf>,
}

impl WhichMap {
    /// The id of the map that the options name, if they name one.
    pub(super) fn named(&self, config: &Config) -> Result<Option<String>, GridError> {
        match (&self.map, &self.grid) {
            (Some(map), _) => Ok(Some(printable(&maps::id_of(config, map)))),
            (None, Some(file)) => Ok(Some(maps::name_of(&Grid::load(file)?, file))),
            (None, None) => Ok(None),
        }
    }

    /// The id of the map that the options name, or else of the one that the console would open.
    pub(super) fn id(&self, config: &Config) -> Result<String, Problem> {
        match self.named(config)? {
            Some(id) => Ok(id),
            None => Ok(MapSource::new(config, None, None).name()?),
        }
    }

    /// Where the grid of the map called `id` is to be found.
    pub(super) fn source(&self, config: &Config, id: &str) -> MapSource {
        MapSource::new(config, self.grid.clone(), None).of_map(self.map.as_ref().map(|_| id))
    }
}

/// Which map, and whether in the game or on the simulator, for what is learned apart in each.
#[derive(Clone, Debug, clap::Args)]
pub(super) struct WhichWorld {
    #[command(flatten)]
    pub map: WhichMap,
    #[arg(long, help = help::SIMULATOR)]
    simulator: bool,
}

impl WhichWorld {
    pub(super) fn resolve(&self, config: &Config) -> Result<(String, Realm), Problem> {
        let id = self.map.id(config)?;
        let simulated = self.simulator || id == maps::DEMO;
        Ok((
            id,
            if simulated {
                Realm::Simulator
            } else {
                Realm::Game
            },
        ))
    }
}
