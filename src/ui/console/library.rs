//! The stored places and rounds, as the console uses them.

use std::path::Path;

use crate::config::Config;
use crate::geo::Spot;
use crate::runtime::Refusal;
use crate::store::demo::{self, Sight};
use crate::store::places::{self, Selection};
use crate::store::{Place, Round, Store, StoreError};
use crate::ui::map::Landmark;
use crate::ui::text;
use crate::ui::typed::{Errand, Names, Target};
use crate::words::{self, Lang, Text};

const NAME_COLUMNS: usize = 32;
/// A longer list is left to the command line.
const MOST_ROWS: usize = 2000;

pub(super) enum ErrandResult {
    Done(String),
    List(Text, String),
}

#[derive(Clone)]
pub(super) struct Library {
    store: Store,
    /// The id of the map in use.
    pub map: String,
}

impl Library {
    pub fn new(config: &Config) -> Self {
        Self {
            store: Store::open(config),
            map: String::new(),
        }
    }

    /// The places that come with the map.
    pub fn sights(&self) -> &'static [Sight] {
        if self.map == crate::store::maps::DEMO {
            &demo::SIGHTS
        } else {
            &[]
        }
    }

    pub fn landmarks(&self, lang: Lang) -> Result<Vec<Landmark>, StoreError> {
        let stored = self.store.places().load()?;
        let own = stored
            .on(&self.map)
            .map(|place| (place.name.as_str(), place.spot()));
        let sights = self
            .sights()
            .iter()
            .map(|sight| (words::library::sight(lang, sight), sight.spot()));
        let sights = sights.filter(|(name, _)| stored.find(&self.map, name).is_err());
        Ok(own
            .chain(sights)
            .map(|(name, spot)| Landmark {
                name: name.to_owned(),
                spot,
            })
            .collect())
    }

    pub fn names(&self, landmarks: &[Landmark]) -> Names {
        Names {
            places: landmarks
                .iter()
                .map(|landmark| landmark.name.clone())
                .collect(),
            rounds: self.store.round_names(),
        }
    }

    pub fn find(&self, name: &str) -> Option<Spot> {
        let stored = self.store.places().load().ok();
        let own = stored.and_then(|places| Some(places.find(&self.map, name).ok()?.spot()));
        let is_called =
            |sight: &&Sight| sight.name.eq_ignore_ascii_case(name) || sight.chinese_name == name;
        own.or_else(|| Some(self.sights().iter().find(is_called)?.spot()))
    }

    /// `here` is where the character stands.
    pub fn run(
        &self,
        errand: Errand,
        here: Option<Spot>,
        lang: Lang,
    ) -> Result<ErrandResult, StoreError> {
        let position = || here.ok_or_else(|| words::refusal(lang, Refusal::NoPosition));
        Ok(match errand {
            Errand::AddPlace { name, at } => {
                let at = at.map_or_else(position, Ok)?;
                let place = Place::new(&name, &self.map, at);
                ErrandResult::Done(
                    match self.store.places().update(|places| places.set(place))? {
                        None => words::library::place_added(lang, &name, at),
                        Some(old) => words::library::place_moved(lang, &name, old, at),
                    },
                )
            }
            Errand::RemovePlaces(pattern) => {
                ErrandResult::Done(match self.store.remove_places(&self.map, &pattern)? {
                    (count, None) => words::library::places_removed(lang, count),
                    (count, Some(path)) => words::library::places_set_aside(lang, count, &path),
                })
            }
            Errand::ListPlaces => {
                let rows = self
                    .landmarks(lang)?
                    .into_iter()
                    .map(|mark| row(&mark.name, mark.spot));
                let none = words::library::NO_PLACES;
                ErrandResult::List(words::library::PLACES, list(rows, lang.pick(none)))
            }
            Errand::Import { file, item, limit } => self.import(&file, item, limit, here, lang)?,
            Errand::AddStops { round, stops } => {
                let target = stops.map_or_else(|| position().map(Target::Point), Ok)?;
                self.add_stops(&round, &target, lang)?
            }
            Errand::Loop { round, on } => {
                let looping = self.store.round(&round).update(|round| {
                    round.looping = on.unwrap_or(!round.looping);
                    Ok(round.looping)
                })?;
                ErrandResult::Done(match looping {
                    true => words::library::will_loop(lang, &round),
                    false => words::library::will_run_once(lang, &round),
                })
            }
            Errand::ShowRound(name) => {
                let file = self.store.round(&name);
                let stops = file.load()?.stops;
                let rows = (1..)
                    .zip(&stops)
                    .map(|(number, stop)| format!("{number:>3}  {}", row(&stop.name, stop.spot())));
                let stops = list(rows, lang.pick(words::library::NO_STOPS));
                ErrandResult::List(
                    words::library::ROUND,
                    format!("{}\n\n{stops}", file.path.display()),
                )
            }
            Errand::RemoveRound(name) => {
                self.store.round(&name).remove()?;
                ErrandResult::Done(words::library::round_removed(lang, &name))
            }
            Errand::ListRounds => {
                let none = words::library::NO_ROUNDS;
                ErrandResult::List(
                    words::library::ROUNDS,
                    list(self.store.round_names().into_iter(), lang.pick(none)),
                )
            }
        })
    }

    fn import(
        &self,
        file: &Path,
        item: Option<String>,
        limit: Option<usize>,
        here: Option<Spot>,
        lang: Lang,
    ) -> Result<ErrandResult, StoreError> {
        let selection = Selection {
            map: self.map.clone(),
            items: Vec::from_iter(item),
            near: here.filter(|_| limit.is_some()),
            limit,
        };
        let found = places::read(file, &selection)?;
        let imported = self
            .store
            .places()
            .update(|places| Ok(places.import(found)))?;
        let (count, added) = (imported.places.len(), imported.added);
        Ok(ErrandResult::Done(words::library::imported(
            lang, count, added,
        )))
    }

    fn add_stops(
        &self,
        name: &str,
        target: &Target,
        lang: Lang,
    ) -> Result<ErrandResult, StoreError> {
        let stops = match target {
            Target::Point(at) => vec![Place::new(&at.to_string(), &self.map, *at)],
            Target::Place(pattern) => self.select(pattern, lang)?,
        };
        let file = self.store.round(name);
        if !file.path.exists() {
            file.create(Round::default(), false)?;
        }
        let count = file.update(|round| {
            round.add_places(&stops)?;
            Ok(round.stops.len())
        })?;
        Ok(ErrandResult::Done(words::library::stops_added(
            lang, name, count,
        )))
    }

    /// The stored places that `pattern` names or, if it names none, the map's own.
    fn select(&self, pattern: &str, lang: Lang) -> Result<Vec<Place>, StoreError> {
        let stored = self.store.places().load()?.select(&self.map, pattern);
        let is_meant = |name: &str| pattern == "*" || name.eq_ignore_ascii_case(pattern);
        let sights = self
            .sights()
            .iter()
            .filter(|sight| is_meant(sight.name) || is_meant(sight.chinese_name));
        let sights: Vec<_> = sights
            .map(|sight| Place::new(words::library::sight(lang, sight), &self.map, sight.spot()))
            .collect();
        match stored {
            Err(_) if !sights.is_empty() => Ok(sights),
            Err(error) => Err(words::library::no_such_place(lang, pattern, &error).into()),
            Ok(stored) => Ok(stored),
        }
    }
}

fn row(name: &str, at: Spot) -> String {
    format!("{} {at}", text::pad(name, NAME_COLUMNS))
}

fn list(mut rows: impl Iterator<Item = String>, if_empty: &str) -> String {
    let mut shown: Vec<String> = rows.by_ref().take(MOST_ROWS).collect();
    shown.extend(rows.next().map(|_| "…".to_owned()));
    if shown.is_empty() {
        if_empty.to_owned()
    } else {
        shown.join("\n")
    }
}
