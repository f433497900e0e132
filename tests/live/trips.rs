//! Trips, judged by where the stand-in says that the character is.

use gridpilot::geo::Point;

use crate::rig::{Rig, shared};

const NO_PICTURES: &str = "--set live.map_dir=none";

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn ten_trips_in_ten_arrive_and_one_is_by_zip_line() {
    let rig = Rig::new("10,10", "--set simulator.yaw_gain=1.3");
    let trips = [
        (22.0, 14.0, ""),
        (38.0, 12.0, NO_PICTURES),
        (44.0, 24.0, ""),
        (24.0, 30.0, ""),
        (22.0, 42.0, NO_PICTURES),
        (37.0, 34.0, "--set live.capture=monitor"),
        (44.0, 22.0, NO_PICTURES),
        (96.0, 28.0, ""),
        (108.0, 20.0, NO_PICTURES),
        (104.0, 32.0, ""),
    ];
    for (x, z, settings) in trips {
        let goal = Point::new(x, z);
        rig.assert_arrives(
            rig.go(goal, &format!("--marks marks.json {settings}")),
            goal,
        );
    }
    assert_eq!(rig.truth().rides, 1);
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn it_arrives_with_the_feed_off_through_a_move_and_a_resize() {
    let (rig, goal) = (Rig::new("8,30", ""), Point::new(42.0, 12.0));
    let trip = rig.go(goal, "--set feed.enabled=false");
    rig.until_running();
    rig.game_window("windowmove 20 60 windowsize 1600 900");
    rig.assert_arrives(trip, goal);
}

#[test]
#[ignore = "needs ../shared, Xvfb, openbox and xdotool"]
fn it_arrives_by_a_real_map_picture_alone() {
    let picture = shared("endfield/maps/map01.png");
    let rig = Rig::new("10,50", &format!("--map-image {}", picture.display()));
    let goal = Point::new(28.0, 66.0);
    rig.assert_arrives(rig.go(goal, "--set feed.enabled=false"), goal);
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn a_rack_beside_a_pole_is_boarded_by_its_own_row_and_a_stray_menu_is_closed() {
    let rig = Rig::new("44,22", "--fault power_pole --fault stray_menu");
    rig.game_window("windowmove 120 90");
    let goal = Point::new(90.0, 36.0);
    let trip = rig.go(goal, "--marks marks.json");
    trip.says("closing it");
    trip.says("Rode to the rack");
    rig.assert_arrives(trip, goal);
    assert_eq!((rig.truth().rides, rig.truth().strays), (1, 0));
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn a_round_is_recorded_by_playing_and_then_run_with_no_grid() {
    let rig = Rig::new("30,70", "");
    let mut recorder = rig.gridpilot("serve --live --listen 127.0.0.1:0");
    recorder.says("Now on the map");
    crate::desk::wait_until("the recording to begin", || {
        rig.xdotool("key F11 sleep 1");
        recorder.stderr().contains("Recording a round")
    });
    let mut stops = Vec::new();
    for key in ["w", "d"] {
        let from = rig.truth().position;
        rig.xdotool(&format!("keydown {key}"));
        rig.until("a few steps", |truth| truth.position.distance(from) > 8.0);
        rig.xdotool(&format!("keyup {key}"));
        stops.push(rig.until_let_go());
        rig.xdotool("sleep 1 key F3");
        recorder.says(&format!("Marked stop {}", stops.len()));
    }
    rig.xdotool("key F11");
    recorder.says("Recorded the round");
    recorder.signal("TERM");
    recorder.finish();

    std::fs::rename(
        rig.path("data/rounds/recorded-1.toml"),
        rig.path("mine.toml"),
    )
    .unwrap();
    (["data", "grids"].iter()).for_each(|it| std::fs::remove_dir_all(rig.path(it)).unwrap());
    let mut round = rig.gridpilot("round run mine.toml --live");
    rig.until("the first stop", |truth| {
        truth.position.distance(stops[0]) < 3.0
    });

    assert!(round.finish().0.success(), "{}", round.stderr());
    assert!(rig.until_let_go().distance(stops[1]) < 3.0);
}
