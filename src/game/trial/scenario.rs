//! A trip written down as TOML, with what is expected of it.

mod expect;
mod map;
mod refusal;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use expect::Expect;
use map::MapSketch;
pub(crate) use refusal::ScenarioFault;
use serde::Deserialize;

use super::{Intervention, Trial};
use crate::config::Config;
use crate::files::{self, FileError, FileFault, limits};
use crate::game::sim::{Preset, ScheduledFault};
use crate::geo::Spot;
use crate::nav::{Command, Gathering};
use crate::say::{Problem, ensure};

const VERSION: u64 = 1;
/// The longest wait before an action.
const MAX_WAIT_S: f64 = 600.0;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Scenario {
    #[serde(skip)]
    path: PathBuf,
    #[serde(rename = "version")]
    _version: u64,
    /// A built-in game, whose profile goes under the scenario's own settings.
    game: Option<String>,
    start: Spot,
    goal: Spot,
    /// The item to gather there.
    gather: Option<String>,
    #[serde(default)]
    conditions: Preset,
    #[serde(default)]
    other_maps: Vec<String>,
    #[serde(default)]
    map: MapSketch,
    #[serde(default)]
    config: BTreeMap<String, toml::Table>,
    #[serde(default)]
    fault: Vec<ScheduledFault>,
    #[serde(default)]
    action: Vec<Intervention>,
    #[serde(default)]
    pub expect: Expect,
}

impl Scenario {
    pub fn load(path: &Path) -> Result<Self, FileError> {
        let scenario = files::parse_file(path, limits::CONFIG_BYTES, Self::parse)?;
        Ok(Self {
            path: path.to_owned(),
            ..scenario
        })
    }

    fn parse(text: &str) -> Result<Self, Problem> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u64,
        }
        let Versioned { version } = files::from_toml(text)?;
        let (found, readable) = (version, VERSION);
        ensure!(
            found == readable,
            FileFault::NewerVersion { found, readable }
        );
        let scenario: Self = files::from_toml(text)?;
        scenario.check()?;
        Ok(scenario)
    }

    fn check(&self) -> Result<(), Problem> {
        let (mut points, mut paused) = (vec![self.start, self.goal], false);
        for fault in &self.fault {
            fault.check()?;
        }
        for action in &self.action {
            ensure!(
                (0.0..=MAX_WAIT_S).contains(&action.after_s),
                ScenarioFault::LongWait { most_s: MAX_WAIT_S }
            );
            if let Some(fault) = &action.fault {
                fault.check()?;
            }
            match action.command.map(|command| (command, command.goal())) {
                Some((_, Some(goal))) => points.push(goal),
                Some((command, None)) => paused = command == Command::Pause,
                None => {}
            }
        }
        ensure!(!paused, ScenarioFault::PausedForEver);
        ensure!(
            points.into_iter().all(Spot::is_valid),
            ScenarioFault::BadPoint
        );
        self.expect.check()
    }

    /// The trip for one seed. The scenario's own settings go on top of `config`.
    pub fn trial(&self, config: &Config, seed: u64) -> Result<Trial, Problem> {
        let mut config = config.clone();
        if let Some(game) = &self.game {
            config = config
                .with_built_in(game)
                .map_err(|problem| FileError::new(&self.path, problem))?;
        }
        config.simulator = self.conditions.apply(&config.simulator, seed);
        for (section, keys) in &self.config {
            for (key, value) in keys {
                let set = config.set(&format!("{section}.{key}={value}"));
                set.map_err(|error| FileError::new(&self.path, error))?;
            }
        }
        let map = (self.map.build(&self.path, &config.body))
            .map_err(|cause| FileError::new(&self.path, ScenarioFault::InMap(cause)))?;
        let gather = (self.gather.as_ref()).map(|item| Gathering::of(item, &config));
        let mut trial = Trial {
            faults: self.fault.clone(),
            actions: self.action.clone(),
            other_maps: self.other_maps.clone(),
            ..Trial::new(map, self.start, self.goal, config, seed)
        };
        trial.trip.gather = gather;
        Ok(trial)
    }
}
