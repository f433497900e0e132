//! One run of `setup`: what it has found, said as it goes.

use std::fmt::Display;
use std::path::Path;

use serde::Serialize;

use crate::cli::ask::Asker;
use crate::cli::{Invocation, output, wrap};
use crate::config::Config;
use crate::files::{self, FileError, limits, printable_lines};
use crate::store::setup::Setup;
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

    pub fn has(&self, verdict: Verdict) -> bool {
        self.findings.iter().any(|it| it.verdict == verdict)
    }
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
