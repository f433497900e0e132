use std::fs::{self, File};
use std::path::Path;

use super::*;
use crate::config::Config;
use crate::game::trial::{Trial, TrialLogs};
use crate::geo::Point;
use crate::grid::{Grid, Meta, Terrain};
use crate::nav::{Key, State};
use crate::plan::{InlineRoutes, Map, NoRoute, Planner, Request, Route, RouteSource};

/// A planner that answers a few ticks late, as the queue does.
struct Late(InlineRoutes, u32);

impl RouteSource for Late {
    fn request(&mut self, request: Request) {
        self.1 = 4;
        self.0.request(request);
    }

    fn poll(&mut self) -> Option<Result<Route, NoRoute>> {
        self.1 = self.1.saturating_sub(1);
        (self.1 == 0).then(|| self.0.poll())?
    }
}

/// A trip with a pause, a new goal, a change of map and late routes.
fn recorded() -> String {
    let meta = Meta {
        map_name: "here".into(),
        ..Meta::default()
    };
    let map = Map::new(Grid::filled(30, 60, Terrain::Free, meta), Vec::new());
    let mut trial = Trial::new(
        map.clone(),
        Point::new(5.0, 5.0),
        Point::new(55.0, 25.0),
        Config::default(),
        3,
    );
    trial.other_maps = vec!["there".into()];
    trial.faults = vec!["map_change:map_id='there',at_m=20".parse().unwrap()];
    let actions = r#"[{"after_s": 1, "command": "pause"}, {"after_s": 1, "command": "resume"},
                      {"after_s": 1, "command": {"retarget": [55, 5]}}]"#;
    trial.actions = serde_json::from_str(actions).unwrap();

    let file = tempfile::NamedTempFile::new().unwrap();
    let stored = StoredMap::new("here", None, &map);
    let mut recorder = Recorder::new(
        File::create(&file).unwrap(),
        &trial.config,
        &trial.trip,
        stored,
    );
    let logs = TrialLogs {
        recorder: Some(&mut recorder),
        trace: None,
    };
    let verdict = trial
        .run(
            &mut Late(InlineRoutes::new(Planner::new(map, &trial.config)), 0),
            logs,
        )
        .unwrap();
    assert!(verdict.arrived(), "{:?}", verdict.outcome);
    recorder.finish().unwrap();
    fs::read_to_string(&file).unwrap()
}

#[test]
fn a_trip_replays_exactly_and_a_changed_output_is_found() {
    let mut recording = Recording::read(recorded().as_bytes()).unwrap();
    assert!(!recording.cut_off);
    assert!(recording.ticks.iter().any(|tick| tick.new_map.is_some()));
    let planning = recording
        .replay()
        .filter(|frame| frame.status.state == State::Plan);
    assert!(planning.count() >= 6);
    assert_eq!(recording.first_difference(), None);

    recording.ticks[30].controls.tap.insert(Key::Dismount);
    assert_eq!(recording.first_difference().unwrap().0, 30);
}

#[test]
fn a_recording_cut_anywhere_opens_up_to_the_cut() {
    let text = recorded();
    let line_ends: Vec<usize> = text.match_indices('\n').map(|(index, _)| index).collect();
    for cut in (line_ends[0]..line_ends[6]).step_by(7) {
        let recording = Recording::read(&text.as_bytes()[..cut]).unwrap();
        let whole_lines = line_ends.iter().filter(|&&end| end <= cut).count();
        assert_eq!(recording.ticks.len(), (whole_lines - 1) / 2);
        assert!(recording.cut_off);
    }
}

#[test]
fn the_observation_that_causes_a_panic_is_the_last_line() {
    struct Doomed;
    impl RouteSource for Doomed {
        fn request(&mut self, _: Request) {
            panic!("on purpose");
        }

        fn poll(&mut self) -> Option<Result<Route, NoRoute>> {
            None
        }
    }
    let whole = Recording::read(recorded().as_bytes()).unwrap();
    let (file, map) = (tempfile::NamedTempFile::new().unwrap(), &whole.map);
    let stored = StoredMap::new("here", None, map);
    let recorder = Recorder::new(
        File::create(&file).unwrap(),
        &whole.config,
        &whole.trip,
        stored,
    );
    let navigator = crate::nav::Navigator::new(map.clone(), &whole.config, whole.trip.clone());
    let mut navigator = RecordedNavigator::new(navigator, Some(recorder));
    let fatal = whole.ticks.iter().find(|tick| {
        let tick = std::panic::AssertUnwindSafe(|| navigator.tick(&tick.seen, &mut Doomed));
        std::panic::catch_unwind(tick).is_err()
    });
    let text = fs::read_to_string(&file).unwrap();
    let last: crate::nav::Observation = serde_json::from_str(text.lines().last().unwrap()).unwrap();
    assert_eq!(last, fatal.unwrap().seen);
}

#[test]
fn damage_is_named() {
    let text = recorded();
    let cases = [
        (r#""version":3"#, r#""version":4"#, "newer gridpilot"),
        (
            r#""npz_base64""#,
            r#""amendments":[[0,5,61,"walked"]],"npz_base64""#,
            "outside its grid",
        ),
        ("gridpilot-recording", "other", "not a recording"),
        (r#""hash":""#, r#""hash":"0"#, "does not match its hash"),
        (r#""tick_ms":50"#, r#""tick_ms":0"#, "nav.tick_ms"),
        (r#""goal":[55.0"#, r#""goal":[1e300"#, "no trip can have"),
        (
            r#"{"t":0.05,"pose""#,
            r#"{"t":-1,"pose""#,
            "line 4: t goes back",
        ),
        (r#"{"t":0.05,"state""#, "{", "line 5: "),
    ];
    for (good, bad, words) in cases {
        let problem = Recording::read(text.replacen(good, bad, 1).as_bytes()).unwrap_err();
        assert!(problem.to_string().contains(words), "{bad}: {problem}");
    }
}

#[test]
fn only_the_settings_that_decide_a_trip_are_recorded() {
    let header: serde_json::Value =
        serde_json::from_str(recorded().lines().next().unwrap()).unwrap();
    assert!(header["config"]["nav"].is_object());
    assert!(header["config"]["data"].is_null() && header["config"]["marks"].is_null());
}

#[test]
fn a_version_1_recording_still_opens() {
    let recording = Recording::load(Path::new("tests/formats/recording-1.jsonl")).unwrap();
    assert_eq!(
        (recording.trip.goal.at, recording.map.racks.len()),
        (Point::new(25.5, 5.5), 2)
    );
    assert!(recording.ticks.iter().any(|tick| !tick.commands.is_empty()));
    assert_eq!(recording.replay().count(), recording.ticks.len());
}

#[test]
fn a_version_2_recording_opens_with_its_amendments() {
    let recording = Recording::load(Path::new("tests/formats/recording-2.jsonl")).unwrap();
    let (map, cell) = (&recording.map, crate::grid::Cell::new(5, 12));
    assert_eq!(
        map.amendments.at(cell, None),
        Some(crate::plan::Amendment::KeptOut)
    );
    assert_eq!(*map.hazards, [Point::new(27.5, 10.5).into()]);
    assert_eq!(map.grid.terrain(cell), Some(Terrain::Blocked));
    assert_eq!(recording.replay().count(), recording.ticks.len());
}

#[test]
fn a_version_3_recording_opens_with_the_height_of_a_new_goal() {
    let recording = Recording::load(Path::new("tests/formats/recording-3.jsonl")).unwrap();
    let commands = recording.ticks.iter().flat_map(|tick| &tick.commands);
    let goals = Vec::from_iter(commands.filter_map(|command| command.goal()));
    assert_eq!(goals, [crate::geo::Point3::new(9.0, 0.0, 4.0).into()]);
    assert_eq!(recording.replay().count(), recording.ticks.len());
}

#[test]
fn only_the_last_few_trips_are_kept() {
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join("mine.jsonl"), "").unwrap();
    for _ in 0..5 {
        next_file(dir.path(), 2).unwrap();
    }
    let mut names: Vec<_> = fs::read_dir(&dir)
        .unwrap()
        .map(|entry| entry.unwrap().file_name())
        .collect();
    names.sort();
    assert_eq!(
        names,
        ["mine.jsonl", "trip-00004.jsonl", "trip-00005.jsonl"]
    );
}

/// A recording of no ticks, on `map` as loaded from `file`.
fn header_on(map: &Map, file: &Path, recording: &Path) {
    let trip = crate::nav::Trip::to(crate::testing::DECK);
    let stored = StoredMap::new("here", Some(file), map);
    let recorder = Recorder::new(
        File::create(recording).unwrap(),
        &Config::default(),
        &trip,
        stored,
    );
    recorder.finish().unwrap();
}

#[test]
fn a_large_terrain_is_named_and_must_be_found_unchanged() {
    use crate::grid::terrain::{MadeFrom, Surface, TerrainFloor};
    let floors = [(0, TerrainFloor::level(2.0, 9.0, Surface::Ground))];
    let terrain = Grid::of_floors(Meta::default(), [1100, 1000], MadeFrom::Level, &floors).unwrap();
    let [maps, trips] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let (file, recording) = (
        maps.path().join("a.terrain.npz"),
        trips.path().join("trip.jsonl"),
    );
    terrain.save(&file).unwrap();
    header_on(&Map::new(terrain.clone(), Vec::new()), &file, &recording);
    assert!(
        !fs::read_to_string(&recording)
            .unwrap()
            .contains("npz_base64")
    );
    let load = || Recording::load(&recording).map_err(|error| error.to_string());
    assert!(*load().unwrap().map.grid == terrain);

    let bytes = fs::read(&file).unwrap();
    crate::testing::bridge().save(&file).unwrap();
    assert!(
        load()
            .unwrap_err()
            .contains("a.terrain.npz, which has changed")
    );
    fs::remove_file(&file).unwrap();
    assert!(load().unwrap_err().contains("a.terrain.npz, which is gone"));
    fs::write(trips.path().join("a.terrain.npz"), bytes).unwrap();
    assert!(*load().unwrap().map.grid == terrain);
}

#[test]
fn a_small_terrain_is_packed_with_its_closures_and_wild_heights_are_refused() {
    use crate::plan::{AmendedRun, Amendment};
    let mut map = Map::new(crate::testing::bridge(), Vec::new());
    let closure = AmendedRun::of(
        crate::grid::Cell::new(20, 21),
        Some(4.0),
        Amendment::Obstacle,
    );
    map.amendments = [closure].into_iter().collect();
    let file = tempfile::NamedTempFile::new().unwrap();
    header_on(&map, Path::new("gone.terrain.npz"), file.path());
    let text = fs::read_to_string(&file).unwrap();
    let read = Recording::read(text.as_bytes()).unwrap();
    assert_eq!(
        (read.map.grid, read.map.amendments),
        (map.grid, map.amendments)
    );
    assert_eq!(read.trip.goal.y, Some(4.0));
    for (good, bad) in [
        (r#""goal_y":4.0"#, r#""goal_y":1e99"#),
        (r#""row":20"#, r#""row":40"#),
    ] {
        assert!(
            Recording::read(text.replace(good, bad).as_bytes()).is_err(),
            "{bad}"
        );
    }
}
