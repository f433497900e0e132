//! Following the runtime: its events go to the log, and its snapshots move the view.

use std::sync::Arc;

use tokio::sync::broadcast::error::TryRecvError;

use super::Console;
use crate::game::sim;
use crate::geo::Point;
use crate::nav::TripResult;
use crate::runtime::{Event, RoundProgress, RoundReport, Snapshot};
use crate::store::demo;
use crate::ui::forecast::Forecast;
use crate::ui::map::MapView;
use crate::ui::view::Ending;
use crate::ui::{log, theme};
use crate::words;

/// The first view of a large map reaches this many cells round the character.
const FIRST_VIEW_CELLS: f64 = 50.0;

impl Console {
    /// Says whether anything has happened.
    pub(super) fn watch(&mut self) -> bool {
        let snapshot = self.handle.snapshot();
        let mut changed = snapshot.version != self.snapshot.version;
        self.take_snapshot(snapshot);
        loop {
            match self.events.try_recv() {
                Ok(event) => self.hear(&event),
                Err(TryRecvError::Lagged(_)) => {}
                Err(_) => return changed,
            }
            changed = true;
        }
    }

    pub(super) fn enter_map(&mut self) {
        let last = std::mem::replace(&mut self.view.map, MapView::new(&self.config));
        self.view.map.hide_learned = last.hide_learned;
        self.library.map = self.snapshot.map_name.clone();
        self.reload_places();
        self.refill_list();
        self.first_view();
    }

    fn first_view(&mut self) {
        let Some(start) = self.snapshot.position else {
            return;
        };
        let grid = &self.snapshot.map.grid;
        let example = match self.library.sights().first() {
            Some(sight) if start.distance(demo::START) < 5.0 => Some(sight.at),
            _ => sim::start_for(grid, start).filter(|_| !self.snapshot.live),
        };
        let tenth = |metres: f64| (metres * 10.0).round() / 10.0;
        self.view.example = example.map(|at| format!("{}, {}", tenth(at.x), tenth(at.z)));
        let reach = Point::new(FIRST_VIEW_CELLS, FIRST_VIEW_CELLS) * grid.cell_size();
        let round_about = [start - reach, start + reach];
        self.view
            .map
            .viewfinder
            .show_close(start, round_about.into_iter().chain(example));
    }

    /// `event`, with the names that the panels use.
    fn as_shown(&self, mut event: Event) -> Event {
        let called = |name: &mut String| *name = self.view.called(name);
        match &mut event {
            Event::RoundStarted { name, .. } | Event::RoundEnded(RoundReport { name, .. }) => {
                let title = self.library.store.round(name).title();
                *name = title.or(self.view.lang, &self.view.called(name)).to_owned();
            }
            Event::StopVisited { name, item, .. } => item.iter_mut().chain([name]).for_each(called),
            Event::StopSkipped(stop) => called(&mut stop.name),
            _ => {}
        }
        event
    }

    pub(super) fn hear(&mut self, event: &Event) {
        let lang = self.view.lang;
        let shown = self.as_shown(event.clone());
        self.news.of(lang, &shown).inspect(log::write);
        match event {
            Event::TripStarted { .. } => self.view.trip_was_to_a_stop = self.news.is_in_round,
            Event::RoundEnded(report) => {
                self.view.trip_was_to_a_stop = report.finished || self.view.is_in_day
            }
            Event::DayPlanned(outline) => self.view.is_in_day |= outline.rounds > 0,
            Event::DayEnded(_) => self.view.is_in_day = false,
            _ => {}
        }
        // Whoever needs to know of these is looking at the game.
        self.bell |= event.is_for_player();
        match event {
            Event::Refused { why } => self.say(words::refusal(lang, *why), theme::WARN),
            Event::Warning { .. } => self.say(words::event_line(lang, event), theme::BAD),
            Event::RoundEnded(report) => self.open_summary(report),
            Event::DayEnded(report) => self.view.summary = Some(Ending::Day(report.clone())),
            Event::TripStarted { .. } => self.close_summary(),
            Event::MapSwitched { .. } => {
                (self.notice).take_if(|it| it.words == lang.pick(words::orders::WORKING));
                self.close_summary();
            }
            // The panel has its figures, and the keys that stop it must be in view.
            Event::DayPlanned(outline) if outline.rounds > 0 => self.notice = None,
            Event::DayPlanned(_) | Event::RoundOrdered { .. } | Event::RoundRecorded { .. } => {
                self.say(words::event_line(lang, event), theme::STRONG)
            }
            // The panel has no room for a whole path.
            Event::TripEnded(report) if report.outcome.result == TripResult::Failed => {
                if let Some(path) = report.recording.as_ref().filter(|_| !self.news.is_in_round) {
                    self.say(words::trip::recorded_in(lang, path), theme::FAINT);
                }
            }
            // Framing each of a round's short legs would never let the eye rest.
            Event::RoundStarted { .. } => {
                self.frame_next_route = false;
                self.close_summary();
            }
            _ => {}
        }
    }

    fn open_summary(&mut self, report: &RoundReport) {
        self.view.summary = (!self.view.is_in_day).then(|| Ending::Round(report.clone()));
        let last = self.last_round.clone().filter(|it| it.name == report.name);
        let ended = last.map(|last| RoundProgress {
            current: report.visited + report.skipped.len(),
            skipped: report.skipped.iter().map(|stop| stop.index).collect(),
            ..last
        });
        if let (Some(round), Some(at)) = (&ended, self.snapshot.position) {
            let stops = round.stops.iter().map(|stop| stop.at.at);
            self.view.map.viewfinder.show_whole(at, stops);
        }
        self.view.map.ended_round = ended;
    }

    pub(super) fn close_summary(&mut self) {
        (self.view.summary, self.view.map.ended_round) = (None, None);
    }

    pub(super) fn has_skipped(&self) -> bool {
        self.view
            .ended_round()
            .is_some_and(|report| !report.skipped.is_empty())
    }

    fn follow_round(&mut self, last: Option<&RoundProgress>) {
        let (Some(round), Some(at)) = (&self.snapshot.round, self.snapshot.spot()) else {
            self.view.forecast = Forecast::default();
            return;
        };
        self.last_round = Some(round.clone());
        let last = last.filter(|last| Arc::ptr_eq(&last.round, &round.round));
        if last.is_none() {
            let stops = round.stops.iter().map(|stop| stop.at.at);
            self.view.map.viewfinder.show_whole(at.at, stops);
        }
        if last.is_none_or(|last| last.laps != round.laps)
            && let Some(charts) = &self.charts
        {
            let (chart, allow_unknown) = (charts.borrow().clone(), self.snapshot.allow_unknown);
            self.view.forecast = Forecast::begin(chart, allow_unknown, round, at);
        }
    }

    fn take_snapshot(&mut self, snapshot: Arc<Snapshot>) {
        let last = std::mem::replace(&mut self.snapshot, snapshot);
        if last.map_name != self.snapshot.map_name {
            self.enter_map();
        } else if last.position.is_none() {
            self.first_view();
        }
        self.follow_round(last.round.as_ref().filter(|_| last.position.is_some()));
        if (&last.teleports, &last.keep_outs)
            != (&self.snapshot.teleports, &self.snapshot.keep_outs)
        {
            self.refill_list();
        }
        let route = |snapshot: &Snapshot| match &snapshot.preview {
            Some(preview) => Some(preview.route.clone()),
            None => snapshot.trip.as_ref()?.route.clone(),
        };
        if let Some(new) = route(&self.snapshot)
            && route(&last).is_none_or(|old| !Arc::ptr_eq(&old, &new))
            && std::mem::take(&mut self.frame_next_route)
        {
            self.view.show_route(&new);
        }
        if let (Some(offer), Some(at)) = (&self.snapshot.offer, self.snapshot.position)
            && last.offer != self.snapshot.offer
            && self.frame_next_route
        {
            self.view.map.viewfinder.show_whole(
                at,
                [offer.nearest.map(|it| it.at), offer.at]
                    .into_iter()
                    .flatten(),
            );
        }
    }
}
