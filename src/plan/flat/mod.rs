//! The exact search of a flat grid and its zip lines.
//!
//! Each file uses only those before it:
//!
//! 1. Cells and their costs: `narrow_gaps`, `tile`, `chunk`, `ground`.
//! 2. What connects to what: `regions`, `shared`, `request_map`.
//! 3. The heuristic: `landmark_sites`, `landmarks`, `bounds`.
//! 4. The search: `pages`, `astar`, `preparation`, `landmark_cache`.
//! 5. From cells to legs: `funnel`.

mod astar;
mod bounds;
mod chunk;
mod funnel;
mod ground;
mod landmark_cache;
mod landmark_sites;
mod landmarks;
mod narrow_gaps;
mod pages;
mod preparation;
mod regions;
mod request_map;
mod shared;
mod tile;

use std::cell::LazyCell;
use std::collections::{BTreeMap, HashSet};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock, Weak};

use astar::{RouteSearch, Stretch, Workspace, mode};
use bounds::CostBounds;
use funnel::Funnel;
use landmark_cache::{LandmarkCache, MeasuredLandmarks};
use landmarks::Landmarks;
use regions::Nearby;
use request_map::{CellOrRack, RequestMap};
use shared::{RackFoot, SharedMap};

use super::map::Map;
use super::modifiers::assemble::{Footpath, add_ride, add_walk, empty_route, finish};
use super::request::Request;
use super::route::{Route, RouteNote};
use super::search::costs::to_cells;
use super::search::lines::Access;
use super::search::{End, Halt, Search, View, Wanted, lock, wait_for};
use crate::config::Config;
use crate::geo::{Point, Spot};

/// Between searches, node storage is kept for this many cells.
const CELLS_KEPT: usize = 1 << 20;
/// Where an end may not move to the nearest cell of a run, it tries this many more on each side.
const ALONG_RUN_CELLS: i32 = 16;
/// On a larger grid, no search has tables measured for it: they take many times its own memory.
const MOST_CELLS_TO_WAIT_FOR: usize = 1 << 24;

pub(super) struct FlatSearch {
    /// For a search to hand its preparation to another thread.
    itself: Weak<Self>,
    map: Map,
    config: Config,
    shared: OnceLock<SharedMap>,
    /// Tables of these very cells.
    measured: OnceLock<Arc<MeasuredLandmarks>>,
    /// Until then, those that were handed on.
    mended: OnceLock<Landmarks>,
    cache: Arc<LandmarkCache>,
}

impl FlatSearch {
    /// It does no work until it is asked something.
    pub fn new(map: &Map, config: &Config) -> Arc<Self> {
        Self::with_cache(map, config, Arc::default())
    }

    fn with_cache(map: &Map, config: &Config, cache: Arc<LandmarkCache>) -> Arc<Self> {
        Arc::new_cyclic(|itself| Self {
            itself: itself.clone(),
            map: map.clone(),
            config: config.clone(),
            shared: OnceLock::new(),
            measured: OnceLock::new(),
            mended: OnceLock::new(),
            cache,
        })
    }

    fn is_prepared(&self) -> bool {
        self.measured.get().is_some()
    }

    fn shared(&self) -> &SharedMap {
        (self.shared).get_or_init(|| SharedMap::new(self.map.clone(), &self.config))
    }

    fn measure(&self, wanted: Wanted) {
        self.measured.get_or_init(|| {
            let landmarks = preparation::measure_landmarks(self.shared(), wanted);
            let measured = Arc::new(MeasuredLandmarks::new(landmarks, self.shared()));
            *lock(&self.cache.newest) = Some(Arc::clone(&measured));
            self.cache.expanded_since.store(0, Relaxed);
            measured
        });
    }

    fn landmarks(&self) -> Option<&Landmarks> {
        self.measured.get().map(|it| &it.landmarks).or_else(|| {
            let newest = lock(&self.cache.newest).clone()?;
            Some(self.mended.get_or_init(|| newest.mended_for(self.shared())))
        })
    }

    /// Lends node storage that an earlier search has left, if there is any.
    fn with_workspace<T>(&self, work: impl FnOnce(&mut Workspace) -> T) -> T {
        let spares = || lock(&self.cache.spare_workspaces);
        let mut space = spares().pop().unwrap_or_default();
        let result = work(&mut space);
        space.pages.trim(CELLS_KEPT);
        spares().push(space);
        result
    }
}

impl Search for FlatSearch {
    fn map(&self) -> &Map {
        &self.shared().map
    }

    fn updated(&self, map: &Map) -> Option<Arc<dyn Search>> {
        let is_kin = map.grid.has_frame_of(&self.map.grid) && map.racks == self.map.racks;
        is_kin.then(|| Self::with_cache(map, &self.config, Arc::clone(&self.cache)) as _)
    }

    fn prepare(&self) {
        self.measure(&|| true);
    }

    fn preparation(self: Arc<Self>) -> Option<Box<dyn FnOnce() + Send>> {
        // Tables that were handed on serve until the searches have cost as much as a flood.
        let is_due = lock(&self.cache.newest).is_none()
            || self.cache.expanded_since.load(Relaxed) >= self.map.grid.cell_count() as u64;
        if self.is_prepared() || !is_due || self.cache.is_preparing.swap(true, Relaxed) {
            return None;
        }
        Some(Box::new(move || {
            self.measure(&|| Arc::strong_count(&self) > 1 || Arc::strong_count(&self.cache) > 1);
            self.cache.is_preparing.store(false, Relaxed);
        }))
    }

    fn rack_access(&self) -> Vec<Access> {
        let access = |foot: &Option<RackFoot>| match foot {
            Some(foot) if foot.can_leave => Access::BoardAndLeave,
            Some(_) => Access::BoardOnly,
            None => Access::RideThrough,
        };
        self.shared().layout.feet.iter().map(access).collect()
    }

    fn view(&self, request: &Request) -> Box<dyn View + '_> {
        let asked = RequestMap::new(self.shared(), request);
        Box::new(FlatView {
            search: self,
            asked,
        })
    }
}

struct FlatView<'a> {
    search: &'a FlatSearch,
    asked: RequestMap<'a>,
}

fn place(end: &End) -> CellOrRack {
    (end.rack).map_or(CellOrRack::Cell(end.cell), CellOrRack::Rack)
}

impl FlatView<'_> {
    /// Of the pairs that connect, the one that is moved least, and then crosses the least.
    fn best_pair(&self, [starts, goals]: [&[End]; 2]) -> Option<[End; 2]> {
        self.pairing(starts)(goals)
    }

    /// The same for any number of goals, with what each start reaches found once.
    fn pairing(&self, starts: &[End]) -> impl Fn(&[End]) -> Option<[End; 2]> {
        let price = |[a, b]: [&End; 2]| (a.moved_m + b.moved_m, a.unknown_m + b.unknown_m);
        let reach = |start| LazyCell::new(move || Vec::from_iter(self.asked.reach(start)));
        let starts = Vec::from_iter(starts.iter().map(|it| (it, reach(place(it)))));
        move |goals| {
            let mut best = None;
            for &(start, ref reach) in &starts {
                let is_reached = |region| start.region == Some(region) || reach.contains(&region);
                for goal in goals {
                    let is_better = best.is_none_or(|best| price([start, goal]) < price(best));
                    if is_better && goal.region.is_some_and(is_reached) {
                        best = Some([start, goal]);
                    }
                }
            }
            best.map(|ends| ends.map(|end| *end))
        }
    }

    /// The way, and whether it is exact. That must not depend on whether the tables were ready,
    /// so the cap counts as passed only if it is passed both with and without them.
    fn search(
        &self,
        ends: &[End; 2],
        wanted: Wanted,
        expanded: &mut u64,
    ) -> Result<(Vec<Stretch>, bool), Halt> {
        let search = self.search;
        let tables = || self.asked.only_dearer.then(|| search.landmarks())?;
        let (was_prepared, first_tables) = (search.is_prepared(), tables());
        let mut exactly = |tables| self.run::<{ mode::EXACT }>(ends, tables, wanted, expanded);
        let is_capped = |found: &Result<_, Halt>| matches!(found, Err(Halt::Cap));
        let mut found = exactly(first_tables);
        let may_wait = !was_prepared && search.map.grid.cell_count() <= MOST_CELLS_TO_WAIT_FOR;
        if let Some(search) = search
            .itself
            .upgrade()
            .filter(|_| is_capped(&found) && may_wait)
        {
            wait_for(move || search.prepare(), wanted)?;
            found = tables().map_or(found, |tables| exactly(Some(tables)));
        }
        if is_capped(&found) && first_tables.is_some() {
            found = exactly(None);
        }
        match found {
            Err(Halt::Cap) => Ok((
                self.run::<{ mode::WEIGHTED }>(ends, None, wanted, expanded)?,
                false,
            )),
            found => Ok((found?, true)),
        }
    }

    fn run<const MODE: u8>(
        &self,
        [start, goal]: &[End; 2],
        landmarks: Option<&Landmarks>,
        wanted: Wanted,
        expanded: &mut u64,
    ) -> Result<Vec<Stretch>, Halt> {
        let (asked, starts) = (&self.asked, [place(start)]);
        let mut bounds = CostBounds::new(asked, goal.cell, landmarks);
        if start.rack.is_none() {
            bounds = bounds.seen_from(asked, start.cell);
        }
        self.search.with_workspace(|space| {
            let mut run = RouteSearch::<MODE>::new(asked, &bounds, space, &starts, &[goal.cell]);
            let outcome = run.run(self.search.config.planner.max_expand, wanted);
            *expanded += run.expanded;
            if !self.search.is_prepared() {
                (self.search.cache.expanded_since).fetch_add(run.expanded, Relaxed);
            }
            outcome?;
            Ok((run.route_to(goal.cell)).expect("the ends were found to connect"))
        })
    }

    fn assemble(&self, [start, goal]: &[End; 2], stretches: &[Stretch]) -> Route {
        let (asked, SharedMap { map, config, .. }) = (&self.asked, self.asked.shared);
        let (mut route, mut here) = (empty_route([start.moved_m, goal.moved_m]), start.spot.at);
        for (index, stretch) in stretches.iter().enumerate() {
            let path = match stretch {
                Stretch::Walk(path) => path,
                Stretch::Ride(racks) => {
                    here = add_ride(&mut route, map, config, here.into(), racks);
                    continue;
                }
            };
            let end = match stretches.get(index + 1) {
                Some(Stretch::Ride(racks)) => match asked.landing(racks[0]) {
                    Some(_) => map.racks[racks[0] as usize].position.ground(),
                    None => map.grid.centre(path[path.len() - 1].cell),
                },
                _ => goal.spot.at,
            };
            for step in path {
                let cost = |arrival| asked.view.ground.costs.unrounded(step.footing, arrival);
                route.cost += step.arrival.map_or(0.0, cost);
            }
            let mut walk = Footpath::default();
            for waypoint in Funnel::new(&asked.view, path, config).waypoints(here, end) {
                if waypoint.is_narrow_entry {
                    walk.narrow_entries.push(walk.waypoints.len());
                }
                walk.waypoints.push(waypoint.point.into());
            }
            add_walk(&mut route, config, walk);
            here = end;
        }
        finish(route)
    }
}

impl View for FlatView<'_> {
    fn ends_at(&self, spot: Spot) -> Vec<End> {
        let cell = self.asked.grid().cell_at(spot.at);
        Vec::from_iter(self.asked.layout.regions.at(cell).map(|region| End {
            cell,
            region: Some(region),
            spot: spot.at.into(),
            ..End::default()
        }))
    }

    /// One for each region.
    fn ends_near(&self, spot: Spot, may_move_to: &dyn Fn(Spot) -> bool) -> Vec<End> {
        let (grid, regions) = (self.asked.grid(), &self.asked.layout.regions);
        let (own, radius) = (
            grid.cell_at(spot.at),
            self.search.config.planner.snap_radius,
        );
        let squared = |a: i32, b: i32| (i128::from(a) - i128::from(b)).pow(2);
        let mut runs = Vec::from_iter(regions.near(grid, spot.at, radius));
        runs.sort_by(Nearby::order);
        let mut nearest = BTreeMap::new();
        for run in runs {
            let rival = nearest.get(&run.region).copied();
            if rival.is_some_and(|rival| run.order(&rival).is_gt()) {
                continue;
            }
            let offsets = (1..=ALONG_RUN_CELLS).flat_map(|cols| [-cols, cols]);
            let mut cells = [0]
                .into_iter()
                .chain(offsets)
                .map(|it| run.cell.offset(0, it));
            let Some(cell) = cells.find(|&cell| {
                squared(cell.row, own.row) + squared(cell.col, own.col) <= i128::from(radius).pow(2)
                    && regions.at(cell) == Some(run.region)
                    && may_move_to(grid.centre(cell).into())
            }) else {
                continue;
            };
            let distance_m = grid.centre(cell).distance(spot.at);
            let near = Nearby {
                cell,
                distance_m,
                ..run
            };
            nearest.insert(
                run.region,
                std::cmp::min_by(rival.unwrap_or(near), near, Nearby::order),
            );
        }
        let mut nearest = Vec::from_iter(nearest.into_values());
        nearest.sort_by(Nearby::order);
        Vec::from_iter(nearest.into_iter().map(|near| End {
            cell: near.cell,
            region: Some(near.region),
            spot: grid.centre(near.cell).into(),
            moved_m: near.distance_m,
            ..End::default()
        }))
    }

    fn may_join(&self, ends: [Point; 2], radius_m: f64) -> bool {
        let (asked, grid) = (&self.asked, self.asked.grid());
        let radius = (radius_m / grid.cell_size() + 2.0) as u32;
        let [starts, goals] = ends.map(|end| {
            let near = asked.layout.regions.near(grid, end, radius);
            BTreeMap::from_iter(near.map(|it| (it.region, CellOrRack::Cell(it.cell))))
        });
        (starts.into_values()).any(|it| asked.reach(it).iter().any(|it| goals.contains_key(it)))
    }

    fn pair(&self, ends: [&[End]; 2], _: Wanted) -> Result<Option<[End; 2]>, Halt> {
        Ok(self.best_pair(ends))
    }

    fn route(
        &self,
        ends: [&[End]; 2],
        wanted: Wanted,
        expanded: &mut u64,
    ) -> Result<Option<([End; 2], Route)>, Halt> {
        let Some(ends) = self.best_pair(ends) else {
            return Ok(None);
        };
        let (stretches, optimal) = self.search(&ends, wanted, expanded)?;
        let mut route = Route {
            optimal,
            ..self.assemble(&ends, &stretches)
        };
        let cap = self.search.config.planner.max_expand;
        (route.notes).extend((!optimal).then_some(RouteNote::Weighted { cap }));
        Ok(Some((ends, route)))
    }

    fn costs(&self, starts: &[End], goals: &[Vec<End>]) -> Vec<Option<([End; 2], f64)>> {
        // One search serves all the goals that are made for from the same start.
        let mut by_start: BTreeMap<_, Vec<_>> = BTreeMap::new();
        let best_pair = self.pairing(starts);
        for (index, goals) in goals.iter().enumerate() {
            if let Some(ends) = best_pair(goals) {
                let pairs = by_start.entry(place(&ends[0])).or_default();
                pairs.push((index, ends));
            }
        }
        let (asked, mut found) = (&self.asked, vec![None; goals.len()]);
        for (start, pairs) in by_start {
            let cells = Vec::from_iter(pairs.iter().map(|(_, [_, goal])| goal.cell));
            let tables = asked.only_dearer.then(|| self.search.landmarks());
            let bounds = match cells[..] {
                [only] => CostBounds::new(asked, only, tables.flatten()),
                _ => CostBounds::none(asked),
            };
            self.search.with_workspace(|space| {
                let mut run =
                    RouteSearch::<{ mode::EXACT }>::new(asked, &bounds, space, &[start], &cells);
                if run.run(u64::MAX, &|| true).is_ok() {
                    for (index, ends) in pairs {
                        found[index] = run.cost_to(ends[1].cell).map(|it| (ends, to_cells(it)));
                    }
                }
            });
        }
        found
    }

    fn nearest(&self, [starts, _]: [&[End]; 2], goal: Spot, _: Wanted) -> Option<Spot> {
        let (asked, grid) = (&self.asked, self.asked.grid());
        let reach = HashSet::<_>::from_iter(starts.iter().flat_map(|it| asked.reach(place(it))));
        let cells = asked.layout.regions.near(grid, goal.at, u32::MAX);
        let reachable = cells.filter(|near| reach.contains(&near.region));
        Some(grid.centre(reachable.min_by(Nearby::order)?.cell).into())
    }
}
