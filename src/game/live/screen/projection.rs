//! Where MaaEnd's pictures lie in the world. A picture and its frame must be of the same age.

use std::path::Path;

use serde::Deserialize;

use super::{Placing, ScreenFault};
use crate::files::{self, FileError, limits};
use crate::geo::{Point, is_coordinate};
use crate::store::maaend::KNOWN_PICTURES;

/// Pixel u = a x + b z + c, and v = d x + e z + f.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub(crate) struct Projection([f64; 6]);

impl Projection {
    fn north_up((scale, [u, v]): (f64, [f64; 2])) -> Self {
        Self([scale, 0.0, u, 0.0, -scale, v])
    }

    pub fn in_world(self, [u, v]: [f64; 2]) -> Point {
        let [a, b, c, d, e, f] = self.0;
        Point::new(e * (u - c) - b * (v - f), a * (v - f) - d * (u - c)) * (a * e - b * d).recip()
    }

    /// Its pixels a metre and its origin, unless it is turned or stretched.
    pub fn scale_and_origin(self) -> Option<(f64, [f64; 2])> {
        let [scale, _, u, _, _, v] = self.0;
        Some((scale, [u, v])).filter(|&plain| scale > 0.0 && Self::north_up(plain).is_like(self))
    }

    fn is_like(self, other: Self) -> bool {
        let corners = [[0.0, 0.0], [1000.0, 0.0], [0.0, 1000.0]];
        (corners.iter()).all(|&pixel| self.in_world(pixel).distance(other.in_world(pixel)) < 1.0)
    }
}

/// Why a picture is taken to lie where it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Basis {
    /// MaaEnd says so, or this very picture has been measured.
    Sure,
    /// MaaEnd does not say, and the picture is taken for the latest that is known.
    Assumed,
    /// MaaEnd's frame is that of a picture of another age, so the size has decided.
    OtherAge,
    /// MaaEnd says so, though a picture of this size has been measured to lie elsewhere.
    Unusual,
}

/// MaaEnd's `zipline_frames.json`.
#[derive(Debug, Default, Deserialize)]
pub(crate) struct Projections {
    frames: Vec<ListedProjection>,
}

#[derive(Debug, Deserialize)]
struct ListedProjection {
    zone_name: String,
    plane: Projection,
}

impl ListedProjection {
    fn map_id(&self) -> &str {
        (self.zone_name.strip_suffix("base")).unwrap_or(&self.zone_name)
    }
}

impl Projections {
    pub fn read(path: &Path) -> Result<Self, FileError> {
        let text = files::read_text(path, limits::CONFIG_BYTES)?;
        let read: Self = serde_json::from_str(&text)
            .map_err(|error| FileError::new(path, files::json::explain(error, &text)))?;
        let is_useless = |frame: &&ListedProjection| {
            let Projection(numbers) = frame.plane;
            !numbers.into_iter().all(is_coordinate) || !frame.plane.in_world([1.0; 2]).is_valid()
        };
        match read.frames.iter().find(is_useless) {
            Some(frame) => Err(FileError::new(
                path,
                ScreenFault::UselessPlane {
                    zone: frame.zone_name.clone(),
                },
            )),
            None => Ok(read),
        }
    }

    pub fn map_ids(&self) -> impl Iterator<Item = &str> {
        self.frames.iter().map(ListedProjection::map_id)
    }

    pub fn listed(&self, map_id: &str) -> Option<Projection> {
        let is_it =
            |frame: &&ListedProjection| frame.map_id() == map_id || frame.zone_name == map_id;
        Some(self.frames.iter().find(is_it)?.plane)
    }

    /// Where the picture of `map_id` that has this size lies.
    pub fn of(&self, map_id: &str, size_px: [u32; 2]) -> Option<(Projection, Basis)> {
        let by_size = Placing::known(map_id, size_px).map(Projection::north_up);
        let measured = KNOWN_PICTURES.iter().filter(|it| it.map_id == map_id);
        let is_measured = measured.clone().any(|it| it.size_px == size_px);
        let mut ages = measured.flat_map(|it| {
            let origins = [it.origin_px].into_iter().chain(it.later_origin_px);
            origins.map(|origin| Projection::north_up((it.pixels_per_metre, origin)))
        });
        Some(match (self.listed(map_id), by_size) {
            (None, known) if is_measured => (known?, Basis::Sure),
            (None, known) => (known?, Basis::Assumed),
            (Some(listed), None) => (listed, Basis::Sure),
            (Some(listed), Some(known)) if listed.is_like(known) => (listed, Basis::Sure),
            (Some(listed), Some(known)) if ages.any(|it| it.is_like(listed)) => {
                (known, Basis::OtherAge)
            }
            (Some(listed), Some(_)) if is_measured => (listed, Basis::Unusual),
            (Some(listed), Some(_)) => (listed, Basis::Sure),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_picture_takes_the_frame_of_its_own_age_and_any_doubt_is_said() {
        let (old, new, newer) = ([1248.0, 288.0], [1536.0, 1344.0], [2000.0, 1344.0]);
        let (small, large) = ([1344, 1824], [2016, 2976]);
        for (listed, size_px, expected) in [
            (Some(old), small, (old, Basis::Sure)),
            (Some(new), large, (new, Basis::Sure)),
            (Some(newer), large, (newer, Basis::Sure)),
            (None, small, (old, Basis::Sure)),
            (None, large, (new, Basis::Assumed)),
            (Some(new), small, (old, Basis::OtherAge)),
            (Some(old), large, (new, Basis::OtherAge)),
            (Some(newer), small, (newer, Basis::Unusual)),
        ] {
            let frames = Vec::from_iter(listed.map(|origin| ListedProjection {
                zone_name: "map02base".into(),
                plane: Projection::north_up((0.75, origin)),
            }));
            let (found, basis) = Projections { frames }.of("map02", size_px).unwrap();
            let origin = found.scale_and_origin().unwrap().1;
            assert_eq!((origin, basis), expected, "{listed:?} {size_px:?}");
        }
        assert_eq!(Projections::default().of("map01", large), None);
    }

    #[test]
    fn a_turned_frame_places_points_and_has_no_plain_scale() {
        let turned = Projection([0.0, 2.0, 10.0, 2.0, 0.0, 20.0]);
        assert_eq!(turned.in_world([16.0, 28.0]), Point::new(4.0, 3.0));
        assert_eq!(turned.scale_and_origin(), None);
    }
}
