//! What a second of walking new ground costs, on a large map and on one ten times as large.

use gridpilot::config::Config;
use gridpilot::grid::{Cell, Terrain};
use gridpilot::plan::{Planner, Request};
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

fn update_s(cells: usize, quick: bool) -> f64 {
    let data = tempfile::tempdir().expect("a folder");
    let mut config = Config::default();
    let setting = format!("data.dir='{}'", data.path().display());
    config.set(&setting).expect("a folder's name");
    let map = workloads::enlarged(cells);
    let (mut learning, afresh_s) = timed(|| Learning::new(map.clone(), &config).expect("a chart"));
    learning.planner().prepare();
    let trips = workloads::long_trips(&map, &config, if quick { 10 } else { 50 });
    let search_s = |planner: &Planner| {
        let plan = |&(from, to): &_| planner.plan(&Request::new(from, to)).expect("a route");
        Times::of(&trips, plan).1.mean()
    };
    let before_s = search_s(learning.planner());

    // From the edge of the known ground, out into the unknown.
    let (grid, length) = (&map.grid, SECONDS * CELLS_A_SECOND);
    let north = |cell: Cell, rows: i32| Cell::new(cell.row + rows, cell.col);
    let leads_out = |&cell: &Cell| {
        grid.terrain(cell) == Some(Terrain::Free)
            && (1..=length).all(|rows| grid.terrain(north(cell, rows)) == Some(Terrain::Unknown))
    };
    let all = (0..grid.rows() as i32)
        .flat_map(|row| (0..grid.cols() as i32).map(move |col| Cell::new(row, col)));
    let edge = all.into_iter().find(leads_out).expect("unknown ground");
    let walk = Vec::from_iter((1..=length).map(|rows| grid.centre(north(edge, rows))));
    let (_, all_s) = timed(|| {
        for second in walk.chunks(CELLS_A_SECOND as usize) {
            learning.walk(second).expect("a saved overlay");
        }
    });
    let learned = learning.planner().map();
    assert_eq!(
        learned.grid.terrain(north(edge, length)),
        Some(Terrain::Free)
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
