//! Beginning and ending a round, and saving its progress.

use std::sync::Arc;

use super::round_run::{RoundPhase, RoundRun};
use super::{Activity, Pilot, Player};
use crate::game::sim::SimGame;
use crate::runtime::RoundFault;
use crate::runtime::bookmark::Bookmark;
use crate::runtime::file_worker::{Job, LoadedRound, RoundOrMap};
use crate::runtime::{Concern, Event, Refusal, Remedy, RoundReport, RoundStop, SkippedStop};
use crate::say::Problem;
use crate::store::Round;

/// A loop whose stops are all underfoot does not go round more often than this.
pub(super) const SHORTEST_LAP_S: f64 = 1.0;

impl Pilot {
    pub(super) fn load_round(&mut self, name: String, restart: bool, only: Vec<SkippedStop>) {
        if self.config.nav.plan_only {
            return self
                .events
                .push(Event::warning(Concern::Round, RoundFault::PlanOnly));
        }
        self.ask_for(RoundOrMap::Round {
            name,
            restart,
            only,
        });
    }

    /// All of `round`, or `only` these stops of it, if it can be run here.
    pub(super) fn part_to_run(
        &self,
        name: &str,
        round: Arc<Round>,
        only: &[SkippedStop],
    ) -> Result<Arc<Round>, Problem> {
        // In the game the map may not be known yet; it is checked again at each stop.
        if !self.player.is_live() || self.map_of_pose.is_known() {
            self.chart.check_round(name, &round)?;
        }
        if only.is_empty() {
            return Ok(round);
        }

        Ok(skipped_part(&round, only)
            .ok_or(RoundFault::ChangedSinceRun)?
            .into())
    }

    pub(super) fn retry_skipped(&mut self) -> Result<(), Refusal> {
        let last = self
            .last_round
            .clone()
            .filter(|it| !it.1.skipped.is_empty());
        let (asked, report) = last.ok_or(Refusal::NothingSkipped)?;
        self.load_round(asked, true, report.skipped);
        Ok(())
    }

    pub(super) fn start_round(&mut self, loaded: Option<Box<LoadedRound>>) {
        let (Some(loaded), Activity::AwaitingRound(only)) = (loaded, &self.activity) else {
            return;
        };
        let LoadedRound {
            name,
            asked,
            round,
            mut bookmark,
        } = *loaded;
        let remedies = Vec::from_iter(only.iter().map(|it| it.remedy.clone()));
        let round = match self.part_to_run(&name, round, only) {
            Ok(round) => round,
            Err(problem) => return self.events.push(Event::warning(Concern::Round, problem)),
        };
        if !only.is_empty() {
            bookmark = Bookmark::at_start_of(&format!("{name} again"), &round);
        }
        self.stop();
        if let Player::Simulated {
            game,
            seed,
            is_placed: false,
        } = &mut self.player
            && let Some(position) = bookmark.position
        {
            **game = SimGame::new(&self.chart.loaded.base, position, &self.config, *seed);
            (self.clock.now_s, self.clock.saved_s) = (0.0, 0.0);
            self.sightings.put_at(&self.chart.loaded.map.grid, position);
        }
        self.events.push(Event::RoundStarted {
            name: name.clone(),
            stops: round.stops.len(),
            first_stop: bookmark.next,
        });
        let stops = round.stops.iter().map(|stop| RoundStop {
            name: stop.name.clone(),
            at: stop.spot(),
        });
        self.clock.active_s = self.clock.now_s;
        let run = RoundRun {
            stops: stops.collect(),
            name,
            asked,
            round,
            remedies,
            bookmark,
            phase: RoundPhase::Leaving,
            lap_s: SHORTEST_LAP_S,
            unsaved_s: 0.0,
            time_s: 0.0,
            gathered: Default::default(),
            deaths: Vec::new(),
        };
        self.activity = Activity::Round(Box::new(run), None);
        self.save_bookmark();
    }

    pub(super) fn end_round(&mut self, run: RoundRun, finished: bool) {
        let bookmark = Bookmark {
            position: self.sightings.spot(),
            ..run.bookmark
        };
        let report = RoundReport {
            name: run.name,
            finished,
            visited: bookmark.next - bookmark.skipped.len(),
            skipped: bookmark.skipped.clone(),
            time_s: run.time_s,
            gathered: run.gathered,
        };
        self.events.push(Event::RoundEnded(report.clone()));
        self.last_round = Some((run.asked, report));
        self.send(Job::LeaveRound);
        self.send(if finished {
            Job::ForgetBookmark(bookmark.round)
        } else {
            Job::SaveBookmark(bookmark)
        });
    }

    pub(super) fn save_bookmark(&mut self) {
        let Some(run) = self.activity.round() else {
            return;
        };
        run.unsaved_s = 0.0;
        run.bookmark.position = self.sightings.spot();
        let bookmark = run.bookmark.clone();
        self.send(Job::SaveBookmark(bookmark));
    }
}

/// A round of the `skipped` stops of `round`, with all the reach that their remedies ask for,
/// since the way back from a stop needs as much as the way there. `None` if one is gone.
fn skipped_part(round: &Round, skipped: &[SkippedStop]) -> Option<Round> {
    let stop = |it: &SkippedStop| {
        let at_index = round.stops.get(it.index).into_iter();
        at_index
            .chain(&round.stops)
            .find(|stop| stop.name == it.name)
    };
    let reaches = skipped.iter().filter_map(|it| match it.remedy {
        Some(Remedy::Reach { reach_m }) => Some(reach_m),
        _ => None,
    });
    let mut part = round.clone();
    part.stops = skipped
        .iter()
        .map(|it| stop(it).cloned())
        .collect::<Option<_>>()?;
    part.reach_m = reaches.chain(round.reach_m).reduce(f64::max);
    part.looping = false;
    Some(part)
}
