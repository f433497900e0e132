//! A file that is named for a command's output never takes the place of another.

use crate::support::Sandbox;

const FIELD: &str = "type octile\nheight 1\nwidth 12\nmap\n............\n";
const TRIP: &str = "--grid field.map --from 0.5,0.5 --to 9.5,0.5";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("field.map", FIELD);
    let shot = image::RgbImage::new(64, 36);
    shot.save(sandbox.path("shot.png")).unwrap();
    sandbox
}

#[test]
fn a_command_replaces_its_own_output_and_no_other_file() {
    let sandbox = sandbox();
    sandbox
        .run_line("overlay brush blocked --at 1,1 --map demo")
        .exits(0);
    let photo = std::fs::read(sandbox.path("shot.png")).unwrap();
    for (command, file) in [
        (&*format!("go {TRIP} --record"), "a.jsonl"),
        ("bridge --to 1,1 --record", "b.jsonl"),
        (&format!("plan {TRIP} --png"), "route.png"),
        ("locate shot.png --png", "marked.png"),
        ("locate shot.png --png", "marked.jpg"),
        ("place export", "places.csv"),
        ("grid export field.map", "out.grid.npz"),
        ("grid export field.map", "out.map"),
        ("grid export field.map", "out.json"),
        ("grid export field.map", "out.png"),
        ("overlay export --map demo", "learned.terrain.npz"),
    ] {
        let line = format!("{command} {file}");
        for theirs in [&photo[..], b"{\"notes\": \"mine\"}\n", b"PK\x03\x04"] {
            let path = sandbox.write(file, theirs);
            sandbox.run_line(&line).refused(&[file, "another name"]);
            assert_eq!(std::fs::read(path).unwrap(), theirs, "{line}");
        }
        let path = sandbox.write(file, "");
        for _ in 0..2 {
            let run = sandbox.run_line(&line);
            assert!(matches!(run.code, Some(0 | 1)), "{line}: {run:?}");
            assert!(path.metadata().unwrap().len() > 0, "{line}");
        }
    }
}

#[test]
fn no_command_writes_over_its_input() {
    let sandbox = sandbox();
    sandbox.write("r.toml", "[[stop]]\nx = 9.5\nz = 0.5");
    for command in [
        &*format!("go {TRIP} --record"),
        "bridge --grid field.map --to 1,1 --record",
        "grid import shot.png --like field.map",
        "overlay export --grid field.map",
        "round run r.toml --grid field.map --record",
        &format!("plan {TRIP} --png"),
    ] {
        let run = sandbox.run_line(&format!("{command} ./field.map"));
        run.refused(&["field.map", "another name"]);
        assert_eq!(sandbox.read("field.map"), FIELD);
    }
}

#[test]
fn a_file_that_is_no_round_is_neither_replaced_nor_removed_as_one() {
    let sandbox = Sandbox::new();
    sandbox.write("notes.toml", "mine = 1");
    sandbox.run_line("place add camp 1,2").exits(0);
    for line in [
        "round new notes.toml camp --force",
        "round remove notes.toml",
    ] {
        sandbox.run_line(line).refused(&["not a round"]);
        assert_eq!(sandbox.read("notes.toml"), "mine = 1");
    }
    for line in [
        "round new r.toml camp",
        "round new r.toml camp --force",
        "round remove r.toml",
    ] {
        sandbox.run_line(line).exits(0);
    }
}
