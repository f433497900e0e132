//! Costs, snapping, failures and the modifiers, on maps small enough to check by eye.

use std::f64::consts::SQRT_2;

use super::*;
use crate::grid::{Cell, Meta, Terrain};

const NO_MARGINS: [&str; 2] = ["planner.margin=0", "planner.frontier_margin=0"];

fn plan(planner: &Planner, from: Point, to: Point) -> Route {
    planner.plan(&Request::new(from, to)).unwrap()
}

fn refusal(planner: &Planner, from: Point, to: Point) -> NoRoute {
    planner.plan(&Request::new(from, to)).unwrap_err()
}

fn field(rows: usize, cols: usize) -> Grid {
    Grid::filled(rows, cols, Terrain::Free, Meta::default())
}

#[test]
fn unknown_ground_costs_its_risk() {
    for (risk, across, corner) in [(1, 2.0, 2.0 * SQRT_2), (5, 2.0 * SQRT_2, 2.0 + SQRT_2)] {
        let risk = format!("planner.risk_cost={risk}");
        let settings = [
            NO_MARGINS[0],
            NO_MARGINS[1],
            "planner.allow_unknown=true",
            &risk,
        ];
        let planner = planner(&["...", ".?.", "..."], &settings);
        assert_near(plan(&planner, at(0, 1), at(2, 1)).cost, across);
        assert_near(plan(&planner, at(0, 0), at(2, 2)).cost, corner);
    }
}

#[test]
fn a_corner_is_not_cut() {
    let route = plan(&planner(&[".#", ".."], &NO_MARGINS), at(0, 0), at(1, 1));
    assert_near(route.cost, 2.0);
    assert_eq!(route.points(), [at(0, 0), at(0, 1), at(1, 1)]);
}

#[test]
fn open_ground_is_crossed_in_one_leg_between_the_true_ends() {
    let planner = Planner::new(Map::new(field(80, 200), Vec::new()), &Config::default());
    let (from, to) = (Point::new(1.2, 3.9), Point::new(190.7, 70.1));
    let route = plan(&planner, from, to);
    assert_eq!(route.points(), [from, to]);
    assert_near(route.length_m, from.distance(to));
    assert_eq!(plan(&planner, from, from).points(), [from, from]);
}

#[test]
fn with_no_tolerance_the_legs_follow_the_cells() {
    let config = config(&["planner.waypoint_tolerance=0"]);
    let planner = Planner::new(Map::new(field(9, 30), Vec::new()), &config);
    assert_eq!(
        plan(&planner, at(0, 0), at(29, 5)).points(),
        [at(0, 0), at(5, 5), at(29, 5)]
    );
}

#[test]
fn legs_keep_their_distance_from_a_wall_s_end() {
    let mut grid = field(40, 120);
    (0..20).for_each(|row| grid.set(Cell::new(row, 60), Terrain::Blocked));
    let config = config(&["planner.waypoint_tolerance=100"]);
    let route = plan(
        &Planner::new(Map::new(grid, Vec::new()), &config),
        at(2, 15),
        at(117, 15),
    );
    let end = at(60, 19);
    assert!(route.waypoints.len() <= 4, "{route:?}");
    assert!(
        route
            .points()
            .windows(2)
            .all(|leg| end.nearest_on(leg[0], leg[1]).distance(end) > 1.4)
    );
}

#[test]
fn a_narrow_entry_and_the_cell_before_it_stay() {
    let rows = [
        ".....###.....#...",
        ".................",
        ".....###.....#...",
    ];
    let route = plan(&planner(&rows, &[]), at(0, 1), at(16, 1));
    assert_eq!(route.points(), [0, 4, 5, 12, 13, 16].map(|col| at(col, 1)));
    assert_eq!(narrow_entries(&route), [2, 4]);
}

#[test]
fn neither_the_edge_nor_unknown_ground_makes_a_passage_narrow() {
    for rows in [&["......", "..##.."][..], &["..##..", "......", "..??.."]] {
        let row = rows.len() as i32 - 2;
        assert!(narrow_entries(&plan(&planner(rows, &[]), at(0, row), at(5, row))).is_empty());
    }
}

#[test]
fn an_end_snaps_to_a_cell_that_connects() {
    let planner = planner(&["...####.#"], &[]);
    let route = plan(&planner, at(0, 0), at(6, 0));
    assert_eq!(
        (route.points().last(), route.goal_snap_m),
        (Some(&at(2, 0)), 4.0)
    );
    let route = plan(&planner, at(6, 0), at(7, 0));
    assert_eq!((route.points()[0], route.start_snap_m), (at(7, 0), 1.0));
    let route = plan(&planner, at(-3, 0), at(2, 0));
    assert_eq!(
        (route.points()[0], route.start_snap_m, route.goal_snap_m),
        (at(0, 0), 3.0, 0.0)
    );
}

#[test]
fn failures_are_told_apart() {
    let planner = planner(&["..??..#..####"], &["planner.snap_radius=2"]);
    for (from, to, reason, words) in [
        (
            at(0, 0),
            at(5, 0),
            NoRouteReason::UnknownForbidden,
            "planner.allow_unknown",
        ),
        (
            at(0, 0),
            at(8, 0),
            NoRouteReason::Unreachable,
            "nothing connects",
        ),
        (
            at(12, 0),
            at(8, 0),
            NoRouteReason::StartBlocked,
            "planner.snap_radius",
        ),
        (
            at(0, 0),
            at(0, 900),
            NoRouteReason::GoalBlocked,
            "outside the map",
        ),
        (
            at(0, 0),
            Point::new(f64::NAN, 0.0),
            NoRouteReason::GoalBlocked,
            "not a point",
        ),
        (
            Point::new(1e300, 0.0),
            at(0, 0),
            NoRouteReason::StartBlocked,
            "not a point",
        ),
    ] {
        let refusal = refusal(&planner, from, to);
        assert_eq!(refusal.reason(), reason);
        assert!(refusal.to_string().contains(words), "{refusal}");
        assert!(!planner.connects(&Request::new(from, to)));
    }
}

#[test]
fn past_the_cap_the_answer_is_still_the_same_before_and_after_preparing() {
    let mut grid = field(60, 120);
    (20..40).for_each(|row| grid.set(Cell::new(row, 80), Terrain::Blocked));
    let (map, request) = (
        Map::new(grid, Vec::new()),
        Request::new(at(0, 2), at(119, 50)),
    );
    let mut outcomes = Vec::new();
    for max_expand in (0..32).map(|step| 1.35f64.powi(step) as u64) {
        let config = config(&[&format!("planner.max_expand={max_expand}")]);
        let [plain, prepared] = [(); 2].map(|()| Planner::new(map.clone(), &config));
        prepared.prepare();
        let [answer, again] =
            [plain, prepared].map(|p| p.plan(&request).map(|r| Route { expanded: 0, ..r }));
        assert_eq!(answer, again);
        outcomes.push(
            answer
                .map(|route| (route.optimal, route.notes.len()))
                .map_err(|no| no.reason()),
        );
    }
    outcomes.dedup();
    assert_eq!(
        outcomes,
        [
            Err(NoRouteReason::ExpansionCap),
            Ok((false, 1)),
            Ok((true, 0))
        ]
    );
}

#[test]
fn a_goal_fenced_in_by_obstacles_is_refused_with_no_search() {
    let config = config(&["planner.max_expand=1"]);
    let planner = Planner::new(Map::new(field(50, 50), Vec::new()), &config);
    let mut request = Request::new(at(1, 1), at(40, 40));
    request.obstacles = [(39, 40), (41, 40), (40, 39), (40, 41)]
        .map(|(r, c)| (Cell::new(r, c), None))
        .into();
    assert_eq!(
        planner.plan(&request).unwrap_err().reason(),
        NoRouteReason::Unreachable
    );
}

#[test]
fn the_nearest_reachable_point_is_on_the_start_s_side() {
    let planner = planner(&["...##???.."], &[]);
    for (goal, point, gap_m) in [(at(9, 0), at(2, 0), 7.0), (at(-100, 0), at(0, 0), 100.0)] {
        let nearest = planner
            .nearest_reachable(&Request::new(at(1, 0), goal), &|| true)
            .unwrap();
        assert_eq!((nearest.at, nearest.at.distance(goal)), (point, gap_m));
    }
}

#[test]
fn no_route_on_small_cells_goes_through_a_gap_narrower_than_the_body() {
    use crate::grid::{Cell, Meta, Terrain};
    for (cell_size, gap_cells, passes) in [
        (0.5, 1, false),
        (0.5, 2, true),
        (0.25, 2, false),
        (0.25, 3, true),
        (0.1, 6, false),
        (0.1, 7, true),
        (1.0, 1, true),
    ] {
        let meta = Meta {
            cell_size,
            ..Meta::default()
        };
        let open = Grid::filled(40, 40, Terrain::Free, meta);
        let request = Request::new(
            open.centre(Cell::new(20, 2)),
            open.centre(Cell::new(20, 37)),
        );
        // In the middle, and against the grid's edge.
        for first in [18, 0] {
            let rows = (0..40).filter(|row| !(first..first + gap_cells).contains(row));
            let obstacles = Vec::from_iter(rows.map(|row| (Cell::new(row, 20), None)));
            let mut walled = open.clone();
            obstacles
                .iter()
                .for_each(|&(cell, _)| walled.set(cell, Terrain::Blocked));
            let met = Request {
                obstacles,
                ..request.clone()
            };
            for (grid, request) in [(walled, &request), (open.clone(), &met)] {
                let planner = Planner::new(Map::new(grid, Vec::new()), &config(&[]));
                assert_eq!(
                    planner.plan(request).is_ok(),
                    passes,
                    "{gap_cells} of {cell_size}"
                );
            }
        }
    }
}
