//! What lies on the ground, from the bottom up.

use super::canvas::MapCanvas;
use super::route::{self, corners};
use super::storey::Shown;
use super::{MapView, palette, places};
use crate::config::RangeRule;
use crate::geo::{Point, Spot};
use crate::grid::terrain::TerrainLink;
use crate::plan::Rack;
use crate::runtime::{Area, KeepOut, RoundProgress, Snapshot};

/// With more racks than this in view, their lines would hide the map.
const MOST_LINKED_RACKS: usize = 80;
/// The same of a terrain's links. Its lifts are few, and always shown.
const MOST_PASSAGES: usize = 60;
/// A longer step of the trail was a teleport or a ride, and is not drawn.
const LONGEST_STEP_M: f64 = 20.0;

pub(super) fn draw(canvas: &mut MapCanvas, snapshot: &Snapshot, map: &MapView) {
    let shown = Shown {
        grid: &snapshot.map.grid,
        storey: map.storey,
    };
    for kept in (snapshot.keep_outs.iter().copied()).chain(map.draft.map(KeepOut::from)) {
        keep_out(canvas, shown, kept);
    }
    links(canvas, snapshot, map.range_rule);
    terrain_links(canvas, shown);
    let trail = Vec::from_iter(snapshot.trail.iter().copied().chain(snapshot.position));
    for walked in trail.chunk_by(|from, to| from.distance(*to) < LONGEST_STEP_M) {
        canvas.hairline(walked.iter().copied(), palette::TRAIL);
    }
    if let Some(Ok(route)) = snapshot.hover.as_ref().map(|hover| &hover.route) {
        let on_the_ground = corners(route).skip(route.teleport().iter().len());
        canvas.hairline(on_the_ground, palette::HOVER);
    }
    route::draw(canvas, shown, snapshot);
    for rack in snapshot.map.racks.iter() {
        shown.mark(canvas, rack.position, palette::RACK);
    }
    obstacles(canvas, shown, snapshot);
    teleports(canvas, shown, snapshot);
    let round = map.round(snapshot);
    let named = places::draw(canvas, shown, map, round.is_some());
    goals(canvas, shown, snapshot, round);
    canvas.line(map.stroke.iter().copied(), palette::STROKE);
    if let Some(spot) = snapshot.spot() {
        let ink = palette::character(snapshot.heading, canvas.theme);
        match shown.has(spot) {
            true => canvas.spotlight(spot.at, ink),
            false => canvas.mark(spot.at, ink.dimmed()),
        }
    }
    if let Some(to) = snapshot
        .trip
        .as_ref()
        .and_then(|trip| trip.teleport.as_ref())
    {
        canvas.label(to.position.at, &to.name);
    }
    number_keep_outs(canvas, snapshot);
    for place in named {
        canvas.label(place.spot.at, &place.name);
    }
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

/// Each is marked where it can be got onto.
fn terrain_links(canvas: &mut MapCanvas, shown: Shown) {
    let view = canvas.view;
    let in_view = (shown.grid.links().iter()).filter(|link| {
        link.ends
            .iter()
            .any(|end| view.position_of(end.ground()).is_some())
    });
    let (mut links, passages): (Vec<&TerrainLink>, Vec<_>) = in_view.partition(|it| it.is_lift());
    if passages.len() <= MOST_PASSAGES {
        links.splice(..0, passages);
    }
    for link in links {
        canvas.hairline(link.ends.map(|end| end.ground()), palette::LINK);
        for way in link.ways() {
            shown.mark(canvas, way.ends[0], palette::link(link));
        }
    }
}

fn teleports(canvas: &mut MapCanvas, shown: Shown, snapshot: &Snapshot) {
    for point in snapshot.teleports.iter().filter(|point| point.locked) {
        shown.mark(canvas, point.place.spot(), palette::LOCKED_TELEPORT);
    }
    for point in snapshot.map.teleports.iter() {
        shown.mark(canvas, point.position, palette::TELEPORT);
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

fn goals(canvas: &mut MapCanvas, shown: Shown, snapshot: &Snapshot, round: Option<&RoundProgress>) {
    if let Some(round) = round {
        for (index, stop) in round.stops.iter().enumerate() {
            let ink = match index {
                _ if round.skipped.contains(&index) => palette::STOP_SKIPPED,
                _ if index < round.current => palette::STOP_DONE,
                _ => palette::STOP,
            };
            shown.mark(canvas, stop.at, ink);
        }
        // The last goal would hide how its stop came out.
        if snapshot.round.is_none() {
            return;
        }
    }
    if let Some(offer) = &snapshot.offer {
        if let Some(nearest) = offer.nearest {
            shown.mark(canvas, nearest, palette::NEAREST);
        }
        shown.mark(canvas, offer.goal, palette::GOAL);
    } else if let Some(preview) = &snapshot.preview {
        canvas.mark(preview.position, palette::PREVIEW);
        shown.mark(canvas, preview.goal, palette::GOAL);
    } else if let Some(trip) = &snapshot.trip {
        shown.mark(canvas, trip.goal, palette::GOAL);
    }
}

fn number_keep_outs(canvas: &mut MapCanvas, snapshot: &Snapshot) {
    for (number, kept) in (1..).zip(snapshot.keep_outs.iter()) {
        let centre = match kept.area {
            Area::Rect { from, to } => from.lerp(to, 0.5),
            Area::Circle { centre, .. } => centre,
        };
        canvas.label(centre, &format!("#{number}"));
    }
}
