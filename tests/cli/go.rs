use crate::support::Sandbox;

/// A room of 60 by 20 m, and a closed one beyond its east wall.
pub fn two_rooms() -> Sandbox {
    let sandbox = Sandbox::new();
    let row = format!("{}@{}\n", ".".repeat(60), ".".repeat(9));
    sandbox.write(
        "rooms.map",
        format!("type octile\nheight 20\nwidth 70\nmap\n{}", row.repeat(20)),
    );
    sandbox
}

#[test]
fn a_seed_gives_the_same_bytes_and_every_field_is_there() {
    let sandbox = Sandbox::new();
    let go = |seed| {
        sandbox
            .run_line(&format!("go --to -125,-40 --json --seed {seed}"))
            .exits(0)
    };
    let run = go(1);
    assert_eq!(run.stdout, go(1).stdout);
    assert_ne!(run.stdout, go(2).stdout);
    let json = run.json();
    assert_eq!(
        (&json["result"], &json["reason"]),
        (&"arrived".into(), &"goal_reached".into())
    );
    assert!(json["final_error_m"].as_f64().unwrap() <= 2.5);
    assert!(json["time_s"].as_f64().unwrap() > 4.0 && json["distance_m"].as_f64().unwrap() > 38.0);
    assert!(
        ["replans", "recoveries", "calibrations"]
            .iter()
            .all(|key| json[key].is_u64())
    );
}

#[test]
fn with_no_start_it_picks_one_that_reaches_the_goal() {
    for goal in ["5,5", "66,10"] {
        two_rooms()
            .run_line(&format!("go --grid rooms.map --to {goal}"))
            .exits(0);
    }
}

#[test]
fn a_failure_says_where_why_and_what_to_try() {
    let run = two_rooms()
        .run_line("go --grid rooms.map --from 5,5 --to 66,10")
        .exits(1);
    for words in [
        "Failed",
        "at 5.0, 5.0",
        "why (unreachable)",
        "try: ",
        "calibrating",
    ] {
        assert!(run.stdout.contains(words), "no {words:?} in {}", run.stdout);
    }
}

#[test]
fn flags_reach_the_simulator() {
    let sandbox = two_rooms();
    let go = |flags| {
        sandbox.run_line(&format!(
            "go --grid rooms.map --from 5,5 --to 55,15 --json {flags}"
        ))
    };
    let blind = go("--fault drop_out:at_m=10,seconds=999").exits(1);
    assert_eq!(blind.json()["reason"], "pose_timeout");
    let time_s = |flags| go(flags).exits(0).json()["time_s"].as_f64().unwrap();
    assert!(time_s("--set simulator.sprint_speed=6.5") > time_s("") + 1.0);
    let traced = go("--trace --tick-ms 200 --pose absolute --conditions range").exits(0);
    assert!(traced.stderr.contains("   0.20 ") && !traced.stderr.contains("   0.05 "));
    go("--fault shove:distance_m=nan").refused(&["distance_m"]);
    go("--tick-ms 500").refused(&["200"]);
}

#[test]
fn a_scenario_is_held_to_its_expectations() {
    let sandbox = two_rooms();
    let scenario = "version = 1\nstart = [5, 5]\ngoal = [55, 5]\nmap.grid = '../rooms.map'\n";
    sandbox.write("in/easy.toml", scenario);
    sandbox.run_line("go --scenario in/easy.toml").exits(0);
    sandbox.write("in/hard.toml", format!("{scenario}expect.max_time_s = 1"));
    let run = sandbox.run_line("go --scenario in/hard.toml").exits(1);
    assert!(run.stderr.contains("max_time_s is 1"), "{run:?}");
    sandbox
        .run_line("go --scenario none.toml")
        .refused(&["none.toml"]);
}

#[test]
fn a_recording_checks_with_no_other_file_and_a_change_is_caught() {
    let sandbox = two_rooms();
    sandbox
        .run_line("go --grid rooms.map --from 5,5 --to 55,15 --record trip.jsonl")
        .exits(0);
    let text = sandbox.read("trip.jsonl");

    let elsewhere = Sandbox::new();
    let check = |text: &str| {
        elsewhere.write("trip.jsonl", text);
        elsewhere.run_line("replay trip.jsonl --check --json")
    };
    assert_eq!(
        check(&text).exits(0).json()["ticks"],
        text.lines().count() / 2
    );
    assert_eq!(
        check(&text[..text.len() - 900]).exits(0).json()["cut_off"],
        true
    );
    let changed = text.replacen(r#""hold":["forward"]"#, r#""hold":["back"]"#, 1);
    assert_eq!(
        check(&changed).exits(1).json()["difference"]["recorded"]["hold"][0],
        "back"
    );
    check("{}").refused(&["trip.jsonl", "not a recording"]);
    sandbox
        .run_line("go --to 0,0 --record no/such/dir")
        .refused(&["cannot write"]);
}

#[test]
fn it_gathers_and_says_what_it_found() {
    let sandbox = two_rooms();
    for (setting, reason) in [
        ("item_offset_m=3", "gathered"),
        ("missing_share=1", "nothing_there"),
        ("tells_prompts=false", "pressed"),
    ] {
        let line =
            "go --grid rooms.map --from 5,5 --to 30,10 --gather 荞花 --record trip.jsonl --json";
        let json = sandbox
            .run_line(&format!("{line} --set simulator.{setting}"))
            .exits(0)
            .json();
        assert_eq!([&json["result"], &json["reason"]], ["arrived", reason]);
        sandbox.run_line("replay trip.jsonl --check").exits(0);
    }
    sandbox
        .run(["go", "--to", "1,1", "--gather", " "])
        .refused(&["name of an item"]);
}
