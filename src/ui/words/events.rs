//! Events as lines of the log.

use super::{calibration_end, duration, journey, obstruction, reason, sync_reason};
use crate::nav::{
    self, Boarding, CalibrationEnd, Reason, RecoveryStep, ReplanCause, RideResult, TripResult,
};
use crate::runtime::{Concern, Event, PauseCause, Refusal, RoundReport, TripReport};
use crate::ui::lang::Lang;

pub(in crate::ui) fn log_event(lang: Lang, event: &Event) {
    let troubling = match event {
        Event::Nav(event) => return log_nav_event(lang, event, ""),
        Event::PathAhead { .. } | Event::Refused { .. } => return,
        Event::TripEnded(report) if report.outcome.reason == Reason::PlanOnly => return,
        Event::TripEnded(report) => report.outcome.result == TripResult::Failed,
        Event::RoundEnded(report) => !report.skipped.is_empty(),
        Event::StopSkipped { .. } | Event::Warning { .. } => true,
        _ => false,
    };
    write(&event_line(lang, event), troubling);
}

pub(in crate::ui) fn event_line(lang: Lang, event: &Event) -> String {
    match lang {
        Lang::En => event.to_string(),
        Lang::Zh => chinese_line(event),
    }
}

pub(in crate::ui) fn log_nav_event(lang: Lang, event: &nav::Event, prefix: &str) {
    use nav::Event::*;
    let troubling = match event {
        Calibrated { end, .. } => *end == CalibrationEnd::TimedOut,
        Boarding { result, .. } => *result != nav::Boarding::Boarded,
        Ride { result, .. } => *result != RideResult::Arrived,
        NoRoute { .. }
        | Recovering { .. }
        | ObstacleMet { .. }
        | RackGivenUp { .. }
        | LinkBanned { .. } => true,
        _ => false,
    };
    let line = match lang {
        Lang::En => event.to_string(),
        Lang::Zh => chinese_nav_line(event),
    };
    write(&format!("{prefix}{line}"), troubling);
}

fn write(line: &str, troubling: bool) {
    if troubling {
        tracing::warn!("{line}");
    } else {
        tracing::info!("{line}");
    }
}

pub(in crate::ui) fn refusal(lang: Lang, why: Refusal) -> &'static str {
    lang.pick(match why {
        Refusal::NoTrip => [
            "No trip is under way. Type a target first.",
            "当前没有行程，请先输入目标。",
        ],
        Refusal::NoRound => ["No round is under way.", "当前没有巡回。"],
        Refusal::NoOffer => [
            "That is only for a goal with no route, when it is offered.",
            "只有在目标没有路线并给出该选项时才能使用。",
        ],
        Refusal::NoPosition => [
            "The character's position is not known yet.",
            "还不知道角色的位置。",
        ],
        Refusal::NothingToUndo => ["There is nothing to undo.", "没有可撤销的修改。"],
        Refusal::SimulatorOnly => [
            "That works only on the simulator.",
            "这只能在模拟器中使用。",
        ],
        Refusal::BadNumber => ["That number is out of range.", "这个数超出了范围。"],
    })
}

fn chinese_line(event: &Event) -> String {
    let lang = Lang::Zh;
    match event {
        Event::Nav(event) => chinese_nav_line(event),
        Event::Refused { why } => refusal(lang, *why).to_owned(),
        Event::Warning { about, detail } => match about {
            Concern::Saving => format!("无法保存：{detail}"),
            Concern::Recording => format!("无法记录行程：{detail}"),
            Concern::Loading => format!("无法读取：{detail}"),
            Concern::Round => format!("无法执行巡回：{detail}"),
            Concern::Input => format!("无法发送输入，行程已停止：{detail}"),
        },
        Event::PathAhead { points } => format!("前方还有 {} 个路点", points.len()),
        Event::Offer(offer) => format!("挡路的是{}", obstruction(lang, offer.in_the_way)),
        Event::TripStarted { goal } => format!("前往 {goal}"),
        Event::Retargeted { goal } => format!("改为前往 {goal}"),
        Event::Paused { cause } => String::from(match cause {
            PauseCause::Operator => "已暂停",
            PauseCause::FocusLost => "游戏失去焦点，已暂停；按暂停热键继续",
            PauseCause::WaitingForGame => "等待游戏切到前台并关闭菜单",
        }),
        Event::Resumed => "继续".to_owned(),
        Event::TripEnded(TripReport {
            outcome, summary, ..
        }) => {
            let (metres, time) = (summary.distance_m, duration(lang, summary.time_s));
            format!(
                "行程结束：{metres:.0} 米，用时 {time}。{}",
                reason(lang, outcome.reason)
            )
        }
        Event::MapSwitched { map_id } => format!("已切换到地图 {map_id}"),
        Event::MapEdited => "地图修改已保存".to_owned(),
        Event::MapLearned { free, blocked } => {
            format!("学到 {free} 个可通行格和 {blocked} 个阻挡格")
        }
        Event::RoundStarted {
            name,
            stops,
            first_stop,
        } => format!("巡回 {name}：从第 {}/{stops} 站开始", first_stop + 1),
        Event::StopVisited { index, name } => format!("已到访第 {} 站 {name}", index + 1),
        Event::StopSkipped {
            index,
            name,
            reason: why,
        } => {
            format!("已跳过第 {} 站 {name}：{}", index + 1, reason(lang, *why))
        }
        Event::RoundLapped { laps } => format!("第 {laps} 圈完成"),
        Event::RoundEnded(report) => chinese_round_report(report),
        Event::RoundOrdered {
            name,
            before_m,
            after_m,
            unreachable,
        } => format!(
            "已为 {name} 排序：代价从 {before_m:.0} 米变为 {after_m:.0} 米；{unreachable} 站无法到达"
        ),
    }
}

fn chinese_round_report(report: &RoundReport) -> String {
    let end = if report.finished {
        "已完成"
    } else {
        "已中断，可以继续"
    };
    let (name, visited, skipped) = (&report.name, report.visited, report.skipped.len());
    let mut lines = vec![format!(
        "巡回 {name} {end}：到访 {visited} 站，跳过 {skipped} 站"
    )];
    lines.extend(report.skipped.iter().map(|stop| {
        format!(
            "  第 {} 站 {}：{}",
            stop.index + 1,
            stop.name,
            reason(Lang::Zh, stop.reason)
        )
    }));
    lines.join("\n")
}

fn chinese_nav_line(event: &nav::Event) -> String {
    use nav::Event;
    let lang = Lang::Zh;
    match event {
        Event::Planned {
            length_m,
            eta_s,
            waypoints,
            rides,
            goal_snap_m,
        } => {
            let mut line = format!(
                "已规划 {waypoints} 个路点，{}",
                journey(lang, *length_m, *eta_s)
            );
            if *rides > 0 {
                line += "，乘滑索";
            }
            if *goal_snap_m > 0.0 {
                line += &format!("；目标移动了 {goal_snap_m:.1} 米以落在可通行地面");
            }
            line
        }
        Event::NoRoute { failure } => format!("没有路线：{}", reason(lang, failure.reason.into())),
        Event::Replanning { cause } => {
            let cause = match cause {
                ReplanCause::OffRoute => "偏离路线",
                ReplanCause::Obstacle => "遇到障碍",
                ReplanCause::MapChanged => "地图已变化",
                ReplanCause::ZipLine => "滑索未按计划进行",
            };
            format!("{cause}，重新规划")
        }
        Event::Backtracking { to } => format!("退回已知地面 {to}"),
        Event::Calibrating { reason } => format!("停下校准：{}", sync_reason(lang, *reason)),
        Event::Calibrated {
            reason,
            end,
            took_s,
        } => {
            format!(
                "校准（{}）{}，用时 {took_s:.1} 秒",
                sync_reason(lang, *reason),
                calibration_end(lang, *end)
            )
        }
        Event::Recovering { step, attempt, of } => {
            let step = match step {
                RecoveryStep::Back => "后退",
                RecoveryStep::Sidestep => "侧移",
                RecoveryStep::Jump => "跳跃",
            };
            format!("卡住了，尝试{step}（第 {attempt}/{of} 次）")
        }
        Event::ObstacleMet { at, .. } => format!("在 {at} 遇到地图上没有的障碍"),
        Event::Boarding {
            rack,
            result,
            retry,
        } => {
            let result = match result {
                Boarding::Boarded => "已登上",
                Boarding::ButtonMissing => "没有出现登上的提示",
                Boarding::Unconfirmed => "无法确认是否登上",
                Boarding::NotBoarded => "角色仍在地面",
            };
            format!(
                "滑索架 {rack}：{result}{}",
                if *retry { "（重试）" } else { "" }
            )
        }
        Event::RideDeclined { saving_s } if *saving_s < 0.0 => {
            format!("改为步行：乘滑索要多花 {:.0} 秒", -saving_s)
        }
        Event::RideDeclined { saving_s } => format!("改为步行：乘滑索只省 {saving_s:.1} 秒"),
        Event::RackGivenUp { rack } => format!("放弃登上滑索架 {rack}"),
        Event::Ride { from, to, result } => match result {
            RideResult::Arrived => format!("已滑到滑索架 {to}"),
            RideResult::NotTriggered => format!("未能从 {from} 开始滑行"),
            RideResult::WrongRack => format!("滑向 {to} 时到了另一个滑索架"),
            RideResult::TimedOut => format!("滑向 {to} 超时"),
        },
        Event::LinkBanned { link } => {
            let [a, b] = link.ends();
            format!("已禁用 {a} 与 {b} 之间的滑索")
        }
    }
}
