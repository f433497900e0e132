use serde_json::{Value, json};

use super::*;

const SHORT: &str = "5d53bdb714ba42c1e1a1b748b55b686f";
const POLE: &str = "5cc89ec3a2a9b4f00870c16936334bdf";

fn parse(text: &str) -> Result<Marks, Problem> {
    Marks::parse(text, &MarksConfig::default())
}

fn mark(template: &str, map: &str, pos: Value) -> Value {
    json!({"templateId": template, "mapId": map, "levelId": "", "pos": pos})
}

fn reply(marks: Vec<Value>) -> Result<Marks, Problem> {
    let templates = json!([{"id": 7, "name": "长距滑索架"}, {"id": "chest", "name": "宝箱"}, null, {"id": "relay", "name": "中继器"}]);
    parse(&json!({"code": 0, "data": {"markTemplates": templates, "saveMarks": marks}}).to_string())
}

#[test]
fn odd_marks_are_counted_and_the_rest_are_kept() {
    let marks = reply(vec![
        mark(SHORT, "map01", json!({"x": 1, "y": 2, "z": 3})),
        mark("7", "map01", json!({"x": "40.5", "y": " 2 ", "z": "-3"})),
        mark(SHORT, "map02", json!({"x": 1, "y": 2, "z": 3})),
        mark(SHORT, "map01", json!({"x": 1.0, "y": 2, "z": "3"})),
        mark("chest", "map01", json!({"x": 9, "y": 9, "z": 9})),
        mark(SHORT, "map01", Value::Null),
        mark(SHORT, "map01", json!({"x": null, "y": 2, "z": 3})),
        mark(SHORT, "map01", json!({"x": "NaN", "y": 2, "z": 3})),
        mark(SHORT, "map01", json!({"x": 1e300, "y": 2, "z": 3})),
        json!([SHORT, "map01", "", {"x": 5, "y": 5, "z": 5}]),
    ])
    .unwrap();
    let racks = [(1.0, 3.0, 80.0), (40.5, -3.0, 110.0)];
    assert_eq!(
        marks.racks_on("map01"),
        racks.map(|(x, z, reach_m)| Rack::new(Point3::new(x, 2.0, z), reach_m))
    );
    assert_eq!((marks.rack_count(), marks.main_map()), (3, "map01"));
    assert_eq!(
        marks.skipped,
        Skipped {
            other_kinds: 1,
            duplicates: 1,
            bad_coordinates: 4,
            malformed: 1,
            other_accounts: 0
        }
    );
}

#[test]
fn ziplines_json_is_read() {
    let mark = json!({"template_id": SHORT, "level_id": "lv1", "x": 1, "y": 2, "z": 3});
    let marks = parse(&json!({"maps": [{"map_id": "map02", "marks": [mark]}]}).to_string());
    let mut rack = Rack::new(Point3::new(1.0, 2.0, 3.0), 80.0);
    rack.level_id = Some("lv1".into());
    assert_eq!(marks.unwrap().racks_on("map02"), [rack]);
}

#[test]
fn a_missing_list_is_no_error_but_another_kind_of_file_is() {
    for text in [
        r#"{"code":0}"#,
        r#"{"data":{"marks":[]}}"#,
        r#"{"data":{"saveMarks":null}}"#,
    ] {
        assert!(parse(text).unwrap().list_missing, "{text}");
    }
    for (text, cause) in [
        (r#"{"code":10002,"data":null}"#, "expired"),
        (r#"{"map01":{}}"#, "not a saved mark-list"),
        (r#"{"data":"#, "line 1"),
        (&"[".repeat(100_000), "not a saved mark-list"),
    ] {
        assert!(
            parse(text).unwrap_err().to_string().contains(cause),
            "{cause}"
        );
    }
}

#[test]
fn too_many_racks_or_links_are_refused() {
    let row = |count: usize, gap_m: f64| {
        let at = |index| json!({"x": index as f64 * gap_m, "y": 0, "z": 0});
        reply(
            (0..count)
                .map(|index| mark(SHORT, "map01", at(index)))
                .collect(),
        )
    };
    assert_eq!(row(3000, 50.0).unwrap().rack_count(), 3000);
    assert!(row(3000, 0.01).unwrap_err().to_string().contains("links"));
    assert!(
        row(limits::RACKS + 1, 50.0)
            .unwrap_err()
            .to_string()
            .contains("racks is past the limit")
    );
}

fn at(x: f64, y: f64, z: f64) -> Value {
    json!({"x": x, "y": y, "z": z})
}

fn xs(racks: &[Rack]) -> Vec<f64> {
    racks.iter().map(|rack| rack.position.x).collect()
}

#[test]
fn a_rack_needs_a_source_in_level_reach_on_a_map_that_lists_any() {
    let marks = reply(vec![
        mark(SHORT, "map01", at(30.0, 50.0, 0.0)),
        mark(SHORT, "map01", at(-31.0, 0.0, 0.0)),
        mark(SHORT, "map01", at(106.0, 0.0, -6.0)),
        mark(SHORT, "map01", at(107.0, 0.0, 0.0)),
        mark(POLE, "map01", at(0.0, 0.0, 0.0)),
        mark("relay", "map01", at(100.0, 0.0, 0.0)),
        mark(SHORT, "map02", at(500.0, 0.0, 0.0)),
        mark(SHORT, "base01", at(1.0, 0.0, 0.0)),
        mark(POLE, "base01", at(99.0, 0.0, 0.0)),
    ])
    .unwrap();
    assert_eq!(xs(&marks.racks_on("map01")), [30.0, 106.0]);
    assert_eq!(xs(&marks.unpowered["map01"]), [-31.0, 107.0]);
    assert_eq!(xs(&marks.racks_on("map02")), [500.0]);
    assert_eq!(marks.racks_on("base01"), []);
}

#[test]
fn power_is_as_a_look_at_every_source_finds_it() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut spots = |count| -> Vec<[f64; 2]> {
        let mut metres = || random.f64() * 300.0;
        (0..count).map(|_| [metres(), metres()]).collect()
    };
    let (racks, poles, relays) = (spots(300), spots(15), spots(200));
    let all = [(SHORT, &racks), (POLE, &poles), ("relay", &relays)].map(|(kind, spots)| {
        Vec::from_iter(spots.iter().map(|&[x, z]| mark(kind, "m", at(x, 0.0, z))))
    });
    let has_power = |[x, z]: [f64; 2]| {
        let by_pole = |it: &[f64; 2]| (it[0] - x).hypot(it[1] - z) <= 30.0;
        let by_relay = |it: &[f64; 2]| (it[0] - x).abs() <= 6.0 && (it[1] - z).abs() <= 6.0;
        poles.iter().any(by_pole) || relays.iter().any(by_relay)
    };
    let expected = Vec::from_iter(racks.iter().filter(|&&it| has_power(it)).map(|it| it[0]));
    assert_eq!(xs(&reply(all.concat()).unwrap().racks_on("m")), expected);
}

#[test]
fn two_accounts_marks_are_never_merged() {
    let entry = |account: Value, template: &str, x: f64| {
        let mark = json!({"template_id": template, "x": x, "y": 0, "z": 0});
        json!({"map_id": "map01", "account_id": account, "marks": [mark]})
    };
    let file = json!({"maps": [
        entry(json!("a"), SHORT, 1.0),
        entry(json!(7), POLE, 900.0),
        entry(json!("b"), SHORT, 2.0),
        entry(Value::Null, SHORT, 3.0),
    ]});
    let read = |file: &Value, account: &str| {
        let mut config = MarksConfig::default();
        account.clone_into(&mut config.account);
        Marks::parse(&file.to_string(), &config).map(|marks| xs(&marks.racks_on("map01")))
    };
    assert_eq!(read(&file, ""), Ok(vec![2.0]));
    assert_eq!(read(&file, "a"), Ok(vec![1.0]));
    assert_eq!(read(&file, "7"), Ok(vec![]));
    assert!(
        read(&file, "c")
            .unwrap_err()
            .to_string()
            .contains("marks.account")
    );
    let unlabelled = json!({"maps": [entry(Value::Null, SHORT, 3.0)]});
    assert_eq!(read(&unlabelled, "a"), Ok(vec![3.0]));
}
