//! Where a route may begin and end: as asked, moved to passable ground, or joined to it by a
//! crossing. Unknown ground is crossed only there, and a keep-out only to leave it.

mod crossing;
mod underfoot;

use std::sync::OnceLock;

use crossing::{Crossing, Flood};
use underfoot::{Footing, GroundKind, Underfoot};

use super::failure::Failure;
use super::map::Map;
use super::modifiers::assemble::{append, walk_through};
use super::obstacles::Amendment;
use super::request::Request;
use super::route::{Route, WhichEnd};
use super::search::lines::nearest_rack;
use super::search::{End, Search, View};
#[cfg(feature = "app")]
use super::segment::cells_touched;
use crate::config::Config;
use crate::geo::Spot;

/// All the places that one end of a route may be at.
#[derive(Default)]
pub(super) struct Choices {
    spot: Spot,
    /// Right there, or where it can be moved to.
    pub near: Vec<End>,
    footing: Option<Footing>,
    /// Where crossings from its footing lead, with those crossings.
    gates: OnceLock<Vec<(End, Crossing)>>,
}

impl Choices {
    fn is_kept_out(&self) -> bool {
        (self.footing).is_some_and(|it| it.on.kind == GroundKind::KeptOut)
    }

    fn crossing(&self, end: End) -> Option<&Crossing> {
        Some(&self.gates.get()?[end.crossing?].1)
    }

    /// How far this is moved to become `end`, or to where the crossing to that begins.
    fn moved_m(&self, end: End) -> f64 {
        (end.crossing.and(self.footing)).map_or(end.moved_m, |it| it.moved_m)
    }

    /// Takes the crossings that `other` has found, if it stands in the same place.
    #[cfg(feature = "app")]
    pub fn with_gates_of(mut self, other: &Self) -> Self {
        let place = |it: &Self| (it.footing).map(|it| (it.on.spot(it.at), it.on.kind));
        if place(&self) == place(other) {
            self.gates = other.gates.clone();
        }
        self
    }

    /// No route moves it less; `None` if it has nowhere to be.
    pub fn least_moved_m(&self) -> Option<f64> {
        let nearest = self.near.first().map(|it| it.moved_m);
        self.footing.map(|it| it.moved_m).or(nearest)
    }
}

/// Finds and joins the ends for one request.
pub(super) struct Ends<'a> {
    pub view: Box<dyn View + 'a>,
    map: &'a Map,
    config: &'a Config,
    ground: Underfoot<'a>,
    on_rack: Option<u32>,
    /// How much unknown ground may be crossed at each end; 0 if that opens nothing.
    reach_m: f64,
    is_all_open: bool,
}

impl<'a> Ends<'a> {
    pub fn new(search: &'a dyn Search, config: &'a Config, request: &Request) -> Self {
        let map = search.map();
        let is_all_open = config.planner.allow_unknown || map.grid.is_growing();
        let reach_m = request.reach_m.unwrap_or(config.planner.end_reach_m);
        Self {
            view: search.view(request),
            ground: Underfoot::new(map, config, request),
            on_rack: (request.on_rack).and_then(|it| nearest_rack(&map.racks, it)),
            reach_m: if is_all_open { 0.0 } else { reach_m },
            is_all_open,
            map,
            config,
        }
    }

    /// The character has to get to where its start is moved, so that is never through a wall.
    pub fn start(&self, spot: Spot) -> Choices {
        if let Some(rack) = self.on_rack {
            let position = self.map.racks[rack as usize].position;
            let spot = Spot::new(
                position.ground(),
                self.map.grid.floors().map(|_| position.y),
            );
            let near = vec![End {
                rack: Some(rack),
                spot,
                ..End::default()
            }];
            return Choices {
                spot,
                near,
                ..Choices::default()
            };
        }
        let footing = spot
            .is_valid()
            .then(|| self.ground.start_footing(spot))
            .flatten();
        let is_in_sight = |to| footing.is_none_or(|it| self.ground.leads_straight(spot, it, to));
        Choices {
            footing,
            ..self.choices(spot, |ends| ends.truncate(1), &is_in_sight)
        }
    }

    pub fn goal(&self, spot: Spot) -> Choices {
        let may_cross = self.reach_m > 0.0 && spot.is_valid();
        // With every key up, a swimmer sinks.
        let is_dry = |spot| !self.map.grid.is_pool(spot);
        Choices {
            footing: may_cross.then(|| self.ground.goal_footing(spot)).flatten(),
            ..self.choices(spot, |ends| ends.retain(|it| is_dry(it.spot)), &is_dry)
        }
    }

    /// Ground that was walked may be an island, so an end on it keeps the choices that it had before.
    fn choices(
        &self,
        spot: Spot,
        keep_own: impl Fn(&mut Vec<End>),
        may_move_to: &dyn Fn(Spot) -> bool,
    ) -> Choices {
        let is_walked = |spot| self.map.amendment_under(spot) == Some(Amendment::Walked);
        let mut near = Vec::new();
        if spot.is_valid() {
            near = self.view.ends_at(spot);
            keep_own(&mut near);
            if near.is_empty() {
                near = self.view.ends_near(spot, may_move_to);
            } else if !self.is_all_open && is_walked(spot) {
                near.extend((self.view).ends_near(spot, &|to| !is_walked(to) && may_move_to(to)));
            }
        }
        Choices {
            spot,
            near,
            ..Choices::default()
        }
    }

    /// Every place for `end`, the best first.
    pub fn with_gates(&self, end: &Choices) -> Vec<End> {
        let radius_m = self.reach_m + self.map.grid.cell_size();
        let has_frontier = |at| self.reach_m > 0.0 && self.ground.has_frontier_near(at, radius_m);
        let footing = (end.footing).filter(|it| end.is_kept_out() || has_frontier(it.at));
        let Some(footing) = footing else {
            return end.near.clone();
        };
        let gates = end.gates.get_or_init(|| {
            Flood::new(&self.ground, [footing; 2], self.reach_m).gates(&*self.view, self.reach_m)
        });
        let gates = gates
            .iter()
            .enumerate()
            .map(|(index, (gate, crossing))| End {
                // A way out of a keep-out is no better than being moved as far.
                moved_m: match end.is_kept_out() {
                    true => gate.spot.at.distance(end.spot.at),
                    false => footing.moved_m,
                },
                unknown_m: crossing.unknown_m,
                crossing: Some(index),
                ..*gate
            });
        let is_before = |it: &End| end.is_kept_out() || it.is_exact();
        let (before, after) = (end.near).split_at(end.near.partition_point(is_before));
        Vec::from_iter((before.iter().copied().chain(gates)).chain(after.iter().copied()))
    }

    /// The starts and the goals to search between. Crossings take a flood, so few are looked for.
    pub fn candidates(&self, start: &Choices, goal: &Choices) -> [Vec<End>; 2] {
        let region = |it: &Choices| it.near.first().filter(|it| it.is_exact())?.region;
        let is_one_region = region(start).is_some() && region(start) == region(goal);
        let may_join = || {
            let (ends, radius_m) = (
                [start.spot.at, goal.spot.at],
                self.ground.snap_m + self.reach_m,
            );
            self.on_rack.is_some() || self.view.may_join(ends, radius_m)
        };
        match !is_one_region && (start.is_kept_out() || self.reach_m > 0.0 && may_join()) {
            true => [start, goal].map(|end| self.with_gates(end)),
            false => [start, goal].map(|end| end.near.clone()),
        }
    }

    /// If they are near, the most unknown ground on a way straight from one to the other that
    /// beats the `pair` found.
    fn direct_limit(
        &self,
        choices: [&Choices; 2],
        pair: Option<[End; 2]>,
    ) -> Option<([Footing; 2], f64)> {
        let [from, to] = [choices[0].footing?, choices[1].footing?];
        // An end on known ground has no reach of its own to lend.
        let has_known = [from, to].iter().any(|it| it.on.kind == GroundKind::Known);
        let mut most_m = self.reach_m * if has_known { 1.0 } else { 2.0 };
        if let Some([a, b]) = pair
            && (a.moved_m + b.moved_m <= from.moved_m + to.moved_m
                || choices[0].is_kept_out() && b.moved_m <= to.moved_m)
        {
            most_m = most_m.min(a.unknown_m + b.unknown_m - self.map.grid.cell_size());
        }
        let is_near = most_m > 0.0 && from.at.distance(to.at) <= 2.0 * self.reach_m;
        is_near.then_some(([from, to], most_m))
    }

    /// That way, if there is one.
    fn direct(&self, choices: [&Choices; 2], pair: Option<[End; 2]>) -> Option<Route> {
        let ([from, to], most_m) = self.direct_limit(choices, pair)?;
        let may_cross = (self.ground).may_cross([from.at, to.at], self.reach_m, most_m);
        let flood = may_cross.then(|| Flood::new(&self.ground, [from, to], self.reach_m))?;
        let mut route = self.route_over(&flood.across(most_m)?);
        [route.start_snap_m, route.goal_snap_m] = [from.moved_m, to.moved_m];
        Some(route)
    }

    /// The whole route between two ends, of what a search has `found` between their candidates.
    pub fn join(
        &self,
        choices @ [start, goal]: [&Choices; 2],
        found: Option<([End; 2], Route)>,
    ) -> Result<Route, Failure> {
        if let Some(direct) = self.direct(choices, found.as_ref().map(|it| it.0)) {
            return Ok(direct);
        }
        let ([from, to], mut route) = found.ok_or_else(|| self.failure(start, goal))?;
        if let Some(crossing) = start.crossing(from) {
            let between = std::mem::replace(&mut route, self.route_over(crossing));
            append(&mut route, between);
        }
        if let Some(mut crossing) = goal.crossing(to).cloned() {
            crossing.spots.reverse();
            append(&mut route, self.route_over(&crossing));
        }
        [route.start_snap_m, route.goal_snap_m] = [start.moved_m(from), goal.moved_m(to)];
        Ok(route)
    }

    /// The same for only the cost.
    #[cfg(feature = "app")]
    pub fn cost(&self, choices: [&Choices; 2], found: Option<([End; 2], f64)>) -> Option<f64> {
        let direct = self.direct(choices, found.map(|it| it.0));
        (direct.map(|it| it.cost)).or_else(|| self.cost_between(choices, found))
    }

    /// Nearly the same, and much quicker: the way from one to the other is taken to be a line.
    #[cfg(feature = "app")]
    pub fn likely_cost(
        &self,
        choices: [&Choices; 2],
        found: Option<([End; 2], f64)>,
    ) -> Option<f64> {
        let along_line = |([from, to], most_m): ([Footing; 2], f64)| {
            let (mut on, mut kinds) = (from.on, Vec::new());
            for cell in cells_touched(&self.map.grid, from.at, to.at) {
                on = self.ground.step(on, cell)?;
                kinds.push(on.kind);
            }
            let unknown = kinds.iter().filter(|&&it| it == GroundKind::Unknown);
            let length_m = from.at.distance(to.at);
            let unknown_m = length_m * unknown.count() as f64 / kinds.len() as f64;
            (unknown_m <= most_m && self.ground.is_level(on, to.on.spot(to.at)))
                .then(|| self.cost_over(length_m, unknown_m))
        };
        (self.direct_limit(choices, found.map(|it| it.0)))
            .and_then(along_line)
            .or_else(|| self.cost_between(choices, found))
            .or_else(|| self.cost(choices, found))
    }

    #[cfg(feature = "app")]
    fn cost_between(&self, choices: [&Choices; 2], found: Option<([End; 2], f64)>) -> Option<f64> {
        let (pair, between) = found?;
        let crossings = [0, 1].map(|side| choices[side].crossing(pair[side]));
        let costs = crossings
            .into_iter()
            .flatten()
            .map(|it| self.route_over(it).cost);
        Some(costs.sum::<f64>() + between)
    }

    fn route_over(&self, crossing: &Crossing) -> Route {
        let mut route = walk_through(&crossing.spots, self.map, self.config);
        route.cost = self.cost_over(route.length_m, crossing.unknown_m);
        route
    }

    fn cost_over(&self, length_m: f64, unknown_m: f64) -> f64 {
        (length_m + (self.config.planner.risk_cost - 1.0) * unknown_m) / self.map.grid.cell_size()
    }

    fn failure(&self, start: &Choices, goal: &Choices) -> Failure {
        let has_ground_near = || {
            start.is_kept_out() && !self.with_gates(start).is_empty()
                || start.spot.is_valid() && !self.view.ends_near(start.spot, &|_| true).is_empty()
        };
        match () {
            () if start.near.is_empty() && !has_ground_near() => {
                Failure::Blocked(WhichEnd::Start, start.spot)
            }
            () if goal.near.is_empty() => Failure::Blocked(WhichEnd::Goal, goal.spot),
            () => Failure::Apart(start.spot),
        }
    }
}
