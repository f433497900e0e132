//! Takes in MaaEnd's links and rope lifts. Their file may be missing or unfit, which stops nothing.

use std::path::Path;

use super::intake::{Intake, Subject, Verdict};
use crate::grid::GridError;
use crate::grid::terrain::count_links;
use crate::grid::terrain::pack::Fields;
use crate::store::setup::fingerprint;
use crate::words::setup as words;

const LINKS: Subject = ("links", words::LINKS);

impl Intake<'_> {
    /// Those beside the pack at `path`, which is the one on record.
    pub(super) fn read_fields(&self, path: &Path) -> Option<Result<Fields, GridError>> {
        Some(Fields::load(
            &Fields::beside(path)?,
            self.record.pack_hashes,
        ))
    }

    pub(super) fn say_of_fields(&mut self, fields: Option<Result<Fields, GridError>>) {
        match fields {
            None => self.lack(LINKS, words::NO_LINKS),
            Some(Ok(fields)) => {
                let message = words::links(self.lang, count_links(fields.all()));
                self.say(LINKS, Verdict::Ok, message);
            }
            Some(Err(error)) => {
                let message = words::left_out(self.lang, error.into());
                self.say(LINKS, Verdict::Warning, message);
            }
        }
    }
}

/// Stands for what a terrain takes from `fields`.
pub(super) fn fingerprint_of(fields: &Fields) -> String {
    fingerprint(&[format!("{fields:?}").as_bytes()])
}
