//! The tick machine on scripted observations, and on the simulator.

mod blocks;
mod floors;
mod gathering;
mod line;
mod links;
mod mishaps;
mod riding;
mod scripted;
mod simulated;
mod teleports;

use crate::config::Config;
use crate::grid::{Grid, Meta, Terrain};

fn field(rows: usize, cols: usize) -> Grid {
    Grid::filled(rows, cols, Terrain::Free, Meta::default())
}

fn config_with(settings: &[&str]) -> Config {
    let mut config = Config::default();
    for setting in settings {
        config.set(setting).unwrap();
    }
    config
}
