//! One map as its map screen has it: sub-areas, teleport points, other markers and fog.

use std::path::PathBuf;

use gridpilot::geo::Point;
use serde::Deserialize;

use crate::paint::{Map, colour, mix, noise};

const MARKERS_AN_AREA: usize = 40;
const VOID: [f32; 3] = [24.0; 3];

/// An entry of the file that `--atlas` names.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    /// The first map has these from the flags. A picture that is not there is made of the grid.
    pub grid: Option<PathBuf>,
    pub picture: Option<PathBuf>,
    #[serde(default)]
    pub faults: Vec<String>,
    pub name: String,
    /// As in the names of MaaEnd's icons.
    pub tab: String,
    pub areas: Vec<Area>,
    pub points: Vec<TeleportPoint>,
    /// Each patch's middle and radius.
    #[serde(default)]
    pub fog: Vec<(Point, f64)>,
}

/// It has all the ground that is nearer to its middle than to another's.
#[derive(Deserialize)]
pub struct Area {
    pub name: String,
    pub middle: Point,
    pub overview: [f32; 2],
}

#[derive(Deserialize)]
pub struct TeleportPoint {
    pub at: Point,
    #[serde(default)]
    pub locked: bool,
    /// Another marker lies on it.
    #[serde(default)]
    pub overlapped: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Point,
    LockedPoint,
    /// It can be teleported to as well, by the same button.
    Gate,
    /// It is wired to this place.
    Pylon(Point),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Marker {
    pub at: Point,
    pub kind: Kind,
    pub area: usize,
}

pub struct Region {
    pub entry: Entry,
    pub map: Map,
    /// The last is drawn on top.
    pub markers: Vec<Marker>,
    /// For each sub-area, the corners that the view's middle stays between, and the picture with
    /// that one bright.
    pub bounds: Vec<[Point; 2]>,
    pub pictures: Vec<Vec<u32>>,
}

impl Entry {
    pub fn area_at(&self, at: Point) -> usize {
        let gap = |&index: &usize| self.areas[index].middle.distance(at);
        let nearest = (0..self.areas.len()).min_by(|a, b| gap(a).total_cmp(&gap(b)));
        nearest.unwrap_or_default()
    }

    fn is_fogged(&self, at: Point) -> bool {
        (self.fog.iter()).any(|&(middle, radius)| middle.distance(at) < radius)
    }
}

impl Region {
    pub fn new(entry: Entry, map: Map, random: &mut fastrand::Rng) -> Self {
        let mut bounds = Vec::from_iter(entry.areas.iter().map(|it| [it.middle; 2]));
        let mut pictures = vec![Vec::new(); entry.areas.len()];
        let (mut ground, mut cell) = (Vec::new(), (0, false));
        for (u, v, pixel) in map.picture.enumerate_pixels() {
            let [left, top] = map.origin_px;
            let at =
                Point::new(f64::from(u) - left, top - f64::from(v)) * map.pixels_per_metre.recip();
            if u % 4 == 0 {
                cell = (entry.area_at(at), pixel[3] > 0 && entry.is_fogged(at));
            }
            let (area, is_fogged) = cell;
            if pixel[3] == 255 && u % 4 == 0 && v % 4 == 0 {
                let [low, high] = &mut bounds[area];
                *low = Point::new(low.x.min(at.x), low.z.min(at.z));
                *high = Point::new(high.x.max(at.x), high.z.max(at.z));
                ground.extend((!is_fogged && pixel[1] > 110).then_some(at));
            }
            let shown = match is_fogged {
                true => [70.0 + 14.0 * noise(3, u as f32 / 30.0, v as f32 / 30.0); 3],
                false => mix(VOID, colour(pixel), f32::from(pixel[3]) / 255.0),
            };
            let [bright, dim] =
                [shown, mix(VOID, [shown[1]; 3], 0.25)].map(|[red, green, blue]| {
                    u32::from_le_bytes([red as u8, green as u8, blue as u8, 255])
                });
            for (index, picture) in pictures.iter_mut().enumerate() {
                picture.push(if index == area { bright } else { dim });
            }
        }
        let mut markers = Vec::new();
        let mut add = |at, kind| {
            let area = entry.area_at(at);
            markers.push(Marker { at, kind, area });
        };
        for _ in 0..MARKERS_AN_AREA * entry.areas.len() {
            let Some(&at) = random.choice(&ground) else {
                break;
            };
            let wire = Point::new(random.f64() - 0.5, random.f64() - 0.5) * 160.0;
            add(
                at,
                if random.u8(..5) == 0 {
                    Kind::Gate
                } else {
                    Kind::Pylon(at + wire)
                },
            );
        }
        for point in &entry.points {
            if point.overlapped {
                add(point.at + Point::new(2.0, -1.0), Kind::Gate);
            }
            if !entry.is_fogged(point.at) {
                add(
                    point.at,
                    if point.locked {
                        Kind::LockedPoint
                    } else {
                        Kind::Point
                    },
                );
            }
        }
        Self {
            entry,
            map,
            markers,
            bounds,
            pictures,
        }
    }
}
