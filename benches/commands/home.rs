//! A player's files, generated at a scale: MaaEnd's folder, ok-end-field's, tables and a history.

use std::collections::BTreeMap;
use std::fs;

use anyhow::Result;
use fastrand::Rng;
use gridpilot::geo::Point3;
use gridpilot::grid::{Grid, Meta, Terrain};
use jiff::{Timestamp, ToSpan};
use serde_json::{Map, Value, json};

use crate::common::data;
use crate::pack;
use crate::support::Sandbox;
use crate::world::World;

const ITEMS: [&str; 5] = ["荞花", "柑实", "锦草", "芽针", "砂叶"];
const KINDS: usize = 45;
const RACK: &str = "5d53bdb714ba42c1e1a1b748b55b686f";
/// Every so many metres the flat map has a street, on which all its places lie.
const BLOCK_M: usize = 40;

pub struct Home {
    pub sandbox: Sandbox,
    scale: f64,
    /// Two ends that are far apart, on the flat `map01` and on the terrain `map02`.
    pub flat_trip: [Point3; 2],
    pub terrain_trip: [Point3; 2],
}

impl Home {
    /// At scale 1: 4 million cells, 5.5 million triangles, 5,000 items, 20,000 places, 34 routes,
    /// about 200 racks a map, 100 keep-outs and a year of 300 visits a day. No pack can be ten times that.
    pub fn new(scale: f64) -> Result<Self> {
        let mut random = Rng::with_seed(26);
        let blocks = (50.0 * scale.sqrt()) as usize;
        let far_m = ((blocks - 1) * BLOCK_M) as f64;
        let mut home = Self {
            sandbox: Sandbox::new(),
            scale,
            flat_trip: [1.5, far_m + 1.5].map(|it| Point3::new(it, 0.0, it)),
            terrain_trip: [Point3::new(0.0, 0.0, 0.0); 2],
        };
        home.put_town(blocks * BLOCK_M, &mut random)?;
        let mut on_street = || {
            let (street, along) = (random.usize(..blocks) * BLOCK_M, far_m * random.f64());
            Point3::new(street as f64 + 1.5, 0.0, along.round() + 0.5)
        };
        let flat = Vec::from_iter((0..home.count(15_000)).map(|_| on_street()));
        let line = |street: usize| {
            let along = (2..far_m as usize).step_by(70);
            along.map(move |z| Point3::new((street * BLOCK_M) as f64 + 1.5, 0.0, z as f64))
        };
        let flat_racks = (3..blocks).step_by(7).flat_map(line).collect();
        let [hilly, hilly_racks] = home.put_pack();
        home.put_maaend(&flat, [flat_racks, hilly_racks])?;
        home.put_lists(&flat, &hilly);
        home.put_history(&flat)?;
        Ok(home)
    }

    pub fn count(&self, usual: usize) -> usize {
        (usual as f64 * self.scale).ceil() as usize
    }

    fn put_town(&self, side: usize, random: &mut Rng) -> Result<()> {
        let mut cells = vec![Terrain::Free as u8; side * side];
        for _ in 0..side * side / 400 {
            let [row, col] = [(); 2].map(|()| random.usize(..side - 20));
            let [rows, cols] = [(); 2].map(|()| random.usize(2..20));
            let house =
                (row..row + rows).flat_map(|row| (col..col + cols).map(move |it| (row, it)));
            for (row, col) in house.filter(|it| it.0 % BLOCK_M > 3 && it.1 % BLOCK_M > 3) {
                cells[row * side + col] = Terrain::Blocked as u8;
            }
        }
        let mut meta = Meta::default();
        meta.map_name = "map01".into();
        let path = self.sandbox.write("ok/assets/nav/map01_4.grid.npz", "");
        Ok(Grid::new(side, side, cells, meta)?.save(path)?)
    }

    /// Gives places on its ground, in clumps of five, and racks in lines from west to east.
    fn put_pack(&mut self) -> [Vec<Point3>; 2] {
        let (world, mut random) = (World::new(self.scale.min(1.0)), Rng::with_seed(27));
        let path = "maa/resource/model/map/navmesh/base.nav.gz";
        self.sandbox.write(path, pack::write(&world));
        let dry_middle = |index: usize| {
            let [a, b, c] = world.triangles[index].map(|it| world.vertices[it as usize]);
            let middle = |axis: fn(Point3) -> f64| (axis(a) + axis(b) + axis(c)) / 3.0;
            let middle = Point3::new(middle(|it| it.x), middle(|it| it.y), middle(|it| it.z));
            (!world.is_deep_water[index]).then_some(middle)
        };
        let clumps = std::iter::repeat_with(|| random.usize(..world.triangles.len() - 100));
        let places = clumps.flat_map(|first| (first..first + 100).step_by(20));
        let places = Vec::from_iter(places.filter_map(dry_middle).take(self.count(2500)));
        self.terrain_trip = [places[0], places[10]];
        let squares = (0..world.triangles.len()).filter_map(dry_middle);
        let squares = squares.map(|at| ([at.z, at.x].map(|it| (it / 50.0).floor() as i32), at));
        let racks = BTreeMap::from_iter(squares.filter(|it| it.0[0] % 6 == 0));
        [places, racks.into_values().collect()]
    }

    fn put_maaend(&self, flat: &[Point3], racks: [Vec<Point3>; 2]) -> Result<()> {
        for (from, to) in [
            (
                "endfield/maps/map01.png",
                "image/MapLocator/ValleyIV/Base.png",
            ),
            (
                "endfield/maps/map02.png",
                "image/MapLocator/Wuling/Base.png",
            ),
            ("maaend/resource/model/ocr/rec.onnx", "model/ocr/rec.onnx"),
            ("maaend/resource/model/ocr/keys.txt", "model/ocr/keys.txt"),
        ] {
            (self.sandbox).write(&format!("maa/resource/{to}"), fs::read(data(from))?);
        }
        for (number, start) in flat.iter().take(self.count(34)).enumerate() {
            let mut path = vec![json!({"action": "ZONE", "zone_id": "ValleyIV_Base"})];
            path.extend((0..40).map(|step| {
                let (x, z) = (start.x, (start.z - 5.0 * f64::from(step)).abs());
                let action = if step % 5 == 0 { "COLLECT" } else { "RUN" };
                json!([720.0 + 0.703125 * x, 630.0 - 0.703125 * z, action])
            }));
            let walk = json!({"custom_action": "MapNavigateAction", "custom_action_param": {"path": path}});
            let file = format!("maa/resource/pipeline/AutoCollect/ValleyIV/Route{number}.json");
            self.sandbox.write(&file, json!({"Walk": walk}).to_string());
        }
        let rack = |at: &Point3| json!({"template_id": RACK, "x": at.x, "y": at.y, "z": at.z});
        let maps = ["map01", "map02"].iter().zip(racks).map(|(map, racks)| {
            json!({"map_id": map, "account_id": "1", "marks": Value::from_iter(racks.iter().map(rack))})
        });
        let maps = json!({ "maps": Value::from_iter(maps) });
        (self.sandbox).write("maa/debug/record/Ziplines.json", maps.to_string());
        Ok(())
    }

    fn put_lists(&self, flat: &[Point3], hilly: &[Point3]) {
        let items = |places: &[Point3]| {
            let kinds = places.chunks(places.len() / KINDS).enumerate();
            Map::from_iter(kinds.map(|(kind, places)| {
                let (name, count) = match ITEMS.get(kind) {
                    Some(name) => (name.to_string(), places.len()),
                    None if kind == ITEMS.len() => ("协议传送点".into(), self.count(30)),
                    None => (format!("thing{kind}"), places.len()),
                };
                let places = places.iter().take(count);
                let places = places.map(|at| json!({"x": at.x, "y": at.y, "z": at.z}));
                (name, Value::from_iter(places))
            }))
        };
        let summary = json!({"map01": items(&flat[..self.count(2500)]), "map02": items(hilly)});
        (self.sandbox).write("ok/assets/items/map/summary.json", summary.to_string());

        let table = |file: &str, header: &str, count, row: &dyn Fn(usize, &Point3) -> String| {
            let rows = flat.iter().enumerate().take(count);
            let rows = String::from_iter(rows.map(|(number, at)| row(number, at) + "\n"));
            self.sandbox.write(file, format!("{header}\n{rows}"));
        };
        for (file, name, count) in [
            ("places.csv", "herb", 14_000),
            ("stops.csv", "stop", 200),
            ("teleports.csv", "gate", 10),
        ] {
            table(file, "name,x,z,map", self.count(count), &|number, at| {
                format!("{name}-{number},{},{},map01", at.x + 1.0, at.z + 2.0)
            });
        }
        table("racks.csv", "x,y,z,map", self.count(20), &|_, at| {
            format!("{},0,{},map01", at.x, at.z + 7.0)
        });
        let header = "from_x,from_z,to_x,to_z";
        table("queries.csv", header, 200, &|number, at| {
            let to = flat[number + 1];
            format!("{},{},{},{}", at.x, at.z, to.x, to.z)
        });
        let circle =
            |at: &Point3| json!({"shape": "circle", "centre": [at.x + 20.0, at.z], "radius_m": 4});
        let areas = Vec::from_iter(flat.iter().take(self.count(99)).map(circle));
        let keep_outs = json!({"version": 2, "areas": areas}).to_string();
        (self.sandbox).write("data/maps/map01/keep-outs.json", keep_outs);
    }

    fn put_history(&self, flat: &[Point3]) -> Result<()> {
        let mut months = BTreeMap::<String, String>::new();
        for day in 2..2 + self.count(365) as i64 {
            let time = Timestamp::now().checked_sub((24 * day).hours())?;
            let lines = months
                .entry(time.strftime("%Y-%m").to_string())
                .or_default();
            for (number, at) in flat.iter().take(300).enumerate() {
                let (item, time) = (ITEMS[number % ITEMS.len()], time.to_string());
                let visit = json!({"version": 1, "time": time, "round": "daily", "map": "map01",
                    "item": item, "x": at.x, "z": at.z, "found": "gathered", "time_s": 9.5});
                *lines += &format!("{visit}\n");
            }
        }
        for (month, lines) in months {
            (self.sandbox).write(&format!("data/history-simulator/{month}.jsonl"), lines);
        }
        Ok(())
    }

    /// `line`, with this home's own points and counts in place of their names.
    pub fn filled(&self, line: &str) -> String {
        let ([a, b], [c, d]) = (self.flat_trip, self.terrain_trip);
        let points = [("FLAT_A", a), ("FLAT_B", b), ("HILL_A", c), ("HILL_B", d)];
        let filled = points.iter().fold(line.to_owned(), |line, (name, at)| {
            line.replace(name, &format!("{:.2},{:.2},{:.2}", at.x, at.y, at.z))
        });
        (filled.replace("SHARED", &data("endfield").to_string_lossy()))
            .replace("COUNT", &self.count(20).to_string())
    }
}
