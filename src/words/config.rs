//! What is wrong with a setting.

use toml::Value;

use super::Text;
use crate::config::{ConfigError, ConfigFault, GAMES, VERSION};
use crate::files::quoted;
use crate::say::{Lang, Say};

display_in_english!(ConfigError);

impl Say for ConfigError {
    fn say(&self, lang: Lang) -> String {
        self.0.say(lang)
    }
}

says! { ConfigFault:
    CannotSet { assignment, cause } => "cannot set {}: {cause}", "无法设置 {}：{cause}", quoted(&assignment);
    NotAnAssignment =>
        "write it as section.key=value, such as planner.margin=2",
        "请写成 节.键=值，例如 planner.margin=2";
    UnknownKey { key, nearest } => "unknown key {}{nearest}", "未知的键 {}{nearest}", quoted(&key);
    UnknownSection { name, nearest } => "unknown section {}{nearest}", "未知的节 {}{nearest}", quoted(&name);
    SectionAsKey(name) =>
        "{name} is a section; write [{name}] on a line of its own, with its keys below",
        "{name} 是一个节；请把 [{name}] 单独写成一行，键写在它下面";
    AboveSections { name, cause } =>
        "{name} is above the first [section]: {cause}", "{name} 写在了第一个 [节] 之前：{cause}";
    MisshapenGames =>
        "write a game's own settings under [{GAMES}.NAME.section]",
        "游戏专用的设置请写在 [{GAMES}.游戏名.节] 之下";
    MisspeltGame { game, meant } =>
        "unknown game [{GAMES}.{game}]; did you mean {meant}?", "未知的游戏 [{GAMES}.{game}]；是不是 {meant}？";
    BadValue { key, cause } => "{key}: {cause}", "{key}：{cause}";
    WrongType { key, value, default } =>
        "{key} is {value}; expected {}", "{key} 是 {value}；应为{}", type_of(&default);
    OutOfRange { section, key, value, min, max } =>
        "{section}.{key} is {value}, but it must be from {min} to {max}",
        "{section}.{key} 是 {value}，但必须在 {min} 到 {max} 之间";
    BadVersion(version) =>
        "its version is {version}; write version = {VERSION}",
        "它的 version 是 {version}；请写成 version = {VERSION}";
    UnknownButton { name, nearest } =>
        "no key is called {}; the nearest name is \"{nearest}\"",
        "没有叫 {} 的按键；最接近的是 \"{nearest}\"", quoted(&name);
    NotAChord(text) =>
        "{} is not a key; write one like \"f5\", \"ctrl+g\", \"pgup\" or \"?\"",
        "{} 不是按键；请写成 \"f5\"、\"ctrl+g\"、\"pgup\" 或 \"?\" 这样", quoted(&text);
    TypeableChord(text) =>
        "{} can begin a target, so it must stay typeable; add \"ctrl+\" or \"alt+\"",
        "{} 可能是目标的开头，必须留作输入；请加上 \"ctrl+\" 或 \"alt+\"", quoted(&text);
    BadArrow =>
        "an arrow is a square of 8 to 64 rows of dots and digits; `gridpilot cues minimap` makes one",
        "箭头是由点和数字组成的正方形，8 到 64 行；可用 `gridpilot cues minimap` 生成";
    BadArea =>
        "an area is left, top, right, bottom: each from 0 to 1, and at least 0.005 apart",
        "区域依次为左、上、右、下：每个数在 0 到 1 之间，且至少相距 0.005";
}

fn type_of(value: &Value) -> Text {
    match value {
        Value::Integer(_) => Text("a whole number, 0 or more", " 0 或正整数"),
        Value::Float(_) => Text("a number", "数字"),
        Value::Boolean(_) => Text("true or false", " true 或 false"),
        Value::Array(_) => Text(
            "a list in square brackets, with any text in quotes",
            "方括号中的列表，文本须加引号",
        ),
        _ => Text("text in quotes", "带引号的文本"),
    }
}
