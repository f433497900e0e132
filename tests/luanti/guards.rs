//! All that works live, on level ground; and what is said when the game is not ready.

use std::net::TcpListener;
use std::process::Stdio;
use std::thread::sleep;
use std::time::Duration;

use gridpilot::geo::{Point, Point3};
use gridpilot::grid::{Grid, Meta};
use serde_json::{Value, json};
use tungstenite::client::IntoClientRequest;

use crate::desk::{Desk, Process, wait_until};
use crate::game::Game;

const FLAT: &str =
    "mg_name = flat\nmg_flags = nocaves,nodungeons,nodecorations,nobiomes,noores,light";
/// The top of that ground.
const FEET_M: f64 = 8.5;
const FAR: Point = Point::new(0.0, 2000.0);

fn on_the_plain() -> Game {
    let game = Game::new(1, FLAT);
    game.put([0.0, FEET_M, 0.0], 90.0);
    game
}

impl Game {
    fn until_walking(&self) {
        self.until("a walk", |truth| truth.pressed && truth.speed > 3.0);
    }

    fn build(&self, node: &str, low: [i32; 3], high: [i32; 3]) {
        self.order(json!({"order": "build", "node": node, "low": low, "high": high}));
    }

    /// Asserts that a trip fails with `words` for its cause, and that no key went down meanwhile.
    #[track_caller]
    fn assert_refuses(&self, words: &str) {
        let keys = self.watch_keys();
        let (status, summary) = self.go(FAR, "--set nav.pose_timeout_s=2.5").finish();
        assert_eq!(
            (status.code(), &summary["reason"]),
            (Some(1), &json!("pose_timeout"))
        );
        assert!(
            summary["detail"].as_str().unwrap().contains(words),
            "{summary}"
        );
        assert_eq!(keys.presses(), 0);
    }

    fn doctor(&self, more: &str) -> (Vec<String>, Value) {
        let (_, report) = self.gridpilot(&format!("doctor --wait 2 {more}")).finish();
        let checks = report["checks"].as_array().unwrap().iter();
        let failed = checks.filter(|check| check["verdict"] == "failed");
        (
            failed
                .map(|check| check["name"].as_str().unwrap().to_owned())
                .collect(),
            report,
        )
    }

    /// Hears every press on the display, since a paused or a dead game keeps no record.
    fn watch_keys(&self) -> KeyWatch {
        let log = self.path("keys.out");
        let mut command = self.command("stdbuf");
        command.args("-oL xinput test-xi2 --root".split(' '));
        command.stdout(std::fs::File::create(&log).unwrap());
        let process = Process::start(&mut command, log.clone());
        wait_until("xinput", || log.metadata().unwrap().len() > 0);
        KeyWatch {
            _process: process,
            log,
        }
    }
}

struct KeyWatch {
    _process: Process,
    log: std::path::PathBuf,
}

impl KeyWatch {
    fn presses(&self) -> usize {
        let log = std::fs::read_to_string(&self.log).unwrap();
        ["(RawKeyPress)", "(RawButtonPress)", "(RawMotion)"]
            .iter()
            .map(|kind| log.matches(kind).count())
            .sum()
    }
}

#[test]
#[ignore = "needs Luanti and Xvfb; run .ci/luanti"]
fn a_game_that_is_not_ready_is_named_and_nothing_is_pressed() {
    let mut game = Game::unstarted(1, FLAT);
    game.assert_refuses("no gridpilot mod");
    assert_eq!(game.doctor("").0, ["window", "mod"]);
    game.install_mod();
    game.assert_refuses("The window of minetest is not open");
    game.start();
    game.put([0.0, FEET_M, 0.0], 0.0);
    assert_eq!(game.doctor("").0, [""; 0]);

    for (key, words) in [
        ("i", "A menu is open"),
        ("t", "A menu is open"),
        ("Escape", "paused"),
    ] {
        let keys = game.watch_keys();
        game.xdotool(&format!("key --delay 200 {key}"));
        sleep(Duration::from_millis(500));
        assert!(keys.presses() > 0);
        drop(keys);
        game.assert_refuses(words);
        game.xdotool("key --delay 200 Escape");
    }
    game.until_let_go();
    game.process.as_ref().unwrap().signal("STOP");
    game.assert_refuses("The pose file is stale");
    game.process.as_ref().unwrap().signal("CONT");
}

#[test]
#[ignore = "needs Luanti and Xvfb; run .ci/luanti"]
fn hotkeys_menus_and_other_windows_release_the_keys() {
    let game = on_the_plain();
    let mut trip = game.go(FAR, "");
    game.until_walking();
    for (stops, resumes) in [("F6", "F6"), ("i", "Escape"), ("Escape", "Escape")] {
        game.xdotool(&format!("key --delay 200 {stops}"));
        sleep(Duration::from_millis(300));
        let keys = game.watch_keys();
        sleep(Duration::from_secs(1));
        assert_eq!(keys.presses(), 0, "after {stops}");
        if stops != "Escape" {
            game.until_let_go();
        }
        let before = game.truth().position;
        game.xdotool(&format!("key --delay 200 {resumes}"));
        game.until("the trip to go on", |truth| {
            truth.position.z > before.z + 3.0
        });
    }

    let other = game.open_other_window();
    trip.says("lost the focus");
    game.until_let_go();
    drop(other);
    game.xdotool("search --class Minetest windowactivate --sync key F6");
    game.until_walking();
    game.xdotool("key F12");
    assert_eq!(trip.finish().1["reason"], "stopped");
    game.until_let_go();
}

#[test]
#[ignore = "needs Luanti and Xvfb; run .ci/luanti"]
fn a_round_keeps_out_of_keep_outs_and_of_lava_that_comes_on_the_way() {
    let game = on_the_plain();
    for line in [
        "keep-out add --from -30,4 --to 3,8",
        "round new tour --at 0,14 --at 0,44",
    ] {
        assert!(game.gridpilot(line).finish().0.success(), "{line}");
    }
    let mut round = game.gridpilot("round run tour --live");
    game.until("the keep-out", |truth| truth.position.z > 6.0);
    assert!(game.truth().position.x > 3.0);
    game.build("default:lava_source", [-12, 8, 34], [6, 8, 36]);
    assert!(round.finish().0.success());
    assert!(game.until_let_go().distance(Point::new(0.0, 44.0)) <= 2.0);
    assert_eq!(game.truth().harm, 0.0);
}

#[test]
#[ignore = "needs Luanti and Xvfb; run .ci/luanti"]
fn doctor_measures_the_game_and_the_api_drives_it() {
    let game = on_the_plain();
    let measured = &game.doctor("--measure").1["measured"];
    for (figure, actual) in [("degrees_per_count", 0.2), ("run_speed", 4.0)] {
        assert!(
            (measured[figure].as_f64().unwrap() / actual - 1.0).abs() < 0.08,
            "{measured}"
        );
    }

    let address = TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap();
    let _server = game.gridpilot(&format!("serve --live --listen {address}"));
    let token = game.path("data/api-token");
    wait_until("the API", || token.exists());
    let mut curl = game.command("curl");
    curl.args([
        "--silent",
        "--fail",
        "--noproxy",
        "*",
        "--retry",
        "5",
        "--retry-connrefused",
    ]);
    curl.args([
        "--oauth2-bearer",
        std::fs::read_to_string(token).unwrap().trim(),
    ]);
    curl.args([
        "--json",
        r#"{"to": [15, 0]}"#,
        &format!("http://{address}/v1/go"),
    ]);
    assert!(curl.stdout(Stdio::null()).status().unwrap().success());
    game.until("the goal", |truth| {
        truth.position.distance(Point::new(15.0, 0.0)) < 2.0
    });
    game.until_let_go();
}

#[test]
#[ignore = "needs Luanti and Xvfb; run .ci/luanti"]
fn from_the_bed_of_a_pond_it_swims_out_and_stops_on_ice() {
    let game = on_the_plain();
    game.build("default:water_source", [4, 5, -4], [12, 8, 4]);
    game.build("default:ice", [14, 8, -20], [40, 8, 20]);
    game.put([8.0, 4.5, 0.0], 0.0);
    let goal = Point::new(25.0, 0.0);
    assert_eq!(game.go(goal, "").finish().1["result"], "arrived");
    assert!(game.until_let_go().distance(goal) <= 2.0);
    assert_eq!(game.truth().harm, 0.0);
}

/// Luanti as a game that gridpilot has never heard of: a profile, a grid, and a program that relays its pose.
#[test]
#[ignore = "needs Luanti and Xvfb; run .ci/luanti"]
fn a_users_own_profile_and_relay_drive_a_game() {
    let game = on_the_plain();
    let address = TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap();
    let profile = format!(
        "version = 1\n\
         game = {{ view = 'first_person', sprint = 'none', walk = 'none', pose = 'feed' }}\n\
         live = {{ process = 'minetest', needs_admin = false }}\n\
         feed = {{ origins = ['blocks'], port = {} }}\n\
         movement.run_speed = 4.5\n\
         turn = {{ degrees_per_count = 0.15, max_counts = 200 }}\n",
        address.port()
    );
    std::fs::write(game.path("blocks.toml"), profile).unwrap();
    let mut meta = Meta::default();
    meta.origin = Point3::new(-30.0, 0.0, -30.0);
    let grid = Grid::new(60, 60, vec![1; 3600], meta).unwrap();
    grid.save(game.path("plain.grid.npz")).unwrap();

    let mut trip = Desk::gridpilot(
        &game,
        "go --live --game blocks.toml --grid plain.grid.npz --to 12,9",
    );
    trip.says("No pose is coming to port");
    let mut request = format!("ws://{address}").into_client_request().unwrap();
    request
        .headers_mut()
        .insert("Origin", "blocks".parse().unwrap());
    let (mut socket, _) = tungstenite::connect(request).unwrap();
    let (file, mut sent_at) = (game.path("world/gridpilot/pose.json"), None);
    while trip.is_running() {
        let written_at = file.metadata().unwrap().modified().ok();
        if std::mem::replace(&mut sent_at, written_at) != written_at {
            // It fails only once the trip has ended.
            let _ = socket.send(std::fs::read_to_string(&file).unwrap().into());
        }
        sleep(Duration::from_millis(5));
    }
    assert_eq!(trip.finish().1["result"], "arrived");
    assert!(game.until_let_go().distance(Point::new(12.0, 9.0)) <= 2.0);
}
