//! Trips on Recast's levels, and routes there and on real games' meshes beside those that Detour found.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Run, Sandbox, shared};

#[path = "../../benches/terrain/peer.rs"]
mod peer;

/// The body that Detour had, with no margins.
const CONFIG: &str = "[body]
radius_m = 0.6
height_m = 1.8
step_m = 0.5
slope_deg = 45.0
jump_m = 0.0
drop_m = 0.0
[planner]
margin = 0
frontier_margin = 0
";
/// Detour's points lie on its own mesh, which keeps to the level only so well, in metres.
const SAME_PLACE_M: f64 = 1.0;

fn run(command: &mut Command) -> Run {
    Run::from(command.output().unwrap()).exits(0)
}

fn import(sandbox: &Sandbox, level: &str) {
    let folder = if level == "town" { "faults" } else { "recast" };
    let obj = shared(&format!("data/{folder}/{level}.obj"));
    let mut command = sandbox.command();
    run(command
        .args(["grid", "import"])
        .arg(obj)
        .arg("level.terrain.npz"));
}

/// The length of each route between `pairs` over Detour's, in order. Just the pairs that it joins
/// have one, and its ends are within `slack_m` of theirs.
fn beside_detour(sandbox: &Sandbox, pairs: &Path, slack_m: f64) -> Vec<f64> {
    let plan = ["plan", "--json", "--grid", "level.terrain.npz", "--queries"];
    let answers = run(sandbox.command().args(plan).arg(pairs)).stdout;

    let rows = std::fs::read_to_string(pairs).unwrap();
    let mut ratios = Vec::new();
    assert_eq!(answers.lines().count(), rows.lines().count() - 1);
    for (row, answer) in rows.lines().skip(1).zip(answers.lines()) {
        let numbers = Vec::from_iter(row.split(',').filter_map(|it| it.parse::<f64>().ok()));
        let route: Value = serde_json::from_str(answer).unwrap();
        let [_, from_y, _, _, to_y, _, detour_m] = numbers[..] else {
            assert_eq!(route["ok"], false, "{row}: {route}");
            continue;
        };
        assert_eq!(route["ok"], true, "{row}: {route}");
        let number = |value: &Value| value.as_f64().unwrap();
        let heights = route["heights"].as_array().unwrap();
        let misses_m = [
            number(&route["start_snap_m"]),
            number(&route["goal_snap_m"]),
            number(&heights[0]) - from_y,
            number(&heights[heights.len() - 1]) - to_y,
        ];
        assert!(
            misses_m.iter().all(|it| it.abs() <= slack_m),
            "{row}: {route}"
        );
        ratios.push(number(&route["length_m"]) / detour_m);
    }
    ratios.sort_by(f64::total_cmp);
    ratios
}

#[test]
#[ignore = "needs ../shared"]
fn trips_arrive_on_the_right_floor() {
    // Among them are a drop that is not made, and a lip that is too high to jump.
    for (level, seed) in [("nav_test", 6230), ("undulating", 1360)] {
        let sandbox = Sandbox::new();
        import(&sandbox, level);
        let soak =
            "soak --grid level.terrain.npz --rows absolute,drifting,faults --trips 20 --json";
        let report = sandbox.run_line(&format!("{soak} --seed {seed}")).exits(0);
        assert_eq!(report.json()["failures"], json!([]), "{level}");
    }
}

#[test]
#[ignore = "needs ../shared, a C++ compiler and librecast-dev"]
fn trips_by_a_navmesh_arrive_in_the_level_that_it_was_made_from() {
    let sandbox = Sandbox::new();
    let (program, mesh) = (sandbox.path("detour"), sandbox.path("level.nav"));
    assert!(peer::compile(&program), "{}", peer::NEEDS);
    for level in ["nav_test", "undulating"] {
        let obj = std::fs::read_to_string(shared(&format!("data/recast/{level}.obj"))).unwrap();
        let (triangles, [cell_m, radius_m]) = (peer::triangles_of(&obj), peer::FOR_A_LEVEL);
        let (count, mesh) = (triangles.len().to_string(), mesh.to_string_lossy());
        peer::ask(
            &program,
            &[],
            &[cell_m, radius_m, &count, &mesh],
            &triangles,
        );
        sandbox.write("level.obj", obj);
        sandbox
            .run_line("grid import level.nav mesh.terrain.npz")
            .exits(0);
        sandbox
            .run_line("grid import level.obj level.terrain.npz --cell-size 0.2")
            .exits(0);
        // At no price for their risk, leaps are taken wherever they are offered.
        let soak = "soak --grid mesh.terrain.npz --truth level.terrain.npz --rows absolute,range --trips 30 --json";
        for price in [
            "",
            "--set planner.unseen_leap_cost_m=0 --set planner.leap_cost_m=0",
        ] {
            let report = sandbox.run_line(&format!("{soak} {price}")).exits(0).json();
            assert_eq!(report["failures"], json!([]), "{level} {price}");
            assert_eq!(report["rows"][0]["trips"], 30, "{level} {price}");
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn trips_that_once_ended_falsely_arrive() {
    let town = [("range", 40495), ("faults", 40142), ("range", 41317)];
    let nav_test = [("hazards", 7_700_055), ("range", 40002), ("faults", 9013)];
    for (level, trips) in [("town", town), ("nav_test", nav_test)] {
        let sandbox = Sandbox::new();
        import(&sandbox, level);
        for (row, seed) in trips {
            let soak = format!("soak --grid level.terrain.npz --rows {row} --seed {seed}");
            let report = sandbox
                .run_line(&format!("{soak} --trips 1 --json"))
                .exits(0);
            assert_eq!(report.json()["failures"], json!([]), "{soak}");
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn just_the_pairs_that_detour_joins_are_joined_at_about_its_length() {
    for level in ["nav_test", "undulating"] {
        let sandbox = Sandbox::new();
        sandbox.write("config.toml", CONFIG);
        import(&sandbox, level);
        let pairs = shared(&format!("data/recast/{level}.detour.csv"));
        let ratios = beside_detour(&sandbox, &pairs, SAME_PLACE_M);
        let median = ratios[ratios.len() / 2];
        println!(
            "{level}: {} pairs, at a median of {median:.3} times",
            ratios.len()
        );
        assert!(median <= 1.05, "{level}: {median}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn real_meshes_keep_the_ways_that_detour_walks_and_are_walked() {
    const CELL_M: f64 = 0.5;
    for zone in [
        "Attohwa_Chasm",
        "Beadeaux",
        "Durotar",
        "East_Ronfaure",
        "Gusgen_Mines",
        "Selbina",
        "Windurst_Waters",
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("config.toml", CONFIG);
        let [mesh, pairs] =
            ["nav", "detour.csv"].map(|end| shared(&format!("data/navmesh/{zone}.{end}")));
        let mut command = sandbox.command();
        run(command
            .args(["grid", "import"])
            .arg(mesh)
            .arg("level.terrain.npz"));
        let ratios = beside_detour(&sandbox, &pairs, CELL_M);
        let [least, median, p99] = [0, 50, 99].map(|share| ratios[ratios.len() * share / 100]);
        println!("{zone}: from {least:.3} times, {median:.3} at the median and {p99:.3} at P99");
        // Detour's own routes are up to a quarter longer than the shortest.
        assert!(least >= 0.75 && median <= 1.04 && p99 <= 1.1, "{zone}");

        // On `Gusgen_Mines` the first of these ends every turn by a wall, with a mouse gain of 1.6.
        if zone != "Durotar" {
            sandbox.write("config.toml", "");
            let soak = "soak --grid level.terrain.npz --rows drifting,range --trips 8 --seed 1055";
            let report = sandbox.run_line(&format!("{soak} --json")).exits(0);
            assert_eq!(report.json()["failures"], json!([]), "{zone}");
        }
    }
}
