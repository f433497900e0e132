mod gates;
mod leaps;
mod stored;

use fastrand::Rng;
use pathfinding::prelude::dijkstra_all;

use crate::config::Config;
use crate::geo::{Point, Point3, Spot};
use crate::grid::terrain::{MadeFrom, Surface, TerrainFloor};
use crate::grid::{Cell, Grid, Meta, Terrain};
use crate::plan::{
    AmendedRun, Amendment, LeapKind, Map, NoRouteReason, Planner, Rack, Request, Route,
};

const SKY: f32 = f32::INFINITY;

/// `column` gives the heights of the ground at a row and a column; slabs are 0.2 m thick.
fn terrain(
    side: u32,
    size: f64,
    made_from: MadeFrom,
    mut column: impl FnMut(u32, u32) -> Vec<(f32, Surface)>,
) -> Grid {
    let mut floors = Vec::new();
    for index in 0..side * side {
        let own = column(index / side, index % side);
        let ceilings = own.iter().skip(1).map(|above| above.0 - 0.2).chain([SKY]);
        floors.extend(
            own.iter()
                .zip(ceilings)
                .map(|(it, top)| (index, TerrainFloor::level(it.0, top, it.1))),
        );
    }
    let meta = Meta {
        cell_size: size,
        ..Meta::default()
    };
    Grid::of_floors(meta, [side.into(); 2], made_from, &floors).unwrap()
}

fn ground(heights: &[f32]) -> Vec<(f32, Surface)> {
    heights
        .iter()
        .map(|&height| (height, Surface::Ground))
        .collect()
}

/// Terraces, ramps, decks, ponds and holes, in blocks of a few cells.
fn random_terrain(random: &mut Rng, size: f64, made_from: MadeFrom) -> Grid {
    let (side, block) = (random.u32(20..70), random.u32(2..7));
    let blocks =
        Vec::from_iter((0..(side / block + 1).pow(2)).map(|_| (random.u8(0..20), random.u8(0..6))));
    terrain(side, size, made_from, |row, col| {
        let (kind, level) = blocks[(row / block * (side / block + 1) + col / block) as usize];
        let base = (col / 12) as f32 * 0.4;
        match kind {
            0 => Vec::new(),
            1 => vec![(base - 1.0, Surface::DeepWater)],
            2..5 => ground(&[base + 0.55 * f32::from(level)]),
            5..9 => ground(&[base, base + 2.2 + 0.3 * f32::from(level % 2)]),
            9..12 => ground(&[base + (row % block) as f32 * 0.45]),
            _ => ground(&[base]),
        }
    })
}

fn no_margins() -> Config {
    let mut config = Config::default();
    (config.planner.margin, config.planner.frontier_margin) = (0, 0);
    config
}

fn plan(
    grid: &Grid,
    config: &Config,
    from: [f64; 3],
    to: [f64; 3],
) -> Result<Route, NoRouteReason> {
    let request = Request::new(Point3::from(from), Point3::from(to));
    let planner = Planner::new(Map::new(grid.clone(), Vec::new()), config);
    planner.plan(&request).map_err(|failure| failure.reason())
}

/// The rules for cells of a metre with no margins, written out again. A node is a cell and a floor's index.
fn plain_moves(
    grid: &Grid,
    config: &Config,
    (cell, index): (Cell, usize),
) -> Vec<((Cell, usize), u64)> {
    let body = &config.body;
    let across = |(cell, index): (Cell, usize), (rows, cols)| {
        let (own, next) = (grid.column(cell)[index], cell.offset(rows, cols));
        let fits = |it: &TerrainFloor| {
            it.surface == Surface::Ground
                && it.ceiling.min(own.ceiling) - it.height.max(own.height) >= 1.799
        };
        let all = grid
            .column(next)
            .iter()
            .enumerate()
            .filter(|(_, it)| fits(it));
        Vec::from_iter(all.map(|(index, it)| ((next, index), f64::from(it.height - own.height))))
    };
    let walk = |from, way| {
        across(from, way)
            .into_iter()
            .find(|it| it.1.abs() <= body.step_m + 0.002)
            .map(|it| it.0)
    };
    let lining_up = |fall_m| f64::from(fall_m > body.climb_m()) * config.planner.leap_cost_m;
    let mut moves = Vec::new();
    for way @ (rows, cols) in [(0, 1), (1, 0), (0, -1), (-1, 0)] {
        let (node, left) = ((cell, index), (cols, -rows));
        let corner =
            [(way, left), (left, way)].map(|(first, second)| walk(walk(node, first)?, second));
        moves.extend(
            corner[0]
                .filter(|_| corner[0] == corner[1])
                .map(|to| (to, std::f64::consts::SQRT_2)),
        );
        let leap = across(node, way)
            .into_iter()
            .rev()
            .find_map(|(to, rise)| match rise > 0.0 {
                true => {
                    (rise <= body.jump_m + 0.002).then_some((to, 1.0 + config.planner.jump_cost_m))
                }
                false => (-rise <= body.drop_m)
                    .then_some((to, 1.0 - rise * config.planner.drop_cost + lining_up(-rise))),
            });
        moves.extend(walk(node, way).map(|to| (to, 1.0)).or(leap));
    }
    moves
        .into_iter()
        .map(|(to, cost)| (to, (cost * 1e6) as u64))
        .collect()
}

#[test]
fn costs_are_those_of_a_plain_dijkstra_over_the_rules_written_out() {
    let (mut routes, mut leaps, mut apart) = (0, 0, 0);
    for seed in 0..25 {
        let mut random = Rng::with_seed(seed);
        let (grid, mut config) = (
            random_terrain(&mut random, 1.0, MadeFrom::Columns),
            no_margins(),
        );
        config.body.drop_m = [0.0, 2.0, 30.0][random.usize(..3)];
        config.body.jump_m = [0.0, 1.2][random.usize(..2)];
        let planner = Planner::new(Map::new(grid.clone(), Vec::new()), &config);
        let floors = grid
            .cells_of(Terrain::Free)
            .flat_map(|cell| (0..grid.column(cell).len()).map(move |index| (cell, index)));
        let floors = Vec::from_iter(floors);
        let place = |(cell, index): (Cell, usize)| {
            Point3::new(
                grid.centre(cell).x,
                grid.column(cell)[index].height_m(),
                grid.centre(cell).z,
            )
        };
        let start = floors[random.usize(..floors.len())];
        let costs = dijkstra_all(&start, |&node| plain_moves(&grid, &config, node));
        for goal in (0..20)
            .map(|_| floors[random.usize(..floors.len())])
            .filter(|&goal| goal != start)
        {
            match (
                planner.plan(&Request::new(place(start), place(goal))),
                costs.get(&goal),
            ) {
                (Ok(route), Some(&(_, cost))) => {
                    assert!(
                        (route.cost - cost as f64 / 1e6).abs() < 1e-3,
                        "seed {seed}: {route:?}, not {cost}"
                    );
                    (routes, leaps) = (routes + 1, leaps + route.leaps().len());
                }
                (Err(_), None) => apart += 1,
                (route, cost) => panic!("seed {seed}: {route:?}, not {cost:?}"),
            }
        }
    }
    assert!(
        routes > 200 && leaps > 50 && apart > 20,
        "{routes}, {leaps}, {apart}"
    );
}

#[test]
fn a_route_is_the_least_on_its_graph_and_the_same_before_and_after_preparing() {
    let mut routes = 0;
    for seed in 0..30 {
        let mut random = Rng::with_seed(seed);
        let made_from = [MadeFrom::Columns, MadeFrom::Level, MadeFrom::Navmesh][seed as usize % 3];
        let size = [1.0, 0.5, 0.3][random.usize(..3)];
        let grid = random_terrain(&mut random, size, made_from);
        let mut config = if seed % 4 == 0 {
            no_margins()
        } else {
            Config::default()
        };
        (config.zip.boarding_cost_m, config.zip.hop_cost_m) = (2.0, 1.0);
        let span = grid.cols() as f64 * size;
        let rack = |_| {
            Rack::new(
                Point3::new(random.f64() * span, 4.0 * random.f64(), random.f64() * span),
                span / 2.0,
            )
        };
        let mut map = Map::new(grid, (0..5).map(rack).collect());
        let cell = |_| Cell::new(random.i32(0..20), random.i32(0..20));
        let closed = Vec::from_iter(
            (0..6)
                .map(cell)
                .map(|cell| AmendedRun::of(cell, Some(0.0), Amendment::KeptOut)),
        );
        let open = Planner::new(map.clone(), &config);
        open.prepare();
        map.amendments = closed.into_iter().collect();
        let (prepared, fresh) = (open.updated(map.clone()), Planner::new(map, &config));
        let graph = Vec::from_iter(fresh.adjacency());
        let nodes =
            Vec::from_iter((0..graph.len() as u32).filter(|&id| !graph[id as usize].1.is_empty()));
        let start = nodes[random.usize(..nodes.len())];
        let costs = dijkstra_all(&start, |&id| graph[id as usize].1.clone());
        for goal in (0..12)
            .map(|_| nodes[random.usize(..nodes.len())])
            .filter(|&goal| goal != start)
        {
            let mut request = Request::new(graph[start as usize].0, graph[goal as usize].0);
            request.walk_only = goal % 2 == 0;
            let [before, after] = [&fresh, &prepared].map(|it| {
                it.plan(&request).map(|route| Route {
                    expanded: 0,
                    ..route
                })
            });
            assert_eq!(before, after, "seed {seed}");
            let walked = costs.get(&goal).map(|it| it.1 as f64 / 65536.0);
            let cost = before.as_ref().ok().map(|route| route.cost);
            let listed = fresh.costs_to(&request, &[graph[goal as usize].0])[0];
            let is_exact = before.as_ref().is_ok_and(|route| route.optimal);
            assert_eq!(listed.is_some(), cost.is_some(), "seed {seed}");
            match request.walk_only {
                true if is_exact || cost.is_none() => {
                    assert_eq!([cost, listed], [walked; 2], "seed {seed}")
                }
                _ => assert!(
                    walked.is_none_or(|walked| cost.unwrap() <= 1.03 * walked),
                    "seed {seed}"
                ),
            }
            if let Ok(route) = before {
                routes += 1;
                assert!(route.waypoints.iter().all(|it| it.y.is_some()));
                for leap in route.steps().filter(|it| it.leap.is_some()) {
                    let rise = leap.ends[1].y.unwrap() - leap.ends[0].y.unwrap();
                    assert!(
                        rise.abs() > 0.5 && (rise > 0.0) == (leap.leap == Some(LeapKind::Jump)),
                        "seed {seed}"
                    );
                }
            }
        }
    }
    assert!(routes > 150, "{routes}");
}

#[test]
fn level_ground_costs_what_it_does_on_a_flat_grid() {
    for seed in 0..12 {
        let mut random = Rng::with_seed(seed);
        let kinds = Vec::from_iter((0..200).map(|_| random.u8(0..7)));
        let grid = terrain(40, 1.0, MadeFrom::Columns, |row, col| {
            match kinds[(row / 3 * 14 + col / 3) as usize] {
                0 => Vec::new(),
                1 => vec![(0.0, Surface::Unknown)],
                _ => ground(&[0.0]),
            }
        });
        let mut config = Config::default();
        config.planner.allow_unknown = seed % 2 == 0;
        let flat = Grid::new(40, 40, grid.bytes(), Meta::default()).unwrap();
        let free = Vec::from_iter(flat.cells_of(Terrain::Free));
        let planners =
            [&grid, &flat].map(|it| Planner::new(Map::new(it.clone(), Vec::new()), &config));
        for _ in 0..20 {
            let [from, to] = [(); 2].map(|()| flat.centre(free[random.usize(..free.len())]));
            let mut request = Request::new(from, to);
            request.obstacles = vec![(free[random.usize(..free.len())], None)];
            request
                .obstacles
                .retain(|&(cell, _)| ![from, to].contains(&flat.centre(cell)));
            let cost = |planner: &Planner| {
                planner
                    .plan(&request)
                    .map(|it| it.cost)
                    .map_err(|it| it.reason())
            };
            match planners.each_ref().map(cost) {
                [Ok(ours), Ok(theirs)] => assert!(
                    (ours - theirs).abs() < 1e-3,
                    "seed {seed}: {ours}, {theirs}"
                ),
                [ours, theirs] => assert_eq!(ours, theirs, "seed {seed}"),
            }
        }
    }
}

/// A yard, with a deck 3 m up over its east end, and a ramp to that along the north side.
fn yard(size: f64) -> Grid {
    terrain(
        (30.0 / size) as u32,
        size,
        MadeFrom::Columns,
        |row, col| match [col, row].map(|index| (f64::from(index) * size) as f32) {
            [x, _] if x >= 20.0 => ground(&[0.0, 3.0]),
            [x, z] if x >= 10.0 && z >= 24.0 => ground(&[(x - 10.0) * 0.3]),
            _ => ground(&[0.0]),
        },
    )
}

#[test]
fn a_height_picks_the_floor_and_with_none_the_start_is_high_and_the_goal_cheap() {
    let (grid, config) = (yard(0.5), Config::default());
    let up = plan(&grid, &config, [25.0, 0.4, 5.0], [25.0, 50.0, 5.0]).unwrap();
    assert_eq!([up.waypoints[0].y, up.end().y], [Some(0.0), Some(3.0)]);
    assert!(up.length_m > 45.0, "{up:?}");
    let down = plan(&grid, &config, [25.0, 3.0, 5.0], [25.0, 0.0, 5.0]).unwrap();
    assert_eq!(
        (down.leaps(), down.length_m < 14.0),
        (vec![LeapKind::Drop], true)
    );

    let planner = Planner::new(Map::new(grid, Vec::new()), &config);
    let heights = |x| {
        planner
            .plan(&Request::new(Point::new(x, 5.0), Point::new(25.0, 9.0)))
            .unwrap()
            .waypoints
    };
    assert!(heights(5.0).iter().all(|it| it.y == Some(0.0)));
    assert!(heights(25.0).iter().all(|it| it.y == Some(3.0)));
}

#[test]
fn a_ledge_is_jumped_and_dropped_only_within_the_bodys_limits() {
    for size in [1.0, 0.5, 0.25] {
        let ledge = |height| {
            terrain(24, size, MadeFrom::Level, |_, col| {
                ground(&[if col < 12 { 0.0 } else { height }])
            })
        };
        let [low, high] = [4.0, 20.0].map(|col| [col * size, 0.0, 12.0 * size]);
        let mut config = Config::default();
        let leaps = |height, config: &Config, from, to| {
            plan(&ledge(height), config, from, to).map(|it| it.leaps())
        };
        assert_eq!(leaps(0.5, &config, low, high), Ok(vec![]));
        assert_eq!(leaps(1.2, &config, low, high), Ok(vec![LeapKind::Jump]));
        assert_eq!(
            leaps(1.3, &config, low, high),
            Err(NoRouteReason::Unreachable)
        );
        assert_eq!(leaps(30.0, &config, high, low), Ok(vec![LeapKind::Drop]));
        assert_eq!(
            leaps(31.0, &config, high, low),
            Err(NoRouteReason::Unreachable)
        );
        (config.body.jump_m, config.body.drop_m) = (0.0, 0.0);
        assert!(leaps(1.0, &config, low, high).is_err() && leaps(1.0, &config, high, low).is_err());
    }
}

#[test]
fn a_jump_does_not_clear_a_lip_that_is_higher_than_the_body_jumps() {
    let crosses = |lip| {
        let grid = terrain(24, 0.5, MadeFrom::Level, |_, col| match col {
            ..12 => ground(&[0.0]),
            12 => ground(&[lip]),
            _ => ground(&[1.1]),
        });
        plan(&grid, &Config::default(), [2.0, 0.0, 6.0], [10.0, 1.1, 6.0]).is_ok()
    };
    assert_eq!([1.2, 1.5].map(crosses), [true, false]);
}

#[test]
fn a_gap_must_be_as_wide_and_as_high_as_the_body() {
    let door = |cells: u32, lintel: f32| {
        let grid = terrain(30, 0.25, MadeFrom::Level, |row, col| match (col, row) {
            (15, 10..) if row < 10 + cells => {
                vec![(0.0, Surface::Ground), (lintel + 0.2, Surface::Steep)]
            }
            (15, _) => vec![(5.0, Surface::Steep)],
            _ => ground(&[0.0]),
        });
        plan(&grid, &Config::default(), [1.0, 0.0, 3.0], [6.0, 0.0, 3.0]).is_ok()
    };
    assert_eq!(
        [door(3, 1.8), door(2, 1.8), door(3, 1.7)],
        [true, false, false]
    );
}

#[test]
fn a_route_keeps_further_from_a_drop_than_from_a_wall() {
    let gap = |beyond: f32| {
        let grid = terrain(60, 1.0, MadeFrom::Columns, |row, _| {
            ground(&[if row < 10 { beyond } else { 0.0 }])
        });
        let route = plan(
            &grid,
            &Config::default(),
            [1.5, 0.0, 10.5],
            [58.5, 0.0, 10.5],
        )
        .unwrap();
        route
            .points()
            .iter()
            .map(|it| it.z - 10.0)
            .fold(0.0, f64::max)
    };
    assert_eq!([gap(5.0), gap(-5.0)], [2.5, 4.5]);
}

#[test]
fn a_rack_belongs_to_its_floor_and_a_closure_to_its_own() {
    let mut config = no_margins();
    (config.zip.boarding_cost_m, config.body.drop_m) = (1.0, 0.0);
    let racks = [[2.5, 0.0, 2.5], [25.5, 3.0, 2.5]].map(|at| Rack::new(at.into(), 80.0));
    let mut map = Map::new(yard(1.0), racks.into());
    let route = |map: &Map, y| {
        let request = Request::new(Point3::new(1.5, 0.0, 2.5), Point3::new(27.5, y, 2.5));
        Planner::new(map.clone(), &config).plan(&request)
    };
    assert_eq!(
        [3.0, 0.0].map(|y| route(&map, y).unwrap().rides().count()),
        [1, 0]
    );
    let across = |row| AmendedRun::of(Cell::new(row, 26), Some(3.0), Amendment::KeptOut);
    map.amendments = (0..30).map(across).collect();
    assert_eq!([3.0, 0.0].map(|y| route(&map, y).is_ok()), [false, true]);
}

#[test]
fn a_hazard_bars_only_the_floor_that_it_is_on() {
    // A hill, with a level cave right through it.
    let grid = terrain(100, 1.0, MadeFrom::Columns, |_, col| {
        ground(&[-4.0, 0.3 * col.min(99 - col) as f32])
    });
    let hazard = Point::new(50.5, 50.5);
    let berths_m = |hazard_y| {
        let map = Map {
            hazards: [Spot::new(hazard, hazard_y)].into(),
            ..Map::new(grid.clone(), Vec::new())
        };
        let planner = Planner::new(map, &Config::default());
        [-4.0, 1.5].map(|y| {
            let [from, to] = [5.5, 94.5].map(|x| Point3::new(x, y, hazard.z));
            let route = planner.plan(&Request::new(from, to)).unwrap();
            let points = route.points();
            let legs = points.windows(2);
            let off = legs.map(|ends| hazard.distance(hazard.nearest_on(ends[0], ends[1])));
            off.fold(15.0, f64::min).round()
        })
    };
    assert_eq!(berths_m(Some(-3.2)), [15.0, 0.0]);
    assert_eq!(berths_m(Some(13.0)), [0.0, 15.0]);
    assert_eq!(berths_m(None), [15.0, 15.0]);
}

/// Rocks, ponds, pits, decks and unknown patches on open ground, where a search leaves out most.
fn strewn_terrain(random: &mut Rng, made_from: MadeFrom) -> Grid {
    let blot = |_| {
        (
            [(); 2].map(|()| random.u32(0..80)),
            random.u32(1..40),
            random.u8(0..7),
        )
    };
    let blots = Vec::from_iter((0..30).map(blot));
    terrain(80, 1.0, made_from, |row, col| {
        let covers = |([its_row, its_col], size, _): &&([u32; 2], u32, u8)| {
            row.abs_diff(*its_row).pow(2) + col.abs_diff(*its_col).pow(2) < *size
        };
        match blots.iter().find(covers).map(|blot| blot.2) {
            Some(0 | 1) => Vec::new(),
            Some(2) => vec![(-1.0, Surface::DeepWater)],
            Some(3) => ground(&[-1.0]),
            Some(4) => ground(&[-4.0, 0.0]),
            Some(5) => vec![(0.0, Surface::Unknown)],
            Some(_) => ground(&[2.0]),
            None => ground(&[0.0]),
        }
    })
}

#[test]
fn what_a_search_leaves_out_changes_no_cost_whatever_the_margins() {
    let mut routes = 0;
    for seed in 0..24 {
        let mut random = Rng::with_seed(seed);
        let made_from = [MadeFrom::Columns, MadeFrom::Level, MadeFrom::Navmesh][seed as usize % 3];
        let (grid, mut config) = (strewn_terrain(&mut random, made_from), Config::default());
        (config.planner.margin, config.planner.frontier_margin) =
            (random.u32(0..6), random.u32(0..4));
        config.planner.wall_penalty = [0.3, 1.0, 1.0, 4.0][random.usize(..4)];
        (config.planner.allow_unknown, config.planner.jump_cost_m) = (random.bool(), 0.5);
        let map = Map::new(grid, Vec::new());
        let [fresh, prepared] = [(); 2].map(|()| Planner::new(map.clone(), &config));
        prepared.prepare();
        let graph = Vec::from_iter(fresh.adjacency());
        let nodes = Vec::from_iter((0..graph.len()).filter(|&id| !graph[id].1.is_empty()));
        let start = nodes[random.usize(..nodes.len())];
        let costs = dijkstra_all(&(start as u32), |&id| graph[id as usize].1.clone());
        for goal in (0..60)
            .map(|_| nodes[random.usize(..nodes.len())])
            .filter(|&goal| goal != start)
        {
            let request = Request::new(graph[start].0, graph[goal].0);
            let [before, after] = [&fresh, &prepared].map(|it| {
                it.plan(&request)
                    .map(|route| (route.cost, route.optimal, route.points()))
                    .ok()
            });
            assert_eq!(before, after, "seed {seed}");
            let least = costs.get(&(goal as u32)).map(|it| it.1 as f64 / 65536.0);
            let allowed = |(cost, is_optimal, _)| cost / if is_optimal { 1.0 } else { 1.03 }..=cost;
            let is_near = after
                .map(allowed)
                .map(|it| least.is_some_and(|least| it.contains(&least)));
            assert_eq!(is_near, least.map(|_| true), "seed {seed}");
            routes += usize::from(least.is_some());
        }
    }
    assert!(routes > 1000, "{routes}");
}

#[test]
fn the_nearest_floor_to_a_goal_out_of_reach_is_right_by_the_wall() {
    let grid = terrain(40, 1.0, MadeFrom::Columns, |_, col| {
        ground(&[if col < 25 { 0.0 } else { 5.0 }])
    });
    let planner = Planner::new(Map::new(grid, Vec::new()), &Config::default());
    let request = Request::new(Point::new(2.5, 8.5), Point::new(30.5, 24.5));
    assert_eq!(
        planner.nearest_reachable(&request, &|| true).unwrap().at,
        Point::new(24.5, 24.5)
    );
}

#[test]
fn rides_that_cost_nothing_still_give_a_route() {
    let mut config = no_margins();
    (
        config.zip.cost_factor,
        config.zip.boarding_cost_m,
        config.zip.hop_cost_m,
    ) = (0.0, 0.0, 0.0);
    let racks = [26.5, 18.5, 10.5, 2.5].map(|x| Rack::new(Point3::new(x, 0.0, 2.5), 9.0));
    let planner = Planner::new(Map::new(yard(1.0), racks.into()), &config);
    let request = Request::new(Point3::new(27.5, 0.0, 2.5), Point3::new(1.5, 0.0, 2.5));
    assert!(planner.plan(&request).unwrap().cost < 2.001);
}

#[test]
fn once_prepared_no_large_part_is_searched_for_a_goal_that_it_does_not_lead_to() {
    // Two towers that are dropped from onto a plain, and an island.
    let grid = terrain(160, 1.0, MadeFrom::Columns, |row, col| match (row, col) {
        (_, 110..112) => Vec::new(),
        (..16 | 144.., ..16) => ground(&[4.0]),
        _ => ground(&[0.0]),
    });
    let mut config = Config::default();
    config.planner.max_expand = 1000;
    let planner = Planner::new(Map::new(grid, Vec::new()), &config);
    planner.prepare();
    let [tower, other, plain, island] =
        [(8.0, 8.0), (8.0, 152.0), (60.0, 80.0), (140.0, 80.0)].map(|(x, z)| Point::new(x, z));
    for [a, b] in [[tower, other], [plain, island], [tower, island]] {
        for (from, to) in [(a, b), (b, a)] {
            let failure = planner.plan(&Request::new(from, to)).unwrap_err();
            assert_eq!(
                failure.reason(),
                NoRouteReason::Unreachable,
                "{from:?} {to:?}"
            );
        }
    }
}
