//! Importing and planning on a generated pack as large as MaaEnd's, beside `pathfinding` and Detour.
//!
//! `cargo bench --bench terrain -- [--quick] [routes] [program] [detour]`

#[path = "../common/mod.rs"]
mod common;
mod detour;
mod pack;
mod program;
mod routes;
mod usage;
mod workload;
mod world;

use workload::Workload;

fn main() {
    let args = Vec::from_iter(std::env::args().skip(1));
    let quick = args.iter().any(|arg| arg == "--quick");
    let named = Vec::from_iter(args.iter().filter(|arg| !arg.starts_with("--")));
    let parts = [
        ("routes", routes::run as fn(&Workload, bool)),
        ("program", program::run),
        ("detour", detour::run),
    ];
    let whole = Workload::new(1.0);
    for (name, part) in parts {
        if named.is_empty() || named.iter().any(|arg| *arg == name) {
            part(&whole, quick);
        }
    }
}
