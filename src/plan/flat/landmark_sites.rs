//! Where to put landmarks.

use std::collections::BTreeMap;

use super::regions::{Region, Sets};
use super::request_map::{CellOrRack, RequestMap};
use super::tile::TILE;
use crate::grid::{Cell, Terrain};
use crate::plan::search::costs::Cost;

/// Landmarks are judged on trips between this many samples.
const CONTEST_ENDS: usize = 4096;

/// A cell that stands for its tile when landmarks are chosen.
#[derive(Clone, Copy)]
pub(super) struct TileSample {
    pub cell: Cell,
    /// Routes seldom go far into unknown ground, so a landmark is wasted there.
    is_free: bool,
    region: Region,
}

/// A passable cell of each tile that has any.
pub(super) fn samples(asked: &RequestMap) -> Vec<TileSample> {
    let ground = asked.view.ground;
    let mut by_tile: Vec<Option<(i32, TileSample)>> = vec![None; ground.tile_count()];
    for row in 0..asked.grid().rows() as i32 {
        for run in asked.layout.regions.row(row) {
            for tile in run.start / TILE as i32..=(run.end - 1) / TILE as i32 {
                let cell = Cell::new(row, run.start.max(tile * TILE as i32));
                // The longest run is the likeliest to be of the tile's main region.
                let best = &mut by_tile[ground.tile_number(cell)];
                if best.is_none_or(|(length, _)| length < run.end - run.start) {
                    *best = Some((
                        run.end - run.start,
                        TileSample {
                            cell,
                            is_free: asked.grid().terrain(cell) == Some(Terrain::Free),
                            region: run.region,
                        },
                    ));
                }
            }
        }
    }
    by_tile
        .into_iter()
        .flatten()
        .map(|(_, sample)| sample)
        .collect()
}

/// `samples`, with one name for all the regions that zip lines join.
pub(super) fn joined_by_lines(asked: &RequestMap, samples: &[TileSample]) -> Vec<TileSample> {
    let feet = &asked.layout.feet;
    let regions = samples
        .iter()
        .map(|s| s.region)
        .chain(feet.iter().flatten().map(|f| f.region));
    let first_rack = regions.max().map_or(0, |last| last + 1);
    let mut sets = Sets::new(first_rack as usize + feet.len());
    for (rack, foot) in (0..).zip(feet) {
        let racks = asked.lines_from(rack).map(|line| first_rack + line.to);
        for other in racks.chain(foot.map(|foot| foot.region)) {
            sets.join(first_rack + rack, other);
        }
    }
    samples
        .iter()
        .map(|&s| TileSample {
            region: sets.find(s.region),
            ..s
        })
        .collect()
}

/// In each region, the sample with the greatest `remoteness`, on a free cell if there is one.
pub(super) fn remotest(samples: &[TileSample], remoteness: &[Cost]) -> Vec<CellOrRack> {
    let mut best = BTreeMap::new();
    for (sample, &remoteness) in samples.iter().zip(remoteness) {
        let rank = (sample.is_free, remoteness, sample.cell);
        let best = best.entry(sample.region).or_insert(rank);
        *best = rank.max(*best);
    }
    best.into_values()
        .map(|(.., cell)| CellOrRack::Cell(cell))
        .collect()
}

/// Keeps the landmarks that together give the best bounds on some random trips.
pub(super) struct LandmarkContest {
    /// Each trip's two samples.
    trips: Vec<(usize, usize)>,
    /// For each place in the table, its landmark's bound on each trip.
    bounds: Vec<Vec<Cost>>,
    places: usize,
}

impl LandmarkContest {
    pub fn new(samples: &[TileSample], places: usize) -> Self {
        let mut ends: Vec<usize> = (0..samples.len()).collect();
        fastrand::Rng::with_seed(0).shuffle(&mut ends);
        ends.sort_by_key(|&end| !samples[end].is_free);
        ends.truncate(
            samples
                .iter()
                .filter(|sample| sample.is_free)
                .count()
                .min(CONTEST_ENDS),
        );
        ends.sort_by_key(|&end| samples[end].region);
        let pairs = ends.windows(2).map(|pair| (pair[0], pair[1]));
        let trips = pairs
            .filter(|&(a, b)| samples[a].region == samples[b].region)
            .collect();
        Self {
            trips,
            bounds: Vec::new(),
            places,
        }
    }

    /// The place in the table that a landmark with these `costs` to the samples has won.
    pub fn enter(&mut self, costs: &[Cost]) -> Option<usize> {
        self.bounds.push(
            self.trips
                .iter()
                .map(|&(a, b)| costs[a].abs_diff(costs[b]))
                .collect(),
        );
        let newcomer = self.bounds.len() - 1;
        if newcomer < self.places {
            return Some(newcomer);
        }
        // What would be lost without each: its lead over the next best, wherever it leads.
        let mut worth = vec![0.0; self.bounds.len()];
        for trip in 0..self.trips.len() {
            let bound = |&place: &usize| self.bounds[place][trip];
            let best = (0..=newcomer).max_by_key(bound)?;
            let next = (0..=newcomer)
                .filter(|&place| place != best)
                .max_by_key(bound)?;
            worth[best] += (bound(&best) - bound(&next)) as f64;
        }
        let loser = (0..=newcomer)
            .rev()
            .min_by(|&a, &b| worth[a].total_cmp(&worth[b]))?;
        self.bounds.swap_remove(loser);
        (loser != newcomer).then_some(loser)
    }
}
