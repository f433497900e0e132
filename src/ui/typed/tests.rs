use super::*;
use crate::geo::{Point, Point3};
use crate::runtime::{Area, Edit};

fn order(line: &str) -> Order {
    parse(line, Lang::En).unwrap_or_else(|error| panic!("{line}: {error}"))
}

fn mistake(line: &str) -> String {
    parse(line, Lang::En).expect_err(line).say(Lang::En)
}

#[test]
fn targets_are_taken_as_people_paste_them() {
    for line in [
        "12 -34",
        "(12.0, -34)",
        "x=12 z=-34",
        "12，-34",
        "GO 12,-34",
    ] {
        assert_eq!(
            order(line),
            Order::Go(Target::Point(Point::new(12.0, -34.0).into())),
            "{line}"
        );
    }
    for (line, name) in [
        ("old mill", "old mill"),
        ("go stop", "stop"),
        ("源石-3", "源石-3"),
        ("gorge", "gorge"),
    ] {
        assert_eq!(order(line), Order::Go(Target::Place(name.into())));
    }
}

#[test]
fn a_slip_is_named() {
    for (line, words) in [
        ("12", "this has 1"),
        ("12, 3o", "\"3o\" is not a number"),
        ("1e99, 4", "out of range"),
        ("inf, 4", "out of range"),
        ("speed nan", "not a number from 0.25 to 64"),
        ("speed", "Write it as: speed TIMES"),
        ("pause now", "Write it as: pause"),
        ("round", "one of: add, set"),
        ("round rnu daily", "did you mean round run?"),
        ("线路 开使 daily", "did you mean 线路 开始?"),
        ("round set daily 3", "Write it as: round set"),
        ("round set daily 3 presses=1.5", "Write it as: round set"),
        ("round set daily 3 key=f", "choose from: forward, back"),
        ("round set daily * radius=0", "not a number from 0.1"),
        ("keep-out rect 1,2 3", "Write it as: keep-out rect"),
        ("keep-out circle 1,2 -3", "Write it as: keep-out circle"),
        ("keep-out remove 0", "Write it as: keep-out remove"),
        ("fault shove:distance_m=1e9", "must be from"),
    ] {
        assert!(mistake(line).contains(words), "{line}: {}", mistake(line));
    }
    assert_eq!(
        parse("speed", Lang::Zh).unwrap_err().say(Lang::Zh),
        "用法：速度 倍数"
    );
}

#[test]
fn a_place_takes_its_point_from_the_end_of_the_line() {
    let here = Some(Point::new(1.0, -2.0).into());
    for (line, name, at) in [
        ("place add old mill", "old mill", None),
        ("place add ore 3", "ore 3", None),
        ("place add 家 1, -2", "家", here),
        ("place add ore 3 at 1,-2", "ore 3", here),
        ("place add \"ore 3\" 1 -2", "ore 3", here),
        ("place add hut at the ford", "hut at the ford", None),
    ] {
        assert_eq!(
            order(line),
            Order::Library(LibraryOrder::AddPlace {
                name: name.into(),
                at
            }),
            "{line}"
        );
    }
}

#[test]
fn a_quoted_path_keeps_its_spaces_and_backslashes() {
    let import = LibraryOrder::Import {
        file: r"C:\我的 文件\summary.json".into(),
        item: Some("ore".into()),
        limit: Some(30),
    };
    assert_eq!(
        order(r#"place import "C:\我的 文件\summary.json" ore 30"#),
        Order::Library(import)
    );
}

#[test]
fn a_shape_with_no_numbers_is_left_to_the_mouse() {
    let area = Area::Circle {
        centre: Point::new(-1.0, 2.0),
        radius_m: 3.0,
    };
    assert_eq!(
        order("keep-out circle -1, 2 3"),
        Order::Send(PilotCommand::Edit(Edit::AddKeepOut(area.into())))
    );
    assert_eq!(order("keep-out circle"), Order::UseTool(DragTool::Circle));
    let dab = Edit::Brush {
        centres: vec![Point::new(4.0, 5.0).into()],
        radius_m: 3.0,
        terrain: None,
    };
    assert_eq!(
        order("brush erase 3 at 4,5"),
        Order::Send(PilotCommand::Edit(dab))
    );
    assert_eq!(
        order("brush erase 3"),
        Order::UseTool(DragTool::Brush {
            terrain: None,
            radius_m: 3.0
        })
    );
}

#[test]
fn a_height_is_kept_wherever_a_point_is_typed() {
    let spot = Point3::new(12.0, 7.0, -34.0).into();
    assert_eq!(order("12, 7, -34"), Order::Go(Target::Point(spot)));
    let heights = |line| match order(line) {
        Order::Send(PilotCommand::Edit(Edit::AddKeepOut(kept))) => kept.heights,
        other => panic!("{other:?}"),
    };
    assert_eq!(heights("keep-out circle 1,7,2 3"), Some([6.0, 8.0]));
    assert_eq!(heights("keep-out rect 1,7,2 3,4,5"), Some([3.0, 8.0]));
    assert!(parse("keep-out rect 1,7,2 3,5", Lang::En).is_err());
}

#[test]
fn tab_goes_as_far_as_the_choices_agree() {
    let names = Names {
        places: ["Old Mill", "源石-1", "源石-2"].map(String::from).into(),
        rounds: vec!["daily".into()],
        ..Names::default()
    };
    for (line, completed, choices) in [
        ("ro", "round ", 0),
        ("round re", "round re", 5),
        ("线", "线路 ", 0),
        ("线路 开", "线路 开始 ", 0),
        ("笔刷 阻", "笔刷 阻挡", 0),
        (
            "round set daily * wait=1 key=in",
            "round set daily * wait=1 key=interact",
            0,
        ),
        ("round ru", "round run ", 0),
        ("round run ", "round run daily", 0),
        ("round add daily old m", "round add daily Old Mill", 0),
        ("old", "Old Mill", 0),
        ("源", "源石-", 2),
        ("go 源石-2", "go 源石-2", 0),
        ("plan o", "plan o", 2),
        ("fault drop_", "fault drop_out", 0),
        ("conditions yaw", "conditions yaw_gain=", 0),
        ("place import Cargo.t", "place import Cargo.toml", 0),
        ("12, 3", "12, 3", 0),
    ] {
        let completion = complete(line, &names, Lang::En);
        assert_eq!(
            (completion.line.as_str(), completion.choices.len()),
            (completed, choices)
        );
    }
}

#[test]
fn no_line_panics() {
    let pieces = [
        " ", " ", "\"", "'", "at", "-", "1", "9e999", ",", "家", "İ", "\u{3000}", "*", "free",
        "x=", ":",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for spec in commands() {
        for _ in 0..200 {
            let tail: String = (0..random.usize(..7))
                .map(|_| pieces[random.usize(..pieces.len())])
                .collect();
            for lang in [Lang::En, Lang::Zh] {
                let name = lang.pick(spec.wording.name);
                crate::ui::read_typed_line(&format!("{name} {tail}"));
                crate::ui::read_typed_line(&format!("{}{tail}", name.split(' ').next().unwrap()));
            }
            crate::ui::read_typed_line(&tail);
        }
    }
}

#[test]
fn the_manual_lists_every_command() {
    let manual = include_str!("../../../docs/console.md").replace("\\|", "|");
    for spec in commands() {
        let chinese = Lang::Zh.pick(spec.wording.name);
        let row = format!("| `{}` | `{chinese}` |", spec.wording.usage(Lang::En));
        assert!(manual.contains(&row), "{row}");
    }
}

#[test]
fn every_command_has_a_chinese_name_of_its_own() {
    for spec in commands() {
        let Wording {
            name, arguments, ..
        } = spec.wording;
        let chinese = Lang::Zh.pick(name);
        assert!(
            !chinese.contains(|it: char| it.is_ascii_alphabetic()),
            "{chinese}"
        );
        for line in [chinese, &chinese.replace(' ', ""), Lang::En.pick(name)] {
            let (found, args) = command_of(line).expect(line);
            assert!(std::ptr::eq(found, spec) && args.is_empty(), "{line}");
        }
        let shape = |lang: Lang| lang.pick(arguments).replace(|it| !" |[]=".contains(it), "");
        assert_eq!(shape(Lang::En), shape(Lang::Zh), "{chinese}");
    }
}

#[test]
fn a_line_in_chinese_means_what_it_does_in_english() {
    for (chinese, english) in [
        ("前往农场", "go 农场"),
        ("速度８", "speed 8"),
        ("线路开始“每日 采集”", "round run \"每日 采集\""),
        ("线路\u{3000}循环 每日 关", "round loop 每日 off"),
        ("地点 添加 老 磨坊 在 1，2", "place add 老 磨坊 at 1,2"),
        ("笔刷 阻挡 3 在 4,5", "brush blocked 3 at 4,5"),
        ("语言 英文", "language en"),
        ("巡回开始 每日", "round run 每日"), // A former word.
        (
            "线路 设置 每日 2-4 按键＝交互，次数3 半径 无",
            "round set 每日 2-4 key=interact presses=3 radius=none",
        ),
    ] {
        assert_eq!(order(chinese), order(english));
    }
}

#[test]
fn the_hint_is_what_is_still_to_come() {
    let hints = [
        "round reach ",
        "round reach daily ",
        "round reach daily 3 ",
        "round reach",
    ];
    assert_eq!(
        hints.map(|line| hint(line, Lang::En)),
        ["ROUND METRES", "METRES", "", ""]
    );
    assert_eq!(hint("速度 ", Lang::Zh), "倍数");
}
