//! The API's places and rounds, and its OpenAPI description against the running server.

mod description;

use serde_json::{Value, json};

use crate::api::Server;
use crate::support::Sandbox;
use description::{Description, METHODS};

const DESCRIBED: &str = include_str!("../../../docs/openapi.json");
const TOUR: &str = r#"
map = "demo"
reach_m = 5
stop = [
    { name = "far", x = 170, z = -20, teleport = [160, -20], via = [[[165, -20], [170, -20]]] },
    { name = "home", x = -136, y = 0, z = 0, wait_s = 80000, key = "interact", presses = 2 },
]"#;

/// A server, every answer of which is held to the description.
struct Checked {
    server: Server,
    description: Description,
}

impl Checked {
    #[track_caller]
    fn send(&mut self, request: &str, headers: &str, body: &str) -> (u16, Value) {
        let (status, answer) = self.server.call_as(request, headers, body);
        if let Err(problem) = self.description.check(request, body, status, &answer) {
            panic!("{request} gave {status} {answer}\n{problem}");
        }
        (status, answer)
    }

    #[track_caller]
    fn gives(&mut self, status: u16, request: &str, body: &str) -> Value {
        let (given, answer) = self.send(request, &self.server.our_headers(), body);
        assert_eq!(given, status, "{request}: {answer}");
        answer
    }

    /// The first state of which `pointer` is not null.
    fn state_with(&mut self, pointer: &str) -> Value {
        for _ in 0..12_000 {
            let state = self.gives(200, "GET /v1/state", "");
            if state.pointer(pointer).is_some_and(|it| !it.is_null()) {
                return state;
            }
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        panic!("no state had {pointer}");
    }

    /// Each described request, with `name` in its path, and whether it takes a body.
    fn requests(&self, name: &str) -> Vec<(String, bool)> {
        let mut requests = Vec::new();
        for path in self.description.paths() {
            for method in METHODS {
                let request = format!("{method} {}", path.replace("{name}", name));
                let operation = self.description.operation(method, &path);
                requests.extend(operation.map(|it| (request, it.get("requestBody").is_some())));
            }
        }
        requests
    }
}

fn described() -> Description {
    Description::new(serde_json::from_str(DESCRIBED).unwrap())
}

#[test]
fn the_server_has_the_paths_and_methods_that_are_described_and_no_others() {
    let (sandbox, description) = (Sandbox::new(), described());
    let server = Server::start(&sandbox, "");
    assert_eq!(server.call("GET /v1/openapi.json", "").1, description.whole);
    let listed = server.call("GET /", "").1["message"].clone();
    let (_, paths) = listed.as_str().unwrap().split_once("they are ").unwrap();
    assert_eq!(Vec::from_iter(paths.split(", ")), description.paths());
    for path in description.paths() {
        for method in METHODS {
            let (status, _) = server.call(&format!("{method} {}", path.replace("{name}", "a")), "");
            let is_described = description.operation(method, &path).is_some();
            assert_eq!(status != 405, is_described, "{method} {path}");
        }
    }
}

#[test]
fn every_answer_is_described_and_all_that_is_described_is_answered() {
    let sandbox = Sandbox::new();
    let mut api = Checked {
        server: Server::start(&sandbox, "--speed 4 --set api.max_units=1"),
        description: described(),
    };
    api.gives(200, "GET /v1/openapi.json", "");
    api.gives(200, "GET /v1/events", "");
    trips(&mut api);
    units(&mut api);
    places_and_rounds(&mut api, &sandbox);
    refusals(&mut api);
    days(&mut api, &sandbox);

    sandbox
        .run_line("teleport add gate 160,-20 --map demo")
        .exits(0);
    api.server = Server::start(&sandbox, "");
    let route = api.gives(200, "POST /v1/plan", r#"{"to": [170, -20]}"#);
    api.gives(200, "POST /v1/go", r#"{"to": [170, -20]}"#);
    assert_eq!(api.state_with("/teleport")["teleport"], route["teleport"]);

    api.server = Server::start(&sandbox, "--set api.requests_per_second=1");
    for (request, _) in api.requests("a") {
        let headers = api.server.our_headers();
        (0..20).find(|_| api.send(&request, &headers, "").0 == 429);
    }

    // Only a server that is ending gives the first, and only a game with no pose the second.
    let mut unseen = api.description.unseen();
    unseen.retain(|it| !it.ends_with("/503") && it != "/paths/~1v1~1plan/post/responses/409");
    assert!(unseen.is_empty(), "described, but never seen: {unseen:#?}");
}

fn trips(api: &mut Checked) {
    for order in ["pause", "resume", "skip"] {
        api.gives(409, &format!("POST /v1/{order}"), "");
    }
    let ridden = r#"{"from": [-136, 0], "to": [36, -118], "reach_m": 9}"#;
    assert_eq!(api.gives(200, "POST /v1/plan", ridden)["ok"], true);
    assert_eq!(
        api.gives(200, "POST /v1/plan", r#"{"to": [9000, 0]}"#)["ok"],
        false
    );

    api.gives(
        200,
        "POST /v1/go",
        r#"{"to": [-100, 0, 0], "radius_m": 25, "reach_m": 0}"#,
    );
    let trip = api.state_with("/last_trip")["last_trip"].clone();
    let short_m = -100.0 - trip["position"][0].as_f64().unwrap();
    assert!(trip["result"] == "arrived" && short_m > 10.0, "{trip}");
    api.gives(400, "POST /v1/go", r#"{"to": [0, 0], "radius_m": 0}"#);
    api.gives(400, "POST /v1/go", r#"{"to": [0, 0], "reach_m": -1}"#);

    api.gives(200, "POST /v1/go", r#"{"to": [168, 0, -102]}"#);
    api.state_with("/offer");
    api.gives(200, "POST /v1/go", r#"{"to": [170, -20]}"#);
    api.state_with("/trip/legs");
    for order in ["pause", "resume", "stop"] {
        api.gives(200, &format!("POST /v1/{order}"), "");
    }
}

fn units(api: &mut Checked) {
    api.gives(200, "PUT /v1/units/a", r#"{"at": [-136, 0], "speed": 1}"#);
    api.gives(409, "PUT /v1/units/b", r#"{"at": [-136, 0]}"#);
    api.gives(200, "GET /v1/units", "");
    for status in [200, 404] {
        api.gives(status, "POST /v1/units/a/move", r#"{"to": [-100, 0, 0]}"#);
        for request in [
            "GET /v1/units/a",
            "POST /v1/units/a/stop",
            "DELETE /v1/units/a",
        ] {
            api.gives(status, request, "");
        }
    }
}

fn places_and_rounds(api: &mut Checked, sandbox: &Sandbox) {
    sandbox.run_line("place add well 1,2,3 --map demo").exits(0);
    sandbox.run_line("place add ore 4,5 --map map01").exits(0);
    for (query, count) in [("", 1), ("?map=map01", 1), ("?map=", 2), ("?map=map02", 0)] {
        let listed = api.gives(200, &format!("GET /v1/places{query}"), "");
        assert_eq!(listed["places"].as_array().unwrap().len(), count, "{query}");
    }
    api.gives(400, "GET /v1/places?mop=demo", "");
    let places = sandbox.write("data/places.json", "{");
    api.gives(409, "GET /v1/places", "");
    std::fs::remove_file(places).unwrap();

    sandbox.write("data/rounds/巡回.toml", TOUR);
    sandbox.write(
        "data/rounds/away.toml",
        "map = 'map01'\ntitle = {en = 'Away', zh = '远方'}\nstop = [{x = 1, z = 1}]",
    );
    sandbox.write("data/rounds/broken.toml", "stop = 3");
    let listed = api.gives(200, "GET /v1/rounds", "");
    let tour = json!({"name": "巡回", "map": "demo", "loop": false, "stops": 2, "last_run": null});
    assert_eq!(listed["rounds"][2], tour);
    let tour = "/v1/rounds/%E5%B7%A1%E5%9B%9E";
    assert_eq!(
        api.gives(200, &format!("GET {tour}"), "")["stops"][1]["presses"],
        2
    );
    assert_eq!(
        api.gives(200, "GET /v1/rounds/away", "")["title"]["zh"],
        "远方"
    );
    api.gives(409, "GET /v1/rounds/broken", "");
    assert_eq!(
        api.gives(409, "POST /v1/rounds/away/run", "")["reason"],
        "cannot_run"
    );

    let run = format!("POST {tour}/run");
    assert_eq!(api.gives(200, &run, "")["round"]["stop"], "far");
    api.gives(200, "POST /v1/pause", "");
    assert_eq!(
        api.gives(409, "POST /v1/rounds/broken/run", "")["reason"],
        "bad_file"
    );
    assert_eq!(api.gives(200, "POST /v1/skip", "")["round"]["stop"], "home");
    assert_eq!(api.gives(200, "POST /v1/stop", "")["round"], Value::Null);
    assert_eq!(api.gives(200, &run, "")["round"]["stop"], "home");
    api.state_with("/round/waiting_s");
    assert_eq!(
        api.gives(200, &run, r#"{"restart": true}"#)["round"]["stop"],
        "far"
    );
    api.gives(200, "POST /v1/stop", "");
    api.gives(404, "GET /v1/rounds/none", "");
    api.gives(404, "POST /v1/rounds/none/run", "");
}

fn days(api: &mut Checked, sandbox: &Sandbox) {
    api.server = Server::start(sandbox, "--speed 64 --set simulator.missing_share=1");
    sandbox
        .run_line("place add 荞花-1 -130,0 --map demo")
        .exits(0);
    let state = api.gives(200, "POST /v1/go", r#"{"place": "Buckflower"}"#);
    assert_eq!(state["trip"]["goal"], json!([-130.0, 0.0]));
    api.gives(404, "POST /v1/go", r#"{"place": "nowhere"}"#);
    api.gives(400, "POST /v1/go", r#"{"place": "荞花", "to": [0, 0]}"#);

    let round = r#"{"map": "demo", "loop": false, "reach_m": 5, "replace": false,
        "stops": [{"x": -130, "z": 0, "item": "荞花"}]}"#;
    assert_eq!(
        api.gives(200, "PUT /v1/rounds/made", round)["stops"][0]["item"],
        "荞花"
    );
    assert_eq!(
        api.gives(409, "PUT /v1/rounds/made", round)["reason"],
        "round_exists"
    );
    api.gives(400, "PUT /v1/rounds/..%2Fmade.toml", round);
    api.gives(
        400,
        "PUT /v1/rounds/far",
        r#"{"stops": [{"x": 1e99, "z": 0}]}"#,
    );
    let rounds = r#"{"rounds": ["made", "bro*", "made", "made"], "restart": true}"#;
    assert_eq!(
        api.gives(200, "POST /v1/run", rounds)["planned"]["stops"],
        3
    );
    let day = api.state_with("/last_day")["last_day"].clone();
    assert_eq!(
        (&day["nothing_there"], &day["given_up"][0]["name"]),
        (&json!(3), &json!("broken"))
    );
    api.gives(404, "POST /v1/run", r#"{"rounds": ["../outside.toml"]}"#);
    api.gives(409, "POST /v1/run", r#"{"rounds": []}"#);

    let wish = r#"{"items": ["荞花"], "count": 1, "until": "3:00", "all": false}"#;
    assert_eq!(
        api.gives(200, "POST /v1/gather", wish)["planned"]["regrowing"],
        1
    );
    api.gives(409, "POST /v1/gather", r#"{"items": ["nothing"]}"#);
    assert_eq!(api.gives(200, "GET /v1/items", "")["items"][0]["ready"], 0);
    assert_eq!(
        api.gives(200, "GET /v1/history?days=2", "")["failing"][0]["times"],
        3
    );
    api.gives(400, "GET /v1/history?days=0", "");
    api.gives(200, "GET /v1/rounds", "");

    sandbox
        .run_line("teleport add inn 1,2,3 --map map01")
        .exits(0);
    assert_eq!(
        api.gives(200, "GET /v1/teleports?map=", "")["teleports"][0]["name"],
        "inn"
    );
    api.gives(400, "GET /v1/teleports?mop=", "");
    for (file, request, body) in [
        ("places.json", "POST /v1/go", r#"{"place": "a"}"#),
        ("places.json", "GET /v1/items", ""),
        ("teleports.json", "GET /v1/teleports?map=", ""),
        ("history-simulator/9999-01.jsonl", "GET /v1/history", ""),
    ] {
        let file = sandbox.write(&format!("data/{file}"), r#"{"version": 99}"#);
        api.gives(409, request, body);
        std::fs::remove_file(file).unwrap();
    }
}

fn refusals(api: &mut Checked) {
    let from_a_page = api.server.our_headers() + "Origin: null\r\n";
    for (request, has_body) in api.requests("a") {
        assert_eq!(api.send(&request, "Host: localhost\r\n", "").0, 401);
        assert_eq!(api.send(&request, &from_a_page, "").0, 403);
        if has_body {
            api.gives(400, &request, r#"{"unknown": 1}"#);
            api.gives(413, &request, &" ".repeat(17_000));
        }
    }
    for (request, _) in api.requests("%ff").iter().filter(|it| it.0.contains('%')) {
        api.gives(400, request, "");
    }
}

#[test]
fn an_answer_that_strays_from_the_description_is_caught() {
    let check = |request, status, answer| described().check(request, "", status, &answer);
    let places = |place| {
        check(
            "GET /v1/places",
            200,
            json!({"ok": true, "places": [place]}),
        )
    };
    assert_eq!(
        places(json!({"name": "a", "map": "", "at": [1, 2]})),
        Ok(())
    );
    for (result, words) in [
        (
            places(json!({"name": "a", "map": "", "at": [1, 2], "new": 1})),
            "new is not described",
        ),
        (places(json!({"name": "a", "at": [1, 2]})), "missing"),
        (
            places(json!({"name": "a", "map": 1, "at": [1, 2]})),
            "is not as",
        ),
        (
            places(json!({"name": "a", "map": "", "at": [1]})),
            "is not as",
        ),
        (
            check("GET /v1/state", 409, json!({})),
            "409 is not described",
        ),
        (check("GET /v1/new", 200, json!({})), "no such path"),
    ] {
        assert!(
            result.as_ref().is_err_and(|it| it.contains(words)),
            "{result:?}"
        );
    }
    assert!(
        described()
            .unseen()
            .contains(&"/components/schemas/Place/properties/y".into())
    );
}

#[test]
fn a_caller_can_name_no_file_outside_the_rounds_folder() {
    let sandbox = Sandbox::new();
    let outside = sandbox.write("outside.toml", TOUR);
    sandbox.write("data/outside.toml", TOUR);
    // Its name as a round is the path of the first.
    sandbox.write("data/rounds/outside.toml.toml", TOUR);
    let server = Server::start(&sandbox, "");
    let whole = outside
        .to_str()
        .unwrap()
        .bytes()
        .map(|it| format!("%{it:02x}"));
    for name in [
        "outside.toml",
        "outside",
        "..%2Foutside",
        "..%2Foutside.toml",
        &String::from_iter(whole),
    ] {
        for request in [
            format!("GET /v1/rounds/{name}"),
            format!("POST /v1/rounds/{name}/run"),
        ] {
            assert_eq!(
                server.call(&request, "").1["reason"],
                "no_such_round",
                "{request}"
            );
        }
    }
}
