//! Least-cost routes over a grid and its zip lines.
//!
//! Each file uses only those before it:
//!
//! 1. What is asked and answered: `amendments`, `closures`, `racks`, `route`.
//! 2. Cells and their costs: `segment`, `slits`, `moves`, `costs`, `tile`, `chunk`, `ground`.
//! 3. What connects to what: `regions`, `lines`, `shared`, `scene`, `ends`.
//! 4. The heuristic: `siting`, `landmarks`, `bounds`.
//! 5. The search: `pages`, `frontier`, `search`, `preparation`, `lineage`.
//! 6. From cells to legs: `corners`, `funnel`, `assemble`, `hazards`.
//! 7. All of that for a terrain: `floors`.
//! 8. Ways to ask: `planner`, `survey`, `table`, `inline`, `queue`. The planner makes one route of
//!    several searches in `via`, `teleporting` and `reach`, which uses `crossing`.

mod amendments;
mod assemble;
mod bounds;
mod chunk;
mod closures;
mod corners;
mod costs;
mod crossing;
mod ends;
mod floors;
mod frontier;
mod funnel;
mod ground;
mod hazards;
mod inline;
mod landmarks;
mod lineage;
mod lines;
mod moves;
mod pages;
mod parallel;
mod planner;
mod preparation;
mod queue;
mod racks;
mod reach;
mod regions;
mod route;
mod scene;
mod search;
mod segment;
mod shared;
mod siting;
mod slits;
mod survey;
mod table;
mod teleporting;
#[cfg(test)]
mod tests;
mod tile;
mod via;

pub(crate) use amendments::{Amendment, Amendments};
pub(crate) use closures::{Closure, Closures, SAME_FLOOR_M};
pub use inline::InlineRoutes;
pub(crate) use lines::Access;
pub(crate) use parallel::in_parallel;
pub use planner::Planner;
pub(crate) use queue::{Answer, PathClient, PathQueue};
pub(crate) use racks::Teleport;
pub use racks::{Link, Map, Rack};
pub(crate) use route::{Leap, LeapKind, Leg, Via, Walk};
pub use route::{NoRoute, NoRouteReason, Request, Route, RouteSource, ZipChain};
pub(crate) use segment::cells_touched;
pub(crate) use survey::RackUse;
