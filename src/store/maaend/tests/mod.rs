use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::geo::{Point3, Spot};
use crate::nav::Key;
use crate::store::{Stop, Stored};

mod origins;

const NEW: &str = include_str!("../../../../fuzz/seeds/route/new.json");
const OLD: &str = include_str!("../../../../fuzz/seeds/route/old.json");

fn walk(zone: &str, path: Value) -> Value {
    let mut elements = vec![json!({"action": "ZONE", "zone_id": zone})];
    elements.extend(path.as_array().unwrap().iter().cloned());
    json!({"custom_action": "MapNavigateAction", "custom_action_param": {"path": elements}})
}

fn then(mut node: Value, next: Value) -> Value {
    node["next"] = next;
    node
}

fn area(target: [u32; 4]) -> Value {
    let parameters = json!({"zone_id": "ValleyIV_Base", "target": target});
    json!({"custom_recognition": "MapLocateAssertLocation", "custom_recognition_param": parameters})
}

fn read(reader: &RouteReader, nodes: impl ToString) -> Route {
    let route = reader.parse(&nodes.to_string(), "".as_ref(), Origin::Unknown);
    route.unwrap().unwrap()
}

/// One for which a pixel of `map01` is a metre, from the picture's corner.
fn plain() -> RouteReader {
    let mut reader = RouteReader::default();
    reader.frames.place_map("map01", 1.0, [0.0; 2]);
    reader
}

fn with_sample_frames() -> RouteReader {
    let sample = Stored::at("tests/formats/maaend-frames-v1.json".into());
    RouteReader {
        frames: sample.load().unwrap(),
        ..RouteReader::default()
    }
}

fn each<T>(route: &Route, of: impl Fn(&Stop) -> T) -> Vec<T> {
    route.round.stops.iter().map(of).collect()
}

fn has_note(route: &Route, words: &str) -> bool {
    route
        .notes
        .iter()
        .any(|note| note.say(Lang::En).contains(words))
        && route.text.contains(words)
}

#[test]
fn a_new_route_keeps_its_way_its_presses_and_its_landing_and_lists_the_rest() {
    let route = read(&RouteReader::default(), NEW);
    let stops = each(&route, |it| {
        json!([
            it.spot(),
            it.key,
            it.presses,
            it.wait_s,
            it.teleport,
            it.via
        ])
    });
    let expected = json!([
        [
            [76.8, 0.0],
            "interact",
            2,
            0.0,
            [0.0, 0.0],
            [[[64.0, 12.5, 0.0], [76.8, 0.0]]]
        ],
        [
            [89.6, 12.8],
            "click",
            2,
            2.0,
            null,
            [[[76.8, 0.0], [76.8, 12.8], [89.6, 12.8]]]
        ],
    ]);
    assert_eq!(json!(stops), expected);
    assert_eq!(
        (route.round.map.as_str(), route.round.reach_m),
        ("map01", Some(30.0))
    );
    for words in ["jump at (76.8, 12.8)", "HEADING", "ValleyIV_L1_7"] {
        assert!(has_note(&route, words), "{words} in {:?}", route.notes);
    }
    assert_eq!(route.notes.len(), 3);
}

#[test]
fn an_old_route_gathers_once_where_a_walk_ends_and_goes_on_by_its_anchor() {
    let route = read(&RouteReader::default(), OLD);
    let stops = each(&route, |it| {
        json!([it.spot(), it.key, it.presses, it.teleport])
    });
    assert_eq!(
        json!(stops),
        json!([[[12.8, 12.8], "interact", 1, [0.0, 0.0]]])
    );
    assert!(has_note(&route, "taken to land") && has_note(&route, "map01_lv001"));
}

#[test]
fn an_exact_last_point_gathers_only_in_a_route_that_has_no_other_way_to_say_so() {
    let keys = |first| {
        let nodes = json!({"A": walk("ValleyIV_Base", json!([first, [9, 0, true]]))});
        each(&read(&plain(), nodes), |stop| stop.key)
    };
    assert_eq!(keys(json!([1, 0, true])), [Some(Key::Interact)]);
    assert_eq!(keys(json!([1, 0, "COLLECT"])), [Some(Key::Interact), None]);
}

#[test]
fn nodes_run_in_the_order_of_next_and_no_walk_is_lost_in_silence() {
    let gather = |u: u32| walk("ValleyIV_Base", json!([[u, 0, "COLLECT"]]));
    let nodes = json!({
        "C": then(gather(3), json!(["B", "Elsewhere"])),
        "Rescue": gather(9),
        "B": then(gather(2), json!(["C", "D"])),
        "D": gather(4),
        "A": then(gather(1), json!(["[JumpBack]Rescue", "B"])),
    });
    let route = read(&plain(), nodes);
    assert_eq!(each(&route, |stop| stop.at().x), [1.0, 2.0, 3.0, 4.0]);
    for words in ["\"Rescue\" is left out", "branch \"D\"", "\"Elsewhere\""] {
        assert!(has_note(&route, words), "{words} in {:?}", route.notes);
    }
}

#[test]
fn what_follows_a_called_walk_is_no_branch() {
    let gather = |u: u32| walk("ValleyIV_Base", json!([[u, 0, "COLLECT"]]));
    let call = json!({"custom_action": "SubTask", "custom_action_param": {"sub": ["B"]}});
    let nodes = json!({"A": then(call, json!("C")), "B": gather(1), "C": gather(2)});
    let route = read(&plain(), nodes);
    assert_eq!((route.round.stops.len(), route.notes.len()), (2, 0));
}

#[test]
fn no_line_is_drawn_to_a_planned_point_or_from_where_the_game_carries_one_off() {
    let path = json!([[0, 0], [1, 0, "PORTAL"], [2, 0], [3, 0], {"action": "NAVMESH", "target": [4, 0]},
        {"action": "NAVMESH", "target": [5, 0], "targetDeckY": 7}, [5, 0, "COLLECT"]]);
    let route = read(&plain(), json!({"A": walk("ValleyIV_Base", path)}));
    let xs = |stretch: &Vec<Spot>| Vec::from_iter(stretch.iter().map(|spot| spot.at.x));
    let [stop] = &route.round.stops[..] else {
        panic!("{route:?}")
    };
    assert_eq!(
        Vec::from_iter(stop.via.iter().map(xs)),
        [vec![0.0, 1.0], vec![2.0, 3.0], vec![4.0]]
    );
    assert_eq!(stop.spot().y, Some(7.0));
    assert!(has_note(&route, "\"PORTAL\" at (1.0, 0.0)"));
}

#[test]
fn a_box_is_a_landing_unless_it_was_walked_to_and_a_known_point_in_it_is_preferred() {
    let gather = |u: u32| {
        walk(
            "ValleyIV_Base",
            json!([{"action": "NAVMESH", "target": [u, 0]}, [u, 0, "COLLECT"]]),
        )
    };
    let nodes = json!({
        "A": then(area([0, 0, 20, 20]), json!("B")), "B": then(gather(100), json!("C")),
        "C": then(area([90, 0, 20, 20]), json!("D")), "D": then(gather(120), json!("E")),
        "E": then(area([500, 0, 20, 20]), json!("F")), "F": gather(600),
    });
    let mut reader = plain();
    let gate = Point3::new(501.0, 33.0, -2.0);
    reader.teleports.push(Place::new("gate", "map01", gate));
    let landings = [
        Some(Point::new(10.0, -10.0).into()),
        None,
        Some(gate.into()),
    ];
    assert_eq!(each(&read(&reader, nodes), |stop| stop.teleport), landings);
}

#[test]
fn tiers_and_tracked_pictures_lie_where_setup_put_them() {
    let path = json!([{"action": "COLLECT", "target": [10, 20], "target_tier": "Wuling_L1_7"},
        {"action": "COLLECT", "target": [30, 20], "target_tier": "Wuling_L1_7"}]);
    let parameters = json!({"map_name": "map02_lv009", "path": [[0, 0], [5, 10]]});
    let nodes = json!({
        "A": then(walk("Wuling_Base", path), json!("B")),
        "B": {"action": {"custom_action": "MapTrackerMove", "custom_action_param": parameters}},
    });
    let mut reader = with_sample_frames();
    reader
        .places
        .push(Place::new("moss", "map02", Point3::new(115.5, 47.0, 190.0)));
    let route = read(&reader, nodes);
    let expected = json!([[105.0, 40.0, 190.0], [115.0, 47.0, 190.0], [-290.0, 40.0]]);
    assert_eq!(json!(each(&route, Stop::spot)), expected);
    assert_eq!(
        (route.round.stops[1].name.as_str(), route.notes.len()),
        ("moss", 0)
    );
}

#[test]
fn a_tracked_picture_is_placed_through_the_zone_that_it_lies_on() {
    let folder = tempfile::tempdir().unwrap();
    let transform = |name, zone| json!({"map_name": name, "zone_id": zone, "offset_x": 30, "offset_y": 60, "scale_x": 0.5, "scale_y": 2});
    let listed = [("a", "Wuling_Base"), ("b", "Wuling_L1_7"), ("c", "Ship")]
        .map(|(name, zone)| transform(name, zone));
    let path = "resource/image/MapLocator/maptracker_coordinate_transforms.json";
    files::write_atomic(
        &folder.path().join(path),
        json!({"transforms": listed}).to_string(),
    )
    .unwrap();
    let mut frames = with_sample_frames().frames;
    frames.place_trackers(folder.path()).unwrap();
    let at = |name| frames.in_world(name, [12.0, 3.0], None);
    assert!(at("a").unwrap().at.distance(Point::new(-2000.0, 1704.0)) < 1e-6);
    assert_eq!(
        (at("b"), at("c")),
        (Some(Point3::new(118.0, 40.0, 167.0).into()), None)
    );
}

#[test]
fn a_lift_or_any_prompt_that_does_not_gather_is_no_stop_to_gather_at() {
    let prompt = |text| json!({"action": "INTERACT", "target": [5, 0], "strict": true, "interact_text": text});
    let seeing = |text, mut node: Value| {
        node["recognition"] = json!({"type": "OCR", "param": {"expected": [text]}});
        node
    };
    let alt_click = || json!({"custom_action": "AutoAltClickAction"});
    let (exact, nothing) = (|| json!([5, 0, true]), || json!({}));
    for (last, node, words) in [
        (
            prompt(json!(["使用", "(?i)Interact"])),
            nothing(),
            Some("rope lift"),
        ),
        (
            prompt(json!("(?i)^interact$")),
            nothing(),
            Some("rope lift"),
        ),
        (exact(), seeing("使用", alt_click()), Some("rope lift")),
        (
            exact(),
            seeing("使用", json!({"action": "ClickKey", "key": 70})),
            Some("rope lift"),
        ),
        (prompt(json!("开启")), nothing(), Some("开启")),
        (json!([5, 0, "PORTAL", true]), nothing(), Some("PORTAL")),
        (prompt(json!("moss")), nothing(), None),
        (json!([5, 0, "INTERACT"]), nothing(), None),
        (exact(), seeing("采集", alt_click()), None),
    ] {
        let nodes = json!({
            "A": then(walk("ValleyIV_Base", json!([[0, 0], last])), json!("B")),
            "B": then(node, json!("C")),
            "C": walk("ValleyIV_Base", json!([[7, 0], [9, 0, true]])),
        });
        let mut reader = plain();
        (reader.places).push(Place::new("moss-2", "map01", Point::new(9.0, 0.0)));
        let route = read(&reader, nodes);
        let gathers_at = each(&route, |it| it.key.map(|_| it.at().x));
        let expected = [5.0, 9.0].into_iter().skip(words.is_some().into());
        assert_eq!(gathers_at, Vec::from_iter(expected.map(Some)), "{route:?}");
        assert!(
            words.is_none_or(|words| has_note(&route, words)),
            "{route:?}"
        );
        let is_lift = words == Some("rope lift");
        assert_eq!(route.round.lacks.contains(&Lack::Lift), is_lift);
        assert!(!is_lift || route.round.drawn_lines().all(|[from, _]| from.x != 5.0));
    }
}

#[test]
fn what_is_no_route_says_why() {
    let parse = |text: &str| RouteReader::default().parse(text, "".as_ref(), Origin::Unknown);
    assert_eq!(parse(r#"{"A": {"action": "Click"}, "B": 3}"#), Ok(None));
    let on = |zone, path| json!({"A": walk(zone, path)}).to_string();
    for (text, words) in [
        ("{\n/* c */\n\"A\": }".into(), "line 3"),
        ("[1]".into(), "not one of MaaEnd's routes"),
        (
            r#"{"A": {"custom_action": "MapTrackerMove"}}"#.into(),
            "has no path",
        ),
        (
            on("ValleyIV_Base", json!([[1, "2"]])),
            "point 2 of the walk \"A\"",
        ),
        (
            on(
                "ValleyIV_Base",
                json!([{"action": "COLLECT", "target": [1]}]),
            ),
            "point 2",
        ),
        (on("ValleyIV_Base", json!([[1e300, 2]])), "10,000 km"),
        (on("ValleyIV_L1_7", json!([[1, 2]])), "latest release"),
        (on("", json!([[1, 2]])), "which map"),
    ] {
        let problem = parse(&text).unwrap_err().to_string();
        assert!(problem.contains(words), "{problem}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_press_is_kept_and_only_walked_lines_are_drawn(
        path in prop::collection::vec((0..4_u32, 0..4_usize), 1..30),
    ) {
        const ACTIONS: [&str; 4] = ["RUN", "COLLECT", "NAVMESH", "TRANSFER"];
        let element = |&(u, action): &(u32, usize)| json!({"action": ACTIONS[action], "target": [u, 0]});
        let nodes = json!({"A": walk("ValleyIV_Base", path.iter().map(element).collect())});
        let round = read(&plain(), nodes).round;

        let gathers = round.stops.iter().filter(|stop| stop.key.is_some());
        let pressed = gathers.flat_map(|stop| vec![stop.at().x; stop.presses as usize]);
        let asked = path.iter().filter(|it| it.1 == 1).map(|it| f64::from(it.0));
        prop_assert_eq!(Vec::from_iter(pressed), Vec::from_iter(asked));

        let walked = path.windows(2).filter(|it| it[0].0 != it[1].0 && it[0].1 != 3 && it[1].1 != 2);
        let walked = walked.map(|it| [it[0].0, it[1].0].map(f64::from));
        let drawn = round.drawn_lines().map(|ends| ends.map(|end| end.x));
        prop_assert_eq!(Vec::from_iter(drawn), Vec::from_iter(walked));
    }
}

#[test]
fn a_stop_knows_its_item_from_its_place_or_from_the_routes_name() {
    let mut reader = plain();
    reader.items = Items::of(&Config::default().gather);
    let place = |name, x| Place::new(name, "map01", Point::new(x, 0.0));
    reader.places = vec![
        place("储藏箱I-1", 10.0),
        place("芽针-1", 10.5),
        place("血菌-1", 11.0),
    ];
    let path = json!([
        [10, 0, "COLLECT"],
        [20, 0, "COLLECT"],
        [30, 0, "DIG"],
        [40, 0, "INTERACT"]
    ]);
    let items = |name: &str| {
        let route = read(&reader, json!({name: walk("ValleyIV_Base", path.clone())}));
        json!(each(&route, |stop| stop.item.clone()))
    };
    assert_eq!(items("Route1"), json!(["芽针", "*", "*", null]));
    assert_eq!(
        items("BloodcapWulingstone1"),
        json!(["血菌", "血菌", "武陵石", "血菌"])
    );
}
