//! `setup`, on folders that are put together from the tools' real files.

use super::*;
use crate::support::shared;

const OLD_ROUTE: &str = "AutoCollectRoute1";
const NEW_ROUTE: &str = "ValleyIVFirebuckle1";

fn put(sandbox: &Sandbox, path: &str, from: &str) {
    sandbox.write(
        path,
        std::fs::read(shared(&format!("data/{from}"))).unwrap(),
    );
}

/// The MaaEnd of spring 2026 had pictures and routes, with no frames and no pack.
fn assemble(sandbox: &Sandbox, start: &str, is_old: bool) {
    let put = |path: &str, from: &str| put(sandbox, &format!("maa/{start}/{path}"), from);
    put(
        &format!("{PICTURES}/ValleyIV/Base.png"),
        "endfield/maps/map01.png",
    );
    put(
        &format!("{PICTURES}/Wuling/Base.png"),
        "endfield/maps/map02.png",
    );
    put(
        &format!("{ROUTES}/{OLD_ROUTE}.json"),
        &format!("maaend/routes/{OLD_ROUTE}.json"),
    );
    if !is_old {
        put(
            &format!("{ROUTES}/ValleyIV/{NEW_ROUTE}.json"),
            &format!("maaend/routes/{NEW_ROUTE}.json"),
        );
        put(FRAMES, "maaend/zipline_frames.json");
        put(&format!("{PACK}.gz"), "maaend/sample.nav.gz");
    }
}

/// How far the worst stop of `round` is from the nearest real one of `items`, in metres.
fn worst_miss_m(sandbox: &Sandbox, round: &str, items: &[&str]) -> f64 {
    let summary = std::fs::read(shared("data/endfield/summary.json")).unwrap();
    let summary: Value = serde_json::from_slice(&summary).unwrap();
    let round = answer(sandbox, &format!("round show {round}"));
    let listed = &summary[round["map"].as_str().unwrap()];
    let items = Vec::from_iter(items.iter().flat_map(|it| listed[it].as_array().unwrap()));
    let miss_m = |stop: &Value| {
        let off = |item: &Value, axis| item[axis].as_f64().unwrap() - stop[axis].as_f64().unwrap();
        let distances = items
            .iter()
            .map(|item| off(item, "x").hypot(off(item, "z")));
        distances.fold(f64::INFINITY, f64::min)
    };
    let stops = round["stops"].as_array().unwrap();
    stops.iter().map(miss_m).reduce(f64::max).unwrap()
}

#[test]
#[ignore = "needs ../shared"]
fn real_routes_land_on_their_items_and_are_gathered() {
    for (start, is_old, grids) in [
        ("", true, None),
        ("assets", true, Some("grids")),
        ("", false, Some("grids")),
        ("assets", false, Some("trails")),
    ] {
        let sandbox = Sandbox::new();
        assemble(&sandbox, start, is_old);
        if let Some(grids) = grids {
            put(&sandbox, &format!("ok/{SUMMARY}"), "endfield/summary.json");
            let grid = "map01_4.grid.npz";
            put(
                &sandbox,
                &format!("ok/assets/nav/{grid}"),
                &format!("endfield/{grids}/{grid}"),
            );
        }
        let report = setup(&sandbox, grids.map_or("--maaend maa", |_| BOTH))
            .exits(0)
            .json();
        // Today's frames are for a later picture than the one that we have.
        let is_warned = complaints(&report).contains(&"pictures warning".into());
        assert_eq!(is_warned, !is_old, "{report:#}");
        let rounds = [(OLD_ROUTE, "受蚀玉化叶"), (NEW_ROUTE, "映火荞花")];
        for (round, item) in rounds.into_iter().take(if is_old { 1 } else { 2 }) {
            assert!(worst_miss_m(&sandbox, round, &[item]) < 1.5, "{round}");
            sandbox.run_line(&format!("round run {round}")).exits(0);
        }
        let teleports = answer(&sandbox, "teleport list --map map01")["teleports"].clone();
        assert_eq!(teleports.as_array().unwrap().len(), grids.map_or(0, |_| 28));
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_real_screenshot_is_placed_alike_by_setup_and_by_hand_and_the_pack_is_walked() {
    let sandbox = Sandbox::new();
    assemble(&sandbox, "", false);
    setup(&sandbox, "--maaend maa").exits(0);
    let position = |map: &str, folder: PathBuf, shot: &str| {
        let mut command = sandbox.command();
        command.args(["locate", "--json", "--map-image"]);
        command.args([
            folder.join(format!("{map}.png")),
            shared(&format!("data/endfield/screens/{shot}")),
        ]);
        Run::from(command.output().unwrap()).exits(0).json()["position"].take()
    };
    for (map, shot) in [("map01", "fog.png"), ("map02", "day.png")] {
        let by_hand = position(map, shared("data/endfield/maps"), shot);
        assert!(by_hand["x"].is_number());
        assert_eq!(
            position(map, sandbox.path("data/setup/pictures"), shot),
            by_hand
        );
    }
    let plan = answer(
        &sandbox,
        "plan --map map01 --from -190,-150 --to -160,106,-130",
    );
    assert_eq!(plan["heights"].as_array().unwrap().last().unwrap(), 106.0);
}

const SEVEN: [(&str, &[&str]); 7] = [
    (OLD_ROUTE, &["受蚀玉化叶"]),
    ("ValleyIVChrysodendra1", &["纯晶多齿叶"]),
    (NEW_ROUTE, &["映火荞花"]),
    ("WulingBloodcapWulingstone1", &["血菌", "武陵石"]),
    ("WulingIgneosite1", &["燎石"]),
    // Its stops are in a cave that the sample pack does not place.
    ("WulingProtocolith1", &[]),
    ("WulingRedBolete1", &["中红柱状菌"]),
];

#[test]
#[ignore = "needs ../shared"]
fn each_of_seven_routes_runs_to_its_end_or_says_first_what_is_missing() {
    for (has_pack, has_ok) in [(false, false), (true, false), (false, true), (true, true)] {
        let sandbox = Sandbox::new();
        let put = |path: String, from: &str| put(&sandbox, &path, from);
        for (name, _) in SEVEN {
            put(
                format!("maa/{ROUTES}/{name}.json"),
                &format!("maaend/routes/{name}.json"),
            );
        }
        put(format!("maa/{FRAMES}"), "maaend/zipline_frames.json");
        if has_pack {
            put(format!("maa/{PACK}.gz"), "maaend/sample.nav.gz");
        }
        if has_ok {
            put(format!("ok/{SUMMARY}"), "endfield/summary.json");
            for grid in ["map01_4.grid.npz", "map02_4.grid.npz"] {
                put(
                    format!("ok/assets/nav-grid-data/{grid}"),
                    &format!("endfield/grids/{grid}"),
                );
            }
        }
        let report = setup(&sandbox, if has_ok { BOTH } else { "--maaend maa" });
        let report = report.exits(0).json();
        for ((name, items), taken) in SEVEN.into_iter().zip(report["rounds"].as_array().unwrap()) {
            let is_placed = !items.is_empty() && worst_miss_m(&sandbox, name, items) < 3.5;
            assert!(
                is_placed || items.is_empty() || taken["in_doubt"] == true,
                "{taken}"
            );
            assert!(
                !has_ok || items.is_empty() || is_placed && taken["in_doubt"] == false,
                "{taken}"
            );

            let run = sandbox.run_line(&format!("round run {name} --json"));
            let case = format!("{name} {has_pack} {has_ok}: {run:#?}");
            let takes_a_lift = name.contains("Bloodcap") || name.contains("Protocolith");
            assert_eq!(run.stderr.contains("rope lift"), takes_a_lift, "{case}");
            let says_what_to_get = run.stderr.contains("latest release");
            if items.is_empty() {
                assert!(run.code == Some(2) && says_what_to_get, "{case}");
                continue;
            }
            let end: Value = serde_json::from_str(run.stdout.lines().last().unwrap()).unwrap();
            assert_eq!(end["finished"], true, "{case}");
            let skipped = end["skipped"].as_array().unwrap();
            // These grids have walls where the game has none, and nothing gets a character through one.
            let is_walled =
                |it: &Value| it["reason"] == "walled_in" || it["reason"] == "unreachable";
            let has_remedies = skipped
                .iter()
                .all(|it| !it["remedy"].is_null() || is_walled(it));
            assert!(
                if has_ok {
                    has_remedies
                } else {
                    skipped.is_empty() || says_what_to_get
                },
                "{case}"
            );
        }
    }
}
