//! `--teleports`, reach and drawn rounds, as programs and players meet them.

use serde_json::{Value, json};

use crate::support::{Sandbox, shared};

const ISLANDS: &str = "--grid islands.map --teleports gates.csv";

/// Two islands, each 40 m square, with 20 m of wall between them.
fn islands() -> Sandbox {
    let sandbox = Sandbox::new();
    let row = [".".repeat(40), "@".repeat(20), ".".repeat(40), "\n".into()].concat();
    let header = "type octile\nheight 40\nwidth 100\nmap\n";
    sandbox.write("islands.map", header.to_owned() + &row.repeat(40));
    sandbox.write("gates.csv", "name,x,y,z\n$(touch run); gate,70.5,3,20.5\n");
    sandbox
}

#[test]
fn a_route_begins_with_the_teleport_and_a_simulated_trip_replays() {
    let sandbox = islands();
    let ends = "--from 5.5,20.5 --to 90.5,20.5";
    let plan = sandbox
        .run_line(&format!("plan {ISLANDS} {ends} --json"))
        .exits(0)
        .json();
    let legs =
        json!([{"kind": "teleport", "from": 0, "to": 1}, {"kind": "walk", "from": 1, "to": 2}]);
    assert_eq!(plan["legs"], legs);
    assert_eq!(
        (&plan["cost"], &plan["length_m"]),
        (&json!(170.0), &json!(20.0))
    );
    sandbox
        .run_line(&format!("plan --grid islands.map {ends}"))
        .exits(1);
    sandbox
        .run_line(&format!("go {ISLANDS} {ends} --record trip.jsonl"))
        .exits(0);
    sandbox.run_line("replay trip.jsonl --check").exits(0);
    sandbox.write("gates.csv", "");
    (sandbox.run_line(&format!("plan {ISLANDS} {ends}"))).refused(&["gates.csv"]);
}

#[cfg(unix)]
#[test]
fn the_bridge_names_the_point_runs_the_command_with_no_shell_and_goes_on_from_there() {
    let sandbox = islands();
    let mut command = sandbox.command();
    command.args(format!("bridge {ISLANDS} --to 72,21 --record trip.jsonl").split(' '));
    command.args(["--set", "teleport.command=['touch', 'asked {name} {x}']"]);
    let (mut child, mut answer) = crate::bridge::in_lockstep(command);
    let mut tick = |t: u32, x: Option<f64>| -> Value {
        let pose = x.map(|x| json!({"x": x, "z": 20.5, "heading": 0, "absolute": true}));
        answer(json!({"t": f64::from(t) / 10.0, "pose": pose}))
    };
    let asked = json!({"name": "$(touch run); gate", "position": [70.5, 3.0, 20.5]});
    for t in 0..900 {
        let out = tick(t, (t < 20).then_some(5.5));
        assert_eq!((&out["teleport"], &out["hold"]), (&asked, &json!([])));
    }
    let last = (900..950)
        .map(|t| tick(t, Some(71.5)))
        .find(|out| !out["outcome"].is_null());
    assert_eq!(last.unwrap()["outcome"]["result"], "arrived");
    assert!(child.wait().unwrap().success());
    let has_run = |_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        sandbox.path("asked $(touch run); gate 70.5").exists()
    };
    assert!((0..3000).any(has_run) && !sandbox.path("run").exists());
    assert!(!sandbox.read("trip.jsonl").contains("asked"));
}

#[test]
fn a_games_profile_cannot_name_a_command() {
    let sandbox = islands();
    sandbox.write(
        "game.toml",
        "version = 1\n[teleport]\ncommand = ['touch', 'run']\n",
    );
    let line = format!("bridge {ISLANDS} --to 72,21 --game game.toml");
    sandbox
        .run_line(&line)
        .refused(&["game.toml", "teleport.command"]);
}

#[test]
fn a_drawn_round_runs_with_no_grid_from_wherever_and_keeps_its_order() {
    let sandbox = Sandbox::new();
    sandbox.write("r.toml", include_str!("../formats/round-v2-drawn.toml"));
    let run = sandbox.run_line("round run r.toml").exits(0);
    assert!(!run.stdout.contains("Teleport"), "{run:?}");
    let run = sandbox.run_line("round run r.toml --from 300,300").exits(0);
    assert!(run.stdout.contains("Teleported"), "{run:?}");
    sandbox.write("r.toml", sandbox.read("r.toml").replace("map01", "demo"));
    sandbox
        .run_line("round order r.toml")
        .refused(&["r.toml", "recorded"]);
}

#[test]
#[ignore = "needs ../shared"]
fn teleports_bring_most_of_the_real_items_within_reach() {
    let (sandbox, summary) = (Sandbox::new(), shared("data/endfield/summary.json"));
    let items: Value = serde_json::from_slice(&std::fs::read(&summary).unwrap()).unwrap();
    let items = items["map01"].as_object().unwrap().values();
    let query = |at: &Value| format!("-180,-135,{},{}\n", at["x"], at["z"]);
    let queries = items.flat_map(|all| all.as_array().unwrap().iter().map(query));
    sandbox.write("items.csv", String::from_iter(queries));
    let routes = |more: &[&std::ffi::OsStr]| {
        let mut command = sandbox.command();
        command.args(["plan", "--queries", "items.csv", "--json", "--grid"]);
        command
            .arg(shared("data/endfield/grids/map01_4.grid.npz"))
            .args(more);
        let lines = String::from_utf8(command.output().unwrap().stdout).unwrap();
        lines.matches("\"ok\":true").count()
    };
    assert_eq!(routes(&[]), 1200);
    assert_eq!(routes(&["--teleports".as_ref(), summary.as_ref()]), 2096);
}
