use std::collections::HashSet;

use super::*;
use crate::config::Config;
use crate::geo::Point;
use crate::grid::{Cell, Grid, Terrain};
use crate::plan::{Map, Planner, Request};

fn ground(height_m: f64) -> Floor {
    Floor {
        height_m,
        headroom_m: 50.0,
        water_m: 0.0,
        kind: FloorKind::Ground,
    }
}

/// Land `side` metres square, from 0, 0. The character stands on the lowest floor there.
fn flattened(side: i32, mut floors: impl FnMut(i32, i32) -> Vec<Floor>) -> Grid {
    let columns = (0..side).flat_map(|x| (0..side).map(move |z| [x, z]));
    let survey: Survey = columns.map(|[x, z]| ([x, z], floors(x, z))).collect();
    let from = Point3::new(0.0, survey[&[0, 0]][0].height_m, 0.0);
    flatten(&survey, from, &Config::default().body, "land")
}

fn joins(grid: &Grid, goal: Point) -> bool {
    let planner = Planner::new(Map::new(grid.clone(), Vec::new()), &Config::default());
    let route = planner.plan(&Request::new(Point::default(), goal));
    route.is_ok_and(|route| route.goal_snap_m == 0.0)
}

#[test]
fn one_node_and_shallow_water_can_be_crossed_and_nothing_worse() {
    let wet = |water_m: f64| Floor {
        water_m,
        ..ground(-water_m)
    };
    for (name, strip, is_crossed) in [
        ("a step", ground(1.0), true),
        ("a step with snow on it", ground(1.125), true),
        ("a ditch", ground(-1.0), true),
        ("a ford", wet(1.0), true),
        ("a wall", ground(2.0), false),
        ("a trench", ground(-2.0), false),
        (
            "a flooded passage",
            Floor {
                water_m: 2.0,
                ..ground(0.0)
            },
            false,
        ),
        (
            "lava",
            Floor {
                kind: FloorKind::Harmful,
                ..ground(-1.0)
            },
            false,
        ),
        (
            "a crawl",
            Floor {
                headroom_m: 1.0,
                ..ground(0.0)
            },
            false,
        ),
        (
            "a ditch under a low roof",
            Floor {
                headroom_m: 2.0,
                ..ground(-1.0)
            },
            false,
        ),
    ] {
        let grid = flattened(12, |x, _| {
            vec![if (5..8).contains(&x) {
                strip
            } else {
                ground(0.0)
            }]
        });
        assert_eq!(joins(&grid, Point::new(10.0, 5.0)), is_crossed, "{name}");
    }
}

#[test]
fn the_open_ground_is_kept_over_a_tunnel_and_under_a_tree() {
    let grid = flattened(30, |x, z| match (x, z) {
        // A tunnel goes down from beside the character, and on under the field.
        (1..=3, 0) => vec![ground(-f64::from(x))],
        (4.., 0) => vec![
            Floor {
                headroom_m: 2.0,
                ..ground(-3.0)
            },
            ground(0.0),
        ],
        (10..15, 10..15) => vec![
            Floor {
                headroom_m: 3.0,
                ..ground(0.0)
            },
            Floor {
                kind: FloorKind::Foliage,
                ..ground(5.0)
            },
        ],
        _ => vec![ground(0.0)],
    });
    for at in [Point::new(20.0, 0.0), Point::new(12.0, 12.0)] {
        assert_eq!(grid.height(grid.cell_at(at)), Some(0.0));
        assert!(joins(&grid, at));
    }
}

#[test]
fn ground_that_is_cut_off_is_a_wall_unless_unseen_ground_may_lead_to_it() {
    let is_high = |x, z| x > 15 || (4..8).contains(&x) && (4..8).contains(&z);
    let grid = flattened(20, |x, z| {
        vec![ground(if is_high(x, z) { 5.0 } else { 0.0 })]
    });
    let terrain = |x| grid.terrain_at(Point::new(x, 6.0));
    assert_eq!(
        [6.0, 18.0, 21.0].map(terrain),
        [Terrain::Blocked, Terrain::Free, Terrain::Unknown].map(Some)
    );
}

#[test]
fn at_a_brink_the_footing_is_the_ground_that_is_stood_on() {
    let grid = flattened(10, |x, _| vec![ground(if x < 5 { 6.0 } else { 0.0 })]);
    let footing = |y| {
        grid.footing(Point3::new(4.7, y, 5.2), &Config::default().body)
            .map(|at| at.x)
    };
    assert_eq!(
        [6.0, 7.0, 3.0, 0.0].map(footing),
        [Some(3.75), Some(3.75), None, Some(4.7)]
    );
}

#[test]
fn on_any_land_no_two_free_cells_that_touch_are_a_cliff_apart() {
    let mut heights = HashSet::new();
    for seed in 0..60 {
        let mut random = fastrand::Rng::with_seed(seed);
        let grid = flattened(16, |x, z| {
            let low = f64::from((x + z) / 3 + random.i32(0..=seed as i32 % 4));
            let roof = random.bool().then(|| ground(low + 4.0));
            let headroom_m = roof.map_or(50.0, |_| f64::from(random.i32(1..4)));
            [Floor {
                headroom_m,
                ..ground(low)
            }]
            .into_iter()
            .chain(roof)
            .collect()
        });
        let height = |cell: Cell| grid.height(cell).filter(|_| grid.is_passable(cell, false));
        for cell in grid.cells_of(Terrain::Free) {
            let own = height(cell).unwrap();
            heights.insert(own as i32);
            for other in
                [(0, 1), (1, 0), (1, 1), (1, -1)].map(|(rows, cols)| cell.offset(rows, cols))
            {
                assert!(
                    height(other).is_none_or(|its| (its - own).abs() <= 1.0),
                    "seed {seed}: {cell:?}"
                );
            }
        }
        assert_eq!(Grid::from_bytes(&grid.to_npz()).unwrap(), grid);
    }
    assert!(heights.len() > 10);
}

#[test]
fn a_route_on_a_growing_map_runs_on_to_a_goal_far_beyond_it() {
    let mut grid = flattened(20, |_, _| vec![ground(0.0)]);
    let request = Request::new(Point::new(5.0, 5.0), Point::new(5.0, 3005.0));
    let plan = |grid: &Grid| {
        Planner::new(Map::new(grid.clone(), Vec::new()), &Config::default()).plan(&request)
    };
    assert!(plan(&grid).is_err());
    grid.set_growing(true);
    let route = plan(&grid).unwrap();
    assert_eq!(
        (route.waypoints.last(), route.goal_snap_m),
        (Some(&request.goal), 0.0)
    );
    assert!((route.length_m - 3000.0).abs() < 1.0);
}
