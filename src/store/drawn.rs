//! The ground that a round carries with it.

use super::{Round, Stop};
use crate::geo::{Point, Point3, Spot};
use crate::grid::{Grid, GridError, Meta, Terrain};

/// The room that is left round a round's points, for getting past what is in the way.
const ROOM_M: f64 = 32.0;

impl Round {
    /// Whether any of its way is drawn.
    pub(crate) fn is_drawn(&self) -> bool {
        self.stops.iter().any(|stop| !stop.via.is_empty())
    }

    pub(crate) fn first_spot(&self) -> Option<Spot> {
        self.stops.first()?.spots().next()
    }

    /// Where a simulated character begins it, if it is drawn.
    pub(crate) fn drawn_start(&self) -> Option<Spot> {
        self.first_spot().filter(|_| self.is_drawn())
    }

    /// The lowest and the highest corner of the ground that it needs, unless it has no stops.
    pub(super) fn extent(&self) -> impl Iterator<Item = Point> + use<> {
        corners(self.stops.iter().flat_map(Stop::spots))
            .into_iter()
            .flatten()
    }

    /// Unknown ground that holds all of it and `start`, for a simulator that has no grid.
    pub(crate) fn blank_grid(&self, start: Option<Spot>) -> Result<Grid, GridError> {
        let spots = self.stops.iter().flat_map(Stop::spots).chain(start);
        let [low, high] = corners(spots).unwrap_or_default();
        let meta = Meta {
            map_name: self.map.clone(),
            origin: Point3::new(low.x.floor(), 0.0, low.z.floor()),
            ..Meta::default()
        };
        let cells = |metres: f64| metres.ceil() as u64;
        Grid::try_filled(
            [high.z - low.z, high.x - low.x].map(cells),
            Terrain::Unknown,
            meta,
        )
    }
}

fn corners(spots: impl Iterator<Item = Spot>) -> Option<[Point; 2]> {
    let room = Point::new(ROOM_M, ROOM_M);
    spots.map(|it| [it.at - room, it.at + room]).reduce(|a, b| {
        [
            Point::new(a[0].x.min(b[0].x), a[0].z.min(b[0].z)),
            Point::new(a[1].x.max(b[1].x), a[1].z.max(b[1].z)),
        ]
    })
}
