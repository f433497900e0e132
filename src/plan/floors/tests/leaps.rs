//! Leaps on a navmesh, links, and what a request makes of those that have failed.

use super::*;
use crate::grid::terrain::{LinkKind, TerrainLink};
use crate::plan::Leg;

/// A deck 4 m up that ends at x = 20, with a ramp at its north end if the side is long enough.
/// The ground goes on under it.
fn deck(side: u32) -> Grid {
    terrain(side, 0.5, MadeFrom::Navmesh, |row, col| {
        match (side - row, col) {
            (..10, 40..60) if side > 100 => ground(&[4.0 - 0.2 * (col - 39) as f32]),
            (_, ..40) => ground(&[0.0, 4.0]),
            _ => ground(&[0.0]),
        }
    })
}

fn down(grid: Grid, failed_legs: Vec<[Point3; 2]>) -> Result<Route, NoRouteReason> {
    let request = Request::new(Point3::new(10.0, 4.0, 10.0), Point3::new(28.0, 0.0, 10.0));
    let planner = Planner::new(Map::new(grid, Vec::new()), &Config::default());
    planner
        .plan(&Request {
            failed_legs,
            ..request
        })
        .map_err(|it| it.reason())
}

fn leap_of(route: &Route) -> [Point3; 2] {
    let leap = route.steps().find(|it| it.leap.is_some()).unwrap();
    leap.ends.map(|end| end.point3().unwrap())
}

#[test]
fn a_drop_from_a_navmesh_lands_clear_of_the_rim() {
    let [from, to] = leap_of(&down(deck(80), Vec::new()).unwrap());
    assert_eq!([from.x, to.x], [19.75, 21.25]);
}

#[test]
fn there_is_a_way_onto_a_crate_and_off_it() {
    let grid = terrain(40, 0.5, MadeFrom::Navmesh, |row, col| match (row, col) {
        (19..22, 19..23) => ground(&[1.0]),
        (17..24, 17..25) => Vec::new(),
        _ => ground(&[0.0]),
    });
    let (low, top) = ([2.0, 0.0, 2.0], [10.2, 1.0, 10.2]);
    let leaps = |from, to| plan(&grid, &Config::default(), from, to).unwrap().leaps();
    assert_eq!(
        [leaps(low, top), leaps(top, low)],
        [[LeapKind::Jump], [LeapKind::Drop]]
    );
}

#[test]
fn no_drop_is_offered_into_a_slot_between_two_rims() {
    let grid = terrain(80, 0.5, MadeFrom::Navmesh, |_, col| match col {
        40..43 => ground(&[0.0]),
        _ => ground(&[0.0, 4.0]),
    });
    assert_eq!(down(grid, Vec::new()), Err(NoRouteReason::Unreachable));
}

#[test]
fn a_jump_on_a_navmesh_must_be_within_reach_from_beside_its_line_too() {
    let jumps = |bump_rows: std::ops::Range<u32>| {
        let grid = terrain(40, 0.5, MadeFrom::Navmesh, |row, col| match col {
            ..20 if bump_rows.contains(&row) => ground(&[0.45]),
            ..20 => ground(&[0.0]),
            20 | 21 => Vec::new(),
            _ => ground(&[1.4]),
        });
        plan(&grid, &Config::default(), [2.0, 0.0, 2.0], [18.0, 1.4, 2.0]).map(|it| it.leaps())
    };
    assert_eq!(jumps(20..26), Ok(vec![LeapKind::Jump]));
    assert_eq!(jumps(20..23), Err(NoRouteReason::Unreachable));
}

#[test]
fn a_leap_that_may_meet_a_wall_is_taken_only_to_save_much_and_not_after_one_has_failed() {
    assert_eq!(down(deck(140), Vec::new()).unwrap().leaps(), []);
    let leaping = down(deck(500), Vec::new()).unwrap();
    assert_eq!(leaping.leaps(), [LeapKind::Drop]);
    assert_eq!(
        down(deck(500), vec![leap_of(&leaping)]).unwrap().leaps(),
        []
    );
}

#[test]
fn where_there_is_no_way_on_foot_another_part_of_the_ledge_is_tried() {
    let first = leap_of(&down(deck(80), Vec::new()).unwrap());
    let second = leap_of(&down(deck(80), vec![first]).unwrap());
    assert!(first[0].distance(second[0]) > 4.0, "{first:?}, {second:?}");
}

#[test]
fn a_link_is_taken_in_its_own_directions_near_or_far_and_not_once_it_has_failed() {
    for far_x in [24.0, 180.0] {
        let islands = terrain(400, 0.5, MadeFrom::Navmesh, |row, col| {
            match f64::from(col) / 2.0 {
                _ if row > 40 => Vec::new(),
                ..20.0 => ground(&[0.0]),
                x if x >= far_x - 1.0 => ground(&[50.0]),
                _ => Vec::new(),
            }
        });
        let ends = [
            Point3::new(19.1, 0.0, 5.1),
            Point3::new(far_x + 0.1, 50.0, 5.1),
        ];
        let [low, high] = [
            Point3::new(2.0, 0.0, 9.0),
            Point3::new(far_x + 9.0, 50.0, 9.0),
        ];
        for is_two_way in [false, true] {
            let link = TerrainLink {
                ends,
                is_two_way,
                kind: LinkKind::Lift { seconds: 4.0 },
            };
            let grid = islands.clone().with_links(vec![link]).unwrap();
            let planner = Planner::new(Map::new(grid, Vec::new()), &Config::default());
            let up = planner.plan(&Request::new(low, high)).unwrap();
            assert_eq!(up.legs[1], Leg::Link(link));
            let step = up
                .steps()
                .find(|it| matches!(it.leg, Leg::Link(_)))
                .unwrap();
            assert_eq!(step.ends, ends.map(Spot::from));
            assert_eq!(planner.plan(&Request::new(high, low)).is_ok(), is_two_way);
            let failed = Request {
                failed_legs: vec![ends],
                ..Request::new(low, high)
            };
            assert!(planner.plan(&failed).is_err());
        }
    }
}
