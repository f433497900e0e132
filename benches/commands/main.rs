//! Every command, typed line and API request that does real work, timed from outside on the program
//! itself, at a tenth of a player's usual data, at that, and at ten times it.
//!
//! `cargo bench --bench commands -- [small] [usual] [tenfold]`

// Each of these serves another benchmark or a test too, which uses more of it.
#[path = "../common/mod.rs"]
mod common;
#[path = "../terrain/pack.rs"]
mod pack;
#[allow(dead_code)]
#[path = "../../tests/cli/support.rs"]
mod support;
#[allow(dead_code)]
#[path = "../../tests/cli/terminal.rs"]
mod terminal;
#[path = "../terrain/world/mod.rs"]
mod world;

mod api;
mod console;
mod home;
mod shell;

use anyhow::{Result, ensure};

use home::Home;

const SIZES: [(&str, f64); 3] = [("small", 0.1), ("usual", 1.0), ("tenfold", 10.0)];
/// The longest that a player should see nothing.
const SILENCE_S: f64 = 1.0;
/// Ten times the data may take this many times as long, which leaves room for a sort and for noise.
const GROWTH: f64 = 15.0;
/// Growth is not judged from less than this, which is mostly the launch.
const LEAST_S: f64 = 0.02;

pub struct Timing {
    pub what: String,
    pub seconds: f64,
    /// The longest that nothing was shown.
    pub silent_s: f64,
}

fn main() -> Result<()> {
    let named = Vec::from_iter(std::env::args().skip(1).filter(|it| !it.starts_with("--")));
    let is_wanted = |name: &str| named.is_empty() || named.iter().any(|it| it == name);
    let (mut columns, mut failures) = (Vec::new(), Vec::new());
    for (name, scale) in SIZES.into_iter().filter(|it| is_wanted(it.0)) {
        let (home, mut timings) = (Home::new(scale)?, Vec::new());
        let mut keep = |timing: Result<Timing>| match timing {
            Ok(timing) => {
                eprintln!("{name}: {:.3} s, {}", timing.seconds, timing.what);
                timings.push(timing);
            }
            Err(error) => failures.push(format!("{name}: {error:#}")),
        };
        shell::time(&home, &mut keep);
        console::time(&home, &mut keep);
        api::time(&home, &mut keep)?;
        columns.push((name, timings));
    }
    print_table(&columns);
    ensure!(failures.is_empty(), "{}", failures.join("\n\n"));
    Ok(())
}

fn print_table(columns: &[(&str, Vec<Timing>)]) {
    let names = String::from_iter(columns.iter().map(|it| format!(" {}, s |", it.0)));
    println!("| What |{names} Longest silence, s | Steepest growth | |");
    println!("|---|{}---|---|---|", "---|".repeat(columns.len()));
    for first in columns.iter().take(1).flat_map(|it| &it.1) {
        let found = columns.iter().map(|it| &it.1);
        let row = Vec::from_iter(found.filter_map(|it| it.iter().find(|it| it.what == first.what)));
        let cells = String::from_iter(row.iter().map(|it| format!(" {:.3} |", it.seconds)));
        let silent_s = row.iter().map(|it| it.silent_s).fold(0.0, f64::max);
        let steps = row.windows(2);
        let growth = steps.map(|pair| pair[1].seconds / pair[0].seconds.max(LEAST_S));
        let growth = growth.fold(0.0, f64::max);
        let verdict = match (silent_s > SILENCE_S, growth > GROWTH) {
            (true, _) => "SILENT",
            (_, true) => "STEEP",
            _ => "",
        };
        let what = &first.what;
        println!("| {what} |{cells} {silent_s:.2} | {growth:.1} | {verdict} |");
    }
}
