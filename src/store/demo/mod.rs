//! The built-in map: a walled town, a river, a forest, a maze and a moor, with a
//! bridge, a tower and a cave.

#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use crate::geo::{Point, Spot};
use crate::grid::Grid;
use crate::plan::Map;
use crate::store::marks::Marks;

/// Where the character starts, in the town square.
pub(crate) const START: Point = Point::new(-136.0, 0.0);

/// A place worth going to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sight {
    pub name: &'static str,
    pub chinese_name: &'static str,
    pub at: Point,
    /// For one that is not on the ground.
    pub y: Option<f64>,
}

impl Sight {
    pub fn spot(&self) -> Spot {
        Spot::new(self.at, self.y)
    }

    const fn at_height(self, y: f64) -> Self {
        Self { y: Some(y), ..self }
    }
}

const fn sight(name: &'static str, chinese_name: &'static str, x: f64, z: f64) -> Sight {
    Sight {
        name,
        chinese_name,
        at: Point::new(x, z),
        y: None,
    }
}

/// The first is a good first trip.
pub(crate) const SIGHTS: [Sight; 10] = [
    sight("forest", "森林", 170.0, -20.0),
    // Only a zip line goes there.
    sight("island", "湖心岛", 36.0, -118.0),
    // Through a passage one cell wide.
    sight("valley", "山谷", -90.0, 128.0),
    sight("maze", "迷宫", -165.0, -125.0),
    // Along trails through unknown ground.
    sight("stones", "石阵", 190.0, 118.0),
    sight("farm", "农场", 72.0, 84.0),
    // It cannot be reached.
    sight("vault", "密室", 168.0, -102.0),
    sight("bridge", "天桥", -174.5, 0.0).at_height(4.5),
    // Up stairs and a ledge. The quick way down is a drop.
    sight("tower", "高塔", -42.5, 82.5).at_height(5.0),
    sight("cave", "洞穴", -84.0, 66.0).at_height(-6.0),
];

/// The terrain and its racks.
pub(crate) fn map() -> Map {
    static MAP: LazyLock<Map> = LazyLock::new(|| {
        let grid = Grid::from_bytes(include_bytes!("../../../grids/demo.terrain.npz"));
        let marks = Marks::parse(
            include_str!("../../../grids/demo.marks.json"),
            &Default::default(),
        );
        let racks = marks.expect("a test reads these marks").racks_on("demo");
        Map::new(grid.expect("a test reads this grid"), racks)
    });
    MAP.clone()
}
