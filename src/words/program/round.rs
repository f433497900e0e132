//! A round as the console shows it: its stops, and its summary.

texts! {
    AT_THE_STOP => "At the stop", "已到站";
    FINISHED => "Round finished", "线路已跑完";
    INTERRUPTED => "Round interrupted", "线路已中断";
}

sentences! {
    title(name: &str) => "Round {name}", "线路 {name}";
    stop_of(name: &str, number: usize, count: usize) =>
        "{name}: stop {number} of {count}", "{name}：第 {number}/{count} 站";
    lap(number: u64) => ", lap {number}", "，第 {number} 圈";
    waiting_for(time: &str) => ", waiting {time}", "，等待 {time}";
    left(distance: &str, time: &str) => "{distance} · {time} left", "还剩 {distance} · {time}";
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
