//! Which origin a route's pixels count from. A route does not say, and `map02`'s keeps moving.

use super::evidence::{Evidence, Landmark};
use super::frames::{Frame, is_whole};
use super::pipeline::{Pipeline, Step, Waypoint};
use super::{Note, Pixel, RouteFault, RouteReader};
use crate::store::places::item_of;
use crate::store::{Lack, teleports};

/// A teleport lands this near to the middle of its route's box.
const LANDING_M: f64 = 20.0;
/// A walk's next point is this near, though it be in another picture.
const NEXT_POINT_M: f64 = 30.0;

/// What the caller knows of the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Origin {
    /// The user has given its pixel.
    Given([f64; 2]),
    Unknown,
}

/// MaaEnd's picture of a map.
pub(crate) struct KnownPicture {
    pub map_id: &'static str,
    pub size_px: [u32; 2],
    pub pixels_per_metre: f64,
    pub origin_px: [f64; 2],
    /// The origin in the larger picture that has replaced it, if one has.
    pub later_origin_px: Option<[f64; 2]>,
}

pub(crate) const KNOWN_PICTURES: [KnownPicture; 2] = [
    KnownPicture {
        map_id: "map01",
        size_px: [1440, 1350],
        pixels_per_metre: 0.703125,
        origin_px: [720.0, 630.0],
        later_origin_px: None,
    },
    KnownPicture {
        map_id: "map02",
        size_px: [1344, 1824],
        pixels_per_metre: 0.75,
        origin_px: [1248.0, 288.0],
        later_origin_px: Some([1536.0, 1344.0]),
    },
];

#[derive(Default)]
pub(super) struct Settled {
    pub frame: Option<Frame>,
    pub note: Option<Note>,
}

pub(super) fn settle(
    reader: &RouteReader,
    pipeline: &Pipeline,
    map: &str,
    origin: Origin,
) -> Result<Settled, RouteFault> {
    let found = reader.frames.frame(map);
    let on_whole = pipeline.waypoints();
    let on_whole = Vec::from_iter(on_whole.filter(|it| reader.is_whole_of(map, &it.picture)));
    let known = KNOWN_PICTURES.iter().find(|known| known.map_id == map);
    let Some(known) = known.filter(|_| !on_whole.is_empty()) else {
        return Ok(Settled {
            frame: found,
            note: None,
        });
    };
    let pixels_per_metre = found.map_or(known.pixels_per_metre, |it| it.pixels_per_metre);
    let found = found.map(|frame| frame.origin_px);
    let evidence = reader.evidence(pipeline, map, &on_whole, pixels_per_metre);
    let guess = known.guess(found, pipeline.is_old, &on_whole);
    let given = match origin {
        Origin::Given(origin_px) => Some(origin_px),
        Origin::Unknown => None,
    };
    let former = [Some(known.origin_px), known.later_origin_px, found];
    let best = evidence.best(
        given.or(guess).unwrap_or(known.origin_px),
        &Vec::from_iter(former.into_iter().flatten()),
    );
    let misses = |origin_px| evidence.has_item_list() && evidence.misses_items(origin_px);
    let best = Some(best).filter(|it| it.is_likely() && !misses(it.origin_px));
    let sure = best.filter(|it| it.is_sure()).map(|it| it.origin_px);
    let doubt = |origin_px| Some(Note::Lack(Lack::Origin { origin_px }));

    let (origin_px, note) = match (given, sure) {
        (Some(given), Some(sure)) if !evidence.is_same(given, sure) => {
            (given, Some(Note::BetterOrigin(Pixel(given), Pixel(sure))))
        }
        (Some(given), _) => (given, doubt(given).filter(|_| misses(given))),
        (None, Some(sure)) => {
            let is_moved = !evidence.is_same(sure, found.unwrap_or(known.origin_px));
            (sure, is_moved.then_some(Note::OwnOrigin(Pixel(sure))))
        }
        (None, None) => {
            let borne_out = best.filter(|it| !evidence.misses_items(it.origin_px));
            let taken = (borne_out.map(|it| it.origin_px).or(guess))
                .ok_or(RouteFault::NoOrigin(known.map_id, Pixel(known.origin_px)))?;
            let has_never_moved = known.later_origin_px.is_none() && Some(taken) == guess;
            (
                taken,
                doubt(taken).filter(|_| !has_never_moved || misses(taken)),
            )
        }
    };
    let frame = Some(Frame {
        pixels_per_metre,
        origin_px,
    });
    Ok(Settled { frame, note })
}

impl KnownPicture {
    /// The likeliest origin of a route with these points, by the files alone. `setup` has `found` one.
    fn guess(
        &self,
        found: Option<[f64; 2]>,
        is_old: bool,
        points: &[&Waypoint],
    ) -> Option<[f64; 2]> {
        let Some(later) = self.later_origin_px else {
            return found.or(Some(self.origin_px));
        };
        let [width, height] = self.size_px.map(f64::from);
        let is_beyond = |point: &&Waypoint| point.pixel[0] > width || point.pixel[1] > height;
        match points.iter().any(is_beyond) {
            true => found.filter(|&it| it != self.origin_px).or(Some(later)),
            false => found.map(|found| if is_old { self.origin_px } else { found }),
        }
    }
}

impl RouteReader {
    fn is_whole_of(&self, map: &str, picture: &str) -> bool {
        is_whole(picture) && self.frames.map_of(picture) == Some(map)
    }

    fn evidence(
        &self,
        pipeline: &Pipeline,
        map: &str,
        on_whole: &[&Waypoint],
        pixels_per_metre: f64,
    ) -> Evidence {
        let stops = on_whole.iter().filter(|point| point.press.is_some());
        let mut stops = Vec::from_iter(stops.map(|point| point.pixel));
        stops.dedup();
        let items = self.places.iter().chain(&self.removed);
        let items = items.filter(|it| it.is_on(map)).map(|it| it.at);
        let landmarks = [self.landing(pipeline, map), self.crossing(pipeline, map)];
        let landmarks = landmarks.into_iter().flatten().collect();
        Evidence::new(pixels_per_metre, &stops, items.collect(), landmarks)
    }

    /// The box that a route begins in holds a teleport point.
    fn landing(&self, pipeline: &Pipeline, map: &str) -> Option<Landmark> {
        let mut steps = pipeline.steps.iter();
        match steps.find(|step| matches!(step, Step::Area { .. } | Step::Go(_)))? {
            Step::Area { picture, corners } if self.is_whole_of(map, picture) => {
                // Lists of the same points would each count as more of them.
                let listed = self
                    .places
                    .iter()
                    .filter(|it| item_of(&it.name) == teleports::ITEM);
                let lists = [
                    Vec::from_iter(&self.teleports),
                    listed.collect(),
                    Vec::from_iter(&self.anchors),
                ];
                let points = lists.into_iter().max_by_key(Vec::len)?.into_iter();
                Some(Landmark {
                    pixel: [0, 1].map(|axis| corners[0][axis].midpoint(corners[1][axis])),
                    near: points.filter(|it| it.is_on(map)).map(|it| it.at).collect(),
                    within_m: LANDING_M,
                })
            }
            _ => None,
        }
    }

    /// A cave's picture is placed already, and so is the point from which a route goes into it.
    fn crossing(&self, pipeline: &Pipeline, map: &str) -> Option<Landmark> {
        let steps = pipeline.steps.iter();
        let steps = steps.filter(|it| matches!(it, Step::Go(_) | Step::Gap | Step::Teleport));
        Vec::from_iter(steps).windows(2).find_map(|pair| {
            let [Step::Go(a), Step::Go(b)] = pair else {
                return None;
            };
            [(a, b), (b, a)].into_iter().find_map(|(whole, part)| {
                let placed = self.frames.in_world(&part.picture, part.pixel, None)?;
                self.is_whole_of(map, &whole.picture).then(|| Landmark {
                    pixel: whole.pixel,
                    near: vec![placed.at],
                    within_m: NEXT_POINT_M,
                })
            })
        })
    }
}
