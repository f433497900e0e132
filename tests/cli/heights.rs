//! Points with heights, in every command that takes a point.

use serde_json::{Value, json};

use crate::api::Server;
use crate::support::Sandbox;

const GRID: &str = "--grid yard.terrain.npz";

/// Ground at 0, a ramp to a deck at 4 that ends at x = 30, and a plinth 1 m high at 35, 4.
fn yard() -> Sandbox {
    let quad = |[x0, x1]: [f64; 2], [y0, y1]: [f64; 2], [z0, z1]: [f64; 2]| {
        format!(
            "v {x0} {y0} {z0}\nv {x1} {y1} {z0}\nv {x1} {y1} {z1}\nv {x0} {y0} {z1}\nf -4 -3 -2 -1\n"
        )
    };
    let faces = [
        quad([0.0, 40.0], [0.0, 0.0], [0.0, 24.0]),
        quad([4.0, 12.0], [0.0, 4.0], [10.0, 16.0]),
        quad([12.0, 30.0], [4.0, 4.0], [10.0, 16.0]),
        quad([32.0, 38.0], [1.0, 1.0], [1.0, 7.0]),
    ];
    let sandbox = Sandbox::new();
    sandbox.write("yard.obj", faces.concat());
    sandbox
        .run_line("grid import yard.obj yard.terrain.npz")
        .exits(0);
    sandbox
}

fn kinds(route: &Value) -> Vec<&str> {
    let legs = route["legs"].as_array().unwrap().iter();
    legs.map(|leg| leg["kind"].as_str().unwrap()).collect()
}

fn ends(route: &Value) -> [f64; 2] {
    let heights = route["heights"].as_array().unwrap();
    [heights.first(), heights.last()].map(|y| y.unwrap().as_f64().unwrap().round())
}

#[test]
fn a_plan_has_heights_and_legs_in_json_text_and_picture() {
    let sandbox = yard();
    let plan = format!("plan {GRID} --from 28,4,13 --to 35,1,4");
    let route = sandbox.run_line(&format!("{plan} --json")).exits(0).json();
    assert_eq!(kinds(&route), ["walk", "drop", "walk", "jump", "walk"]);
    assert_eq!((ends(&route), route.get("leaps")), ([4.0, 1.0], None));
    let text = sandbox.run_line(&format!("{plan} --png route.png")).stdout;
    for words in ["28.0, 4.0, 13.0", "drop 4.0 m", "jump up 1.0 m"] {
        assert!(text.contains(words), "{text}");
    }
    let picture = image::open(sandbox.path("route.png")).unwrap().into_rgb8();
    for mark in [[255, 220, 0], [230, 0, 200]] {
        assert!(picture.pixels().any(|pixel| pixel.0 == mark));
    }
    sandbox.write("one.csv", "20,0,13,20,4,13");
    let many = sandbox.run_line(&format!("plan {GRID} --queries one.csv --json"));
    assert_eq!(ends(&many.json()), [0.0, 4.0]);
}

#[test]
fn a_keep_out_closes_only_its_own_heights() {
    let sandbox = yard();
    let add = format!("keep-out add {GRID} --from 15,0 --to 17,24 --json --heights");
    sandbox
        .run_line(&format!("{add} 5,-3"))
        .refused(&["the lower first"]);
    let added = sandbox.run_line(&format!("{add} 3,5")).json();
    assert_eq!(added["keep_outs"][0]["heights"], json!([3.0, 5.0]));
    for (y, code) in [(0, 0), (4, 1)] {
        sandbox
            .run_line(&format!("plan {GRID} --from 2,13 --to 25,{y},13"))
            .exits(code);
    }
    let added = sandbox.run_line(&format!(
        "keep-out add {GRID} --at 1,-7,1 --radius 1 --json"
    ));
    assert_eq!(added.json()["keep_outs"][1]["heights"], json!([-8.0, -6.0]));
}

#[test]
fn a_trip_goes_from_the_floor_given_to_the_floor_given_and_replays() {
    let sandbox = yard();
    let go = format!("go {GRID} --from 20,0,13 --to 20,4,13 --record trip.jsonl --json");
    let ending = sandbox.run_line(&go).exits(0).json();
    assert_eq!(ending["y"].as_f64().map(f64::round), Some(4.0));
    assert!(ending["distance_m"].as_f64() > Some(20.0));
    sandbox.run_line("replay trip.jsonl --check").exits(0);

    sandbox.run_line(&format!("bridge {GRID} --to 20,4,13 --record told.jsonl"));
    assert!(sandbox.read("told.jsonl").contains(r#""goal_y":4.0"#));
}

#[test]
fn places_and_stops_keep_their_heights() {
    let sandbox = Sandbox::new();
    let place = sandbox.run_line("place add deck -20,4,13 --json").json();
    assert_eq!(
        [&place["at"], &place["y"]],
        [&json!([-20.0, 13.0]), &json!(4.0)]
    );
    let round = sandbox
        .run_line("round new daily deck --at 1,2,3 --json")
        .json();
    assert_eq!(
        [&round["stops"][0]["y"], &round["stops"][1]["y"]],
        [4.0, 2.0]
    );
    assert!(
        sandbox
            .run_line("place list")
            .stdout
            .contains("deck (y 4.0)")
    );
}

#[test]
fn a_terrain_is_found_by_its_map_and_exported_with_its_floors_or_from_above() {
    let sandbox = yard();
    let by_map = "--map yard --set grid.dir=. --json";
    sandbox
        .run_line(&format!("overlay brush blocked --at 20,4,13 {by_map}"))
        .exits(0);
    let ground = |line: &str| sandbox.run_line(line).exits(0).json()["ground"].as_u64();
    assert_eq!(
        ground(&format!("overlay export mine.terrain.npz {by_map}")),
        ground("grid info yard.terrain.npz --json").map(|floors| floors - 1)
    );
    let flat = sandbox
        .run_line("grid export yard.terrain.npz flat.grid.npz")
        .exits(0);
    assert!(flat.stderr.contains("ground at any height"));
    sandbox
        .run_line("grid export flat.grid.npz back.terrain.npz")
        .refused(&["flat grid has no floors"]);
}

#[test]
fn the_api_takes_and_gives_heights_beside_its_flat_points() {
    let sandbox = yard();
    let server = Server::start(&sandbox, &format!("{GRID} --from 20,0,13 --speed 16"));
    let mut events = server.events();
    let route = server.call("POST /v1/plan", r#"{"to": [20, 4, 13]}"#).1;
    assert_eq!((ends(&route), kinds(&route)[0]), ([0.0, 4.0], "walk"));
    assert_eq!(
        server.call("POST /v1/go", r#"{"to": [20, 1e99, 13]}"#).0,
        400
    );
    let state = server.call("POST /v1/go", r#"{"to": [20, 4, 13]}"#).1;
    assert_eq!([&state["y"], &state["trip"]["goal_y"]], [0.0, 4.0]);
    assert_eq!(state["trip"]["goal"], json!([20.0, 13.0]));

    let unit = server
        .call("PUT /v1/units/a", r#"{"at": [20, 0.4, 13], "speed": 500}"#)
        .1;
    assert_eq!(
        [&unit["position"], &unit["y"]],
        [&json!([20.0, 13.0]), &json!(0.0)]
    );
    server.call("POST /v1/units/a/move", r#"{"to": [21, 4, 13]}"#);
    let arrived = events
        .find(|event| event["event"] == "unit_arrived")
        .unwrap();
    assert_eq!(arrived["y"], 4.0);
}
