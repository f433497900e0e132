//! Opening the chart, changing its files and reading them again.

use std::time::SystemTime;

use super::{Chore, FileReply, FileWorker};

use crate::files::changed_at;
use crate::geo::Point;
use crate::grid::Terrain;
use crate::grid::choose::without_storey;
use crate::plan::Link;
use crate::runtime::RuntimeFault;
use crate::runtime::{Chart, Concern, Edit, Event, Refusal};
use crate::say::Problem;
use crate::store::learn::Findings;
use crate::store::maps::Loaded;
use crate::store::teleports::SubAreaNote;
use crate::store::{Place, Realm};

impl FileWorker {
    /// Takes in what another console, a command or the game's survey has changed of this map.
    pub fn look_for_changes(&mut self) {
        if self.read_stamps() != self.stamps {
            self.refresh();
        }
    }

    pub(super) fn read_stamps(&self) -> [Option<SystemTime>; 5] {
        let (name, world) = (&self.chart.loaded.name, self.chart.loaded.world);
        [
            changed_at(self.store.keep_outs(name).path()),
            changed_at(self.store.overlay(name, world).path()),
            changed_at(self.store.bans(name, world).path()),
            changed_at(self.store.teleports().path()),
            self.source.surveyed_at(),
        ]
    }

    pub(super) fn refresh(&mut self) {
        self.stamps = self.read_stamps();
        let refreshed = self.source.refresh(&self.chart.loaded).map(|loaded| {
            self.chart = self.chart.updated(loaded);
            self.reply(FileReply::Updated(self.chart.clone()));
        });
        self.after_chore(Chore::Refreshing, refreshed);
    }

    pub(super) fn open_map(&mut self, map_id: &str, near: Point) {
        if self.named_map.is_some() && self.first_id.as_deref().is_none_or(str::is_empty) {
            self.first_id = Some(map_id.to_owned());
            if self.world == Realm::Game && !self.chart.may_show(map_id) {
                let problem = RuntimeFault::GridOfOtherMap {
                    character_on: map_id.into(),
                    grid_of: self.chart.loaded.name.clone(),
                };
                self.warn(Concern::Loading, problem);
            }
            return self.reply(FileReply::Opened(Some(self.chart.clone())));
        }
        // It may have no file to be read from again.
        if self.world == Realm::Simulator && self.chart.loaded.name == map_id {
            return self.reply(FileReply::Opened(Some(self.chart.clone())));
        }
        let is_named = |name: &String| {
            without_storey(name) == map_id || self.first_id.as_deref() == Some(map_id)
        };
        let loaded = if self.named_map.as_ref().is_some_and(is_named) {
            self.source.load_or_demo()
        } else {
            self.source.unnamed().load_id(map_id)
        };
        let loaded = loaded.or_else(|error| self.start_blank(error, map_id, near));
        let chart = loaded.map(|loaded| Chart::new(loaded, &self.config));
        let chart = chart
            .map_err(|error| self.warn(Concern::Loading, error))
            .ok();
        if let Some(chart) = &chart {
            self.chart = chart.clone();
            self.stamps = self.read_stamps();
        }
        self.reply(FileReply::Opened(chart));
    }

    /// A player with no grid starts one by walking about. The simulator has nothing to walk on.
    fn start_blank(&self, error: Problem, map_id: &str, near: Point) -> Result<Loaded, Problem> {
        if self.world == Realm::Simulator {
            return Err(error);
        }
        self.warn(Concern::Loading, RuntimeFault::WalkedGroundOnly(error));
        self.source.load_blank(map_id, near)
    }

    /// Says whether there was anything to do.
    fn store_edit(&self, edit: &Edit) -> Result<bool, Problem> {
        let (store, map) = (&self.store, &self.chart.loaded);
        let (overlay, keep_outs) = (
            store.overlay(&map.name, map.world),
            store.keep_outs(&map.name),
        );
        match *edit {
            Edit::Undo => return overlay.change(|it| it.undo().is_some()),
            Edit::AddKeepOut(area) => keep_outs.change(|it| it.add(area))?,
            Edit::RemoveKeepOut(area) => keep_outs.change(|it| it.remove(area))?,
            Edit::Brush {
                ref centres,
                radius_m,
                terrain,
            } => {
                overlay.update(|it| it.stroke(&map.base.grid, centres, radius_m, terrain))?;
            }
            Edit::ClearBannedLinks => {
                store.bans(&map.name, map.world).change(|it| it.clear())?;
            }
            Edit::LockTeleport { ref point, locked } => {
                store.teleports().change(|it| it.lock(point, locked))?
            }
        }
        Ok(true)
    }

    pub(super) fn edit(&mut self, edit: &Edit) {
        match self.store_edit(edit) {
            Ok(true) => {
                self.refresh();
                self.reply(FileReply::Event(Event::MapEdited));
            }
            Ok(false) => self.reply(FileReply::Event(Event::Refused {
                why: Refusal::NothingToUndo,
            })),
            Err(error) => self.warn(Concern::Saving, error),
        }
    }

    pub(super) fn learn(&mut self, findings: &Findings) {
        let before = self.chart.clone();
        let map = &before.loaded;
        let saved = self
            .store
            .overlay(&map.name, map.world)
            .change(|overlay| findings.teach(overlay, &map.base.grid));
        if saved.is_ok() {
            self.refresh();
            let [free, blocked] = [Terrain::Free, Terrain::Blocked].map(|terrain| {
                let count = |chart: &Chart| chart.loaded.learned_amendments.count(terrain);
                count(&self.chart).saturating_sub(count(&before))
            });
            if free + blocked > 0 {
                self.reply(FileReply::Event(Event::MapLearned { free, blocked }));
            }
        }
        self.after_chore(Chore::Learning, saved);
    }

    pub(super) fn note_area(&mut self, map: &str, area: &str, points: &[Point]) {
        let known = |&at: &Point| SubAreaNote::new(Place::new("", map, at), area);
        let stored = self.store.teleports();
        let saved = stored.change(|all| points.iter().for_each(|at| all.note(known(at))));
        self.refresh();
        self.after_chore(Chore::Areas, saved);
    }

    pub(super) fn ban(&mut self, link: Link) {
        let map = &self.chart.loaded;
        let saved = self
            .store
            .bans(&map.name, map.world)
            .change(|bans| bans.ban(link, &map.base.racks));
        self.refresh();
        self.after_chore(Chore::Bans, saved);
    }
}
