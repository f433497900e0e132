//! What lies on the ground, from the bottom up.

use super::canvas::MapCanvas;
use super::{MapView, palette};
use crate::config::RangeRule;
use crate::geo::Point;
use crate::plan::{Rack, Route};
use crate::runtime::{Area, Snapshot};

/// With more racks than this in view, their lines would hide the map.
const MOST_LINKED_RACKS: usize = 80;
/// With more names than this in view, none is written.
const MOST_LABELS: usize = 24;

/// A named point.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::ui) struct Landmark {
    pub name: String,
    pub at: Point,
}

pub(super) fn draw(canvas: &mut MapCanvas, snapshot: &Snapshot, map: &MapView) {
    for area in snapshot.keep_outs.iter().chain(&map.draft) {
        keep_out(canvas, area);
    }
    links(canvas, snapshot, map.range_rule);
    canvas.hairline(
        snapshot.trail.iter().copied().chain(snapshot.position),
        palette::TRAIL,
    );
    if let Some(Ok(route)) = snapshot.hover.as_ref().map(|hover| &hover.route) {
        canvas.hairline(corners(route), palette::HOVER);
    }
    route_ahead(canvas, snapshot);
    for rack in snapshot.map.racks.iter() {
        canvas.mark(rack.position.ground(), palette::RACK);
    }
    obstacles(canvas, snapshot);
    for landmark in &map.landmarks {
        canvas.mark(landmark.at, palette::PLACE);
    }
    goals(canvas, snapshot);
    canvas.line(map.stroke.iter().copied(), palette::STROKE);
    if let Some(position) = snapshot.position {
        canvas.mark(position, palette::character(snapshot.heading, canvas.theme));
    }
    labels(canvas, snapshot, &map.landmarks);
}

fn keep_out(canvas: &mut MapCanvas, area: &Area) {
    match *area {
        Area::Rect { from, to } => canvas.hatch([from, to], |_| true),
        Area::Circle { centre, radius_m } => {
            let reach = Point::new(radius_m, radius_m);
            canvas.hatch([centre - reach, centre + reach], |point| {
                point.distance(centre) <= radius_m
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

/// Every bend in `route`, the racks that it rides through included.
pub(in crate::ui) fn corners(route: &Route) -> impl Iterator<Item = Point> {
    route
        .waypoints
        .iter()
        .enumerate()
        .flat_map(|(index, &waypoint)| {
            std::iter::once(waypoint).chain(ride_from(route, index).into_iter().flatten())
        })
}

/// The racks of the ride that begins at waypoint `index`, if one does.
fn ride_from(route: &Route, index: usize) -> Option<impl Iterator<Item = Point>> {
    let chain = route
        .zip_chains
        .iter()
        .find(|chain| chain.board_at == index)?;
    Some(chain.racks.iter().map(|rack| rack.ground()))
}

fn route_ahead(canvas: &mut MapCanvas, snapshot: &Snapshot) {
    if let Some(preview) = &snapshot.preview {
        legs(canvas, &preview.route, 0, None);
    } else if let Some(trip) = &snapshot.trip
        && let (Some(route), None) = (&trip.route, trip.outcome)
    {
        legs(
            canvas,
            route,
            trip.next_waypoint.saturating_sub(1),
            trip.position,
        );
    }
}

/// Draws the legs from `first` on, leaving out the part of it that lies behind `position`.
fn legs(canvas: &mut MapCanvas, route: &Route, first: usize, position: Option<Point>) {
    for (index, leg) in route.waypoints.windows(2).enumerate().skip(first) {
        match (ride_from(route, index), position.filter(|_| index == first)) {
            (Some(racks), _) => canvas.cable(racks, palette::RIDE),
            (None, Some(at)) => {
                canvas.line([at.nearest_on(leg[0], leg[1]), leg[1]], palette::ROUTE)
            }
            (None, None) => canvas.line(leg.iter().copied(), palette::ROUTE),
        }
    }
}

fn obstacles(canvas: &mut MapCanvas, snapshot: &Snapshot) {
    let met = snapshot.trip.iter().flat_map(|trip| &trip.obstacles);
    let met = met.map(|&(cell, _)| snapshot.map.grid.centre(cell));
    let in_the_way = snapshot.offer.as_ref().and_then(|offer| offer.at);
    for point in met
        .chain(snapshot.dropped.iter().copied())
        .chain(in_the_way)
    {
        canvas.mark(point, palette::OBSTACLE);
    }
    let falls = snapshot.trip.iter().flat_map(|trip| &trip.falls);
    for point in falls.chain(snapshot.map.hazards.iter()).map(|it| it.at) {
        canvas.mark(point, palette::HAZARD);
    }
}

fn goals(canvas: &mut MapCanvas, snapshot: &Snapshot) {
    if let Some(round) = &snapshot.round {
        for (index, stop) in round.stops.iter().enumerate() {
            let ink = match index {
                _ if round.skipped.contains(&index) => palette::OBSTACLE,
                _ if index < round.current => palette::STOP_DONE,
                _ => palette::STOP,
            };
            canvas.mark(stop.at, ink);
        }
    }
    if let Some(offer) = &snapshot.offer {
        if let Some(nearest) = offer.nearest {
            canvas.mark(nearest, palette::NEAREST);
        }
        canvas.mark(offer.goal, palette::GOAL);
    } else if let Some(preview) = &snapshot.preview {
        canvas.mark(preview.position, palette::PREVIEW);
        canvas.mark(preview.goal, palette::GOAL);
    } else if let Some(trip) = &snapshot.trip {
        canvas.mark(trip.goal, palette::GOAL);
    }
}

fn labels(canvas: &mut MapCanvas, snapshot: &Snapshot, landmarks: &[Landmark]) {
    let view = canvas.view;
    let places = landmarks.iter().map(|mark| (mark.at, mark.name.clone()));
    let places: Vec<_> = places
        .filter(|&(at, _)| view.position_of(at).is_some())
        .take(MOST_LABELS + 1)
        .collect();
    for (number, area) in (1..).zip(snapshot.keep_outs.iter()) {
        let centre = match *area {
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
