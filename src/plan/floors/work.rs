//! What one request's questions are answered from, and the storage that each borrows.

use std::sync::{Arc, Mutex};

use super::astar::{FloorAStar, Scope};
use super::gate_search::GateWorkspace;
use super::graph::{Edge, FloorNode};
use super::request_graph::RequestGraph;
use super::tables::{BareTerrain, Tables};
use crate::config::Config;
use crate::grid::Cell;
use crate::plan::map::Map;
use crate::plan::search::costs::Cost;
use crate::plan::search::{Halt, Wanted, lock, wait_for};

pub(super) struct FloorView<'a> {
    pub map: &'a Map,
    pub config: &'a Config,
    pub bare: &'a Arc<BareTerrain>,
    pub graph: RequestGraph<'a>,
    pub spare_workspaces: &'a Mutex<Vec<GateWorkspace>>,
}

/// One question's storage, and how much more work it may take.
pub(super) struct Work<'a> {
    pub space: &'a mut GateWorkspace,
    pub wanted: Wanted<'a>,
    pub cap: u64,
    pub expanded: u64,
}

pub(super) fn cost_of(edges: &[Edge]) -> Cost {
    edges.iter().map(|edge| edge.cost).sum()
}

impl FloorView<'_> {
    pub(super) fn tables(&self, wanted: Wanted) -> Result<&Tables, Halt> {
        if self.bare.tables.get().is_none() {
            wait_for(self.bare.measuring(), wanted)?;
        }
        let tables = self.bare.tables.get().and_then(Option::as_ref);
        tables.ok_or(Halt::Memory)
    }

    /// Lends node storage that an earlier search has left, if there is any.
    pub(super) fn working<T>(
        &self,
        cap: u64,
        wanted: Wanted,
        work: impl FnOnce(&mut Work) -> T,
    ) -> T {
        let mut space = lock(self.spare_workspaces).pop().unwrap_or_default();
        let result = work(&mut Work {
            space: &mut space,
            wanted,
            cap,
            expanded: 0,
        });
        lock(self.spare_workspaces).push(space);
        result
    }

    pub(super) fn scope<'a>(&'a self, patches: Option<&'a [Cell]>) -> Scope<'a> {
        Scope {
            patches,
            failed: Some(&self.graph.failed),
        }
    }

    /// The least-cost way to the cheapest of `goals`, and which that is.
    pub(super) fn exactly(
        &self,
        start: FloorNode,
        goals: &[FloorNode],
        scope: Scope,
        work: &mut Work,
    ) -> Result<Option<(usize, Vec<Edge>)>, Halt> {
        let mut search =
            FloorAStar::new(&self.graph.ground, scope, goals, &mut work.space.frontier);
        search.begin_at(start, 0);
        let outcome = search.run(
            Cost::MAX,
            work.cap.saturating_sub(work.expanded),
            work.wanted,
        );
        work.expanded += search.expanded;
        outcome?;
        let reached =
            (0..goals.len()).filter_map(|it| Some((search.labels.cost_to(goals[it])?, it)));
        Ok(reached
            .min()
            .and_then(|(_, best)| Some((best, search.path_to(goals[best])?))))
    }
}
