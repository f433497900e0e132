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

/// How far the worst stop of `round` is from the nearest real `item`, in metres.
fn worst_miss_m(sandbox: &Sandbox, round: &str, item: &str) -> f64 {
    let summary = std::fs::read(shared("data/endfield/summary.json")).unwrap();
    let summary: Value = serde_json::from_slice(&summary).unwrap();
    let round = answer(sandbox, &format!("round show {round}"));
    let items = summary[round["map"].as_str().unwrap()][item]
        .as_array()
        .unwrap();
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
            assert!(worst_miss_m(&sandbox, round, item) < 1.5, "{round}");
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
