//! What commands say when the language is Chinese.

use crate::support::{Run, Sandbox};

fn in_chinese(sandbox: &Sandbox, line: &str) -> Run {
    sandbox.run_line(&format!("{line} --set console.language=zh"))
}

#[test]
fn no_english_word_is_left_but_names_and_what_is_to_be_typed() {
    let sandbox = Sandbox::new();
    sandbox.write("坏.toml", "[planner]\nmargin = \"三\"");
    sandbox.write("坏.csv", "标题\n甲,1,2\n乙,3,?");
    sandbox.write("路线.json", include_str!("../../fuzz/seeds/route/new.json"));
    for (line, code) in [
        ("place list --config 坏.toml", 2),
        ("place import 坏.csv", 2),
        ("round new 甲 --at -120,0 --at 168,-102 --presses 2", 0),
        ("round show 乙", 2),
        ("round run 甲", 1),
        ("round order 甲", 0),
        ("round import 路线.json", 0),
        ("go --to 168,-102", 1),
        ("plan --from -136,0 --to 9000,0", 1),
        ("plan --from -136,0 --to 36,-118", 0),
        ("marks show", 0),
    ] {
        let run = in_chinese(&sandbox, line).exits(code);
        let said = format!("{}{}", run.stdout, run.stderr);
        let words = said.split(|it: char| !it.is_ascii_alphabetic());
        let english = "error warn info the is it no not of to and in on at stop stops line round";
        let left = words.filter(|word| english.split(' ').any(|it| it.eq_ignore_ascii_case(word)));
        assert!(!said.is_ascii() && left.count() == 0, "{line}:\n{said}");
    }
}

#[test]
fn a_name_that_reads_as_one_of_our_sentences_is_reported_as_it_is() {
    for name in [
        "narrow passage",
        "any map",
        "locked",
        "2 stops",
        "wait 3 s",
        "Added 1 place",
        "it has no stops; add some first",
        "there is no {kind} called {}",
    ] {
        let sandbox = Sandbox::new();
        for (line, code) in [
            ("place add NAME -130,0", 0),
            ("place add NAME -120,0", 0),
            ("place list", 0),
            ("round new 甲 NAME", 0),
            ("round show 甲", 0),
            ("round run 甲 --from -136,0", 0),
            ("round set 甲 NAME --presses 0", 2),
            ("place remove 乙", 2),
            ("teleport add NAME -120,0 --map demo", 0),
            ("teleport list", 0),
            ("round show NAME", 2),
        ] {
            let words = line.split(' ').map(|word| word.replace("NAME", name));
            let options = ["--set", "console.language=zh"].map(String::from);
            let run = sandbox.run(words.chain(options)).exits(code);
            let said = format!("{}{}", run.stdout, run.stderr);
            // A row of a list need have no word of ours.
            let is_chinese = line.ends_with("list") || !said.replace(['甲', '乙'], "").is_ascii();
            assert!(said.contains(name) && is_chinese, "{name}: {line}:\n{said}");
        }
    }
}

#[test]
fn what_programs_read_is_the_same_in_either_language() {
    let sandbox = Sandbox::new();
    for line in [
        "plan --from -136,0 --to 9000,0 --json",
        "round show none --json",
    ] {
        let (chinese, english) = (in_chinese(&sandbox, line), sandbox.run_line(line));
        assert_eq!(
            (chinese.stdout, chinese.stderr),
            (english.stdout, english.stderr)
        );
    }
    let settings = in_chinese(&sandbox, "config show").stdout;
    let english = sandbox.run_line("config show").stdout;
    assert_eq!(
        settings.replace("language = \"zh\"", "language = \"auto\""),
        english
    );
}

#[test]
fn a_map_is_typed_and_shown_by_its_name_and_keeps_its_id_in_json() {
    let sandbox = Sandbox::new();
    sandbox.run_line("place add 甲 1,2 --map 四号谷地").exits(0);
    for map in ["map01", "四号谷地", "valley-iv"] {
        let listed = sandbox.run_line(&format!("place list --map {map} --json"));
        assert_eq!(listed.json()["places"][0]["map"], "map01");
    }
    let listed = in_chinese(&sandbox, "place list").stdout;
    assert!(listed.starts_with("四号谷地"), "{listed}");
    let made = sandbox.run_line("round new 乙 甲").stdout;
    assert!(made.contains("Valley IV (map01)"), "{made}");

    // A grid of one's own keeps its id.
    sandbox.write("own.map", "type octile\nheight 1\nwidth 1\nmap\n.\n");
    let import = "grid import own.map grids/Wuling_4.grid.npz";
    std::fs::create_dir_all(sandbox.path("grids")).unwrap();
    sandbox.run_line(import).exits(0);
    sandbox.run_line("place add 丙 0,0 --map Wuling").exits(0);
    let listed = sandbox.run_line("place list --map 武陵 --json").json();
    assert_eq!(listed["places"], serde_json::json!([]));
}

#[test]
fn a_route_has_its_title_from_the_locales_beside_it_and_keeps_its_name() {
    let sandbox = Sandbox::new();
    let route = "maa/resource/pipeline/AutoCollect/Ore1.json";
    sandbox.write(route, include_str!("../../fuzz/seeds/route/new.json"));
    for (file, title) in [("zh_cn", "线路9：矿石"), ("en_us", "Route 9: Ore")] {
        let texts = format!(r#"{{"option.AutoCollectOre1.label": "{title}"}}"#);
        sandbox.write(&format!("maa/locales/interface/{file}.json"), texts);
    }
    sandbox.run_line(&format!("round import {route}")).exits(0);
    assert!(
        sandbox
            .run_line("round list")
            .stdout
            .contains("Route 9: Ore")
    );
    assert!(
        in_chinese(&sandbox, "round list")
            .stdout
            .contains("线路9：矿石")
    );
    sandbox.run_line("round set 线路9:矿石 --wait 2").exits(0);
    for name in ["Ore1", "线路9：矿石"] {
        let round = sandbox
            .run_line(&format!("round show {name} --json"))
            .json();
        assert_eq!(round["name"], "Ore1");
        assert_eq!(round["stops"][0]["wait_s"], 2.0);
    }
}
