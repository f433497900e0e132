use super::*;
use crate::grid::{Cell, Meta, Terrain};

fn taught(before: &Grid, after: Grid, config: &Config) -> Planner {
    let learned = LearnedCells::between(before, &after);
    let map = Map::new(after, Vec::new());
    Planner::new(Map { learned, ..map }, config)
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
    let (before, after) = (Grid::sketch(&["?????"]), Grid::sketch(&["..#.."]));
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
