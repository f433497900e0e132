//! `serve`, over real sockets.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::support::{Run, Sandbox};

/// `gridpilot serve` on a free port, until it is dropped.
pub struct Server {
    child: Child,
    pub url: String,
    pub token: String,
}

impl Server {
    pub fn start(sandbox: &Sandbox, flags: &str) -> Self {
        let mut command = sandbox.command();
        command
            .args(["serve", "--json", "--listen", "0"])
            .args(flags.split_whitespace());
        let mut child = command
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.take().unwrap())
            .read_line(&mut line)
            .unwrap();
        let access: Value = serde_json::from_str(&line).unwrap();
        let token = std::fs::read_to_string(access["token_file"].as_str().unwrap()).unwrap();
        Self {
            child,
            url: access["url"].as_str().unwrap().into(),
            token: token.trim().into(),
        }
    }

    pub fn our_headers(&self) -> String {
        format!(
            "Host: localhost\r\nAuthorization: Bearer {}\r\n",
            self.token
        )
    }

    /// HTTP/1.0, so that the body comes unchunked and ends with the connection.
    fn open(&self, request: &str, headers: &str, body: &str) -> (u16, BufReader<TcpStream>) {
        let mut stream = TcpStream::connect(self.url.trim_start_matches("http://")).unwrap();
        stream
            .set_read_timeout(Some(std::time::Duration::from_secs(120)))
            .unwrap();
        let text = format!(
            "{request} HTTP/1.0\r\n{headers}Content-Length: {}\r\n\r\n{body}",
            body.len()
        );
        stream.write_all(text.as_bytes()).unwrap();
        let mut reader = BufReader::new(stream);
        let head = reader.by_ref().lines().map(Result::unwrap);
        let head: Vec<_> = head.take_while(|line| !line.is_empty()).collect();
        (head[0][9..12].parse().unwrap(), reader)
    }

    pub fn call(&self, request: &str, body: &str) -> (u16, Value) {
        self.call_as(request, &self.our_headers(), body)
    }

    pub fn call_as(&self, request: &str, headers: &str, body: &str) -> (u16, Value) {
        let (status, reader) = self.open(request, headers, body);
        (status, lines(reader).next().unwrap())
    }

    pub fn events(&self) -> impl Iterator<Item = Value> {
        let mut events = lines(self.open("GET /v1/events", &self.our_headers(), "").1);
        assert_eq!(events.next().unwrap()["event"], "connected");
        events.take_while(|event| event["event"] != "lagged")
    }
}

fn lines(reader: impl Read) -> impl Iterator<Item = Value> {
    serde_json::Deserializer::from_reader(reader)
        .into_iter()
        .map(Result::unwrap)
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The `sh` blocks of a page of the manual.
pub fn examples(page: &str) -> Vec<String> {
    let text =
        std::fs::read_to_string(format!("{}/docs/{page}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let blocks = text.split("```sh\n").skip(1);
    blocks
        .map(|block| block.split("```").next().unwrap().to_owned())
        .collect()
}

#[test]
#[ignore = "needs curl"]
fn the_examples_in_the_manual_do_what_it_says() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox, "--speed 4");
    let blocks = examples("api.md");
    assert!(blocks.len() > 4);
    for block in &blocks[1..] {
        let mut shell = std::process::Command::new("timeout");
        shell.args(["60", "sh", "-c", &format!("{}{block}", blocks[0])]);
        shell
            .env("URL", &server.url)
            .env("TOKEN", &server.token)
            .env("no_proxy", "*");
        let run = Run::from(shell.output().unwrap()).exits(0);
        let mut rest = run.stdout.as_str();
        for shown in block.lines().filter_map(|line| line.strip_prefix("#> ")) {
            rest = rest
                .split_once(shown)
                .unwrap_or_else(|| panic!("no {shown} in {run:#?}"))
                .1;
        }
    }
}

#[test]
fn a_trip_is_driven_while_one_client_never_reads() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox, "--speed 16");
    let (_deaf, mut events) = (server.events(), server.events());
    assert_eq!(server.call("POST /v1/pause", "").0, 409);
    assert_eq!(
        server.call("POST /v1/go", r#"{"to": [-100, 0]}"#).1["trip"]["goal"],
        json!([-100.0, 0.0])
    );
    let mut next = |name: &str| events.find(|event| event["event"] == name).unwrap();
    assert!(next("path_ahead")["points"][0].is_array());
    let end = next("trip_ended");
    assert_eq!(end["result"], "arrived");

    server.call("POST /v1/go", r#"{"to": [9000, 0]}"#);
    assert_eq!(next("offer")["reason"], "goal_blocked");
    server.call("PUT /v1/units/a", r#"{"at": [-100, 0], "speed": 500}"#);
    server.call("POST /v1/units/a/move", r#"{"to": [170, -20]}"#);
    assert_eq!(next("unit_arrived")["position"], json!([170.0, -20.0]));
}

#[test]
fn only_a_local_program_with_the_token_is_served() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox, "");
    let ours = server.our_headers();
    for (headers, status) in [
        ("Host: localhost\r\n".to_owned(), 401),
        (ours.replace("gp1_", "gp2_"), 401),
        (format!("{ours}Origin: https://example.com\r\n"), 403),
        (format!("{ours}Origin: null\r\n"), 403),
        (ours.replace("localhost", "example.com"), 403),
    ] {
        for request in ["POST /v1/go", "GET /v1/events", "OPTIONS /v1/go"] {
            assert_eq!(
                server.open(request, &headers, r#"{"to": [0, 0]}"#).0,
                status,
                "{headers}"
            );
        }
    }
    assert_eq!(server.call("GET /v1/state", "").1["trip"], Value::Null);
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        assert_eq!(
            sandbox
                .path("data/api-token")
                .metadata()
                .unwrap()
                .permissions()
                .mode()
                & 0o077,
            0
        );
    }

    let taken = server.url.trim_start_matches("http://");
    sandbox
        .run(["serve", "--listen", taken])
        .refused(&["cannot listen", "--listen"]);
    sandbox
        .run_line("serve --listen 0.0.0.0:0")
        .refused(&["loopback"]);
}

#[test]
fn bad_requests_are_refused_in_json() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox, "--set api.max_units=1");
    assert_eq!(server.call("PUT /v1/units/a", r#"{"at": [0, 0]}"#).0, 200);
    for (request, body, reason) in [
        ("POST /v1/go", "", "bad_request"),
        ("POST /v1/go", r#"{"to": [1e300, 0]}"#, "bad_request"),
        (
            "POST /v1/plan",
            r#"{"to": [0, 0], "form": [1, 1]}"#,
            "bad_request",
        ),
        ("POST /v1/plan", r#"{"to": [9000, 0]}"#, "goal_blocked"),
        ("POST /v1/go", &" ".repeat(17_000), "too_large"),
        ("GET /v1/go", "", "wrong_method"),
        ("GET /", "", "not_found"),
        (
            "PUT /v1/units/a",
            r#"{"at": [0, 0], "speed": 0}"#,
            "bad_request",
        ),
        ("PUT /v1/units/%1b%5b2J", r#"{"at": [0, 0]}"#, "bad_request"),
        ("PUT /v1/units/b", r#"{"at": [0, 0]}"#, "too_many_units"),
        ("POST /v1/units/b/stop", "", "no_such_unit"),
    ] {
        assert_eq!(server.call(request, body).1["reason"], reason, "{request}");
    }
}

#[test]
fn past_the_rate_limit_only_stopping_works() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox, "--set api.requests_per_second=1");
    assert!((0..50).any(|_| server.call("GET /v1/state", "").0 == 429));
    assert!((0..5).all(|_| server.call("POST /v1/stop", "").0 == 200));
}

#[cfg(unix)]
#[test]
fn a_signal_ends_the_trip_and_its_recording_before_the_process() {
    for signal in ["INT", "TERM", "HUP"] {
        let sandbox = Sandbox::new();
        let mut server = Server::start(&sandbox, "--record trip.jsonl");
        let mut events = server.events();
        server.call("POST /v1/go", r#"{"to": [170, -20]}"#);
        events.find(|event| event["event"] == "path_ahead").unwrap();
        drop(events);
        let kill = format!("kill -{signal} {}", server.child.id());
        assert!(
            std::process::Command::new("sh")
                .args(["-c", &kill])
                .status()
                .unwrap()
                .success()
        );
        assert!(server.child.wait().unwrap().success());
        let last: Value =
            serde_json::from_str(sandbox.read("trip.jsonl").lines().last().unwrap()).unwrap();
        assert_eq!(
            (&last["hold"], &last["outcome"]["reason"]),
            (&json!([]), &json!("stopped"))
        );
    }
}

#[test]
fn half_sent_requests_hold_up_neither_an_order_nor_a_stream() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox, "");
    let mut events = server.events();
    let half_send = |_| {
        let mut stream = TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
        stream
            .write_all(b"POST /v1/go HTTP/1.1\r\nHost: loc")
            .unwrap();
        stream
    };
    let mut stalled: Vec<_> = (0..300).map(half_send).collect();
    assert!(server.call("POST /v1/go", r#"{"to": [-100, 0]}"#).0 < 300);
    assert!(events.any(|event| event["event"] == "trip_started"));
    // Had the order waited for them to time out, this one would be gone too.
    let survivor = &mut stalled[100];
    survivor.write_all(b"alhost\r\n\r\n").unwrap();
    let mut head = [0; 12];
    survivor.read_exact(&mut head).unwrap();
    assert_eq!(&head, b"HTTP/1.1 401");
}
