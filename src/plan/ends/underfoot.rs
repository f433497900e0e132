//! Where a body can really be and go, whether or not a route may.

use crate::config::{BodyConfig, Config};
use crate::geo::{Point, Spot};
use crate::grid::terrain::{Surface, TerrainFloor};
use crate::grid::{Cell, Grid, Terrain};
use crate::plan::map::Map;
use crate::plan::obstacles::{Amendment, Amendments, SAME_FLOOR_M};
use crate::plan::request::Request;
use crate::plan::segment::{cells_touched, cells_within};

/// A position may be wrong by about this much, in metres. So one that is in a wall may be on any
/// side that is this little further than the nearest, and one this far into a keep-out is outside.
const POSITION_DOUBT_M: f64 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum GroundKind {
    /// Routes may use it.
    Known,
    Unknown,
    KeptOut,
}

/// A cell that is no wall, and on a terrain one of its floors.
#[derive(Clone, Copy, Debug)]
pub(super) struct Foothold {
    pub cell: Cell,
    floor: Option<TerrainFloor>,
    pub kind: GroundKind,
}

impl Foothold {
    pub fn spot(&self, at: Point) -> Spot {
        Spot::new(at, self.floor.map(|it| it.height_m()))
    }
}

/// Where an end really is: as it was asked for, or else the nearest place that is no wall.
#[derive(Clone, Copy, Debug)]
pub(super) struct Footing {
    pub on: Foothold,
    pub at: Point,
    pub moved_m: f64,
}

/// A map with one request's obstacles.
pub(super) struct Underfoot<'a> {
    map: &'a Map,
    pub body: &'a BodyConfig,
    allow_unknown: bool,
    pub snap_m: f64,
    obstacles: Amendments,
    /// In order.
    opened: Vec<Cell>,
}

impl<'a> Underfoot<'a> {
    pub fn new(map: &'a Map, config: &'a Config, request: &Request) -> Self {
        let mut opened = request.opened.clone();
        opened.sort_unstable();
        Self {
            map,
            body: &config.body,
            allow_unknown: config.planner.allow_unknown || map.grid.is_growing(),
            snap_m: f64::from(config.planner.snap_radius) * map.grid.cell_size(),
            obstacles: request.amendments(),
            opened,
        }
    }

    pub fn grid(&self) -> &'a Grid {
        &self.map.grid
    }

    pub fn is_unknown(&self, cell: Cell) -> bool {
        self.grid().terrain(cell) == Some(Terrain::Unknown)
            && !self.allow_unknown
            && self.opened.binary_search(&cell).is_err()
    }

    /// The rows of the box that reaches `radius_m` beyond two points, each with its first cell.
    fn rows_round(&self, [a, b]: [Point; 2], radius_m: f64) -> impl Iterator<Item = (Cell, &[u8])> {
        let (grid, corner) = (self.grid(), Point::new(radius_m, radius_m));
        let low = grid.cell_at(Point::new(a.x.min(b.x), a.z.min(b.z)) - corner);
        let high = grid.cell_at(Point::new(a.x.max(b.x), a.z.max(b.z)) + corner);
        let within = |low: i32, high: i32, count: usize| {
            (low.max(0) as usize).min(count)..(high.saturating_add(1).max(0) as usize).min(count)
        };
        let cols = within(low.col, high.col, grid.cols());
        within(low.row, high.row, grid.rows()).map(move |row| {
            (
                Cell::new(row as i32, cols.start as i32),
                &grid.row(row)[cols.clone()],
            )
        })
    }

    /// Whether there are both known and unknown cells about `radius_m` from `point`, or nearer.
    pub fn has_frontier_near(&self, point: Point, radius_m: f64) -> bool {
        let has = |terrain: Terrain| {
            (self.rows_round([point; 2], radius_m)).any(|(_, row)| row.contains(&(terrain as u8)))
        };
        has(Terrain::Unknown) && (has(Terrain::Free) || !self.opened.is_empty())
    }

    /// `false` only if each way between two points, within `reach_m` of them, has more than
    /// `most_m` of unknown ground. Any way crosses each strip that lies square to their line.
    pub fn may_cross(&self, ends @ [from, to]: [Point; 2], reach_m: f64, most_m: f64) -> bool {
        let (grid, size, way) = (self.grid(), self.grid().cell_size(), (to - from).unit());
        if from.distance(to) <= most_m || !self.opened.is_empty() {
            return true;
        }
        let mut is_unknown = vec![true; (from.distance(to) / size) as usize];
        for (first, row) in self.rows_round(ends, reach_m + size) {
            for (col, _) in (0..).zip(row).filter(|it| *it.1 != Terrain::Unknown as u8) {
                let strip = (grid.centre(first.offset(0, col)) - from).dot(way) / size;
                let strips = (strip - 1.0) as usize..(strip + 2.0) as usize;
                (is_unknown.iter_mut().take(strips.end).skip(strips.start))
                    .for_each(|it| *it = false);
            }
        }
        is_unknown.iter().filter(|&&it| it).count() as f64 * size <= most_m + size
    }

    /// The floors at `cell` that hold the body, from the highest. A flat grid has one of no height.
    fn floors(&self, cell: Cell) -> impl Iterator<Item = Option<TerrainFloor>> {
        let column = self.grid().column(cell);
        // Ground that was painted has no floor of its own.
        let guess = (!column.iter().any(TerrainFloor::is_ground)).then(|| {
            let height = column.last().map_or(0.0, |top| top.height);
            let guess = TerrainFloor::level(height, f32::INFINITY, Surface::Unknown);
            self.grid().floors().map(|_| guess)
        });
        let own = column.iter().rev().filter(|it| it.holds(self.body));
        guess.into_iter().chain(own.copied().map(Some))
    }

    fn foothold(&self, cell: Cell, floor: Option<TerrainFloor>) -> Option<Foothold> {
        let (is_open, y) = (
            self.grid().is_passable(cell, true),
            floor.map(|it| it.height_m()),
        );
        let amendments = || self.map.amendments.all_at(cell, y.map(|y| [y; 2]));
        let is_wall_beneath = || match amendments().filter(|&it| it != Amendment::KeptOut).last() {
            Some(amendment) => amendment.blocks(),
            None => !self.map.base.is_passable(cell, true),
        };
        let kind = match (!is_open || y.is_some())
            .then(|| amendments().last())
            .flatten()
        {
            _ if self.obstacles.at(cell, y).is_some() => None?,
            Some(Amendment::KeptOut) if !is_wall_beneath() => GroundKind::KeptOut,
            it if !is_open || it.is_some_and(Amendment::blocks) => None?,
            _ if self.is_unknown(cell) => GroundKind::Unknown,
            _ => GroundKind::Known,
        };
        Some(Foothold { cell, floor, kind })
    }

    fn footholds(&self, cell: Cell) -> impl Iterator<Item = Foothold> {
        (self.floors(cell)).filter_map(move |floor| self.foothold(cell, floor))
    }

    /// Where walking from `from` into `cell` leads. A keep-out is left, and never entered.
    pub fn step(&self, from: Foothold, cell: Cell) -> Option<Foothold> {
        let Some(own) = from.floor else {
            return self.onto(from, cell, None);
        };
        let joins = |to: &Option<TerrainFloor>| {
            to.is_some_and(|to| {
                [own.surface, to.surface].contains(&Surface::Unknown) || own.joins(&to, self.body)
            })
        };
        self.onto(from, cell, self.floors(cell).find(joins)?)
    }

    fn onto(&self, from: Foothold, cell: Cell, floor: Option<TerrainFloor>) -> Option<Foothold> {
        let to = self.foothold(cell, floor)?;
        (to.kind != GroundKind::KeptOut || from.kind == GroundKind::KeptOut).then_some(to)
    }

    /// The same for a jump, a drop, or a slide down what is too steep to stand on.
    fn leap(&self, from: Foothold, cell: Cell) -> Option<Foothold> {
        let (own, body) = (from.floor?, self.body);
        let to = *(self.grid()).floor_under(cell, own.height_m() + body.climb_m())?;
        let fall_m = own.height_m() - to.height_m();
        if !own.opens_to(&to, body) || fall_m > body.drop_m.max(body.step_m) {
            return None;
        }
        let amendment = self.map.amendments.at(cell, Some(to.height_m()));
        match to.surface {
            Surface::Steep if fall_m >= 0.0 && amendment.is_none() => Some(Foothold {
                cell,
                floor: Some(to),
                ..from
            }),
            _ => self.onto(from, cell, Some(to).filter(|it| it.holds(body)).map(Some)?),
        }
    }

    /// Whether `on` is the floor that `spot` is at, as far as is known.
    pub fn is_level(&self, on: Foothold, spot: Spot) -> bool {
        let floor = on.floor.filter(|it| it.surface != Surface::Unknown);
        let most_m = SAME_FLOOR_M + self.grid().cell_size();
        spot.is_level_with(floor.map(|it| it.height_m()), most_m)
    }

    fn footing_on(&self, on: Foothold, end: Spot) -> Footing {
        let at = match on.cell == self.grid().cell_at(end.at) {
            true => end.at,
            false => self.grid().centre(on.cell),
        };
        let moved_m = at.distance(end.at);
        Footing { on, at, moved_m }
    }

    fn gap_m(&self, on: Foothold, end: Spot) -> f64 {
        let Footing { at, moved_m, .. } = self.footing_on(on, end);
        match on.floor {
            Some(floor) if floor.surface != Surface::Unknown => on.spot(at).distance(end),
            _ => moved_m,
        }
    }

    /// The nearest to `end` within `planner.snap_radius`, in a keep-out only if that `may_be`.
    fn nearest(&self, end: Spot, may_be_kept_out: bool) -> Option<Footing> {
        let (grid, mut radius_m) = (self.grid(), 0.0);
        loop {
            let cells = cells_within(grid, end.at, radius_m).chain([grid.cell_at(end.at)]);
            let all = cells.flat_map(|cell| self.footholds(cell));
            let allowed = all.filter(|it| may_be_kept_out || it.kind != GroundKind::KeptOut);
            let gaps = allowed.map(|it| (self.gap_m(it, end), it));
            let nearest = gaps.min_by(|a, b| a.0.total_cmp(&b.0));
            if radius_m >= self.snap_m || nearest.is_some_and(|it| it.0 <= radius_m) {
                return Some(self.footing_on(nearest?.1, end));
            }
            radius_m = (2.0 * (radius_m + grid.cell_size())).min(self.snap_m);
        }
    }

    pub fn goal_footing(&self, goal: Spot) -> Option<Footing> {
        self.nearest(goal, false)
    }

    /// A character that has only grazed a keep-out is taken to be outside it.
    pub fn start_footing(&self, start: Spot) -> Option<Footing> {
        let own = self.nearest(start, true)?;
        if own.on.kind != GroundKind::KeptOut {
            return Some(own);
        }
        let most_m = self.gap_m(own.on, start) + self.grid().cell_size() / 2.0 + POSITION_DOUBT_M;
        let outside = self.nearest(start, false);
        (outside.filter(|it| self.gap_m(it.on, start) < most_m)).or(Some(own))
    }

    /// Whether a character that seems to be at `start`, on `footing`, can go straight to `to`.
    pub fn leads_straight(&self, start: Spot, footing: Footing, to: Spot) -> bool {
        let most_m = self.gap_m(footing.on, start) + POSITION_DOUBT_M;
        let may_be_on = |it: &Foothold| {
            self.gap_m(*it, start) <= most_m
                && (it.kind != GroundKind::KeptOut || footing.on.kind == GroundKind::KeptOut)
        };
        let (grid, far_m) = (self.grid(), most_m + 2.0 * self.grid().cell_size());
        let line = || cells_touched(grid, start.at, to.at);
        let mut near = line().take_while(|&it| grid.centre(it).distance(start.at) <= far_m);
        let Some(first) = near.find(|&cell| self.footholds(cell).any(|it| may_be_on(&it))) else {
            return false;
        };
        self.footholds(first).filter(may_be_on).any(|on| {
            let onward = |on, cell| self.step(on, cell).or_else(|| self.leap(on, cell));
            let last = line().skip_while(|&it| it != first).try_fold(on, onward);
            last.is_some_and(|last| self.is_level(last, to))
        })
    }
}
