//! The options that choose a map.

use std::path::PathBuf;

use crate::config::Config;
use crate::maps::MapSource;

#[derive(Clone, Debug, clap::Args)]
pub(crate) struct MapArgs {
    /// The grid: a .grid.npz or a Moving AI .map
    #[arg(long, value_name = "FILE")]
    pub grid: Option<PathBuf>,
    /// Zip-line racks: a saved mark-list reply or a Ziplines.json
    #[arg(long, value_name = "FILE")]
    pub marks: Option<PathBuf>,
}

impl MapArgs {
    pub(crate) fn source(&self, config: &Config) -> MapSource {
        MapSource::new(config, self.grid.clone(), self.marks.clone())
    }
}
