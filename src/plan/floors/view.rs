//! Answers one request's questions by the gates: which ends are joined, by what way, at what cost.

use std::collections::BTreeMap;

use super::astar::FloorAStar;
use super::ends::gap_m;
use super::gate_search::GateSearch;
use super::graph::{FloorNode, PATCH};
use super::refining::{FloorPath, MOST_EXACT};
use super::work::{FloorView, Work, cost_of};
use crate::geo::{Point, Spot};
use crate::plan::route::Route;
use crate::plan::search::costs::{Cost, to_cells};
use crate::plan::search::{End, Halt, View, Wanted};

/// A start that has to be moved is tried in up to this many parts of the terrain.
const MOST_STARTS: usize = 6;

impl FloorView<'_> {
    /// The way to the cheapest of `goals`.
    fn cheapest(
        &self,
        start: End,
        goals: &[End],
        work: &mut Work,
    ) -> Result<Option<FloorPath>, Halt> {
        let (graph, from) = (&self.graph, self.graph.node(&start));
        let path = |goal: End, edges, is_exact| FloorPath {
            ends: [start, goal],
            edges,
            is_exact,
        };
        // A survey is replaced before its tables would pay.
        if self.map.grid.is_growing() && !graph.limits.may_ride() {
            let floors = Vec::from_iter(goals.iter().map(FloorNode::from));
            let found = self.exactly(from, &floors, self.scope(None), work)?;
            return Ok(found.map(|(best, edges)| path(goals[best], edges, true)));
        }
        let (tables, mut paths) = (self.tables(work.wanted)?, Vec::new());
        for goal in goals {
            let mut search = GateSearch::toward(graph, tables, work.space, [from, goal.into()]);
            let outcome = search.run(work.cap.saturating_sub(work.expanded), work.wanted);
            work.expanded += search.expanded;
            outcome?;
            paths.extend(
                search
                    .path_to(goal.into())
                    .map(|edges| path(*goal, edges, false)),
            );
        }
        Ok(paths.into_iter().min_by_key(|it| cost_of(&it.edges)))
    }

    /// All that `start` leads to.
    fn spread<'a>(&'a self, start: &End, work: &'a mut Work) -> Result<GateSearch<'a>, Halt> {
        let (graph, tables) = (&self.graph, self.tables(work.wanted)?);
        let mut search = GateSearch::spreading(graph, tables, work.space, graph.node(start), &[]);
        search.run(u64::MAX, work.wanted)?;
        Ok(search)
    }

    /// The cost to each of `ends`, once `search` has spread as far as it can.
    fn costs_after(&self, search: &mut GateSearch, ends: &[End]) -> Vec<Option<Cost>> {
        let mut patches = BTreeMap::new();
        Vec::from_iter(ends.iter().map(|end| {
            let patch = self.graph.ground.patch_of(end.cell);
            let labels = patches
                .entry(patch)
                .or_insert_with(|| search.costs_on(patch));
            labels.cost_to(end.into())
        }))
    }

    /// For each of `goals`, its best end that `from` leads to, and the cost.
    fn costs_by_gates(
        &self,
        from: FloorNode,
        goals: &[Vec<End>],
        work: &mut Work,
    ) -> Vec<Option<(End, Cost)>> {
        let Ok(tables) = self.tables(work.wanted) else {
            return vec![None; goals.len()];
        };
        let firsts = goals.iter().flat_map(|it| first_choices(it));
        let firsts = Vec::from_iter(firsts.map(FloorNode::from));
        let mut search = GateSearch::spreading(&self.graph, tables, work.space, from, &firsts);
        let _never_halts = search.run(work.cap, work.wanted);
        Vec::from_iter(goals.iter().map(|ends| {
            let firsts = first_choices(ends).iter();
            let reached = firsts.filter_map(|end| Some((*end, search.cost_to(end.into())?)));
            // With a goal still unreached, the search has gone on as far as it could.
            reached.min_by_key(|it| it.1).or_else(|| {
                let others = &ends[first_choices(ends).len()..];
                let mut costs = others.iter().zip(self.costs_after(&mut search, others));
                costs.find_map(|(end, cost)| Some((*end, cost?)))
            })
        }))
    }

    /// `starts` without the first, and without any that it leads to, which lead nowhere new.
    fn other_starts(&self, search: &mut GateSearch, starts: &[End]) -> Vec<End> {
        let others = starts[1..]
            .iter()
            .zip(self.costs_after(search, &starts[1..]));
        others.filter(|it| it.1.is_none()).map(|it| *it.0).collect()
    }

    fn find(
        &self,
        [starts, goals]: [&[End]; 2],
        work: &mut Work,
    ) -> Result<Option<FloorPath>, Halt> {
        let (mut starts, firsts) = (starts.to_vec(), first_choices(goals));
        for _ in 0..MOST_STARTS {
            let Some(&start) = starts.first().filter(|_| !goals.is_empty()) else {
                break;
            };
            let found = self.cheapest(start, firsts, work)?;
            if found.is_some() || (starts.len(), firsts.len()) == (1, goals.len()) {
                return Ok(found);
            }
            let mut search = self.spread(&start, work)?;
            let reached = self
                .costs_after(&mut search, goals)
                .iter()
                .position(Option::is_some);
            starts = self.other_starts(&mut search, &starts);
            if let Some(goal) = reached {
                return self.cheapest(start, &goals[goal..=goal], work);
            }
        }
        Ok(None)
    }

    /// The floor nearest to `goal` that `search` has spread to.
    fn nearest_in(&self, search: &mut GateSearch, goal: Spot) -> Option<End> {
        let ground = &self.graph.ground;
        let least_m = |patch: usize| {
            let low = ground.corner_of(patch);
            let [low, high] = [low, low.offset(PATCH - 1, PATCH - 1)]
                .map(|it| ground.rules.point_of(&ground.grid, it));
            goal.at.distance(Point::new(
                goal.at.x.clamp(low.x, high.x),
                goal.at.z.clamp(low.z, high.z),
            ))
        };
        let mut patches = Vec::from_iter(
            search
                .patches_reached()
                .into_iter()
                .map(|it| (least_m(it), it)),
        );
        patches.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut best = None;
        for (least_m, patch) in patches {
            if best
                .as_ref()
                .is_some_and(|best| gap_m(best, goal) < least_m)
            {
                break;
            }
            let labels = search.costs_on(patch);
            best = nearest_to(
                goal,
                labels
                    .reached()
                    .map(|it| ground.moved_to(it, goal))
                    .chain(best),
            );
        }
        best
    }
}

impl View for FloorView<'_> {
    fn ends_at(&self, spot: Spot) -> Vec<End> {
        self.graph.ground.ends_at(spot)
    }

    fn ends_near(&self, spot: Spot, may_move_to: &dyn Fn(Spot) -> bool) -> Vec<End> {
        let mut ends = (self.graph.ground).ends_near(spot, self.config.planner.snap_radius);
        ends.retain(|end| may_move_to(end.spot));
        ends
    }

    fn pair(&self, ends: [&[End]; 2], wanted: Wanted) -> Result<Option<[End; 2]>, Halt> {
        let path = self.working(u64::MAX, wanted, |work| self.find(ends, work))?;
        Ok(path.map(|path| path.ends))
    }

    fn route(
        &self,
        ends: [&[End]; 2],
        wanted: Wanted,
        expanded: &mut u64,
    ) -> Result<Option<([End; 2], Route)>, Halt> {
        self.working(self.config.planner.max_expand, wanted, |work| {
            let found = self.find(ends, work).and_then(|path| {
                path.map(|path| Ok((path.ends, self.assemble(&path, work)?)))
                    .transpose()
            });
            *expanded += work.expanded;
            found
        })
    }

    fn costs(&self, starts: &[End], goals: &[Vec<End>]) -> Vec<Option<([End; 2], f64)>> {
        let graph = &self.graph;
        let Some(&start) = starts.first() else {
            return vec![None; goals.len()];
        };
        let from = graph.node(&start);
        self.working(u64::MAX, &|| true, |work| {
            let direct = match goals {
                [ends] => self
                    .cheapest(start, first_choices(ends), work)
                    .ok()
                    .flatten(),
                _ => None,
            };
            let mut found = match direct {
                Some(path) => vec![Some((path.ends[1], cost_of(&path.edges)))],
                None => self.costs_by_gates(from, goals, work),
            };
            let near = found
                .iter()
                .flatten()
                .map(|it| it.1)
                .filter(|&cost| cost <= MOST_EXACT);
            if let Some(most) = near.max().filter(|_| start.rack.is_none()) {
                let mut exact = FloorAStar::new(
                    &graph.ground,
                    self.scope(None),
                    &[],
                    &mut work.space.frontier,
                );
                exact.begin_at(from, 0);
                let _never_halts = exact.run(most, work.cap, work.wanted);
                for (end, cost) in found.iter_mut().flatten() {
                    *cost = exact
                        .labels
                        .cost_to((&*end).into())
                        .map_or(*cost, |it| it.min(*cost));
                }
            }
            Vec::from_iter(
                found
                    .into_iter()
                    .map(|it| it.map(|(end, cost)| ([start, end], to_cells(cost)))),
            )
        })
    }

    fn nearest(&self, ends: [&[End]; 2], goal: Spot, wanted: Wanted) -> Option<Spot> {
        // A goal that is off the terrain is not worth a search of all that can be reached.
        ends[1].first()?;
        if let Some([_, end]) = self.pair(ends, wanted).ok()? {
            return Some(end.spot);
        }
        let mut starts = ends[0].to_vec();
        self.working(u64::MAX, wanted, |work| {
            let nearest_from_next = |_| {
                let mut search = self.spread(starts.first()?, work).ok()?;
                starts = self.other_starts(&mut search, &starts);
                self.nearest_in(&mut search, goal)
            };
            Some(nearest_to(goal, (0..MOST_STARTS).filter_map(nearest_from_next))?.spot)
        })
    }
}

/// Ties go to the lowest node, whichever order a search met them in.
fn nearest_to(goal: Spot, ends: impl Iterator<Item = End>) -> Option<End> {
    let gaps = ends.map(|end| ((gap_m(&end, goal), FloorNode::from(&end)), end));
    Some((gaps.min_by(|(a, _), (b, _)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))))?.1)
}

/// The goals to search for first: those that are exact, or else the best.
fn first_choices(goals: &[End]) -> &[End] {
    let exact = goals.iter().take_while(|goal| goal.is_exact()).count();
    &goals[..exact.max(1).min(goals.len())]
}
