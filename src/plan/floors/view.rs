//! Answers one request's questions: by the gates first, and then floor by floor along them.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use super::astar::{FloorAStar, Scope};
use super::ends::gap_m;
use super::gate_search::{GateSearch, GateWorkspace};
use super::graph::{Edge, EdgeKind, FloorNode, PATCH};
use super::legs::Line;
use super::request_graph::RequestGraph;
use super::rides::Rides;
use super::tables::{BareTerrain, Tables};
use crate::config::Config;
use crate::geo::{Point, Spot};
use crate::grid::Cell;
use crate::plan::map::Map;
use crate::plan::modifiers::assemble::{add_link, add_ride, add_walk, empty_route, finish};
use crate::plan::route::Route;
use crate::plan::search::costs::{CELL, Cost, to_cells};
use crate::plan::search::{End, Halt, View, Wanted, lock, wait_for};

/// A start that has to be moved is tried in up to this many parts of the terrain.
const MOST_STARTS: usize = 6;
/// The few cells that gates add are a large share of a short way on foot. So one that costs up to
/// this much is searched for again, exactly...
const MOST_EXACT: Cost = 256 * CELL;
/// ...and one up to this much is searched for again as a whole, within its corridor.
const MOST_WHOLE: Cost = 1000 * CELL;
/// A longer one is searched only where it is not straight, this many patches at a time.
const STRETCH_PATCHES: usize = 2;
/// A patch is crossed straight if that costs no more than this over the best way.
const STRAIGHT_SLACK: Cost = 2 * CELL;
/// The corridor of a whole way takes in each patch that is this many cells from one of its gates...
const BESIDE_WHOLE_CELLS: i32 = 12;
/// ...and that of a stretch, this many.
const BESIDE_STRETCH_CELLS: i32 = 4;

pub(super) struct FloorView<'a> {
    pub map: &'a Map,
    pub config: &'a Config,
    pub bare: &'a Arc<BareTerrain>,
    pub graph: RequestGraph<'a>,
    pub spare_workspaces: &'a Mutex<Vec<GateWorkspace>>,
}

/// The way between two ends.
struct FloorPath {
    ends: [End; 2],
    edges: Vec<Edge>,
    is_exact: bool,
}

/// One question's storage, and how much more work it may take.
struct Work<'a> {
    space: &'a mut GateWorkspace,
    wanted: Wanted<'a>,
    cap: u64,
    expanded: u64,
}

fn cost_of(edges: &[Edge]) -> Cost {
    edges.iter().map(|edge| edge.cost).sum()
}

impl FloorView<'_> {
    fn tables(&self, wanted: Wanted) -> Result<&Tables, Halt> {
        if self.bare.tables.get().is_none() {
            wait_for(self.bare.measuring(), wanted)?;
        }
        let tables = self.bare.tables.get().and_then(Option::as_ref);
        tables.ok_or(Halt::Memory)
    }

    /// Lends node storage that an earlier search has left, if there is any.
    fn working<T>(&self, cap: u64, wanted: Wanted, work: impl FnOnce(&mut Work) -> T) -> T {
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

    fn scope<'a>(&'a self, patches: Option<&'a [Cell]>) -> Scope<'a> {
        Scope {
            patches,
            failed: Some(&self.graph.failed),
        }
    }

    /// The least-cost way to the cheapest of `goals`, and which that is.
    fn exactly(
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

    /// The moves of a way on foot that was found by the gates, and whether none costs less.
    fn refined(&self, way: &[Edge], work: &mut Work) -> Result<(Vec<Edge>, bool), Halt> {
        let (ground, mut moves) = (&self.graph.ground, Vec::new());
        let ends = way
            .first()
            .zip(way.last())
            .filter(|_| cost_of(way) <= MOST_EXACT);
        if let Some((first, last)) = ends {
            match self.exactly(first.from, &[last.to], self.scope(None), work) {
                Ok(Some((_, moves))) => return Ok((moves, true)),
                Ok(None) | Err(Halt::Cap) => {}
                Err(halt) => return Err(halt),
            }
        }
        let is_long = cost_of(way) > MOST_WHOLE;
        let (patches, beside) = match is_long {
            true => (STRETCH_PATCHES, BESIDE_STRETCH_CELLS),
            false => (usize::MAX, BESIDE_WHOLE_CELLS),
        };
        let straight = |edge: &Edge| {
            let line = (is_long && edge.kind == EdgeKind::Across)
                .then(|| Line::new(edge.from, edge.to))?;
            let cost = ground
                .survey_open(&line)
                .filter(|&cost| cost <= edge.cost + STRAIGHT_SLACK)?;
            Some(Edge {
                cost,
                kind: EdgeKind::Walk,
                ..*edge
            })
        };
        let pieces = Vec::from_iter(way.iter().map(|edge| straight(edge).unwrap_or(*edge)));
        for run in pieces.chunk_by(|a, b| a.kind != EdgeKind::Walk && b.kind != EdgeKind::Walk) {
            if run[0].kind == EdgeKind::Walk {
                moves.push(run[0]);
                continue;
            }
            for stretch in run.chunks(patches) {
                let (from, to, corridor) = (
                    stretch[0].from,
                    stretch[stretch.len() - 1].to,
                    corridor(stretch, beside),
                );
                let (scope, goals) = (self.scope(Some(&corridor)), [to]);
                let mut search = FloorAStar::new(ground, scope, &goals, &mut work.space.frontier);
                search.begin_at(from, 0);
                search.dive();
                work.expanded += search.expanded;
                moves.extend(search.path_to(to).ok_or(Halt::Memory)?);
            }
        }
        Ok((moves, way.is_empty()))
    }

    fn assemble(&self, path: &FloorPath, work: &mut Work) -> Result<Route, Halt> {
        let (graph, [start, goal]) = (&self.graph, path.ends);
        let (mut route, mut here, mut rest) = (
            empty_route([start.moved_m, goal.moved_m]),
            start,
            &path.edges[..],
        );
        let mut cost = 0;
        // With racks, gates may hide that a ride is a little cheaper.
        route.optimal = !graph.limits.may_ride() || cost_of(rest) < graph.rides.lines.boarding;
        loop {
            let foot = |node| graph.rides.feet[Rides::rack_of(node)? as usize];
            let (way, ride);
            (way, rest) = rest.split_at(
                rest.iter()
                    .take_while(|it| it.kind != EdgeKind::Ride)
                    .count(),
            );
            (ride, rest) = rest.split_at(
                rest.iter()
                    .take_while(|it| it.kind == EdgeKind::Ride)
                    .count(),
            );
            if here.rack.is_none() {
                let end = ride
                    .first()
                    .and_then(|boarding| foot(boarding.to))
                    .unwrap_or(goal);
                let (moves, is_least) = if path.is_exact {
                    (way.to_vec(), true)
                } else {
                    self.refined(way, work)?
                };
                cost += self.add_on_foot(&mut route, [here, end], &moves, is_least);
                route.optimal &= is_least;
            }
            let Some(down) = ride.last() else {
                break;
            };
            let racks = Vec::from_iter(ride.iter().filter_map(|it| Rides::rack_of(it.from)));
            add_ride(&mut route, self.map, self.config, here.spot, &racks);
            cost += cost_of(ride);
            here = foot(down.from).unwrap_or(goal);
        }
        route.cost = to_cells(cost);
        Ok(finish(route))
    }

    /// Adds the walks and the links that `moves` are, and gives their cost.
    fn add_on_foot(
        &self,
        route: &mut Route,
        [start, end]: [End; 2],
        moves: &[Edge],
        is_least: bool,
    ) -> Cost {
        let (ground, tolerance_m) = (&self.graph.ground, self.config.planner.waypoint_tolerance);
        let link_of = |edge: &Edge| Some((*edge, ground.links.of(edge)?));
        let (mut links, mut cost) = (moves.iter().filter_map(link_of), 0);
        let (mut node, mut spot) = (FloorNode::from(&start), start.spot);
        for way in moves.split(|edge| link_of(edge).is_some()) {
            let link = links.next();
            let ends = [spot, link.map_or(end.spot, |it| it.1.ends[0].into())];
            let (walk, walked) = ground.walk((node, way), ends, is_least, tolerance_m);
            add_walk(route, self.config, walk);
            cost += walked;
            if let Some((edge, link)) = link {
                add_link(route, self.config, link);
                (node, spot, cost) = (edge.to, link.ends[1].into(), cost + edge.cost);
            }
        }
        cost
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
        let (Some(&start), Ok(tables)) = (starts.first(), self.tables(&|| true)) else {
            return vec![None; goals.len()];
        };
        let (from, firsts) = (
            graph.node(&start),
            goals.iter().flat_map(|it| first_choices(it)),
        );
        let firsts = Vec::from_iter(firsts.map(FloorNode::from));
        self.working(u64::MAX, &|| true, |work| {
            let mut search = GateSearch::spreading(graph, tables, work.space, from, &firsts);
            let _never_halts = search.run(work.cap, work.wanted);
            let mut found = Vec::from_iter(goals.iter().map(|ends| {
                let firsts = first_choices(ends).iter();
                let reached = firsts.filter_map(|end| Some((*end, search.cost_to(end.into())?)));
                // With a goal still unreached, the search has gone on as far as it could.
                reached.min_by_key(|it| it.1).or_else(|| {
                    let others = &ends[first_choices(ends).len()..];
                    let mut costs = others.iter().zip(self.costs_after(&mut search, others));
                    costs.find_map(|(end, cost)| Some((*end, cost?)))
                })
            }));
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

/// The corners of the patches that `stretch` is on, or passes close by at a gate.
fn corridor(stretch: &[Edge], beside: i32) -> Vec<Cell> {
    let mut corners = vec![
        stretch[0].from.corner(),
        stretch[stretch.len() - 1].to.corner(),
    ];
    for edge in &stretch[1..] {
        for (rows, cols) in [(-1, -1), (-1, 1), (1, -1), (1, 1)] {
            let cell = edge.from.cell.offset(rows * beside, cols * beside);
            corners.push(FloorNode { cell, ..edge.from }.corner());
        }
    }
    corners.sort_unstable();
    corners.dedup();
    corners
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
