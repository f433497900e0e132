//! What is wrong with a game's profile, and what to know of the config files over it.

use crate::config::{DEFAULT_GAME, GAMES, Notice, ProfileFault};
use crate::files::quoted;

says! { ProfileFault:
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
