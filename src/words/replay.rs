//! The replay viewer's timeline.

texts! {
    CUT_OFF => "cut off", "记录不完整";
    PLAYING => "Playing", "播放中";
    HELD => "Held   ", "已暂停";
}

sentences! {
    differs(at_s: f64) => "differs from {at_s:.1} s on", "从 {at_s:.1} 秒起不一致";
    clock(at_s: f64, length_s: f64, tick: usize) =>
        " {at_s:6.2} of {length_s:.1} s · tick {tick:<5}",
        " {at_s:6.2}/{length_s:.1} 秒 · 帧 {tick:<5}";
}
