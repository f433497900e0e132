//! `setup` run again, after the tools and the user have each changed things.

use super::*;

fn states(report: &Value) -> BTreeMap<&str, &str> {
    let rounds = report["rounds"].as_array().unwrap().iter();
    let text = |value| Value::as_str(value).unwrap();
    rounds
        .map(|it| (text(&it["name"]), text(&it["state"])))
        .collect()
}

#[test]
fn with_nothing_changed_no_terrain_picture_grid_or_round_is_written() {
    let sandbox = with_both();
    setup(&sandbox, BOTH).exits(0);
    let folders = ["setup/grids", "setup/pictures", "rounds"];
    let ours = || folders.map(|folder| files_under(&sandbox.path("data").join(folder)));
    let (before, places) = (ours(), stored(&sandbox, "places.json"));
    let report = setup(&sandbox, "").exits(0).json();
    assert_eq!(
        states(&report),
        [("Ore1", "unchanged"), ("Rice1", "unchanged")].into()
    );
    assert_eq!((ours(), stored(&sandbox, "places.json")), (before, places));

    let terrain = sandbox.path("data/setup/grids/map01.terrain.npz");
    std::fs::remove_file(&terrain).unwrap();
    setup(&sandbox, "").exits(0);
    assert!(terrain.exists());
}

#[test]
fn a_round_follows_its_route_unless_the_user_has_touched_it() {
    let sandbox = Sandbox::new();
    let put = |u| {
        for name in ["plain", "edited", "removed", "own"] {
            let text = route("ValleyIV_Base", [u, 630.0]);
            sandbox.write(&format!("maa/{ROUTES}/{name}.json"), text);
        }
    };
    put(720.0);
    sandbox.write("data/rounds/Own.toml", "[[stop]]\nx = 1\nz = 2\n");
    setup(&sandbox, "--maaend maa").exits(0);
    let edited = sandbox.read("data/rounds/edited.toml") + "# mine\n";
    sandbox.write("data/rounds/edited.toml", &edited);
    sandbox.run_line("round remove removed").exits(0);
    assert_eq!(states(&setup(&sandbox, "").json())["edited"], "edited");

    put(765.0);
    let expected = [
        ("plain", "updated"),
        ("edited", "edited_and_behind"),
        ("removed", "removed"),
        ("own", "name_in_use"),
    ];
    assert_eq!(
        states(&setup(&sandbox, "").exits(0).json()),
        expected.into()
    );
    assert!(!sandbox.path("data/rounds/removed.toml").exists());
    setup(&sandbox, "--restore").exits(0);
    let xs = ["plain", "removed", "own"].map(|name| first_stop(&sandbox, name)[0]);
    assert_eq!(xs, [64.0, 64.0, 1.0]);
    assert_eq!(sandbox.read("data/rounds/edited.toml"), edited);
}

#[test]
fn an_update_loses_no_place_lock_mark_or_setting_of_the_users() {
    let sandbox = with_both();
    let config = "# mine\n[planner]\nmargin = 2 # narrow\n";
    sandbox.write("user-config/config.toml", config);
    setup(&sandbox, BOTH).exits(0);
    for line in [
        "place add home 9,9 --map map01",
        "teleport lock 协议传送点 --map map01",
        "marks add 40,0,40 --map map01",
    ] {
        sandbox.run_line(line).exits(0);
    }
    sandbox.write(&format!("ok/{SUMMARY}"), summary(&[1.0, 3.0], &[2.0, 5.0]));
    sandbox.write(&format!("maa/{MARKS}"), marks(&[("1001", 3), ("2002", 7)]));
    setup(&sandbox, "").exits(0);

    let listed = |line: &str, list: &str, field: &str| {
        let rows = answer(&sandbox, line)[list].as_array().unwrap().clone();
        let row = |it: &Value| (it["at"][0].as_f64().unwrap() as i32, it[field].clone());
        BTreeMap::from_iter(rows.iter().map(row))
    };
    let places = listed("place list", "places", "name");
    assert_eq!(Vec::from_iter(places.keys().copied()), [1, 2, 3, 5, 9]);
    assert_eq!([&places[&3], &places[&9]], ["ore-1", "home"]);
    let locks = listed("teleport list --map map01", "teleports", "locked");
    assert_eq!(locks, [(2, json!(false)), (5, json!(true))].into());
    assert_eq!(racks(&sandbox, ""), 3 + 1);
    assert_eq!(sandbox.read("user-config/config.toml"), config);
}

#[test]
fn accounts_are_never_mixed() {
    let sandbox = Sandbox::new();
    sandbox.write(&format!("maa/{MARKS}"), marks(&[("1001", 2), ("2002", 3)]));
    let is_warned =
        |flags| complaints(&setup(&sandbox, flags).json()).contains(&"marks warning".into());
    assert!(is_warned("--maaend maa"));
    assert_eq!(racks(&sandbox, ""), 3);
    assert!(!is_warned("--account 1001") && !is_warned(""));
    assert_eq!(racks(&sandbox, ""), 2);
    assert_eq!(racks(&sandbox, "--set marks.account=2002"), 3);
    assert!(
        setup(&sandbox, "--account 9")
            .exits(1)
            .stdout
            .contains("1001, 2002")
    );
    assert_eq!(racks(&sandbox, ""), 2);
}

#[test]
fn what_was_taken_in_outlasts_a_spoilt_file_and_a_lost_folder() {
    let sandbox = with_both();
    setup(&sandbox, BOTH).exits(0);
    let kept = || files_under(&sandbox.path("data/setup/grids"));
    let before = kept();
    sandbox.write(&format!("maa/{PACK}"), "BNAV");
    sandbox.write("ok/assets/nav/map02_4.grid.npz", "");
    setup(&sandbox, "").exits(1);
    std::fs::remove_dir_all(sandbox.path("maa")).unwrap();
    assert!(complaints(&setup(&sandbox, "").json()).contains(&"maaend warning".into()));
    assert_eq!(kept(), before);
    assert_eq!(racks(&sandbox, ""), 2);
}
