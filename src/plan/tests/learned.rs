use super::*;
use crate::grid::{Cell, Meta, Terrain};

/// A planner on `after`, whose new free cells were walked and whose new walls were met.
fn taught(before: &Grid, after: Grid, config: &Config) -> Planner {
    let mut cells = Vec::new();
    for kind in [Amendment::Walked, Amendment::Obstacle] {
        let is_new = |cell: &Cell| before.terrain(*cell) != Some(kind.terrain());
        cells.extend(
            after
                .cells_of(kind.terrain())
                .filter(is_new)
                .map(|cell| (cell, kind)),
        );
    }
    cells.sort();
    let amendments = of_cells(cells);
    let map = Map::new(after, Vec::new());
    Planner::new(Map { amendments, ..map }, config)
}

#[test]
fn an_end_on_a_learned_island_moves_only_if_it_must() {
    let (before, after) = (Grid::sketch(&["?????..."]), Grid::sketch(&["..???..."]));
    let planner = taught(&before, after, &config(&[]));
    let moved = |from, to| {
        let route = planner.plan(&Request::new(at(from, 0), at(to, 0))).unwrap();
        [route.start_snap_m, route.goal_snap_m]
    };
    assert_eq!(moved(0, 7), [5.0, 0.0]);
    assert_eq!(moved(7, 1), [0.0, 4.0]);
    assert_eq!(moved(0, 1), [0.0, 0.0]);
}

#[test]
fn a_trail_that_is_all_learned_is_not_hopped_where_it_is_barred() {
    let (before, after) = (Grid::sketch(&["??#??"]), Grid::sketch(&["..#.."]));
    let planner = taught(&before, after, &config(&[]));
    assert!(!planner.connects(&Request::new(at(1, 0), at(4, 0))));
}

#[test]
fn walking_never_takes_a_route_away() {
    use Terrain::{Blocked, Free, Unknown};
    let (config, mut routes) = (config(&["planner.snap_radius=2"]), 0);
    for seed in 0..200 {
        let mut random = fastrand::Rng::with_seed(seed);
        let kinds = [Free, Blocked, Unknown, Unknown, Unknown];
        let cells = (0..100).map(|_| kinds[random.usize(..5)] as u8).collect();
        let before = Grid::new(10, 10, cells, Meta::default()).unwrap();
        let mut after = before.clone();
        let mut anywhere = || Cell::new(random.i32(0..10), random.i32(0..10));
        for cell in (0..40).map(|_| anywhere()) {
            if before.terrain(cell) == Some(Unknown) {
                after.set(cell, Free);
            }
        }
        let naive = Planner::new(Map::new(before.clone(), Vec::new()), &config);
        let taught = taught(&before, after, &config);
        for _ in 0..50 {
            let request = Request::new(before.centre(anywhere()), before.centre(anywhere()));
            if naive.connects(&request) {
                assert!(taught.connects(&request), "seed {seed}: {request:?}");
                routes += 1;
            }
        }
    }
    assert!(routes > 500, "{routes}");
}

#[test]
fn a_learned_obstacle_is_gone_round_and_gives_way_only_if_nothing_else_leads_there() {
    let before = Grid::sketch(&["......."; 3]);
    let across = Request::new(at(0, 0), at(6, 0));
    let length_m = |rows: &[&str], request: &Request| {
        let planner = taught(&before, Grid::sketch(rows), &config(&[]));
        assert!(planner.connects(request));
        assert!(planner.costs_to(request, &[request.goal.at])[0].is_some());
        let route = planner.plan(request).unwrap();
        assert_eq!(route.goal_snap_m, 0.0);
        route.length_m
    };
    assert!(length_m(&["...#...", "...#...", "......."], &across) > 7.0);
    assert_near(length_m(&["...#..."; 3], &across), 6.0);
    assert_near(length_m(&["......#", ".......", "......."], &across), 6.0);
}

#[test]
fn amendments_laid_over_others_make_what_they_would_make_of_the_base() {
    use Amendment::{Forgotten, KeptOut, Obstacle, Walked};
    let mut random = fastrand::Rng::with_seed(1);
    let cells = (0..120).map(|_| random.u8(..3)).collect();
    let base = std::sync::Arc::new(Grid::new(10, 12, cells, Meta::default()).unwrap());
    let all = || (0..120).map(|index| Cell::new(index / 12, index % 12));
    let mut last = (Amendments::default(), base.clone());
    for _ in 0..200 {
        let mut some = |kinds: &[Amendment]| {
            let kind = |cell| Some((cell, *kinds.get(random.usize(..4))?));
            of_cells(all().filter_map(kind))
        };
        let (lower, upper) = (some(&[Walked, Obstacle, Forgotten]), some(&[KeptOut; 2]));
        let both = lower.and(&upper);
        let grid = both.lay_over(&base, Some((&last.0, &last.1)));
        for cell in all() {
            let amendment = upper.at(cell, None).or(lower.at(cell, None));
            assert_eq!(both.at(cell, None), amendment);
            assert_eq!(
                grid.terrain(cell),
                amendment.map(Amendment::terrain).or(base.terrain(cell))
            );
        }
        last = (both, grid);
    }
}

#[test]
fn an_end_in_a_keep_out_is_said_to_be() {
    let amendments = of_cells((2..30).map(|col| (Cell::new(0, col), Amendment::KeptOut)));
    // It lies on a wall, so there is no way out of it.
    let base = Grid::sketch(&[&format!("..{}", "#".repeat(28))]).into();
    let map = Map::new(amendments.lay_over(&base, None), Vec::new());
    let planner = Planner::new(Map { amendments, ..map }, &config(&[]));
    for (from, to) in [(0, 29), (29, 0)] {
        let message = planner
            .plan(&Request::new(at(from, 0), at(to, 0)))
            .unwrap_err()
            .to_string();
        assert!(
            message.contains("in a keep-out") && !message.contains("snap_radius"),
            "{message}"
        );
    }
}

#[test]
fn an_updated_planner_is_quick_with_the_tables_of_the_one_before() {
    let mut grid = Grid::filled(200, 200, Terrain::Free, Meta::default());
    (0..180).for_each(|row| grid.set(Cell::new(row, 100), Terrain::Blocked));
    let first = Planner::new(Map::new(grid.clone(), Vec::new()), &config(&[]));
    first.prepare();
    grid.set(Cell::new(190, 10), Terrain::Blocked);
    let map = Map::new(grid, Vec::new());
    let [heir, stranger] =
        [first.updated(map.clone()), Planner::new(map, &config(&[]))].map(|planner| {
            planner
                .plan(&Request::new(at(90, 5), at(110, 5)))
                .unwrap()
                .expanded
        });
    assert!(2 * heir < stranger, "{heir} and {stranger}");
}
