//! Lays the config files over a game's profile, and that over the defaults.

use std::path::{Path, PathBuf};

use toml::Value;

use super::game::DEFAULT_GAME;
use super::load::{Draft, Setting, read_file};
use super::per_game::{in_order_for, is_known, settings_for};
use super::profile::profile;
use super::trust::WrittenIn;
use super::{Config, ConfigError, FILE_NAME, dirs};
use crate::files::is_same_file;
use crate::say::Problem;

/// The config files that are read. Each exists, or was named.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ConfigFiles {
    /// The one in the user's config directory, or the one that stands in for both.
    pub user: Option<PathBuf>,
    /// The working directory's.
    pub folder: Option<PathBuf>,
}

impl ConfigFiles {
    pub fn named(file: impl Into<PathBuf>) -> Self {
        Self {
            user: Some(file.into()),
            folder: None,
        }
    }

    /// `user` is the user's file, if that is not in its usual place.
    pub fn find(user: Option<PathBuf>) -> Self {
        let user = user.unwrap_or_else(dirs::user_file);
        let folder = PathBuf::from(FILE_NAME);
        Self {
            folder: (folder.is_file() && !is_same_file(&folder, &user)).then_some(folder),
            user: user.is_file().then_some(user),
        }
    }

    /// The one that has the last word.
    pub fn top(&self) -> Option<&Path> {
        self.folder.as_deref().or(self.user.as_deref())
    }
}

/// The settings of one config file.
struct FileSettings {
    file: PathBuf,
    source: WrittenIn,
    settings: Vec<Setting>,
}

/// The settings for one game, and what the user should know of how they came about.
pub(crate) struct Layered {
    pub config: Config,
    pub notices: Vec<Notice>,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Notice {
    OverProfile {
        section: String,
        name: String,
        value: Value,
        profiled: Value,
        game: String,
    },
    NotTrusted {
        file: PathBuf,
        line: usize,
        name: String,
        own_file: PathBuf,
    },
    OtherGame {
        file: PathBuf,
        line: usize,
        game: String,
    },
}

impl Config {
    /// The defaults; then the profile of `game`, which is a built-in name or a file; then each of
    /// the `files`, in which what is for that game alone comes last.
    pub(crate) fn for_game(
        game: Option<&str>,
        files: &ConfigFiles,
    ) -> Result<Layered, ConfigError> {
        let profile = game.map(profile).transpose()?.unwrap_or_default();
        let game = name_in(&profile);
        let mut layers = Vec::new();
        for (file, source) in [
            (&files.user, WrittenIn::User),
            (&files.folder, WrittenIn::Folder),
        ] {
            let Some(file) = file.clone() else { continue };
            let settings = read_file(&file, |text| settings_for(game, text))?;
            layers.push(FileSettings {
                file,
                source,
                settings,
            });
        }
        layer(&profile, &layers).map_err(ConfigError)
    }
}

fn name_in(profile: &[Setting]) -> &str {
    let named = profile.iter().rfind(|it| it.name() == "game.name");
    named
        .and_then(|it| it.value.as_str())
        .unwrap_or(DEFAULT_GAME)
}

fn layer(profile: &[Setting], layers: &[FileSettings]) -> Result<Layered, Problem> {
    let defaults = Draft::of(&Config::default())?;
    let mut draft = defaults.clone();
    profile.iter().try_for_each(|it| draft.apply(it))?;
    let (profiled, game) = (draft.clone(), name_in(profile));

    let (mut notices, mut applied) = (Vec::new(), Vec::<&Setting>::new());
    for layer in layers {
        for setting in in_order_for(game, &layer.settings) {
            if setting.may_come_from(layer.source) {
                draft.apply(setting)?;
                applied.retain(|it| it.name() != setting.name());
                applied.push(setting);
            } else if draft.value_of(setting) != Some(&setting.value) {
                notices.push(Notice::NotTrusted {
                    file: layer.file.clone(),
                    line: setting.line,
                    name: setting.name(),
                    own_file: dirs::user_file(),
                });
            }
        }
        notices.extend(other_games(layer, game));
    }
    for setting in applied.into_iter().filter(|it| it.game.is_none()) {
        let is_contradicted =
            |&it: &&Value| Some(it) != defaults.value_of(setting) && *it != setting.value;
        if let Some(profiled) = profiled.value_of(setting).filter(is_contradicted) {
            notices.push(Notice::OverProfile {
                section: setting.section.clone(),
                name: setting.name(),
                value: setting.value.clone(),
                profiled: profiled.clone(),
                game: game.to_owned(),
            });
        }
    }
    Ok(Layered {
        config: draft.finish()?,
        notices,
    })
}

fn other_games(layer: &FileSettings, in_use: &str) -> impl Iterator<Item = Notice> {
    let each_game = layer.settings.chunk_by(|a, b| a.game == b.game);
    each_game.filter_map(move |settings| {
        let game = settings[0].game.clone()?;
        (!is_known(&game, in_use)).then(|| Notice::OtherGame {
            file: layer.file.clone(),
            line: settings[0].line,
            game,
        })
    })
}

#[cfg(test)]
mod tests;
