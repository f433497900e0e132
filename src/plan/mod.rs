//! Least-cost routes over a grid and its zip lines.

mod racks;
mod route;

pub use racks::{Link, Map, Rack};
pub use route::{NoRoute, NoRouteReason, Request, Route, RouteSource, ZipChain};
