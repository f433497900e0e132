//! Titles, captions and hints round the console's panels.

texts! {
    PROMPT => " go› ", " 前往› ";
    HELP => "Help", "帮助";
    LOG => "Log", "日志";
    SCROLL_KEYS => "Up/Down/PgUp/PgDn scroll", "上/下/PgUp/PgDn 滚动";
    NO_KEY_HELD => "no key held", "未按任何键";
    KEYS_HELD => "keys: ", "按键：";
    REPLAY => "REPLAY", "回放";
    LIVE => "LIVE", "实机";
    SIMULATOR => "SIMULATOR", "模拟器";
    PLAN_ONLY => "PLAN ONLY", "仅规划";
    UNKNOWN_ALLOWED => "+unknown", "+未知区域";
    NO_ROUTE => "no route", "没有路线";
    STATE => "State", "状态";
    CALIBRATION => "Calibration", "校准";
    LEGEND => "Legend", "图例";
    FASTEST => "max", "最快";
    NO_TRIP_YET => "No trip yet", "还没有行程";
    COULD_NOT_START => "Could not start as asked", "无法按要求启动";
    PROMPT_HINT => "X, Z, a place or a command", "坐标 X, Z、地点或命令";
}

sentences! {
    closes(key: &str) => "{key} closes", "{key} 关闭";
    more_lines(count: usize) => "{count} more lines", "还有 {count} 行";
    scale(metres: f64) => "1 char = {metres} m", "1 字符 = {metres} 米";
    floor_shown(y: f64) => "floor at y {y:.1}", "楼层 y {y:.1}";
    follows(key: &str) => "{key} follows the character", "{key} 跟随角色";
    unfolds(key: &str, count: usize) => "{key} shows all {count}", "{key} 显示全部 {count} 个";
    quoted_command(name: &str) => "\"{name}\"", "“{name}”";
    start_problem(problem: &str, quit: &str) =>
        "{problem}\n\nPress {quit} to leave, put it right and start again. Meanwhile this is the simulator on the demo map, with nothing sent to the game.",
        "{problem}\n\n按 {quit} 退出，改正后重新启动。目前运行的是演示地图上的模拟器，不会向游戏发送任何输入。";
}
