//! The round that gathers some spots of one map.

use std::sync::Arc;

use super::chains::Chain;
use super::timing::Timing;
use super::{Limit, Outset};
use crate::geo::Spot;
use crate::runtime::arrangement::{NO_WAY_M, VisitCosts, Visits};
use crate::runtime::chart::simulator_start;
use crate::runtime::{Chart, RuntimeFault};
use crate::say::{self, Problem};
use crate::store::{Realm, Round, Stop};

/// An item is gathered from as far off as this.
const ITEM_REACH_M: f64 = 2.0;

/// Stops in their order, each with the time that it is expected to take.
pub(super) type TimedStops = Vec<(Stop, f64)>;

pub(super) fn round_of(map: &str, stops: impl IntoIterator<Item = Stop>) -> Round {
    let mut round = Round::made();
    (round.map, round.stops) = (map.into(), stops.into_iter().collect());
    round
}

impl Outset {
    /// Those of `chains` that can be reached, in the order of least cost that does most within `limit`.
    pub(super) fn order_on(
        &self,
        map: &str,
        chains: Vec<Chain>,
        limit: Limit,
        timing: &Timing,
    ) -> Result<TimedStops, Problem> {
        let whole = round_of(map, chains.iter().flat_map(|it| it.0.iter().cloned()));
        let (reach_m, chart) = (whole.reach_m, self.chart_for(whole.into())?);
        let (loaded, is_simulated) = (&chart.loaded, self.world == Realm::Simulator);
        // With no position on this map, the round may well begin with a teleport.
        let start = (self.here.filter(|_| self.chart.is_of(map)))
            .or_else(|| loaded.map.open_teleports().next().map(|it| it.position))
            .or_else(|| is_simulated.then(|| simulator_start(loaded, None).ok())?);
        // The simulator has no ground beyond its grid, whatever is drawn there.
        let has_ground =
            |spot: Spot| !is_simulated || loaded.base.grid.terrain_at(spot.at).is_some();
        let is_on_ground = |chain: &Chain| chain.0.iter().flat_map(Stop::spots).all(has_ground);
        let mut chains = undo_unless(chains, |_, it| is_on_ground(it));
        chains.retain(is_on_ground);
        loop {
            let visits = Visits {
                ends: Vec::from_iter(chains.iter().map(Chain::ends)),
                start,
                looping: false,
                reach_m,
                within_m: ITEM_REACH_M,
            };
            let (stops, cut_off) =
                visits.arrange(&chart, &self.config, &|| {}, |mut plan, costs| {
                    let cut_off = plan.order.split_off(plan.order.len() - plan.unreachable);
                    let start = start.map(|_| chains.len());
                    (
                        best_turn(&chains, &plan.order, start, &costs, limit, timing),
                        cut_off,
                    )
                })?;
            // The stops of a drawn way that cannot be joined may still be reached without it.
            if !cut_off.iter().any(|&it| chains[it].is_drawn()) {
                return Ok(stops);
            }
            chains = undo_unless(chains, |index, _| !cut_off.contains(&index));
        }
    }

    /// The map of `round`, with what that draws.
    fn chart_for(&self, round: Arc<Round>) -> Result<Arc<Chart>, Problem> {
        let loaded = &self.chart.loaded;
        if self.chart.is_of(&round.map)
            && (loaded.path.is_some() || loaded.is_demo || self.is_confined)
        {
            let mut source = self.source.clone();
            source.round = Some(round);
            return Ok(self.chart.updated(source.refresh(loaded)?));
        }
        let source = self.source.of_round(round.clone());
        let loaded = match round.first_spot() {
            _ if source.has_grid_for(&round.map) => source.load(),
            Some(near) if self.world == Realm::Game && !round.is_drawn() => {
                source.load().or_else(|cause| {
                    say::warn(RuntimeFault::WalkedGroundOnly(cause));
                    source.load_blank(&round.map, near.at)
                })
            }
            _ => source.load_for(&round, None),
        };
        Ok(Chart::new(loaded?, &self.config))
    }
}

fn undo_unless(chains: Vec<Chain>, stays: impl Fn(usize, &Chain) -> bool) -> Vec<Chain> {
    let each = chains.into_iter().enumerate();
    Vec::from_iter(each.flat_map(|(index, chain)| match stays(index, &chain) {
        true => vec![chain],
        false => chain.undone().collect(),
    }))
}

/// A day that is cut short begins wherever in `order` it gets most done, and the soonest.
fn best_turn(
    chains: &[Chain],
    order: &[usize],
    start: Option<usize>,
    costs: &VisitCosts,
    limit: Limit,
    timing: &Timing,
) -> TimedStops {
    let own_s = Vec::from_iter(chains.iter().map(|it| timing.stops_s(&it.0)));
    let turned = |first: usize| order[first..].iter().chain(&order[..first]).copied();
    let way_m = |from: Option<usize>, to| from.map_or(0.0, |from| costs.metres(from, to));
    let times_s = |first: usize| {
        let legs = [start]
            .into_iter()
            .chain(turned(first).map(Some))
            .zip(turned(first));
        legs.flat_map(|(from, to)| {
            // A stop with no route is skipped at once.
            let way_s = timing.way_s(
                Some(way_m(from, to))
                    .filter(|&it| it < NO_WAY_M)
                    .unwrap_or(0.0),
            );
            let ways_s = [way_s].into_iter().chain(std::iter::repeat(0.0));
            own_s[to]
                .iter()
                .zip(ways_s)
                .map(|(own_s, way_s)| own_s + way_s)
        })
    };
    let can_turn = |&first: &usize| {
        let ends = [(start, order[first]), (order.last().copied(), order[0])];
        ends.iter().all(|&(from, to)| way_m(from, to) < NO_WAY_M)
    };
    let turns = (1..order.len())
        .filter(|_| limit != Limit::default())
        .filter(can_turn);
    let fits = [0]
        .into_iter()
        .chain(turns)
        .map(|first| (limit.fit(times_s(first)), first));
    let best = fits.min_by(|((a, a_s), _), ((b, b_s), _)| b.cmp(a).then(a_s.total_cmp(b_s)));
    let first = best.map_or(0, |it| it.1);
    let stops = turned(first).flat_map(|index| chains[index].0.iter().cloned());
    stops.zip(times_s(first)).collect()
}
