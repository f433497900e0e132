//! The named places: each by itself where there is room, and as counts where there is not.

use std::collections::BTreeMap;

use unicode_width::UnicodeWidthStr;

use super::canvas::MapCanvas;
use super::storey::Shown;
use super::{MapView, palette};
use crate::geo::{Point, Spot};

/// No place is named if the names would take one character in this many.
const NAMES_SHARE: usize = 10;
/// Fewer places than this never merge.
const FEW: usize = 24;
/// Places merge once they would take one character in this many.
const CROWDED: usize = 25;
/// The side of a square whose places merge, in pixels. One count covers under a tenth of it.
const SQUARE_PIXELS: f64 = 12.0;

/// A named point.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::ui) struct Landmark {
    pub name: String,
    pub spot: Spot,
}

/// What a map's landmarks are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::ui) enum Showing {
    All,
    /// Those of a list's row.
    Picked,
    /// The same, joined in their order.
    Tour,
}

/// Gives those that are to be named, once all else is drawn. A round has the map to itself.
pub(super) fn draw<'a>(
    canvas: &mut MapCanvas,
    shown: Shown,
    map: &'a MapView,
    has_round: bool,
) -> Vec<&'a Landmark> {
    let view = canvas.view;
    let is_in_view = |place: &&Landmark| view.position_of(place.spot.at).is_some();
    let mut in_view = Vec::from_iter(map.landmarks.iter().filter(is_in_view));
    if map.showing == Showing::Tour {
        let stops = map.landmarks.iter().map(|place| place.spot.at);
        canvas.hairline(stops, palette::HOVER);
    }
    let room = view.area.area() as usize;
    let is_crowded = in_view.len() > FEW.max(room / CROWDED);
    match map.showing {
        Showing::All if has_round => in_view.clear(),
        Showing::All | Showing::Picked if is_crowded => crowds(canvas, shown, &map.landmarks),
        showing => {
            let ink = match showing {
                Showing::All => palette::PLACE,
                _ => palette::PICKED,
            };
            for place in &in_view {
                shown.mark(canvas, place.spot, ink);
            }
        }
    }
    let columns: usize = in_view.iter().map(|place| place.name.width() + 2).sum();
    if is_crowded || columns * NAMES_SHARE > room && in_view.len() > 1 {
        in_view.clear();
    }
    in_view
}

/// The squares are fixed to the ground, so that a count stays as it is while the map slides.
fn crowds(canvas: &mut MapCanvas, shown: Shown, places: &[Landmark]) {
    let side_m = SQUARE_PIXELS * canvas.view.pixel_m;
    let mut squares: BTreeMap<[i64; 2], Vec<Spot>> = BTreeMap::new();
    for &Landmark { spot, .. } in places {
        let square = [spot.at.x, spot.at.z].map(|metres| (metres / side_m).floor() as i64);
        squares.entry(square).or_default().push(spot);
    }
    for spots in squares.values() {
        if let [only] = spots[..] {
            shown.mark(canvas, only, palette::PLACE);
        } else {
            let sum = (spots.iter()).fold(Point::default(), |sum, spot| sum + spot.at);
            canvas.count(sum * (1.0 / spots.len() as f64), spots.len());
        }
    }
}
