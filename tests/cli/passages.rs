//! Doorways, corridors and stairs of generated levels, at every angle and offset to the cells.

use std::f64::consts::TAU;
use std::fmt::Write;

use fastrand::Rng;
use serde_json::Value;

use crate::support::{Sandbox, shared};

const ON_FOOT: &str = "[body]\njump_m = 0.0\ndrop_m = 0.0\n";
/// Each yard lies in a square of its own, with nothing between.
const PLOT_M: f64 = 24.0;

/// From its lowest corner to its highest.
type Block = [[f64; 3]; 2];
/// Two points, and whether a body walks between them.
type Trip = ([f64; 3], [f64; 3], bool);
type Yard = (Vec<Block>, Vec<Trip>);

const GROUND: Block = [[-7.0, -1.0, -4.0], [7.0, 0.0, 4.0]];
const WEST: [f64; 3] = [-5.5, 0.0, 1.5];
const EAST: [f64; 3] = [5.5, 0.0, -1.5];

fn between(random: &mut Rng, low: f64, high: f64) -> f64 {
    low + (high - low) * random.f64()
}

/// A wall across the yard, with a gap. It is a fence, or has a lintel, or has none.
fn doorway(random: &mut Rng, gap_m: f64, is_open: bool) -> Yard {
    let thick = [0.0, 0.2, 0.6][random.usize(..3)];
    let (half, top) = (gap_m / 2.0, [1.0, 3.0, 3.0][random.usize(..3)]);
    let mut blocks = vec![
        GROUND,
        [[0.0, 0.0, -5.0], [thick, top, -half]],
        [[0.0, 0.0, half], [thick, top, 5.0]],
    ];
    if top > 2.0 && random.bool() {
        blocks.push([[0.0, 2.0, -half], [thick, top, half]]);
    }
    (blocks, vec![(WEST, EAST, is_open)])
}

/// A corridor 6 m long, between two closed rooms that have only a thin wall on its side.
fn corridor(random: &mut Rng) -> Yard {
    let (half, mut blocks) = (between(random, 0.45, 0.8), vec![GROUND]);
    for side in [-1.0, 1.0] {
        blocks.push([[-3.0, 0.0, side * half], [3.0, 3.0, side * (half + 0.05)]]);
        blocks.extend([-3.0, 3.0].map(|x| [[x, 0.0, side * half], [x, 3.0, side * 5.0]]));
    }
    let rooms = [-2.8, 2.8].map(|z| (WEST, [0.0, 0.0, z], false));
    (blocks, [&rooms[..], &[(WEST, EAST, true)]].concat())
}

/// Steps up to a deck, with walls at their sides or with none.
fn stairs(random: &mut Rng, [riser, tread]: [f64; 2], is_open: bool) -> Yard {
    let (half, top) = (between(random, 0.6, 1.5), 10.0 * riser);
    let mut blocks = vec![GROUND, [[0.0, 0.0, -4.0], [7.0, top, 4.0]]];
    for step in (1..10).map(f64::from) {
        blocks.push([
            [-tread * step, 0.0, -half],
            [tread - tread * step, top - riser * step, half],
        ]);
    }
    if random.bool() {
        let wall = |z: f64| {
            [
                [-9.0 * tread, 0.0, z * half],
                [0.0, top + 2.0, z * (half + 0.1)],
            ]
        };
        blocks.extend([-1.0, 1.0].map(wall));
    }
    let deck = [EAST[0], top, EAST[2]];
    (blocks, vec![(WEST, deck, is_open), (deck, WEST, is_open)])
}

fn yard(kind: usize, random: &mut Rng) -> Yard {
    let gaps = [between(random, 0.85, 2.0), between(random, 0.0, 0.6)];
    match kind % 8 {
        0 => doorway(random, 1.2, true),
        1 => doorway(random, gaps[0], true),
        2 => doorway(random, gaps[1], false),
        3 => corridor(random),
        4 => stairs(random, [0.2, 0.23], true),
        5 => stairs(random, [0.24, 0.25], true),
        6 => stairs(random, [0.6, 0.4], false),
        _ => stairs(random, [0.4, 0.12], false),
    }
}

/// Imports `count` yards as one level, each turned and shifted at random.
fn level(sandbox: &Sandbox, count: usize, seed: u64) -> Vec<Trip> {
    let (random, mut text, mut all) = (&mut Rng::with_seed(seed), String::new(), Vec::new());
    for index in 0..count {
        let (blocks, trips) = yard(index, random);
        let eighths = f64::from(random.u8(..8)) / 8.0;
        let (sin, cos) = (TAU * [eighths, random.f64(), random.f64()][random.usize(..3)]).sin_cos();
        let [east, north] = [index % 16, index / 16].map(|it| it as f64 * PLOT_M + random.f64());
        let placed = |[x, y, z]: [f64; 3]| [east + x * cos - z * sin, y, north + x * sin + z * cos];
        for block in blocks {
            for corner in 0..8 {
                let [x, y, z] = placed([0, 1, 2].map(|axis| block[(corner >> axis) & 1][axis]));
                writeln!(text, "v {x} {y} {z}").unwrap();
            }
            text += "f -8 -7 -5 -6\nf -4 -3 -1 -2\nf -8 -7 -3 -4\nf -6 -5 -1 -2\nf -8 -6 -2 -4\nf -7 -5 -1 -3\n";
        }
        all.extend(trips.iter().map(|it| (placed(it.0), placed(it.1), it.2)));
    }
    sandbox.write("config.toml", ON_FOOT);
    sandbox.write("yards.obj", text);
    sandbox
        .run_line("grid import yards.obj level.terrain.npz")
        .exits(0);
    all
}

fn typed([x, y, z]: [f64; 3]) -> String {
    format!("{x:.3},{y:.3},{z:.3}")
}

fn arrives(sandbox: &Sandbox, from: [f64; 3], to: [f64; 3]) {
    let (from, to) = (typed(from), typed(to));
    let go = format!("go --grid level.terrain.npz --from {from} --to {to} --json");
    let report = sandbox.run_line(&go).exits(0).json();
    assert_eq!(report["result"], "arrived", "{go}: {report}");
}

#[test]
fn there_is_a_route_just_where_the_body_fits() {
    let sandbox = Sandbox::new();
    let trips = level(&sandbox, 240, 1);
    let rows = trips
        .iter()
        .map(|it| format!("{},{}\n", typed(it.0), typed(it.1)));
    sandbox.write("trips.csv", String::from_iter(rows));
    let plan = sandbox.run_line("plan --grid level.terrain.npz --queries trips.csv --json");
    let answers = plan.exits(0).stdout;
    assert_eq!(answers.lines().count(), trips.len());
    let is_wrong = |(trip, answer): &(&Trip, &str)| {
        let route: Value = serde_json::from_str(answer).unwrap();
        let misses = |end: &str| route[end].as_f64().is_none_or(|metres| metres > 0.5);
        let ends_m = route["heights"]
            .as_array()
            .and_then(|it| it.last()?.as_f64());
        let is_there = ends_m.is_some_and(|y| (y - trip.1[1]).abs() < 0.5);
        trip.2 != (is_there && !misses("start_snap_m") && !misses("goal_snap_m"))
    };
    let wrong = Vec::from_iter(trips.iter().zip(answers.lines()).filter(is_wrong));
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn the_simulator_walks_them() {
    let sandbox = Sandbox::new();
    for (from, to, _) in level(&sandbox, 24, 2).into_iter().filter(|it| it.2) {
        arrives(&sandbox, from, to);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_sample_doorways_and_stairs_are_walked() {
    for (name, from, to) in [
        ("doorway-1.2m", [3.0, 0.0, 3.0], [17.0, 0.0, -3.0]),
        ("doorway-2m-at-45", [3.0, 0.0, 2.0], [12.0, 0.0, 11.0]),
        ("stairs-20x23", [2.0, 0.0, 0.0], [15.0, 3.2, 0.0]),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("config.toml", ON_FOOT);
        let level = std::fs::read(shared(&format!("data/faults/{name}.obj")));
        sandbox.write("level", level.unwrap());
        sandbox
            .run_line("grid import level level.terrain.npz")
            .exits(0);
        arrives(&sandbox, from, to);
    }
}
