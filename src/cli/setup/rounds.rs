//! Takes in MaaEnd's routes as rounds.

use std::collections::HashSet;
use std::path::Path;

use rayon::prelude::*;
use serde::{Serialize, Serializer};

use super::intake::{Intake, Subject, Verdict};
use super::readiness::Reachable;
use crate::files::{self, FileError, limits, printable};
use crate::say::{Lang, Problem, Say};
use crate::store::items::TakenItems;
use crate::store::maaend::{Locales, Note, Route, RouteReader, route_files};
use crate::store::setup::{Fate, Tool, fingerprint};
use crate::store::{Lack, RoundFile};
use crate::words::setup as words;

pub(super) const ROUNDS: Subject = ("rounds", words::ROUNDS);

#[derive(Serialize)]
pub(super) struct TakenRound {
    pub name: String,
    pub map: String,
    stops: usize,
    state: Fate,
    in_doubt: bool,
    #[serde(serialize_with = "as_sentences")]
    pub notes: Vec<Note>,
    /// Of the round as it is stored, with the grids at hand.
    pub lacks: Vec<Lack>,
    /// `None` if its map has no grid.
    pub reachable: Option<Reachable>,
}

fn as_sentences<S: Serializer>(notes: &[Note], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(notes.iter().map(|note| note.say(Lang::En)))
}

impl Intake<'_> {
    pub(super) fn take_routes(&mut self, top: &Path) -> Vec<TakenRound> {
        let files_in = |folder| {
            let folder = Tool::MaaEnd.find(top, folder);
            folder.as_deref().map(route_files).unwrap_or_default()
        };
        let locales = Locales::in_folder(top).unwrap_or_default();
        let (file, items) = (TakenItems::file(self.config), locales.items(top));
        if !items.is_empty() {
            self.passed(ROUNDS, file.change(|taken| taken.items = items));
        }
        let Some(mut reader) = self.passed(ROUNDS, RouteReader::new(self.config)) else {
            return Vec::new();
        };
        reader.locales = locales;
        let named = reader.note_anchors(&files_in(Tool::SCENES));
        if !named.is_empty() {
            let stored = self.store.teleports();
            self.passed(
                ROUNDS,
                stored.change(|all| named.into_iter().for_each(|it| all.note(it))),
            );
        }
        if let Some((key, fresh)) = self.record.writing.take()
            && stored(&self.store.round(&key)).is_ok_and(|it| it.as_ref() == Some(&fresh))
        {
            self.record.rounds.insert(key, fresh);
        }
        let (mut routes, mut names) = (Vec::new(), HashSet::new());
        let paths = files_in(Tool::ROUTES);
        let read: Vec<_> = paths.par_iter().map(|path| reader.read(path)).collect();
        for (path, route) in paths.iter().zip(read) {
            let Some(route) = route.transpose() else {
                continue;
            };
            let stem = printable(&path.file_stem().unwrap_or_default().to_string_lossy());
            let numbered = (2..).map(|number| format!("{stem}-{number}"));
            let mut choices = [stem.clone()].into_iter().chain(numbered);
            let name = (choices.find(|name| names.insert(name.to_lowercase()))).unwrap_or_default();
            match route {
                Ok(route) => routes.push((name, route)),
                Err(error) => {
                    let left_out = words::left_out(self.lang, error.into());
                    self.say(ROUNDS, Verdict::Warning, left_out);
                }
            }
        }
        if !routes.is_empty() {
            self.retire_rounds(&names);
        }
        let mut taken = Vec::new();
        for (name, route) in routes {
            let state = self.keep_round(&name, &route);
            taken.extend(self.passed(ROUNDS, state).map(|state| TakenRound {
                name,
                in_doubt: route.is_in_doubt(),
                map: route.round.map,
                stops: route.round.stops.len(),
                state,
                notes: route.notes,
                lacks: Vec::new(),
                reachable: None,
            }));
        }
        self.passed(ROUNDS, self.save());
        self.say_of(&taken);
        self.examine_rounds(&mut taken);
        taken
    }

    /// A round goes with its route, unless the user has edited it.
    fn retire_rounds(&mut self, routes: &HashSet<String>) {
        for (key, written) in self.record.rounds.clone() {
            let file = self.store.round(&key);
            if !routes.contains(&key) && stored(&file).is_ok_and(|it| it == Some(written)) {
                // Were it still on record once gone, it would pass for one that the user removed.
                self.record.writing = self.record.rounds.remove_entry(&key);
                if self.passed(ROUNDS, self.save()).is_some() {
                    self.retire(ROUNDS, &file.path);
                }
            }
        }
        self.record.writing = None;
    }

    fn keep_round(&mut self, name: &str, route: &Route) -> Result<Fate, Problem> {
        let (file, key) = (self.store.round(name), name.to_lowercase());
        let stored = stored(&file)?;
        let fresh = fingerprint(&[route.text.as_bytes()]);
        let written = self.record.rounds.get(&key).map(String::as_str);
        let fate = match Fate::of(written, stored.as_deref(), &fresh) {
            Fate::Removed if self.restores => Fate::New,
            fate => fate,
        };
        match fate {
            Fate::New | Fate::Updated => {
                self.record.writing = Some((key.clone(), fresh.clone()));
                self.save()?;
                route.save(&file, fate == Fate::Updated)?;
                self.record.writing = None;
            }
            Fate::Unchanged => {}
            _ => return Ok(fate),
        }
        self.record.rounds.insert(key, fresh);
        Ok(fate)
    }

    fn say_of(&mut self, taken: &[TakenRound]) {
        if taken.is_empty() {
            return self.lack(ROUNDS, words::NO_ROUTES);
        }
        let (lang, with) = (self.lang, |fate| {
            taken.iter().filter(move |it| it.state == fate)
        });
        let [new, updated] = [Fate::New, Fate::Updated].map(|fate| with(fate).count());
        self.say(
            ROUNDS,
            Verdict::Ok,
            words::rounds(lang, taken.len(), new, updated),
        );
        for (fate, verdict, text) in [
            (Fate::Edited, Verdict::Ok, words::EDITED),
            (
                Fate::EditedAndBehind,
                Verdict::Warning,
                words::EDITED_AND_BEHIND,
            ),
            (Fate::NameInUse, Verdict::Warning, words::NAME_IN_USE),
            (Fate::Removed, Verdict::Ok, words::REMOVED),
        ] {
            let names = Vec::from_iter(with(fate).map(|it| it.name.as_str()));
            if !names.is_empty() {
                self.say(ROUNDS, verdict, words::listing(lang, text, &names));
            }
        }
        // Notes are said when a round is written. What it lacks is said each time, with the rest.
        let mut noted = Vec::new();
        for round in taken {
            let mut notes = round.notes.iter().filter(|it| it.lack().is_none());
            if matches!(round.state, Fate::New | Fate::Updated) {
                for note in notes {
                    let note = words::note(lang, &round.name, &note.say(lang));
                    self.say(ROUNDS, Verdict::Warning, note);
                }
            } else if round.state == Fate::Unchanged && notes.next().is_some() {
                noted.push(round.name.as_str());
            }
        }
        if !noted.is_empty() {
            let listing = words::listing(lang, words::NOTED, &noted);
            self.say(ROUNDS, Verdict::Ok, listing);
        }
    }
}

/// The fingerprint of a round's file, if it has one.
fn stored(file: &RoundFile) -> Result<Option<String>, FileError> {
    let read = || files::read_bytes(&file.path, limits::CONFIG_BYTES);
    let bytes = file.path.exists().then(read).transpose()?;
    Ok(bytes.map(|bytes| fingerprint(&[&bytes])))
}
