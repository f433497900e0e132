//! Tab, and the faint hint after the cursor.

use std::path::Path;

use super::{command_of, commands};
use crate::config::Conditions;
use crate::game::sim::Fault;

/// A folder is read only this far.
const MOST_FILES: usize = 2000;

/// The names that the operator has stored.
#[derive(Debug, Default)]
pub(in crate::ui) struct Names {
    pub places: Vec<String>,
    pub rounds: Vec<String>,
}

#[derive(Debug, PartialEq)]
pub(in crate::ui) struct Completion {
    /// The line, taken as far as the choices agree.
    pub line: String,
    /// What could come next, if there is more than one thing.
    pub choices: Vec<String>,
}

pub(in crate::ui) fn complete(line: &str, names: &Names) -> Completion {
    let (partial, mut choices) = choices(line, names);
    let wanted = partial.to_lowercase();
    choices.retain(|choice| choice.to_lowercase().starts_with(&wanted));
    choices.sort();
    choices.dedup();
    let agreed = choices
        .iter()
        .map(String::as_str)
        .reduce(common_start)
        .unwrap_or_default();
    let word = if agreed.len() >= partial.len() {
        agreed
    } else {
        partial
    };
    let line = format!("{}{word}", &line[..line.len() - partial.len()]);
    if choices.len() == 1 {
        choices.clear();
    }
    Completion { line, choices }
}

/// What the command on `line` still takes.
pub(in crate::ui) fn hint(line: &str) -> &'static str {
    match command_of(line) {
        Some((spec, args)) if args.is_empty() && line.ends_with(' ') => spec.arguments,
        _ => "",
    }
}

/// The end of `line` that is still being typed, and all that could stand there.
fn choices<'a>(line: &'a str, names: &Names) -> (&'a str, Vec<String>) {
    let Some((spec, mut args)) =
        command_of(line).filter(|(_, args)| !args.is_empty() || line.ends_with(' '))
    else {
        let line = line.trim_start();
        let words = commands().map(|spec| match spec.name.split_once(' ') {
            Some((family, _)) if !line.contains(' ') => format!("{family} "),
            _ if spec.arguments.is_empty() => spec.name.to_owned(),
            _ => format!("{} ", spec.name),
        });
        return (line, words.chain(names.places.iter().cloned()).collect());
    };
    let mut slots = spec.arguments.split(' ').peekable();
    while let Some(slot) = slots.next() {
        let partial = args.left();
        let is_finished = args.word().is_ok() && (!args.is_empty() || partial.ends_with(' '));
        // The last takes the rest of the line, spaces and all.
        if !is_finished || slots.peek().is_none() {
            let partial = partial.trim_start_matches('"');
            let options = slot.trim_matches(['[', ']']).split('|');
            return (
                partial,
                options
                    .flat_map(|option| fillers(option, partial, names))
                    .collect(),
            );
        }
    }
    ("", Vec::new())
}

fn fillers(slot: &str, partial: &str, names: &Names) -> Vec<String> {
    match slot {
        "TARGET" | "PLACE" => names.places.clone(),
        "ROUND" => names.rounds.clone(),
        "FAULT" => Fault::KINDS.iter().map(ToString::to_string).collect(),
        "SETTING" => Conditions::DOC
            .keys
            .iter()
            .map(|key| format!("{}=", key.name))
            .collect(),
        "FILE" => files(partial),
        word if word.starts_with(char::is_lowercase) => vec![word.to_owned()],
        _ => Vec::new(),
    }
}

fn files(partial: &str) -> Vec<String> {
    let folder = &partial[..partial
        .rfind(std::path::is_separator)
        .map_or(0, |at| at + 1)];
    let entries = Path::new(".")
        .join(folder)
        .read_dir()
        .into_iter()
        .flatten()
        .flatten();
    let path = |entry: std::fs::DirEntry| {
        let slash = if entry.path().is_dir() { "/" } else { "" };
        Some(format!("{folder}{}{slash}", entry.file_name().to_str()?))
    };
    entries.take(MOST_FILES).filter_map(path).collect()
}

fn common_start<'a>(a: &'a str, b: &str) -> &'a str {
    let same = a.chars().zip(b.chars()).take_while(|(a, b)| a == b);
    &a[..same.map(|(symbol, _)| symbol.len_utf8()).sum()]
}
