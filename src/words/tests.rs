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

fn is_chinese(symbol: char) -> bool {
    ('一'..='鿿').contains(&symbol)
}

/// The numbers of the lines that have Chinese outside comments and tests.
fn chinese_lines(source: &str) -> Vec<usize> {
    let code = source.lines().take_while(|&line| line != "mod tests {");
    let has_chinese = |line: &str| {
        let line = INPUT
            .iter()
            .fold(line.to_owned(), |line, input| line.replace(input, ""));
        !line.trim_start().starts_with("//") && line.contains(is_chinese)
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
    assert_eq!(refusal(Lang::Zh, NoRound), "当前没有在跑线路。");
}

/// Words that a player does not use, each with what to say.
const JARGON: [(&str, &str); 12] = [
    ("巡回", "线路"),
    ("到访", "采集, or 完成"),
    ("位姿", "位置"),
    ("里程计", "跟踪小地图"),
    ("锚定", "对上坐标"),
    ("定位器", "定位"),
    ("路点", "途经点"),
    ("回溯", "退回"),
    ("一拍", "一帧"),
    ("增益", "系数"),
    ("不变量", "不该有的情况"),
    ("reach_m", "探索距离"),
];

/// The files that tell of a trip as it goes, where a setting is named only as something to type.
const TOLD_ON_THE_WAY: [&str; 9] = [
    "events",
    "library",
    "lists",
    "nav_events",
    "outcomes",
    "reasons",
    "round",
    "routes",
    "trip",
];

/// `text` without what stands between each `open` and the next `close`.
fn outside(text: &str, open: char, close: char) -> String {
    let parts = text.split([open, close]);
    parts.step_by(2).collect()
}

/// The Chinese texts of a source file, without their placeholders.
fn chinese_texts(source: &str) -> Vec<String> {
    let lines = source.lines().filter(|it| !it.contains("FORMER_WORDS"));
    let code = Vec::from_iter(lines).join("\n").replace("\\\"", "");
    let texts = code.split('"').filter(|it| it.contains(is_chinese));
    texts.map(|it| outside(it, '{', '}')).collect()
}

#[test]
fn the_chinese_is_a_players() {
    let mut sources = ["src/words", "src/words/program"]
        .map(crate::files::entries)
        .concat();
    sources.retain(|path| path.is_file() && !path.ends_with("tests.rs"));
    sources.extend(["README.zh-CN.md", "docs/guide.zh-CN.md"].map(Into::into));
    assert!(sources.len() > 40);
    let mut faults = Vec::new();
    for path in sources {
        let stem = path.file_stem().unwrap().to_str().unwrap();
        for text in chinese_texts(&fs::read_to_string(&path).unwrap()) {
            let used = JARGON.iter().filter(|(word, _)| text.contains(word));
            faults.extend(used.map(|(word, plain)| format!("{stem}: {word} is {plain}: {text}")));
            if TOLD_ON_THE_WAY.contains(&stem) && outside(&text, '`', '`').contains('_') {
                faults.push(format!("{stem}: a setting stands for words: {text}"));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn a_placeholder_is_no_part_of_a_text() {
    let source = r#"say("{reach_m} m", "差 {reach_m} 米，见 \"甲\"");"#;
    assert_eq!(chinese_texts(source), ["差  米，见 甲"]);
}
