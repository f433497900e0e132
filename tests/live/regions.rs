//! The stand-in with two maps and a map screen, on the game's own pictures and teleport points.

use std::os::unix::fs::symlink;

use gridpilot::geo::Point;
use gridpilot::grid::{Grid, Meta, Terrain};
use serde_json::{Value, json};

use crate::desk::Desk;
use crate::rig::{FONT, Rig, shared};

pub const MAPS: [&str; 2] = ["map01", "map02"];
/// The ground is level and open, since these tests walk little.
const CELL_M: f64 = 4.0;
/// A point of `map01` that is locked, and one under fog.
pub const LOCKED: Point = Point::new(-183.3, -43.8);
pub const FOGGED: Point = Point::new(-493.0, -505.0);

fn json_in(path: &str) -> Value {
    serde_json::from_slice(&std::fs::read(shared(path)).unwrap()).unwrap()
}

/// Those of the game's that lie on the ground of the map's picture, which is the older.
fn points_of(map: &str) -> Vec<Point> {
    let picture = image::open(shared(&format!("endfield/maps/{map}.png")))
        .unwrap()
        .into_rgba8();
    let placing = json_in(&format!("endfield/maps/{map}.json"));
    let number = |value: &Value| value.as_f64().unwrap();
    let scale = number(&placing["pixels_per_metre"]);
    let is_on_ground = |at: &Point| {
        let u = number(&placing["origin_px"][0]) + at.x * scale;
        let v = number(&placing["origin_px"][1]) - at.z * scale;
        let pixel = picture.get_pixel_checked(u as u32, v as u32);
        pixel.is_some_and(|it| map == MAPS[0] || it[3] == 255 && it[1] > 75)
    };
    let listed = json_in("endfield/summary.json");
    let listed = listed[map]["协议传送点"].as_array().unwrap().iter();
    let points = listed.map(|it| Point::new(number(&it["x"]), number(&it["z"])));
    points.filter(is_on_ground).collect()
}

pub struct Regions {
    pub rig: Rig,
    /// For each map, those that can be teleported to.
    pub points: [Vec<Point>; 2],
}

impl Regions {
    /// The character is on `map01`. `more` are the stand-in's arguments, and `faults` are `map02`'s.
    pub fn new(width: u32, more: &str, faults: &[&str]) -> Self {
        let desk = Desk::of_size([width + 200, width * 9 / 16 + 200]);
        for folder in ["grids", "maps", "data/setup"] {
            std::fs::create_dir_all(desk.path(folder)).unwrap();
        }
        symlink(shared("maaend/resource"), desk.path("data/setup/screen")).unwrap();
        for map in MAPS {
            for file in ["png", "json"].map(|ending| format!("maps/{map}.{ending}")) {
                symlink(shared(&format!("endfield/{file}")), desk.path(&file)).unwrap();
            }
            let mut meta = Meta::default();
            (meta.map_name, meta.zoom, meta.cell_size) = (map.into(), "4".into(), CELL_M);
            (meta.origin.x, meta.origin.z) = (-1700.0, -2100.0);
            let grid = Grid::new(760, 680, vec![Terrain::Free as u8; 760 * 680], meta).unwrap();
            grid.save(desk.path(&format!("grids/{map}_4.grid.npz")))
                .unwrap();
        }
        let import = format!(
            "teleport import {}",
            shared("endfield/summary.json").display()
        );
        assert!(desk.gridpilot(&import).finish().0.success());

        let mut points = MAPS.map(points_of);
        let is = |point: &Point, special: Point| point.distance(special) < 5.0;
        let [valley, wuling] = points.each_ref().map(|points| {
            let marker = |(index, at)| json!({"at": at, "overlapped": index % 4 == 0, "locked": is(at, LOCKED)});
            Vec::from_iter(points.iter().enumerate().map(marker))
        });
        let area = |name, [x, z]: [i32; 2], overview: [u32; 2]| json!({"name": name, "middle": [x, z], "overview": overview});
        let atlas = json!([
            {"name": "四号谷地", "tab": "ValleyIV", "points": valley,
             "fog": [[FOGGED, 70], [[600, 480], 110], [[-300, 330], 80]],
             "areas": [
                area("枢纽区", [-260, -300], [455, 478]),
                area("谷地通道", [-760, 90], [295, 261]),
                area("阿伯莉采石场", [290, -700], [750, 631]),
                area("源石研究园", [570, -250], [837, 380]),
                area("矿脉源区", [480, 340], [785, 203]),
                area("供能高地", [-130, 400], [541, 151]),
            ]},
            {"name": "武陵", "tab": "Wuling", "points": wuling,
             "grid": "grids/map02_4.grid.npz", "picture": "maps/map02.png", "faults": faults,
             "fog": [[[-1250, 60], 130], [[-1180, -1550], 70]],
             "areas": [
                area("景玉谷", [-950, -1480], [462, 491]),
                area("武陵城", [-1100, -450], [546, 302]),
                area("清波寨", [-330, -1270], [603, 478]),
            ]},
        ]);
        std::fs::write(desk.path("atlas.json"), atlas.to_string()).unwrap();
        let before = points[0].len();
        points[0].retain(|it| !is(it, LOCKED) && !is(it, FOGGED));
        assert_eq!(points[0].len(), before - 2);
        let line = format!(
            "--grid grids/map01_4.grid.npz --map-image maps/map01.png --from -330,-330 --width {width} \
             --atlas atlas.json --font {FONT} --art data/setup/screen/image {more}"
        );
        let rig = Rig::playing(desk, &line);
        Self { rig, points }
    }
}
