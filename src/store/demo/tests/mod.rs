mod generate;

use super::*;
use crate::config::Config;
use crate::plan::{Access, Planner, Request};

#[test]
fn the_files_are_what_the_generator_draws() {
    let grid = generate::grid();
    if std::env::var_os("UPDATE_DEMO").is_some() {
        grid.save("grids/demo_4.grid.npz").unwrap();
        std::fs::write("grids/demo.marks.json", generate::marks()).unwrap();
    }
    let stale = "grids/ was out of date: run this test with UPDATE_DEMO=1, then again without";
    assert!(map().grid.content_hash() == grid.content_hash(), "{stale}");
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
    assert!(!route("valley", true).unwrap().narrow_entries.is_empty());
    assert!(route("vault", false).is_none() && route("island", true).is_none());

    let in_the_river = 1;
    assert_eq!(
        planner.rack_uses()[in_the_river].access,
        Access::RideThrough
    );
    let chain = &route("island", false).unwrap().zip_chains[0];
    assert!(chain.racks.contains(&map().racks[in_the_river].position));
}
