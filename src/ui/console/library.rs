//! The stored places and rounds, as the console uses them.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use crate::config::Config;
use crate::geo::Spot;
use crate::nav::Items;
use crate::runtime::Refusal;
use crate::say::Problem;
use crate::store::demo::{self, Sight};
use crate::store::places::{self, Places, Selection};
use crate::store::{Place, Round, Stop, Store};
use crate::ui::map::Landmark;
use crate::ui::typed::{self, LibraryOrder, StopChange, Target};
use crate::words::{self, Lang, lists};

#[derive(Clone)]
pub(super) struct Library {
    pub store: Store,
    pub items: Items,
    /// The id of the map in use.
    pub map: String,
    last_read: Arc<Mutex<Option<ReadPlaces>>>,
}

/// When their file was written and its length, and the places.
type ReadPlaces = (Option<(SystemTime, u64)>, Arc<Places>);

impl Library {
    pub fn new(config: &Config) -> Self {
        Self {
            store: Store::open(config),
            // The runtime warns of a file that cannot be read.
            items: Items::known(config).unwrap_or_else(|_| Items::of(&config.gather)),
            map: String::new(),
            last_read: Arc::default(),
        }
    }

    /// Each typed line asks for them, so their file is read again only if it has changed.
    fn places(&self) -> Result<Arc<Places>, Problem> {
        let file = self.store.places();
        let about = file.path().metadata().ok();
        let stamp = about.and_then(|it| Some((it.modified().ok()?, it.len())));
        let mut last = self
            .last_read
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let places = match last.take().filter(|it| it.0 == stamp) {
            Some((_, places)) => places,
            None => file.load()?.into(),
        };
        Ok(last.insert((stamp, places)).1.clone())
    }

    /// The places that come with the map.
    pub fn sights(&self) -> &'static [Sight] {
        if self.map == crate::store::maps::DEMO {
            &demo::SIGHTS
        } else {
            &[]
        }
    }

    pub fn landmarks(&self, lang: Lang) -> Result<Vec<Landmark>, Problem> {
        let stored = self.places()?;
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

    /// The place of this name, or else the one of this item that is nearest to `here`.
    pub fn find(&self, name: &str, here: Option<Spot>) -> Option<Spot> {
        let stored = self.places().unwrap_or_default();
        let own = stored
            .target(&self.map, name, here, &self.items)
            .ok()
            .map(Place::spot);
        let is_called =
            |sight: &&Sight| sight.name.eq_ignore_ascii_case(name) || sight.chinese_name == name;
        own.or_else(|| Some(self.sights().iter().find(is_called)?.spot()))
    }

    /// Says what came of `order`. `here` is where the character stands.
    pub fn run(
        &self,
        order: LibraryOrder,
        here: Option<Spot>,
        lang: Lang,
    ) -> Result<String, Problem> {
        // Two changes in one tick of the file's clock could leave its stamp as it was.
        *self
            .last_read
            .lock()
            .unwrap_or_else(PoisonError::into_inner) = None;
        let position = || here.ok_or(Refusal::NoPosition);
        Ok(match order {
            LibraryOrder::AddPlace { name, at } => {
                let at = at.map_or_else(position, Ok)?;
                let place = Place::new(&name, &self.map, at);
                match self.store.places().update(|places| places.set(place))? {
                    None => words::library::place_added(lang, &name, at),
                    Some(old) => words::library::place_moved(lang, &name, old, at),
                }
            }
            LibraryOrder::RemovePlaces(pattern) => {
                match self.store.remove_places(&self.map, &pattern)? {
                    (count, None) => words::library::places_removed(lang, count),
                    (count, Some(path)) => words::library::places_set_aside(lang, count, &path),
                }
            }
            LibraryOrder::Import { file, item, limit } => {
                self.import(&file, item, limit, here, lang)?
            }
            LibraryOrder::AddStops { round, stops } => {
                let target = stops.map_or_else(|| position().map(Target::Point), Ok)?;
                self.add_stops(&round, &target, lang)?
            }
            LibraryOrder::Loop { round, on } => {
                let looping = self.store.round(&round).update(|round| {
                    round.looping = on.unwrap_or(!round.looping);
                    Ok(round.looping)
                })?;
                match looping {
                    true => words::library::will_loop(lang, &round),
                    false => words::library::will_run_once(lang, &round),
                }
            }
            LibraryOrder::SetStops { round, change } => self.set_stops(&round, &change, lang)?,
            LibraryOrder::Reach { round, metres } => {
                self.store.round(&round).update(|round| {
                    round.reach_m = Some(metres);
                    Ok(())
                })?;
                words::library::reach_set(lang, &round, metres)
            }
            LibraryOrder::RemoveRound(name) => {
                self.store.round(&name).remove()?;
                words::library::round_removed(lang, &name)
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
    ) -> Result<String, Problem> {
        let selection = Selection {
            map: self.map.clone(),
            items: Vec::from_iter(item),
            near: here.filter(|_| limit.is_some()),
            limit,
        };
        let found = places::read(file, &selection)?;
        let imported = self.store.places().change(|places| places.import(found))?;
        let (count, added) = (imported.places.len(), imported.added);
        Ok(words::library::imported(lang, count, added))
    }

    fn add_stops(&self, name: &str, target: &Target, lang: Lang) -> Result<String, Problem> {
        let stops = match target {
            Target::Point(at) => vec![Place::new(&at.to_string(), &self.map, *at)],
            Target::Place(pattern) => self.select(pattern, lang)?,
        };
        let file = self.store.round(name);
        if !file.path.exists() {
            file.create(Round::made(), false)?;
        }
        let count = file.update(|round| {
            let stops = round.add_places(&stops)?;
            stops
                .iter_mut()
                .for_each(|it| it.gather_its_place(&self.items));
            Ok(round.stops.len())
        })?;
        Ok(words::library::stops_added(lang, name, count))
    }

    fn set_stops(&self, name: &str, change: &StopChange, lang: Lang) -> Result<String, Problem> {
        self.store.round(name).update(|round| {
            let (changed, mut now) = (round.select(&change.which)?, String::new());
            for &index in &changed {
                change.apply(&mut round.stops[index]);
                now = doings(lang, &round.stops[index]).join(" · ");
            }
            Ok(words::library::stops_set(lang, name, changed.len(), &now))
        })
    }

    /// The stored places that `pattern` names or, if it names none, the map's own.
    fn select(&self, pattern: &str, lang: Lang) -> Result<Vec<Place>, Problem> {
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
            stored => stored,
        }
    }
}

/// What is done at `stop`, part by part.
pub(super) fn doings(lang: Lang, stop: &Stop) -> Vec<String> {
    let key = stop.key.map(|key| match stop.presses {
        1 => typed::key_name(lang, key),
        presses => format!("{} ×{presses}", typed::key_name(lang, key)),
    });
    let wait = (stop.wait_s > 0.0).then(|| lists::wait(lang, stop.wait_s));
    let radius = stop.radius_m.map(|metres| lists::radius(lang, metres));
    let parts = Vec::from_iter([stop.item.clone(), key, wait, radius].into_iter().flatten());
    match parts.is_empty() {
        true => vec![lang.pick(lists::ONLY_PASSED).to_owned()],
        false => parts,
    }
}
