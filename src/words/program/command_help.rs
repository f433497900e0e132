//! The texts of `--help`.

use super::Text;
use crate::config::PoseMode;
use crate::game::live::screen::Cue;
use crate::game::sim::Preset;
use crate::game::soak::Row;

texts! {
    ABOUT => "Walks a game character to the coordinates you type", "输入坐标，游戏角色就会走过去";
    ABOUT_MORE => "With no command it opens the console, on the simulator.", "不带命令时，在模拟器上打开控制台。";
    SET => "Override one setting; may be repeated", "临时改写一项设置；可重复";
    PAINT_ERASE => "Let the grid show through again", "恢复为网格原来的内容";
    CONFIG =>
        "Read settings from this file, not from config.toml",
        "从此文件而不是 config.toml 读取设置";
    GAME =>
        "The game: endfield, luanti, or a profile's file [default: endfield]",
        "游戏：endfield、luanti 或一个游戏配置文件 [默认：endfield]";
    WORLD =>
        "With --game luanti: the world's folder, or its name",
        "配合 --game luanti：世界的文件夹或名称";
    JSON => "Put JSON on standard output, and nothing else", "标准输出中只输出 JSON";
    PLAN_COMMAND => "Plan a route, or a file of them", "规划一条路线，或按文件批量规划";
    GO_COMMAND => "Make one trip, with no console", "不开控制台，走一趟";
    BRIDGE_COMMAND =>
        "Run the navigator on standard input and output, as JSON Lines",
        "通过标准输入输出运行导航器，格式为 JSON Lines";
    REPLAY_COMMAND =>
        "Watch a recorded trip, or check that it comes out the same",
        "回放一趟行程，或检查重算的结果是否一致";
    SERVE_COMMAND => "Serve the control API, with no console", "只提供控制接口，不开控制台";
    SOAK_COMMAND =>
        "Make thousands of simulated trips, and report how they went",
        "模拟数千趟行程，并报告结果";
    LOCATE_COMMAND =>
        "Read the heading, the HUD's cues and the position from a screenshot",
        "从截图中读出朝向、界面提示和位置";
    CUES_COMMAND => "Teach how the HUD's cues look on your screen", "教它识别你屏幕上的界面提示";
    SETUP_COMMAND =>
        "Get ready for the game: take in MaaEnd's and ok-end-field's maps, items and routes",
        "为游戏做好准备：导入 MaaEnd 和 ok-end-field 的地图、物品和线路";
    DOCTOR_COMMAND =>
        "Check the set-up for --live, and measure turning and speeds",
        "检查 --live 所需的条件，并测量转向和速度";
    REPORT_COMMAND =>
        "Write a zip for a bug report: failed trips, doctor's results, the settings and a few frames",
        "生成问题报告压缩包：失败的行程、doctor 的结果、设置和几帧画面";
    PLACE_COMMAND => "Name points, and import them", "为地点命名，或导入地点";
    ROUND_COMMAND => "Make and run lists of stops", "创建和运行线路";
    TELEPORT_COMMAND =>
        "List, add and lock the points that routes may teleport to",
        "列出、添加和锁定路线可用的传送点";
    KEEP_OUT_COMMAND => "Mark ground that routes never enter", "标出路线不得进入的禁区";
    OVERLAY_COMMAND =>
        "See, correct and export what has been learned about a map",
        "查看、修正和导出在一张地图上学到的内容";
    GRID_COMMAND => "Inspect and convert grids", "查看和转换网格";
    MARKS_COMMAND => "Get and list zip-line racks", "获取和列出滑索架";
    CONFIG_COMMAND => "Write or show the settings", "写出或显示设置";
    COMPLETIONS_COMMAND =>
        "Print a completion script for a shell",
        "输出 shell 的命令补全脚本";
    GRID =>
        "The grid: a .grid.npz, a .terrain.npz or a Moving AI .map",
        "网格文件：.grid.npz、.terrain.npz 或 Moving AI 的 .map";
    MAP_ID =>
        "The map's id, such as map01, in place of --grid",
        "地图 ID，例如 map01，可代替 --grid";
    MARKS =>
        "Zip-line racks: a saved mark-list reply or a Ziplines.json",
        "滑索架：保存下来的标记列表响应，或 Ziplines.json";
    TELEPORTS =>
        "Teleport points: a places CSV or a summary.json",
        "传送点：地点 CSV 或 summary.json";
    MAP => "The map's id, such as map01 or demo", "地图 ID，例如 map01 或 demo";
    GRID_OF_MAP => "The map of this grid", "此网格所属的地图";
    SIMULATOR =>
        "What was learned on the simulator, not in the game",
        "针对在模拟器中而不是游戏中学到的内容";

    GOAL => "The goal", "目标";
    GATHER_AT_GOAL => "End the trip by gathering this item at the goal", "到达目标后采集这种物品";

    COMPLETIONS_SHELL => "The shell", "使用的 shell";

    CONFIG_INIT =>
        "Write a config file that has every key, its default and a comment",
        "写出一个配置文件，含每一项及其默认值和注释";
    CONFIG_INIT_FILE => "Where to write it", "写到哪里";
    CONFIG_INIT_USER => "Write it in the user's config directory", "写到用户配置目录中";
    CONFIG_INIT_FORCE => "Replace the file if it exists", "文件已存在时覆盖它";
    CONFIG_SHOW => "Print the settings in effect", "显示当前生效的设置";
    CONFIG_PATH => "Print where settings and data are kept", "显示设置和数据的保存位置";

    CONSOLE_SCENARIO =>
        "Watch a scenario file's trip, on its map and with its faults",
        "观看场景文件中的行程，使用它的地图和故障";

    CUES_LEARN =>
        "Learn a cue from the game's window, step by step, or from screenshots",
        "按步骤从游戏窗口学习一种提示，或从截图学习";
    CUES_MINIMAP =>
        "Print a profile's lines for another game's north-up minimap, from one screenshot",
        "根据一张截图，为其他游戏上北下南的小地图生成游戏配置";
    CUES_MINIMAP_PLACE => "Where the minimap is in the screenshot, in pixels", "小地图在截图中的位置（像素）";
    CUES_MINIMAP_METRES => "How many metres it shows from left to right", "它从左到右显示多少米";
    CUES_MINIMAP_SQUARE => "It is square, and not round", "它是方形而不是圆形";
    CUES_MINIMAP_FIXED => "It keeps its size whatever the window's", "它的大小不随窗口变化";
    CUES_LIST => "Show which cues have been learnt", "列出已学习的提示";
    CUES_FORGET => "Go back to a cue's built-in lettering", "恢复使用某种提示的内置字形";
    CUES_FORGET_CUE => "The cue to forget", "要忘记的提示";
    CUES_LEARN_CUE => "The cue to learn", "要学习的提示";
    CUES_LEARN_WITH =>
        "A screenshot that shows the cue; repeat it to check against more",
        "带有该提示的截图；可重复，用更多截图核对";
    CUES_LEARN_WITHOUT =>
        "A screenshot that does not show it; repeat it to check against more",
        "不带该提示的截图；可重复，用更多截图核对";
    CUES_LEARN_PLACE =>
        "Where the cue is in the first screenshot, in pixels, if it is not found by itself",
        "无法自动找到时，给出提示在第一张截图中的位置（像素）";

    DOCTOR_MEASURE =>
        "Measure the turn gain and the speeds without asking. It moves the character",
        "不询问，直接测量转向系数和速度。角色会移动";
    DOCTOR_SAVE =>
        "Measure, and write the result to the config file, without asking",
        "不询问，直接测量并把结果写入配置文件";
    DOCTOR_WAIT =>
        "How long to wait for the window, the minimap and the feed",
        "等待窗口、小地图和位置数据源的时间";

    GO_LIVE => "Drive the game, not the simulator", "操控游戏，而不是模拟器";
    GO_FROM =>
        "The start [default: free ground a fair walk from the goal]",
        "起点 [默认：离目标有一段距离的空地]";
    GO_SEED => "The same seed gives the same trip", "种子相同，行程就相同";
    GO_SCENARIO =>
        "Take the map, the trip and its faults from a scenario file",
        "从场景文件读取地图、行程和故障";
    GO_CONDITIONS =>
        "Speeds, delays and noise; --set simulator.KEY=VALUE fixes one",
        "速度、延迟和噪声；可用 --set simulator.KEY=VALUE 固定其中一项";
    GO_POSE => "Where the position comes from", "位置的来源";
    GO_TICK_MS => "The time between ticks", "两帧之间的时间";
    GO_FAULT =>
        "Make something go wrong, such as shove:at_s=5,distance_m=3; repeats",
        "制造一个故障，例如 shove:at_s=5,distance_m=3；可重复";
    GO_TRACE =>
        "Print the truth and the controls at each tick, on standard error",
        "每一帧都在标准错误中输出真实状态和操作";

    GRID_INPUT =>
        "A .grid.npz, .terrain.npz, .map, .json, .png or .jpg; or an .obj, a Detour mesh set, MaaEnd's pack or a Luanti world",
        ".grid.npz、.terrain.npz、.map、.json、.png 或 .jpg；也可以是 .obj、Detour 网格集、MaaEnd 的导航包或 Luanti 世界";
    GRID_OUTPUT =>
        "A .grid.npz, .map, .json or .png; or a .terrain.npz",
        ".grid.npz、.map、.json 或 .png；也可以是 .terrain.npz";
    GRID_LIKE =>
        "Take the map id, zoom, origin and cell size from this grid",
        "沿用此网格的地图 ID、缩放级别、原点和格子大小";
    GRID_MAP => "The map's id, such as map01", "地图 ID，例如 map01";
    GRID_ZOOM => "The zoom level", "缩放级别";
    GRID_ORIGIN => "The grid's south-west corner in the world", "网格西南角的世界坐标";
    GRID_CELL_SIZE => "The side of a cell, in metres", "格子的边长（米）";
    GRID_UP => "The axis that points up in an .obj", ".obj 中朝上的轴";
    GRID_SCALE =>
        "The length of an .obj's unit, in metres: 0.01 for centimetres",
        ".obj 的单位长度（米）：厘米为 0.01";
    GRID_BRIGHTNESS =>
        "Read IN as a picture of a map: bright is free, dark blocked and transparent unknown",
        "把 IN 当作地图图片：亮处可通行，暗处为障碍，透明处未知";
    GRID_THRESHOLD =>
        "Like --brightness, with this as the least brightness that is free",
        "同 --brightness，并以此作为可通行的最低亮度";
    GRID_INFO =>
        "Print a grid's size, place in the world and contents",
        "显示网格的大小、在世界中的位置和内容";
    GRID_INFO_FILE =>
        "A .grid.npz, a .terrain.npz, a Moving AI .map or a JSON grid",
        ".grid.npz、.terrain.npz、Moving AI 的 .map 或 JSON 网格";
    GRID_IMPORT =>
        "Make a .grid.npz from a .map, JSON, an exported PNG or a picture of a map; or a .terrain.npz from a Wavefront .obj, a Detour mesh set, MaaEnd's .nav.gz or the survey in a Luanti world's folder",
        "用 .map、JSON、导出的 PNG 或地图图片生成 .grid.npz；或用 Wavefront .obj、Detour 网格集、MaaEnd 的 .nav.gz、Luanti 世界的勘测数据生成 .terrain.npz";
    GRID_EXPORT =>
        "Write a grid as .map, .png or .json",
        "把网格导出为 .map、.png 或 .json";

    KEEP_OUT_ADD =>
        "Add a rectangle (--from and --to) or a circle (--at and --radius)",
        "添加一个矩形（--from 和 --to）或圆形（--at 和 --radius）";
    KEEP_OUT_LIST => "List the keep-outs of a map", "列出一张地图的禁区";
    KEEP_OUT_REMOVE => "Remove one, by its number in the list", "按列表中的序号删除一个禁区";
    KEEP_OUT_REMOVE_NUMBER => "The keep-out", "禁区";
    KEEP_OUT_REMOVE_ALL => "Remove every one on the map", "删除该地图上的全部禁区";
    KEEP_OUT_SHAPE_FROM => "One corner of a rectangle", "矩形的一个角";
    KEEP_OUT_SHAPE_TO => "The opposite corner", "它的对角";
    KEEP_OUT_SHAPE_AT => "The centre of a circle", "圆心";
    KEEP_OUT_SHAPE_RADIUS => "Its radius", "半径";
    KEEP_OUT_SHAPE_HEIGHTS =>
        "On a terrain, only the floors between these heights [default: within 1 m of the points' Y, or else all]",
        "在地形上，只限这两个高度之间的地面 [默认：各点 Y 上下 1 米以内，没有 Y 则为全部]";

    LAUNCH_FROM => "Where the simulated character starts", "模拟角色的起点";
    LAUNCH_SEED => "The seed of the simulator's noise", "模拟器噪声的随机种子";
    LAUNCH_SPEED =>
        "Simulated seconds in a real one, from 0.25 to 64, or \"max\"",
        "模拟的倍速，0.25 到 64，或 \"max\"";
    LAUNCH_RECORD =>
        "Record the first trip in this file, and later ones beside it",
        "把第一趟行程记录到此文件，之后的存在它旁边";
    LAUNCH_LISTEN =>
        "Serve the control API on this loopback address or port [default: 127.0.0.1:7878]",
        "在此本机地址或端口上提供控制接口 [默认：127.0.0.1:7878]";

    LOCATE_SCREENSHOT =>
        "A PNG or JPEG of the game's window, without its frame",
        "游戏窗口的 PNG 或 JPEG 截图，不含边框";
    LOCATE_MAP_IMAGE =>
        "Find the minimap in this picture of the whole map, which has a .json beside it",
        "在这张完整的地图图片中寻找小地图，图片旁须有同名的 .json";
    LOCATE_PNG =>
        "Save the screenshot with what was read marked on it, and the account id blacked out",
        "保存标注了识别结果的截图，账号 ID 会被涂黑";

    MARKS_ADD_AT => "Where it stands, with its height", "它的位置，含高度";
    MARKS_LONG => "It is a long-range rack", "这是长距滑索架";
    MARKS_REMOVE_AT => "Where it stands", "它的位置";
    MARKS_IMPORT_FILE =>
        "A CSV file with the columns x, y and z, a saved mark-list reply or a Ziplines.json",
        "含 x、y、z 列的 CSV 文件、保存下来的标记列表响应，或 Ziplines.json";
    MARKS_FETCH =>
        "Download your racks from the official map, and keep them for later runs",
        "从官方地图下载你的滑索架，并保存供以后使用";
    MARKS_FETCH_MORE =>
        "The credentials come from GRIDPILOT_CRED, GRIDPILOT_SIGN_KEY and GRIDPILOT_DEVICE_ID, or from credentials.toml in the user's config directory",
        "凭据取自 GRIDPILOT_CRED、GRIDPILOT_SIGN_KEY 和 GRIDPILOT_DEVICE_ID，或用户配置目录中的 credentials.toml。";
    MARKS_SHOW =>
        "List racks and their links, and with a grid, how each can be used",
        "列出滑索架及其连线；给出网格时还会说明各自能否使用";
    MARKS_ADD =>
        "Add a rack by hand; it stays when the marks are got again",
        "手动添加一个滑索架；重新获取标记后仍会保留";
    MARKS_REMOVE => "Remove a rack that was added by hand", "删除一个手动添加的滑索架";
    MARKS_IMPORT => "Add the racks of a file, as if by hand", "添加文件中的滑索架，视同手动添加";
    MARKS_BANS => "List the links that were banned for not working", "列出因失效而被禁用的滑索";
    MARKS_BANS_CLEAR => "Lift every ban", "解除全部禁用";
    MARKS_BANS_MARKS =>
        "The marks to judge by, as a ban lapses when they change",
        "用来判断的标记文件，标记变化后禁用即失效";
    MARKS_FETCH_MAPS =>
        "The map; may be repeated [default: grid.map_id, or else every map]",
        "地图；可重复 [默认：grid.map_id，未设置则为所有地图]";
    MARKS_FETCH_ROLE_ID =>
        "The roleId in the map page's requests [default: marks.role_id]",
        "地图页面请求中的 roleId [默认：marks.role_id]";
    MARKS_FETCH_SERVER_ID =>
        "The serverId in the map page's requests [default: marks.server_id]",
        "地图页面请求中的 serverId [默认：marks.server_id]";
    MARKS_FETCH_GLOBAL =>
        "Ask the global server, not China's, unless marks.base_url names another",
        "使用国际服而不是国服，除非 marks.base_url 另有指定";
    MARKS_SHOW_FILE =>
        "A saved mark-list reply, a Ziplines.json or a CSV file [default: the racks in use]",
        "保存下来的标记列表响应、Ziplines.json 或 CSV 文件 [默认：正在使用的滑索架]";
    MARKS_GRID => "Judge the racks by this grid", "按此网格判断滑索架能否使用";
    MARKS_MAP => "Only the racks of this map", "只列出此地图的滑索架";

    OVERLAY_SHOW => "Count what has been learned and painted", "统计学到的和手绘的格子";
    OVERLAY_BRUSH => "Paint a disc of cells", "涂改一个圆内的格子";
    OVERLAY_BRUSH_PAINT => "What the cells become", "把格子改成什么";
    OVERLAY_BRUSH_AT =>
        "The disc's centre; on a terrain, Y picks one floor",
        "圆心；在地形上用 Y 选择一层";
    OVERLAY_BRUSH_RADIUS => "Its radius; 0 is one cell", "半径；0 表示一格";
    OVERLAY_UNDO => "Take back the last change", "撤销上一次改动";
    OVERLAY_CLEAR =>
        "Forget all that was learned and painted; this can be undone",
        "清除所有学到的和手绘的内容；可以撤销";
    OVERLAY_EXPORT =>
        "Write the grid and its overlay as a new .grid.npz or .terrain.npz",
        "把网格连同学到的内容写成新的 .grid.npz 或 .terrain.npz";

    PLACE_ADD =>
        "Name a point, or move the place of that name; with no map it is on every map",
        "为一个点命名，或移动同名的地点；不指定地图则适用于所有地图";
    PLACE_ADD_NAME => "Any text that is not itself a point", "任意文字，但不能是坐标";
    PLACE_ADD_AT => "Where it is", "它的位置";
    PLACE_LIST => "List the places", "列出地点";
    PLACE_REMOVE =>
        "Forget a place, or with a final * all whose names start that way",
        "删除一个地点；末尾加 * 则删除名称以此开头的全部地点";
    PLACE_REMOVE_NAME => "The place", "地点";
    PLACE_IMPORT =>
        "Add places from a CSV file or from ok-end-field's summary.json",
        "从 CSV 文件或 ok-end-field 的 summary.json 添加地点";
    PLACE_EXPORT => "Write the places as CSV", "把地点导出为 CSV";
    PLACE_EXPORT_FILE => "Where to write them", "写到哪里";
    PLACE_IMPORT_FILE =>
        "A CSV file with the columns name, x, z and perhaps y, or a summary.json",
        "含 name、x、z 列（y 可选）的 CSV 文件，或 summary.json";
    PLACE_IMPORT_ITEMS =>
        "Only this item, or failing that, names that contain it; may be repeated",
        "只要这种物品，没有同名的则取名称中包含它的；可重复";
    PLACE_IMPORT_NEAR => "Take the places nearest to this point first", "优先取离此点最近的地点";
    PLACE_IMPORT_LIMIT => "Take at most this many", "最多取这么多个";
    PLACE_IMPORT_ROUND =>
        "Also make a round of them, with this name",
        "同时用它们组成一条线路，以此命名";

    PLAN_FROM => "The start, in world metres", "起点，世界坐标（米）";
    PLAN_TO => "The goal, in world metres", "目标，世界坐标（米）";
    PLAN_QUERIES =>
        "Plan many: CSV rows of from_x,[from_y,]from_z,to_x,[to_y,]to_z, or a Moving AI .scen",
        "批量规划：每行为 from_x,[from_y,]from_z,to_x,[to_y,]to_z 的 CSV，或 Moving AI 的 .scen";
    PLAN_PNG => "Draw the map and the route into this file", "把地图和路线画到此文件";

    REPLAY_FILE => "The recording", "行程记录文件";
    REPLAY_CHECK =>
        "Run the navigator on it again, and exit 1 if any output differs",
        "用它重新运行导航器，输出有任何不同则退出码为 1";

    REPORT_SCREENSHOTS =>
        "Add a screenshot of the game's window, without its frame; may be repeated",
        "附上一张游戏窗口的截图，不含边框；可重复";

    ROUND_NEW => "Make a round from places and points", "用地点和坐标组成一条线路";
    ROUND_NEW_LOOPING => "Start again after the last stop", "走完最后一站后从头再来";
    ROUND_NEW_FORCE => "Replace the round if it exists", "线路已存在时覆盖它";
    ROUND_ADD => "Add stops to the end of a round", "在线路末尾添加站点";
    ROUND_IMPORT =>
        "Make a round of a MaaEnd route, or take in a shared one",
        "导入 MaaEnd 的线路，或别人分享的线路";
    ROUND_SET =>
        "Change what is done at a round's stops, or its reach",
        "修改线路各站的动作，或探索距离";
    ROUND_ORDER => "Put the stops in the order of least route cost", "按最省路程的顺序排列各站";
    ROUND_RUN =>
        "Visit the stops, going on from where an interrupted run left off",
        "依次走到各站；上次中断过则从中断处继续";
    ROUND_LIST => "List the stored rounds", "列出已保存的线路";
    ROUND_SHOW => "Check a round and print its stops", "检查一条线路并列出各站";
    ROUND_NAME => "Its name, or the path of a .toml file", "它的名称，或 .toml 文件的路径";
    ROUND_REMOVE => "Delete a round", "删除一条线路";
    ROUND_STOPS =>
        "The round's name, or the path of a .toml file",
        "线路的名称，或 .toml 文件的路径";
    ROUND_STOPS_PLACES =>
        "Places by name, or points as \"(X,Z)\" or \"(X,Y,Z)\"; a final * takes every name that starts that way",
        "地点名称，或写成 \"(X,Z)\"、\"(X,Y,Z)\" 的坐标；末尾加 * 表示名称以此开头的全部地点";
    ROUND_STOPS_POINTS =>
        "A stop at this point, after the places; may be repeated",
        "在各地点之后加一站于此点；可重复";
    ROUND_SET_STOPS =>
        "Stops by number, as 3 or 3-7, or by name, perhaps with a final * [default: all]",
        "站点的序号（如 3 或 3-7）或名称，名称末尾可加 * [默认：全部]";
    ROUND_STOP_RADIUS =>
        "How near counts as there; none is nav.goal_radius_m",
        "多近算到达；none 表示取 nav.goal_radius_m";
    ROUND_STOP_GATHER =>
        "The item to gather there, * for any that is known, or none",
        "在此采集的物品；* 表示任何已知物品，none 表示不采集";
    ROUND_STOP_WAIT => "How long to stay", "停留多久";
    ROUND_STOP_KEY =>
        "A control to press on arrival, such as jump, or none; with an item, click strikes it",
        "到达时按的键，例如 jump；none 表示不按；有物品时 click 表示敲击";
    ROUND_STOP_PRESSES =>
        "How often to press it, or how many of the item to take at most",
        "按几次，或最多采集几个";
    ROUND_REACH =>
        "How much unknown ground a trip may cross at each end; a new round has 30, and none is planner.end_reach_m",
        "探索距离：每一站附近可穿过多少米未知区域；新线路为 30，none 表示沿用全局设置";

    ROUND_IMPORT_FILE =>
        "One of MaaEnd's routes, or a round's .toml file",
        "MaaEnd 的线路文件，或线路的 .toml 文件";
    ROUND_IMPORT_NAME =>
        "What to call the round [default: the file's name]",
        "线路的名称 [默认：文件名]";
    ROUND_IMPORT_ORIGIN =>
        "The pixel of the world's origin in the route's picture, where setup has not found it",
        "世界原点在线路所用图片中的像素位置，用于 setup 未能确定时";

    ROUND_RUN_NAME =>
        "The round's name, or a .toml file",
        "线路的名称，或一个 .toml 文件";
    ROUND_RUN_NAMES =>
        "The rounds' names, or .toml files, to run in turn; a final * stands for any ending",
        "要依次运行的线路的名称或 .toml 文件；末尾的 * 代表任意结尾";
    GATHER_COMMAND =>
        "Gather items wherever they are known and have had time to regrow",
        "到所有已知且已经长好的地方采集物品";
    GATHER_ITEMS =>
        "Their names, in Chinese or English; with none, they are listed",
        "物品的中文或英文名称；不给出则列出所有物品";
    GATHER_COUNT => "Stop once this many are gathered", "采到这么多处后停止";
    GATHER_UNTIL => "Stop when the clock next shows this time", "到这个时刻就停止";
    GATHER_ALL => "Visit spots that have not had time to regrow too", "还没长好的地方也去";
    HISTORY_COMMAND =>
        "Show what was gathered on each day, and the spots that keep failing",
        "查看每天采到了什么，以及反复失败的采集点";
    HISTORY_SIMULATOR => "Show the simulator's history, not the game's", "查看模拟器而不是游戏里的记录";
    HISTORY_DAYS => "Only the last so many days, today being one", "只看最近这么多天（含今天）";
    HISTORY_CSV => "Write every stop to this CSV file", "把每一站的记录写入这个 CSV 文件";
    ROUND_RUN_RESTART =>
        "Begin at the first stop, even if the last run was interrupted",
        "即使上次中断过，也从第一站开始";
    ROUND_RUN_LAPS =>
        "End a looping round once it has done this many more laps",
        "循环的线路再走这么多圈后结束";
    ROUND_ORDER_FROM =>
        "Where the round will be started from; without it, any stop may come first",
        "线路的出发点；不给出时任何一站都可以排在最前";

    SETUP_MAAEND =>
        "MaaEnd's folder; without this, it is remembered, looked for or asked for",
        "MaaEnd 的文件夹；不给出时沿用上次的，或自动查找、询问";
    SETUP_OK_END_FIELD =>
        "ok-end-field's folder, likewise",
        "ok-end-field 的文件夹，规则同上";
    SETUP_ACCOUNT =>
        "Whose zip lines to use, if MaaEnd has seen several accounts",
        "MaaEnd 记录了多个账号时，使用哪一个的滑索";
    SETUP_RESTORE =>
        "Bring back the rounds, places and teleport points that you have removed",
        "恢复你删除过的线路、地点和传送点";
    SETUP_NO_SEARCH =>
        "Do not look for a folder that is neither given nor remembered",
        "不自动查找既未给出也未记住的文件夹";
    SETUP_NO_INPUT => "Ask nothing, even in a terminal", "即使在终端中也不提问";
    SETUP_NO_DOCTOR => "Do not end with doctor", "最后不运行 doctor";
    SETUP_LUANTI =>
        "Put gridpilot's mod in this Luanti world: its folder, or its name",
        "把 gridpilot 的模组放入此 Luanti 世界：它的文件夹或名称";

    SOAK_GRID =>
        "Grids to share the trips among; \"demo\" is the built-in map [default: demo]",
        "分摊这些行程的网格；\"demo\" 是内置地图 [默认：demo]";
    SOAK_TRUTH =>
        "The ground as the simulator has it, such as the level that a navmesh was made from",
        "模拟器实际使用的地面，例如生成导航网格所用的关卡";
    SOAK_MARKS =>
        "Zip-line racks; a map with none is given some",
        "滑索架；没有滑索架的地图会自动生成一些";
    SOAK_TRIPS => "Trips in each row", "每一组的行程数";
    SOAK_ROWS => "The rows to run [default: all]", "要运行哪些组 [默认：全部]";
    SOAK_SEED => "The first trip's seed; the rest count up from it", "第一趟的种子，其余依次递增";
    SOAK_ONLY =>
        "Run just the trip with this seed, on one grid and in one row",
        "只运行此种子的行程，限一个网格、一组条件";
    SOAK_TRACE =>
        "With --only: print the truth and the controls at each tick, on standard error",
        "配合 --only：每一帧都在标准错误中输出真实状态和操作";
    SOAK_RECORD =>
        "With --only: record the trip to this file",
        "配合 --only：把行程记录到此文件";
    SOAK_THREADS =>
        "Threads to run on [default: one for each core]",
        "线程数 [默认：每个核心一个]";

    TELEPORT_LIST => "List the teleport points", "列出传送点";
    TELEPORT_ADD => "Add a teleport point", "添加一个传送点";
    TELEPORT_ADD_NAME => "What to call it when a trip waits for it", "行程等待传送时显示的名称";
    TELEPORT_ADD_AT => "Where it lands", "传送的落点";
    TELEPORT_IMPORT =>
        "Add the points of a CSV file or of ok-end-field's summary.json",
        "从 CSV 文件或 ok-end-field 的 summary.json 添加传送点";
    TELEPORT_LOCK =>
        "Keep routes from a point that you have yet to unlock in the game",
        "让路线避开你在游戏中尚未解锁的传送点";
    TELEPORT_UNLOCK => "Let routes use a point again", "允许路线重新使用某个传送点";
    TELEPORT_REMOVE => "Forget a point", "删除一个传送点";
    TELEPORT_NAME =>
        "The point; a final * takes every name that starts that way",
        "传送点；末尾加 * 表示名称以此开头的全部传送点";

    RECORD =>
        "Record the trip to this file, for `gridpilot replay`",
        "把行程记录到此文件，供 `gridpilot replay` 使用";
}

pub(crate) fn preset(value: &Preset) -> Text {
    match value {
        Preset::Usual => Text("As the game usually is", "与游戏的常见情况相同"),
        Preset::Range => Text(
            "Drawn by the seed from the whole range",
            "按种子在整个范围内抽取",
        ),
    }
}

pub(crate) fn pose_mode(value: &PoseMode) -> Text {
    match value {
        PoseMode::Drifting => Text(
            "Odometry, tied to the feed at rest",
            "跟踪小地图的移动，静止时与位置数据源对齐",
        ),
        PoseMode::Absolute => Text("A map fix in every frame", "每一帧都由地图匹配定位"),
    }
}

pub(crate) fn cue(value: &Cue) -> Text {
    match value {
        Cue::World => Text(
            "The Esc label at the top right, which shows only in the open world",
            "右上角的 Esc 标签，只在大世界中出现",
        ),
        Cue::BoardPrompt => Text("The prompt to board a rack", "登上滑索架的提示"),
        Cue::OnRack => Text(
            "The hint at the bottom that shows while standing on a rack",
            "站在滑索架上时底部出现的提示",
        ),
    }
}

pub(crate) fn row(value: &Row) -> Text {
    match value {
        Row::Absolute => Text("Usual conditions, absolute pose", "常规条件，绝对定位"),
        Row::Drifting => Text("Usual conditions, drifting pose", "常规条件，定位会漂移"),
        Row::Range => Text(
            "Conditions drawn from the whole range",
            "条件在整个范围内抽取",
        ),
        Row::Faults => Text(
            "The same, with faults that leave a way through",
            "同上，另加不会堵死道路的故障",
        ),
        Row::Hazards => Text(
            "Usual conditions, with water, drops, a false position or late poses",
            "常规条件，另有深水、落差、错误或迟到的位置",
        ),
        Row::Baseline => Text(
            "As drifting, but taking every calibration stop and not steering ahead",
            "同 drifting，但每次都停下校准，且不提前转向",
        ),
        Row::Zip => Text(
            "Trips whose plan rides, in usual conditions",
            "常规条件下要乘滑索的行程",
        ),
        Row::ZipFaults => Text(
            "The same, with missed boardings, stray menus, dead links and wrong racks",
            "同上，另有没登上滑索架、误开菜单、失效的滑索和错误的落点",
        ),
        Row::ZipOnFoot => Text("The same trips on foot", "同样的行程，全程步行"),
        Row::FenceFirst => Text(
            "As absolute, past a fence that the grid lacks",
            "同 absolute，途中有一道网格上没有的栅栏",
        ),
        Row::FenceSecond => Text(
            "The same trip again, with what the first taught",
            "带着第一趟学到的内容再走一次",
        ),
        Row::Gather => Text(
            "The whole range, ending with an item to gather among other things",
            "全范围条件，终点有要采集的物品和别的东西",
        ),
        Row::Mishaps => Text(
            "The whole range, with a page, a loading screen or a camp that kills",
            "全范围条件，途中有弹窗、加载画面或致命的敌人营地",
        ),
        Row::FenceMapped => Text(
            "The same trip, with the fence on the map",
            "同样的行程，但栅栏已标在地图上",
        ),
    }
}
