//! The typed commands: how each is written, and what it does.

use super::{Lang, Text};

/// One command. Its two names have as many words as each other, and so have its arguments.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wording {
    pub name: Text,
    pub arguments: Text,
    pub help: Text,
}

impl Wording {
    pub fn usage(self, lang: Lang) -> String {
        let usage = format!("{} {}", lang.pick(self.name), lang.pick(self.arguments));
        usage.trim_end().to_owned()
    }
}

/// The Chinese words that are read as another: as they were once typed, and as they are now.
pub(crate) const FORMER_WORDS: [(&str, &str); 1] = [("巡回", "线路")];

/// A [`Wording`] for each row: the name, arguments and help in English, and then in Chinese.
macro_rules! wordings {
    ($($command:ident => $name:literal $arguments:literal $help:literal,
        $zh_name:literal $zh_arguments:literal $zh_help:literal;)+) => {
        $(pub(crate) const $command: Wording = Wording {
            name: Text($name, $zh_name),
            arguments: Text($arguments, $zh_arguments),
            help: Text($help, $zh_help),
        };)+
    };
}

texts! {
    TOPIC_TRIPS => "Commands: trips", "命令：行程";
    TOPIC_PLACES => "Commands: places", "命令：地点";
    TOPIC_ROUNDS => "Commands: gathering and rounds", "命令：采集和线路";
    TOPIC_MAP => "Commands: the map", "命令：地图";
    TOPIC_SIMULATOR => "Commands: the simulator", "命令：模拟器";
    TOPIC_CONSOLE => "Commands: the console", "命令：控制台";
}

// The fixed words among the arguments.
texts! {
    ON => "on", "开";
    OFF => "off", "关";
    AT => "at", "在";
    FREE => "free", "通行";
    BLOCKED => "blocked", "阻挡";
    ERASE => "erase", "擦除";
    USUAL => "usual", "常规";
    RANDOM => "random", "随机";
    ENGLISH => "en", "英文";
    CHINESE => "zh", "中文";
    KEY => "key", "按键";
    PRESSES => "presses", "次数";
    WAIT => "wait", "等待";
    RADIUS => "radius", "半径";
    NONE => "none", "无";
    ALL => "all", "全部";
    ITEM => "gather", "采集";
}

wordings! {
    GO => "go" "TARGET" "Go to a point or a place",
        "前往" "目标" "前往某个坐标或地点";
    PAUSE => "pause" "" "Release every key and wait",
        "暂停" "" "松开所有按键并等待";
    RESUME => "resume" "" "Go on",
        "继续" "" "继续行程或线路";
    STOP => "stop" "" "End the trip or round",
        "停止" "" "结束行程或线路";
    PLAN => "plan" "[on|off]" "Only show routes; walk none",
        "仅规划" "[开|关]" "只显示路线，不行走";
    UNKNOWN => "unknown" "[on|off]" "Let routes cross unknown ground",
        "未知区域" "[开|关]" "允许路线穿过未知区域";
    NEAREST => "nearest" "" "With no route: go as near as can be",
        "最近点" "" "没有路线时：前往最近的可达点";
    CROSS => "cross" "" "With no route: cross unknown ground once",
        "穿越" "" "没有路线时：本次穿越未知区域";

    PLACE_ADD => "place add" "NAME [at X,Z]" "Name a point, or where you stand",
        "地点 添加" "名称 [在 X,Z]" "为某个坐标或当前位置命名";
    PLACE_IMPORT => "place import" "FILE [ITEM] [COUNT]" "Read a CSV or summary.json; keep the nearest COUNT",
        "地点 导入" "文件 [物品] [个数]" "导入 CSV 或 summary.json，可只取最近的几个";
    PLACE_LIST => "place list" "" "The places on this map",
        "地点 列表" "" "列出本地图的地点";
    PLACE_REMOVE => "place remove" "PLACE" "Forget a place; ore* is all that begin so",
        "地点 删除" "地点" "删除地点；“矿*”表示所有以“矿”开头的";
    TELEPORT_LIST => "teleport list" "" "The teleport points on this map",
        "传送点 列表" "" "列出本地图的传送点";
    TELEPORT_LOCK => "teleport lock" "POINT" "Use it in no route",
        "传送点 锁定" "传送点" "路线不再使用它";
    TELEPORT_UNLOCK => "teleport unlock" "POINT" "Let routes use it again",
        "传送点 解锁" "传送点" "让路线重新使用它";

    GATHER => "gather" "[ITEM…] [COUNT] [HH:MM] [all]" "Gather what has regrown, up to a count or a time; with no item, choose",
        "采集" "[物品…] [个数] [时:分] [全部]" "采集已长好的物品，可限定个数或结束时刻；不写物品则从列表中选";
    HISTORY => "history" "" "What was gathered, by day and by item",
        "历史" "" "按日期和物品查看采集记录";
    ROUND_ADD => "round add" "ROUND [TARGET]" "Add a stop, making the round; * is every place",
        "线路 添加" "线路 [目标]" "添加一站（线路不存在则新建）；* 表示全部地点";
    ROUND_SET => "round set" "ROUND STOPS gather=|key=|presses=|wait=|radius=" "What to do there; STOPS is 3, 3-7, a name, or * for all",
        "线路 设置" "线路 站号 采集=|按键=|次数=|等待=|半径=" "设置到站后的动作；站号可写 3、3-7 或名称，* 表示全部";
    ROUND_REACH => "round reach" "ROUND METRES" "How much unknown ground to cross beside a stop",
        "线路 探索" "线路 米数" "在每一站附近最多穿越多少米未知区域";
    ROUND_LOOP => "round loop" "ROUND [on|off]" "Start again after the last stop",
        "线路 循环" "线路 [开|关]" "走完最后一站后再从头开始";
    ROUND_ORDER => "round order" "ROUND" "Put its stops in the quickest order",
        "线路 排序" "线路" "按最省路程的顺序排列各站";
    ROUND_RUN => "round run" "ROUND…" "Run them in turn, from where they were interrupted",
        "线路 开始" "线路…" "依次跑这些线路，或从中断处继续";
    ROUND_RESTART => "round restart" "ROUND…" "Run them from the first stop",
        "线路 重新开始" "线路…" "从第一站重新开始";
    ROUND_SKIP => "round skip" "" "Give up on the current stop",
        "线路 跳过" "" "跳过当前这一站";
    ROUND_RETRY => "round retry" "" "Go back for the stops that were skipped",
        "线路 重试" "" "重新前往跳过的各站";
    ROUND_RECORD => "round record" "[NAME]" "Start or end recording a round by playing",
        "线路 录制" "[名称]" "开始或结束边玩边录制线路";
    ROUND_MARK => "round mark" "" "While recording: make this spot a stop",
        "线路 标记" "" "录制时：把当前位置记为一站";
    ROUND_SHOW => "round show" "ROUND" "Its stops",
        "线路 查看" "线路" "列出它的各站";
    ROUND_LIST => "round list" "" "The stored rounds",
        "线路 列表" "" "列出已保存的线路";
    ROUND_REMOVE => "round remove" "ROUND" "Delete it",
        "线路 删除" "线路" "删除线路";

    MAP_LIST => "map list" "" "The maps that have a grid",
        "地图 列表" "" "列出有网格的地图";
    MAP_OPEN => "map open" "MAP" "Put the simulator on that map, or on a grid file",
        "地图 打开" "地图" "让模拟器换到该地图或网格文件";
    KEEP_OUT_RECT => "keep-out rect" "[X,Z X,Z]" "Keep routes out; with no corners, drag it",
        "禁区 矩形" "[X,Z X,Z]" "矩形禁区；不写坐标则用鼠标拖出";
    KEEP_OUT_CIRCLE => "keep-out circle" "[X,Z RADIUS]" "The same, round a point",
        "禁区 圆形" "[X,Z 半径]" "圆形禁区；不写坐标则用鼠标拖出";
    KEEP_OUT_LIST => "keep-out list" "" "The keep-outs, by number",
        "禁区 列表" "" "按编号列出禁区";
    KEEP_OUT_REMOVE => "keep-out remove" "[NUMBER]" "Remove that one, or the newest",
        "禁区 删除" "[编号]" "删除该禁区，默认删除最新的";
    BRUSH => "brush" "free|blocked|erase [RADIUS] [at X,Z]" "Correct the learned map, there or by dragging",
        "笔刷" "通行|阻挡|擦除 [半径] [在 X,Z]" "修正学到的地图：在指定坐标，或用鼠标涂抹";
    UNDO => "undo" "" "Undo a change to the learned map",
        "撤销" "" "撤销对学到的地图的修改";
    LEARNED => "learned" "[on|off]" "Mark the cells that were learned",
        "已学" "[开|关]" "标出已学到的格子";
    PICTURE => "picture" "[on|off]" "Draw the game's picture of the map under the grid",
        "底图" "[开|关]" "显示游戏地图底图";
    EXPORT => "export" "FILE" "Save the learned map as a new grid or terrain",
        "导出" "文件" "把学到的地图另存为新的网格或地形文件";
    UNBAN => "unban" "" "Try the banned zip lines again",
        "解禁" "" "解除所有滑索的禁用";

    SPEED => "speed" "TIMES" "Run so many times faster",
        "速度" "倍数" "以指定倍速运行";
    OBSTACLE => "obstacle" "[X,Z]" "Drop a fence ahead, or a boulder there",
        "障碍" "[X,Z]" "在前方放一道围栏，或在某处放一块巨石";
    SHOVE => "shove" "" "Push the character",
        "推开" "" "推角色一把";
    FAULT => "fault" "FAULT" "Such as drop_out, or shove:every_s=20",
        "故障" "故障名" "例如 drop_out 或 shove:every_s=20";
    CALM => "calm" "" "End every fault, and clear the obstacles",
        "恢复正常" "" "结束所有故障并清除障碍";
    CONDITIONS => "conditions" "[usual|random|SETTING]" "Show or change them, as in yaw_gain=1.9",
        "模拟条件" "[常规|随机|设置项]" "查看或修改模拟条件，例如 yaw_gain=1.9";

    LOOK => "look" "TARGET" "Move the view there",
        "查看" "目标" "把视图移到该处";
    REPLAY => "replay" "[FILE]" "Watch the last trip again, or that recording",
        "回放" "[文件]" "回放上一次行程，或指定的记录文件";
    REPLAY_LIST => "replay list" "" "The trips that were recorded",
        "回放 列表" "" "列出已记录的行程";
    LANGUAGE => "language" "en|zh" "English or Chinese",
        "语言" "英文|中文" "切换英文或中文";
    STATES => "states" "" "Fold or unfold the state table",
        "状态" "" "折叠或展开状态表";
    LOG => "log" "" "The whole log",
        "日志" "" "完整日志";
    HELP => "help" "" "This help",
        "帮助" "" "本帮助";
    QUIT => "quit" "" "Release every key and leave",
        "退出" "" "松开所有按键并退出";
}

/// The line that gives `command` these `arguments`, each in quotes if it needs them.
pub(crate) fn line(lang: Lang, command: Wording, arguments: &[&str]) -> String {
    let written = arguments.iter().map(|word| match word.contains(' ') {
        true => format!(" \"{word}\""),
        false => format!(" {word}"),
    });
    lang.pick(command.name).to_owned() + &String::from_iter(written)
}
