//! How a trip or a command came out.

use std::fmt;

use super::{Lang, Text, capitalised, code, duration};
use crate::nav::{Reason, TripResult};
use crate::runtime::{Obstruction, Refusal, ZipVerdict};
use crate::say::Say;

// Where a trip's time went.
texts! {
    WALKING => "walking", "行走";
    TURNING => "turning", "转向";
    RIDING => "riding", "滑索";
    CALIBRATING => "calibrating", "校准";
    STUCK => "stuck", "卡住";
    WAITING => "waiting", "等待";
}

pub(crate) fn result(lang: Lang, result: TripResult) -> &'static str {
    lang.pick(match result {
        TripResult::Arrived => Text("Arrived", "已到达"),
        TripResult::Nearest => Text("Came as near as the map allows", "已到最近处"),
        TripResult::Failed => Text("Failed", "失败"),
        TripResult::Cancelled => Text("Cancelled", "已停止"),
    })
}

/// Why a trip ended badly, after the code that the troubleshooting page goes by.
pub(crate) fn coded(lang: Lang, reason: Reason) -> String {
    format!("[{}] {}", code(reason), super::reason(lang, reason))
}

pub(crate) fn zip_verdict(lang: Lang, verdict: ZipVerdict) -> String {
    match verdict {
        ZipVerdict::Saves { seconds } if seconds >= 0.5 => {
            tr!(
                lang,
                "The zip line saves {}",
                "乘滑索可节省 {}",
                duration(lang, seconds)
            )
        }
        ZipVerdict::Saves { .. } => tr!(
            lang,
            "The zip line costs less, but is no quicker",
            "乘滑索少走路，但并不更快"
        ),
        ZipVerdict::OnlyWay => tr!(lang, "Only a zip line leads there", "只有滑索能到达那里"),
        ZipVerdict::WalkingIsQuicker => tr!(lang, "No zip line beats walking", "步行比乘滑索更快"),
        ZipVerdict::Disabled => tr!(
            lang,
            "Zip lines are off (zip.enabled)",
            "设置中关闭了滑索（`zip.enabled`）"
        ),
    }
}

pub(crate) fn obstruction(lang: Lang, obstruction: Obstruction) -> &'static str {
    lang.pick(match obstruction {
        Obstruction::Wall => Text("a wall", "阻挡区域"),
        Obstruction::UnknownGround => Text("unknown ground", "未知区域"),
        Obstruction::KeepOut => Text("a keep-out", "禁区"),
        Obstruction::LearnedObstacle => Text("a learned or painted obstacle", "之前遇到的障碍"),
        Obstruction::MapEdge => Text("the map's edge", "地图边缘"),
    })
}

fn refusal_phrase(why: Refusal) -> Text {
    match why {
        Refusal::NoTrip => Text("no trip is under way", "当前没有行程"),
        Refusal::NoRound => Text("no round is under way", "当前没有在跑线路"),
        Refusal::NothingSkipped => {
            Text("the last round skipped no stop", "上一条线路没有跳过任何站")
        }
        Refusal::NotRecording => Text("no round is being recorded", "当前没有在录制线路"),
        Refusal::NoOffer => Text(
            "that is only for a goal with no route, when it is offered",
            "只有在目标没有路线并给出该选项时才能使用",
        ),
        Refusal::NoPosition => Text(
            "the character's position is not known yet",
            "还不知道角色的位置",
        ),
        Refusal::NothingToUndo => Text("there is nothing to undo", "没有可撤销的修改"),
        Refusal::SimulatorOnly => Text("that works only on the simulator", "这只能在模拟器中使用"),
        Refusal::BadNumber => Text("that number is out of range", "这个数超出了范围"),
    }
}

/// A refusal as a sentence, for someone who is at the console.
pub(crate) fn refusal(lang: Lang, why: Refusal) -> String {
    let phrase = capitalised(lang.pick(refusal_phrase(why)));
    match why {
        Refusal::NoTrip => tr!(
            lang,
            "{phrase}. Type a target first.",
            "{phrase}，请先输入目标。"
        ),
        _ => tr!(lang, "{phrase}.", "{phrase}。"),
    }
}

impl Say for Refusal {
    fn say(&self, lang: Lang) -> String {
        refusal(lang, *self)
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Lang::En.pick(refusal_phrase(*self)))
    }
}
