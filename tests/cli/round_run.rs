//! `round order` and `round run`.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::Value;

use crate::api::{Server, examples};
use crate::support::{Run, Sandbox, shared};

pub fn json_lines(run: &Run) -> Vec<Value> {
    run.stdout
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// Runs a round, and kills it once it has passed `stops` of them.
pub fn kill_after(sandbox: &Sandbox, line: &str, stops: usize) {
    let mut command = sandbox.command();
    command
        .args(line.split_whitespace())
        .arg("--json")
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    let mut child = command.spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap())
        .lines()
        .map(Result::unwrap);
    let passed = lines
        .by_ref()
        .filter(|line| line.contains("\"stop_"))
        .take(stops)
        .count();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(passed, stops);
}

/// Runs a round to its end. Gives the stop that it began with, and its report.
fn finish(sandbox: &Sandbox, name: &str) -> (u64, Value) {
    let lines = json_lines(&sandbox.run(["round", "run", name, "--json"]));
    let report = lines.last().unwrap().clone();
    assert_eq!(report["finished"], true);
    (lines[0]["first_stop"].as_u64().unwrap(), report)
}

#[test]
fn a_killed_round_is_finished_by_the_next_run() {
    let sandbox = Sandbox::new();
    let stop = |x: i32, wait_s: u32| format!("[[stop]]\nx = {x}\nz = 0\nwait_s = {wait_s}\n");
    sandbox.write(
        "r.toml",
        [stop(-130, 0), stop(-120, 0), stop(-110, 600), stop(9000, 0)].concat(),
    );
    kill_after(&sandbox, "round run r.toml --speed 8", 2);
    let (first_stop, report) = finish(&sandbox, "r.toml");
    // The kill may come before the second stop has been saved.
    assert!((1..=2).contains(&first_stop));
    assert_eq!(
        (&report["visited"], &report["skipped"][0]["reason"]),
        (&3.into(), &"goal_blocked".into())
    );
}

#[test]
fn ordering_counts_zip_lines() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "r.toml",
        "stop = [{x = 36, z = -118}, {x = 170, z = -20}, {x = -100, z = 0}]",
    );
    let order = |zip| {
        let line = format!("round order r.toml --from -136,0 --json --set zip.enabled={zip}");
        sandbox.run_line(&line).exits(0).json()
    };
    assert_eq!(order(false)["unreachable"], 1);
    assert_eq!(order(true)["unreachable"], 0);
}

#[test]
fn a_round_that_cannot_run_is_refused() {
    let sandbox = Sandbox::new();
    sandbox
        .run_line("round run nothing")
        .refused(&["no round", "nothing"]);
    sandbox.write("empty.toml", "version = 1");
    sandbox
        .run_line("round run empty.toml")
        .refused(&["empty.toml", "stop"]);
    sandbox.write("r.toml", "map = 'map02'\nstop = [{x = 1, z = 1}]");
    sandbox.write("a.map", "type octile\nheight 2\nwidth 2\nmap\n..\n..\n");
    sandbox.run_line("round run r.toml").refused(&["grid"]);
    for command in ["run", "order"] {
        sandbox
            .run_line(&format!("round {command} r.toml --grid a.map"))
            .refused(&["map02", "--grid"]);
    }
}

pub fn run_example(sandbox: &Sandbox, line: &str) -> Run {
    sandbox
        .run_line(line.strip_prefix("gridpilot ").unwrap())
        .exits(0)
}

#[test]
#[ignore = "needs ../shared and curl"]
fn a_days_gathering_survives_a_kill_and_then_curl_drives_a_trip() {
    let sandbox = Sandbox::new();
    for (from, to) in [
        ("summary.json", "summary.json"),
        ("trails/map01_4.grid.npz", "grids/map01_4.grid.npz"),
    ] {
        sandbox.write(
            to,
            std::fs::read(shared(&format!("data/endfield/{from}"))).unwrap(),
        );
    }
    let example = examples("rounds.md").remove(0);
    let (run, preparations) = example
        .trim()
        .rsplit_once('\n')
        .map(|(rest, last)| (last, rest))
        .unwrap();
    preparations
        .lines()
        .for_each(|line| drop(run_example(&sandbox, line)));
    kill_after(
        &sandbox,
        &run.replace("gridpilot ", "")
            .replace("--speed 16", "--speed 64"),
        15,
    );
    let (first_stop, report) = finish(&sandbox, "daily");
    assert!((10..30).contains(&first_stop), "{first_stop}");
    // Three are more than 30 m from any trail, and are reached from the stops beside them.
    assert_eq!(report["visited"], 30, "{report}");

    let server = Server::start(
        &sandbox,
        "--grid grids/map01_4.grid.npz --from -180,-135 --speed 16",
    );
    let script = examples("api.md").remove(0)
        + r#"api go -d '{"to": [-175, -140]}'; until api state | grep '"trip":null'; do sleep 0.2; done"#;
    let mut shell = std::process::Command::new("timeout");
    shell.args(["60", "sh", "-c", &script]);
    shell
        .env("URL", &server.url)
        .env("TOKEN", &server.token)
        .env("no_proxy", "*");
    let run = Run::from(shell.output().unwrap()).exits(0);
    assert!(run.stdout.contains(r#""result":"arrived""#), "{run:#?}");
}

#[test]
fn a_round_that_is_made_of_an_item_gathers_it() {
    let sandbox = crate::go::two_rooms();
    sandbox.write(
        "items.csv",
        "name,x,z\nrose-1,20,5\nrose-2,30,5\n荞花-1,40,5\nhome,5,5\n",
    );
    for line in [
        "place import items.csv --item rose --round daily",
        "place import items.csv",
        "round add daily 荞花-1 home",
        "round set daily 2 --gather none",
    ] {
        sandbox.run_line(line).exits(0);
    }
    let run = sandbox.run_line("round run daily --grid rooms.map --from 5,5 --json");
    let events = json_lines(&run.exits(0));
    let found = Vec::from_iter(events[1..5].iter().map(|it| it["found"].as_str()));
    assert_eq!(found, [Some("gathered"), None, Some("gathered"), None]);
    assert_eq!(
        events[5]["gathered"],
        serde_json::json!({"rose": 1, "荞花": 1})
    );
}
