//! Thousands of seeded trips on the simulator, and the figures that they give.

mod faults;
mod fence;
mod figures;
mod gathering;
mod hazards;
mod mishaps;
mod soak_map;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use figures::{Sample, SoakReport};
use serde::Serialize;
pub(crate) use soak_map::SoakMap;

use rayon::prelude::*;

use crate::config::{CalibrationPolicy, Config, PoseMode};
use crate::game::sim::Fault;
use crate::game::sim::random::fixed_share;
use crate::game::trial::{Trial, TrialLogs, json_name};
use crate::plan::Map;

/// A set of conditions. A seed gives the same ends in every walking row, and
/// the same in every zip row, so that rows can be compared trip by trip.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Row {
    /// Usual conditions, absolute pose
    Absolute,
    /// Usual conditions, drifting pose
    Drifting,
    /// Conditions drawn from the whole range
    Range,
    /// The same, with faults that leave a way through
    Faults,
    /// Usual conditions, with water, drops, a false position or late poses
    Hazards,
    /// The whole range, ending with an item to gather among other things
    Gather,
    /// The whole range, with a page, a loading screen or a camp that kills
    Mishaps,
    /// As drifting, but taking every calibration stop and not steering ahead
    Baseline,
    /// Trips whose plan rides, in usual conditions
    Zip,
    /// The same, with missed boardings, stray menus, dead links and wrong racks
    ZipFaults,
    /// The same trips on foot
    ZipOnFoot,
    /// As absolute, past a fence that the grid lacks
    FenceFirst,
    /// The same trip again, with what the first taught
    FenceSecond,
    /// The same trip, with the fence on the map
    FenceMapped,
}

impl Row {
    pub fn name(self) -> String {
        json_name(&self)
    }

    fn has_zip_ends(self) -> bool {
        matches!(self, Self::Zip | Self::ZipFaults | Self::ZipOnFoot)
    }

    fn config(self, base: &Config, seed: u64) -> Config {
        let mut config = base.clone();
        let either_pose = if fixed_share(seed, 0, 0) < 0.5 {
            PoseMode::Absolute
        } else {
            PoseMode::Drifting
        };
        match self {
            Self::Absolute | Self::FenceFirst | Self::FenceSecond | Self::FenceMapped => {
                config.simulator.pose = PoseMode::Absolute
            }
            Self::Drifting | Self::Baseline => config.simulator.pose = PoseMode::Drifting,
            Self::Range | Self::Faults | Self::Gather | Self::Mishaps => {
                config.simulator = base.simulator.drawn(seed)
            }
            Self::Hazards | Self::Zip | Self::ZipFaults | Self::ZipOnFoot => {
                config.simulator.pose = either_pose
            }
        }
        if self == Self::Baseline {
            config.calibration.policy = CalibrationPolicy::Always;
            config.nav.steer_ahead = false;
        }
        config
    }
}

/// The trip that `seed` stands for in `row`, and the length of its route.
/// `None` if the map has no such trip.
pub(crate) fn trial(soak_map: &SoakMap, row: Row, seed: u64) -> Option<(Trial, f64)> {
    let (start, goal, route) = soak_map.draw_trip(row.has_zip_ends(), seed)?;
    let map = match row {
        Row::Zip | Row::ZipFaults => soak_map.map.clone(),
        _ => Map::new(soak_map.map.grid.clone(), Vec::new()),
    };
    let mut trial = Trial::new(map, start, goal, row.config(&soak_map.config, seed), seed);
    trial.ground = Map::new(soak_map.truth.clone(), trial.map.racks.to_vec());
    let mut length_m = route.length_m;
    match row {
        Row::Faults => faults::draw(&mut trial, &route, &soak_map.planner),
        Row::Hazards => hazards::draw(&mut trial, &route, &soak_map.planner),
        Row::Gather => gathering::draw(&mut trial),
        Row::Mishaps => mishaps::draw(&mut trial, &route, &soak_map.planner),
        Row::ZipFaults => {
            let faults = [
                Fault::MissedBoarding { share: Some(0.1) },
                Fault::StrayMenu { share: Some(0.05) },
                Fault::PowerPole { share: Some(0.3) },
                Fault::DeadLink {
                    between: None,
                    share: Some(0.1),
                },
                Fault::WrongRack {
                    at: None,
                    share: Some(0.05),
                },
            ];
            trial.faults = faults.map(Into::into).into();
        }
        Row::ZipOnFoot => length_m = soak_map::walk(&soak_map.planner, start, goal)?.length_m,
        Row::FenceFirst | Row::FenceSecond | Row::FenceMapped => {
            length_m = fence::set_up(&mut trial, row, &route, soak_map)?
        }
        _ => {}
    }
    Some((trial, length_m))
}

/// Runs every row for every seed in parallel, and calls `done` after each trip.
pub(crate) fn run(
    soak_map: &SoakMap,
    rows: &[Row],
    seeds: impl Iterator<Item = u64> + Send,
    done: impl Fn() + Sync,
) -> Vec<Sample> {
    let sample = |row, seed| {
        let (trial, length_m) = trial(soak_map, row, seed)?;
        let verdict = trial
            .run(&mut soak_map.routes(&trial), TrialLogs::default())
            .ok()?;
        Some(Sample::new(&soak_map.name, row, &trial, length_m, &verdict))
    };
    let jobs = seeds.flat_map(|seed| rows.iter().map(move |&row| (row, seed)));
    let samples = jobs.par_bridge().filter_map(|(row, seed)| {
        let sample = sample(row, seed);
        done();
        sample
    });
    let mut samples: Vec<Sample> = samples.collect();
    samples.sort_by_key(|sample| (sample.row, sample.seed));
    samples
}
