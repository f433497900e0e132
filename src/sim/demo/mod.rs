//! The built-in map: a walled town, a river, a forest, a maze and a moor.

#[cfg(test)]
mod generate;

use std::sync::LazyLock;

use crate::geo::Point;
use crate::grid::Grid;
use crate::marks::Marks;
use crate::plan::Map;

/// Where the character starts, in the town square.
pub(crate) const START: Point = Point::new(-136.0, 0.0);

/// A place worth going to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sight {
    pub name: &'static str,
    pub chinese_name: &'static str,
    pub at: Point,
}

const fn sight(name: &'static str, chinese_name: &'static str, x: f64, z: f64) -> Sight {
    let at = Point::new(x, z);
    Sight {
        name,
        chinese_name,
        at,
    }
}

/// The first is a good first trip. The last cannot be reached.
pub(crate) const SIGHTS: [Sight; 7] = [
    sight("forest", "森林", 170.0, -20.0),
    // Only a zip line goes there.
    sight("island", "湖心岛", 36.0, -118.0),
    // Through a passage one cell wide.
    sight("valley", "山谷", -90.0, 128.0),
    sight("maze", "迷宫", -165.0, -125.0),
    // Along trails through unknown ground.
    sight("stones", "石阵", 190.0, 118.0),
    sight("farm", "农场", 72.0, 84.0),
    sight("vault", "密室", 168.0, -102.0),
];

/// The grid and its racks.
pub(crate) fn map() -> Map {
    static MAP: LazyLock<Map> = LazyLock::new(|| {
        let grid = Grid::from_bytes(include_bytes!("../../../grids/demo_4.grid.npz"));
        let marks = Marks::parse(include_str!("../../../grids/demo.marks.json"));
        let racks = marks.expect("a test reads these marks").racks_on("demo");
        Map::new(grid.expect("a test reads this grid"), racks)
    });
    MAP.clone()
}

#[cfg(test)]
mod tests {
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
}
