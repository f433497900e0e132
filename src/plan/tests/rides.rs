//! Routes over zip lines.

use super::*;
use crate::geo::Point3;
use crate::grid::{Cell, Meta, Terrain};

const WEST: Point3 = Point3::new(10.25, 0.0, 2.5);
const MIDSTREAM: Point3 = Point3::new(80.25, 0.0, 2.5);
const EAST: Point3 = Point3::new(150.25, 0.0, 2.5);

/// Two banks, with a river from x = 20 to 140.
fn river(racks: &[Point3], settings: &[&str]) -> Planner {
    let mut grid = Grid::filled(5, 160, Terrain::Free, Meta::default());
    (0..600).for_each(|n| grid.set(Cell::new(n / 120, 20 + n % 120), Terrain::Blocked));
    let racks = racks
        .iter()
        .map(|&position| Rack::new(position, 80.0))
        .collect();
    Planner::new(Map::new(grid, racks), &config(settings))
}

/// The waypoint at which each is boarded, and its racks.
fn rides(route: &Route) -> Vec<(usize, Vec<Point3>)> {
    Vec::from_iter(route.steps().filter_map(|step| match step.leg {
        Leg::Ride { racks } => Some((step.from, racks.clone())),
        _ => None,
    }))
}

fn eastward() -> Request {
    Request::new(at(0, 2), at(159, 2))
}

#[test]
fn a_chain_passes_through_a_rack_that_is_off_the_ground() {
    let route = river(&[WEST, MIDSTREAM, EAST], &[])
        .plan(&eastward())
        .unwrap();
    assert_eq!(
        route.points(),
        [at(0, 2), WEST.ground(), EAST.ground(), at(159, 2)]
    );
    assert_eq!(rides(&route), [(1, vec![WEST, MIDSTREAM, EAST])]);
    assert_near(route.cost, 10.0 + (0.2 * 140.0 + 30.0 + 10.0) + 9.0);
    assert_near(route.length_m, 159.0);
}

#[test]
fn a_rack_near_the_bank_is_boarded_from_it_but_never_left() {
    let offshore = Point3::new(26.5, 0.0, 2.5);
    let planner = river(&[offshore, MIDSTREAM, EAST], &[]);
    let route = planner.plan(&eastward()).unwrap();
    assert_eq!(route.points()[rides(&route)[0].0], at(19, 2));
    assert!(!planner.connects(&Request::new(at(159, 2), at(0, 2))));
    let uses: Vec<_> = planner
        .rack_uses()
        .into_iter()
        .map(|rack| (rack.access, rack.links))
        .collect();
    assert_eq!(
        uses,
        [
            (Access::BoardOnly, vec![1]),
            (Access::RideThrough, vec![0, 2]),
            (Access::BoardAndLeave, vec![1])
        ]
    );
}

#[test]
fn a_route_starts_on_the_rack_that_is_nearest_by_height_too() {
    let upstairs = Point3::new(MIDSTREAM.x, 12.0, MIDSTREAM.z);
    let planner = river(&[WEST, MIDSTREAM, upstairs, EAST], &[]);
    let mut request = eastward();
    request.on_rack = Some(Point3::new(81.0, 11.0, 2.0));
    let route = planner.plan(&request).unwrap();
    assert_eq!(rides(&route), [(0, vec![upstairs, EAST])]);
    assert_eq!(
        route.points(),
        [upstairs.ground(), EAST.ground(), at(159, 2)]
    );

    request.on_rack = Some(EAST);
    let route = planner.plan(&request).unwrap();
    assert_eq!(
        (route.points(), rides(&route)),
        (vec![EAST.ground(), at(159, 2)], vec![])
    );
}

#[test]
fn what_is_ruled_out_is_not_ridden() {
    let racks = [WEST, MIDSTREAM, EAST];
    for request in [
        Request {
            walk_only: true,
            ..eastward()
        },
        Request {
            unboardable: vec![WEST],
            ..eastward()
        },
        Request {
            banned_links: vec![Link::new(EAST, MIDSTREAM)],
            ..eastward()
        },
    ] {
        assert_eq!(
            river(&racks, &[]).plan(&request).unwrap_err().reason(),
            NoRouteReason::Unreachable
        );
    }
    assert!(!river(&racks, &["zip.enabled=false"]).connects(&eastward()));
    assert!(river(&racks, &[]).connects(&Request {
        unboardable: vec![MIDSTREAM, EAST],
        ..eastward()
    }));
}

#[test]
fn racks_with_wild_positions_are_ignored() {
    let wild = [
        Point3::new(f64::NAN, 0.0, 2.5),
        Point3::new(1e300, 0.0, -1e300),
    ];
    let planner = river(&[wild[0], WEST, MIDSTREAM, wild[1], EAST], &[]);
    planner.prepare();
    assert_eq!(
        rides(&planner.plan(&eastward()).unwrap())[0].1,
        [WEST, MIDSTREAM, EAST]
    );
}

#[test]
fn no_route_costs_less_than_its_least_and_few_racks_leave_that_near_the_walk() {
    let (mut ridden, mut tight) = (0, 0);
    for seed in 0..30 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut grid = Grid::filled(150, 300, Terrain::Free, Meta::default());
        for _ in 0..3000 {
            let cell = Cell::new(random.i32(0..150), random.i32(0..300));
            grid.set(cell, Terrain::Blocked);
        }
        let mut point = || Point::new(300.0 * random.f64(), 150.0 * random.f64());
        let count = [4, 30, 400][seed as usize % 3];
        let racks = (0..count).map(|_| point());
        let racks = Vec::from_iter(racks.map(|it| Rack::new(Point3::new(it.x, 0.0, it.z), 40.0)));
        let boarding = format!("zip.boarding_cost_m={}", [30, 12, 0, 30][seed as usize % 4]);
        let settings = config(&[&boarding, "planner.snap_radius=1", "planner.margin=0"]);
        let planner = Planner::new(Map::new(grid, racks), &settings);
        for request in (0..10).map(|_| Request::new(point(), point())) {
            let Ok(route) = planner.plan(&request) else {
                continue;
            };
            let least = planner.least_costs(request.goal.at, &request);
            let least = least.from(request.start.at);
            assert!(least <= route.cost, "{seed}: {least} > {}", route.cost);
            ridden += usize::from(!rides(&route).is_empty());
            tight += usize::from(least > 0.6 * route.cost);
        }
    }
    assert!(ridden > 80 && tight > 120, "{ridden}, {tight}");
}
