//! Reads `config.toml` and `--set` overrides, one key at a time so that errors can point at it.

use std::path::Path;

use toml::de::DeTable;
use toml::{Table, Value};

use super::trust::Source;
use super::{Config, GaitKey, Trust, earlier};
use crate::files::{self, did_you_mean, limits, line_of, printable, printable_lines, quoted};

/// The config file's name, in the working directory or the user's config directory.
pub(crate) const FILE_NAME: &str = "config.toml";

/// Of a config file. The two before it had no number; see `earlier`.
pub(crate) const VERSION: i64 = 3;

/// The table of a config file that holds each game's own settings.
pub(crate) const GAMES: &str = "games";

/// A setting that cannot be used: where it is, why, and the way out.
#[derive(Debug, thiserror::Error)]
#[error("{}", printable_lines(.0))]
pub struct ConfigError(pub(super) String);

impl Config {
    /// Reads a config file. Keys that it leaves out keep their defaults.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ConfigError> {
        read_file(path.as_ref(), Self::parse)
    }

    /// Changes one key, given as `section.key=value`. On an error nothing changes.
    pub fn set(&mut self, assignment: &str) -> Result<(), ConfigError> {
        *self = self.with(assignment).map_err(|problem| {
            ConfigError(format!("cannot set {}: {problem}", quoted(assignment)))
        })?;
        Ok(())
    }

    fn with(&self, assignment: &str) -> Result<Self, String> {
        let (name, text) = assignment
            .split_once('=')
            .ok_or("write it as section.key=value, such as planner.margin=2")?;
        let (name, text) = (name.trim(), text.trim());
        let (section, key) = name.split_once('.').ok_or_else(|| unknown_key("", name))?;
        let mut draft = Draft::of(self)?;
        let mut setting = Setting::new(section, key, text.into());
        let wants_text = draft.value_of(&setting).is_some_and(Value::is_str);
        // The shell has usually taken the quotes off a string.
        if let Ok(value) = text.parse::<Value>()
            && (value.is_str() || !wants_text)
        {
            setting.value = value;
        }
        draft.apply(&setting)?;
        draft.finish()
    }
}

pub(super) fn read_file<T>(
    path: &Path,
    parse: impl Fn(&str) -> Result<T, String>,
) -> Result<T, ConfigError> {
    let text = files::read_text(path, limits::CONFIG_BYTES)
        .map_err(|error| ConfigError(error.to_string()))?;
    parse(&text).map_err(|problem| ConfigError(format!("{}: {problem}", path.display())))
}

/// One key and its value.
#[derive(Clone, Debug)]
pub(super) struct Setting {
    /// The one game that it is for, if it is not for all.
    pub game: Option<String>,
    pub section: String,
    key: String,
    pub value: Value,
    pub line: usize,
}

impl Setting {
    pub fn new(section: &str, key: &str, value: Value) -> Self {
        Self {
            game: None,
            section: section.to_owned(),
            key: key.to_owned(),
            value,
            line: 0,
        }
    }

    pub fn name(&self) -> String {
        format!("{}.{}", self.section, self.key)
    }

    pub fn may_come_from(&self, source: Source) -> bool {
        Trust::of(&self.section, &self.key).allows(source, &self.value)
    }

    /// What `sections` has for this key.
    pub fn value_in<'a>(&self, sections: &'a Table) -> Option<&'a Value> {
        sections.get(&self.section)?.get(&self.key)
    }
}

#[derive(Debug, thiserror::Error)]
enum BadVersion {
    #[error(
        "it is a version {0} config file, and this gridpilot reads up to version {VERSION}; get a newer gridpilot"
    )]
    TooNew(i64),
    #[error("its version is {0}; write version = {VERSION}")]
    Unknown(Value),
}

/// The settings that the user chose in a config file of any version.
pub(super) fn config_file(text: &str) -> Result<Vec<Setting>, String> {
    let bad = match files::from_toml::<Table>(text)?.remove("version") {
        None => return Ok(earlier::chosen(text, settings_in(text)?)),
        Some(Value::Integer(1..=VERSION)) => return settings_in(text),
        Some(Value::Integer(version)) if version > VERSION => BadVersion::TooNew(version),
        Some(other) => BadVersion::Unknown(other),
    };
    Err(bad.to_string())
}

/// The settings in a file, checked and as gridpilot would write them.
pub(super) fn settings_in(text: &str) -> Result<Vec<Setting>, String> {
    let values: Table = files::from_toml(text)?;
    let spans = DeTable::parse(text).map_err(|error| error.to_string())?;
    let mut sections = Vec::new();
    for (section, keys) in spans.get_ref() {
        match section.get_ref().as_ref() {
            "version" => {}
            GAMES => {
                let misshapen = || {
                    let line = line_of(text, section.span().start);
                    format!("line {line}: write a game's own settings under [{GAMES}.NAME.section]")
                };
                for (game, own) in keys.get_ref().as_table().ok_or_else(misshapen)? {
                    let game = game.get_ref().as_ref();
                    for (section, keys) in own.get_ref().as_table().ok_or_else(misshapen)? {
                        let values = &values[GAMES][game][section.get_ref().as_ref()];
                        sections.push((Some(game), section, keys, values));
                    }
                }
            }
            name => sections.push((None, section, keys, &values[name])),
        }
    }

    let at = |line, problem| format!("line {line}: {problem}");
    let defaults = Draft::of(&Config::default())?;
    let mut settings = Vec::new();
    for (game, section, keys, values) in sections {
        let (name, line) = (
            section.get_ref().as_ref(),
            line_of(text, section.span().start),
        );
        let keys = keys.get_ref().as_table();
        for key in keys
            .ok_or_else(|| at(line, outside_a_section(name)))?
            .keys()
        {
            let mut setting = Setting {
                game: game.map(str::to_owned),
                line: line_of(text, key.span().start),
                ..Setting::new(name, key.get_ref(), values[key.get_ref().as_ref()].clone())
            };
            setting.value = defaults
                .checked(&setting)
                .map_err(|it| at(setting.line, it))?;
            settings.push(setting);
        }
        if !defaults.0.contains_key(name) {
            let known = did_you_mean(name, defaults.0.keys());
            return Err(at(line, format!("unknown section {}{known}", quoted(name))));
        }
    }
    Ok(settings)
}

/// Every setting as TOML, while keys are being changed.
#[derive(Clone)]
pub(super) struct Draft(Table);

impl Draft {
    pub fn of(config: &Config) -> Result<Self, String> {
        Table::try_from(config)
            .map(Self)
            .map_err(|error| error.to_string())
    }

    pub fn value_of(&self, setting: &Setting) -> Option<&Value> {
        setting.value_in(&self.0)
    }

    pub fn apply(&mut self, setting: &Setting) -> Result<(), String> {
        let value = self.checked(setting)?;
        if let Some(Value::Table(keys)) = self.0.get_mut(&setting.section) {
            keys.insert(setting.key.clone(), value);
            // A gain that was measured or typed is for the window as it is.
            if setting.name() == "turn.degrees_per_count" {
                keys.insert("gain_follows_window".into(), false.into());
            }
        }
        Ok(())
    }

    /// The setting's value in its one spelling, if its key can have it.
    fn checked(&self, setting: &Setting) -> Result<Value, String> {
        let Setting { section, key, .. } = setting;
        let value = match (self.value_of(setting), setting.value.clone()) {
            (None, _) => return Err(unknown_key(section, key)),
            (Some(present), value) if *present == value => return Ok(value),
            (Some(Value::String(_)), Value::Integer(number)) => number.to_string().into(),
            (Some(Value::Integer(_)), Value::Float(number)) if number as i64 as f64 == number => {
                Value::Integer(number as i64)
            }
            (_, value) => value,
        };
        let entry = Table::from_iter([(key.clone(), value)]);
        let alone = Table::from_iter([(section.clone(), entry.into())]);
        let config: Config = alone.try_into().map_err(|error: toml::de::Error| {
            format!(
                "{section}.{key}: {}",
                files::in_plain_words(error.message())
            )
        })?;
        config.check_ranges().map_err(|error| error.to_string())?;
        Ok(Self::of(&config)?.0[section][key].clone())
    }

    pub fn finish(self) -> Result<Config, String> {
        let mut config: Config = self.0.try_into().map_err(|error| format!("{error}"))?;
        config.check_ranges().map_err(|error| error.to_string())?;
        // Times are reckoned at the sprint speed, as the quickest that there is.
        if config.game.sprint == GaitKey::None {
            config.movement.sprint_speed = config.movement.run_speed;
            config.simulator.sprint_speed = config.simulator.run_speed;
        }
        Ok(config)
    }
}

fn key_names() -> impl Iterator<Item = (&'static str, &'static str)> {
    Config::keys().map(|(section, key)| (section, key.name))
}

fn unknown_key(section: &str, key: &str) -> String {
    let typed = format!("{section}.{key}");
    let typed = typed.trim_start_matches('.');
    // The right key in the wrong section is a likelier slip than any misspelling.
    let misplaced = key_names().any(|(_, name)| name == key);
    let candidates = key_names()
        .filter(|(_, name)| !misplaced || *name == key)
        .map(|(section, key)| format!("{section}.{key}"));
    format!(
        "unknown key {}{}",
        quoted(typed),
        did_you_mean(typed, candidates)
    )
}

fn outside_a_section(name: &str) -> String {
    if Config::DOC.iter().any(|section| section.name == name) {
        format!("{name} is a section; write [{name}] on a line of its own, with its keys below")
    } else {
        format!(
            "{} is above the first [section]: {}",
            printable(name),
            unknown_key("", name)
        )
    }
}
