//! Reads other programs' JSON one field at a time, so that an odd field cannot fail the whole.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::point::parse_coordinate;
use super::{limits, printable};
use crate::geo::{Point, Point3, Spot};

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
