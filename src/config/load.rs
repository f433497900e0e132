//! Reads `config.toml` and `--set` overrides, one key at a time so that errors can point at it.

use std::path::{Path, PathBuf};

use toml::de::DeTable;
use toml::{Table, Value};

use super::Config;
use crate::files::{self, did_you_mean, dirs, limits, line_of, printable, printable_lines, quoted};

/// The config file's name, in the working directory or the user's config directory.
pub(crate) const FILE_NAME: &str = "config.toml";

/// A setting that cannot be used: where it is, why, and the way out.
#[derive(Debug, thiserror::Error)]
#[error("{}", printable_lines(.0))]
pub struct ConfigError(String);

impl Config {
    /// Reads a config file. Keys that it leaves out keep their defaults.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ConfigError> {
        let path = path.as_ref();
        let text = files::read_text(path, limits::CONFIG_BYTES)
            .map_err(|error| ConfigError(error.to_string()))?;
        Self::parse(&text).map_err(|problem| ConfigError(format!("{}: {problem}", path.display())))
    }

    /// Changes one key, given as `section.key=value`. On an error nothing changes.
    pub fn set(&mut self, assignment: &str) -> Result<(), ConfigError> {
        *self = self.with(assignment).map_err(|problem| {
            ConfigError(format!("cannot set {}: {problem}", quoted(assignment)))
        })?;
        Ok(())
    }

    /// The file to read when none is named, if there is one.
    pub(crate) fn find_file() -> Option<PathBuf> {
        [PathBuf::from(FILE_NAME), dirs::config_dir().join(FILE_NAME)]
            .into_iter()
            .find(|path| path.is_file())
    }

    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let at = |offset, problem| format!("line {}: {problem}", line_of(text, offset));
        let values: Table = files::from_toml(text)?;
        let spans = DeTable::parse(text).map_err(|error| error.to_string())?;
        let mut draft = Draft::of(&Self::default())?;
        for (section, keys) in spans.get_ref() {
            let name = section.get_ref().as_ref();
            let Some(keys) = keys.get_ref().as_table() else {
                return Err(at(section.span().start, outside_a_section(name)));
            };
            for key in keys.keys() {
                let value = values[name][key.get_ref().as_ref()].clone();
                let applied = draft.apply(name, key.get_ref(), value);
                applied.map_err(|problem| at(key.span().start, problem))?;
            }
            if !draft.0.contains_key(name) {
                let known = did_you_mean(name, draft.0.keys());
                let problem = format!("unknown section {}{known}", quoted(name));
                return Err(at(section.span().start, problem));
            }
        }
        checked(draft.0)
    }

    fn with(&self, assignment: &str) -> Result<Self, String> {
        let (name, text) = assignment
            .split_once('=')
            .ok_or("write it as section.key=value, such as planner.margin=2")?;
        let (name, text) = (name.trim(), text.trim());
        let (section, key) = name.split_once('.').ok_or_else(|| unknown_key("", name))?;
        let mut draft = Draft::of(self)?;
        let wants_text = draft.current(section, key).is_some_and(Value::is_str);
        // The shell has usually taken the quotes off a string.
        let value = match text.parse::<Value>() {
            Ok(value) if value.is_str() || !wants_text => value,
            _ => Value::from(text),
        };
        draft.apply(section, key, value)?;
        checked(draft.0)
    }
}

/// Every setting as TOML, while keys are being changed.
struct Draft(Table);

impl Draft {
    fn of(config: &Config) -> Result<Self, String> {
        Table::try_from(config)
            .map(Self)
            .map_err(|error| error.to_string())
    }

    fn current(&self, section: &str, key: &str) -> Option<&Value> {
        self.0.get(section)?.get(key)
    }

    fn apply(&mut self, section: &str, key: &str, value: Value) -> Result<(), String> {
        if !key_names().any(|name| name == (section, key)) {
            return Err(unknown_key(section, key));
        }
        let value = match (self.current(section, key), value) {
            (Some(Value::String(_)), Value::Integer(number)) => number.to_string().into(),
            (Some(Value::Integer(_)), Value::Float(number)) if number as i64 as f64 == number => {
                Value::Integer(number as i64)
            }
            (_, value) => value,
        };
        let entry = Table::from_iter([(key.to_owned(), value)]);
        let alone = Table::from_iter([(section.to_owned(), entry.clone().into())]);
        let config: Config = alone.try_into().map_err(|error: toml::de::Error| {
            format!(
                "{section}.{key}: {}",
                files::in_plain_words(error.message())
            )
        })?;
        config.check_ranges().map_err(|error| error.to_string())?;
        if let Some(Value::Table(keys)) = self.0.get_mut(section) {
            keys.extend(entry);
        }
        Ok(())
    }
}

fn checked(table: Table) -> Result<Config, String> {
    let config: Config = table.try_into().map_err(|error| format!("{error}"))?;
    config.check_ranges().map_err(|error| error.to_string())?;
    Ok(config)
}

fn key_names() -> impl Iterator<Item = (&'static str, &'static str)> {
    let sections = Config::DOC.iter();
    sections.flat_map(|section| section.keys.iter().map(|key| (section.name, key.name)))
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
