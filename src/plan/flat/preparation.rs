//! Fills the landmark tables, with a search of the whole map from each landmark.

use super::astar::{RouteSearch, Workspace, mode};
use super::bounds::CostBounds;
use super::landmark_sites::{LandmarkContest, TileSample, joined_by_lines, remotest, samples};
use super::landmarks::{LandmarkTable, Landmarks};
use super::request_map::RequestMap;
use super::shared::SharedMap;
use crate::plan::search::costs::Cost;
use crate::plan::search::label::NodeLabel;

const MOST_LANDMARKS: usize = 32;
/// The tables may take this many bytes for each cell of the grid...
const BYTES_A_CELL: usize = 22;
/// ...but no fewer than the first of these in all, and no more than the second.
const BYTES: (usize, usize) = (64 << 20, 5 << 28);

/// Gives up, with tables missing, once they are not `wanted` or if there is no memory.
pub(super) fn measure_landmarks(shared: &SharedMap, wanted: &dyn Fn() -> bool) -> Landmarks {
    let mut asked = RequestMap::plain(shared);
    let samples = samples(&asked);
    let rides = asked.limits.boards && rides_stay_dear(&asked);
    let grid = asked.grid();
    let budget = (grid.rows() * grid.cols() * BYTES_A_CELL).clamp(BYTES.0, BYTES.1);
    let bytes_each = samples.len().max(1) * LandmarkTable::SHEET_BYTES * (1 + usize::from(rides));
    let count = (budget / bytes_each).min(MOST_LANDMARKS);
    let mut space = Workspace::default();
    let mut table = |asked: &RequestMap, samples: &[TileSample]| {
        measure_table(asked, samples, count, &mut space, wanted)
    };
    let riding = rides
        .then(|| table(&asked, &joined_by_lines(&asked, &samples)))
        .flatten();
    asked.limits.boards = false;
    Landmarks {
        walking: table(&asked, &samples),
        riding,
    }
}

/// Whether every ride still costs something once [`mode::SYMMETRIC`] has lowered it.
fn rides_stay_dear(asked: &RequestMap) -> bool {
    let shared = asked.shared;
    (0..).zip(&asked.layout.feet).all(|(rack, foot)| {
        let footing = foot.map(|foot| asked.view.footing(foot.cell));
        let refund = footing.map_or(0, |footing| 2 * shared.ground.costs.half_surcharge(footing));
        asked
            .lines_from(rack)
            .all(|line| shared.lines.boarding + line.cost > refund)
    })
}

/// Each candidate is as far as can be from those before it, and the best `count` are
/// kept. Regions do not meet, so one search and one sheet serve a landmark in each.
fn measure_table(
    asked: &RequestMap,
    samples: &[TileSample],
    count: usize,
    space: &mut Workspace,
    wanted: &dyn Fn() -> bool,
) -> Option<LandmarkTable> {
    let mut table = LandmarkTable::blank(asked, samples, count)?;
    let bounds = CostBounds::none(asked);
    let flood = |space: &mut Workspace, remoteness: &[Cost]| {
        let starts = remotest(samples, remoteness);
        let mut search =
            RouteSearch::<{ mode::SYMMETRIC }>::new(asked, &bounds, space, &starts, &[]);
        search.run(u64::MAX, wanted).ok()?;
        Some(
            samples
                .iter()
                .map(|s| search.cost_to(s.cell).unwrap_or(0))
                .collect::<Vec<_>>(),
        )
    };
    // A first search, from anywhere, finds the edge of the map.
    let mut remoteness = flood(space, &vec![0; samples.len()])?;
    let mut contest = LandmarkContest::new(samples, count);
    for candidate in 0..(2 * count).min(MOST_LANDMARKS) {
        let costs = flood(space, &remoteness)?;
        if candidate == 0 {
            // The first landmark spans about the whole map.
            table.scale_to(*costs.iter().max()?);
            remoteness.fill(Cost::MAX);
        }
        if let Some(landmark) = contest.enter(&costs) {
            for (index, sample) in samples.iter().enumerate() {
                table.record(index, landmark, costs_in_tile(asked, space, sample));
            }
        }
        for (remoteness, cost) in remoteness.iter_mut().zip(costs) {
            *remoteness = cost.min(*remoteness);
        }
    }
    Some(table)
}

/// Each spot of `sample`'s tile that the last search reached, with its cost less its half surcharge.
fn costs_in_tile(
    asked: &RequestMap,
    space: &Workspace,
    sample: &TileSample,
) -> impl Iterator<Item = (usize, Cost)> {
    let costs = &asked.view.ground.costs;
    let node = space.pages.find(asked, sample.cell);
    node.into_iter().flat_map(move |node| {
        let page = space.pages.page(node);
        let labels = page.labels.iter().enumerate();
        let reached = labels.filter(|&(_, &label)| label != NodeLabel::UNREACHED);
        reached.map(move |(spot, label)| {
            let surcharge = costs.half_surcharge(page.tile.footing(spot));
            (spot, label.cost().saturating_sub(surcharge))
        })
    })
}
