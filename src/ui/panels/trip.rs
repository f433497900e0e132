//! What is happening and why, in plain words; and how the last trip went.

use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::{bar, heading};
use crate::nav::{Outcome, Reason, State, Status, TripResult};
use crate::runtime::{Offer, PauseCause, Preview, RoundProgress, Snapshot, ZipVerdict};
use crate::ui::keys::Action;
use crate::ui::lang::{Lang, Text, tr};
use crate::ui::view::View;
use crate::ui::{map, text, theme, words};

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
            story.say(
                &tr!(
                    view.lang,
                    "In the game, {pause} pauses and {stop} stops.",
                    "在游戏中按 {pause} 暂停，按 {stop} 停止。"
                ),
                theme::FAINT,
            );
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
        self.entitle(["Ready", "就绪"], theme::GOOD);
        let key = self.view.keys.name(Action::Submit).unwrap_or_default();
        let Some(example) = self.view.example.as_deref() else {
            return self.say(
                &tr!(
                    lang,
                    "Type a target as X, Z and press {key}.",
                    "输入目标坐标 X, Z，然后按 {key}。"
                ),
                theme::STRONG,
            );
        };
        self.lines.push(Line::from(vec![
            Span::styled(lang.pick(["Type ", "输入 "]), theme::STRONG),
            Span::styled(example.to_owned(), theme::ACCENT.patch(theme::STRONG)),
            Span::styled(
                tr!(lang, " and press {key}.", " 然后按 {key}。"),
                theme::STRONG,
            ),
        ]));
        self.say(
            lang.pick([
                "Any X, Z will do, or a click on the map.",
                "任意坐标 X, Z 都可以，也可以点击地图。",
            ]),
            theme::FAINT,
        );
    }

    fn paused(&mut self, cause: PauseCause) {
        let lang = self.lang;
        let key = self
            .view
            .keys
            .name(Action::Pause)
            .unwrap_or_else(|| "\"resume\"".to_owned());
        self.entitle(["Paused", "已暂停"], theme::WARN);
        let words = match cause {
            PauseCause::Operator => tr!(
                lang,
                "Every key is released. {key} resumes.",
                "所有按键已松开。按 {key} 继续。"
            ),
            PauseCause::FocusLost => tr!(
                lang,
                "The game lost the focus. {key} here, or {} in the game, resumes.",
                "游戏失去了焦点。在这里按 {key}，或在游戏中按 {} 继续。",
                self.view.hotkeys[0]
            ),
            PauseCause::WaitingForGame => tr!(
                lang,
                "Bring the game to the front with no menu open, and the trip goes on.",
                "把游戏切到前台并关闭菜单，行程就会继续。"
            ),
        };
        self.lines
            .splice(..0, text::wrap_styled(&words, self.width, theme::WARN));
    }

    fn round(&mut self, round: &RoundProgress) {
        let lang = self.lang;
        let (name, number, count) = (&round.name, round.current + 1, round.stops.len());
        let mut words = tr!(
            lang,
            "{name}: stop {number} of {count}",
            "{name}：第 {number}/{count} 站"
        );
        if round.looping {
            words += &tr!(lang, ", lap {}", "，第 {} 圈", round.laps + 1);
        }
        if let Some(seconds) = round.waiting_s {
            words += &tr!(
                lang,
                ", waiting {}",
                "，等待 {}",
                words::duration(lang, seconds)
            );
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
                (["On the way", "行进中"], theme::ACCENT)
            }
            State::Plan | State::Replan => (["Planning", "规划中"], theme::ACCENT),
            State::ZipLine | State::ZipLineApproach => (["Zip line", "滑索"], theme::RIDE),
            State::Calibrate | State::NarrowCalibrate => (["Calibrating", "校准中"], theme::WARN),
            State::Stuck | State::Failed => (["Stuck", "卡住了"], theme::BAD),
            _ => (["Waiting", "等待中"], theme::WARN),
        };
        self.entitle(title, style);
        if trip.route.is_some() {
            let done_m = trip.summary.distance_m;
            let (total_m, left) = (
                done_m + trip.remaining_m,
                words::duration(lang, trip.remaining_s),
            );
            let figures = tr!(
                lang,
                " {done_m:.0} m of {total_m:.0} m · {left} left",
                " {done_m:.0}/{total_m:.0} 米 · 还需 {left}"
            );
            self.progress(done_m / total_m, style, &figures);
        }
        if self.snapshot.paused.is_none() {
            self.say(&doing(lang, trip), theme::PLAIN);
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
            let words = tr!(lang, "Last stops: {}", "最近校准：{}", recent.join(" · "));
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
        let mut journey = tr!(
            lang,
            "{metres:.0} m in {time}",
            "走了 {metres:.0} 米，用时 {time}"
        );
        if let Some(at) = trip.position {
            journey += &tr!(lang, ", ending at {at}", "，停在 {at}");
        }
        self.say(
            &journey,
            if advice.is_some() {
                theme::FAINT
            } else {
                theme::PLAIN
            },
        );
        for line in text::pack(words::time_spent(lang, summary), self.width) {
            self.say(&line, theme::FAINT);
        }
        let recording = self
            .snapshot
            .reports
            .back()
            .and_then(|report| report.recording.as_ref());
        if let Some(path) = recording.filter(|_| outcome.result == TripResult::Failed) {
            self.say(
                &tr!(lang, "Recorded in {}", "记录文件：{}", path.display()),
                theme::FAINT,
            );
        }
    }

    fn preview(&mut self, preview: &Preview) {
        let (lang, route) = (self.lang, &preview.route);
        self.entitle(["Preview", "预览"], theme::WARN);
        let journey = words::journey(lang, route.length_m, route.eta_s);
        self.say(
            &tr!(lang, "To {}: {journey}", "到 {}：{journey}", preview.goal),
            theme::PLAIN,
        );
        self.zip_verdict();
        let key = self
            .view
            .keys
            .name(Action::PlanOnly)
            .unwrap_or_else(|| "\"plan off\"".to_owned());
        self.say(
            &tr!(
                lang,
                "Nothing is walked. {key} turns plan-only off.",
                "不会行走。按 {key} 关闭仅规划。"
            ),
            theme::FAINT,
        );
    }

    fn offer(&mut self, offer: &Offer) {
        let lang = self.lang;
        self.entitle(["No route", "没有路线"], theme::BAD);
        self.say(words::reason(lang, offer.reason.into()), theme::BAD);
        let mut cause = tr!(
            lang,
            "In the way: {}",
            "挡路的是{}",
            words::obstruction(lang, offer.in_the_way)
        );
        if let Some(at) = offer.at {
            cause += &tr!(lang, " at {at}", "，位于 {at}");
        }
        let grid = &self.snapshot.map.grid;
        if grid.terrain_at(offer.goal).is_none() && !grid.is_growing() {
            let (min, max) = map::extent(grid);
            cause = tr!(
                lang,
                "It is off the map, which spans {min} to {max}",
                "目标在地图之外；地图范围是 {min} 到 {max}"
            );
        }
        self.say(&cause, theme::PLAIN);
        if let Some(nearest) = offer.nearest {
            let short_m = nearest.distance(offer.goal);
            let words = tr!(
                lang,
                "go to {nearest}, {short_m:.0} m short",
                "前往最近点 {nearest}（差 {short_m:.0} 米）"
            );
            self.choice(Action::GoNearest, "nearest", &words);
        }
        if let Some(metres) = offer.through_unknown_m {
            let words = tr!(
                lang,
                "cross unknown ground, {metres:.0} m in all",
                "穿越未知区域，全程 {metres:.0} 米"
            );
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

/// What this tick is about.
fn doing(lang: Lang, trip: &Status) -> String {
    if let Some(reason) = trip.sync_reason {
        return tr!(
            lang,
            "Standing still to fix the position: {}",
            "停下校准位置：{}",
            words::sync_reason(lang, reason)
        );
    }
    if let Some(phase) = trip.zip_phase {
        return words::zip_phase(lang, phase).to_owned();
    }
    let text = match trip.state {
        _ if trip.paused => ["Paused", "已暂停"],
        State::WaitPose => [
            "Waiting to see where the character is",
            "等待获得角色的位置",
        ],
        State::WaitAnchor => [
            "Waiting for the position to be tied to the world",
            "等待位置锚定到世界坐标",
        ],
        State::WaitTrust => [
            "Waiting until the position can be trusted",
            "等待位置恢复可信",
        ],
        State::WaitOdom => ["Waiting for the minimap to be tracked", "等待小地图里程计"],
        State::WaitHeading => ["Waiting for the arrow to be readable", "等待读出箭头朝向"],
        State::Plan | State::Replan => ["Looking for a route", "正在寻找路线"],
        State::Stuck => [
            "Getting nowhere; trying to work free",
            "无法前进，正在尝试脱困",
        ],
        State::Wait | State::Done => ["Letting the character settle", "等待角色停稳"],
        _ => {
            let last = trip
                .route
                .as_ref()
                .map_or(0, |route| route.waypoints.len().saturating_sub(1));
            let gait = lang.pick(if trip.sprinting {
                ["Sprinting", "冲刺"]
            } else {
                ["Running", "跑步"]
            });
            let next = trip.next_waypoint.min(last);
            return tr!(
                lang,
                "{gait} to waypoint {next} of {last}",
                "{gait}前往第 {next}/{last} 个路点"
            );
        }
    };
    lang.pick(text).to_owned()
}
