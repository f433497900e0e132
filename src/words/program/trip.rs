//! The trip panel: what is happening and why.

use std::path::Path;

use super::{Lang, Text, sync_reason};
use crate::geo::{Point, Spot};
use crate::grid::terrain::LinkKind;
use crate::nav::{Cover, GatherPhase, State, Status, ZipPhase};

texts! {
    READY => "Ready", "就绪";
    TYPE => "Type ", "输入 ";
    ANY_POINT =>
        "Any X, Z will do, or a click on the map.", "任意坐标 X, Z 都可以，也可以点击地图。";
    PAUSED => "Paused", "已暂停";
    BRING_TO_FRONT =>
        "Bring the game to the front with no menu open, and the trip goes on.",
        "把游戏切到前台并关闭菜单，行程就会继续。";
    ON_THE_WAY => "On the way", "行进中";
    PLANNING => "Planning", "规划中";
    GATHERING => "Gathering", "采集中";
    ZIP_LINE => "Zip line", "滑索";
    CALIBRATING => "Calibrating", "校准中";
    STUCK => "Stuck", "卡住了";
    WAITING => "Waiting", "等待中";
    TELEPORT => "Teleport", "传送";
    AWAITING_TELEPORT => "Waiting for a teleport", "正在等待传送";
    PREVIEW => "Preview", "预览";
    NO_ROUTE => "No route", "没有路线";
    REPLAY_HINT => "\"replay\" shows the trip again.", "输入“回放”可重看这次行程。";
}

sentences! {
    hotkeys(pause: &str, stop: &str) =>
        "In the game, {pause} pauses and {stop} stops.",
        "在游戏中按 {pause} 暂停，按 {stop} 停止。";
    hotkey_in_use(setting: &str, key: &str) =>
        "The game uses {key} too, so pressing it may open a menu. Set {setting} to a key that is not in input.game_keys.",
        "游戏也使用 {key}，按下它可能会打开菜单。请把 {setting} 改为游戏不用的键（见 `input.game_keys`）。";
    type_a_target(key: &str) =>
        "Type a target as X, Z and press {key}.", "输入目标坐标 X, Z，然后按 {key}。";
    gather_hint(command: &str) => "Type {command} to choose what to gather.", "输入{command}可选择要采集的物品。";
    lists_hint(key: &str) =>
        "{key} lists the places, rounds and maps.", "按 {key} 列出地点、线路和地图。";
    teleport_to(name: &str) => "Teleport to {name}", "请传送到 {name}";
    teleport_how(at: Point) =>
        "Open the game's map and teleport to the point at {at}. The trip then goes on by itself.",
        "请打开游戏地图，传送到位于 {at} 的传送点，之后行程会自动继续。";
    and_press(key: &str) => " and press {key}.", " 然后按 {key}。";
    released(key: &str) =>
        "Every key is released. {key} resumes.", "所有按键已松开。按 {key} 继续。";
    focus_lost(key: &str, hotkey: &str) =>
        "The game lost the focus. {key} here, or {hotkey} in the game, resumes.",
        "游戏失去了焦点。在这里按 {key}，或在游戏中按 {hotkey} 继续。";
    progress(done_m: f64, total_m: f64, left: &str) =>
        " {done_m:.0} m of {total_m:.0} m · {left} left",
        " {done_m:.0}/{total_m:.0} 米 · 还需 {left}";
    last_stops(stops: &str) => "Calibrations: {stops}", "最近校准：{stops}";
    covered(metres: f64, time: &str) =>
        "{metres:.0} m in {time}", "走了 {metres:.0} 米，用时 {time}";
    ending_at(at: Spot) => ", ending at {at}", "，停在 {at}";
    recorded_in(path: &Path) => "Recorded in {path}", "记录文件：{path}";
    preview_to(goal: Spot, journey: &str) => "To {goal}: {journey}", "到 {goal}：{journey}";
    nothing_walked(key: &str) =>
        "Nothing is walked. {key} turns plan-only off.", "不会行走。按 {key} 关闭仅规划。";
    in_the_way(what: &str) => "In the way: {what}", "挡路的是{what}";
    located(at: Point) => " at {at}", "，位于 {at}";
    off_the_map(min: Point, max: Point) =>
        "It is off the map, which spans {min} to {max}",
        "目标在地图之外；地图范围是 {min} 到 {max}";
    go_nearest(nearest: Spot, short_m: f64) =>
        "go to {nearest}, {short_m:.0} m short", "前往最近点 {nearest}（差 {short_m:.0} 米）";
    cross_unknown(metres: f64) =>
        "cross unknown ground, {metres:.0} m in all", "穿越未知区域，全程 {metres:.0} 米";
}

/// What this tick is about.
pub(crate) fn doing(lang: Lang, trip: &Status) -> String {
    if let Some(reason) = trip.sync_reason {
        return tr!(
            lang,
            "Standing still to fix the position: {}",
            "停下校准位置：{}",
            sync_reason(lang, reason)
        );
    }
    if let Some(phase) = trip.zip_phase {
        return zip_phase(lang, phase).to_owned();
    }
    let text = match trip.state {
        _ if trip.paused => PAUSED,
        _ if trip.cover == Some(Cover::Page) => Text("Closing a page", "正在关闭弹出的页面"),
        _ if matches!(trip.cover, Some(Cover::Loading | Cover::Black)) => {
            Text("Waiting for the world to come back", "等待画面恢复")
        }
        State::Walk | State::Wait if let Some(phase) = trip.gather_phase => match phase {
            GatherPhase::Looking => Text("Waiting for the item's prompt", "等待采集提示"),
            GatherPhase::Searching => Text("Looking round for the item", "正在附近寻找采集物"),
            GatherPhase::Taking => Text("Taking the item", "正在采集"),
            GatherPhase::Striking => Text("Striking the ore", "正在敲击矿石"),
            GatherPhase::AwaitingDrops => Text("Waiting for the drops", "等待拾取掉落物"),
        },
        State::Walk | State::Wait if let Some(link) = trip.link => match link.kind {
            LinkKind::Passage { .. } => Text("Going along a link", "沿连接前进"),
            LinkKind::Lift { .. } => Text("Taking a lift", "乘坐升降索"),
            LinkKind::Door => Text("Going through a door", "正在穿过门"),
            LinkKind::Ladder { .. } => Text("On a ladder", "正在爬梯子"),
        },
        State::WaitPose => Text(
            "Waiting to see where the character is",
            "等待获得角色的位置",
        ),
        State::WaitAnchor => Text(
            "Waiting for the position to be tied to the world",
            "等待位置与世界坐标对上",
        ),
        State::WaitTrust => Text(
            "Waiting until the position can be trusted",
            "等待重新确认位置",
        ),
        State::WaitOdom => Text(
            "Waiting for the minimap to be tracked",
            "等待跟上小地图的移动",
        ),
        State::WaitHeading => Text("Waiting for the arrow to be readable", "等待读出箭头朝向"),
        State::Plan | State::Replan => Text("Looking for a route", "正在寻找路线"),
        State::Stuck => Text(
            "Getting nowhere; trying to work free",
            "无法前进，正在尝试脱困",
        ),
        State::Wait | State::Done => Text("Letting the character settle", "等待角色停稳"),
        _ => {
            let last = trip
                .route
                .as_ref()
                .map_or(0, |route| route.waypoints.len().saturating_sub(1));
            let gait = lang.pick(if trip.sprinting {
                Text("Sprinting", "冲刺")
            } else {
                Text("Running", "跑步")
            });
            let next = trip.next_waypoint.min(last);
            return tr!(
                lang,
                "{gait} to waypoint {next} of {last}",
                "{gait}前往第 {next}/{last} 个途经点"
            );
        }
    };
    lang.pick(text).to_owned()
}

fn zip_phase(lang: Lang, phase: ZipPhase) -> &'static str {
    lang.pick(match phase {
        ZipPhase::Approaching => Text("Walking up to the rack", "正在走近滑索架"),
        ZipPhase::Searching => Text(
            "Searching for the prompt to board",
            "正在寻找登上滑索架的提示",
        ),
        ZipPhase::Boarding => Text("Boarding the rack", "正在登上滑索架"),
        ZipPhase::BackingOff => Text("Backing off to try again", "正在后退，准备重试"),
        ZipPhase::Aiming => Text("Aiming at the next rack", "正在瞄准下一个滑索架"),
        ZipPhase::Moving => Text("Riding to the next rack", "正在滑向下一个滑索架"),
        ZipPhase::WaitingTemplate => Text(
            "At the rack, waiting for its hint",
            "已到滑索架，等待提示出现",
        ),
        ZipPhase::Dismounting => Text("Getting down from the rack", "正在离开滑索架"),
    })
}
