//! MaaEnd's routes, read as rounds.

mod drawing;
mod evidence;
mod frames;
mod locales;
mod note;
mod origin;
mod pipeline;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use frames::Frames;
pub(crate) use locales::Locales;
pub(crate) use note::{Note, Pixel, RouteFault};
pub(crate) use origin::{KNOWN_PICTURES, Origin};

use super::maps::MapSource;
use super::places::item_of;
use super::teleports::SubAreaNote;
use super::{Lack, Place, Round, RoundFile, Store};
use crate::config::Config;
use crate::files::{self, FileError, limits, printable};
use crate::geo::Point;
use crate::grid::Grid;
use crate::nav::Items;
use crate::say::{Lang, Problem, Say};
use drawing::Drawing;
use pipeline::{Pipeline, Waypoint};

/// A stop this near to a known place, on the level, gathers it.
const ON_ITEM_M: f64 = 2.5;
/// MaaEnd sorts its routes by region, one folder deep.
const FOLDER_DEPTH: usize = 4;

/// A round that was made of a route.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Route {
    pub round: Round,
    /// What the route does and the round does not, and whatever had to be assumed.
    pub notes: Vec<Note>,
    /// The round's file, with the notes as comments.
    pub text: String,
}

impl Route {
    /// Whether the whole may lie in the wrong place. A note says why.
    pub(crate) fn is_in_doubt(&self) -> bool {
        self.notes.iter().any(Note::is_doubt)
    }

    pub(crate) fn save(&self, file: &RoundFile, replace: bool) -> Result<(), Problem> {
        file.create_as(&self.text, replace)
    }
}

/// What is known of the world, by which a route's pixels are placed.
#[derive(Default)]
pub(crate) struct RouteReader {
    frames: Frames,
    items: Items,
    places: Vec<Place>,
    /// The places that the user has removed, which still show where a route lies.
    removed: Vec<Place>,
    teleports: Vec<Place>,
    /// The teleport points of MaaEnd's map screen, which are less exact.
    anchors: Vec<Place>,
    /// Where to find the terrains, which have the lifts.
    maps: Option<MapSource>,
    pub locales: Locales,
}

impl RouteReader {
    pub(crate) fn new(config: &Config) -> Result<Self, FileError> {
        let store = Store::open(config);
        let (places, teleports) = (store.places().load()?, store.teleports().load()?);
        Ok(Self {
            frames: store.frames().load()?,
            items: Items::known(config)?,
            places: places.on("").cloned().collect(),
            removed: places.removed,
            anchors: Vec::new(),
            locales: Locales::default(),
            maps: Some(MapSource::new(config, None, None)),
            teleports: teleports.on("").into_iter().map(|it| it.place).collect(),
        })
    }

    /// Takes note of the teleport points in the pipelines at `paths`, which are as old as the
    /// pictures that `setup` placed. They only bear out an origin and name a point, so a bad file
    /// is passed over. Gives those that say where they are.
    pub(crate) fn note_anchors(&mut self, paths: &[PathBuf]) -> Vec<SubAreaNote> {
        let mut found = Vec::new();
        for path in paths {
            let text = files::read_text(path, limits::CONFIG_BYTES).unwrap_or_default();
            let in_world = |anchor: pipeline::Anchor| {
                let map = self.frames.map_of(&anchor.picture)?;
                let at = self.frames.frame(map)?.in_world(anchor.pixel);
                Some(SubAreaNote::new(
                    Place::new(&anchor.name, map, at),
                    &anchor.area,
                ))
            };
            found.extend(pipeline::anchors(&text).into_iter().filter_map(in_world));
        }
        self.anchors.extend(found.iter().map(|it| it.place.clone()));
        found.retain(|it| !it.area.is_empty() && it.place.spot().is_valid());
        found
    }

    /// `None` if the file is a pipeline with no walk in it.
    pub(crate) fn read(&self, path: &Path) -> Result<Option<Route>, FileError> {
        let text = files::read_text(path, limits::CONFIG_BYTES)?;
        self.parse(&text, path, Origin::Unknown)
            .map_err(|problem| FileError::new(path, problem))
    }

    /// The same of `json`, which the file at `path` holds.
    pub(crate) fn parse(
        &self,
        json: &str,
        path: &Path,
        origin: Origin,
    ) -> Result<Option<Route>, Problem> {
        let items = self.places.iter().chain(&self.removed);
        let pipeline = Pipeline::parse(json, items.map(|it| item_of(&it.name)).collect())?;
        let Some(first) = pipeline.waypoints().next() else {
            return Ok(None);
        };
        let map_of = |point: &Waypoint| self.frames.map_of(&point.picture);
        let Some(map) = pipeline.waypoints().find_map(map_of) else {
            return Err(unplaced(&first.picture));
        };
        let settled = origin::settle(self, &pipeline, map, origin)?;
        let (mut round, notes) =
            Drawing::new(self, map, settled.frame, &pipeline.names).of(&pipeline.steps)?;
        if round.stops.is_empty() {
            return Err(unplaced(&first.picture));
        }
        let notes = Vec::from_iter(settled.note.into_iter().chain(notes));
        round.title = Some(self.locales.title(path))
            .filter(|it| !it.is_empty())
            .unwrap_or(pipeline.title.clone());
        round.lacks = notes.iter().filter_map(Note::lack).cloned().collect();
        let comments = notes
            .iter()
            .map(|note| format!("# - {}\n", printable(&note.say(Lang::En))));
        let heading = match notes.len() {
            0 => "# Made of a MaaEnd route.\n",
            _ => "# Made of a MaaEnd route, with these notes:\n",
        };
        let text = round.into_text(&format!("{heading}{}", String::from_iter(comments)))?;
        Ok(Some(Route {
            round: Round::parse(&text)?,
            notes,
            text,
        }))
    }

    /// The grid in use for `map`, which takes a while to open.
    fn grid_of(&self, map: &str) -> Option<Arc<Grid>> {
        Some(self.maps.clone()?.of_map(Some(map)).load().ok()?.base.grid)
    }

    /// The known places that a stop at `at` could gather.
    fn items_at<'a>(&'a self, map: &'a str, at: Point) -> impl Iterator<Item = &'a Place> {
        let places = self.places.iter();
        places.filter(move |place| place.at.distance(at) <= ON_ITEM_M && place.is_on(map))
    }
}

fn unplaced(picture: &str) -> Problem {
    match picture {
        "" => RouteFault::NoMap.into(),
        name => Lack::Picture { name: name.into() }.into(),
    }
}

fn nearest_by<T>(all: impl Iterator<Item = T>, distance: impl Fn(&T) -> f64) -> Option<T> {
    all.min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

/// Every file under `folder` that may be a route, in order.
pub(crate) fn route_files(folder: &Path) -> Vec<PathBuf> {
    let is_json = |path: &PathBuf| {
        let end = path.extension().unwrap_or_default();
        end.eq_ignore_ascii_case("json") || end.eq_ignore_ascii_case("jsonc")
    };
    let (mut folders, mut found) = (vec![folder.to_owned()], Vec::new());
    for _ in 0..FOLDER_DEPTH {
        let paths = folders.into_iter().flat_map(files::entries);
        let others: Vec<PathBuf>;
        (folders, others) = paths.partition(|path| path.is_dir());
        found.extend(others.into_iter().filter(is_json));
    }
    found.sort();
    found
}

#[cfg(test)]
mod tests;
