//! Trips over hills, into caves and houses, up ladders and over water, judged by the game.
//!
//! `LUANTI_SEEDS` lists the worlds and `LUANTI_TRIPS` is how many trips are made in each.
//! `LUANTI_SITES` is how many there are of each of a door, a ladder and a canal, in the first.
//! `LUANTI_KEEP` names a folder for their recordings.

use std::env;
use std::path::Path;
use std::time::{Duration, Instant};

use serde_json::json;

use crate::errors;
use crate::game::{BY_SCREEN, Game};
use crate::trips::{Kind, Trip, typed};

const GOAL_RADIUS_M: f64 = 2.0;
/// On a hillside the ground within that radius may be this much higher or lower. No storey is so near.
const GOAL_HEIGHT_M: f64 = 2.5;
const WALKING_SPEED: f64 = 4.0;
/// A trip that takes longer has failed.
const LONGEST: Duration = Duration::from_secs(150);

struct Outcome {
    is_claimed: bool,
    is_there: bool,
    harm: f64,
    /// The time, over that of walking the game's route, and of walking in a straight line.
    paces: [f64; 2],
    /// Of the heading and of the position, by the screen.
    errors: [Vec<f64>; 2],
}

fn setting(name: &str, usual: &str) -> String {
    env::var(name).unwrap_or_else(|_| usual.into())
}

fn worlds(profile: &'static str) -> impl Iterator<Item = (u64, Game)> {
    let seeds = Vec::from_iter(
        setting("LUANTI_SEEDS", "1")
            .split_whitespace()
            .map(|it| it.parse().unwrap()),
    );
    seeds.into_iter().map(move |seed| {
        let mut game = Game::unstarted(seed, "");
        game.profile = profile;
        game.install_mod();
        game.start();
        (seed, game)
    })
}

fn make(game: &Game, trip: &Trip, name: &str) -> Outcome {
    game.put(trip.from, trip.facing);
    let door = || {
        trip.door
            .map(|at| game.order(json!({"order": "node", "at": at})))
    };
    let (shut, watch) = (door(), || game.order(json!({"order": "watch"})));
    watch();
    let before = game.truth();
    let began = Instant::now();
    let mut run = game.gridpilot(&format!(
        "go --live --to {} --record trip.jsonl",
        typed(trip.to)
    ));
    while run.is_running() && began.elapsed() < LONGEST {
        std::thread::sleep(Duration::from_millis(10));
    }
    let time_s = began.elapsed().as_secs_f64();
    if run.is_running() {
        run.signal("TERM");
    }
    let (_, summary) = run.finish();
    let error_m = game.until_let_go().distance(trip.to.ground());
    let above_m = game.truth().y - trip.to.y;
    let harm = game.truth().harm - before.harm;
    let straight_m = before.position.distance(trip.to.ground());
    let paces = [trip.route_m, straight_m].map(|metres| time_s * WALKING_SPEED / metres);
    println!(
        "{name}: {straight_m:.0} m apart, {:.0} m and {:.0} m up by find_path{}; \
         {} {error_m:.1} m off and {above_m:.1} m above after {time_s:.1} s, paces {paces:.2?}; \
         {} recoveries, {} replans, {:.1} s calibrating, {harm} health lost",
        trip.route_m,
        trip.climb_m,
        if trip.crawls { ", which crawls" } else { "" },
        summary["reason"],
        summary["recoveries"],
        summary["replans"],
        summary["calibrating_s"].as_f64().unwrap_or_default(),
    );
    if let Some(folder) = env::var_os("LUANTI_KEEP") {
        let kept = Path::new(&folder).join(format!("{}.jsonl", name.replace([' ', ','], "")));
        std::fs::copy(game.path("trip.jsonl"), kept).unwrap();
    }
    let (_, replay) = game.gridpilot("replay trip.jsonl --check").finish();
    assert_eq!(replay["ok"], true, "{replay}");
    assert_eq!(door(), shut, "the door was not left as it was found");
    let truth = serde_json::from_value::<Option<Vec<_>>>(watch()["samples"].take()).unwrap();
    let truth = truth.filter(|_| game.profile == BY_SCREEN);
    Outcome {
        errors: truth
            .map(|it| errors::in_motion(&game.path("trip.jsonl"), &it))
            .unwrap_or_default(),
        is_claimed: summary["result"] == "arrived",
        is_there: error_m <= GOAL_RADIUS_M && above_m.abs() <= GOAL_HEIGHT_M,
        harm,
        paces,
    }
}

#[test]
#[ignore = "needs Luanti and Xvfb; run .ci/luanti"]
fn trips_on_generated_terrain_arrive_soon_and_unharmed() {
    on_generated_terrain("luanti", 1.3);
}

#[test]
#[ignore = "needs Luanti and Xvfb; run .ci/luanti"]
fn so_do_they_by_the_screen_alone() {
    let outcomes = on_generated_terrain(BY_SCREEN, 1.4);
    for (kind, name, most) in [
        (0, "heading, in degrees", 3.0),
        (1, "position, in metres", 0.5),
    ] {
        let mut errors = Vec::from_iter(outcomes.iter().flat_map(|it| &it.errors[kind]));
        errors.sort_by(|a, b| a.total_cmp(b));
        let [median, p95] = [50, 95].map(|percent| errors[errors.len() * percent / 100]);
        println!(
            "the error of the {name}, over {} ticks: P50 {median:.2}, P95 {p95:.2}",
            errors.len()
        );
        assert!(*median <= most);
    }
}

/// Every other one is walked back as well.
#[test]
#[ignore = "needs Luanti and Xvfb; run .ci/luanti"]
fn trips_through_a_door_up_a_ladder_and_over_deep_water_all_arrive_unharmed() {
    let (seed, game) = worlds("luanti").next().unwrap();
    let mut failed = Vec::new();
    for turn in 0..setting("LUANTI_SITES", "1").parse().unwrap() {
        for (index, kind) in [Kind::Door, Kind::Ladder, Kind::Swim]
            .into_iter()
            .enumerate()
        {
            let there = Trip::draw(&game, kind, seed, 100 + 3 * turn + index);
            let back = Trip {
                from: there.to.into(),
                to: there.from.into(),
                ..there
            };
            let ways = [(there, "in"), (back, "out")].into_iter();
            for (trip, way) in ways.take(if turn % 2 == 0 && kind != Kind::Swim {
                2
            } else {
                1
            }) {
                let name = format!("world {seed}, {kind:?} {turn}, {way}");
                let outcome = make(&game, &trip, &name);
                let is_well = outcome.is_claimed && outcome.is_there && outcome.harm == 0.0;
                failed.extend((!is_well).then_some(name));
            }
        }
    }
    assert_eq!(failed, [""; 0]);
}

fn on_generated_terrain(profile: &'static str, most_pace: f64) -> Vec<Outcome> {
    let trips = setting("LUANTI_TRIPS", "3").parse().unwrap();
    let mut outcomes = Vec::new();
    for (seed, game) in worlds(profile) {
        for (number, kind) in Kind::TURNS.into_iter().cycle().enumerate().take(trips) {
            let name = format!("{profile}, world {seed}, trip {number}, {kind:?}");
            outcomes.push(make(&game, &Trip::draw(&game, kind, seed, number), &name));
        }
    }

    let count = |is: fn(&Outcome) -> bool| outcomes.iter().filter(|&it| is(it)).count();
    let arrived = count(|it| it.is_claimed && it.is_there);
    let falsely = count(|it| it.is_claimed && !it.is_there);
    let harm: f64 = outcomes.iter().map(|it| it.harm).sum();
    // A trip that does not arrive counts as endless.
    let medians = [0, 1].map(|kind| {
        let pace = |it: &Outcome| {
            if it.is_claimed {
                it.paces[kind]
            } else {
                f64::INFINITY
            }
        };
        let mut paces: Vec<f64> = outcomes.iter().map(pace).collect();
        paces.sort_by(f64::total_cmp);
        paces[paces.len() / 2]
    });
    println!(
        "{arrived} of {} arrived; {falsely} falsely reported; {harm} health lost; the median time is {:.2} times \
         find_path's route at {WALKING_SPEED} m/s, and {:.2} times the straight line",
        outcomes.len(),
        medians[0],
        medians[1]
    );
    assert!(100 * arrived >= 95 * outcomes.len());
    assert_eq!((falsely, harm), (0, 0.0));
    assert!(medians[0] <= most_pace);
    outcomes
}
