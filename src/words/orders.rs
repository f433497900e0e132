//! Answers to a typed line: what is wrong with it, or what it did.

use super::Lang;
use crate::files::point::PointError;
use crate::files::quoted;
use crate::geo::Point;

texts! {
    WORKING => "Working…", "处理中…";
    NO_KEEP_OUTS =>
        "None yet. \"keep-out rect\" draws one.", "还没有禁区。输入“keep-out rect”可以画一个。";
    KEEP_OUTS => "Keep-outs", "禁区";
    NO_SUCH_KEEP_OUT =>
        "There is no such keep-out; \"keep-out list\" shows them.",
        "没有这个禁区；输入“keep-out list”查看。";
    CONDITIONS => "Conditions", "模拟条件";
    CONDITIONS_CHANGED =>
        "Changed. \"conditions\" lists them all.", "已修改。输入“conditions”查看全部。";
}

sentences! {
    usage(usage: &str) => "Write it as: {usage}", "用法：{usage}";
    out_of_range(word: &str, min: f64, max: f64) =>
        "{} is not a number from {min} to {max}", "{} 不是 {min} 到 {max} 之间的数", quoted(word);
    one_of(first: &str, choices: &str) =>
        "After \"{first}\" comes one of: {choices}", "“{first}”后面应是：{choices}";
    drag_rectangle(key: &str) =>
        "Drag from corner to corner; {key} cancels", "从一角拖到对角；按 {key} 取消";
    drag_circle(key: &str) =>
        "Drag from the centre outward; {key} cancels", "从圆心向外拖动；按 {key} 取消";
    drag_brush(key: &str) =>
        "Click or drag to paint; {key} ends", "单击或拖动进行涂抹；按 {key} 结束";
    simulator(line: &str) => "Simulator: {line}", "模拟器：{line}";
    did_you_mean(name: &str, meant: &str) =>
        "{} is no point, place or command; did you mean {meant}?",
        "{} 不是坐标、地点或命令；是想输入 {meant} 吗？", quoted(name);
    not_understood(name: &str) =>
        "{} is no point, place or command; type X, Z, such as 12, -34",
        "{} 不是坐标、地点或命令；请输入 X, Z，例如 12, -34", quoted(name);
    rectangle(number: usize, from: Point, to: Point) =>
        "#{number}  rectangle from {from} to {to}", "#{number}  矩形，从 {from} 到 {to}";
    circle(number: usize, centre: Point, radius_m: f64) =>
        "#{number}  circle of {radius_m:.1} m round {centre}",
        "#{number}  圆形，圆心 {centre}，半径 {radius_m:.1} 米";
    heights(low: f64, high: f64) => ", at heights from {low:.1} to {high:.1}", "，高度 {low:.1} 到 {high:.1}";
    file_exists(name: &str) =>
        "{name} exists; choose another name.", "{name} 已存在，请换一个名字。";
    exported(name: &str) => "Saved the learned map as {name}", "已学地图已保存为 {name}";
}

/// The English is the error's own, which files and the command line share.
pub(crate) fn point_error(lang: Lang, error: &PointError) -> String {
    if lang == Lang::En {
        return error.to_string();
    }
    match error {
        PointError::NotANumber(word) => format!(
            "{} 不是数字；请按 X,Z 输入坐标，例如 12.5,-40",
            quoted(word)
        ),
        PointError::OutOfRange(word) => format!("{} 超出了坐标范围", quoted(word)),
        PointError::WrongCount(count) => {
            format!("坐标应是两个数 X,Z（或三个数 X,Y,Z），这里有 {count} 个")
        }
        PointError::BadLabels => "x 和 z 应各写一次，例如 x=12 z=34；y 是高度".to_owned(),
        PointError::AmbiguousComma => {
            "这里的逗号可能是小数点；请写成 12.5, 34 或 12,5; 34".to_owned()
        }
    }
}
