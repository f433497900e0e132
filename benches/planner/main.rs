//! The planner beside the `pathfinding` and `grid_pathfinding` crates, on the same queries.
//!
//! `cargo bench --bench planner -- [--quick] [movingai] [endfield] [racks] [learning] [program]`

#[path = "../common/mod.rs"]
mod common;
mod learning;
mod peers;
mod program;
mod workloads;

use gridpilot::config::Config;
use gridpilot::plan::{Map, NoRoute, Planner, Request, Route};

use common::{Times, judge, timed};
use peers::{AStar, JumpPoints};
use workloads::Trip;

const MOVING_AI: [&str; 8] = [
    "arena",
    "den520d",
    "brc202d",
    "orz900d",
    "16room_000",
    "maze512-4-0",
    "Aftershock",
    "TheFrozenSea",
];

fn main() {
    let args: Vec<String> = std::env::args().skip(1).collect();
    if let [flag, path] = &args[..]
        && flag == program::INFLATE_FLAG
    {
        return println!("{}", program::inflate_s(path.as_ref()));
    }
    let quick = args.iter().any(|arg| arg == "--quick");
    let named: Vec<_> = args.iter().filter(|arg| !arg.starts_with("--")).collect();
    let parts = [
        ("movingai", moving_ai as fn(bool)),
        ("endfield", endfield),
        ("racks", racks),
        ("learning", learning::run),
        ("program", program::run),
    ];
    for (name, part) in parts {
        if named.is_empty() || named.iter().any(|arg| *arg == name) {
            part(quick);
        }
    }
}

/// gridpilot's answers to some trips, modifiers included.
struct Ours {
    prepare_s: f64,
    routes: Vec<Route>,
    times: Times,
}

impl Ours {
    fn new(map: &Map, config: &Config, trips: &[Trip]) -> Self {
        let (planner, prepare_s) = timed(|| {
            let planner = Planner::new(map.clone(), config);
            planner.prepare();
            planner
        });
        let plan = |&(from, to): &Trip| planner.plan(&Request::new(from, to)).expect("a route");
        let (routes, times) = Times::of(trips, plan);
        Self {
            prepare_s,
            routes,
            times,
        }
    }

    fn mean_expanded(&self) -> f64 {
        self.routes
            .iter()
            .map(|route| route.expanded as f64)
            .sum::<f64>()
            / self.routes.len() as f64
    }

    /// Runs `pathfinding` on the same trips, checks that the costs agree, and prints a row.
    fn against_a_star(&self, name: &str, map: &Map, config: &Config, trips: &[Trip]) -> Times {
        let peer = AStar::new(map, config);
        let (costs, theirs) = Times::of(trips, |&trip| peer.cost(trip));
        for ((route, cost), trip) in self.routes.iter().zip(costs).zip(trips) {
            assert!(
                (route.cost - cost).abs() <= 1e-4 * cost,
                "{name} {trip:?}: {} for {cost}",
                route.cost
            );
        }
        let ours = &self.times;
        println!(
            "| {name} | {} | {:.2} | {:.0} | {:.3} | {:.2} | {:.1} | {:.1} | {:.1} |",
            trips.len(),
            self.prepare_s,
            self.mean_expanded(),
            ours.mean() * 1e3,
            theirs.mean() * 1e3,
            theirs.total() / ours.total(),
            theirs.percentile(50) / ours.percentile(50),
            theirs.percentile(99) / ours.percentile(99),
        );
        theirs
    }
}

fn heading(title: &str) {
    println!("\n## {title}\n");
    println!(
        "| Map | Queries | Prepare, s | Expanded | Mean, ms | pathfinding, ms | Total × | Median × | P99 × |"
    );
    println!("|---|---|---|---|---|---|---|---|---|");
}

fn moving_ai(quick: bool) {
    for uniform in [false, true] {
        let mut config = Config::default();
        if uniform {
            (config.planner.margin, config.planner.frontier_margin) = (0, 0);
        }
        heading(if uniform {
            "Moving AI, uniform cost"
        } else {
            "Moving AI, default costs"
        });
        let (mut ours_s, mut a_star_s, mut jumps_s) = (0.0, 0.0, [0.0; 2]);
        let mut longer = [0; 2];
        for name in MOVING_AI {
            let (map, trips) = workloads::moving_ai(name, if quick { 150 } else { 20 });
            let ours = Ours::new(&map, &config, &trips);
            ours_s += ours.times.total();
            a_star_s += ours.against_a_star(name, &map, &config, &trips).total();
            if uniform {
                jumps_s[0] += jump_points(&map, &trips, &ours.routes, false, &mut longer[0]);
                jumps_s[1] += jump_points(&map, &trips, &ours.routes, true, &mut longer[1]);
            }
        }
        judge("times quicker than pathfinding", a_star_s / ours_s, 30.0..);
        if uniform {
            println!(
                "=> grid_pathfinding, improved pruning off and on: {jumps_s:.2?} s, {longer:?} paths not the shortest"
            );
            judge(
                "times quicker than grid_pathfinding",
                jumps_s[0].min(jumps_s[1]) / ours_s,
                1.0..,
            );
        }
    }
}

/// The seconds that `grid_pathfinding` takes. It cuts corners, so its paths
/// should be no longer than the routes; those that are, are counted in `longer`.
fn jump_points(
    map: &Map,
    trips: &[Trip],
    routes: &[Route],
    improved_pruning: bool,
    longer: &mut usize,
) -> f64 {
    let peer = JumpPoints::new(&map.grid, improved_pruning);
    let (lengths, times) = Times::of(trips, |&trip| peer.length(trip));
    let pairs = lengths.iter().zip(routes);
    *longer += pairs
        .filter(|&(length, route)| *length > route.cost * 1.0001)
        .count();
    times.total()
}

fn endfield(quick: bool) {
    heading("Endfield, routes of 500 m and more");
    let maps = ["grids/map01_4", "grids/map02_4", "trails/map01_4"];
    let maps = maps.map(|name| (name, workloads::endfield(name), 40));
    let large = (
        "5.2 M cells",
        workloads::enlarged(workloads::LARGE_CELLS),
        200,
    );
    let mut verdicts = Vec::new();
    for (name, map, count) in maps.into_iter().chain([large]) {
        for allow_unknown in [false, true] {
            let mut config = Config::default();
            config.planner.allow_unknown = allow_unknown;
            let label = format!(
                "{name}{}",
                if allow_unknown {
                    ", unknown allowed"
                } else {
                    ""
                }
            );
            let trips =
                workloads::long_trips(&map, &config, if quick { count / 10 } else { count });
            let ours = Ours::new(&map, &config, &trips);
            let theirs = ours.against_a_star(&label, &map, &config, &trips);
            if map.grid.rows() * map.grid.cols() >= workloads::LARGE_CELLS {
                let ratio = |percent| theirs.percentile(percent) / ours.times.percentile(percent);
                verdicts.push((format!("{label}, median"), ratio(50), 20.0));
                verdicts.push((format!("{label}, P99"), ratio(99), 10.0));
            }
        }
    }
    for (what, figure, target) in verdicts {
        judge(&what, figure, target..);
    }
    no_route();
}

/// Times the refusals. The cap is one expansion, so a search would have ended differently.
fn no_route() {
    let map = workloads::enlarged(workloads::LARGE_CELLS);
    let mut config = Config::default();
    config.planner.max_expand = 1;
    let planner = Planner::new(map.clone(), &config);
    let plan = |&(from, to): &Trip| planner.plan(&Request::new(from, to));
    let apart = |trip: &Trip| workloads::is_apart(&plan(trip));
    let trips: Vec<_> = workloads::far_pairs(&map).filter(apart).take(200).collect();
    let (_, times): (Vec<Result<Route, NoRoute>>, _) = Times::of(&trips, plan);
    println!(
        "=> a goal that cannot be reached: refused in {:.1} µs, with no search",
        times.mean() * 1e6
    );
}

fn racks(quick: bool) {
    heading("5.2 M cells with racks, on the trips that were walked");
    let ground = workloads::enlarged(workloads::LARGE_CELLS);
    let mut verdicts = Vec::new();
    for (allow_unknown, counts) in [(false, &[20, 200, 300, 2000][..]), (true, &[300])] {
        let mut config = Config::default();
        config.planner.allow_unknown = allow_unknown;
        let trips = workloads::long_trips(&ground, &config, if quick { 24 } else { 120 });
        let walking = Ours::new(&ground, &config, &trips).mean_expanded();
        for &count in counts.iter().filter(|&&count| !quick || count >= 300) {
            let map = workloads::with_racks(&ground, count);
            let label = format!(
                "{count} racks{}",
                if allow_unknown {
                    ", unknown allowed"
                } else {
                    ""
                }
            );
            let mut ours = Ours::new(&map, &config, &trips);
            let ratio = ours.mean_expanded() / walking;
            let (_, ready_s) = timed(|| Planner::new(map.clone(), &config));
            verdicts.push((label.clone(), count, ratio, ready_s));
            // The peer is slow here, so it gets a sample.
            let sample = &trips[..trips.len() / 8];
            ours.routes.truncate(sample.len());
            ours.times.truncate(sample.len());
            ours.against_a_star(&label, &map, &config, sample);
        }
    }
    for (label, count, ratio, ready_s) in verdicts {
        let what = format!(
            "{label}: ready in {:.1} ms; expansions against walking only",
            ready_s * 1e3
        );
        match count {
            300 => judge(&what, ratio, ..=1.2),
            _ => println!("=> {what}: {ratio:.2}"),
        }
    }
}
