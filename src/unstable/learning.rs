//! What the console does each second while new ground is walked, for a benchmark to time.

use std::error::Error;
use std::sync::Arc;

use crate::config::Config;
use crate::geo::Point;
use crate::plan::{Map, Planner};
use crate::runtime::Chart;
use crate::store::Store;
use crate::store::maps::MapSource;

pub struct Learning {
    config: Config,
    source: MapSource,
    chart: Arc<Chart>,
}

impl Learning {
    /// What is learned of `map` is kept in `config`'s data folder.
    pub fn new(map: Map, config: &Config) -> Result<Self, Box<dyn Error>> {
        let source = MapSource::new(config, None, None);
        Ok(Self {
            chart: Chart::new(source.load_given(map)?, config),
            config: config.clone(),
            source,
        })
    }

    /// Saves that `points` were walked, and brings the map, its planners and its packed form up to date.
    pub fn walk(&mut self, points: &[Point]) -> Result<(), Box<dyn Error>> {
        let old = &self.chart.loaded;
        let overlay = Store::open(&self.config).overlay(&old.name, old.world);
        overlay.change(|overlay| overlay.walk(&old.base.grid, points.iter().copied()))?;
        self.chart = self.chart.updated(self.source.refresh(old)?);
        Ok(())
    }

    pub fn planner(&self) -> &Planner {
        (self.chart).unprepared_planner(self.config.planner.allow_unknown)
    }
}
