//! Where items are known to be, from the places and from the rounds' stops.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use jiff::{SignedDuration, Timestamp};
use serde::Serialize;

use super::{DayFault, regrowth};
use crate::config::Config;
use crate::files::did_you_mean;
use crate::geo::Spot;
use crate::nav::{Item, Items};
use crate::say::{self, Problem};
use crate::store::maps::is_same_map;
use crate::store::places::item_of;
use crate::store::{Lack, Realm, Round, Stop, Store};

/// A route's stop lies this near to the place of what it gathers...
pub(super) const SAME_SPOT_M: f64 = 2.5;
/// ...and its height, which may be only that of its storey, this near.
const SAME_STOREY_M: f64 = 5.0;

pub(super) fn gap_if_same_m(a: Spot, b: Spot) -> Option<f64> {
    let gap = a.at - b.at;
    let is_same = gap.dot(gap) <= SAME_SPOT_M.powi(2) && a.is_level_with(b.y, SAME_STOREY_M);
    is_same.then(|| a.distance(b))
}

#[derive(Clone, Debug)]
pub(super) struct ItemSpot {
    pub item: String,
    /// If it is empty, the spot is on whichever map is in use.
    pub map: String,
    /// What gathers it.
    pub stop: Stop,
}

impl ItemSpot {
    pub fn new(item: &str, map: &str, mut stop: Stop) -> Self {
        stop.item = Some(item.into());
        Self {
            item: item.into(),
            map: map.to_lowercase(),
            stop,
        }
    }
}

/// An item that can be gathered, and how much of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Gatherable {
    pub item: String,
    pub english: String,
    pub maps: BTreeSet<String>,
    pub spots: usize,
    /// Those that have had time to regrow.
    pub ready: usize,
}

/// Every item for gathering that is known to be somewhere, by name.
pub(crate) fn gatherables(config: &Config, world: Realm) -> Result<Vec<Gatherable>, Problem> {
    let known = KnownSpots::of(config, &[])?;
    let mut found = BTreeMap::new();
    for (spot, wait) in known.spots.iter().zip(known.waits(config, world)?) {
        let entry = found.entry(&spot.item).or_insert_with(|| Gatherable {
            item: spot.item.clone(),
            english: (known.items.find(&spot.item))
                .map_or(&*spot.item, Item::in_english)
                .into(),
            ..Gatherable::default()
        });
        entry
            .maps
            .extend(Some(spot.map.clone()).filter(|it| !it.is_empty()));
        entry.spots += 1;
        entry.ready += usize::from(wait.is_none());
    }
    Ok(found.into_values().collect())
}

pub(super) struct KnownSpots {
    items: Items,
    /// The items that were asked for, by their own names.
    pub wanted: Vec<String>,
    pub spots: Vec<ItemSpot>,
    /// The rounds whose ways can be trusted.
    pub drawn: Vec<Round>,
}

impl KnownSpots {
    /// Of the items that were `typed`, which may be any that places are named for; with none, of
    /// all that are for gathering.
    pub fn of(config: &Config, typed: &[String]) -> Result<Self, Problem> {
        let (store, items) = (Store::open(config), Items::known(config)?);
        let places = store.places().load()?;
        let mut own_names = HashMap::new();
        for name in places.on("").map(|place| item_of(&place.name)) {
            own_names
                .entry(name)
                .or_insert_with(|| items.find(name).map_or(name, |it| &it.name));
        }
        let mut wanted = Vec::new();
        for text in typed {
            let is_it = |name: &&&str| name.to_lowercase() == text.trim().to_lowercase();
            let name = items.find(text).map(|it| &*it.name);
            let Some(name) = name.or(own_names.values().filter(is_it).min().copied()) else {
                let nearest = did_you_mean(text, items.0.iter().flat_map(Item::names));
                return Err(DayFault::NoSuchItem {
                    name: text.clone(),
                    nearest,
                }
                .into());
            };
            wanted.extend(Some(name.to_owned()).filter(|it| !wanted.contains(it)));
        }
        let is_wanted = |name: &str| match typed {
            [] => items.0.iter().any(|it| it.name == name),
            _ => wanted.iter().any(|it| it == name),
        };

        let mut by_item = BTreeMap::<String, Vec<ItemSpot>>::new();
        let mut seen = HashSet::new();
        for place in places.on("") {
            let item = own_names[item_of(&place.name)];
            // A list may have been imported twice, under other names.
            let at = [place.at.x, place.y.unwrap_or(0.0), place.at.z].map(f64::to_bits);
            if is_wanted(item) && seen.insert((item, &place.map, at)) {
                let spot = ItemSpot::new(item, &place.map, Stop::new(&place.name, place.spot()));
                by_item.entry(item.into()).or_default().push(spot);
            }
        }
        let mut rounds = placed_rounds(&store);
        for round in &rounds {
            for stop in &round.stops {
                if let Some(item) = stop.sole_item(&items).filter(|it| is_wanted(it)) {
                    let others = by_item.entry(item.clone()).or_default();
                    let is_it = |other: &ItemSpot| {
                        gap_if_same_m(other.stop.spot(), stop.spot()).is_some()
                            && is_same_map(&round.map, &other.map)
                    };
                    if !others.iter().any(is_it) {
                        others.push(ItemSpot::new(&item, &round.map, stop.clone().without_way()));
                    }
                }
            }
        }
        rounds.retain(Round::is_drawn);
        Ok(Self {
            spots: by_item.into_values().flatten().collect(),
            drawn: rounds,
            wanted,
            items,
        })
    }

    /// For each spot, how long it still has to regrow, if at all.
    pub fn waits(
        &self,
        config: &Config,
        world: Realm,
    ) -> Result<Vec<Option<SignedDuration>>, Problem> {
        let (settings, now) = (&config.regrowth, Timestamp::now());
        let mut own = HashMap::new();
        for (name, &hours) in &settings.by_item.0 {
            own.insert(
                self.items
                    .find(name)
                    .map_or(name, |it| &it.name)
                    .to_lowercase(),
                hours,
            );
        }
        let duration = |hours: f64| SignedDuration::from_secs_f64(hours * 3600.0);
        let longest = duration(own.values().copied().fold(settings.hours, f64::max));
        let start = now.checked_sub(regrowth::memory(longest)).ok();
        let visits = Store::open(config).history(world).since(start)?;
        let of_item =
            |item: &str| duration(*own.get(&item.to_lowercase()).unwrap_or(&settings.hours));
        Ok(regrowth::waits(&self.spots, &visits, now, of_item))
    }
}

/// The stored rounds, but for those that may lie somewhere other than they say.
fn placed_rounds(store: &Store) -> Vec<Round> {
    let is_placed = |round: &Round| {
        round.fatal_lack().is_none()
            && !round
                .lacks
                .iter()
                .any(|it| matches!(it, Lack::Origin { .. }))
    };
    let names = store.round_names();
    let rounds = names
        .iter()
        .filter_map(|name| store.round(name).load().map_err(say::warn_of).ok());
    rounds.filter(is_placed).collect()
}
