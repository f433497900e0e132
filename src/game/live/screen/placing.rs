//! The `.json` that places a map picture in the world.

use std::path::Path;

use serde::Deserialize;

use super::PlacingFault;
use crate::files::{self, FileError, limits};
use crate::geo::is_coordinate;
use crate::store::maaend::KNOWN_PICTURES;

const EXAMPLE: &str = r#"{"map_id": "map01", "pixels_per_metre": 0.703125, "origin_px": [720, 630], "size_px": [1440, 1350]}"#;

/// An origin this near to a known one is that one, corrected by hand. In pixels.
const SAME_ORIGIN_PX: f64 = 16.0;

/// `u = origin_px[0] + x * pixels_per_metre`, and `v = origin_px[1] - z * pixels_per_metre`.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Placing {
    #[serde(default)]
    pub map_id: String,
    pub pixels_per_metre: f64,
    pub origin_px: Option<[f64; 2]>,
    /// The size of the picture that this was measured on. One that grows can move its origin.
    pub size_px: Option<[u32; 2]>,
}

impl Placing {
    /// The pixels a metre and the origin of MaaEnd's picture of `map_id` that has this size.
    pub fn known(map_id: &str, size_px: [u32; 2]) -> Option<(f64, [f64; 2])> {
        let known = KNOWN_PICTURES.iter().find(|known| known.map_id == map_id)?;
        let origin_px = (size_px == known.size_px).then_some(known.origin_px);
        Some((known.pixels_per_metre, origin_px.or(known.later_origin_px)?))
    }

    /// Reads the placing of a picture that is `size_px` wide and high.
    pub fn read(path: &Path, size_px: [u32; 2]) -> Result<Self, FileError> {
        let refuse = |cause| {
            FileError::new(
                path,
                PlacingFault::Unusable {
                    cause,
                    example: EXAMPLE,
                },
            )
        };
        if !path.exists() {
            return Err(refuse(PlacingFault::Missing.into()));
        }
        let text = files::read_text(path, limits::CONFIG_BYTES)?;
        let placing: Self = serde_json::from_str(&text)
            .map_err(|error| refuse(files::json::explain(error, &text)))?;
        if !(0.1..=32.0).contains(&placing.pixels_per_metre) {
            return Err(refuse(PlacingFault::BadScale.into()));
        }
        if !placing.origin_px.into_iter().flatten().all(is_coordinate) {
            return Err(refuse(PlacingFault::BadOrigin.into()));
        }
        match placing.misfit(size_px) {
            Some(problem) => Err(FileError::new(path, problem)),
            None => Ok(placing),
        }
    }

    /// Why this cannot be the placing of a picture of `size` pixels.
    fn misfit(&self, size: [u32; 2]) -> Option<PlacingFault> {
        if let Some(placed) = self.size_px {
            return (placed != size).then_some(PlacingFault::OtherSize { placed, size });
        }
        KNOWN_PICTURES.iter().find_map(|known| {
            let has_origin = |origin: [f64; 2]| {
                let is_near =
                    |[u, v]: [f64; 2]| (u - origin[0]).hypot(v - origin[1]) <= SAME_ORIGIN_PX;
                (self.pixels_per_metre / known.pixels_per_metre - 1.0).abs() < 0.01
                    && self.origin_px.is_some_and(is_near)
            };
            let (map_id, placed) = (known.map_id, known.size_px);
            let (origin, later) = (known.origin_px, known.later_origin_px);
            if size == placed {
                later
                    .is_some_and(has_origin)
                    .then_some(PlacingFault::TooNew {
                        size,
                        map_id,
                        origin,
                    })
            } else {
                has_origin(origin).then_some(PlacingFault::Outdated {
                    placed,
                    size,
                    map_id,
                    later,
                })
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::say::{Lang, Say};

    #[test]
    fn the_example_is_the_real_placing_of_the_map_that_it_names() {
        let example: Placing = serde_json::from_str(EXAMPLE).unwrap();
        // The picture's 1440 pixels span 2048 m.
        assert_eq!(example.pixels_per_metre, 1440.0 / 2048.0);
        assert!(include_str!("../../../../docs/screen.md").contains(EXAMPLE));
    }

    #[test]
    fn a_picture_and_its_placing_must_be_of_the_same_age() {
        let (earlier, later) = ([1344, 1824], [2016, 2976]);
        for (origin_px, stated, size_px, advice) in [
            ([1248.0, 288.0], None, earlier, None),
            ([1248.0, 288.0], None, later, Some("[1536.0, 1344.0]")),
            ([1249.5, 287.0], None, later, Some("[1536.0, 1344.0]")),
            ([1536.0, 1344.0], None, later, None),
            ([1536.0, 1344.0], None, earlier, Some("[1248.0, 288.0]")),
            ([1248.0, 288.0], Some([900, 900]), [900, 900], None),
            ([5.0, 5.0], None, later, None),
            ([5.0, 5.0], Some(earlier), later, Some("correct size_px")),
        ] {
            let placing = Placing {
                map_id: String::new(),
                pixels_per_metre: 0.75,
                origin_px: Some(origin_px),
                size_px: stated,
            };
            match (placing.misfit(size_px), advice) {
                (None, None) => {}
                (Some(problem), Some(advice)) if problem.say(Lang::En).contains(advice) => {}
                other => panic!("{placing:?} for {size_px:?}: {other:?}"),
            }
        }
    }
}
