//! `setup`, on made-up folders of MaaEnd and ok-end-field.

mod aids;
mod guided;
mod links;
mod order;
mod real;
mod refresh;

use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufRead, BufReader, Cursor};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::SystemTime;

use gridpilot::grid::{Grid, Meta, Terrain};
use serde_json::{Value, json};

use crate::support::{Run, Sandbox};

const PICTURES: &str = "resource/image/MapLocator";
const FRAMES: &str = "data/MapNavigator/zipline_frames.json";
const PACK: &str = "resource/model/map/navmesh/base.nav";
const ROUTES: &str = "resource/pipeline/AutoCollect";
const MARKS: &str = "debug/record/Ziplines.json";
const SUMMARY: &str = "assets/items/map/summary.json";
const RACK: &str = "5d53bdb714ba42c1e1a1b748b55b686f";
const BOTH: &str = "--maaend maa --ok-end-field ok";

fn picture(width: u32, height: u32) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let blank = image::GrayImage::new(width, height);
    blank.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

fn frames(map02_origin: [u32; 2]) -> String {
    let [u, v] = map02_origin;
    let frames = json!([
        {"zone_name": "map01base", "plane": [0.703125, 0, 720, 0, -0.703125, 630]},
        {"zone_name": "map02base", "plane": [0.75, 0, u, 0, -0.75, v]},
    ]);
    json!({ "frames": frames }).to_string()
}

/// A walk to one thing to gather, at this pixel.
fn route(zone: &str, [u, v]: [f64; 2]) -> String {
    let path = json!([{"action": "ZONE", "zone_id": zone}, [u - 3.0, v], [u, v, "COLLECT"]]);
    let walk = json!({"custom_action": "MapNavigateAction", "custom_action_param": {"path": path}});
    json!({ "Walk": walk }).to_string()
}

/// So many racks of each account on `map01`.
fn marks(accounts: &[(&str, u32)]) -> String {
    let entry = |&(account, racks): &(&str, u32)| {
        let rack = |index| json!({"template_id": RACK, "x": 10 * index, "y": 0, "z": 0});
        let marks = Vec::from_iter((0..racks).map(rack));
        json!({"map_id": "map01", "account_id": account, "marks": marks})
    };
    json!({ "maps": Vec::from_iter(accounts.iter().map(entry)) }).to_string()
}

/// Ore and teleport points on `map01`, at these x.
fn summary(ore: &[f64], teleports: &[f64]) -> String {
    let at = |xs: &[f64]| Vec::from_iter(xs.iter().map(|x| json!({"x": x, "y": 0, "z": 3})));
    json!({"map01": {"ore": at(ore), "协议传送点": at(teleports)}}).to_string()
}

fn save_grid(sandbox: &Sandbox, path: &str, map: &str, side: usize) {
    let mut meta = Meta::default();
    meta.map_name = map.into();
    let grid = Grid::new(side, side, vec![Terrain::Free as u8; side * side], meta);
    grid.unwrap().save(sandbox.path(path)).unwrap();
}

/// Today's MaaEnd in `top`, whose shipped files start from `start` in it.
fn put_maaend(sandbox: &Sandbox, top: &str, start: &str) {
    let put = |path: String, bytes: &[u8]| sandbox.write(&format!("{top}/{start}/{path}"), bytes);
    for (name, [width, height]) in [
        ("ValleyIV/Base", [1440, 1350]),
        ("ValleyIV/Lv001Tier114", [200, 200]),
        ("Wuling/Base", [1600, 1900]),
    ] {
        put(format!("{PICTURES}/{name}.png"), &picture(width, height));
    }
    put(FRAMES.into(), frames([1536, 1344]).as_bytes());
    put(
        PACK.into(),
        include_bytes!("../../../fuzz/seeds/terrain/tiers.nav"),
    );
    for (name, text) in [
        ("ValleyIV/Ore1", route("ValleyIV_Base", [725.0, 628.0])),
        ("Wuling/Rice1", route("Wuling_Base", [1236.0, 1194.0])),
        ("Dispatch", r#"{"Start": {"next": []}}"#.into()),
    ] {
        put(format!("{ROUTES}/{name}.json"), text.as_bytes());
    }
    sandbox.write(&format!("{top}/{MARKS}"), marks(&[("1001", 2)]));
}

fn put_ok_end_field(sandbox: &Sandbox, start: &str) {
    sandbox.write(&format!("{start}/{SUMMARY}"), summary(&[3.0, 7.0], &[5.0]));
    for map in ["map01", "map02"] {
        save_grid(
            sandbox,
            &format!("{start}/assets/nav/{map}_4.grid.npz"),
            map,
            60,
        );
    }
}

fn with_both() -> Sandbox {
    let sandbox = Sandbox::new();
    put_maaend(&sandbox, "maa", "");
    put_ok_end_field(&sandbox, "ok");
    sandbox
}

/// It looks for nothing on the machine that runs the test.
fn setup(sandbox: &Sandbox, flags: &str) -> Run {
    sandbox.run_line(&format!("setup --no-search --no-doctor --json {flags}"))
}

/// The name and verdict of each finding that is not `ok`.
fn complaints(report: &Value) -> Vec<String> {
    let findings = report["findings"].as_array().unwrap().iter();
    let bad = findings.filter(|it| it["verdict"] != "ok");
    let line = |it: &Value| format!("{} {}", it["name"], it["verdict"]).replace('"', "");
    bad.map(line).collect()
}

fn stored(sandbox: &Sandbox, path: &str) -> Value {
    serde_json::from_str(&sandbox.read(&format!("data/{path}"))).unwrap()
}

fn answer(sandbox: &Sandbox, line: &str) -> Value {
    sandbox.run_line(&format!("{line} --json")).exits(0).json()
}

fn first_stop(sandbox: &Sandbox, round: &str) -> [f64; 2] {
    let round = answer(sandbox, &format!("round show {round}"));
    ["x", "z"].map(|axis| round["stops"][0][axis].as_f64().unwrap().round())
}

fn racks(sandbox: &Sandbox, flags: &str) -> usize {
    let shown = answer(sandbox, &format!("marks show --map map01 {flags}"));
    shown["racks"].as_array().unwrap().len()
}

/// When each file under `folder` was last written.
fn files_under(folder: &Path) -> BTreeMap<PathBuf, SystemTime> {
    let paths = folder.read_dir().unwrap().map(|it| it.unwrap().path());
    let files = |path: PathBuf| match path.metadata().unwrap() {
        about if about.is_dir() => files_under(&path),
        about => [(path, about.modified().unwrap())].into(),
    };
    paths.flat_map(files).collect()
}

#[test]
fn all_is_taken_in_from_each_layout_and_used_from_any_folder() {
    for (maaend, ok_end_field) in [("", "ok/data/apps/ok-ef/working"), ("assets", "ok")] {
        let sandbox = Sandbox::new();
        put_maaend(&sandbox, "maa", maaend);
        put_ok_end_field(&sandbox, ok_end_field);
        let theirs = || ["maa", "ok"].map(|top| files_under(&sandbox.path(top)));
        let before = theirs();
        let report = setup(&sandbox, "--maaend \"maa\" --ok-end-field ok")
            .exits(0)
            .json();
        assert_eq!(
            complaints(&report),
            [
                "terrain missing",
                "links missing",
                "text missing",
                "icons missing",
                "rounds warning",
                "reach warning"
            ],
            "{report:#}"
        );
        assert_eq!(report["rounds"][1]["lacks"][0]["kind"], "origin");
        assert_eq!(theirs(), before);

        let placing = stored(&sandbox, "setup/pictures/map02.json");
        assert_eq!(placing["origin_px"], json!([1536.0, 1344.0]));
        assert_eq!(
            stored(&sandbox, "tiers/map01.json")["tiers"][0]["floor_y"],
            -8.5
        );
        assert_eq!(first_stop(&sandbox, "Rice1"), [-400.0, 200.0]);
        assert_eq!(racks(&sandbox, ""), 2);

        std::fs::remove_dir_all(sandbox.path("maa")).unwrap();
        let from_elsewhere = |line: &str| {
            let mut command = sandbox.command();
            command
                .current_dir(sandbox.path("ok"))
                .args(line.split(' '));
            Run::from(command.arg("--json").output().unwrap()).exits(0)
        };
        let plan = from_elsewhere("plan --map map01 --from 2,2 --to 7,3").json();
        assert!(plan["heights"][0].is_number());
        let ran = from_elsewhere("round run Ore1 --from 2,2");
        assert!(ran.stdout.contains("stop_visited"), "{ran:#?}");
    }
}

#[test]
fn the_users_own_grid_comes_before_the_one_taken_in() {
    let sandbox = with_both();
    setup(&sandbox, BOTH).exits(0);
    let plan = |map| sandbox.run_line(&format!("plan --map {map} --from 2,2 --to 150,150"));
    assert_ne!(plan("map02").code, Some(0));
    save_grid(&sandbox, "grids/map02_4.grid.npz", "map02", 200);
    plan("map02").exits(0);
    answer(&sandbox, "plan --map map01 --from 2,2 --to 7,3");
    assert!(setup(&sandbox, "").stdout.contains("own_files"));
}

#[test]
fn a_picture_and_its_routes_take_the_frame_of_their_own_age() {
    let (old, new) = ([1248, 288], [1536, 1344]);
    for (size_px, listed, origin, is_in_doubt) in [
        ([1344, 1824], None, old, false),
        ([1344, 1824], Some(new), old, true),
        ([1600, 1900], None, new, true),
    ] {
        let sandbox = Sandbox::new();
        let put = |path: &str, bytes: Vec<u8>| sandbox.write(&format!("maa/{path}"), bytes);
        put(
            &format!("{PICTURES}/Wuling/Base.png"),
            picture(size_px[0], size_px[1]),
        );
        put(
            &format!("{ROUTES}/Rice1.json"),
            route("Wuling_Base", [1236.0, 1194.0]).into(),
        );
        if let Some(origin) = listed {
            put(FRAMES, frames(origin).into());
        }
        let report = setup(&sandbox, "--maaend maa").exits(0).json();
        let [u, v] = origin.map(f64::from);
        assert_eq!(
            stored(&sandbox, "setup/pictures/map02.json")["origin_px"],
            json!([u, v])
        );
        let expected = [(1236.0 - u) / 0.75, (v - 1194.0) / 0.75];
        assert_eq!(first_stop(&sandbox, "Rice1"), expected);
        let warned = ["pictures warning", "rounds warning"];
        let warned = warned.map(|it| complaints(&report).contains(&it.into()));
        // Nothing here bears out the route's origin.
        assert_eq!(warned, [is_in_doubt, true], "{report:#}");
    }
}

#[test]
fn one_bad_file_is_named_and_stops_nothing_else() {
    let pointer = "version https://git-lfs.github.com/spec/v1\n";
    for (file, complaint) in [
        (format!("maa/{PACK}"), "terrain failed"),
        (format!("maa/{FRAMES}"), "frames failed"),
        (format!("maa/{MARKS}"), "marks failed"),
        (
            format!("maa/{PICTURES}/ValleyIV/Base.png"),
            "pictures failed",
        ),
        (format!("maa/{ROUTES}/Broken.json"), "rounds warning"),
        (format!("ok/{SUMMARY}"), "items failed"),
        ("ok/assets/nav/map01_4.grid.npz".into(), "grids failed"),
    ] {
        let sandbox = with_both();
        let name = sandbox
            .write(&file, pointer)
            .file_name()
            .unwrap()
            .to_owned();
        let run = setup(&sandbox, BOTH).exits(complaint.ends_with("failed").into());
        let failures = complaints(&run.json());
        assert!(failures.contains(&complaint.into()), "{run:#?}");
        assert!(
            failures
                .iter()
                .all(|it| it == complaint || !it.ends_with("failed"))
        );
        assert!(run.stdout.contains(name.to_str().unwrap()), "{run:#?}");
        assert_eq!(first_stop(&sandbox, "Ore1"), [7.0, 3.0]);
        answer(&sandbox, "plan --map map02 --from 2,2 --to 9,9");
    }
}

#[test]
fn a_terrain_that_misses_the_items_gives_way_only_to_a_grid_that_has_them() {
    let sandbox = with_both();
    let (on_grid, on_neither, on_both) = ([40.0, 50.0], [400.0, 500.0], [3.0, 7.0]);
    for (ore, is_used) in [(on_grid, false), (on_neither, true), (on_both, true)] {
        sandbox.write(&format!("ok/{SUMMARY}"), summary(&ore, &[5.0]));
        let report = setup(&sandbox, BOTH).exits(0).json();
        assert_eq!(
            complaints(&report).contains(&"terrain warning".into()),
            ore != on_both
        );
        let plan = answer(&sandbox, "plan --map map01 --from 2,2 --to 7,3");
        assert_eq!(plan["heights"][0].is_number(), is_used);
    }
}

#[test]
fn a_wrong_folder_is_refused_and_none_says_how_to_get_one() {
    let sandbox = Sandbox::new();
    sandbox.write("notes/a.txt", "");
    setup(&sandbox, "--maaend notes").refused(&["notes", "MaaEnd.exe"]);
    setup(&sandbox, "--ok-end-field nowhere").refused(&["nowhere", "no such folder"]);
    assert!(!sandbox.path("data").exists());
    let run = setup(&sandbox, "").exits(1);
    assert_eq!(
        complaints(&run.json()),
        ["maaend missing", "ok_end_field missing"]
    );
    assert!(run.stdout.contains("github.com/MaaEnd/MaaEnd"));
}

#[test]
fn one_bad_folder_never_costs_the_other() {
    let sandbox = with_both();
    sandbox.write("notes/a.txt", "");
    let run = setup(&sandbox, "--maaend maa --ok-end-field notes").refused(&["notes"]);
    assert_eq!(run.json()["rounds"].as_array().unwrap().len(), 2);
    setup(&sandbox, "--maaend nowhere --ok-end-field ok").refused(&["nowhere"]);
    assert_eq!(stored(&sandbox, "places.json")["places"][0]["map"], "map01");

    sandbox.write("old/pyappify.yml", "name: ok-ef");
    let report = setup(&sandbox, "--ok-end-field old").exits(0).json();
    assert_eq!(complaints(&report)[..2], ["grids missing", "items missing"]);
    save_grid(&sandbox, "old/assets/nav/map02_4.grid.npz", "map02", 9);
    save_grid(
        &sandbox,
        "old/assets/nav-grid-data/map02_4.grid.npz",
        "map02",
        200,
    );
    setup(&sandbox, "").exits(0);
    answer(&sandbox, "plan --map map02 --from 2,2 --to 150,150");
}

#[test]
fn only_a_round_that_can_be_walked_is_recommended() {
    let sandbox = Sandbox::new();
    let landing = json!({"zone_id": "ValleyIV_Base", "target": [720, 620, 10, 10]});
    let path = json!([{"action": "NAVMESH", "target": [790, 560]}, [792, 560, "COLLECT"]]);
    let nodes = json!({
        "A": {"custom_recognition": "MapLocateAssertLocation", "custom_recognition_param": landing, "next": "B"},
        "B": {"custom_action": "MapNavigateAction", "custom_action_param": {"path": path}},
    });
    sandbox.write(&format!("maa/{ROUTES}/Far.json"), nodes.to_string());
    let said = |flags: &str| {
        let line = format!("setup --no-search --no-doctor --maaend maa {flags}");
        let said = sandbox.run_line(&line).exits(0).stdout;
        Vec::from_iter(said.split_whitespace()).join(" ")
    };
    let without = said("");
    assert!(
        !without.contains("round run") && without.contains("Far: part of its way"),
        "{without}"
    );
    save_grid(&sandbox, "ok/assets/nav/map01_4.grid.npz", "map01", 200);
    assert!(said("--ok-end-field ok").contains("round run Far"));
}

#[test]
#[cfg(target_os = "linux")]
fn folders_are_found_unasked_and_no_game_is_no_failure() {
    let sandbox = Sandbox::new();
    put_maaend(&sandbox, "home/Games/MaaEnd-win-x86_64", "");
    put_ok_end_field(&sandbox, "home/ok-ef/data/apps/ok-ef/working");
    let mut command = sandbox.command();
    command
        .env("HOME", sandbox.path("home"))
        .env_remove("DISPLAY");
    command.args(["setup", "--set", "console.language=zh"]);
    let said = Run::from(command.output().unwrap()).exits(0).stdout;
    for part in [
        "MaaEnd-win-x86_64",
        "ok-ef",
        "round run Ore1 --live",
        "doctor",
        "滑索架",
    ] {
        assert!(said.contains(part), "no {part} in {said}");
    }
    assert!(!said.contains("失败") && !said.contains(" the "), "{said}");
}
