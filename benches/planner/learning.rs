//! What a second of walking new ground costs, on a large map and on one ten times as large.

use gridpilot::config::Config;
use gridpilot::grid::{Cell, Grid, Terrain};
use gridpilot::plan::{Map, Planner, Request};
use gridpilot::unstable::Learning;

use crate::common::{Times, timed};
use crate::{judge, workloads};

const SECONDS: i32 = 60;
/// A sprint northwards, so that each new cell is in another row.
const CELLS_A_SECOND: i32 = 9;

pub fn run(quick: bool) {
    println!("\n## Learning\n");
    println!(
        "| Cells | A second's update, ms | All afresh, ms | Search before, ms | After, ms | With no tables, ms |"
    );
    println!("|---|---|---|---|---|---|");
    let [small, large] = [4_000_000, 40_000_000].map(|cells| update_s(cells, quick));
    judge("an update at ten times the cells", large / small, ..3.0);
}

/// `grid` with a way of unknown cells that leads north from its free ground, which is walled all round.
fn with_way_out(grid: &Grid) -> (Map, Vec<Cell>) {
    let (rows, cols) = (grid.rows() as i32, grid.cols() as i32);
    let all = || (0..rows).flat_map(|row| (0..cols).map(move |col| Cell::new(row, col)));
    let north = |from: Cell| {
        (1..=SECONDS * CELLS_A_SECOND).map(move |by| Cell::new(from.row + by, from.col))
    };
    let is_free = |cell| grid.terrain(cell).map(|it| it == Terrain::Free);
    let leads_out = |&from: &Cell| {
        is_free(from) == Some(true) && north(from).all(|it| is_free(it) == Some(false))
    };
    let way = Vec::from_iter(north(all().find(leads_out).expect("an edge")));
    let mut bytes = Vec::from_iter(all().map(|cell| grid.terrain(cell).expect("inside") as u8));
    for cell in &way {
        bytes[(cell.row * cols + cell.col) as usize] = Terrain::Unknown as u8;
    }
    let grid = Grid::new(grid.rows(), grid.cols(), bytes, grid.meta().clone()).expect("a grid");
    (Map::new(grid, Vec::new()), way)
}

fn update_s(cells: usize, quick: bool) -> f64 {
    let data = tempfile::tempdir().expect("a folder");
    let mut config = Config::default();
    let setting = format!("data.dir='{}'", data.path().display());
    config.set(&setting).expect("a folder's name");
    let (map, way) = with_way_out(&workloads::enlarged(cells).grid);
    let (mut learning, afresh_s) = timed(|| Learning::new(map.clone(), &config).expect("a chart"));
    learning.planner().prepare();
    let trips = workloads::long_trips(&map, &config, if quick { 10 } else { 50 });
    let search_s = |planner: &Planner| {
        let plan = |&(from, to): &_| planner.plan(&Request::new(from, to)).expect("a route");
        Times::of(&trips, plan).1.mean()
    };
    let before_s = search_s(learning.planner());

    let walk = Vec::from_iter(way.iter().map(|&cell| map.grid.centre(cell)));
    let (_, all_s) = timed(|| {
        for second in walk.chunks(CELLS_A_SECOND as usize) {
            learning.walk(second).expect("a saved overlay");
        }
    });
    let learned = learning.planner().map();
    assert!(
        way.iter()
            .all(|&cell| learned.grid.terrain(cell) == Some(Terrain::Free))
    );
    let update_s = all_s / f64::from(SECONDS);
    println!(
        "| {cells} | {:.2} | {:.0} | {:.2} | {:.2} | {:.2} |",
        update_s * 1e3,
        afresh_s * 1e3,
        before_s * 1e3,
        search_s(learning.planner()) * 1e3,
        search_s(&Planner::new(learned.clone(), &config)) * 1e3,
    );
    update_s
}
