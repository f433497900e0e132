//! Rounds: lists of stops, in TOML files that people edit and share.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, value};

use super::document::check_version;
use super::{Place, StoreError, at_most, tidy_name, unknown};
use crate::files::{self, FileError, file_stem_for, limits, printable, quoted};
use crate::geo::{Point, Spot};
use crate::nav::Key;

/// A round is marked as this only once a stop has a `y`, so that others stay fit to share.
const VERSION: u64 = 2;
const EXTENSION: &str = "toml";
const NEW_FILE: &str = "\
# A gridpilot round. Besides its name, x and z, a stop may have:
#   y = 12.0           its height, which picks the floor
#   radius_m = 3.0     how near counts as there
#   key = \"interact\"   a control to press on arrival
#   wait_s = 2.0       how long to stay
version = 1
";

/// A list of stops to visit in order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Round {
    /// Checked before the rest is read.
    #[serde(skip_serializing)]
    version: u64,
    /// The map's id. If it is empty, the round runs on any map.
    pub map: String,
    /// Whether it starts again after the last stop.
    #[serde(rename = "loop")]
    pub looping: bool,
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
    /// What to press on arrival.
    pub key: Option<Key>,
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
            key: None,
        }
    }

    pub(crate) fn at(&self) -> Point {
        Point::new(self.x, self.z)
    }

    pub(crate) fn spot(&self) -> Spot {
        Spot::new(self.at(), self.y)
    }

    fn check(&self) -> Result<(), &'static str> {
        if !self.spot().is_valid() {
            Err("x, y and z must be within 10,000 km of 0")
        } else if self
            .radius_m
            .is_some_and(|radius_m| !(0.1..=1000.0).contains(&radius_m))
        {
            Err("radius_m must be from 0.1 to 1000")
        } else if !(0.0..=86_400.0).contains(&self.wait_s) {
            Err("wait_s must be from 0 to 86400")
        } else {
            Ok(())
        }
    }

    fn to_table(&self) -> Result<Table, String> {
        let text = toml::to_string(self).map_err(|error| error.to_string())?;
        let mut table = text
            .parse::<DocumentMut>()
            .map_err(|error| error.to_string())?
            .into_table();
        if self.wait_s == 0.0 {
            table.remove("wait_s");
        }
        Ok(table)
    }
}

impl Round {
    /// Adds a stop at each of `places`, which must all be on the round's map.
    pub(crate) fn add_places(&mut self, places: &[Place]) -> Result<&mut [Stop], String> {
        let first = self.stops.len();
        for place in places {
            if self.map.is_empty() {
                self.map.clone_from(&place.map);
            }
            if !place.is_on(&self.map) {
                let name = quoted(&place.name);
                return Err(format!(
                    "{name} is on {}, but the round is on {}; choose one map",
                    place.map, self.map
                ));
            }
            self.stops.push(Stop::new(&place.name, place.spot()));
        }
        Ok(&mut self.stops[first..])
    }

    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Version {
            version: Option<u64>,
        }
        if text.trim().is_empty() {
            return Err(
                "it is empty; a round is a list of [[stop]] tables, each with an x and a z".into(),
            );
        }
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

    fn validate(&mut self) -> Result<(), String> {
        at_most(self.stops.len(), limits::STOPS, "stops")?;
        self.map = tidy_name(&self.map);
        for (number, stop) in (1..).zip(&mut self.stops) {
            stop.name = Some(tidy_name(&stop.name))
                .filter(|name| !name.is_empty())
                .unwrap_or_else(|| stop.spot().to_string());
            stop.check()
                .map_err(|problem| format!("stop {number}, {}: {problem}", quoted(&stop.name)))?;
        }
        Ok(())
    }

    /// This round as a file, keeping the comments and layout of `old_text` for all that is unchanged.
    fn rewrite(&self, old_text: &str) -> Result<String, String> {
        let old = Self::parse(old_text)?;
        let mut document: DocumentMut = old_text.parse().map_err(|error| format!("{error}"))?;
        let old_tables = document
            .remove("stop")
            .and_then(|stops| stops.into_array_of_tables().ok());
        let mut unused: Vec<(&Stop, Table)> = old
            .stops
            .iter()
            .zip(old_tables.unwrap_or_default())
            .collect();
        let version = document.entry("version").or_insert(value(1));
        if let Some(number) = version.as_value_mut()
            && self.stops.iter().any(|stop| stop.y.is_some())
        {
            let comments = number.decor().clone();
            *number = (VERSION as i64).into();
            *number.decor_mut() = comments;
        }
        if self.map != old.map {
            document["map"] = value(&self.map);
        }
        if self.looping != old.looping || !document.contains_key("loop") {
            document["loop"] = value(self.looping);
        }
        let mut tables = ArrayOfTables::new();
        for (position, stop) in (1..).zip(&self.stops) {
            let mut table = match unused.iter().position(|(old, _)| *old == stop) {
                Some(index) => unused.remove(index).1,
                None => stop.to_table()?,
            };
            table.set_position(Some(position));
            tables.push(table);
        }
        document["stop"] = Item::ArrayOfTables(tables);
        Ok(document.to_string())
    }
}

/// Where a round is, or will be.
#[derive(Clone, Debug)]
pub(crate) struct RoundFile {
    pub name: String,
    pub path: PathBuf,
}

impl RoundFile {
    pub(super) fn find(dir: &Path, name_or_path: &str) -> Self {
        if let Some(name) = name_of(Path::new(name_or_path)) {
            return Self {
                name,
                path: name_or_path.into(),
            };
        }
        let name = tidy_name(name_or_path);
        // A file that was copied in may have any letter case, and any punctuation.
        let is_it = |found: &str| found.to_lowercase() == name.to_lowercase();
        let existing = files_in(dir).find(|(found, path)| {
            is_it(found) || is_it(&path.file_stem().unwrap_or_default().to_string_lossy())
        });
        let path = existing.map_or_else(
            || dir.join(format!("{}.{EXTENSION}", file_stem_for(&name))),
            |(_, path)| path,
        );
        Self { name, path }
    }

    pub(crate) fn load(&self) -> Result<Round, StoreError> {
        Ok(Round::parse(&self.text()?).map_err(|problem| self.error(problem))?)
    }

    /// Writes a new round. One that exists is replaced only if `replace` is true.
    pub(crate) fn create(&self, round: Round, replace: bool) -> Result<(), StoreError> {
        let _lock = files::lock(&self.path)?;
        if self.path.exists() && !replace {
            return Err(self
                .error("this round exists; add stops to it, remove it, or use another name")
                .into());
        }
        self.write(round, NEW_FILE)
    }

    /// Applies `change` to the round as it is now, and saves it unless `change` fails.
    pub(crate) fn update<R>(
        &self,
        change: impl FnOnce(&mut Round) -> Result<R, String>,
    ) -> Result<R, StoreError> {
        self.must_exist()?;
        let _lock = files::lock(&self.path)?;
        let text = self.text()?;
        let mut round = Round::parse(&text).map_err(|problem| self.error(problem))?;
        let result = change(&mut round)?;
        self.write(round, &text)?;
        Ok(result)
    }

    pub(crate) fn remove(&self) -> Result<(), StoreError> {
        self.must_exist()?;
        let _lock = files::lock(&self.path)?;
        Ok(std::fs::remove_file(&self.path)
            .map_err(|error| FileError::io(&self.path, "remove", &error))?)
    }

    fn write(&self, mut round: Round, old_text: &str) -> Result<(), StoreError> {
        round.validate()?;
        let text = round.rewrite(old_text)?;
        at_most(text.len(), limits::CONFIG_BYTES, "bytes")?;
        Ok(files::write_atomic(&self.path, text)?)
    }

    fn text(&self) -> Result<String, StoreError> {
        self.must_exist()?;
        Ok(files::read_text(&self.path, limits::CONFIG_BYTES)?)
    }

    fn must_exist(&self) -> Result<(), String> {
        if self.path.exists() {
            return Ok(());
        }
        let folder = self.path.parent().unwrap_or(&self.path);
        Err(unknown("round", &self.name, names_in(folder)))
    }

    fn error(&self, problem: impl Display) -> FileError {
        FileError::new(&self.path, problem)
    }
}

pub(super) fn names_in(dir: &Path) -> Vec<String> {
    let mut names: Vec<String> = files_in(dir).map(|(name, _)| name).collect();
    names.sort();
    names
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
