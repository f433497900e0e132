//! The options that choose a map.

use std::path::PathBuf;

use crate::config::Config;
use crate::files::printable;
use crate::grid::{Grid, GridError};
use crate::store::Realm;
use crate::store::maps::{self, MapError, MapSource};

#[derive(Clone, Debug, clap::Args)]
pub(crate) struct MapArgs {
    /// The grid: a .grid.npz, a .terrain.npz or a Moving AI .map
    #[arg(long, value_name = "FILE")]
    pub grid: Option<PathBuf>,
    /// The map's id, such as map01, in place of --grid
    #[arg(long = "map", value_name = "ID", conflicts_with = "grid")]
    pub map_id: Option<String>,
    /// Zip-line racks: a saved mark-list reply or a Ziplines.json
    #[arg(long, value_name = "FILE")]
    pub marks: Option<PathBuf>,
    /// Teleport points: a places CSV or a summary.json
    #[arg(long, value_name = "FILE")]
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
    /// The map's id, such as map01 or demo
    #[arg(long, value_name = "ID")]
    map: Option<String>,
    /// The map of this grid
    #[arg(long, value_name = "FILE")]
    grid: Option<PathBuf>,
}

impl WhichMap {
    /// The id of the map that the options name, if they name one.
    pub(super) fn named(&self) -> Result<Option<String>, GridError> {
        match (&self.map, &self.grid) {
            (Some(map), _) => Ok(Some(printable(map))),
            (None, Some(file)) => Ok(Some(maps::name_of(&Grid::load(file)?, file))),
            (None, None) => Ok(None),
        }
    }

    /// The id of the map that the options name, or else of the one that the console would open.
    pub(super) fn id(&self, config: &Config) -> Result<String, MapError> {
        match self.named()? {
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
    /// What was learned on the simulator, not in the game
    #[arg(long)]
    simulator: bool,
}

impl WhichWorld {
    pub(super) fn resolve(&self, config: &Config) -> Result<(String, Realm), MapError> {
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
