//! Takes in ok-end-field's grids, items and teleport points, and MaaEnd's marks.

use std::collections::BTreeSet;
use std::path::Path;

use super::intake::{Intake, Subject, Verdict, copy};
use crate::cli::ask;
use crate::config::MarksConfig;
use crate::config::dirs::{grid_dirs, picture_dirs};
use crate::files::{FileError, entries};
use crate::grid::{Grid, Terrain, choose};
use crate::store::marks::Marks;
use crate::store::places::{self, Selection};
use crate::store::setup::{self, PICTURES, Refresh, Tool};
use crate::store::{Place, teleports};
use crate::words::setup as words;

const GRIDS: Subject = ("grids", words::GRIDS);
const ITEMS: Subject = ("items", words::ITEMS);
const TELEPORTS: Subject = ("teleports", words::TELEPORTS);
const MARKS: Subject = ("marks", words::MARKS);
const OWN: Subject = ("own_files", words::OWN_FILES);

impl Intake<'_> {
    pub(super) fn take_grids(&mut self, top: &Path) {
        let [_, kept] = grid_dirs(self.config);
        let grids_in = |folder: &Path| {
            let mut paths = entries(folder);
            paths.retain(|path| choose::map_of_file(path).is_some());
            paths
        };
        let folders = Tool::GRIDS.iter();
        let folders = folders.filter_map(|it| Tool::OkEndField.find(top, it));
        let Some(paths) = folders.map(|it| grids_in(&it)).find(|it| !it.is_empty()) else {
            return self.lack(GRIDS, words::NO_GRIDS);
        };
        for old in grids_in(&kept) {
            let is_terrain = choose::names_terrain(&old.to_string_lossy());
            if !is_terrain && !paths.iter().any(|it| it.file_name() == old.file_name()) {
                self.retire(GRIDS, &old);
            }
        }
        for path in paths {
            let name = path.file_name().unwrap_or_default();
            if let Some(grid) = self.passed(GRIDS, Grid::load(&path))
                && self.passed(GRIDS, copy(&path, &kept.join(name))).is_some()
            {
                let free = grid.cells_of(Terrain::Free).count();
                let found = words::grid(self.lang, &name.to_string_lossy(), free);
                self.say(GRIDS, Verdict::Ok, found);
            }
        }
    }

    pub(super) fn take_items(&mut self, top: &Path) {
        let Some(path) = Tool::OkEndField.find(top, Tool::ITEMS) else {
            return self.lack(ITEMS, words::NO_ITEMS);
        };
        let Some(items) = self.passed(ITEMS, places::read(&path, &Selection::default())) else {
            return;
        };
        let points = teleports::read(&path, "").unwrap_or_default();
        // Both lists are on record meanwhile, since a run that is cut short may have stored either.
        setup::include(&mut self.record.listed_items, &items);
        setup::include(&mut self.record.listed_teleports, &points);
        if self.passed(ITEMS, self.save()).is_some() {
            self.store_items(items);
            self.store_teleports(points);
            self.passed(ITEMS, self.save());
        }
    }

    fn store_items(&mut self, listed: Vec<Place>) {
        let file = self.store.places();
        let refresh = Refresh {
            listed: &listed,
            earlier: &self.record.listed_items,
            unrecorded: &self.record.places,
            restores: self.restores || !file.path().exists(),
        };
        if let Some(changes) = self.passed(ITEMS, file.change(|it| refresh.places(it))) {
            let found = words::items(self.lang, listed.len(), changes);
            self.say(ITEMS, Verdict::Ok, found);
            (self.record.listed_items, self.record.places) = (listed, Vec::new());
        }
    }

    fn store_teleports(&mut self, listed: Vec<Place>) {
        if listed.is_empty() {
            return self.lack(TELEPORTS, words::NO_TELEPORTS);
        }
        let file = self.store.teleports();
        let refresh = Refresh {
            listed: &listed,
            earlier: &self.record.listed_teleports,
            unrecorded: &self.record.teleports,
            restores: self.restores || !file.path().exists(),
        };
        if let Some(changes) = self.passed(TELEPORTS, file.change(|it| refresh.teleports(it))) {
            let found = words::teleports(self.lang, listed.len(), changes);
            self.say(TELEPORTS, Verdict::Ok, found);
            (self.record.listed_teleports, self.record.teleports) = (listed, Vec::new());
        }
    }

    pub(super) fn take_marks(&mut self, top: &Path, account: Option<&str>) {
        let Some(path) = Tool::MaaEnd.find(top, Tool::MARKS) else {
            return self.lack(MARKS, words::NO_MARKS);
        };
        let Some(Marks { accounts, .. }) = self.passed(MARKS, self.marks_of(&path, "")) else {
            return;
        };
        let listed = Vec::from_iter(accounts.iter().map(String::as_str)).join(", ");
        let set = Some(&*self.config.marks.account).filter(|it| !it.is_empty());
        if let Some(wanted) = account.or(set)
            && !accounts.is_empty()
            && !accounts.contains(wanted)
        {
            return self.fail(MARKS, words::no_such_account(wanted, &listed));
        }
        let chosen = account.or(set).map(str::to_owned);
        let chosen = chosen.or_else(|| self.choose_account(&path, &accounts));
        let marks = self.marks_of(&path, chosen.as_deref().unwrap_or_default());
        let copied = marks.and_then(|marks| {
            copy(&path, &setup::marks_file(self.config))?;
            Ok(marks)
        });
        let Some(marks) = self.passed(MARKS, copied) else {
            return;
        };
        let unpowered = marks.unpowered_on(None).len();
        let found = words::racks(self.lang, marks.rack_count(), unpowered);
        self.say(MARKS, Verdict::Ok, found);
        if let Some(used) = marks.account.filter(|_| accounts.len() > 1) {
            let verdict = chosen.as_ref().map_or(Verdict::Warning, |_| Verdict::Ok);
            self.say(MARKS, verdict, words::whose(self.lang, &used, &listed));
        }
        if let Some((asked, set)) = account.zip(set).filter(|(asked, set)| asked != set) {
            let outranked = words::account_is_set(self.lang, asked, set);
            self.say(MARKS, Verdict::Warning, outranked);
        }
        self.record.account = chosen;
        self.passed(MARKS, self.save());
    }

    fn marks_of(&self, path: &Path, account: &str) -> Result<Marks, FileError> {
        let settings = MarksConfig {
            account: account.into(),
            ..self.config.marks.clone()
        };
        Marks::load(path, &settings)
    }

    /// A sole account is remembered too, so that a second one does not take its place.
    fn choose_account(&self, path: &Path, accounts: &BTreeSet<String>) -> Option<String> {
        let remembered = self.record.account.as_ref().and_then(|it| accounts.get(it));
        if remembered.is_some() || accounts.len() < 2 {
            return remembered.or(accounts.first()).cloned();
        }
        let row = |account: &String| {
            let racks = self.marks_of(path, account).map_or(0, |it| it.rack_count());
            words::account_row(self.lang, account, racks)
        };
        let question = words::which_account(self.lang, &ask::numbered(accounts.iter().map(row)));
        let rows = Vec::from_iter(accounts);
        loop {
            let answer = self.asker.answer(&question).filter(|it| !it.is_empty())?;
            if let Some(account) = (ask::chosen(&answer, &rows).copied()).or(accounts.get(&answer))
            {
                return Some(account.clone());
            }
        }
    }

    /// The user's own come first, which is easy to forget once they are out of date.
    pub(super) fn note_own_files(&mut self) {
        let ([grids, kept_grids], [pictures, kept_pictures]) =
            (grid_dirs(self.config), picture_dirs(self.config));
        for (map, _) in PICTURES {
            let has_grid = |dir: &Path| choose::has_any(dir, map);
            let has_picture = |dir: &Path| dir.join(format!("{map}.json")).is_file();
            let hiding = [
                (has_grid(&grids) && has_grid(&kept_grids), &grids),
                (
                    has_picture(&pictures) && has_picture(&kept_pictures),
                    &pictures,
                ),
            ];
            for (_, dir) in hiding.into_iter().filter(|(hides, _)| *hides) {
                self.say(OWN, Verdict::Ok, words::own_first(self.lang, map, dir));
            }
        }
    }
}
