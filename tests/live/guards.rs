//! Every way out leaves no key down, as the stand-in sees it.

use std::time::Duration;

use gridpilot::geo::Point;

use crate::desk::Process;
use crate::rig::Rig;

/// Far enough that no trip gets there before it is broken off.
const FAR: Point = Point::new(10.0, 95.0);

fn running(variables: &str) -> (Rig, Process) {
    let rig = Rig::new("10,5", "");
    let trip = rig.gridpilot(&format!("{variables} go --live --to {},{}", FAR.x, FAR.z));
    rig.until_running();
    (rig, trip)
}

/// Asserts that the keys come up short of the goal, and stay up.
#[track_caller]
fn assert_let_go(rig: &Rig) {
    let stopped_at = rig.until_let_go();
    assert!(stopped_at.distance(FAR) > 10.0, "it ran on to {stopped_at}");
    std::thread::sleep(Duration::from_millis(700));
    let truth = rig.truth();
    assert!(
        truth.down.is_empty() && truth.position == stopped_at,
        "{truth:?}"
    );
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn losing_the_focus_pauses_and_sends_nothing_to_the_other_window() {
    let (rig, mut trip) = running("");
    let _other = rig.open_other_window();
    rig.until("the focus to go", |truth| !truth.focused);
    rig.until_let_go();
    // Input that was on its way as the focus went is counted with what came after.
    let strays = rig.truth().strays;
    assert_let_go(&rig);
    assert_eq!(rig.truth().strays, strays);
    assert!(trip.is_running());

    rig.game_window("windowactivate --sync");
    assert_let_go(&rig);
    rig.xdotool("key F10");
    rig.until_running();
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn a_trip_starts_when_the_game_comes_to_the_front() {
    let (rig, goal) = (Rig::new("10,5", ""), Point::new(10.0, 20.0));
    let _other = rig.open_other_window();
    rig.until("the focus to go", |truth| !truth.focused);
    let trip = rig.go(goal, "");
    trip.says("not in front");
    rig.game_window("windowminimize --sync");
    trip.says("minimised");
    let truth = rig.truth();
    assert_eq!((truth.strays, truth.position), (0, Point::new(10.0, 5.0)));
    rig.game_window("windowactivate --sync");
    rig.assert_arrives(trip, goal);
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn controls_and_hotkeys_can_be_rebound() {
    let rig = Rig::new("30,70", "");
    let mut trip = rig.go(
        FAR,
        "--set input.forward=a --set input.left=w --set input.stop_hotkey=end",
    );
    rig.until("A to be down", |truth| truth.down.contains(&"left".into()));
    rig.xdotool("key End");
    assert_eq!(trip.finish().1["result"], "cancelled");
    rig.until_let_go();
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn the_hotkeys_pause_resume_and_stop() {
    let (rig, mut trip) = running("");
    rig.xdotool("key F10");
    assert_let_go(&rig);
    rig.xdotool("key F10");
    rig.until_running();
    rig.xdotool("key F12");
    let (status, summary) = trip.finish();
    assert_eq!(
        (status.code(), &summary["result"]),
        (Some(1), &"cancelled".into())
    );
    assert_let_go(&rig);
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn a_signal_leaves_no_key_down() {
    for signal in ["TERM", "INT", "HUP", "KILL"] {
        let (rig, mut trip) = running("");
        trip.signal(signal);
        assert!(!trip.finish().0.success(), "{signal}");
        assert_let_go(&rig);
    }
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn a_key_that_the_player_holds_as_a_run_ends_stays_down() {
    let (rig, mut trip) = running("");
    rig.xdotool("key F10");
    assert_let_go(&rig);
    rig.xdotool("keydown a key F12");
    trip.finish();
    std::thread::sleep(Duration::from_millis(700));
    assert_eq!(rig.truth().down, ["left"]);
}

#[test]
#[cfg(debug_assertions)]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn a_panic_leaves_no_key_down() {
    let (rig, mut trip) = running("GRIDPILOT_SABOTAGE=panic");
    assert!(!trip.finish().0.success());
    trip.says("asked for a panic");
    assert_let_go(&rig);
}

#[test]
#[cfg(debug_assertions)]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn the_watchdog_releases_the_keys_of_a_hung_tick() {
    let (rig, mut trip) = running("GRIDPILOT_SABOTAGE=hang");
    trip.says("asked for a hang");
    assert_let_go(&rig);
    assert!(trip.is_running());
}

#[test]
#[cfg(debug_assertions)]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn ctrl_c_leaves_a_console_whose_tick_has_hung() {
    use std::io::{Read, Write};

    let rig = Rig::new("10,5", "");
    let plain = rig.command(crate::desk::BINARY);
    let mut command = portable_pty::CommandBuilder::new(plain.get_program());
    command.arg("--live");
    command.cwd(plain.get_current_dir().unwrap());
    command.env("GRIDPILOT_SABOTAGE", "hang");
    for (name, value) in plain.get_envs() {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        }
    }
    let pty = portable_pty::native_pty_system()
        .openpty(Default::default())
        .unwrap();
    let mut console = pty.slave.spawn_command(command).unwrap();
    let mut screen = pty.master.try_clone_reader().unwrap();
    screen.read_exact(&mut [0; 256]).unwrap();
    std::thread::spawn(move || std::io::copy(&mut screen, &mut std::io::sink()));
    let mut keys = pty.master.take_writer().unwrap();
    write!(keys, "{},{}\r", FAR.x, FAR.z).unwrap();
    rig.until_running();
    assert_let_go(&rig);
    keys.write_all(b"\x03").unwrap();
    crate::desk::wait_until("the console to end", || {
        console.try_wait().unwrap().is_some()
    });
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn a_run_releases_what_another_left_down() {
    let rig = Rig::new("10,5", "");
    rig.xdotool("keydown w mousedown 3");
    rig.until("the keys to be down", |truth| {
        truth.down.contains(&"dismount".into())
    });
    rig.gridpilot("doctor --wait 0").finish();
    assert_let_go(&rig);
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn a_bad_picture_stops_the_character_and_is_named() {
    let (rig, trip) = running("");
    for (showing, complaint) in [
        ("frozen", "is frozen"),
        ("black", "is black"),
        ("menu", "No minimap"),
    ] {
        rig.show(showing);
        trip.says(complaint);
        assert_let_go(&rig);
        rig.show("world");
        rig.until_running();
    }
}
