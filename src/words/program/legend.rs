//! What each symbol on the map means.

texts! {
    FREE => "free", "可通行";
    CHARACTER => "character", "角色";
    GOAL => "goal", "目标";
    ROUTE => "route", "路线";
    TRAIL => "trail", "足迹";
    BLOCKED => "blocked", "阻挡";
    UNKNOWN => "unknown", "未知";
    PLACE => "place", "地点";
    CROWD => "7 places", "7 个地点";
    TELEPORT => "teleport", "传送点";
    LOCKED_TELEPORT => "locked point", "未解锁传送点";
    TELEPORT_LEG => "teleport leg", "传送段";
    RACK => "zip rack", "滑索架";
    RIDE => "ride", "滑索段";
    OBSTACLE => "obstacle", "障碍";
    HAZARD => "fell here", "坠落处";
    KEEP_OUT => "keep-out", "禁区";
    LEARNED_FREE => "learned free", "走过可通行";
    LEARNED_WALL => "learned wall", "遇到过阻挡";
    FINE_DETAIL => "fine detail", "细密地形";
    JUMP => "jump", "跳上";
    DROP => "drop", "跳下";
    LINK => "link", "连接";
    LIFT => "lift", "升降索";
    DEEP_WATER => "deep water", "深水";
    STEEP => "steep", "陡坡";
    FLOOR_ABOVE => "floor above", "上方有楼层";
    FLOOR_BELOW => "floor below", "下方楼层";
    HIDDEN_ROUTE => "hidden route", "其他层的路线";
    HIDDEN_PLACE => "hidden place", "其他层的地点";
    OFF_THE_MAP => "off the map", "地图之外";
}
