//! Reads JSON Lines from a stranger: bounded, numbered and checked.

use std::io::{BufRead, Read};

use serde_json::Value;

use super::fault::{InOneLine, LineFault};
use crate::files::{at_line, json};
use crate::geo::{MAX_COORDINATE_M, is_coordinate};
use crate::nav::Observation;
use crate::say::{Problem, ensure, fail};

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
    pub fn next_line(&mut self) -> Result<Option<&[u8]>, Problem> {
        loop {
            self.line.clear();
            self.number += 1;
            let read = (&mut self.input)
                .take(self.limit as u64 + 1)
                .read_until(b'\n', &mut self.line);
            match read.map_err(LineFault::Unreadable)? {
                0 => return Ok(None),
                length if length > self.limit => {
                    fail!(LineFault::TooLong { limit: self.limit });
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
    pub fn blame(&self, problem: Problem) -> Problem {
        at_line(self.number, problem)
    }

    fn text(&self) -> &[u8] {
        self.line
            .strip_prefix("\u{feff}".as_bytes())
            .unwrap_or(&self.line)
            .trim_ascii()
    }
}

pub(super) fn explain(error: serde_json::Error, line: &[u8]) -> Problem {
    json::explain_as(error, line, InOneLine)
}

/// A line into the bridge. A field that is null is as one left out.
pub(crate) fn parse_observation(line: &[u8], last_t: Option<f64>) -> Result<Observation, Problem> {
    let mut value: Value =
        serde_json::from_slice(line).map_err(|error| LineFault::NotJson(explain(error, line)))?;
    ensure!(value.is_object(), LineFault::NotAnObject);
    for part in ["pose", "hud"] {
        match value.get_mut(part) {
            Some(Value::Object(fields)) => fields.retain(|_, field| !field.is_null()),
            Some(Value::Null) | None => {}
            Some(_) => fail!(LineFault::PartNotAnObject(part)),
        }
    }
    // A bearing forgets its whole turns, so this cannot wait.
    bounded(
        "heading",
        value["pose"]["heading"].as_f64(),
        MAX_COORDINATE_M,
    )?;
    let seen = serde_json::from_value(value).map_err(|error| explain(error, line))?;
    check_observation(&seen, last_t)?;
    Ok(seen)
}

pub(super) fn check_observation(seen: &Observation, last_t: Option<f64>) -> Result<(), Problem> {
    bounded("t", Some(seen.t), MAX_TIME_S)?;
    if let Some(from) = last_t.filter(|&last_t| seen.t < last_t) {
        fail!(LineFault::TimeFalls { from, to: seen.t });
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

fn bounded(name: &'static str, value: Option<f64>, limit: f64) -> Result<(), Problem> {
    match value {
        Some(value) if !(-limit..=limit).contains(&value) => {
            fail!(LineFault::OutOfRange { name, value, limit })
        }
        _ => Ok(()),
    }
}
