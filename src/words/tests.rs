use std::fs;
use std::path::Path;

use super::*;

#[test]
fn only_a_chinese_locale_gives_chinese() {
    for locale in ["zh-CN", "zh-Hans-CN", "ZH"] {
        assert_eq!(Lang::of_locale(locale), Lang::Zh);
    }
    for locale in ["en-US", "C", "", "ja-JP"] {
        assert_eq!(Lang::of_locale(locale), Lang::En);
    }
}

/// Chinese that is read from the user, and never shown.
const INPUT: [&str; 1] = ["\"是\""];

/// The numbers of the lines that have Chinese outside comments and tests.
fn chinese_lines(source: &str) -> Vec<usize> {
    let code = source.lines().take_while(|&line| line != "mod tests {");
    let has_chinese = |line: &str| {
        let line = INPUT
            .iter()
            .fold(line.to_owned(), |line, input| line.replace(input, ""));
        !line.trim_start().starts_with("//") && line.contains(|it| ('一'..='鿿').contains(&it))
    };
    let found = (1..).zip(code).filter(|(_, line)| has_chinese(line));
    found.map(|(number, _)| number).collect()
}

fn strays(path: &Path) -> Vec<String> {
    if path
        .file_stem()
        .is_some_and(|stem| stem == "tests" || stem == "testing")
    {
        Vec::new()
    } else if path.is_dir() {
        let entries = fs::read_dir(path).unwrap();
        entries
            .flat_map(|entry| strays(&entry.unwrap().path()))
            .collect()
    } else if path.extension().is_some_and(|it| it == "rs") {
        let lines = chinese_lines(&fs::read_to_string(path).unwrap());
        lines
            .iter()
            .map(|line| format!("{}:{line}", path.display()))
            .collect()
    } else {
        Vec::new()
    }
}

#[test]
fn no_sentence_is_translated_outside_this_module() {
    let folders = ["src/api", "src/cli", "src/nav", "src/runtime", "src/ui"];
    let found = folders.map(|folder| strays(Path::new(folder))).concat();
    assert!(found.is_empty(), "move to src/words: {found:#?}");
}

#[test]
fn chinese_is_a_stray_unless_it_is_input_a_comment_or_a_test() {
    let source = "// 站\nsay(\"站\");\nis(\"是\");\nis(\"是\", \"站\");\nmod tests {\n\"站\"";
    assert_eq!(chinese_lines(source), [2, 4]);
}

#[cfg(feature = "app")]
#[test]
fn a_refusal_is_a_phrase_for_programs_and_a_sentence_for_the_operator() {
    use crate::runtime::Refusal::{NoRound, NoTrip};
    assert_eq!(NoTrip.to_string(), "no trip is under way");
    assert_eq!(
        refusal(Lang::En, NoTrip),
        "No trip is under way. Type a target first."
    );
    assert_eq!(refusal(Lang::Zh, NoRound), "当前没有巡回。");
}
