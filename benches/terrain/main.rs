//! Importing and planning on real games' meshes, and on a generated pack as large as MaaEnd's.
//!
//! `cargo bench --bench terrain -- [--quick] [meshes] [routes] [program] [detour]`

#[path = "../common/mod.rs"]
mod common;
mod detour;
mod exact;
mod pack;
mod peer;
mod program;
mod routes;
mod usage;
mod workload;
mod world;

use std::cell::LazyCell;

use workload::Workload;

fn main() {
    let args = Vec::from_iter(std::env::args().skip(1));
    let quick = args.iter().any(|arg| arg == "--quick");
    let named = Vec::from_iter(args.iter().filter(|arg| !arg.starts_with("--")));
    let is_wanted = |name: &str| named.is_empty() || named.iter().any(|arg| *arg == name);
    if is_wanted("meshes") {
        detour::on_meshes(quick);
    }
    let whole = LazyCell::new(|| Workload::new(1.0));
    for (name, part) in [
        ("routes", routes::run as fn(&Workload, bool)),
        ("program", program::run),
        ("detour", detour::on_levels),
    ] {
        if is_wanted(name) {
            part(&whole, quick);
        }
    }
}
