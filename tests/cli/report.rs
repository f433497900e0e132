//! `report`, with no game running. `tests/live` has it photograph one.

use std::collections::BTreeMap;
use std::io::Read;

use serde_json::{Value, json};

use crate::support::{Run, Sandbox};

fn report(sandbox: &Sandbox, flags: &str) -> Run {
    let mut command = sandbox.command();
    command.args(format!("report --wait 0 --set feed.enabled=false {flags}").split_whitespace());
    for home in ["HOME", "USERPROFILE"] {
        command.env(home, sandbox.dir());
    }
    command.env("GRIDPILOT_CRED", "secret-cred");
    command.env_remove("DISPLAY").output().unwrap().into()
}

fn unzipped(sandbox: &Sandbox) -> BTreeMap<String, Vec<u8>> {
    let file = std::fs::File::open(sandbox.path("gridpilot-report.zip")).unwrap();
    let mut zip = zip::ZipArchive::new(file).unwrap();
    let count = zip.len();
    let entry = |index| {
        let (mut entry, mut bytes) = (zip.by_index(index).unwrap(), Vec::new());
        entry.read_to_end(&mut bytes).unwrap();
        let name = entry.enclosed_name().unwrap();
        (name.to_string_lossy().replace('\\', "/"), bytes)
    };
    (0..count).map(entry).collect()
}

#[test]
fn it_holds_the_failed_trips_and_nothing_that_says_whose_they_are() {
    let sandbox = Sandbox::new();
    let grid = sandbox.write(
        "two.map",
        "type octile\nheight 1\nwidth 12\nmap\n.........@..\n",
    );
    sandbox.write("data/api-token", "secret-token");
    sandbox.write("user-config/credentials.toml", "sign_key = 'secret-key'");
    let marks = sandbox.write("marks-4815162342.json", "broken");
    sandbox.write(
        "user-config/config.toml",
            "# secret note\n[nav]\ngoal_radius_m = 1.25\n[marks]\nrole_id = '4815162342'\naccount = 'secret-account'\n\
             base_url = 'https://me:secret@maps.invalid'\n[teleport]\ncommand = ['tp', '--token=secret']\n\
             [feed]\norigins = ['https://secret.invalid']\n[live]\nmap_dir = '/mnt/secret'\n",
    );
    sandbox.write("data/recordings/notes.txt", "secret");
    for (number, goal, code) in [
        (1, 11.5, 1),
        (2, 11.5, 1),
        (3, 6.5, 0),
        (4, 11.5, 1),
        (5, 6.5, 0),
    ] {
        let line = format!(
            "go --from 0.5,0.5 --to {goal},0.5 --record data/recordings/trip-0000{number}.jsonl --grid"
        );
        let grid = grid.to_str().unwrap();
        sandbox.run(line.split(' ').chain([grid])).exits(code);
    }
    let whole = sandbox.read("data/recordings/trip-00005.jsonl");
    let whole = whole.replacen(r#""teleport":{"#, r#""teleport":{"command":["secret"],"#, 1);
    assert!(whole.contains("secret"));
    sandbox.write(
        "data/recordings/trip-00006.jsonl",
        &whole[..whole.len() - 20],
    );

    let said = report(
        &sandbox,
        &format!("--json --set marks.file={}", marks.display()),
    );
    let said = said.exits(0).json();
    let files = unzipped(&sandbox);
    let trips = [2, 4, 6].map(|number| format!("recordings/trip-0000{number}.jsonl"));
    assert_eq!(
        Vec::from_iter(files.keys()),
        [
            "config.toml",
            "doctor.json",
            &trips[0],
            &trips[1],
            &trips[2],
            "report.json"
        ]
    );
    let home = sandbox.dir().file_name().unwrap().to_str().unwrap();
    for (name, bytes) in &files {
        let text = String::from_utf8_lossy(bytes);
        for private in ["secret", "4815162342", home] {
            assert!(!text.contains(private), "{private} in {name}");
        }
        sandbox.write(&format!("out/{name}"), bytes);
    }
    for trip in trips {
        sandbox
            .run_line(&format!("replay --check out/{trip}"))
            .exits(0);
    }
    let settings = sandbox.run_line("config show --json --config out/config.toml");
    assert_eq!(settings.json()["nav"]["goal_radius_m"], 1.25);
    let [contents, doctor] = ["report.json", "doctor.json"]
        .map(|name| serde_json::from_slice::<Value>(&files[name]).unwrap());
    assert_eq!(
        (&contents["version"], &doctor["ok"]),
        (&json!(1), &json!(false))
    );
    assert_eq!(contents["recordings"], said["recordings"]);
    assert_eq!(contents["recordings"][1]["outcome"]["result"], "failed");
}

#[test]
fn a_trip_on_a_large_terrain_replays_where_the_report_is_unpacked() {
    let sandbox = Sandbox::new();
    let pad = |at: u32| {
        let end = at + 9;
        format!("v {at} 0 {at}\nv {end} 0 {at}\nv {end} 0 {end}\nv {at} 0 {end}\nf -4 -3 -2 -1\n")
    };
    sandbox.write("wide.obj", pad(0) + &pad(520));
    sandbox.write("data/recordings/notes.txt", "");
    for (line, code) in [
        ("grid import wide.obj secret/wide.terrain.npz", 0),
        (
            "go --grid secret/wide.terrain.npz --from 4,4 --to 524,524 --record data/recordings/trip-00001.jsonl",
            1,
        ),
    ] {
        sandbox.run_line(line).exits(code);
    }
    let said = report(&sandbox, "--json").exits(0).json();
    assert_eq!(said["terrains"], json!(["recordings/wide.terrain.npz"]));
    let (files, elsewhere) = (unzipped(&sandbox), Sandbox::new());
    std::fs::remove_dir_all(sandbox.path("secret")).unwrap();
    for (name, bytes) in files {
        assert!(
            !String::from_utf8_lossy(&bytes).contains("secret"),
            "{name}"
        );
        elsewhere.write(&name, bytes);
    }
    elsewhere
        .run_line("replay --check recordings/trip-00001.jsonl")
        .exits(0);

    let lost = report(&sandbox, "--json").exits(0).json()["left_out"].to_string();
    assert!(
        lost.contains("terrain wide.terrain.npz, which is gone"),
        "{lost}"
    );
}

#[test]
fn a_screenshot_is_marked_and_loses_its_account_id_at_any_size() {
    let sandbox = Sandbox::new();
    let grey = image::Rgb([200_u8; 3]);
    for (name, width, height) in [("small.png", 1280, 720), ("large.png", 2560, 1440)] {
        let shot = image::RgbImage::from_pixel(width, height, grey);
        shot.save(sandbox.path(name)).unwrap();
    }
    report(&sandbox, "--screenshot small.png --screenshot large.png").exits(0);
    let files = unzipped(&sandbox);
    for (name, width) in [("frames/1.png", 1280), ("frames/2.png", 1920)] {
        let frame = image::load_from_memory(&files[name]).unwrap().into_rgb8();
        let at = |x: f64, y: f64| {
            frame[(
                (x * f64::from(width)) as u32,
                (y * f64::from(frame.height())) as u32,
            )]
        };
        assert_eq!(frame.width(), width);
        assert_eq!([at(0.09, 0.98).0, at(0.3, 0.3).0], [[0; 3], grey.0]);
        assert_ne!(at(0.7, 0.5), grey, "the prompt's area is outlined");
    }
}

#[test]
fn it_holds_the_frames_that_trips_kept_and_no_other_picture() {
    let sandbox = Sandbox::new();
    let shot = image::RgbImage::from_pixel(640, 360, image::Rgb([200; 3]));
    shot.save(sandbox.path("shot.jpg")).unwrap();
    sandbox.write(
        "data/frames/mine.jpg",
        std::fs::read(sandbox.path("shot.jpg")).unwrap(),
    );
    sandbox
        .run_line("locate shot.jpg --png data/frames/1-page.jpg")
        .exits(0);
    let listed = report(&sandbox, "--json").exits(0).json();
    assert_eq!(listed["frames"], json!(["frames/1-page.jpg"]));
    assert!(unzipped(&sandbox).contains_key("frames/1-page.jpg"));
}

#[test]
fn it_replaces_only_a_report_and_writes_nothing_after_bad_input() {
    let sandbox = Sandbox::new();
    sandbox.write("notes.txt", "mine");
    report(&sandbox, "notes.txt").refused(&["notes.txt", "another name"]);
    sandbox.write("photos.zip", "PK\x03\x04");
    report(&sandbox, "photos.zip").refused(&["photos.zip", "another name"]);
    report(&sandbox, "--screenshot notes.txt").refused(&["notes.txt", "picture"]);
    assert_eq!(sandbox.read("notes.txt"), "mine");
    assert!(!sandbox.path("gridpilot-report.zip").exists());
    for _ in 0..2 {
        assert!(
            report(&sandbox, "")
                .exits(0)
                .stdout
                .contains("0 recordings")
        );
    }
}
