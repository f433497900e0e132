//! What each round lacks, how much of it can be reached, and which to try first.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use serde::Serialize;

use super::intake::{Intake, Subject, Verdict};
use super::rounds::{ROUNDS, TakenRound};
use crate::plan::{Planner, Request};
use crate::runtime::Chart;
use crate::say::Say;
use crate::store::maps::MapSource;
use crate::store::{Lack, Round, Stop};
use crate::words::setup as words;

/// Each round that is tried opens its map, which takes a while.
const TRIED_ROUNDS: usize = 8;
const REACH: Subject = ("reach", words::REACH);

/// How many of a round's stops can be reached from its teleport, by the map alone.
#[derive(Clone, Copy, Serialize)]
pub(super) struct Reachable {
    stops: usize,
    of: usize,
    share: f64,
}

impl Intake<'_> {
    fn source_for(&self, round: &Round) -> MapSource {
        MapSource::new(self.config, None, None).of_round(round.clone().into())
    }

    /// Says what each round lacks, and how much of it can be reached. Each map is opened once.
    pub(super) fn examine_rounds(&mut self, rounds: &mut [TakenRound]) {
        for map in BTreeSet::from_iter(rounds.iter().map(|it| it.map.clone())) {
            let planner = OnceCell::new();
            for taken in rounds.iter_mut().filter(|it| it.map == map) {
                let Ok(round) = self.store.round(&taken.name).load() else {
                    continue;
                };
                let planner = planner.get_or_init(|| {
                    let source = MapSource::new(self.config, None, None).of_map(Some(&map));
                    Some(Planner::new(source.load().ok()?.base, self.config))
                });
                let planner = planner.as_ref().filter(|_| round.map == map);
                taken.lacks = round.all_lacks(planner.map(|it| &*it.map().grid));
                taken.reachable = planner.map(|it| self.reachable(&round, it));
            }
        }
        self.say_lacks(rounds);
        self.say_reach(rounds);
    }

    /// Routes come from elsewhere, so they show whether a map's ground hangs together. Neither
    /// what a route has drawn nor a zip line may help.
    fn reachable(&self, round: &Round, planner: &Planner) -> Reachable {
        let mut landing = round.first_spot();
        let is_reached = |stop: &&Stop| {
            landing = stop.teleport.or(landing);
            let route = landing.and_then(|landing| {
                let request = Request {
                    reach_m: round.reach_m,
                    walk_only: true,
                    may_teleport: false,
                    ..Request::new(landing, stop.spot())
                };
                planner.outline(&request, &|| true)
            });
            route.is_some_and(|it| it.goal_snap_m <= self.config.nav.goal_radius_m)
        };
        let (stops, of) = (
            round.stops.iter().filter(is_reached).count(),
            round.stops.len(),
        );
        let share = stops as f64 / of.max(1) as f64;
        Reachable { stops, of, share }
    }

    /// One line, which names only the rounds that fall short.
    fn say_reach(&mut self, rounds: &[TakenRound]) {
        let known = Vec::from_iter(
            rounds
                .iter()
                .filter_map(|it| Some((&it.name, it.reachable?))),
        );
        if known.is_empty() {
            return;
        }
        let [stops, of] =
            (known.iter()).fold([0; 2], |sum, (_, it)| [sum[0] + it.stops, sum[1] + it.of]);
        let message = words::reachable(self.lang, stops, of, known.len());
        if stops == of {
            return self.say(REACH, Verdict::Ok, message);
        }
        let short = known.iter().filter(|(_, it)| it.stops < it.of);
        let short =
            Vec::from_iter(short.map(|(name, it)| format!("{name} {}/{}", it.stops, it.of)));
        let short = Vec::from_iter(short.iter().map(String::as_str));
        let listing = words::listing(self.lang, words::FALL_SHORT, &short);
        self.say(
            REACH,
            Verdict::Warning,
            words::joined(self.lang, &message, &listing),
        );
    }

    /// Rounds that lack the same thing are named together.
    fn say_lacks(&mut self, rounds: &[TakenRound]) {
        let mut lacking: Vec<(Lack, Vec<&str>)> = Vec::new();
        for TakenRound { name, lacks, .. } in rounds {
            for lack in lacks {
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
