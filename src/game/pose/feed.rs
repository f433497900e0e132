//! The messages of the position feed.

use serde_json::Value;

use crate::files::limits;
use crate::geo::{Bearing, Point3, is_coordinate};

/// The `type` of a message that carries the player's position.
const POSITION_TYPE: f64 = 1012.0;

/// Where the feed says that the character was.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FeedSample {
    /// Letters, digits, `_` and `-` only, so it is safe in a file name. Empty if none was given.
    pub map_id: String,
    /// Finite, and of a size that a world can have.
    pub position: Point3,
    /// For a game whose pose comes from its feed alone.
    pub(crate) heading: Option<Bearing>,
}

/// The position in one message, if it has one.
pub(crate) fn parse(text: &str) -> Option<FeedSample> {
    if text.len() > limits::FEED_MESSAGE_BYTES {
        return None;
    }
    let message: Value = serde_json::from_str(text).ok()?;
    if !message["type"].is_null() && number(&message["type"]) != Some(POSITION_TYPE) {
        return None;
    }
    let data = message
        .get("data")
        .filter(|data| data.is_object())
        .unwrap_or(&message);
    let place = data
        .get("pos")
        .filter(|place| place.is_object())
        .unwrap_or(data);
    let position = Point3::new(
        number(&place["x"])?,
        number(&place["y"])?,
        number(&place["z"])?,
    );
    let map_id = map_id(&data["mapId"])?;
    let heading = number(&place["heading"]).or_else(|| number(&data["heading"]));
    position.is_valid().then(|| FeedSample {
        map_id,
        position,
        heading: heading
            .filter(|&degrees| is_coordinate(degrees))
            .map(Bearing::new),
    })
}

fn number(value: &Value) -> Option<f64> {
    value
        .as_f64()
        .or_else(|| value.as_str()?.trim().parse().ok())
}

fn map_id(value: &Value) -> Option<String> {
    let id = if value.is_null() {
        ""
    } else {
        value.as_str()?.trim()
    };
    let is_plain = id
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    (is_plain && id.len() <= limits::NAME_CHARS).then(|| id.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_shape_gives_the_same_sample() {
        let expected = FeedSample {
            map_id: "map01".into(),
            position: Point3::new(1.0, 2.5, -3.0),
            heading: None,
        };
        for text in [
            r#"{"type":1012,"data":{"mapId":"map01","levelId":"a","pos":{"x":1,"y":2.5,"z":-3}}}"#,
            r#"{"data":{"mapId":"map01","x":1,"y":2.5,"z":-3}}"#,
            r#"{"mapId":"map01","x":1,"y":2.5,"z":-3}"#,
            r#"{"type":"1012","data":{"mapId":"map01","pos":{"x":"1","y":" 2.5","z":"-3e0"}}}"#,
        ] {
            assert_eq!(parse(text).as_ref(), Some(&expected), "{text}");
        }
        assert_eq!(parse(r#"{"x":0,"y":0,"z":0}"#).unwrap().map_id, "");
    }

    #[test]
    fn a_heading_may_stand_beside_the_position_or_in_it() {
        for (text, degrees) in [
            (r#"{"x":1,"y":2,"z":3,"heading":-90}"#, Some(270.0)),
            (
                r#"{"data":{"heading":"45","pos":{"x":1,"y":2,"z":3}}}"#,
                Some(45.0),
            ),
            (r#"{"x":1,"y":2,"z":3,"heading":"NaN"}"#, None),
        ] {
            assert_eq!(
                parse(text).unwrap().heading,
                degrees.map(Bearing::new),
                "{text}"
            );
        }
    }

    #[test]
    fn anything_else_gives_none() {
        for text in [
            "",
            "[1,2,3]",
            r#"{"type":4,"data":{}}"#,
            r#"{"type":1013,"data":{"mapId":"map01","pos":{"x":1,"y":2,"z":3}}}"#,
            r#"{"mapId":"map01","x":1,"z":3}"#,
            r#"{"mapId":"map01","x":null,"y":2,"z":3}"#,
            r#"{"mapId":"map01","x":"NaN","y":2,"z":3}"#,
            r#"{"mapId":"map01","x":1,"y":"inf","z":3}"#,
            r#"{"mapId":"map01","x":1,"y":2,"z":1e300}"#,
            r#"{"mapId":"../map01","x":1,"y":2,"z":3}"#,
            r#"{"mapId":"\u001b[2J","x":1,"y":2,"z":3}"#,
            &"[".repeat(10_000),
        ] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
