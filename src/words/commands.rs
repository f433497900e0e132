//! What each typed command does, for the help.

texts! {
    TOPIC_TRIPS => "Commands: trips", "命令：行程";
    TOPIC_PLACES => "Commands: places", "命令：地点";
    TOPIC_ROUNDS => "Commands: rounds", "命令：巡回";
    TOPIC_MAP => "Commands: the map", "命令：地图";
    TOPIC_SIMULATOR => "Commands: the simulator", "命令：模拟器";
    TOPIC_CONSOLE => "Commands: the console", "命令：控制台";
    GO => "Go to a point or a place", "前往某个坐标或地点";
    PAUSE => "Release every key and wait", "松开所有按键并等待";
    RESUME => "Go on", "继续";
    STOP => "End the trip or round", "结束行程或巡回";
    PLAN => "Only show routes; walk none", "只显示路线，不行走";
    UNKNOWN => "Let routes cross unknown ground", "允许路线穿过未知区域";
    CROSS => "With no route: cross unknown ground once", "没有路线时：本次穿越未知区域";
    PLACE_ADD => "Name a point, or where you stand", "为某个坐标或当前位置命名";
    PLACE_IMPORT =>
        "Read a CSV or summary.json; keep the nearest COUNT",
        "导入 CSV 或 summary.json，可只取最近的 COUNT 个";
    PLACE_LIST => "The places on this map", "列出本地图的地点";
    PLACE_REMOVE =>
        "Forget a place; ore* is all that begin so", "删除地点；ore* 表示所有以 ore 开头的";
    ROUND_ADD =>
        "Add a stop, making the round; * is every place",
        "添加一站（巡回不存在则新建）；* 表示全部地点";
    ROUND_ORDER => "Put its stops in the quickest order", "按最省路程的顺序排列各站";
    ROUND_RUN => "Run it, from where it was interrupted", "开始巡回，或从中断处继续";
    ROUND_RESTART => "Run it from its first stop", "从第一站重新开始";
    ROUND_SKIP => "Give up on the current stop", "跳过当前这一站";
    ROUND_LOOP => "Start again after the last stop", "走完最后一站后再从头开始";
    ROUND_SHOW => "Its stops, and its file", "显示各站及其文件";
    ROUND_LIST => "The stored rounds", "列出已保存的巡回";
    ROUND_REMOVE => "Delete it", "删除巡回";
    KEEP_OUT_RECT => "Keep routes out; with no corners, drag it", "矩形禁区；不写坐标则用鼠标拖出";
    KEEP_OUT_CIRCLE => "The same, round a point", "圆形禁区；不写坐标则用鼠标拖出";
    KEEP_OUT_LIST => "The keep-outs, by number", "按编号列出禁区";
    KEEP_OUT_REMOVE => "Remove that one, or the newest", "删除该禁区，默认删除最新的";
    BRUSH =>
        "Correct the learned map, there or by dragging", "修正已学地图：在指定坐标，或用鼠标涂抹";
    LEARNED => "Mark the cells that were learned", "标出已学到的格子";
    EXPORT => "Save the learned map as a new grid or terrain", "把已学地图另存为新的网格或地形文件";
    UNBAN => "Try the banned zip lines again", "解除所有滑索的禁用";
    SPEED => "Run so many times faster", "以指定倍速运行";
    OBSTACLE => "Drop a fence ahead, or a boulder there", "在前方放一道围栏，或在某处放一块巨石";
    SHOVE => "Push the character", "推角色一把";
    FAULT => "Such as drop_out, or shove:every_s=20", "例如 drop_out 或 shove:every_s=20";
    CALM => "End every fault, and clear the obstacles", "结束所有故障并清除障碍";
    CONDITIONS =>
        "Show or change them, as in yaw_gain=1.9", "查看或修改模拟条件，例如 yaw_gain=1.9";
    LOOK => "Move the view there", "把视图移到该处";
    LANGUAGE => "English or Chinese", "切换英文或中文";
}
