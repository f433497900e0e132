//! Writes a measurement into the config file, and leaves the rest of it as it is.

use std::path::Path;

use toml_edit::{DocumentMut, Item, Table, TableLike, TomlError, Value};

use super::Measurement;
use crate::config::{DEFAULT_GAME, GAMES, VERSION};
use crate::files::{self, FileError, ParserMessage, limits};
use crate::say::{Context, Problem};

#[derive(Debug)]
pub(crate) enum SaveFault {
    NotSaved,
    NotASection(String),
}

/// The file is made if it is not there. Any `game` but the default has sections of its own.
pub(crate) fn save(path: &Path, game: &str, measurement: &Measurement) -> Result<(), FileError> {
    let _lock = files::lock(path)?;
    let old = if path.exists() {
        files::read_text(path, limits::CONFIG_BYTES)?
    } else {
        format!("version = {VERSION}\n")
    };
    let new = edited(&old, game, measurement).map_err(|problem| FileError::new(path, problem))?;
    files::write_atomic(path, new)
}

fn edited(text: &str, game: &str, measurement: &Measurement) -> Result<String, Problem> {
    let mut document: DocumentMut = text
        .parse()
        .map_err(|error: TomlError| ParserMessage(error.to_string()))?;
    for (section, key, number) in [
        ("turn", "degrees_per_count", measurement.degrees_per_count),
        ("movement", "walk_speed", measurement.walk_speed),
        ("movement", "run_speed", measurement.run_speed),
        ("movement", "sprint_speed", measurement.sprint_speed),
    ] {
        // A value out of range would leave a file that no longer loads.
        let assignment = format!("{section}.{key}={number:?}");
        crate::config::Config::default()
            .set(&assignment)
            .context(SaveFault::NotSaved)?;
        let mut table: &mut dyn TableLike = document.as_table_mut();
        let own = [GAMES, game].into_iter().filter(|_| game != DEFAULT_GAME);
        for name in own.chain([section]) {
            let mut new = Table::new();
            new.set_implicit(true);
            let inner = table.entry(name).or_insert(Item::Table(new));
            table = inner
                .as_table_like_mut()
                .ok_or_else(|| SaveFault::NotASection(name.into()))?;
        }
        match table.get_mut(key).and_then(Item::as_value_mut) {
            Some(value) => {
                let comments = value.decor().clone();
                *value = Value::from(number);
                *value.decor_mut() = comments;
            }
            None => drop(table.insert(key, toml_edit::value(number))),
        }
    }
    Ok(document.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::{Config, ConfigFiles};

    const MEASURED: Measurement = Measurement {
        degrees_per_count: 0.071,
        walk_speed: 1.4,
        run_speed: 5.0,
        sprint_speed: 8.25,
    };

    #[test]
    fn comments_and_other_keys_stay() {
        let old =
            "# Mine.\n[turn]\n# Yaw.\ndegrees_per_count = 0.084  # a guess\ntolerance_deg = 5\n";
        let new = edited(old, DEFAULT_GAME, &MEASURED).unwrap();
        assert!(new.starts_with(&old.replace("0.084", "0.071")), "{new}");
        assert!(
            new.ends_with("[movement]\nwalk_speed = 1.4\nrun_speed = 5.0\nsprint_speed = 8.25\n"),
            "{new}"
        );
    }

    #[test]
    fn another_games_figures_leave_the_default_games_alone() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("config.toml");
        save(&path, "luanti", &MEASURED).unwrap();
        let speed = |game| {
            Config::for_game(game, &ConfigFiles::named(&path))
                .unwrap()
                .config
                .movement
                .run_speed
        };
        assert_eq!([speed(Some("luanti")), speed(None)], [5.0, 6.0]);
    }

    #[test]
    fn a_missing_file_is_made_and_a_wild_value_is_not_saved() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("new/config.toml");
        save(&path, DEFAULT_GAME, &MEASURED).unwrap();
        assert!(
            save(
                &path,
                DEFAULT_GAME,
                &Measurement {
                    run_speed: 900.0,
                    ..MEASURED
                }
            )
            .is_err()
        );
        let config = Config::load(&path).unwrap();
        assert_eq!(
            (config.turn.degrees_per_count, config.movement.run_speed),
            (0.071, 5.0)
        );
    }
}
