//! Teleports by the map screen, judged by the stand-in.

use std::time::Duration;

use gridpilot::geo::Point;
use serde_json::Value;

use crate::desk::{Process, wait_within};
use crate::regions::{FOGGED, LOCKED, MAPS, Regions};
use crate::rig::Rig;

/// How many teleports to make in all, in place of a few.
const COUNT_VARIABLE: &str = "GRIDPILOT_TELEPORTS";
/// Each round is a run of its own, on either map.
const STOPS_A_ROUND: usize = 5;

/// Runs a round whose stops are these teleport points.
fn visit(rig: &Rig, map: &str, stops: &[Point]) -> Process {
    let stops = stops
        .iter()
        .map(|it| format!("{{x = {}, z = {}, radius_m = 12}}", it.x, it.z));
    let round = format!(
        "map = '{map}'\nstop = [{}]",
        Vec::from_iter(stops).join(", ")
    );
    std::fs::write(rig.path("round.toml"), round).unwrap();
    rig.gridpilot(
        "round run round.toml --live --restart --set teleport.cost_m=15 --set teleport.timeout_s=90",
    )
}

/// The time that each teleport took, or `None` if it did not land, with random points and views.
fn teleport(width: u32, count: usize, stops_a_round: usize) -> Vec<Option<f64>> {
    let Regions { rig, points } =
        Regions::new(width, &format!("--random-views --seed {width}"), &[]);
    let (mut random, mut times) = (fastrand::Rng::with_seed(width.into()), Vec::new());
    for map in [1, 0].into_iter().cycle() {
        let mut stops = points[map].clone();
        stops.retain(|it| it.distance(rig.truth().position) > 30.0);
        random.shuffle(&mut stops);
        stops.truncate(stops_a_round.min(count - times.len()));
        if stops.is_empty() {
            break;
        }
        let mut round = visit(&rig, MAPS[map], &stops);
        let mut stops = stops.into_iter();
        let has_landed = stops.all(|stop| {
            let before = rig.truth().tally.teleports;
            wait_within(Duration::from_secs(120), "a landing or the bell", || {
                rig.truth().tally.teleports > before || round.stdout().contains("teleport_by_hand")
            });
            let truth = rig.truth();
            let has_landed = truth.map == map && truth.position.distance(stop) < 12.0;
            println!(
                "to {stop} on {}: {has_landed}, {:.1} s",
                MAPS[map], truth.tally.teleport_s
            );
            times.push(has_landed.then_some(truth.tally.teleport_s));
            has_landed
        });
        if has_landed {
            assert!(round.finish().0.success(), "{}", round.stdout());
        } else {
            println!("{}{}", round.stdout(), round.stderr());
        }
    }
    assert_eq!((rig.truth().tally.misclicks, rig.truth().strays), (0, 0));
    times
}

#[test]
#[ignore = "needs ../shared, a font, Xvfb, openbox and xdotool"]
fn it_teleports_to_random_points_of_two_maps_from_random_views() {
    let times = match std::env::var(COUNT_VARIABLE).map(|it| it.parse::<usize>().unwrap()) {
        Ok(count) => [1280, 2560]
            .map(|width| teleport(width, count / 2, STOPS_A_ROUND))
            .concat(),
        Err(_) => teleport(1280, 3, 2),
    };
    let mut landed = Vec::from_iter(times.iter().flatten().copied());
    landed.sort_by(f64::total_cmp);
    assert!(100 * landed.len() >= 99 * times.len(), "{times:?}");
    let [median, p90] = [50, 90].map(|percent| landed[landed.len() * percent / 100]);
    println!(
        "{} of {} landed: median {median:.1} s, P90 {p90:.1} s",
        landed.len(),
        times.len()
    );
}

#[test]
#[ignore = "needs ../shared, a font, Xvfb, openbox and xdotool"]
fn a_locked_point_is_marked_and_one_under_fog_is_left_to_the_player() {
    let Regions { rig, .. } = Regions::new(1280, "", &[]);
    let trip = rig.go(LOCKED, "");
    trip.says("has yet to be unlocked");
    rig.until("another point to be taken", |it| it.tally.teleports == 1);
    drop(trip);
    let (_, listed) = rig.gridpilot("teleport list --map map01").finish();
    let points = listed["teleports"].as_array().unwrap().iter();
    let locked = Vec::from_iter(points.filter(|it| it["locked"] == Value::Bool(true)));
    assert!(
        matches!(locked[..], [one] if one["name"] == "枢纽区 (-183, -44)"),
        "{locked:?}"
    );

    let trip = rig.go(FOGGED, "--set map_screen.sub_areas=[]");
    trip.says("It is left to you");
    let kept = || std::fs::read_dir(rig.path("data/frames")).is_ok_and(|it| it.count() > 0);
    crate::desk::wait_until("the frame to be kept", kept);
    assert_eq!(
        (rig.truth().tally.teleports, rig.truth().tally.misclicks),
        (1, 0)
    );
}

#[test]
#[ignore = "needs ../shared, a font, Xvfb, openbox and xdotool"]
fn a_pause_lets_go_of_the_mouse_button_and_the_teleport_goes_on_after_it() {
    let Regions { rig, .. } = Regions::new(1280, "", &[]);
    let goal = Point::new(-153.0, -481.0);
    let trip = rig.go(goal, "--set input.tap_ms=300");
    rig.until("the button to be down", |it| {
        it.down.contains(&"click".into())
    });
    rig.xdotool("key F10");
    trip.says("Paused");
    rig.until_let_go();
    assert!(rig.truth().map_is_open);
    rig.xdotool("key F10");
    trip.says("Teleported to");
    assert!(rig.truth().position.distance(goal) < 25.0);
}
