//! Loading, ordering and saving a round, and keeping its bookmark.

use std::sync::Arc;

use super::{Chore, FileReply, FileWorker, LoadedRound};
use crate::files::{FileError, limits};
use crate::geo::Spot;
use crate::nav::{ANY_ITEM, Items, NavEvent};
use crate::runtime::bookmark::{Bookmark, Unfinished};
use crate::runtime::day::WhichRound;
use crate::runtime::{Concern, Event, RoundFault, order_round};
use crate::say::Problem;
use crate::store::{Realm, Round, RoundFile, Stop};

/// A recorded stop is named for a place that is this near.
const AT_PLACE_M: f64 = 3.0;

impl FileWorker {
    /// Loads a round and opens its map, and says what it lacks.
    pub(super) fn open_round(
        &mut self,
        which: &WhichRound,
        restart: bool,
    ) -> Result<LoadedRound, Problem> {
        let loaded = self.load_round(which, restart)?;
        if let Some(stage) = self.stage_for(&loaded)? {
            let by = stage.by.clone().into_iter();
            let events = by.flat_map(|to| {
                [
                    NavEvent::TeleportWanted(to.clone()),
                    NavEvent::Teleported(to),
                ]
            });
            events.for_each(|it| self.reply(FileReply::Event(Event::Nav(it))));
            let start = self.move_to(stage);
            self.reply(FileReply::Switched(Some((self.chart.clone(), start))));
        }
        let (round, map) = (&loaded.round, &self.chart.loaded);
        let lacks = match self.chart.is_of(&round.map) {
            true => round.all_lacks(map.path.is_some().then_some(&*map.base.grid)),
            // In the game, the map may not be known yet.
            false if self.source.has_grid_for(&round.map) => round.lacks.clone(),
            false => round.all_lacks(None),
        };
        for lack in lacks {
            self.warn(Concern::Lack, lack);
        }
        Ok(loaded)
    }

    /// Changes nothing. Gives the round, unless it would go to its own map.
    pub(super) fn vet_round(
        &self,
        which: &WhichRound,
        restart: bool,
    ) -> Result<Option<Arc<Round>>, Problem> {
        let loaded = self.load_round(which, restart)?;
        let crosses = self.world == Realm::Game && !loaded.teleports.is_empty();
        Ok((self.stage_for(&loaded)?.is_none() && !crosses).then_some(loaded.round))
    }

    fn load_round(&self, which: &WhichRound, restart: bool) -> Result<LoadedRound, Problem> {
        if let WhichRound::Made { name, round } = which {
            return Ok(LoadedRound {
                name: name.clone(),
                which: which.clone(),
                round: round.clone(),
                bookmark: Bookmark::default(),
                teleports: self.source.teleports_for(round)?,
            });
        }
        let file = self.store.round(which.name());
        let round = file.load()?;
        if round.stops.is_empty() {
            return Err(FileError::new(&file.path, RoundFault::NoStops).into());
        }
        if let Some(fatal) = round.fatal_lack() {
            for lack in round.lacks.iter().filter(|&it| it != fatal) {
                self.warn(Concern::Lack, lack.clone());
            }
            return Err(FileError::new(&file.path, fatal.clone()).into());
        }
        let fresh = Bookmark::at_start_of(&file.name, &round);
        let unfinished = Unfinished::file(&self.config, self.world).load();
        let mut unfinished = unfinished
            .map_err(|error| self.warn(Concern::Loading, error))
            .unwrap_or_default();
        let resumable = |kept: &Bookmark| !restart && kept.next < round.stops.len();
        let bookmark = unfinished
            .take(&fresh.round)
            .filter(resumable)
            .unwrap_or(fresh);
        Ok(LoadedRound {
            name: file.name,
            which: which.clone(),
            teleports: self.source.teleports_for(&round)?,
            round: round.into(),
            bookmark,
        })
    }

    /// Makes what `round` draws, and where it lands, part of the map in place of the last one's.
    pub(super) fn lay_round(&mut self, round: Option<Arc<Round>>) {
        let adds = |stop: &Stop| stop.teleport.is_some() || !stop.via.is_empty();
        let round = round.filter(|round| round.stops.iter().any(adds));
        if self.source.round != round {
            self.source.round = round;
            self.refresh();
        }
    }

    pub(super) fn save_recorded_round(
        &mut self,
        name: Option<String>,
        mut round: Round,
        is_whole: bool,
    ) {
        let is_ours = self.recorded_round.is_some();
        let file = self
            .recorded_round
            .take()
            .unwrap_or_else(|| self.unused_round(name));
        let places = self.store.places().load().unwrap_or_default();
        let items = Items::known(&self.config).unwrap_or_default();
        for stop in &mut round.stops {
            let gap_m = |at: Spot| at.distance(stop.spot());
            let near = places
                .on(&round.map)
                .filter(|it| gap_m(it.spot()) <= AT_PLACE_M);
            let nearest = near.min_by(|a, b| gap_m(a.spot()).total_cmp(&gap_m(b.spot())));
            stop.name = nearest.map(|it| it.name.clone()).unwrap_or_default();
            if stop.key.is_some() {
                stop.gather_its_place(&items);
                stop.item.get_or_insert_with(|| ANY_ITEM.to_owned());
            }
        }
        let stops = round.stops.len();
        let saved = (stops > 0).then(|| file.create(round, is_ours));
        match saved.transpose() {
            Ok(_) if is_whole => self.reply(FileReply::Event(Event::RoundRecorded {
                name: file.name,
                stops,
            })),
            Ok(_) => self.recorded_round = Some(file),
            Err(error) => {
                self.warn(Concern::Saving, error);
                self.recorded_round = Some(file).filter(|_| is_ours && !is_whole);
            }
        }
    }

    /// The file for a round of this name, with a number if it is taken.
    fn unused_round(&self, name: Option<String>) -> RoundFile {
        // A long name is cut, and must not lose its number.
        let stem = name.as_deref().unwrap_or("recorded").chars();
        let stem: String = stem.take(limits::NAME_CHARS - 10).collect();
        let first = name.into_iter();
        let numbered = (1 + first.len()..).map(|number| format!("{stem}-{number}"));
        let mut files = first.chain(numbered).map(|name| self.store.round(&name));
        files
            .find(|file| !file.path.exists())
            .expect("the numbers do not run out")
    }

    /// Ordering can take a minute, so it gets yet another thread.
    pub(super) fn order(&mut self, name: &str, start: Option<Spot>, allow_unknown: bool) {
        if self
            .ordering
            .as_ref()
            .is_some_and(|thread| !thread.is_finished())
        {
            return self.warn(Concern::Round, RoundFault::BeingOrdered);
        }
        let (file, chart, replies) = (
            self.store.round(name),
            self.chart.clone(),
            self.replies.clone(),
        );
        let mut config = self.config.clone();
        config.planner.allow_unknown = allow_unknown;
        self.ordering = Some(std::thread::spawn(move || {
            let event = match order_round(&file, &chart, &config, start, &|| {}) {
                Ok(ordered) => ordered.into(),
                Err(error) => Event::warning(Concern::Round, error),
            };
            let _ = replies.send(FileReply::Event(event));
        }));
    }

    pub(super) fn change_bookmark(&mut self, change: impl FnOnce(&mut Unfinished)) {
        let saved = Unfinished::file(&self.config, self.world).change(change);
        self.after_chore(Chore::Bookmark, saved);
    }
}
