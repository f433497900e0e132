//! Walks the body out from each square beside a wall, to find squares that only it gets between.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, HashMap};

use super::columns::{Block, Columns, SIDES, Stand};
use super::opening;
use super::probe::{Footing, Probe, ROOM_CELLS, ROUNDING_M, Spot, spots_beside};
use crate::grid::square;
use crate::grid::terrain::TerrainFloor;

/// A move to a spot with room costs this, and one to a spot with none that much more. It keeps a
/// passage to the middle of its gap.
const MOVE_COST: u32 = 10;
const CRAMPED_COST: f64 = 40.0;
/// Two squares need no passage if the columns join them in twice its length and this many cells.
const DETOUR_CELLS: usize = 12;

/// Opens the passages in `block`, the shortest and roomiest first.
pub(super) fn open_passages(columns: &mut Columns, probe: &mut Probe, block: Block) {
    let mut search = Search::default();
    for (stand, lowest) in stands_by_walls(columns, block) {
        for spot in outer_spots(columns, probe, stand) {
            if search.visit_at(spot, lowest, probe).is_none()
                && let Some(footing) = probe.footing(spot, lowest)
            {
                search.queue_up(footing, stand, None);
            }
        }
    }
    while let Some(Reverse((_, index))) = search.queue.pop() {
        search.spread(index, columns, probe, block);
    }
    let mut meetings = Vec::from_iter(search.meetings.iter().map(|(&ends, &it)| (it, ends)));
    meetings.sort_unstable();
    for ((_, [ours, theirs]), [start, goal]) in meetings {
        let mut path = search.way_back(ours);
        path.reverse();
        path.extend(search.way_back(theirs));
        let steps = 2 * path.len() / probe.spots as usize + DETOUR_CELLS;
        if !columns.leads(start, &[goal], steps) {
            opening::open(columns, probe, &path, steps);
        }
    }
}

/// The squares that have a floor of `block` with a wall beside it, and the lowest floor of each.
fn stands_by_walls(columns: &Columns, block: Block) -> BTreeMap<Stand, f64> {
    let (body, back) = (columns.body, 1 - columns.width);
    let mut stands = BTreeMap::new();
    for (cell, floor) in columns.ground_in(block) {
        let is_far_below = |it: &TerrainFloor| it.height < floor.foot() - body.step_m as f32;
        let is_wall = |&(rows, cols): &(i32, i32)| {
            let next = cell.offset(rows, cols);
            let is_drop = |it: &TerrainFloor| is_far_below(it) && it.has_room(floor.height, body);
            let column = columns.column(next);
            columns.joined(&floor, next).is_none()
                && !column.is_empty()
                && !column.iter().any(is_drop)
        };
        if SIDES.iter().any(is_wall) {
            let corners = square(cell.offset(back, back), columns.width);
            let near = corners.flat_map(|corner| columns.stands(corner));
            stands.extend(near.filter(|it| (it.1 - floor.height_m()).abs() < body.height_m));
        }
    }
    stands
}

/// The outermost of the spots that are nearest to `stand`, on the sides where there is no next.
fn outer_spots(columns: &Columns, probe: &Probe, stand: Stand) -> Vec<Spot> {
    let beside = Vec::from_iter(columns.stands_beside(stand).map(|it| it.corner));
    let is_way_out = |spot| {
        let corner = probe.corner_of(spot);
        corner != stand.corner && !beside.contains(&corner)
    };
    let own = probe.spots_of(stand.corner);
    own.filter(|&spot| spots_beside(spot).into_iter().any(is_way_out))
        .collect()
}

struct Visit {
    footing: Footing,
    /// The square that it was reached from, or that it is on, if the search ends there.
    source: Stand,
    parent: Option<usize>,
    cost: u32,
    /// Another at the same spot.
    other_storey: Option<usize>,
}

#[derive(Default)]
struct Search {
    visits: Vec<Visit>,
    by_spot: HashMap<Spot, usize>,
    queue: BinaryHeap<Reverse<(u32, usize)>>,
    /// For two squares, the cost of the cheapest way between them, and the visits where it meets.
    meetings: HashMap<[Stand; 2], (u32, [usize; 2])>,
}

impl Search {
    /// With no `parent`, it is on its `source`.
    fn add(&mut self, footing: Footing, source: Stand, parent: Option<usize>) -> usize {
        let (index, cramped) = (self.visits.len(), 1.0 - footing.room / ROOM_CELLS);
        let before = parent.map_or(0, |it| self.visits[it].cost);
        let cost = before + MOVE_COST + (CRAMPED_COST * cramped) as u32;
        self.visits.push(Visit {
            footing,
            source,
            parent,
            cost,
            other_storey: self.by_spot.insert(footing.spot, index),
        });
        index
    }

    /// Likewise, for one that the search goes on from.
    fn queue_up(&mut self, footing: Footing, source: Stand, parent: Option<usize>) {
        let index = self.add(footing, source, parent);
        self.queue.push(Reverse((self.visits[index].cost, index)));
    }

    /// The one at `spot` that is within a step of `feet`.
    fn visit_at(&self, spot: Spot, feet: f64, probe: &Probe) -> Option<usize> {
        let first = self.by_spot.get(&spot).copied();
        let mut all = std::iter::successors(first, |&it| self.visits[it].other_storey);
        all.find(|&it| {
            (self.visits[it].footing.feet - feet).abs() <= probe.body.step_m + ROUNDING_M
        })
    }

    fn spread(&mut self, index: usize, columns: &Columns, probe: &mut Probe, (first, side): Block) {
        let Visit {
            footing: from,
            source,
            parent,
            ..
        } = self.visits[index];
        for spot in spots_beside(from.spot) {
            let corner = probe.corner_of(spot);
            let offsets = [corner.row - first.row, corner.col - first.col];
            let is_home = parent.is_none() && corner == source.corner;
            if is_home || !offsets.iter().all(|it| (0..side).contains(it)) {
                continue;
            }
            if let Some(other) = self.visit_at(spot, from.feet, probe) {
                self.meet([index, other]);
            } else if let Some(footing) = probe.footing(spot, from.feet) {
                match columns.stand_at(corner, footing.feet) {
                    Some(stand) => {
                        let end = self.add(footing, stand, None);
                        self.meet([index, end]);
                    }
                    None => self.queue_up(footing, source, Some(index)),
                }
            }
        }
    }

    fn meet(&mut self, pair: [usize; 2]) {
        let [a, b] = pair.map(|index| &self.visits[index]);
        if a.source != b.source {
            let ends = [a.source.min(b.source), a.source.max(b.source)];
            let way = (a.cost + b.cost, pair);
            let best = self.meetings.entry(ends).or_insert(way);
            *best = way.min(*best);
        }
    }

    fn way_back(&self, index: usize) -> Vec<Footing> {
        let visits = std::iter::successors(Some(index), |&it| self.visits[it].parent);
        visits.map(|it| self.visits[it].footing).collect()
    }
}
