//! The navigator, through the public API, in a game that it was not tuned in.
//!
//! `SECOND_GAME_TRIPS=500 cargo test --release --test second_game -- --include-ignored --nocapture`
//! prints the figures for more trips.

mod game;
mod prompts;

use std::path::Path;

use fastrand::Rng;
use game::{Conditions, Game, Unmapped, step};
use gridpilot::config::Config;
use gridpilot::geo::Point;
use gridpilot::grid::{Cell, Grid, Meta, Terrain};
use gridpilot::nav::{Gathering, Navigator, Outcome, Reason, Trip, TripResult};
use gridpilot::plan::{InlineRoutes, Map, Planner, Request};
use prompts::Prompts;

struct Ending {
    outcome: Outcome,
    time_s: f64,
    touching_s: f64,
}

/// Runs one trip, and checks what must hold of every trip.
fn travel(
    planner: &Planner,
    unmapped: &Unmapped,
    ends: [Point; 2],
    conditions: &Conditions,
    seed: u64,
) -> Ending {
    let map = planner.map().clone();
    let mut game = Game::new(&map.grid, unmapped, ends[0], conditions.clone(), seed);
    let mut navigator = Navigator::new(map.clone(), &Config::default(), Trip::to(ends[1]));
    let mut routes = InlineRoutes::new(planner.clone());

    loop {
        let seen = game.observe();
        let controls = navigator.tick(&seen, &mut routes);

        let outcome = controls.outcome;
        assert!(
            outcome.is_none() || controls.hold.is_empty(),
            "seed {seed} ended with a key held"
        );
        assert!(game.now_s() < 2000.0, "seed {seed} does not end");
        game.play(controls);
        if let Some(outcome) = outcome {
            let ending = Ending {
                outcome,
                time_s: game.now_s(),
                touching_s: game.touching_s,
            };
            game.wait(1.5);
            let error_m = game.position.distance(ends[1]);
            let is_true = outcome.result != TripResult::Arrived || error_m <= 2.5;
            assert!(
                is_true,
                "seed {seed} claimed to arrive {error_m:.1} m from the goal"
            );
            assert!(!game.walking, "seed {seed} left the gait on walk");
            return ending;
        }
    }
}

/// How many trips make a row.
fn trips() -> u64 {
    std::env::var("SECOND_GAME_TRIPS").map_or(40, |count| count.parse().expect("a count"))
}

/// Two free cells 30 to 600 m apart by the route, and that length.
fn draw_ends(planner: &Planner, random: &mut Rng) -> ([Point; 2], f64) {
    let grid = &planner.map().grid;
    loop {
        let cell = Cell::new(
            random.i32(0..grid.rows() as i32),
            random.i32(0..grid.cols() as i32),
        );
        let far =
            grid.cell_at(grid.centre(cell) + step(360.0 * random.f64()) * (400.0 * random.f64()));
        if [cell, far]
            .iter()
            .all(|&cell| grid.terrain(cell) == Some(Terrain::Free))
        {
            let ends = [grid.centre(cell), grid.centre(far)];
            match planner.plan(&Request::new(ends[0], ends[1])) {
                Ok(route) if (30.0..600.0).contains(&route.length_m) => {
                    return (ends, route.length_m);
                }
                _ => {}
            }
        }
    }
}

/// `most` bounds the median time over the ideal, in usual conditions and over the whole range.
fn tour(file: &str, most: [f64; 2]) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(file);
    let grid = Grid::load(&path).unwrap_or_else(|error| panic!("this test needs {file}: {error}"));
    let planner = Planner::new(Map::new(grid, Vec::new()), &Config::default());
    let count = trips();
    for row in ["absolute", "drifting", "range"] {
        let (mut ratios, mut failures, mut time_s, mut touching_s) =
            (Vec::new(), Vec::new(), 0.0, 0.0);
        for seed in 0..count {
            let mut random = Rng::with_seed(seed);
            let (ends, length_m) = draw_ends(&planner, &mut random);
            let conditions = match row {
                "range" => Conditions::drawn(&mut random),
                _ => Conditions::usual(row == "absolute"),
            };
            let ending = travel(&planner, &Unmapped::default(), ends, &conditions, seed);
            if ending.outcome.result != TripResult::Arrived {
                failures.push((seed, ending.outcome.reason));
            }
            ratios.push((ending.time_s * conditions.sprint_speed() / length_m, seed));
            time_s += ending.time_s;
            touching_s += ending.touching_s;
        }
        ratios.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (median, worst) = (ratios[ratios.len() / 2].0, ratios[ratios.len() - 1]);
        let touching = 100.0 * touching_s / time_s;
        println!(
            "{file} {row}: median {median:.3} x ideal, worst {worst:.1?}, touching {touching:.2}%, failed {failures:?}"
        );
        let most = most[usize::from(row == "range")];
        assert!(median <= most, "{file} {row}: {median:.3} times the ideal");
        let allowed = if row == "range" { count / 50 } else { 0 };
        assert!(
            failures.len() as u64 <= allowed,
            "{file} {row}: {failures:?}"
        );
    }
}

#[test]
fn arrives_on_the_demo_map() {
    tour("grids/demo_4.grid.npz", [1.1, 1.3]);
}

#[test]
#[ignore = "needs ../shared"]
fn arrives_on_real_maps() {
    for (file, most) in [
        ("endfield/grids/map02_4.grid.npz", [1.15, 1.5]),
        ("endfield/trails/map01_4.grid.npz", [1.05, 1.3]),
        ("movingai/16room_000.map", [1.35, 1.9]),
        ("movingai/maze512-4-0.map", [1.1, 1.6]),
        ("movingai/den520d.map", [1.15, 1.45]),
    ] {
        tour(&format!("../shared/data/{file}"), most);
    }
}

/// Crosses an open field at every slant, with `build` putting things in the way.
/// It is given a function from metres (to the right, ahead) of the middle to a cell.
fn cross_field(build: impl Fn(&dyn Fn(f64, f64) -> Cell, u64) -> Unmapped) -> Vec<Ending> {
    let grid = Grid::new(
        160,
        160,
        vec![Terrain::Free as u8; 160 * 160],
        Meta::default(),
    )
    .unwrap();
    let planner = Planner::new(Map::new(grid.clone(), Vec::new()), &Config::default());
    let cross = |seed: u64| {
        let mut random = Rng::with_seed(seed);
        let slant_deg = if seed.is_multiple_of(3) {
            0.0
        } else {
            360.0 * random.f64()
        };
        let place = |right_m, ahead_m| {
            Point::new(80.5, 80.5) + step(slant_deg + 90.0) * right_m + step(slant_deg) * ahead_m
        };
        let unmapped = build(
            &|right_m, ahead_m| grid.cell_at(place(right_m, ahead_m)),
            seed,
        );
        let conditions = match seed % 4 {
            3 => Conditions::drawn(&mut random),
            row => Conditions::usual(row == 0),
        };
        travel(
            &planner,
            &unmapped,
            [place(0.0, -25.0), place(0.0, 25.0)],
            &conditions,
            seed,
        )
    };
    (0..trips()).map(cross).collect()
}

fn across() -> impl Iterator<Item = f64> {
    (-1200..1200).map(|tenths| f64::from(tenths) / 10.0)
}

#[test]
fn finds_the_gap_in_a_long_fence_within_a_minute() {
    let endings = cross_field(|cell, seed| {
        let gap_m = if seed % 2 == 0 { 16.0 } else { -16.0 };
        // A slanting fence takes up more cells, so its gap must be wider to leave one free.
        let half_m = if seed % 3 == 0 { 1.2 } else { 2.0 };
        let posts = across().filter(|right_m| (right_m - gap_m).abs() > half_m);
        Unmapped {
            tall: posts.map(|right_m| cell(right_m, 0.0)).collect(),
            ..Unmapped::default()
        }
    });
    println!("{:.0?}", Vec::from_iter(endings.iter().map(|it| it.time_s)));
    for (seed, ending) in endings.iter().enumerate() {
        assert_eq!(ending.outcome.result, TripResult::Arrived, "seed {seed}");
        assert!(
            ending.time_s < 60.0,
            "seed {seed} took {:.0} s",
            ending.time_s
        );
    }
}

#[test]
fn jumps_a_low_wall() {
    let endings = cross_field(|cell, _| Unmapped {
        low: across().map(|right_m| cell(right_m, 0.0)).collect(),
        ..Unmapped::default()
    });
    for (seed, ending) in endings.iter().enumerate() {
        assert_eq!(ending.outcome.result, TripResult::Arrived, "seed {seed}");
        assert!(
            ending.time_s < 60.0,
            "seed {seed} took {:.0} s",
            ending.time_s
        );
    }
}

#[test]
fn gives_up_on_a_walled_in_goal() {
    let endings = cross_field(|cell, seed| {
        let radius_m = 4.0 + (seed % 5) as f64;
        let ring = (0..720).map(|half_deg| step(f64::from(half_deg) / 2.0) * radius_m);
        Unmapped {
            tall: ring.map(|at| cell(at.x, 25.0 + at.z)).collect(),
            ..Unmapped::default()
        }
    });
    for (seed, ending) in endings.iter().enumerate() {
        assert_eq!(ending.outcome.reason, Reason::WalledIn, "seed {seed}");
    }
}

#[test]
fn gathers_what_is_there_and_takes_no_other_row() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("grids/demo_4.grid.npz");
    let (config, unmapped) = (Config::default(), Unmapped::default());
    let planner = Planner::new(Map::new(Grid::load(&path).unwrap(), Vec::new()), &config);
    let (map, mut missed) = (planner.map(), Vec::new());
    for seed in 0..2 * trips() {
        let mut random = Rng::with_seed(seed);
        let ([start, mark], _) = draw_ends(&planner, &mut random);
        let is_there = seed % 8 > 0;
        let names = ["仓库", "映火荞花", "荞花"]
            .into_iter()
            .take(2 + usize::from(is_there));
        let mut nearby = std::iter::repeat_with(|| {
            mark + step(360.0 * random.f64()) * (3.0 * random.f64().sqrt())
        })
        .filter(|&at| map.grid.terrain(map.grid.cell_at(at)) == Some(Terrain::Free));
        let things = Vec::from_iter(names.zip(&mut nearby));
        let mut game = Game::new(
            &map.grid,
            &unmapped,
            start,
            Conditions::drawn(&mut random),
            seed,
        );
        game.prompts = Some(Prompts::new(&things, seed));
        let mut trip = Trip::to(mark);
        trip.gather = Some(Gathering::of("荞花", &config));
        let mut navigator = Navigator::new(map.clone(), &config, trip);
        let mut routes = InlineRoutes::new(planner.clone());
        let outcome = (0..40_000).find_map(|_| {
            let controls = navigator.tick(&game.observe(), &mut routes);
            let outcome = controls.outcome;
            game.play(controls);
            outcome
        });
        game.wait(1.0);
        let (reason, taken) = (outcome.unwrap().reason, game.prompts.unwrap().taken);
        let truth: &[&str] = if reason == Reason::Gathered {
            &["荞花"]
        } else {
            &[]
        };
        assert_eq!(taken, truth, "seed {seed}: {reason:?}");
        assert!(!game.walking, "seed {seed} left the gait on walk");
        if reason != [Reason::NothingThere, Reason::Gathered][usize::from(is_there)] {
            missed.push((seed, reason));
        }
    }
    println!("of {} stops, missed {missed:?}", 2 * trips());
    assert!(missed.len() as u64 <= 2 * trips() / 200, "{missed:?}");
}
