//! Chinese for `--help` and for usage errors, which clap lays out in English.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::{Catalogue, OTHER, OWN, pairs};

static HELP: LazyLock<HashMap<&str, &str>> =
    LazyLock::new(|| pairs(include_str!("help.txt")).collect());

/// With the catalogue's own, since a value is refused in the words of its parser.
static ERRORS: LazyLock<Catalogue> =
    LazyLock::new(|| Catalogue::of(OWN.into_iter().chain([OTHER, include_str!("errors.txt")])));

/// What clap adds after a text, up to the values.
const ENDINGS: [(&str, &str); 2] = [
    ("[default: ", "[默认："),
    ("[possible values: ", "[可选值："),
];

/// One line of help in Chinese: what is left of its text, such as a flag, and the text.
/// The line must not have been wrapped. `None` if the text has no translation.
pub(crate) fn help_line(line: &str) -> Option<(String, String)> {
    if let Some(usage) = usage_line(line) {
        return Some((usage, String::new()));
    }
    let (lead, text) = split(line);
    Some((lead.into(), help_text(text)?))
}

fn split(line: &str) -> (&str, &str) {
    let last = line.rsplit("  ").next().unwrap_or(line).trim_start();
    let is_name = |it: char| it.is_ascii_uppercase();
    let text = match last.strip_prefix("- ") {
        Some(value) => value.split_once(": ").map_or("", |(_, text)| text),
        None if line.trim_start().starts_with("- ") => last,
        None if last.starts_with(['-', '<']) || last.starts_with("gridpilot ") => "",
        None if last
            .strip_prefix('[')
            .is_some_and(|it| it.starts_with(is_name)) =>
        {
            ""
        }
        None => last,
    };
    line.split_at(line.len() - text.len())
}

fn help_text(text: &str) -> Option<String> {
    if let Some(&chinese) = HELP.get(text).or(text.is_empty().then_some(&"")) {
        return Some(chinese.into());
    }
    ENDINGS.into_iter().find_map(|(english, chinese)| {
        let (start, values) = text.rsplit_once(english)?;
        let whole = format!("{} {chinese}{values}", help_text(start.trim_end())?);
        Some(whole.trim_start().into())
    })
}

fn usage_line(line: &str) -> Option<String> {
    let form = line.strip_prefix("Usage: ")?;
    let form = form.replace("OPTIONS", "选项").replace("COMMAND", "命令");
    Some(format!("用法： {form}"))
}

pub(crate) fn usage_error(text: &str) -> String {
    let line = |line| usage_line(line).unwrap_or_else(|| ERRORS.chinese(line));
    Vec::from_iter(text.lines().map(line)).join("\n")
}

#[cfg(test)]
pub(crate) fn translated_help() -> impl Iterator<Item = &'static str> {
    HELP.keys().copied()
}
