//! What is wrong with a recording or a line into the bridge, and what `replay` and `report` print.

use std::path::Path;

use super::Counted;
use crate::files::ParserMessage;
use crate::files::limits::RECORDING_TICKS;
use crate::say::{Lang, Say};
use crate::store::record::fault::{InOneLine, LineFault, RecordingFault};

says! { RecordingFault:
    NotOne =>
        "it is not a recording, or is cut off in its first line; make one with --record",
        "这不是记录文件，或第一行就不完整；请用 --record 生成";
    InHeader(cause) => "its header: {cause}", "文件头：{cause}";
    ImplausibleTrip => "its header has a goal, a rack or a measurement that no trip can have", "文件头中的目标、滑索架或测量值不合理";
    TooManyTicks => "it has more than {RECORDING_TICKS} ticks", "超过了 {RECORDING_TICKS} 帧";
    Full => "a recording holds at most {RECORDING_TICKS} ticks", "一份记录最多容纳 {RECORDING_TICKS} 帧";
    GoalOutOfRange => "its new goal lies beyond any map", "新目标超出了地图范围";
    TooManyCells { most } => "its grids have more than {most} cells in all", "其中的网格总共超过 {most} 格";
    BadRacks => "its racks are too many, or lie beyond any map", "滑索架太多，或位置超出地图范围";
    BadTeleports => "its teleport points are too many, or are damaged", "传送点太多，或已损坏";
    BadLearnedCells => "its learned cells lie outside its grid", "已学格子在网格之外";
    TerrainGone(path) =>
        "it was recorded on the terrain {path}, which is gone or cannot be read; {}",
        "它是在地形 {path} 上记录的，而该地形已不存在或无法读取；{}", PUT_BACK;
    TerrainChanged(path) =>
        "it was recorded on the terrain {path}, which has changed since; {}",
        "它是在地形 {path} 上记录的，而该地形之后被改动过；{}", PUT_BACK;
    DamagedGrid { name, cause } => "its grid {name} is damaged: {cause}", "其中的网格 {name} 已损坏：{cause}";
    NoGrid => "it is neither packed nor named", "既没有内嵌，也没有给出文件名";
    WrongHash => "it does not match its hash", "与其哈希值不符";
}

says! { LineFault:
    Unreadable(error) => "cannot read it: {error}", "无法读取：{error}";
    TooLong { limit } => "it is longer than {} MiB", "长度超过 {} MiB", *limit >> 20;
    NotJson(cause) => "{cause}; {}", "{cause}；{}", SHAPE;
    NotAnObject => "it is not an object; {}", "这不是对象；{}", SHAPE;
    PartNotAnObject(part) => "{part} must be an object or null", "{part} 必须是对象或 null";
    TimeFalls { from, to } => "t goes back from {from} to {to}; the clock must never fall", "t 从 {from} 退回到 {to}；时钟不能倒退";
    OutOfRange { name, value, limit } =>
        "{name} is {}, but it must be within ±{}", "{name} 是 {}，但必须在 ±{} 以内",
        format!("{:e}", *value), format!("{:e}", *limit);
}

/// The parser saw the line alone, so its own count of lines is left out.
impl Say for InOneLine {
    fn say(&self, lang: Lang) -> String {
        let (error, column) = (&self.0, self.0.column());
        let text = error.to_string();
        match (
            lang,
            text.strip_suffix(&format!(" at line 1 column {column}")),
        ) {
            (_, None) => error.say(lang),
            (Lang::Zh, _) if error.is_eof() => "JSON 没有写完，到这一行就结束了".into(),
            (Lang::Zh, _) if error.is_syntax() => format!("这一行第 {column} 列不符合 JSON 的语法"),
            (_, Some(what)) => ParserMessage(format!("{what} at column {column}")).say(lang),
        }
    }
}

impl Say for base64::DecodeError {
    fn say(&self, lang: Lang) -> String {
        tr!(lang, "{}", "Base64 有误（{}）", self.to_string())
    }
}

texts! {
    PUT_BACK => "put that file back as it was, there or beside the recording", "请把原来的文件放回原处，或放在记录旁边";
    SHAPE =>
        r#"send one object a line, in UTF-8, such as {"t": 0.05, "pose": null}"#,
        r#"请用 UTF-8 每行发送一个对象，例如 {"t": 0.05, "pose": null}"#;
    NEEDS_TERMINAL => "showing a recording needs a terminal; without one, add --check", "播放记录需要终端；没有终端时请加上 --check";
    STOPS_EARLY => " The recording stops before the trip's end.", "记录在行程结束前就中断了。";
    RECORDING => "recording", "份记录";
    FRAME => "frame", "张画面";
    GAME_FRAMES => "The game's frames", "游戏画面";
    A_RECORDING => "A recording", "一份记录";
    SCREENSHOTS_ARE_WHOLE =>
        "Your own screenshots are in it whole, but for the account id.",
        "你提供的截图只涂黑了账号 ID，其余保持原样。";
}

sentences! {
    all_same(ticks: usize, end: Option<super::Text>) => "All {ticks} ticks come out the same.{end}", "全部 {ticks} 帧的结果一致。{end}";
    tick_differs(tick: usize, ticks: usize, written_by: &str, recorded: String, replayed: String) =>
        "Tick {tick} of {ticks} differs.\n  recorded by {written_by}: {recorded}\n  replayed by {}: {replayed}",
        "第 {tick} 帧（共 {ticks} 帧）不一致。\n  由 {written_by} 记录：{recorded}\n  由 {} 回放：{replayed}",
        env!("CARGO_PKG_VERSION");
    wrote_report(file: &Path, recordings: Counted, frames: Counted) =>
        "Wrote {file}: doctor's results, the settings, {recordings} and {frames}.",
        "已写入 {file}：doctor 的结果、设置、{recordings}和 {frames}。";
    also_holds(terrain: &str) => "It also holds {terrain}, which a replay needs.", "其中还有回放所需的 {terrain}。";
    left_out(what: String) => "Left out. {what}", "未包含：{what}";
}
