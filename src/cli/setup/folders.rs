//! Settles which folders are MaaEnd's and ok-end-field's.

use std::path::PathBuf;

use super::intake::{Intake, Subject, Verdict};
use crate::cli::{ask, output};
use crate::files::FileError;
use crate::say::Problem;
use crate::store::setup::{Haunt, Tool, pasted_path, usual_haunts};
use crate::words::setup as words;

/// The folder that the user has named, or why it will not do.
fn given(tool: Tool, text: &str) -> Result<PathBuf, Problem> {
    let path = pasted_path(text);
    match tool.folder_at(&path) {
        Some(top) if top.to_str().is_some() => Ok(top),
        Some(_) => Err(FileError::new(&path, words::NOT_UNICODE).into()),
        None if path.exists() => Err(words::not_its_folder(&path, tool)),
        None => Err(FileError::new(&path, words::NO_SUCH_FOLDER).into()),
    }
}

fn subject(tool: Tool) -> Subject {
    match tool {
        Tool::MaaEnd => ("maaend", words::MAAEND),
        Tool::OkEndField => ("ok_end_field", words::OK_END_FIELD),
    }
}

impl Intake<'_> {
    /// Each as it was given, or else remembered, found or asked for.
    pub(super) fn settle_folders(
        &mut self,
        named: [Option<&str>; 2],
        searches: bool,
    ) -> [Option<PathBuf>; 2] {
        let given = [(Tool::MaaEnd, named[0]), (Tool::OkEndField, named[1])]
            .map(|(tool, text)| (tool, text.map(|text| given(tool, text))));
        let good = given
            .iter()
            .filter_map(|(_, it)| it.as_ref()?.as_ref().ok());
        let known = good.chain(self.record.folders.values());
        let beside = known.filter_map(|top| Some(Haunt(top.parent()?.into(), 1)));
        let haunts = Vec::from_iter(beside.chain(usual_haunts()).filter(|_| searches));
        given.map(|(tool, given)| {
            let given = self.passed(subject(tool), given.transpose())?;
            self.settle(tool, given, &haunts)
        })
    }

    fn settle(&mut self, tool: Tool, given: Option<PathBuf>, haunts: &[Haunt]) -> Option<PathBuf> {
        let (lang, subject) = (self.lang, subject(tool));
        let mut known = given.or_else(|| self.record.folders.get(&tool).cloned());
        if let Some(gone) = known.take_if(|top| !tool.is_in(top)) {
            self.say(subject, Verdict::Warning, words::folder_gone(lang, &gone));
        }
        let Some(top) = known.or_else(|| self.look_for(tool, haunts)) else {
            self.say(subject, Verdict::Missing, words::how_to_get(lang, tool));
            return None;
        };
        self.say(subject, Verdict::Ok, top.display());
        Some(top)
    }

    fn look_for(&mut self, tool: Tool, haunts: &[Haunt]) -> Option<PathBuf> {
        let mut found = tool.search(haunts);
        found.retain(|top| top.to_str().is_some());
        if self.asker.is_heard() && found.len() != 1 {
            return self.ask_for(tool, &found);
        }
        if let [_, others @ ..] = &found[..] {
            for other in others {
                let passed_over = words::another_folder(self.lang, other, tool);
                self.say(subject(tool), Verdict::Warning, passed_over);
            }
        }
        found.into_iter().next()
    }

    fn ask_for(&self, tool: Tool, found: &[PathBuf]) -> Option<PathBuf> {
        let question = match found {
            [] => words::where_is(self.lang, tool),
            _ => words::which_folder(
                self.lang,
                tool.name(),
                &ask::numbered(found.iter().map(|it| it.display())),
            ),
        };
        loop {
            let answer = self.asker.answer(&question)?;
            if answer.is_empty() {
                return found.first().cloned();
            }
            if let Some(chosen) = ask::chosen(&answer, found) {
                return Some(chosen.clone());
            }
            match given(tool, &answer) {
                Ok(top) => return Some(top),
                Err(problem) => output::note(problem),
            }
        }
    }
}
