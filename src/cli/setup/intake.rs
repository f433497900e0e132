//! One run of `setup`: what it has found, said as it goes.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::cli::ask::Asker;
use crate::cli::{Invocation, output, wrap};
use crate::config::Config;
use crate::config::dirs::setup_dir;
use crate::files::{self, FileError, limits, printable_lines};
use crate::store::setup::{Setup, Tool};
use crate::store::{Store, StoreError};
use crate::words::setup as words;
use crate::words::{Lang, Text, translated};

/// What a finding is about: its name in JSON, and for people.
pub(super) type Subject = (&'static str, Text);

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Verdict {
    Ok,
    /// It is not there, which is no fault.
    Missing,
    Warning,
    /// It is there and cannot be used. What an earlier run took in stays.
    Failed,
}

#[derive(Serialize)]
pub(super) struct Finding {
    name: &'static str,
    verdict: Verdict,
    message: String,
}

pub(super) struct Intake<'a> {
    pub config: &'a Config,
    pub lang: Lang,
    pub asker: Asker,
    pub store: Store,
    pub record: Setup,
    /// Whether to bring back what the user has removed.
    pub restores: bool,
    pub findings: Vec<Finding>,
    is_quiet: bool,
}

impl<'a> Intake<'a> {
    pub fn new(context: &'a Invocation, asker: Asker, restores: bool) -> Result<Self, FileError> {
        Ok(Self {
            config: &context.config,
            lang: output::lang(),
            asker,
            store: Store::open(&context.config),
            record: Setup::file(&context.config).load()?,
            restores,
            findings: Vec::new(),
            is_quiet: context.json,
        })
    }

    /// Takes up the record as it is now that no other run can change it, and notes the folders.
    pub fn begin(&mut self, folders: [(Tool, &Option<PathBuf>); 2]) -> Result<(), StoreError> {
        self.record = Setup::file(self.config).load()?;
        let found = folders.into_iter();
        let found = found.filter_map(|(tool, top)| Some((tool, top.clone()?)));
        self.record.folders.extend(found);
        self.save()
    }

    /// Called before any step that a later run must know of, should this one be cut short.
    pub fn save(&self) -> Result<(), StoreError> {
        Setup::file(self.config).change(|stored| stored.clone_from(&self.record))
    }

    /// A reader that has gone away is no reason to leave the work half done.
    pub fn tell(&self, text: impl Display) {
        if !self.is_quiet {
            let _ = output::verbatim(printable_lines(&text.to_string()));
        }
    }

    pub fn say(&mut self, (name, label): Subject, verdict: Verdict, message: impl Display) {
        let mark = match verdict {
            Verdict::Ok => words::OK,
            Verdict::Missing => words::MISSING,
            Verdict::Warning => words::WARNING,
            Verdict::Failed => words::FAILED,
        };
        let [mark, label] = [mark, label].map(|text| self.lang.pick(text));
        let message = message.to_string();
        self.tell(wrap::finding(mark, label, &message));
        self.findings.push(Finding {
            name,
            verdict,
            message,
        });
    }

    pub fn lack(&mut self, subject: Subject, message: Text) {
        self.say(subject, Verdict::Missing, self.lang.pick(message));
    }

    /// An error or a note from below, which is written in English.
    pub fn in_words(&self, english: impl Display) -> String {
        translated(self.lang, &english.to_string())
    }

    /// Lists an error, so that the rest can go on.
    pub fn passed<T>(&mut self, subject: Subject, result: Result<T, impl Display>) -> Option<T> {
        let say = |error| self.say(subject, Verdict::Failed, self.in_words(error));
        result.map_err(say).ok()
    }

    /// What has been said to have failed, a line each.
    pub fn failures(&self) -> String {
        let failed = self.findings.iter();
        let failed = failed.filter(|it| it.verdict == Verdict::Failed);
        Vec::from_iter(failed.map(|it| it.message.as_str())).join("\n")
    }

    /// Where what is no longer in use is kept.
    pub fn unused_dir(&self) -> PathBuf {
        setup_dir(self.config).join("unused")
    }

    /// Takes a file out of use, as the tool no longer has what it was made of.
    pub fn retire(&mut self, subject: Subject, file: &Path) -> Option<()> {
        let kept = self.unused_dir().join(file.file_name()?);
        self.passed(subject, relocate(file, &kept))?;
        self.say(subject, Verdict::Ok, words::retired(self.lang, &kept));
        Some(())
    }
}

pub(super) fn relocate(from: &Path, to: &Path) -> Result<(), FileError> {
    let folder = to.parent().map_or(Ok(()), std::fs::create_dir_all);
    let moved = folder.and_then(|()| std::fs::rename(from, to));
    moved.map_err(|error| FileError::io(to, "write", &error))
}

/// Writes `bytes` unless the file holds them already.
pub(super) fn keep(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    if files::read_bytes(path, bytes.len()).is_ok_and(|old| old == bytes) {
        return Ok(());
    }
    files::write_atomic(path, bytes)
}

/// A copy stays whole, and of one age with the rest, while the tool updates itself.
pub(super) fn copy(from: &Path, to: &Path) -> Result<(), FileError> {
    keep(to, &files::read_bytes(from, limits::GRID_FILE_BYTES)?)
}
