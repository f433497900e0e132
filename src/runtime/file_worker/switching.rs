//! Opening the grid that the operator has chosen for the simulator.

use std::path::PathBuf;

use anyhow::Context;

use super::{FileWorker, Reply};
use crate::game::sim;
use crate::geo::Point;
use crate::runtime::{Chart, Concern};
use crate::store::demo;
use crate::store::maps::{Loaded, MapSource};

impl FileWorker {
    pub(super) fn switch_map(&mut self, grid: Option<PathBuf>) {
        // The next pose stands for the chart that this leaves, whichever that is.
        self.first_id = None;
        let start = (self.load_chosen(grid)).map_err(|error| self.warn(Concern::Loading, error));
        let switched = start.ok().map(|start| (self.chart.clone(), start));
        self.reply(Reply::Switched(switched));
    }

    /// With the start on it.
    pub(super) fn read_chosen(
        &self,
        grid: Option<PathBuf>,
    ) -> anyhow::Result<(MapSource, Loaded, Point)> {
        let source = self.source.of_grid(grid);
        let loaded = source.load_or_demo()?;
        let start = (loaded.is_demo.then_some(demo::START))
            .or_else(|| sim::default_start(&loaded.base.grid))
            .context("the grid has no free cell to start on")?;
        Ok((source, loaded, start))
    }

    /// Gives the start. Nothing is changed if it fails.
    fn load_chosen(&mut self, grid: Option<PathBuf>) -> anyhow::Result<Point> {
        let (source, loaded, start) = self.read_chosen(grid)?;
        self.named_map = Some(loaded.name.clone());
        (self.source, self.chart) = (source, Chart::new(loaded, &self.config));
        self.stamps = self.read_stamps();
        Ok(start)
    }
}
