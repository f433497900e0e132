//! Reads JSON Lines from a stranger: bounded, numbered and checked.

use std::io::{BufRead, Read};

use serde_json::Value;

use crate::files::json;
use crate::geo::{MAX_COORDINATE_M, is_coordinate};
use crate::nav::Observation;

/// The largest time accepted, in seconds. Unix time fits.
const MAX_TIME_S: f64 = 1e11;

pub(crate) struct Lines<R> {
    input: R,
    limit: usize,
    number: usize,
    line: Vec<u8>,
}

impl<R: BufRead> Lines<R> {
    /// Lines of at most `limit` bytes.
    pub fn new(input: R, limit: usize) -> Self {
        Self {
            input,
            limit,
            number: 0,
            line: Vec::new(),
        }
    }

    /// The next line that is not blank, or `None` at the end.
    pub fn next_line(&mut self) -> Result<Option<&[u8]>, String> {
        loop {
            self.line.clear();
            self.number += 1;
            let read = (&mut self.input)
                .take(self.limit as u64 + 1)
                .read_until(b'\n', &mut self.line);
            match read.map_err(|error| format!("cannot read it: {error}"))? {
                0 => return Ok(None),
                length if length > self.limit => {
                    return Err(format!("it is longer than {} MiB", self.limit >> 20));
                }
                _ if self.text().is_empty() => {}
                _ => return Ok(Some(self.text())),
            }
        }
    }

    /// Whether the input ended in the middle of the last line.
    pub fn was_cut(&self) -> bool {
        self.line.len() <= self.limit && !self.line.ends_with(b"\n")
    }

    /// `problem`, as that of the last line.
    pub fn blame(&self, problem: &str) -> String {
        format!("line {}: {problem}", self.number)
    }

    fn text(&self) -> &[u8] {
        self.line
            .strip_prefix("\u{feff}".as_bytes())
            .unwrap_or(&self.line)
            .trim_ascii()
    }
}

/// One of serde_json's errors, for a line whose number is given elsewhere.
pub(super) fn explain(error: &serde_json::Error, line: &[u8]) -> String {
    json::explain(error, line).replace(" at line 1 column ", " at column ")
}

/// A line into the bridge. A field that is null is as one left out.
pub(crate) fn parse_observation(line: &[u8], last_t: Option<f64>) -> Result<Observation, String> {
    const SHAPE: &str = r#"send one object a line, in UTF-8, such as {"t": 0.05, "pose": null}"#;
    let mut value: Value = serde_json::from_slice(line)
        .map_err(|error| format!("{}; {SHAPE}", explain(&error, line)))?;
    if !value.is_object() {
        return Err(format!("it is not an object; {SHAPE}"));
    }
    for part in ["pose", "hud"] {
        match value.get_mut(part) {
            Some(Value::Object(fields)) => fields.retain(|_, field| !field.is_null()),
            Some(Value::Null) | None => {}
            Some(_) => return Err(format!("{part} must be an object or null")),
        }
    }
    // A bearing forgets its whole turns, so this cannot wait.
    bounded(
        "heading",
        value["pose"]["heading"].as_f64(),
        MAX_COORDINATE_M,
    )?;
    let seen = serde_json::from_value(value).map_err(|error| explain(&error, line))?;
    check_observation(&seen, last_t)?;
    Ok(seen)
}

pub(super) fn check_observation(seen: &Observation, last_t: Option<f64>) -> Result<(), String> {
    bounded("t", Some(seen.t), MAX_TIME_S)?;
    if let Some(last_t) = last_t.filter(|&last_t| seen.t < last_t) {
        return Err(format!(
            "t goes back from {last_t} to {}; the clock must never fall",
            seen.t
        ));
    }
    let Some(pose) = &seen.pose else {
        return Ok(());
    };
    bounded("sample_t", pose.sample_t, MAX_TIME_S)?;
    let feed = pose.ws_xyz.into_iter().flat_map(<[f64; 3]>::from);
    [
        ("x", pose.x),
        ("y", pose.y),
        ("z", pose.z),
        ("heading_score", Some(pose.heading_score)),
    ]
    .into_iter()
    .chain([(
        "ws_xyz",
        feed.into_iter().find(|&metres| !is_coordinate(metres)),
    )])
    .try_for_each(|(name, value)| bounded(name, value, MAX_COORDINATE_M))
}

fn bounded(name: &str, value: Option<f64>, limit: f64) -> Result<(), String> {
    match value {
        Some(value) if !(-limit..=limit).contains(&value) => Err(format!(
            "{name} is {value:e}, but it must be within ±{limit:e}"
        )),
        _ => Ok(()),
    }
}
