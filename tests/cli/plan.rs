//! `gridpilot plan`.

use serde_json::{Value, json};

use crate::support::{Sandbox, shared};

/// Two rooms joined by a door, and a closet that nothing reaches.
fn rooms() -> Sandbox {
    let sandbox = Sandbox::new();
    let rows = "....@....@.\n.........@.\n....@....@.\n";
    sandbox.write(
        "rooms.map",
        format!("type octile\nheight 3\nwidth 11\nmap\n{rows}"),
    );
    sandbox
}

fn lines(stdout: &str) -> Vec<Value> {
    stdout
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn a_route_has_every_field() {
    let command = "plan --grid rooms.map --from 0.5,1.5 --to 8.5,1.5 --set planner.margin=0 --json";
    let mut route = rooms().run_line(command).exits(0).json();
    for measured in ["eta_s", "expanded", "plan_ms"] {
        assert!(route[measured].take().as_f64().unwrap() > 0.0, "{measured}");
    }
    let expected = json!({
        "ok": true, "cost": 8.0, "optimal": true, "length_m": 8.0, "eta_s": null,
        "waypoints": [[0.5, 1.5], [3.5, 1.5], [4.5, 1.5], [8.5, 1.5]], "narrow_entries": [2],
        "zip_chains": [], "start_snap_m": 0.0, "goal_snap_m": 0.0, "expanded": null,
        "plan_ms": null, "notes": [], "legs": [{"kind": "walk", "from": 0, "to": 3}],
    });
    assert_eq!(route, expected);
}

#[test]
fn no_route_is_exit_1_with_a_reason() {
    let (sandbox, command) = (
        rooms(),
        "plan --grid rooms.map --from -1,1 --to 10.5,1.5 --set planner.snap_radius=2",
    );
    let answer = sandbox
        .run_line(&format!("{command} --json"))
        .exits(1)
        .json();
    assert_eq!(
        (&answer["ok"], &answer["reason"]),
        (&json!(false), &json!("unreachable"))
    );
    assert!(
        sandbox
            .run_line(command)
            .exits(1)
            .stdout
            .contains("can be reached is 8.5, 1.5")
    );
}

#[test]
fn marks_add_a_ride() {
    let sandbox = rooms();
    let rack = |x: f64| json!({"template_id": "5d53bdb714ba42c1e1a1b748b55b686f", "x": x, "y": 3, "z": 1.5});
    let marks = json!({"maps": [{"map_id": "rooms", "marks": [rack(1.5), rack(10.5)]}]});
    sandbox.write("marks.json", marks.to_string());
    let command = "plan --grid rooms.map --marks marks.json --from 0.5,1.5 --to 10.5,0.5 --json";
    let route = sandbox.run_line(command).exits(0).json();
    assert_eq!(
        route["zip_chains"],
        json!([{"board_at": 1, "racks": [[1.5, 3.0, 1.5], [10.5, 3.0, 1.5]]}])
    );
}

#[test]
fn queries_are_answered_in_order_even_if_some_fail() {
    let sandbox = rooms();
    let goal_x = |index: usize| [1.5, 10.5, 7.5][index % 3];
    let rows: String = (0..2500)
        .map(|index| format!("0.5,1.5,{},1.5\n", goal_x(index)))
        .collect();
    sandbox.write("trips.csv", format!("from_x,from_z,to_x,to_z\n{rows}"));
    let command = "plan --grid rooms.map --queries trips.csv --set planner.workers=4 --json";
    let answers = lines(&sandbox.run_line(command).exits(0).stdout);
    assert_eq!(answers.len(), 2500);
    for (index, answer) in answers.iter().enumerate() {
        let end = answer["waypoints"]
            .as_array()
            .map(|points| points[points.len() - 1][0].clone());
        assert_eq!(end, (index % 3 != 1).then(|| json!(goal_x(index))));
    }
}

#[test]
fn the_picture_has_north_at_the_top() {
    let sandbox = rooms();
    sandbox
        .run_line("plan --grid rooms.map --from 0.5,0.5 --to 8.5,2.5 --png route.png")
        .exits(0);
    let picture = image::open(sandbox.path("route.png")).unwrap().into_rgb8();
    let cell_px = picture.width() / 11;
    let colour = |col: u32, from_top: u32| {
        picture[(
            col * cell_px + cell_px / 2,
            from_top * cell_px + cell_px / 2,
        )]
            .0
    };
    assert_eq!((colour(0, 2), colour(8, 0)), ([0, 160, 100], [215, 40, 40]));
    assert_ne!(colour(9, 1), colour(10, 1));
}

#[test]
fn half_a_question_is_refused() {
    rooms()
        .run_line("plan --grid rooms.map --from 1,1")
        .refused(&["--to"]);
    rooms()
        .run_line("plan --grid rooms.map --queries absent.csv")
        .refused(&["absent.csv"]);
}

/// One scenario in 40, or all with `GRIDPILOT_ALL_SCENARIOS=1`.
#[test]
#[ignore = "needs ../shared"]
fn costs_match_the_moving_ai_scenarios() {
    let stride = if std::env::var_os("GRIDPILOT_ALL_SCENARIOS").is_some() {
        1
    } else {
        40
    };
    let files = std::fs::read_dir(shared("data/movingai"))
        .unwrap()
        .map(|file| file.unwrap().path());
    let scenarios: Vec<_> = files
        .filter(|path| path.extension().is_some_and(|e| e == "scen"))
        .collect();
    assert!(!scenarios.is_empty());
    for path in scenarios {
        let text = std::fs::read_to_string(&path).unwrap();
        let rows: Vec<_> = text
            .lines()
            .skip(1)
            .filter(|row| !row.is_empty())
            .step_by(stride)
            .collect();
        let sandbox = Sandbox::new();
        sandbox.write("sample.scen", format!("version 1\n{}\n", rows.join("\n")));
        sandbox.write("grid.map", std::fs::read(path.with_extension("")).unwrap());
        let command = "plan --grid grid.map --queries sample.scen --json \
                       --set planner.margin=0 --set planner.frontier_margin=0";
        let answers = lines(&sandbox.run_line(command).exits(0).stdout);
        assert_eq!(answers.len(), rows.len());
        for (row, answer) in rows.iter().zip(answers) {
            let optimal: f64 = row.split_whitespace().last().unwrap().parse().unwrap();
            let cost = answer["cost"].as_f64().unwrap();
            assert!((cost - optimal).abs() <= 1e-4 * optimal, "{row}: {cost}");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs ../shared"]
fn a_shortage_of_memory_is_named() {
    let (sandbox, grid) = (Sandbox::new(), shared("data/faults/wall66.grid.npz"));
    for (kib, words) in [(90_000, "free memory"), (600_000, "out_of_memory")] {
        let script = format!("ulimit -v {kib}; exec \"$@\" --from 3950,20 --to 4150,20 --json");
        let mut shell = std::process::Command::new("sh");
        shell.args([
            "-c",
            &script,
            "sh",
            env!("CARGO_BIN_EXE_gridpilot"),
            "plan",
            "--grid",
        ]);
        let output = shell.arg(&grid).envs(sandbox.env()).output().unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(
            output.status.code().is_some() && said.contains(words),
            "{said}"
        );
    }
}
