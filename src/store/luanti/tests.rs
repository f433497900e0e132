use super::*;
use crate::geo::{Bearing, Point};
use crate::grid::terrain::{LinkKind, Surface};
use crate::grid::{Grid, Terrain};
use crate::nav::DoorRow;
use crate::store::maps::MapSource;

const POSE: &str = include_str!("../../../tests/formats/luanti-pose-1.json");
const TILE: &str = include_str!("../../../tests/formats/luanti-tile-1.json");
const TILE_2: &str = include_str!("../../../tests/formats/luanti-tile-2.json");
const TILE_3: &str = include_str!("../../../tests/formats/luanti-tile-3.json");

/// The height, the surface and the rise of each floor at `x`, `z`.
fn floors_at(grid: &Grid, x: f64, z: f64) -> Vec<(f32, Surface, u8)> {
    let column = grid.column(grid.cell_at(Point::new(x, z))).iter();
    column
        .map(|it| (it.height, it.surface, it.rise_cm))
        .collect()
}

fn terrain_of(world: &WorldFolder) -> Grid {
    let survey = world.survey(&Survey::default()).unwrap();
    world.terrain(&survey, &Config::default().body).unwrap()
}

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
    let heading = Some(Bearing::new(270.0));
    assert_eq!(
        world.report().unwrap(),
        ModReport::Playing {
            x: -15.75,
            y: 4.5,
            z: 33.0,
            heading
        }
    );
    let grid = terrain_of(&world);
    let east = [(-20.5, Surface::Ground, 0), (5.625, Surface::Ground, 0)];
    assert_eq!(floors_at(&grid, -15.0, 32.0), east);
    assert_eq!(
        floors_at(&grid, -15.0, 33.0),
        [(2.5, Surface::Forbidden, 0)]
    );
}

#[test]
fn the_second_version_of_a_tile_has_stairs() {
    let (world, _dir) = world_with(&[("gridpilot/survey/-1_2.json", TILE_2)]);
    let stair = floors_at(&terrain_of(&world), -15.0, 32.0)[1];
    assert_eq!(stair, (5.5, Surface::Ground, 45));
}

#[test]
fn the_third_has_doors_ladders_and_pools_for_a_body_that_can_use_them() {
    let (world, _dir) = world_with(&[("gridpilot/survey/-1_2.json", TILE_3)]);
    let body = Config::default().with_built_in("luanti").unwrap().body;
    let survey = world.survey(&Survey::default()).unwrap();
    let [able, unable] = [world.terrain(&survey, &body).unwrap(), terrain_of(&world)];
    let kinds = Vec::from_iter(able.links().iter().map(|it| it.kind));
    let ladder = |rise_m: f64| LinkKind::Ladder {
        seconds: rise_m / 3.0,
    };
    assert_eq!(kinds, [LinkKind::Door, ladder(4.0)]);
    assert_eq!(unable.links(), []);
    let surfaces = [(&able, 32.0), (&able, 33.0), (&unable, 32.0)]
        .map(|(grid, z)| floors_at(grid, -14.0, z)[0].1);
    assert_eq!(
        surfaces,
        [Surface::Pool, Surface::DeepWater, Surface::DeepWater]
    );
}

#[test]
fn a_pose_may_have_no_heading_and_a_door_has_a_file_of_its_own() {
    let (world, _dir) = world_with(&[
        (
            "gridpilot/pose.json",
            include_str!("../../../tests/formats/luanti-pose-2.json"),
        ),
        (
            "gridpilot/door.json",
            include_str!("../../../tests/formats/luanti-door-1.json"),
        ),
    ]);
    let report = world.report().unwrap();
    assert!(matches!(
        report,
        ModReport::Playing {
            y: 4.5,
            heading: None,
            ..
        }
    ));
    assert_eq!(world.door_looked_at(), Some(DoorRow::Open));
}

#[test]
fn a_damaged_or_newer_file_is_named_with_the_way_out() {
    for (text, cause) in [
        ("{", "EOF"),
        (&TILE.replace("\"version\":1", "\"version\":4"), "version 4"),
        (&TILE.replace("-20.5", "20.5"), "out of order"),
        (&TILE.replace("4.5,60", "4.5,0"), "no headroom"),
        (
            &TILE.replace("\"side\":2", "\"side\":3"),
            "not a whole tile",
        ),
        (&TILE.replace("-16", "2147483647"), "not a whole tile"),
    ] {
        let (world, _dir) = world_with(&[("gridpilot/survey/0_0.json", text)]);
        let problem = world.survey(&Survey::default()).unwrap_err().to_string();
        let is_told = ["0_0.json", cause, "setup --luanti"].map(|words| problem.contains(words));
        assert_eq!(is_told, [true; 3], "{problem}");
    }
}

#[test]
fn a_file_that_a_power_cut_left_blank_is_no_file_and_part_of_a_pose_is_no_pose() {
    for blank in ["", "\0\0\0"] {
        let (world, _dir) = world_with(&[
            ("gridpilot/pose.json", blank),
            ("gridpilot/survey/0_0.json", blank),
        ]);
        assert_eq!(world.report().unwrap(), ModReport::Closed);
        assert!(world.survey(&Survey::default()).unwrap().is_empty());
    }
    for end in 0..POSE.trim_end().len() {
        assert!(ModReport::parse(&POSE.as_bytes()[..end]).is_err(), "{end}");
    }
}

#[test]
fn the_flatpaks_program_is_the_games() {
    let config = Config::default().with_built_in("luanti").unwrap();
    assert!(config.live.is_process("luanti.bin"));
}

#[test]
fn the_map_follows_the_survey_and_reads_only_the_tiles_that_changed() {
    let (world, _dir) = world_with(&[("gridpilot/pose.json", POSE)]);
    let mut config = Config::default().with_built_in("luanti").unwrap();
    config.feed.world = world.path().display().to_string();
    config
        .set(&format!("data.dir={}", world.path().display()))
        .unwrap();
    let source = MapSource::new(&config, None, None);
    let empty = source.load().unwrap();
    assert_eq!(empty.name, "luanti-hills");
    let east = Point::new(-15.0, 32.0);
    assert_eq!(empty.map.grid.terrain_at(east), Some(Terrain::Unknown));

    let (file, mut map) = (world.path().join("gridpilot/survey/-1_2.json"), empty);
    for (text, written_s, top) in [(TILE, 1, 5.625), (TILE_2, 1, 5.625), (TILE_2, 2, 5.5)] {
        files::write_atomic(&file, text).unwrap();
        let written = std::time::UNIX_EPOCH + std::time::Duration::from_secs(1000 * written_s);
        let opened = std::fs::File::options().write(true).open(&file);
        opened.unwrap().set_modified(written).unwrap();
        map = source.refresh(&map).unwrap();
        assert_eq!(floors_at(&map.map.grid, east.x, east.z)[1].0, top);
    }
    std::fs::remove_file(file).unwrap();
    let forgotten = source.refresh(&map).unwrap().map.grid;
    assert_eq!(forgotten.terrain_at(east), Some(Terrain::Unknown));
}
