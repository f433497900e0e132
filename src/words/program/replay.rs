//! The replay viewer's timeline.

texts! {
    CUT_OFF => "cut off", "记录不完整";
    EMPTY =>
        "the recording ends before its first tick, so there is nothing to show",
        "记录在第一帧之前就结束了，没有可显示的内容";
    NO_PROBLEM => "Nothing went wrong on this trip.", "这次行程没有出现问题。";
    PROBLEM => "A problem", "出现问题";
    PLANNED => "A route was planned", "规划了路线";
    CALIBRATED => "A calibration", "校准";
    RODE => "A zip line", "滑索";
    PLAYING => "Playing", "播放中";
    HELD => "Held   ", "已暂停";
}

sentences! {
    differs(at_s: f64) => "differs from {at_s:.1} s on", "从 {at_s:.1} 秒起不一致";
    moment(at_s: f64) => "{at_s:.1} s ", "{at_s:.1} 秒 ";
    clock(at_s: f64, length_s: f64, tick: usize) =>
        " {at_s:6.2} of {length_s:.1} s · tick {tick:<5}",
        " {at_s:6.2}/{length_s:.1} 秒 · 帧 {tick:<5}";
}
