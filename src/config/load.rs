//! Reads `config.toml` and `--set` overrides, one key at a time so that errors can point at it.

use std::path::Path;

use toml::de::DeTable;
use toml::{Table, Value};

use super::{Config, ConfigError, ConfigFault, GaitKey};
use crate::files::{self, ParserMessage, at_line, did_you_mean, limits, line_of};
use crate::say::{Problem, fail};

/// Of a config file. The two before it had no number; see `versions`.
pub(crate) const VERSION: i64 = 3;

/// The table of a config file that holds each game's own settings.
pub(crate) const GAMES: &str = "games";

impl Config {
    /// Changes one key, given as `section.key=value`. On an error nothing changes.
    pub fn set(&mut self, assignment: &str) -> Result<(), ConfigError> {
        *self = self.with(assignment).map_err(|cause| {
            let assignment = assignment.into();
            ConfigError(ConfigFault::CannotSet { assignment, cause }.into())
        })?;
        Ok(())
    }

    fn with(&self, assignment: &str) -> Result<Self, Problem> {
        let (name, text) = assignment
            .split_once('=')
            .ok_or(ConfigFault::NotAnAssignment)?;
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
    parse: impl Fn(&str) -> Result<T, Problem>,
) -> Result<T, ConfigError> {
    files::parse_file(path, limits::CONFIG_BYTES, parse).map_err(|error| ConfigError(error.into()))
}

/// One key and its value.
#[derive(Clone, Debug)]
pub(super) struct Setting {
    /// The one game that it is for, if it is not for all.
    pub game: Option<String>,
    pub section: String,
    pub key: String,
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

    /// What `sections` has for this key.
    pub fn value_in<'a>(&self, sections: &'a Table) -> Option<&'a Value> {
        sections.get(&self.section)?.get(&self.key)
    }
}

/// The settings in a file, checked and as gridpilot would write them.
pub(super) fn settings_in(text: &str) -> Result<Vec<Setting>, Problem> {
    let values: Table = files::from_toml(text)?;
    let spans = DeTable::parse(text).map_err(parser_message)?;
    let mut sections = Vec::new();
    for (section, keys) in spans.get_ref() {
        match section.get_ref().as_ref() {
            "version" => {}
            GAMES => {
                let misshapen = || {
                    at_line(
                        line_of(text, section.span().start),
                        ConfigFault::MisshapenGames,
                    )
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

    let defaults = Draft::of(&Config::default())?;
    let mut settings = Vec::new();
    for (game, section, keys, values) in sections {
        let (name, line) = (
            section.get_ref().as_ref(),
            line_of(text, section.span().start),
        );
        let keys = keys.get_ref().as_table();
        for key in keys
            .ok_or_else(|| at_line(line, outside_a_section(name)))?
            .keys()
        {
            let mut setting = Setting {
                game: game.map(str::to_owned),
                line: line_of(text, key.span().start),
                ..Setting::new(name, key.get_ref(), values[key.get_ref().as_ref()].clone())
            };
            setting.value = defaults
                .checked(&setting)
                .map_err(|it| at_line(setting.line, it))?;
            settings.push(setting);
        }
        if !defaults.0.contains_key(name) {
            let (name, nearest) = (name.into(), did_you_mean(name, defaults.0.keys()));
            fail!(at_line(line, ConfigFault::UnknownSection { name, nearest }));
        }
    }
    Ok(settings)
}

/// Every setting as TOML, while keys are being changed.
#[derive(Clone)]
pub(super) struct Draft(Table);

impl Draft {
    pub fn of(config: &Config) -> Result<Self, Problem> {
        Ok(Self(Table::try_from(config)?))
    }

    pub fn value_of(&self, setting: &Setting) -> Option<&Value> {
        setting.value_in(&self.0)
    }

    pub fn apply(&mut self, setting: &Setting) -> Result<(), Problem> {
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
    fn checked(&self, setting: &Setting) -> Result<Value, Problem> {
        let Setting { section, key, .. } = setting;

        let default = self
            .value_of(setting)
            .ok_or_else(|| unknown_key(section, key))?;
        let value = match (default, setting.value.clone()) {
            (present, value) if *present == value => return Ok(value),
            (Value::String(_), Value::Integer(number)) => number.to_string().into(),
            (Value::Integer(_), Value::Float(number)) if number as i64 as f64 == number => {
                Value::Integer(number as i64)
            }
            (_, value) => value,
        };
        let entry = Table::from_iter([(key.clone(), value.clone())]);
        let alone = Table::from_iter([(section.clone(), entry.into())]);
        let config: Config = alone.try_into().map_err(|error| {
            let (key, default) = (setting.name(), default.clone());
            // A console key is one name or a list of them.
            match value.same_type(&default) || (value.is_str() && section == "console_keys") {
                true => ConfigFault::BadValue {
                    key,
                    cause: parser_message(error).into(),
                },
                false => ConfigFault::WrongType {
                    key,
                    value,
                    default,
                },
            }
        })?;
        config.check_ranges()?;
        Ok(Self::of(&config)?.0[section][key].clone())
    }

    pub fn finish(self) -> Result<Config, Problem> {
        let mut config: Config = self.0.try_into().map_err(parser_message)?;
        config.check_ranges()?;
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

fn parser_message(error: toml::de::Error) -> ParserMessage {
    ParserMessage(error.message().into())
}

fn unknown_key(section: &str, key: &str) -> Problem {
    let typed = format!("{section}.{key}");
    let typed = typed.trim_start_matches('.');
    // The right key in the wrong section is a likelier slip than any misspelling.
    let misplaced = key_names().any(|(_, name)| name == key);
    let candidates = key_names()
        .filter(|(_, name)| !misplaced || *name == key)
        .map(|(section, key)| format!("{section}.{key}"));
    let (key, nearest) = (typed.into(), did_you_mean(typed, candidates));
    ConfigFault::UnknownKey { key, nearest }.into()
}

fn outside_a_section(name: &str) -> ConfigFault {
    if Config::DOC.iter().any(|section| section.name == name) {
        ConfigFault::SectionAsKey(name.into())
    } else {
        let (name, cause) = (name.into(), unknown_key("", name));
        ConfigFault::AboveSections { name, cause }
    }
}
