//! What is happening and why, in plain words; and how the last trip went.

use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::{bar, heading};
use crate::geo::Spot;
use crate::nav::{Outcome, Reason, State, Status, Summary, TripResult};
use crate::runtime::{Offer, PauseCause, Preview, RoundProgress, Snapshot, ZipVerdict};
use crate::ui::keys::Action;
use crate::ui::view::View;
use crate::ui::{map, text, theme};
use crate::words::{self, Lang, Text, outcomes};

/// The panel's title and lines, the most important first.
pub(in crate::ui) struct Story<'a> {
    pub title: Span<'static>,
    pub lines: Vec<Line<'static>>,
    view: &'a View,
    snapshot: &'a Snapshot,
    lang: Lang,
    width: usize,
}

impl<'a> Story<'a> {
    /// With `calibrations`, the recent ones are told here for want of a panel of their own.
    pub fn new(view: &'a View, snapshot: &'a Snapshot, width: usize, calibrations: bool) -> Self {
        let mut story = Self {
            title: Span::default(),
            lines: Vec::new(),
            view,
            snapshot,
            lang: view.lang,
            width,
        };
        if let Some(trouble) = &snapshot.trouble {
            story.say(trouble, theme::WARN);
        }
        if let Some(round) = &snapshot.round {
            story.round(round);
        }
        match (&snapshot.offer, &snapshot.preview, &snapshot.trip) {
            (Some(offer), ..) => story.offer(offer),
            (_, Some(preview), _) => story.preview(preview),
            (.., Some(trip)) => match trip.outcome {
                None => story.under_way(trip, calibrations),
                Some(outcome) if outcome.reason == Reason::PlanOnly => story.welcome(),
                Some(outcome) => story.ended(trip, outcome),
            },
            _ => story.welcome(),
        }
        if snapshot.live {
            let [pause, stop] = &view.hotkeys;
            story.say(&words::trip::hotkeys(view.lang, pause, stop), theme::FAINT);
        }
        if let Some(cause) = snapshot.paused {
            story.paused(cause);
        }
        story
    }

    fn entitle(&mut self, title: Text, style: Style) {
        self.title = heading(self.lang.pick(title), theme::badge(style));
    }

    fn say(&mut self, words: &str, style: Style) {
        self.lines
            .extend(text::wrap_styled(words, self.width, style));
    }

    fn welcome(&mut self) {
        let lang = self.lang;
        self.entitle(words::trip::READY, theme::GOOD);
        let key = self.view.keys.name(Action::Submit).unwrap_or_default();
        let Some(example) = self.view.example.as_deref() else {
            return self.say(&words::trip::type_a_target(lang, &key), theme::STRONG);
        };
        self.lines.push(Line::from(vec![
            Span::styled(lang.pick(words::trip::TYPE), theme::STRONG),
            Span::styled(example.to_owned(), theme::ACCENT.patch(theme::STRONG)),
            Span::styled(words::trip::and_press(lang, &key), theme::STRONG),
        ]));
        self.say(lang.pick(words::trip::ANY_POINT), theme::FAINT);
    }

    fn paused(&mut self, cause: PauseCause) {
        let lang = self.lang;
        let key = self
            .view
            .keys
            .name(Action::Pause)
            .unwrap_or_else(|| "\"resume\"".to_owned());
        self.entitle(words::trip::PAUSED, theme::WARN);
        let words = match cause {
            PauseCause::Operator => words::trip::released(lang, &key),
            PauseCause::FocusLost => words::trip::focus_lost(lang, &key, &self.view.hotkeys[0]),
            PauseCause::WaitingForGame => lang.pick(words::trip::BRING_TO_FRONT).to_owned(),
        };
        self.lines
            .splice(..0, text::wrap_styled(&words, self.width, theme::WARN));
    }

    fn round(&mut self, round: &RoundProgress) {
        let lang = self.lang;
        let (name, number, count) = (&round.name, round.current + 1, round.stops.len());
        let mut words = words::trip::round_stop(lang, name, number, count);
        if round.looping {
            words += &words::trip::lap(lang, round.laps + 1);
        }
        if let Some(seconds) = round.waiting_s {
            words += &words::trip::waiting_for(lang, &words::duration(lang, seconds));
        }
        if let Some(stop) = round.stops.get(round.current) {
            words += &format!(" · {}", stop.name);
        }
        self.say(&text::clip(&words, self.width), theme::GOOD);
    }

    fn under_way(&mut self, trip: &Status, calibrations: bool) {
        let lang = self.lang;
        let (title, style) = match trip.state {
            State::Walk | State::Turn | State::WaypointArrived | State::Wait | State::Done => {
                (words::trip::ON_THE_WAY, theme::ACCENT)
            }
            State::Plan | State::Replan => (words::trip::PLANNING, theme::ACCENT),
            State::ZipLine | State::ZipLineApproach => (words::trip::ZIP_LINE, theme::RIDE),
            State::Calibrate | State::NarrowCalibrate => (words::trip::CALIBRATING, theme::WARN),
            State::Stuck | State::Failed => (words::trip::STUCK, theme::BAD),
            _ => (words::trip::WAITING, theme::WARN),
        };
        self.entitle(title, style);
        if trip.route.is_some() {
            let done_m = trip.summary.distance_m;
            let (total_m, left) = (
                done_m + trip.remaining_m,
                words::duration(lang, trip.remaining_s),
            );
            let figures = words::trip::progress(lang, done_m, total_m, &left);
            self.progress(done_m / total_m, style, &figures);
        }
        if self.snapshot.paused.is_none() {
            self.say(&words::trip::doing(lang, trip), theme::PLAIN);
        }
        self.zip_verdict();
        if calibrations {
            self.recent_calibrations();
        }
    }

    fn progress(&mut self, share: f64, style: Style, figures: &str) {
        // Room for the longest usual figures, so that the bar does not twitch as they change.
        let room = Span::raw(figures)
            .width()
            .max(if self.width > 70 { 38 } else { 29 });
        let mut line = Line::from_iter(bar(share, self.width.saturating_sub(room), style));
        line.push_span(figures.to_owned());
        self.lines.push(line);
    }

    fn zip_verdict(&mut self) {
        if let Some(verdict) = self.snapshot.zip_verdict {
            let rides = matches!(verdict, ZipVerdict::Saves { .. } | ZipVerdict::OnlyWay);
            self.say(
                &words::zip_verdict(self.lang, verdict),
                if rides { theme::RIDE } else { theme::FAINT },
            );
        }
    }

    fn recent_calibrations(&mut self) {
        let lang = self.lang;
        let recent: Vec<_> = (self.snapshot.calibrations.iter().rev())
            .map(|done| {
                format!(
                    "{} {}",
                    words::sync_reason(lang, done.reason),
                    words::calibration_end(lang, done.end)
                )
            })
            .collect();
        if !recent.is_empty() {
            let words = words::trip::last_stops(lang, &recent.join(" · "));
            self.say(&text::clip(&words, self.width), theme::FAINT);
        }
    }

    fn ended(&mut self, trip: &Status, outcome: Outcome) {
        let (lang, summary) = (self.lang, &trip.summary);
        let style = match outcome.result {
            TripResult::Arrived => theme::GOOD,
            TripResult::Failed => theme::BAD,
            _ => theme::WARN,
        };
        self.title = heading(words::result(lang, outcome.result), theme::badge(style));
        let advice = words::advice(lang, outcome.reason);
        if let Some(advice) = advice {
            self.say(words::reason(lang, outcome.reason), style);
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
        for line in text::pack(time_spent(lang, summary), self.width) {
            self.say(&line, theme::FAINT);
        }
    }

    fn preview(&mut self, preview: &Preview) {
        let (lang, route) = (self.lang, &preview.route);
        self.entitle(words::trip::PREVIEW, theme::WARN);
        let journey = words::journey(lang, route.length_m, route.eta_s);
        self.say(
            &words::trip::preview_to(lang, preview.goal, &journey),
            theme::PLAIN,
        );
        self.zip_verdict();
        let key = self
            .view
            .keys
            .name(Action::PlanOnly)
            .unwrap_or_else(|| "\"plan off\"".to_owned());
        self.say(&words::trip::nothing_walked(lang, &key), theme::FAINT);
    }

    fn offer(&mut self, offer: &Offer) {
        let lang = self.lang;
        self.entitle(words::trip::NO_ROUTE, theme::BAD);
        self.say(words::reason(lang, offer.reason.into()), theme::BAD);
        let mut cause = words::trip::in_the_way(lang, words::obstruction(lang, offer.in_the_way));
        if let Some(at) = offer.at {
            cause += &words::trip::located(lang, at);
        }
        let grid = &self.snapshot.map.grid;
        if grid.terrain_at(offer.goal).is_none() && !grid.is_growing() {
            let (min, max) = map::extent(grid);
            cause = words::trip::off_the_map(lang, min, max);
        }
        self.say(&cause, theme::PLAIN);
        if let Some(nearest) = offer.nearest_spot() {
            let short_m = nearest.distance(offer.goal_spot());
            let words = words::trip::go_nearest(lang, nearest, short_m);
            self.choice(Action::GoNearest, "nearest", &words);
        }
        if let Some(metres) = offer.through_unknown_m {
            let words = words::trip::cross_unknown(lang, metres);
            self.choice(Action::CrossUnknown, "cross", &words);
        }
        if let Some(advice) = words::advice(lang, offer.reason.into()) {
            self.say(advice, theme::FAINT);
        }
    }

    fn choice(&mut self, action: Action, command: &str, words: &str) {
        let key = self
            .view
            .keys
            .name(action)
            .unwrap_or_else(|| format!("\"{command}\""));
        let key = Span::styled(key, theme::ACCENT.patch(theme::STRONG));
        self.lines
            .push(Line::from(vec![key, Span::raw(format!(" {words}"))]));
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
