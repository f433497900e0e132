//! Which origin a route's pixels count from. A route does not say, and `map02` has had two.

use super::RouteReader;
use super::frames::{Frame, is_whole};
use super::pipeline::Pipeline;

/// More stops than this tell no more.
const TELLING_STOPS: usize = 50;

/// What the caller knows of the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Origin {
    /// The user has given its pixel.
    Given([f64; 2]),
    /// The route lies in the folder whose pictures `setup` placed.
    OfSetup,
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
    pub note: Option<String>,
    pub is_in_doubt: bool,
}

pub(super) fn settle(
    reader: &RouteReader,
    pipeline: &Pipeline,
    map: &str,
    origin: Origin,
) -> Result<Settled, String> {
    let found = reader.frames.frame(map);
    let on_whole = pipeline.waypoints().filter(|point| {
        is_whole(&point.picture) && reader.frames.map_of(&point.picture) == Some(map)
    });
    let on_whole = Vec::from_iter(on_whole);
    let known = KNOWN_PICTURES.iter().find(|known| known.map_id == map);
    let Some(known) = known.filter(|_| !on_whole.is_empty()) else {
        return Ok(Settled {
            frame: found,
            ..Settled::default()
        });
    };
    let frame = |origin_px| Frame {
        pixels_per_metre: found.map_or(known.pixels_per_metre, |it| it.pixels_per_metre),
        origin_px,
    };
    let settled = |origin_px, note, is_in_doubt| {
        Ok(Settled {
            frame: Some(frame(origin_px)),
            note,
            is_in_doubt,
        })
    };
    let found = found.map(|frame| frame.origin_px);
    let (earlier, later) = (known.origin_px, known.later_origin_px);

    let stops = on_whole.iter().filter(|point| point.press.is_some());
    let mut stops = Vec::from_iter(stops.map(|point| point.pixel));
    stops.dedup();
    stops.truncate(TELLING_STOPS);
    let fits_items = |&origin_px: &[f64; 2]| {
        let is_on_item = |&&pixel: &&[f64; 2]| {
            let at = frame(origin_px).in_world(pixel);
            reader.items_at(map, at).next().is_some()
        };
        2 * stops.iter().filter(is_on_item).count() > stops.len()
    };
    let given = match origin {
        Origin::Given(origin_px) => Some(origin_px),
        Origin::OfSetup | Origin::Unknown => None,
    };
    let candidates = [given, found, later, Some(earlier)];
    let by_items = candidates.into_iter().flatten().find(fits_items);
    let [width, height] = known.size_px.map(f64::from);
    let is_beyond_earlier = on_whole
        .iter()
        .any(|point| point.pixel[0] > width || point.pixel[1] > height);

    match (given, by_items, found, later) {
        (Some(given), Some(better), ..) if better != given => {
            let (asked, better) = (shown(given), shown(better));
            let note = format!(
                "with the origin {asked} its stops miss the known items, and with --origin {better} they lie on them"
            );
            settled(given, Some(note), true)
        }
        (Some(given), ..) => settled(given, None, false),
        (_, _, found, None) => settled(found.unwrap_or(earlier), None, false),
        (_, Some(best), found, _) => {
            let note = format!(
                "{map} has had two origins; {} is taken, as it puts the stops on known items",
                shown(best)
            );
            settled(best, Some(note).filter(|_| found != Some(best)), false)
        }
        (_, _, Some(found), _) if is_beyond_earlier && found != earlier => {
            settled(found, None, false)
        }
        (.., Some(later)) if is_beyond_earlier => {
            let note = format!(
                "{map} has had two origins; {} is taken, as the route leaves the earlier picture",
                shown(later)
            );
            settled(later, Some(note), false)
        }
        (_, _, Some(found), Some(later)) => {
            let is_as_old = found == earlier || !pipeline.is_old;
            let is_in_doubt = !(origin == Origin::OfSetup && is_as_old);
            let note = format!(
                "{map} has had two origins, and this route may be of either; {} is taken, which setup found. If its stops are in the wrong place, import it with --origin {}",
                shown(found),
                shown(if found == earlier { later } else { earlier })
            );
            settled(found, Some(note).filter(|_| is_in_doubt), is_in_doubt)
        }
        (_, _, None, Some(later)) => Err(format!(
            "{map} has had two origins, and nothing says which this route counts from; give --origin {} for MaaEnd's picture of spring 2026, or --origin {} for the later one",
            shown(earlier),
            shown(later)
        )),
    }
}

fn shown([u, v]: [f64; 2]) -> String {
    format!("{u},{v}")
}
