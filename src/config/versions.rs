//! Config files of every version. Before they had one, `config init` spelt out every default.

use std::collections::HashSet;

use toml::{Table, Value};

use super::ConfigFault;
use super::load::{Setting, VERSION, settings_in};
use crate::files::{self, FileFault};
use crate::say::{Problem, fail};

/// What it wrote in each of those releases, from the first.
pub(super) const WRITTEN: [&str; 2] = [
    include_str!("../../tests/formats/config-1.toml"),
    include_str!("../../tests/formats/config-2.toml"),
];
/// A file with this many of a release's defaults and comments was not typed by hand. Each release
/// wrote over 300, and its longest section of keys that a profile sets has 20 defaults.
const TELLING_LINES: usize = 25;

/// The settings that the user chose in a config file of any version.
pub(super) fn config_file(text: &str) -> Result<Vec<Setting>, Problem> {
    match files::from_toml::<Table>(text)?.remove("version") {
        None => Ok(chosen(text, settings_in(text)?)),
        Some(Value::Integer(1..=VERSION)) => settings_in(text),
        Some(Value::Integer(version)) if version > VERSION => fail!(FileFault::NewerVersion {
            found: version as u64,
            readable: VERSION as u64
        }),
        Some(other) => fail!(ConfigFault::BadVersion(other)),
    }
}

/// Those of the `settings` in `text` that the user chose: all of them, unless the file began as one
/// of [`WRITTEN`], and then those that differ from it.
fn chosen(text: &str, mut settings: Vec<Setting>) -> Vec<Setting> {
    let is_left = |it: &Setting, defaults: &Table| {
        it.game.is_none() && it.value_in(defaults) == Some(&it.value)
    };
    let own_comments = comments(text);
    let releases = WRITTEN.map(|written| {
        let defaults: Table = written.parse().expect("a test reads each release's file");
        let left = settings.iter().filter(|it| is_left(it, &defaults)).count();
        let likeness = left + comments(written).intersection(&own_comments).count();
        (likeness, defaults)
    });
    let likest = releases.into_iter().max_by_key(|&(likeness, _)| likeness);
    if let Some((TELLING_LINES.., defaults)) = likest {
        settings.retain(|it| !is_left(it, &defaults));
    }
    settings
}

fn comments(text: &str) -> HashSet<&str> {
    let lines = text.lines().map(str::trim);
    lines.filter(|line| line.starts_with('#')).collect()
}
