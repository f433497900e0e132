//! The route ahead: its walks, rides, teleport, jumps, drops and links.

use super::canvas::MapCanvas;
use super::palette::{self, Ink};
use super::storey::Shown;
use crate::geo::{Point, Spot};
use crate::mover::track::{floors_along, height_after};
use crate::plan::{LeapKind, Leg, Route};
use crate::runtime::Snapshot;

/// Every bend in `route`, the racks that it rides through included.
pub(in crate::ui) fn corners(route: &Route) -> impl Iterator<Item = Point> {
    let before_the_end = route.steps().flat_map(|step| {
        let racks = match step.leg {
            Leg::Ride { racks } => &racks[..],
            _ => &[],
        };
        std::iter::once(step.ends[0].at).chain(racks.iter().map(|rack| rack.ground()))
    });
    before_the_end.chain([route.end().at])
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
    let mut stretches = Vec::new();
    for step in route.steps().skip(first) {
        let [from, to] = step.ends.map(|it| it.at);
        match step.leg {
            Leg::Teleport(_) => canvas.dashes([from, to], palette::TELEPORT_LEG),
            Leg::Link(_) => stretches.push((vec![from, to], palette::ROUTE)),
            Leg::Ride { racks } => {
                stretches.push((racks.iter().map(|it| it.ground()).collect(), palette::RIDE))
            }
            Leg::Walk(_) | Leg::Leap { .. } => {
                let here = position.filter(|_| step.from == first);
                let here = here.map_or(from, |at| at.nearest_on(from, to));
                let here = Spot::new(here, height_after(shown.grid, step.ends[0], here));
                stretches.extend(by_floor(shown, here, to));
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
    for step in route.steps().skip(first) {
        let ink = match (step.leap, step.leg) {
            (Some(LeapKind::Jump), _) => palette::JUMP,
            (Some(LeapKind::Drop), _) => palette::DROP,
            (None, Leg::Link(link)) => palette::link(link),
            (None, _) => continue,
        };
        shown.mark(canvas, step.ends[0], ink);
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
