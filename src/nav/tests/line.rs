use super::field;
use crate::config::Config;
use crate::geo::Point;
use crate::grid::{Cell, Grid, Terrain};
use crate::nav::follower::Follower;
use crate::nav::ground::Ground;
use crate::nav::line::Line;
use crate::plan::{Map, Planner, Request};

fn points(line: &Line) -> impl Iterator<Item = Point> {
    (0..=(line.length_m() * 10.0) as u32).map(|tenths| line.at(f64::from(tenths) / 10.0))
}

#[test]
fn a_line_keeps_its_ends_and_stays_out_of_walls() {
    let mut routes = 0;
    for seed in 0..60 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut grid = field(30, 30);
        for _ in 0..random.u32(20..200) {
            grid.set(
                Cell::new(random.i32(0..30), random.i32(3..27)),
                Terrain::Blocked,
            );
        }
        let planner = Planner::new(Map::new(grid, Vec::new()), &Config::default());
        let (start, goal) = (Point::new(1.5, 1.5), Point::new(28.5, 28.5));
        let Ok(route) = planner.plan(&Request::new(start, goal)) else {
            continue;
        };
        let ground = Ground::new(planner.map(), &Config::default());
        let line = Line::new(&route.waypoints, &ground, true);
        assert_eq!((line.at(0.0), line.end()), (start, goal));
        assert!(line.length_m() < 1.1 * route.length_m, "seed {seed}");
        let room_m = points(&line)
            .map(|at| ground.clearance_m(at, 1.0))
            .fold(1.0, f64::min);
        assert!(room_m > 0.25, "seed {seed} leaves {room_m:.2} m");
        routes += 1;
    }
    assert!(routes > 40);
}

#[test]
fn a_doorway_taken_at_a_slant_is_crossed_in_its_middle() {
    let mut rows = vec!["..........."; 11];
    rows[5] = "#####.#####";
    let ground = Ground::new(
        &Map::new(Grid::sketch(&rows), Vec::new()),
        &Config::default(),
    );
    let corners =
        [(1.5, 1.5), (5.5, 4.5), (5.5, 5.5), (7.5, 9.5)].map(|(x, z)| Point::new(x, z).into());
    let line = Line::new(&corners, &ground, true);
    assert!(points(&line).all(|at| ground.clearance_m(at, 1.0) > 0.35));
}

#[test]
fn the_far_side_of_a_hairpin_is_not_taken_for_the_near() {
    let grid = Grid::sketch(&["............", "###########.", "............"]);
    let ground = Ground::new(&Map::new(grid, Vec::new()), &Config::default());
    let corners =
        [(0.5, 0.5), (11.5, 0.5), (11.5, 2.5), (0.5, 2.5)].map(|(x, z)| Point::new(x, z).into());
    let config = Config::default().nav;
    let mut follower = Follower::new(corners[0], &corners, &[], &ground, &config);
    for jumped in [false, true] {
        follower.locate(Point::new(2.5, 0.95), jumped, &ground, &config);
        assert!(follower.along_m() < 3.0);
    }
    follower.locate(Point::new(2.5, 2.4), true, &ground, &config);
    assert!(follower.remaining_m() < 3.0);
}
