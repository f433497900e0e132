//! Draws the demo map's ground. `UPDATE_DEMO=1 cargo test --lib demo` writes it to `grids/`.

use serde_json::json;

use crate::game::sim::random::{Random, Stream};
use crate::geo::{Bearing, Point, Point3};
use crate::grid::Terrain::{Blocked, Free, Unknown};
use crate::grid::{Cell, Grid, Meta, Terrain};
use crate::plan::Rack;

const HALF_WIDTH_M: f64 = 240.0;
const HALF_HEIGHT_M: f64 = 160.0;
const TOWN: Point = Point::new(-125.0, 0.0);

/// Each rack's x, y, z and reach.
const RACKS: [[f64; 4]; 10] = [
    [-50.5, 4.0, -20.5, 80.0],  // outside the east gate
    [-2.5, 9.0, -24.5, 80.0],   // in the river
    [62.5, 6.0, -28.5, 80.0],   // on the east bank
    [132.5, 24.0, -8.5, 110.0], // above the forest
    [205.5, 8.0, 22.5, 80.0],   // at the forest's far edge
    [104.5, 3.0, -78.5, 80.0],  // on the lake shore
    [50.5, 5.0, -116.5, 80.0],  // on the island
    [92.5, 12.0, 58.5, 80.0],   // by the farm
    [-44.5, 7.0, 52.5, 80.0],   // by the north bridge
    [-78.5, 2.0, -88.5, 80.0],  // by the maze
];

pub fn racks() -> Vec<Rack> {
    let rack = |[x, y, z, reach_m]: [f64; 4]| Rack::new(Point3::new(x, y, z), reach_m);
    RACKS.map(rack).into()
}

/// The racks as the game's mark list would give them.
pub fn marks() -> String {
    let template = |reach_m: f64| if reach_m > 80.0 { "long" } else { "short" };
    let marks = (1..).zip(RACKS).map(|(id, [x, y, z, reach_m])| {
        json!({"id": format!("rack-{id}"), "templateId": template(reach_m), "mapId": "demo",
               "pos": {"x": x, "y": y, "z": z}})
    });
    let reply = json!({"code": 0, "data": {
        "markTemplates": [{"id": "short", "name": "滑索架"}, {"id": "long", "name": "长距滑索架"}],
        "marks": [],
        "saveMarks": marks.collect::<Vec<_>>(),
    }});
    format!("{reply:#}\n")
}

pub fn grid() -> Grid {
    let meta = Meta {
        map_name: "demo".into(),
        zoom: "4".into(),
        origin: Point3::new(-HALF_WIDTH_M, 0.0, -HALF_HEIGHT_M),
        ..Meta::default()
    };
    let (rows, cols) = (2 * HALF_HEIGHT_M as usize, 2 * HALF_WIDTH_M as usize);
    let mut canvas = Canvas {
        grid: Grid::filled(rows, cols, Unknown, meta),
        random: Random::new(1, Stream::Scenery),
    };
    canvas.land();
    canvas.forest();
    canvas.moor();
    canvas.ridge();
    canvas.water();
    canvas.town();
    canvas.maze();
    canvas.farm();
    canvas.vault();
    canvas.grid
}

/// A smooth wave between -1 and 1 that does not look like one.
fn wobble(along: f64) -> f64 {
    0.55 * libm::sin(along)
        + 0.3 * libm::sin(2.0 * along + 1.3)
        + 0.15 * libm::sin(5.0 * along + 4.0)
}

/// How far out `point` is in a ragged oval: 0 at its middle, 1 at its edge.
fn oval(point: Point, middle: Point, half_width: f64, half_height: f64) -> f64 {
    let offset = point - middle;
    let scaled = Point::new(offset.x / half_width, offset.z / half_height);
    scaled.length() / (1.0 + 0.09 * wobble(2.0 * scaled.bearing().degrees().to_radians()))
}

fn river_x(z: f64) -> f64 {
    10.0 + 22.0 * libm::sin(z / 38.0) + 7.0 * libm::sin(z / 17.0 + 1.0)
}

struct Canvas {
    grid: Grid,
    random: Random,
}

impl Canvas {
    fn paint_box(
        &mut self,
        terrain: Terrain,
        low: Point,
        high: Point,
        inside: impl Fn(Point) -> bool,
    ) {
        let (low, high) = (self.grid.cell_at(low), self.grid.cell_at(high));
        for cell in (low.row..high.row)
            .flat_map(|row| (low.col..high.col).map(move |col| Cell::new(row, col)))
        {
            if inside(self.grid.centre(cell)) {
                self.grid.set(cell, terrain);
            }
        }
    }

    fn paint(&mut self, terrain: Terrain, inside: impl Fn(Point) -> bool) {
        let corner = Point::new(HALF_WIDTH_M, HALF_HEIGHT_M);
        self.paint_box(terrain, corner * -1.0, corner, inside);
    }

    fn rectangle(&mut self, terrain: Terrain, corner: Point, width: f64, height: f64) {
        self.paint_box(terrain, corner, corner + Point::new(width, height), |_| {
            true
        });
    }

    fn disc(&mut self, terrain: Terrain, middle: Point, radius: f64) {
        let reach = Point::new(radius + 1.0, radius + 1.0);
        self.paint_box(terrain, middle - reach, middle + reach, |at| {
            at.distance(middle) <= radius
        });
    }

    /// A winding path from `from` to `to`.
    fn path(&mut self, from: Point, to: Point, radius: f64, sway_m: f64) {
        let side = (to - from).unit().to_right();
        let steps = (from.distance(to) * 4.0) as u32;
        for share in (0..=steps).map(|step| f64::from(step) / f64::from(steps)) {
            let sway = sway_m * libm::sin(share * std::f64::consts::TAU);
            self.disc(Free, from.lerp(to, share) + side * sway, radius);
        }
    }

    /// The explored ground, and boulders on it.
    fn land(&mut self) {
        self.paint(Free, |at| {
            let (across, up) = (at.x / 229.0, at.z / 150.0);
            let out = Point::new(across * across, up * up).length().sqrt();
            out < 1.0 + 0.045 * wobble(5.0 * at.bearing().degrees().to_radians())
        });
        for _ in 0..70 {
            let at = Point::new(
                self.random.between(-215.0, 215.0),
                self.random.between(-135.0, 135.0),
            );
            let radius = self.random.between(1.2, 3.5);
            self.scatter(at, radius);
        }
    }

    /// Puts a tree or a boulder down, unless it would crowd a rack or a sight.
    fn scatter(&mut self, at: Point, radius: f64) {
        let racks = RACKS.map(|[x, _, z, _]| Point::new(x, z));
        let on_ground = super::SIGHTS.iter().filter(|sight| sight.y.is_none());
        if racks
            .into_iter()
            .chain(on_ground.map(|sight| sight.at))
            .all(|spot| spot.distance(at) > radius + 6.0)
        {
            self.disc(Blocked, at, radius);
        }
    }

    fn forest(&mut self) {
        let mut trees: Vec<Point> = Vec::new();
        for _ in 0..1500 {
            let at = Point::new(
                self.random.between(85.0, 215.0),
                self.random.between(-70.0, 45.0),
            );
            let radius = self.random.between(1.6, 3.2);
            let has_room = trees.iter().all(|tree| tree.distance(at) > 8.5);
            if has_room && oval(at, Point::new(150.0, -12.0), 60.0, 48.0) < 1.0 {
                trees.push(at);
                self.scatter(at, radius);
            }
        }
    }

    /// Ground that is known only where someone has walked.
    fn moor(&mut self) {
        self.paint(Unknown, |at| {
            oval(at, Point::new(178.0, 122.0), 92.0, 66.0) < 1.0
        });
        let (fork, stones) = (Point::new(140.0, 105.0), Point::new(190.0, 118.0));
        self.path(Point::new(70.0, 112.0), fork, 1.1, 7.0);
        self.path(Point::new(150.0, 45.0), fork, 1.1, 8.0);
        self.path(fork, stones, 1.1, -6.0);
        self.disc(Free, stones, 14.0);
        for degrees in (0..360).step_by(45) {
            self.disc(
                Blocked,
                stones + Bearing::new(f64::from(degrees)).step() * 9.0,
                1.5,
            );
        }
    }

    /// A ridge that shuts off a valley, but for one passage a cell wide.
    fn ridge(&mut self) {
        self.paint(Blocked, |at| {
            let crest = 92.0 + 9.0 * wobble(at.x / 33.0);
            at.x < river_x(at.z) && (at.z - crest).abs() < 8.0 + 3.0 * wobble(at.x / 11.0)
        });
        self.path(
            Point::new(-124.5, 68.0),
            Point::new(-124.5, 116.0),
            3.0,
            0.0,
        );
        self.rectangle(Blocked, Point::new(-130.0, 89.0), 11.0, 9.0);
        self.rectangle(Free, Point::new(-125.0, 89.0), 1.0, 9.0);
    }

    fn water(&mut self) {
        self.paint(Blocked, |at| {
            (at.x - river_x(at.z)).abs() < 8.0 + 1.5 * wobble(at.z / 13.0)
                || oval(at, Point::new(-2.5, -24.5), 19.0, 15.0) < 1.0
                || oval(at, Point::new(42.0, -118.0), 68.0, 38.0) < 1.0
        });
        self.paint(Free, |at| {
            oval(at, Point::new(44.0, -118.0), 19.0, 12.0) < 1.0
        });
        for (z, width) in [(62.0, 5.0), (8.0, 8.0), (-60.0, 3.0)] {
            self.rectangle(Free, Point::new(river_x(z) - 18.0, z), 38.0, width);
        }
    }

    fn town(&mut self) {
        let from_middle = |x, z| TOWN + Point::new(x, z);
        self.rectangle(Free, from_middle(-68.0, -58.0), 136.0, 116.0);
        self.rectangle(Blocked, from_middle(-62.0, -52.0), 124.0, 104.0);
        self.rectangle(Free, from_middle(-59.0, -49.0), 118.0, 98.0);
        for (east, north) in [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)] {
            self.disc(Blocked, from_middle(61.0 * east, 51.0 * north), 6.0);
            for (col, row) in (0..3).flat_map(|col| (0..3).map(move |row| (col, row))) {
                // The four plots in the middle are the square.
                if (col, row) != (0, 0) {
                    let x = east * (12.0 + 17.5 * f64::from(col));
                    self.house(from_middle(x, north * (10.0 + 14.5 * f64::from(row))));
                }
            }
        }
        self.rectangle(Free, from_middle(-64.0, -4.0), 128.0, 8.0);
        self.rectangle(Free, from_middle(-4.0, -54.0), 8.0, 108.0);
        self.disc(Blocked, TOWN, 4.0);
    }

    /// A house, with a yard cut out of one corner of most.
    fn house(&mut self, middle: Point) {
        let corner = middle - Point::new(6.0, 5.0);
        self.rectangle(Blocked, corner, 12.0, 10.0);
        let yards = [(0.0, 0.0), (7.0, 0.0), (0.0, 6.0), (7.0, 6.0)];
        if let Some(&(x, z)) = yards.get(self.random.index(6)) {
            self.rectangle(Free, corner + Point::new(x, z), 5.0, 4.0);
        }
    }

    /// A hedge maze, dug depth first.
    fn maze(&mut self) {
        const ROOMS: (i32, i32) = (9, 6);
        let corner = Point::new(-168.0, -128.0);
        let room = |(col, row): (i32, i32)| corner + Point::new(col.into(), row.into()) * 8.0;
        self.rectangle(Free, corner - Point::new(7.0, 7.0), 84.0, 60.0);
        self.rectangle(Blocked, corner - Point::new(2.0, 2.0), 74.0, 50.0);
        let (mut dug, mut trail) = (vec![(8, 5)], vec![(8, 5)]);
        self.rectangle(Free, room((8, 5)), 6.0, 8.0);
        while let Some(&(col, row)) = trail.last() {
            let fresh: Vec<_> = [
                (col + 1, row),
                (col - 1, row),
                (col, row + 1),
                (col, row - 1),
            ]
            .into_iter()
            .filter(|next| (0..ROOMS.0).contains(&next.0) && (0..ROOMS.1).contains(&next.1))
            .filter(|next| !dug.contains(next))
            .collect();
            let Some(&next) = self.random.pick(&fresh) else {
                trail.pop();
                continue;
            };
            self.rectangle(Free, room(next), 6.0, 6.0);
            self.rectangle(Free, room(next).lerp(room((col, row)), 0.5), 6.0, 6.0);
            dug.push(next);
            trail.push(next);
        }
    }

    fn farm(&mut self) {
        self.rectangle(Blocked, Point::new(58.0, 68.0), 18.0, 9.0);
        self.rectangle(Blocked, Point::new(58.0, 77.0), 7.0, 10.0);
        for row in 0..5 {
            self.rectangle(
                Blocked,
                Point::new(54.0, 22.0 + 7.0 * f64::from(row)),
                28.0,
                2.0,
            );
        }
    }

    /// Free ground that nothing leads to.
    fn vault(&mut self) {
        let middle = Point::new(168.0, -102.0);
        self.disc(Blocked, middle, 17.0);
        self.disc(Free, middle, 13.0);
    }
}
