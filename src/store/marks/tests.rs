use serde_json::{Value, json};

use super::*;
use crate::geo::Point3;

const SHORT: &str = "5d53bdb714ba42c1e1a1b748b55b686f";

fn mark(template: &str, map: &str, pos: Value) -> Value {
    json!({"templateId": template, "mapId": map, "levelId": "", "pos": pos})
}

fn reply(marks: Vec<Value>) -> Result<Marks, String> {
    let templates = json!([{"id": 7, "name": "长距滑索架"}, {"id": "chest", "name": "宝箱"}, null]);
    Marks::parse(
        &json!({"code": 0, "data": {"markTemplates": templates, "saveMarks": marks}}).to_string(),
    )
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
            malformed: 1
        }
    );
}

#[test]
fn ziplines_json_is_read() {
    let mark = json!({"template_id": SHORT, "level_id": "lv1", "x": 1, "y": 2, "z": 3});
    let marks = Marks::parse(&json!({"maps": [{"map_id": "map02", "marks": [mark]}]}).to_string());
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
        assert!(Marks::parse(text).unwrap().list_missing, "{text}");
    }
    for (text, cause) in [
        (r#"{"code":10002,"data":null}"#, "expired"),
        (r#"{"map01":{}}"#, "not a saved mark-list"),
        (r#"{"data":"#, "line 1"),
        (&"[".repeat(100_000), "not a saved mark-list"),
    ] {
        assert!(Marks::parse(text).unwrap_err().contains(cause), "{cause}");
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
    assert!(row(3000, 0.01).unwrap_err().contains("links"));
    assert!(
        row(limits::RACKS + 1, 50.0)
            .unwrap_err()
            .contains("racks is past the limit")
    );
}
