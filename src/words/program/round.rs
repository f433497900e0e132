//! A round as the console shows it: its stops, and its summary.

use super::Lang;

texts! {
    DAY_FINISHED => "All done", "采集完成";
    DAY_STOPPED => "Stopped", "采集已停止";
    DAY_GOES_ON => "The same command goes on from here.", "再次输入同一条命令即可从这里继续。";
    AT_THE_STOP => "At the stop", "已到站";
    FINISHED => "Round finished", "线路已跑完";
    OVER => "The round is over", "线路已结束";
    INTERRUPTED => "Round interrupted", "线路已中断";
}

sentences! {
    title(name: &str) => "Round {name}", "线路 {name}";
    stop_of(name: &str, number: usize, count: usize) =>
        "{name}: stop {number} of {count}", "{name}：第 {number}/{count} 站";
    lap(number: u64) => ", lap {number}", "，第 {number} 圈";
    waiting_for(time: &str) => ", waiting {time}", "，等待 {time}";
    left(distance: &str, time: &str) => "{distance} · {time} left", "还剩 {distance} · {time}";
    stops_left(count: usize, time: &str) => "{count} to go · {time} left", "还剩 {count} 站 · {time}";
    took(name: &str, visited: usize, time: &str) => "{name}: {visited} visited in {time}", "{name}：完成 {visited} 站，用时 {time}";
    given_up(name: &str, why: &str) => "{name} was not finished. {why}", "{name} 没有跑完。{why}";
    counts(name: &str, visited: usize, skipped: usize) =>
        "{name}: {visited} visited, {skipped} skipped", "{name}：完成 {visited} 站，跳过 {skipped} 站";
    goes_on(command: &str) => "\"{command}\" goes on from here.", "输入“{command}”可从这里继续。";
    retry(count: usize) => "retry the {count} skipped", "重试跳过的 {count} 站";
    retry_across(count: usize) =>
        "retry {count}, across unknown ground", "穿越未知区域，重试跳过的 {count} 站";
    try_typing(line: &str) => "try: {line}", "可输入：{line}";
    kept_out(line: &str) => "a keep-out is in the way: {line}", "有禁区挡路：{line}";
    lists_them(key: &str) => "{key} lists them", "按 {key} 查看";
    recording(stops: usize) => "● REC {stops}", "● 录制 {stops}";
    recording_keys(mark: &str, end: &str) =>
        "Recording a round. {mark} marks a stop, and {end} ends it.",
        "正在录制线路。{mark} 标记一站，{end} 结束录制。";
    short_by(metres: f64) => "{metres:.0} m short", "差 {metres:.0} 米";
}

/// The stops at which nothing was seen to be gathered, by kind, leaving out a kind that has none.
pub(crate) fn misses(lang: Lang, pressed: usize, empty: usize, skipped: usize) -> Vec<String> {
    let parts = [
        (
            pressed,
            tr!(lang, "{pressed} unconfirmed", "未确认 {pressed}"),
        ),
        (empty, tr!(lang, "{empty} empty", "扑空 {empty}")),
        (skipped, tr!(lang, "{skipped} skipped", "跳过 {skipped}")),
    ];
    parts
        .into_iter()
        .filter(|it| it.0 > 0)
        .map(|it| it.1)
        .collect()
}
