mod heights;

use std::fs;
use std::path::Path;

use super::places::Selection;
use super::*;
use crate::geo::{Point, Point3, Spot};
use crate::grid::{Cell, Grid, Meta, Terrain};
use crate::nav::Key;
use crate::plan::{Link, Rack};

fn temporary() -> (tempfile::TempDir, Store) {
    let dir = tempfile::tempdir().unwrap();
    let store = Store {
        dir: dir.path().into(),
    };
    (dir, store)
}

fn sample_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/formats")
        .join(name)
}

fn sample<T: Document>(name: &str) -> T {
    Stored::at(sample_path(name)).load().unwrap()
}

fn at(x: f64, z: f64) -> Point {
    Point::new(x, z)
}

fn learned(overlay: &Overlay, base: &Grid) -> Grid {
    Grid::clone(&overlay.laid_over(&base.clone().into()))
}

fn kept_out(keep_outs: &KeepOuts, base: Grid) -> Grid {
    Grid::clone(&keep_outs.amendments(&base).lay_over(&base.into(), None))
}

#[test]
fn version_2_of_the_overlay_still_opens_and_a_fall_is_forgotten_by_walking_there() {
    let mut overlay: Overlay = sample("overlay-v2.json");
    assert_eq!(overlay.falls(), [at(2.5, 0.5).into()]);
    overlay.walk(&Grid::sketch(&["???"]), [at(2.2, 0.7)]);
    assert_eq!(overlay.falls(), []);
}

#[test]
fn version_1_of_every_format_still_opens() {
    let places: Places = sample("places-v1.json");
    assert_eq!(places.find("map01", "源石-1").unwrap().at, at(12.5, -40.0));
    assert_eq!(places.find("map02", "HOME").unwrap().at, at(0.0, 1.0));

    let grid = kept_out(
        &sample("keep-outs-v1.json"),
        Grid::sketch(&["....", "...."]),
    );
    assert_eq!(grid, Grid::sketch(&["##..", "...#"]));

    let (mut overlay, base) = (
        sample::<Overlay>("overlay-v1.json"),
        Grid::sketch(&["?#??", ".#.."]),
    );
    assert_eq!(learned(&overlay, &base), Grid::sketch(&[".#?.", "#.?#"]));
    assert_eq!(overlay.undo(), Some(1));
    assert_eq!(learned(&overlay, &base), Grid::sketch(&[".#?.", "#.?."]));

    let ends = [50.0, 0.0].map(|x| Point3::new(x, 1.0, 0.0));
    let bans: Bans = sample("banned-links-v1.json");
    assert_eq!(
        bans.links(&ends.map(|end| Rack::new(end, 80.0))),
        [Link::new(ends[0], ends[1])]
    );

    let round = Round::parse(&fs::read_to_string(sample_path("round-v1.toml")).unwrap()).unwrap();
    let [first, second] = &round.stops[..] else {
        panic!("{round:?}")
    };
    assert!(round.looping && round.map == "map01");
    assert_eq!(
        (first.at(), first.radius_m, first.wait_s, first.key),
        (at(12.5, -40.0), Some(3.0), 2.0, Some(Key::Interact))
    );
    assert_eq!((&*second.name, second.radius_m), ("1.0, 2.0", None));
}

#[test]
fn a_newer_or_damaged_file_is_refused_and_left_alone() {
    let (dir, store) = temporary();
    let path = dir.path().join("places.json");
    for (text, cause) in [
        (r#"{"version":4,"spots":{}}"#, "get a newer gridpilot"),
        (r#"{"version":1,"places":[{"na"#, "damaged"),
        (
            r#"{"version":1,"places":[{"name":"a","at":[1e99,0]}]}"#,
            "damaged",
        ),
    ] {
        fs::write(&path, text).unwrap();
        let error = store
            .places()
            .update(|places| places.set(Place::new("b", "", at(0.0, 0.0))));
        assert!(error.unwrap_err().to_string().contains(cause), "{text}");
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
}

#[test]
fn a_ban_lapses_when_the_racks_change() {
    let mut racks = [0.0, 50.0].map(|x| Rack::new(Point3::new(x, 0.0, 0.0), 80.0));
    let link = Link::new(racks[0].position, racks[1].position);
    let mut bans = Bans::default();
    bans.ban(link, &racks);
    racks.reverse();
    assert_eq!(bans.links(&racks), [link]);
    racks[0].position.y = 1.0;
    assert_eq!(bans.links(&racks), []);
}

#[test]
fn no_point_of_a_keep_out_is_left_passable() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut metres = move || random.f64() * 24.0 - 12.0;
    let meta = Meta {
        origin: Point3::new(-7.3, 0.0, -6.1),
        cell_size: 0.7,
        ..Meta::default()
    };
    for case in 0..200 {
        let (a, b) = (at(metres(), metres()), at(metres(), metres()));
        let area = [
            Area::Rect { from: a, to: b },
            Area::Circle {
                centre: a,
                radius_m: b.x.abs(),
            },
        ][case % 2];
        let grid = Grid::filled(20, 20, Terrain::Free, meta.clone());
        let grid = kept_out(
            &KeepOuts {
                areas: vec![area.into()],
            },
            grid,
        );
        for point in (0..500).map(|_| at(metres(), metres())) {
            match grid.terrain_at(point) {
                Some(Terrain::Free) => assert!(!area.contains(point), "{area:?} {point}"),
                Some(_) if case % 2 == 1 => assert!(a.distance(point) < b.x.abs() + 1.0),
                _ => {}
            }
        }
    }
}

#[test]
fn walking_opens_unknown_ground_and_the_second_meeting_blocks() {
    let base = Grid::sketch(&["?#.."]);
    let mut overlay = Overlay::default();
    overlay.walk(&base, [at(0.5, 0.5), at(1.5, 0.5)]);
    let fence = [at(2.2, 0.5), at(2.8, 0.5)];
    overlay.meet_obstacle(&base, fence);
    assert_eq!(learned(&overlay, &base), Grid::sketch(&[".#.."]));
    overlay.meet_obstacle(&base, fence);
    assert_eq!(learned(&overlay, &base), Grid::sketch(&[".##."]));
    overlay.walk(&base, fence);
    assert_eq!(learned(&overlay, &base), Grid::sketch(&[".#.."]));

    overlay
        .brush(&base, at(3.5, 0.5), 0.0, Some(Terrain::Blocked))
        .unwrap();
    assert_eq!(
        overlay.walk(&base, [at(3.5, 0.5)]),
        0,
        "paint outranks learning"
    );
}

#[test]
fn undo_retraces_every_change_through_the_file() {
    let (_dir, store) = temporary();
    let (stored, base) = (store.overlay("a", Realm::Game), Grid::sketch(&["????"; 4]));
    let mut history = Vec::new();
    let mut step = |change: &dyn Fn(&mut Overlay) -> usize| {
        history.push(learned(&stored.load().unwrap(), &base));
        assert!(stored.change(change).unwrap() > 0);
    };
    step(&|overlay| overlay.walk(&base, [at(0.5, 0.5)]) + overlay.walk(&base, [at(-9.0, 0.5)]));
    step(&|overlay| {
        overlay
            .brush(&base, at(1.0, 1.0), 2.0, Some(Terrain::Blocked))
            .unwrap()
    });
    step(&|overlay| overlay.brush(&base, at(0.5, 0.5), 0.0, None).unwrap());
    step(&Overlay::clear);
    while let Some(before) = history.pop() {
        stored.change(Overlay::undo).unwrap().unwrap();
        assert_eq!(learned(&stored.load().unwrap(), &base), before);
    }
    assert_eq!(stored.change(Overlay::undo).unwrap(), None);
    assert_eq!(
        store.overlay("a", Realm::Simulator).load().unwrap(),
        Overlay::default()
    );
}

#[test]
fn a_map_with_no_grid_grows_from_walking_and_shrugs_off_a_wild_position() {
    let mut overlay = Overlay::default();
    let trail: Vec<Point> = (0..900)
        .map(|step| at(500.5 - f64::from(step), -80.5))
        .collect();
    let blank = overlay.blank_grid("map02", trail[0]);
    overlay.walk(
        &blank,
        trail
            .iter()
            .copied()
            .chain([at(9e6, 9e6), at(f64::NAN, 0.0)]),
    );
    let grid = learned(&overlay, &overlay.blank_grid("map02", Point::default()));
    assert!(
        trail
            .iter()
            .all(|&point| grid.terrain_at(point) == Some(Terrain::Free))
    );
    assert_eq!(
        grid.bytes().iter().filter(|&&cell| cell != 0).count(),
        trail.len()
    );
    assert!(grid.rows() <= 256 && grid.cols() <= 1088);
}

#[test]
fn an_overlay_keeps_its_place_on_another_grid() {
    let mut overlay = Overlay::default();
    overlay.walk(&Grid::sketch(&["??"]), [at(1.5, 0.5)]);
    let meta = Meta {
        origin: Point3::new(-1.0, 0.0, 0.0),
        cell_size: 0.5,
        ..Meta::default()
    };
    let finer = learned(&overlay, &Grid::filled(3, 7, Terrain::Unknown, meta));
    assert_eq!(
        finer.bytes(),
        Grid::sketch(&["????..?", "????..?", "???????"]).bytes()
    );
    assert_eq!(finer.terrain(Cell::new(0, 4)), Some(Terrain::Free));
}

fn read_places(text: &str, selection: &Selection) -> Result<Vec<Place>, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, text).unwrap();
    places::read(file.path(), selection).map_err(|error| error.to_string())
}

#[test]
fn places_are_read_from_every_layout() {
    let selection = Selection {
        map: "map01".into(),
        ..Selection::default()
    };
    for text in [
        "源石,1.5,-2",
        "源石,1.5,99,-2",
        "name,x,z\n源石,1.5,-2\nTotal,1.5,-2",
        "My spots\n\nZ;Y;X;Name;Map\n-2;99;1,5;源石;map01\n0;0;0;other;map02",
        "名称,X,高度,Z\n源石,1.5,99,-2",
        "Item,Name,X,Height (m),Z\nore,源石,1.5,99,-2",
        "# name,z,x\n源石,-2,1.5",
        "#,name,x,z\n1,源石,1.5,-2",
        "name,x,z,note\n源石,1.5,-2,\"two\nlines, 1 quoted\"",
        "名称\tx\tz\n源石\t1.5\t-2",
        r#"{"map01": {"源石\n": [{"x": 1.5, "y": 99, "z": "-2"}]}, "map02": {"a": [{"x": 0, "z": 0}]}}"#,
    ] {
        let spot = Spot::new(at(1.5, -2.0), text.contains("99").then_some(99.0));
        assert_eq!(
            read_places(text, &selection),
            Ok(vec![Place::new("源石", "map01", spot)]),
            "{text}"
        );
    }
    for (text, cause) in [
        ("name,x,z\na,1,nan", "line 2: z"),
        ("name,x,z\na,1,5,2,5", "line 2: it has 5 values"),
        ("name,x,y\na,1,2", "no column z"),
        ("a,1,2\nb,1,2,3", "line 2"),
        ("1,2,3", "header"),
        ("name,x,z,note\na,1,2,\"far\nb,3,4,", "line 2: a quote"),
        ("name,x,z,map\na,1,2,map1", "did you mean map1?"),
    ] {
        let error = read_places(text, &selection).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_place_is_no_row_of_sums_for_its_name_or_its_position_alone() {
    for (rows, count) in [
        ("camp,10,0,20\nSummit,10,60,20", 2),
        ("camp,10,0,20\nSummit,10,0,20", 2),
        ("camp,10,0,20\nSum,10,60,20", 2),
        ("camp,10,0,20\nTotal,5,0,5", 2),
        ("Total,0,0,0", 1),
        ("a,1,2,3\nb,1,2,3\nGrand total:,2,4,6", 2),
    ] {
        let places = places::parse(&format!("name,x,y,z\n{rows}")).unwrap();
        assert_eq!(places.len(), count, "{rows}");
    }
}

#[test]
fn a_selection_filters_then_sorts_then_limits() {
    let text = "iron ore,0,0\nflower,9,9\ngold ore,10,10\ntin ore,7,7";
    let selection = Selection {
        items: vec!["ORE".into()],
        near: Some(at(9.0, 9.0).into()),
        limit: Some(2),
        ..Selection::default()
    };
    let names: Vec<_> = read_places(text, &selection)
        .unwrap()
        .into_iter()
        .map(|place| place.name)
        .collect();
    assert_eq!(names, ["gold ore", "tin ore"]);
}

#[test]
fn a_whole_item_name_does_not_select_longer_ones() {
    let text = "箱I-1,0,0\n箱II-1,1,1\n箱I-2,2,2";
    let count = |item: &str| {
        let selection = Selection {
            items: vec![item.into()],
            ..Selection::default()
        };
        read_places(text, &selection).map(|places| places.len())
    };
    assert_eq!((count("箱I"), count("箱")), (Ok(2), Ok(3)));
    assert!(count("花").unwrap_err().contains("箱I (2), 箱II (1)"));
}

#[test]
fn an_import_moves_nothing_and_can_be_repeated() {
    let mut places = Places::default();
    places.set(Place::new("Ore", "a", at(0.0, 0.0))).unwrap();
    let incoming = vec![
        Place::new("ore", "a", at(1.0, 0.0)),
        Place::new("ore", "a", at(2.0, 0.0)),
    ];
    assert_eq!(places.import(incoming.clone()).added, 2);
    assert_eq!(places.import(incoming).added, 0);
    let found = ["ore", "ore-2", "ore-3"].map(|name| places.find("a", name).unwrap().at.x);
    assert_eq!(found, [0.0, 1.0, 2.0]);
    assert!(
        places
            .find("a", "oer-3")
            .unwrap_err()
            .to_string()
            .contains("did you mean ore-3?")
    );
    assert!(places.set(Place::new("12 34", "a", at(0.0, 0.0))).is_err());
    assert_eq!(places.remove("a", "ore-*").unwrap().len(), 2);
}

#[test]
fn a_changed_round_keeps_its_comments() {
    let (dir, store) = temporary();
    crate::files::write_atomic(
        &dir.path().join("rounds/Daily.toml"),
        fs::read(sample_path("round-v1.toml")).unwrap(),
    )
    .unwrap();
    let file = store.round("daily");
    let changed = file.update(|round| {
        round.stops.reverse();
        round.stops.insert(1, Stop::new("new", at(5.0, 6.0)));
        Ok(round.clone())
    });
    assert_eq!(file.load().unwrap(), changed.unwrap());
    let text = fs::read_to_string(&file.path).unwrap();
    assert!(
        text.starts_with("# Before breakfast.") && text.contains("# by the tree"),
        "{text}"
    );
    assert!(
        text.contains("# Mind the cliff.\n[[stop]]\nname = \"源石\""),
        "{text}"
    );
    assert_eq!(store.round_names(), ["Daily"]);
}

#[test]
fn a_bad_round_says_where() {
    for (text, cause) in [
        ("version = 4\nlaps = 3", "get a newer gridpilot"),
        (
            "[[stop]]\nx = 1\nz = 2\nwait = 3",
            "line 4: unknown field `wait`",
        ),
        ("[[stop]]\nx = 1", "missing field `z`"),
        ("[[stop]]\nx = nan\nz = 2", "stop 1"),
        ("[[stop]]\nx = 1\nz = 2\nwait_s = inf", "wait_s must be"),
        ("[[stop]]\nx = 1\nz = 2\nkey = 'f'", "`interact`"),
        (
            &"[[stop]]\nx = 1\nz = 2\n".repeat(limits::STOPS + 1),
            "past the limit",
        ),
    ] {
        let error = Round::parse(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
