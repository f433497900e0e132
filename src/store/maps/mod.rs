//! Turns `--grid`, `--marks` and the settings into the map that routes are planned on.

mod laying;
mod pictures;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use crate::config::{Config, FeedSource, dirs};
use crate::files::{FileError, printable};
use crate::geo::{Point, Spot};
use crate::grid::{Grid, choose};
use crate::nav::bare;
use crate::plan::{Amendments, Link, Map, Rack};
use crate::say::Problem;
use crate::store::demo;
use crate::store::luanti::{Survey, WorldFolder};
use crate::store::marks;
use crate::store::{KeepOut, Place, Realm, Round, Store, TeleportPoint};
pub(crate) use laying::NoTeleportsOnMap;
pub(crate) use pictures::pictures_in;

/// The id of the built-in map.
pub(crate) const DEMO: &str = "demo";

/// Where maps come from.
#[derive(Clone, Debug)]
pub(crate) struct MapSource {
    config: Config,
    grid: Option<PathBuf>,
    marks: Option<PathBuf>,
    teleports: Option<PathBuf>,
    /// The round being run, whose drawn ground and landings are part of its map.
    pub round: Option<Arc<Round>>,
    /// Whether the grid is made from the survey in `feed.world`.
    is_surveyed: bool,
    world: Realm,
}

/// A map, and where it came from.
#[derive(Clone, Debug)]
pub(crate) struct Loaded {
    /// Its id, such as `map01`, which is also what the user's data on it is kept under.
    pub name: String,
    /// The grid's file, if it has one.
    pub path: Option<PathBuf>,
    /// What to plan on: the grid with the user's keep-outs and what has been learned.
    pub map: Map,
    /// The grid as it is on disk, which is the simulator's truth.
    pub base: Map,
    /// The grid of `map` without the keep-outs.
    pub learned: Arc<Grid>,
    /// The amendments of `map` without the keep-outs.
    pub learned_amendments: Amendments,
    /// The cells that `map` has beyond `base` on each side, to hold what has been learned.
    margins: [usize; 4],
    /// What `base` was made of, if it was surveyed.
    survey: Survey,
    pub keep_outs: Vec<KeepOut>,
    pub banned_links: Vec<Link>,
    /// Those that are locked too.
    pub teleports: Arc<[TeleportPoint]>,
    /// What the file named for them held.
    given_teleports: Option<Arc<[Place]>>,
    /// Whose overlay and bans were used.
    pub world: Realm,
    pub is_demo: bool,
}

impl MapSource {
    /// `grid` and `marks` are the files named on the command line, which outrank the settings.
    pub(crate) fn new(config: &Config, grid: Option<PathBuf>, marks: Option<PathBuf>) -> Self {
        let named = |setting: &str| (!setting.is_empty()).then(|| PathBuf::from(setting));
        let has_survey = config.feed.source == FeedSource::Luanti && !config.feed.world.is_empty();
        Self {
            is_surveyed: has_survey && grid.is_none(),
            grid: grid.or_else(|| named(&config.grid.file)),
            marks: marks.or_else(|| named(&config.marks.file)),
            teleports: None,
            round: None,
            config: config.clone(),
            world: Realm::Game,
        }
    }

    /// Uses what was learned in `world`, which is the game unless this is called.
    pub(crate) fn in_world(self, world: Realm) -> Self {
        Self { world, ..self }
    }

    /// Uses the grid of the map with this id, if there is one, in place of any that the settings name.
    pub(crate) fn of_map(mut self, id: Option<&str>) -> Self {
        if let Some(id) = id.map(|it| id_of(&self.config, it)) {
            self.grid = None;
            self.config.grid.map_id = if id == DEMO { String::new() } else { id };
        }
        self
    }

    /// The grid of the map with this id, unless the user has named another.
    pub(crate) fn unless_named(&self, id: &str) -> Self {
        self.clone().of_map(Some(id).filter(|_| !self.is_named()))
    }

    /// Takes the teleport points from this file, if there is one, in place of the stored ones.
    pub(crate) fn with_teleports(self, teleports: Option<PathBuf>) -> Self {
        Self { teleports, ..self }
    }

    /// Forgets the grid that was named, for when the character has left its map.
    pub(crate) fn unnamed(&self) -> Self {
        let mut source = Self {
            grid: None,
            ..self.clone()
        };
        source.config.grid.map_id.clear();
        source
    }

    /// This grid in place of any that was named; with none, the built-in map.
    pub(crate) fn of_grid(&self, grid: Option<PathBuf>) -> Self {
        Self {
            grid,
            is_surveyed: false,
            round: None,
            ..self.unnamed()
        }
    }

    /// Whether the user has said which grid to use, by file, map id or world.
    pub(crate) fn is_named(&self) -> bool {
        self.is_surveyed || self.grid.is_some() || !self.config.grid.map_id.is_empty()
    }

    /// The id of the map that [`Self::load_or_demo`] gives, even if it has no grid yet.
    pub(crate) fn name(&self) -> Result<String, Problem> {
        match self.config.grid.map_id.as_str() {
            _ if self.is_surveyed => Ok(self.world_folder()?.map_id()),
            _ if !self.is_named() => Ok(DEMO.to_owned()),
            id if !self.has_grid_for(id) => Ok(id.to_owned()),
            id => {
                let path = self.grid_file(id)?;
                Ok(name_of(&Grid::load(&path)?, &path))
            }
        }
    }

    /// Whether any file is meant as the grid of `map_id`, though it may be broken or one of several.
    pub(crate) fn has_grid_for(&self, map_id: &str) -> bool {
        self.is_surveyed || self.grid.is_some() || choose::has_any(&self.grid_dir(map_id), map_id)
    }

    fn grid_dir(&self, map_id: &str) -> PathBuf {
        choose::folder_for(dirs::grid_dirs(&self.config), map_id)
    }

    fn grid_file(&self, map_id: &str) -> Result<PathBuf, FileError> {
        let settings = &self.config.grid;
        let map_id = if settings.map_id.is_empty() {
            map_id
        } else {
            &settings.map_id
        };
        match &self.grid {
            Some(path) => Ok(path.clone()),
            None => choose::choose(&self.grid_dir(map_id), map_id, &settings.zoom),
        }
    }

    /// The map that was named, or else the only one in `grid.dir`.
    pub(crate) fn load(&self) -> Result<Loaded, Problem> {
        self.load_id("")
    }

    /// The map that was named, or else the built-in one.
    pub(crate) fn load_or_demo(&self) -> Result<Loaded, Problem> {
        if self.is_named() {
            return self.load();
        }
        let mut base = demo::map();
        let name = DEMO.to_owned();
        let added = marks::Added::file(&self.config, DEMO);
        base.racks = match self.marks {
            Some(_) => self.racks(&name, false)?.into(),
            None => added.load()?.after(base.racks.to_vec()).into(),
        };
        self.finish(name, None, base, true, None)
    }

    /// The map that was named, or else the one in `grid.dir` for the `map_id` of a pose.
    pub(crate) fn load_id(&self, map_id: &str) -> Result<Loaded, Problem> {
        if self.is_surveyed {
            return self.load_survey(&Survey::default());
        }
        let path = self.grid_file(map_id)?;
        let grid = Grid::load(&path)?;
        let name = name_of(&grid, &path);
        let racks = self.racks(&name, grid.meta().map_name.is_empty())?;
        self.finish(name, Some(path), Map::new(grid, racks), false, None)
    }

    fn world_folder(&self) -> Result<WorldFolder, FileError> {
        WorldFolder::find(&self.config.feed.world)
    }

    fn load_survey(&self, last: &Survey) -> Result<Loaded, Problem> {
        let folder = self.world_folder()?;
        let survey = folder.survey(last)?;
        let mut grid = folder.terrain(&survey, &self.config.body)?;
        grid.set_growing(self.world == Realm::Game);
        let map = Map::new(grid, Vec::new());
        let loaded = self.finish(folder.map_id(), None, map, false, None)?;
        Ok(Loaded { survey, ..loaded })
    }

    /// When the survey was last added to, if the grid is made from one.
    pub(crate) fn surveyed_at(&self) -> Option<SystemTime> {
        self.running_survey()?.surveyed_at()
    }

    fn running_survey(&self) -> Option<WorldFolder> {
        (self.is_surveyed && self.world == Realm::Game).then(|| self.world_folder().ok())?
    }

    /// For a map that has no grid: what has been learned of it, or unknown ground around `near`.
    pub(crate) fn load_blank(&self, map_id: &str, near: Point) -> Result<Loaded, Problem> {
        let name = printable(map_id);
        let overlay = Store::open(&self.config)
            .overlay(&name, self.world)
            .load()?;
        let grid = overlay.blank_grid(&name, near);
        let racks = self.racks(&name, false)?;
        self.finish(name, None, Map::new(grid, racks), false, None)
    }

    /// A map that has no grid file, such as a scenario's.
    pub(crate) fn load_given(&self, map: Map) -> Result<Loaded, Problem> {
        self.finish(map.grid.meta().map_name.clone(), None, map, false, None)
    }

    /// The map of `round` in place of any that was named, with what the round draws.
    pub(crate) fn of_round(&self, round: Arc<Round>) -> Self {
        let source = self.of_grid(None).of_map(Some(&round.map));
        Self {
            round: Some(round),
            ..source
        }
    }

    /// What to simulate `round` on, from `start` or else from where it begins. One that is drawn
    /// needs no grid, and does without one that ends short of there.
    pub(crate) fn load_for(&self, round: &Round, start: Option<Spot>) -> Result<Loaded, Problem> {
        if !round.is_drawn() || self.is_surveyed || self.grid.is_some() || round.map == DEMO {
            return self.load_or_demo();
        }
        if self.is_named() && self.has_grid_for(&self.config.grid.map_id) {
            let loaded = self.load()?;
            let start = start.or(round.first_spot());
            if start.is_some_and(|it| loaded.base.grid.terrain_at(it.at).is_some()) {
                return Ok(loaded);
            }
        }
        let racks = self.racks(&round.map, false)?;
        self.load_given(Map::new(round.blank_grid(start)?, racks))
    }

    /// `old` with the user's data read again, and its grid too if that is growing.
    pub(crate) fn refresh(&self, old: &Loaded) -> Result<Loaded, Problem> {
        if self.running_survey().is_some() {
            return self.load_survey(&old.survey);
        }
        self.finish(
            old.name.clone(),
            old.path.clone(),
            old.base.clone(),
            old.is_demo,
            Some(old),
        )
    }

    /// The racks in the marks that were named, or else in those last fetched for this map.
    /// `is_guess` is as for [`marks::Marks::map_for`].
    pub(crate) fn racks(&self, name: &str, is_guess: bool) -> Result<Vec<Rack>, FileError> {
        marks::racks_in_use(&self.config, self.marks.as_deref(), name, is_guess)
    }
}

/// Whether the map called `name` can be the one that a pose or a round calls `map_id`.
/// An empty id fits any.
pub(crate) fn is_same_map(name: &str, map_id: &str) -> bool {
    let [name, map_id] = [name, map_id].map(choose::without_storey);
    map_id.is_empty() || name.eq_ignore_ascii_case(map_id)
}

/// The id of the map that players call `typed`. What is no such name, or has a grid, is an id.
pub(crate) fn id_of(config: &Config, typed: &str) -> String {
    let is_called = |[_, names @ ..]: &&[String; 3]| names.iter().any(|it| bare(it) == bare(typed));
    let has_grid = || {
        dirs::grid_dirs(config)
            .iter()
            .any(|dir| choose::has_any(dir, typed))
    };
    let named = config
        .game
        .maps
        .iter()
        .find(is_called)
        .filter(|_| !has_grid());
    named.map_or(typed, |[id, ..]| id).to_owned()
}

/// A grid's own name for its map, unless its file's name adds a storey or it has none.
pub(crate) fn name_of(grid: &Grid, path: &Path) -> String {
    let own = grid.meta().map_name.as_str();
    let file_name = printable(&path.file_name().unwrap_or_default().to_string_lossy());
    match choose::parse_name(&file_name) {
        Some((map, _)) if own.is_empty() || own == choose::without_storey(map) => map,
        _ if own.is_empty() => file_name.split('.').next().unwrap_or_default(),
        _ => own,
    }
    .to_owned()
}
