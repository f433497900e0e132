//! Least-cost routes over a grid or a terrain, and its zip lines.
//!
//! Each part uses only those before it:
//!
//! 1. What is asked and answered: `segment`, `obstacles`, `map`, `request`, `route`, `failure`, `json`.
//! 2. `search`, which is what the planner asks of either kind of ground, and the `modifiers`.
//! 3. The two searches: `flat` and `floors`.
//! 4. Where a route may begin and end: `ends`.
//! 5. Ways to ask: `planner`, `table`, `source`, `queue`.

mod ends;
mod failure;
mod flat;
mod floors;
mod json;
mod map;
mod modifiers;
mod obstacles;
mod planner;
#[cfg(feature = "app")]
mod queue;
mod request;
mod route;
mod search;
mod segment;
mod source;
#[cfg(feature = "app")]
mod table;
#[cfg(test)]
mod tests;

pub(crate) use failure::{Impassable, NoRouteCause};
pub use failure::{NoRoute, NoRouteReason};
pub(crate) use map::{Link, Teleport};
pub use map::{Map, Rack};
pub(crate) use obstacles::{Amendment, Amendments, SAME_FLOOR_M};
pub use planner::Planner;
pub use request::Request;
pub(crate) use request::Via;
pub use route::Route;
pub(crate) use route::{LeapKind, Leg, RouteNote, WhichEnd};
pub(crate) use search::SlowStart;
pub(crate) use segment::cells_touched;
pub use source::{InlineRoutes, RouteSource};
#[cfg(feature = "app")]
pub(crate) use {
    floors::save_prepared,
    obstacles::AmendedRun,
    planner::RackUse,
    queue::{Answer, Claim, PathClient, PathQueue, Ticket},
    search::{Wanted, lines::Access},
    table::{CostTable, TablePlaces},
};
