//! Requests to `serve`, each until its whole answer has come.

use std::time::Instant;

use anyhow::{Context, Result};

use crate::Timing;
use crate::common::server::{Client, Server};
use crate::home::Home;

const REQUESTS: [(&str, &str); 16] = [
    ("GET /v1/state", ""),
    ("POST /v1/plan", r#"{"to": [FLAT_B]}"#),
    ("POST /v1/go", r#"{"to": [FLAT_B]}"#),
    ("POST /v1/stop", ""),
    ("POST /v1/go", r#"{"place": "芽针"}"#),
    ("GET /v1/places", ""),
    ("GET /v1/teleports", ""),
    ("GET /v1/items", ""),
    ("GET /v1/history", ""),
    ("GET /v1/rounds", ""),
    ("GET /v1/rounds/long", ""),
    ("PUT /v1/rounds/put", r#"{"stops": [{"x": 1.5, "z": 9}]}"#),
    ("POST /v1/rounds/long/run", ""),
    ("POST /v1/skip", ""),
    ("POST /v1/run", r#"{"rounds": ["Route*"]}"#),
    ("POST /v1/gather", r#"{"items": ["荞花", "柑实", "锦草"]}"#),
];

pub fn time(home: &Home, keep: &mut impl FnMut(Result<Timing>)) -> Result<()> {
    let flags = home.filled("--map map01 --from FLAT_A");
    let server = Server::start(home.sandbox.command(), flags.split(' '))?;
    for (request, body) in REQUESTS {
        let what = format!("`{}`", format!("{request} {body}").trim_end());
        let (mut client, began) = (Client::connect(&server.address)?, Instant::now());
        let answer = client.answer(request, &home.filled(body));
        // A program has no use for a progress bar.
        keep(answer.context(what.clone()).map(|_| Timing {
            what,
            seconds: began.elapsed().as_secs_f64(),
            silent_s: 0.0,
        }));
    }
    Ok(())
}
