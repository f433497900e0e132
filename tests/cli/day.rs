//! `gather`, several rounds in turn, `history`, and telling the player.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;

use serde_json::{Value, json};

use crate::round_run::{json_lines, kill_after};
use crate::support::{Sandbox, shared};

/// Two open maps of 60 m, each with some of two items. One is in a wall.
fn two_maps() -> Sandbox {
    let sandbox = Sandbox::new();
    let rows = (".".repeat(60) + &"@".repeat(30) + "\n").repeat(60);
    sandbox.write(
        "open.map",
        format!("type octile\nheight 60\nwidth 90\nmap\n{rows}"),
    );
    for map in ["east", "west"] {
        let line = format!("grid import open.map grids/{map}_4.grid.npz --map {map}");
        sandbox.run_line(&line).exits(0);
    }
    let places = "name,map,x,z\n荞花-1,east,10,10\n荞花-2,east,50,10\n荞花-3,east,30,10\n\
        荞花-4,east,85,10\n柑实-1,east,40,12\n荞花-1,west,20,40\n储藏箱I-1,west,5,5\n";
    sandbox.write("places.csv", places);
    sandbox.run_line("place import places.csv").exits(0);
    sandbox
}

fn events(sandbox: &Sandbox, line: &str, code: i32, kind: &str) -> Vec<Value> {
    let mut lines = json_lines(&sandbox.run_line(&format!("{line} --json")).exits(code));
    lines.retain(|it| it["event"] == kind);
    lines
}

fn fields(values: &[Value], name: &str) -> Value {
    values.iter().map(|it| it[name].clone()).collect()
}

fn visited(sandbox: &Sandbox, line: &str) -> Value {
    fields(&events(sandbox, line, 0, "stop_visited"), "name")
}

#[test]
fn items_are_gathered_on_every_map_in_order_and_not_again_until_they_have_regrown() {
    let sandbox = two_maps();
    let run = sandbox
        .run_line("gather buckflower 柑实 --from 2,10")
        .exits(0);
    let first = run.stdout.lines().next().unwrap();
    assert!(
        first.starts_with("5 stops of 2 rounds, in about ") && first.contains("1 more"),
        "{first}"
    );
    let history = json_lines(&sandbox.run_line("history --simulator --json").exits(0));
    assert_eq!(fields(&history, "x"), json!([10.0, 30.0, 40.0, 50.0, 20.0]));
    let last = &history[4];
    assert_eq!(
        [&last["map"], &last["item"], &last["found"]],
        ["west", "荞花", "gathered"]
    );
    assert_eq!(sandbox.run_line("history --json").exits(0).stdout, "");

    assert_eq!(visited(&sandbox, "gather 荞花 柑实"), json!([]));
    sandbox.write("config.toml", "[regrowth.by_item]\nCitrome = 0");
    assert_eq!(visited(&sandbox, "gather 荞花 柑实"), json!(["柑实-1"]));
    let ended = events(&sandbox, "gather 荞花 --all --map west", 0, "round_ended");
    assert_eq!(fields(&ended, "gathered"), json!([{"荞花": 1}]));

    let totals = sandbox.run_line("history --simulator").exits(0).stdout;
    let of = |item| totals.lines().filter(move |it| it.contains(item));
    let gathered = |item| {
        of(item).map(|it| {
            it.split_whitespace()
                .nth(1)
                .unwrap()
                .parse::<u32>()
                .unwrap()
        })
    };
    assert_eq!(
        ["荞花", "柑实"].map(|it| gathered(it).sum::<u32>()),
        [5, 2],
        "{totals}"
    );
    for _ in 0..2 {
        sandbox
            .run_line("history --simulator --csv out.csv")
            .exits(0);
    }
    assert_eq!(sandbox.read("out.csv").lines().count(), 8);
    sandbox
        .run_line("history --csv places.csv")
        .refused(&["exists"]);
}

#[test]
fn a_count_takes_the_stops_that_are_quickest_and_an_empty_spot_does_not_count() {
    let sandbox = two_maps();
    let line = "gather 荞花 柑实 --all --map east --from 47,10 --count 2";
    assert_eq!(visited(&sandbox, line), json!(["荞花-2", "柑实-1"]));
    let line = format!("{line} --set simulator.missing_share=1");
    for _ in 0..3 {
        assert_eq!(events(&sandbox, &line, 0, "stop_visited").len(), 4);
    }
    let totals = sandbox.run_line("history --simulator").exits(0).stdout;
    assert_eq!(totals.matches("3 times in a row").count(), 4, "{totals}");
}

#[test]
fn a_drawn_round_lends_its_way_and_its_stops_where_there_is_no_grid() {
    let sandbox = Sandbox::new();
    let stop = |x: i32, item: &str| {
        format!(
            "[[stop]]\nx = {x}\nz = 0\nitem = '{item}'\nvia = [[[{}, 0], [{}, 60], [{x}, 0]]]\n",
            x - 90,
            x - 45
        )
    };
    let stops = [stop(90, "柑实"), stop(180, "荞花"), stop(270, "柑实")].concat();
    sandbox.write("data/rounds/drawn.toml", format!("map = 'far'\n{stops}"));
    let ended = &events(&sandbox, "gather Buckflower", 0, "round_ended")[0];
    assert_eq!(ended["gathered"], json!({"荞花": 1}));
    // 300 m as drawn, at 9 m/s at most.
    assert!(
        (33.0..50.0).contains(&ended["time_s"].as_f64().unwrap()),
        "{ended}"
    );
}

#[test]
fn only_what_can_be_gathered_is_offered_and_a_bad_wish_is_refused_by_name() {
    let sandbox = two_maps();
    let offered = sandbox.run_line("gather --json").exits(0).json();
    let offered = offered["items"].as_array().unwrap();
    assert_eq!(fields(offered, "english"), json!(["Citrome", "Buckflower"]));
    assert_eq!(offered[1]["maps"], json!(["east", "west"]));
    for (line, words) in [
        ("gather buckflour", &["no item", "Buckflower"][..]),
        ("gather 荞花 血菌", &["血菌", "setup"]),
        ("gather 柑实 --map west", &["柑实", "west"]),
        ("gather 荞花 --until 25:00", &["7:30"]),
        ("gather 荞花 --count 0", &["--count"]),
        ("gather 荞花 --set regrowth.by_item={a=-1}", &["from 0"]),
    ] {
        sandbox.run_line(line).refused(words);
    }
}

fn write_rounds(sandbox: &Sandbox) {
    for (name, text) in [
        (
            "day 1",
            "map = 'east'\nloop = true\nstop = [{x = 5, z = 5}, {x = 20, z = 5}]",
        ),
        ("day 2", "map = 'nowhere'\nstop = [{x = 5, z = 5}]"),
        (
            "day 3",
            "map = 'west'\nstop = [{x = 5, z = 5}, {x = 9, z = 5, wait_s = 600}]",
        ),
        ("day 4", "stop = 3"),
        ("last", "map = 'east'\nstop = [{x = 5, z = 5}]"),
    ] {
        sandbox.write(&format!("data/rounds/{name}.toml"), text);
    }
}

#[test]
fn rounds_run_in_turn_past_those_that_fail_and_resume_after_a_kill() {
    let sandbox = two_maps();
    write_rounds(&sandbox);
    let line = "round run day* last";
    let started = || fields(&events(&sandbox, line, 1, "round_started"), "name");
    assert_eq!(started(), json!(["day 1", "day 3", "last"]));
    kill_after(&sandbox, &format!("{line} --speed 16"), 3);
    let listed = sandbox.run_line("round list").exits(0).stdout;
    assert_eq!(listed.matches("simulator, finished").count(), 2, "{listed}");
    assert_eq!(
        listed.matches("simulator, interrupted").count(),
        1,
        "{listed}"
    );
    assert_eq!(started(), json!(["day 3", "last"]));
    assert_eq!(started(), json!(["day 1", "day 3", "last"]));
    sandbox.run_line("round run last lost").refused(&["lost"]);
    sandbox.run_line("round run night*").refused(&["night*"]);
}

/// Gives the body of one request, which it answers if it is to.
fn receive(listener: &TcpListener, answers: bool) -> (Value, std::net::TcpStream) {
    let mut reader = BufReader::new(listener.accept().unwrap().0);
    let head = reader
        .by_ref()
        .lines()
        .map(Result::unwrap)
        .take_while(|it| !it.is_empty());
    let length = head.filter_map(|it| {
        it.to_lowercase()
            .strip_prefix("content-length: ")?
            .parse()
            .ok()
    });
    let mut body = vec![0; length.last().unwrap()];
    reader.read_exact(&mut body).unwrap();
    let mut stream = reader.into_inner();
    if answers {
        stream
            .write_all(b"HTTP/1.1 204 No Content\r\n\r\n")
            .unwrap();
    }
    (serde_json::from_slice(&body).unwrap(), stream)
}

#[test]
fn an_address_is_told_of_the_end_and_one_that_never_answers_holds_nothing_up() {
    let sandbox = two_maps();
    write_rounds(&sandbox);
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let setting = format!(
        "--set notify.url=http://{}/s3cret",
        listener.local_addr().unwrap()
    );
    for (line, code, answers, event, words) in [
        ("gather 柑实", 0, true, "finished", "柑实 ×1"),
        ("round run last", 0, false, "finished", "last"),
        (
            "round run day*",
            1,
            true,
            "gave_up",
            "\"day 2\" was not finished",
        ),
    ] {
        std::thread::scope(|scope| {
            let received = scope.spawn(|| receive(&listener, answers));
            sandbox.run_line(&format!("{line} {setting}")).exits(code);
            let (news, _still_open) = received.join().unwrap();
            assert!(
                news["event"] == event && news["text"].as_str().unwrap().contains(words),
                "{news}"
            );
        });
    }
    drop(listener);
    let said = sandbox
        .run_line(&format!("round run last {setting}"))
        .exits(0)
        .stderr;
    assert!(
        said.contains("notify.url cannot be reached") && !said.contains("s3cret"),
        "{said}"
    );
}

#[cfg(unix)]
#[test]
fn a_program_is_told_in_its_arguments_but_not_at_a_folders_word() {
    let sandbox = two_maps();
    sandbox.write("data/rounds/$(id).toml", "stop = [{x = -130, z = 0}]");
    let script = r#"echo "$0|$1|$GRIDPILOT_EVENT" > draft; mv draft told"#;
    let setting = format!("[notify]\ncommand = ['sh', '-c', '{script}', '{{event}}', '{{text}}']");
    sandbox.write("config.toml", &setting);
    let said = sandbox.run_line("round run $(id)").stderr;
    assert!(
        said.contains("notify.command") && !sandbox.path("told").exists(),
        "{said}"
    );
    std::fs::remove_file(sandbox.path("config.toml")).unwrap();
    sandbox.write("user-config/config.toml", &setting);
    sandbox.run_line("round run $(id)").exits(0);
    let _told = (0..3000).find(|_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        sandbox.path("told").exists()
    });
    let told = sandbox.read("told");
    assert!(
        told.starts_with("finished|On the simulator: Finished \"$(id)\""),
        "{told}"
    );
    assert!(told.ends_with("|finished\n"), "{told}");
}

#[test]
#[ignore = "needs ../shared"]
fn a_day_on_the_real_map_takes_as_long_as_it_says_and_less_than_item_by_item_nearest_first() {
    const ITEMS: [&str; 3] = ["映火荞花", "黯银柑实", "中红柱状菌"];
    let sandbox = Sandbox::new();
    for (from, to) in [
        ("summary.json", "s.json"),
        ("grids/map01_4.grid.npz", "grids/map01_4.grid.npz"),
    ] {
        sandbox.write(
            to,
            std::fs::read(shared(&format!("data/endfield/{from}"))).unwrap(),
        );
    }
    for kind in ["place", "teleport"] {
        sandbox.run_line(&format!("{kind} import s.json")).exits(0);
    }
    let run = |what: &str| {
        let lines =
            json_lines(&sandbox.run_line(&format!("{what} --map map01 --from -180,-135 --json")));
        let seconds = |line: &Value, name: &str| line[name].as_f64().unwrap();
        (
            seconds(&lines[0], "eta_s"),
            seconds(lines.last().unwrap(), "time_s"),
        )
    };
    let (eta_s, day_s) = run(&format!("gather {}", ITEMS.join(" ")));

    let visits = json_lines(&sandbox.run_line("history --simulator --json"));
    assert!(visits.len() > 70, "{}", visits.len());
    let (mut here, mut round) = ([-180.0, -135.0], String::from("reach_m = 30\n"));
    for item in ITEMS {
        let of_item = visits.iter().filter(|it| it["item"] == item);
        let mut left =
            Vec::from_iter(of_item.map(|it| ["x", "z"].map(|axis| it[axis].as_f64().unwrap())));
        while !left.is_empty() {
            let gap_m = |[x, z]: &[f64; 2]| (x - here[0]).hypot(z - here[1]);
            left.sort_by(|a, b| gap_m(b).total_cmp(&gap_m(a)));
            here = left.pop().unwrap();
            round += &format!(
                "[[stop]]\nx = {:?}\nz = {:?}\nitem = '{item}'\n",
                here[0], here[1]
            );
        }
    }
    sandbox.write("plain.toml", round);
    let (_, plain_s) = run("round run plain.toml");
    println!(
        "{} stops: {day_s:.0} s (said {eta_s:.0} s) against {plain_s:.0} s",
        visits.len()
    );
    assert!(day_s <= 0.9 * plain_s && (0.8..1.25).contains(&(eta_s / day_s)));
}
