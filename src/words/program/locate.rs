//! What `locate` and `cues` print.

use std::path::Path;

use crate::game::live::screen::Cue;

texts! {
    ARROW_COVERED => "unknown: the arrow is covered", "未知：箭头被遮挡";
    NO_MINIMAP => "unknown: no minimap", "未知：没有小地图";
    NO_MAP_IMAGE => "unknown: give --map-image", "未知：请给出 --map-image";
    NO_MATCH => "unknown: the minimap matches no one place in the map picture", "未知：小地图在地图图片中没有唯一的匹配";
    TOO_FAINT => "unknown: the picture is too small or too dark", "未知：图片太小或太暗";
    A_PAGE => "\ncovered by    a page", "\n遮挡          弹出页面";
    LOADING => "\ncovered by    a loading screen", "\n遮挡          加载画面";
    UNREAD_ROW => "\nprompt        a row that cannot be read", "\n交互提示      一行无法识别的文字";
    YES => "yes", "是";
    NO => "no", "否";
    BAD_BOX => "give four whole numbers, such as 1310,698,126,28", "请给出四个整数，例如 1310,698,126,28";
    BUILT_IN => "built-in lettering", "内置字样";
}

sentences! {
    bearing(degrees: f64, score: f64) => "{degrees:.1}° (score {score:.2})", "{degrees:.1}°（得分 {score:.2}）";
    pixel(u: f64, v: f64, score: f64) => "pixel {u:.1}, {v:.1} (score {score:.2})", "像素 {u:.1}, {v:.1}（得分 {score:.2}）";
    in_metres(x: f64, z: f64, pixel: String) => "{x:.1}, {z:.1}, at {pixel}", "{x:.1}, {z:.1}，位于{pixel}";
    in_pixels(pixel: String) =>
        "{pixel}; for metres, add origin_px to the picture's .json", "{pixel}；如需以米为单位，请在图片的 .json 中加上 origin_px";
    pose(heading: String, position: String) =>
        "heading       {heading}\nposition      {position}", "朝向          {heading}\n位置          {position}";
    prompt(text: &str, x: u32, y: u32) => "\nprompt        {text}, at pixel {x}, {y}", "\n交互提示      {text}，位于像素 {x}, {y}";
    map_view(x: f64, z: f64, metres: f64, score: f64) =>
        "\nmap screen    {x:.1}, {z:.1} in the middle, at {metres:.3} m a pixel (score {score:.2})",
        "\n地图界面      中心为 {x:.1}, {z:.1}，每像素 {metres:.3} 米（得分 {score:.2}）";
    tier(name: &str) => "\ntier          {name}", "\n分层          {name}";
    usual_height(y: f64) => ", usually at y = {y:.1}", "，通常高度 y = {y:.1}";
    forgotten(cue: Cue) => "{} is forgotten", "已忘记 {}", (*cue).to_string();
    not_learnt(cue: Cue) => "{} had not been learnt", "尚未学习过 {}", (*cue).to_string();
    learnt(cue: Cue, place: [u32; 4], path: &Path) =>
        "Learnt {0} from the box {1},{2},{3},{4}, and saved it in {path}", "已从区域 {1},{2},{3},{4} 学到 {0}，并保存在 {path}",
        (*cue).to_string(), place[0], place[1], place[2], place[3];
    minimap_taught(degrees: f64) =>
        "The arrow reads as {degrees:.0}°. If that is right, add these lines to the game's profile.",
        "箭头读数为 {degrees:.0}°。如果无误，请把以下内容加入该游戏的配置。";
    learnt_size(width: usize, height: usize) => "learnt, {width} by {height} pixels", "已学习，{width}×{height} 像素";
}
