use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use proptest::prelude::*;

use super::source::{Literal, gist, literals};
use super::*;
use crate::config::Config;
use crate::files;

/// What has its Chinese already, and what only programs and developers read.
const UNSCANNED: [&str; 10] = [
    "src/words",
    "src/api/guard.rs",
    "src/api/library.rs",
    "src/api/reply.rs",
    "src/api/trips.rs",
    "src/api/units",
    "src/cli/soak.rs",
    "src/game/soak",
    "src/game/trial",
    "src/unstable",
];

fn scanned(path: PathBuf) -> Vec<(PathBuf, Literal)> {
    let stem = path.file_stem().unwrap().to_string_lossy();
    if stem.starts_with("test") || UNSCANNED.iter().any(|it| path == Path::new(it)) {
        Vec::new()
    } else if path.extension().is_some_and(|it| it == "rs") {
        let found = literals(&std::fs::read_to_string(&path).unwrap());
        found.into_iter().map(|it| (path.clone(), it)).collect()
    } else {
        files::entries(path).into_iter().flat_map(scanned).collect()
    }
}

fn own_gists() -> BTreeSet<String> {
    let english = OWN.into_iter().flat_map(pairs).map(|(english, _)| english);
    english.map(|it| gist(&it.replace("(s)", ""))).collect()
}

fn chinese(english: impl ToString) -> String {
    translated(Lang::Zh, &english.to_string())
}

#[test]
fn every_sentence_in_the_source_has_its_chinese() {
    let known = own_gists();
    let mut lacking = scanned("src".into());
    lacking.retain(|(_, it)| it.needs_translating && !known.contains(&gist(&it.text)));
    let lines = lacking
        .iter()
        .map(|(path, it)| format!("\n{}: {}", path.display(), it.text));
    let lines = String::from_iter(lines);
    assert!(lines.is_empty(), "add to src/words/catalogue:{lines}");
}

#[test]
fn no_entry_outlives_its_sentence() {
    let written = scanned("src".into())
        .into_iter()
        .map(|(_, it)| gist(&it.text));
    let stale = &own_gists() - &written.collect();
    assert!(
        stale.is_empty(),
        "remove from src/words/catalogue: {stale:#?}"
    );
}

#[test]
fn a_sentence_is_found_however_it_is_written() {
    let source = r##"
        // "a comment"
        #[error("bad {0}; mend \
                 it")]
        let (quote, key) = ('"', "lone");
        bail!(r#"say "{name:?}" so"#);
        let text = format!("{a}: {b:.1}\nNo route", counted(n, "hill"));
        value.expect("for developers");
    "##;
    let found = literals(source)
        .into_iter()
        .filter(|it| it.needs_translating);
    let gists = Vec::from_iter(found.map(|it| gist(&it.text)));
    assert_eq!(
        gists,
        ["bad {}; mend it", "say \"{}\" so", "No route", "hill"]
    );
}

#[test]
fn every_entry_is_read_as_itself_and_keeps_every_value() {
    let mut faults = Vec::new();
    for entry in MESSAGES.0.iter().filter(|entry| !entry.is_lone_word()) {
        let values = Vec::from_iter((101..).take(entry.rest.len()).map(|it| it.to_string()));
        let rest = values.iter().zip(&entry.rest);
        let english: String = rest.fold(entry.start.clone(), |text, (value, (_, after))| {
            text + value + after
        });
        let (read, meant) = (chinese(&english), entry.filled(&values));
        let is_whole = values.iter().all(|it| meant.contains(it)) && !meant.contains("{}");
        let is_chinese = !meant.is_ascii() || entry.chinese == "{}";
        if read != meant || !is_whole || !is_chinese {
            faults.push([english, read, meant]);
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn an_error_is_translated_through_all_that_it_was_wrapped_in() {
    let wrong = |text| Config::parse(text).unwrap_err();
    assert_eq!(
        chinese(format!(
            "error: a, b: c.toml: {}",
            wrong("[planner]\nmargn = 1")
        )),
        "错误：a, b: c.toml：第 2 行：未知的键 \"planner.margn\"；是不是 planner.margin？"
    );
    assert_eq!(
        chinese(wrong("[planner]\nrisk_cost = 0")),
        "第 2 行：planner.risk_cost 是 0，但必须在 1 到 1000 之间"
    );
    let full = std::io::Error::new(
        std::io::ErrorKind::StorageFull,
        "No space left on device (os error 28)",
    );
    assert_eq!(
        chinese(files::FileError::io("map".as_ref(), "write", &full)),
        "map：无法写入：磁盘已满（系统错误 28）；请腾出磁盘空间后重试"
    );
}

#[test]
fn a_name_is_never_taken_for_a_sentence() {
    for (english, expected) in [
        (
            "there is no place called \"stop; locked\"; did you mean stop?",
            "没有叫 \"stop; locked\" 的地点；是不是 stop？",
        ),
        ("Added bus stop at 1.0, 2.0", "已在 1.0, 2.0 添加 bus stop"),
        (
            "  1  2.0  round; locked\nmap",
            "  1  2.0  round；未解锁\nmap",
        ),
    ] {
        assert_eq!(chinese(english), expected);
        assert_eq!(translated(Lang::En, english), english);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn text_with_no_sentence_stays_as_it_is_and_any_text_keeps_its_values(
        noise in "[0-9矿é{}\"(). ,;:?\n]{0,200}",
        repeats in 1..150_usize,
    ) {
        prop_assert_eq!(&chinese(&noise), &noise);
        let tangle = format!("{}{noise}", "line 7: 7 is 7, ".repeat(repeats));
        prop_assert_eq!(chinese(&tangle).matches('7').count(), tangle.matches('7').count());
    }
}
