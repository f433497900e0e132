//! The console, in a pseudo-terminal.

use crate::support::Sandbox;
use crate::terminal::{CTRL_C, ESC, Terminal};

/// What the first screen says to type.
fn suggested_target(terminal: &Terminal) -> String {
    let screen = terminal.sees("and press Enter").screen().contents();
    let (_, after) = screen.split_once("Type ").unwrap();
    after.split_once(" and press").unwrap().0.to_owned()
}

/// Two rooms of 20 by 12 with no door between them.
fn two_rooms(sandbox: &Sandbox) {
    let row = format!("{0}{1}{0}\n", ".".repeat(20), "@".repeat(40));
    sandbox.write(
        "rooms.map",
        format!("type octile\nheight 12\nwidth 80\nmap\n{}", row.repeat(12)),
    );
}

#[test]
fn a_newcomer_types_the_target_pauses_resumes_and_arrives() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::open(&sandbox, &[]);
    terminal
        .enter(&suggested_target(&terminal))
        .sees("keys: forward")
        .sees(" left");
    terminal.press(" ").sees("Paused").sees("no key held");
    terminal
        .enter("speed 16")
        .sees("SIMULATOR ×16")
        .sees("Paused");
    terminal
        .press(" ")
        .sees("Resumed")
        .sees("Arrived")
        .sees("walking ");
    terminal.press(CTRL_C);
    assert_eq!(terminal.ends(), 0);
}

#[test]
fn a_new_target_replaces_the_old_and_esc_stops() {
    let sandbox = Sandbox::new();
    let terminal = Terminal::open(&sandbox, &[]);
    terminal.sees("Ready").enter("forest").sees("keys: forward");
    terminal
        .enter("x=-165 z=-125")
        .sees("Going to -165.0, -125.0 instead");
    terminal.press(ESC).sees("Cancelled").sees("no key held");
}

#[test]
fn a_long_unbracketed_paste_does_not_hold_up_esc() {
    let sandbox = Sandbox::new();
    let terminal = Terminal::open(&sandbox, &[]);
    terminal.sees("Ready").enter("forest").sees("keys: forward");
    terminal.press(&format!("{}\x15the end", "x".repeat(2500)));
    terminal.sees("the end").press(ESC).sees("Esc stop");
    terminal.press(ESC).sees("Cancelled");
}

#[test]
fn a_mistyped_target_and_an_unreachable_goal_are_explained() {
    let sandbox = Sandbox::new();
    two_rooms(&sandbox);
    let terminal = Terminal::open(&sandbox, &["--grid", "rooms.map", "--from", "3,6"]);
    terminal
        .sees("Ready")
        .enter("12, 3o")
        .sees("\"3o\" is not a number");
    terminal
        .enter("speed 8")
        .enter("75, 6")
        .sees("No route")
        .sees("[unreachable] Nothing connects")
        .sees("► FAILED")
        .sees("Ctrl+N go to 19.5");
    terminal.press("\x0e").sees("Arrived");
    terminal
        .enter("900, 6")
        .sees("off the map, which spans 0.0, 0.0 to 80.0, 12.0");
}

#[test]
fn a_broken_grid_is_shown_and_the_game_is_left_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("broken.grid.npz", "PK this is no grid");
    let mut terminal = Terminal::open(&sandbox, &["--grid", "broken.grid.npz", "--live"]);
    terminal
        .sees("Could not start as asked")
        .sees("broken.grid.npz")
        .sees("SIMULATOR");
    terminal.enter("").enter("farm").sees("keys: forward");
    terminal.press(CTRL_C);
    assert_eq!(terminal.ends(), 2);
    terminal.sees("error: broken.grid.npz");
}

#[test]
fn a_bad_setting_is_shown_and_the_console_stays_up() {
    for (toml, words) in [
        ("[planner]\nmargin = 900\n", "planner.margin is 900"),
        ("[console_keys]\npause = \"f1\"\n", "both use F1"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("config.toml", toml);
        let terminal = Terminal::open(&sandbox, &["--live"]);
        terminal
            .sees(words)
            .sees("SIMULATOR")
            .enter("farm")
            .sees("keys: forward");
    }
}

#[test]
fn with_no_terminal_it_says_to_use_go() {
    Sandbox::new()
        .run_line("")
        .refused(&["terminal", "gridpilot go"]);
}

#[test]
fn plan_only_previews_and_hovering_shows_a_route() {
    let sandbox = Sandbox::new();
    let terminal = Terminal::open(&sandbox, &[]);
    terminal
        .sees("Ready")
        .press("\x1b[<35;30;8M")
        .sees(" m, about ");
    terminal
        .enter("plan on")
        .enter("island")
        .sees("PLAN ONLY")
        .sees("Preview")
        .sees("Only a zip line leads there");
    assert!(terminal.screen().contents().contains("no key held"));
}

#[test]
fn places_rounds_keep_outs_and_the_brush_outlast_the_console() {
    let sandbox = Sandbox::new();
    two_rooms(&sandbox);
    sandbox.write("spots.csv", "name,x,z\n井,17,3\nhut,3,9\n");
    let args = ["--grid", "rooms.map", "--from", "3,3"];
    let mut terminal = Terminal::open(&sandbox, &args);
    terminal
        .sees("Ready")
        .enter("place import spots.csv")
        .sees("new: 2");
    terminal
        .enter("round add daily *")
        .sees("Stops in daily: 2");
    terminal
        .enter("round order daily")
        .sees("Ordered \"daily\"");
    terminal.enter("keep-out rect 8,0 13,5").sees("╳╳╳");
    terminal.enter("brush free 3 at 40,6").enter("quit");
    assert_eq!(terminal.ends(), 0);

    let terminal = Terminal::open(&sandbox, &args);
    terminal
        .sees("╳╳╳")
        .enter("export painted")
        .sees("Saved the learned map");
    terminal.enter("export painted").sees("exists");
    terminal
        .enter("speed 16")
        .enter("round run daily")
        .sees("2 visited, 0 skipped");
    let plan = "plan --grid painted.grid.npz --from 39,6 --to 41,6 --json";
    assert_eq!(sandbox.run_line(plan).exits(0).json()["goal_snap_m"], 0.0);
}

#[test]
fn the_operator_can_make_trouble_and_watch_it_cope() {
    let sandbox = Sandbox::new();
    let terminal = Terminal::open(&sandbox, &[]);
    terminal.sees("Ready").enter("farm").sees("keys: forward");
    terminal
        .enter("fault drop_out:seconds=10")
        .sees("► WAIT_POSE");
    terminal.enter("conditions yaw_gain=1.5").sees("Changed");
    terminal.enter("shove").enter("speed 16").sees("Arrived");
}

#[test]
fn a_scenario_sets_out_by_itself_and_leaves_nothing_behind() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "fence.toml",
        include_str!("../scenarios/fence-gap-left.toml"),
    );
    let terminal = Terminal::open(&sandbox, &["--scenario", "fence.toml", "--speed", "16"]);
    terminal.sees("Arrived").until("the fence", |screen| {
        screen.contents().matches('×').count() > 10
    });
    assert!(!terminal.screen().contents().contains("Warning"));
    assert!(!sandbox.path("data").exists());
}

#[test]
fn a_recording_plays_steps_and_seeks() {
    let sandbox = Sandbox::new();
    sandbox
        .run_line("go --to 72,84 --record trip.jsonl")
        .exits(0);
    sandbox
        .run_line("replay trip.jsonl")
        .refused(&["terminal", "--check"]);
    let mut terminal = Terminal::open(&sandbox, &["replay", "trip.jsonl"]);
    terminal
        .sees("REPLAY")
        .sees("Playing")
        .press(" ")
        .sees("Held");
    terminal.press("\t").sees("Nothing went wrong");
    terminal.press("\x1b[F").sees("Arrived");
    terminal.press("\x1b[H").sees("tick 1 ");
    assert!(!terminal.screen().contents().contains("Arrived"));
    terminal.press("\x1b[C\x1b[C\x1b[C\x1b[D").sees("tick 3 ");
    terminal.press("\x1b[A").sees(" 5.10 of");
    terminal.press("q");
    assert_eq!(terminal.ends(), 0);
}

#[test]
fn the_last_trip_is_replayed_inside_the_console_and_a_key_finds_its_problem() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "fence.toml",
        include_str!("../scenarios/fence-gap-left.toml"),
    );
    let terminal = Terminal::open(&sandbox, &["--scenario", "fence.toml", "--speed", "16"]);
    terminal.sees("Arrived");
    terminal.enter("replay list").sees("trip-00001");
    terminal.enter("").sees("REPLAY").sees("✗");
    terminal.press("\t").sees("Held").sees("► STUCK");
    terminal.press(ESC).sees("SIMULATOR").sees("Arrived · ");
}

#[test]
fn the_maps_beside_it_are_offered_and_opened_and_a_broken_one_changes_nothing() {
    let sandbox = Sandbox::new();
    two_rooms(&sandbox);
    std::fs::create_dir(sandbox.path("grids")).unwrap();
    let import = "grid import rooms.map grids/rooms_4.grid.npz";
    sandbox.run_line(import).exits(0);
    sandbox.write("grids/wreck_4.grid.npz", "PK this is no grid");
    let terminal = Terminal::open(&sandbox, &[]);
    terminal.sees("► rooms").sees("wreck").enter("");
    terminal.sees("Now on the map rooms").enter("speed 16");
    terminal.enter("map open wreck").sees("wreck_4.grid.npz");
    let target = suggested_target(&terminal);
    terminal.enter(&target).sees("Arrived").sees(" rooms ");
    terminal.enter("地图 打开 demo").sees("Now on the map demo");
    terminal.enter("farm").sees("ending at 7");
}

#[test]
fn a_round_is_recorded_by_typed_commands_and_its_time_is_forecast() {
    let sandbox = Sandbox::new();
    let terminal = Terminal::open(&sandbox, &[]);
    terminal
        .sees("Ready")
        .enter("round record walk")
        .sees("REC 0");
    terminal.enter("speed 16").enter("farm").sees("Arrived");
    terminal.enter("round mark").sees("REC 1");
    terminal
        .enter("round record")
        .sees("Recorded the round \"walk\"");
    terminal
        .enter("round add walk forest")
        .sees("Stops in walk: 2");
    terminal
        .enter("round set walk 1 wait=3000")
        .sees("wait 3000 s");
    terminal
        .enter("round run walk")
        .sees("At the stop")
        .sees(" min left");
    terminal.enter("round skip").sees("2 visited, 0 skipped");
}

#[test]
fn a_storm_of_resizes_down_to_one_character_is_survived() {
    let sandbox = Sandbox::new();
    let terminal = Terminal::open(&sandbox, &[]);
    terminal.sees("Ready").enter("speed 8").enter("farm");
    for step in 0..300 {
        terminal.resize(1 + step * 7 % 100, 1 + step % 30);
        std::thread::sleep(std::time::Duration::from_millis(if step % 30 == 0 {
            60
        } else {
            1
        }));
    }
    terminal.resize(100, 30);
    terminal.sees("Arrived");
}

#[cfg(unix)]
#[test]
fn the_locale_and_no_color_are_obeyed() {
    let sandbox = Sandbox::new();
    let terminal =
        Terminal::open_with(&sandbox, &[], &[("LANG", "zh_CN.UTF-8"), ("NO_COLOR", "1")]);
    terminal
        .sees("就绪")
        .enter("speed 16")
        .enter("农场")
        .sees("已规划")
        .sees("已到达");
    terminal.until("a straight border and no colour", |screen| {
        let cell = |row, column| screen.cell(row, column).unwrap();
        let plain =
            |cell: &vt100::Cell| [cell.fgcolor(), cell.bgcolor()] == [vt100::Color::Default; 2];
        (1..27).all(|row| {
            "│┤".contains(cell(row, 99).contents())
                && cell(row, 99).has_contents()
                && (0..100).all(|column| plain(cell(row, column)))
        })
    });
}

#[cfg(unix)]
#[test]
fn a_signal_in_mid_trip_gives_the_terminal_back() {
    for signal in ["TERM", "INT", "HUP"] {
        let sandbox = Sandbox::new();
        let mut terminal = Terminal::open(&sandbox, &[]);
        terminal.sees("Ready").enter("farm").sees("keys: forward");
        assert!(terminal.screen().alternate_screen());
        terminal.signal(signal);
        terminal.ends();
    }
    let sandbox = Sandbox::new();
    sandbox
        .run_line("go --to 72,84 --record trip.jsonl")
        .exits(0);
    let mut terminal = Terminal::open(&sandbox, &["replay", "trip.jsonl"]);
    terminal.sees("REPLAY").signal("TERM");
    terminal.ends();
}

#[test]
fn standing_beside_a_trail_does_not_cut_the_character_off_from_it() {
    let sandbox = Sandbox::new();
    let (unknown, free) = (vec![0; 40], vec![1; 40]);
    let mut cells = vec![unknown; 12];
    cells[6..9].fill(free);
    let meta =
        serde_json::json!({"magic": "okef-nav-grid", "schema_version": 2, "origin": [0, 0, 0]});
    let grid = serde_json::json!({"meta": meta, "cells": cells});
    sandbox.write("trail.json", grid.to_string());
    let arguments = "--grid trail.json --from 3.5,1.5 --record trip.jsonl";
    let mut terminal = Terminal::open(&sandbox, &Vec::from_iter(arguments.split(' ')));
    terminal.sees("Learned").enter("speed 8");
    terminal.enter("35, 7.5").sees("Arrived").press(CTRL_C);
    terminal.ends();
    assert!(sandbox.read("trip.jsonl").contains("\"amendments\":[["));
    sandbox.run_line("replay trip.jsonl --check").exits(0);
}

#[cfg(unix)]
#[test]
fn a_console_that_must_be_ended_by_force_still_gives_the_terminal_back() {
    let sandbox = Sandbox::new();
    let [_, (_, data)] = sandbox.env();
    let learned = data.join("maps/demo/simulator");
    std::fs::create_dir_all(&learned).unwrap();
    let lock = std::fs::File::create(learned.join(".overlay.json.lock")).unwrap();
    lock.lock().unwrap();
    let mut terminal = Terminal::open(&sandbox, &[]);
    terminal
        .sees("Ready")
        .press("undo\rplace add home\r")
        .sees("home is at");
    terminal.signal("TERM");
    terminal.ends();
}
