//! A day: several rounds in turn, which are stored ones or are made to gather some items.

mod chains;
mod limit;
mod on_map;
mod regrowth;
mod spots;
mod timing;

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::Timestamp;
use serde::Serialize;

pub(super) use limit::Limit;
pub(crate) use limit::next_time_of_day;
pub(crate) use spots::{Gatherable, gatherables};
pub(super) use timing::expected_s;

use super::Chart;
use super::bookmark::{Bookmark, Unfinished};
use crate::config::Config;
use crate::files::{Nearest, limits};
use crate::geo::Spot;
use crate::nav::Items;
use crate::say::{self, Problem, ensure};
use crate::store::maps::{MapSource, is_same_map};
use crate::store::{Realm, Round, Store};
use chains::chains;
use on_map::round_of;
use spots::{ItemSpot, KnownSpots};
use timing::Timing;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum DayOrder {
    /// These stored rounds, from where the same list was interrupted. A final `*` is any ending.
    Rounds {
        names: Vec<String>,
        restart: bool,
    },
    Gather(Wish),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Wish {
    /// By any of their names.
    pub items: Vec<String>,
    /// It ends once so many are gathered...
    pub count: Option<usize>,
    /// ...or at this time.
    pub until: Option<Timestamp>,
    pub ignores_regrowth: bool,
}

#[derive(Debug)]
pub(crate) enum DayFault {
    NothingAsked,
    NoSuchItem {
        name: String,
        nearest: Option<Nearest>,
    },
    NowhereKnown(String),
    NotOnMap {
        item: String,
        map: String,
    },
    TooManyStops {
        count: usize,
        limit: usize,
    },
    NotATime,
}

/// What a day holds, as it is told before it begins.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct DayOutline {
    pub rounds: usize,
    /// More than 0 if it is resumed.
    pub first_round: usize,
    /// As many as its count and its time leave room for.
    pub stops: usize,
    pub eta_s: f64,
    /// The spots that are left out.
    pub regrowing: usize,
    pub unreachable: usize,
    /// The time until the first of those that are regrowing is ready.
    pub next_ready_s: Option<f64>,
}

#[derive(Clone, Debug)]
pub(super) enum WhichRound {
    /// By its name or its path.
    Stored(String),
    /// It has no progress to keep, since the history says what is left of it.
    Made { name: String, round: Arc<Round> },
}

impl WhichRound {
    pub fn name(&self) -> &str {
        let (Self::Stored(name) | Self::Made { name, .. }) = self;
        name
    }
}

#[derive(Clone, Debug)]
pub(super) struct PlannedRound {
    pub which: WhichRound,
    /// The time that each stop is expected to take.
    pub stops_s: Vec<f64>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct DayPlan {
    pub name: String,
    pub outline: DayOutline,
    pub rounds: Vec<PlannedRound>,
    /// What a list of stored rounds keeps its progress under.
    pub bookmark: Option<Bookmark>,
    pub restart: bool,
    pub limit: Limit,
}

/// What a day is planned from.
pub(super) struct Outset {
    pub config: Config,
    pub world: Realm,
    pub source: MapSource,
    pub chart: Arc<Chart>,
    pub here: Option<Spot>,
    /// Whether the user has named the map, so that gathering keeps to it.
    pub is_confined: bool,
}

impl Outset {
    pub fn plan(&self, order: &DayOrder) -> Result<DayPlan, Problem> {
        let items = Items::known(&self.config)?;
        let timing = Timing {
            config: &self.config,
            items: &items,
        };
        match order {
            DayOrder::Rounds { names, restart } => self.list(names, *restart, &timing),
            DayOrder::Gather(wish) => self.gather(wish, &timing),
        }
    }

    fn list(&self, names: &[String], restart: bool, timing: &Timing) -> Result<DayPlan, Problem> {
        let store = Store::open(&self.config);
        let (name, names) = (names.join(" "), store.rounds_named(names)?);
        ensure!(!names.is_empty(), DayFault::NothingAsked);
        // Each round says so itself, if the progress or its own file cannot be read.
        let unfinished = Unfinished::file(&self.config, self.world).load().ok();
        let mut unfinished = unfinished.filter(|_| !restart).unwrap_or_default();
        let fresh = Bookmark::at_start_of_list(&names);
        let bookmark = unfinished
            .take(&fresh.round)
            .filter(|it| it.next < names.len());
        let bookmark = bookmark.unwrap_or(fresh);
        let (mut rounds, mut left_s) = (Vec::new(), Vec::new());
        for (index, name) in names.into_iter().enumerate() {
            let file = store.round(&name);
            let round = file.load().unwrap_or_default();
            let stops_s = timing.stops_s(&round.stops);
            let kept = unfinished.take(&Bookmark::at_start_of(&file.name, &round).round);
            if index >= bookmark.next {
                left_s.extend(stops_s.iter().skip(kept.map_or(0, |it| it.next)));
            }
            let which = WhichRound::Stored(name);
            rounds.push(PlannedRound { which, stops_s });
        }
        let (stops, eta_s) = Limit::default().fit(left_s);
        Ok(DayPlan {
            name,
            outline: DayOutline {
                rounds: rounds.len(),
                first_round: bookmark.next,
                stops,
                eta_s,
                ..DayOutline::default()
            },
            rounds,
            bookmark: Some(bookmark),
            restart,
            ..DayPlan::default()
        })
    }

    fn gather(&self, wish: &Wish, timing: &Timing) -> Result<DayPlan, Problem> {
        let (mut plan, in_use) = (DayPlan::default(), &self.chart.loaded.name);
        let confined = self.is_confined.then_some(&**in_use);
        let (known, due) = due_spots(&self.config, self.world, wish, confined, &mut plan.outline)?;
        plan.name = known.wanted.join("+");
        let mut maps = BTreeMap::<_, Vec<_>>::new();
        for spot in &due {
            let is_here = self.chart.is_of(&spot.map);
            let map = if is_here { in_use } else { &spot.map };
            maps.entry((!is_here, map)).or_default().push(spot);
        }
        let limit = || Limit {
            count: wish.count,
            time_s: wish
                .until
                .map(|it| it.duration_since(Timestamp::now()).as_secs_f64()),
        };
        let (outline, mut left) = (&mut plan.outline, limit());
        for ((_, map), spots) in maps {
            let (count, limit) = (spots.len(), limits::STOPS);
            ensure!(count <= limit, DayFault::TooManyStops { count, limit });
            let drawn = known.drawn.iter().filter(|it| is_same_map(map, &it.map));
            let stops = self.order_on(map, chains(&spots, drawn.collect()), left, timing);
            let (stops, stops_s): (Vec<_>, Vec<_>) =
                stops.map_err(say::warn_of).into_iter().flatten().unzip();
            outline.unreachable += count - stops.len();
            let (within, within_s) = left.fit(stops_s.iter().copied());
            (outline.stops, outline.eta_s) = (outline.stops + within, outline.eta_s + within_s);
            left.spend(stops.len(), stops_s.iter().sum());
            if !stops.is_empty() {
                let (name, round) = (plan.name.clone(), round_of(map, stops).into());
                let which = WhichRound::Made { name, round };
                plan.rounds.push(PlannedRound { which, stops_s });
            }
        }
        (outline.rounds, plan.limit) = (plan.rounds.len(), limit());
        Ok(plan)
    }
}

/// The spots of `wish` that are ready, on `map` if it is given. `outline` is told of the others.
fn due_spots(
    config: &Config,
    world: Realm,
    wish: &Wish,
    map: Option<&str>,
    outline: &mut DayOutline,
) -> Result<(KnownSpots, Vec<ItemSpot>), Problem> {
    ensure!(!wish.items.is_empty(), DayFault::NothingAsked);
    let mut known = KnownSpots::of(config, &wish.items)?;
    let is_nowhere = |item: &&String| !known.spots.iter().any(|it| it.item == **item);
    if let Some(item) = known.wanted.iter().find(is_nowhere) {
        return Err(DayFault::NowhereKnown(item.clone()).into());
    }
    if let Some(map) = map {
        known.spots.retain(|spot| is_same_map(map, &spot.map));
        let (item, map) = (known.wanted.join(", "), map.into());
        ensure!(!known.spots.is_empty(), DayFault::NotOnMap { item, map });
    }
    let waits = match wish.ignores_regrowth {
        true => vec![None; known.spots.len()],
        false => known.waits(config, world)?,
    };
    outline.regrowing = waits.iter().flatten().count();
    outline.next_ready_s = waits.iter().flatten().min().map(|it| it.as_secs_f64());
    let due = known.spots.iter().zip(waits).filter(|it| it.1.is_none());
    let due = due.map(|it| it.0.clone()).collect();
    Ok((known, due))
}

impl Wish {
    /// A round on the first map that has any of it ready, for a simulator to be started on.
    pub(crate) fn first_round(&self, config: &Config) -> Result<Option<Round>, Problem> {
        let outline = &mut DayOutline::default();
        let (known, due) = due_spots(config, Realm::Simulator, self, None, outline)?;
        Ok(due.iter().map(|it| &it.map).min().map(|map| {
            let spots = Vec::from_iter(due.iter().filter(|it| it.map == *map));
            // A drawn round would be started where it is drawn from, which may be off the grid.
            let has_grid = MapSource::new(config, None, None).has_grid_for(map);
            let drawn = known
                .drawn
                .iter()
                .filter(|it| !has_grid && is_same_map(map, &it.map));
            round_of(
                map,
                chains(&spots, drawn.collect())
                    .into_iter()
                    .flat_map(|it| it.0),
            )
        }))
    }
}
