use super::*;
use crate::grid::{Cell, Meta, Terrain};

/// How near the route across `grid` comes to `hazard`, and its length.
fn berth_m(grid: &Grid, goal: Point, hazard: Point) -> (f64, f64) {
    let map = Map {
        hazards: [hazard.into()].into(),
        ..Map::new(grid.clone(), Vec::new())
    };
    let request = Request::new(Point::new(5.5, hazard.z), goal);
    let route = Planner::new(map, &config(&[])).plan(&request).unwrap();
    assert_eq!(route.points().last(), Some(&goal));
    let points = route.points();
    let legs = points.windows(2);
    let off = legs.map(|ends| hazard.distance(hazard.nearest_on(ends[0], ends[1])));
    (off.fold(f64::MAX, f64::min), route.length_m)
}

#[test]
fn a_hazard_has_the_widest_berth_that_there_is_room_for_and_never_takes_a_route_away() {
    for (rows, least_m) in [(60, 15.0), (25, 9.0), (9, 2.5), (1, 0.0)] {
        let grid = Grid::filled(rows, 100, Terrain::Free, Meta::default());
        let row = rows as i32 / 2;
        assert!(
            berth_m(&grid, at(95, row), at(50, row)).0 >= least_m,
            "{rows} rows"
        );
    }
}

#[test]
fn a_goal_just_beyond_a_hazard_is_come_to_from_its_far_side() {
    let grid = Grid::filled(60, 100, Terrain::Free, Meta::default());
    let (off_m, length_m) = berth_m(&grid, at(60, 30), at(50, 30));
    assert!(off_m > 8.0 && length_m > 70.0, "{off_m}, {length_m}");
}

#[test]
fn one_fall_is_not_worth_a_long_way_round() {
    // A short passage of 7 cells, and another 190 m off.
    let mut grid = Grid::filled(200, 100, Terrain::Free, Meta::default());
    (0..183 * 40)
        .for_each(|index| grid.set(Cell::new(7 + index / 40, 30 + index % 40), Terrain::Blocked));
    let (off_m, length_m) = berth_m(&grid, at(95, 3), at(50, 3));
    assert!(off_m > 2.0 && length_m < 100.0, "{off_m}, {length_m}");
}
