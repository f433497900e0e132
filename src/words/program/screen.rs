//! What is wrong with the pictures that the screen is read by, and how a cue is taught.

use super::Text;
use crate::files::limits::PICTURE_PIXELS;
use crate::files::quoted;
use crate::game::live::cue_shots::Guidance;
use crate::game::live::screen::{Cue, LearnError, PlacingFault, ScreenFault};
use crate::say::{Lang, Say};

says! { ScreenFault:
    NotAPicture(error) =>
        "cannot read it as a picture ({error}); save it again as PNG or JPEG", "无法作为图片读取（{error}）；请另存为 PNG 或 JPEG";
    PictureSize { width, height } =>
        "it is {width} by {height}, and a picture may have 1 to {PICTURE_PIXELS} pixels; scale it or crop it",
        "图片为 {width}×{height}，而像素数须在 1 到 {PICTURE_PIXELS} 之间；请缩放或裁剪";
    TooMuchGround =>
        "it covers too much ground; check its pixels_per_metre, or crop it",
        "它覆盖的范围太大；请检查 pixels_per_metre，或裁剪图片";
    PictureUnused(error) => "A map picture is not used: {error}", "有一张地图图片未被使用：{error}";
    Unplaced(file) =>
        "{file} is not used: its .json has no origin_px to place it in the world.",
        "{file} 未被使用：它的 .json 中没有 origin_px，无法确定在世界中的位置。";
    UselessPlane { zone } =>
        "the plane of {} places nothing in the world; update MaaEnd", "{} 的 plane 无法对应到世界坐标；请更新 MaaEnd", quoted(&zone);
    TiersUnused(cause) => "A map's tiers are not used: {cause}", "地图的分层未被使用：{cause}";
    TierUnused(error) => "A tier's picture is not used: {error}", "有一张分层图片未被使用：{error}";
    BadTier { number } => "tier {number} has a size or a place that no tier can", "第 {number} 个分层的大小或位置不合理";
    TierResized =>
        "its size has changed since it was placed; import MaaEnd's pack again",
        "它的大小在定位之后变了；请重新导入 MaaEnd 的导航包";
    DamagedTiers(cause) =>
        "{cause}; delete the file and import MaaEnd's pack again", "{cause}；请删除该文件，重新导入 MaaEnd 的导航包";
    DamagedCues(cause) => "{cause}; delete the file and learn the cues again", "{cause}；请删除该文件，重新学习界面提示";
    TemplateSize => "a template is too small or too large", "模板太小或太大";
    RaggedTemplate => "a template's rows differ in length", "模板各行长度不一";
    TemplateNotHex => "a template's rows are not hexadecimal", "模板的行不是十六进制";
    NoSearch(error) => "cannot start a search of the map picture: {error}", "无法开始搜索地图图片：{error}";
    NoTextModel =>
        "there is no model to read text with; run `gridpilot setup`, which takes in MaaEnd's",
        "没有识别文字的模型；请运行 `gridpilot setup` 导入 MaaEnd 的模型";
    NotATextModel(cause) =>
        "it is cut short, or is no model that reads a line of text ({}); install MaaEnd again, and run `gridpilot setup`",
        "文件不完整，或不是识别单行文字的模型（{}）；请重新安装 MaaEnd，再运行 `gridpilot setup`", crate::files::printable(&cause);
    ModelMisreads =>
        "rec.onnx and keys.txt misread a trial line, so they are damaged or are not a pair; install MaaEnd again, and run `gridpilot setup`",
        "rec.onnx 与 keys.txt 读错了测试文字，可能已损坏或不配套；请重新安装 MaaEnd，再运行 `gridpilot setup`";
    TextUnread(cause) => "Text is not read: {cause}.", "无法识别文字：{cause}。";
    IconUnused(error) => "An icon is not used: {error}", "有一个图标未被使用：{error}";
    FrameNotKept(error) => "A frame could not be kept for `report`: {error}", "未能为 `report` 保存画面：{error}";
}

impl Say for PlacingFault {
    fn say(&self, lang: Lang) -> String {
        let afresh = Text(
            "Place this picture afresh, as docs/screen.md says",
            "请按 docs/screen.md 重新定位这张图片",
        );
        let wrong = |[placed_width, placed_height]: [u32; 2], [width, height]: [u32; 2]| {
            tr!(
                lang,
                "it places a picture of {placed_width} by {placed_height} pixels, and this one is {width} by {height}, \
             so positions would be wrong",
                "它对应 {placed_width}×{placed_height} 像素的图片，而这张是 {width}×{height}，位置会出错"
            )
        };
        let vouch = |size: [u32; 2]| {
            tr!(
                lang,
                "If the origin is right as it is, add \"size_px\": {size:?}",
                "如果原点确实没错，请加上 \"size_px\": {size:?}"
            )
        };
        match *self {
            Self::Unusable { ref cause, example } => tr!(
                lang,
                "{}. A map picture needs this file beside it, such as {example}",
                "{}。地图图片旁需要有这个文件，例如 {example}",
                cause
            ),
            Self::Missing => tr!(lang, "there is no such file", "没有这个文件"),
            Self::BadScale => tr!(
                lang,
                "pixels_per_metre must be from 0.1 to 32",
                "pixels_per_metre 必须在 0.1 到 32 之间"
            ),
            Self::BadOrigin => tr!(
                lang,
                "origin_px is too far from the picture",
                "origin_px 离图片太远"
            ),
            Self::OtherSize { placed, size } => {
                tr!(
                    lang,
                    "{}. {}, and correct size_px",
                    "{}。{}，并更正 size_px",
                    wrong(placed, size),
                    afresh
                )
            }
            Self::Outdated {
                placed,
                size,
                map_id,
                later,
            } => {
                let advice = later.map_or(afresh.say(lang), |origin| {
                    tr!(
                        lang,
                        "For MaaEnd's later, larger {map_id}, origin_px is {origin:?}",
                        "对于 MaaEnd 较新、较大的 {map_id}，origin_px 是 {origin:?}"
                    )
                });
                tr!(
                    lang,
                    "{}. {advice}. {}",
                    "{}。{advice}。{}",
                    wrong(placed, size),
                    vouch(size)
                )
            }
            Self::TooNew {
                size: size @ [width, height],
                map_id,
                origin,
            } => tr!(
                lang,
                "it places MaaEnd's later, larger {map_id}, and this picture is the earlier one of {width} by {height} \
                 pixels, whose origin_px is {origin:?}. {}",
                "它对应 MaaEnd 较新、较大的 {map_id}，而这张是较早的 {width}×{height} 像素图片，其 origin_px 是 {origin:?}。{}",
                vouch(size)
            ),
        }
    }
}

says! { LearnError:
    BadMinimapBox =>
        "the minimap's box must lie in the screenshot, and be at least 48 pixels each way",
        "小地图的区域必须在截图之内，且宽和高都至少 48 像素";
    NoArrow =>
        "no arrow of one colour is in the middle of that box; check the box, and stand on ground of another colour",
        "该区域的中心没有单色箭头；请检查区域，并站到颜色不同的地面上";
    Unreadable =>
        "a screenshot is too small or too dark to read; take it again, of the game's whole window",
        "有一张截图太小或太暗，无法识别；请重新截取整个游戏窗口";
    NothingNew =>
        "the first screenshot with the cue has no white lettering that the others lack in the area where the cue is \
         looked for; check the screenshots, or the area under [screen]",
        "在查找提示的区域内，第一张带提示的截图没有其他截图所没有的白色文字；请检查截图，或 [screen] 下的区域";
    BadBox =>
        "--box must lie in the cue's area under [screen], and be from 8 by 8 to 400 by 100 pixels at 1080p",
        "--box 必须位于 [screen] 下该提示的区域内，在 1080p 下大小为 8×8 到 400×100 像素";
    Missed(index) =>
        "what was learnt is not found in screenshot {} of those with the cue; take it again, or give --box",
        "在第 {} 张带提示的截图中找不到学到的内容；请重新截图，或给出 --box", *index + 1;
    Mistaken(index) =>
        "what was learnt is also found in screenshot {} of those without the cue; give a --box around what sets the cue apart",
        "在第 {} 张不带提示的截图中也找到了学到的内容；请用 --box 框出该提示独有的部分", *index + 1;
}

says! { Guidance:
    Steps { cue, key, cancel } =>
        "Two steps, both in the game; {cancel} cancels.\n  1. {}, and press {key}.\n  2. {}, and press {key}.",
        "共两步，都在游戏中进行；按 {cancel} 取消。\n  1. {}，然后按 {key}。\n  2. {}，然后按 {key}。",
        steps(*cue)[0], steps(*cue)[1];
    StepDone(number) => "Step {number} is done.", "第 {number} 步完成。";
    TryAgain { trouble, key } => "{trouble} Then press {key} again.", "{trouble}然后再按一次 {key}。";
    Cancelled => "cancelled; nothing was learnt", "已取消；没有学到任何内容";
    TimedOut { key, minutes } =>
        "{key} was not pressed within {minutes} minutes; nothing was learnt", "{minutes} 分钟内没有按 {key}；没有学到任何内容";
}

/// How to show `cue`, and how to hide it.
fn steps(cue: Cue) -> [Text; 2] {
    match cue {
        Cue::World => [
            Text(
                "Stand in the open world, with no menu open",
                "站在大世界中，不要打开菜单",
            ),
            Text("Open a menu", "打开一个菜单"),
        ],
        Cue::BoardPrompt => [
            Text(
                "Stand by a zip rack so that the prompt to board it shows",
                "站到滑索架旁，让登上滑索架的提示出现",
            ),
            Text(
                "Walk away until that prompt has gone, best to where another prompt shows",
                "走开，直到该提示消失，最好走到有其他提示的地方",
            ),
        ],
        Cue::OnRack => [
            Text(
                "Board a zip rack and stand on it (the hint has two texts: teach each in turn)",
                "登上滑索架并站在上面（提示有两种文字，请分别教一次）",
            ),
            Text("Get down from the rack", "从滑索架上下来"),
        ],
    }
}
