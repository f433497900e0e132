//! What is wrong with a setting.

use toml::Value;

use super::Text;
use crate::config::{ConfigError, ConfigFault, DEFAULT_GAME, GAMES, Notice, VERSION};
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
    NotBuiltIn { game, nearest } =>
        "{} is not a built-in game{nearest}", "{} 不是内置的游戏{nearest}", quoted(&game);
    NoSuchGame { game, built_in, nearest } =>
        "--game takes {built_in} or a profile's file, and {} is none of them{nearest}",
        "--game 接受 {built_in} 或游戏配置文件，而 {} 都不是{nearest}", quoted(&game);
    ProfileWithoutVersion { version } =>
        "a game's profile begins with version = {version}", "游戏配置须以 version = {version} 开头";
    NotForAProfile(key) =>
        "{key} has no place in a game's profile; move it to your config file",
        "{key} 不能写在游戏配置中；请移到你的配置文件里";
    UnknownButton { name, nearest } =>
        "no key is called {}; the nearest name is \"{nearest}\"",
        "没有叫 {} 的按键；最接近的是 \"{nearest}\"", quoted(&name);
    NotAChord(text) =>
        "{} is not a key; write one like \"f5\", \"ctrl+g\", \"pgup\" or \"?\"",
        "{} 不是按键；请写成 \"f5\"、\"ctrl+g\"、\"pgup\" 或 \"?\" 这样", quoted(&text);
    TypeableChord(text) =>
        "{} can begin a target, so it must stay typeable; add \"ctrl+\" or \"alt+\"",
        "{} 可能是目标的开头，必须留作输入；请加上 \"ctrl+\" 或 \"alt+\"", quoted(&text);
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

says! { Notice:
    OverProfile { section, name, value, profiled, game } =>
        "The config file sets {name} to {value}, over the {profiled} of {game}'s profile. If that is \
         meant for {DEFAULT_GAME} alone, move it under [{GAMES}.{DEFAULT_GAME}.{section}].",
        "配置文件把 {name} 设为 {value}，覆盖了 {game} 游戏配置中的 {profiled}。\
         如果只想用于 {DEFAULT_GAME}，请移到 [{GAMES}.{DEFAULT_GAME}.{section}] 之下。";
    NotTrusted { file, line, name, own_file } =>
        "{file}: line {line}: {name} is ignored, since a file in the working directory may be anyone's. \
         If it is yours, move that line to {own_file}, or name the file with --config.",
        "{file}：第 {line} 行：已忽略 {name}，因为工作目录中的文件可能来自任何人。\
         如果是你自己写的，请把该行移到 {own_file}，或用 --config 指定此文件。";
    OtherGame { file, line, game } =>
        "{file}: line {line}: no built-in game is called {game}, so [{GAMES}.{game}] applies only with a profile of that name.",
        "{file}：第 {line} 行：没有叫 {game} 的内置游戏，因此 [{GAMES}.{game}] 只在使用同名的游戏配置时生效。";
}
