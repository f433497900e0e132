//! A [`Spot`] as two fields of JSON: its point, and its height if it has one.
//! Each module is for `#[serde(flatten, with = "…")]`.

use serde::ser::{SerializeMap, Serializer};

use super::Spot;

fn two_fields<S: Serializer>(
    [name, y_name]: [&str; 2],
    spot: Option<Spot>,
    to: S,
) -> Result<S::Ok, S::Error> {
    let mut fields = to.serialize_map(None)?;
    fields.serialize_entry(name, &spot.map(|it| it.at))?;
    if let Some(y) = spot.and_then(|it| it.y) {
        fields.serialize_entry(y_name, &y)?;
    }
    fields.end()
}

macro_rules! writer {
    ($name:literal, $y_name:literal) => {
        pub fn serialize<S: serde::Serializer>(
            spot: &(impl Into<Option<super::Spot>> + Copy),
            to: S,
        ) -> Result<S::Ok, S::Error> {
            super::two_fields([$name, $y_name], (*spot).into(), to)
        }
    };
}

pub(crate) mod goal {
    use serde::{Deserialize, Deserializer};

    use crate::geo::{Point, Spot};

    writer!("goal", "goal_y");

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Spot, D::Error> {
        #[derive(Deserialize)]
        struct Fields {
            goal: Point,
            goal_y: Option<f64>,
        }
        Fields::deserialize(from).map(|it| Spot::new(it.goal, it.goal_y))
    }
}

#[cfg(feature = "app")]
pub(crate) mod nearest {
    writer!("nearest", "nearest_y");
}

#[cfg(feature = "app")]
pub(crate) mod position {
    writer!("position", "y");
}
