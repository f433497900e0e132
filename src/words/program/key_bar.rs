//! A word for each key, for the bar at the foot of the screen.

texts! {
    GO => "go", "前往";
    PAUSE => "pause", "暂停";
    STOP => "stop", "停止";
    COMPLETE => "complete", "补全";
    HISTORY => "history", "历史";
    STEP => "step", "单步";
    SEEK => "seek", "跳转";
    START => "start", "开头";
    END => "end", "结尾";
    ZOOM => "zoom", "缩放";
    PAN => "pan", "平移";
    FLOOR => "floor", "楼层";
    FOLLOW => "follow", "跟随";
    PICTURE => "picture", "底图";
    WHOLE_MAP => "whole map", "全图";
    PLAN_ONLY => "plan only", "仅规划";
    SPEED => "speed", "速度";
    NEAREST => "nearest", "最近点";
    CROSS => "cross", "穿越";
    UNDO => "undo", "撤销";
    CLOSE => "close", "关闭";
    CLEAR => "clear", "清空";
    LISTS => "lists", "列表";
    STATES => "states", "状态";
    RETRY => "retry", "重试";
    NEXT_PROBLEM => "next problem", "下个问题";
    LOG => "log", "日志";
    HELP => "help", "帮助";
    QUIT => "quit", "退出";
}
