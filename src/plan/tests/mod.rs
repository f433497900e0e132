mod dijkstra;
mod ends;
mod hazards;
mod learned;
mod queue;
mod rides;
mod walks;

use super::*;
use crate::config::Config;
use crate::geo::Point;
use crate::grid::Grid;

/// The defaults, with `settings` written as for `--set`.
fn config(settings: &[&str]) -> Config {
    let mut config = Config::default();
    settings
        .iter()
        .for_each(|setting| config.set(setting).unwrap());
    config
}

fn planner(rows: &[&str], settings: &[&str]) -> Planner {
    Planner::new(Map::new(Grid::sketch(rows), Vec::new()), &config(settings))
}

/// The middle of a cell of a sketch.
fn at(col: i32, row: i32) -> Point {
    Point::new(f64::from(col) + 0.5, f64::from(row) + 0.5)
}

#[track_caller]
fn assert_near(value: f64, expected: f64) {
    assert!((value - expected).abs() < 1e-9, "{value} is not {expected}");
}
