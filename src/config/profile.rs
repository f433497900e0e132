//! A game's profile: the settings that are particular to it, laid under the user's own.

use std::path::Path;

use toml::{Table, Value};

use super::load::{Draft, Setting, read_file, settings_in};
use super::per_game::{BUILT_IN, built_in_names};
use super::trust::WrittenIn;
use super::{Config, ConfigError};
use crate::files::{self, FileFault, Nearest, at_line, did_you_mean, printable};
use crate::say::{Problem, fail};

const VERSION: i64 = 1;
/// These sections are the same whatever the game.
const NOT_OF_A_GAME: [&str; 8] = [
    "teleport",
    "notify",
    "marks",
    "data",
    "api",
    "recordings",
    "console",
    "console_keys",
];

#[derive(Debug)]
pub(crate) enum ProfileFault {
    NotBuiltIn {
        game: String,
        nearest: Option<Nearest>,
    },
    NoSuchGame {
        game: String,
        built_in: Vec<&'static str>,
        nearest: Option<Nearest>,
    },
    ProfileWithoutVersion {
        version: i64,
    },
    NotForAProfile(String),
}

impl Config {
    /// These settings, with a built-in game's profile over them.
    pub(crate) fn with_built_in(&self, game: &str) -> Result<Self, Problem> {
        let unknown = || ProfileFault::NotBuiltIn {
            game: game.into(),
            nearest: did_you_mean(game, built_in_names()),
        };
        let mut draft = Draft::of(self)?;
        built_in(game)
            .ok_or_else(unknown)?
            .iter()
            .try_for_each(|setting| draft.apply(setting))?;
        draft.finish()
    }
}

fn built_in(game: &str) -> Option<Vec<Setting>> {
    let (name, texts) = BUILT_IN
        .iter()
        .find(|row| row.0.eq_ignore_ascii_case(game))?;
    let settings = |text: &&str| parse(text, name).expect("a built-in profile is sound");
    Some(texts.iter().flat_map(settings).collect())
}

pub(super) fn profile(game: &str) -> Result<Vec<Setting>, ConfigError> {
    if let Some(settings) = built_in(game) {
        return Ok(settings);
    }
    let path = Path::new(game);
    if !path.exists() && path.extension().is_none() {
        let fault = ProfileFault::NoSuchGame {
            game: game.into(),
            built_in: built_in_names().collect(),
            nearest: did_you_mean(game, built_in_names()),
        };
        return Err(ConfigError(fault.into()));
    }
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    read_file(path, |text| parse(text, &printable(&stem)))
}

/// `name` is the game's, unless the profile gives one.
fn parse(text: &str, name: &str) -> Result<Vec<Setting>, Problem> {
    match files::from_toml::<Table>(text)?.get("version") {
        Some(Value::Integer(VERSION)) => {}
        Some(Value::Integer(version)) if *version > VERSION => {
            let (found, readable) = (*version as u64, VERSION as u64);
            fail!(FileFault::NewerVersion { found, readable });
        }
        _ => fail!(ProfileFault::ProfileWithoutVersion { version: VERSION }),
    }
    let settings = settings_in(text)?;
    let is_foreign = |it: &&Setting| {
        it.game.is_some()
            || NOT_OF_A_GAME.contains(&&*it.section)
            || !it.may_come_from(WrittenIn::Profile)
    };
    if let Some(foreign) = settings.iter().find(is_foreign) {
        fail!(at_line(
            foreign.line,
            ProfileFault::NotForAProfile(foreign.name())
        ));
    }
    let named = Setting::new("game", "name", name.into());
    Ok([named].into_iter().chain(settings).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bad_profile_is_refused_with_the_way_out() {
        for (text, words) in [
            ("[game]\nsprint = 'hold'", "begins with version = 1"),
            ("version = 2", "newer gridpilot"),
            (
                "version = 1\n[game]\nsprint = 'held'",
                "line 3: game.sprint",
            ),
            (
                "version = 1\n[marks]\nbase_url = 'https://x'",
                "line 3: marks.base_url has no place",
            ),
        ] {
            let problem = parse(text, "mine").unwrap_err().to_string();
            assert!(problem.contains(words), "{problem}");
        }
        let problem = profile("luanty").unwrap_err().to_string();
        assert!(problem.contains("did you mean luanti"), "{problem}");
    }
}
