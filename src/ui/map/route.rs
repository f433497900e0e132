//! The route ahead: its walks, rides, teleport, jumps and drops.

use super::canvas::MapCanvas;
use super::palette::{self, Ink};
use super::storey::Shown;
use crate::geo::{Point, Spot};
use crate::mover::track::{floors_along, height_after};
use crate::plan::{LeapKind, Route};
use crate::runtime::Snapshot;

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

pub(super) fn draw(canvas: &mut MapCanvas, shown: Shown, snapshot: &Snapshot) {
    if let Some(preview) = &snapshot.preview {
        legs(canvas, shown, &preview.route, 0, None);
    } else if let Some(trip) = &snapshot.trip
        && let (Some(route), None) = (&trip.route, trip.outcome)
    {
        legs(
            canvas,
            shown,
            route,
            trip.next_waypoint.saturating_sub(1),
            trip.position,
        );
    }
}

/// Draws the legs from `first` on, leaving out the part of it that lies behind `position`.
fn legs(
    canvas: &mut MapCanvas,
    shown: Shown,
    route: &Route,
    first: usize,
    position: Option<Point>,
) {
    let corner =
        |index: usize| Spot::new(route.waypoints[index], route.heights.get(index).copied());
    let mut stretches = Vec::new();
    for (index, leg) in route.waypoints.windows(2).enumerate().skip(first) {
        let from = position.filter(|_| index == first);
        let from = from.map_or(leg[0], |at| at.nearest_on(leg[0], leg[1]));
        match ride_from(route, index) {
            _ if index == 0 && route.teleport.is_some() => {
                canvas.dashes([leg[0], leg[1]], palette::TELEPORT_LEG)
            }
            Some(racks) => stretches.push((racks.collect(), palette::RIDE)),
            None => {
                let from = Spot::new(from, height_after(shown.grid, corner(index), from));
                stretches.extend(by_floor(shown, from, leg[1]));
            }
        }
    }
    // Where the route crosses itself, the shown floor is on top.
    stretches.sort_by_key(|(_, ink)| *ink != palette::ROUTE.dimmed());
    for (points, ink) in stretches {
        match ink {
            palette::RIDE => canvas.cable(points, ink),
            _ => canvas.line(points, ink),
        }
    }
    for leap in route.leaps.iter().filter(|leap| leap.from >= first) {
        let ink = match leap.kind {
            LeapKind::Jump => palette::JUMP,
            LeapKind::Drop => palette::DROP,
        };
        shown.mark(canvas, corner(leap.from), ink);
    }
}

/// A straight walk, cut where it leaves the shown floor or comes onto it.
fn by_floor(shown: Shown, from: Spot, to: Point) -> Vec<(Vec<Point>, Ink)> {
    let ink_at = |spot| match shown.has(spot) {
        true => palette::ROUTE,
        false => palette::ROUTE.dimmed(),
    };
    let (mut stretches, mut start, mut ink) = (Vec::new(), from.at, ink_at(from));
    let cells = shown
        .storey
        .iter()
        .flat_map(|_| floors_along(shown.grid, from, to));
    for (cell, y) in cells.filter(|(_, y)| y.is_some()) {
        let centre = shown.grid.centre(cell);
        let next = ink_at(Spot::new(centre, y));
        if next != ink {
            let end = centre.nearest_on(from.at, to);
            stretches.push((vec![start, end], ink));
            (start, ink) = (end, next);
        }
    }
    stretches.push((vec![start, to], ink));
    stretches
}
