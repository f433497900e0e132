//! `locate` and `cues`, on painted screenshots and on real ones.

#[path = "../../examples/standin/paint.rs"]
mod paint;

use gridpilot::geo::{Bearing, Point};
use gridpilot::grid::{Grid, Meta};
use gridpilot::unstable::lettering;
use image::{DynamicImage, RgbaImage, imageops};
use serde_json::{Value, json};

use crate::support::{Run, Sandbox, shared};
use paint::{Map, Painter, Scene};

/// A sandbox with `map.png`, `map.json`, and `shot.png` of 12.5, 20 facing 271.5°.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    let grid = Grid::new(40, 40, vec![1; 1600], Meta::default()).unwrap();
    Map::from_grid(&grid)
        .save(&sandbox.path("map.png"))
        .unwrap();
    let mut painter = Painter::new(Map::open(&sandbox.path("map.png")).unwrap(), 1280, 720);
    let scene = Scene::at(Point::new(12.5, 20.0), Bearing::new(271.5));
    painter
        .paint(&scene)
        .save(sandbox.path("shot.png"))
        .unwrap();
    sandbox
}

#[track_caller]
fn assert_near(value: &Value, expected: f64, tolerance: f64) {
    let value = value.as_f64().unwrap();
    assert!(
        (value - expected).abs() <= tolerance,
        "{value} is not {expected}"
    );
}

#[test]
fn it_says_where_the_map_screen_is_looking() {
    let sandbox = sandbox();
    let map_view = |file: &str| {
        let line = format!("locate {file} --map-image map.png --json");
        sandbox.run_line(&line).exits(0).json()["map_view"].clone()
    };
    assert_eq!(map_view("shot.png"), Value::Null);
    // The picture is 200 m square, round 20, 20.
    let picture = image::open(sandbox.path("map.png")).unwrap();
    let mut frame = RgbaImage::from_pixel(1280, 720, [20, 20, 20, 255].into());
    let shown = imageops::resize(&picture, 500, 500, imageops::FilterType::Triangle);
    imageops::replace(&mut frame, &shown, 340, 110);
    frame.save(sandbox.path("open.png")).unwrap();
    let view = map_view("open.png");
    assert_near(&view["x"], 40.0, 0.5);
    assert_near(&view["z"], 20.0, 0.5);
    assert_near(&view["metres_per_px"], 0.4, 0.004);
    assert_near(&view["score"], 0.9, 0.1);
}

#[test]
fn it_reports_the_heading_the_cues_and_the_position() {
    let sandbox = sandbox();
    let read = sandbox
        .run_line("locate shot.png --map-image map.png --json")
        .exits(0)
        .json();
    assert_near(&read["heading"], 271.5, 1.0);
    assert_near(&read["heading_score"], 1.0, 0.15);
    assert_eq!(
        read["hud"],
        json!({"world": true, "board_prompt": false, "on_rack": false})
    );
    for (field, expected) in [
        ("x", 12.5),
        ("z", 20.0),
        ("u", 69.375),
        ("v", 75.0),
        ("score", 1.0),
    ] {
        assert_near(&read["position"][field], expected, 0.15);
    }

    sandbox.write("map.json", r#"{"pixels_per_metre": 0.75}"#);
    let unplaced = sandbox
        .run_line("locate shot.png --map-image map.png --json")
        .exits(0)
        .json();
    assert_eq!(unplaced["position"]["x"], Value::Null);
    assert_eq!(unplaced["position"]["u"], read["position"]["u"]);

    let text = sandbox.run_line("locate shot.png").exits(0).stdout;
    assert!(
        text.contains("271.") && text.contains("give --map-image"),
        "{text}"
    );
}

#[test]
fn a_pack_in_maaends_folder_brings_its_tiers_and_a_shot_is_found_in_one() {
    let sandbox = sandbox();
    let painted = |name: &str| {
        let mut meta = Meta::default();
        meta.map_name = name.into();
        Map::from_grid(&Grid::new(40, 40, vec![1; 1600], meta).unwrap())
    };
    painted("surface").save(&sandbox.path("map01.png")).unwrap();
    // The pack puts each tier where these pictures lie. The last is another map's.
    for (file, texture) in [
        ("ValleyIV/Lv001Tier114.png", ""),
        ("ValleyIV/Lv002Tier007.png", "above"),
        ("Wuling/Lv001Tier114.png", ""),
    ] {
        let path = sandbox.write(&format!("maa/resource/image/MapLocator/{file}"), "");
        painted(texture).picture.save(path).unwrap();
    }
    let locate = "locate shot.png --map-image map01.png";
    let position = || {
        sandbox
            .run_line(&format!("{locate} --json"))
            .exits(0)
            .json()["position"]
            .take()
    };
    assert_eq!(position(), Value::Null);

    for (pack, tiers) in [
        ("maa/resource/model/map/navmesh/base.nav", json!(2)),
        ("a-copy.nav", Value::Null),
    ] {
        sandbox.write(pack, include_bytes!("../../fuzz/seeds/terrain/tiers.nav"));
        let import = format!("grid import {pack} out.terrain.npz --map map01 --json");
        assert_eq!(sandbox.run_line(&import).exits(0).json()["tiers"], tiers);
        let found = position();
        assert_eq!(found["tier"], "ValleyIV_L1_114");
        for (field, expected) in [("x", 12.5), ("z", 20.0), ("u", 69.375), ("floor_y", -8.5)] {
            assert_near(&found[field], expected, 0.15);
        }
    }
    let text = sandbox.run_line(locate).exits(0).stdout;
    assert!(
        text.contains("ValleyIV_L1_114, usually at y = -8.5"),
        "{text}"
    );
    let stored: Value = serde_json::from_str(&sandbox.read("data/tiers/map01.json")).unwrap();
    assert_eq!(stored["tiers"][1]["floor_y"], Value::Null);

    sandbox.write("data/tiers/map01.json", "{");
    sandbox.run_line(locate).refused(&["map01.json", "import"]);
}

#[test]
fn what_cannot_be_read_is_null() {
    let sandbox = sandbox();
    RgbaImage::new(1, 1).save(sandbox.path("dot.png")).unwrap();
    assert_eq!(
        sandbox
            .run_line("locate dot.png --map-image map.png --png out.png --json")
            .exits(0)
            .json(),
        json!({
            "heading": null, "heading_score": null, "position": null, "minimap": false,
            "map_view": null,
            "hud": {"world": null, "board_prompt": null, "on_rack": null},
        })
    );
}

#[test]
fn the_marked_up_picture_hides_the_account_id_and_never_replaces_an_input() {
    let sandbox = sandbox();
    sandbox
        .run_line("locate shot.png --map-image map.png --png out.png")
        .exits(0);
    let open = |name| image::open(sandbox.path(name)).unwrap().into_rgb8();
    let (shot, marked) = (open("shot.png"), open("out.png"));
    assert_ne!(shot[(110, 708)].0, [0; 3]);
    assert_eq!(marked[(110, 708)].0, [0; 3]);
    assert_ne!(marked[(68, 110)], shot[(68, 110)], "the heading's ray");
    sandbox
        .run_line("locate shot.png --png ./shot.png")
        .refused(&["overwrite"]);
    assert_eq!(open("shot.png"), shot);
}

#[test]
fn bad_pictures_and_placings_are_refused_by_name() {
    let sandbox = sandbox();
    let png = std::fs::read(sandbox.path("shot.png")).unwrap();
    sandbox.write("cut.png", &png[..png.len() / 2]);
    sandbox.write("text.png", "not a picture");
    sandbox.write("empty.png", "");
    for name in ["cut.png", "text.png", "empty.png", "missing.png"] {
        sandbox.run(["locate", name]).refused(&[name]);
        sandbox
            .run(["locate", "shot.png", "--map-image", name])
            .refused(&[name]);
    }
    sandbox
        .run_line("locate shot.png --map-image shot.png")
        .refused(&["shot.json", "pixels_per_metre"]);
    for placing in [
        "{}",
        r#"{"pixels_per_metre": 0}"#,
        r#"{"pixels_per_metre": 1e999}"#,
        r#"{"pixels_per_metre": 1, "origin_px": [1e300, 0]}"#,
    ] {
        sandbox.write("map.json", placing);
        sandbox
            .run_line("locate shot.png --map-image map.png")
            .refused(&["map.json"]);
    }
    sandbox
        .run_line("locate shot.png --set screen.world_area=[0.9,0,0.1,1]")
        .refused(&["left, top"]);
}

#[test]
fn a_picture_that_claims_to_be_huge_is_refused_before_it_is_decoded() {
    let sandbox = Sandbox::new();
    image::RgbImage::new(8, 8)
        .save(sandbox.path("huge.jpg"))
        .unwrap();
    let mut jpeg = std::fs::read(sandbox.path("huge.jpg")).unwrap();
    let frame_header = jpeg
        .windows(2)
        .position(|marker| marker == [0xff, 0xc0])
        .unwrap();
    jpeg[frame_header + 5..][..4].copy_from_slice(&[0x30, 0, 0x30, 0]);
    sandbox.write("huge.jpg", jpeg);
    sandbox
        .run_line("locate huge.jpg")
        .refused(&["huge.jpg", "12288 by 12288"]);
}

#[test]
fn a_cue_is_learnt_used_and_forgotten() {
    let sandbox = sandbox();
    let mut rack = image::open(sandbox.path("shot.png")).unwrap();
    imageops::replace(
        &mut rack,
        &DynamicImage::from(lettering("CESSEC", 16.0)),
        600,
        680,
    );
    rack.save(sandbox.path("rack.png")).unwrap();
    let on_rack =
        || sandbox.run_line("locate rack.png --json").exits(0).json()["hud"]["on_rack"].clone();
    assert_eq!(on_rack(), false);
    sandbox
        .run_line("cues learn on-rack --with shot.png --without shot.png")
        .refused(&["no white lettering"]);
    sandbox
        .run_line("cues learn on-rack --with rack.png --without shot.png")
        .exits(0);
    assert_eq!(on_rack(), true);
    let listed = sandbox.run_line("cues list --json").exits(0).json();
    assert_eq!(listed[2], json!({"cue": "on_rack", "learnt": true}));
    sandbox.run_line("cues forget on-rack").exits(0);
    assert_eq!(on_rack(), false);
}

#[test]
#[ignore = "needs ../shared"]
fn a_real_screenshot_is_placed_in_the_world() {
    let output = Sandbox::new()
        .command()
        .args(["locate", "--json"])
        .arg(shared("data/endfield/screens/board-prompt.png"))
        .arg("--map-image")
        .arg(shared("data/endfield/maps/map02.png"))
        .output()
        .unwrap();
    let read: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_near(&read["heading"], 260.0, 3.0);
    assert_near(&read["position"]["x"], (675.0 - 1248.0) / 0.75, 2.0);
    assert_near(&read["position"]["z"], (288.0 - 775.0) / 0.75, 2.0);
    assert_eq!(read["hud"]["board_prompt"], true);
    assert_eq!(read.get("prompts"), None);
}

#[test]
#[ignore = "needs ../shared"]
fn with_what_setup_took_in_it_gives_the_prompts_and_knows_a_page() {
    let sandbox = Sandbox::new();
    let run = |line: &str, path| {
        let mut command = sandbox.command();
        command.args(line.split(' ')).arg(shared(path));
        Run::from(command.output().unwrap()).exits(0)
    };
    sandbox.write("maa/MaaEnd.exe", "");
    for file in [
        "model/ocr/rec.onnx",
        "model/ocr/keys.txt",
        "image/Common/Button/CloseButtonType1.png",
    ] {
        let bytes = std::fs::read(shared(&format!("data/maaend/resource/{file}")));
        sandbox.write(&format!("maa/resource/{file}"), bytes.unwrap());
    }
    sandbox
        .run_line("setup --no-search --no-doctor --maaend maa")
        .exits(0);
    let rack = "data/endfield/screens/board-prompt.png";
    assert_eq!(
        run("locate --json", rack).json()["prompts"],
        json!([{"text": "登上滑索架", "at": [1374, 712]}, {"text": "设备详情", "at": [1374, 774]}])
    );
    assert!(
        run("locate", rack)
            .stdout
            .contains("设备详情, at pixel 1374, 774")
    );
    let menu = run("locate --json", "data/endfield/screens/menu.jpg").json();
    assert_eq!(
        [&menu["prompts"], &menu["cover"]],
        [&json!([]), &json!("page")]
    );

    sandbox.write("data/setup/screen/model/ocr/rec.onnx", "spoilt");
    let without = run("locate --json", rack);
    assert!(without.stderr.contains("rec.onnx"), "{without:#?}");
    assert_eq!(without.json().get("prompts"), None);
    assert_eq!(without.json()["hud"]["board_prompt"], true);
}
