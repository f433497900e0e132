//! Tables that bound the cost between any two floors, and rule out many that nothing joins.
//!
//! Drops go one way, so a table holds either the cost to its landmark or the cost from it. The
//! first kind is weak for a goal in a dead end, and the second for a floor in one.
//! Either is kept as a *level*: no way from one floor to another costs less than the fall in level.

use super::floods::{FLOOD_UNIT, NO_WAY, Numbering, WholeGraph};
use super::graph::{FloorNode, SPOTS};
use super::ground::FloorGround;
use super::rides::Rides;
use crate::grid::Cell;
use crate::plan::search::costs::{Cost, octile};

/// Each landmark has two: to it, and from it.
const TABLES: usize = 20;
/// On each sheet a search reads only this many tables: those that promise most there.
const TABLES_READ: usize = 3;
/// A part of the terrain has landmarks if it has one in so many of the samples.
const LEAST_PART: usize = 50;
/// The mark of a floor that has no level, as no way joins it with the landmark.
const CUT_OFF: u8 = u8::MAX;
/// A goal's level that leaves a table no bound to give.
const USELESS: i64 = i64::MAX / 2;
/// A share is counted in these.
const WHOLE_SHARE: Cost = 1 << 10;

/// How one table's marks on one sheet are read, in [`FLOOD_UNIT`]s. A floor's level is at least
/// `base + mark × step`, and less than one step more.
#[derive(Clone, Copy)]
struct Scale {
    base: u32,
    step: u32,
}

/// The levels of one sheet's floors, in each table.
#[derive(Clone)]
struct SheetLevels {
    scales: [Scale; TABLES],
    marks: [[u8; SPOTS]; TABLES],
}

impl SheetLevels {
    const EMPTY: Self = Self {
        scales: [Scale { base: 0, step: 0 }; TABLES],
        marks: [[0; SPOTS]; TABLES],
    };

    fn set(&mut self, table: usize, levels: &[u32; SPOTS]) {
        let base = levels.iter().fold(NO_WAY, |least, &level| least.min(level));
        let most = levels
            .iter()
            .filter(|&&level| level < NO_WAY)
            .fold(base, |most, &level| most.max(level));
        let step = (most - base) / u32::from(CUT_OFF) + 1;
        self.scales[table] = Scale { base, step };
        self.marks[table] = levels.map(|level| {
            if level == NO_WAY {
                CUT_OFF
            } else {
                ((level - base) / step) as u8
            }
        });
    }
}

pub(super) struct FloorLandmarks {
    numbering: Numbering,
    sheets: Vec<SheetLevels>,
    /// For each of the racks' nodes, its levels as they are.
    racks: Vec<[u32; TABLES]>,
    ranks: Vec<u8>,
    /// The same with every move reversed. Two parts that nothing joins are apart in one of the two.
    ranks_back: Vec<u8>,
}

impl FloorLandmarks {
    /// `None` once they are not `wanted`.
    pub fn measure(ground: &FloorGround, rides: &Rides, wanted: &dyn Fn() -> bool) -> Option<Self> {
        let mut graph = WholeGraph::new(ground, rides, wanted)?;
        graph.reverse();
        let (ranks_back, _) = graph.rank();
        graph.reverse();
        let (ranks, mut sites) = graph.rank();
        let samples = &std::mem::take(&mut graph.samples);
        let part_size = |site: usize| {
            samples
                .iter()
                .filter(|&&it| ranks[it] == ranks[site])
                .count()
        };
        sites.retain(|&site| part_size(site) * LEAST_PART >= samples.len());
        let mut sheets = vec![SheetLevels::EMPTY; graph.numbering.sheet_count()];
        let mut racks = vec![[0; TABLES]; rides.nodes.len()];
        let (mut remoteness, mut levels) = (vec![NO_WAY; samples.len()], Vec::new());
        for table in 0..TABLES {
            graph.reverse();
            wanted().then(|| graph.flood(&sites, &mut levels))?;
            if !graph.is_reversed {
                for (least, &sample) in remoteness.iter_mut().zip(samples) {
                    *least = levels[sample].min(*least);
                }
                // Each part of the terrain has its own landmark in a table: next, its remotest sample.
                for site in &mut sites {
                    let all = remoteness.iter().zip(samples);
                    let own =
                        all.filter(|&(&least, &it)| least < NO_WAY && ranks[it] == ranks[*site]);
                    *site = own.max().map_or(*site, |(_, &sample)| sample);
                }
                let joined = levels.iter_mut().filter(|cost| **cost < NO_WAY);
                joined.for_each(|cost| *cost = NO_WAY - 1 - *cost);
            }
            let (on_sheets, on_racks) = levels.split_at(sheets.len() * SPOTS);
            for (sheet, levels) in sheets.iter_mut().zip(on_sheets.as_chunks().0) {
                sheet.set(table, levels);
            }
            for (rack, &level) in racks.iter_mut().zip(on_racks) {
                rack[table] = level;
            }
        }
        Some(Self {
            numbering: graph.numbering,
            sheets,
            racks,
            ranks,
            ranks_back,
        })
    }

    pub fn may_join(&self, from: FloorNode, to: FloorNode) -> bool {
        let [from, to] = [from, to].map(|node| self.numbering.number(node));
        self.ranks[to] <= self.ranks[from] && self.ranks_back[from] <= self.ranks_back[to]
    }

    /// No way leads to a node of a higher rank.
    pub fn rank(&self, node: FloorNode) -> u8 {
        self.ranks[self.numbering.number(node)]
    }

    /// The level of the floor `node` is no higher.
    fn most_level(&self, node: FloorNode, table: usize) -> i64 {
        let sheet = &self.sheets[self.numbering.number(node) / SPOTS];
        let Scale { base, step } = sheet.scales[table];
        match sheet.marks[table][usize::from(node.spot())] {
            CUT_OFF => USELESS,
            mark => i64::from(base) + (i64::from(mark) + 1) * i64::from(step) - 1,
        }
    }
}

/// Costs that no way to the nearest of some goals is under.
pub(super) struct GoalBounds<'a> {
    landmarks: Option<&'a FloorLandmarks>,
    /// For each table, a level that no goal's is over.
    goal_level: [i64; TABLES],
    /// Each goal's cell is within `spread` of this one.
    cell: Cell,
    spread: Cost,
    /// What a walk over open ground is worth as a bound, in [`WHOLE_SHARE`]s.
    share: Cost,
}

/// Some tables on one sheet, each with its bound at a mark of 0 and what a mark adds.
pub(super) struct SheetBounds<'a>([(&'a [u8; SPOTS], i64, i64); TABLES_READ]);

impl SheetBounds<'_> {
    pub const NONE: Self = Self([(&[0; SPOTS], 0, 0); TABLES_READ]);
}

impl<'a> GoalBounds<'a> {
    /// No way costs less than `share` of a walk over open ground. With no goals, every bound is 0.
    pub fn new(landmarks: Option<&'a FloorLandmarks>, goals: &[FloorNode], share: f64) -> Self {
        let cell = goals.first().map_or(Cell::new(0, 0), |goal| goal.cell);
        let goal_level = |table| {
            goals
                .iter()
                .filter_map(|&goal| Some(landmarks?.most_level(goal, table)))
                .max()
        };
        Self {
            landmarks: landmarks.filter(|_| !goals.is_empty()),
            goal_level: std::array::from_fn(|table| goal_level(table).unwrap_or_default()),
            cell,
            spread: (goals.iter().map(|goal| apart(goal.cell, cell)).max()).unwrap_or(Cost::MAX),
            share: (share * WHOLE_SHARE as f64) as Cost,
        }
    }

    pub fn on_sheet(&self, corner: FloorNode) -> SheetBounds<'a> {
        let Some((landmarks, sheet)) =
            (self.landmarks).and_then(|it| Some((it, it.numbering.sheet(corner)?)))
        else {
            return SheetBounds::NONE;
        };
        let SheetLevels { scales, marks } = &landmarks.sheets[sheet];
        let least = |table: usize| i64::from(scales[table].base) - self.goal_level[table];
        // Each is the bound at the middle mark, with the table's number in its last bits.
        let mut promises: [i64; TABLES] = std::array::from_fn(|table| match scales[table].base {
            NO_WAY => table as i64,
            _ => {
                let middle = least(table) + i64::from(scales[table].step) * i64::from(CUT_OFF / 2);
                middle.max(0) << u8::BITS | table as i64
            }
        });
        SheetBounds(std::array::from_fn(|_| {
            let table = usize::from(promises.into_iter().fold(0, i64::max) as u8);
            promises[table] = 0;
            // As in `Sheet::warm`.
            std::hint::black_box(
                marks[table]
                    .iter()
                    .step_by(63)
                    .fold(0, |all, mark| all | mark),
            );
            (&marks[table], least(table), scales[table].step.into())
        }))
    }

    #[inline(always)]
    pub fn at_spot(&self, corner: FloorNode, bounds: &SheetBounds, spot: u8) -> Cost {
        let each = bounds
            .0
            .iter()
            .map(|(marks, least, step)| match marks[usize::from(spot)] {
                CUT_OFF => 0,
                mark => least + step * i64::from(mark),
            });
        self.over_open_ground(corner.at_spot(spot).cell)
            .max(each.fold(0, i64::max) as Cost * FLOOD_UNIT)
    }

    pub fn on_rack(&self, node: FloorNode) -> Cost {
        let costs = self
            .landmarks
            .zip(Rides::index_of(node))
            .map(|(it, index)| &it.racks[index as usize]);
        let each = costs
            .into_iter()
            .flatten()
            .zip(self.goal_level)
            .filter(|(level, _)| **level < NO_WAY)
            .map(|(&cost, goal_level)| i64::from(cost) - goal_level);
        self.over_open_ground(node.cell)
            .max(each.fold(0, i64::max) as Cost * FLOOD_UNIT)
    }

    #[inline(always)]
    fn over_open_ground(&self, cell: Cell) -> Cost {
        apart(cell, self.cell).saturating_sub(self.spread) * self.share / WHOLE_SHARE
    }
}

#[inline(always)]
fn apart(a: Cell, b: Cell) -> Cost {
    octile(a.row.abs_diff(b.row), a.col.abs_diff(b.col))
}
