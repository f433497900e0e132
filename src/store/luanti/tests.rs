use super::*;
use crate::geo::{Bearing, Point};
use crate::grid::Terrain;
use crate::grid::survey::FloorKind;
use crate::store::maps::MapSource;

const POSE: &str = include_str!("../../../tests/formats/luanti-pose-1.json");
const TILE: &str = include_str!("../../../tests/formats/luanti-tile-1.json");

fn world_with(files: &[(&str, &str)]) -> (WorldFolder, tempfile::TempDir) {
    let dir = tempfile::tempdir().unwrap();
    for (name, text) in [("world.mt", "")].iter().chain(files) {
        files::write_atomic(&dir.path().join("hills").join(name), text).unwrap();
    }
    (WorldFolder(dir.path().join("hills")), dir)
}

#[test]
fn the_first_version_of_the_mods_files_opens() {
    let (world, _dir) = world_with(&[
        ("gridpilot/pose.json", POSE),
        ("gridpilot/survey/-1_2.json", TILE),
        ("gridpilot/survey/-1_3.json.~mt", "half writ"),
    ]);
    let heading = Bearing::new(270.0);
    assert_eq!(
        world.report().unwrap(),
        ModReport::Playing {
            x: -15.75,
            y: 4.5,
            z: 33.0,
            heading
        }
    );
    let survey = world.survey().unwrap();
    assert_eq!((survey.len(), survey[&[-15, 32]][1].height_m), (4, 5.625));
    assert_eq!(survey[&[-16, 33]][1].kind, FloorKind::Foliage);
    assert_eq!(survey[&[-15, 33]][0].kind, FloorKind::Harmful);
}

#[test]
fn a_damaged_or_newer_file_is_named_with_the_way_out() {
    for (text, cause) in [
        ("{", "EOF"),
        (&TILE.replace("\"version\":1", "\"version\":2"), "version 2"),
        (
            &TILE.replace("\"side\":2", "\"side\":3"),
            "not a whole tile",
        ),
        (&TILE.replace("-16", "2147483647"), "not a whole tile"),
    ] {
        let (world, _dir) = world_with(&[("gridpilot/survey/0_0.json", text)]);
        let problem = world.survey().unwrap_err().to_string();
        let is_told = ["0_0.json", cause, "setup --luanti"].map(|words| problem.contains(words));
        assert_eq!(is_told, [true; 3], "{problem}");
    }
}

#[test]
fn the_map_follows_the_survey_and_the_floor_that_the_player_is_on() {
    let (world, _dir) = world_with(&[("gridpilot/pose.json", POSE)]);
    let mut config = Config::default().with_built_in("luanti").unwrap();
    config.feed.world = world.path().display().to_string();
    config
        .set(&format!("data.dir={}", world.path().display()))
        .unwrap();
    let source = MapSource::new(&config, None, None);
    let (east, write) = (Point::new(-15.2, 31.8), |name, text: &str| {
        files::write_atomic(&world.path().join("gridpilot").join(name), text).unwrap();
    });

    let empty = source.load().unwrap();
    assert_eq!(empty.name, "luanti-hills");
    assert_eq!(empty.map.grid.terrain_at(east), Some(Terrain::Unknown));
    write("survey/-1_2.json", TILE);
    let height = |grid: &crate::grid::Grid| grid.height(grid.cell_at(east));
    let above = source.refresh(&empty).unwrap();
    assert_eq!(height(&above.map.grid), Some(5.625));

    write(
        "pose.json",
        r#"{"version":1,"state":"playing","x":-15,"y":-20.5,"z":32,"heading":0}"#,
    );
    assert!(source.has_left_floors_of(&above.map.grid));
    assert_eq!(
        height(&source.refresh(&above).unwrap().map.grid),
        Some(-20.5)
    );
}
