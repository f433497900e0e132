//! Tab, and the faint hint after the cursor.

use std::path::Path;

use super::{command_of, commands, key_name};
use crate::config::Conditions;
use crate::game::sim::Fault;
use crate::nav::Key;
use crate::words::Lang;

/// A folder is read only this far.
const MOST_FILES: usize = 2000;

/// The names that the operator has stored.
#[derive(Debug, Default)]
pub(in crate::ui) struct Names {
    pub places: Vec<String>,
    pub items: Vec<String>,
    pub rounds: Vec<String>,
    pub teleports: Vec<String>,
    pub maps: Vec<String>,
}

#[derive(Debug, PartialEq)]
pub(in crate::ui) struct Completion {
    /// The line, taken as far as the choices agree.
    pub line: String,
    /// What could come next, if there is more than one thing.
    pub choices: Vec<String>,
}

pub(in crate::ui) fn complete(line: &str, names: &Names, lang: Lang) -> Completion {
    let (partial, mut choices) = choices(line, names, lang);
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
pub(in crate::ui) fn hint(line: &str, lang: Lang) -> String {
    let Some((spec, mut args)) = command_of(line).filter(|_| line.ends_with(' ')) else {
        return String::new();
    };
    let slots = lang.pick(spec.wording.arguments).split(' ');
    // Past an optional argument or a point, there is no telling which are still to come.
    let is_one_word = |slot: &str| !slot.contains(['[', ']', '=', '…']);
    let left = slots.skip_while(|slot| is_one_word(slot) && args.word().is_ok());
    let left = Vec::from_iter(left).join(" ");
    if args.is_empty() { left } else { String::new() }
}

/// The language of what has been typed, or `usual` before anything has.
pub(super) fn written_in(typed: &str, usual: Lang) -> Lang {
    match typed {
        "" => usual,
        _ if typed.is_ascii() => Lang::En,
        _ => Lang::Zh,
    }
}

/// The end of `line` that is still being typed, and all that could stand there.
fn choices<'a>(line: &'a str, names: &Names, lang: Lang) -> (&'a str, Vec<String>) {
    let Some((spec, mut args)) =
        command_of(line).filter(|(_, args)| !args.is_empty() || line.ends_with(' '))
    else {
        let line = line.trim_start();
        let lang = written_in(line, lang);
        let words = commands().map(|spec| {
            let name = lang.pick(spec.wording.name);
            match name.split_once(' ') {
                Some((family, _)) if !line.contains(' ') => format!("{family} "),
                _ if lang.pick(spec.wording.arguments).is_empty() => name.to_owned(),
                _ => format!("{name} "),
            }
        });
        return (line, words.chain(names.places.iter().cloned()).collect());
    };
    let slots = |lang: Lang| lang.pick(spec.wording.arguments).split(' ');
    let mut slots = slots(Lang::En).zip(slots(Lang::Zh)).peekable();
    while let Some((english, chinese)) = slots.next() {
        if let Some(kind) = english.trim_matches(['[', ']']).strip_suffix('…') {
            let known = fillers((kind, chinese), "", names, lang);
            return (last_of_several(args.left(), &known), known);
        }
        let mut partial = args.left().trim_start_matches('"');
        let is_finished = args.word().is_ok() && (!args.is_empty() || partial.ends_with(' '));
        // The last takes the rest of the line, spaces and all.
        if is_finished && slots.peek().is_some() {
            continue;
        }
        if english.contains('=') {
            partial = partial.rsplit(' ').next().unwrap_or(partial);
        }
        let options = |slot: &'static str| slot.trim_matches(['[', ']']).split('|');
        let options = options(english).zip(options(chinese));
        let filled = options.flat_map(|option| fillers(option, partial, names, lang));
        return (partial, filled.collect());
    }
    ("", Vec::new())
}

/// The longest end of `typed` that begins one of the `known` names, which may have spaces in them.
fn last_of_several<'a>(typed: &'a str, known: &[String]) -> &'a str {
    let gaps = typed.match_indices([' ', '"', ',', '，', '、', '\u{3000}']);
    let mut ends = [typed]
        .into_iter()
        .chain(gaps.map(|(at, gap)| &typed[at + gap.len()..]));
    let begins = |end: &str, name: &String| name.to_lowercase().starts_with(&end.to_lowercase());
    ends.find(|end| known.iter().any(|name| begins(end, name)))
        .unwrap_or(typed)
}

fn fillers(slot: (&str, &str), partial: &str, names: &Names, lang: Lang) -> Vec<String> {
    let lang = written_in(partial, lang);
    let word = if lang == Lang::En { slot.0 } else { slot.1 };
    match slot.0 {
        "TARGET" | "PLACE" => names.places.clone(),
        "ITEM" => names.items.clone(),
        "ROUND" => names.rounds.clone(),
        "POINT" => names.teleports.clone(),
        "MAP" => names.maps.clone(),
        "FAULT" => Fault::KINDS.iter().map(ToString::to_string).collect(),
        "SETTING" => Conditions::DOC
            .keys
            .iter()
            .map(|key| format!("{}=", key.name))
            .collect(),
        "FILE" => files(partial),
        "key=" if partial.starts_with(word) => {
            Vec::from(Key::ALL.map(|key| format!("{word}{}", key_name(lang, key))))
        }
        english if english.starts_with(char::is_lowercase) => vec![word.to_owned()],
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
