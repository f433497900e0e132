//! What clap says of bad usage, from the facts that its error holds, and the frame of `--help`.

use std::error::Error as _;
use std::num::{ParseFloatError, ParseIntError};

use clap::builder::StyledStr;
use clap::error::{ContextKind, ErrorKind};

use super::Text;
use crate::say::{Lang, Problem, Say};

texts! {
    TEMPLATE =>
        "{before-help}{about-with-newline}\n{usage-heading} {usage}\n\n{all-args}{after-help}",
        "{before-help}{about-with-newline}\n用法： {usage}\n\n{all-args}{after-help}";
    COMMAND => "COMMAND", "命令";
    COMMANDS => "Commands", "命令";
    ARGUMENTS => "Arguments", "参数";
    OPTIONS => "Options", "选项";
    COMMON_OPTIONS => "Options for every command", "所有命令通用的选项";
    SIMULATOR_OPTIONS => "Simulator", "模拟器";
    STOP_OPTIONS => "For each stop of the round", "线路的每一站";
    PRINT_HELP => "Print help", "显示帮助";
    PRINT_VERSION => "Print version", "显示版本";
    HELP_COMMAND => "Print this message or the help of the given subcommand(s)", "显示此帮助，或指定命令的帮助";
}

sentences! {
    default(values: Vec<String>) => " [default: {values}]", " [默认：{values}]";
    possible(values: Vec<String>) => " [possible values: {values}]", " [可选值：{values}]";
}

/// So that clap's attributes can name a text.
impl From<Text> for StyledStr {
    fn from(text: Text) -> Self {
        Lang::spoken().pick(text).into()
    }
}

impl Say for clap::Error {
    fn say(&self, lang: Lang) -> String {
        match (lang, in_chinese(self)) {
            (Lang::Zh, Some(chinese)) => chinese,
            _ => self.render().to_string(),
        }
    }
}

fn in_chinese(error: &clap::Error) -> Option<String> {
    use ContextKind::*;
    let fact = |kind| Some(error.get(kind)?.to_string()).filter(|it| !it.is_empty());
    let [option, value, prior, command] =
        [InvalidArg, InvalidValue, PriorArg, InvalidSubcommand].map(fact);
    let fault = match error.kind() {
        ErrorKind::UnknownArgument => format!("无法识别的参数 '{}'", option?),
        ErrorKind::InvalidSubcommand => format!("无法识别的命令 '{}'", command?),
        ErrorKind::MissingSubcommand => format!("'{}' 后面需要一个命令", command?),
        ErrorKind::MissingRequiredArgument => format!("缺少必需的参数：{}", option?),
        ErrorKind::InvalidValue if value.is_none() => format!("'{}' 后面需要一个值", option?),
        ErrorKind::InvalidValue | ErrorKind::ValueValidation => {
            let why = error.source().map(|why| format!("：{}", why_refused(why)));
            let (value, why) = (value.unwrap_or_default(), why.unwrap_or_default());
            format!("'{}' 不能取值 '{value}'{why}", option?)
        }
        ErrorKind::TooManyValues => format!("'{}' 不接受多余的值 '{}'", option?, value?),
        ErrorKind::ArgumentConflict if option == prior => {
            format!("参数 '{}' 只能给出一次", option?)
        }
        ErrorKind::ArgumentConflict => format!("参数 '{}' 不能与 '{}' 同时使用", option?, prior?),
        ErrorKind::InvalidUtf8 => "参数中有无效的 UTF-8 文本".into(),
        _ => return None,
    };
    let known = [ValidValue, ValidSubcommand].into_iter().find_map(fact);
    let meant = [SuggestedArg, SuggestedSubcommand, SuggestedValue]
        .into_iter()
        .find_map(fact);
    let lines = [
        Some(format!("错误：{fault}")),
        known.map(|known| format!("  [可选：{known}]")),
        meant.map(|meant| format!("  提示：你是不是想输入 '{meant}'")),
        Some("\n详情请加上 '--help' 再运行。".into()),
    ];
    Some(Vec::from_iter(lines.into_iter().flatten()).join("\n"))
}

fn why_refused(why: &(dyn std::error::Error + 'static)) -> String {
    match why.downcast_ref::<Problem>() {
        Some(ours) => ours.say(Lang::Zh),
        None if why.is::<ParseIntError>() => "需要一个范围内的整数".into(),
        None if why.is::<ParseFloatError>() => "需要一个数字".into(),
        None => why.to_string(),
    }
}
