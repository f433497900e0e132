//! What is happening and why, in plain words; and how the last trip went.

mod endings;

use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::{bar, heading};
use crate::game::teleport_order::Maker;
use crate::nav::{Reason, State, Status};
use crate::plan::Teleport;
use crate::runtime::{PauseCause, Preview, RoundProgress, Snapshot, ZipVerdict};
use crate::ui::keys::Action;
use crate::ui::view::{Ending, View};
use crate::ui::{text, theme};
use crate::words::commands::{self, Wording};
use crate::words::{self, Lang, Text};

/// The panel's title and lines, the most important first.
pub(in crate::ui) struct TripText<'a> {
    pub title: Span<'static>,
    pub lines: Vec<Line<'static>>,
    view: &'a View,
    snapshot: &'a Snapshot,
    lang: Lang,
    width: usize,
}

impl<'a> TripText<'a> {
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
            story.say(&trouble.say(view.lang), theme::WARN);
        }
        if snapshot.stops_recorded.is_some() {
            story.recording();
        }
        if let Some(round) = &snapshot.round {
            story.round(round);
        }
        match (
            &view.summary,
            &snapshot.offer,
            &snapshot.preview,
            view.trip(snapshot),
        ) {
            _ if let Some(to) = snapshot.awaited_teleport() => story.teleport(to),
            (Some(Ending::Round(report)), ..) => story.round_ended(report),
            (Some(Ending::Day(report)), ..) => story.day_ended(report),
            (_, Some(offer), ..) => story.offer(offer),
            (.., Some(preview), _) => story.preview(preview),
            (.., Some(trip)) => match trip.outcome {
                None => story.under_way(trip),
                Some(_) if snapshot.round.is_some() => {}
                Some(outcome) if outcome.reason == Reason::PlanOnly => story.welcome(),
                Some(outcome) => story.ended(trip, outcome),
            },
            _ if snapshot.round.is_some() => {}
            _ if snapshot.day.is_some() => story.entitle(words::trip::PLANNING, theme::ACCENT),
            _ => story.welcome(),
        }
        if calibrations {
            story.recent_calibrations();
        }
        if snapshot.live {
            let keys = &view.hotkeys;
            let words = words::trip::hotkeys(view.lang, &keys.pause, &keys.stop);
            story.say(&words, theme::FAINT);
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
        if self.view.can_gather {
            let command = words::panels::quoted_command(lang, lang.pick(commands::GATHER.name));
            self.say(&words::trip::gather_hint(lang, &command), theme::STRONG);
        }
        let key = self.view.key(Action::Submit).unwrap_or_default();
        let Some(example) = self.view.example.as_deref() else {
            return self.say(&words::trip::type_a_target(lang, &key), theme::STRONG);
        };
        self.lines.push(Line::from(vec![
            Span::styled(lang.pick(words::trip::TYPE), theme::STRONG),
            Span::styled(example.to_owned(), theme::ACCENT.patch(theme::STRONG)),
            Span::styled(words::trip::and_press(lang, &key), theme::STRONG),
        ]));
        self.say(lang.pick(words::trip::ANY_POINT), theme::FAINT);
        if let Some(key) = self.view.key(Action::Lists) {
            self.say(&words::trip::lists_hint(lang, &key), theme::FAINT);
        }
    }

    fn paused(&mut self, cause: PauseCause) {
        let lang = self.lang;
        let key = self.view.key_or(Action::Pause, commands::RESUME);
        self.entitle(words::trip::PAUSED, theme::WARN);
        let words = match cause {
            PauseCause::Operator => words::trip::released(lang, &key),
            PauseCause::FocusLost => words::trip::focus_lost(lang, &key, &self.view.hotkeys.pause),
            PauseCause::WaitingForGame => lang.pick(words::trip::BRING_TO_FRONT).to_owned(),
        };
        self.lines
            .splice(..0, text::wrap_styled(&words, self.width, theme::WARN));
    }

    fn recording(&mut self) {
        let (lang, keys) = (self.lang, &self.view.hotkeys);
        let typed = |command: Wording| words::panels::quoted_command(lang, lang.pick(command.name));
        let (mark, end) = match self.snapshot.live {
            true => (keys.mark.clone(), keys.record.clone()),
            false => (typed(commands::ROUND_MARK), typed(commands::ROUND_RECORD)),
        };
        self.say(
            &words::round::recording_keys(lang, &mark, &end),
            theme::WARN,
        );
    }

    fn round(&mut self, round: &RoundProgress) {
        let lang = self.lang;
        self.entitle(words::trip::ON_THE_WAY, theme::ACCENT);
        let (name, number, count) = (
            self.view.title_of(round),
            round.current + 1,
            round.stops.len(),
        );
        let mut words = words::round::stop_of(lang, &name, number, count);
        if round.looping {
            words += &words::round::lap(lang, round.laps + 1);
        }
        if let Some(seconds) = round.waiting_s {
            self.entitle(words::round::AT_THE_STOP, theme::GOOD);
            if seconds >= 1.0 {
                words += &words::round::waiting_for(lang, &words::duration(lang, seconds));
            }
        }
        if let Some(stop) = round.stops.get(round.current) {
            words += &format!(" · {}", self.view.called(&stop.name));
        }
        self.say(&text::clip(&words, self.width), theme::GOOD);
    }

    fn teleport(&mut self, to: &Teleport) {
        let lang = self.lang;
        let by = self.snapshot.teleporting.as_ref().map(|it| &it.by);
        let (words, style) = match by {
            Some(Maker::Command) => (
                lang.pick(words::map_screen::BY_COMMAND).into(),
                theme::ACCENT,
            ),
            Some(Maker::MapScreen(step)) => (words::map_screen::step(lang, step), theme::ACCENT),
            _ => (words::trip::teleport_how(lang, to.position.at), theme::WARN),
        };
        self.entitle(words::trip::TELEPORT, style);
        self.say(&words, theme::STRONG);
        if let Some(&Maker::Hand(Some(why))) = by {
            self.say(&words::map_screen::left_to_you(lang, why), theme::WARN);
        }
    }

    fn under_way(&mut self, trip: &Status) {
        let lang = self.lang;
        let (title, style) = match trip.state {
            State::Walk | State::Wait if trip.gather_phase.is_some() => {
                (words::trip::GATHERING, theme::GOOD)
            }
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

    fn preview(&mut self, preview: &Preview) {
        let (lang, route) = (self.lang, &preview.route);
        self.entitle(words::trip::PREVIEW, theme::WARN);
        let journey = words::journey(lang, route.length_m, route.eta_s);
        self.say(
            &words::trip::preview_to(lang, preview.goal, &journey),
            theme::PLAIN,
        );
        self.zip_verdict();
        let key = self.view.key_or(Action::PlanOnly, commands::PLAN);
        self.say(&words::trip::nothing_walked(lang, &key), theme::FAINT);
    }
}
