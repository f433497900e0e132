//! The planner beside Detour, on Recast's levels and on long routes. `detour.cpp` is Detour's side.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use gridpilot::config::Config;
use gridpilot::geo::Point3;
use gridpilot::grid::Grid;
use gridpilot::plan::{Map, Planner};
use gridpilot::unstable::read_queries;

use crate::common::{Times, data, judge};
use crate::usage::Usage;
use crate::workload::{Trip, Workload, request};

/// Recast's cell size and the body's radius, in metres. A pack leaves room for the body already.
const FOR_A_LEVEL: [&str; 2] = ["0.3", "0.6"];
const FOR_A_PACK: [&str; 2] = ["0.5", "0"];

type Triangle = [Point3; 3];

pub fn run(workload: &Workload, quick: bool) {
    println!("\n## Against Detour\n");
    let program = workload.dir.join("detour");
    if !compile(&program) {
        return println!("=> NOT MEASURED: it needs a C++ compiler and Debian's librecast-dev");
    }
    println!("| Map | Pairs | Mean, µs | Detour, µs | Time × | Median time × | Median length × |");
    println!("|---|---|---|---|---|---|---|");
    let mut config = Config::default();
    for key in [
        "body.jump_m",
        "body.drop_m",
        "planner.margin",
        "planner.frontier_margin",
    ] {
        config.set(&format!("{key}=0")).expect("a setting");
    }
    for level in ["nav_test", "undulating"] {
        let mut config = config.clone();
        config.set("body.radius_m=0.6").expect("a setting");
        let (map, triangles, trips) = recast_level(level, &workload.dir);
        let theirs = ask(&program, FOR_A_LEVEL, &triangles, &trips);
        compare(level, &Planner::new(map, &config), &trips, &theirs);
    }
    let (world, trips) = (
        &workload.world,
        workload.long_trips(if quick { 30 } else { 300 }),
    );
    let ground =
        (world.triangles.iter().zip(&world.is_deep_water)).filter(|(_, is_water)| !**is_water);
    let ground =
        Vec::from_iter(ground.map(|(corners, _)| corners.map(|it| world.vertices[it as usize])));
    let theirs = ask(&program, FOR_A_PACK, &ground, &trips);
    let alike = Planner::new(workload.map.clone(), &config);
    let ratios = [
        ("long routes, as Detour moves", &alike),
        ("long routes, default settings", &workload.planner),
    ]
    .map(|(name, planner)| (name, compare(name, planner, &trips, &theirs)));
    for (name, ratio) in ratios {
        judge(&format!("{name}: time against Detour's"), ratio, ..=1.0);
    }
}

fn compile(program: &Path) -> bool {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/terrain/detour.cpp");
    let mut compiler = Command::new("c++");
    compiler
        .args(["-O2", "-o"])
        .arg(program)
        .arg(source)
        .args(["-lRecast", "-lDetour"]);
    compiler.status().is_ok_and(|status| status.success())
}

/// As a terrain and as triangles, with its trips.
fn recast_level(name: &str, dir: &Path) -> (Map, Vec<Triangle>, Vec<Trip>) {
    let text = std::fs::read_to_string(data(&format!("recast/{name}.obj"))).expect("a level");
    std::fs::write(dir.join("level.obj"), &text).expect("it is copied");
    Usage::of(dir, "grid import level.obj level.terrain.npz");
    let grid = Grid::load(dir.join("level.terrain.npz")).expect("a terrain");
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for (kind, rest) in text.lines().filter_map(|line| line.split_once(' ')) {
        let numbers = rest
            .split_whitespace()
            .filter_map(|word| word.split('/').next()?.parse().ok());
        match (kind, &Vec::<f64>::from_iter(numbers)[..]) {
            ("v", &[x, y, z]) => vertices.push(Point3::new(x, y, z)),
            ("f", [first, others @ ..]) => triangles.extend(
                (others.windows(2))
                    .map(|far| [*first, far[0], far[1]].map(|it| vertices[it as usize - 1])),
            ),
            _ => {}
        }
    }
    let queries = read_queries(&data(&format!("recast/{name}.detour.csv"))).expect("pairs");
    let trips = queries.iter().map(|it| {
        [it.from, it.to].map(|end| Point3::new(end.at.x, end.y.expect("a height"), end.at.z))
    });
    (Map::new(grid, Vec::new()), triangles, trips.collect())
}

/// For each trip that Detour joins, the seconds that it takes and the level length of its route.
fn ask(
    program: &Path,
    settings: [&str; 2],
    triangles: &[Triangle],
    trips: &[Trip],
) -> Vec<Option<[f64; 2]>> {
    let mut child = Command::new(program)
        .args(settings)
        .args([triangles.len(), trips.len()].map(|count| count.to_string()))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("Detour runs");
    let points = triangles.as_flattened().iter().chain(trips.as_flattened());
    let bytes = Vec::from_iter(
        points
            .flat_map(|at| [at.x, at.y, at.z])
            .flat_map(|it| (it as f32).to_ne_bytes()),
    );
    child
        .stdin
        .take()
        .expect("a pipe")
        .write_all(&bytes)
        .expect("it reads them");
    let output = child.wait_with_output().expect("Detour ends");
    assert!(output.status.success());
    let answer = |line: &str| {
        let (seconds, length_m) = line.split_once(' ')?;
        Some([seconds, length_m].map(|it| it.parse().expect("a number")))
    };
    String::from_utf8_lossy(&output.stdout)
        .lines()
        .map(answer)
        .collect()
}

/// Prints a row for the trips that both join, and gives the planner's time as a multiple of Detour's.
fn compare(name: &str, planner: &Planner, trips: &[Trip], theirs: &[Option<[f64; 2]>]) -> f64 {
    planner.prepare();
    let plan = |trip: &Trip| planner.plan(&request(trip));
    let both = trips
        .iter()
        .zip(theirs)
        .filter_map(|(trip, its)| Some((*trip, (*its)?)));
    let (trips, theirs): (Vec<_>, Vec<_>) = both.filter(|(trip, _)| plan(trip).is_ok()).unzip();
    let (routes, ours) = Times::of(&trips, |trip| plan(trip).expect("a route"));
    let median = |mut values: Vec<f64>| {
        values.sort_by(f64::total_cmp);
        values[(values.len() - 1) / 2]
    };
    let their_s = Vec::from_iter(theirs.iter().map(|[seconds, _]| *seconds));
    let their_mean_s = their_s.iter().sum::<f64>() / trips.len() as f64;
    let lengths = routes
        .iter()
        .zip(&theirs)
        .map(|(route, [_, length_m])| route.length_m / length_m);
    println!(
        "| {name} | {} | {:.0} | {:.1} | {:.2} | {:.2} | {:.3} |",
        trips.len(),
        ours.mean() * 1e6,
        their_mean_s * 1e6,
        ours.mean() / their_mean_s,
        ours.percentile(50) / median(their_s),
        median(lengths.collect())
    );
    ours.mean() / their_mean_s
}
