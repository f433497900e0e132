//! Opens the columns along a passage, if that opens no wall and closes no other way.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::columns::{Columns, SIDES, Stand, ramped};
use super::probe::{Footing, Probe, spots_beside};
use crate::geo::Point;
use crate::grid::Cell;
use crate::grid::square;
use crate::grid::terrain::mesh::{HEIGHT_STEP_M, LEAST_HEADROOM_M, rounded};
use crate::grid::terrain::{Surface, TerrainFloor};

/// A floor may come to join another that is the body's width and this many cells' walk away.
const NEAR_CELLS: i32 = 3;
/// A body this near to a free column's middle, beyond its radius, has no wall between. In cells.
const TOUCH_CELLS: f64 = 0.4;

/// One column of a passage.
struct Paving {
    floor: TerrainFloor,
    /// The place on the path that is nearest to it.
    anchor: usize,
    /// Whether it had no ground at about that height.
    is_new: bool,
}

/// The body walks `path`, and the columns are to join its ends within `steps`.
pub(super) fn open(columns: &mut Columns, probe: &mut Probe, path: &[Footing], steps: usize) {
    let near = flood(probe, path, near_moves(columns, probe));
    let paved = pave(columns, probe, path, &near);
    let Some(walled) = leaks(columns, probe, &paved, &near) else {
        return;
    };
    let mut edits = BTreeMap::<Cell, Vec<TerrainFloor>>::new();
    for (&cell, paving) in &paved {
        edits.insert(cell, with_floor(columns.column(cell), paving.floor));
    }
    for (cell, floor) in walled {
        let column = edits
            .entry(cell)
            .or_insert_with(|| columns.column(cell).to_vec());
        wall_up(column, floor, columns.body.height_m as f32);
    }
    edits.retain(|&cell, column| column != columns.column(cell));
    let groups = groups_round(columns, probe, edits.keys().copied());
    swap(columns, &mut edits);
    let ends = [path.first(), path.last()].map(|end| {
        let corner = probe.corner_of(end?.spot);
        Some(columns.stand_on(corner, paved[&corner].floor)?.0)
    });
    let is_whole = |group: &Vec<Stand>| {
        let is_left = |stand: &Stand| columns.stands(stand.corner).any(|it| it.0 == *stand);
        let left = Vec::from_iter(group.iter().copied().filter(is_left));
        left.first()
            .is_none_or(|&start| columns.leads(start, &left, steps))
    };
    let is_open =
        (ends[0].zip(ends[1])).is_some_and(|(start, goal)| columns.leads(start, &[goal], steps));
    if !is_open || !groups.iter().all(is_whole) {
        return swap(columns, &mut edits);
    }
    let opened = paved.iter().filter(|(_, it)| it.is_new);
    (columns.opened).extend(
        opened.map(|(&cell, it)| ((cell, it.floor.height.to_bits()), path[it.anchor].spot)),
    );
}

fn near_moves(columns: &Columns, probe: &Probe) -> usize {
    ((columns.width + NEAR_CELLS) * probe.spots) as usize
}

fn swap(columns: &mut Columns, edits: &mut BTreeMap<Cell, Vec<TerrainFloor>>) {
    for (&cell, column) in edits {
        let old = columns.column(cell).to_vec();
        columns.set(cell, std::mem::replace(column, old));
    }
}

fn middle(cell: Cell) -> Point {
    Point::new(f64::from(cell.col) + 0.5, f64::from(cell.row) + 0.5)
}

/// The floors that the body's square needs along `path`. It also gets to all that is `near`.
fn pave(
    columns: &Columns,
    probe: &Probe,
    path: &[Footing],
    near: &[Footing],
) -> BTreeMap<Cell, Paving> {
    let (body, mut anchors) = (columns.body, BTreeMap::new());
    for (index, footing) in path.iter().enumerate() {
        for cell in square(probe.corner_of(footing.spot), columns.width) {
            let off = |index: usize| probe.point_of(path[index].spot).distance(middle(cell));
            let anchor = anchors.entry(cell).or_insert(index);
            if off(index) < off(*anchor) {
                *anchor = index;
            }
        }
    }
    let paving = |(cell, anchor): (Cell, usize)| {
        let Footing { feet, ceiling, .. } = path[anchor];
        // On stairs a column's highest tread is further up, and on a fence it is not walked to.
        let is_near = |floor: &&TerrainFloor| {
            let is_on = |it: &Footing| {
                (floor.height_m() - it.feet).abs() <= body.step_m
                    && probe.point_of(it.spot).distance(middle(cell)) <= probe.radius + 1.0
            };
            (feet - body.step_m..feet + body.height_m).contains(&floor.height_m())
                && floor.is_ground()
                && near.iter().any(is_on)
        };
        let off_m = |floor: &&TerrainFloor| (floor.height_m() - feet).abs();
        let own = columns.column(cell).iter().filter(is_near);
        let own = own.min_by(|a, b| off_m(a).total_cmp(&off_m(b))).copied();
        let height = rounded(feet as f32);
        let above = columns
            .column(cell)
            .iter()
            .find(|it| it.height >= height + body.height_m as f32);
        // Whatever was solid here is now over the passage, and as high as the body needs.
        let ceiling = rounded(ceiling as f32).min(above.map_or(f32::INFINITY, |it| it.height));
        let mut floor = own.unwrap_or(TerrainFloor::level(height, ceiling, Surface::Ground));
        let is_new = !floor.holds(body) || own.is_none();
        if is_new {
            floor.ceiling = ceiling;
        }
        (
            cell,
            Paving {
                floor,
                anchor,
                is_new,
            },
        )
    };
    let mut paved = BTreeMap::from_iter(anchors.into_iter().map(paving));
    let level = BTreeMap::from_iter(paved.iter().map(|(&cell, it)| (cell, it.floor)));
    for (cell, Paving { floor, .. }) in &mut paved {
        for other in square(cell.offset(-1, -1), 3) {
            let Some(beside) = level.get(&other) else {
                continue;
            };
            if !floor.has_room(beside.height, body) {
                floor.ceiling = rounded(beside.height + body.height_m as f32) + HEIGHT_STEP_M;
            }
            if other.row == cell.row || other.col == cell.col {
                *floor = ramped(*floor, beside, body);
            }
        }
    }
    paved
}

/// The floors beside a passage that it would join through a wall. `None` if one is a passage's.
fn leaks(
    columns: &Columns,
    probe: &Probe,
    paved: &BTreeMap<Cell, Paving>,
    near: &[Footing],
) -> Option<Vec<(Cell, TerrainFloor)>> {
    let (body, moves, mut walled) = (columns.body, near_moves(columns, probe), Vec::new());
    for (&cell, paving) in paved {
        let old = columns
            .ground(cell)
            .find(|it| it.height == paving.floor.height);
        for next in SIDES.map(|(rows, cols)| cell.offset(rows, cols)) {
            let is_joined_anew = |other: &TerrainFloor| {
                paving.floor.joins(other, body) && !old.is_some_and(|it| it.joins(other, body))
            };
            if let Some(other) = paved.get(&next) {
                // It doubles back, with a wall between.
                if is_joined_anew(&other.floor) && other.anchor.abs_diff(paving.anchor) > moves {
                    return None;
                }
                continue;
            }
            for other in columns.ground(next).filter(is_joined_anew) {
                let is_level = |it: &&Footing| {
                    let heights =
                        f64::from(other.foot()) - body.step_m..=other.height_m() + body.step_m;
                    heights.contains(&it.feet)
                };
                let mut level = near.iter().filter(is_level);
                let reach = probe.radius + TOUCH_CELLS;
                match columns.opened.get(&(next, other.height.to_bits())) {
                    Some(anchor) if level.any(|it| it.spot == *anchor) => {}
                    Some(_) => return None,
                    None if level
                        .any(|it| probe.point_of(it.spot).distance(middle(next)) <= reach) => {}
                    None => walled.push((next, other)),
                }
            }
        }
    }
    Some(walled)
}

/// All that the body gets to from `path` in so many `moves`.
fn flood(probe: &mut Probe, path: &[Footing], moves: usize) -> Vec<Footing> {
    let key = |it: &Footing| (it.spot, it.feet.to_bits());
    let (mut seen, mut all, mut done) = (
        HashSet::<_>::from_iter(path.iter().map(key)),
        path.to_vec(),
        0,
    );
    for _ in 0..moves {
        for index in std::mem::replace(&mut done, all.len())..all.len() {
            let from = all[index];
            let next = spots_beside(from.spot).map(|spot| probe.footing(spot, from.feet));
            all.extend(next.into_iter().flatten().filter(|it| seen.insert(key(it))));
        }
    }
    all
}

/// `column` with `floor` in it, and nothing in that floor's way.
fn with_floor(column: &[TerrainFloor], floor: TerrainFloor) -> Vec<TerrainFloor> {
    let below = column
        .iter()
        .filter(|it| it.height <= floor.height - LEAST_HEADROOM_M);
    let below = below.map(|&it| TerrainFloor {
        ceiling: it.ceiling.min(floor.height),
        ..it
    });
    let above = column
        .iter()
        .copied()
        .filter(|it| it.height >= floor.ceiling);
    below.chain([floor]).chain(above).collect()
}

/// Makes `floor` the foot of a wall `height_m` high, or up to its ceiling.
fn wall_up(column: &mut Vec<TerrainFloor>, floor: TerrainFloor, height_m: f32) {
    let top = TerrainFloor::level(
        rounded(floor.height + height_m),
        floor.ceiling,
        Surface::Steep,
    );
    if let Some(storey) = column.iter().position(|it| *it == floor) {
        let has_top = top.ceiling - top.height >= LEAST_HEADROOM_M;
        column.splice(storey..=storey, has_top.then_some(top));
    }
}

/// The squares on and beside `cells`, in the groups that they are joined in there. Those that
/// the body does not really stand on are left out, such as the top of a fence across its gate.
fn groups_round(
    columns: &Columns,
    probe: &mut Probe,
    cells: impl Iterator<Item = Cell>,
) -> Vec<Vec<Stand>> {
    let width = columns.width;
    let corners = cells.flat_map(|cell| square(cell.offset(-width, -width), width + 2));
    let corners = BTreeSet::from_iter(corners);
    let stands = corners.iter().flat_map(|&corner| columns.stands(corner));
    let real = stands.filter(|&(stand, lowest)| {
        (probe.spots_of(stand.corner)).any(|spot| probe.footing(spot, lowest).is_some())
    });
    let (mut left, mut groups) = (BTreeSet::from_iter(real.map(|it| it.0)), Vec::new());
    while let Some(first) = left.pop_first() {
        let (mut group, mut next) = (vec![first], 0);
        while let Some(&stand) = group.get(next) {
            group.extend(columns.stands_beside(stand).filter(|it| left.remove(it)));
            next += 1;
        }
        groups.push(group);
    }
    groups
}
