//! No route enters a keep-out, and no start is moved through a wall.

use fastrand::Rng;

use super::*;
use crate::geo::Point3;
use crate::grid::terrain::{MadeFrom, Surface, TerrainFloor};
use crate::grid::{Cell, Meta, Terrain};
use crate::testing::{DECK, ROAD, bridge, open_ground, profile};

/// `grid` as it is, and as a terrain whose floors are all level.
fn both_kinds(grid: &Grid) -> [Grid; 2] {
    let floors = grid
        .bytes()
        .into_iter()
        .zip(0..)
        .filter_map(|(byte, index)| {
            let surface = match byte {
                _ if byte == Terrain::Free as u8 => Surface::Ground,
                _ if byte == Terrain::Unknown as u8 => Surface::Unknown,
                _ => None?,
            };
            Some((index, TerrainFloor::level(0.0, f32::INFINITY, surface)))
        });
    let (size, floors) = (
        [grid.rows(), grid.cols()].map(|it| it as u64),
        Vec::from_iter(floors),
    );
    let terrain = Grid::of_floors(grid.meta().clone(), size, MadeFrom::Columns, &floors);
    [grid.clone(), terrain.unwrap()]
}

fn kept_out(grid: Grid, is_kept_out: impl Fn(Point) -> bool) -> Map {
    let mut map = Map::new(grid, Vec::new());
    let (rows, cols) = (map.grid.rows() as i32, map.grid.cols() as i32);
    let cells = (0..rows * cols).map(|index| Cell::new(index / cols, index % cols));
    let cells = cells.filter(|&cell| is_kept_out(map.grid.centre(cell)));
    map.amendments = of_cells(cells.map(|cell| (cell, Amendment::KeptOut)));
    map.grid = map.amendments.lay_over(&map.base, None);
    map
}

/// Every 10 cm of the line through `points`.
fn along(points: &[Point]) -> impl Iterator<Item = Point> {
    points.windows(2).flat_map(|ends| {
        let count = (10.0 * ends[0].distance(ends[1])).ceil();
        (0..count as u32).map(move |step| ends[0].lerp(ends[1], (f64::from(step) + 0.5) / count))
    })
}

#[test]
fn a_start_beside_a_wall_or_at_its_edge_stays_on_its_own_side() {
    for grid in both_kinds(&Grid::sketch(&["........?##........."; 5])) {
        for reach in ["planner.end_reach_m=0", "planner.end_reach_m=10"] {
            let planner = Planner::new(Map::new(grid.clone(), Vec::new()), &config(&[reach]));
            for x in [8.6, 9.1, 9.5] {
                let plan = |to| planner.plan(&Request::new(Point::new(x, 2.5), at(to, 2)));
                assert_eq!(plan(18).unwrap_err().reason(), NoRouteReason::Unreachable);
                assert!(plan(0).is_ok(), "{x}, {reach}");
            }
        }
    }
}

#[test]
fn a_start_is_moved_through_a_door_that_it_can_see_through() {
    let rows = [".........", "#####?###", "?????????", "?????????"];
    for grid in both_kinds(&Grid::sketch(&rows)) {
        let planner = Planner::new(Map::new(grid, Vec::new()), &config(&[]));
        let plan = |from| planner.plan(&Request::new(from, at(0, 0)));
        assert_eq!(plan(Point::new(4.9, 3.5)).unwrap().points()[0], at(5, 0));
        let hidden = plan(at(0, 2)).unwrap_err();
        assert_eq!(hidden.reason(), NoRouteReason::UnknownForbidden);
    }
}

#[test]
fn a_start_is_not_moved_onto_another_floor() {
    let mut map = Map::new(bridge(), Vec::new());
    let is_near = |cell: &Cell| map.grid.centre(*cell).distance(ROAD.at) < 4.0;
    let cells = map.grid.cells_of(Terrain::Free).filter(is_near);
    map.amendments = (cells.map(|it| AmendedRun::of(it, Some(0.0), Amendment::KeptOut))).collect();
    let planner = Planner::new(map, &config(&[]));
    let route = planner.plan(&Request::new(ROAD, DECK)).unwrap();
    assert_eq!(route.waypoints[0].y, Some(0.0));
}

#[test]
fn a_keep_out_is_left_from_any_depth_but_not_crossed_from_its_very_edge() {
    let mut grid = Grid::filled(9, 120, Terrain::Free, Meta::default());
    (0..7).for_each(|row| grid.set(Cell::new(row, 70), Terrain::Blocked));
    for grid in both_kinds(&grid) {
        let map = kept_out(grid.clone(), |at| (20.0..100.0).contains(&at.x));
        let planner = Planner::new(map, &config(&[]));
        let plan = |x| planner.plan(&Request::new(Point::new(x, 2.5), at(115, 2)));
        let route = plan(65.0).unwrap();
        assert_eq!([route.start_snap_m, route.goal_snap_m], [0.0; 2]);
        assert!(along(&route.points()).all(|it| grid.terrain_at(it) == Some(Terrain::Free)));
        assert_eq!(plan(20.2).unwrap_err().reason(), NoRouteReason::Unreachable);
    }
}

#[test]
fn no_leap_crosses_a_keep_out_in_a_gap_of_a_navmesh() {
    let grid = profile(MadeFrom::Navmesh, |x| match x {
        ..20.0 => vec![open_ground(3.0)],
        ..21.0 => Vec::new(),
        _ => vec![open_ground(0.0)],
    });
    let request = Request::new(Point::new(5.0, 3.0), Point::new(35.0, 3.0));
    let connects = |xs: std::ops::Range<f64>| {
        let map = kept_out(grid.clone(), |at| xs.contains(&at.x));
        Planner::new(map, &config(&[])).connects(&request)
    };
    assert_eq!([0.0..1.0, 20.0..21.0].map(connects), [true, false]);
}

#[test]
fn whatever_the_route_it_only_ever_leaves_a_keep_out_and_never_crosses_a_wall() {
    let (mut left, mut teleports, mut rides) = (0, 0, 0);
    for seed in 0..120 {
        let random = &mut Rng::with_seed(seed);
        let meta = Meta {
            cell_size: [1.0, 0.5][seed as usize % 2],
            ..Meta::default()
        };
        let mut flat = Grid::filled(50, 50, Terrain::Free, meta);
        for _ in 0..25 {
            let corner = Cell::new(random.i32(0..50), random.i32(0..50));
            let terrain = [Terrain::Blocked, Terrain::Unknown][random.usize(..2)];
            let (rows, cols) = (random.i32(1..12), random.i32(1..12));
            (0..rows * cols).for_each(|it| flat.set(corner.offset(it / cols, it % cols), terrain));
        }
        let span = 50.0 * flat.cell_size();
        let mut anywhere = || Point::new(span * random.f64(), span * random.f64());
        let circles = [(); 4].map(|()| (anywhere(), anywhere().x / 4.0));
        let (points, racks) = ([(); 4].map(|()| anywhere()), [(); 6].map(|()| anywhere()));
        let trips = [(); 8].map(|()| Request::new(anywhere(), anywhere()));
        let reach = format!("planner.end_reach_m={}", seed % 3 * 4);
        let mut config = config(&[&reach, "teleport.cost_m=15", "zip.boarding_cost_m=2"]);
        // It passes wherever a cell is free.
        config.body.radius_m = 0.2;
        for grid in both_kinds(&flat) {
            let mut map = kept_out(grid, |at| circles.iter().any(|it| it.0.distance(at) < it.1));
            map.racks = (racks.map(|at| Rack::new(Point3::new(at.x, 0.0, at.z), span))).into();
            let name = String::new();
            map.teleports = (points.map(|at| Teleport {
                name: name.clone(),
                position: at.into(),
            }))
            .into();
            let is_kept_out =
                |at: &Point| map.amendment_under((*at).into()) == Some(Amendment::KeptOut);
            let is_wall = |at: &Point| flat.terrain_at(*at) == Some(Terrain::Blocked);
            let planner = Planner::new(map.clone(), &config);
            for request in &trips {
                let Ok(route) = planner.plan(request) else {
                    continue;
                };
                // Each way that the character goes on foot, from where it really is.
                let mut walks = vec![vec![request.start.at]];
                for leg in route.legs.clone() {
                    let walk = walks.last_mut().unwrap();
                    match leg {
                        Leg::Walk(it) => walk.extend(&route.points()[it.waypoints]),
                        Leg::Leap { .. } | Leg::Link(_) => {}
                        Leg::Teleport(to) => {
                            teleports += 1;
                            walks.push(vec![to.position.at]);
                        }
                        Leg::Ride { racks } => {
                            rides += 1;
                            let on_the_way = [*walk.last().unwrap(), racks[0].ground()];
                            assert!(
                                !along(&on_the_way).any(|it| is_kept_out(&it)),
                                "seed {seed}"
                            );
                            walks.push(vec![racks[racks.len() - 1].ground()]);
                        }
                    }
                }
                left += usize::from(is_kept_out(&request.start.at));
                for (index, walk) in walks.iter().enumerate() {
                    assert!(index == 0 || !is_kept_out(&walk[0]), "seed {seed}");
                    let is_within = |at: &Point| is_kept_out(at) || is_wall(at);
                    let mut outside = along(walk).skip_while(is_within);
                    assert_eq!(outside.find(is_within), None, "seed {seed}: {walk:?}");
                }
            }
        }
    }
    assert!(
        left.min(teleports).min(rides) > 50,
        "{left}, {teleports}, {rides}"
    );
}

#[test]
fn no_search_goes_on_once_it_is_not_wanted() {
    for grid in both_kinds(&Grid::sketch(&["....??#...."; 5])) {
        let planner = Planner::new(Map::new(grid, Vec::new()), &config(&[]));
        for goal in [at(2, 2), at(10, 2)] {
            let request = Request::new(at(0, 0), goal);
            assert!(planner.plan_while(&request, &|| false).is_none());
            assert!(planner.outline(&request, &|| false).is_none());
        }
    }
}
