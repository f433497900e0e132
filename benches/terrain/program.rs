//! What is measured on the real program: the import, a launch and a batch of routes, at two sizes.

use crate::common::judge;
use crate::usage::Usage;
use crate::workload::{TERRAIN_FILE, Workload, written};

const TENTH: f64 = 0.1;
/// A tenth of the size should take about a tenth.
const SCALING: std::ops::RangeInclusive<f64> = 0.05..=0.15;

pub fn run(whole: &Workload, quick: bool) {
    println!("\n## The program\n");
    println!("| Triangles | Work | Seconds | Peak MB |\n|---|---|---|---|");
    let batch = plan(whole, if quick { 50 } else { 500 });
    if !quick {
        let tenth = Workload::new(TENTH);
        let its_batch = plan(&tenth, 500);
        for (what, small, large) in [
            ("import", &tenth.import, &whole.import),
            ("planning", &its_batch, &batch),
        ] {
            judge(
                &format!("{what}, time at a tenth"),
                small.seconds / large.seconds,
                SCALING,
            );
            if let Some((small, large)) = small.peak_mb.zip(large.peak_mb) {
                judge(
                    &format!("{what}, memory at a tenth"),
                    small / large,
                    SCALING,
                );
            }
        }
    }
    (whole.import.peak_mb).inspect(|&mb| judge("import, peak MB", mb, ..=2000.0));
    (batch.peak_mb).inspect(|&mb| judge("planning, peak MB", mb, ..=300.0));
}

/// Prints the rows of one size, and gives the usage of a batch of so many queries.
fn plan(workload: &Workload, count: usize) -> Usage {
    let trips = Vec::from_iter(workload.far_pairs().take(count));
    let rows = String::from_iter(trips.iter().map(|trip| written(trip).join(",") + "\n"));
    std::fs::write(workload.dir.join("trips.csv"), rows).expect("the trips are saved");
    let run = |rest: &str| {
        Usage::of(
            &workload.dir,
            &format!("plan --json --grid {TERRAIN_FILE} {rest}"),
        )
    };
    let [from, to] = written(&workload.long_trips(1)[0]);
    let one = run(&format!("--from={from} --to={to}"));
    let batch = run("--queries trips.csv --set planner.workers=2");
    for (what, usage) in [
        ("import", &workload.import),
        ("launch to exit with one route", &one),
        (&format!("{count} queries, two workers"), &batch),
    ] {
        let peak = usage.peak_mb.map_or(String::new(), |mb| format!("{mb:.0}"));
        println!(
            "| {} | {what} | {:.2} | {peak} |",
            workload.world.triangles.len(),
            usage.seconds
        );
    }
    batch
}
