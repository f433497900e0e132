//! The runtime's events, as lines of a log.

use std::fmt;

use super::{Lang, Text, advice, capitalised, duration, nav_line, obstruction, reason, refusal};
use super::{MapName, map_screen};
use crate::files::quoted;
use crate::nav::Reason;
use crate::runtime::{
    Concern, Event, Offer, Ordered, PauseCause, Remedy, RoundReport, SkippedStop, TripReport,
};

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&event_line(Lang::En, self))
    }
}

impl Event {
    /// Writes this to the log, but for `path_ahead`, which is for programs.
    pub fn log(&self, lang: Lang) {
        match self {
            Self::PathAhead { .. } => {}
            Self::Warning { detail, .. } => tracing::warn!("{}", detail.say(lang)),
            event => tracing::info!("{}", event_line(lang, event)),
        }
    }
}

pub(crate) fn event_line(lang: Lang, event: &Event) -> String {
    match event {
        Event::TripStarted { goal } => {
            tr!(lang, "Going to {}", "前往 {}", *goal)
        }
        Event::Retargeted { goal } => tr!(lang, "Going to {} instead", "改为前往 {}", *goal),
        Event::Paused { cause } => lang.pick(paused(*cause)).to_owned(),
        Event::Resumed => tr!(lang, "Resumed", "继续"),
        Event::PathAhead { points } => {
            let listed: String = points.iter().map(|point| format!(" ({point})")).collect();
            let count = points.len();
            tr!(lang, "Next:{listed}", "前方还有 {count} 个途经点")
        }
        Event::TripEnded(report) => trip_ended(lang, report),
        Event::Offer(offer) => offered(lang, offer),
        Event::MapSwitched { map_id } => {
            tr!(
                lang,
                "Now on the map {}",
                "已切换到地图 {}",
                MapName(map_id)
            )
        }
        Event::MapEdited => tr!(lang, "The map was edited", "地图修改已保存"),
        Event::MapLearned { free, blocked } => tr!(
            lang,
            "Learned {free} free and {blocked} blocked cells",
            "学到 {free} 个可通行格和 {blocked} 个阻挡格"
        ),
        Event::RoundStarted {
            name,
            stops,
            first_stop,
            ..
        } => round_started(lang, name, first_stop + 1, *stops),
        Event::StopVisited {
            index,
            name,
            item,
            found,
        } => {
            let (number, item) = (index + 1, item.as_deref().unwrap_or_default());
            match found {
                Some(Reason::Gathered) => tr!(
                    lang,
                    "Stop {number}, {name}: gathered {item}",
                    "第 {number} 站 {name}：已采集 {item}"
                ),
                Some(Reason::NothingThere) => tr!(
                    lang,
                    "Stop {number}, {name}: nothing there",
                    "第 {number} 站 {name}：没有可采集的东西"
                ),
                _ => tr!(
                    lang,
                    "Stop {number}, {name}: visited",
                    "已完成第 {number} 站 {name}"
                ),
            }
        }
        Event::StopSkipped(stop) => tr!(
            lang,
            "Stop {}, {}: skipped. {}",
            "已跳过第 {} 站 {}：{}",
            stop.index + 1,
            stop.name,
            why_skipped(lang, stop)
        ),
        Event::TeleportStep(step) => map_screen::step(lang, step),
        Event::TeleportByHand { to, why } => {
            let ask = map_screen::by_hand(lang, &map_screen::point(lang, to));
            match why.map(|why| map_screen::left_to_you(lang, why)) {
                Some(why) => tr!(lang, "{ask}. {why}", "{ask}。{why}"),
                None => ask,
            }
        }
        Event::TeleportLocked(to) => map_screen::locked(lang, &to.name),
        Event::RoundRecordingStarted => tr!(lang, "Recording a round", "开始录制线路"),
        Event::StopMarked { index, at } => {
            tr!(
                lang,
                "Marked stop {} at {at}",
                "已在 {at} 标记第 {} 站",
                index + 1
            )
        }
        Event::RoundRecorded { stops: 0, .. } => tr!(
            lang,
            "The recording has no stop and no way, so nothing was saved",
            "录制时没有走动，也没有标记站点，未保存"
        ),
        Event::RoundRecorded { name, stops } => tr!(
            lang,
            "Recorded the round {}, of {stops} stops",
            "已录制线路 {}，共 {stops} 站",
            quoted(name)
        ),
        Event::RoundLapped { laps } => tr!(lang, "Lap {laps} is done", "第 {laps} 圈完成"),
        Event::DayPlanned(outline) => super::day::planned(lang, outline),
        Event::DayEnded(report) => super::day::ended(lang, report),
        Event::RoundEnded(report) => round_ended(lang, report),
        Event::RoundOrdered(Ordered {
            name,
            before_m,
            after_m,
            unreachable,
        }) => {
            let quoted = quoted(name);
            let costs = tr!(
                lang,
                "Ordered {quoted}: it cost {before_m:.0} m of walking, and now {after_m:.0} m",
                "已为 {name} 排序：折合路程从 {before_m:.0} 米变为 {after_m:.0} 米"
            );
            match unreachable {
                0 => tr!(lang, "{costs}", "{costs}；0 站无法到达"),
                _ => tr!(
                    lang,
                    "{costs}; {unreachable} of its stops cannot be reached, and are last",
                    "{costs}；{unreachable} 站无法到达"
                ),
            }
        }
        Event::Refused { why } => {
            let sentence = refusal(lang, *why);
            tr!(lang, "{why}", "{sentence}")
        }
        Event::Warning { about, detail } => {
            let detail = detail.say(lang);
            match about {
                Concern::Saving => tr!(lang, "Warning: {detail}", "无法保存：{detail}"),
                Concern::Recording => tr!(lang, "Warning: {detail}", "无法记录行程：{detail}"),
                Concern::Loading => tr!(lang, "Warning: {detail}", "无法读取：{detail}"),
                Concern::Lack => tr!(
                    lang,
                    "Note on this round: {detail}",
                    "关于这条线路：{detail}"
                ),
                Concern::Round => tr!(lang, "Warning: {detail}", "无法运行线路：{detail}"),
                Concern::Teleport => tr!(lang, "Warning: {detail}", "无法传送：{detail}"),
                Concern::Input => tr!(
                    lang,
                    "Warning: {detail}",
                    "无法发送输入，行程已停止：{detail}"
                ),
            }
        }
        Event::Nav(event) => nav_line(lang, event),
    }
}

fn paused(cause: PauseCause) -> Text {
    match cause {
        PauseCause::Operator => Text("Paused", "已暂停"),
        PauseCause::FocusLost => Text(
            "Paused, as the game lost the focus; the pause hotkey resumes",
            "游戏失去焦点，已暂停；按暂停热键继续",
        ),
        PauseCause::WaitingForGame => Text(
            "Waiting for the game to be in front, with no menu open",
            "等待游戏切到前台并关闭菜单",
        ),
    }
}

fn trip_ended(lang: Lang, report: &TripReport) -> String {
    let (metres, seconds) = (report.summary.distance_m, report.summary.time_s);
    let (time, why) = (duration(lang, seconds), reason(lang, report.outcome.reason));
    let advice = advice(lang, report.outcome.reason).map_or(String::new(), |it| format!(" {it}"));
    tr!(
        lang,
        "The trip ended after {seconds:.1} s and {metres:.0} m. {why}{advice}",
        "行程结束：{metres:.0} 米，用时 {time}。{why}"
    )
}

/// Only the English lists the choices, as it is also read where no panel offers them.
fn offered(lang: Lang, offer: &Offer) -> String {
    let what = capitalised(obstruction(lang, offer.in_the_way));
    let mut choices = String::new();
    if let Some(nearest) = offer.nearest {
        choices += &format!("; the nearest reachable point is {nearest}");
    }
    if let Some(length_m) = offer.through_unknown_m {
        choices += &format!("; planner.allow_unknown gives a route of {length_m:.0} m");
    }
    tr!(lang, "{what} is in the way{choices}", "挡路的是{what}")
}

fn round_started(lang: Lang, name: &str, number: usize, stops: usize) -> String {
    let quoted = quoted(name);
    match number {
        1 => tr!(
            lang,
            "Starting the round {quoted}, of {stops} stops",
            "线路 {name}：从第 1/{stops} 站开始"
        ),
        _ => tr!(
            lang,
            "Resuming the round {quoted} at stop {number} of {stops}",
            "线路 {name}：从第 {number}/{stops} 站开始"
        ),
    }
}

fn round_ended(lang: Lang, report: &RoundReport) -> String {
    let end = lang.pick(match report.finished {
        true => Text("is finished", "已完成"),
        false => Text("was interrupted, and can be resumed", "已中断，可以继续"),
    });
    let (name, visited, skipped) = (&report.name, report.visited, report.skipped.len());
    let quoted = quoted(name);
    let mut lines = tr!(
        lang,
        "The round {quoted} {end}: {visited} visited, {skipped} skipped",
        "线路 {name} {end}：完成 {visited} 站，跳过 {skipped} 站"
    );
    for (item, count) in &report.gathered {
        lines += &tr!(
            lang,
            "\n  gathered {item} at {count} of them",
            "\n  在 {count} 站采集到 {item}"
        );
    }
    for stop in &report.skipped {
        let (number, name, why) = (stop.index + 1, &stop.name, why_skipped(lang, stop));
        lines += &tr!(
            lang,
            "\n  stop {number}, {name}: {why}",
            "\n  第 {number} 站 {name}：{why}"
        );
    }
    lines
}

fn why_skipped(lang: Lang, stop: &SkippedStop) -> String {
    let mut why = reason(lang, stop.reason).to_owned();
    if let Some(metres) = stop.missed_by_m {
        why += &tr!(lang, " Missed by {metres:.0} m.", "差 {metres:.0} 米。");
    }
    let advice = || advice(lang, stop.reason).map(str::to_owned);
    match stop
        .remedy
        .as_ref()
        .map(|it| remedy(lang, it))
        .or_else(advice)
    {
        Some(help) => tr!(lang, "{why} {help}", "{why}{help}"),
        None => why,
    }
}

/// What to change, as a sentence.
pub(crate) fn remedy(lang: Lang, remedy: &Remedy) -> String {
    match remedy {
        Remedy::RemoveKeepOut => tr!(
            lang,
            "Remove the keep-out that is in the way.",
            "请删除挡路的禁区。"
        ),
        Remedy::UnlockTeleport { name } => tr!(
            lang,
            "Unlock the teleport point {name} in the game, and then with `teleport unlock`.",
            "请先在游戏中解锁传送点 {name}，再用 `teleport unlock` 标为已解锁。"
        ),
        Remedy::Reach { reach_m } => tr!(
            lang,
            "Set the round's reach_m to {reach_m}.",
            "请把线路的探索距离调到 {reach_m} 米。"
        ),
        Remedy::AllowUnknown => tr!(
            lang,
            "Set planner.allow_unknown = true.",
            "请允许穿越未知区域：`planner.allow_unknown = true`。"
        ),
    }
}
