//! A day's gathering, its history, and what the player is told from afar.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::{
    Counted, Lang, MapName, Text, duration, event_line, reason, rough_time, store_commands,
};
use crate::files::quoted;
use crate::geo::Point;
use crate::runtime::{DayFault, DayOutline, DayReport, Gatherable, Notice};
use crate::say::Say;
use crate::store::history::{DamagedLines, FailingSpot, LastRun, Tally};

says! { DayFault:
    NothingAsked => "name at least one", "请至少给出一个名称";
    NoSuchItem { name, nearest } =>
        "no item is called {}{nearest}; `gridpilot gather` lists them",
        "没有叫 {} 的物品{nearest}；`gridpilot gather` 会列出所有物品", quoted(&name);
    NowhereKnown(item) =>
        "no spot of {item} is known; `gridpilot setup` takes them from MaaEnd and ok-end-field",
        "还不知道 {item} 在哪里；`gridpilot setup` 可从 MaaEnd 和 ok-end-field 导入";
    NotOnMap { item, map as MapName } =>
        "no spot of {item} is known on {map}; leave out --map and --grid to look on every map",
        "{map} 上没有已知的 {item}；去掉 --map 和 --grid 即可在所有地图上寻找";
    TooManyStops { count, limit } =>
        "{count} spots on one map is past the limit of {limit}; name fewer items",
        "一张地图上有 {count} 个采集点，超过了上限 {limit}；请少选几种物品";
    NotATime => "give a time of day, such as 7:30 or 21:00", "请给出时刻，例如 7:30 或 21:00";
}

impl Say for DamagedLines {
    fn say(&self, lang: Lang) -> String {
        let Self { count, first } = *self;
        tr!(
            lang,
            "{count} of its lines cannot be read and are left out, the first being line {first}",
            "有 {count} 行无法读取，已略过；第一处在第 {first} 行"
        )
    }
}

impl Say for Notice {
    fn say(&self, lang: Lang) -> String {
        let news = event_line(lang, &self.event);
        match self.is_rehearsal {
            true => tr!(lang, "On the simulator: {news}", "（模拟器）{news}"),
            false => news,
        }
    }
}

texts! {
    PLANNING => "Planning the day", "正在规划";
    PLANNING_ORDER => "Putting the stops in order", "正在排序";
    NO_ITEMS =>
        "No item is known to be anywhere; `gridpilot setup` takes them from MaaEnd and ok-end-field",
        "还不知道任何物品的位置；`gridpilot setup` 可从 MaaEnd 和 ok-end-field 导入";
    NAME_ITEMS => "Name some, as in `gridpilot gather ITEM ITEM --live`.", "请给出物品名，例如 `gridpilot gather 物品 物品 --live`。";
    WHICH_ITEMS => "Which? Give their numbers or names, or nothing to leave.", "采集哪些？请输入编号或名称；直接回车则退出。";
    ITEM_COLUMNS => "|Item||Ready|Known|Maps", "|物品||可采集|已知|地图";
    HISTORY_COLUMNS => "Day|Item|Gathered|Pressed|Empty|Skipped|Time", "日期|物品|采到|只按了键|没有东西|跳过|用时";
    ALL_STOPS => "all stops", "合计";
    NO_HISTORY => "Nothing has been run in the game; --simulator shows the rehearsals", "还没有在游戏里跑过；--simulator 可查看模拟器上的记录";
    NO_REHEARSALS => "Nothing has been run on the simulator", "还没有在模拟器上跑过";
    KEEP_FAILING => "Spots that keep failing:", "反复失败的采集点：";
    VISIT => "visit", "条记录";
}

sentences! {
    earlier_days(count: usize) => "{count} earlier days are left out; --days shows more", "更早的 {count} 天未显示；可用 --days 查看";
    and_more(count: usize) => "  and {count} more", "  还有 {count} 处";
}

pub(super) fn planned(lang: Lang, outline: &DayOutline) -> String {
    let (stops, time) = (
        Counted(outline.stops, store_commands::STOP).say(lang),
        rough_time(lang, outline.eta_s),
    );
    let (number, rounds) = (outline.first_round + 1, outline.rounds);
    let mut line = match (rounds, number) {
        (0, _) => tr!(
            lang,
            "There is nothing to gather now.",
            "现在没有可采集的东西。"
        ),
        (1, _) => tr!(
            lang,
            "{stops}, in about {time}.",
            "共 {stops}，约需 {time}。"
        ),
        (_, 1) => tr!(
            lang,
            "{stops} of {rounds} rounds, in about {time}.",
            "{rounds} 条线路共 {stops}，约需 {time}。"
        ),
        _ => tr!(
            lang,
            "Resuming at round {number} of {rounds}: {stops}, in about {time}.",
            "从第 {number}/{rounds} 条线路继续：还有 {stops}，约需 {time}。"
        ),
    };
    if let Some(ready_s) = outline.next_ready_s {
        let (count, time) = (outline.regrowing, rough_time(lang, ready_s));
        line += &tr!(
            lang,
            " {count} have yet to regrow; the first is ready in {time}.",
            "有 {count} 处还没长好，最早的还要 {time}。"
        );
    }
    if outline.unreachable > 0 {
        line += &tr!(
            lang,
            " No route leads to {} more.",
            "另有 {} 处没有路可去。",
            outline.unreachable
        );
    }
    line
}

/// `荞花 ×12, 柑实 ×3`.
pub(crate) fn haul(lang: Lang, counts: &BTreeMap<String, usize>) -> String {
    let each = counts
        .iter()
        .map(|(item, count)| format!("{item} ×{count}"));
    Vec::from_iter(each).join(lang.pick(Text(", ", "、")))
}

pub(super) fn ended(lang: Lang, report: &DayReport) -> String {
    let end = lang.pick(match (report.finished, report.given_up.is_empty()) {
        (true, true) => Text("Finished", "已完成"),
        (true, false) => Text("Gave up on some or all of", "未能跑完"),
        (false, _) => Text("Stopped", "已停止"),
    });
    let (name, time) = (quoted(&report.name), duration(lang, report.time_s));
    let (visited, empty, skipped) = (report.visited, report.nothing_there, report.skipped);
    let mut line = tr!(
        lang,
        "{end} {name} after {time}: {visited} visited, {empty} of them empty, and {skipped} skipped.",
        "{end} {name}，用时 {time}：完成 {visited} 站，其中 {empty} 站没有东西；跳过 {skipped} 站。"
    );
    if !report.gathered.is_empty() {
        line += &tr!(
            lang,
            " Gathered {}.",
            "采到 {}。",
            haul(lang, &report.gathered)
        );
    }
    if !report.pressed.is_empty() {
        line += &tr!(
            lang,
            " Pressed for, but not seen: {}.",
            "按了键但无法确认：{}。",
            haul(lang, &report.pressed)
        );
    }
    for round in &report.given_up {
        let why = round.reason.map_or("", |it| reason(lang, it));
        line += tr!(
            lang,
            "\n  {} was not finished. {why}",
            "\n  {} 没有跑完。{why}",
            quoted(&round.name)
        )
        .trim_end();
    }
    line
}

/// What follows a round in a list.
pub(crate) fn last_run(lang: Lang, run: &LastRun) -> String {
    let ago = rough_time(
        lang,
        Timestamp::now().duration_since(run.time).as_secs_f64(),
    );
    let end = lang.pick(match run.finished {
        true => Text("finished", "跑完"),
        false => Text("interrupted", "中断"),
    });
    let LastRun {
        visited,
        gathered,
        skipped,
        ..
    } = *run;
    tr!(
        lang,
        "{end} {ago} ago: {visited} visited, {gathered} gathered, {skipped} skipped",
        "{ago}前{end}：完成 {visited} 站，采到 {gathered} 处，跳过 {skipped} 站"
    )
}

pub(crate) fn rehearsed(lang: Lang, run: &LastRun) -> String {
    tr!(
        lang,
        "on the simulator, {}",
        "模拟器上 {}",
        last_run(lang, run)
    )
}

/// Under [`ITEM_COLUMNS`].
pub(crate) fn item_row(lang: Lang, number: usize, item: &Gatherable) -> Vec<String> {
    let maps = Vec::from_iter(item.maps.iter().map(|id| super::map_name(lang, id)));
    let english = Some(&item.english).filter(|it| **it != item.item);
    vec![
        number.to_string(),
        item.item.clone(),
        english.cloned().unwrap_or_default(),
        item.ready.to_string(),
        item.spots.to_string(),
        maps.join(lang.pick(Text(", ", "、"))),
    ]
}

/// Under [`HISTORY_COLUMNS`].
pub(crate) fn tally_row(lang: Lang, day: &str, item: &str, tally: &Tally) -> Vec<String> {
    let counts = [
        tally.gathered,
        tally.pressed,
        tally.nothing_there,
        tally.skipped,
    ];
    let cells = [day.into(), item.into()]
        .into_iter()
        .chain(counts.map(|it| it.to_string()));
    cells.chain([duration(lang, tally.time_s)]).collect()
}

pub(crate) fn failing(lang: Lang, spot: &FailingSpot) -> String {
    let why = spot.skipped.unwrap_or(crate::nav::Reason::NothingThere);
    let (item, map, why) = (
        spot.item.as_deref().unwrap_or("-"),
        MapName(&spot.map),
        reason(lang, why),
    );
    let (at, times): (Point, _) = (spot.at, spot.times);
    tr!(
        lang,
        "  {item} at {at} on {}, {times} times in a row. {why}",
        "  {item}，{} {at}，连续 {times} 次。{why}",
        map
    )
}
