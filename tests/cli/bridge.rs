use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use crate::go::two_rooms;
use crate::support::Run;

const BRIDGE: [&str; 5] = ["bridge", "--grid", "rooms.map", "--to", "50,15"];

fn piped(input: impl AsRef<[u8]>) -> Run {
    let sandbox = two_rooms();
    let input = File::open(sandbox.write("input", input)).unwrap();
    sandbox
        .command()
        .args(BRIDGE)
        .stdin(input)
        .output()
        .unwrap()
        .into()
}

/// The running bridge, and what gives it a line and reads its answer.
pub fn in_lockstep(mut command: Command) -> (Child, impl FnMut(Value) -> Value) {
    command.stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    let mut output = BufReader::new(child.stdout.take().unwrap()).lines();
    let answer = move |line| {
        writeln!(input, "{line}").unwrap();
        serde_json::from_str(&output.next().unwrap().unwrap()).unwrap()
    };
    (child, answer)
}

/// A game with no inertia or delay and speeds of its own, which owes nothing to our simulator.
#[test]
fn another_simulator_drives_it_in_lockstep_and_the_recording_checks() {
    let sandbox = two_rooms();
    let mut command = sandbox.command();
    command.args(BRIDGE).args(["--record", "trip.jsonl"]);
    let (mut child, mut answer) = in_lockstep(command);

    let (mut x, mut z, mut camera, mut heading) = (5.0, 5.0, 60.0_f64, 300.0);
    let last = (0..1000).find_map(|tick| {
        let t = f64::from(tick) * 0.08;
        let pose = json!({"x": x, "z": z, "heading": heading, "absolute": true, "extra": 1});
        let out = answer(json!({"t": t, "pose": pose}));
        assert_eq!(out["t"], t);
        camera += out["mouse"][0].as_i64().unwrap() as f64 * 0.07;
        if out["hold"].as_array().unwrap().contains(&"forward".into()) {
            heading = camera;
            x += 0.08 * 7.0 * camera.to_radians().sin();
            z += 0.08 * 7.0 * camera.to_radians().cos();
        }
        (!out["outcome"].is_null()).then_some(out)
    });
    let last = last.unwrap();
    assert_eq!(
        (&last["outcome"]["result"], &last["hold"]),
        (&json!("arrived"), &json!([]))
    );
    assert!(f64::hypot(x - 50.0, z - 15.0) <= 2.0);
    assert!(
        child.wait().unwrap().success(),
        "it ends with its input still open"
    );
    sandbox.run_line("replay trip.jsonl --check").exits(0);
}

#[test]
fn whatever_may_be_null_or_left_out_is_taken() {
    let run = piped(concat!(
        "\u{feff}{\"t\": 0}\r\n\n",
        "{\"t\": 0, \"pose\": null, \"hud\": null}\n",
        r#"{"t": 1, "pose": {"x": null, "z": null, "heading": null, "heading_score": null, "ws_xyz": null}}"#,
    ))
    .exits(1);
    assert_eq!(run.stdout.lines().count(), 3);
    let first: Value = serde_json::from_str(run.stdout.lines().next().unwrap()).unwrap();
    let idle = json!({"t": 0.0, "state": "WAIT_POSE", "sync_reason": null,
                      "hold": [], "tap": [], "mouse": [0, 0], "outcome": null});
    assert_eq!(first, idle);
}

#[test]
fn a_bad_line_is_refused_by_its_number() {
    let (long, deep) = (" ".repeat(2 << 20), "[".repeat(5000));
    let cases = [
        ("hello", "one object a line"),
        ("[2]", "not an object"),
        ("{}", "missing field `t`"),
        (r#"{"t": 0.5}"#, "goes back"),
        (r#"{"t": 1e300}"#, "t is 1e300"),
        (r#"{"t": 2, "pose": {"x": NaN}}"#, "NaN"),
        (r#"{"t": 2, "pose": {"z": 1e999}}"#, "out of range"),
        (r#"{"t": 2, "pose": {"x": -1e30}}"#, "x is -1e30"),
        (r#"{"t": 2, "pose": {"heading": 1e30}}"#, "heading is"),
        (r#"{"t": 2, "pose": {"ws_xyz": [0, 1e30, 0]}}"#, "ws_xyz is"),
        (r#"{"t": 2, "pose": [1]}"#, "pose must be an object"),
        (&long, "longer than 1 MiB"),
        (&deep, "recursion limit"),
    ];
    for (line, words) in cases {
        let run = piped(format!("{{\"t\": 1}}\n{line}\n")).refused(&["line 2: ", words]);
        assert_eq!(run.stdout.lines().count(), 1);
    }
}

#[test]
fn a_fall_is_remembered_and_the_next_route_keeps_clear_of_it() {
    let sandbox = crate::support::Sandbox::new();
    let rows = format!("{}\n", ".".repeat(80)).repeat(60);
    sandbox.write(
        "field.map",
        format!("type octile\nheight 60\nwidth 80\nmap\n{rows}"),
    );
    let line = |tick: u32| {
        let pose = |x: f64| json!({"x": x, "z": 30, "heading": 90, "absolute": true});
        let pose = match tick {
            ..100 => pose(10.0 + 0.3 * f64::from(tick)),
            100..140 => Value::Null,
            _ => pose(31.0),
        };
        format!("{}\n", json!({"t": f64::from(tick) * 0.05, "pose": pose}))
    };
    let length_m = || {
        let plan = sandbox.run_line("plan --grid field.map --from 10,30 --to 70,30 --json");
        plan.json()["length_m"].as_f64().unwrap()
    };
    assert_eq!(length_m(), 60.0);
    let input = File::open(sandbox.write("input", String::from_iter((0..150).map(line)))).unwrap();
    let mut bridge = sandbox.command();
    bridge.args(["bridge", "--grid", "field.map", "--to", "70,30"]);
    bridge.stdin(input).output().unwrap();
    assert!(length_m() > 66.0);
    let shown = sandbox
        .run_line("overlay show --grid field.map --json")
        .json();
    assert_eq!(shown["cells"]["falls"], 1);
}

#[test]
fn it_clicks_the_items_own_row_and_sees_it_go() {
    let sandbox = two_rooms();
    let mut command = sandbox.command();
    command.args(BRIDGE).args(["--gather", "荞花"]);
    let (mut child, mut answer) = in_lockstep(command);
    let mut rows = vec![
        json!({"text": "映火荞花", "at": [900, 470]}),
        json!({"text": "荞花", "at": [900, 510.5]}),
    ];
    let last = (0..200).find_map(|tick| {
        let pose = json!({"x": 50, "z": 15, "heading": 0, "absolute": true});
        let t = f64::from(tick) * 0.1;
        let out = answer(json!({"t": t, "pose": pose, "hud": {"prompts": rows}}));
        assert_eq!(out["tap"], json!([]));
        if !out["click_at"].is_null() {
            assert_eq!((&out["click_at"], rows.len()), (&json!([900, 511]), 2));
            rows.pop();
        }
        (!out["outcome"].is_null()).then_some(out)
    });
    let outcome = json!({"result": "arrived", "reason": "gathered"});
    assert_eq!((&last.unwrap()["outcome"], rows.len()), (&outcome, 1));
    assert!(child.wait().unwrap().success());
}
