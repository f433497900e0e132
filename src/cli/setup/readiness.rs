//! What each round lacks, and which to try first.

use std::collections::HashMap;

use super::intake::{Intake, Verdict};
use super::rounds::{ROUNDS, TakenRound};
use crate::runtime::Chart;
use crate::say::Say;
use crate::store::maps::MapSource;
use crate::store::{Lack, Round};
use crate::words::setup as words;

/// Each round that is tried opens its map, which takes a while.
const TRIED_ROUNDS: usize = 8;

impl Intake<'_> {
    fn source_for(&self, round: &Round) -> MapSource {
        MapSource::new(self.config, None, None).of_round(round.clone().into())
    }

    /// Rounds that lack the same thing are named together.
    pub(super) fn find_lacks(&mut self, rounds: &mut [TakenRound]) {
        let mut grids = HashMap::new();
        let mut lacking: Vec<(Lack, Vec<&str>)> = Vec::new();
        for TakenRound { name, lacks, .. } in rounds {
            let Ok(round) = self.store.round(name).load() else {
                continue;
            };
            let grid = (grids.entry(round.map.clone()))
                .or_insert_with(|| self.source_for(&round).load().ok().map(|it| it.base.grid));
            *lacks = round.all_lacks(grid.as_deref());
            for lack in lacks.iter() {
                match lacking.iter_mut().find(|(it, _)| it == lack) {
                    Some((_, names)) => names.push(name),
                    None => lacking.push((lack.clone(), vec![name])),
                }
            }
        }
        for (lack, names) in lacking {
            let said = words::note(self.lang, &names.join(", "), &lack.say(self.lang));
            self.say(ROUNDS, Verdict::Warning, said);
        }
    }

    /// The round with the least to be said against it, of those that can be walked.
    pub(super) fn example<'a>(&self, rounds: &'a [TakenRound]) -> Option<&'a str> {
        let is_whole =
            |it: &&TakenRound| (it.lacks.iter()).all(|it| matches!(it, Lack::Origin { .. }));
        let mut rounds = Vec::from_iter(rounds.iter().filter(is_whole));
        rounds.sort_by_key(|it| (it.lacks.len(), it.notes.len()));
        let stored =
            |it: &'a TakenRound| Some((&*it.name, self.store.round(&it.name).load().ok()?));
        let mut tried = rounds.into_iter().filter_map(stored).take(TRIED_ROUNDS);
        Some(tried.find(|(_, round)| self.can_begin(round))?.0)
    }

    /// Whether there is a way to its first stop, from where it begins.
    fn can_begin(&self, round: &Round) -> bool {
        let (Some(start), Ok(loaded)) = (
            round.first_spot(),
            self.source_for(round).load_for(round, None),
        ) else {
            return false;
        };
        let chart = Chart::new(loaded, self.config);
        let planner = chart.unprepared_planner(self.config.planner.allow_unknown);
        let route = planner.plan(&chart.request_to_stop(round, 0, start));
        route.is_ok_and(|route| route.goal_snap_m <= self.config.nav.goal_radius_m)
    }
}
