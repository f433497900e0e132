//! `round import` and `round set`, and the teleport points that they lean on.

use serde_json::{Value, json};

use crate::support::{Sandbox, shared};

const ROUTE: &str = include_str!("../../fuzz/seeds/route/new.json");

fn each(list: &Value, field: &str) -> Value {
    let all = list.as_array().unwrap().iter();
    all.map(|it| it[field].clone()).collect()
}

#[test]
fn a_route_is_read_however_it_was_saved_and_replaces_nothing_unasked() {
    let sandbox = Sandbox::new();
    let saved = ROUTE.replace("A teleport", "先传送").replace('\n', "\r\n");
    let utf16 = format!("\u{feff}{saved}");
    let forms = [
        utf16.clone().into_bytes(),
        utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        encoding_rs::GBK.encode(&saved).0.into(),
    ];
    for bytes in forms {
        sandbox.write("mill.json", bytes);
        let made = sandbox.run_line("round import mill.json --force --json");
        let made = made.exits(0).json();
        assert_eq!(each(&made["stops"], "x"), json!([76.8, 89.6]));
        let file = sandbox.read("data/rounds/mill.toml");
        assert!(file.contains(made["notes"][1].as_str().unwrap()), "{file}");
    }
    let again = sandbox.run_line("round import mill.json --name mill");
    again.refused(&["mill.toml", "exists"]);
    sandbox.write("menu.json", r#"{"A": {"action": "Click"}}"#);
    let none = sandbox.run_line("round import menu.json");
    none.refused(&["menu.json", "not a route"]);
}

#[test]
fn a_shared_round_keeps_its_comments_through_import_and_set() {
    let sandbox = Sandbox::new();
    let text = "# from a friend\nversion = 1\nloop = false\n\n# by the well\n[[stop]]\nname = \"ore-1\"\nx = 1\nz = 2\nwait_s = 1 # slow\n\n\
        [[stop]]\nname = \"ore-2\"\nx = 3\nz = 4\nkey = \"jump\"\n\n[[stop]]\nx = 5\nz = 6\n";
    sandbox.write("theirs.toml", text);
    sandbox
        .run_line("round import theirs.toml --name ours")
        .exits(0);
    assert_eq!(sandbox.read("data/rounds/ours.toml"), text);

    let set = |change: &str| sandbox.run_line(&format!("round set ours {change} --json"));
    set("ore* --presses 3 --wait 4").exits(0);
    let round = set("2-3 --radius 1.5 --reach 12").exits(0).json();
    let told = ["key", "presses", "wait_s", "radius_m"].map(|it| each(&round["stops"], it));
    let expected = json!([
        ["interact", "jump", null],
        [3, 3, 1],
        [4.0, 4.0, 0.0],
        [null, 1.5, 1.5]
    ]);
    assert_eq!((json!(told), &round["reach_m"]), (expected, &json!(12.0)));
    let shown = sandbox.run_line("round show ours").stdout;
    assert!(
        shown.contains("\"jump\" 3 times") && shown.contains("reach 12 m"),
        "{shown}"
    );

    let before = sandbox.read("data/rounds/ours.toml");
    for kept in [
        "# from a friend",
        "# by the well",
        "x = 1\n",
        "wait_s = 4.0 # slow",
        "version = 2",
    ] {
        assert!(before.contains(kept), "{before}");
    }
    for (change, words) in [
        ("4 --wait 1", "from 1 to 3"),
        ("1 oer-1 --wait 1", "did you mean ore-1"),
        ("--presses 0", "presses must be"),
        ("--reach -1", "reach"),
        ("1", "--presses"),
    ] {
        set(change).refused(&[words]);
    }
    assert_eq!(sandbox.read("data/rounds/ours.toml"), before);
    let cleared = set("--key none --radius none --reach none").exits(0).json();
    assert_eq!(each(&cleared["stops"], "presses"), json!([1, 1, 1]));
    assert!(!cleared.to_string().contains("reach_m") && !cleared.to_string().contains("1.5"));
}

#[test]
fn teleport_points_are_added_locked_and_removed() {
    let sandbox = Sandbox::new();
    let run = |line: &str| sandbox.run_line(&format!("teleport {line} --json"));
    let listed = |field| each(&run("list --map map01").json()["teleports"], field);
    sandbox.write("gates.csv", "name,x,z\ngate-1,0,0\ngate-2,-90,5\n");
    run("add inn -90,7,5 --map map01").exits(0);
    run("add again -90,5 --map map01").refused(&["already"]);
    let imported = run("import gates.csv --map map01").json();
    assert_eq!(imported, json!({"added": 1, "already_known": 1}));
    run("lock *").exits(0);
    run("unlock inn").exits(0);
    assert_eq!(listed("locked"), json!([false, true]));
    run("remove in").refused(&["did you mean inn"]);
    run("remove inn").exits(0);
    assert_eq!(listed("name"), json!(["gate-1"]));
}

#[test]
#[ignore = "needs ../shared"]
fn both_real_routes_land_on_their_items() {
    let summary = shared("data/endfield/summary.json");
    let items: Value = serde_json::from_slice(&std::fs::read(&summary).unwrap()).unwrap();
    for (file, origin, map, item, presses) in [
        (
            "AutoCollectRoute1",
            "1248,288",
            "map02",
            "受蚀玉化叶",
            vec![1; 8],
        ),
        (
            "ValleyIVFirebuckle1",
            "720,630",
            "map01",
            "映火荞花",
            vec![3; 5],
        ),
    ] {
        let route = shared(&format!("data/maaend/routes/{file}.json"));
        let (route, summary) = (route.to_str().unwrap(), summary.to_str().unwrap());
        // By the origin that is given, and then by the one that the items bear out.
        for flags in [&["--origin", origin][..], &[]] {
            let sandbox = Sandbox::new();
            if flags.is_empty() {
                sandbox.run(["place", "import", summary]).exits(0);
            }
            sandbox
                .run([&["round", "import", route, "--name", "r"], flags].concat())
                .exits(0);
            let round = sandbox.run_line("round show r --json").json();
            assert_eq!(
                (&round["map"], each(&round["stops"], "presses")),
                (&json!(map), json!(presses))
            );
            for stop in round["stops"].as_array().unwrap() {
                let off =
                    |it: &Value, axis| it[axis].as_f64().unwrap() - stop[axis].as_f64().unwrap();
                let real = items[map][item].as_array().unwrap().iter();
                let miss_m = real
                    .map(|it| off(it, "x").hypot(off(it, "z")))
                    .fold(f64::MAX, f64::min);
                assert!(miss_m <= 1.5, "{stop} is {miss_m} m from any {item}");
            }
        }
    }
}
