//! MaaEnd's links and rope lifts, and how much of each route can be reached.

use super::*;

const FIELDS: &str = "maa/resource/model/map/navmesh/base.fields.nav";
/// For the usual pack: a link, one that does not count, and a lift of 2 s to its deck.
const LINKS: &[u8] = include_bytes!("../../../fuzz/seeds/terrain/tiers.fields.nav");

/// With a route that rides the lift, and gathers on the deck.
fn with_a_lift_route() -> Sandbox {
    let sandbox = Sandbox::new();
    put_maaend(&sandbox, "maa", "");
    let path = json!([
        {"action": "ZONE", "zone_id": "ValleyIV_Base"},
        [724.5, 629.5],
        {"action": "INTERACT", "target": [720.7, 628.0], "interact_text": "使用"},
        {"action": "COLLECT", "target": [722.8, 628.0], "target_deck_y": 14},
    ]);
    let walk = json!({"custom_action": "MapNavigateAction", "custom_action_param": {"path": path}});
    sandbox.write(
        &format!("maa/{ROUTES}/Deck.json"),
        json!({ "Walk": walk }).to_string(),
    );
    sandbox
}

fn finding<'a>(report: &'a Value, name: &str) -> &'a Value {
    let mut findings = report["findings"].as_array().unwrap().iter();
    findings.find(|it| it["name"] == name).unwrap()
}

fn deck(report: &Value) -> &Value {
    let mut rounds = report["rounds"].as_array().unwrap().iter();
    rounds.find(|it| it["name"] == "Deck").unwrap()
}

#[test]
fn a_lift_that_an_update_brings_is_taken_in_and_ridden() {
    let sandbox = with_a_lift_route();
    let before = setup(&sandbox, "--maaend maa").exits(0).json();
    assert_eq!(finding(&before, "links")["verdict"], "missing");
    assert_eq!(deck(&before)["lacks"], json!([{"kind": "lift"}]));
    assert_eq!(deck(&before)["reachable"]["share"], 0.0);
    let reach = finding(&before, "reach")["message"].as_str().unwrap();
    assert!(
        reach.contains("Deck 0/1") && !reach.contains("Ore1"),
        "{reach}"
    );

    sandbox.write(FIELDS, LINKS);
    let after = setup(&sandbox, "").exits(0).json();
    assert_eq!(
        finding(&after, "links")["message"],
        "Links: 1. Rope lifts: 1."
    );
    assert_eq!(deck(&after)["lacks"], json!([]));
    assert_eq!(
        deck(&after)["reachable"],
        json!({"stops": 1, "of": 1, "share": 1.0})
    );
    let plan = answer(&sandbox, "plan --map map01 --from 6,10,1 --to 4,14,3");
    assert_eq!(plan["legs"][1]["kind"], "lift");
    let run = sandbox.run_line("round run Deck --json").exits(0);
    assert!(
        run.stdout.contains("stop_visited") && !run.stderr.contains("lift"),
        "{run:#?}"
    );

    // Nothing is made twice, and what a spoilt file gave stays.
    let made = files_under(&sandbox.path("data/setup/grids"));
    for bytes in [LINKS, &LINKS[..100]] {
        sandbox.write(FIELDS, bytes);
        assert_eq!(
            deck(&setup(&sandbox, "").exits(0).json())["lacks"],
            json!([])
        );
        assert_eq!(files_under(&sandbox.path("data/setup/grids")), made);
    }
}

#[test]
fn links_that_cannot_be_used_are_named_and_stop_nothing() {
    let changed = |at: usize| [&LINKS[..at], &[LINKS[at] ^ 1], &LINKS[at + 1..]].concat();
    let import = format!("grid import maa/{PACK} out.terrain.npz --map map01 --json");
    for (bytes, words) in [
        (changed(0), "not MaaEnd's file of links"),
        (changed(4), "version"),
        (changed(8), "another pack"),
        (changed(16), "another pack"),
        (LINKS[..100].to_vec(), "cut short"),
    ] {
        let sandbox = with_a_lift_route();
        sandbox.write(FIELDS, bytes);
        let report = setup(&sandbox, "--maaend maa").exits(0).json();
        let said = finding(&report, "links");
        assert_eq!(said["verdict"], "warning");
        assert!(said["message"].as_str().unwrap().contains(words), "{said}");
        let run = sandbox.run_line(&import).exits(0);
        assert!(
            run.stderr.contains(words) && run.json()["lifts"] == 0,
            "{run:#?}"
        );
    }
    let sandbox = with_a_lift_route();
    sandbox.write(FIELDS, LINKS);
    sandbox.run_line(&import).exits(0);
    let info = answer(&sandbox, "grid info out.terrain.npz");
    assert_eq!([&info["links"], &info["lifts"]], [1, 1]);
}
