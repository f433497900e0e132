//! Points that the user has named.

mod export;
mod import;

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

pub(crate) use export::to_csv;
pub(crate) use import::{Selection, item_of, parse, read};

use super::{Document, Limited, Named, StoreFault, at_most, tidy_name, unknown};
use crate::files::limits;
use crate::files::point::parse_point;
use crate::geo::{Point, Spot};
use crate::grid::choose::without_storey;
use crate::nav::{Item, Items};
use crate::plan::SAME_FLOOR_M;
use crate::say::{Problem, ensure, fail};

#[derive(Debug)]
pub(crate) enum PlaceFault {
    OnSeveralMaps(String),
    BadName(String),
    NoPlaces,
    NoTeleports,
    NoSuchItem { item: String, commonest: String },
    NotASummary,
    BadPosition { item: String, number: usize },
    NoColumnZ,
    NoHeader,
    RowTooWide { count: usize, width: usize },
}

/// A named point.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Place {
    pub name: String,
    /// The map's id. If it is empty, the place is on every map.
    #[serde(default)]
    pub map: String,
    pub at: Point,
    /// Its height, if that is known. Since version 2.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub y: Option<f64>,
}

impl Place {
    pub(crate) fn new(name: &str, map: &str, spot: impl Into<Spot>) -> Self {
        let Spot { at, y } = spot.into();
        Self {
            name: tidy_name(name),
            map: tidy_name(map),
            at,
            y,
        }
    }

    pub(crate) fn spot(&self) -> Spot {
        Spot::new(self.at, self.y)
    }

    /// Whether it is on `map`, or on the map that `map` is a storey of. Every place is on `""`.
    pub(super) fn is_on(&self, map: &str) -> bool {
        let is = |map: &str| self.map.eq_ignore_ascii_case(map);
        map.is_empty() || is("") || is(map) || is(without_storey(map))
    }

    /// No two places share this.
    pub(super) fn key(&self) -> (String, String) {
        (self.map.to_lowercase(), self.name.to_lowercase())
    }
}

/// Every place, oldest first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Places {
    places: Vec<Place>,
    /// What the user has removed or moved away, oldest first, so that `setup` leaves it out.
    /// Since version 3.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) removed: Vec<Place>,
}

/// What an import did.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Imported {
    /// Each place under the name that it is stored by, whether it was new or not.
    pub places: Vec<Place>,
    pub added: usize,
}

impl Places {
    /// The places on `map`, or all of them if it is empty.
    pub(crate) fn on<'a>(&'a self, map: &str) -> impl Iterator<Item = &'a Place> {
        self.places.iter().filter(move |place| place.is_on(map))
    }

    /// The place on `map` with this name, in any letter case. The error suggests the nearest.
    pub(crate) fn find(&self, map: &str, name: &str) -> Result<&Place, Problem> {
        let wanted = tidy_name(name).to_lowercase();
        let named: Vec<&Place> = self
            .on(map)
            .filter(|place| place.name.to_lowercase() == wanted)
            .collect();
        let own = named
            .iter()
            .find(|place| place.map.eq_ignore_ascii_case(map));
        match (own, &named[..]) {
            (Some(place), _) | (None, [place]) => Ok(place),
            (None, []) => Err(unknown(
                Named::Place,
                name,
                self.on(map).map(|place| &place.name),
            )),
            (None, _) => Err(PlaceFault::OnSeveralMaps(name.into()).into()),
        }
    }

    /// The same, or else the place of the item with this name that is nearest to `here`.
    pub(crate) fn target(
        &self,
        map: &str,
        name: &str,
        here: Option<Spot>,
        items: &Items,
    ) -> Result<&Place, Problem> {
        self.find(map, name).or_else(|none| {
            let names = items
                .find(name)
                .into_iter()
                .flat_map(Item::names)
                .chain([name]);
            let names = Vec::from_iter(names.map(|it| tidy_name(it).to_lowercase()));
            let of_item = self
                .on(map)
                .filter(|it| names.contains(&item_of(&it.name).to_lowercase()));
            let gap_m = |place: &&Place| here.map_or(0.0, |it| it.distance(place.spot()));
            of_item
                .min_by(|a, b| gap_m(a).total_cmp(&gap_m(b)))
                .ok_or(none)
        })
    }

    /// The places that `pattern` names: one, or with a final `*`, all whose names start that way.
    pub(crate) fn select(&self, map: &str, pattern: &str) -> Result<Vec<Place>, Problem> {
        let none = match self.find(map, pattern) {
            Ok(place) => return Ok(vec![place.clone()]),
            Err(none) => none,
        };
        let Some(start) = pattern.strip_suffix('*').map(str::to_lowercase) else {
            return Err(none);
        };
        let matches = self
            .on(map)
            .filter(|place| place.name.to_lowercase().starts_with(&start));
        let found: Vec<Place> = matches.cloned().collect();
        if found.is_empty() {
            Err(none)
        } else {
            Ok(found)
        }
    }

    /// Adds `place`. If its name was taken on its map, that place moves, and this is where it was.
    pub(crate) fn set(&mut self, place: Place) -> Result<Option<Spot>, Problem> {
        if place.name.is_empty() || parse_point(&place.name).is_ok() {
            fail!(PlaceFault::BadName(place.name));
        }
        let key = place.key();
        match self.places.iter_mut().find(|old| old.key() == key) {
            Some(old) => {
                let old = std::mem::replace(old, place);
                Ok(Some(self.removed.push_mut(old).spot()))
            }
            None => {
                self.places.push(place);
                Ok(None)
            }
        }
    }

    /// Removes the places that [`Self::select`] finds, and gives them.
    pub(super) fn remove(&mut self, map: &str, pattern: &str) -> Result<Vec<Place>, Problem> {
        let removed = self.select(map, pattern)?;
        self.forget(&removed);
        self.removed.extend_from_slice(&removed);
        Ok(removed)
    }

    pub(super) fn forget(&mut self, places: &[Place]) {
        let keys: HashSet<_> = places.iter().map(Place::key).collect();
        self.places.retain(|place| !keys.contains(&place.key()));
    }

    /// Adds `incoming`, and moves nothing: a name that is taken by another point gets a number.
    /// A place that had no height takes that of its newcomer.
    pub(crate) fn import(&mut self, incoming: Vec<Place>) -> Imported {
        let mut taken: HashMap<_, usize> = self.places.iter().map(Place::key).zip(0..).collect();
        let mut last_number = HashMap::new();
        let mut imported = Imported::default();
        for mut place in incoming {
            let stem: String = place.name.chars().take(limits::NAME_CHARS - 10).collect();
            let number: &mut u32 = last_number.entry(place.key()).or_insert(1);
            let spot = place.spot();
            let is_elsewhere = |&index: &usize| {
                let known = &self.places[index];
                known.at != spot.at || !spot.is_level_with(known.y, SAME_FLOOR_M)
            };
            while taken.get(&place.key()).is_some_and(is_elsewhere) {
                *number += 1;
                place.name = format!("{stem}-{number}");
            }
            let index = *taken.entry(place.key()).or_insert(self.places.len());
            if let Some(known) = self.places.get_mut(index) {
                known.y = known.y.or(place.y);
                place.y = known.y;
            } else {
                self.places.push(place.clone());
                imported.added += 1;
            }
            imported.places.push(place);
        }
        imported
    }
}

impl Document for Places {
    const VERSION: u64 = 3;

    fn validate(&mut self) -> Result<(), Problem> {
        at_most(self.places.len(), limits::PLACES, Limited::Places)?;
        let excess = self.removed.len().saturating_sub(limits::PLACES);
        self.removed.drain(..excess);
        for place in &mut self.places {
            *place = Place::new(&place.name, &place.map, place.spot());
            ensure!(
                place.spot().is_valid(),
                StoreFault::BeyondAnyMap(place.name.clone())
            );
        }
        Ok(())
    }
}
