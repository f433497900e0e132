//! `marks show`, and `marks fetch` against a local server that checks the signature.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc;
use std::time::{Duration, SystemTime};

use hmac::{Hmac, KeyInit, Mac};
use md5::{Digest, Md5};
use serde_json::json;

use crate::support::{Run, Sandbox};

const REPLY: &str = include_str!("../formats/marks-reply.json");
const CRED: &str = "secret-cred";
const SIGN_KEY: &str = "secret-key";
const DEVICE_ID: &str = "secret/device+id==";

/// Gives its answers in turn to well-signed requests, and then leaves them hanging.
struct Server {
    port: u16,
    requests: mpsc::Receiver<()>,
}

/// How a server's clock differs from this computer's, and where it shows that.
#[derive(Clone, Copy)]
enum Clock {
    Same,
    AheadInBody(u64),
    BehindInHeader(u64),
}

impl Clock {
    fn now(self) -> SystemTime {
        match self {
            Self::Same => SystemTime::now(),
            Self::AheadInBody(s) => SystemTime::now() + Duration::from_secs(s),
            Self::BehindInHeader(s) => SystemTime::now() - Duration::from_secs(s),
        }
    }
}

impl Server {
    fn start(answers: &[(u16, &'static str)]) -> Self {
        Self::with_clock(answers, Clock::Same)
    }

    fn with_clock(answers: &[(u16, &'static str)], clock: Clock) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let port = listener.local_addr().unwrap().port();
        let (seen, requests) = mpsc::channel();
        let mut answers = Vec::from(answers).into_iter();
        std::thread::spawn(move || {
            let mut hanging = Vec::new();
            for mut stream in listener.incoming().flatten() {
                let signed_s = signed_at(&stream);
                let now = clock.now().duration_since(SystemTime::UNIX_EPOCH);
                let now_s = now.unwrap().as_secs();
                let (late, date) = match clock {
                    Clock::BehindInHeader(_) => (
                        json!({"code": 10003}).to_string(),
                        format!("Date: {}\r\n", httpdate::fmt_http_date(clock.now())),
                    ),
                    _ => (
                        json!({"code": 10003, "timestamp": now_s.to_string()}).to_string(),
                        String::new(),
                    ),
                };
                let answer: Option<(u16, &str)> = match signed_s {
                    Some(time_s) if time_s.abs_diff(now_s) < 30 => answers.next(),
                    Some(_) => Some((401, &late)),
                    None => Some((401, "")),
                };
                let _ = seen.send(());
                let Some((status, body)) = answer else {
                    hanging.push(stream);
                    continue;
                };
                let length = body.len();
                let head = format!(
                    "{date}Connection: close\r\nLocation: /moved\r\nContent-Length: {length}"
                );
                let _ = write!(stream, "HTTP/1.1 {status} -\r\n{head}\r\n\r\n{body}");
            }
        });
        Self { port, requests }
    }

    fn fetch(&self, sandbox: &Sandbox, env: &[(&str, &str)], flags: &str) -> Run {
        let line = format!(
            "marks fetch --map map01 --role-id 77 --server-id 1 --set marks.base_url=http://127.0.0.1:{} {flags}",
            self.port
        );
        let mut command = sandbox.command();
        command
            .args(line.split_whitespace())
            .env("GRIDPILOT_LOG", "trace")
            .envs(env.iter().copied());
        let run = Run::from(command.output().unwrap());
        assert!(!format!("{run:?}").contains("secret"), "{run:?}");
        run
    }
}

/// The time of a request that is as the map page's would be.
fn signed_at(stream: &TcpStream) -> Option<u64> {
    let mut lines = BufReader::new(stream).lines().map_while(Result::ok);
    let request = lines.next().unwrap_or_default();
    let headers: HashMap<String, String> = lines
        .map_while(|line| {
            line.split_once(": ")
                .map(|(name, value)| (name.to_lowercase(), value.into()))
        })
        .collect();
    let header = |name: &str| headers.get(name).map_or("", String::as_str);
    let (path, query) = (
        "/web/v1/game/endfield/map/mark/list",
        "mapId=map01&roleId=77&serverId=1",
    );
    let time = header("timestamp");
    let message = format!(
        r#"{path}{query}{time}{{"platform":"3","timestamp":"{time}","dId":"{DEVICE_ID}","vName":"1.0.0"}}"#
    );
    let mac = Hmac::<sha2::Sha256>::new_from_slice(SIGN_KEY.as_bytes())
        .unwrap()
        .chain_update(message);
    let sign = hex::encode(Md5::digest(hex::encode(mac.finalize().into_bytes())));
    let is_right = request == format!("GET {path}?{query} HTTP/1.1")
        && !header("origin").is_empty()
        && header("referer") == format!("{}/", header("origin"))
        && ["sign", "cred", "did", "platform", "vname"].map(header)
            == [&sign, CRED, DEVICE_ID, "3", "1.0.0"];
    time.parse().ok().filter(|_| is_right)
}

const ENV: [(&str, &str); 3] = [
    ("GRIDPILOT_CRED", CRED),
    ("GRIDPILOT_SIGN_KEY", SIGN_KEY),
    ("GRIDPILOT_DEVICE_ID", DEVICE_ID),
];

/// Two shores of one row, with water from x = 10 to x = 60.
fn with_river() -> Sandbox {
    let sandbox = Sandbox::new();
    let row = [".".repeat(10), "@".repeat(50), ".".repeat(10)].concat();
    sandbox.write(
        "river.map",
        format!("type octile\nheight 1\nwidth 70\nmap\n{row}\n"),
    );
    sandbox.write("marks.json", REPLY);
    sandbox
}

#[test]
fn show_says_how_each_rack_can_be_used() {
    let sandbox = with_river();
    let shown = sandbox
        .run_line("marks show marks.json --grid river.map --json")
        .exits(0)
        .json();
    let racks = shown["racks"].as_array().unwrap().iter();
    let uses: Vec<_> = racks
        .map(|rack| [&rack["can_board"], &rack["can_leave"]])
        .collect();
    assert_eq!(
        json!(uses),
        json!([[true, true], [true, false], [false, false], [true, true]])
    );
    assert_eq!(
        (&shown["link_count"], &shown["skipped"]["other_maps"]),
        (&json!(6), &json!(1))
    );
    let text = sandbox
        .run_line("marks show marks.json --grid river.map")
        .stdout;
    assert!(
        text.contains("board only: it is on a blocked cell"),
        "{text}"
    );
    let text = sandbox.run_line("marks show marks.json").exits(0).stdout;
    assert!(
        text.contains("5 racks, 6 links") && text.contains("1 of other kinds"),
        "{text}"
    );
}

#[test]
fn fetched_marks_are_used_from_then_on() {
    let sandbox = with_river();
    sandbox
        .run_line("grid import river.map grids/map01_4.grid.npz")
        .exits(0);
    let plan = || sandbox.run_line("plan --set grid.map_id=map01 --from 0.5,0.5 --to 69.5,0.5");
    plan().exits(1);
    let server = Server::start(&[(503, ""), (200, REPLY)]);
    let fetched = server.fetch(&sandbox, &ENV, "--json").exits(0).json();
    assert_eq!(fetched["maps"][0]["racks"], 4);
    plan().exits(0);
}

#[test]
fn a_fetch_goes_by_the_servers_clock_once_it_has_been_refused() {
    for clock in [Clock::AheadInBody(600), Clock::BehindInHeader(86_400)] {
        let (sandbox, server) = (
            Sandbox::new(),
            Server::with_clock(&[(200, REPLY); 2], clock),
        );
        // The named server outranks --global.
        let flags = "--map map01 --global --set marks.retries=0";
        server.fetch(&sandbox, &ENV, flags).exits(0);
        assert_eq!(server.requests.try_iter().count(), 3);
        assert_eq!(sandbox.read("data/marks/map01.json"), REPLY);
    }
    let never = Server::start(&[(200, r#"{"code":10003,"timestamp":1}"#); 9]);
    never.fetch(&Sandbox::new(), &ENV, "").refused(&["clock"]);
    assert_eq!(never.requests.try_iter().count(), 2);
}

#[test]
fn show_names_the_unpowered_racks_and_the_account_and_plan_does_without_them() {
    let sandbox = with_river();
    let mark = |id, x| json!({"template_id": id, "x": x, "y": 0, "z": 0});
    let [rack, pole] = [
        "5d53bdb714ba42c1e1a1b748b55b686f",
        "5cc89ec3a2a9b4f00870c16936334bdf",
    ];
    let file = json!({"maps": [
        {"map_id": "map01", "account_id": "one", "marks": [mark(pole, 60)]},
        {"map_id": "map01", "account_id": "two", "marks": [mark(rack, 5), mark(rack, 65), mark(pole, 0)]},
    ]});
    sandbox.write("Ziplines.json", file.to_string());
    let show = "marks show Ziplines.json --grid river.map";
    let text = sandbox.run_line(show).exits(0).stdout;
    for words in [
        "(65.0, 0.0, 0.0); unpowered",
        "1 unpowered, 0 on other maps",
        "account two's",
        "one, two",
    ] {
        assert!(text.contains(words), "{text}");
    }
    let shown = sandbox.run_line(&format!("{show} --json")).json();
    assert_eq!(shown["skipped"]["unpowered"], 1);
    assert_eq!(shown["unpowered"][0]["position"], json!([65.0, 0.0, 0.0]));

    let plan = "plan --grid river.map --marks Ziplines.json --from 0.5,0.5 --to 69.5,0.5";
    assert!(
        sandbox
            .run_line(plan)
            .exits(1)
            .stderr
            .contains("marks.account")
    );
    let trusting = format!("{plan} --set marks.need_power=false --set marks.account=two");
    assert_eq!(sandbox.run_line(&trusting).exits(0).stderr, "");
}

#[test]
fn a_failed_fetch_says_why_and_keeps_the_old_marks() {
    let sandbox = Sandbox::new();
    sandbox.write("data/marks/map01.json", REPLY);
    for (answer, cause, tries) in [
        (
            (200, r#"{"code":10001,"message":"secret/device+id=="}"#),
            "device id",
            1,
        ),
        ((401, r#"{"code":10002}"#), "expired", 1),
        ((200, r#"{"code":0,"data":{}}"#), "no saved marks", 1),
        ((200, "<html>"), "cannot be used", 1),
        ((302, ""), "302", 1),
        ((500, ""), "500", 3),
    ] {
        let server = Server::start(&[answer; 5]);
        server.fetch(&sandbox, &ENV, "").refused(&[cause]);
        assert_eq!(server.requests.try_iter().count(), tries, "{cause}");
    }
    let flags = "--set marks.timeout_s=0.2 --set marks.retries=0";
    Server::start(&[])
        .fetch(&sandbox, &ENV, flags)
        .refused(&["did not answer"]);
    let wrong_key = [ENV[0], ("GRIDPILOT_SIGN_KEY", "secret-other"), ENV[2]];
    Server::start(&[(200, REPLY)])
        .fetch(&sandbox, &wrong_key, "")
        .refused(&["401"]);
    assert_eq!(sandbox.read("data/marks/map01.json"), REPLY);
}

#[cfg(unix)]
#[test]
fn a_credentials_file_must_be_private_and_is_never_quoted() {
    use std::os::unix::fs::PermissionsExt;
    let (sandbox, server) = (Sandbox::new(), Server::start(&[(200, REPLY)]));
    server
        .fetch(&sandbox, &[], "")
        .refused(&["GRIDPILOT_CRED", "credentials.toml"]);
    let fetch_with = |text: &str, mode| {
        let file = sandbox.write("user-config/credentials.toml", text);
        std::fs::set_permissions(file, std::fs::Permissions::from_mode(mode)).unwrap();
        server.fetch(&sandbox, &[], "")
    };
    let good = format!("cred = '{CRED}'\nsign_key = '{SIGN_KEY}'\ndevice_id = '{DEVICE_ID}'");
    fetch_with(&good, 0o644).refused(&["chmod 600"]);
    fetch_with(&good.replacen('\'', "", 2), 0o600).refused(&["line 1"]);
    fetch_with(&good, 0o600).exits(0);
}

#[test]
fn bans_are_listed_until_they_lapse_or_are_cleared() {
    let sandbox = with_river();
    sandbox.write(
        "data/maps/map01/banned-links.json",
        include_str!("../formats/banned-links-v1.json"),
    );
    let bans = |flags: &str| {
        sandbox
            .run_line(&format!("marks bans --map map01 --json {flags}"))
            .exits(0)
            .json()
    };
    assert_eq!(
        bans("")["banned_links"],
        json!([[[0.0, 1.0, 0.0], [50.0, 1.0, 0.0]]])
    );
    assert_eq!(bans("--simulator")["banned_links"], json!([]));
    assert_eq!(bans("--marks marks.json")["lapsed"], 1);
    assert_eq!(bans("--clear")["cleared"], 1);
    assert_eq!(bans("")["banned_links"], json!([]));
}

fn racks_in_use(sandbox: &Sandbox) -> serde_json::Value {
    let shown = sandbox.run_line("marks show --map map01 --json").json();
    let racks = shown["racks"].as_array().unwrap().iter();
    racks
        .map(|it| json!([it["position"][0], it["reach_m"]]))
        .collect()
}

#[test]
fn a_rack_added_by_hand_outlives_new_marks_and_is_ridden() {
    let sandbox = Sandbox::new();
    let sample = include_str!("../formats/added-marks-v1.json");
    sandbox.write("data/marks/map01.added.json", sample);
    let marks = |line: &str| sandbox.run_line(&format!("marks {line} --map map01"));
    marks("add -50.5,3").refused(&["height"]);
    marks("add -50.5,3,7 --long").exits(0);
    marks("remove 80,-4").refused(&["nearest is at (90.5"]);
    marks("remove 90,-4").exits(0);
    assert_eq!(
        racks_in_use(&sandbox),
        json!([[10.5, 80.0], [-50.5, 110.0]])
    );

    let template = "5d53bdb714ba42c1e1a1b748b55b686f";
    let mark = |x| json!({"templateId": template, "pos": {"x": x, "y": 2, "z": -4}});
    let reply = json!({"data": {"saveMarks": [mark(11.0), mark(300.0)]}});
    sandbox.write("data/marks/map01.json", reply.to_string());
    let merged = json!([[11.0, 80.0], [300.0, 80.0], [-50.5, 110.0]]);
    assert_eq!(racks_in_use(&sandbox), merged);

    let row = format!("{0}@{0}\n", ".".repeat(40));
    sandbox.write(
        "cut.map",
        format!("type octile\nheight 9\nwidth 81\nmap\n{}", row.repeat(9)),
    );
    let plan = || sandbox.run_line("plan --grid cut.map --from 2,4 --to 78,4");
    plan().exits(1);
    for at in ["5.5,0,4.5", "75.5,0,4.5"] {
        sandbox
            .run(["marks", "add", at, "--grid", "cut.map"])
            .exits(0);
    }
    plan().exits(0);
}

#[test]
fn marks_are_read_from_a_table_as_people_save_it() {
    let chinese = "我的滑索\r\n类型;X坐标;Y坐标;Z坐标\r\n滑索架;1,5;2;3\r\n长距滑索架;20;2;3\r\n滑索架;500;2;3\r\n供电桩;5;2;3\r\n";
    for bytes in [
        encoding_rs::GBK.encode(chinese).0.into(),
        b"\xef\xbb\xbfz,y,x,kind,reach_m\n3,2,1.5,,\n3,2,20,short,110\n".to_vec(),
        "north tower,1.5,2,3\n长距滑索架,20,2,3\n".into(),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("racks.csv", bytes);
        let shown = sandbox.run_line("marks show racks.csv --json").json();
        assert_eq!(shown["link_count"], 1, "{shown}");
        for _ in 0..2 {
            sandbox
                .run_line("marks import racks.csv --map map01")
                .exits(0);
        }
        assert_eq!(racks_in_use(&sandbox), json!([[1.5, 80.0], [20.0, 110.0]]));
    }
    let sandbox = Sandbox::new();
    for (text, words) in [
        ("name,x,z\na,1,2\nb,3,4", "columns x, y and z"),
        ("x,y,z\n1,2,3\n4,,6", "line 3: y"),
        ("x,y,z,kind\n1,2,3,tall", "short, long"),
        ("x,y,z,reach\n1,2,3,0", "line 2: reach_m"),
        ("", "columns x, y and z"),
    ] {
        sandbox.write("bad.csv", text);
        sandbox
            .run_line("marks import bad.csv")
            .refused(&["bad.csv", words]);
    }
}
