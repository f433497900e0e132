//! The doors and ladders that a survey has found, as links between the floors beside them.

use super::unseen::beside;
use super::{Column, SurveyTile};
use crate::config::BodyConfig;
use crate::geo::{Point, Point3};
use crate::grid::terrain::{LinkKind, TerrainFloor, TerrainLink};
use crate::grid::{Cell, Grid};

/// A floor may be this much above a door's sill or a ladder's top, as under snow or a carpet.
const COVER_M: f64 = 0.2;

/// A door or a gate that fills the width of its column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Door {
    pub column: Column,
    pub sill_m: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Ladder {
    pub column: Column,
    /// The heights of its foot and its top.
    pub span_m: [f64; 2],
}

/// Those that `body` can use.
pub(super) fn of(tiles: &[&SurveyTile], grid: &Grid, body: &BodyConfig) -> Vec<TerrainLink> {
    let site = Site { grid, body };
    let doors = tiles.iter().flat_map(|it| &it.doors);
    let ladders = tiles.iter().flat_map(|it| &it.ladders);
    let links = (doors.flat_map(|door| site.through(door)))
        .chain(ladders.flat_map(|ladder| site.up(ladder)));
    links.filter(|link| link.suits(body)).collect()
}

#[derive(Clone, Copy)]
struct Site<'a> {
    grid: &'a Grid,
    body: &'a BodyConfig,
}

impl Site<'_> {
    fn cell(self, column: Column) -> Cell {
        self.grid.cell_at(Point::from(column.map(f64::from)))
    }

    /// The floors at `cell` that hold the body, from the lowest, each with its middle.
    fn floors(self, cell: Cell) -> impl Iterator<Item = (TerrainFloor, Point3)> {
        let at = self.grid.centre(cell);
        let floors = self.grid.column(cell).iter();
        let held = floors.filter(move |it| it.is_dry() && it.holds(self.body));
        held.map(move |&floor| (floor, Point3::new(at.x, floor.height_m(), at.z)))
    }

    /// One side is level with the sill, and the other may be a jump below it.
    fn through(self, door: &Door) -> impl Iterator<Item = TerrainLink> {
        let (cell, sill_m) = (self.cell(door.column), door.sill_m);
        let side = move |cell: Cell| {
            let mut floors = self.floors(cell);
            let (_, at) = floors.find(|(floor, at)| {
                (-COVER_M..=self.body.climb_m()).contains(&(sill_m - at.y))
                    && floor.has_room(sill_m as f32, self.body)
            })?;
            Some(at)
        };
        [(0, 1), (1, 0)]
            .into_iter()
            .filter_map(move |(rows, cols)| {
                let ends = [
                    side(cell.offset(-rows, -cols))?,
                    side(cell.offset(rows, cols))?,
                ];
                let is_level = |end: &Point3| sill_m - end.y <= self.body.step_m;
                (ends.iter().any(is_level)).then_some(two_way(ends, LinkKind::Door))
            })
    }

    /// From the floor at its foot to each that it passes.
    fn up(self, ladder: &Ladder) -> impl Iterator<Item = TerrainLink> {
        let (cell, [low_m, high_m]) = (self.cell(ladder.column), ladder.span_m);
        let climb_m = self.body.climb_m();
        let feet = self.floors(cell);
        let feet = feet.filter(move |(_, at)| (low_m - climb_m..high_m).contains(&at.y));
        feet.flat_map(move |(floor, foot)| {
            let landings = beside(cell).flat_map(move |cell| self.floors(cell));
            landings.filter_map(move |(landing, top)| {
                let seconds = (top.y - foot.y) / self.body.ladder_speed;
                let is_passed = top.y > foot.y + climb_m && top.y <= high_m + COVER_M;
                (is_passed && floor.opens_to(&landing, self.body))
                    .then_some(two_way([foot, top], LinkKind::Ladder { seconds }))
            })
        })
    }
}

fn two_way(ends: [Point3; 2], kind: LinkKind) -> TerrainLink {
    TerrainLink {
        ends,
        is_two_way: true,
        kind,
    }
}
