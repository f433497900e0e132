//! One run of `setup`: what it has found, said as it goes.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::cli::ask::Asker;
use crate::cli::{Invocation, output, wrap};
use crate::config::Config;
use crate::config::dirs::setup_dir;
use crate::files::{self, Access, FileError, limits, printable_lines};
use crate::say::{Lang, Problem};
use crate::store::Store;
use crate::store::setup::{Setup, Tool};
use crate::words::Text;
use crate::words::setup as words;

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
    pub failures: Vec<Problem>,
    is_quiet: bool,
}

impl<'a> Intake<'a> {
    pub fn new(context: &'a Invocation, asker: Asker, restores: bool) -> Result<Self, FileError> {
        Ok(Self {
            config: &context.config,
            lang: Lang::spoken(),
            asker,
            store: Store::open(&context.config),
            record: Setup::file(&context.config).load()?,
            restores,
            findings: Vec::new(),
            failures: Vec::new(),
            is_quiet: context.json,
        })
    }

    /// Takes up the record as it is now that no other run can change it, and notes the folders.
    pub fn begin(&mut self, folders: [(Tool, &Option<PathBuf>); 2]) -> Result<(), Problem> {
        self.record = Setup::file(self.config).load()?;
        let found = folders.into_iter();
        let found = found.filter_map(|(tool, top)| Some((tool, top.clone()?)));
        self.record.folders.extend(found);
        self.save()
    }

    /// Called before any step that a later run must know of, should this one be cut short.
    pub fn save(&self) -> Result<(), Problem> {
        Setup::file(self.config).change(|stored| stored.clone_from(&self.record))
    }

    /// A reader that has gone away is no reason to leave the work half done.
    pub fn tell(&self, text: impl Display) {
        if !self.is_quiet {
            let _ = output::line(printable_lines(&text.to_string()));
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

    /// Lists an error, so that the rest can go on.
    pub fn passed<T>(
        &mut self,
        subject: Subject,
        result: Result<T, impl Into<Problem>>,
    ) -> Option<T> {
        result
            .map_err(|error| self.fail(subject, error.into()))
            .ok()
    }

    pub fn fail(&mut self, subject: Subject, problem: Problem) {
        self.say(subject, Verdict::Failed, problem.say(self.lang));
        self.failures.push(problem);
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
    moved.map_err(|error| FileError::io(to, Access::Write, error))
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
