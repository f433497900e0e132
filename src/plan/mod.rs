//! Least-cost routes over a grid and its zip lines.

mod assemble;
mod bounds;
mod chunk;
mod costs;
mod ends;
mod frontier;
mod funnel;
mod ground;
mod inline;
mod landmarks;
mod lines;
mod moves;
mod pages;
mod parallel;
mod planner;
mod queue;
mod racks;
mod regions;
mod route;
mod scene;
mod search;
mod segment;
mod siting;
mod survey;
#[cfg(test)]
mod tests;
mod tile;

pub use inline::InlineRoutes;
pub(crate) use lines::Access;
pub(crate) use parallel::in_parallel;
pub use planner::Planner;
pub(crate) use queue::{Answer, PathClient, PathQueue};
pub use racks::{Link, Map, Rack};
pub use route::{NoRoute, NoRouteReason, Request, Route, RouteSource, ZipChain};
pub(crate) use segment::cells_touched;
pub(crate) use survey::RackUse;
