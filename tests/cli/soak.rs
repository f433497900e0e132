use crate::go::two_rooms;
use crate::support::{Run, Sandbox, shared};

#[test]
fn every_row_runs_and_breaks_no_invariant() {
    let json = Sandbox::new()
        .run_line("soak --trips 4 --json")
        .exits(0)
        .json();
    let rows = json["rows"].as_array().unwrap();
    assert_eq!(rows.len(), 14);
    assert!(rows.iter().all(|row| row["trips"] == 4));
    assert!(rows[..2].iter().all(|row| row["arrived"] == 4));
    assert!(
        json["drifting_against_baseline"]["median_speed_up"]
            .as_f64()
            .unwrap()
            > 1.0
    );
}

#[test]
fn only_the_trips_that_did_ride_are_compared_with_walking() {
    let line = "soak --rows zip,zip-on-foot --trips 12 --json";
    let json = Sandbox::new().run_line(line).exits(0).json();
    let rides = json["riding_against_walking"]["trips"].as_u64().unwrap();
    assert!((1..12).contains(&rides));
}

#[test]
fn a_fence_is_met_less_on_the_second_trip_and_never_once_mapped() {
    let line = "soak --rows fence-first,fence-second,fence-mapped --trips 7 --json";
    let json = Sandbox::new().run_line(line).exits(0).json();
    let recoveries = |row: usize| json["rows"][row]["recoveries"].as_u64().unwrap();
    assert!(recoveries(1) < recoveries(0), "{json}");
    assert_eq!(recoveries(2), 0);
    assert_eq!(json["second_trip_against_mapped"]["trips"], 7);
}

#[test]
fn the_figures_do_not_depend_on_the_threads() {
    let sandbox = two_rooms();
    let soak = |threads| {
        let line =
            format!("soak --grid rooms.map --rows faults --trips 6 --json --threads {threads}");
        sandbox.run_line(&line).json()
    };
    assert_eq!(soak(1), soak(3));
}

#[test]
fn a_failure_is_listed_and_can_be_run_again_alone() {
    let sandbox = two_rooms();
    let hurried = "--grid rooms.map --rows drifting --set nav.time_limit_base_s=1 \
                   --set nav.time_limit_factor=1 --set movement.run_speed=50 --set movement.sprint_speed=50";
    let run = sandbox.run_line(&format!("soak {hurried} --trips 2 --seed 7 --json"));
    assert!(
        run.stderr.contains("--rows drifting --only 7 --trace"),
        "{run:?}"
    );
    let failure = &run.json()["failures"][0];
    let alone = sandbox
        .run_line(&format!("soak {hurried} --only 7 --json"))
        .json();
    for key in ["reason", "time_s", "final_error_m"] {
        assert_eq!(alone[key], failure[key]);
    }
}

#[test]
fn a_false_arrival_is_exit_1() {
    // No navigator can know that odometry is this far out before the feed says so.
    let misled =
        "--set simulator.drift=0.5 --set simulator.feed_lag_s=60 --set simulator.feed_period_s=60";
    let run = Sandbox::new()
        .run_line(&format!("soak --rows drifting --trips 6 {misled}"))
        .exits(1);
    assert!(run.stdout.contains("had arrived, and had not"), "{run:?}");
}

#[test]
#[ignore = "needs ../shared"]
fn a_fence_that_cannot_be_followed_one_way_is_followed_the_other() {
    for (map, seed) in [("16room_000", "352"), ("brc202d", "164")] {
        let sandbox = Sandbox::new();
        let mut command = sandbox.command();
        command.args(["soak", "--rows", "faults", "--trips", "1", "--json"]);
        command.args(["--seed", seed, "--grid"]);
        command.arg(shared(&format!("data/movingai/{map}.map")));
        let json = Run::from(command.output().unwrap()).exits(0).json();
        assert_eq!(json["rows"][0]["arrived"], 1, "{map}");
    }
}
