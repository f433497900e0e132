//! Starting and ending the runtime.

use std::net::SocketAddr;
use std::path::PathBuf;

use tokio::sync::broadcast;

use super::{Event, Handle, Snapshot};
use crate::config::Config;
use crate::geo::Point;
use crate::grid::{Grid, Meta, Terrain};
use crate::plan::Map;

/// What to drive, and where.
#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    pub grid: Option<PathBuf>,
    pub marks: Option<PathBuf>,
    pub from: Option<Point>,
    pub live: bool,
    pub record: Option<PathBuf>,
    pub listen: Option<SocketAddr>,
}

/// The running background task. Dropping it releases the keys, saves and waits for the end.
pub(crate) struct Runtime {
    handle: Handle,
}

impl Runtime {
    /// Loads the map and starts ticking. The receiver has every event from the first.
    pub fn start(
        _config: &Config,
        _options: &Options,
    ) -> anyhow::Result<(Self, broadcast::Receiver<Event>)> {
        let grid = Grid::filled(64, 64, Terrain::Free, Meta::default());
        let (handle, _) = Handle::pair(Snapshot::new(Map::new(grid, Vec::new())));
        let events = handle.events();
        Ok((Self { handle }, events))
    }

    pub fn handle(&self) -> &Handle {
        &self.handle
    }
}
