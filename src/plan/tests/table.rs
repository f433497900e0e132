//! The table of costs between more places than are all searched from.

use super::*;
use crate::grid::{Cell, Terrain};

#[test]
fn a_large_table_knows_what_has_no_route_and_settles_on_the_exact_cost() {
    check_large_table(&[]);
}

#[test]
fn so_does_one_that_leaves_out_what_a_teleport_beats() {
    check_large_table(&[at(12, 8), at(40, 35), at(20, 12), at(55, 3)]);
}

fn check_large_table(teleports: &[Point]) {
    let mut random = fastrand::Rng::with_seed(5);
    let mut grid = Grid::filled(40, 60, Terrain::Free, Default::default());
    for (row, col) in (0..40).flat_map(|row| (0..60).map(move |col| (row, col))) {
        // A wall cuts off the east, and another a corner that is too small to have a hub.
        if col == 45 || row.max(col) == 5 || col % 9 == 7 && random.f64() < 0.7 {
            grid.set(Cell::new(row, col), Terrain::Blocked);
        } else if (20..30).contains(&row) && col > 10 {
            grid.set(Cell::new(row, col), Terrain::Unknown);
        }
    }
    let mut cells = Vec::from_iter(
        grid.cells_of(Terrain::Free)
            .chain(grid.cells_of(Terrain::Unknown)),
    );
    cells.retain(|it| !(22..28).contains(&it.row));
    random.shuffle(&mut cells);
    let places = Vec::from_iter(cells[..420].iter().map(|&it| Spot::from(grid.centre(it))));
    let settings = [
        "planner.end_reach_m=3",
        "planner.snap_radius=0",
        "teleport.cost_m=20",
    ];
    let point = |&at: &Point| Teleport {
        name: String::new(),
        position: at.into(),
    };
    let map = Map {
        teleports: teleports.iter().map(point).collect(),
        ..Map::new(grid, Vec::new())
    };
    let planner = Planner::new(map, &config(&settings));
    let request = Request::new(places[0], places[0]);
    let all = TablePlaces {
        all: places.clone(),
        goals: places.len(),
        within_m: f64::INFINITY,
    };
    let mut table = CostTable::new(&planner, &request, &all, &|| {});

    let (mut guesses, mut apart) = (0, 0);
    for start in (1..420).step_by(7) {
        let mut likely_sum = 0.0;
        let goals = Vec::from_iter((start % 23..420).step_by(23));
        let likely = Vec::from_iter(goals.iter().map(|&goal| table.cost(start, goal)));
        assert!(
            table.settle(
                goals
                    .iter()
                    .zip(&likely)
                    .filter_map(|(&goal, it)| it.map(|_| [start, goal]))
            )
        );
        let mut exact_sum = 0.0;
        for (goal, likely) in goals.into_iter().zip(likely) {
            let route = planner
                .plan(&Request::new(places[start], places[goal]))
                .ok();
            assert_eq!(likely.is_some(), route.is_some(), "{start} {goal}");
            apart += usize::from(route.is_none());
            if let Some((likely, route)) = likely.zip(route) {
                assert!((table.cost(start, goal).unwrap() - route.cost).abs() < 0.01);
                guesses += usize::from((likely - route.cost).abs() > 0.01);
                (likely_sum, exact_sum) = (likely_sum + likely, exact_sum + route.cost);
            }
        }
        assert!(
            likely_sum <= 2.0 * exact_sum,
            "{start}: {likely_sum} {exact_sum}"
        );
    }
    assert!(
        guesses > 50 && apart > 50 / (1 + teleports.len()),
        "{guesses} {apart}"
    );
}
