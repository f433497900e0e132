//! Trips over hills, into caves and up the stairs of houses, judged by the game.
//!
//! `LUANTI_SEEDS` lists the worlds and `LUANTI_TRIPS` is how many trips are made in each.
//! `LUANTI_KEEP` names a folder for their recordings.

use std::env;
use std::path::Path;
use std::time::{Duration, Instant};

use crate::game::Game;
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
}

fn make(game: &Game, seed: u64, number: usize) -> Outcome {
    let kind = Kind::TURNS[number % Kind::TURNS.len()];
    let trip = Trip::draw(game, kind, seed, number);
    game.put(trip.from, trip.facing);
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
        "world {seed}, trip {number}, {kind:?}: {straight_m:.0} m apart, {:.0} m and {:.0} m up by find_path{}; \
         {} {error_m:.1} m off and {above_m:.1} m above after {time_s:.1} s, paces {paces:.2?}; \
         {} recoveries, {} replans, {harm} health lost",
        trip.route_m,
        trip.climb_m,
        if trip.crawls { ", which crawls" } else { "" },
        summary["reason"],
        summary["recoveries"],
        summary["replans"]
    );
    if let Some(folder) = env::var_os("LUANTI_KEEP") {
        let kept = Path::new(&folder).join(format!("{seed}-{number}.jsonl"));
        std::fs::copy(game.path("trip.jsonl"), kept).unwrap();
    }
    let (_, replay) = game.gridpilot("replay trip.jsonl --check").finish();
    assert_eq!(replay["ok"], true, "{replay}");
    Outcome {
        is_claimed: summary["result"] == "arrived",
        is_there: error_m <= GOAL_RADIUS_M && above_m.abs() <= GOAL_HEIGHT_M,
        harm,
        paces,
    }
}

#[test]
#[ignore = "needs Luanti and Xvfb; run .ci/luanti"]
fn trips_on_generated_terrain_arrive_soon_and_unharmed() {
    let setting = |name, usual: &str| env::var(name).unwrap_or_else(|_| usual.into());
    let trips: usize = setting("LUANTI_TRIPS", "3").parse().unwrap();
    let mut outcomes = Vec::new();
    for seed in setting("LUANTI_SEEDS", "1").split_whitespace() {
        let seed = seed.parse().unwrap();
        let game = Game::new(seed, "");
        outcomes.extend((0..trips).map(|number| make(&game, seed, number)));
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
    assert!(medians[0] <= 1.3);
}
