//! `--game`, `--world` and `setup`, with no game running.

use serde_json::{Value, json};

use crate::support::{Run, Sandbox};

/// The first line out of `bridge` for a character that faces north, with its goal to the east.
fn first_controls(sandbox: &Sandbox, more: &str) -> Value {
    sandbox.write(
        "field.map",
        format!(
            "type octile\nheight 9\nwidth 60\nmap\n{}",
            format!("{}\n", ".".repeat(60)).repeat(9)
        ),
    );
    let input = sandbox.write(
        "input",
        r#"{"t": 0, "pose": {"x": 4, "z": 4.5, "heading": 60}}"#,
    );
    let mut command = sandbox.command();
    command.args(format!("bridge --grid field.map --to 55,4.5 {more}").split_whitespace());
    command.stdin(std::fs::File::open(input).unwrap());
    Run::from(command.output().unwrap()).json()
}

#[test]
fn in_first_person_it_turns_before_its_first_step_whatever_config_init_wrote() {
    let sandbox = Sandbox::new();
    sandbox.run_line("config init").exits(0);
    assert_eq!(first_controls(&sandbox, "")["mouse"], json!([0, 0]));
    assert_eq!(
        first_controls(&sandbox, "--game luanti")["mouse"],
        json!([150, 0])
    );
    let set = "--game luanti --set turn.degrees_per_count=0.3";
    assert_eq!(first_controls(&sandbox, set)["mouse"], json!([100, 0]));
}

#[test]
fn a_profile_of_ones_own_needs_no_rust() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.toml", include_str!("../formats/profile-1.toml"));
    assert_eq!(
        first_controls(&sandbox, "--game mine.toml")["mouse"],
        json!([200, 0])
    );
    let trip = sandbox.run_line("go --game mine.toml --to 72,84 --record t.jsonl --json");
    assert_eq!(trip.exits(0).json()["result"], "arrived");
    assert!(
        sandbox
            .read("t.jsonl")
            .contains(r#""hold":["forward","sprint"],"tap":[]"#)
    );
    sandbox.run_line("replay t.jsonl --check").exits(0);

    sandbox.write("bad.toml", "version = 1\n[game]\nveiw = 'first_person'\n");
    sandbox
        .run_line("doctor --game bad.toml")
        .refused(&["bad.toml", "line 3", "game.view"]);
    sandbox
        .run_line("doctor --game gone.toml")
        .refused(&["gone.toml", "check the path"]);
}

#[test]
fn setup_puts_the_mod_in_a_world_and_nowhere_else() {
    let sandbox = Sandbox::new();
    sandbox.write("hills/world.mt", "gameid = minetest\n");
    sandbox.write("hills/worldmods/gridpilot/init.lua", "-- an older one");
    let done = sandbox
        .run_line("setup --luanti hills --json")
        .exits(0)
        .json();
    assert_eq!(done["map_id"], "luanti-hills");
    assert_eq!(
        sandbox.read("hills/worldmods/gridpilot/init.lua"),
        include_str!("../../games/luanti-mod/init.lua")
    );
    assert_eq!(sandbox.read("hills/world.mt"), "gameid = minetest\n");

    sandbox
        .run_line("setup --luanti hills/worldmods")
        .refused(&["no world.mt"]);
    sandbox
        .run_line("setup --luanti dales")
        .refused(&["dales", "no such folder"]);
    assert!(!sandbox.path("dales").exists());
    sandbox
        .run_line("doctor --world hills")
        .refused(&["--game luanti"]);
}

#[test]
#[cfg(unix)]
fn a_world_is_found_by_its_name() {
    let sandbox = Sandbox::new();
    sandbox.write(".minetest/worlds/hills/world.mt", "");
    let setup = |name| {
        let mut command = sandbox.command();
        Run::from(
            command
                .args(["setup", "--luanti", name])
                .env("HOME", sandbox.dir())
                .output()
                .unwrap(),
        )
    };
    setup("hils").refused(&["did you mean hills"]);
    setup("hills").exits(0);
    assert!(
        sandbox
            .path(".minetest/worlds/hills/worldmods/gridpilot/mod.conf")
            .is_file()
    );

    let played = ".var/app/org.luanti.luanti/.minetest/worlds/hills";
    sandbox.write(&format!("{played}/world.mt"), "");
    sandbox.write(&format!("{played}/env_meta.txt"), "");
    sandbox.write(".minetest/worlds/hills/env_meta.txt", "");
    let left = std::fs::File::open(sandbox.path(".minetest/worlds/hills/env_meta.txt"));
    left.unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    setup("hills").exits(0);
    assert!(sandbox.path(played).join("worldmods/gridpilot").is_dir());
}

#[test]
fn a_worlds_survey_is_imported_as_a_terrain() {
    let sandbox = Sandbox::new();
    let write = |name: &str, text: &str| {
        let path = sandbox.path("hills").join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    };
    let import = |more: &str| sandbox.run_line(&format!("grid import hills {more}"));
    write("notes.txt", "");
    import("h.terrain.npz").refused(&["not a Luanti world"]);
    write("world.mt", "");
    import("h.terrain.npz").refused(&["it has no survey"]);
    write(
        "gridpilot/survey/-1_2.json",
        include_str!("../formats/luanti-tile-2.json"),
    );
    import("h.grid.npz").refused(&["ends in .terrain.npz"]);
    import("h.terrain.npz --cell-size 0.5").refused(&["leave out --cell-size"]);
    import("h.terrain.npz").exits(0);
    let info = sandbox.run_line("grid info h.terrain.npz --json").json();
    assert_eq!(
        ["map_name", "ground", "forbidden"].map(|field| &info[field]),
        [&json!("luanti-hills"), &json!(4), &json!(1)]
    );
}
