//! Least-cost routes over a grid or a terrain, and its zip lines.
//!
//! Each part uses only those before it:
//!
//! 1. What is asked and answered: `segment`, `amendments`, `closures`, `map`, `request`, `route`, `failure`.
//! 2. `search`, which is what the planner asks of either kind of ground, and the `modifiers`.
//! 3. The two searches: `flat` and `floors`.
//! 4. Where a route may begin and end: `ends`.
//! 5. Ways to ask: `planner`, `table`, `inline`, `queue`.

mod amendments;
mod closures;
mod ends;
mod failure;
mod flat;
mod floors;
mod inline;
mod map;
mod modifiers;
mod parallel;
mod planner;
mod queue;
mod request;
mod route;
mod search;
mod segment;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use amendments::{Amendment, Amendments};
pub(crate) use closures::{Closure, Closures, SAME_FLOOR_M};
pub use inline::InlineRoutes;
pub(crate) use map::Teleport;
pub use map::{Link, Map, Rack};
pub(crate) use parallel::in_parallel;
pub use planner::Planner;
pub(crate) use planner::RackUse;
pub(crate) use queue::{Answer, Claim, PathClient, PathQueue, Ticket};
pub use request::Request;
pub(crate) use request::Via;
pub(crate) use route::{Leap, LeapKind, Leg};
pub use route::{NoRoute, NoRouteReason, Route, RouteSource, ZipChain};
pub(crate) use search::Wanted;
pub(crate) use search::lines::Access;
pub(crate) use segment::cells_touched;
pub(crate) use table::cost_table;
