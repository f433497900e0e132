//! How a trip or a round came out, and what can be done about it.

use std::cmp::Reverse;

use ratatui::text::{Line, Span};

use super::TripText;
use crate::geo::Spot;
use crate::nav::{Outcome, Status, Summary, TripResult};
use crate::runtime::{DayReport, Offer, Remedy, RoundReport, SkippedStop};
use crate::ui::keys::{Action, Scope};
use crate::ui::panels::{haul, heading};
use crate::ui::{map, remedies, text, theme};
use crate::words::commands::{self, Wording};
use crate::words::{self, Lang, outcomes};

/// From this width a stop and its remedy fit on one line.
const WIDE: usize = 70;

impl TripText<'_> {
    pub(super) fn ended(&mut self, trip: &Status, outcome: Outcome) {
        let (lang, summary) = (self.lang, &trip.summary);
        let style = match outcome.result {
            TripResult::Arrived => theme::GOOD,
            TripResult::Failed => theme::BAD,
            _ => theme::WARN,
        };
        self.title = heading(words::result(lang, outcome.result), theme::badge(style));
        let advice = words::advice(lang, outcome.reason);
        if let Some(advice) = advice {
            self.say(&outcomes::coded(lang, outcome.reason), style);
            self.say(advice, theme::PLAIN);
        }
        let (metres, time) = (summary.distance_m, words::duration(lang, summary.time_s));
        let mut journey = words::trip::covered(lang, metres, &time);
        if let Some(at) = trip.position {
            journey += &words::trip::ending_at(lang, Spot::new(at, trip.floor_y));
        }
        self.say(
            &journey,
            if advice.is_some() {
                theme::FAINT
            } else {
                theme::PLAIN
            },
        );
        if outcome.result == TripResult::Failed && self.view.scope == Scope::Console {
            self.say(lang.pick(words::trip::REPLAY_HINT), theme::FAINT);
        }
        for line in text::pack(time_spent(lang, summary), self.width) {
            self.say(&line, theme::FAINT);
        }
    }

    pub(super) fn day_ended(&mut self, day: &DayReport) {
        let (lang, view) = (self.lang, self.view);
        match (day.finished, day.given_up.is_empty()) {
            (true, true) => self.entitle(words::round::DAY_FINISHED, theme::GOOD),
            (true, false) => self.entitle(words::round::INTERRUPTED, theme::WARN),
            (false, _) => self.entitle(words::round::DAY_STOPPED, theme::WARN),
        }
        let time = words::duration(lang, day.time_s);
        self.say(
            &words::round::took(lang, &view.called(&day.name), day.visited, &time),
            theme::STRONG,
        );
        self.lines
            .extend(haul::lines(view, day, [].iter(), self.width));
        for round in &day.given_up {
            let why = round
                .reason
                .map(|it| outcomes::coded(lang, it))
                .unwrap_or_default();
            self.say(
                &words::round::given_up(lang, &view.called(&round.name), &why),
                theme::WARN,
            );
        }
        if !day.finished {
            self.say(lang.pick(words::round::DAY_GOES_ON), theme::PLAIN);
        }
    }

    /// The skipped stops are grouped by reason, the commonest first.
    pub(super) fn round_ended(&mut self, report: &RoundReport) {
        let (lang, skipped) = (self.lang, &report.skipped);
        match (report.finished, skipped.is_empty()) {
            (true, true) => self.entitle(words::round::FINISHED, theme::GOOD),
            (true, false) => self.entitle(words::round::FINISHED, theme::WARN),
            (false, _) => self.entitle(words::round::INTERRUPTED, theme::WARN),
        }
        let ended = self.view.map.ended_round.as_ref();
        let name = ended.map_or(&*report.name, |it| it.round.title.or(lang, &report.name));
        let counts = words::round::counts(lang, name, report.visited, skipped.len());
        let key = self.view.key(Action::Lists).filter(|_| !skipped.is_empty());
        let more = key.map(|key| words::round::lists_them(lang, &key));
        for line in text::pack([counts].into_iter().chain(more), self.width) {
            self.say(&line, theme::STRONG);
        }
        for line in haul::counts(self.view, &report.gathered, self.width) {
            self.say(&line, theme::GOOD);
        }
        if !report.finished {
            let last = self.snapshot.trip.as_ref().and_then(|trip| trip.outcome);
            if let Some(Outcome { reason, .. }) = last.filter(|it| it.reason.ends_a_round()) {
                self.say(&outcomes::coded(lang, reason), theme::BAD);
                self.say(
                    words::advice(lang, reason).unwrap_or_default(),
                    theme::PLAIN,
                );
            }
            let command = commands::line(lang, commands::ROUND_RUN, &[&report.name]);
            self.say(&words::round::goes_on(lang, &command), theme::PLAIN);
        }
        if !skipped.is_empty() {
            let crosses = |stop: &SkippedStop| {
                matches!(
                    stop.remedy,
                    Some(Remedy::Reach { .. } | Remedy::AllowUnknown)
                )
            };
            let words = match skipped.iter().any(crosses) {
                true => words::round::retry_across(lang, skipped.len()),
                false => words::round::retry(lang, skipped.len()),
            };
            self.choice(Action::Retry, commands::ROUND_RETRY, &words);
        }
        // The widest miss leads its group, as its remedy is likely to serve the others too.
        let mut sorted = Vec::from_iter(skipped);
        sorted.sort_by_key(|stop| (stop.reason, Reverse(stop.missed_by_m.map(|it| it as u64))));
        let mut groups = Vec::from_iter(sorted.chunk_by(|a, b| a.reason == b.reason));
        groups.sort_by_key(|group| Reverse(group.len()));
        let most_named = if self.width >= WIDE { 6 } else { 2 };
        let named = (most_named / groups.len().max(1)).min(3);
        for group in groups {
            let why = format!(
                "✗ {} {}",
                group.len(),
                outcomes::coded(lang, group[0].reason)
            );
            self.say(&text::clip(&why, self.width), theme::WARN);
            for stop in group.iter().take(named) {
                let parts = remedies::parts(lang, &report.name, stop);
                for line in text::pack(parts, self.width.saturating_sub(2)) {
                    self.say(&format!("  {line}"), theme::PLAIN);
                }
            }
        }
    }

    pub(super) fn offer(&mut self, offer: &Offer) {
        let lang = self.lang;
        self.entitle(words::trip::NO_ROUTE, theme::BAD);
        self.say(&outcomes::coded(lang, offer.reason.into()), theme::BAD);
        let mut cause = words::trip::in_the_way(lang, words::obstruction(lang, offer.in_the_way));
        if let Some(at) = offer.at {
            cause += &words::trip::located(lang, at);
        }
        let grid = &self.snapshot.map.grid;
        if grid.terrain_at(offer.goal.at).is_none() && !grid.is_growing() {
            let (min, max) = map::extent(grid);
            cause = words::trip::off_the_map(lang, min, max);
        }
        self.say(&cause, theme::PLAIN);
        if let Some(nearest) = offer.nearest {
            let short_m = nearest.distance(offer.goal);
            let words = words::trip::go_nearest(lang, nearest, short_m);
            self.choice(Action::GoNearest, commands::NEAREST, &words);
        }
        if let Some(metres) = offer.through_unknown_m {
            let words = words::trip::cross_unknown(lang, metres);
            self.choice(Action::CrossUnknown, commands::CROSS, &words);
        }
        if let Some(advice) = words::advice(lang, offer.reason.into()) {
            self.say(advice, theme::FAINT);
        }
    }

    fn choice(&mut self, action: Action, command: Wording, words: &str) {
        let key = self.view.key_or(action, command);
        let key = Span::styled(key, theme::ACCENT.patch(theme::STRONG));
        let indent = key.width();
        let mut key = Some(key);
        for words in text::wrap(words, self.width.saturating_sub(indent + 1)) {
            let margin = key.take().unwrap_or_else(|| " ".repeat(indent).into());
            (self.lines).push(Line::from(vec![margin, format!(" {words}").into()]));
        }
    }
}

/// Where a trip's time went, leaving out what took none.
fn time_spent(lang: Lang, summary: &Summary) -> Vec<String> {
    let parts = [
        (outcomes::WALKING, summary.walking_s),
        (outcomes::TURNING, summary.turning_s),
        (outcomes::RIDING, summary.riding_s),
        (outcomes::CALIBRATING, summary.calibrating_s),
        (outcomes::STUCK, summary.stuck_s),
        (outcomes::WAITING, summary.waiting_s),
    ];
    let spent = parts.into_iter().filter(|&(_, seconds)| seconds >= 0.05);
    let worded =
        spent.map(|(name, seconds)| format!("{} {}", lang.pick(name), text::brief_time(seconds)));
    worded.collect()
}
