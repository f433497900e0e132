mod generate;
mod storeys;

use super::*;
use crate::config::Config;
use crate::grid::Terrain;
use crate::plan::{Access, LeapKind, Planner, Request};

const FLAT_FILE: &str = "grids/demo_4.grid.npz";

#[test]
fn the_files_are_what_the_generator_draws() {
    let flat = generate::grid();
    let grid = storeys::terrain(&flat);
    if std::env::var_os("UPDATE_DEMO").is_some() {
        flat.save(FLAT_FILE).unwrap();
        grid.save("grids/demo.terrain.npz").unwrap();
        std::fs::write("grids/demo.marks.json", generate::marks()).unwrap();
    }
    let stale = "grids/ was out of date: run this test with UPDATE_DEMO=1, then again without";
    assert!(map().grid.content_hash() == grid.content_hash(), "{stale}");
    assert!(
        Grid::load(FLAT_FILE).unwrap().content_hash() == flat.content_hash(),
        "{stale}"
    );
    assert_eq!(*map().racks, generate::racks(), "{stale}");
}

#[test]
fn each_sight_shows_what_it_is_there_for() {
    let planner = Planner::new(map(), &Config::default());
    let route = |name, walk_only| {
        let sight = SIGHTS.iter().find(|sight| sight.name == name).unwrap();
        assert!(
            map().grid.is_passable(map().grid.cell_at(sight.at), false),
            "{name}"
        );
        planner
            .plan(&Request {
                walk_only,
                ..Request::new(START, sight.at)
            })
            .ok()
    };
    for name in ["forest", "farm", "maze", "stones"] {
        assert!(route(name, true).is_some(), "{name}");
    }
    let valley = route("valley", true).unwrap();
    assert!(valley.walks().any(|it| !it.narrow_entries.is_empty()));
    assert!(route("vault", false).is_none() && route("island", true).is_none());

    let in_the_river = 1;
    assert_eq!(
        planner.rack_uses()[in_the_river].access,
        Access::RideThrough
    );
    let island = route("island", false).unwrap();
    assert!(
        island
            .rides()
            .next()
            .unwrap()
            .contains(&map().racks[in_the_river].position)
    );
}

#[test]
fn the_ground_and_its_routes_are_those_of_the_flat_grid() {
    let (flat, terrain) = (Grid::load(FLAT_FILE).unwrap(), map().grid);
    for kind in [Terrain::Free, Terrain::Unknown] {
        let is_kept = |cell| {
            terrain.terrain(cell) == Some(kind)
                && terrain.ground_height(flat.centre(cell), Some(0.0)) == Some(0.0)
        };
        assert_eq!(flat.cells_of(kind).find(|&cell| !is_kept(cell)), None);
    }
    let planners = [Map::new(flat, map().racks.to_vec()), map()]
        .map(|map| Planner::new(map, &Config::default()));
    let [before, after] = planners.each_ref().map(|planner| {
        Vec::from_iter(
            planner
                .rack_uses()
                .into_iter()
                .map(|it| (it.access, it.links)),
        )
    });
    assert_eq!(before, after);

    let on_ground = SIGHTS.iter().filter(|sight| sight.y.is_none());
    let places = Vec::from_iter(on_ground.map(|sight| sight.at).chain([START]));
    for (index, &start) in places.iter().enumerate() {
        for (&goal, walk_only) in places[..index]
            .iter()
            .flat_map(|it| [(it, true), (it, false)])
        {
            let request = Request {
                walk_only,
                ..Request::new(start, goal)
            };
            let [flat, floors] = (planners.each_ref()).map(|planner| planner.plan(&request).ok());
            let allowed = match &floors {
                Some(route) if !route.optimal => 0.03 * route.cost,
                _ => 0.0,
            };
            let [flat, floors] = [flat, floors].map(|route| route.map_or(-1.0, |it| it.cost));
            // The two planners round differently.
            let is_alike = (-0.01..allowed + 0.01).contains(&(floors - flat));
            assert!(is_alike, "from {start} to {goal}: {flat}, {floors}");
        }
    }
}

#[test]
fn the_bridge_the_tower_and_the_cave_are_over_or_under_other_ground() {
    let planner = Planner::new(map(), &Config::default());
    for (name, there, back) in [
        ("bridge", None, Some(LeapKind::Drop)),
        ("tower", Some(LeapKind::Jump), Some(LeapKind::Drop)),
        ("cave", None, None),
    ] {
        let sight = SIGHTS.iter().find(|sight| sight.name == name).unwrap();
        let ground = Spot::new(sight.at, Some(0.0));
        for (from, to, leap) in [(ground, sight.spot(), there), (sight.spot(), ground, back)] {
            let route = planner.plan(&Request::new(from, to)).unwrap();
            let ends = [route.waypoints[0].y, route.end().y];
            assert_eq!(ends, [from.y, to.y], "{name}");
            let leaps = route.leaps();
            assert_eq!(leaps, Vec::from_iter(leap), "{name}");
        }
        assert!(planner.plan(&Request::new(START, sight.spot())).is_ok());
    }
}
