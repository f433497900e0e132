//! What lies on the ground, from the bottom up.

use super::canvas::MapCanvas;
use super::route::{self, corners};
use super::storey::Shown;
use super::{MapView, palette};
use crate::config::RangeRule;
use crate::geo::{Point, Spot};
use crate::plan::Rack;
use crate::runtime::{Area, KeepOut, Snapshot};

/// With more racks than this in view, their lines would hide the map.
const MOST_LINKED_RACKS: usize = 80;
/// With more names than this in view, none is written.
const MOST_LABELS: usize = 24;

/// A named point.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::ui) struct Landmark {
    pub name: String,
    pub spot: Spot,
}

pub(super) fn draw(canvas: &mut MapCanvas, snapshot: &Snapshot, map: &MapView) {
    let shown = Shown {
        grid: &snapshot.map.grid,
        storey: map.storey,
    };
    for kept in (snapshot.keep_outs.iter().copied()).chain(map.draft.map(KeepOut::from)) {
        keep_out(canvas, shown, kept);
    }
    links(canvas, snapshot, map.range_rule);
    canvas.hairline(
        snapshot.trail.iter().copied().chain(snapshot.position),
        palette::TRAIL,
    );
    if let Some(Ok(route)) = snapshot.hover.as_ref().map(|hover| &hover.route) {
        canvas.hairline(corners(route), palette::HOVER);
    }
    route::draw(canvas, shown, snapshot);
    for rack in snapshot.map.racks.iter() {
        shown.mark(canvas, rack.position, palette::RACK);
    }
    obstacles(canvas, shown, snapshot);
    for landmark in &map.landmarks {
        shown.mark(canvas, landmark.spot, palette::PLACE);
    }
    goals(canvas, shown, snapshot);
    canvas.line(map.stroke.iter().copied(), palette::STROKE);
    if let Some(spot) = snapshot.spot() {
        shown.mark(
            canvas,
            spot,
            palette::character(snapshot.heading, canvas.theme),
        );
    }
    labels(canvas, snapshot, &map.landmarks);
}

fn keep_out(canvas: &mut MapCanvas, shown: Shown, kept: KeepOut) {
    let covers = |point| {
        let y = shown.storey.and_then(|it| it.spot(shown.grid, point).y);
        (y.zip(kept.heights)).is_none_or(|(y, [low, high])| (low..=high).contains(&y))
    };
    match kept.area {
        Area::Rect { from, to } => canvas.hatch([from, to], covers),
        Area::Circle { centre, radius_m } => {
            let reach = Point::new(radius_m, radius_m);
            canvas.hatch([centre - reach, centre + reach], |point| {
                point.distance(centre) <= radius_m && covers(point)
            });
        }
    }
}

fn links(canvas: &mut MapCanvas, snapshot: &Snapshot, rule: RangeRule) {
    let view = canvas.view;
    let in_view = |rack: &&Rack| view.position_of(rack.position.ground()).is_some();
    let shown: Vec<&Rack> = snapshot.map.racks.iter().filter(in_view).collect();
    if shown.len() <= MOST_LINKED_RACKS {
        for rack in shown {
            let linked = |other: &&Rack| rack.links_to(other, rule);
            for other in snapshot.map.racks.iter().filter(linked) {
                canvas.hairline(
                    [rack, other].map(|end| end.position.ground()),
                    palette::LINK,
                );
            }
        }
    }
    for link in snapshot.banned_links.iter() {
        canvas.hairline(link.ends().map(|end| end.ground()), palette::BANNED);
    }
}

fn obstacles(canvas: &mut MapCanvas, shown: Shown, snapshot: &Snapshot) {
    let met = snapshot.trip.iter().flat_map(|trip| &trip.obstacles);
    let met = met.map(|&(cell, y)| Spot::new(snapshot.map.grid.centre(cell), y));
    let in_the_way = snapshot.offer.as_ref().and_then(|offer| offer.at);
    let others = snapshot.dropped.iter().copied().chain(in_the_way);
    for spot in met.chain(others.map(Spot::from)) {
        shown.mark(canvas, spot, palette::OBSTACLE);
    }
    let falls = snapshot.trip.iter().flat_map(|trip| &trip.falls);
    for &spot in falls.chain(snapshot.map.hazards.iter()) {
        shown.mark(canvas, spot, palette::HAZARD);
    }
}

fn goals(canvas: &mut MapCanvas, shown: Shown, snapshot: &Snapshot) {
    if let Some(round) = &snapshot.round {
        for (index, stop) in round.stops.iter().enumerate() {
            let ink = match index {
                _ if round.skipped.contains(&index) => palette::OBSTACLE,
                _ if index < round.current => palette::STOP_DONE,
                _ => palette::STOP,
            };
            shown.mark(canvas, stop.at, ink);
        }
    }
    if let Some(offer) = &snapshot.offer {
        if let Some(nearest) = offer.nearest_spot() {
            shown.mark(canvas, nearest, palette::NEAREST);
        }
        shown.mark(canvas, offer.goal_spot(), palette::GOAL);
    } else if let Some(preview) = &snapshot.preview {
        canvas.mark(preview.position, palette::PREVIEW);
        shown.mark(canvas, preview.goal, palette::GOAL);
    } else if let Some(trip) = &snapshot.trip {
        shown.mark(canvas, Spot::new(trip.goal, trip.goal_y), palette::GOAL);
    }
}

fn labels(canvas: &mut MapCanvas, snapshot: &Snapshot, landmarks: &[Landmark]) {
    let view = canvas.view;
    let places = landmarks
        .iter()
        .map(|mark| (mark.spot.at, mark.name.clone()));
    let places: Vec<_> = places
        .filter(|&(at, _)| view.position_of(at).is_some())
        .take(MOST_LABELS + 1)
        .collect();
    for (number, kept) in (1..).zip(snapshot.keep_outs.iter()) {
        let centre = match kept.area {
            Area::Rect { from, to } => from.lerp(to, 0.5),
            Area::Circle { centre, .. } => centre,
        };
        canvas.label(centre, &format!("#{number}"));
    }
    if places.len() <= MOST_LABELS {
        for (at, name) in places {
            canvas.label(at, &name);
        }
    }
}
