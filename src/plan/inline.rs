//! A route source that searches on the spot.

use super::planner::Planner;
use super::request::Request;
use super::route::{NoRoute, Route, RouteSource};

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
