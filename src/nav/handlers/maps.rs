//! Noticing that the character is on another map, and finding that map's grid.

use crate::nav::Reason;
use crate::nav::context::Context;
use crate::nav::outputs::Ask;
use crate::plan::{Map, RouteSource};

#[derive(Clone, Debug, Default)]
pub(in crate::nav) struct MapWatch {
    /// The id of the map being walked.
    map_id: Option<String>,
    other: Option<OtherMap>,
}

/// The map that the pose gives now, where that differs.
#[derive(Clone, Debug)]
struct OtherMap {
    id: String,
    since_s: f64,
    /// Looking for a grid reads files, so it is done once for each change.
    is_sought: bool,
}

impl MapWatch {
    pub fn has_changed(&self) -> bool {
        self.other.is_some()
    }

    /// The same for this tick's pose, before it has been noticed.
    pub fn is_left(&self, cx: &Context) -> bool {
        let id = &cx.pose.map_id;
        !id.is_empty() && self.map_id.as_ref().is_some_and(|own| own != id)
    }

    /// Returns whether the character has just come back from another map.
    pub fn notice(&mut self, cx: &Context) -> bool {
        let id = &cx.pose.map_id;
        if id.is_empty() || self.map_id.get_or_insert_with(|| id.clone()) == id {
            return self.other.take().is_some();
        }
        if self.other.as_ref().is_none_or(|other| other.id != *id) {
            self.other = Some(OtherMap {
                id: id.clone(),
                since_s: cx.clock.now_s,
                is_sought: false,
            });
        }
        false
    }

    pub fn seek_again(&mut self) {
        if let Some(other) = &mut self.other {
            other.is_sought = false;
        }
    }

    /// The other map, if there is a grid for it. From then on it is the one being walked.
    pub fn find_map(&mut self, cx: &Context, routes: &mut dyn RouteSource) -> Option<Map> {
        let other = self.other.as_mut()?;
        let is_named = cx.map.grid.meta().map_name == other.id;
        let found = match std::mem::replace(&mut other.is_sought, true) {
            true => None,
            false => routes.switch_map(&other.id),
        };
        let map = found.or_else(|| is_named.then(|| cx.map.clone()))?;
        self.map_id = self.other.take().map(|other| other.id);
        Some(map)
    }

    pub fn wait(&self, cx: &Context) -> Option<Ask> {
        let waited_s = cx.clock.now_s - self.other.as_ref()?.since_s;
        (waited_s >= cx.config.nav.pose_timeout_s).then_some(Ask::Finish(Reason::MapChanged))
    }
}
