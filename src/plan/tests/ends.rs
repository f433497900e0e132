//! Routes that reach beside known ground, begin with a teleport, or go by way of given points.

use fastrand::Rng;

use super::*;
use crate::geo::Spot;
use crate::grid::{Cell, Meta, Terrain};
use crate::testing::{DECK, ROAD, bridge};

/// Unknown ground, 100 m by 200, with a trail along its foot that breaks from x = 120 to 125.
fn heath() -> Grid {
    let mut grid = Grid::filled(100, 200, Terrain::Unknown, Meta::default());
    for col in (0..120).chain(125..200) {
        (0..3).for_each(|row| grid.set(Cell::new(row, col), Terrain::Free));
    }
    grid
}

fn reaching(grid: &Grid, reach_m: f64) -> Planner {
    let setting = format!("planner.end_reach_m={reach_m}");
    Planner::new(Map::new(grid.clone(), Vec::new()), &config(&[&setting]))
}

/// What lies under `route`, every 10 cm.
fn ground_under(grid: &Grid, route: &Route) -> Vec<(Point, Option<Terrain>)> {
    let corners = route.points();
    let points = corners.windows(2).flat_map(|ends| {
        let count = (10.0 * ends[0].distance(ends[1])).ceil();
        (0..count as u32).map(move |step| ends[0].lerp(ends[1], (f64::from(step) + 0.5) / count))
    });
    points.map(|it| (it, grid.terrain_at(it))).collect()
}

fn unknown_m(grid: &Grid, route: &Route) -> f64 {
    let under = ground_under(grid, route).into_iter();
    under.filter(|it| it.1 == Some(Terrain::Unknown)).count() as f64 / 10.0
}

#[test]
fn each_end_is_reached_by_the_shortest_way_and_no_further_than_allowed() {
    let grid = heath();
    let plan = |from, to| reaching(&grid, 30.0).plan(&Request::new(from, to));
    let route = plan(at(10, 22), at(80, 32)).unwrap();
    assert_eq!([route.start_snap_m, route.goal_snap_m], [0.0; 2]);
    assert!((unknown_m(&grid, &route) - 49.0).abs() < 0.5, "{route:?}");
    assert!(plan(at(10, 1), at(80, 33)).is_err());
    // A start on the trail has no reach of its own to lend.
    assert!(plan(at(80, 1), at(80, 40)).is_err());
    let in_the_middle = plan(at(10, 22), at(190, 22)).unwrap_err();
    assert_eq!(in_the_middle.reason(), NoRouteReason::StartBlocked);
    assert!(plan(at(10, 1), at(190, 1)).is_err());
}

#[test]
fn two_ends_beside_each_other_are_joined_without_going_back_to_the_trail() {
    let route = reaching(&heath(), 30.0).plan(&Request::new(at(40, 25), at(46, 33)));
    assert_eq!(route.unwrap().points(), [at(40, 25), at(46, 33)]);
}

#[test]
fn reach_keeps_off_walls_and_near_the_ends_and_takes_no_route_away() {
    let mut crossed = 0;
    for seed in 0..150 {
        let (mut grid, random) = (heath(), &mut Rng::with_seed(seed));
        for _ in 0..60 {
            let corner = Cell::new(random.i32(3..50), random.i32(0..190));
            let terrain = [Terrain::Blocked, Terrain::Blocked, Terrain::Free][random.usize(..3)];
            let (rows, cols) = (random.i32(1..8), random.i32(1..8));
            (0..rows * cols).for_each(|it| grid.set(corner.offset(it / cols, it % cols), terrain));
        }
        let mut end = || Point::new(200.0 * random.f64(), 30.0 * random.f64());
        let (request, reach_m) = (Request::new(end(), end()), 20.0);
        let without = reaching(&grid, 0.0).plan(&request);
        let Ok(route) = reaching(&grid, reach_m).plan(&request) else {
            assert!(without.is_err(), "seed {seed}");
            continue;
        };
        crossed += usize::from(unknown_m(&grid, &route) > 0.0);
        assert!(
            unknown_m(&grid, &route) <= 2.0 * reach_m + 1.0,
            "seed {seed}"
        );
        let ends = [route.points()[0], route.end().at];
        for (point, terrain) in ground_under(&grid, &route) {
            let is_by_end = ends.iter().any(|end| end.distance(point) <= reach_m + 2.0);
            let is_allowed = terrain == Some(Terrain::Free) || is_by_end;
            assert!(
                is_allowed && terrain != Some(Terrain::Blocked),
                "seed {seed}"
            );
        }
    }
    assert!(crossed > 50, "only {crossed} routes crossed unknown ground");
}

fn with_teleports(grid: Grid, points: &[Spot], settings: &[&str]) -> Planner {
    let teleport = |(index, &position): (usize, &Spot)| Teleport {
        name: index.to_string(),
        position,
    };
    let map = Map {
        teleports: points.iter().enumerate().map(teleport).collect(),
        ..Map::new(grid, Vec::new())
    };
    Planner::new(map, &config(settings))
}

#[test]
fn a_route_and_the_table_cost_the_least_of_walking_and_of_each_teleport() {
    let mut teleported = 0;
    for seed in 0..40 {
        let random = &mut Rng::with_seed(seed);
        let mut grid = Grid::filled(30, 300, Terrain::Free, Meta::default());
        for _ in 0..4 {
            let (col, gap) = (2 * random.i32(0..150) + 1, random.i32(0..45));
            let wall = (0..30).filter(|&row| row != gap);
            wall.for_each(|row| grid.set(Cell::new(row, col), Terrain::Blocked));
        }
        let mut spot = || Spot::from(at(2 * random.i32(0..150), random.i32(0..30)));
        let (points, start, goal) = ([spot(), spot(), spot()], spot(), spot());
        let on_foot = with_teleports(grid.clone(), &[], &[]);
        let walk = |from: Spot| Some(on_foot.plan(&Request::new(from, goal)).ok()?.cost);
        let others = points.iter().filter_map(|&it| Some(40.0 + walk(it)?));
        let least = others.chain(walk(start)).reduce(f64::min);

        let planner = with_teleports(grid, &points, &["teleport.cost_m=40"]);
        let request = Request::new(start, goal);
        let route = planner.plan(&request).ok();
        let table = planner.costs_to(&request, &[goal]);
        for cost in [route.as_ref().map(|it| it.cost), table[0]] {
            let is_same = |(a, b): (f64, f64)| (a - b).abs() < 0.01;
            assert!(
                cost == least || cost.zip(least).is_some_and(is_same),
                "seed {seed}"
            );
        }
        if let Some((route, to)) = route.and_then(|it| Some((it.clone(), it.teleport()?.clone()))) {
            teleported += 1;
            assert_eq!(route.points()[..2], [start.at, to.position.at]);
            assert!(matches!(
                route.legs[..],
                [_, Leg::Teleport(_), Leg::Walk(_)]
            ));
        }
    }
    assert!((10..35).contains(&teleported), "{teleported}");
}

#[test]
fn a_teleport_is_taken_to_get_nearer_and_only_where_it_is_allowed() {
    let rows = ["....#....", "....#...."];
    let request = Request::new(at(0, 0), Point::new(4.9, 0.5));
    let wide = ["..........######.........."];
    let far_side = Request::new(at(0, 0), at(15, 0));
    let plan = |rows: &[&str], point: Point, request: &Request, settings: &[&str]| {
        let planner = with_teleports(Grid::sketch(rows), &[point.into()], settings);
        planner.plan(request).unwrap().teleport().is_some()
    };
    assert!(!plan(&rows, at(8, 0), &request, &[]));
    assert!(plan(&wide, at(25, 0), &far_side, &[]));
    assert!(!plan(
        &wide,
        at(25, 0),
        &far_side,
        &["teleport.enabled=false"]
    ));
}

#[test]
fn on_a_terrain_a_teleport_lands_on_its_own_floor() {
    let planner = with_teleports(bridge(), &[DECK], &["teleport.cost_m=1"]);
    let route = planner.plan(&Request::new(ROAD, DECK)).unwrap();
    assert!(route.waypoints.iter().all(|it| it.y.is_some()));
    assert_eq!(route.waypoints[..2], [ROAD, DECK]);
    assert!(route.teleport().is_some());
}

#[test]
fn drawn_lines_are_kept_and_a_point_that_cannot_be_got_to_is_left_out() {
    let mut grid = Grid::filled(40, 40, Terrain::Free, Meta::default());
    (0..49).for_each(|it| grid.set(Cell::new(27 + it / 7, 17 + it % 7), Terrain::Blocked));
    let planner = Planner::new(Map::new(grid.clone(), Vec::new()), &config(&[]));
    let drawn = [at(5, 5), at(5, 30), at(20, 30), at(35, 30), at(35, 5)];
    let request = Request {
        via: Via::along(&[drawn.map(Spot::from).into()]),
        ..Request::new(drawn[0], at(30, 5))
    };
    let route = planner.plan(&request).unwrap();
    let passed = Vec::from_iter(route.via_at.iter().map(|&it| route.points()[it]));
    assert_eq!(passed, [drawn[0], drawn[1], drawn[1], drawn[3], drawn[4]]);
    assert_eq!(route.points()[..2], drawn[..2]);
    assert_eq!(route.end().at, request.goal.at);
    let under = ground_under(&grid, &route);
    assert!(under.iter().all(|it| it.1 == Some(Terrain::Free)));
    assert!((route.length_m - under.len() as f64 / 10.0).abs() < 1.0);
}
