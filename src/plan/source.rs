//! Where a navigator gets its routes.

use super::failure::NoRoute;
use super::map::Map;
use super::planner::Planner;
use super::request::Request;
use super::route::Route;

/// Where a navigator gets its routes: searched on the spot, or on other threads.
pub trait RouteSource {
    /// Starts a search, and drops any earlier one.
    fn request(&mut self, request: Request);

    /// The answer to the latest request, once, as soon as it is there. Never waits.
    fn poll(&mut self) -> Option<Result<Route, NoRoute>>;

    /// Plans on the map with this id from now on, if there is one.
    fn switch_map(&mut self, _map_id: &str) -> Option<Map> {
        None
    }
}

/// Searches on the caller's thread, so the answer is there at the first poll.
#[derive(Debug)]
pub struct InlineRoutes {
    planner: Planner,
    request: Option<Request>,
}

impl InlineRoutes {
    /// Routes from `planner`.
    pub fn new(planner: Planner) -> Self {
        Self {
            planner,
            request: None,
        }
    }
}

impl RouteSource for InlineRoutes {
    fn request(&mut self, request: Request) {
        self.request = Some(request);
    }

    fn poll(&mut self) -> Option<Result<Route, NoRoute>> {
        self.request
            .take()
            .map(|request| self.planner.plan(&request))
    }
}
