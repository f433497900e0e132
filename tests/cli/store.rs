//! Places, rounds, keep-outs and the overlay, from the command line.

use std::process::Stdio;

use serde_json::json;

use crate::support::{Sandbox, shared};

const PLAN: &str = "plan --grid yard.map --from 0.5,1.5 --to 4.5,1.5";

fn with_yard() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(
        "yard.map",
        "type octile\nheight 3\nwidth 5\nmap\n.....\n.....\n.....\n",
    );
    sandbox
}

#[test]
fn a_keep_out_blocks_routes_on_its_own_map_until_it_is_removed() {
    let sandbox = with_yard();
    sandbox
        .run_line("keep-out add --map other --at 2.5,1.5 --radius 1")
        .exits(0);
    sandbox.run_line(PLAN).exits(0);
    sandbox
        .run_line("keep-out add --grid yard.map --from 2.2,-5 --to 2.4,9")
        .exits(0);
    sandbox.run_line(PLAN).exits(1);
    sandbox
        .run_line("keep-out remove 2 --map yard")
        .refused(&["no keep-out 2"]);
    sandbox.run_line("keep-out remove 1 --map yard").exits(0);
    sandbox.run_line(PLAN).exits(0);
    sandbox
        .run_line("keep-out add --at 0,0 --radius nan")
        .refused(&["radius"]);
    sandbox
        .run_line("keep-out add --at 0,0")
        .refused(&["--radius"]);
}

#[test]
fn the_overlay_changes_routes_but_never_the_grid() {
    let sandbox = with_yard();
    let before = sandbox.read("yard.map");
    let brush = "overlay brush blocked --grid yard.map --at 2.5,1.5 --radius 1";
    sandbox.run_line(&format!("{brush} --simulator")).exits(0);
    sandbox.run_line(PLAN).exits(0);
    sandbox.run_line(brush).exits(0);
    sandbox.run_line(PLAN).exits(1);
    sandbox
        .run_line("overlay export yard.map --grid yard.map")
        .refused(&["same file as an input"]);
    let exported = sandbox.run_line("overlay export new.grid.npz --grid yard.map --json");
    assert_eq!(exported.exits(0).json()["blocked"], 5);
    sandbox.run_line("overlay undo --map yard").exits(0);
    sandbox.run_line(PLAN).exits(0);
    sandbox
        .run_line("overlay undo --map yard")
        .refused(&["nothing to undo"]);
    assert_eq!(sandbox.read("yard.map"), before);
}

#[test]
fn a_grid_can_be_started_from_nothing() {
    let sandbox = Sandbox::new();
    sandbox
        .run_line("overlay brush free --map map02 --at -900,400 --radius 90")
        .exits(0);
    sandbox
        .run_line("overlay export grids/map02_4.grid.npz --map map02")
        .exits(0);
    sandbox.run_line("overlay clear --map map02").exits(0);
    sandbox
        .run_line("plan --set grid.map_id=map02 --from -980,400 --to -820,400")
        .exits(0);
}

#[test]
fn many_writers_at_once_lose_nothing() {
    let sandbox = Sandbox::new();
    sandbox.run_line("round new daily --at 0,0").exits(0);
    let lines = (0..8).flat_map(|n| {
        [
            format!("place add p{n} {n},0"),
            format!("round add daily --at {n},1"),
        ]
    });
    let start = |line: String| {
        sandbox
            .command()
            .args(line.split(' '))
            .stdout(Stdio::null())
            .spawn()
            .unwrap()
    };
    for mut writer in lines.map(start).collect::<Vec<_>>() {
        assert!(writer.wait().unwrap().success());
    }
    let count = |line, list: &str| {
        sandbox.run_line(line).json()[list]
            .as_array()
            .unwrap()
            .len()
    };
    assert_eq!(count("place list --json", "places"), 8);
    assert_eq!(count("round show daily --json", "stops"), 9);
}

#[test]
fn names_reach_neither_the_terminal_nor_a_spreadsheet_as_commands() {
    let sandbox = Sandbox::new();
    sandbox.write("in.csv", "name,x,z\n=1+1,-1,2\n\x1b[2J源石,3,4\n");
    sandbox.run_line("place import in.csv").exits(0);
    let listed = sandbox.run_line("place list").exits(0).stdout;
    assert!(listed.contains("源石") && !listed.contains('\x1b'));
    sandbox.run_line("place export out.csv").exits(0);
    assert!(sandbox.read("out.csv").contains("\n'=1+1,,-1,2\n"));
    assert_eq!(
        sandbox.run_line("place import out.csv --json").json()["already_known"],
        2
    );
}

#[test]
fn a_round_is_made_from_places_and_is_not_replaced_by_accident() {
    let sandbox = Sandbox::new();
    sandbox.write("in.csv", "ore-1,1,2\nore-2,3,4\ncamp,-5,-6\n");
    sandbox.run_line("place import in.csv --map map01").exits(0);
    let made = sandbox
        .run_line("round new 每日 ore* camp --loop --key interact --wait 2 --json")
        .exits(0)
        .json();
    assert_eq!(
        (&made["map"], &made["loop"]),
        (&json!("map01"), &json!(true))
    );
    let last = json!({"name": "camp", "x": -5.0, "z": -6.0, "radius_m": null, "wait_s": 2.0, "key": "interact", "presses": 1});
    assert_eq!(made["stops"][2], last);
    sandbox.run_line("round new 每日 camp").refused(&["exists"]);
    sandbox
        .run_line("round add 每日 cmap")
        .refused(&["did you mean camp?"]);
    sandbox
        .run_line("round add 每日 camp --radius 0")
        .refused(&["radius_m"]);
    assert_eq!(sandbox.run_line("round show 每日 --json").json(), made);
    sandbox.run_line("round remove 每日").exits(0);
    sandbox.run_line("round show 每日").refused(&["no round"]);
}

#[test]
fn a_data_folder_that_cannot_be_written_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("taken", "a file");
    sandbox
        .run_line("place add home 1,2 --set data.dir=taken/data")
        .refused(&["taken", "cannot write"]);
}

#[test]
#[ignore = "needs ../shared"]
fn the_real_summary_imports_whole() {
    let summary = shared("data/endfield/summary.json");
    let run = Sandbox::new().run(["place", "import", summary.to_str().unwrap(), "--json"]);
    assert_eq!(run.exits(0).json()["added"], 5703);
}

#[test]
fn what_an_import_guesses_or_leaves_out_is_told() {
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", b"home,here,there\nEsta\xe7\xe3o,1,2\n");
    let run = sandbox.run_line("place import a.csv --json").exits(0);
    assert_eq!(run.json()["places"][0]["name"], "Estação");
    for words in ["read as windows-1252", "line 1, \"home, here, there\""] {
        assert!(run.stderr.contains(words), "{run:?}");
    }
    sandbox.write(
        "c.csv",
        "old,5,6\nname,x,z,depth,spare\n# 2,7,8\na,1,2,9\nb,3,4,9\nTotal,4,6",
    );
    let told = sandbox.run_line("place import c.csv").exits(0).stderr;
    for words in ["line 1, ", "line 3, ", "line 6, ", "column 4, \"depth\""] {
        assert!(told.contains(words), "{told}");
    }
    assert_eq!(told.lines().count(), 4, "{told}");
    sandbox.write("b.csv", "home,1O,2O\nmine,1,2\n");
    sandbox
        .run_line("place import b.csv")
        .refused(&["line 1: x is"]);
}

#[test]
fn places_that_are_removed_together_can_be_brought_back() {
    let sandbox = Sandbox::new();
    for place in [
        "a;=6 1.125,2",
        "=b,\"c\" 3,4.5 --map map01",
        "# 5,6",
        "#1 7,8",
    ] {
        let arguments = ["place", "add"].into_iter().chain(place.split(' '));
        sandbox.run(arguments).exits(0);
    }
    let listed = || sandbox.run_line("place list --json").json();
    let before = listed();
    let removed = sandbox.run_line("place remove * --json").exits(0).json();
    assert_eq!(listed()["places"], json!([]));
    let backup = removed["backup"].as_str().unwrap();
    sandbox.run(["place", "import", backup]).exits(0);
    assert_eq!(listed(), before);
}

#[test]
fn a_round_is_listed_by_its_name_and_not_by_its_files() {
    let sandbox = Sandbox::new();
    sandbox.run_line("place add ore 1,2").exits(0);
    sandbox.run_line("round new 矿点（东） ore").exits(0);
    let listed = sandbox.run_line("round list").exits(0).stdout;
    assert!(listed.contains("矿点（东）"), "{listed}");
    for name in ["矿点（东）", "矿点%ff08%东%ff09%"] {
        sandbox.run(["round", "show", name]).exits(0);
    }
}

#[test]
fn a_round_keeps_its_capitals_and_its_name_and_keys_are_taken_in_any_case() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "data/rounds/old%21%.toml",
        "[[stop]]\nx = 1\nz = 2\nkey = 'INTERACT'",
    );
    sandbox.write("a.csv", "camp,1,2");
    sandbox
        .run_line("place import a.csv --round Ore(East) --key Jump")
        .exits(0);
    sandbox
        .run_line("round new ORE(east) camp")
        .refused(&["exists"]);
    let listed = sandbox.run_line("round list").exits(0).stdout;
    assert!(
        listed.contains("Ore(East)") && listed.contains("old!"),
        "{listed}"
    );
    for (typed, name, key) in [
        ("ore(EAST)", "Ore(East)", "jump"),
        ("Old!", "old!", "interact"),
    ] {
        let shown = sandbox
            .run(["round", "show", typed, "--json"])
            .exits(0)
            .json();
        assert_eq!([&shown["name"], &shown["stops"][0]["key"]], [name, key]);
    }
}
