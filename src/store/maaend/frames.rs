//! Where MaaEnd's pictures lie in the world.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::RouteFault;
use crate::files::{self, FileError, json, limits};
use crate::geo::{Point, Spot};
use crate::say::Problem;
use crate::store::{Document, StoreFault, tidy_name};

const TRANSFORMS: &str = "resource/image/MapLocator/maptracker_coordinate_transforms.json";
/// The name that MaaEnd's zones of each map begin with.
const REGIONS: [(&str, &str); 2] = [("ValleyIV", "map01"), ("Wuling", "map02")];

/// How the picture of a whole map is placed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Frame {
    pub pixels_per_metre: f64,
    pub origin_px: [f64; 2],
}

impl Frame {
    pub fn in_world(self, [u, v]: [f64; 2]) -> Point {
        Point::new(u - self.origin_px[0], self.origin_px[1] - v) * self.pixels_per_metre.recip()
    }
}

/// A picture of part of a map. It is placed in the world, and so outlasts a change of the map's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Part {
    map: String,
    north_west: Point,
    /// How far one pixel right and one down leads.
    step: Point,
    floor_y: Option<f64>,
}

impl Part {
    fn in_world(&self, [u, v]: [f64; 2]) -> Spot {
        let offset = Point::new(u * self.step.x, v * self.step.z);
        Spot::new(self.north_west + offset, self.floor_y)
    }

    fn is_placed(&self) -> bool {
        self.in_world([0.0; 2]).is_valid() && self.step.is_valid()
    }
}

/// The pictures that `setup` found.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Frames {
    maps: BTreeMap<String, Frame>,
    /// Tiers, and the pictures of `MapTrackerMove`.
    parts: BTreeMap<String, Part>,
}

impl Frames {
    pub(crate) fn place_map(&mut self, map: &str, pixels_per_metre: f64, origin_px: [f64; 2]) {
        let frame = Frame {
            pixels_per_metre,
            origin_px,
        };
        self.maps.insert(tidy_name(map), frame);
    }

    /// One that `in_world` puts beyond any world is left out, and so are the points of routes on it.
    pub(crate) fn place_tier(
        &mut self,
        map: &str,
        name: &str,
        floor_y: Option<f64>,
        in_world: impl Fn([f64; 2]) -> Point,
    ) {
        let north_west = in_world([0.0; 2]);
        let part = Part {
            map: tidy_name(map),
            north_west,
            step: in_world([1.0; 2]) - north_west,
            floor_y,
        };
        if part.is_placed() {
            self.parts.insert(tidy_name(name), part);
        }
    }

    /// Adds the pictures of `MapTrackerMove` that lie on those placed so far, if `maaend` has any.
    pub(crate) fn place_trackers(&mut self, maaend: &Path) -> Result<(), FileError> {
        #[derive(Deserialize)]
        struct Transforms {
            transforms: Vec<Transform>,
        }
        #[derive(Deserialize)]
        struct Transform {
            map_name: String,
            zone_id: String,
            offset_x: f64,
            offset_y: f64,
            scale_x: f64,
            scale_y: f64,
        }
        let path = maaend.join(TRANSFORMS);
        if !path.is_file() {
            return Ok(());
        }
        let text = files::read_text(&path, limits::CONFIG_BYTES)?;
        let listed: Transforms =
            json::with_comments(&text).map_err(|problem| FileError::new(&path, problem))?;
        let zones = self.clone();
        for it in listed.transforms {
            let Some(map) = zones.map_of(&it.zone_id) else {
                continue;
            };
            let in_world = |[p, q]: [f64; 2]| {
                let pixel = [it.offset_x + it.scale_x * p, it.offset_y + it.scale_y * q];
                zones.in_world(&it.zone_id, pixel, zones.frame(map))
            };
            if let Some(corner) = in_world([0.0; 2]) {
                let level = |pixel| in_world(pixel).unwrap_or(corner).at;
                self.place_tier(map, &it.map_name, corner.y, level);
            }
        }
        Ok(())
    }

    pub(super) fn frame(&self, map: &str) -> Option<Frame> {
        self.maps.get(map).copied()
    }

    /// The map that `picture` shows, or shows a part of.
    pub(super) fn map_of(&self, picture: &str) -> Option<&str> {
        let placed = self.parts.get(picture).map(|part| part.map.as_str());
        placed.or_else(|| Some(region_of(picture)?.1))
    }

    /// Where a pixel of `picture` is, given the frame of its whole map.
    pub(super) fn in_world(
        &self,
        picture: &str,
        pixel: [f64; 2],
        frame: Option<Frame>,
    ) -> Option<Spot> {
        if is_whole(picture) {
            Some(frame?.in_world(pixel).into())
        } else {
            Some(self.parts.get(picture)?.in_world(pixel))
        }
    }
}

fn region_of(picture: &str) -> Option<(&'static str, &'static str)> {
    let start = picture.split('_').next()?;
    let mut regions = REGIONS.into_iter();
    regions.find(|&(region, map)| start == region || start == map)
}

/// Whether it is the picture of a whole map.
pub(super) fn is_whole(picture: &str) -> bool {
    picture.ends_with("_Base") && region_of(picture).is_some()
}

/// The picture of the whole map that `picture` is of, or else itself.
pub(super) fn whole_of(picture: &str) -> String {
    region_of(picture).map_or_else(|| picture.into(), |(region, _)| format!("{region}_Base"))
}

impl Document for Frames {
    const VERSION: u64 = 1;
    const IS_INDENTED: bool = true;

    fn validate(&mut self) -> Result<(), Problem> {
        let maps = self.maps.iter();
        let maps = maps.map(|(name, frame)| (name, frame.in_world([0.0; 2]).is_valid()));
        let parts = self.parts.iter();
        let mut all = maps.chain(parts.map(|(name, part)| (name, part.is_placed())));
        match all.find(|(_, is_placed)| !is_placed) {
            Some((name, _)) => Err(StoreFault::BeyondAnyMap(name.clone()).into()),
            None => Ok(()),
        }
    }

    fn damaged(cause: Problem) -> Problem {
        RouteFault::DamagedFrames(cause).into()
    }
}
