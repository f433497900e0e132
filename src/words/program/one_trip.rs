//! What `go` and `bridge` say.

use crate::geo::Spot;
use crate::say::Problem;

texts! {
    NO_GOAL => "give the goal as --to X,Z", "请用 --to X,Z 给出目标";
    CUT_SHORT => "the trip was cut short", "行程被中断";
}

sentences! {
    starting_at(at: Spot) => "Starting at {at}.", "从 {at} 出发。";
    unexpected(what: &str) => "Not as the scenario expects: {what}", "与场景的预期不符：{what}";
    broken_invariant(which: crate::game::trial::Violation) => "Broken invariant: {which}.", "出现了不该有的情况：{which}。";
    fall_forgotten(cause: Problem) => "the fall will not be remembered: {cause}", "这次坠落不会被记住：{cause}";
    ended(result: &str, time_s: f64, distance_m: f64, place: Option<String>) =>
        "{result} after {time_s:.1} s and {distance_m:.0} m{place}.",
        "{result}，用时 {time_s:.1} 秒，走了 {distance_m:.0} 米{place}。";
    ended_at(at: Spot, error_m: f64) => ", at {at}, {error_m:.1} m from the goal", "，位于 {at}，距目标 {error_m:.1} 米";
    why(code: &str, why: &str) => "why ({code}): {why}", "原因（{code}）：{why}";
    advice(advice: &str) => "try: {advice}", "建议：{advice}";
    planned(length_m: f64, time_s: f64) =>
        "planned      {length_m:.0} m in {time_s:.1} s", "规划         {length_m:.0} 米，{time_s:.1} 秒";
    time_spent(name: &str, time_s: f64) => "{name} {time_s:.1} s", "{name} {time_s:.1} 秒";
    counts(replans: u32, recoveries: u32, rides: u32, calibrations: u32) =>
        "replans {replans}, recoveries {recoveries}, rides {rides}, calibrations {calibrations}",
        "重新规划 {replans} 次，脱困 {recoveries} 次，滑索 {rides} 次，校准 {calibrations} 次";
    calibrations_for(count: u32, reason: &str) => ", {count} for {reason}", "，{count} 次因为{reason}";
}

failures! {
    in_standard_input(problem: Problem) => "standard input, {problem}", "标准输入，{problem}";
}
