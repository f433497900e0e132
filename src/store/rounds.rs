//! Rounds: lists of stops, in TOML files that people edit and share.

mod lack;
mod text;
mod title;

use std::path::{Path, PathBuf};

use serde::de::IntoDeserializer;
use serde::{Deserialize, Deserializer, Serialize};

pub(crate) use lack::Lack;
pub(crate) use title::Title;

use super::document::check_version;
use super::places::item_of;
use super::{Limited, Named, Place, StoreFault, at_most, in_range, tidy_name, unknown};
use crate::config::MOST_REACH_M;
use crate::files::{self, Access, FileError, file_stem_as_typed, file_stem_for, limits, printable};
use crate::geo::{Point, Spot};
use crate::nav::{Gathering, Items, Key};
use crate::say::{Context, Problem, ensure, fail};

/// A round is marked with the first version that can say all of it, so that it stays fit to share.
const VERSION: u64 = 3;
const EXTENSION: &str = "toml";
/// Most items lie this near to a trail, in metres.
const USUAL_REACH_M: f64 = 30.0;

#[derive(Debug)]
pub(crate) enum RoundFileFault {
    NotARound,
    Empty,
    Exists,
    PlaceOnOtherMap { place: Place, map: String },
    SharedTitle { title: String, names: Vec<String> },
    NoSuchStop { which: String, count: usize },
    BadStop { number: usize, name: String },
}

/// A list of stops to visit in order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Round {
    /// Checked before the rest is read.
    #[serde(skip_serializing)]
    version: u64,
    #[serde(skip_serializing_if = "Title::is_empty")]
    pub title: Title,
    /// The map's id. If it is empty, the round runs on any map.
    pub map: String,
    /// Whether it starts again after the last stop.
    #[serde(rename = "loop")]
    pub looping: bool,
    /// In place of `planner.end_reach_m`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reach_m: Option<f64>,
    /// What it lacks of the route that it was made of, which is said whenever it is run.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lacks: Vec<Lack>,
    #[serde(rename(deserialize = "stop"))]
    pub stops: Vec<Stop>,
}

/// One stop of a round.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Stop {
    #[serde(default)]
    pub name: String,
    x: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    y: Option<f64>,
    z: f64,
    /// How near counts as there. `None` is `nav.goal_radius_m`.
    pub radius_m: Option<f64>,
    /// How long to stay.
    #[serde(default)]
    pub wait_s: f64,
    /// What to gather there; `*` is any known item.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub item: Option<String>,
    /// What to press on arrival. With an item, `click` says that it is struck.
    #[serde(default, deserialize_with = "key_in_any_case")]
    pub key: Option<Key>,
    /// How often; with an item, how many of it may be taken.
    #[serde(default = "once")]
    pub presses: u32,
    /// Where a teleport lands, for routes to begin with if walking there is no good.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub teleport: Option<Spot>,
    /// Stretches on the way here, each followed as drawn. What lies between them is planned.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub via: Vec<Vec<Spot>>,
}

fn key_in_any_case<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Key>, D::Error> {
    let key = |name: String| Key::deserialize(name.trim().to_lowercase().into_deserializer());
    Option::deserialize(from)?.map(key).transpose()
}

fn once() -> u32 {
    1
}

impl Stop {
    pub(crate) fn new(name: &str, spot: impl Into<Spot>) -> Self {
        let Spot { at, y } = spot.into();
        Self {
            name: tidy_name(name),
            x: at.x,
            y,
            z: at.z,
            radius_m: None,
            wait_s: 0.0,
            item: None,
            key: None,
            presses: once(),
            teleport: None,
            via: Vec::new(),
        }
    }

    pub(crate) fn at(&self) -> Point {
        Point::new(self.x, self.z)
    }

    pub(crate) fn spot(&self) -> Spot {
        Spot::new(self.at(), self.y)
    }

    /// The same stop, with nothing to say of the way there.
    pub(crate) fn without_way(self) -> Self {
        Self {
            teleport: None,
            via: Vec::new(),
            ..self
        }
    }

    /// Has it gather the item that its place is named for, if that is one to gather.
    pub(crate) fn gather_its_place(&mut self, items: &Items) {
        self.item = items.find(item_of(&self.name)).map(|it| it.name.clone());
    }

    /// Only these two keys gather, so any other, or none, takes its item away.
    pub(crate) fn set_key(&mut self, key: Option<Key>) {
        self.key = key;
        self.item
            .take_if(|_| !matches!(key, Some(Key::Interact | Key::Click)));
    }

    /// What the trip to it ends with. One from before stops had items goes by its name.
    pub(crate) fn gathering(&self, items: &Items) -> Option<Gathering> {
        let is_named = |name: &&str| {
            matches!(self.key, Some(Key::Interact | Key::Click)) && items.find(name).is_some()
        };
        let item = (self.item.as_deref()).or(Some(item_of(&self.name)).filter(is_named));
        let mut gathering = match item {
            Some(item) => items.gathering(item),
            None => Gathering::pressing(self.key?),
        };
        gathering.key = self
            .key
            .filter(|&key| key == Key::Click)
            .unwrap_or(gathering.key);
        gathering.presses = self.presses;
        Some(gathering)
    }

    /// The item that it gathers, unless any will do.
    pub(crate) fn sole_item(&self, items: &Items) -> Option<String> {
        let [item] = <[_; 1]>::try_from(self.gathering(items)?.wanted).ok()?;
        Some(item.name)
    }

    /// Every place that it names, in the order of the way here.
    pub(crate) fn spots(&self) -> impl Iterator<Item = Spot> {
        let via = self.via.iter().flatten().copied();
        self.teleport.into_iter().chain(via).chain([self.spot()])
    }

    /// Where the way to it begins, for a character that comes from another map.
    pub(crate) fn way_in(&self) -> Point {
        self.spots().next().unwrap_or(self.spot()).at
    }

    fn check(&self) -> Result<(), Problem> {
        ensure!(
            self.spots().all(Spot::is_valid),
            StoreFault::PositionOutOfRange
        );
        if let Some(radius_m) = self.radius_m {
            in_range("radius_m", radius_m, 0.1, 1000.0)?;
        }
        in_range("wait_s", self.wait_s, 0.0, 86_400.0)?;
        in_range("presses", self.presses.into(), 1.0, limits::PRESSES.into())
    }
}

impl Round {
    /// What every round that gridpilot makes begins as.
    pub(crate) fn made() -> Self {
        Self {
            reach_m: Some(USUAL_REACH_M),
            ..Self::default()
        }
    }

    /// The straight lines that its stretches are made of.
    pub(crate) fn drawn_lines(&self) -> impl Iterator<Item = [Point; 2]> {
        let stretches = self.stops.iter().flat_map(|stop| &stop.via);
        stretches.flat_map(|stretch| stretch.windows(2).map(|ends| [ends[0].at, ends[1].at]))
    }

    /// Adds a stop at each of `places`, which must all be on the round's map.
    pub(crate) fn add_places(&mut self, places: &[Place]) -> Result<&mut [Stop], Problem> {
        let first = self.stops.len();
        for place in places {
            if self.map.is_empty() {
                self.map.clone_from(&place.map);
            }
            if !place.is_on(&self.map) {
                let (place, map) = (place.clone(), self.map.clone());
                fail!(RoundFileFault::PlaceOnOtherMap { place, map });
            }
            self.stops.push(Stop::new(&place.name, place.spot()));
        }
        Ok(&mut self.stops[first..])
    }

    /// The indices of the stops that `which` names: a number from 1, a range such as `3-7`,
    /// a name, or with a final `*` every name that starts that way.
    pub(crate) fn select(&self, which: &str) -> Result<Vec<usize>, Problem> {
        let count = self.stops.len();
        let (first, last) = which.split_once('-').unwrap_or((which, which));
        if let (Ok(first), Ok(last)) = (first.parse::<usize>(), last.parse::<usize>()) {
            if !(1 <= first && first <= last && last <= count) {
                let which = which.into();
                fail!(RoundFileFault::NoSuchStop { which, count });
            }
            return Ok((first - 1..last).collect());
        }
        let wanted = tidy_name(which).to_lowercase();
        let is_named = |&index: &usize| {
            let name = self.stops[index].name.to_lowercase();
            name == wanted
                || (wanted.strip_suffix('*')).is_some_and(|start| name.starts_with(start))
        };
        let found = Vec::from_iter((0..count).filter(is_named));
        if found.is_empty() {
            return Err(unknown(
                Named::Stop,
                which,
                self.stops.iter().map(|it| &it.name),
            ));
        }
        Ok(found)
    }

    pub(crate) fn parse(text: &str) -> Result<Self, Problem> {
        #[derive(Deserialize)]
        struct Version {
            version: Option<u64>,
        }
        ensure!(!text.trim().is_empty(), RoundFileFault::Empty);
        check_version(
            files::from_toml::<Version>(text)?
                .version
                .unwrap_or(VERSION),
            VERSION,
        )?;
        let mut round = Self {
            version: 0,
            ..files::from_toml(text)?
        };
        round.validate()?;
        Ok(round)
    }

    pub(crate) fn validate(&mut self) -> Result<(), Problem> {
        at_most(self.stops.len(), limits::STOPS, Limited::Stops)?;
        self.map = tidy_name(&self.map);
        self.title.tidy();
        in_range("reach_m", self.reach_m.unwrap_or(0.0), 0.0, MOST_REACH_M)?;
        for (number, stop) in (1..).zip(&mut self.stops) {
            stop.name = Some(tidy_name(&stop.name))
                .filter(|name| !name.is_empty())
                .unwrap_or_else(|| stop.spot().to_string());
            stop.item = (stop.item.as_deref().map(tidy_name)).filter(|item| !item.is_empty());
            let name = stop.name.clone();
            stop.check()
                .context(RoundFileFault::BadStop { number, name })?;
        }
        let drawn_m: f64 = self.drawn_lines().map(|[a, b]| a.distance(b)).sum();
        at_most(drawn_m as usize, limits::DRAWN_M, Limited::DrawnMetres)
    }
}

/// Where a round is, or will be.
#[derive(Clone, Debug)]
pub(crate) struct RoundFile {
    pub name: String,
    pub path: PathBuf,
    /// Whether it is in the data folder, where every such file is a round.
    pub is_stored: bool,
}

impl RoundFile {
    pub(super) fn find(dir: &Path, name_or_path: &str) -> Self {
        if let Some(name) = name_of(Path::new(name_or_path)) {
            return Self {
                name,
                path: name_or_path.into(),
                is_stored: false,
            };
        }
        let name = tidy_name(name_or_path);
        // A file that was copied in may have any letter case, and any punctuation.
        let (lower, stem) = (name.to_lowercase(), file_stem_for(&name));
        let is_it = |(found, path): &(String, PathBuf)| {
            let own_stem = path.file_stem().unwrap_or_default().to_string_lossy();
            found.to_lowercase() == lower || [&lower, &stem].contains(&&own_stem.to_lowercase())
        };
        let existing = files_in(dir)
            .filter(is_it)
            .max_by_key(|(found, _)| *found == name);
        let (name, path) = match existing {
            Some((found, path)) if found.to_lowercase() == lower => (found, path),
            Some((_, path)) => (name, path),
            None => match <[_; 1]>::try_from(titled(dir, &name)) {
                Ok([only]) => only,
                Err(_) => {
                    let path = dir.join(format!("{}.{EXTENSION}", file_stem_as_typed(&name)));
                    (name, path)
                }
            },
        };
        Self {
            name,
            path,
            is_stored: true,
        }
    }

    pub(crate) fn load(&self) -> Result<Round, Problem> {
        Ok(Round::parse(&self.text()?).map_err(|problem| self.error(problem))?)
    }

    pub(crate) fn title(&self) -> Title {
        Title::of_file(&self.path)
    }

    /// Writes a new round. One that exists is replaced only if `replace` is true.
    pub(crate) fn create(&self, round: Round, replace: bool) -> Result<(), Problem> {
        self.create_as(&round.into_text("")?, replace)
    }

    /// The same, for a round that is text already.
    pub(crate) fn create_as(&self, text: &str, replace: bool) -> Result<(), Problem> {
        let _lock = files::lock(&self.path)?;
        ensure!(
            replace || !self.path.exists(),
            self.error(RoundFileFault::Exists)
        );
        self.must_be_a_round()?;
        Ok(files::write_atomic(&self.path, text)?)
    }

    /// Applies `change` to the round as it is now, and saves it unless `change` fails.
    pub(crate) fn update<R>(
        &self,
        change: impl FnOnce(&mut Round) -> Result<R, Problem>,
    ) -> Result<R, Problem> {
        self.must_exist()?;
        let _lock = files::lock(&self.path)?;
        let text = self.text()?;
        let mut round = Round::parse(&text).map_err(|problem| self.error(problem))?;
        let result = change(&mut round)?;
        files::write_atomic(&self.path, round.rewrite(&text)?)?;
        Ok(result)
    }

    pub(crate) fn remove(&self) -> Result<(), Problem> {
        self.must_exist()?;
        self.must_be_a_round()?;
        let _lock = files::lock(&self.path)?;
        Ok(std::fs::remove_file(&self.path)
            .map_err(|error| FileError::io(&self.path, Access::Remove, error))?)
    }

    fn text(&self) -> Result<String, Problem> {
        self.must_exist()?;
        Ok(files::read_text(&self.path, limits::CONFIG_BYTES)?)
    }

    pub(super) fn must_exist(&self) -> Result<(), Problem> {
        if self.path.exists() {
            return Ok(());
        }
        let folder = self.path.parent().unwrap_or(&self.path);
        let names = Vec::from_iter(titled(folder, &self.name).into_iter().map(|(name, _)| name));
        if self.is_stored && !names.is_empty() {
            let title = self.name.clone();
            fail!(RoundFileFault::SharedTitle { title, names });
        }
        let titles = titles_in(folder);
        let known = titles
            .iter()
            .flat_map(|(name, title)| title.all().chain([&**name]));
        Err(unknown(Named::Round, &self.name, known))
    }

    /// One that is damaged will do, and so will none.
    fn must_be_a_round(&self) -> Result<(), Problem> {
        let is_round = |text: String| text.contains("[[stop]]") || Round::parse(&text).is_ok();
        if self.is_stored || !self.path.exists() || is_round(self.text()?) {
            return Ok(());
        }
        Err(self.error(RoundFileFault::NotARound).into())
    }

    fn error(&self, problem: impl Into<Problem>) -> FileError {
        FileError::new(&self.path, problem)
    }
}

pub(super) fn names_in(dir: &Path) -> Vec<String> {
    let mut names: Vec<String> = files_in(dir).map(|(name, _)| name).collect();
    names.sort();
    names
}

pub(super) fn titles_in(dir: &Path) -> Vec<(String, Title)> {
    let mut titles =
        Vec::from_iter(files_in(dir).map(|(name, path)| (name, Title::of_file(&path))));
    titles.sort_by(|a, b| a.0.cmp(&b.0));
    titles
}

/// The name and the file of each round that has this title.
fn titled(dir: &Path, title: &str) -> Vec<(String, PathBuf)> {
    let mut found =
        Vec::from_iter(files_in(dir).filter(|(_, path)| Title::of_file(path).is(title)));
    found.sort();
    found
}

fn files_in(dir: &Path) -> impl Iterator<Item = (String, PathBuf)> {
    let paths = dir
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    paths.filter_map(|path| Some((name_of(&path)?, path)))
}

fn name_of(path: &Path) -> Option<String> {
    path.extension()
        .filter(|extension| extension.eq_ignore_ascii_case(EXTENSION))?;
    let stem = path.file_stem()?.to_string_lossy();
    Some(printable(&files::name_for_stem(&stem)))
}
