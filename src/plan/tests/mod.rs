mod dijkstra;
mod ends;
mod hazards;
mod keep_outs;
mod learned;
mod queue;
mod rides;
mod table;
mod walks;

use super::*;
use crate::config::Config;
use crate::geo::{Point, Spot};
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

impl Planner {
    pub(crate) fn connects(&self, request: &Request) -> bool {
        self.outline(request, &|| true).is_some()
    }

    pub(super) fn costs_to(
        &self,
        request: &Request,
        goals: &[impl Copy + Into<Spot>],
    ) -> Vec<Option<f64>> {
        let places = goals.iter().map(|&goal| goal.into());
        let (places, start) = (Vec::from_iter(places.chain([request.start])), goals.len());
        let places = TablePlaces {
            all: places,
            goals: start,
            within_m: f64::INFINITY,
        };
        let table = CostTable::new(self, request, &places, &|| {});
        Vec::from_iter((0..start).map(|goal| table.cost(start, goal)))
    }
}

/// The middle of a cell of a sketch.
fn at(col: i32, row: i32) -> Point {
    Point::new(f64::from(col) + 0.5, f64::from(row) + 0.5)
}

fn of_cells(cells: impl IntoIterator<Item = (crate::grid::Cell, Amendment)>) -> Amendments {
    (cells
        .into_iter()
        .map(|(cell, kind)| AmendedRun::of(cell, None, kind)))
    .collect()
}

fn narrow_entries(route: &Route) -> Vec<usize> {
    Vec::from_iter(route.walks().flat_map(|it| it.narrow_entries.clone()))
}

#[track_caller]
fn assert_near(value: f64, expected: f64) {
    assert!((value - expected).abs() < 1e-9, "{value} is not {expected}");
}
