//! The lists that open in the picker.

use super::{Lang, Text, duration, round};
use crate::store::history::Tally;

texts! {
    GATHER => "Gather", "采集";
    HISTORY => "History", "历史";
    PLACES => "Places", "地点";
    ROUNDS => "Rounds", "线路";
    TELEPORTS => "Teleports", "传送点";
    KEEP_OUTS => "Keep-outs", "禁区";
    MAPS => "Maps", "地图";
    RECORDINGS => "Replays", "回放";
    SKIPPED => "Skipped", "已跳过";
    FILTER => " find› ", " 筛选› ";
    FILTER_HINT => "type to filter", "输入文字即可筛选";
    NO_MATCH => "Nothing here matches.", "没有匹配的项。";
    NO_PLACES =>
        "None yet. \"place add NAME\" names where you stand.",
        "还没有地点。输入“地点 添加 名称”可为当前位置命名。";
    NO_ROUNDS =>
        "None yet. \"round add NAME PLACE\" begins one.",
        "还没有线路。输入“线路 添加 名称 地点”可新建。";
    NO_TELEPORTS =>
        "None on this map. `gridpilot setup` says where to get them, and takes them in.",
        "本地图还没有传送点。`gridpilot setup` 会说明从哪里获取，并将其导入。";
    NO_KEEP_OUTS =>
        "None yet. \"keep-out rect\" draws one.", "还没有禁区。输入“禁区 矩形”可以画一个。";
    NO_RECORDINGS => "No trip has been recorded yet.", "还没有记录过行程。";
    NO_ITEMS => "None is known. `gridpilot setup` takes them from MaaEnd and ok-end-field.",
        "还不知道任何物品的位置。`gridpilot setup` 可从 MaaEnd 和 ok-end-field 导入。";
    NO_HISTORY => "Nothing has been run lately.", "最近没有采集记录。";
    NO_STOPS => "It has no stops.", "还没有任何一站。";
    NONE_SKIPPED => "No stop was skipped.", "没有跳过任何一站。";
    BUILT_IN => "built in", "内置";
    IN_USE => "in use", "使用中";
    LOCKED => "locked", "已锁定";
    ONLY_PASSED => "no key, no wait", "不按键，不等待";
    LOOPS => "loops", "循环";
    UNREADABLE => "cannot be read", "无法读取";
    UNFINISHED => "unfinished", "未结束";
}

// What a key does to a row.
texts! {
    GO => "go", "前往";
    GATHER_THEM => "gather", "开始采集";
    TICK => "tick several", "多选";
    OPEN => "open", "打开";
    LOOK => "look", "查看";
    RUN => "run", "开始";
    OPEN_ITS_MAP => "open its map", "打开其地图";
    STOPS => "stops", "各站";
    SET => "set", "设置";
    MAKE_A_ROUND => "make a round", "组成线路";
    REMOVE => "remove", "删除";
    LOCK => "lock", "锁定";
    UNLOCK => "unlock", "解锁";
    PLAY => "play", "播放";
    PUT_RIGHT => "put right", "处理";
    OTHER_LISTS => "lists", "切换列表";
}

sentences! {
    several(count: usize, nearest: &str) => "{count} places · {nearest}", "{count} 处 · {nearest}";
    ready(ready: usize, spots: usize) => "{ready} of {spots} ready", "可采 {ready}/{spots} 处";
    keeps_failing(times: usize, map: &str) => "{times} times in a row · {map}", "连续 {times} 次没采到 · {map}";
    reach(metres: f64) => "reach {metres} m", "探索 {metres} 米";
    radius(metres: f64) => "within {metres} m", "半径 {metres} 米";
    wait(seconds: f64) => "wait {seconds} s", "等待 {seconds} 秒";
    ago(time: &str) => "{time} ago", "{time}前";
    rectangle(number: usize, width_m: f64, depth_m: f64) =>
        "#{number} rectangle, {width_m:.0} by {depth_m:.0} m", "#{number} 矩形，{width_m:.0}×{depth_m:.0} 米";
    circle(number: usize, radius_m: f64) =>
        "#{number} circle, radius {radius_m:.1} m", "#{number} 圆形，半径 {radius_m:.1} 米";
    heights(low: f64, high: f64) => "y {low:.1} to {high:.1}", "高度 {low:.1} 到 {high:.1}";
}

pub(crate) fn stops(lang: Lang, count: usize) -> String {
    match count {
        1 => tr!(lang, "1 stop", "1 站"),
        _ => tr!(lang, "{count} stops", "{count} 站"),
    }
}

/// Nothing, if none is.
pub(crate) fn ticked(lang: Lang, names: &[String]) -> String {
    match names.join(lang.pick(Text(", ", "、"))) {
        names if names.is_empty() => names,
        names => tr!(lang, "Ticked: {names}", "已选：{names}"),
    }
}

pub(crate) fn tally(lang: Lang, tally: &Tally) -> String {
    let got = tr!(
        lang,
        "{} gathered",
        "采到 {}",
        tally.gathered + tally.pressed
    );
    let misses = round::misses(lang, tally.pressed, tally.nothing_there, tally.skipped);
    [vec![got], misses, vec![duration(lang, tally.time_s)]]
        .concat()
        .join(" · ")
}
