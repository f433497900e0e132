//! The planner beside Detour: on real games' meshes, on Recast's levels and on the generated pack.

use std::path::{Path, PathBuf};

use gridpilot::config::Config;
use gridpilot::geo::Point3;
use gridpilot::grid::Grid;
use gridpilot::plan::{Map, Planner};
use gridpilot::unstable::read_queries;

use crate::common::{Times, data, judge};
use crate::exact::AStar;
use crate::peer::{self, FOR_A_LEVEL, NEEDS};
use crate::usage::Usage;
use crate::workload::{Trip, Workload, request, scratch, written};

/// The last is the one that the targets are for.
const MESHES: [&str; 7] = [
    "Selbina",
    "Gusgen_Mines",
    "Windurst_Waters",
    "Beadeaux",
    "Attohwa_Chasm",
    "East_Ronfaure",
    "Durotar",
];
/// Recast's cell size and the body's radius. A pack leaves room for the body already.
const FOR_A_PACK: [&str; 2] = ["0.5", "0"];
const HEADING: &str = "| Map | Pairs | Mean, µs | Detour, µs | Time × | Median time × | Median length × |\n\
    |---|---|---|---|---|---|---|";

fn program(dir: &Path) -> Option<PathBuf> {
    let program = Some(dir.join("detour")).filter(|it| peer::compile(it));
    if program.is_none() {
        println!("=> NOT MEASURED: {NEEDS}");
    }
    program
}

/// With the default settings, but for the lengths, which are of routes with no jump or drop.
pub fn on_meshes(quick: bool) {
    println!("\n## Real games' meshes\n");
    let dir = scratch("meshes");
    let Some(program) = program(&dir) else { return };
    println!("{HEADING}");
    let mut rows = Vec::new();
    for name in MESHES {
        let (mesh, trips) = (
            data(&format!("navmesh/{name}.nav")),
            trips(&format!("navmesh/{name}")),
        );
        std::fs::copy(&mesh, dir.join("mesh.nav")).expect("it is copied");
        let import = Usage::of(&dir, "grid import mesh.nav mesh.terrain.npz");
        std::fs::remove_file(dir.join("mesh.nav")).expect("it is removed");
        let map = Map::new(
            Grid::load(dir.join("mesh.terrain.npz")).expect("a terrain"),
            Vec::new(),
        );
        let planner = Planner::new(map.clone(), &Config::default());
        let theirs = peer::ask(&program, &trips, &[&mesh.to_string_lossy()], &[]);
        let on_foot = Planner::new(map, &settings(&["body.jump_m=0", "body.drop_m=0"]));
        let ratio = compare(name, [&planner, &on_foot], &trips, &theirs);

        let lines = trips.iter().map(|trip| written(trip).join(",") + "\n");
        std::fs::write(dir.join("trips.csv"), String::from_iter(lines))
            .expect("the trips are saved");
        let [from, to] = written(&trips[0]);
        let run =
            |rest: &str| Usage::of(&dir, &format!("plan --json --grid mesh.terrain.npz {rest}"));
        let (one, batch) = (
            run(&format!("--from={from} --to={to}")),
            run("--queries trips.csv"),
        );
        let excess = AStar::new(&planner)
            .excesses(&planner, &trips[..if quick { 5 } else { 40 }])
            .0;
        rows.push((name, ratio, [import, one, batch], excess));
    }
    println!(
        "\n| Map | Import, s | Its MB | Launch to a route, s | MB for 200 | Cost ÷ least: median, worst |"
    );
    println!("|---|---|---|---|---|---|");
    let megabytes = |usage: &Usage| usage.peak_mb.unwrap_or(f64::NAN);
    for (name, _, [import, one, batch], [median, worst]) in &rows {
        let ([import_s, one_s], [import_mb, batch_mb]) = (
            [import.seconds, one.seconds],
            [import, batch].map(megabytes),
        );
        println!(
            "| {name} | {import_s:.1} | {import_mb:.0} | {one_s:.2} | {batch_mb:.0} | {median:.3}, {worst:.3} |"
        );
    }
    let (name, ratio, [_, one, batch], _) = &rows[rows.len() - 1];
    judge(&format!("{name}: time against Detour's"), *ratio, ..=0.5);
    judge(
        &format!("{name}: launch to a route, s"),
        one.seconds,
        ..=0.3,
    );
    judge(&format!("{name}: peak MB"), megabytes(batch), ..=300.0);
}

/// With no jumps, drops or margins, as Detour moves.
pub fn on_levels(workload: &Workload, quick: bool) {
    println!("\n## Against Detour\n");
    let dir = &workload.dir;
    let Some(program) = program(dir) else { return };
    println!("{HEADING}");
    let as_detour = [
        "body.jump_m=0",
        "body.drop_m=0",
        "planner.margin=0",
        "planner.frontier_margin=0",
    ];
    let ask = |[cell_m, radius_m]: [&str; 2], triangles: &[peer::Triangle], trips: &[Trip]| {
        peer::ask(
            &program,
            trips,
            &[cell_m, radius_m, &triangles.len().to_string()],
            triangles,
        )
    };
    for level in ["nav_test", "undulating"] {
        let text = std::fs::read_to_string(data(&format!("recast/{level}.obj"))).expect("a level");
        std::fs::write(dir.join("level.obj"), &text).expect("it is copied");
        Usage::of(dir, "grid import level.obj level.terrain.npz");
        let map = Map::new(
            Grid::load(dir.join("level.terrain.npz")).expect("a terrain"),
            Vec::new(),
        );
        let planner = Planner::new(
            map,
            &settings(&[&as_detour[..], &["body.radius_m=0.6"]].concat()),
        );
        let trips = trips(&format!("recast/{level}"));
        compare(
            level,
            [&planner; 2],
            &trips,
            &ask(FOR_A_LEVEL, &peer::triangles_of(&text), &trips),
        );
    }
    let (world, trips) = (
        &workload.world,
        workload.long_trips(if quick { 30 } else { 300 }),
    );
    let ground =
        (world.triangles.iter().zip(&world.is_deep_water)).filter(|(_, is_water)| !**is_water);
    let ground =
        Vec::from_iter(ground.map(|(corners, _)| corners.map(|it| world.vertices[it as usize])));
    let alike = Planner::new(workload.map.clone(), &settings(&as_detour));
    let ratio = compare(
        "long routes on the pack",
        [&alike; 2],
        &trips,
        &ask(FOR_A_PACK, &ground, &trips),
    );
    judge(
        "long routes on the pack: time against Detour's",
        ratio,
        ..=0.5,
    );
}

fn settings(changes: &[&str]) -> Config {
    let mut config = Config::default();
    changes
        .iter()
        .for_each(|it| config.set(it).expect("a setting"));
    config
}

fn trips(name: &str) -> Vec<Trip> {
    let queries = read_queries(&data(&format!("{name}.detour.csv"))).expect("pairs");
    Vec::from_iter(queries.iter().map(|it| {
        [it.from, it.to].map(|end| Point3::new(end.at.x, end.y.expect("a height"), end.at.z))
    }))
}

/// Prints a row for the trips that both join, and gives the planner's time as a multiple of Detour's.
/// The first planner is timed, and the second's routes are measured.
fn compare(
    name: &str,
    [timed, measured]: [&Planner; 2],
    trips: &[Trip],
    theirs: &[Option<[f64; 2]>],
) -> f64 {
    let both = trips.iter().zip(theirs).filter_map(|(trip, its)| {
        let ([seconds, length_m], route) = ((*its)?, measured.plan(&request(trip)).ok()?);
        Some((*trip, (seconds, route.length_m / length_m)))
    });
    let (trips, (their_s, lengths)): (Vec<_>, (Vec<_>, Vec<_>)) = both.unzip();
    timed.prepare();
    // The first round warms the caches, as one does for Detour.
    let [_, (_, ours)] =
        [(); 2].map(|()| Times::of(&trips, |trip| timed.plan(&request(trip)).expect("a route")));
    let median = |mut values: Vec<f64>| {
        values.sort_by(f64::total_cmp);
        values[(values.len() - 1) / 2]
    };
    let their_mean_s = their_s.iter().sum::<f64>() / trips.len() as f64;
    println!(
        "| {name} | {} | {:.0} | {:.1} | {:.2} | {:.2} | {:.3} |",
        trips.len(),
        ours.mean() * 1e6,
        their_mean_s * 1e6,
        ours.mean() / their_mean_s,
        ours.percentile(50) / median(their_s),
        median(lengths)
    );
    ours.mean() / their_mean_s
}
