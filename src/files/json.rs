//! Reads other programs' JSON one field at a time, so that an odd field cannot fail the whole.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::point::parse_coordinate;
use super::{FileFault, limits, printable};
use crate::geo::{Point, Point3, Spot};
use crate::say::Problem;

/// A field that is left as text until it is wanted. `None` is null or missing.
pub(crate) type Raw<'a> = Option<&'a RawValue>;

#[derive(Deserialize)]
struct Position<'a> {
    #[serde(borrow, alias = "X")]
    x: Raw<'a>,
    #[serde(alias = "Y")]
    y: Raw<'a>,
    #[serde(alias = "Z")]
    z: Raw<'a>,
}

/// The point in an object with `x`, `y` and `z`, which may be numbers or strings.
pub(crate) fn position(raw: &RawValue) -> Option<Point3> {
    let Position { x, y, z } = object(raw)?;
    Some(Point3::new(metres(x)?, metres(y)?, metres(z)?))
}

/// Like [`position`], but `y` is not needed.
pub(crate) fn spot(raw: &RawValue) -> Option<Spot> {
    let Position { x, y, z } = object(raw)?;
    Some(Spot::new(Point::new(metres(x)?, metres(z)?), metres(y)))
}

fn metres(raw: Raw<'_>) -> Option<f64> {
    parse_coordinate(&text(raw)?).ok()
}

pub(crate) fn object<'a, T: Deserialize<'a>>(raw: &'a RawValue) -> Option<T> {
    // serde would also fill a struct from a list.
    raw.get()
        .starts_with('{')
        .then(|| serde_json::from_str(raw.get()).ok())?
}

pub(crate) fn list(raw: Raw<'_>) -> Option<Vec<&RawValue>> {
    serde_json::from_str(raw?.get()).ok()
}

/// A string or a number as short, printable text, unless it is empty.
pub(crate) fn text(raw: Raw<'_>) -> Option<String> {
    let json = raw?.get();
    let text = match json.parse::<f64>() {
        Ok(_) => json.to_owned(),
        Err(_) => serde_json::from_str(json).ok()?,
    };
    let text: String = text.trim().chars().take(limits::NAME_CHARS).collect();
    (!text.is_empty()).then(|| printable(&text))
}

/// Reads JSON that may have comments and trailing commas.
#[cfg(feature = "app")]
pub(crate) fn with_comments<T: serde::de::DeserializeOwned>(text: &str) -> Result<T, Problem> {
    let mut json = text.as_bytes().to_vec();
    // What cannot be stripped is refused below, with its line.
    if json_strip_comments::strip_slice(&mut json).is_err() {
        json = text.into();
    }
    serde_json::from_slice(&json).map_err(|error| explain(error, &json))
}

/// What is wrong with `json`, in plain words.
pub(crate) fn explain(error: serde_json::Error, json: impl AsRef<[u8]>) -> Problem {
    explain_as(error, json, |error| error)
}

/// The same, where `cause` says what the parser found.
pub(crate) fn explain_as<C: Into<Problem>>(
    error: serde_json::Error,
    json: impl AsRef<[u8]>,
    cause: impl FnOnce(serde_json::Error) -> C,
) -> Problem {
    let mut lines = json.as_ref().split(|&byte| byte == b'\n');
    let line = lines.nth(error.line().saturating_sub(1));
    let rest = line.and_then(|line| line.get(error.column().saturating_sub(1)..));
    let is_there = |word: &&str| rest.is_some_and(|rest| rest.starts_with(word.as_bytes()));

    match ["NaN", "Infinity"].into_iter().find(is_there) {
        Some(word) if error.is_syntax() => {
            let cause = cause(error).into();
            FileFault::NotInJson { cause, word }.into()
        }
        _ => cause(error).into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_that_json_lacks_is_blamed_only_where_it_is_the_fault() {
        for (json, blamed) in [
            ("{\n\"x\": NaN}", Some("NaN")),
            ("[1, -Infinity]", Some("Infinity")),
            ("hello", None),
            ("[\"NaN\", oops]", None),
            ("", None),
        ] {
            let error = serde_json::from_str::<serde_json::Value>(json).unwrap_err();
            let words = explain(error, json).to_string();
            let found = ["NaN", "Infinity"]
                .into_iter()
                .find(|it| words.contains(it));
            assert_eq!(found, blamed, "{words}");
        }
    }
}
