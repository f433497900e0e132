//! Loading and ordering a round, and keeping its bookmark.

use super::{Chore, FileWorker, LoadedRound, Reply};
use crate::files::FileError;
use crate::geo::Spot;
use crate::runtime::bookmark::{Bookmark, Unfinished};
use crate::runtime::{Concern, Event, order_round};
use crate::store::StoreError;

impl FileWorker {
    pub(super) fn load_round(&self, name: &str, restart: bool) -> Result<LoadedRound, StoreError> {
        let file = self.store.round(name);
        let round = file.load()?;
        if round.stops.is_empty() {
            return Err(FileError::new(&file.path, "it has no stops; add some first").into());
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
            round,
            bookmark,
        })
    }

    /// Ordering can take a minute, so it gets yet another thread.
    pub(super) fn order(&mut self, name: &str, start: Option<Spot>, allow_unknown: bool) {
        if self
            .ordering
            .as_ref()
            .is_some_and(|thread| !thread.is_finished())
        {
            return self.warn(
                Concern::Round,
                "a round is being ordered already; wait for it",
            );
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
            let _ = replies.send(Reply::Event(event));
        }));
    }

    pub(super) fn change_bookmark(&mut self, change: impl FnOnce(&mut Unfinished)) {
        let saved = Unfinished::file(&self.config, self.world).update(|unfinished| {
            change(unfinished);
            Ok(())
        });
        self.after_chore(Chore::Bookmark, saved);
    }
}
