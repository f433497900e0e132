use super::*;
use crate::config::Config;
use crate::geo::{Point, Spot};
use crate::plan::{LeapKind, Map, Planner, Request, Route};

fn luanti() -> Config {
    Config::default().with_built_in("luanti").unwrap()
}

/// Land `side` metres square, from 0, 0, with rock round it if it is `walled`.
fn land(side: i32, walled: bool, floors: impl Fn(i32, i32) -> Vec<Floor>) -> Grid {
    let span = -i32::from(walled)..side + i32::from(walled);
    let columns = span.clone().flat_map(|z| span.clone().map(move |x| [x, z]));
    let is_inside = |column: [i32; 2]| column.iter().all(|at| (0..side).contains(at));
    let floors = |column @ [x, z]: [i32; 2]| is_inside(column).then(|| floors(x, z));
    let tile = SurveyTile {
        corner: [span.start; 2],
        width: span.len(),
        columns: columns.map(|it| floors(it).unwrap_or_default()).collect(),
        ..SurveyTile::default()
    };
    terrain(&[&tile], None, &luanti().body, "land").unwrap()
}

fn roofed(height_m: f64, headroom_m: f64) -> Floor {
    Floor {
        headroom_m,
        ..Floor::open(height_m)
    }
}

/// The route that ends right at `to`, if there is one.
fn route(grid: &Grid, from: [f64; 3], to: [f64; 3]) -> Option<Route> {
    let [from, to] = [from, to].map(|[x, y, z]| Spot::from(Point3::new(x, y, z)));
    let planner = Planner::new(Map::new(grid.clone(), Vec::new()), &luanti());
    let route = planner.plan(&Request::new(from, to)).ok();
    route.filter(|route| route.goal_snap_m == 0.0)
}

fn leaps(route: Route) -> Vec<LeapKind> {
    route.leaps()
}

#[test]
fn one_node_and_shallow_water_can_be_crossed_and_nothing_worse() {
    use LeapKind::{Drop, Jump};
    let wet = |height_m, water_m| Floor {
        water_m,
        ..Floor::open(height_m)
    };
    let lava = Floor {
        kind: FloorKind::Harmful,
        ..Floor::open(0.0)
    };
    for (name, strip, expected) in [
        ("a slab", Floor::open(0.5), Some(vec![])),
        ("a step", Floor::open(1.0), Some(vec![Jump, Drop])),
        ("a snowy step", Floor::open(1.125), Some(vec![Jump, Drop])),
        ("a ford", wet(-1.0, 1.0), Some(vec![Drop, Jump])),
        ("a wall", Floor::open(2.0), None),
        ("a trench", Floor::open(-2.0), None),
        ("a flooded passage", wet(0.0, 2.0), None),
        ("lava", lava, None),
        ("a crawl", roofed(0.0, 1.0), None),
        ("a ditch under a low roof", roofed(-1.0, 2.0), None),
    ] {
        let grid = land(12, true, |x, _| match x {
            5..8 => vec![strip],
            _ => vec![Floor::open(0.0)],
        });
        let route = route(&grid, [0.0, 0.0, 5.0], [10.0, 0.0, 5.0]);
        assert_eq!(route.map(leaps), expected, "{name}");
    }
}

#[test]
fn no_route_falls_far_enough_to_cost_health() {
    let is_dropped = |cliff_m: f64| {
        let grid = land(10, true, |x, _| {
            vec![Floor::open(if x < 5 { cliff_m } else { 0.0 })]
        });
        route(&grid, [1.0, cliff_m, 5.0], [8.0, 0.0, 5.0]).is_some()
    };
    assert_eq!([3.125, 4.0].map(is_dropped), [true, false]);
}

#[test]
fn stairs_are_walked_up_from_their_front_and_jumped_from_any_other_side() {
    for (stair_way, jumps) in [(Some(1), 0), (Some(0), 4), (Some(3), 4), (None, 4)] {
        let grid = land(12, true, |x, z| match (x, z) {
            (2..6, 0) => vec![Floor {
                stair_way,
                ..Floor::open(f64::from(x - 1))
            }],
            (6.., _) => vec![roofed(0.0, 3.0), Floor::open(4.0)],
            _ => vec![Floor::open(0.0)],
        });
        let route = route(&grid, [0.0, 0.0, 0.0], [9.0, 4.0, 6.0]).unwrap();
        assert_eq!(route.end().y, Some(4.0));
        assert_eq!(leaps(route), vec![LeapKind::Jump; jumps], "{stair_way:?}");
    }
}

#[test]
fn a_tunnel_and_the_field_over_it_are_both_kept() {
    let grid = land(30, true, |x, z| match (x, z) {
        (1..=3, 0) => vec![Floor::open(-f64::from(x))],
        (4.., 0) => vec![roofed(-3.0, 2.0), Floor::open(0.0)],
        _ => vec![Floor::open(0.0)],
    });
    let column = grid.column(grid.cell_at(Point::new(20.0, 0.0)));
    let spaces = Vec::from_iter(column.iter().map(|it| (it.height, it.ceiling)));
    assert_eq!(spaces, [(-3.0, -1.0), (0.0, f32::INFINITY)]);
    let out = route(&grid, [20.0, -3.0, 0.0], [20.0, 0.0, 0.0]).unwrap();
    assert!(out.length_m > 30.0);
    assert_eq!(Grid::from_bytes(&grid.to_npz()).unwrap(), grid);
}

#[test]
fn unseen_ground_is_as_high_as_the_nearest_that_was_seen_or_as_the_character() {
    let unknown_height = |grid: &Grid, x| match grid.column(grid.cell_at(Point::new(x, 3.0))) {
        [floor] if floor.surface == Surface::Unknown => floor.height,
        other => panic!("{other:?}"),
    };
    let slope = land(10, false, |x, _| vec![Floor::open(x.into())]);
    assert_eq!([-3.0, 12.0].map(|x| unknown_height(&slope, x)), [0.0, 9.0]);
    let from = Some(Point3::new(50.0, 7.5, 3.0));
    let nothing = terrain(&[], from, &luanti().body, "land").unwrap();
    assert_eq!(unknown_height(&nothing, 50.0), 7.5);
}

#[test]
fn a_route_on_a_growing_map_runs_on_under_trees_to_a_goal_far_beyond_it() {
    let treetop = Floor {
        kind: FloorKind::Foliage,
        ..Floor::open(8.0)
    };
    let mut grid = land(20, false, |_, _| vec![roofed(0.0, 5.0), treetop]);
    let plan = |grid: &Grid| route(grid, [5.0, 0.0, 5.0], [5.0, 30.0, 3005.0]);
    assert!(plan(&grid).is_none());
    grid.set_growing(true);
    let route = plan(&grid).unwrap();
    assert_eq!(route.end().at, Point::new(5.0, 3005.0));
    assert!((route.length_m - 3000.0).abs() < 1.0);
}
