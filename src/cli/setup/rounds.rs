//! Takes in MaaEnd's routes as rounds.

use std::collections::HashSet;
use std::path::Path;

use serde::Serialize;

use super::intake::{Intake, Subject, Verdict};
use crate::files::{self, limits, printable};
use crate::store::StoreError;
use crate::store::maaend::{Origin, Route, RouteReader, route_files};
use crate::store::setup::{Fate, Tool, fingerprint};
use crate::words::setup as words;

const ROUNDS: Subject = ("rounds", words::ROUNDS);

#[derive(Serialize)]
pub(super) struct TakenRound {
    name: String,
    map: String,
    stops: usize,
    state: Fate,
    in_doubt: bool,
    notes: Vec<String>,
}

/// A round to try first: one that is there, and that has the least to be said against it.
pub(super) fn example(rounds: &[TakenRound]) -> Option<&str> {
    let there = rounds.iter().filter(|it| it.state != Fate::Removed);
    Some(&there.min_by_key(|it| (it.in_doubt, it.notes.len()))?.name)
}

impl Intake<'_> {
    pub(super) fn take_routes(&mut self, top: &Path, is_of_one_age: bool) -> Vec<TakenRound> {
        let folder = Tool::MaaEnd.find(top, Tool::ROUTES);
        let paths = folder.as_deref().map(route_files).unwrap_or_default();
        let Some(reader) = self.passed(ROUNDS, RouteReader::new(&self.store)) else {
            return Vec::new();
        };
        let origin = if is_of_one_age {
            Origin::OfSetup
        } else {
            Origin::Unknown
        };
        let (mut taken, mut names) = (Vec::new(), HashSet::new());
        for path in &paths {
            let route = match reader.read(path, origin) {
                Ok(Some(route)) => route,
                Ok(None) => continue,
                Err(error) => {
                    self.say(
                        ROUNDS,
                        Verdict::Warning,
                        words::left_out(self.lang, &self.in_words(error)),
                    );
                    continue;
                }
            };
            let stem = printable(&path.file_stem().unwrap_or_default().to_string_lossy());
            let numbered = (2..).map(|number| format!("{stem}-{number}"));
            let mut choices = [stem.clone()].into_iter().chain(numbered);
            let name = (choices.find(|name| names.insert(name.to_lowercase()))).unwrap_or_default();
            let state = self.keep_round(&name, &route);
            taken.extend(self.passed(ROUNDS, state).map(|state| TakenRound {
                name,
                map: route.round.map,
                stops: route.round.stops.len(),
                state,
                in_doubt: route.is_in_doubt,
                notes: route.notes,
            }));
        }
        self.say_of(&taken);
        taken
    }

    fn keep_round(&mut self, name: &str, route: &Route) -> Result<Fate, StoreError> {
        let (mut file, key) = (self.store.round(name), name.to_lowercase());
        // MaaEnd's names are hard to read without their capitals.
        if !file.path.exists() && files::file_stem_for(name) == key {
            file.path.set_file_name(format!("{name}.toml"));
        }
        let read = || files::read_bytes(&file.path, limits::CONFIG_BYTES);
        let stored = file.path.exists().then(read).transpose()?;
        let stored = stored.map(|bytes| fingerprint(&[&bytes]));
        let fresh = fingerprint(&[route.text.as_bytes()]);
        let written = self.record.rounds.get(&key).map(String::as_str);
        let fate = match Fate::of(written, stored.as_deref(), &fresh) {
            Fate::Removed if self.restores => Fate::New,
            fate => fate,
        };
        match fate {
            Fate::New | Fate::Updated => route.save(&file, fate == Fate::Updated)?,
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
        // Notes are said when a round is written, and a doubt until it is settled.
        let mut noted = Vec::new();
        for round in taken.iter().filter(|it| !it.notes.is_empty()) {
            let is_written = matches!(round.state, Fate::New | Fate::Updated);
            if is_written || (round.in_doubt && round.state == Fate::Unchanged) {
                for note in &round.notes {
                    self.say(
                        ROUNDS,
                        Verdict::Warning,
                        words::note(lang, &round.name, &self.in_words(note)),
                    );
                }
            } else if round.state == Fate::Unchanged {
                noted.push(round.name.as_str());
            }
        }
        if !noted.is_empty() {
            self.say(
                ROUNDS,
                Verdict::Ok,
                words::listing(lang, words::NOTED, &noted),
            );
        }
    }
}
