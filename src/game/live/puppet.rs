//! The simulator, as the stand-in game in `examples/standin` drives it.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use crate::config::Config;
use crate::game::sim::{Footing, Sim};
use crate::geo::{Bearing, Point, Point3};
use crate::grid::Grid;
use crate::nav::{Hud, Key, Prompt};
use crate::store::demo;
use crate::store::maps::MapSource;

/// A simulated character that is worked by single key and mouse events.
pub struct Puppet {
    sim: Sim,
    grid: Arc<Grid>,
    fed_t: Option<f64>,
}

/// How the character really stands.
#[derive(Clone, Copy, Debug)]
pub struct PuppetState {
    pub position: Point3,
    pub heading: Bearing,
    /// The cues that can be read in this frame.
    pub hud: Hud,
    pub board_row: Option<[u32; 2]>,
    /// Whether the camera is aimed at a rack that can be ridden to.
    pub aimed: bool,
    pub minimap: bool,
    pub speed: f64,
    pub walking: bool,
    pub rides: u32,
    pub gathered: u32,
    /// Other things' rows that were taken, and menus that Esc opened.
    pub wrong_presses: u32,
    pub deaths: u32,
}

impl Puppet {
    /// A character at `start` on `grid`, or on the demo map.
    pub fn new(
        config: &Config,
        grid: Option<PathBuf>,
        marks: Option<PathBuf>,
        start: Option<Point>,
        seed: u64,
    ) -> io::Result<Self> {
        let map = MapSource::new(config, grid, marks)
            .load_or_demo()
            .map_err(io::Error::other)?
            .base;
        Ok(Self {
            sim: Sim::new(&map, start.unwrap_or(demo::START), config, seed),
            grid: map.grid,
            fed_t: None,
        })
    }

    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    pub fn set_key(&mut self, key: Key, down: bool) {
        self.sim.set_key(key, down);
    }

    pub fn move_mouse(&mut self, counts: [i32; 2]) {
        self.sim.move_mouse(counts);
    }

    pub fn click_at(&mut self, pixel: [u32; 2]) {
        self.sim.click_at(pixel);
    }

    pub fn resize_window(&mut self, height: u32) {
        self.sim.resize_window(height);
    }

    /// Schedules a fault that is written as for `--fault`.
    pub fn fault(&mut self, text: &str) -> io::Result<()> {
        self.sim.schedule(text.parse().map_err(io::Error::other)?);
        Ok(())
    }

    pub fn advance(&mut self, seconds: f64) {
        self.sim.advance(seconds);
    }

    /// The rows of the list of prompts.
    pub fn prompts(&self) -> Vec<Prompt> {
        self.sim.prompts()
    }

    pub fn state(&self) -> PuppetState {
        let (truth, (hud, window, aimed)) = (self.sim.truth(), self.sim.screen());
        PuppetState {
            position: truth.position,
            heading: truth.heading,
            hud,
            board_row: window.board_row,
            aimed,
            minimap: truth.hud.cover.is_none() && !matches!(truth.footing, Footing::Riding { .. }),
            speed: truth.speed,
            walking: truth.walking,
            rides: truth.tally.rides,
            gathered: truth.tally.gathered,
            wrong_presses: truth.tally.wrong_rows + truth.tally.menus_opened,
            deaths: truth.tally.deaths,
        }
    }

    /// The lagging feed's map id and position, once for each sample.
    pub fn new_feed_sample(&mut self) -> Option<(String, Point3)> {
        let sample = self.sim.feed()?;
        (self.fed_t.replace(sample.t) != Some(sample.t))
            .then(|| (sample.map_id.to_string(), sample.position))
    }
}
