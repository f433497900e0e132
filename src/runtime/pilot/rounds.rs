//! Beginning and ending a round, and saving its progress.

use std::sync::Arc;

use super::crossing::Crossing;
use super::day_run::DayRun;
use super::round_run::{RoundPhase, RoundRun};
use super::{Activity, Pilot, Player};
use crate::game::sim::SimGame;
use crate::runtime::RoundFault;
use crate::runtime::bookmark::Bookmark;
use crate::runtime::day::{PlannedRound, WhichRound, expected_s};
use crate::runtime::file_worker::{Job, LoadedRound, RoundOrMap};
use crate::runtime::{Concern, Event, Refusal, Remedy, RoundReport, RoundStop, SkippedStop};
use crate::say::Problem;
use crate::store::Round;

/// A loop whose stops are all underfoot does not go round more often than this.
pub(super) const SHORTEST_LAP_S: f64 = 1.0;

impl Pilot {
    pub(super) fn load_round(&mut self, which: WhichRound, restart: bool, only: Vec<SkippedStop>) {
        if self.config.nav.plan_only {
            return self
                .events
                .push(Event::warning(Concern::Round, RoundFault::PlanOnly));
        }
        self.ask_for(RoundOrMap::Round {
            which,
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
        can_cross: bool,
    ) -> Result<Arc<Round>, Problem> {
        // In the game the map may not be known yet; it is checked again at each stop.
        if !self.player.is_live() || self.map_of_pose.is_known() && !can_cross {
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
        let (which, report) = last.ok_or(Refusal::NothingSkipped)?;
        self.load_round(which, true, report.skipped);
        Ok(())
    }

    pub(super) fn start_round(&mut self, loaded: Option<Box<LoadedRound>>) {
        let Activity::AwaitingRound(only) = &self.activity else {
            return;
        };
        let Some(loaded) = loaded else {
            return self.fail_to_start();
        };
        let LoadedRound {
            name,
            which,
            round,
            mut bookmark,
            teleports,
        } = *loaded;
        let remedies = Vec::from_iter(only.iter().map(|it| it.remedy.clone()));
        let round = match self.part_to_run(&name, round, only, !teleports.is_empty()) {
            Ok(round) => round,
            Err(problem) => {
                self.events.push(Event::warning(Concern::Round, problem));
                return self.fail_to_start();
            }
        };
        if !only.is_empty() {
            bookmark = Bookmark::at_start_of(&format!("{name} again"), &round);
        }
        self.stop();
        let way_in = round.stops[bookmark.next].way_in();
        self.crossing = match round.map.is_empty() {
            true => self.crossing_to_chart(way_in),
            false => Crossing::new(&round.map, teleports, way_in).filter(|_| self.player.is_live()),
        };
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
        let day = self.day.get_or_insert_with(|| {
            let (which, stops_s) = (which.clone(), expected_s(&round, &self.config, &self.items));
            DayRun::of_one_round(PlannedRound { which, stops_s }, &name, self.laps_left)
        });
        let (eta_s, pause) = (day.go_to_stop(bookmark.next), day.lasting_pause());
        self.events.push(Event::RoundStarted {
            name: name.clone(),
            stops: round.stops.len(),
            first_stop: bookmark.next,
            eta_s,
        });
        let stops = round.stops.iter().map(|stop| RoundStop {
            name: stop.name.clone(),
            at: stop.spot(),
        });
        self.clock.active_s = self.clock.now_s;
        let run = RoundRun {
            stops: stops.collect(),
            name,
            which,
            round,
            remedies,
            bookmark,
            phase: RoundPhase::Leaving,
            lap_s: SHORTEST_LAP_S,
            unsaved_s: 0.0,
            time_s: 0.0,
            gathered: Default::default(),
            deaths: Vec::new(),
            left_last_stop_s: 0.0,
        };
        // A run that is killed has no end to be noted at.
        self.note_run(&run, false);
        self.activity = Activity::Round(Box::new(run), pause);
        self.save_bookmark();
    }

    /// A day goes on with its next round. Without one, another round may be on its way.
    fn fail_to_start(&mut self) {
        if self.day.is_some() {
            self.activity = Activity::Idle;
        }
    }

    fn note_run(&mut self, run: &RoundRun, finished: bool) {
        if let Some((asked, run)) = run.last_run(finished) {
            self.send(Job::NoteRun(asked, run));
        }
    }

    pub(super) fn end_round(&mut self, run: RoundRun, finished: bool) {
        self.note_run(&run, finished);
        if let Some(day) = self.day.as_mut().filter(|_| finished) {
            day.ending = Some(Ok(()));
        }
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
        self.send(Job::LeaveRound);
        match run.which {
            WhichRound::Made { .. } => {}
            WhichRound::Stored(_) if finished => self.send(Job::ForgetBookmark(bookmark.round)),
            WhichRound::Stored(_) => self.send(Job::SaveBookmark(bookmark)),
        }
        self.last_round = Some((run.which, report));
    }

    pub(super) fn save_bookmark(&mut self) {
        let Some(run) = self.activity.round() else {
            return;
        };
        run.unsaved_s = 0.0;
        run.bookmark.position = self.sightings.spot();
        if let WhichRound::Stored(_) = run.which {
            let bookmark = run.bookmark.clone();
            self.send(Job::SaveBookmark(bookmark));
        }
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
