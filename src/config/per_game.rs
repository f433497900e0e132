//! What one config file sets for one game: its settings for all games, and then that game's own.

use std::path::Path;

use super::load::{Draft, Setting, read_file};
use super::versions::config_file;
use super::{Config, ConfigError, ConfigFault, DEFAULT_GAME};
use crate::files::at_line;
use crate::say::{Problem, fail};

const LUANTI: &str = include_str!("../../games/luanti.toml");
/// Each one's name, and its profiles, the later over the earlier.
pub(super) const BUILT_IN: [(&str, &[&str]); 3] = [
    (DEFAULT_GAME, &[include_str!("../../games/endfield.toml")]),
    ("luanti", &[LUANTI]),
    (
        "luanti-screen",
        &[LUANTI, include_str!("../../games/luanti-screen.toml")],
    ),
];
/// A game's name that is this few slips from a known one is taken to be misspelt.
const MOST_SLIPS: usize = 2;

impl Config {
    /// Reads a config file. Keys that it leaves out keep their defaults.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ConfigError> {
        read_file(path.as_ref(), Self::parse)
    }

    /// The defaults, under what the text of the user's own file sets for the default game.
    pub(crate) fn parse(text: &str) -> Result<Self, Problem> {
        let mut draft = Draft::of(&Self::default())?;
        in_order_for(DEFAULT_GAME, &settings_for(DEFAULT_GAME, text)?)
            .try_for_each(|it| draft.apply(it))?;
        draft.finish()
    }
}

pub(super) fn built_in_names<'a>() -> impl Iterator<Item = &'a str> {
    BUILT_IN.into_iter().map(|(name, _)| name)
}

pub(super) fn is_known(name: &str, in_use: &str) -> bool {
    let mut known = built_in_names().chain([in_use]);
    known.any(|it| it.eq_ignore_ascii_case(name))
}

/// The settings in a config file, when `game` is the one in use.
pub(super) fn settings_for(game: &str, text: &str) -> Result<Vec<Setting>, Problem> {
    let settings = config_file(text)?;
    for setting in &settings {
        let Some(name) = setting.game.as_ref().filter(|it| !is_known(it, game)) else {
            continue;
        };
        let typed = name.to_lowercase();
        let is_meant = |known: &&str| {
            let known = known.to_lowercase();
            // A profile of one's own may well be called `luanti2`.
            let ending = typed.strip_prefix(&known);
            ending.is_none_or(|it| it.starts_with(char::is_alphabetic))
                && known.len() > 2 * MOST_SLIPS
                && strsim::damerau_levenshtein(&typed, &known) <= MOST_SLIPS
        };
        if let Some(meant) = built_in_names().chain([game]).find(is_meant) {
            let (game, meant) = (name.clone(), meant.to_owned());
            fail!(at_line(
                setting.line,
                ConfigFault::MisspeltGame { game, meant }
            ));
        }
    }
    Ok(settings)
}

/// Those of `settings` that are for all games, and then those for `game` alone.
pub(super) fn in_order_for<'a>(
    game: &str,
    settings: &'a [Setting],
) -> impl Iterator<Item = &'a Setting> {
    let is_for_game = |it: &&Setting| (it.game.iter()).any(|it| it.eq_ignore_ascii_case(game));
    let for_all = settings.iter().filter(|it| it.game.is_none());
    for_all.chain(settings.iter().filter(is_for_game))
}
